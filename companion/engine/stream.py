"""The evening's rulings and findings, each with its log line."""

from collections import OrderedDict
from collections.abc import Iterable

from msgspec import Struct

from companion.engine.engine import Engine
from companion.referee import lines
from companion.referee.commands import Order
from companion.referee.notices import Finding, Ruling
from parsers.events import Event

KEPT = 20_000
_THEN = "\nthen "  # between a line and the orders that came after it


class Told(Struct, gc=False):
    line: int
    kind: str
    text: str
    quote: str
    parts: tuple[str, ...]  # to paste


class Stream:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._quotes: OrderedDict[int, str] = OrderedDict()
        engine.transcript.listener = self._quote

    def of(self, news: Iterable[object]) -> list[Told]:
        ahead = self._engine.transcript.ahead
        told = [self._told(item, item.line + ahead) for item in news if isinstance(item, Ruling | Finding)]
        for row in told:
            row.quote = row.quote.rpartition(_THEN)[2]
        return told

    def past(self) -> list[Told]:
        if (referee := self._engine.referee) is None:
            return []
        rulings = [ruling for fight in referee.table.fights.values() for ruling in fight.rulings]
        said: list[Ruling | Finding] = [*rulings, *(finding for _, finding in referee.findings)]
        return [self._told(item, item.line) for item in sorted(said, key=lambda item: item.line)[-KEPT:]]

    def _told(self, item: Ruling | Finding, line: int) -> Told:
        assert self._engine.referee
        in_file, quote = self._engine.transcript.locate(line)[1], self._quotes.get(line, "")
        if isinstance(item, Ruling):
            return Told(in_file, "ruling", " ".join(item.sentences), quote, item.parts)
        return Told(in_file, item.kind, item.text, quote, lines.fit([item.text], self._engine.referee.table.game))

    def _quote(self, event: Event, text: str) -> None:
        earlier = self._quotes.get(event.line, "") if isinstance(event, Order) else ""
        self._quotes[event.line] = f"{earlier[:1000]}{_THEN}{text}" if earlier else text[:500]
        if len(self._quotes) > KEPT:
            self._quotes.popitem(last=False)
