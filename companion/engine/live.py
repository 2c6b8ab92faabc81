"""Keeps an engine fed from a growing log."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import Literal

from msgspec import Struct

from companion.engine.engine import Engine
from companion.follow.alarm import Alarm
from companion.follow.pieces import Piece
from companion.follow.tail import Tail
from companion.referee.commands import Command
from companion.referee.notices import Notice, Paste, Posted
from companion.referee.table import IDLE
from parsers.errors import unreadable


class Ready(Struct):
    """What was in the log has been read."""


class Status(Struct, frozen=True):
    state: Literal["following", "waiting", "trouble"] = "following"
    text: str = ""


News = Notice | Ready | Status
Front = Callable[[list[News]], None]


class Live:
    """`run` calls the front on its own thread, so the front may look at the engine then and only then."""

    def __init__(self, engine: Engine, poll: bool = False, from_start: bool = False) -> None:
        self.engine = engine
        engine.reading.finished = False
        self._tail = Tail(engine.log)
        self._from_start = from_start
        self._alarm = Alarm(self._tail.folder, poll)
        self._orders: SimpleQueue[Command] = SimpleQueue()
        self._stopped = False
        self._status = Status()
        self._active = time.monotonic()

    def order(self, command: Command) -> None:
        self._orders.put(command)
        self._alarm.ring()

    def stop(self) -> None:
        self._stopped = True
        self._alarm.ring()

    def run(self, front: Front) -> None:
        try:
            self._catch_up(front)
            while not self._stopped:
                self._read(front)
                referee = self.engine.referee
                while referee and not self._orders.empty():
                    front([*self.engine.in_file(referee.order(self._orders.get()))])
                self._alarm.wait(bool(referee and referee.table.open) and time.monotonic() - self._active < IDLE)
        finally:
            self._alarm.close()

    def _catch_up(self, front: Front) -> None:
        """What is in the log already rebuilds the fights, and never reaches the clipboard."""
        self.engine.live = self._from_start
        ready: list[News] = [Ready()]

        def of_the_past(news: list[News]) -> None:
            front([*ready, *(item for item in news if not isinstance(item, Paste | Posted))])
            ready.clear()

        self._read(of_the_past)
        self.engine.live = True
        front(ready)

    def _read(self, front: Front) -> None:
        known = self._status
        for piece in self._pieces():
            if notices := self.engine.feed(piece):
                self._active = time.monotonic()
                front([*notices])
            if self._stopped:
                return
        if self._status != known:
            if known.state != "following":
                self._alarm.arm()  # the folder may be a new one
            front([self._status])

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
                self._status = Status("following", reader.skipped)

    @property
    def file(self) -> Path:
        return self._tail.current or self._tail.target
