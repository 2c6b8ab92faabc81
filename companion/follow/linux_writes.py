"""On Linux, the reader waits for a log's writes on its own thread. watchdog would pass each through four others."""

import ctypes
import os
import select
import sys
from pathlib import Path
from weakref import finalize

assert sys.platform == "linux"
_IN_MODIFY = 2
_system = ctypes.CDLL(None)


class WritesEvent:
    """This serves as a `threading.Event` that is also set by each write in a folder."""

    def __init__(self) -> None:
        self._watch = -1
        self._writes = _system.inotify_init1(os.O_CLOEXEC)  # It is -1 if the system has no more to give.
        self._calls = os.eventfd(0)
        self._either = select.poll()
        for descriptor in {self._writes, self._calls} - {-1}:
            self._either.register(descriptor, select.POLLIN)
            finalize(self, os.close, descriptor)  # Another thread may call `set` for as long as it has this.

    def watch(self, folder: Path) -> bool:
        """Turns to a folder, and says whether it can be watched."""
        _system.inotify_rm_watch(self._writes, self._watch)
        self._watch = _system.inotify_add_watch(self._writes, os.fsencode(folder), _IN_MODIFY)
        return bool(self._watch != -1)

    def set(self) -> None:
        os.eventfd_write(self._calls, 1)

    def wait(self, seconds: float) -> None:
        self._either.poll(seconds * 1000)

    def clear(self) -> None:
        for descriptor, _ in self._either.poll(0):
            os.read(descriptor, 65536)
