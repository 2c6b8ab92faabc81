"""This is the arithmetic of one attack."""

from collections.abc import Collection
from math import ceil
from typing import NamedTuple

from companion.referee.moves import Rolled

STANCE_FACTOR = 1.5


def scaled(value: int, factor: float) -> int:
    """Multiplies and rounds up. The inner rounding keeps 10 x 1.1 from becoming 12."""
    return ceil(round(value * factor, 6))


class Damage(NamedTuple):
    amount: int
    rule: str = ""  # This is the wording key of the rule that decided it, unless it is the plain difference.


class OpposedRolls(NamedTuple):
    """An attack roll meets a defence roll. A 1 and a top face go by the die, and everything else by the totals."""

    attack: Rolled
    defence: Rolled
    traits: Collection[str]
    stance: bool
    counter: bool

    @property
    def guard(self) -> int:
        """Returns the defence roll as it counts."""
        guard = max(0, self.defence.total)
        if self.stance:
            guard = scaled(guard, STANCE_FACTOR)
        return scaled(guard, 0.5) if self.counter else guard

    def damage(self) -> Damage:
        if self.attack.natural == 1:
            return Damage(0, "whiff")
        if is_top_face(self.defence) and not self.counter:
            return Damage(0, "perfect")
        damage = self._before_doubling()
        return Damage(2 * damage.amount, "doubled") if self.defence.natural == 1 and damage.amount else damage

    def _before_doubling(self) -> Damage:
        attack, guard = max(0, self.attack.total), self.guard
        if is_top_face(self.attack):
            return Damage(attack, "critical")
        if attack <= guard:
            return Damage(0, "blocked")
        if attack >= 3 * guard:
            return Damage(attack, "triple")
        if "guardbreaker" in self.traits and attack >= 2 * guard:
            return Damage(attack, "guardbreaker")
        if "unblockable" in self.traits:
            return Damage(attack, "unblockable")
        return Damage(attack - guard)

    def gives_opening(self) -> bool:
        if "ranged" in self.traits:
            return False
        if self.stance:
            return self.attack.natural == 1
        if "unblockable" in self.traits:
            return self.attack.total <= self.guard
        return 2 * self.attack.total < self.guard


def is_top_face(roll: Rolled) -> bool:
    return roll.natural == roll.dice.sides


def undefended(attack: Rolled, frozen: bool, traits: Collection[str]) -> Damage:
    """Returns the damage of a follow-up, or of an attack on someone who is frozen."""
    if attack.natural == 1:
        return Damage(0, "whiff")
    total = max(0, attack.total)
    return Damage(scaled(total, 0.5), "halved") if frozen and "fire" not in traits else Damage(total)
