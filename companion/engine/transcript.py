"""The referee counts lines on from file to file. This knows which file and which line each really is."""

from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path

from parsers.events import Event


class Transcript:
    def __init__(self) -> None:
        self.listener: Callable[[Event, str], None] | None = None  # is given each event, with its line as written
        self._starts: list[int] = []  # the last line before each stretch of one file
        self._stretches: list[tuple[Path, int]] = []  # the file, and how far the count is ahead of it
        self.ahead = self.last = 0

    @property
    def runs_on(self) -> bool:
        return len(self._starts) > 1

    def turn_to(self, file: Path, line: int) -> None:
        self.ahead = max(0, self.last + 1 - line) if self._starts else 0
        self._starts.append(self.last)
        self._stretches.append((file, self.ahead))

    def run_on(self, line: int) -> int:
        self.last = line + self.ahead
        return self.last

    def locate(self, line: int) -> tuple[Path, int]:
        file, ahead = self._stretches[max(0, bisect_left(self._starts, line) - 1)]
        return file, line - ahead
