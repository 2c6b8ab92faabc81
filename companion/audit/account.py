"""An account is what the referee makes of one person's logs."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from companion.audit.audited import audited_fight, keep_what_is_new
from companion.audit.exported import FittedExport
from companion.audit.posted import PostedRulings
from companion.audit.quoting import Quoter
from companion.audit.rebinding import lacking_rolls, rebind
from companion.audit.report import HOSTING, RECORD_DIFFERS, AuditedFight, FindingRecord, PackedRulings
from companion.audit.what_if import WhatIf, weighed
from companion.engine.engine import Engine
from companion.engine.saved_table import BRACKET
from companion.engine.terms import rulesets_of
from companion.follow.finished_log import read_finished
from companion.follow.pieces import Piece
from companion.follow.progress import Meter
from companion.follow.reading_ahead import ReadingAhead
from companion.referee.names import key
from companion.referee.output.summary import StoredFight, summary_of
from companion.referee.ruleset import Rules
from companion.referee.state import roles
from companion.referee.state.brackets import Bracket
from companion.referee.state.fight import Fight
from companion.referee.state.record import Finding, Record
from companion.rulesets.highest.bout import Highest
from companion.store.journal import KnownLine, events_of
from parsers.events import MARK, Chat, Event, Roll
from parsers.reader import Reader, Reading, Unread

RECENT_FIGHTS = 30  # A posted ruling is compared with this many of the running fights, and of the latest.
MOST_UNPACKED = 500  # The rulings of any fights after this many are kept compressed.


class LogRead(Struct):
    """This is one log, as it was read."""

    name: str
    reader: Reader
    size: int = 0
    sha256: str = ""
    rolls: int = 0
    unverifiable: int = 0
    time: str | None = None  # This is the time of its latest roll.


class _FromJournal(Struct):
    """This is what the log has shown so far of a fight that was ruled before."""

    moves: int  # The journal's record has this many.
    was_running: bool
    seen: dict[str, Event] = {}


class Account:
    def __init__(
        self,
        engine: Engine,
        reading: Reading,
        quoter: Quoter,
        export: FittedExport | None = None,
        is_compared: bool = False,
    ) -> None:
        self.engine, self.reading, self.export = engine, reading, export
        self.logs: list[LogRead] = []
        self.fights: list[AuditedFight] = []
        self.findings: list[Finding] = []  # These belong to no fight.
        self.boards: list[AuditedFight] = []  # These were rolled while the rules of a fight were selected.
        self.brackets: dict[str, Bracket] = {}
        self.rules: dict[str, Rules] = {}  # These were played.
        self.people: dict[str, None] = {}
        self.hosts: set[str] = set()  # These people, by `names.key`, hosted a fight.
        self.taken_for_hosts: dict[str, None] = {}
        self.posted = PostedRulings(has_export=export is not None, rulesets=rulesets_of(engine.terms))
        self.lost_fights: list[Event] = []  # The fights that began on these lines could not be reported.
        self.unplaced_actions = 0  # This many console actions of a version 1 export have no place in these logs.
        self.refused_actions = 0  # This many did not fit their fights.
        self.posts: list[Chat] = []  # These are the posted rulings. They are kept only to check an export.
        self.on_fight: Callable[[StoredFight], None] = lambda stored: None
        self._quoter, self._is_compared = quoter, is_compared
        self._from_journal: dict[str, _FromJournal] = {}  # The one that the log has shown last comes last.
        engine.ruled_before.on_line, engine.table.is_audit = self._note_known_line, True

    @property
    def owner(self) -> str:
        return next((log.reader.owner for log in self.logs if log.reader.owner), "")

    @property
    def unheard_owner(self) -> str:
        """Gives the name that was given for the logs' owner, if nobody of that name rolls or speaks in them."""
        owner = self.reading.owner or ""
        return "" if key(owner) in self.engine.table.people.known.heard else owner

    def rollers(self) -> list[str]:
        return [each.name for each in self.engine.table.people.known.heard.values() if each.rolled]

    def read(self, log: Path, meter: Meter, on_roll: Callable[[Roll], None] | None = None) -> None:
        read = LogRead(self._quoter.name(log), Reader(log, self.reading, self.logs[-1].reader if self.logs else None))
        self.logs.append(read)
        items = read_finished(log, read.reader, lambda _: self._pieces(log, read, meter))
        ahead = ReadingAhead(read.reader)
        self.engine.take(self._noted(ahead.of(items), read, on_roll), ahead)

    def finish(self) -> None:
        """Takes whatever is still at the table, once the last log has been read."""
        self.engine.finish()
        self._take_all_but_fights()
        for fight in self.engine.table.fights.values():
            self._take_fight(fight.id, fight)
        for fight_id in list(self._from_journal):  # Their rules could not replay these.
            self._take_fight(fight_id, None)
        order = {log.name: place for place, log in enumerate(self.logs)}
        for fights in (self.fights, self.boards):
            fights.sort(key=lambda fight: (order.get(fight.file, -1), fight.line))
        self._take_stored_brackets()

    def _pieces(self, log: Path, read: LogRead, meter: Meter) -> Iterator[Piece]:
        digest, is_full = hashlib.sha256(), self._quoter.options.full
        for piece in meter.read(log):
            read.size += len(piece.data)
            if is_full:
                digest.update(piece.data)
            yield piece
            self._clear_the_table()
        read.sha256 = digest.hexdigest() if is_full else ""

    def _noted(
        self, items: Iterator[Event | Unread], read: LogRead, on_roll: Callable[[Roll], None] | None
    ) -> Iterator[Event | Unread]:
        for item in items:
            if type(item) is Roll:
                read.rolls += 1
                read.unverifiable += not item.verifiable
                read.time = item.time or read.time
                if on_roll:
                    on_roll(item)
            elif type(item) is Chat and MARK in item.text and item.channel != "whisper":
                self._compare_post(item)
            yield item

    def _compare_post(self, post: Chat) -> None:
        if self.export:
            self.posts.append(post)
        try:
            self.posted.take(post, self._recent_fights())
        except Exception:  # The comparison replays fights, and a ruleset may fail.
            logging.getLogger("rollref").exception("The post on line %d cannot be compared", post.line)

    def _recent_fights(self) -> Iterator[Fight]:
        table = self.engine.table
        yield from self.engine.referee.proposed()
        arriving = filter(None, map(self.engine.ruled_before.fight, reversed(self._from_journal)))
        for fights in (arriving, reversed(table.running.values()), reversed(table.fights.values())):
            yield from islice(fights, RECENT_FIGHTS)

    def _note_known_line(self, event: Event, line: KnownLine) -> None:
        if stored := self.engine.ruled_before.stored.get(line.fight):
            was_running = not (stored.summary.over or stored.record.situation.paused)
            known = self._from_journal.pop(line.fight, None) or _FromJournal(len(stored.record.moves), was_running)
            known.seen[line.stands_for] = event
            self._from_journal[line.fight] = known

    def _clear_the_table(self) -> None:
        """Lets go of old fights as a live table does, which keeps the memory of a long audit low."""
        table = self.engine.table
        self._take_all_but_fights()
        before = list(table.fights.values())
        table.changed.clear()
        table.forget_the_oldest()
        for fight in before:
            if fight.id not in table.fights:
                self._take_fight(fight.id, fight)

    def _take_all_but_fights(self) -> None:
        table = self.engine.table
        self.findings += table.findings
        table.findings.clear()
        for proposal in table.lapsed:
            self._take_proposal(proposal)
        table.lapsed.clear()
        self.brackets |= {bracket.id: bracket for bracket in table.brackets}
        if self._quoter.options.anonymize:
            self.people |= dict.fromkeys(person.name for person in table.people.known.heard.values())

    def _take_proposal(self, proposal: Fight) -> None:
        """A roll board is confirmed under its own rules, and is then reported as a fight, with its findings."""
        is_aside = isinstance(proposal.bout, Highest) and not proposal.situation.confirmed
        stored = StoredFight(proposal.record, summary_of(proposal, with_rulings=not is_aside))
        audited = audited_fight(stored, proposal, self._quoter, self._is_compared)
        if fight := self.engine.table.fights.get(proposal.id):
            keep_what_is_new(audited, proposal, fight, self._quoter)
        if is_aside:
            self.boards.append(audited)
        else:
            self._keep(audited, proposal)

    def _keep(self, audited: AuditedFight, fight: Fight | None) -> None:
        if self._quoter.options.full and audited.rulings and len(self.fights) >= MOST_UNPACKED:
            audited.rulings = PackedRulings(audited.rulings)
        self.fights.append(audited)
        if fight:
            self.rules[fight.rules.NAME] = fight.rules
            self.hosts.add(fight.arrangement.host)

    def _take_stored_brackets(self) -> None:
        """A journal's bracket has what its host did at the console, which the log does not show."""
        files = {str(log.reader.log.absolute()): str(log.reader.log) for log in self.logs}
        fights = {fight.id: fight for fight in self.fights}
        for stored in self.engine.journal.documents(BRACKET, Bracket).values():
            here, events = self.brackets.get(stored.id), [stored.opening, *(each.event for each in stored.findings)]
            first_fight = next(filter(None, map(fights.get, stored.fights.values())), None)
            if file := files.get(str(Path(stored.opening.file).absolute())):
                if not (here or first_fight or self._is_in_period(stored.opening)):
                    continue
                for event in events:
                    event.file = file
            elif first_fight:  # It was drawn under another log, so its lines go with its first fight in this one.
                file = next((str(log.reader.log) for log in self.logs if log.name == first_fight.file), "")
                for event in events:
                    event.file, event.line = file, first_fight.line
            elif not here:
                continue
            if here:
                stored.opening, stored.winners = here.opening, here.winners | stored.winners
            self.brackets[stored.id] = stored

    def _is_in_period(self, event: Event) -> bool:
        """A game may have begun its log anew under the same name since this line."""
        first = self.logs[0].reader.first_time
        return not (first and event.time and event.time < first)

    def _take_fight(self, fight_id: str, fight: Fight | None) -> None:
        known, stored = self._from_journal.pop(fight_id, None), self.engine.ruled_before.stored.get(fight_id)
        if fight and fight.is_called_off:
            return
        record = fight.record if fight else self.engine.ruled_before.stored[fight_id].record
        try:
            if fight and not (known and stored and not known.was_running and known.moves == len(record.moves)):
                stored = StoredFight(record, summary_of(fight))
            assert stored
            if known:
                rebind(record, stored.summary.findings, known.seen)
            audited = audited_fight(stored, fight, self._quoter, self._is_compared)
            if known:
                audited.as_ruled = True
                audited.findings += self._differences(record, WhatIf(fight), known)
        except Exception:  # A fault in one ruleset, or a spoilt record, must not cost the report.
            logging.getLogger("rollref").exception("The fight on line %d cannot be reported", record.opening.line)
            self.lost_fights.append(record.opening)
            return
        self._keep(audited, fight)
        self.on_fight(stored)
        for event in (record.opening, *(each.event for each in record.findings if each.kind == HOSTING)):
            if not known and roles.is_taken_for_host(self.engine.table, event):
                self.taken_for_hosts[event.who] = None

    def _differences(self, record: Record, what_if: WhatIf, known: _FromJournal) -> Iterator[FindingRecord]:
        """Gives a finding for each roll on which a fight's stored record and the log disagree."""
        lacking = lacking_rolls(events_of(record)[: known.moves + 1], known.seen)
        for event, claimed, text in self.export.differences.get(record.id, ()) if self.export else lacking:
            yield weighed(self._quoter.finding_on(event, RECORD_DIFFERS, text), what_if.line_matters(event, claimed))
