"""Where a game cannot roll the die that the rules want, other dice stand in for it, and give each face as often."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from parsers.events import Game, Roll

_DECIMAL = (10, 100, 1000)  # Players can read these dice as digits.
_MOST_ROLLED_AGAIN = 0.1  # This share is worth one more die in the same line.


class StandIn(NamedTuple):
    """So many dice from `low` to `high` are rolled in place of one die from `wanted_low` to `wanted_high`."""

    wanted_low: int
    wanted_high: int
    low: int
    high: int
    number: int
    in_a_line: int

    @property
    def lines(self) -> int:
        return self.number // self.in_a_line

    @property
    def faces(self) -> int:
        return self.high - self.low + 1

    @property
    def wanted_faces(self) -> int:
        return self.wanted_high - self.wanted_low + 1

    @property
    def outcomes(self) -> int:
        return int(self.faces**self.number)

    @property
    def added(self) -> int:
        """Gives what is added to a plain die that has as many faces as the wanted one, and otherwise 0."""
        is_shifted = self.number == 1 and self.low == 1 and self.faces == self.wanted_faces
        return self.wanted_low - 1 if is_shifted else 0

    def is_rolled_in(self, roll: Roll, game: Game) -> bool:
        lowest = (self.low, 0) if game.from_zero else (self.low,)
        return roll.high == self.high and roll.low in lowest and len(roll.dice) == self.in_a_line

    def result(self, dice: Sequence[int]) -> int | None:
        """Returns what these dice count as, or None if they must be rolled again to keep it fair."""
        if min(dice) < self.low:
            return None
        if self.added:
            return dice[0] + self.added
        if self.number == 1:
            value, first = dice[0], self.low
        else:  # They are read as digits, so a d10's 10 is a 0.
            value, first = sum(die % self.faces * self.faces**place for place, die in enumerate(reversed(dice))), 0
        if value - first >= self.outcomes - self.outcomes % self.wanted_faces:
            return None
        return self.wanted_low + (value - self.wanted_low) % self.wanted_faces


@lru_cache(maxsize=256)
def stand_in(low: int, high: int, game: Game) -> StandIn | None:
    """Returns the handiest stand-in for one die, or None if the game rolls that die itself."""
    if high < low or game.command(1, low, high):
        return None
    return min(_stand_ins(low, high, game), key=_trouble, default=None)


def command(number: int, low: int, high: int, game: Game) -> tuple[str, int]:
    """Returns what to type for some dice, and how many times."""
    if at_once := game.command(number, low, high):
        return at_once, 1
    if other := stand_in(low, high, game):
        return game.command(other.in_a_line, other.low, other.high), number * other.lines
    return game.command(1, low, high) or game.roll, number


def _stand_ins(low: int, high: int, game: Game) -> Iterator[StandIn]:
    wanted = high - low + 1
    sides = {wanted, *_DECIMAL, *game.sides, game.fewest_sides, game.most_sides, *map(int, game.plain_roll)}
    for bottom, top in sorted([*((1, each) for each in sides), *((0, int(each)) for each in game.plain_roll)]):
        if top <= bottom:
            continue
        fewest = 1
        while (top - bottom + 1) ** fewest < wanted:
            fewest += 1
        for number in (fewest, fewest + 1):
            for in_a_line in {number, game.fewest_dice}:
                if number % in_a_line == 0 and game.command(in_a_line, bottom, top):
                    yield StandIn(low, high, bottom, top, number, in_a_line)


def _trouble(each: StandIn) -> tuple[float, ...]:
    """Ranks a stand-in by how much it asks of the players."""
    rolled_again = each.outcomes % each.wanted_faces / each.outcomes
    return (
        each.lines,
        each.outcomes != each.wanted_faces,
        rolled_again > _MOST_ROLLED_AGAIN,
        each.number,
        each.number > 1 and each.faces not in _DECIMAL,
        rolled_again,
        each.faces,
    )
