"""The engine hands a log's lines to the referee, each line once, and keeps the journal in step."""

import logging
from collections import deque
from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol

from companion.engine import privacy
from companion.engine.ruled_before import RuledBefore
from companion.engine.saved_table import NO_GAME, SavedTable
from companion.referee.hearing.listening import words_to_listen_for
from companion.referee.hearing.referee import Referee
from companion.referee.moves import ConsoleEvent
from companion.referee.output.notices import Notice, Prompt
from companion.referee.output.views import TableView
from companion.referee.phrases import Phrase
from companion.referee.state.actions import Action, SetUp
from companion.referee.state.fight import Fight, RulesetFault
from companion.referee.state.table import Between, Table
from companion.referee.state.terms import Terms
from companion.referee.syntax import commands_in
from companion.store.database import is_damage
from companion.store.journal import Journal
from parsers.events import PRIVATE, Chat, Event, Game, Renamed, Reported, Roll
from parsers.lines import NEARBY
from parsers.profile import Profile
from parsers.reader import Unread

LOOKS_BACK = 40  # lines, for what was said just before a roll


class LogSource(Protocol):
    """This reads a log, and knows by each item whose log it is, and of which game."""

    @property
    def profile(self) -> Profile | None: ...

    @property
    def owner(self) -> str | None: ...


class Fault(NamedTuple):
    """rollref, or a ruleset, failed on this line. The fight is as it was before it."""

    event: Event
    fight: Fight | None


