"""A fight's map, for a front to draw. Each square that can be clicked comes with its command."""

from msgspec import Struct

from companion.referee.commands import Command

Spot = tuple[int, int]  # column and row, from the top left


class Choice(Struct, frozen=True):
    command: Command
    touches: list[Spot]  # the square, or the blast
    label: str = ""


class Chart(Struct, frozen=True):
    width: int
    height: int
    blocked: set[Spot]
    units: dict[Spot, tuple[str, int]]  # name and side
    actor: str
    choices: dict[str, dict[Spot, Choice]]  # by what the actor does: a move, or each weapon
