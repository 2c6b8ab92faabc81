"""This draws a bracket as a tree, from the first round on the left to the winner on the right."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from companion.desktop import theme
from companion.desktop.console.painting import MIDDLE, box, pale, styled, write
from companion.referee.names import key
from companion.referee.output.views import BracketView, TableView
from companion.referee.state.brackets import Match

WIDTH, GAP, MARGIN = 150, 34, 10  # These are a match's width, and the room between and around matches, in pixels.
EMPTY = "Tick who fights, or type their names, and draw the bracket."


class BracketTree(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Bracket")
        self.bracket: BracketView | None = None
        self.running: list[set[str]] = []  # These pairs are fighting their match now.

    def draw(self, table: TableView) -> None:
        bracket = table.bracket
        fights = (each for each in table.fights if bracket and each.rules == bracket.rules and each.state == "running")
        running = [{key(fighter.name) for fighter in fight.fighters} for fight in fights]
        if (bracket, running) != (self.bracket, self.running):
            self.bracket, self.running = bracket, running
            self.setMinimumSize(self.sizeHint())
            self.update()

    def sizeHint(self) -> QSize:
        if self.bracket is None:
            return QSize(0, 0)
        rounds = self.bracket.rounds
        last = self._area(0, len(rounds[0]) - 1)
        return QSize(int(self._area(len(rounds), 0).right()) + MARGIN, int(last.bottom()) + MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.bracket:
                self._paint_tree(painter, self.bracket)
            else:
                write(painter, QRectF(self.rect()), EMPTY, theme.colours().muted, self.font(), MIDDLE)

    def _paint_tree(self, painter: QPainter, bracket: BracketView) -> None:
        colours, rounds = theme.colours(), bracket.rounds
        for number, title in enumerate(_titles(len(rounds))):
            top = QRectF(self._area(number, 0).left(), 2, WIDTH, self._line)
            write(painter, top, title, colours.muted, self.font(), MIDDLE)
        prize = self._area(len(rounds) - 1, 0).translated(WIDTH + GAP, 0)
        for number, matches in enumerate(rounds):
            for place, match in enumerate(matches):
                onward = prize if number == len(rounds) - 1 else self._area(number + 1, place // 2)
                self._paint_branch(painter, self._area(number, place), onward, bool(match.winner))
                self._paint_match(painter, self._area(number, place), match)
        fill, edge = (pale(colours.accent), colours.accent) if bracket.champion else (colours.card, colours.line)
        box(painter, prize.adjusted(0, 6, 0, -6), fill, edge, 6)
        bold = styled(self.font(), bold=True)
        write(painter, prize.adjusted(6, 0, -6, 0), f"★ {bracket.champion}", colours.accent, bold, MIDDLE)

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 8

    def _area(self, number: int, place: int) -> QRectF:
        """Gives a match's box, which lies halfway between the two that lead to it."""
        height = 2 * self._line
        middle = self._line + (place + 0.5) * (height + MARGIN) * 2**number
        return QRectF(MARGIN + number * (WIDTH + GAP) + 0.5, round(middle - height / 2) + 0.5, WIDTH, height)

    def _paint_branch(self, painter: QPainter, start: QRectF, end: QRectF, is_decided: bool) -> None:
        colours, bend = theme.colours(), start.right() + GAP / 2
        here, there = start.center().y(), end.center().y()
        painter.setPen(QPen(QColor(colours.accent if is_decided else colours.line), 1.5))
        painter.drawPolyline(
            [QPointF(start.right(), here), QPointF(bend, here), QPointF(bend, there), QPointF(end.left(), there)]
        )

    def _paint_match(self, painter: QPainter, area: QRectF, match: Match) -> None:
        colours, is_ready = theme.colours(), bool(match.one and match.other and not match.winner)
        is_running = is_ready and {key(match.one), key(match.other)} in self.running
        if is_running:
            box(painter, area, pale(colours.accent), colours.accent, 6)
            write(painter, area.adjusted(area.width() - 22, 0, 0, 0), "►", colours.accent, self.font(), MIDDLE)
        else:
            box(painter, area, colours.card, colours.resource if is_ready else colours.line, 6)
        painter.fillRect(QRectF(area.left() + 1, area.center().y(), area.width() - 2, 1), pale(colours.line, 0.6))
        for place, name in enumerate((match.one, match.other)):
            line = QRectF(area.left() + 8, area.top() + place * self._line, area.width() - 28, self._line)
            has_won = bool(name) and name == match.winner
            has_lost = bool(name and match.winner) and not has_won
            font = styled(self.font(), bold=has_won, italic=not name, struck=has_lost)
            colour = colours.muted if has_lost or not name else colours.text
            write(painter, line, name or ("bye" if match.bye else ""), colour, font)


def _titles(rounds: int) -> Iterator[str]:
    for number in range(1, rounds + 1):
        yield {rounds: "Final", rounds - 1: "Semi-finals"}.get(number, f"Round {number}")
    yield "Winner"
