"""The engine hands a log's lines to the referee, each line once, and keeps the journal in step."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, Protocol

from companion.engine import privacy, replaying
from companion.engine.known_lines import KnownLines
from companion.engine.saved_table import SavedTable
from companion.engine.terms import rulesets_of
from companion.referee.hearing.listening import words_to_listen_for
from companion.referee.hearing.referee import Referee
from companion.referee.moves import ConsoleEvent
from companion.referee.output.notices import Notice, Prompt
from companion.referee.output.summary import StoredFight
from companion.referee.output.views import TableView
from companion.referee.phrases import Phrase
from companion.referee.state.actions import Action, SetUp
from companion.referee.state.fight import Fight, RulesetFault
from companion.referee.state.table import Between, Table
from companion.referee.state.terms import Terms
from companion.referee.syntax import commands_in
from companion.store.database import is_damage
from companion.store.journal import NO_FIGHTS, PLACE, Journal, Line
from parsers.errors import BadInput
from parsers.events import PRIVATE, Chat, Event, Game, Renamed, Reported, Roll
from parsers.lines import NEARBY
from parsers.profile import Profile
from parsers.reader import Unread

MOST_UNSAVED = 200  # While a long stretch of log is read, its fights are saved in batches of this many.
MOST_HELD = 20_000  # lines that wait for later ones to show whether they are known
LOOKS_BACK = 40  # lines, for what was said just before a roll
SHORT_STRETCH = 500  # bytes of chat, which take less time to parse than to search
_logger = logging.getLogger("rollref")


class Source(Protocol):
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
        self.referee: Referee | None = None  # There is none until the log shows its game.
        self.faults: deque[Fault] = deque(maxlen=1000)
        self.from_journal: dict[str, StoredFight] = {}  # These fights were ruled before. It is empty with a `log`.
        self.on_known_line: Callable[[Event, Line], None] | None = None
        self.is_audit = False  # In an audit there is no owner to ask, and proposals that lapse are kept.
        self._live = False
        self._set_up: tuple[SetUp, ConsoleEvent] | None = None  # This waits until there is a referee.
        self._log, self._known = log or "", KnownLines(self.journal if log is not None else Journal(), log or "")
        self._held: list[Roll | Chat] = []
        self._retells = log is None and self.journal.has_lines  # Fights that were ruled before come from the journal.
        self.saved = SavedTable(self.journal, log) if log is not None else None
        self._profile: Profile | None = None
        self._owner: str | None = None
        self._now = Event(0, None, 0.0, "")
        self._unread: deque[Unread] = deque(maxlen=100)  # These are the latest stretches that were passed over.
        self._lately: deque[Unread | Chat] = deque(maxlen=LOOKS_BACK)  # This is the latest chat, parsed or not.
        self._arriving: dict[str, tuple[Fight, Event]] = {}  # Each takes its seats once the log has passed that line.
        if self.saved and (game := self.saved.game):
            self._open_table(game)

    @property
    def table(self) -> Table | None:
        return self.referee.table if self.referee else None

    def announce(self, live: bool = True) -> None:
        """Turns notices on or off. They are off at first, since nobody wants the rulings on a log's past."""
        self._live, self._known.catching_up = live, not live
        if self.referee:
            self.referee.announcer.live = live
            self.referee.table.trials.clear()
        if self.saved:
            self.saved.catching_up = not live

    def agree(self, terms: Terms) -> None:
        """Takes new terms, which count from the next fight."""
        self.terms = terms
        if self.table:
            self.table.agree(terms)

    def take(self, items: Iterable[Event | Unread], source: Source) -> int:
        """Referees what has been read from a log, and returns how many rolls and commands that held."""
        count = 0
        for item in items:
            if source.profile is not self._profile or source.owner != self._owner:
                self._take_the_held()
                self.turn_to(source)
            assert self.referee
            if type(item) is Roll:
                count += 1
                self._sift(self.referee, item)
            elif isinstance(item, Chat):
                count += 1
                self._lately.append(item)
                if self._unread and self._has_command(item):
                    self._note_speakers(self.referee)
                self._sift(self.referee, item)
            elif isinstance(item, Unread):
                self._lately.append(item)
                self._take_chat(self.referee, item)
            elif isinstance(item, Reported):
                self._take_the_held()
                self.referee.table.people.take_report(item)
            elif isinstance(item, Renamed) and not self._known.is_past(item):
                self._take_the_held()
                self.referee.take(item)
        self._take_the_held()
        self.turn_to(source)
        return count

    def turn_to(self, source: Source) -> None:
        """Takes the game and the owner from a log. Fights go on from one file into the next."""
        if source.profile is None or (source.profile is self._profile and source.owner == self._owner):
            return
        self._profile, self._owner = source.profile, source.owner
        table = self.table or self._open_table(source.profile.game)
        table.game = source.profile.game
        table.people.take_owner(source.owner)

    def expect(self, game: Game) -> None:
        """Opens the table before the log has shown its game, so that a host can begin while it is still empty."""
        if self.referee is None:
            self._open_table(game)

    def reach_the_end(self) -> None:
        """Says that the log has no more for now, so whatever was waiting for a later line is due."""
        if self.referee:
            self._seat_arrivals(self.referee.table, now=None)

    def act(self, action: Action, event: ConsoleEvent) -> str:
        """Carries out an action from the console. It returns the reason if the action is refused, and otherwise ""."""
        if self.referee is None and isinstance(action, SetUp):  # The test roll may be the log's first line.
            self._set_up = action, event
            return ""
        if self.referee is None:
            return "The log is empty so far. Say something in the game first."
        self._note_speakers(self.referee)
        try:
            return self.referee.act(action, event)
        except Exception as error:
            self._report(self.referee, error, event)
            return self.terms.words.text(Phrase("fault"))

    def notices(self) -> list[Notice]:
        return self.referee.notices() if self.referee else []

    def view(self) -> TableView:
        if self.referee is None:
            return TableView()
        self._note_speakers(self.referee)
        return self.referee.view()

    def fight_from_journal(self, fight_id: str) -> Fight | None:
        """Returns a fight that was ruled before, if its rules could replay it."""
        if fight_id in self._arriving:
            return self._arriving[fight_id][0]
        return self.table.fights.get(fight_id) if self.table else None

    def save(self, place: bytes | None = None, is_in_the_log: bool = True) -> None:
        """Saves the table, with the place that has been reached in the log."""
        if self.saved and self.table:
            with self.journal.changing(is_in_the_log):
                self.saved.save(whole=True)
                self._known.save()
                if place:
                    self.journal.put(PLACE, self._log, place)
            self.table.forget_the_oldest()

    def save_one_roll(self) -> bool:
        """Saves only the fights, which is quicker, if one line has only taken them on. It says whether that was so."""
        if not (self.saved and self.saved.fights_only_went_on and self._known.unsaved_rolls_and_commands <= 1):
            return False
        with self.journal.changing(is_in_the_log=True):
            self.saved.save()
            self._known.save()
        return True

    def _open_table(self, game: Game) -> Table:
        table = self.saved.restore(self.terms, game) if self.saved else Table(self.terms, game, Between())
        table.is_audit, table.earlier_chat = self.is_audit, self._earlier_chat
        self.referee = Referee(table)
        self.referee.announcer.live = self._live
        if self._set_up:
            self.referee.act(*self._set_up)
        return table

    def _take_chat(self, referee: Referee, chat: Unread) -> None:
        """Only the plain chat that could matter is parsed. Each line that does can change which of the rest could."""
        table = referee.table
        if self._known.is_past(chat):
            return
        if self._held:  # A stretch cannot be parsed later.
            for event in chat.events():
                if isinstance(event, Roll | Chat):
                    self._sift(referee, event)
            return
        words = words_to_listen_for(table, self._now)
        if words and chat.size < SHORT_STRETCH:
            words = None
        while words is None or words:
            for count, event in enumerate(chat.events(words), 1):
                if isinstance(event, Roll | Chat):
                    self._sift(referee, event)
                if (words or count % 200 == 0) and (wanted := words_to_listen_for(table, event)) != words:
                    if words:
                        self._unread.append(chat)
                    words, chat = wanted, chat.after(event.line)
                    break
            else:
                break
        if words is not None:
            self._unread.append(chat)
            if (
                (table.running or table.unwitnessed or table.loose.lines)
                and not self._held
                and (last := chat.last_event())
            ):
                self._now = last
                referee.let_time_pass(last)

    def _earlier_chat(self, event: Event, words: Collection[str], after: Event | None) -> list[Chat]:
        """Gives the open chat with one of these words in it, among the lines just before this one."""
        first = after.line if after and after.file == event.file and after.line < event.line else 0
        wanted, found = range(max(first, event.line - LOOKS_BACK), event.line), list[Event]()
        folded = [word.casefold() for word in words]
        for chat in (each for each in reversed(self._lately) if each.file == event.file):
            if (chat.last_line if isinstance(chat, Unread) else chat.line) < wanted.start:
                break
            if isinstance(chat, Unread):
                found[:0] = chat.glance_at(wanted, words)
            elif chat.line in wanted and any(map(f"{chat.who} {chat.text}".casefold().__contains__, folded)):
                found.insert(0, chat)
        return [each for each in found if type(each) is Chat and each.channel not in (*PRIVATE, "public")]

    def _has_command(self, chat: Chat) -> bool:
        return bool(commands_in(chat.text, self.terms.prefix, is_emote=chat.channel == "emote"))

    def _note_speakers(self, referee: Referee) -> None:
        """A command may name anyone who has spoken lately, so only now is it worth finding out who has."""
        nearby, size = [], 0
        while self._unread and size < NEARBY:
            nearby.append(self._unread.pop())
            size += nearby[-1].size
        self._unread.clear()
        for stretch in reversed(nearby):
            referee.note_speakers(stretch.speakers(), self._now)

    def _sift(self, referee: Referee, event: Roll | Chat) -> None:
        """Referees a line unless it is known. If only later lines can tell, it waits for those that have landed."""
        if not self.saved:
            self._take(referee, event, is_known=False)
        elif self._held or self._known.is_doubtful(event):
            self._held.append(event)
            if len(self._held) >= MOST_HELD:
                self._take_the_held()
        else:
            self._take(referee, event, self._known.is_known(event))
            self._save_if_due(referee.table)

    def _take_the_held(self) -> None:
        if self._held and self.referee:
            held, self._held = self._held, []
            for event, is_known in zip(held, self._known.sort(held), strict=True):
                self._take(self.referee, event, is_known)
            self._save_if_due(self.referee.table)

    def _save_if_due(self, table: Table) -> None:
        if self.saved and (len(table.changed) > MOST_UNSAVED or self._known.unsaved > MOST_HELD):
            self.save()

    def _take(self, referee: Referee, event: Roll | Chat, is_known: bool) -> None:
        self._now = event
        private = None
        if isinstance(event, Chat) and event.channel in PRIVATE:
            if (private := privacy.commands_of(event, self.terms.prefix)) is None:
                return
            event = private
        if is_known or (self._retells and self._was_ruled_on(referee.table, event)):
            referee.pass_over(event)
            return
        try:
            referee.take(event)
        except Exception as error:  # No line may end everyone's evening.
            self._report(referee, error, event)
        if private and self.saved:
            private.text = ""  # Whatever has kept the line has this very object.

    def _was_ruled_on(self, table: Table, event: Event) -> bool:
        """Says whether a line has been ruled on before. If so, its fight comes to the table as the journal has it."""
        lines = self.journal.ruled_on(event)
        if not lines and self._arriving:
            self._seat_arrivals(table, event)
        for line in lines:
            if not (line.fight in NO_FIGHTS or line.fight in table.fights):
                self._fetch(line.fight)
            if self.on_known_line:
                self.on_known_line(event, line)
            if line.fight in self._arriving and self._arriving[line.fight][1].fingerprint == line.stands_for:
                table.begin(self._arriving.pop(line.fight)[0])
        return bool(lines)

    def _fetch(self, fight_id: str) -> None:
        if fight_id in self.from_journal or (stored := self.journal.fight(fight_id)) is None:
            return
        self.from_journal[fight_id] = stored
        try:
            fight = replaying.fight_of(stored.record, rulesets_of(self.terms))
        except BadInput as error:  # Its summary stands, but nothing more can happen in it.
            _logger.warning("%s: %s", stored.summary.title, error)
            return
        events = [fight.record.opening, *(move.event for move in fight.record.moves)]
        self._arriving[fight_id] = fight, next((e for e in reversed(events) if isinstance(e, Roll | Chat)), events[0])

    def _seat_arrivals(self, table: Table, now: Event | None) -> None:
        for fight_id, (_, last) in list(self._arriving.items()):
            if now is None or now.at > last.at:
                table.begin(self._arriving.pop(fight_id)[0])

    def _report(self, referee: Referee, error: Exception, event: Event) -> None:
        if is_damage(error):  # The line is refereed once the journal has been mended.
            raise error
        fight = error.fight if isinstance(error, RulesetFault) else None
        self.faults.append(Fault(event, fight))
        culprit = f"the rules called {fight.rules.NAME}" if fight else "rollref"
        _logger.error("%s, line %d: %s could not rule on this line", event.file, event.line, culprit, exc_info=error)
        if self._live and not isinstance(event, ConsoleEvent):
            said = self.terms.words.text(Phrase("fault"))
            referee.announcer.notices.append(Prompt(event, said, fight.id if fight else "", for_owner=bool(fight)))
