"""This keeps the campaign's table in the journal, and brings it back after a restart."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from msgspec.structs import asdict, fields

from companion.engine import earning, replaying
from companion.engine.known_lines import KnownLines
from companion.referee import messages
from companion.referee.messages import Message
from companion.referee.output.summary import StoredFight, summary_of
from companion.referee.output.views import FINISHED_SHOWN
from companion.referee.ruleset import Rules
from companion.referee.state import seen_rolls
from companion.referee.state.fight import Fight
from companion.referee.state.loose import Loose, LooseRoll
from companion.referee.state.table import Between, Table
from companion.referee.state.terms import Terms
from companion.store.journal import NO_FIGHT, NO_FIGHT_BEFORE_START, PLACE, Journal
from parsers.events import Game, Roll

# These are kinds of the journal's documents. A game has the log for its key, and a bracket its id.
GAME, BRACKET, LATEST_ROLLS, PIECES = "game", "bracket", "latest rolls", "pieces"
PEOPLE, CARRYOVER, LOOSE, OPEN_BRACKETS = "people", "carryover", "loose", "brackets"  # These are `Between`'s fields.
MOST_UNSAVED = 200  # While a long stretch of log is read, its fights are saved in batches of this many.
NO_GAME = Game(255, "")  # A table has this until its log shows which game it is of.


class _Progress(NamedTuple):
    """While none of this changes, a fight's summary stands, even if an update to its rules would word it otherwise."""

    moves: int
    running: bool
    unwitnessed: bool

    @classmethod
    def of(cls, fight: Fight) -> "_Progress":
        return cls(len(fight.record.moves), fight.running, fight.situation.unwitnessed)


class SavedTable:
    """A save is always of the table as it stands between two lines, with the note that those lines are known."""

    def __init__(self, journal: Journal, log: str, terms: Terms) -> None:
        parts = {part.name: journal.load(part.name, part.type) for part in fields(Between)}
        between = Between(**{name: part for name, part in parts.items() if part is not None})
        self.table = Table(terms, journal.load(GAME, Game, log) or NO_GAME, between, earnings=self)
        self.log, self.known = log, KnownLines(journal, log)
        self._journal = journal
        self._saved = WeakKeyDictionary[Fight, _Progress]()
        self._ruled_live = WeakSet[Fight]()  # Somebody has been given their rulings.
        self._restore_the_fights()
        self.table.messages = journal.load(PIECES, dict[str, Message]) or {}
        self._only_moves_saved = dict(self.table.running)  # The journal may lack their summaries and their EXP.

    @property
    def is_far_behind(self) -> bool:
        return len(self.table.changed) > MOST_UNSAVED or self.known.is_far_ahead

    def _restore_the_fights(self) -> None:
        table, journal = self.table, self._journal
        for stored in journal.fights(journal.latest_fights(FINISHED_SHOWN)):
            if not stored.record.situation.confirmed:  # An earlier release saved its guesses as fights.
                self._loosen(stored, table.loose)
            elif fight := replaying.fight_if_possible(stored, table.terms):
                self._saved[fight] = _Progress.of(fight)
                table.add(fight)
        self._ruled_live.update(fight for fight in table.fights.values() if not fight.situation.before_start)
        recorded = {move.event.fingerprint for fight in table.running.values() for move in fight.record.moves}
        table.loose.remove(line for line in table.loose.lines if line.event.fingerprint in recorded)
        if table.loose.lines:  # Until the next line comes, their proposals stand as they did.
            table.now = table.loose.lines[-1].event
        kept = journal.load(LATEST_ROLLS, list[seen_rolls.KeptRoll]) or []
        table.seen_rolls.extend(seen_rolls.recalled(table.fights.values(), kept))

    def _loosen(self, stored: StoredFight, loose: Loose) -> None:
        """Turns an unconfirmed duel that is still going on into loose lines, and so into a proposal."""
        record = stored.record
        if not (stored.summary.over or record.situation.paused):
            rolls = {move.event.fingerprint: move.event for move in record.moves if isinstance(move.event, Roll)}
            loose.lines += map(LooseRoll, rolls.values())
            with self._journal.changing():
                self._journal.remove_fight(record.id)
                self._journal.keep(LOOSE, loose)

    def total(self, character: str, rules: Rules) -> Mapping[str, Any]:
        return earning.total(self._journal, character, rules, self._unsaved_fights_of(character))

    def players(self, character: str) -> set[str]:
        earned = (each for fight in self._unsaved_fights_of(character) for each in earning.earned_in(fight))
        return self._journal.players(character).union(*(each.players for each in earned if each.character == character))

    def save_one_roll(self) -> bool:
        """Saves only new moves, which is quick, if one roll has only taken running fights on. It says if that was so.

        A restart then reads on from an earlier place in the log, and passes over the lines that are known.
        """
        changed = self.table.changed.values()
        went_on = all(fight.running and fight in self._saved and self._saved[fight].running for fight in changed)
        if not (changed and went_on and self.known.is_one_roll_ahead):
            return False
        with self._journal.changing(is_in_the_log=True):
            for fight in changed:
                self._journal.save_fight(fight.record, None, self.log, running=True)
            self._only_moves_saved |= self.table.changed
            self._save_the_lines()
        return True

    def save(self, place: bytes | None, is_in_the_log: bool) -> None:
        """Saves all that has changed, with the place that has been reached in the log."""
        table, journal = self.table, self._journal
        table.carry_over()
        with journal.changing(is_in_the_log):
            for fight in (self._only_moves_saved | table.changed).values():
                self._save_fight(fight)
            self._only_moves_saved.clear()
            self._save_the_lines()
            for kind, part in asdict(table.between).items():
                journal.keep(kind, part)
            journal.keep(LATEST_ROLLS, seen_rolls.to_keep(table.seen_rolls) if table.running else [])
            journal.keep(PIECES, messages.still_arriving(table.messages, table.now))
            journal.keep(GAME, table.game, self.log)
            for bracket in table.brackets[-10:]:
                journal.keep(BRACKET, bracket, bracket.id)
            if place:
                journal.put(PLACE, self.log, place)
        table.forget_the_oldest()

    def _save_the_lines(self) -> None:
        self._journal.add_lines(self.table.set_aside, NO_FIGHT_BEFORE_START if self.known.catching_up else NO_FIGHT)
        self.known.save()
        self.table.changed.clear()
        self.table.set_aside.clear()

    def _save_fight(self, fight: Fight) -> None:
        if not self.known.catching_up and self._saved.get(fight) != _Progress.of(fight):
            self._ruled_live.add(fight)
        fight.situation.before_start = not (fight.running or fight in self._ruled_live)
        summary = None if self._is_as_it_ended(fight) else summary_of(fight, with_rulings=not fight.running)
        self._journal.save_fight(fight.record, summary, self.log, fight.running)
        if summary:
            self._journal.save_earnings(fight.id, earning.earned_in(fight))
        self._saved[fight] = _Progress.of(fight)

    def _is_as_it_ended(self, fight: Fight) -> bool:
        return not fight.running and self._saved.get(fight) == _Progress.of(fight)

    def _unsaved_fights_of(self, character: str) -> Iterator[Fight]:
        for fight in (self._only_moves_saved | self.table.changed).values():
            if any(each.character == character for each in fight.bout.fighters) and not self._is_as_it_ended(fight):
                yield fight
