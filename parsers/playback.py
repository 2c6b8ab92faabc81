"""After a reconnection, a bouncer plays the latest lines back, and some clients log them as if they were new."""

from zlib import crc32

from msgspec import Struct

from parsers.events import Chat, Roll
from parsers.verdicts import AnyEvent

REMEMBERED = 200  # rolls, and as many other lines
WITHIN = 60  # seconds on a clock that may show only minutes


class Playback(Struct):
    """Rolls are taken for a playback only if they repeat all the last rolls, in order, just after a reconnection."""

    rolls: list[str] = []
    chat: list[int] = []  # These are checksums, so that what people said is never stored.
    until: float | None = None  # A playback may be going on up to this time.
    held: list[Roll] = []  # They have repeated earlier rolls so far.
    has_ended: bool = False  # Its last roll has come, though more of its chat may follow.
    chat_to_come: list[int] = []

    def rejoin(self, at: float) -> list[AnyEvent]:
        released = self.stop()
        self.until, self.has_ended, self.chat_to_come = at + WITHIN, False, self.chat.copy()
        return released

    def stop(self) -> list[AnyEvent]:
        """Returns the rolls that were held, since they were new after all."""
        held, self.held, self.until = self.held, [], None
        for roll in held:
            self._remember(roll)
        return [*held]

    def without(self, event: AnyEvent) -> list[AnyEvent]:
        """Returns the events that are now known to be new."""
        released = self.stop() if self.until is not None and event.at > self.until else []
        if isinstance(event, Chat):
            said = crc32(f"{event.who} {event.text}".encode())
            if self.until is not None and said in self.chat_to_come:
                self.chat_to_come = self.chat_to_come[self.chat_to_come.index(said) + 1 :]
                return released
            self.chat.append(said)
            del self.chat[:-REMEMBERED]
        elif isinstance(event, Roll):
            if self.until is not None:
                self.held.append(event)
                return self.stop() if self.has_ended else self._compare()
            self._remember(event)
        return [*released, event]

    def _remember(self, roll: Roll) -> None:
        self.rolls.append(_numbers(roll))
        del self.rolls[:-REMEMBERED]

    def _compare(self) -> list[AnyEvent]:
        held = list(map(_numbers, self.held))
        if self.rolls[-len(held) :] == held:
            self.held, self.has_ended = [], True
            return []
        repeats = any(self.rolls[start : start + len(held)] == held for start in range(len(self.rolls)))
        return [] if repeats else self.stop()


def _numbers(roll: Roll) -> str:
    return f"{roll.who} {roll.count}d{roll.high} {roll.total}"
