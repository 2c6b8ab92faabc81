"""What the log cannot tell after a restart: the console's orders, what fighters have earned, and where to resume."""

import logging
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from companion.store import files
from companion.store.settings import Prefix
from parsers.errors import BadInput, unreadable

VERSION = 1  # of the database and of an export
LARGEST_EXPORT = 50_000_000  # bytes
_Text = Annotated[str, Meta(max_length=5000, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS records (kind TEXT, key TEXT, body TEXT NOT NULL, UNIQUE (kind, key));
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class Record(Struct, frozen=True):
    key: str


class Filed(Record, frozen=True):
    """An order from the console."""

    cue: str  # the roll or command in the log that it came after
    lines: Annotated[int, Meta(ge=0, le=2**53)]  # and how long after
    seconds: Annotated[float, Meta(ge=-1e11, le=1e11)]
    who: _Text
    verb: _Text
    args: _Text
    scope: _Text
    rules: _Text = ""


class Entry(Record, frozen=True):
    """A character's part in one fight."""

    cues: list[str]  # of the events that began it, and of its rulings
    character: str
    rules: str
    roster: str  # the name of the file
    sheet: dict[str, Any]
    before: dict[str, Any]  # what they had earned
    after: dict[str, Any]


class Place(Record, frozen=True):
    """Of the files of the log that is the key, those written since this time are read at a start."""

    since: float


class Carried(Struct):
    """The host's terms, for an auditor who has none of the host's files."""

    rules: _Text = ""
    me: _Text = ""
    prefix: Prefix = "!"
    also_heard: tuple[Literal["whisper", "public"], ...] = ()
    roster: dict[str, Any] = {}
    house_rules: dict[Annotated[str, Meta(pattern=r"^[\w-]{1,100}\Z")], dict[str, Any]] = {}


class Export(Struct):
    version: int
    orders: list[Filed] = []
    entries: list[Entry] = []
    terms: Carried | None = None


R = TypeVar("R", bound=Record)


def path() -> Path:
    return files.home() / "journal.sqlite"


class Journal:
    """It is all held in memory, so a disk that fails costs only what a restart would have got back."""

    def __init__(self, *records: Record) -> None:
        self.trouble = ""
        self.terms: Carried | None = None  # those of an export
        self._records: dict[type[Record], dict[str, Any]] = {Filed: {}, Entry: {}, Place: {}}
        self._unsaved: dict[tuple[str, str], Record | None] = {}
        self._file: Path | None = None
        self._database: sqlite3.Connection | None = None
        for record in records:
            self.put(record)

    @classmethod
    def kept(cls) -> "Journal":
        """This computer's own, to be added to. A damaged one is set aside, and never deleted."""
        try:
            journal = cls.read()
        except _Damaged:
            journal, aside = cls(), path().with_name(f"journal-damaged-{time.strftime('%Y%m%d-%H%M%S')}.sqlite")
            try:
                for file in path().parent.glob(f"{path().name}*"):
                    file.rename(file.with_name(file.name.replace(path().name, aside.name)))
            except OSError as error:
                journal.trouble = str(unreadable(path(), error))
                return journal
            journal.trouble = f"The journal was damaged, so a new one was begun. The old one is kept as {aside}."
        journal._file = path()
        return journal

    @classmethod
    def read(cls) -> "Journal":
        journal = cls()
        if not path().is_file():
            return journal
        try:
            with closing(sqlite3.connect(path())) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                files.check_version(path(), version or VERSION, VERSION)
                for kind, held in journal._records.items() if version else ():
                    rows = database.execute("SELECT body FROM records WHERE kind = ? ORDER BY rowid", [kind.__name__])
                    held |= {r.key: r for r in (msgspec.json.decode(body, type=kind) for (body,) in rows)}
        except (sqlite3.Error, msgspec.MsgspecError) as error:
            if isinstance(error, sqlite3.OperationalError):
                raise BadInput(f"{path()}: {error}. Check the folder and the disk.") from None
            raise _Damaged(f"{path()}: this is damaged. Start rollref, which sets it aside.") from None
        return journal

    @property
    def is_empty(self) -> bool:
        return not (self._records[Filed] or self._records[Entry])

    def all(self, kind: type[R]) -> dict[str, R]:
        """By key, the oldest first."""
        return self._records[kind]

    def put(self, record: Record) -> None:
        held = self._records[type(record)]
        if held.get(record.key) != record:
            held[record.key] = self._unsaved[type(record).__name__, record.key] = record

    def remove(self, kind: type[Record], key: str) -> None:
        if self._records[kind].pop(key, None):
            self._unsaved[kind.__name__, key] = None

    def save(self) -> None:
        """All or nothing. What cannot be saved now is tried again next time."""
        if not (self._file and self._unsaved):
            return
        try:
            with self._connected(self._file) as database:
                for place, record in self._unsaved.items():
                    if record is None:
                        database.execute("DELETE FROM records WHERE kind = ? AND key = ?", place)
                    else:
                        insert = "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body"
                        database.execute(insert, [*place, msgspec.json.encode(record).decode()])
            self._unsaved.clear()
            self.trouble = self.trouble.removeprefix(self._unsaved_note())
        except (sqlite3.Error, OSError) as error:
            if not self.trouble:
                logging.warning("%s: %s", self._file, error)
            self.trouble = self._unsaved_note()

    def close(self) -> None:
        self.save()
        if self._database:
            self._database.close()
        self._database = None

    def _unsaved_note(self) -> str:
        return f"{self._file} cannot be saved, so a restart would lose console actions and EXP. Check the disk."

    def _connected(self, file: Path) -> sqlite3.Connection:
        if self._database is None:
            file.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(file, timeout=1, check_same_thread=False)  # callers hold the engine's lock
            database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_SCHEMA}")
            self._database = database
        return self._database


class _Damaged(BadInput):
    pass


def export(file: Path, exported: Export) -> None:
    files.replace(file, msgspec.json.format(msgspec.json.encode(exported)))


def imported(file: Path) -> Journal:
    try:
        table = msgspec.json.decode(files.text_of(file, LARGEST_EXPORT), type=dict)
        files.check_version(file, table.get("version", VERSION), VERSION)
        exported = msgspec.convert(table, Export)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BadInput(f"{file}: {error}. Ask the host for the file from the console's Export actions.") from None
    journal = Journal(*exported.orders, *exported.entries)
    journal.terms = exported.terms
    return journal
