"""These are the latest rolls at a table, as the console lists them."""

from collections.abc import Iterable, Reversible, Sequence
from itertools import islice

from msgspec import Struct

from companion.referee.declarations import Declaration
from companion.referee.moves import Rolled
from companion.referee.state.fight import Fight
from parsers.events import Roll

ROLLS_SHOWN = 200
ROLLS_KEPT = 40  # So many rolls keep their emotes through a restart.


class SeenRoll(Struct):
    """The console shows each of the latest rolls, whether or not it counted."""

    roll: Roll
    emote: str = ""
    fight: Fight | None = None
    hint: Declaration | None = None  # The roller's emote suggests this reading.
    modifier: int | None = None  # The roller says that they add this.
    entered: bool = False  # It is not in the log. A host entered it, or the console made it.

    @classmethod
    def entered_in(cls, fight: Fight, move: Rolled) -> "SeenRoll":
        event, dice = move.event, move.dice
        roll = Roll(
            line=event.line,
            time=event.time,
            at=event.at,
            who=fight.bout.fighters[move.seat].name,
            dice=move.faces,
            low=dice.lowest,
            high=dice.sides,
            total=move.natural,
            verifiable=False,
            count=dice.number,
            fingerprint=move.fingerprint,
        )
        return cls(roll, fight=fight, entered=True)


class KeptRoll(Struct, omit_defaults=True):
    """The journal keeps this much of a `SeenRoll`."""

    roll: Roll
    emote: str = ""
    hint: Declaration | None = None
    modifier: int | None = None


def to_keep(seen_rolls: Reversible[SeenRoll]) -> list[KeptRoll]:
    """Lists what no record holds about the latest rolls. A host needs it only while a fight runs."""
    latest = islice(reversed(seen_rolls), ROLLS_KEPT)
    needed = (seen for seen in latest if not seen.entered and (seen.fight is None or seen.fight.running))
    return [KeptRoll(seen.roll, seen.emote, seen.hint, seen.modifier) for seen in needed]


def recalled(fights: Iterable[Fight], kept: Sequence[KeptRoll]) -> list[SeenRoll]:
    """Lists the latest rolls again after a restart, so that a host can still correct them."""
    seen: dict[str, SeenRoll] = {}
    for fight in fights:
        for move in fight.record.moves[-ROLLS_SHOWN:]:
            if isinstance(move.event, Roll):
                seen.setdefault(move.fingerprint, SeenRoll(move.event, fight=fight))
            elif isinstance(move, Rolled) and not move.stands_for and move.seat < len(fight.bout.fighters):
                seen.setdefault(move.fingerprint, SeenRoll.entered_in(fight, move))
    for each in kept:
        same = seen.setdefault(each.roll.fingerprint, SeenRoll(each.roll))
        same.emote, same.hint, same.modifier = each.emote, each.hint, each.modifier
    return sorted(seen.values(), key=lambda each: (each.roll.at, each.roll.line))
