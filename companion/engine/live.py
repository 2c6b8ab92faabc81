"""This referees one growing log. It has no thread of its own."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from companion.engine import past
from companion.engine.engine import Engine
from companion.engine.news import Listener, LogStatus, News, Ready
from companion.follow.followed_log import FollowedLog
from companion.referee.moves import ConsoleEvent
from companion.referee.names import key
from companion.referee.output.notices import Notice, Paste
from companion.referee.state.actions import Action
from companion.referee.state.table import PAUSES_AFTER
from companion.referee.state.terms import Terms
from companion.store.journal import PLACE, Journal
from parsers.errors import unreadable
from parsers.events import Event
from parsers.reader import Reading, Unread

LATE = "The game writes its log in blocks, so rulings come late. Install the addon, or referee copied chat."
UNNAMED_HOST = "(host)"  # No player can be called this.
# What nobody has been told of is saved within so many seconds. Until then, a restart reads those lines again.
SAVED_WITHIN, CHAT_SAVED_WITHIN = 1, 30


class Live:
    def __init__(
        self, target: Path, reading: Reading, terms: Terms, journal: Journal, tell: Listener, has_clipboard: bool = True
    ) -> None:
        self.name = str(target.absolute())  # The journal knows the log by this.
        self.engine = Engine(terms, journal, self.name)
        self._place: bytes | None = journal.document(PLACE, self.name)
        self.log = FollowedLog(target, reading, self._place)
        self.status = LogStatus()
        self.changes = 0  # This goes up whenever there may be something new to show.
        self._reading, self._tell, self._has_clipboard = reading, tell, has_clipboard
        self._is_reading = False
        self._saved_at, self._saved_line, self._has_unsaved_play = time.monotonic(), -1, False

    @property
    def idle(self) -> float:
        """Gives the seconds since the log was written to."""
        return max(0.0, time.time() - self.log.written)

    @property
    def fighting(self) -> bool:
        return bool(self.engine.table.running) and self.idle < PAUSES_AFTER

    @property
    def owner_fights(self) -> bool:
        table = self.engine.table
        return bool(table.owner and table.running_seat(key(table.owner)))

    def catch_up(self, from_start: bool = False, live_from: str = "") -> None:
        """Reads what the log has gained since the last run. None of that is announced, before the line `live_from`."""
        if from_start and self._place is None:
            self.log = FollowedLog(self.log.target, self._reading, from_start=True)
        try:
            self._take_new_lines(look_round=True, live_from=live_from)
            self.save()
        finally:
            self.engine.announce(self._has_clipboard)
        self._tell([Ready()])
        if from_start and self.status.state == "following":
            end, engine = self.log.end(), self.engine
            for notices in past.notices_of(self.log.target, self._reading, engine.terms, engine.journal, end):
                self._tell([*notices])
        if self.status != LogStatus():
            self._tell([self.status])
        if live_from:
            self.read()

    def read(self, look_round: bool = False) -> None:
        """Rules on whatever has landed in the log."""
        status = self.status
        if self._take_new_lines(look_round):
            self._has_unsaved_play = True
            self.changes += 1
        if (notices := self.engine.notices()) or self.engine.table.changed:
            self._save_and_tell(notices)
        if self._is_save_due():
            self.save()
        if self.status != status:
            self.changes += 1
            self._tell([self.status])

    def act(self, action: Action) -> str:
        """Carries out an action from the console. It returns the reason if the action is refused, and otherwise ""."""
        self.read()
        end = self.log.end()
        event = ConsoleEvent(
            line=end.line,
            time=end.time,
            at=end.at + (self.idle if end.time and self.log.written else 0),
            who=self.engine.table.owner or UNNAMED_HOST,
            file=end.file,
            fingerprint=f"console {os.urandom(8).hex()}",
        )
        refusal = self.engine.act(action, event)
        self._save_and_tell(self.engine.notices(), is_in_the_log=False)
        return refusal

    def agree(self, terms: Terms, reading: Reading) -> None:
        """Takes new terms. The lines that have landed by now are still ruled under the old ones."""
        self.read()
        self._reading = reading
        self.log.set_reading(reading)
        self.engine.agree(terms)
        self.engine.turn_to(self.log)
        self.changes += 1

    def close(self) -> None:
        """If Ctrl+C has cut a read short, nothing more is saved, and the next start reads those lines again."""
        if not self._is_reading:
            self.save()

    def _take_new_lines(self, look_round: bool, live_from: str = "") -> int:
        log, found, self._is_reading = self.log, 0, True
        try:
            items = log.read(look_round)
            found = self.engine.take(self._announcing(items, live_from) if live_from else items, log)
        except FileNotFoundError:
            language = self.engine.terms.language
            waiting = language.tr("Waiting for {log}. Turn the game's logging on, or check the name.", log=log.target)
            self.status = LogStatus("waiting", waiting)
        except OSError as error:
            self.status = LogStatus("trouble", str(unreadable(log.target, error)))
        else:
            self.status = self._status_of_reading()
        self.engine.reach_the_end()
        self._is_reading = False
        return found

    def _announcing(self, items: Iterator[Event | Unread], first: str) -> Iterator[Event | Unread]:
        for item in items:
            if isinstance(item, Event) and item.quote == first:
                self.engine.announce(self._has_clipboard)
            yield item

    def _status_of_reading(self) -> LogStatus:
        log = self.log
        if log.problem and not (log.many and log.profile):  # A folder may hold other files.
            return LogStatus("trouble", log.problem)
        remarks = [self.engine.journal.trouble, LATE if log.late else "", *self.engine.terms.problems, *log.warnings]
        return LogStatus("following", next(filter(None, remarks), ""))

    def _save_and_tell(self, notices: list[Notice], is_in_the_log: bool = True) -> None:
        """The clipboard does not wait for the disk. Nothing else is told until a restart could not lose it."""
        pastes: list[News] = [notice for notice in notices if isinstance(notice, Paste)]
        rest: list[News] = [notice for notice in notices if not isinstance(notice, Paste)]
        if pastes:
            self._tell(pastes)
        if not (is_in_the_log and self.engine.saved and self.engine.saved.save_one_roll()):
            self.save(is_in_the_log)
        self.changes += 1
        if rest:
            self._tell(rest)

    def save(self, is_in_the_log: bool = True) -> None:
        self.engine.save(self.log.place(), is_in_the_log)
        self._saved_at, self._saved_line, self._has_unsaved_play = time.monotonic(), self.log.end().line, False

    def _is_save_due(self) -> bool:
        age = time.monotonic() - self._saved_at
        if self._has_unsaved_play:
            return age > SAVED_WITHIN
        return age > CHAT_SAVED_WITHIN and self.log.end().line != self._saved_line
