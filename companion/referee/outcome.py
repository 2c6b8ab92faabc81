"""An outcome is what one move has led to: the facts, and the phrases that tell them."""

from msgspec import Struct

from companion.referee.moves import Modifier, Rolled
from companion.referee.phrases import Text
from companion.referee.refusal import FindingKind


class Sum(Struct, gc=False, omit_defaults=True):
    """This is how one fighter came to one number."""

    who: str
    purpose: str  # It is an action's own name, or a plain word such as "defence", "needed", "damage" or "initiative".
    total: int
    dice: str = ""  # These are as in "2d6". There are none behind a fixed number, such as an evade.
    natural: int = 0
    faces: tuple[int, ...] = ()  # These are the dice that count.
    modifiers: tuple[Modifier, ...] = ()  # These are added to them, and each says where it came from.
    dropped: tuple[int, ...] = ()  # These dice were rolled and do not count, as the lower one of `best(2d20)`.
    formula: str = ""  # The rules did more than add, as in `count(5d6 >= 5)`. This is how they put it.
    inputs: tuple[Modifier, ...] = ()  # These are the named numbers that it used, other than by adding them.


class Act(Struct, gc=False, omit_defaults=True):
    """One fighter did something, perhaps to another."""

    who: str
    action: str  # This is the weapon, spell, special or action.
    whom: str = ""
    sums: tuple[Sum, ...] = ()


class HpChange(Struct, gc=False, omit_defaults=True):
    """A fighter's HP changed. While their maximum is not known, `before` and `after` count down from 0."""

    seat: int
    before: int
    after: int
    by: int | None = None  # This is the seat of whoever caused it.


class Slip(Struct, gc=False):
    """This is a finding on a move that counts all the same."""

    kind: FindingKind
    who: str
    text: Text
    serial: int  # This is the move that it is about.


class Outcome(Struct):
    """If a move leads to any sentence, its outcome is a ruling."""

    sentences: list[Text] = []
    acts: list[Act] = []
    hp_changes: list[HpChange] = []  # `Fighter.hurt`, `heal` and `set_lost` fill these in.
    damage: int = 0
    rolls: list[Rolled] = []  # The ruling rests on these, so an undo takes them back with it.
    paste: list[Text] | None = None  # This is pasted in place of the sentences. An empty list waits for the round.
    slips: list[Slip] = []
    notes: list[Text] = []  # The players need to read these, though they are no ruling.
    aside: bool = False  # The move changed nothing, so an undo passes over it.
