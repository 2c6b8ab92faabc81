"""This button's menu offers everything that can be shared."""

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage, QRegion
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from companion.desktop import theme
from companion.desktop.console.bracket_tree import BracketTree
from companion.desktop.console.map import MapBoard
from companion.desktop.link import Link
from companion.desktop.sharing.recap import copy_recap
from companion.desktop.sharing.scoreboard import Scoreboard, ScoreboardWindow, fight_to_show
from companion.referee.output.views import FightView

SHARPNESS = 2  # A picture has this many pixels for each one of the widget's, whatever the screen has.


def share_button(link: Link, parent: QWidget, fight_id: Callable[[], str] = lambda: "") -> QPushButton:
    """`fight_id` names the fight that the page shows. With none, the fight that matters most now is shared."""
    return _ShareButton(link, parent, fight_id)


def picture_of(widget: QWidget) -> QImage:
    widget.ensurePolished()
    widget.resize(widget.sizeHint())
    picture = QImage(widget.size() * SHARPNESS, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(SHARPNESS)
    picture.fill(theme.colours().window)
    widget.render(picture, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    picture.setDevicePixelRatio(1)
    return picture


class _ShareButton(QPushButton):
    def __init__(self, link: Link, parent: QWidget, fight_id: Callable[[], str]) -> None:
        super().__init__("S&hare ▾", parent)
        self._link, self._fight_id = link, fight_id
        self._window: ScoreboardWindow | None = None
        menu = QMenu(self)
        self._scoreboard = menu.addAction("Copy the &scoreboard as a picture", self._copy_scoreboard)
        self._map = menu.addAction("Copy the &map as a picture", self._copy_map)
        self._bracket = menu.addAction("Copy the &bracket as a picture", self._copy_bracket)
        menu.addAction("Copy a &recap of the evening", lambda: copy_recap(link))
        menu.addSeparator()
        menu.addAction("Open a scoreboard &window for a stream", self._open_window)
        menu.aboutToShow.connect(self._enable)
        self.setMenu(menu)
        self.setAutoDefault(False)

    def _fight(self) -> FightView | None:
        table, chosen = self._link.snapshot.table, self._fight_id()
        return next((fight for fight in (*table.fights, *table.boards) if fight.id == chosen), fight_to_show(table))

    def _enable(self) -> None:
        fight = self._fight()
        self._scoreboard.setEnabled(fight is not None)
        self._map.setEnabled(bool(fight and fight.map))
        self._bracket.setEnabled(self._link.snapshot.table.bracket is not None)

    def _copy_scoreboard(self) -> None:
        scoreboard = Scoreboard()
        scoreboard.draw(self._fight())
        self._copy(scoreboard, "scoreboard")

    def _copy_map(self) -> None:
        if fight := self._fight():
            board = MapBoard()
            board.draw(fight)
            self._copy(board, "map")

    def _copy_bracket(self) -> None:
        tree = BracketTree()
        tree.draw(self._link.snapshot.table)
        self._copy(tree, "bracket")

    def _copy(self, widget: QWidget, name: str) -> None:
        self._link.clipboard_wanted.emit()
        QGuiApplication.clipboard().setImage(picture_of(widget))
        self._link.note(f"The {name} is on your clipboard. Paste it into Discord.")

    def _open_window(self) -> None:
        self._window = self._window or ScoreboardWindow(self._link)
        self._window.showNormal()
        self._window.raise_()
