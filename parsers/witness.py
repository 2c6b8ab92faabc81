"""What an addon in the game says of the rolls in its log."""

from collections import deque
from collections.abc import Iterator

from msgspec import Struct

from parsers.events import Event, Forgery, Roll
from parsers.fields import Fields

VERDICT_WITHIN = 5  # seconds on the log's clock: it comes a frame after its roll, and a game can stall
GONE_AFTER = 3600  # seconds of silence that, with a missed verdict, show that the addon has been removed


class _Held(Struct):
    event: Event
    line: str
    in_doubt: bool


class Witness:
    """While the addon is watching, a roll waits for its verdict, and later events wait behind it.

    Only lines end a wait, and never a clock, so the events are the same however the log arrives.
    """

    def __init__(self) -> None:
        self.watching = False
        self.held: deque[_Held] = deque()
        self._heard = 0.0

    def hear(self, at: float) -> None:
        self.watching, self._heard = True, at

    def pause(self) -> None:
        self.watching = False
        self.give_up()

    def hold(self, event: Event, line: str) -> None:
        if self.held and abs(event.at - (since := self.held[0].event.at)) > VERDICT_WITHIN:
            self.watching &= abs(since - self._heard) < GONE_AFTER
            self.give_up()
        self.held.append(_Held(event, line, self.watching and isinstance(event, Roll)))

    def vouch(self, verdict: Fields) -> None:
        for held, roll in self._with_numbers(verdict):
            if roll.who == verdict.who:
                roll.verifiable, held.in_doubt = True, False
                return

    def expose(self, verdict: Fields) -> None:
        """The start of an emote can pass for the end of a longer name."""
        for held, roll in self._with_numbers(verdict):
            if verdict.who and roll.who.startswith(verdict.who):
                text = held.line.partition(verdict.who)[2].strip()
                held.event, held.in_doubt = Forgery(roll.line, roll.time, roll.at, verdict.who, "emote", text), False
                return

    def give_up(self) -> None:
        """No verdict is coming, so the rolls stand as they would with no addon."""
        for held in self.held:
            held.in_doubt = False

    def release(self) -> Iterator[Event]:
        while self.held and not self.held[0].in_doubt:
            yield self.held.popleft().event

    def _with_numbers(self, verdict: Fields) -> Iterator[tuple[_Held, Roll]]:
        numbers = [
            int(number) for number in (verdict.value, verdict.low, verdict.high) if number and number.isdecimal()
        ]
        for held in self.held:
            if held.in_doubt and isinstance(roll := held.event, Roll) and [roll.total, roll.low, roll.high] == numbers:
                yield held, roll
