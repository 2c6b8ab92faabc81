"""This works out the years of a log whose lines give a month and a day, and no year."""

import os
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import BinaryIO

import regex
from stringzilla import Str

from parsers.clock import day_of
from parsers.profile import Profile

SAMPLES = 400
SAMPLE_SIZE = 2048  # bytes
LONGEST_STEP_BACK = timedelta(days=30)  # Real logs step back a little. A longer step is taken for a new year.
MOST_YEARS = 25  # A log that seems older is several logs joined out of order.
_BLOCK = 128 * 1024  # It stays in the processor's cache.


def latest_days(log: Path, profile: Profile, encoding: str) -> list[tuple[int, date]]:
    """Returns what `Clock.latest_days` holds. It is empty if the whole log lies within a year of its last change."""
    if "<year>" in profile.stamp or "<month>" not in profile.stamp:
        return []
    with suppress(OSError, TimeoutError):
        if log.is_file():  # A pipe can be read only once.
            with log.open("rb") as file:
                return _sampled(file, profile, encoding, date.fromtimestamp(log.stat().st_mtime))
    return []


def _sampled(log: BinaryIO, profile: Profile, encoding: str, written: date) -> list[tuple[int, date]]:
    """Goes through samples of the log from its end, and takes each for the latest day that it can be."""
    stamp = regex.compile(f"^(?:{profile.stamp})", regex.MULTILINE)
    size = log.seek(0, os.SEEK_END)
    step = max(size // SAMPLES, 32) // 2 * 2
    days, latest, needed = [], written, False
    for offset in reversed(range(0, size, step)):
        log.seek(offset)
        # The search starts after the first character, since a sample begins in the middle of a line.
        found = stamp.search(log.read(SAMPLE_SIZE).decode(encoding, "replace"), 1, timeout=profile.timeout)
        if found and found["month"] and found["day"]:
            with suppress(ValueError):
                day = day_of(None, found["month"], found["day"], latest)
                needed = needed or day != day_of(None, found["month"], found["day"], written)
                latest = min(latest, date.fromisoformat(day) + LONGEST_STEP_BACK)
                days.append((offset, latest))
    if not needed or written.year - latest.year > MOST_YEARS:
        return []
    log.seek(0)
    line, by_line = 1, []
    for offset, latest in reversed(days):
        while (left := offset - log.tell()) > 0 and (block := log.read(min(left, _BLOCK))):
            line += Str(block).count(b"\n")
        by_line.append((line, latest))
    return by_line
