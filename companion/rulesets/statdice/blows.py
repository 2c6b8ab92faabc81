"""The arithmetic of one attack."""

from collections.abc import Collection
from math import ceil
from typing import NamedTuple

ELEMENTS = ("fire", "ice", "electric", "poison")
STANCE = 1.5


def scaled(value: int, factor: float) -> int:
    """Rounds up. The inner rounding keeps 10 x 1.1 from becoming 12."""
    return ceil(round(value * factor, 6))


class Blow(NamedTuple):
    attack: int
    attack_die: int
    traits: Collection[str]
    defence: int  # as rolled
    defence_die: int
    stance: bool
    counter: bool

    @property
    def guard(self) -> int:
        """The defence roll as it counts."""
        guard = scaled(self.defence, STANCE) if self.stance else self.defence
        return scaled(guard, 0.5) if self.counter else guard

    def damage(self) -> tuple[int, str]:
        """With the key of the rule that decided it."""
        attack, guard = self.attack, self.guard
        if attack == 1:
            return 0, "whiff"
        if self.defence == self.defence_die and not self.counter:
            return 0, "perfect"
        if attack == self.attack_die:
            damage, rule = attack, "critical"
        elif attack >= 3 * guard:
            damage, rule = attack, "triple"
        elif "guardbreaker" in self.traits and attack >= 2 * guard:
            damage, rule = attack, "guardbreaker"
        elif "unblockable" in self.traits and attack > guard:
            damage, rule = attack, "unblockable"
        else:
            damage, rule = max(0, attack - guard), "" if attack > guard else "blocked"
        return (2 * damage, "doubled") if self.defence == 1 and damage else (damage, rule)

    def gives_opening(self) -> bool:
        if "ranged" in self.traits:
            return False
        if self.stance:
            return self.attack == 1
        return self.attack <= self.guard if "unblockable" in self.traits else 2 * self.attack < self.guard


def undefended(attack: int, frozen: bool, traits: Collection[str]) -> tuple[int, str]:
    """A follow-up, or an attack on someone frozen."""
    if attack == 1:
        return 0, "whiff"
    return (scaled(attack, 0.5), "halved") if frozen and "fire" not in traits else (attack, "")


def takes_hold(attack: int, guard: int, damage: int) -> bool:
    return damage > 0 and attack >= 2 * guard
