"""What a fight is made of: its setup, and the moves that it has accepted."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from parsers.events import Game

Words = Mapping[str, str]


class Dice(NamedTuple):
    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}"


class Entrant(Struct):
    name: str
    side: int
    sheet: Any
    kept: Mapping[str, Any] = {}  # from `Fighter.keep` in their last fight under this ruleset
    ticket: str = ""  # by which a `Memory` knows this entry again


class Setup(Struct):
    entrants: list[Entrant]
    options: Any
    game: Game
    words: Words
    at: float  # log time
    timed: bool
    adventure: int  # 0 outside one
    agreed: Mapping[str, Mapping[str, Any]]  # the roster's tables, by `Bout.AGREED`


class Move(Struct, gc=False):
    """An event that a fight has accepted. A fight is its setup and its moves, and nothing else."""

    line: int
    at: float
    by: str
    verb: str
    seat: int = 0  # the fighter's place in the list
    args: str = ""
    total: int = 0
    dice: Dice | None = None
    why: str = ""
    against: int | None = None
    verifiable: bool = True
    day: str = ""
    extra: Any = None
    backdated: bool = False
    granted: bool = False
    serial: int = 0


class Backdate(Exception):
    """The command in hand belongs before an earlier move: put it there, with these changes, and replay."""

    def __init__(self, before: Move, **changes: object) -> None:
        self.before = before
        self.changes = changes


class NeedsHost(Exception):
    """The command in hand may change a roll. It comes again, `granted`, if a host allows it."""
