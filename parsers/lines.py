"""This turns the lines of a log whose game is known into events, and stretches that nobody may need."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import accumulate, islice, pairwise, starmap
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from stringzilla import Str

from parsers.events import Event
from parsers.fingerprint import Fingerprints, SameTimeLines
from parsers.parser import SECOND_LINE_WITHIN, UNNAMED_OWNER, Parser
from parsers.recent import Block, RecentLines
from parsers.search import FoundLine

SHORT_STRETCH = 500  # bytes of chat, which take less time to parse than to search
NEARBY = 64 * 1024  # bytes at the end of a stretch that show who is about
LEAD_IN = 20  # lines that may hold the first half of a roll, or a request to a bot


class Unread(Struct, eq=False):
    """A stretch of lines that the search passed over: none is a roll, a command or a ruling."""

    _lines: "LineReader"
    _block: Block
    _start: int
    _end: int
    _first_line: int
    last_line: int
    is_new: Callable[[Event], bool] | None = None  # Whoever passes the stretch on may keep repeats out.
    _glanced: dict[int, Event | None] = {}  # Each roll of a burst has the same lines looked at.

    @property
    def size(self) -> int:
        return self._end - self._start

    @property
    def is_short(self) -> bool:
        return self.size < SHORT_STRETCH

    @property
    def file(self) -> str:
        return self._lines.file

    def glance_at(self, numbers: range, words: Collection[str]) -> list[Event]:
        """Returns the lines with these numbers that hold one of the words. It may be called at any time."""
        lines = self._block.lines_up_to(self._end, self.last_line - max(numbers.start, self._first_line) + 1)
        folded = "\n".join(lines).casefold()
        present = [word for word in map(str.casefold, words) if word in folded]
        numbered = enumerate(lines if present else (), self.last_line - len(lines) + 1)
        found = (each for each in numbered if each[0] in numbers and any(map(each[1].casefold().__contains__, present)))
        return list(filter(None, starmap(self._glance, found)))

    def events(self, names: Collection[str] | None = None) -> Iterator[Event]:
        """Parses the lines in full. It is valid only before the next item is taken from the reader.

        With `names`, it gives only the lines that hold one of them, in any letter case. The owner's name finds
        what they said as "You" too.
        """
        events = self._lines.parse(self._block.text(self._start, self._end - 1), self._first_line, names)
        return filter(self.is_new, events) if self.is_new else events

    def after(self, line: int) -> "Unread":
        """Returns the part of the stretch that comes after one of its lines."""
        return replace(self, _start=min(self._block.start_of(line + 1), self._end), _first_line=line + 1)

    def last_event(self) -> Event | None:
        """Returns the last line that is chat, for its time. It changes nothing."""
        return next(filter(None, starmap(self._glance, self._from_the_end())), None)

    def speakers(self) -> list[tuple[str, str]]:
        """Returns the name and realm of whoever spoke nearby, the latest last. It changes nothing."""
        start = self._block.data.index(b"\n", max(self._start, self._end - NEARBY) - 1) + 1
        spoken, nobody = [], (UNNAMED_OWNER, *self._lines.parser.profile.bots)
        with suppress(TimeoutError):  # A user's pattern that is too slow only ends the look.
            for chat in filter(None, map(self._lines.parser.as_chat, self._block.text(start, self._end).split("\n"))):
                if chat.channel not in ("public", "whisper") and chat.who not in nobody:
                    spoken.append((chat.who, chat.realm))
        return list(reversed(dict.fromkeys(reversed(spoken))))

    def _from_the_end(self) -> Iterator[tuple[int, str]]:
        """Gives the number and text of each line, the last one first."""
        return zip(range(self.last_line, self._first_line - 1, -1), self._block.lines_before(self._end), strict=False)

    def _glance(self, number: int, line: str) -> Event | None:
        if number not in self._glanced:
            self._glanced[number] = self._lines.glance(line, number)
        return self._glanced[number]


class LineReader:
    def __init__(self, log: Path, parser: Parser, recent: RecentLines, run: SameTimeLines, full: bool) -> None:
        """With `full`, commands and stretches come too, and each event has its file, quote and fingerprint."""
        self.parser = parser
        self.too_slow_on = 0  # This is the latest line that a user's pattern ran out of time on.
        self.fingerprints = Fingerprints(log, parser, recent, self.glance, run)
        self.file, self._recent, self._full = str(log), recent, full
        self._spare_parser = Parser(parser.profile)
        self._previous = 0, ""  # This is the number and the text of the line that was parsed before.
        self._has_second_lines = any(form.second_line for form in parser.profile.roll)

    def read(self, block: Block, found: list[FoundLine]) -> Iterator[Event | Unread]:
        """Parses the lines that a search has found, and any others that the parser needs."""
        data, parser, full = block.data, self.parser, self._full
        next_number, position = block.first_line, 1
        for number, start, end in found:
            while position < start and parser.needs_every_line:
                line_end = data.index(b"\n", position)
                if line_end > position + 1:
                    yield from self._take(next_number, block.text(position, line_end))
                next_number, position = next_number + 1, line_end + 1
            if full and position < start:
                yield Unread(self, block, position, start, next_number, number - 1)
            block.bookmark = number, start
            if start < end:
                yield from self._take(number, block.text(start, end))
            next_number, position = number + 1, end + 1

    def lead_in(self, last_line: int) -> None:
        """Prepares to read on after lines that were passed over."""
        list(self.parser.rest())
        self.fingerprints.run = SameTimeLines()
        lines = list(islice(self._recent.lines_back_from(last_line), LEAD_IN))
        for number, text in enumerate(reversed(lines), last_line - len(lines) + 1):
            try:
                if event := self.parser.parse(number, text):
                    self._label(event, number, text)
            except TimeoutError:
                self.too_slow_on = number

    def parse(self, text: str, first_line: int, names: Collection[str] | None) -> Iterator[Event]:
        """Does the work of `Unread.events`."""
        if names is None:
            for number, line in enumerate(text.split("\n"), first_line):
                if line:
                    yield from self._take(number, line)
            return
        owner, folded = self.parser.owner or UNNAMED_OWNER, text.casefold()
        names, quick = list(map(str.casefold, names)), Str(folded)
        named = _lines_with([_outside_a_word(name) for name in names if name in quick], folded)
        is_owner_named = any(name in owner.casefold() for name in names)
        signs = self.parser.profile.owner.speaks if is_owner_named else []
        found = named | _lines_with([re.compile(re.escape(sign)) for sign in signs], text)
        lines = text.split("\n") if found else []
        for index in sorted(found):
            for event in self._take(first_line + index, lines[index]):
                if index in named or event.who == owner:
                    yield event

    def held(self) -> Iterator[Event]:
        """Gives up waiting for the addon's verdicts."""
        for event in self.parser.rest():
            yield self._label(event, 0, "") if self._full else event

    def glance(self, text: str, number: int = 0) -> Event | None:
        """Parses a line by itself, and changes nothing."""
        spare = self._spare_parser
        spare.state.clock, spare.state.owner = copy(self.parser.state.clock), self.parser.owner
        try:
            return spare.parse(number, text)
        except TimeoutError:
            return None

    def _take(self, number: int, text: str) -> Iterable[Event]:
        try:
            events = self.parser.take(number, text, self._full)
        except TimeoutError:
            self.too_slow_on = number
            return ()
        if self._full:
            events = tuple(events)
            for event in events:
                self._label(event, number, text)
            self._previous = number, text
        return events

    def _label(self, event: Event, number: int, text: str) -> Event:
        """Fills in the event's file, quote and fingerprint. `text` is of the line that was parsed last."""
        event.file = self.file
        if event.line == number:
            event.quote = text.rstrip()
        else:
            earlier_number, earlier_text = self._previous
            first = earlier_text if event.line == earlier_number else self._recent.line(event.line)
            event.quote = first.rstrip()
            if self._has_second_lines and number - event.line <= SECOND_LINE_WITHIN:
                event.quote = f"{event.quote}\n{text}".strip()
        event.fingerprint = self.fingerprints.of(event)
        return event


def _lines_with(patterns: list[re.Pattern[str]], text: str) -> set[int]:
    """Returns the index of each line that one of the patterns is found in."""
    places = sorted(match.start() for pattern in patterns for match in pattern.finditer(text))
    return set(accumulate(text.count("\n", start, end) for start, end in pairwise([0, *places])))


@lru_cache(maxsize=1024)
def _outside_a_word(name: str) -> re.Pattern[str]:
    """Returns a pattern for a name that is not just the middle of a word, as "ann" is of "channel"."""
    escaped = re.escape(name)
    return re.compile(f"{escaped}(?:(?![a-z])|(?<![a-z]{escaped}))")
