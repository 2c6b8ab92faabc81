"""This keeps a log's own time."""

from bisect import bisect_left
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from msgspec import Struct

from parsers.fields import Fields

SECONDS_PER_UNTIMED_LINE = 5
DAY = 24 * 3600
LONGEST_STEP_BACK = 2 * 3600  # seconds: the end of summer time sets a clock back, and a longer step is the next day
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_EPOCH = date(1970, 1, 1)

When = tuple[str | None, float]


class Clock(Struct):
    """Gives each line its ISO 8601 time, where it has one, and a count of seconds."""

    written: date  # This is when the log was last written to.
    at: float = 0.0
    line: int = 0  # This is the furthest line that has been read.
    timed: bool = False
    dated: bool = False  # A line has given the date, so that a time of day alone can be dated too.
    year: str | None = None  # It is the year in the latest line that gave only the date.
    year_is_guessed: bool = False
    # In a log of several years, these line numbers each come with a day that no line up to there is later than.
    latest_days: list[tuple[int, date]] = []

    def read(self, line: int, stamp: Fields) -> When:
        time = None
        if clock := stamp.clock:
            try:
                time = self._set(line, clock, stamp)
                self.timed = True
            except (ValueError, TypeError, OverflowError):
                pass  # An impossible date spoils the time, and not the roll.
        if line > self.line:
            if not self.timed:
                self.at += SECONDS_PER_UNTIMED_LINE * (line - self.line)
            self.line = line
        return time, self.at

    def set_date(self, line: int, stamp: Fields) -> None:
        """Takes in a line that gives the date of the lines after it."""
        stamp.clock = stamp.clock or "00:00"
        if self.read(line, stamp)[0]:
            self.dated, self.year = True, stamp.year

    def _set(self, line: int, clock: str, stamp: Fields) -> str:
        if clock[1:2] == ":":
            clock = "0" + clock
        if half := stamp.half:
            clock = f"{int(clock[:2]) % 12 + (12 if half[0] in 'Pp' else 0):02}{clock[2:]}"
        if not (stamp.day and stamp.month):
            return self._set_time_of_day(line, clock)
        latest = self.written
        if not stamp.year:
            self.year_is_guessed = not self.year
            if self.year or self.latest_days:
                latest = self._latest_day(line)
        time = f"{day_of(stamp.year, stamp.month, stamp.day, latest)}T{clock}"
        # With no zone, the log's own time is counted as if it were UTC, whatever this computer's zone is.
        self.at = datetime.fromisoformat(time + (stamp.zone or "Z")).timestamp()
        return time + stamp.zone if stamp.zone else time

    def _set_time_of_day(self, line: int, clock: str) -> str:
        """Time runs forward, which carries a fight over midnight. A line that is read again takes the nearest day."""
        seconds = datetime.fromisoformat(f"1970-01-01T{clock}Z").timestamp()
        earliest = self.at - (LONGEST_STEP_BACK if line > self.line else DAY / 2)
        self.at = earliest + (seconds - earliest) % DAY if self.timed else seconds + DAY * (self.at // DAY)
        return f"{_day_after_epoch(self.at // DAY)}T{clock}" if self.dated else clock

    def _latest_day(self, line: int) -> date:
        if self.year:  # The line comes soon after the last one.
            return _EPOCH + timedelta(days=self.at // DAY + 300)
        place = bisect_left(self.latest_days, (line,))
        return self.latest_days[place][1] if place < len(self.latest_days) else self.written


@lru_cache(maxsize=1)
def _day_after_epoch(days: float) -> str:
    return (_EPOCH + timedelta(days=days)).isoformat()


@lru_cache(maxsize=64)
def day_of(year: str | None, month: str, day: str, latest: date) -> str:
    """Returns the ISO 8601 date. With no year, it is the last such date up to `latest`."""
    number = int(month) if month.isdigit() else _MONTHS.index(month.lower()) + 1
    if year:
        return date(int(year), number, int(day)).isoformat()
    for guess in range(latest.year + 1, latest.year - 8, -1):
        with suppress(ValueError):
            if (date(guess, number, int(day)) - latest).days <= 1:  # A day is spared for time zones.
                return date(guess, number, int(day)).isoformat()
    raise ValueError(f"{month}/{day}")
