"""How far a log has been read. A log is known by what is in it, since its name and its inode can both change."""

import os
import re
from io import FileIO
from itertools import islice
from os.path import commonprefix

HEAD = 4096
MARK = 512  # bytes before the offset that must still be there
TOP = 64  # bytes by which the first line of a trimmed file is known
WINDOW = 2 * 1024 * 1024  # of those last read, to find where a rewritten file begins to differ


class RewrittenError(Exception):
    """The file changed under a judgement of it, which is therefore void."""


class Still:
    """A file as it was at one moment, so that a judgement may take many reads. What is added later is left out."""

    def __init__(self, file: FileIO) -> None:
        self.status = os.fstat(file.fileno())
        self.size = self.status.st_size
        self._file, self._offset = file, 0
        self._first_seen = self._ends()
        self.written = os.fstat(file.fileno()).st_mtime_ns  # no earlier than what was seen, as `status` may be

    def seek(self, offset: int) -> None:
        self._offset = offset

    def read(self, size: int) -> bytes:
        size = max(0, min(size, self.size - self._offset))
        data = _at(self._file, self._offset, size)
        if len(data) < size:
            raise RewrittenError
        self._offset += size
        return data

    def confirm(self) -> None:
        if self._ends() != self._first_seen:
            raise RewrittenError

    def _ends(self) -> tuple[bytes, bytes]:
        return _at(self, 0, HEAD), _at(self, max(0, self.size - MARK), MARK)


File = FileIO | Still


class Track:
    def __init__(self, number: int, file: File, offset: int, kept: int = WINDOW) -> None:
        """All before `offset` counts as read."""
        self.number = number
        self.offset = offset
        self.passed_over = offset  # and nobody has been given it yet
        self.head = _at(file, 0, min(offset, HEAD))
        self._kept = bytearray(_at(file, max(0, offset - kept), min(offset, kept)))

    def take(self, file: File, most: int) -> bytes | None:
        """The next bytes, or None if this file does not go on from here. One read, so a rewrite cannot slip between."""
        mark = self._kept[-MARK:]
        data = _at(file, self.offset - len(mark), len(mark) + most)
        if not data.startswith(mark) or _at(file, 0, len(self.head)) != self.head:
            return None
        data = data[len(mark) :]
        if data.endswith(b"\0\0\0\0") and not has_more(file, self.offset + len(data)):
            data = data.rstrip(b"\0")  # room that was set aside, and may yet be written
        self.head += data[: HEAD - len(self.head)]
        self._kept += data
        if len(self._kept) > 2 * WINDOW:
            del self._kept[:-WINDOW]
        self.offset += len(data)
        return data

    def lead_in(self) -> bytes:
        """As much of the end of what was passed over as is kept."""
        return bytes(self._kept[: max(0, len(self._kept) - (self.offset - self.passed_over))])

    def goes_on_in(self, file: File) -> bool:
        return self.offset > 0 and self.take(file, 0) is not None

    def shared(self, file: File, size: int) -> int:
        """How many of the file's first bytes have been read already."""
        alike = _alike(_at(file, 0, len(self.head)), self.head)
        start = self.offset - len(self._kept)
        if alike < len(self.head):
            return alike
        if size <= start:
            return size
        within = _alike(_at(file, start, len(self._kept)), bytes(self._kept))
        return start + within if within else alike

    def found_in(self, file: File) -> int:
        """The offset just after the last bytes read, in a file that has lost its top. 0 if they are not there."""
        top = _at(file, 0, len(self._kept))
        for first in islice(re.finditer(re.escape(top[:TOP]), self._kept) if len(top) >= TOP else (), 1000):
            if top.startswith(memoryview(self._kept)[first.start() :]):
                return len(self._kept) - first.start()
        ending, start = _ending(bytes(self._kept)), 0
        while ending and (block := _at(file, start, WINDOW + len(ending))):
            if (at := block.find(ending)) >= 0:
                return start + at + len(ending)
            start += WINDOW
        return 0

    def covers(self, file: File, size: int) -> bool:
        """Whether the file has nothing that was not read already."""
        last = _at(file, max(0, size - WINDOW), min(size, WINDOW))
        ending = _ending(last) or (last if MARK <= size <= WINDOW else b"")
        return size == self.shared(file, size) or bool(ending and ending in self._kept)


def _ending(data: bytes) -> bytes:
    """Enough of the end to be known again: padding, or a run of one character, is the same everywhere."""
    starts = range(len(data) - MARK, -1, -MARK)
    return next((data[at:] for at in starts if len(set(data[at : at + MARK])) > 8), b"")


def line_start(file: File, offset: int) -> int:
    start = max(0, offset - WINDOW)
    end = _at(file, start, offset - start).rfind(b"\n")
    return start + end + 1 if end >= 0 else start


def _alike(one: bytes, other: bytes) -> int:
    starts = range(0, min(len(one), len(other)), HEAD)  # blocks are compared far faster than bytes
    at = next((at for at in starts if one[at : at + HEAD] != other[at : at + HEAD]), starts[-1] if starts else 0)
    return at + len(commonprefix([one[at : at + HEAD], other[at : at + HEAD]]))  # noqa: RUF071 (no paths)


def has_more(file: File, offset: int) -> bool:
    file.seek(offset)
    while block := file.read(WINDOW):
        if block.strip(b"\0"):
            return True
    return False


def _at(file: File, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)
