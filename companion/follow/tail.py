"""Reads what has been added to a file since last time."""

import os
from collections.abc import Iterator
from datetime import date
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

from companion.follow.opening import open_log

BLOCK = 256 * 1024  # small enough to stay in the processor's cache while each literal is searched for
_KEPT = 512  # bytes that show whether the file is still the one that was being read


class Piece(NamedTuple):
    data: bytes
    written: date
    starts_file: bool


class Tail:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._offset = 0
        self._last = b""

    def read(self) -> Iterator[Piece]:
        """Up to the size that the file has now. It is closed again between reads."""
        with open_log(self.path) as file:
            status = os.fstat(file.fileno())
            if self._offset:
                file.seek(self._offset - len(self._last))
                if file.read(len(self._last)) != self._last:
                    self._offset, self._last = file.seek(0), b""
            while self._offset < status.st_size and (data := file.read(min(BLOCK, status.st_size - self._offset))):
                piece = Piece(data, date.fromtimestamp(status.st_mtime), self._offset == 0)
                self._offset += len(data)
                self._last = (self._last + data[-_KEPT:])[-_KEPT:]
                yield piece


def whole(path: Path) -> Iterator[Piece]:
    """A finished file, or a pipe."""
    with open_log(path) as raw, BufferedReader(raw) as file:
        written, first = date.fromtimestamp(os.fstat(file.fileno()).st_mtime), True
        while data := file.read(BLOCK):
            yield Piece(data, written, first)
            first = False
