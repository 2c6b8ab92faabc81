"""This watches all the logs that were found, on a thread of its own, and tells when people play in one."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.follow.discovery import FoundLog, found_again
from companion.follow.opening import open_log
from parsers.detect import HEAD
from parsers.events import Chat, Roll
from parsers.reader import Reader, Reading

LOOK_EVERY = 0.2  # seconds
LIST_EVERY = 2  # seconds between looks for a new channel's log, or a new day's
MOST_TIME_LISTING = 0.01  # of all time, where years of logs make it slow
FILE_TIMES_LAG = 0.05  # seconds behind the clock, at most
LATELY = 120  # seconds


class SignOfPlay(NamedTuple):
    """A roll or a command has landed in a log that is not being followed."""

    log: FoundLog
    quote: str  # This is the first such line.
    is_by_owner: bool
    owner_is_busy: bool  # They have played lately in the log that is followed.


class _Watched(Struct):
    size: int
    reader: Reader | None = None


class Lookout:
    def __init__(self, tell: Callable[[SignOfPlay], object]) -> None:
        """`tell` is called on the lookout's thread."""
        self._tell = tell
        self._orders: tuple[list[FoundLog], Reading, Path] | None = None
        self._watched: dict[Path, _Watched] = {}
        self._owner_played: dict[Path, float] = {}  # This is when they last did so in each log.
        self._began, self._stopped = 0.0, Event()

    def watch(self, logs: list[FoundLog], reading: Reading, followed: Path) -> None:
        """Watches these logs, and any that their games begin beside them, in place of those that it watched before."""
        is_first = self._orders is None
        if logs or not is_first:
            self._orders = logs, reading, followed
        if logs and is_first:
            self._began = time.time()
            Thread(target=self._run, name="rollref lookout", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        given: list[FoundLog] = []
        logs, list_at, since, listed = given, 0.0, 0.0, self._began
        while not self._stopped.is_set() and self._orders:
            ordered, reading, followed = self._orders
            if ordered is not given or time.monotonic() > list_at:
                since, listed = listed - FILE_TIMES_LAG, time.time()
                now, given, logs = time.monotonic(), ordered, found_again(ordered)
                list_at = now + max(LIST_EVERY, (time.monotonic() - now) / MOST_TIME_LISTING)
            if all(log.target == followed for log in logs):
                self._watched = {}
            else:
                for log in logs:
                    with suppress(OSError):
                        self._look_at(log, reading, followed, since)
            self._stopped.wait(LOOK_EVERY)

    def _look_at(self, log: FoundLog, reading: Reading, followed: Path, since: float) -> None:
        """All of a file is new if it has not been seen before, and was written `since` the listing before the last."""
        if log.newest is None:
            return
        size = log.newest.stat().st_size
        is_new = log.written > since and log.target != followed
        watched = self._watched.setdefault(log.newest, _Watched(0 if is_new else size))
        if size == watched.size:
            return
        start = max(size - HEAD, watched.size if size > watched.size else 0)
        if watched.reader is None or start != watched.size:
            watched.reader = Reader(log.newest, replace(reading, given=log.profile))
        with open_log(log.newest) as file:
            file.seek(start)
            data, watched.size, reader = file.read(size - start), size, watched.reader
        played = [item for item in reader.read(data, date.today()) if isinstance(item, Roll | Chat)]
        played = [event for event in played if _is_play(event, reading.prefix or "!")]
        owners = [name.casefold() for name in (reader.owner, reading.owner) if name]
        is_by_owner = any(event.who.casefold() in owners for event in played)
        if is_by_owner:
            self._owner_played[log.target] = time.monotonic()
        if played and log.target != followed:
            is_busy = time.monotonic() - self._owner_played.get(followed, -LATELY) < LATELY
            self._tell(SignOfPlay(log, played[0].quote, is_by_owner, is_busy))


def _is_play(event: Roll | Chat, prefix: str) -> bool:
    """Other bots have commands too, so only the one that begins a fight counts."""
    return isinstance(event, Roll) or event.text.casefold().startswith(f"{prefix}fight")
