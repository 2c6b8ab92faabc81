"""These values say what a fight is waiting for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from companion.referee.fighter import Fighter
from companion.referee.moves import Dice, Rolled
from companion.referee.phrases import Phrase, Text, listed, phrase


class Owed(Struct, eq=False):
    """A fighter owes this roll. Of a fighter's several rolls, the first that is not optional is taken first."""

    fighter: Fighter[Any]
    dice: Dice | None  # None takes any roll.
    pay: Callable[[Rolled], None]  # The referee hands the roll to this.
    why: str | Phrase = ""  # The prompt shows this in brackets.
    against: Fighter[Any] | None = None
    optional: bool = False  # It is taken if it comes, and is not prompted for.
    takes_bonus: bool = True  # A host's status adds to it. That is wrong for damage dice and initiative.
    each_die: bool = False  # The rules look at single dice, so a line that gives only their sum will not do.

    @property
    def purpose(self) -> str:
        return self.why.key if isinstance(self.why, Phrase) else self.why


class Ask(Struct):
    """The fight waits for a declaration or a figure from a fighter."""

    fighter: Fighter[Any]
    text: Text
    to_act: bool = False  # It is this fighter's turn, and they must say what they do before they roll.
    for_target: bool = False  # Their action has begun, and only lacks a target.


class Question(Struct):
    """The fight waits for `!allow` or `!deny`, from a host or, where there is none, from this fighter."""

    fighter: Fighter[Any]
    text: Text
    answer: Callable[[bool, str], None]  # It is given whether that was `!allow`, and the words after the command.


class Wait(Struct):
    rolls: Sequence[Owed] = ()
    asks: Sequence[Ask] = ()
    rolled: Sequence[Fighter[Any]] = ()  # These fighters have rolled, and wait for others.
    question: Question | None = None

    def awaited(self) -> list[Fighter[Any]]:
        needed = [owed.fighter for owed in self.rolls if not owed.optional]
        return list(dict.fromkeys(needed + [ask.fighter for ask in self.asks]))


def ask_for_sheet(keys: Iterable[str]) -> Text:
    """Words an ask for the figures that a sheet lacks."""
    return phrase("ask_sheet", keys=listed((phrase("stated_figure", key=key, value="?") for key in keys), "space"))
