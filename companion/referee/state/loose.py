"""Loose lines are the rolls and chat that no fight has taken. Nothing here says what any of them meant."""

from collections.abc import Iterable

from msgspec import Struct

from companion.referee.moves import AnyEvent
from companion.referee.state import clock
from companion.referee.state.clock import MINUTE
from parsers.events import Chat, Event, Roll

LASTS = 15 * MINUTE  # A loose line waits this long for the next line that bears on it.
HANDED_OUT_WITHIN = 5 * MINUTE
Range = tuple[int, int, int]


class LooseRoll(Struct, tag=True, omit_defaults=True, eq=False, gc=False):
    """This is a roll, with what was said just before it."""

    event: Roll
    emote: str = ""  # The roller wrote this.
    named_by: tuple[str, ...] = ()  # These people spoke of the roller, or one of the two had the other targeted.
    caller: str = ""  # This person called for rolls,
    call: str = ""  # in these words.
    is_for_item: bool = False  # Those words surely call for rolls for an item.
    prize: tuple[str, ...] = ()  # They name these items, and any use for them such as "offspec".
    lowest_wins: bool = False  # They say so.
    congratulated: tuple[str, ...] = ()  # These are the words of a line that gave somebody what was rolled for before.
    not_against: str = ""  # The owner has said that it was no part of a duel with this character of theirs.


class LooseChat(Struct, tag=True, eq=False, gc=False):
    """This chat could bear on a proposal. It holds a bracket or a command, or is a ruling, or hands out loot."""

    event: Chat
    text: str  # A bracket that was cut in two is whole here.
    is_loot: bool = False


class LooseSheet(Struct, tag=True, eq=False):
    """This character's sheet was stated after some loose rolls, so it may have come too late for their duel."""

    event: AnyEvent
    name: str


class BoardRule(Struct, tag=True, eq=False):
    """Someone has said what wins on a roll board."""

    event: AnyEvent
    options: dict[str, str]
    may_change: bool  # They may change a board that has begun.


LooseLine = LooseRoll | LooseChat | LooseSheet | BoardRule


class Loose(Struct, omit_defaults=True):
    lines: list[LooseLine] = []
    offered: dict[str, list[LooseRoll]] = {}  # These rolls came just before the fight with that id was declared.
    opponent: str = ""  # The owner has stepped to their proposed duel with this character.
    told_to_join: dict[str, str] = {}  # Each of these people has been told how to join the fight with that id.
    next_tidy: float = 0  # At this time on the log's clock, what has lapsed is cleared away.
    next_look: float | None = None  # At this time it will be clear whether a fighter's roll was for their fight.

    @property
    def rolls(self) -> list[LooseRoll]:
        return [line for line in self.lines if type(line) is LooseRoll]

    def awaits_loot(self, now: Event) -> bool:
        """Says whether a recent roll answered a call, or is of someone who has been handed nothing since."""
        served = set()
        for line in reversed(self.lines):
            if type(line) is LooseRoll:
                if clock.between(line.event, now) > HANDED_OUT_WITHIN:
                    break
                if line.call or line.event.who not in served:
                    return True
            elif type(line) is LooseChat and line.is_loot:
                served.add(line.event.who)
        return False

    def look_again_by(self, at: float) -> None:
        self.next_look = at if self.next_look is None else min(at, self.next_look)

    def remove(self, lines: Iterable[LooseLine]) -> None:
        gone = set(lines)
        self.lines = [line for line in self.lines if line not in gone]


def range_of(roll: Roll) -> Range:
    return roll.count, roll.high, roll.low
