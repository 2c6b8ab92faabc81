"""The tracker lists a fight's fighters, with how each one stands and what can be done to them."""

from collections.abc import Hashable, Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from companion.desktop import theme
from companion.desktop.console.asking import number_box
from companion.desktop.console.fight import console_rolls, fighter_offers
from companion.desktop.console.markers import initials, paint_token
from companion.desktop.console.page import Page
from companion.desktop.console.painted_list import PaintedList
from companion.desktop.console.painting import MIDDLE, box, pale, strip, styled, write
from companion.desktop.offers import Offer
from companion.desktop.widgets import having
from companion.referee.output.views import FighterView, FightView
from companion.referee.state.actions import ChangeHp


class Tracker(PaintedList[FighterView]):
    EMPTY = "Press Start to choose a scene, or let two people simply roll."

    def __init__(self, page: Page) -> None:
        super().__init__("Fighters")
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.fight: FightView | None = None
        self.amount = having(number_box(1, 1), accessibleName="Amount of damage or healing")
        self._page = page
        self._letters: dict[int, str] = {}
        self._longest_name = 0.0  # pixels

    def draw(self, fight: FightView | None) -> None:
        if not (fight and self.fight and fight.id == self.fight.id):
            self.fill([])
        fighters = list(fight.fighters) if fight else []
        if fighters == sorted(fighters, key=lambda fighter: fighter.seat):  # No initiative has put them in an order.
            fighters.sort(key=lambda fighter: fighter.side)
        self.fight, self._letters = fight, initials(fighters)
        bold = QFontMetricsF(styled(self.font(), bold=True))
        self._longest_name = max((bold.horizontalAdvance(each.name) + 2 for each in fighters), default=0)
        self.fill(fighters)
        self._fit_rows()

    def change_hp(self, sign: int, fighters: Sequence[FighterView] = ()) -> None:
        """With no fighters, it is for those who are selected."""
        if self.fight and (fighters := fighters or self.chosen()):
            seats = tuple(fighter.seat for fighter in fighters)
            self._page.do(ChangeHp(fight=self.fight.id, seats=seats, amount=sign * self.amount.value()))

    def key_of(self, row: FighterView) -> Hashable:
        return row.seat

    def text_of(self, row: FighterView) -> str:
        aim = f"aims at {row.target}" if row.target else ""
        parts = [row.name, f"side {row.side + 1}", row.health, *(label for label, _ in _chips(row)), aim, _state(row)]
        return ", ".join(filter(None, parts))

    def look_of(self, row: FighterView) -> object:
        return row, self._letters[row.seat], self._longest_name, self.fight.winners if self.fight else ()

    def buttons_of(self, row: FighterView) -> Sequence[Offer]:
        if self.fight is None or self.fight.board or self.fight.sealed:
            return []
        amount = self.amount.value()
        buttons = [
            Offer("\N{MINUS SIGN}", partial(self.change_hp, -1, [row]), tip=f"Deal {amount} damage", repeats=True),
            Offer("+", partial(self.change_hp, 1, [row]), tip=f"Heal {amount}", repeats=True),
            Offer("⋯", more=partial(self.menu_of, row), tip="Everything else"),
        ]
        if row.npc and row.owes:
            roll = partial(console_rolls.roll_for, self._page, self.fight, [row])
            buttons.insert(0, Offer("Roll", roll, tip="The console rolls, and the ruling says so"))
        return buttons

    def menu_of(self, row: FighterView) -> Sequence[Offer]:
        if self.fight is None or self.fight.board or self.fight.sealed:
            return []
        return list(fighter_offers.menu(self._page, self.fight, row))

    def button_line(self, area: QRectF) -> QRectF:
        return area

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Rows are as tall as lets everyone be seen at once, within limits."""
        line = self.fontMetrics().height()
        height = max(line + 8, min(2 * line + 18, self.viewport().height() // max(1, len(self.rows))))
        if height != self.row_height:
            self.row_height = height
            self.doItemsLayout()

    def paint_row(self, painter: QPainter, area: QRectF, row: FighterView, buttons_at: float) -> None:
        colours, font, line = theme.colours(), self.font(), self.fontMetrics().height()
        self._paint_state(painter, strip(area, area.left() + 4, 14, line), row)
        painter.setOpacity(0.5 if row.out or row.benched else 1)
        size = min(area.height() - 6, 32)
        paint_token(painter, token := strip(area, area.left() + 20, size, size), row, self._letters[row.seat], font)
        width = min(max(self._longest_name, area.width() * 0.22), area.width() * 0.36)
        name = strip(area, token.right() + 7, width, line)
        chips, aim = _chips(row), f"→ {row.target}" if row.target and not (row.out or row.benched) else ""
        below = aim or _state(row)
        if below and area.height() >= 2 * line + 4:
            write(painter, name.translated(0, line / 2), below, colours.muted, styled(font, 0.88))
            name.translate(0, -line / 2)
        elif row.out or row.benched or aim:
            chips.insert(0, (_state(row) if row.out or row.benched else aim, colours.muted))
        write(painter, name, row.name, colours.text, styled(font, bold=True, struck=row.out))
        bar = strip(area, name.right() + 4, area.width() * 0.16, line + 2)
        self._paint_health(painter, bar, row)
        self._paint_chips(painter, strip(area, bar.right() + 6, buttons_at - bar.right() - 6, line + 2), chips)

    def _paint_state(self, painter: QPainter, area: QRectF, row: FighterView) -> None:
        colours = theme.colours()
        if self.fight and row.name in self.fight.winners:
            write(painter, area, "★", colours.accent, self.font(), MIDDLE)
        elif row.awaited:
            dot = strip(area, area.center().x() - 4, 8, 8)
            box(painter, dot, colours.accent if row.owes else colours.card, colours.accent)
        elif row.rolled:
            write(painter, area, "✓", colours.good, styled(self.font(), bold=True), MIDDLE)

    def _paint_health(self, painter: QPainter, area: QRectF, row: FighterView) -> None:
        colours = theme.colours()
        box(painter, area, colours.raised)
        if row.hp and row.max_hp:
            filled = QRectF(area.left(), area.top(), max(4, area.width() * row.hp / row.max_hp), area.height())
            box(painter, filled, pale(colours.hp(row.hp, row.max_hp), 0.45))
        write(painter, area, row.health, colours.text, styled(self.font(), 0.92, bold=True), MIDDLE)

    def _paint_chips(self, painter: QPainter, area: QRectF, chips: list[tuple[str, str]]) -> None:
        """An ellipsis stands for what does not fit, which is in the row's tool tip."""
        font, left = styled(self.font(), 0.88), area.left()
        for place, (label, colour) in enumerate(chips):
            room = area.right() - left - (22 if place < len(chips) - 1 else 0)
            width = QFontMetricsF(font).horizontalAdvance(label) + 11
            if width > room and room < 56:
                write(painter, strip(area, left, 24, area.height()), "…", colour, font)
                return
            box(painter, chip := strip(area, left, min(width, room), area.height()), pale(colour), radius=7)
            write(painter, chip.adjusted(4, 0, -4, 0), label, colour, font, MIDDLE)
            left = chip.right() + 3


def _state(fighter: FighterView) -> str:
    if fighter.out:
        return "out"
    if fighter.benched:
        return "benched"
    if fighter.lacks_target:
        return "needs a target"
    if fighter.awaited:
        return "to roll" if fighter.owes else "awaited"
    return "rolled" if fighter.rolled else ""


def _chips(fighter: FighterView) -> list[tuple[str, str]]:
    """Lists the labels that follow a fighter's HP, each with its colour."""
    colours = theme.colours()
    chips = [(status.label, colours.status) for status in fighter.statuses]
    for each in fighter.resources:
        chips.append((f"{each.label} {each.left}/{each.full}", colours.resource if each.left else colours.muted))
    chips += [(effect, colours.muted) for effect in fighter.effects]
    return [*chips, ("one roll for all", colours.muted)] if fighter.rolls_once else chips
