"""This wakes the reader when a log changes. Notifications only shorten a timed wait, since Windows often sends none."""

import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty

from watchdog.events import FileCreatedEvent, FileModifiedEvent, FileMovedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

if sys.platform == "linux":
    from companion.follow.linux_writes import WritesEvent as Event
else:
    from threading import Event

QUICK = 0.005  # seconds between reads during a fight, where notifications cannot be relied on
SLOW = 0.1
SLOWEST = 0.25  # seconds between reads with no fight, where they can


class WakeUp(FileSystemEventHandler):
    def __init__(self, folder: Path | None, poll: bool) -> None:
        self._woken = Event()
        self._observer = None if poll else Observer()
        self._notified = self._new_file = False
        if folder:
            self.arm(folder)

    def arm(self, folder: Path) -> None:
        """Watches the folder afresh, as it may have been made or replaced."""
        if self._observer is None:
            return
        changes: list[type[FileSystemEvent]] = [FileCreatedEvent, FileMovedEvent]  # Our own reads raise other events.
        if sys.platform == "linux":
            self._notified = self._woken.watch(folder)
        else:
            changes.append(FileModifiedEvent)
        if not self._observer.is_alive():
            self._observer.start()
        # With no folder yet, or no watches left, the timer is enough. On Windows, watchdog raises Empty for a
        # folder that it cannot open, and only after two seconds.
        with suppress(OSError, Empty):
            self._observer.unschedule_all()
            self._observer.schedule(self, str(folder.resolve(strict=True)), event_filter=changes)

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
        if self._observer and self._observer.is_alive():
            self._observer.stop()
            self._observer.join()
