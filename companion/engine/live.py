"""Keeps an engine fed from a growing log."""

import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import RLock
from typing import Literal

from msgspec import Struct

from companion.engine import lateness
from companion.engine.engine import Engine
from companion.follow.alarm import Alarm
from companion.follow.pieces import Piece
from companion.follow.tail import BACKLOG, Tail
from companion.referee.commands import Command
from companion.referee.notices import Notice, Paste, Posted, Refused
from companion.referee.table import IDLE
from companion.store.journal import Place
from parsers.errors import unreadable

LATE = "The game writes its log in blocks, so rulings come late. Install the addon, or referee copied chat."
CHAT_BACKLOG = 2_000_000  # bytes, under rules that read every line
AFTER_A_FAULT = 1  # second


class Ready(Struct):
    """What was in the log has been read."""


class Status(Struct, frozen=True):
    state: Literal["following", "waiting", "trouble"] = "following"
    text: str = ""


News = Notice | Ready | Status
Front = Callable[[list[News]], None]


class Live:
    """Whoever holds `lock` may look at the engine."""

    def __init__(self, engine: Engine, poll: bool = False, from_start: bool = False) -> None:
        self.engine = engine
        self.lock = RLock()
        self.late = False  # the game is writing in blocks
        self._key = str(engine.log.absolute())
        self._place = engine.journal.all(Place).get(self._key)
        backlog = None if from_start else CHAT_BACKLOG if engine.terms.reads_chat else BACKLOG
        self._tail = Tail(engine.log, self._place.since if self._place else None, backlog)
        self._from_start = from_start
        self._alarm = Alarm(self._tail.folder, poll)
        self._front: Front | None = None  # once it has caught up
        self._stopped = False
        self._status = Status()
        self._active = time.monotonic()

    @property
    def file(self) -> Path:
        return self._tail.current or self._tail.target

    @property
    def idle(self) -> float:
        """Seconds since the log was written to."""
        return max(0.0, time.time() - self._tail.written)

    def order(self, command: Command, scope: str = "", who: str = "") -> str:
        """From any thread. Returns the reason, if it is refused."""
        with self.lock:
            if self._front is None or self._stopped:
                return "rollref is still reading the log."
            notices = self.engine.order(command, scope, who, self.idle)
            self._save()  # before anyone is told that it was done
            self._active = time.monotonic()
            self._front([*notices])
        self._alarm.ring()
        return " ".join(notice.text for notice in notices if isinstance(notice, Refused))

    def stop(self) -> None:
        """Once this returns, the engine is left alone."""
        with self.lock:
            self._stopped = True
            self.engine.journal.close()
        self._alarm.ring()

    def run(self, front: Front) -> None:
        try:
            while not self._stopped:
                try:
                    (self._read if self._front else self._catch_up)(front)
                except OSError:  # the front's, since the log's are reported: nobody reads what it prints
                    raise
                except Exception:
                    logging.exception("rollref met a fault while following %s", self.file)
                    time.sleep(AFTER_A_FAULT)
                self._alarm.wait(self._fighting and time.monotonic() - self._active < IDLE)
        finally:
            self._alarm.close()

    @property
    def _fighting(self) -> bool:
        return bool(self.engine.referee and self.engine.referee.table.open)

    def _catch_up(self, front: Front) -> None:
        """What is in the log already rebuilds the fights, and never reaches the clipboard."""
        self.engine.live = self._from_start
        ready: list[News] = [Ready()]

        def of_the_past(news: list[News]) -> None:
            front([*ready, *(item for item in news if not isinstance(item, Paste | Posted))])
            ready.clear()

        self._read(of_the_past if self._from_start else lambda _: None)
        with self.lock:
            ordered = self.engine.settle()
            self.engine.live, self._front = True, front
            of_the_past([*ordered, *[self._status] * (self._status != Status() and not self._from_start)])

    def _read(self, front: Front) -> None:
        known, grew = self._status, False
        for piece in self._pieces():
            with self.lock:
                if self._stopped:
                    return
                roll, notices, grew = self.engine.latest_roll, self.engine.feed(piece), True
                if self._front and (parser := self.engine.reader.parser):
                    self.late = lateness.is_late(piece, parser.profile)
                if notices and self.engine.referee:
                    notices, self._active = lateness.summed_up(notices, self.engine.referee.table), time.monotonic()
                if notices or roll is not self.engine.latest_roll:
                    front([*notices])
        if grew:
            with self.lock:
                self._save()
        if self._status != known:
            if known.state != "following":
                self._alarm.arm()  # the folder may be a new one
            front([self._status])

    def _save(self) -> None:
        """A restart reads again each file that was written since no fight was open."""
        place = self._place
        if self._tail.written and (not place or (not self._fighting and self._tail.written - place.since > 60)):
            self._place = Place(self._key, self._tail.written)
            self.engine.journal.put(self._place)
        self.engine.journal.save()

    def _pieces(self) -> Iterator[Piece]:
        log = self._tail.target
        try:
            yield from self._tail.read(self._alarm.new_file())
        except FileNotFoundError:
            self._status = Status("waiting", f"Waiting for {log}. Turn the game's logging on, or check the name.")
        except OSError as error:
            self._status = Status("trouble", str(unreadable(log, error)))
        else:
            reader = self.engine.reader
            if reader.puzzle and not (self._tail.many and self.engine.referee):  # a folder may hold other files
                self._status = Status("trouble", reader.puzzle)
            else:
                self._status = Status("following", self.engine.journal.trouble or LATE * self.late or reader.skipped)
