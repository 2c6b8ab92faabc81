"""Faults of rollref's own go to a log file, and the user is told in one line."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from companion.store import files


def path() -> Path:
    return files.home() / "errors.log"


class _Handler(RotatingFileHandler):
    def __init__(self, tell: Callable[[str], None]) -> None:
        super().__init__(path(), maxBytes=1_000_000, backupCount=2, encoding="utf-8", errors="replace", delay=True)
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            path().parent.mkdir(parents=True, exist_ok=True)
        super().emit(record)
        if record.levelno >= logging.ERROR:
            self._tell(f"{record.getMessage()}, and goes on. The details are in {path()}.")


def record(tell: Callable[[str], None]) -> None:
    """`tell` may be called on any thread."""
    logging.raiseExceptions = False  # the disk may be what failed
    logging.basicConfig(handlers=[_Handler(tell)], force=True)
    sys.excepthook = lambda _, error, __: logging.error("rollref met a fault", exc_info=error)
    threading.excepthook = lambda raised: logging.error("rollref met a fault", exc_info=raised.exc_value)
