"""This lists rolls, each with its roller's emote and what became of it: one called round's, or else the table's."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

from msgspec.structs import replace
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from companion.desktop import theme
from companion.desktop.console.fight import roll_offers, suggestions
from companion.desktop.console.fight.rounds import RoundSheet
from companion.desktop.console.page import Page
from companion.desktop.console.painted_list import PaintedList
from companion.desktop.console.painting import MIDDLE, box, fitted, pale, strip, styled, write
from companion.desktop.offers import Offer
from companion.referee.output.views import FightView, RollView, TableView

MOST_LINES = 8  # The rest of a longer emote is in the row's tool tip.
NARROW = 600  # In a list of fewer pixels, a round's buttons have a line of their own.
_INDENT = 54
_WRAPPED = int(Qt.TextFlag.TextWordWrap)
_STATES = {
    "counted": "",
    "voided": "voided",
    "refused": "not counted",
    "held": "waits for an answer",
    "free": "in no fight",
    "awaited": "yet to act",
}
_VERDICTS = {"hit": "✓ success", "miss": "✗ failure", "critical": "★ critical", "": ""}


class RollList(PaintedList[RollView]):
    def __init__(self, page: Page) -> None:
        super().__init__("Rolls", follows_the_end=True)
        self.setUniformItemSizes(False)
        self.setResizeMode(PaintedList.ResizeMode.Adjust)
        self._page = page
        self._fights: dict[str, FightView] = {}
        self._latest: dict[tuple[str, int | None], RollView] = {}
        self._chosen: FightView | None = None
        self._sheet: RoundSheet | None = None
        self._suggested: dict[str, list[suggestions.Suggestion]] = {}

    def draw(self, table: TableView, chosen: FightView | None, sheet: RoundSheet | None) -> None:
        self._fights, self._chosen, self._sheet = {fight.id: fight for fight in table.fights}, chosen, sheet
        self._latest = {(roll.fight, roll.seat): roll for roll in table.rolls if roll.state == "counted"}
        self._suggested = suggestions.for_sheet(table, chosen, sheet) if chosen and sheet else {}
        self.EMPTY = "Every roll shows up here, with its emote."
        if sheet:
            self.EMPTY = "Nobody has rolled." if sheet.round else "Rolls that come before your call wait here."
        self.follows_the_end = sheet is None
        rows = _without_repeats(sheet.rows) if sheet else list(table.rolls)
        is_changed = rows != self.rows
        self.fill(rows)
        if is_changed:
            self.scheduleDelayedItemsLayout()

    def key_of(self, row: RollView) -> Hashable:
        return row.fingerprint

    def text_of(self, row: RollView) -> str:
        if row.state == "awaited":
            return f"{row.who}: {self._details(row)}"
        lines = [f"{row.who} rolled {row.total} on line {row.line}: {self._details(row)}", _result(row), _note(row)]
        return "\n".join(filter(None, [*lines, row.reason, self.doubt_of(row)]))

    def height_of(self, row: RollView) -> int:
        line, width = self.fontMetrics().height(), self.width() - _INDENT - 20
        if self._sheet is None:
            return self.row_height
        line += self._line if self._is_narrow else 0
        return line + 11 + (_height(_note(row), self._emote_font(), width) + 1 if _note(row) else 0)

    def buttons_of(self, row: RollView) -> Sequence[Offer]:
        fight = self._fights.get(row.fight) if row.fight else self._chosen
        suggested = self._suggested.get(row.fingerprint, [])
        lit = [suggestions.as_offer(self._page, each) for each in suggested if each.label]
        latest = self._latest.get((row.fight, row.seat))
        others = roll_offers.buttons(self._page, fight, row, latest, self._sheet)
        if lit:  # A suggestion takes the place of the button that does the same.
            others = [each._replace(urgent=False) for each in others if f"{each.label}?" != lit[0].label]
        return [*lit, *others]

    def button_line(self, area: QRectF) -> QRectF:
        top = area.bottom() - self._line - 2 if self._is_narrow else area.top() + 2
        return QRectF(area.left(), top, area.width(), self._line)

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 7

    @property
    def _is_narrow(self) -> bool:
        return self._sheet is not None and self.width() < NARROW

    def paint_row(self, painter: QPainter, area: QRectF, row: RollView, buttons_at: float) -> None:
        colours, font, top = theme.colours(), self.font(), QRectF(area.left(), area.top() + 2, area.width(), self._line)
        self._paint_die(painter, QRectF(area.left() + 6, area.top() + 4, 40, min(area.height() - 9, 34)), row)
        top.setLeft(area.left() + _INDENT)
        below = QRectF(top.left(), top.bottom(), self.width() - _INDENT - 20, area.bottom() - top.bottom() - 2)
        top.setRight(area.right() - 6 if self._is_narrow else buttons_at)
        ink = colours.text if row.state == "counted" else colours.muted
        top.setLeft(top.left() + write(painter, top, row.who, ink, styled(font, bold=True)) + 6)
        if verdict := _VERDICTS[row.result.verdict]:
            bold = styled(font, 0.88, bold=True)
            top.setLeft(top.left() + write(painter, top, verdict, _colour(row), bold) + 6)
        if self.doubt_of(row):
            top.setLeft(
                top.left() + write(painter, top, "? unsure", colours.warning, styled(font, 0.88, bold=True)) + 6
            )
        effects, small = row.result.effects.removeprefix(f"{row.whom} "), styled(font, 0.88)
        effects = "" if verdict.endswith(f" {effects.lower()}") else effects
        room = top.adjusted(0, 0, -min(fitted(effects, small, top.width())[1] + 6, top.width() / 2), 0)
        top.setLeft(top.left() + write(painter, room if effects else top, self._details(row), colours.muted, small) + 6)
        write(painter, top, effects, colours.text, small)
        if self._sheet:
            write(painter, top, row.reason if self._sheet.round else "", colours.bad, small)
            painter.setFont(self._emote_font())
            painter.setPen(QColor(colours.muted))
            painter.drawText(below, _WRAPPED, _note(row))
            return
        if row.reason:
            room = below.adjusted(0, 0, -below.width() * 0.35, 0) if row.emote else below
            below.setLeft(below.left() + write(painter, room, row.reason, colours.bad, styled(font, 0.92)) + 6)
        write(painter, below, _note(row), colours.muted, self._emote_font())

    def look_of(self, row: RollView) -> object:
        return row, self._details(row), self.doubt_of(row), self._sheet and self._sheet.round

    def _paint_die(self, painter: QPainter, die: QRectF, row: RollView) -> None:
        colour, is_critical = _colour(row), row.result.verdict == "critical"
        if row.state == "awaited":
            box(painter, strip(die, die.center().x() - 4, 8, 8), theme.colours().accent)
            return
        box(painter, die, colour if is_critical else pale(colour, 0.14), pale(colour, 0.5), radius=6)
        size = min(1.25 if die.height() > 24 else 1, 3.2 / len(str(row.total)))
        font = styled(self.font(), size, bold=True, struck=row.state == "voided")
        write(painter, die, str(row.total), theme.colours().on_accent if is_critical else colour, font, MIDDLE)

    def doubt_of(self, row: RollView) -> str:
        """Says why a roll that has counted may have been ruled wrongly."""
        suggested = self._suggested.get(row.fingerprint, []) if row.state == "counted" else []
        return " ".join(f"{each.why}." for each in suggested)

    def _emote_font(self) -> QFont:
        return styled(self.font(), 0.92, italic=True)

    def _details(self, row: RollView) -> str:
        fighter = self._fights[row.fight].fighter(row.seat) if row.fight in self._fights else None
        total, whom = row.result.total, "whom?" if row.result.lacks_target else row.whom
        is_waiting = self._sheet and not self._sheet.round and row.state == "refused"
        is_earlier = self._sheet and self._sheet.round and row.round not in (0, self._sheet.round.serial)
        parts = [
            "from an earlier round" if is_earlier else "",
            f"total {total}" if total not in (None, row.total) else f"{row.added:+}" if row.added else "",
            f"for {fighter.name}" if fighter and fighter.name != row.who else "",
            "waits for a call" if is_waiting else _STATES[row.state],
            f"{row.action} → {whom}" if whom else row.action,
            "" if self._sheet and row.state == "counted" else row.span,
        ]
        return " · ".join(filter(None, parts))


def _without_repeats(rows: list[RollView]) -> list[RollView]:
    """A player who has rolled twice has their emote shown once."""
    said = [(row.who, row.emote) for row in rows]
    return [replace(row, emote="") if said[place] in said[:place] else row for place, row in enumerate(rows)]


@lru_cache(maxsize=256)
def _height(text: str, font: QFont, width: int) -> int:
    metrics = QFontMetrics(font)
    return min(metrics.boundingRect(QRect(0, 0, width, 0), _WRAPPED, text).height(), MOST_LINES * metrics.height())


def _colour(roll: RollView) -> str:
    """A roll that has counted is neither green nor red until it is known to have succeeded or failed."""
    colours = theme.colours()
    by_verdict = {"hit": colours.good, "miss": colours.bad, "critical": colours.accent, "": colours.text}
    return by_verdict[roll.result.verdict] if roll.state == "counted" else colours.muted


def _result(roll: RollView) -> str:
    return ": ".join(filter(None, [_VERDICTS[roll.result.verdict], roll.result.effects]))


def _note(roll: RollView) -> str:
    if roll.entered:
        return "rolled by the console" if roll.by_console else "entered by a host"
    return roll.emote
