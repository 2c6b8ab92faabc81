"""A long fight as it stood some moves ago, so that a correction need not replay all of it."""

from copy import deepcopy
from operator import is_
from typing import Generic, TypeVar

from companion.referee.moves import Move, Setup
from companion.referee.notices import Ruling

LONG = 400  # moves
BEHIND = 100  # corrections seldom reach further back

State = TypeVar("State")


class Checkpoint(Generic[State]):
    def __init__(self, state: State, setup: Setup, moves: list[Move], rulings: list[Ruling]) -> None:
        self.moves, self.rulings = list(moves), list(rulings)
        self._unchanging = {id(part): part for part in (setup, setup.words, *setup.entrants)}
        self._state = deepcopy(state, dict(self._unchanging))

    def leads_to(self, moves: list[Move]) -> bool:
        return len(moves) >= len(self.moves) and all(map(is_, self.moves, moves))

    def state(self) -> State:
        return deepcopy(self._state, dict(self._unchanging))
