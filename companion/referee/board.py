"""The kind of ruleset that has no fight in it."""

from abc import abstractmethod

from companion.referee.moves import Move, Setup
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout, F


class Board(Bout[F]):
    """Not a fight: whoever rolls is on it, nothing is owed, and it has a result at all times."""

    def __init__(self, setup: Setup) -> None:
        if setup.entrants:
            raise Refusal("just_roll", rules=self.NAME)
        super().__init__(setup)
        self.winners = []

    @abstractmethod
    def is_open(self, name: str, quiet: float) -> bool:
        """To this person's roll, so many seconds after the last."""

    @abstractmethod
    def gather(self, roll: Move) -> None:
        """Its `args` are the range, in words."""

    @abstractmethod
    def restate(self, text: str) -> None:
        """A host has said what wins."""

    def settle(self) -> None:
        pass

    def skip(self, fighters: list[F]) -> None:
        pass
