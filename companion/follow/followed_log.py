"""This follows a growing log, and gives each of its lines once."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path

import msgspec
from msgspec import Struct

from companion.follow.listing import Target
from companion.follow.overlap import Overlap, Preview
from companion.follow.position import FileAtAMoment, Position
from companion.follow.repeats import Repeats, RepeatsState
from companion.follow.tail import Added, Tail, TailState
from parsers.detect import HEAD
from parsers.errors import BadInput
from parsers.events import Event
from parsers.profile import Profile
from parsers.reader import Reader, ReaderState, Reading, Unread

PLACE_VERSION = 1
SAVED_FILES = 4  # whose readers are in a place. The lines of any other are counted when it grows.
LATE_BLOCK = 40_000  # bytes
PADDED = 20  # lines of the addon's in a block, which show that it has forced the block out on time
SAVE_PAUSES = 0.25  # seconds, at most, between two writes of a program that is saving a file
GAME_WRITES = 64 * 1024  # bytes, at most, at a time


class CutLog(Struct):
    """This is how a log looked after it had lost its end."""

    lines: int
    size: int
    written: int


class Place(Struct):
    version: int
    tail: TailState
    readers: dict[str, ReaderState]  # The key is the name of the file.
    repeats: RepeatsState
    fingerprint: str
    cut_logs: dict[str, CutLog]


class Replacement(Struct):
    """This is what was learnt of a file before its first piece is read."""

    position: Position
    replaced: Reader | None  # It read the file that had this name.
    source: Reader | None  # It read the lines that this file begins with.
    known_lines: int


class FollowedLog:
    def __init__(self, target: Path, reading: Reading, place: bytes | None = None, from_start: bool = False) -> None:
        """With a `place`, only what was written since is read. `from_start` reads all, and ignores the place."""
        files, saved = Target(target), None if from_start else _understood(place)
        self.target, self.folder, self.many = target, files.folder, files.many
        self.late = False  # The last lines to arrive came as a block, long after they were played.
        self._reading = copy(reading)
        self._new_reading: Reading | None = None
        self._tail = Tail(files, self._is_ready, saved.tail if saved else None, from_start)
        self._repeats = Repeats(saved.repeats if saved else None, self.many)
        self._fingerprint = saved.fingerprint if saved else ""
        self._readers: dict[Position, Reader] = {}
        self._reader = Reader(target, self._reading)  # The latest item came from this one.
        self._replacement: Replacement | None = None
        self._cut_logs = saved.cut_logs if saved else {}
        self._unreadable = ""  # This says why a file that is not ready cannot be read.
        self._rest: Iterator[Event | Unread] | None = None  # These items of a piece are yet to be given.
        self._caught_up = False
        for path, position in list(self._tail.positions.items()):
            if saved:
                self._restore(position, saved.readers.get(path.name))

    @property
    def file(self) -> Path:
        return self._tail.current or self.target

    @property
    def written(self) -> float:
        return self._tail.written

    @property
    def profile(self) -> Profile | None:
        return self._reader.profile

    @property
    def owner(self) -> str | None:
        return self._reader.owner

    @property
    def problem(self) -> str:
        return self._unreadable or self._reader.problem

    @property
    def warnings(self) -> list[str]:
        return self._reader.warnings

    def read(self, look_round: bool = False) -> Iterator[Event | Unread]:
        """Gives all that is new. Raises `OSError` while there is no log to read."""
        yield from self._give_the_rest()
        self._use_new_reading()
        if not self._tail.positions and self.folder != self.target and self.target.is_dir():
            self._follow_the_new_folder()
        caught_up, self._caught_up = self._caught_up, True
        for piece in self._tail.read(look_round):
            self._rest = self._repeats.without(self._items(piece))
            yield from self._give_the_rest()
            self.late = caught_up and _is_late(piece, self.profile)
        self._use_new_reading()

    def end(self) -> Event:
        """Returns a bare event for the last line, with the fingerprint of the latest event that the search found."""
        end = self._reader.end()
        end.fingerprint = self._fingerprint
        return end

    def place(self) -> bytes:
        """Returns what a later start needs to read on from here. It is valid once `read` is exhausted."""
        kept = [position for position in self._tail.recent if position in self._readers][-SAVED_FILES:]
        states = {position: state for position in kept if (state := self._readers[position].state())}
        tail = self._tail.state(keep=states.__contains__)
        readers = {name: states[position] for name, position in tail.positions.items()}
        place = Place(PLACE_VERSION, tail, readers, self._repeats.state(), self._fingerprint, self._cut_logs)
        return zlib.compress(msgspec.msgpack.encode(place), level=1)

    def set_reading(self, reading: Reading) -> None:
        """A new prefix, owner, bot or profiles count from the next read."""
        self._new_reading = copy(reading)
        if self._rest is None:
            self._use_new_reading()

    def _give_the_rest(self) -> Iterator[Event | Unread]:
        """If the caller stops halfway, the remaining items stay for the next read."""
        for item in self._rest or ():
            if isinstance(item, Event):
                self._fingerprint = item.fingerprint
            yield item
        self._rest = None

    def _follow_the_new_folder(self) -> None:
        """What was waited for has turned out to be a folder, so all that is in it is new."""
        self.folder, self.many = self.target, True
        self._tail = Tail(Target(self.target), self._is_ready, None, from_start=True)
        self._repeats = Repeats(many_logs=True)

    def _use_new_reading(self) -> None:
        if self._new_reading is None:
            return
        self._reading, self._new_reading = self._new_reading, None
        readers, self._readers = self._readers, {}
        latest, self._reader = self._reader, Reader(self.target, self._reading)
        for position, reader in sorted(readers.items(), key=lambda item: item[1] is latest):
            self._restore(position, reader.state(), reader)

    def _restore(self, position: Position, state: ReaderState | None, before: Reader | None = None) -> None:
        reader = None
        with suppress(BadInput):  # The profile may have been spoilt meanwhile.
            if state and not state.is_a_guess:
                reader = Reader.restored(state, self._reading, before.recent if before else None)
        if reader:
            self._reader = self._readers[position] = reader
        else:
            self._tail.count_again(position)

    def _items(self, piece: Added) -> Iterator[Event | Unread]:
        if piece.position not in self._readers:
            yield from self._begin(piece)
        reader = self._readers[piece.position]
        if piece.only_counted:
            reader.pass_over(piece.data, piece.written)
            items: Iterator[Event | Unread] = iter(())
        else:
            items = reader.read(piece.data, piece.written)
        if reader.profile or not (self.many and self.profile):  # A folder may hold files that are not logs.
            self._reader, self._unreadable = reader, ""
        yield from items

    def _begin(self, piece: Added) -> Iterator[Event | Unread]:
        """Ends the file that this one replaces, and makes a reader that passes over the lines that were given."""
        found, self._replacement = self._replacement, None
        if not found or found.position is not piece.position:
            found = Replacement(piece.position, replaced=None, source=None, known_lines=0)
        if found.replaced:
            self._reader = found.replaced
            # In a file that was saved anew, the unfinished line comes again.
            yield from found.replaced.held() if found.source else found.replaced.abandon(piece.written)
        reader = Reader(piece.path, self._reading, found.source or self._reader)
        if found.source:
            reader.skip(found.known_lines, found.source.end().at)
        in_use = {*self._tail.recent, *self._tail.positions.values()}
        self._readers = {position: other for position, other in self._readers.items() if position in in_use}
        self._readers[piece.position] = reader

    def _is_ready(self, path: Path, file: FileAtAMoment, before: Position | None, position: Position) -> bool:
        """Says whether a file that is new or rewritten is to be read now, and notes how much of it is known."""
        replaced = self._readers.get(before) if before else None
        others = [self._readers[other] for other in reversed(self._tail.recent) if other in self._readers]
        earlier = [reader for reader in dict.fromkeys([replaced, *others]) if reader and reader.profile]
        if not earlier:
            return True
        preview = Preview(path, file, self._reading)
        if not preview.reader.profile:
            self._unreadable = preview.reader.problem if path == self.target else ""
            return file.size > HEAD  # A shorter file may be the start of a log that is being saved.
        overlaps = {reader: preview.overlap(reader, same_name=reader is replaced) for reader in earlier}
        source = max(overlaps, key=lambda reader: (overlaps[reader].lines, overlaps[reader].has_the_end))
        overlap = overlaps[source]
        known = self._lines_left_by_the_cut(path, file, overlap) if overlap.is_a_guess else overlap.lines
        if known >= preview.last_line and not overlap.has_the_end:
            return False
        self._cut_logs.pop(path.name, None)
        if before and source is replaced and overlap.has_the_end:
            self._tail.forget(before)  # The file may be saved once more as it was, with lines that are read by then.
        self._replacement = Replacement(position, replaced, source if known else None, known)
        return True

    def _lines_left_by_the_cut(self, path: Path, file: FileAtAMoment, overlap: Overlap) -> int:
        """Lines are new if they came as a game writes them: a few at a time, after a pause."""
        cut = self._cut_logs.get(path.name)
        if cut and 0 < file.size - cut.size <= GAME_WRITES and file.written - cut.written > SAVE_PAUSES * 1e9:
            return cut.lines
        self._cut_logs[path.name] = CutLog(overlap.lines, file.size, file.written)
        return overlap.lines


def _understood(place: bytes | None) -> Place | None:
    with suppress(zlib.error, msgspec.DecodeError, UnicodeError):
        if place and (saved := msgspec.msgpack.decode(zlib.decompress(place), type=Place)).version == PLACE_VERSION:
            return saved
    return None


def _is_late(piece: Added, profile: Profile | None) -> bool:
    """Some games write their log in large blocks, so that many minutes of play land at once."""
    addon = profile.addon if profile else None
    return bool(addon and len(piece.data) > LATE_BLOCK and piece.data.count(addon.literal.encode()) < PADDED)
