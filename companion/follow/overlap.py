"""This finds how much of a file was read before, under another name or before it was saved anew, trimmed or cut.

Lines are compared by the checksums of their text, so encodings, line ends and blank lines make no difference.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import takewhile
from operator import eq
from pathlib import Path

from msgspec import Struct

from companion.follow.position import FileAtAMoment
from parsers.detect import HEAD
from parsers.fingerprint import is_dated
from parsers.reader import Reader, Reading
from parsers.recent import TOP, Block

SURE = 8  # lines in a row that do not match by chance
LIKELY = 3  # lines in a row that are enough at the very start or end of a log
CLOCKS_GO_BACK = timedelta(hours=2)  # at most, in a log that is really new


class Overlap(Struct):
    lines: int = 0  # This many of the file's first lines were read before.
    has_the_end: bool = False  # The last of them is the last line that was read.
    is_a_guess: bool = False  # The file has lost its end, and nothing shows where the new lines begin.


class Preview:
    """The lines of a file that is yet to be read."""

    def __init__(self, path: Path, file: FileAtAMoment, reading: Reading) -> None:
        self._path, self._file, self._reading = path, file, reading
        self.reader = Reader(path, reading)
        self._checksums, self._numbers = array("I"), array("I")  # They leave out blank lines.
        for block in self._blocks(self.reader):
            self._checksums.extend(block.checksums.values)
            self._numbers.extend(block.checksums.numbers)

    @property
    def last_line(self) -> int:
        return self._numbers[-1] if self._numbers else 0

    def overlap(self, earlier: Reader, same_name: bool) -> Overlap:
        old, new = array("I", earlier.recent.checksums().values), self._checksums
        if not old or not new:
            return Overlap()
        top = earlier.recent.top
        same_top = _alike(new[:TOP], array("I", top))
        if same_top == min(len(new), TOP) < len(top) or (same_top == len(new) and same_top < len(old)):
            return Overlap(self.last_line)
        if same_top == len(top) and (len(top) >= LIKELY or same_name):
            end = bisect_right(self._numbers, earlier.line)
            if new[max(0, end - len(old)) : end] == old:
                return Overlap(self._numbers[end - 1], has_the_end=True)
        if end := _end_of(old, new):
            return Overlap(self._numbers[end - 1], has_the_end=True)
        if end := _shared_run(old, new, earlier.recent.reaches_the_top):
            return Overlap(self._numbers[end - 1])
        if earlier.recent.reaches_the_top:
            return Overlap()
        if same_top == TOP or (same_name and self._begins_within(earlier)):
            return self._by_time(earlier)
        return Overlap()

    def _begins_within(self, earlier: Reader) -> bool:
        times = [earlier.first_time, self.reader.first_time, earlier.end().time]
        if not all(map(is_dated, times)):
            return False
        first, begins, last = (datetime.fromisoformat(str(time)).replace(tzinfo=None) for time in times)
        return first <= begins < last - CLOCKS_GO_BACK

    def _by_time(self, earlier: Reader) -> Overlap:
        """Handles a file that has lost more of its end than is remembered."""
        last = earlier.end().time
        if not last or not is_dated(last):
            return Overlap(self.last_line, is_a_guess=True)
        reader = Reader(self._path, self._reading)

        def is_later(text: str) -> bool | None:
            event = reader.glance(text)
            return event.time >= last if event and event.time else None

        for block in self._blocks(reader):
            if next((later for later in map(is_later, reversed(block.lines)) if later is not None), False):
                return Overlap(block.first_line + list(map(is_later, block.lines)).index(True) - 1)
        return Overlap(self.last_line)

    def _blocks(self, reader: Reader) -> Iterator[Block]:
        written = date.fromtimestamp(self._file.written / 1e9)
        for index, data in enumerate(self._file.pieces()):
            if block := reader.block(data, written):
                yield block
            elif index and reader.problem and self._file.size > HEAD:
                return


def _end_of(old: "array[int]", new: "array[int]") -> int:
    """Returns how many of the new lines lead up to the end of the old ones, or 0."""
    for size in range(min(len(old), len(new)), LIKELY - 1, -1):  # The file may begin within the old lines.
        if old[-size] == new[0] and old[-size:] == new[:size]:
            return size
    size = len(old)
    while size >= SURE:  # The longest ending is sought first, since a short one may be in the file many times.
        if (start := _find(old[-size:], new)) >= 0:
            return start + size
        size = max(SURE, size // 4) if size > SURE else 0
    return 0


def _shared_run(old: "array[int]", new: "array[int]", old_is_whole: bool) -> int:
    """Returns how many of the new lines lead up to the point at which they part from the old ones, or 0."""
    ends = [0]
    if old_is_whole and (alike := _alike(old, new)) >= LIKELY:
        ends.append(alike)
    if len(old) >= SURE and (start := _find(old[:SURE], new)) >= 0:
        ends.append(start + _alike(old, new[start:]))
    if len(new) >= SURE and (start := _find(new[:SURE], old)) >= 0:
        ends.append(_alike(old[start:], new))
    return max(ends)


def _alike(one: "array[int]", other: "array[int]") -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _find(run: "array[int]", lines: "array[int]") -> int:
    index, misaligned = divmod(lines.tobytes().find(run), lines.itemsize)
    return -1 if misaligned else index
