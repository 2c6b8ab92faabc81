"""This gives each line of a log a fingerprint: the same however the line is read again, and different for other lines.

A dated line is known by its time, its content, and how many identical lines came before it in the same run of that
time. A line with no date is known by its content, its number, and the few lines before it.
"""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from parsers.events import Chat, Event, Renamed, Roll
from parsers.parser import UNNAMED_OWNER, Parser
from parsers.recent import RecentLines

LINES_BEFORE = 3
LOOKS_BACK = 30  # lines, for one of another time that ends a run
LONGEST_RUN = 2000  # different lines of one time that are counted


def content(event: Event) -> str:
    """Returns who rolled or said what. It is the same in the log of everyone who saw the line."""
    name = event.who.removesuffix(f"-{event.realm}") if event.realm else event.who
    return f"{name} {_what(event)}"


def is_dated(time: str | None) -> bool:
    return time is not None and "T" in time


def _what(event: Event) -> str:
    if isinstance(event, Roll):
        dice = ",".join(map(str, event.dice)) if len(event.dice) > 1 else event.total
        return f"{event.count}d{event.low}-{event.high}={dice}"
    if isinstance(event, Chat):
        return f"#{crc32(event.text.encode()):x}"
    return f"is now {event.to}" if isinstance(event, Renamed) else "owner"


class SameTimeLines(Struct):
    """The latest lines, which all have the same time."""

    time: str = ""
    latest: dict[str, tuple[int, int]] = {}  # Each content has the number of its latest line, and that line's count.

    def shortened(self) -> "SameTimeLines":
        return SameTimeLines(self.time, dict(islice(reversed(self.latest.items()), 50)))


class Fingerprints:
    def __init__(
        self, log: Path, parser: Parser, recent: RecentLines, glance: Callable[[str], Event | None], run: SameTimeLines
    ) -> None:
        """`glance` parses a line, and changes nothing."""
        self.run = run
        self._name = log.name
        self._parser, self._recent, self._glance = parser, recent, glance

    def of(self, event: Event) -> str:
        """Events must come in the log's order, with their quotes."""
        state, time = self._parser.state, event.time
        may_be_unnamed = event.who in (state.owner, UNNAMED_OWNER)
        said = _what(event) if may_be_unnamed and self._is_unnamed(event) else content(event)
        if time is not None and "T" in time:
            written = time[len("2027-") :] if state.clock.year_is_guessed else time
            return f"{written} {said} {self._count(event.line, time, said)}"
        before = self._recent.checksums_before(event.line, LINES_BEFORE)
        file = self._name if event.line <= LINES_BEFORE else ""
        return f"{time or ''}@{event.line} {said} {crc32(ascii((before, file)).encode()):x}"

    def _is_unnamed(self, event: Event) -> bool:
        """Says whether the line has "You" for a name, which a setting or the file's name has then filled in."""
        if event.who != self._parser.owner:
            return True
        frame = event.quote.replace(event.text, "") if isinstance(event, Chat) else event.quote
        return bool(frame) and event.who not in frame

    def _count(self, line: int, time: str, said: str) -> int:
        run, count = self.run, 0
        if time != run.time or len(run.latest) > LONGEST_RUN:
            run.time, run.latest = time, {}
        elif said in run.latest:
            earlier, count = run.latest[said]
            count = 0 if self._time_changes(time, earlier, line) else count + 1
        run.latest[said] = line, count
        return count

    def _time_changes(self, time: str, first: int, last: int) -> bool:
        """Looks at the lines between two, since they may not have been parsed."""
        between = islice(self._recent.lines_back_from(last - 1), max(0, min(last - first - 1, LOOKS_BACK)))
        minutes_and_seconds = time[13:23] if "." in time else time[13:19]  # A line that holds them needs no parsing.
        others = (self._glance(line) for line in between if minutes_and_seconds not in line)
        return any(event.time not in (time, None) for event in others if event)