class Engine:
    def __init__(self, terms: Terms, journal: Journal | None = None, log: str | None = None) -> None:
        """With the `log` that is followed, the table is kept in the journal. With none, the journal is only read."""
        self.terms, self.journal = terms, journal or Journal()
        self.saved = SavedTable(self.journal, log, terms) if log is not None else None
        self.table = self.saved.table if self.saved else Table(terms, NO_GAME, Between())
        self.table.earlier_chat = self._earlier_chat
        self.referee = Referee(self.table)
        self.faults: deque[Fault] = deque(maxlen=1000)
        self.ruled_before = RuledBefore(self.journal, self.table)  # It stays empty with a `log`.
        self._retells = log is None and self.journal.has_lines
        self._profile: Profile | None = None
        self._owner: str | None = None
        self._now = Event(0, None, 0.0, "")
        self._unread: deque[Unread] = deque(maxlen=100)  # These are the latest stretches that were passed over.
        self._lately: deque[Unread | Chat] = deque(maxlen=LOOKS_BACK)  # This is the latest chat, parsed or not.

    @property
    def game(self) -> Game | None:
        """There is none until the log has shown its game. Until then, nothing is shown or saved."""
        return None if self.table.game is NO_GAME else self.table.game

    def announce(self, has_clipboard: bool = True) -> None:
        """Turns notices on. They are off at first, since nobody wants the rulings on a log's past."""
        self.referee.announcer.live, self.referee.announcer.has_clipboard = True, has_clipboard
        self.table.worked_out.clear()
        if self.saved:
            self.saved.known.catching_up = False

    def agree(self, terms: Terms) -> None:
        """Takes new terms, which count from the next fight."""
        self.terms = terms
        self.table.agree(terms)

    def take(self, items: Iterable[Event | Unread], source: LogSource) -> int:
        """Referees what has been read from a log, and returns how many rolls and commands that held."""
        count = 0
        for item in items:
            if source.profile is not self._profile or source.owner != self._owner:
                self._take_the_held()
                self.turn_to(source)
            if type(item) is Roll:
                count += 1
                self._sift(item)
            elif isinstance(item, Chat):
                count += 1
                self._lately.append(item)
                if self._unread and self._has_command(item):
                    self._note_speakers()
                self._sift(item)
            elif isinstance(item, Unread):
                self._lately.append(item)
                self._take_chat(item)
            elif isinstance(item, Reported):
                self._take_the_held()
                self.table.people.take_report(item)
            elif isinstance(item, Renamed) and not self._is_past(item):
                self._take_the_held()
                self.referee.take(item)
        self._take_the_held()
        self.turn_to(source)
        return count

    def turn_to(self, source: LogSource) -> None:
        """Takes the game and the owner from a log. Fights go on from one file into the next."""
        if source.profile is None or (source.profile is self._profile and source.owner == self._owner):
            return
        self._profile, self._owner = source.profile, source.owner
        self.play_in(source.profile.game)
        self.table.people.take_owner(source.owner)

    def play_in(self, game: Game) -> None:
        """If this is called before the log has shown its game, a host can begin while the log is still empty."""
        self.table.game = game
        self.table.people.take_game(game)

    def reach_the_end(self) -> None:
        """Says that the log has no more for now, so whatever was waiting for a later line is due."""
        self.ruled_before.seat_arrivals()

    def finish(self) -> None:
        """Says that no more lines will come, as at the end of an audit."""
        self.reach_the_end()
        try:
            self.referee.finish()
        except Exception as error:  # What has been ruled so far is still reported.
            self._report(error, self._now)

    def act(self, action: Action, event: ConsoleEvent) -> str:
        """Carries out an action from the console. It returns the reason if the action is refused, and otherwise ""."""
        if not (self.game or isinstance(action, SetUp)):  # The test roll may be the log's first line.
            return "The log is empty so far. Say something in the game first."
        self._note_speakers()
        try:
            return self.referee.act(action, event)
        except Exception as error:
            self._report(error, event)
            return self.terms.words.text(Phrase("fault"))

    def notices(self) -> list[Notice]:
        return self.referee.notices()

    def view(self) -> TableView:
        self._note_speakers()
        return self.referee.view() if self.game else TableView()

    def save(self, place: bytes | None = None, is_in_the_log: bool = True) -> None:
        """Saves the table, with the place that has been reached in the log."""
        if self.saved and self.game:
            self.saved.save(place, is_in_the_log)

    def _is_past(self, item: Event | Unread) -> bool:
        return self.saved is not None and self.saved.known.is_past(item)

    @property
    def _is_holding(self) -> bool:
        return self.saved is not None and bool(self.saved.known.held)

    def _take_chat(self, chat: Unread) -> None:
        """Only the plain chat that could matter is parsed. Each line that does can change which of the rest could."""
        if self._is_past(chat):
            return
        table, is_holding = self.table, self._is_holding  # A stretch cannot be parsed later, when lines are let go.
        words = None if is_holding else words_to_listen_for(table, self._now)
        if words and chat.is_short:
            words = None
        while words is None or words:
            for count, event in enumerate(chat.events(words), 1):
                if isinstance(event, Roll | Chat):
                    self._sift(event)
                may_change = not is_holding and (words or count % 200 == 0)
                if may_change and (wanted := words_to_listen_for(table, event)) != words:
                    if words:
                        self._unread.append(chat)
                    words, chat = wanted, chat.after(event.line)
                    break
            else:
                break
        if words is not None:
            self._unread.append(chat)
            does_time_matter = (table.running or table.unwitnessed or table.loose.lines) and not self._is_holding
            if does_time_matter and (last := chat.last_event()):
                self._now = last
                self.referee.let_time_pass(last)

    def _earlier_chat(self, event: Event, words: Collection[str], after: Event | None, ranked: bool) -> list[Chat]:
        """Gives the open chat just before this line that has one of these words or, with `ranked`, a leader's rank."""
        first = after.line if after and after.file == event.file and after.line < event.line else 0
        wanted, found = range(max(first, event.line - LOOKS_BACK), event.line), list[Event]()
        signs = [*words, *self._profile.rank_of] if ranked and self._profile else words
        for chat in (each for each in reversed(self._lately) if each.file == event.file):
            if (chat.last_line if isinstance(chat, Unread) else chat.line) < wanted.start:
                break
            if isinstance(chat, Unread):
                found[:0] = chat.glance_at(wanted, signs)
            elif chat.line in wanted:
                has_a_word = any(map(f"{chat.who} {chat.text}".casefold().__contains__, map(str.casefold, words)))
                found[:0] = [chat] if has_a_word or (ranked and chat.rank) else []
        return [each for each in found if type(each) is Chat and each.channel not in (*PRIVATE, "public")]

    def _has_command(self, chat: Chat) -> bool:
        return bool(commands_in(chat.text, self.terms.prefix, is_emote=chat.channel == "emote"))

    def _note_speakers(self) -> None:
        """A command may name anyone who has spoken lately, so only now is it worth finding out who has."""
        nearby, size = [], 0
        while self._unread and size < NEARBY:
            nearby.append(self._unread.pop())
            size += nearby[-1].size
        self._unread.clear()
        for stretch in reversed(nearby):
            self.referee.note_speakers(stretch.speakers(), self._now)

    def _sift(self, event: Roll | Chat) -> None:
        """Referees a line unless it is known. If only later lines can tell, it waits for those that have landed."""
        if self.saved:
            self._take_sifted(self.saved.known.sift(event))
        else:
            self._take(event, is_known=False)

    def _take_the_held(self) -> None:
        if self.saved and self.saved.known.held:
            self._take_sifted(self.saved.known.release())

    def _take_sifted(self, lines: list[tuple[Roll | Chat, bool]]) -> None:
        for event, is_known in lines:
            self._take(event, is_known)
        if self.saved and self.saved.is_far_behind:
            self.save()

    def _take(self, event: Roll | Chat, is_known: bool) -> None:
        self._now = event
        private = None
        if isinstance(event, Chat) and event.channel in PRIVATE:
            if (private := privacy.commands_of(event, self.terms)) is None:
                return
            event = private
        if is_known or (self._retells and self.ruled_before.has(event)):
            self.referee.pass_over(event)
            return
        try:
            self.referee.take(event)
        except Exception as error:  # No line may end everyone's evening.
            self._report(error, event)
        if private and self.saved:
            private.text = ""  # Whatever has kept the line has this very object.

    def _report(self, error: Exception, event: Event) -> None:
        if is_damage(error):  # The line is refereed once the journal has been mended.
            raise error
        fight = error.fight if isinstance(error, RulesetFault) else None
        self.faults.append(Fault(event, fight))
        culprit = f"the rules called {fight.rules.NAME}" if fight else "rollref"
        failure = f"{event.file}, line {event.line}: {culprit} could not rule on this line"
        logging.getLogger("rollref").error(failure, exc_info=error)
        if self.referee.announcer.live and not isinstance(event, ConsoleEvent):
            said = self.terms.words.text(Phrase("fault"))
            self.referee.announcer.notices.append(Prompt(event, said, fight.id if fight else "", for_owner=bool(fight)))
