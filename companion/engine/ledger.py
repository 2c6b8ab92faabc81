"""EXP from one evening to the next. A fight has one entry for each character, however often it is replayed."""

from collections.abc import Iterable
from typing import Any

import msgspec

from companion.engine.docket import Docket
from companion.referee.commands import Order
from companion.referee.fight import Fight
from companion.referee.figures import Figures
from companion.referee.memory import Memory
from companion.referee.moves import Entrant
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.referee.table import Table
from companion.store.journal import Entry, Journal
from parsers.events import Event

Rules = type[Bout[Any]]
MOST_CUES = 500


class Ledger(Memory):
    def __init__(self, journal: Journal, docket: Docket, roster: str, awards: bool) -> None:
        """An audit awards nothing, and may be of a fight from before the latest entries."""
        self.used: dict[str, Entry] = {}  # the entries that belong to this log
        self._journal, self._docket, self._roster, self._awards = journal, docket, roster, awards
        self._entries = journal.all(Entry)
        self._noted: set[str] = set()
        self._by_cue: dict[tuple[str, str, str], str] = {}
        self._history: dict[tuple[str, str], dict[str, None]] = {}  # by character and ruleset, the latest last
        for entry in self._entries.values():
            self._index(entry)

    @property
    def cue(self) -> str:
        return self._docket.latest

    def sheet(self, event: Event, character: str, rules: Rules) -> Figures | None:
        cue = (not isinstance(event, Order) and self._docket.cue_of(event.line)) or self._docket.latest
        entry = self._entries.get(self._by_cue.get((cue, character, rules.NAME), ""))
        if entry is None or self._roster not in ("", entry.roster):
            return None
        try:
            return msgspec.convert(entry.sheet, rules.SHEET)
        except (msgspec.ValidationError, Refusal):  # an export that was edited by hand
            return None

    def enter(self, event: Event, entrant: Entrant, rules: Rules) -> None:
        entrant.ticket, character = self._docket.latest, key(entrant.name)
        if entry := self._entries.get(_key(entrant.ticket, character, rules)):
            self.used[entry.key] = entry
            entrant.kept = _lasting(entrant.kept, rules, keep=False) | entry.before
        elif self._awards and rules.LASTING:
            entrant.kept = _lasting(entrant.kept, rules, keep=False) | self.earned(character, rules)

    def earned(self, character: str, rules: Rules) -> dict[str, Any]:
        keys = reversed(self._history.get((character, rules.NAME), {}))
        return next((self._entries[known].after for known in keys if known in self._entries), {})

    def note_changes(self, table: Table) -> None:
        self.note((fight for fight in table.changed if fight.rules.LASTING), table)
        table.changed.clear()

    def note(self, fights: Iterable[Fight], table: Table) -> None:
        """From now on, these fights keep the sheets that they began with."""
        for fight in sorted(fights, key=lambda fight: fight.number):
            rules, stands = fight.rules, fight.number in table.fights and fight.has_roll
            opening = self._docket.cue_of(fight.line) * fight.guessed
            rolled = [self._docket.cue_of(move.line) for move in fight.moves[-1:] if move.verb == "roll"]
            for fighter in {fighter.character: fighter for fighter in reversed(fight.bout.fighters)}.values():
                entrant, known = fighter.entrant, _key(fighter.entrant.ticket, fighter.character, rules)
                if not stands:
                    if known in self._noted:  # its rolls were taken back
                        self.used.pop(known, None)
                        self._journal.remove(Entry, known)
                    continue
                holder = self._by_cue.get((entrant.ticket, fighter.character, rules.NAME), known)
                if holder != known and holder in self._entries:
                    continue  # the reading began in the middle of a fight that has been awarded already
                cues = self._entries[known].cues if known in self._entries else [entrant.ticket, opening]
                cues = [*dict.fromkeys([*cues, *rolled])][:MOST_CUES]
                earned = _lasting(entrant.kept, rules), _lasting(fighter.keep(), rules)
                entry = Entry(known, cues, fighter.character, rules.NAME, self._roster, _plain(entrant.sheet), *earned)
                self.used[known] = entry
                self._noted.add(known)
                self._journal.put(entry)
                self._index(entry)

    def _index(self, entry: Entry) -> None:
        self._by_cue |= {(cue, entry.character, entry.rules): entry.key for cue in entry.cues if cue}
        self._history.setdefault((entry.character, entry.rules), {})[entry.key] = None


def _key(ticket: str, character: str, rules: Rules) -> str:
    return f"{ticket} {rules.NAME} {character}"


def _lasting(kept: Any, rules: Rules, keep: bool = True) -> dict[str, Any]:
    chosen = {name: value for name, value in kept.items() if (name in rules.LASTING) == keep}
    return _plain(chosen) if keep else chosen


def _plain(value: object) -> dict[str, Any]:
    """As it will read back."""
    return msgspec.json.decode(msgspec.json.encode(value), type=dict)
