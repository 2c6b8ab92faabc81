"""The journal notes each roll and command that it has been given, so that none counts twice.

It keeps only digests of them, which hold no name and no text. So they can stay when a fight is deleted.
"""

from typing import NamedTuple

from companion.store.database import Database
from companion.store.tables import columns, digest
from parsers.events import Event
from parsers.fingerprint import content, is_dated


class Sighting(NamedTuple):
    """One log had this line."""

    fingerprint: int
    log: str
    line: int  # This is the line's fingerprint in the log that had it first.
    content: int
    at: float | None  # This is on the journal's clock, which is that of its first log. An undated line has none.
    turn: int  # Rolls are numbered as they come, and chat has the number of the roll before it.

    @classmethod
    def of(cls, event: Event, log: str, turn: int, ahead: float = 0) -> "Sighting":
        """The log's clock is so many seconds `ahead` of the journal's."""
        known_by, at = digest(event.fingerprint), event.at - ahead if is_dated(event.time) else None
        return cls(known_by, log, known_by, digest(content(event)), at, turn)


class Sightings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, sighting: Sighting) -> None:
        self._database.put("sightings", *sighting)

    def with_fingerprint(self, fingerprint: int) -> list[Sighting]:
        return self._where("fingerprint = ?", fingerprint)

    def is_in_a_fight(self, line: int) -> bool:
        return bool(self._database.read("SELECT 1 FROM lines WHERE line = ?", line).fetchone())

    def elsewhere(self, content: int, log: str, between: tuple[float, float] | None) -> list[Sighting]:
        """Lists the lines with this content that other logs have had, and this one has not."""
        in_time = "AND at BETWEEN ? AND ?" if between else ""
        found = self._where(f"content = ? {in_time}", content, *between or ())
        had = {each.line for each in found if each.log == log}
        return [each for each in found if each.line not in had]

    def has_other_than(self, log: str) -> bool:
        return bool(self._where("log < ?1 OR log > ?1 LIMIT 1", log))

    def last_in(self, log: str) -> Sighting | None:
        return next(iter(self._where("log = ? ORDER BY rowid DESC LIMIT 1", log)), None)

    def last_new(self) -> Sighting | None:
        """Returns the line that was new most lately."""
        return next(iter(self._where("line = fingerprint ORDER BY rowid DESC LIMIT 1")), None)

    def is_a_whole_fight(self, lines: set[int], may_be_running: bool) -> bool:
        """Says whether these lines hold every roll of a fight that has several."""
        query = """
            SELECT DISTINCT fight FROM lines LEFT JOIN fights ON fight = id WHERE line = ? AND (? OR running IS NOT 1)
        """
        for fight in {fight for line in lines for fight in self._database.column(query, line, may_be_running)}:
            rolls = set(self._database.column("SELECT line FROM lines WHERE fight = ? AND is_roll", fight))
            if len(rolls) > 1 and rolls <= lines:
                return True
        return False

    def of_fight(self, fight_id: str, log: str) -> list[Sighting]:
        return self._where("log = ? AND line IN (SELECT line FROM lines WHERE fight = ?)", log, fight_id)

    def move(self, log: str, to: str, times: set[float]) -> None:
        """Files the lines that a log had at these times under another name, since that log has them no longer."""
        for each in self._where("log = ?", log):
            if each.at in times:
                self._database.change("DELETE FROM sightings WHERE fingerprint = ? AND log = ?", each.fingerprint, log)
                self.add(each._replace(log=to))

    def _where(self, condition: str, *values: object) -> list[Sighting]:
        rows = self._database.read(f"SELECT {columns('sightings')} FROM sightings WHERE {condition}", *values)
        return list(map(Sighting._make, rows))
