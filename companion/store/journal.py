"""The journal keeps every fight's record, what characters have earned, and what the table knows besides."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from companion.referee.moves import ConsoleEvent
from companion.referee.names import key as key_of
from companion.referee.output.summary import StoredFight, Summary, results_of
from companion.referee.state.record import AnyMove, Record
from companion.store.database import Damaged, Database
from companion.store.sightings import Sightings
from companion.store.tables import digest
from parsers.events import Chat, Event, Roll
from parsers.fingerprint import is_dated

T = TypeVar("T")
EVENING_ENDS = timedelta(hours=6)  # A fight that begins before this time of day belongs to the evening before.
# A line that was set aside, or a command that was refused, belongs to one of these. The second is for a log's past.
NO_FIGHTS = NO_FIGHT, NO_FIGHT_BEFORE_START = "", "before start"
# These kinds of document say how far a log has been read, and how far its clock is ahead. Their key is the log.
PLACE, CLOCK = "place", "clock"
TABLE = ""  # This is the key of the table's own documents, since there is one table whichever log is followed.
_encode = msgspec.json.Encoder().encode


class KnownLine(NamedTuple):
    """A fight has this line of a log, or of the console."""

    fight: str
    stands_for: str  # This is the fingerprint that the fight's record has for the line.


class Earned(NamedTuple):
    """A character earned this in one fight."""

    character: str
    rules: str
    players: list[str]
    earnings: Mapping[str, Any]


class Totals(NamedTuple):
    """These are a character's results over some fights."""

    character: str
    name: str
    last_evening: str
    fights: int
    won: int
    lost: int
    dealt: int
    crits: int
    exp: int


