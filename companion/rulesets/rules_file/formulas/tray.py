"""A tray holds the dice that have been rolled for one formula.

The referee never rolls. It works a formula out until it meets dice that the tray lacks, asks for them, and starts
again. So dice are asked for from left to right, and only in the branch that is taken.
"""

from collections.abc import Sequence
from typing import NamedTuple

from companion.referee.moves import Dice, Rolled
from companion.rulesets.rules_file import limits


class Lacking(NamedTuple):
    dice: Dice
    theirs: bool  # The target rolls them.
    singly: bool  # Their sum is not enough.


class Unrolled(Exception):
    """A formula has come to dice that nobody has rolled yet."""

    def __init__(self, lacking: Lacking) -> None:
        self.lacking = lacking


class Tray:
    __slots__ = ("counted", "kept", "rolled", "theirs", "used")

    def __init__(self) -> None:
        self.rolled: list[tuple[Dice, Sequence[int], Sequence[Rolled]]] = []
        self.used = self.counted = 0
        self.kept: list[int] = []
        self.theirs = False

    def add(self, dice: Dice, roll: Rolled | None) -> None:
        """Takes the next dice. With no roll, as when a host skips whoever owes it, they count as nothing."""
        self.rolled.append((dice, roll.faces or (roll.natural,), (roll,)) if roll else (dice, (), ()))

    @property
    def moves(self) -> list[Rolled]:
        return [roll for _, _, rolls in self.rolled for roll in rolls]

    def single_dice(self) -> list[tuple[int, int, int]]:
        """Lists what each die shows, with the place of its roll in the tray, and its own place in that roll."""
        return [(face, at, place) for at, (_, faces, _) in enumerate(self.rolled) for place, face in enumerate(faces)]

    def replace_die(self, at: int, place: int, roll: Rolled) -> None:
        dice, faces, rolls = self.rolled[at]
        self.rolled[at] = dice, (*faces[:place], roll.natural, *faces[place + 1 :]), (*rolls, roll)

    def rewind(self) -> None:
        self.used, self.counted, self.kept, self.theirs = 0, 0, [], False

    def take(self, number: int, low: int, high: int, singly: bool) -> Sequence[int]:
        """This returns the faces of the next dice in the formula. Dice past the limit are left out."""
        if number > limits.DICE - self.counted:
            number = limits.DICE - self.counted
        if number < 1 or high < low:
            return ()
        self.counted += number
        if high == low:
            return [low] * number
        if self.used == len(self.rolled) or self.rolled[self.used][0] != (number, high, low):
            del self.rolled[self.used :]
            raise Unrolled(Lacking(Dice(number, high, low), self.theirs, singly))
        self.used += 1
        return self.rolled[self.used - 1][1]
