"""This lists the rulings and findings as they come, each with its line of the log and a button to copy it."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from companion.desktop import theme
from companion.desktop.console.painted_list import PaintedList
from companion.desktop.console.painting import styled, write
from companion.desktop.link import Link
from companion.desktop.offers import Offer
from companion.engine.news import News
from companion.engine.session import Session
from companion.referee.moves import ConsoleEvent
from companion.referee.output import chat_lines
from companion.referee.output.notices import Found, Ruling
from companion.referee.output.summary import summary_of
from companion.referee.state.record import Finding
from parsers.events import Event

KEPT = 2000
FIGHTS_RECALLED = 5  # When the console opens, it lists what was said in this many of the latest fights.
_numbers = count()


class RulingRow(NamedTuple):
    number: int
    event: Event
    kind: str
    text: str
    parts: tuple[str, ...] = ()  # These are a ruling's chat lines.


class RulingList(PaintedList[RulingRow]):
    EMPTY = "Each ruling and finding shows up here, with its line in the log."

    def __init__(self, link: Link) -> None:
        super().__init__("Rulings", follows_the_end=True)
        self.row_height = 3 * self.fontMetrics().height() + 16
        self._link = link
        self._said: list[RulingRow] = []
        self._log: Path | None = None
        link.heard.connect(self._hear)

    def draw(self) -> None:
        if self._link.snapshot.log != self._log:
            self._log = self._link.snapshot.log
            self._link.ask(_said_so_far, self._start_from)
        self.fill(self._said)

    def key_of(self, row: RulingRow) -> Hashable:
        return row.number

    def text_of(self, row: RulingRow) -> str:
        return f"{row.text}\n{_source(row)}"

    def buttons_of(self, row: RulingRow) -> Sequence[Offer]:
        return [Offer("Copy", partial(self._copy, row))]

    def button_line(self, area: QRectF) -> QRectF:
        return QRectF(area.left(), area.top() + 2, area.width(), self.fontMetrics().height() + 8)

    def paint_row(self, painter: QPainter, area: QRectF, row: RulingRow, buttons_at: float) -> None:
        colours, top = theme.colours(), self.button_line(area).adjusted(8, 0, 0, 0)
        top.setRight(buttons_at)
        colour = colours.good if row.parts else colours.warning
        top.setLeft(top.left() + write(painter, top, row.kind, colour, styled(self.font(), 0.88, bold=True)) + 6)
        write(painter, top, _source(row), colours.muted, styled(self.font(), 0.88))
        body = QRectF(area.left() + 8, top.bottom(), area.width() - 16, 2 * self.fontMetrics().height() + 1)
        shown = self.fontMetrics().elidedText(row.text, Qt.TextElideMode.ElideRight, int(body.width() * 1.85))
        painter.setFont(self.font())
        painter.setPen(QColor(colours.text))
        painter.drawText(body, Qt.TextFlag.TextWordWrap, shown)

    def _copy(self, row: RulingRow) -> None:
        if game := self._link.snapshot.game:
            self._link.copy_wanted.emit(row.parts or chat_lines.fit([row.text], game))

    def _start_from(self, said: list[RulingRow]) -> None:
        self._said = said
        self.fill(said)

    def _hear(self, news: list[News]) -> None:
        """What the console does is both a ruling and a finding, and is listed once."""
        ruled = {item.event.fingerprint for item in news if isinstance(item, Ruling)}
        for item in news:
            if isinstance(item, Ruling):
                self._said.append(RulingRow(next(_numbers), item.event, "ruling", " ".join(item.sentences), item.parts))
            elif isinstance(item, Found) and _adds_to(ruled, item.finding):
                self._said.append(_from_finding(item.finding))
        del self._said[:-KEPT]


def _adds_to(ruled: set[str], finding: Finding) -> bool:
    return not (isinstance(finding.event, ConsoleEvent) and finding.event.fingerprint in ruled)


def _from_finding(finding: Finding) -> RulingRow:
    return RulingRow(next(_numbers), finding.event, finding.kind.replace("-", " "), finding.text)


def _source(row: RulingRow) -> str:
    if isinstance(row.event, ConsoleEvent):
        return "at the console"
    return f"line {row.event.line}: {' '.join(row.event.quote.split())}"


def _said_so_far(session: Session) -> list[RulingRow]:
    table = session.live.engine.table if session.live else None
    fights, said = list(table.fights.values()) if table else [], []
    for fight in fights[-FIGHTS_RECALLED:]:
        summary, ruled = summary_of(fight), set()
        for ruling in summary.rulings:
            event = fight.record.moves[ruling.serial - 1].event
            ruled.add(event.fingerprint)
            said.append(RulingRow(next(_numbers), event, "ruling", " ".join(ruling.sentences), ruling.parts))
        said += [_from_finding(finding) for finding in summary.findings if _adds_to(ruled, finding)]
    return sorted(said, key=lambda each: (each.event.at, each.event.line))[-KEPT:]
