"""Gives each order from the console its place in the log, and gives it back when the log is read again.

A place is a cue: a roll or a command, known by its time and its content. So it survives a log that is renamed, copied
or trimmed, and needs no line count.
"""

import os
import re
from collections import OrderedDict, deque
from collections.abc import Iterator
from zlib import crc32

from companion.referee.commands import Command, Order
from companion.referee.lobby import REMEMBERED
from companion.store.journal import Filed, Journal
from parsers.events import Chat, Event, Roll


class Docket:
    def __init__(self, journal: Journal, prefix: str) -> None:
        self.placed: dict[str, Filed] = {}  # the orders that belong to this log
        self.latest = ""  # the cue or the order in hand
        self._journal = journal
        self._command = re.compile(rf"{re.escape(prefix)}[A-Za-z]")
        self._waiting: dict[str, list[Filed]] = {}
        for filed in journal.all(Filed).values():
            self._waiting.setdefault(filed.cue, []).append(filed)
        self._due: deque[tuple[Filed, Order]] = deque()
        self._cue, self._at = "", Event(0, None, 0.0, "")
        self._cues: OrderedDict[int, str] = OrderedDict()  # by line
        self._lead_up: deque[str] = deque(maxlen=4)  # no more, since a start may not read a long log from its top
        self._same_time: dict[str, int] = {}
        self._file = ""

    def cue_of(self, line: int) -> str:
        return self._cues.get(line, "")

    def open(self, name: str, top: bytes, line: int) -> None:
        """A file has begun. Until its first cue, it is known by its top."""
        self._cue, self._at, self._file = "", Event(line, None, 0.0, ""), name
        self._lead_up.clear()
        for size in sorted({int(found[1]) for cue in self._waiting if (found := re.match(r"top (\d{1,4}) ", cue))}):
            self._call(self._top_cue(top[:size]))

    def passed(self, event: Event, line_in_file: int) -> None:
        if not (what := self._content(event)):
            return
        if event.time is None:
            cue = f"line {line_in_file} {what} {crc32(' '.join(self._lead_up).encode())}"
            self._lead_up.append(what)
        else:
            if event.time != self._at.time:
                self._same_time.clear()
            count = self._same_time[what] = self._same_time.get(what, 0) + 1
            cue = f"{event.time[5:] if 'T' in event.time else event.time} {what} {count}"  # some years are guesses
        self._cue = self.latest = self._cues[event.line] = cue
        self._at = event
        if len(self._cues) > REMEMBERED:
            self._cues.popitem(last=False)
        self._call(cue)

    def due(self, before: Event | None = None) -> Iterator[Order]:
        """The orders that came before this event."""
        while self._due and (before is None or before.line > self._due[0][1].line or self._content(before)):
            filed, order = self._due.popleft()
            self.placed[filed.key], self.latest = filed, filed.key
            yield order

    def number(self) -> None:
        """A new order is in hand."""
        self.latest = os.urandom(8).hex()

    def file(self, order: Order, top: bytes) -> None:
        cue, verb, args = self._cue or self._top_cue(top), order.command.verb, order.command.args
        after = max(0, order.line - self._at.line), order.at - self._at.at
        filed = self.placed[self.latest] = Filed(
            self.latest, cue, *after, order.who, verb, args, order.scope, order.rules
        )
        self._journal.put(filed)

    def _content(self, event: Event) -> str:
        """Only rolls and commands are cues, since those are read whatever the settings and the fights."""
        if isinstance(event, Roll):
            return f"{event.total}/{event.high}"
        return str(crc32(event.text.encode())) if isinstance(event, Chat) and self._command.search(event.text) else ""

    def _top_cue(self, top: bytes) -> str:
        """Logs with no times may all begin alike."""
        timed = re.search(rb"\d:\d\d", top)
        return f"top {len(top)} {crc32(top if timed else top + self._file.encode(errors='replace'))}"

    def _call(self, cue: str) -> None:
        for filed in self._waiting.pop(cue, ()):
            place = self._at.line + filed.lines, self._at.time, self._at.at + filed.seconds
            self._due.append(
                (filed, Order(*place, filed.who, Command(filed.verb, filed.args), filed.scope, filed.rules))
            )
