"""This runs work later, or on a thread of its own, so that no window waits for it."""

import logging
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from companion.store import faults
from parsers.errors import BadInput

T = TypeVar("T")


class Inbox(QObject):
    """A function that any thread emits on `arrived` runs on Qt's thread."""

    arrived = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.arrived.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def _run(self, function: Callable[[], object]) -> None:
        function()


_inbox = Inbox()


def in_background(
    owner: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]
) -> None:
    """Gives `done` the result of the work, or `failed` the reason. They run on Qt's thread, if `owner` still exists."""

    def send(receiver: Callable[..., object], result: object) -> None:
        with suppress(RuntimeError):  # The program is ending, and the inbox has gone.
            _inbox.arrived.emit(lambda: isValid(owner) and receiver(result))

    def run() -> None:
        try:
            send(done, work())
        except BadInput as error:
            send(failed, str(error))
        except Exception:
            logging.getLogger("rollref").exception("rollref met a fault")
            send(failed, f"rollref met a fault. The details are in {faults.path()}.")

    Thread(target=run, daemon=True).start()


def timer(owner: QObject, action: Callable[[], object], interval: int = 0, repeats: bool = False) -> QTimer:
    """Makes a timer, which has yet to be started. The interval is in ms."""
    made = QTimer(owner)
    made.setInterval(interval)
    made.setSingleShot(not repeats)
    made.timeout.connect(action)
    return made
