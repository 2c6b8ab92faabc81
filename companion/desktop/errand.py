"""Slow work, off the windows' thread."""

from collections.abc import Callable
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from parsers.errors import BadInput


class Errand(QObject):
    """`done` and `failed` are called on the windows' thread."""

    _finished = Signal(object, object)

    def __init__(self, work: Callable[[], Any], done: Callable[[Any], object], failed: Callable[[str], object]) -> None:
        super().__init__()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

        def run() -> None:
            try:
                self._finished.emit(done, work())
            except BadInput as error:
                self._finished.emit(failed, str(error))

        _RUNNING.add(self)
        Thread(target=run, daemon=True).start()

    def _deliver(self, receiver: Callable[[Any], object], result: object) -> None:
        _RUNNING.discard(self)
        receiver(result)


_RUNNING: set[Errand] = set()  # or Python would free one before it reports
