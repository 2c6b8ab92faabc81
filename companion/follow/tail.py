"""This gives the bytes that are added to the files of a target, in order, whatever happens to those files.

Each file that has changed is in one of four states.

1. It *goes on* from a position that was reached in it, or in a file of which it is a copy or the new name.
   Reading goes on from there. This is the usual state, and it needs no listing of the folder.
2. It was *set aside*: it was there at the first start and was not the newest, so only its size is known.
   What it held then is counted, and what was added is read.
3. It is *not ready*: it holds nothing new, and may be half saved or half copied. It is left until it changes again.
4. It is *new*, or has been rewritten. It is read from its top, with a position of its own.

The tail knows only bytes, so its `is_ready` argument tells state 3 from state 4.
"""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from copy import copy
from datetime import date
from io import FileIO
from itertools import takewhile
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from companion.follow.listing import ListedFile, Target, Version, inode_of, version_of
from companion.follow.opening import open_log
from companion.follow.pieces import BLOCK, Piece
from companion.follow.position import File, FileAtAMoment, Position, RewrittenError, has_more
from parsers.detect import HEAD

LOOK_ROUND_EVERY = 0.5  # seconds
RECENT = 8  # positions from which a renamed or copied file may go on
MOST_SET_ASIDE = 200  # files
FIRST_START_READS = 4_000_000  # bytes at the end of the log
COUNTED_BLOCK = 4 * BLOCK  # Little is searched for in such a piece, so fewer pieces matter more than the cache.


class Added(Piece):
    position: Position  # It stands for the file, whatever that is called by now.
    only_counted: bool


class TailState(Struct):
    current: str | None = None
    positions: dict[str, Position] = {}  # The file that was read last comes last.
    set_aside: dict[int, Position] = {}  # The key is a checksum of the file's name, which keeps the state small.
    newest_seen: list[Version] | None = None  # All older files were seen too. It is None before the first look.
    inode: int = 0
    written: float = 0.0


# It is given a file, the position that was reached under that name, if any, and the position that it would get.
IsReady = Callable[[Path, FileAtAMoment, Position | None, Position], bool]


