"""One log's bytes in, notices out."""

import logging
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from companion.follow.tail import Piece, whole
from companion.referee.notices import Notice
from companion.referee.referee import Referee
from companion.referee.terms import Terms
from companion.rulesets import RULESETS
from companion.store import roster, wording
from companion.store.settings import Settings
from parsers import profile as profiles
from parsers.detect import HEAD
from parsers.errors import BadInput, unknown, unreadable
from parsers.events import Event
from parsers.reader import Reader, is_blank


def terms_of(settings: Settings) -> Terms:
    rules = settings.rules.lower()
    if rules and rules not in RULESETS:
        raise unknown("ruleset", settings.rules, RULESETS)
    words = wording.load(RULESETS, settings.prefix)
    terms = Terms(RULESETS, words, rules=rules or None, prefix=settings.prefix, also_heard=settings.also_heard)
    if settings.roster:
        terms.roster = roster.load(Path(settings.roster), RULESETS, words)
    return terms


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.log = Path(settings.log)
        self.terms = terms_of(settings)
        self.live = False  # give notices as things happen
        self.following = False  # a fault of ours must not end everyone's evening
        self.reader: Reader | None = None  # until the log shows its game
        self.referee: Referee | None = None
        self._profile = profiles.load(settings.profile) if settings.profile else None
        self._me = settings.me or None
        self._head = b""
        self.puzzle = ""  # why the lines so far cannot be read

    def feed(self, piece: Piece) -> list[Notice]:
        data = piece.data
        if piece.starts_file:
            self.reader, self._head = None, b""
        if self.reader is None:
            if len(self._head) >= HEAD:
                return []
            data = self._head = self._head + data
            lines = data[: data.rfind(b"\n") + 1]
            if is_blank(lines) or not self._recognise(lines):
                return []
        assert self.reader
        return self._judge(self.reader.read(data, piece.written))

    def check_log(self) -> None:
        """Raises `BadInput` unless the log can be read, and is empty or a known game's."""
        try:
            head = next(whole(self.log), Piece(b"", date.today(), True)).data.rpartition(b"\n")[0]
        except OSError as error:
            raise unreadable(self.log, error) from None
        if not is_blank(head):
            Reader(self.log, head, self._profile, None, None)

    def audit(self) -> None:
        """Referee the whole of a finished log."""
        written = date.today()
        try:
            for piece in whole(self.log):
                written = piece.written
                self.feed(piece)
        except OSError as error:
            raise unreadable(self.log, error) from None
        if self.reader is None and not is_blank(self._head):
            if not self._recognise(self._head):
                raise BadInput(self.puzzle)
            assert self.reader
            self._judge(self.reader.read(self._head, written))
        if self.reader:
            self._judge(self.reader.finish(written))

    def _recognise(self, head: bytes) -> bool:
        try:
            self.reader = Reader(self.log, head, self._profile, self._me, self.terms.prefix)
        except BadInput as error:
            self.puzzle = str(error)
            return False
        self.puzzle = ""
        if self.referee is None or self.referee.table.game is not self.reader.profile.game:
            self.referee = Referee(self.terms, self.reader.profile.game, self.reader.owner, self._speakers)
        self.reader.all_chat = self.referee.wants_all_chat
        return True

    def _speakers(self) -> Iterable[str]:
        return self.reader.speakers() if self.reader else ()

    def _judge(self, events: Iterable[Event]) -> list[Notice]:
        assert self.referee and self.reader
        notices = []
        for event in events:
            try:
                notices += self.referee.take(event, self.live)
            except Exception:
                if not self.following:
                    raise
                logging.exception("%s, line %d: rollref could not rule on this line, and goes on", self.log, event.line)
            self.reader.all_chat = self.referee.wants_all_chat
        return notices
