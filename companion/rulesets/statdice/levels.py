"""This counts EXP and levels."""

from collections.abc import Mapping
from typing import Any, NamedTuple

DAMAGE_PER_EXP = 20
POINTS_PER_LEVEL = 4


class LevelAndExp(NamedTuple):
    level: int
    exp: int  # This counts towards the next level.
    spare: int  # This damage has not yet made a point.

    def after(self, damage: int) -> "LevelAndExp":
        gained, spare = divmod(self.spare + damage, DAMAGE_PER_EXP)
        level, exp = self.level, self.exp + gained
        while exp >= cost(level + 1):
            level += 1
            exp -= cost(level)
        return LevelAndExp(level, exp, spare)


def progress(level: int, exp: int, kept: Mapping[str, Any]) -> LevelAndExp:
    """Returns where a character stands, given the level and EXP on their sheet and the count that has been kept.

    The count is kept with the level and EXP that it started from. A sheet that now has others outranks it.
    """
    if "progress" not in kept:
        return LevelAndExp(level, exp, 0)
    started_from, counted = kept["progress"]
    return LevelAndExp(*counted) if list(started_from) == [level, exp] else LevelAndExp(level, exp, counted[-1])


def add_up(kept: Mapping[str, Any], earnings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Adds a fight's damage to the count. The earnings in a version 1 journal give the whole count instead."""
    if "progress" in earnings:
        return {**kept, "progress": earnings["progress"]}
    if not earnings:
        return kept
    level, exp = earnings["level"], earnings["exp"]
    return {**kept, "progress": [[level, exp], list(progress(level, exp, kept).after(earnings["damage"]))]}


def cost(level: int) -> int:
    return 25 * level


def specials_known(level: int) -> int:
    """There are three at first. Each further one takes as many levels as the number that it brings the count to."""
    known, learnt_at = 3, 1
    while learnt_at + known + 1 <= level:
        known += 1
        learnt_at += known
    return known
