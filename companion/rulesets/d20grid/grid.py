"""Squares, paths, lines of fire and blasts."""

import re
from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

WIDEST, TALLEST = 26, 99
OPEN, BLOCKED = ".", "#"
_SQUARE = re.compile(r"([A-Za-z]) ?([1-9][0-9]?)")
_BLAST = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]  # the square, left, right, above, below
_BLAST_SIZE = {1: 1, 2: 3, 3: 4, 4: 5}


class Square(NamedTuple):
    column: int
    row: int

    def __str__(self) -> str:
        return f"{chr(ord('A') + self.column)}{self.row + 1}"

    def distance(self, other: "Square") -> int:
        return abs(self.column - other.column) + abs(self.row - other.row)

    def blast(self, radius: int) -> list["Square"]:
        return [Square(self.column + across, self.row + down) for across, down in _BLAST[: _BLAST_SIZE[radius]]]


def square(text: str) -> Square | None:
    found = _SQUARE.fullmatch(text.strip())
    return Square(ord(found[1].upper()) - ord("A"), int(found[2]) - 1) if found else None


class Ground:
    def __init__(self, rows: Sequence[str] = ()) -> None:
        self.width, self.height = (len(rows[0]), len(rows)) if rows else (WIDEST, TALLEST)
        self.blocked = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != OPEN}

    def is_open(self, at: tuple[int, int]) -> bool:
        return 0 <= at[0] < self.width and 0 <= at[1] < self.height and at not in self.blocked

    def steps(self, start: Square, goal: Square, occupied: Collection[tuple[int, int]]) -> int | None:
        """The length of the shortest path without diagonals, if there is one."""
        frontier = [(start.distance(goal), 0, *start)]  # by least possible length, then furthest along
        seen = set()
        while frontier:
            _, behind, x, y = heappop(frontier)
            if (x, y) == goal:
                return -behind
            if (x, y) not in seen:
                seen.add((x, y))
                for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                    if near not in seen and near not in occupied and self.is_open(near):
                        ahead = abs(near[0] - goal.column) + abs(near[1] - goal.row)
                        heappush(frontier, (1 - behind + ahead, behind - 1, *near))
        return None

    def obstacle(self, start: Square, end: Square) -> Square | None:
        """A blocked square between two squares of one row or column."""
        columns, rows = sorted([start.column, end.column]), sorted([start.row, end.row])
        between = (Square(x, y) for x in range(columns[0], columns[1] + 1) for y in range(rows[0], rows[1] + 1))
        return next((at for at in between if at in self.blocked), None) if self.blocked else None
