"""This draws what the overlay shows. It is painted by hand, so no name can be taken for markup."""

import re
from collections.abc import Sequence
from itertools import islice, zip_longest

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QTextLayout

from companion.desktop.console.painting import box
from companion.desktop.fights_in_view import friends_first, notes_on, request_in, stage_of
from companion.desktop.texts import tr
from companion.referee.output.views import FighterView, FightView

MOST_FIGHTS = 4
MOST_FIGHTERS = 16  # This counts over all the fights that are shown.
MOST_ON_A_BOARD = 6
MOST_IN_ONE_COLUMN = 4
GOLD, TEXT, DIM = QColor("#ffd35c"), QColor("#f2f4f8"), QColor("#b4bbc8")
_TRACK, _SHADOW, _RESOURCE = QColor(255, 255, 255, 30), QColor(0, 0, 0, 200), QColor("#8fe3f5")
_FRIEND, _FOES = QColor("#2a62b0"), (QColor("#a8362f"), QColor("#8a5a12"), QColor("#6d43a8"))
_BEFORE_A_MARK = re.compile(r" (?=[!?:;»](?!\w))")  # French has a space here, at which no line may break.
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Panel:
    """This goes down the overlay once. Without a painter, it only measures."""

    def __init__(self, painter: QPainter | None, font: QFont, size: int, width: int) -> None:
        self._painter, self._base_font, self._size = painter, font, size
        self._small, self._row, self._gap = size * 6 // 7, size * 10 // 7, size * 2 // 7
        self._left = self._y = size * 5 // 7
        self._width = width - 2 * self._left

    def draw(self, fights: list[FightView], notes: list[str], questions: Sequence[str] = ()) -> int:
        """Draws the first fight in full, with its host's questions, and the rest in brief. It returns the height."""
        room, drawn = MOST_FIGHTERS, 0
        for fight in fights[:MOST_FIGHTS]:
            if drawn and len(fight.fighters) > room and not fight.board:
                break
            if drawn == 1:
                self._y += self._gap
            room -= self._fight(fight, questions, in_full=not drawn)
            drawn += 1
        if others := len(fights) - drawn:
            self._text(tr("and {count} more {count:fight|fights}", count=others), DIM, self._small)
        for note in notes:
            self._text(note, DIM if fights else TEXT, self._small, most_lines=5)
        return self._y + self._left - self._gap

    def _fight(self, fight: FightView, questions: Sequence[str], in_full: bool) -> int:
        """Draws a fight, and returns how many fighters that showed."""
        self._text(stage_of(fight), GOLD if fight.unconfirmed else DIM, self._small)
        shown = _fighters_to_show(fight)
        is_crowded = len(shown) > MOST_IN_ONE_COLUMN
        columns = 2 if is_crowded or not in_full else 1
        sides = [shown] if fight.board else friends_first(shown)
        colours = [_FRIEND, *(_FOES[place % len(_FOES)] for place in range(len(sides)))]
        cells = [[(fighter, colour) for fighter in side] for side, colour in zip(sides, colours, strict=False)]
        if len(sides) > 2 or len(shown) == 2:
            cells = [[cell for side in cells for cell in side]]
        for side in cells:
            self._grid(fight, side, columns)
        if left_out := [fighter for fighter in fight.fighters if fighter not in shown]:
            fallen = sum(fighter.out for fighter in left_out)
            more = tr("and {count} more", count=len(left_out))
            with_fallen = tr("and {count} more, {fallen} out", count=len(left_out), fallen=fallen)
            self._text(with_fallen if fallen else more, DIM, self._small)
        if in_full:
            if columns > 1:
                self._text(_effects_of(shown), _RESOURCE, self._small, most_lines=1)
            if fight.open_call != fight.ruling:
                self._text(fight.open_call, DIM, self._small, most_lines=1)
            self._text(fight.ruling, TEXT, self._small if is_crowded else self._size, 2 if is_crowded else 4)
            prompt = fight.prompt.replace("/", "/\u2060")  # A command is not broken after its slash.
            self._text(prompt, GOLD, self._small if is_crowded else self._size, 3, bold=True)
            self._text(request_in(fight), GOLD, self._small)
            for question in questions:
                self._text(question, GOLD, self._small, most_lines=6, bold=True)
        return len(shown)

    def _grid(self, fight: FightView, cells: Sequence[tuple[FighterView, QColor]], columns: int) -> None:
        width = (self._width - (columns - 1) * self._gap) // columns
        for first in range(0, len(cells), columns):
            for place, (fighter, colour) in enumerate(cells[first : first + columns]):
                area = QRect(self._left + place * (width + self._gap), self._y, width, self._row)
                if self._painter:
                    self._bar(self._painter, area, fighter, colour, is_outlined=fight.unconfirmed)
                    self._labels(self._painter, area, fighter, fighter.name in fight.winners, is_wide=columns == 1)
            self._y += self._row + 2
        self._y += self._gap

    def _bar(self, painter: QPainter, area: QRect, fighter: FighterView, colour: QColor, is_outlined: bool) -> None:
        """The bar's colour tells the side, and its length the HP. A thin line under it is the first resource."""
        whole = QRectF(area)
        box(painter, whole, _TRACK, radius=3)
        share = min(1, (fighter.hp or 0) / fighter.max_hp) if fighter.max_hp else 1
        filled = QColor(colour)
        filled.setAlpha(90 if is_outlined or fighter.benched else 255)
        if not fighter.out:
            box(painter, QRectF(whole.x(), whole.y(), whole.width() * share, whole.height()), filled, radius=3)
        box(painter, QRectF(whole.x(), whole.y(), 4, whole.height()), colour.lighter(150), radius=3)
        for resource in fighter.resources[:1]:
            length = (whole.width() - 6) * min(1, resource.left / max(resource.full, 1))
            painter.fillRect(QRectF(whole.x() + 5, whole.bottom() - 2, length, 2), _RESOURCE)
        if is_outlined:
            painter.setPen(QPen(DIM, 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(whole.adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)

    def _labels(self, painter: QPainter, area: QRect, fighter: FighterView, won: bool, is_wide: bool) -> None:
        inside = area.adjusted(self._gap + 4, 0, -self._gap, -1)
        painter.setFont(self._font(self._small, bold=False))
        width_of = painter.fontMetrics().horizontalAdvance
        health = _elided(painter, fighter.health, inside.width() * 3 // 5)
        notes = _elided(painter, _notes_of(fighter, is_wide), inside.width() * 2 // 3 - width_of(f" · {health}"))
        figures = " · ".join(filter(None, [notes, health]))
        _write(painter, inside, _RIGHT, figures, DIM if fighter.out else TEXT)
        room = inside.width() - width_of(figures) - self._gap
        font = self._font(self._size if is_wide else self._small, bold=fighter.awaited or won)
        font.setStrikeOut(fighter.out and not won)
        painter.setFont(font)
        if fighter.awaited or won:
            _write(painter, inside, _LEFT, _elided(painter, f"{'★' if won else '►'} {fighter.name}", room), GOLD)
        else:
            _write(painter, inside, _LEFT, _elided(painter, fighter.name, room), DIM if fighter.out else TEXT)

    def _text(self, text: str, colour: QColor, size: int, most_lines: int = 2, bold: bool = False) -> None:
        if not text:
            return
        font = self._font(size, bold)
        height = QFontMetrics(font).height()
        for line in _wrapped(_BEFORE_A_MARK.sub("\u00a0", text), font, self._width, most_lines):
            if self._painter:
                self._painter.setFont(font)
                _write(self._painter, QRect(self._left, self._y, self._width, height), _LEFT, line, colour)
            self._y += height
        self._y += self._gap

    def _font(self, size: int, bold: bool) -> QFont:
        font = QFont(self._base_font)
        font.setPixelSize(size)
        font.setBold(bold)
        return font


def _fighters_to_show(fight: FightView) -> list[FighterView]:
    """Where there are too many, the sides share the room. The owner, the awaited and the standing come first."""
    if fight.board:
        return list(fight.fighters[:MOST_ON_A_BOARD])
    by_need = sorted(fight.fighters, key=lambda each: (each.npc or not each.owners, not each.awaited, each.out))
    in_turn = (fighter for rank in zip_longest(*friends_first(by_need)) for fighter in rank if fighter)
    seats = {fighter.seat for fighter in islice(in_turn, MOST_FIGHTERS)}
    return [fighter for fighter in fight.fighters if fighter.seat in seats]


def _notes_of(fighter: FighterView, is_wide: bool) -> str:
    if fighter.benched:
        return tr("benched")
    notes = notes_on(fighter) if is_wide else [f"{each.left} {each.label}" for each in fighter.resources[:1]]
    return " · ".join(notes)


def _effects_of(fighters: Sequence[FighterView]) -> str:
    """Says who has each status, since a narrow bar has no room for that."""
    bearers: dict[str, list[str]] = {}
    for fighter in fighters:
        for label in (*(status.label for status in fighter.statuses), *fighter.effects):
            bearers.setdefault(label, []).append(fighter.name)
    return "; ".join(f"{label}: {', '.join(names)}" for label, names in bearers.items())


def _wrapped(text: str, font: QFont, width: int, most_lines: int) -> list[str]:
    """Breaks text into lines. If there are too many, the last one ends in an ellipsis."""
    layout, starts = QTextLayout(text, font), list[int]()
    layout.beginLayout()
    while len(starts) < most_lines and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(line.textStart())
    layout.endLayout()
    units = text.encode("utf-16-le", "replace")  # Qt counts in these.
    ends = [*starts[1:], len(units)]
    lines = [units[2 * start : 2 * end].decode("utf-16-le") for start, end in zip(starts, ends, strict=True)]
    return [QFontMetrics(font).elidedText(line.rstrip(), Qt.TextElideMode.ElideRight, width + 1) for line in lines]


def _elided(painter: QPainter, text: str, width: int) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)


def _write(painter: QPainter, area: QRect, alignment: Qt.AlignmentFlag, text: str, colour: QColor) -> None:
    """The text has a shadow, for when a bright game shows through."""
    painter.setPen(_SHADOW)
    painter.drawText(area.translated(1, 1), alignment, text)
    painter.setPen(colour)
    painter.drawText(area, alignment, text)
