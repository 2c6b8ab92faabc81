"""Wakes the reader when a log changes. Notifications only shorten a timed wait, since Windows often sends none."""

import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty
from threading import Event

from watchdog.events import FileCreatedEvent, FileModifiedEvent, FileMovedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

QUICK = 0.005  # seconds between reads during a fight, where notifications cannot be relied on
SLOW = 0.1
SLOWEST = 0.25  # with no fight, where they can


class Alarm(FileSystemEventHandler):
    def __init__(self, folder: Path, poll: bool) -> None:
        self._folder = folder
        self._rung = Event()
        self._observer = None if poll else Observer()
        self._notified = self._new_file = False
        if self._observer:
            self._observer.start()
        self.arm()

    def arm(self) -> None:
        if self._observer:
            self._notified = False
            # With no folder yet, or no watches left, the timer is enough. On Windows, watchdog raises Empty for a
            # folder that it cannot open, and only after two seconds.
            with suppress(OSError, Empty):
                self._observer.unschedule_all()
                changes = [FileModifiedEvent, FileCreatedEvent, FileMovedEvent]  # not our own reads
                self._observer.schedule(self, str(self._folder.resolve(strict=True)), event_filter=[*changes])
                self._notified = sys.platform == "linux"

    def on_any_event(self, event: FileSystemEvent) -> None:
        self._new_file |= not isinstance(event, FileModifiedEvent)
        self.ring()

    def new_file(self) -> bool:
        announced, self._new_file = self._new_file, False
        return announced

    def ring(self) -> None:
        self._rung.set()

    def wait(self, fighting: bool) -> None:
        self._rung.wait((SLOW if fighting else SLOWEST) if self._notified else QUICK if fighting else SLOW)
        self._rung.clear()

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
