"""EXP and levels."""

from typing import NamedTuple

DAMAGE_PER_EXP = 20
POINTS_PER_LEVEL = 4


class Progress(NamedTuple):
    level: int
    exp: int  # towards the next level
    spare: int  # damage that has not yet made a point

    def after(self, damage: int) -> "Progress":
        gained, spare = divmod(self.spare + damage, DAMAGE_PER_EXP)
        level, exp = self.level, self.exp + gained
        while exp >= cost(level + 1):
            level += 1
            exp -= cost(level)
        return Progress(level, exp, spare)


def cost(level: int) -> int:
    return 25 * level


def specials_known(level: int) -> int:
    """Three at first. Each further one takes as many levels as the number that it brings the count to."""
    known, learnt_at = 3, 1
    while learnt_at + known + 1 <= level:
        known += 1
        learnt_at += known
    return known
