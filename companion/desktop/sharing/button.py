"""This button's menu offers everything that can be shared."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage, QRegion
from PySide6.QtWidgets import QPushButton, QWidget

from companion.desktop import theme
from companion.desktop.console.bracket_tree import BracketTree
from companion.desktop.console.map import MapBoard
from companion.desktop.link import Link
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.sharing.recap import copy_recap
from companion.desktop.sharing.scoreboard import Scoreboard, ScoreboardWindow, fight_to_show
from companion.desktop.widgets import menu_button

SHARPNESS = 2  # A picture has this many pixels for each one of the widget's, whatever the screen has.
_windows: dict[Link, ScoreboardWindow] = {}  # A stream captures one window, whichever page opened it.


def share_button(link: Link, fight_id: Callable[[], str] = lambda: "") -> QPushButton:
    """`fight_id` names the fight that the page shows. With none, the fight that matters most now is shared."""
    return menu_button("S&hare", lambda: _offers(link, fight_id()))


def picture_of(widget: QWidget) -> QImage:
    widget.ensurePolished()
    widget.resize(widget.sizeHint())
    picture = QImage(widget.size() * SHARPNESS, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(SHARPNESS)
    picture.fill(theme.colours().window)
    widget.render(picture, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    picture.setDevicePixelRatio(1)
    return picture


def _offers(link: Link, fight_id: str) -> Iterator[Offer]:
    table = link.snapshot.table
    fight = next((each for each in (*table.fights, *table.boards) if each.id == fight_id), fight_to_show(table))
    pictures = {
        "scoreboard": (Scoreboard, fight),
        "map": (MapBoard, fight if fight and fight.map else None),
        "bracket": (BracketTree, table if table.bracket else None),
    }
    for name, (kind, shown) in pictures.items():
        yield Offer(f"Copy the {name} as a picture", partial(_copy, link, name, kind, shown) if shown else None)
    yield Offer("Copy a recap of the evening", partial(copy_recap, link))
    yield SEPARATOR
    yield Offer("Open a scoreboard window for a stream", partial(_open_window, link))


def _copy(link: Link, name: str, kind: Callable[[], Any], shown: object) -> None:
    (widget := kind()).draw(shown)
    link.clipboard_wanted.emit()
    QGuiApplication.clipboard().setImage(picture_of(widget))
    link.note(f"The {name} is on your clipboard. Paste it into Discord.")


def _open_window(link: Link) -> None:
    if link not in _windows:
        _windows[link] = ScoreboardWindow(link)
    _windows[link].showNormal()
    _windows[link].raise_()