class Tail:
    def __init__(self, target: Target, is_ready: IsReady, state: TailState | None, from_start: bool = False) -> None:
        self._first_start = state is None and not from_start
        state = state or TailState()
        self.target = target
        self.written = state.written  # This is when the bytes that were read last were written.
        self.current = None if target.many else target.path
        if state.current:
            self.current = target.folder / state.current
        self.positions = {target.folder / name: position for name, position in state.positions.items()}
        self.recent = list(self.positions.values())
        self._is_ready = is_ready
        self._set_aside = state.set_aside
        self._inode = state.inode
        self._newest_seen = state.newest_seen
        self._seen: set[Version] | None = None  # It is filled at the first look round.
        self._looked = 0.0
        self._not_ready: tuple[Path, object] | None = None  # The current file was found so, when it looked like this.

    def state(self, keep: Callable[[Position], bool]) -> TailState:
        """Files whose positions are not to be kept are set aside."""
        # A file and its copy share a position, which is saved only once.
        paths = {position: path for path, position in self.positions.items()}
        if self.current in self.positions:
            paths[self.positions[self.current]] = self.current
        positions = {paths[position].name: position for position in self.recent if position in paths and keep(position)}
        set_aside = dict(self._set_aside)
        for path, position in self.positions.items():
            if position.offset and path.name not in positions:
                set_aside[_key(path)] = position
        return TailState(
            current=self.current.name if self.current else None,
            positions=positions,
            set_aside=dict(list(set_aside.items())[-MOST_SET_ASIDE:]),
            newest_seen=self._newest_seen,
            inode=self._inode,
            written=self.written,
        )

    def count_again(self, position: Position) -> None:
        """Has the file read from its top again. What had been read of it is then only counted."""
        for path in [path for path, other in self.positions.items() if other is position]:
            self._set_aside[_key(path)] = self.positions.pop(path)
        self.forget(position)
        self._not_ready = None

    def forget(self, position: Position) -> None:
        """Lets no other file go on from the position."""
        self.recent = [other for other in self.recent if other is not position]

    def read(self, look_round: bool = False) -> Iterator[Added]:
        """Closes the files again before it ends. Raises `OSError` while there is no log to read."""
        went_on = False
        if self._seen is not None and self.current in self.positions:
            with suppress(OSError), open_log(self.current) as file:
                went_on = yield from self._read_on(file, self.current, self.positions[self.current])
        if not went_on or look_round or time.monotonic() - self._looked > LOOK_ROUND_EVERY:
            first_start, self._first_start = self._first_start, False
            while not (yield from self._look_round(first_start)):
                pass
            self._looked = time.monotonic()
        if not went_on:
            open_log(self.target.newest() or self.current or self.target.folder / "no log").close()

    def _read_on(
        self, file: FileIO, path: Path, position: Position, taken: bytes = b""
    ) -> Generator[Added, None, bool]:
        """Gives what was `taken`, and the rest of the file. Returns False if it does not go on from the position."""
        status = os.fstat(file.fileno())
        if not position.offset:  # With nothing read, nothing can show that the file is still the same one.
            return status.st_size > 0 and not has_more(file, 0)
        while data := taken or position.take(file, _piece_size(position, status.st_size)):
            taken = b""
            self._note_as_latest(path, position)
            self._inode, self.written = inode_of(status.st_ino), status.st_mtime
            only_counted = position.offset <= position.counted_to
            yield Added(data, date.fromtimestamp(status.st_mtime), path, position, only_counted)
        return data is not None

    def _note_as_latest(self, path: Path, position: Position) -> None:
        if not self.recent or self.recent[-1] is not position:
            self.recent = [*(other for other in self.recent[-RECENT:] if other is not position), position]
        if self.target.many:
            self.current = path

    def _list(self) -> list[ListedFile]:
        return self.target.files([self._inode] if self._inode else [])

    def _look_round(self, first_start: bool) -> Generator[Added, None, bool]:
        """Reads the files that have changed. Returns False if the folder changed meanwhile."""
        files = self._list()
        if self._seen is None:
            self._seen = self._seen_before(files)
        for index, listed in enumerate(files):
            if listed.version in self._seen and (listed.path != self.current or not self._must_be_read(listed.path)):
                continue
            try:
                with suppress(PermissionError), open_log(listed.path) as file:
                    version = version_of(os.fstat(file.fileno()))  # The name may be another file's by now.
                    if (yield from self._follow(file, listed.path, files, index, first_start)):
                        self._seen.add(version)
            except (FileNotFoundError, RewrittenError):
                return False
        if _layout(files) != _layout(self._list()):
            return False
        self._seen &= {listed.version for listed in files}
        latest = max(self._seen, default=(0,))[0]
        self._newest_seen = [version for version in self._seen if version[0] == latest]
        self.positions = {path: p for path, p in self.positions.items() if path == self.current or path.exists()}
        return True

    def _must_be_read(self, path: Path) -> bool:
        """A file's version can stay the same through a quick rewrite, so the current file is not taken on trust."""
        return _key(path) in self._set_aside or not self._goes_on(path)

    def _seen_before(self, files: list[ListedFile]) -> set[Version]:
        if self._newest_seen is not None:
            latest = max(self._newest_seen, default=(0,))[0]
            unread = [file for file in files if file.path not in self.positions]
            return {file.version for file in unread if file.written < latest or file.version in self._newest_seen}
        if not self.target.many:
            return {file.version for file in files if file.path != self.target.path}
        for listed in files[:-1][-MOST_SET_ASIDE:]:
            with suppress(OSError), open_log(listed.path) as file:
                self._set_aside[_key(listed.path)] = Position.at(file, listed.size)
        return {file.version for file in files[:-1]}

    def _follow(
        self, file: FileIO, path: Path, files: list[ListedFile], index: int, first_start: bool
    ) -> Generator[Added, None, bool]:
        """Reads what is new in one of the files. Returns False if it must be looked at again."""
        taken = b""
        position = self._position_in(file, path)
        if position is None:
            if not self.target.many and path != self.target.path and self._goes_on(self.target.path):
                return True  # The log was not rotated, so this file is something else.
            snapshot = FileAtAMoment(file)
            position = self._position_in(snapshot, path) or self._begin(snapshot, path, first_start)
            if position and not position.offset:
                # The first piece is taken now, since the file may hold another log once this function has yielded.
                taken = position.take(snapshot, _piece_size(position, snapshot.size)) or b""
                self._confirm_order(files, index, snapshot.written)
            snapshot.confirm()
            if position is None:
                return True
            self._set_aside.pop(_key(path), None)
        self.positions[path] = position
        return (yield from self._read_on(file, path, position, taken))

    def _position_in(self, file: File, path: Path) -> Position | None:
        """Returns the position from which the file goes on, if it is in state 1."""
        known = [self.positions.get(path), *reversed(self.recent)]
        return next((position for position in known if position and position.goes_on_in(file)), None)

    def _begin(self, file: FileAtAMoment, path: Path, first_start: bool) -> Position | None:
        """Returns a position at the top of a file in state 2 or 4, and None for one in state 3."""
        set_aside = self._set_aside.get(_key(path))
        if set_aside and copy(set_aside).goes_on_in(file):
            return Position(counted_to=set_aside.offset)
        position = Position(counted_to=max(0, file.size - FIRST_START_READS) if first_start else 0)
        if not file.size or self._not_ready == (path, file.identity):
            return None
        if self._is_ready(path, file, self.positions.get(path), position):
            return position
        file.confirm()
        if path == self.current:
            self._not_ready = path, file.identity
        return None

    def _goes_on(self, path: Path) -> bool:
        with suppress(OSError, KeyError), open_log(path) as file:
            return self.positions[path].goes_on_in(file)
        return False

    def _confirm_order(self, files: list[ListedFile], index: int, written: int) -> None:
        """A log is begun only if all that come before it have been read. A copy can grow, and keep its name."""
        now = self._list()
        before = takewhile(lambda listed: listed.path != files[index].path, now)
        finished = {listed for listed in before if listed.written <= written}  # A busy neighbour must not hold it up.
        if _layout(now) != _layout(files) or not finished <= set(files[:index]):
            raise RewrittenError


def _piece_size(position: Position, file_size: int) -> int:
    if position.offset < position.counted_to:
        return min(COUNTED_BLOCK, position.counted_to - position.offset)
    return max(0, min(BLOCK if position.offset else HEAD, file_size - position.offset))


def _layout(files: list[ListedFile]) -> set[tuple[Path, int]]:
    return {(file.path, file.inode) for file in files}


def _key(path: Path) -> int:
    return crc32(os.fsencode(path.name))
