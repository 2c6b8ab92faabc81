"""A log's bytes in, notices out. The log may run on through several files."""

import logging
from collections import OrderedDict
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import astuple, replace

from companion.follow.pieces import Piece, whole
from companion.referee.notices import Finding, Notice, Prompt, Ruling
from companion.referee.referee import Referee
from companion.referee.terms import Terms
from companion.rulesets import RULESETS
from companion.store import profiles, roster, wording
from companion.store.settings import Settings
from parsers.errors import unknown
from parsers.events import Event
from parsers.reader import Reader, Reading, read_all

OPEN_FILES = 50  # whose readers are kept
ECHO_WITHIN = 2  # seconds


def terms_of(settings: Settings) -> Terms:
    rules = settings.rules.lower()
    if rules and rules not in RULESETS:
        raise unknown("ruleset", settings.rules, RULESETS)
    words = wording.load(RULESETS, settings.prefix)
    terms = Terms(RULESETS, words, rules=rules or None, prefix=settings.prefix, also_heard=settings.also_heard)
    if settings.roster:
        terms.roster = roster.load(Path(settings.roster), RULESETS, words)
    return terms


def reading_of(settings: Settings) -> Reading:
    games = profiles.load()
    given = games[settings.profile] if settings.profile else None
    return Reading(games, given, settings.me or None, settings.bot, settings.prefix)


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.log = Path(settings.log)
        self.terms = terms_of(settings)
        self.reading = reading_of(settings)
        self.live = False  # give notices as things happen
        self.reader = Reader(self.log, self.reading)  # of the latest file
        self.referee: Referee | None = None
        self._readers: dict[int, Reader] = {}
        self._heard_by: Reader | None = None
        self._ahead = 0  # the referee's line numbers run on from file to file, by this much
        self._last_line = 0
        self._echoes: OrderedDict[object, tuple[Reader, float]] = OrderedDict()

    def feed(self, piece: Piece) -> list[Notice]:
        if piece.ends:
            ended = self._readers.get(piece.file)
            return self._judge(ended, ended.abandon(piece.written)) if ended else []
        if piece.file not in self._readers:
            self._readers[piece.file] = Reader(piece.path, self.reading, self.reader)
            self._readers = dict(list(self._readers.items())[-OPEN_FILES:])
        reader = self.reader = self._readers[piece.file]
        reader.all_chat = self.referee.wants_all_chat if self.referee else self.terms.reads_chat
        events = reader.read(piece.data, piece.written)
        if piece.old:
            reader.all_chat = False
            sum(1 for _ in events)
            return []
        return self._judge(reader, events)

    def audit(self) -> None:
        """Referee the whole of a finished log."""
        self.reader.all_chat = self.terms.reads_chat
        for events in read_all(whole(self.log), self.reader):
            self._judge(self.reader, events)

    def _judge(self, reader: Reader, events: Iterable[Event]) -> list[Notice]:
        notices = []
        for event in events:
            if len(self._readers) > 1 and self._is_echo(reader, event):
                continue
            referee = self.referee if reader is self._heard_by and self.referee else self._turn_to(reader, event)
            line = event.line
            event.line = self._last_line = line + self._ahead
            try:
                notices += referee.take(event, self.live)
            except Exception:
                if self.reading.finished:  # a fault of ours must not end everyone's evening
                    raise
                logging.exception("%s, line %d: rollref could not rule on this line, and goes on", reader.log, line)
            reader.all_chat = referee.wants_all_chat
        return self.in_file(notices)

    def in_file(self, notices: list[Notice]) -> list[Notice]:
        """With the line numbers of the file in hand."""
        if not self._ahead:
            return notices
        numbered = Ruling | Prompt | Finding
        return [replace(n, line=max(1, n.line - self._ahead)) if isinstance(n, numbered) else n for n in notices]

    def _turn_to(self, reader: Reader, event: Event) -> Referee:
        """Fights go on into another file of the same game."""
        assert reader.parser
        game, owner = reader.parser.profile.game, reader.parser.owner
        if self.referee is None or self.referee.table.game is not game:
            self.referee = Referee(self.terms, game, owner, lambda: self.reader.speakers())
        self.referee.table.owner = owner
        self._heard_by, self._ahead = reader, max(0, self._last_line + 1 - event.line) if self._heard_by else 0
        return self.referee

    def _is_echo(self, reader: Reader, event: Event) -> bool:
        """Someone who plays two characters at once has each line in both their logs."""
        said = astuple(event)[3:]
        other, at = self._echoes.pop(said, (reader, 0.0))
        if other is not reader and event.time and abs(event.at - at) <= ECHO_WITHIN and other.log != reader.log:
            return True
        self._echoes[said] = reader, event.at
        if len(self._echoes) > 200:
            self._echoes.popitem(last=False)
        return False
