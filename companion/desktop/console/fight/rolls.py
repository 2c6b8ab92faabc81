"""This lists every roll, with the roller's emote and what became of it."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from companion.desktop import theme
from companion.desktop.console.fight import roll_offers
from companion.desktop.console.offers import Offer
from companion.desktop.console.page import Page
from companion.desktop.console.painted_list import PaintedList
from companion.desktop.console.painting import MIDDLE, box, pale, strip, styled, write
from companion.referee.output.views import FightView, RollView, TableView

_STATES = {
    "counted": "",
    "voided": "voided",
    "refused": "not counted",
    "held": "waits for an answer",
    "free": "in no fight",
}


class RollList(PaintedList[RollView]):
    EMPTY = "Every roll shows up here, with the emote that came before it."

    def __init__(self, page: Page) -> None:
        super().__init__("Rolls", follows_the_end=True)
        self._page = page
        self._fights: dict[str, FightView] = {}
        self._latest: dict[tuple[str, int | None], RollView] = {}
        self._chosen: FightView | None = None

    def draw(self, table: TableView, chosen: FightView | None) -> None:
        self._fights, self._chosen = {fight.id: fight for fight in table.fights}, chosen
        self._latest = {(roll.fight, roll.seat): roll for roll in table.rolls if roll.state == "counted"}
        self.fill(table.rolls)

    def key_of(self, row: RollView) -> Hashable:
        return row.fingerprint

    def text_of(self, row: RollView) -> str:
        lines = [f"{row.who} rolled {row.total} on line {row.line}: {self._details(row)}", row.reason, _note(row)]
        return "\n".join(filter(None, lines))

    def buttons_of(self, row: RollView) -> Sequence[Offer]:
        fight = self._fights.get(row.fight) if row.fight else self._chosen
        return roll_offers.buttons(self._page, fight, row, self._latest.get((row.fight, row.seat)))

    def paint_row(self, painter: QPainter, area: QRectF, row: RollView, buttons_at: float) -> None:
        colours, font, top = theme.colours(), self.font(), self.button_line(area)
        colour = {"counted": colours.good, "refused": colours.bad}.get(row.state, colours.muted)
        die = strip(area, area.left() + 6, 40, area.height() - 12)
        box(painter, die, pale(colour, 0.14), pale(colour, 0.5), radius=6)
        size = min(1.25, 3.2 / len(str(row.total)))
        write(painter, die, str(row.total), colour, styled(font, size, bold=True, struck=row.state == "voided"), MIDDLE)
        top.setLeft(die.right() + 8)
        below = QRectF(top.left(), top.bottom() - 1, area.right() - top.left() - 6, area.bottom() - top.bottom() - 2)
        top.setRight(buttons_at)
        top.setLeft(top.left() + write(painter, top, row.who, colours.text, styled(font, bold=True)) + 6)
        write(painter, top, self._details(row), colours.muted, styled(font, 0.88))
        if row.reason:
            room = below.adjusted(0, 0, -below.width() * 0.35, 0) if row.emote else below
            below.setLeft(below.left() + write(painter, room, row.reason, colours.bad, styled(font, 0.92)) + 6)
        write(painter, below, _note(row), colours.muted, styled(font, 0.92, italic=True))

    def _details(self, row: RollView) -> str:
        fighters = self._fights[row.fight].fighters if row.fight in self._fights else ()
        whose = next((each.name for each in fighters if each.seat == row.seat and each.name != row.who), "")
        parts = [
            f"{row.added:+}" if row.added else "",
            f"for {whose}" if whose else "",
            _STATES[row.state],
            f"{row.action} → {row.whom}" if row.whom else row.action,
            row.span,
        ]
        return " · ".join(filter(None, parts))


def _note(roll: RollView) -> str:
    if roll.entered:
        return "rolled by the console" if roll.by_console else "entered by a host"
    return roll.emote
