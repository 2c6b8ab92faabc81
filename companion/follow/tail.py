"""Gives each byte that is added to a log once, in order, whatever happens to its file."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import date
from fnmatch import fnmatch
from io import FileIO
from itertools import count
from pathlib import Path
from typing import NamedTuple

from companion.follow.opening import open_log
from companion.follow.pieces import BLOCK, Piece
from companion.follow.track import MARK, Track, line_start

LOOK_ROUND_EVERY = 0.5  # seconds
REWRITE_TAKES = 0.25  # seconds; a file that stays short for longer has really been cut
RECENT = 8  # tracks that a renamed or copied file may belong to
MOST_OLD_FILES = 200
BACKLOG = 32_000_000  # bytes at the end of a file that a start goes back over
OLD_BLOCK = 4 * BLOCK  # little is searched for in an old piece, so fewer pieces matter more than the cache
MOST_MISSED = 10  # files written while rollref was not running
_LOG_ENDINGS = (".txt", ".log", ".html", ".htm", ".weechatlog")


class Entry(NamedTuple):
    written: int
    changed: int
    size: int
    inode: int
    path: Path

    @property
    def version(self) -> tuple[int, int, int]:
        """The same after a rename."""
        return self.inode, self.size, self.written


class Tail:
    """Follows a file, or else each log in a folder, or each that fits a name with * or ? in it."""

    def __init__(self, target: Path, since: float | None = None, from_start: bool = False) -> None:
        """Files that were written `since` then are read too, and not only the newest.

        Unless `from_start`, what lies before the backlog of a file that is there already comes as old pieces.
        """
        self.target = target
        self.written = 0.0  # when what has been read was written
        self._since = since
        self._starting = not from_start
        self.many = target.is_dir() or (not target.exists() and any(mark in target.name for mark in "*?"))
        self.folder = target if target.is_dir() else target.parent
        self.current: Path | None = None if self.many else target
        self._tracks: dict[Path, Track] = {}
        self._recent: list[Track] = []
        self._inodes: set[int] = set()
        self._seen: set[tuple[int, int, int]] | None = None  # until the first look round
        self._numbers = count()
        self._looked = 0.0

    def read(self, look_round: bool = False) -> Iterator[Piece]:
        """Files are closed again between reads. Raises `OSError` while there is no log to read."""
        went_on = False
        if self.current in self._tracks:
            with suppress(OSError), open_log(self.current) as file:
                went_on = yield from self._drain(file, self.current, self._tracks[self.current])
        if not went_on or look_round or time.monotonic() - self._looked > LOOK_ROUND_EVERY:
            starting, self._starting = self._starting, False
            while not (yield from self._look_round(starting)):
                pass
            self._looked = time.monotonic()
        if not went_on:
            open_log(self.newest() or self.current or self.folder / "no log").close()

    def newest(self) -> Path | None:
        with suppress(OSError):
            return next((e.path for e in reversed(self._list()) if self.many or e.path == self.target), None)
        return None

    def _drain(self, file: FileIO, path: Path, track: Track) -> Generator[Piece, None, bool]:
        """Up to the size that the file has now. False if it does not go on from the track."""
        status = os.fstat(file.fileno())
        written = date.fromtimestamp(status.st_mtime)
        if not track.offset and not status.st_size:
            return False  # an empty file cannot show that it is still the same one
        while data := track.take(file, min(BLOCK, max(0, status.st_size - track.offset))):
            for start in range(0, track.passed_over, OLD_BLOCK):
                file.seek(start)
                old = file.read(size := min(OLD_BLOCK, track.passed_over - start))
                # If the file is being saved again just now, half an old line must not spoil the first new one.
                yield Piece(old if len(old) == size else old + b"\n", written, path, track.number, old=True)
            track.passed_over = 0
            self._recent = [*(other for other in self._recent[-RECENT:] if other is not track), track]
            self._inodes, self.written = {status.st_ino}, status.st_mtime
            self.current = path if self.many else self.target
            yield Piece(data, written, path, track.number)
        if data is not None:
            track.short_since = None
        return data is not None

    def _list(self) -> list[Entry]:
        """Oldest first."""
        entries = []
        with os.scandir(self.folder) as found:
            for entry in found:
                with suppress(OSError):
                    if self._belongs(entry) and entry.is_file():
                        path = Path(entry.path)
                        status = path.stat()  # on Windows, a listing's sizes lag for a file that is open
                        entries.append(
                            Entry(status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino, path)
                        )
        return sorted(entries, key=lambda entry: (entry.path == self.target, entry))

    def _belongs(self, entry: os.DirEntry[str]) -> bool:
        name, target = entry.name.lower(), self.target
        if name.endswith((".gz", ".zip")):
            return False
        if not self.many:  # the file, and what it may have been rotated to
            return name.startswith(target.stem.lower()) or entry.inode() in self._inodes
        ours = name.endswith(_LOG_ENDINGS) if target == self.folder else fnmatch(name, target.name.lower())
        return ours or entry.inode() in self._inodes

    def _look_round(self, starting: bool) -> Generator[Piece, None, bool]:
        """Read the files that have changed. False if the folder changed meanwhile, so that the order is in doubt."""
        entries = self._list()
        if self._seen is None:
            self._seen = set()
            earlier = entries[:-1] if self.many else [e for e in entries if e.path != self.target]
            missed = [e for e in earlier if self._since and e.written / 1e9 > self._since - 0.001][-MOST_MISSED:]
            self._pass_over([entry for entry in earlier if entry not in missed])
        replaced = self.many or not self._is_unchanged(self.target)
        layout = {(entry.path, entry.inode) for entry in entries}
        for entry in entries:
            if entry.version in self._seen and entry.path != self.current:
                continue
            with suppress(FileNotFoundError, PermissionError), open_log(entry.path) as file:
                track = self._track_of(file, entry.path)
                if track is None and (replaced or entry.path == self.target):
                    offset = self._new_from(file, entry.path)
                    if offset is None:
                        continue
                    if layout != self._layout():
                        return False
                    if starting and entry.size - offset > BACKLOG:
                        offset = max(offset, line_start(file, entry.size - BACKLOG))
                    track = Track(next(self._numbers), file, offset)
                    yield from self._ended(entry.path)
                if track:
                    self._tracks[entry.path] = track
                    yield from self._drain(file, entry.path, track)
                self._seen.add(entry.version)
        if layout != self._layout():
            return False
        self._seen &= {entry.version for entry in entries}
        self._tracks = {path: t for path, t in self._tracks.items() if path == self.current or path.exists()}
        return True

    def _layout(self) -> set[tuple[Path, int]]:
        return {(entry.path, entry.inode) for entry in self._list()}

    def _pass_over(self, entries: list[Entry]) -> None:
        """Of the files that were there at the start, only what is added counts."""
        assert self._seen is not None
        self._seen |= {entry.version for entry in entries}
        for entry in entries[-MOST_OLD_FILES:] if self.many else ():
            with suppress(OSError), open_log(entry.path) as file:
                self._tracks[entry.path] = Track(next(self._numbers), file, entry.size, MARK)

    def _is_unchanged(self, path: Path) -> bool:
        with suppress(OSError, KeyError), open_log(path) as file:
            return self._tracks[path].goes_on_in(file)
        return False

    def _track_of(self, file: FileIO, path: Path) -> Track | None:
        known = [self._tracks.get(path), *reversed(self._recent)]
        return next((track for track in known if track and track.goes_on_in(file)), None)

    def _new_from(self, file: FileIO, path: Path) -> int | None:
        """Where the unread part of a file begins. None while all of it has been read before."""
        size, own = os.fstat(file.fileno()).st_size, self._tracks.get(path)
        if own and size == own.shared(file, size):
            own.short_since = own.short_since or time.monotonic()
            if time.monotonic() - own.short_since < REWRITE_TAKES:
                return None
            self._recent = [track for track in self._recent if track is not own]
            return size
        if any(track.covers(file, size) for track in self._recent):
            return None  # a copy, or only a heading so far
        cut_from = [track for track in [own, *self._recent[-1:]] if track]
        return max(
            (track.found_in(file) or line_start(file, track.shared(file, size)) for track in cut_from), default=0
        )

    def _ended(self, path: Path) -> Iterator[Piece]:
        if replaced := self._tracks.get(path):
            yield Piece(b"", date.today(), path, replaced.number, ends=True)
