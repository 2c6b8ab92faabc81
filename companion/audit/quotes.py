"""Keeps the log lines that a report may cite, and lets the rest go."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec import Struct

from companion.referee.commands import LONGEST, Order, Syntax
from companion.referee.fight import Fight
from companion.referee.moves import Move
from companion.referee.referee import Referee
from parsers.events import Chat, Event, Forgery, Roll

RECENT = 10_000  # events, any of which a fight may yet take up
WITHHELD = "(a whisper, left out)"


class _Heard(Struct, gc=False):
    event: Event
    text: str


class Quotes:
    """Lines are counted as the referee counts them."""

    def __init__(self, referee: Callable[[], Referee | None], prefix: str, whispers: bool) -> None:
        self.orders: dict[int, list[_Heard]] = {}  # from the console: each shares a line with whatever came before it
        self._referee, self._syntax, self._whispers = referee, Syntax(prefix), whispers
        self._heard: dict[int, _Heard] = {}
        self._room = 2 * RECENT

    def hear(self, event: Event, text: str) -> None:
        heard = _Heard(event, text[: 2 * LONGEST])
        if isinstance(event, Order):
            self.orders.setdefault(event.line, []).append(heard)
            return
        self._heard[event.line] = heard
        if len(self._heard) > self._room:
            self._sweep()

    def time(self, line: int) -> str | None:
        heard = self._heard.get(line) or next(iter(self.orders.get(line, ())), None)
        return heard.event.time if heard else None

    def texts(self, line: int, spoken: bool = False) -> list[str]:
        """Chat with no command in it is given only if it was `spoken` to the fight, and did not just happen by."""
        texts = [order.text for order in self.orders[line]] if line in self.orders else []
        if (heard := self._heard.get(line)) is None:
            return texts
        if isinstance(chat := heard.event, Chat):
            if not (spoken or isinstance(chat, Forgery) or self._syntax.commands(chat.text, chat.channel == "emote")):
                return texts
            if chat.channel == "whisper" and not self._whispers:
                return texts or [WITHHELD]
        return [heard.text, *texts]

    def lines_of(self, move: Move, fight: Fight) -> Iterator[int]:
        """Where a game rolls one die to a line, a move is several lines."""
        yield move.line
        last = self._roll(move.line)
        if move.dice and last and last.count < move.dice.number:
            earlier = filter(None, map(self._roll, range(move.line - 1, fight.line - 1, -1)))
            parts = (roll.line for roll in earlier if (roll.who, roll.high, roll.count) == (last.who, last.high, 1))
            yield from islice(parts, move.dice.number - 1)

    def _roll(self, line: int) -> Roll | None:
        heard = self._heard.get(line)
        return heard.event if heard and isinstance(heard.event, Roll) else None

    def _sweep(self) -> None:
        """It waits until the store has doubled, so the time stays linear."""
        wanted = {*islice(reversed(self._heard), RECENT), *self._cited()}
        self._heard = {line: heard for line, heard in self._heard.items() if line in wanted}
        self._room = 2 * len(self._heard)

    def _cited(self) -> Iterable[int]:
        referee = self._referee()
        assert referee
        yield from (finding.line for _, finding in referee.findings)
        for fight in referee.table.fights.values():
            yield from (fight.line, fight.last_line, *(ruling.line for ruling in fight.rulings))
            for move in fight.moves:
                yield from self.lines_of(move, fight)
