"""Finds the few lines worth parsing, in a log that arrives in pieces of any size."""

import re
from collections.abc import Iterator, Sequence

from stringzilla import Str

from parsers.literals import Literals

LONGEST_LINE = 64 * 1024
LOOK_BACK = 64 * 1024
_STRUCK = b"\0"  # what is left of a line of padding; a log's own NULs are gone by now
_STRUCK_LINES = re.compile(b"(?:\0\n)++")


class Padding:
    """Lines that an addon writes only to fill the game's buffer. The literal is in its other lines too."""

    def __init__(self, literal: str, line: str, encoding: str) -> None:
        self.literal = literal.encode(encoding, "replace")
        self.other_lines = Literals([literal], encoding)
        self._runs = re.compile(rb"\n((?:(?:%b)\r?\n)++)" % line.encode())

    def strike(self, block: bytes) -> bytes:
        """Lines keep their numbers."""
        return self._runs.sub(lambda run: b"\n" + (_STRUCK + b"\n") * Str(run[1]).count(b"\n"), block)


class Scanner:
    """Gives the lines that hold a wanted literal, or all lines while `every_line` is set."""

    def __init__(self) -> None:
        self.every_line = False
        self.skipped = 0  # lines that were too long
        self.line = 0
        self._rest = b"\n"  # a block starts with the previous line's end, so a literal can ask for a line's start
        self._behind = b""
        self._block = b""
        self._start = 0
        self._looked_back = 0

    def feed(self, data: bytes, wanted: Sequence[Literals], padding: Padding | None) -> Iterator[tuple[int, bytes]]:
        block = self._rest + data
        if padding and padding.literal in Str(block):
            block, wanted = padding.strike(block), [*wanted, padding.other_lines]
        self._block = block
        end = block.rfind(b"\n") + 1
        self._rest = block[end - 1 : end + LONGEST_LINE + 1]
        fast = Str(block)
        if end > LONGEST_LINE:
            self._count_long_lines(block, end)
        hits = iter(sorted([hit for literals in wanted for hit in literals.ends(block, end)]))
        hit, position = 0, 1
        while position < end:
            start = position
            if not self.every_line:
                while hit < position:
                    hit = next(hits, end)
                if hit >= end:
                    break
                start = block.rfind(b"\n", 0, hit) + 1
                if start > position:
                    self.line += fast.count(b"\n", position, start)
            elif not block[start] and (struck := _STRUCK_LINES.match(block, start)):
                position = struck.end()
                self.line += (position - start) // 2
                continue
            position = block.index(b"\n", start) + 1
            self.line += 1
            if position - start <= LONGEST_LINE:
                self._start = start
                yield self.line, block[start:position]
        if position < end:
            self.line += fast.count(b"\n", position, end)
        self._behind = self._before(end)

    def look_back(self) -> list[bytes]:
        """The lines just before the latest one given, less those that an earlier call returned."""
        unseen, self._looked_back = self.line - 1 - self._looked_back, self.line - 1
        window = self._before(self._start)
        cut_short = len(window) == LOOK_BACK
        lines = window.rsplit(b"\n", unseen + 1)[cut_short:-1][-unseen:] if unseen > 0 else []
        return [line for line in lines if line != _STRUCK]

    def last(self, count: int) -> list[bytes]:
        """The last whole lines that were fed."""
        return self._behind.split(b"\n")[len(self._behind) == LOOK_BACK : -1][-count:]

    @property
    def unfinished(self) -> bytes:
        return self._rest[1:]

    def _count_long_lines(self, block: bytes, end: int) -> None:
        position = 0  # of a line end
        while position < end - 1:
            reach = block.rfind(b"\n", position + 1, position + LONGEST_LINE + 1)
            self.skipped += reach < 0
            position = block.index(b"\n", position + 1) if reach < 0 else reach

    def _before(self, position: int) -> bytes:
        near = self._block[max(1, position - LOOK_BACK) : position]
        return near if len(near) == LOOK_BACK else (self._behind + near)[-LOOK_BACK:]
