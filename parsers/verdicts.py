"""Applies what an addon in the game says of each roll in the log: that the game made it, or that it was typed."""

from collections.abc import Iterator

from msgspec import Struct

from parsers.events import Chat, Forgery, Owner, Renamed, Reported, Roll
from parsers.fields import Fields

VERDICT_WITHIN = 5  # seconds on the log's clock: it comes a frame after its roll, and a game can stall
GONE_AFTER = 3600  # seconds of silence that, with a missed verdict, show that the addon has been removed

AnyEvent = Roll | Chat | Forgery | Owner | Renamed | Reported


class HeldEvent(Struct):
    event: AnyEvent
    line: str
    awaits_verdict: bool


class AddonVerdicts(Struct):
    """While the addon is watching, a roll waits for its verdict, and later events wait behind it.

    Only lines end a wait, and never a timer, so the events are the same however the log arrives.
    """

    watching: bool = False
    held: list[HeldEvent] = []
    last_line_at: float = 0.0
    owner: str | None = None  # This is whom the addon last said that it runs for.

    def note_line(self, at: float) -> None:
        self.watching, self.last_line_at = True, at

    def pause(self) -> None:
        self.watching = False
        self.stop_waiting()

    def hold(self, event: AnyEvent, line: str) -> None:
        if self.held and abs(event.at - (since := self.held[0].event.at)) > VERDICT_WITHIN:
            self.watching = self.watching and abs(since - self.last_line_at) < GONE_AFTER
            self.stop_waiting()
        self.held.append(HeldEvent(event, line, awaits_verdict=self.watching and isinstance(event, Roll)))

    def mark_real(self, verdict: Fields) -> None:
        for held, roll in self._with_numbers(verdict):
            if roll.who == verdict.who:
                roll.verifiable, held.awaits_verdict = not roll.namesake, False
                return

    def mark_typed(self, verdict: Fields) -> None:
        for held, roll in self._with_numbers(verdict):
            # The start of an emote can pass for the end of a longer name.
            if verdict.who and roll.who.startswith(verdict.who):
                text = held.line.partition(verdict.who)[2].strip()
                held.event = Forgery(roll.line, roll.time, roll.at, verdict.who, "emote", text)
                held.awaits_verdict = False
                return

    def stop_waiting(self) -> None:
        """No verdict is coming, so the rolls stand as they would with no addon."""
        for held in self.held:
            held.awaits_verdict = False

    def release(self) -> Iterator[AnyEvent]:
        while self.held and not self.held[0].awaits_verdict:
            yield self.held.pop(0).event

    def _with_numbers(self, verdict: Fields) -> Iterator[tuple[HeldEvent, Roll]]:
        stated = (verdict.value, verdict.low, verdict.high)
        numbers = [int(number) for number in stated if number and number.isdecimal()]
        for held in self.held:
            roll = held.event
            if held.awaits_verdict and isinstance(roll, Roll) and [roll.total, roll.low, roll.high] == numbers:
                yield held, roll
