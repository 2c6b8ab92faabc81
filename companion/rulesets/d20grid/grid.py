"""This knows about squares, paths, lines of fire and blasts."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from companion.referee.refusal import Misaimed, Refusal

WIDEST, TALLEST = 26, 99
OPEN, BLOCKED = ".", "#"
SQUARE = r"[A-Za-z] ?[1-9][0-9]?"
_BLAST = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]  # These are the square, left, right, above and below.
_BLAST_SIZE = {1: 1, 2: 3, 3: 4, 4: 5}


class Square(NamedTuple):
    column: int
    row: int

    def __str__(self) -> str:
        return f"{chr(ord('A') + self.column)}{self.row + 1}"

    def distance(self, other: "Square") -> int:
        return abs(self.column - other.column) + abs(self.row - other.row)

    def blast(self, radius: int) -> list[tuple[int, int]]:
        return [(self.column + across, self.row + down) for across, down in _BLAST[: _BLAST_SIZE[radius]]]


def square(text: str) -> Square | None:
    text = text.strip()
    return Square(ord(text[0].upper()) - ord("A"), int(text[1:]) - 1) if re.fullmatch(SQUARE, text) else None


class Ground:
    def __init__(self, rows: Sequence[str] = ()) -> None:
        self.width, self.height = (len(rows[0]), len(rows)) if rows else (WIDEST, TALLEST)
        self.drawn = bool(rows)
        self.blocked = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != OPEN}

    def is_open(self, at: tuple[int, int]) -> bool:
        return 0 <= at[0] < self.width and 0 <= at[1] < self.height and at not in self.blocked

    def walk(self, start: Square, occupied: Collection[tuple[int, int]]) -> Iterator[tuple[tuple[int, int], int]]:
        """Gives each square that can be reached without diagonals, nearest first, with the steps that it takes."""
        seen, frontier = {*occupied, start}, deque([(start.column, start.row, 0)])
        while frontier:
            x, y, steps = frontier.popleft()
            for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if near not in seen and self.is_open(near):
                    seen.add(near)
                    frontier.append((*near, steps + 1))
                    yield near, steps + 1

    def fault_in_line(self, start: Square, aim: Square, weapon: str, reach: int) -> Refusal | None:
        """Says why a weapon with this reach cannot fire from one square at another, if it cannot."""
        if start.column != aim.column and start.row != aim.row:
            return Misaimed("not_in_line", start=str(start), square=str(aim))
        if not 0 < start.distance(aim) <= reach:
            return Misaimed("beyond_range", square=str(aim), distance=start.distance(aim), weapon=weapon, range=reach)
        if not self.blocked:
            return None
        columns, rows = sorted([start.column, aim.column]), sorted([start.row, aim.row])
        between = (Square(x, y) for x in range(columns[0], columns[1] + 1) for y in range(rows[0], rows[1] + 1))
        obstacle = next((at for at in between if at in self.blocked), None)
        return Misaimed("in_the_way", square=str(obstacle)) if obstacle else None
