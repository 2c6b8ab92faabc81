"""This wakes the reader when a log changes. Notifications only shorten a timed wait, since Windows often sends none."""

import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty
from threading import Event

from watchdog.events import FileCreatedEvent, FileModifiedEvent, FileMovedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

QUICK = 0.005  # seconds between reads during a fight, where notifications cannot be relied on
SLOW = 0.1
SLOWEST = 0.25  # seconds between reads with no fight, where they can


class WakeUp(FileSystemEventHandler):
    def __init__(self, folder: Path, poll: bool) -> None:
        self._woken = Event()
        self._observer = None if poll else Observer()
        self._notified = self._new_file = False
        if self._observer:
            self._observer.start()
        self.arm(folder)

    def arm(self, folder: Path) -> None:
        """Watches the folder afresh, as it may have been made or replaced."""
        if self._observer:
            self._notified = False
            # With no folder yet, or no watches left, the timer is enough. On Windows, watchdog raises Empty for a
            # folder that it cannot open, and only after two seconds.
            with suppress(OSError, Empty):
                self._observer.unschedule_all()
                changes = [FileModifiedEvent, FileCreatedEvent, FileMovedEvent]  # Our own reads raise other events.
                self._observer.schedule(self, str(folder.resolve(strict=True)), event_filter=[*changes])
                self._notified = sys.platform == "linux"

    def on_any_event(self, event: FileSystemEvent) -> None:
        if not isinstance(event, FileModifiedEvent):
            self._new_file = True
        self.wake()

    def new_file(self) -> bool:
        """Says whether a file was made or renamed since the last call."""
        announced, self._new_file = self._new_file, False
        return announced

    def wake(self) -> None:
        self._woken.set()

    def wait(self, fighting: bool, at_most: float | None = None) -> None:
        in_a_fight, otherwise = (SLOW, SLOWEST) if self._notified else (QUICK, SLOW)
        seconds = in_a_fight if fighting else otherwise
        self._woken.wait(seconds if at_most is None else min(seconds, at_most))
        self._woken.clear()

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
