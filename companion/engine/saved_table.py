"""This keeps the campaign's table in the journal, and brings it back after a restart."""

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from companion.engine import earning, replaying
from companion.engine.terms import rulesets_of
from companion.referee.features import EarnsExp
from companion.referee.output.summary import StoredFight, summary_of
from companion.referee.output.views import FINISHED_SHOWN
from companion.referee.ruleset import Rules
from companion.referee.state import seen_rolls
from companion.referee.state.brackets import Bracket
from companion.referee.state.carryover import Carryover
from companion.referee.state.fight import Fight
from companion.referee.state.loose import Loose, LooseRoll
from companion.referee.state.people import Known
from companion.referee.state.table import Between, Table
from companion.referee.state.terms import Terms
from companion.store.journal import NO_FIGHT, NO_FIGHT_BEFORE_START, Journal, decoded
from parsers.errors import BadInput
from parsers.events import Game, Roll

# These are the kinds of the journal's documents. A game has the log for its key, and a bracket its id.
GAME, BRACKET = "game", "bracket"
PEOPLE, CARRYOVER, LOOSE, OPEN_BRACKETS, LATEST_ROLLS = "people", "carryover", "loose", "brackets", "latest rolls"
TABLE = ""  # This is the key of the others, since there is one table whichever log is followed.


def carryover_in(journal: Journal) -> Carryover:
    return decoded(journal.document(CARRYOVER, TABLE), Carryover) or Carryover()


class _Saved(NamedTuple):
    """While none of this changes, a fight's summary stands, even if an update to its rules would word it otherwise."""

    moves: int
    running: bool
    unwitnessed: bool

    @classmethod
    def of(cls, fight: Fight) -> "_Saved":
        return cls(len(fight.record.moves), fight.running, fight.standing.unwitnessed)


class SavedTable:
    def __init__(self, journal: Journal, log: str) -> None:
        self.catching_up = True  # Nobody is given the rulings on what is being read.
        self._journal, self._log = journal, log
        self._table: Table | None = None
        self._fights: dict[str, _Saved] = {}
        self._ruled_live: set[str] = set()
        self._documents: dict[tuple[str, str], bytes] = {}

    @property
    def game(self) -> Game | None:
        return decoded(self._journal.document(GAME, self._log), Game)

    @property
    def fights_only_went_on(self) -> bool:
        """Says whether some fights have changed, and each is running and not new to the journal."""
        changed = self._table.changed if self._table else {}
        return bool(changed) and all(fight.id in self._fights and fight.running for fight in changed.values())

    def restore(self, terms: Terms, game: Game) -> Table:
        journal = self._journal
        between = Between(
            people=decoded(journal.document(PEOPLE, TABLE), Known) or Known(),
            carryover=carryover_in(journal),
            loose=decoded(journal.document(LOOSE, TABLE), Loose) or Loose(),
            brackets=decoded(journal.document(OPEN_BRACKETS, TABLE), dict[str, Bracket]) or {},
        )
        table = self._table = Table(terms, game, between, earnings=self)
        for fight_id in journal.latest_fights(FINISHED_SHOWN):
            stored = journal.fight(fight_id)
            if stored and not stored.record.standing.confirmed:  # An earlier release saved its guesses as fights.
                self._loosen(stored, table.loose)
            elif stored:
                try:
                    fight = replaying.fight_of(stored.record, rulesets_of(terms))
                except BadInput as error:
                    logging.getLogger("rollref").warning("%s: %s", stored.summary.title, error)
                    continue
                self.note_as_saved(fight)
                table.add(fight)
        recorded = {move.event.fingerprint for fight in table.running.values() for move in fight.record.moves}
        table.loose.remove(line for line in table.loose.lines if line.event.fingerprint in recorded)
        kept = decoded(journal.document(LATEST_ROLLS, TABLE), list[seen_rolls.KeptRoll]) or []
        table.seen_rolls.extend(seen_rolls.recalled(table.fights.values(), kept))
        return table

    def _loosen(self, stored: StoredFight, loose: Loose) -> None:
        """Turns an unconfirmed duel that is still going on into loose lines, and so into a proposal."""
        record = stored.record
        if not (stored.summary.over or record.standing.paused):
            rolls = {move.event.fingerprint: move.event for move in record.moves if isinstance(move.event, Roll)}
            loose.lines += map(LooseRoll, rolls.values())
            with self._journal.changing():
                self._journal.remove_fight(record.id)
                self._journal.put(LOOSE, TABLE, msgspec.json.encode(loose))

    def note_as_saved(self, fight: Fight) -> None:
        self._fights[fight.id] = _Saved.of(fight)
        if not fight.standing.before_start:
            self._ruled_live.add(fight.id)

    def total(self, character: str, rules: Rules) -> Mapping[str, Any]:
        self.save()
        return earning.total(self._journal, character, rules)

    def players(self, character: str) -> set[str]:
        self.save()
        return self._journal.players(character)

    def save(self, whole: bool = False) -> None:
        """Saves the fights that have changed and, with `whole`, all else."""
        table, journal = self._table, self._journal
        if table is None or not (whole or table.changed):
            return
        with journal.changing(is_in_the_log=True):
            for fight in table.changed.values():
                self._save_fight(fight)
            journal.add_lines(table.set_aside, NO_FIGHT_BEFORE_START if self.catching_up else NO_FIGHT)
            if whole:
                self._save_the_rest(table)
        table.changed.clear()
        table.set_aside.clear()
        if len(self._fights) > len(table.fights) + FINISHED_SHOWN:
            self._fights = {fight_id: saved for fight_id, saved in self._fights.items() if fight_id in table.fights}
            self._ruled_live &= table.fights.keys()

    def _save_fight(self, fight: Fight) -> None:
        earlier, now = self._fights.pop(fight.id, None), _Saved.of(fight)
        if not self.catching_up and now != earlier:
            self._ruled_live.add(fight.id)
        fight.standing.before_start = not (fight.running or fight.id in self._ruled_live)
        is_as_it_was = now == earlier and not fight.running
        summary = None if is_as_it_was else summary_of(fight, with_rulings=not fight.running)
        self._fights[fight.id] = now
        self._journal.save_fight(fight.record, summary, self._log, fight.running)
        if isinstance(fight.bout, EarnsExp) and not is_as_it_was:
            self._journal.save_earnings(fight.id, earning.earned_in(fight))

    def _save_the_rest(self, table: Table) -> None:
        journal, between = self._journal, table.between
        table.carry_over()
        parts = {PEOPLE: between.people, CARRYOVER: between.carryover, LOOSE: between.loose}
        documents = {(kind, TABLE): msgspec.json.encode(part) for kind, part in parts.items()}
        documents[LATEST_ROLLS, TABLE] = msgspec.json.encode(
            seen_rolls.to_keep(table.seen_rolls) if table.running else []
        )
        documents[OPEN_BRACKETS, TABLE] = msgspec.json.encode(between.brackets)
        documents[GAME, self._log] = msgspec.json.encode(table.game)
        documents |= {(BRACKET, bracket.id): msgspec.json.encode(bracket) for bracket in table.brackets[-10:]}
        for (kind, key), body in documents.items():
            if self._documents.get((kind, key)) != body:
                journal.put(kind, key, body)
        self._documents = documents
