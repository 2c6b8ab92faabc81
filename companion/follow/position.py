"""How far a file has been read. A log is known by what is in it, since its name and its inode can both change."""

import os
from collections.abc import Iterator
from io import FileIO
from zlib import crc32

from msgspec import Struct

from companion.follow.pieces import BLOCK
from parsers.detect import HEAD

TOP = 4096  # bytes at the start of a file that must stay as they were
LAST = 512  # bytes before the offset that must stay as they were


class RewrittenError(Exception):
    """The file changed while it was being looked at, so the look must start again."""


class FileAtAMoment:
    """A file as it was at one moment, so that a look may take many reads. What is added later is left out."""

    def __init__(self, file: FileIO) -> None:
        self.size = os.fstat(file.fileno()).st_size
        self._file, self._offset = file, 0
        self._first_seen = self._ends()
        self.written = os.fstat(file.fileno()).st_mtime_ns  # This is no earlier than what was seen.

    @property
    def identity(self) -> object:
        """It is equal for two snapshots of a file that has not changed."""
        return self.size, self.written, self._first_seen

    def seek(self, offset: int) -> None:
        self._offset = offset

    def read(self, size: int) -> bytes:
        size = max(0, min(size, self.size - self._offset))
        data = _at(self._file, self._offset, size)
        if len(data) < size:
            raise RewrittenError
        self._offset += size
        return data

    def pieces(self) -> Iterator[bytes]:
        yield _at(self, 0, HEAD)
        for start in range(HEAD, self.size, BLOCK):
            yield _at(self, start, BLOCK)

    def confirm(self) -> None:
        if self._ends() != self._first_seen:
            raise RewrittenError

    def _ends(self) -> tuple[bytes, bytes]:
        return _at(self, 0, TOP), _at(self, max(0, self.size - LAST), LAST)


File = FileIO | FileAtAMoment


class Position(Struct, eq=False, array_like=True):
    """A file goes on from a position if it still has the same bytes at its top and just before the offset."""

    offset: int = 0
    top: int = 0  # This and `last` are checksums.
    last: int = 0
    counted_to: int = 0  # The bytes before this offset are only counted, and not refereed.

    @classmethod
    def at(cls, file: File, offset: int) -> "Position":
        return cls(offset, crc32(_at(file, 0, min(offset, TOP))), crc32(_last(file, offset, 0)))

    def take(self, file: File, most: int) -> bytes | None:
        """Returns the next bytes, or None if the file does not go on from here."""
        known = min(self.offset, LAST)
        both = _last(file, self.offset, most)  # In one read, a rewrite cannot slip between the two.
        if len(both) < known or crc32(both[:known]) != self.last:
            return None
        if crc32(_at(file, 0, min(self.offset, TOP))) != self.top:
            return None
        data = both[known:]
        if data.endswith(b"\0\0\0\0") and not has_more(file, self.offset + len(data)):
            data = data.rstrip(b"\0")  # This room was set aside, and may yet be written.
        self.top = crc32(data[: max(0, TOP - self.offset)], self.top)
        self.last = crc32(both[max(0, known + len(data) - LAST) : known + len(data)])
        self.offset += len(data)
        return data

    def goes_on_in(self, file: File) -> bool:
        return self.offset > 0 and self.take(file, 0) is not None


def has_more(file: File, offset: int) -> bool:
    """Says whether anything but NULs comes after the offset."""
    file.seek(offset)
    while block := file.read(BLOCK):
        if block.strip(b"\0"):
            return True
    return False


def _last(file: File, offset: int, more: int) -> bytes:
    return _at(file, max(0, offset - LAST), min(offset, LAST) + more)


def _at(file: File, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)
