"""This picks the plainest move in any fight, for the odds and for a trial fight."""

from collections.abc import Iterator
from random import Random
from typing import Literal, NamedTuple

from companion.referee.declarations import Call, Declaration
from companion.referee.features import HostCalled
from companion.referee.moves import Dice
from companion.referee.state.play import Play
from companion.referee.wait import Owed


class Declares(NamedTuple):
    seat: int
    declaration: Declaration


PlainMove = Owed | Call | Declares | Literal["allow"]


def plain_moves(play: Play) -> Iterator[PlainMove]:
    """Gives what to try, in order, until the rules take one."""
    bout, wait = play.bout, play.wait
    if play.missing_sheets:
        return
    if wait.question:
        yield "allow"
    yield from (owed for owed in wait.rolls if not owed.optional)
    if isinstance(bout, HostCalled) and not wait.asks:
        yield from bout.plain_calls()
    for fighter in [*wait.awaited(), *bout.fighters][:1]:
        yield from (Declares(fighter.seat, declaration) for declaration in bout.plain_actions(fighter))


def faces_of(chance: Random, dice: Dice) -> tuple[int, ...]:
    span = dice.sides - dice.lowest + 1
    return tuple([dice.lowest + int(chance.random() * span) for _ in range(dice.number)])
