"""A log that is only read, as in an audit, may hold fights that were ruled before. Those come from the journal."""

from collections.abc import Callable

from companion.engine import replaying
from companion.referee.output.summary import StoredFight
from companion.referee.state.fight import Fight
from companion.referee.state.table import Table
from companion.store.journal import NO_FIGHTS, Journal, KnownLine, events_of
from parsers.events import Chat, Event, Roll


class RuledBefore:
    def __init__(self, journal: Journal, table: Table) -> None:
        self.stored: dict[str, StoredFight] = {}  # The log has shown these fights so far.
        self.on_line: Callable[[Event, KnownLine], None] = lambda event, line: None
        self._journal, self._table = journal, table
        self._arriving: dict[str, tuple[Fight, Event]] = {}  # Each takes its seats once the log has passed that line.

    def fight(self, fight_id: str) -> Fight | None:
        """Returns one of the stored fights, if its rules could replay it."""
        return self._arriving[fight_id][0] if fight_id in self._arriving else self._table.fights.get(fight_id)

    def has(self, event: Event) -> bool:
        """Says whether a line has been ruled on before. If so, its fight comes to the table as the journal has it."""
        lines = self._journal.ruled_on(event)
        if not lines and self._arriving:
            self.seat_arrivals(event)
        for line in lines:
            if not (line.fight in NO_FIGHTS or line.fight in self._table.fights or line.fight in self.stored):
                self._fetch(line.fight)
            self.on_line(event, line)
            if line.fight in self._arriving and self._arriving[line.fight][1].fingerprint == line.stands_for:
                self._table.begin(self._arriving.pop(line.fight)[0])
        return bool(lines)

    def seat_arrivals(self, now: Event | None = None) -> None:
        """Puts the fights at the table whose last lines came before now or, with no `now`, all of them."""
        for fight_id, (_, last) in list(self._arriving.items()):
            if now is None or now.at > last.at:
                self._table.begin(self._arriving.pop(fight_id)[0])

    def _fetch(self, fight_id: str) -> None:
        if stored := self._journal.fight(fight_id):
            self.stored[fight_id] = stored
            if fight := replaying.fight_if_possible(stored, self._table.terms):
                opening, *later = events_of(fight.record)
                last = next((each for each in reversed(later) if isinstance(each, Roll | Chat)), opening)
                self._arriving[fight_id] = fight, last
