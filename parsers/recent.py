"""Remembers the latest lines of a log, to quote them and to know them again."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress, count, islice
from typing import NamedTuple
from zlib import crc32

from parsers.text import STRAY_BYTES_AS_ANSI

REMEMBERED = 256 * 1024  # bytes
SAVED = 200  # lines whose checksums outlast a restart
TOP = 20  # lines at the start of a log by which it is known


class Checksums(NamedTuple):
    """Each line that is not blank has a checksum of its text, whatever its encoding and its line end."""

    numbers: list[int]
    values: list[int]


def _checksums_of(lines: Iterable[str]) -> Iterator[int]:
    return map(crc32, map(str.encode, filter(None, map(str.strip, lines))))


class Block:
    """Whole lines of a log. `data` starts with a line feed, so that a search can ask for the start of a line."""

    def __init__(self, data: bytes, first_line: int, encoding: str) -> None:
        self.data = data
        self.first_line = first_line
        self.encoding = encoding
        self.last_line = first_line - 1  # The search counts the lines, and sets this.
        self.bookmark = first_line, 1  # This line starts at this place. Any other is sought from here.

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(self.encoding, STRAY_BYTES_AS_ANSI)

    def start_of(self, number: int) -> int:
        data, (at, start) = self.data, self.bookmark
        for _ in range(at, number):
            start = data.index(b"\n", start) + 1
        for _ in range(number, at):
            start = data.rindex(b"\n", 0, start - 1) + 1
        self.bookmark = number, start
        return start

    def lines_back_from(self, number: int) -> Iterator[str]:
        return self.lines_before(self.start_of(min(number, self.last_line) + 1))

    def lines_up_to(self, end: int, count: int) -> list[str]:
        """Gives so many lines, of which the last ends just before this place."""
        start = end - 1
        for _ in range(count):
            start = self.data.rindex(b"\n", 0, start)
        return self.text(start + 1, end - 1).split("\n") if count > 0 else []

    def lines_before(self, start: int) -> Iterator[str]:
        """Goes backwards from the line that ends just before this place."""
        data = self.data
        while start > 1:
            end = start - 1
            start = data.rindex(b"\n", 0, end) + 1
            yield self.text(start, end)

    @property
    def lines(self) -> list[str]:
        return self.text(1, len(self.data)).split("\n")[:-1]

    @cached_property
    def checksums(self) -> Checksums:
        lines = self.lines
        numbers = compress(count(self.first_line), map(str.strip, lines))
        return Checksums(list(numbers), list(_checksums_of(lines)))


class RecentLines:
    """These are the latest blocks of a log. Only checksums outlast a restart, so that no chat is stored."""

    def __init__(self) -> None:
        self.top: list[int] = []  # These are the checksums of the log's first lines that are not blank.
        self._blocks: deque[Block] = deque()
        self._size = 0

    def add(self, block: Block) -> None:
        if len(self.top) < TOP:
            self.top += islice(_checksums_of(block.lines), TOP - len(self.top))
        while self._blocks and self._size - len(self._blocks[0].data) >= REMEMBERED:
            self._size -= len(self._blocks.popleft().data)
        self._blocks.append(block)
        self._size += len(block.data)

    def restore(self, top: list[int], checksums: Checksums) -> None:
        is_whole = len(checksums.values) < SAVED
        block = Block(b"\n", 1 if is_whole else checksums.numbers[0], "utf-8")
        block.checksums = checksums
        self.top = top
        self.add(block)

    @property
    def reaches_the_top(self) -> bool:
        return not self._blocks or self._blocks[0].first_line == 1

    def line(self, number: int) -> str:
        """Returns the text of a line, or "" if it is no longer remembered."""
        return next(self.lines_back_from(number), "")

    def lines_back_from(self, number: int) -> Iterator[str]:
        for block in reversed(self._blocks):
            if number >= block.first_line:
                yield from block.lines_back_from(number)

    def checksums_before(self, number: int, most: int) -> list[int]:
        """Returns the checksums of so many lines that are not blank, the nearest first."""
        found = list(islice(_checksums_of(self.lines_back_from(number - 1)), most))
        if len(found) < most and self._blocks and self._blocks[0].data == b"\n":  # It is from before a restart.
            numbers, checksums = self._blocks[0].checksums
            found += reversed(checksums[: bisect_left(numbers, number)])
        return found[:most]

    def checksums(self, most: int = REMEMBERED) -> Checksums:
        """Returns those of the last lines."""
        numbers: list[int] = []
        values: list[int] = []
        for block in reversed(self._blocks):
            numbers += reversed(block.checksums.numbers)
            values += reversed(block.checksums.values)
            if len(numbers) >= most:
                break
        return Checksums(numbers[:most][::-1], values[:most][::-1])