class Journal:
    def __init__(self, database: Database | None = None) -> None:
        """With no database, nothing outlasts the program."""
        self.database = database or Database()
        self.changing, self.sightings = self.database.changing, Sightings(self.database)
        self.has_news = False  # It has gained more than a place in a log, since it was opened or backed up.

    @classmethod
    def to_keep(cls) -> "Journal":
        """Raises `Damaged`, where `recovery.kept` would mend it."""
        return cls(Database.to_keep())

    @classmethod
    def to_read(cls) -> "Journal":
        return cls(Database.to_read())

    @property
    def trouble(self) -> str:
        return self.database.trouble

    def close(self) -> None:
        self.database.close()

    # These keep documents, each of which has a kind and a key.

    def document(self, kind: str, key: str) -> Any:
        return next((body for _, _, body in self.database.rows("records", "kind = ? AND key = ?", kind, key)), None)

    def load(self, kind: str, shape: type[T], key: str = TABLE) -> T | None:
        return decoded(self.document(kind, key), shape)

    def keep(self, kind: str, document: object, key: str = TABLE) -> None:
        self.put(kind, key, _encode(document))

    def documents(self, kind: str, shape: type[T]) -> dict[str, T]:
        """Returns every document of a kind that can be read, the oldest first."""
        rows = self.database.rows("records", "kind = ? ORDER BY rowid", kind)
        return {key: document for _, key, body in rows if (document := decoded(body, shape)) is not None}

    def keys(self, kind: str) -> list[str]:
        return self.database.column("SELECT key FROM records WHERE kind = ?", kind)

    def put(self, kind: str, key: str, body: bytes | str | float) -> None:
        query = "SELECT 1 FROM records WHERE kind = ? AND key = ? AND body = ?"
        if not self.database.read(query, kind, key, body).fetchone():
            self.has_news |= kind not in (PLACE, CLOCK)
            self.database.put("records", kind, key, body)

    def remove(self, kind: str, key: str) -> None:
        self.database.change("DELETE FROM records WHERE kind = ? AND key = ?", kind, key)

    def remove_kinds(self, *kinds: str) -> None:
        for kind in kinds:
            self.database.change("DELETE FROM records WHERE kind = ?", kind)

    def remove_documents(self, key: str, but_kinds: Collection[str]) -> None:
        for kind in self.database.column("SELECT kind FROM records WHERE key = ?", key):
            if kind not in but_kinds:
                self.remove(kind, key)

    # These keep fights.

    def fight(self, fight_id: str) -> StoredFight | None:
        """Returns a fight. Its sheets and options are plain tables, until its rules read them."""
        for *_, length, head, told in self.database.rows("fights", "id = ?", fight_id):
            moves = self.database.rows("moves", "fight = ? AND serial <= ? ORDER BY serial", fight_id, length)
            if len(moves) < length:
                raise Damaged(self.database.file)
            record, summary = decoded(head, Record), decoded(told, Summary)
            bodies = (body.encode() if isinstance(body, str) else body for _, _, body in moves)
            if record and summary and (played := decoded(b"[%b]" % b",".join(bodies), list[AnyMove])) is not None:
                record.moves = played
                return StoredFight(record, summary)
        return None

    def fights(self, fight_ids: Iterable[str] | None = None) -> Iterator[StoredFight]:
        """Gives those of these fights that can be read or, with no ids, all of them in the order begun."""
        if fight_ids is None:
            fight_ids = self.database.column("SELECT id FROM fights ORDER BY rowid")
        return filter(None, map(self.fight, fight_ids))

    def latest_fights(self, finished: int) -> list[str]:
        """Lists the ids of the running fights and of the latest others, in the order in which they began."""
        query = """
            SELECT rowid, id FROM fights WHERE running = 1
            UNION SELECT * FROM (SELECT rowid, id FROM fights WHERE NOT running ORDER BY saved DESC LIMIT ?)
        """
        return [fight_id for _, fight_id in sorted(self.database.read(query, finished))]

    def fights_in(self, log: str) -> list[str]:
        """Lists the ids of the fights that a log has had any part of, in the order in which they began."""
        query = """
            SELECT id FROM fights WHERE log = ?1
            OR id IN (SELECT fight FROM sightings JOIN lines USING (line) WHERE sightings.log = ?1) ORDER BY rowid
        """
        return self.database.column(query, log)

    def save_fight(self, record: Record, summary: Summary | None, log: str, running: bool) -> None:
        """Adds what is new in a record. With no summary, the earlier one stands."""
        database, self.has_news = self.database, True
        query = "SELECT length, evening, CASE WHEN ? THEN summary END FROM fights WHERE id = ?"
        earlier = database.read(query, not summary, record.id).fetchone()
        saved, evening, told = earlier or (0, evening_of(record.opening), None)
        head, told = _encode(replace(record, moves=[])), _encode(summary) if summary else told
        state = log, running, record.situation.before_start, time.time(), evening, len(record.moves)
        database.put("fights", record.id, *state, head, told)
        if summary:
            self.save_results(StoredFight(record, summary), evening, running)
        for move in record.moves[saved:]:
            database.put("moves", record.id, move.serial, _encode(move))
        self.add_lines([move.event for move in record.moves[saved:]] if saved else events_of(record), record.id)

    def save_situation(self, record: Record) -> None:
        """Saves a change that is no move, and leaves the fight's results as they are."""
        for *state, _, told in self.database.rows("fights", "id = ?", record.id):
            self.database.put("fights", *state, _encode(replace(record, moves=[])), told)

    def save_results(self, fight: StoredFight, evening: str, running: bool) -> None:
        """Keeps a row for each player's character, so that standings need no fight to be read."""
        record, summary = fight.record, fight.summary
        self.database.change("DELETE FROM results WHERE fight = ?", record.id)
        if running or summary.board or not (record.situation.confirmed and summary.rulings):
            return
        for result in results_of(summary):
            self.database.put("results", key_of(result.name), record.id, evening, *result)

    def remove_fight(self, fight_id: str, keep_earnings: bool = False) -> None:
        """The digests of its lines stay, so that no log can bring it back."""
        database = self.database
        database.change("DELETE FROM fights WHERE id = ?", fight_id)
        for table in ("moves", "results") if keep_earnings else ("moves", "results", "earnings"):
            database.change(f"DELETE FROM {table} WHERE fight = ?", fight_id)
        for line, is_roll in database.read("SELECT line, is_roll FROM lines WHERE fight = ?", fight_id).fetchall():
            database.put("lines", line, fight_id, is_roll, "")

    # These serve the campaign. An evening is named by its date, as in "2026-11-14".

    def evenings(self) -> list[tuple[str, int]]:
        """Lists each evening with its number of fights, the latest first."""
        query = "SELECT evening, count(*) FROM fights GROUP BY evening ORDER BY evening DESC"
        return self.database.read(query).fetchall()

    def summaries(self, evening: str) -> list[StoredFight]:
        """Lists an evening's fights in the order in which they began. Their records come without the moves."""
        rows = self.database.read("SELECT head, summary FROM fights WHERE evening = ? ORDER BY rowid", evening)
        pairs = ((decoded(head, Record), decoded(summary, Summary)) for head, summary in rows)
        return [StoredFight(record, summary) for record, summary in pairs if record and summary]

    def fight_ids(self, evening: str) -> list[str]:
        return self.database.column("SELECT id FROM fights WHERE evening = ? ORDER BY rowid", evening)

    def totals(self, first_evening: str = "", last_evening: str = "9999") -> list[Totals]:
        """Adds up each character's results between two evenings. Whoever has the most wins comes first."""
        query = """
            SELECT character, name, max(evening), count(*), sum(won), sum(lost), sum(dealt), sum(crits), sum(exp)
            FROM results WHERE evening BETWEEN ? AND ? GROUP BY character ORDER BY 5 DESC, 6, 7 DESC, 1
        """
        return list(map(Totals._make, self.database.read(query, first_evening, last_evening)))

    def results(self, first_evening: str = "", last_evening: str = "9999") -> list[tuple[str | int, ...]]:
        """Lists the evening, the fight's id, the name and the five figures of each character in each fight."""
        query = """
            SELECT results.evening, fight, name, won, lost, dealt, crits, exp FROM results JOIN fights ON fight = id
            WHERE results.evening BETWEEN ? AND ? ORDER BY results.evening, fights.rowid
        """
        return self.database.read(query, first_evening, last_evening).fetchall()

    def earners_in(self, fight_ids: Collection[str]) -> set[str]:
        query = "SELECT character FROM earnings WHERE fight = ?"
        return {character for fight_id in fight_ids for character in self.database.column(query, fight_id)}

    def remove_character(self, character: str) -> None:
        """Removes a character's results and earnings. The fights that they were in stay."""
        for table in ("results", "earnings"):
            self.database.change(f"DELETE FROM {table} WHERE character = ?", character)

    def remove_all_fights(self) -> None:
        for fight_id in self.database.column("SELECT id FROM fights"):
            self.remove_fight(fight_id)
        self.database.change("DELETE FROM earnings")
        self.database.change("DELETE FROM lines WHERE fingerprint != ''")

    # These keep the lines that fights have taken.

    def add_lines(self, events: Iterable[Event], fight_id: str) -> None:
        for event in events:
            if isinstance(event, Roll | Chat | ConsoleEvent):
                known_by = event.fingerprint
                kept = known_by if fight_id not in NO_FIGHTS else "set aside"
                self.database.put("lines", digest(known_by), fight_id, isinstance(event, Roll), kept)

    def ruled_on(self, event: Event) -> list[KnownLine]:
        """Lists what was made of this very line, if its ruling was given at the time. It can be in several fights."""
        query = """
            SELECT fight, fingerprint FROM lines LEFT JOIN fights ON fight = id
            WHERE line IN (SELECT ?1 UNION SELECT line FROM sightings WHERE fingerprint = ?1)
            AND fingerprint != '' AND NOT coalesce(before_start, fight != '') ORDER BY lines.rowid
        """
        return list(map(KnownLine._make, self.database.read(query, digest(event.fingerprint))))

    @property
    def has_lines(self) -> bool:
        query = "SELECT EXISTS (SELECT 1 FROM lines) OR EXISTS (SELECT 1 FROM sightings)"
        return bool(self.database.read(query).fetchone()[0])

    # These keep what characters have earned.

    def earnings(self, character: str, rules: str) -> dict[str, Mapping[str, Any]]:
        """Gives what a character earned in each fight, by its id, the oldest first."""
        rows = self.database.rows("earnings", "character = ? AND rules = ? ORDER BY rowid", character, rules)
        return {fight_id: each for _, _, fight_id, _, body in rows if (each := decoded(body, dict))}

    def earners(self) -> list[tuple[str, str]]:
        """Lists each character who has earned anything, with the rules."""
        return self.database.read("SELECT DISTINCT character, rules FROM earnings").fetchall()

    def players(self, character: str) -> set[str]:
        lists = self.database.column("SELECT DISTINCT players FROM earnings WHERE character = ?", character)
        return {player for players in lists for player in (players or character).split("|")}

    def save_earnings(self, fight_id: str, earned: list[Earned]) -> None:
        """Replaces what was earned in a fight. The fight keeps its place among the character's others."""
        for character in self.earners_in([fight_id]) - {each.character for each in earned}:
            self.database.change("DELETE FROM earnings WHERE fight = ? AND character = ?", fight_id, character)
        for character, rules, players, earnings in earned:
            self.database.put("earnings", character, rules, fight_id, "|".join(players), _encode(earnings))

    def refile_earnings(self, character: str, earlier_id: str, fight_id: str) -> None:
        """Has what a character earned under one id stand for a fight, in place of whatever else it gave them."""
        database, theirs = self.database, "character = ? AND fight = ?"
        for _, rules, _, *earned in database.rows("earnings", theirs, character, earlier_id):
            database.change(f"DELETE FROM earnings WHERE {theirs}", character, fight_id)
            database.change(f"UPDATE earnings SET fight = ? WHERE {theirs}", fight_id, character, earlier_id)
            database.put("earnings", character, rules, fight_id, *earned)


def events_of(record: Record) -> list[Event]:
    """Lists the line with which a fight began, and then that of each move."""
    return [record.opening, *(move.event for move in record.moves)]


def evening_of(event: Event) -> str:
    """Names the evening of a line. In a log with no dates, that is the evening on which rollref reads it."""
    when = datetime.fromisoformat(event.time) if event.time and is_dated(event.time) else datetime.now()
    return (when - EVENING_ENDS).date().isoformat()


def decoded(body: bytes | str | None, shape: type[T]) -> T | None:
    """Returns None for anything that is missing or spoilt, so that it costs only itself."""
    try:
        return None if body is None else msgspec.json.decode(body, type=shape)
    except (msgspec.MsgspecError, UnicodeError):
        return None
