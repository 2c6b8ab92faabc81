"""This takes one log's bytes, and gives its events. The same code serves a live line and a huge file."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import chain, islice
from pathlib import Path

import regex
from msgspec import Struct
from msgspec.structs import replace

from parsers.detect import HEAD
from parsers.errors import BadInput
from parsers.events import Event
from parsers.fingerprint import SameTimeLines
from parsers.lines import LineReader, Unread
from parsers.parser import SECOND_LINE_WITHIN, Parser, ParserState
from parsers.pasted import with_optional_stamps
from parsers.profile import Profile
from parsers.reading import Reading
from parsers.recent import SAVED, TOP, Block, Checksums, RecentLines
from parsers.recode import Recoder, RecoderState
from parsers.scan import LONGEST_LINE, LineCutter
from parsers.search import FoundLine, Search
from parsers.years import latest_days

__all__ = ["Reader", "ReaderState", "Reading", "Unread", "opened"]

GUESSED_FROM = 16 * 1024  # bytes. The game of a shorter log is a guess, until one of its rolls has been read.
TIME_WITHIN = 1000  # lines from the end of a log, in which its latest time is sought


class ReaderState(Struct):
    """With this, a new reader goes on as the old one would."""

    log: str
    profile: str
    stamp: str  # It differs from the profile's own in chat that was copied without its times.
    choice: str  # This is `Reading.choice`.
    given_owner: str | None
    recoder: RecoderState
    parser: ParserState
    run: SameTimeLines
    line: int
    unfinished: bytes
    skipped_lines: int
    top: list[int]
    checksums: Checksums
    first_time: str | None
    end: Event
    is_a_guess: bool = False  # The log had shown too little of its game, and is better told again.


class Reader:
    def __init__(self, log: Path, reading: Reading, earlier: "Reader | None" = None) -> None:
        """`earlier` has read the file that this one continues."""
        self.log = log
        self.line = 0  # This many lines have arrived.
        self.first_time: str | None = None
        self.recent = RecentLines()
        self._reading = reading
        self._earlier: Parser | None = (earlier.parser or earlier._earlier) if earlier else None
        self._end = Event(0, None, 0.0, "")
        # Until the log shows its game, there is no recoder and no line reader, and its bytes wait in `_head`.
        # They stay there while the game is only a guess.
        self._head = b""
        self._unrecognised = ""
        self._recoder: Recoder | None = None
        self._lines: LineReader | None = None
        self._play = self._setting = Search([])
        self._known_lines = 0
        self._passed_over = False  # The latest lines were only counted.
        self._resume_at: float | None = None

    @property
    def parser(self) -> Parser | None:
        return self._lines.parser if self._lines else None

    @property
    def profile(self) -> Profile | None:
        return self._lines.parser.at_table if self._lines else None

    @property
    def owner(self) -> str | None:
        return self._lines.parser.owner if self._lines else self._reading.owner

    @property
    def problem(self) -> str:
        """Says why the log, or a line of it, cannot be read."""
        if self._lines and (line := self._lines.too_slow_on):
            file = self._lines.parser.profile.file
            return f"{file}: a pattern is too slow on line {line} of {self.log}. Simplify it."
        return self._unrecognised

    @property
    def skipped_lines(self) -> int:
        return self._recoder.cutter.skipped if self._recoder else 0

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if count := self.skipped_lines:
            lines = "1 line" if count == 1 else f"{count:,} lines"
            warnings.append(f"{self.log}: skipped {lines} of over {LONGEST_LINE // 1024} KiB.")
        if parser := self.parser:
            warnings += [
                f"{self.log}: {sentence}"
                for sentence in (parser.unread_rolls or self._doubt_of_the_game(parser.profile), parser.unknown_owner)
                if sentence
            ]
        return warnings

    def _doubt_of_the_game(self, profile: Profile) -> str:
        """Many a game's lines look like "Name: words", so only a roll shows that such a log was read rightly."""
        if not (profile.plain_chat and self._is_a_guess() and self._reading.finished and not self._reading.given):
            return ""
        guess = f"No roll was found, so the game ({profile.title}) is only a guess."
        return f"{guess} If the log has rolls, teach one with `rollref profiles learn`."

    def raise_if_unreadable(self) -> None:
        """For a finished log, no result is better than a wrong one."""
        if self.problem:
            raise BadInput(self.problem)

    def read(self, data: bytes, written: date) -> Iterator[Event | Unread]:
        """Gives what these bytes complete. `written` is the day on which the file was last written to."""
        return self._items(self._whole_lines(data, written))

    def finish(self, written: date) -> Iterator[Event | Unread]:
        """Ends a finished file, whose last line counts without its line end."""
        if self._recoder and self._head and self._recoder.cutter.unfinished:
            self._guess_again(b"", self._head)
        if not self._recoder and self._recognise(head := self._head, head):
            yield from self.read(head, written)
        if self._recoder:
            yield from self._items(self._recoder.last_line())
        yield from self.held()

    def abandon(self, written: date) -> Iterator[Event | Unread]:
        """Ends a file that was cut off. A last line that ends in a digit may have lost the next one, and is dropped."""
        return self.held() if self._recoder and self._recoder.cutter.unfinished[-1:].isdigit() else self.finish(written)

    def held(self) -> Iterator[Event]:
        """Gives the events that still wait for the addon's verdict."""
        return self._lines.held() if self._lines else iter(())

    def pass_over(self, data: bytes, written: date) -> None:
        """Takes lines that are only counted, and show the game and the owner."""
        self._pass_over(self._whole_lines(data, written))

    def skip(self, lines: int, at: float) -> None:
        """Has the log's first lines passed over, since they were read before. `at` is the clock after them."""
        self._known_lines, self._resume_at = lines, at

    def block(self, data: bytes, written: date) -> Block | None:
        """Cuts bytes into lines, and parses none."""
        return self._add(self._whole_lines(data, written), Search([]))[0]

    def glance(self, text: str, number: int = 0) -> Event | None:
        """Parses a line by itself, and changes nothing."""
        return self._lines.glance(text, number) if self._lines else None

    def end(self) -> Event:
        """Returns a bare event with the number and the time of the last line."""
        if self._end.line != self.line:
            unseen = min(TIME_WITHIN, self.line - self._end.line)
            last = self._last_event(SECOND_LINE_WITHIN + 1) or self._last_event(unseen) or self._end
            self._end = Event(self.line, last.time, last.at, "")
        return replace(self._end, file=str(self.log))

    def state(self) -> ReaderState | None:
        """Returns None while the log has not shown its game."""
        if not (self._lines and self._recoder):
            return None
        self._lead_in()
        return ReaderState(
            log=str(self.log),
            profile=self._lines.parser.profile.name,
            stamp=self._lines.parser.profile.stamp,
            choice=self._reading.choice,
            given_owner=self._reading.owner,
            recoder=self._recoder.state(),
            parser=self._lines.parser.state_to_save(),
            run=self._lines.fingerprints.run.shortened(),
            line=self.line,
            unfinished=self._recoder.cutter.unfinished,
            skipped_lines=self.skipped_lines,
            top=self.recent.top,
            checksums=self.recent.checksums(SAVED),
            first_time=self.first_time,
            end=self.end(),
            is_a_guess=self._is_a_guess(),
        )

    @classmethod
    def restored(cls, state: ReaderState, reading: Reading, recent: RecentLines | None = None) -> "Reader | None":
        """Returns None if the profiles have changed, so that the log must be told again from its top."""
        if state.choice != reading.choice:
            return None
        reader = cls(Path(state.log), reading)
        reader.line, reader.first_time, reader._end = state.line, state.first_time, state.end
        if recent:
            reader.recent = recent
        else:
            reader.recent.restore(state.top, state.checksums)
        given = reading.given
        profile = given if given and given.name == state.profile else reading.games[state.profile]
        if profile.stamp != state.stamp and with_optional_stamps(profile).stamp == state.stamp:
            profile = with_optional_stamps(profile)
        parser = reader._begin(profile, state.recoder, LineCutter(state.unfinished, state.skipped_lines), state.run)
        # An owner whom only the settings named gives way to the one that they name now.
        is_from_the_log = state.parser.verdicts.owner or state.parser.owner not in (None, state.given_owner)
        parser.state = state.parser if is_from_the_log else replace(state.parser, owner=parser.owner)
        return reader

    def _last_event(self, count: int) -> Event | None:
        """Looks at so many of the last lines. It goes forwards, since a roll may take two."""
        lines = list(islice(self.recent.lines_back_from(self.line), count))
        events = list(filter(None, map(self.glance, reversed(lines), range(self.line - len(lines) + 1, self.line + 1))))
        return events[-1] if events else None

    def _whole_lines(self, data: bytes, written: date) -> bytes:
        """Returns no line until the log shows its game."""
        if self._recoder and self._head:
            self._guess_again(data, _whole(self._head + data))
        if not self._recoder:
            data = self._head + data
            if not self._recognise(_whole(data), data):
                self._head = data[-HEAD:]
                self.line += data[:-HEAD].count(b"\n")
                return b"\n"
            self._head = data if len(data) < GUESSED_FROM and not self.line else b""
        assert self._recoder and self._lines
        self._lines.parser.state.clock.written = written
        return self._recoder.whole_lines(data)

    def _is_a_guess(self) -> bool:
        return bool(self._head and self.parser and not self.parser.has_read_a_roll)

    def _guess_again(self, data: bytes, lines: bytes) -> None:
        """If `data` makes the lines so far read as another game's, the log is read again from its top."""
        assert self.parser
        profile, head = self.parser.profile, self._head + data
        found = None
        if self._is_a_guess():
            with suppress(BadInput, TimeoutError):
                if not profile.marks.match(data.decode(errors="replace"), timeout=profile.timeout):
                    found = self._reading.recognise(self.log, lines)
        if found and found[0].name != profile.name:
            self._recoder = self._lines = self.first_time = None
            self.line, self.recent, self._passed_over = 0, RecentLines(), False
        else:
            self._head = head if self._is_a_guess() and len(head) < GUESSED_FROM else b""

    def _add(self, lines: bytes, search: Search) -> tuple[Block | None, list[FoundLine]]:
        if not self._recoder or len(lines) == 1:
            return None, []
        block = Block(lines, self.line + 1, self._recoder.encoding)
        found = search.lines(block)
        self.line = block.last_line = found[-1][0] - 1
        block.bookmark = self.line + 1, len(lines)
        if self.first_time is None and len(self.recent.top) < TOP:
            self.first_time = next((e.time for e in map(self.glance, block.lines[:TOP]) if e and e.time), None)
        self.recent.add(block)
        return block, found

    def _items(self, lines: bytes) -> Iterator[Event | Unread]:
        if self.line < self._known_lines:
            parts = lines.split(b"\n", self._known_lines - self.line + 1)
            known = len(lines) - len(parts[-1])
            self._pass_over(lines[:known])
            lines = lines[known - 1 :]
        if self._passed_over and len(lines) > 1:
            self._lead_in()
        block, found = self._add(lines, self._play)
        return self._lines.read(block, found) if self._lines and block else iter(())

    def _pass_over(self, lines: bytes) -> None:
        block, found = self._add(lines, self._setting)
        if self._lines and block:
            deque(self._lines.read(block, found), maxlen=0)
            self._passed_over = True

    def _lead_in(self) -> None:
        if self._lines and self._passed_over:
            self._passed_over = False
            self._lines.lead_in(self.line)
            if self._resume_at is not None:
                self._lines.parser.state.clock.at, self._resume_at = self._resume_at, None

    def _recognise(self, lines: bytes, head: bytes) -> bool:
        try:
            found = self._reading.recognise(self.log, lines)
        except BadInput as error:
            self._unrecognised = str(error)
            return False
        if found:
            profile, encoding = found
            parser = self._begin(
                profile, RecoderState.at_top(encoding, profile.line_break, head), LineCutter(), SameTimeLines()
            )
            if self._earlier and self._earlier.profile.name == profile.name:
                parser.go_on_from(self._earlier.state, keep_owner=not self._owner_in_name(profile))
            if self._reading.finished:
                parser.state.clock.latest_days = latest_days(self.log, profile, encoding)
            self._head, self._unrecognised, self._earlier = b"", "", None
        return bool(found)

    def _begin(self, profile: Profile, recoder: RecoderState, cutter: LineCutter, run: SameTimeLines) -> Parser:
        reading = self._reading
        self._recoder = Recoder(recoder, cutter, profile.addon)
        with_bot = replace(profile, bots=[reading.bot]) if reading.bot else profile
        parser = Parser(with_bot, self._owner_in_name(profile) or reading.owner)
        self._play = Search.for_play(with_bot, reading.prefix, self._recoder.encoding)
        self._setting = Search.for_setting(with_bot, self._recoder.encoding)
        self._lines = LineReader(self.log, parser, self.recent, run, full=bool(reading.prefix))
        return parser

    def _owner_in_name(self, profile: Profile) -> str | None:
        named = profile.owner.file and regex.fullmatch(profile.owner.file, self.log.name, timeout=profile.timeout)
        return named["who"] if named else None


def _whole(data: bytes) -> bytes:
    """Leaves out a last line that has not ended."""
    return data[: max(map(data.rfind, (b"\n", b"\r", b"<BR>"))) + 1]


def opened(items: Iterable[Event | Unread]) -> Iterator[Event]:
    """Gives every event, with those of each stretch in their place."""
    return chain.from_iterable(item.events() if isinstance(item, Unread) else (item,) for item in items)
