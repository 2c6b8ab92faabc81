"""Gives each byte that is added to a log once, in order, whatever happens to its file."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import date
from fnmatch import fnmatch
from io import FileIO
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from companion.follow.opening import open_log
from companion.follow.pieces import BLOCK, Piece
from companion.follow.track import MARK, File, RewrittenError, Still, Track, has_more, line_start

LOOK_ROUND_EVERY = 0.5  # seconds
REWRITE_TAKES = 0.25  # seconds; a file that stays short for longer has probably been cut
RECENT = 8  # tracks that a renamed or copied file may belong to
MOST_OLD_FILES = 200
BACKLOG = 32_000_000  # bytes at the end of a file that a start goes back over
OLD_BLOCK = 4 * BLOCK  # little is searched for in an old piece, so fewer pieces matter more than the cache
MOST_MISSED = 10  # files written while rollref was not running
_LOG_ENDINGS = (".txt", ".log", ".html", ".htm", ".weechatlog")

Version = tuple[int, int, int]


class Entry(NamedTuple):
    written: int
    changed: int
    size: int
    inode: int
    path: Path

    @property
    def version(self) -> Version:
        """The same after a rename."""
        return self.inode, self.size, self.written


def _version(status: os.stat_result) -> Version:
    return status.st_ino, status.st_size, status.st_mtime_ns


class Tail:
    """Follows a file, or else each log in a folder, or each that fits a name with * or ? in it."""

    def __init__(self, target: Path, since: float | None = None, backlog: int | None = BACKLOG) -> None:
        """Files that were written `since` then are read too, and not only the newest.

        What lies before the `backlog` of a file that is there already comes as old pieces. None means no limit.
        """
        self.target = target
        self.written = 0.0  # when what has been read was written
        self._since = since
        self._backlog = backlog or 0
        self._starting = backlog is not None
        self.many = target.is_dir() or (not target.exists() and any(mark in target.name for mark in "*?"))
        self.folder = target if target.is_dir() else target.parent
        self.current: Path | None = None if self.many else target
        self._tracks: dict[Path, Track] = {}
        self._recent: list[Track] = []
        self._inodes: set[int] = set()
        self._seen: set[Version] | None = None  # until the first look round
        self._doubts: dict[Path, tuple[Version, float]] = {}  # files that may be half saved, and since when
        self._cuts: dict[Path, os.stat_result] = {}  # files that have stayed shorter than their tracks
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

    def _drain(self, file: FileIO, path: Path, track: Track, taken: bytes = b"") -> Generator[Piece, None, bool]:
        """What was `taken`, and on up to the size that the file has now. False if it does not go on from the track."""
        status = os.fstat(file.fileno())
        if self._cuts and path in self._cuts:
            return _version(status) == _version(self._cuts[path])
        if not track.offset:  # with nothing read, nothing can show that the file is still the same one
            return status.st_size > 0 and not has_more(file, 0)
        while data := taken or track.take(file, min(BLOCK, max(0, status.st_size - track.offset))):
            taken, written = b"", date.fromtimestamp(status.st_mtime)
            if self._doubts:
                self._doubts.pop(path, None)
            if track.passed_over:
                yield from (Piece(old, written, path, track.number, old=True) for old in _old(file, track))
                track.passed_over = 0
            self._remember(track)
            self._inodes, self.written = {status.st_ino}, status.st_mtime
            self.current = path if self.many else self.target
            yield Piece(data, written, path, track.number)
        return data is not None

    def _remember(self, track: Track) -> None:
        if not self._recent or self._recent[-1] is not track:
            self._recent = [*(other for other in self._recent[-RECENT:] if other is not track), track]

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
        for at, entry in enumerate(entries):
            if entry.version in self._seen and entry.path != self.current:
                continue
            try:
                with suppress(PermissionError), open_log(entry.path) as file:
                    version = _version(os.fstat(file.fileno()))  # the name may be another file's by now
                    if (yield from self._follow(file, entries, at, starting)):
                        self._seen.add(version)
            except (FileNotFoundError, RewrittenError):
                return False
        if _layout(entries) != _layout(self._list()):
            return False
        self._seen &= {entry.version for entry in entries}
        self._tracks = {path: t for path, t in self._tracks.items() if path == self.current or path.exists()}
        return True

    def _follow(self, file: FileIO, entries: list[Entry], at: int, starting: bool) -> Generator[Piece, None, bool]:
        """Read what is new in one of the entries. False if it must be looked at again."""
        path, taken = entries[at].path, b""
        own = self._tracks.get(path)
        track = None if path in self._cuts else self._track_of(file, own)
        if track is None:
            if not self.many and path != self.target and self._is_unchanged(self.target):
                return True  # the log was not rotated, so this is something else
            now, still = time.monotonic(), Still(file)
            if path in self._cuts and _version(still.status) == _version(self._cuts[path]):
                return True
            found = self._place(still, path, now)
            if isinstance(found, int):
                if starting and still.size - found > self._backlog:
                    found = max(found, line_start(still, still.size - self._backlog))
                track = Track(next(self._numbers), still, found)
                taken = track.take(still, BLOCK) or b""  # now, since the file may hold another log after a yield
                self._confirm_order(entries, at, still.written)
            else:
                track = found
            still.confirm()
            if track is None:
                return path not in self._doubts
            if isinstance(found, int):
                if path in self._cuts:  # the same lines may be written again, and are then new
                    self._recent = [other for other in self._recent if other is not own]
                if track.offset:
                    self._remember(track)
                if own:
                    yield Piece(b"", date.today(), path, own.number, ends=True)
        self._tracks[path] = track
        self._doubts.pop(path, None)
        self._cuts.pop(path, None)
        return (yield from self._drain(file, path, track, taken))

    def _confirm_order(self, entries: list[Entry], at: int, written: int) -> None:
        """A log is begun only if all that come before it have been read. A copy can grow, and keep its name."""
        now = self._list()
        before = takewhile(lambda entry: entry.path != entries[at].path, now)
        finished = {entry for entry in before if entry.written <= written}  # a busy neighbour must not hold it up
        if _layout(now) != _layout(entries) or not finished <= set(entries[:at]):
            raise RewrittenError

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

    def _track_of(self, file: File, own: Track | None, but: Track | None = None) -> Track | None:
        known = [own, *reversed(self._recent)]
        return next((track for track in known if track and track is not but and track.goes_on_in(file)), None)

    def _place(self, file: Still, path: Path, now: float) -> Track | int | None:
        """The track that the file goes on from, or else where its unread part begins. None if there is none yet."""
        size, own, cut = file.size, self._tracks.get(path), self._cuts.get(path)
        if own and cut and size > cut.st_size:
            known = size if own.covers(file, size) else max(own.shared(file, size), own.found_in(file))
            if 0 <= known - cut.st_size < MARK:  # with more of the old lines back, it was only a slow save
                return self._track_of(file, None, but=own) or cut.st_size
        if track := self._track_of(file, own):
            return track
        if own and size == own.shared(file, size) and (self.many or path == self.target):
            self._cuts.pop(path, None)
            if self._has_lasted(path, _version(file.status), now):
                self._cuts[path] = file.status
            return None
        if not size or any(track.covers(file, size) for track in self._recent):
            return None  # a copy, or only a heading so far
        cut_from = [track for track in [own, *self._recent[-1:]] if track]
        return max(
            (track.found_in(file) or line_start(file, track.shared(file, size)) for track in cut_from), default=0
        )

    def _has_lasted(self, path: Path, version: Version, now: float) -> bool:
        """`now` is from before the file was seen, so that a delay of ours does not count as the writer's."""
        if path not in self._doubts or self._doubts[path][0] != version:
            self._doubts[path] = version, time.monotonic()
        return now - self._doubts[path][1] >= REWRITE_TAKES


def _layout(entries: list[Entry]) -> set[tuple[Path, int]]:
    return {(entry.path, entry.inode) for entry in entries}


def _old(file: FileIO, track: Track) -> Iterator[bytes]:
    """What was passed over. Its end may hold the start of a roll, so that comes from memory, where it cannot change."""
    lead_in = track.lead_in()
    end = track.passed_over - len(lead_in)
    for start in range(0, end, OLD_BLOCK):
        file.seek(start)
        old = file.read(size := min(OLD_BLOCK, end - start))
        # If the file is being saved again just now, half an old line must not spoil the next one.
        yield old if len(old) == size else old + b"\n"
    for start in range(0, len(lead_in), OLD_BLOCK):
        yield lead_in[start : start + OLD_BLOCK]
