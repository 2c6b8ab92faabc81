"""The scoreboard shows one fight to the players, as a picture or in a window that a stream can capture."""

import math

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.desktop import theme
from companion.desktop.console.painting import MIDDLE, box, write
from companion.desktop.fights_in_view import fights_to_show, friends_first, notes_on, stage_of
from companion.desktop.link import Link
from companion.desktop.texts import tr
from companion.referee.output.views import FighterView, FightView, TableView

MARGIN, GAP, HEADING, FOOT = 20, 8, 44, 62  # pixels
CARD_WIDTH, CARD_HEIGHT = 290, 52
MOST_IN_A_COLUMN = 6  # A larger side takes more columns, up to `MOST_COLUMNS`.
MOST_COLUMNS = 6
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def fight_to_show(table: TableView) -> FightView | None:
    """A duel that nobody has confirmed is not put before an audience."""
    return next((fight for fight in fights_to_show(table) if not fight.unconfirmed), None)


class Scoreboard(QWidget):
    """It is drawn at one size, and then scaled to fit its widget."""

    def __init__(self) -> None:
        super().__init__()
        self.fight: FightView | None = None
        self._columns: list[list[FighterView]] = []

    def draw(self, fight: FightView | None) -> None:
        if fight != self.fight:
            self.fight, self._columns = fight, _columns_of(fight) if fight else []
            self.update()

    def sizeHint(self) -> QSize:
        columns, rows = max(2, len(self._columns)), max(map(len, self._columns), default=1)
        width = 2 * MARGIN + columns * (CARD_WIDTH + GAP) - GAP
        return QSize(width, 2 * MARGIN + HEADING + rows * (CARD_HEIGHT + GAP) + FOOT)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.sizeHint()
        scale = min(self.width() / size.width(), self.height() / size.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), theme.colours().window)
            painter.translate((self.width() - size.width() * scale) / 2, (self.height() - size.height() * scale) / 2)
            painter.scale(scale, scale)
            inside = QRectF(0, 0, size.width(), size.height()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
            if self.fight:
                self._paint_fight(painter, inside, self.fight)
            else:
                write(painter, inside, tr("No fight yet"), theme.colours().muted, self._font(22), MIDDLE)

    def _paint_fight(self, painter: QPainter, inside: QRectF, fight: FightView) -> None:
        colours = theme.colours()
        heading = QRectF(inside.left(), inside.top(), inside.width(), HEADING - GAP)
        write(painter, heading, stage_of(fight), colours.text, self._font(22, bold=True))
        for across, column in enumerate(self._columns):
            for down, fighter in enumerate(column):
                left, top = across * (CARD_WIDTH + GAP), HEADING + down * (CARD_HEIGHT + GAP)
                area = QRectF(inside.left() + left, inside.top() + top, CARD_WIDTH, CARD_HEIGHT)
                self._paint_fighter(painter, area, fighter, fight)
        ruling = QRectF(inside.left(), inside.bottom() - FOOT + 2, inside.width(), FOOT - 24)
        painter.setFont(self._font(14))
        painter.setPen(QColor(colours.text))
        room = int(ruling.width() * 1.8)  # That fills two lines, less what is lost where they break.
        shown = painter.fontMetrics().elidedText(fight.ruling, Qt.TextElideMode.ElideRight, room)
        painter.drawText(ruling, Qt.TextFlag.TextWordWrap, shown)
        prompt = QRectF(inside.left(), inside.bottom() - 20, inside.width(), 20)
        is_long = QFontMetrics(self._font(14, bold=True)).horizontalAdvance(fight.prompt) > prompt.width()
        write(painter, prompt, fight.prompt, colours.accent, self._font(11 if is_long else 14, bold=True))

    def _paint_fighter(self, painter: QPainter, area: QRectF, fighter: FighterView, fight: FightView) -> None:
        colours, won = theme.colours(), fighter.name in fight.winners
        box(painter, area, colours.card)
        box(painter, area.adjusted(0, 0, 5 - area.width(), 0), colours.side(0 if fight.board else fighter.side))
        top = QRectF(area.left() + 14, area.top() + 4, area.width() - 24, 22)
        ink = colours.muted if fighter.out or fighter.benched else colours.text
        health = fighter.secret_health or fighter.health
        used = write(painter, top.adjusted(top.width() / 2, 0, 0, 0), health, ink, self._font(15, bold=True), _RIGHT)
        mark = "★ " if won else "► " if fighter.awaited else ""
        room = top.adjusted(0, 0, -used - GAP, 0)
        write(painter, room, mark + fighter.name, colours.accent if mark else ink, self._font(16, bold=True))
        foot = QRectF(top.left(), top.bottom() + 8, top.width(), 16)
        write(painter, foot, _footnote(fighter), colours.muted, self._font(12))
        if fighter.hp is not None and fighter.max_hp and not fighter.secret_health:
            bar = QRectF(top.left(), top.bottom() + 1, top.width(), 6)
            box(painter, bar, colours.raised)
            bar.setWidth(bar.width() * min(1, fighter.hp / fighter.max_hp))
            box(painter, bar, colours.hp(fighter.hp, fighter.max_hp))

    def _font(self, size: int, bold: bool = False) -> QFont:
        font = self.font()
        font.setPixelSize(size)
        font.setBold(bold)
        return font


class ScoreboardWindow(Scoreboard):
    """This has no controls, and its title and size never change, so a capture of it stays right."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.setWindowTitle("rollref scoreboard")
        self._link = link
        link.changed.connect(self._follow)
        theme.current().changed.connect(self.update)
        self._follow()
        self.resize((self.screen().availableSize() * 0.9).boundedTo(QSize(960, 540)))

    def _follow(self) -> None:
        self.draw(fight_to_show(self._link.snapshot.table))


def _columns_of(fight: FightView) -> list[list[FighterView]]:
    """Two sides stand opposite each other. Any other line-up is simply listed in two or more columns."""
    sides = friends_first(fight.fighters)
    if fight.board or len(sides) != 2:
        listed = list(fight.fighters) if fight.board else [fighter for side in sides for fighter in side]
        return _split(listed, at_least=2)
    return [column for side in sides for column in _split(side, at_least=1)]


def _split(fighters: list[FighterView], at_least: int) -> list[list[FighterView]]:
    columns = min(MOST_COLUMNS, max(at_least, math.ceil(len(fighters) / MOST_IN_A_COLUMN)))
    height = max(1, math.ceil(len(fighters) / columns))
    return [fighters[first : first + height] for first in range(0, len(fighters), height)]


def _footnote(fighter: FighterView) -> str:
    if fighter.out or fighter.benched:
        return tr("out") if fighter.out else tr("benched")
    return " · ".join(notes_on(fighter))
