"""What a fight is waiting for."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from companion.referee.fighter import Fighter
from companion.referee.moves import Dice, Move


class Owed(Struct, eq=False):
    fighter: Fighter[Any]
    dice: Dice | None  # None takes any roll
    pay: Callable[[Move], None]
    why: str = ""  # as the prompt shows it
    against: Fighter[Any] | None = None
    optional: bool = False  # taken if it comes, and not prompted for


class Ask(Struct):
    """A command or a figure that the fight waits for."""

    fighter: Fighter[Any]
    text: str
    to_act: bool = False


class Wait(Struct):
    rolls: Sequence[Owed] = ()
    asks: Sequence[Ask] = ()
    rolled: Sequence[Fighter[Any]] = ()  # these have rolled, and wait for others

    def awaited(self) -> list[Fighter[Any]]:
        needed = [owed.fighter for owed in self.rolls if not owed.optional]
        return list(dict.fromkeys(needed + [ask.fighter for ask in self.asks]))
