"""This takes over, once, what release 0.1.0 knew.

That release kept no fights, and refereed the log again at each start. Today's referee can read an evening otherwise,
so a result is kept only where it rests on no such reading. EXP always stays as that release awarded it.
"""

import logging
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from companion.engine.old_journal import OldEngine, OldJournal
from companion.follow.followed_log import FollowedLog
from companion.referee.moves import ConsoleEvent
from companion.referee.output.summary import StoredFight
from companion.referee.ruleset import Rules
from companion.referee.state import clock
from companion.referee.state.fight import RulesetFault
from companion.referee.state.record import Ended
from companion.referee.state.terms import Terms
from companion.store.journal import Journal, events_of
from companion.store.version_1 import KINDS
from parsers.events import MARK, Chat, Event, Roll
from parsers.reader import Reading

CLOSED_AFTER = 30 * clock.MINUTE  # That release closed a fight after so long a silence.
FIGHTS_AT_ONCE = 50
POSTED_WITHIN = 10 * clock.MINUTE


class _Place(Struct):
    since: float  # Of a log's files, those that were written since this time were read.


def import_version_1(journal: Journal, followed: Path, reading: Reading, terms: Terms) -> None:
    """Reads each log that version 1 had followed, and last of all the one that is followed now."""
    places = {Path(log).absolute(): place.since for log, place in journal.documents("Place", _Place).items()}
    old = OldJournal.within(journal, terms.prefix) or OldJournal([], [], terms.prefix)
    places.setdefault(followed.absolute(), 0)
    with journal.changing():
        for log in sorted(places, key=lambda log: (log == followed.absolute(), places[log])):
            try:
                _Importer(terms, old, journal, str(log)).read(FollowedLog(log, reading, from_start=True), places[log])
            except OSError:
                pass  # Of a log that is gone, only the EXP is left.
            except RulesetFault:  # It must not keep rollref from ever starting.
                logging.getLogger("rollref").exception("rollref could not take over all of %s", log)
        journal.remove_kinds(*KINDS)


class _Importer(OldEngine):
    def read(self, log: FollowedLog, since: float) -> None:
        assert self.saved
        self._posts: list[Chat] = []
        self.table.earnings = self
        earlier = set(self.journal.fights_in(self.saved.log))
        self.announce()  # Its rulings were given at the time.
        self.take((item for item in log.read() if not log.many or log.written >= since), log)
        self.reach_the_end()
        self.save(log.place())
        for stored in self.journal.fights(self.journal.fights_in(self.saved.log)):
            if stored.record.id not in earlier:
                self._settle(stored)

    def total(self, character: str, rules: Rules) -> Mapping[str, Any]:
        assert self.saved
        kept = self.old.earned_before(character, rules)
        return self.saved.total(character, rules) if kept is None else kept

    def players(self, character: str) -> set[str]:
        return self.journal.players(character)

    def _take(self, event: Roll | Chat, is_known: bool) -> None:
        for fight in list(islice(reversed(self.table.fights.values()), FIGHTS_AT_ONCE)):
            if not fight.bout.over and clock.between(fight.last_event, event) > CLOSED_AFTER:
                last = fight.last_event
                fight.make(Ended(event=Event(last.line, last.time, last.at, "", file=last.file)))
                self.table.touch(fight)
        if isinstance(event, Chat) and MARK in event.text:
            self._posts.append(event)
        super()._take(event, is_known)
        self.notices()

    def _settle(self, stored: StoredFight) -> None:
        """Gives a fight the EXP that was awarded for it, and removes it if its result may not be the one announced."""
        record, summary = stored.record, stored.summary
        entries = self.old.entries_of(record)
        for entry in entries:
            self.journal.refile_earnings(entry.character, f"version 1 {entry.key}", record.id)
        events = events_of(record)
        began, ended = events[0].at, events[-1].at
        posts = [post for post in self._posts if began <= post.at <= ended + POSTED_WITHIN]
        if not summary.winners or any(summary.result in post.text for post in posts):
            return
        is_no_guess = bool(entries) or any(isinstance(event, ConsoleEvent) for event in events)
        is_no_guess |= not isinstance(record.opening, Roll)
        is_told_otherwise = any(post.at >= ended for post in posts)
        if is_told_otherwise or not is_no_guess:
            self.journal.remove_fight(record.id, keep_earnings=bool(entries))
