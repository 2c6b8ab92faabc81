"""This opens the journal's file, whatever state the disk is in. Only one rollref at a time writes to it."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from companion.store import files, tables
from companion.store.tables import VERSION, Row
from parsers.errors import BadInput

CACHE = 500  # KiB. The system keeps the file in memory anyway.
LOCK_WAIT = 2  # seconds, for another rollref to quit or to finish reading
RETRY_EVERY = 30  # seconds, while the disk refuses
Closable = TypeVar("Closable", sqlite3.Connection, "WritersLock")
NOT_THE_WRITER = "Another rollref is running, and keeps the journal. This one referees, but saves no fight."


def path() -> Path:
    return files.home() / "journal.sqlite"


def backups() -> list[Path]:
    """Lists the backups that rollref has made by itself, the newest first."""
    return sorted((files.home() / "backups").glob("journal-????????-??????.sqlite"), reverse=True)


class Damaged(BadInput):
    def __init__(self, file: Path | None = None) -> None:
        super().__init__(f"{file or path()}: this is damaged or missing. Start rollref, which mends it.")


class WritersLock:
    """Whoever holds this may write to the journal. It is a lock of SQLite's, which ends with its process."""

    def __init__(self) -> None:
        self.is_taken = False  # Another rollref holds it.
        self._connection: sqlite3.Connection | None = None
        try:
            (folder := files.home() / "running").mkdir(parents=True, exist_ok=True)
            self._connection = _open(folder / "writer")
            self._connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except (OSError, sqlite3.Error) as error:  # Where no lock can be made, no journal can be written either.
            self.is_taken = _code(error) == sqlite3.SQLITE_BUSY
            self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()


class Database:
    """While the disk refuses, changes go to a copy in memory, and are made again in the file once it allows."""

    def __init__(self, connection: sqlite3.Connection | None = None, file: Path | None = None) -> None:
        """With no `file`, nothing is saved. With no connection either, it is a new journal in memory."""
        self.trouble, self.file = "", file
        self._lock: WritersLock | None = None
        self._connection = connection or _copy_of(None)
        self._waits_for_disk: bool | None = None  # The connection has been set so.
        self._owed: list[tuple[str, Row]] = []  # The file has yet to be given these changes.
        self._refused_at: float | None = None

    @classmethod
    def to_read(cls) -> "Database":
        """Opens this computer's journal without changing it."""
        _check_that_it_is_there()
        if not path().is_file():
            return cls()
        with _explained(path()):
            with suppress(sqlite3.OperationalError):  # The folder is read-only or the disk is full.
                with _closed_on_failure(_open(path())) as connection:
                    if _version(connection, path()) == VERSION:
                        return cls(connection)
                connection.close()
            return cls(_copy_of(path()))

    @classmethod
    def to_keep(cls) -> "Database":
        """Opens this computer's journal to add to it. It raises `Damaged` if it is spoilt, emptied or missing."""
        with _closed_on_failure(WritersLock()) as lock:
            if lock.is_taken:
                database = cls()
                with suppress(Damaged), _explained(path()):
                    database = cls(_copy_of(path()))
                database.trouble = NOT_THE_WRITER
            else:
                _check_that_it_is_there()
                database = cls.at(path())
        database._lock = lock
        return database

    @classmethod
    def at(cls, file: Path) -> "Database":
        with _explained(file):
            try:
                return cls(_connected(file), file)
            except (sqlite3.OperationalError, OSError, files.Unsaved) as error:
                if _code(error) == sqlite3.SQLITE_ERROR:  # A table is not as it should be.
                    raise
                database = cls(_copy_of(file), file)
                database._note_refusal(error)
                return database

    @property
    def is_saved(self) -> bool:
        return self.file is not None and self._refused_at is None

    def read(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(query, values)

    def column(self, query: str, *values: object) -> list[Any]:
        """Lists the first value of each row that a query finds."""
        return [row[0] for row in self.read(query, *values)]

    def rows(self, table: str, condition: str, *values: object) -> list[Any]:
        """Returns whole rows, without their checksums. It raises `Damaged` if one is not as it was saved."""
        rows = self.read(f"SELECT * FROM {table} WHERE {condition}", *values).fetchall()
        if not all(map(tables.is_intact, rows)):
            raise Damaged(self.file)
        return [row[:-1] for row in rows]

    def put(self, table: str, *values: object) -> None:
        self.change(tables.putting(table), *values, tables.checksum(*values))

    def change(self, statement: str, *values: object) -> None:
        """Makes a change, which must be inside `changing`."""
        self._owed.append((statement, values))
        self._attempt(statement, values)

    @contextmanager
    def changing(self, is_in_the_log: bool = False) -> Iterator[None]:
        """Makes all the changes inside it, or none.

        It then waits for the disk, so that they outlast a power cut, unless a log could tell them again.
        """
        if self._connection.in_transaction:
            yield
            return
        if self._refused_at is not None and time.monotonic() - self._refused_at >= RETRY_EVERY:
            self._pay_what_is_owed()
        if self._waits_for_disk != (waits := not is_in_the_log):
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if waits else 'NORMAL'}")
            self._waits_for_disk = waits
        owed_before = len(self._owed)
        self._attempt("BEGIN IMMEDIATE")
        try:
            yield
        except BaseException:
            self._connection.rollback()
            del self._owed[owed_before:]
            raise
        self._attempt("COMMIT")
        if self._refused_at is None:
            self._owed.clear()

    def copy_to(self, file: Path) -> None:
        with closing(sqlite3.connect(file)) as copy:
            self._connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # A copy is one file, with none beside it.

    def take_all_from(self, file: Path) -> None:
        """Gives the journal the contents of another, in one step."""
        if not self.is_saved:
            raise BadInput(self.trouble or "This rollref saves nothing.")
        with closing(sqlite3.connect(file)) as other:
            other.backup(self._connection)
        self.erase_the_deleted()

    def erase_the_deleted(self) -> None:
        """Writes the file anew, since SQLite otherwise leaves deleted rows in it and in its side file."""
        if self._refused_at is not None:
            raise BadInput(f"{self.file} cannot be saved, so it still holds what you deleted. Check the disk.")
        try:
            self._connection.execute("VACUUM")
            is_busy, *_ = self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except sqlite3.OperationalError:
            is_busy = True
        if is_busy:
            raise BadInput(f"It is deleted, but {self.file} is busy or the disk is full, so traces of it remain there.")

    def close(self) -> None:
        self._pay_what_is_owed()
        self._connection.close()
        if self._lock:
            self._lock.close()

    def _attempt(self, statement: str, values: Row = ()) -> None:
        try:
            self._connection.execute(statement, values)
        except sqlite3.DatabaseError as error:
            if not self.is_saved or is_damage(error):
                raise
            self._go_on_in_memory(error)
            if statement == "COMMIT":
                self._connection.commit()

    def _go_on_in_memory(self, error: Exception) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()
        in_memory = sqlite3.connect(":memory:", check_same_thread=False)
        with closing(self._connection), suppress(sqlite3.Error):
            self._connection.backup(in_memory)
        self._connection = _up_to_date(in_memory)
        self._note_refusal(error)
        in_memory.execute("BEGIN")
        for statement, values in self._owed:
            in_memory.execute(statement, values)

    def _note_refusal(self, error: Exception) -> None:
        logging.getLogger("rollref").warning("%s: %s", self.file, error)
        cure = "Close the program that has it open." if _code(error) == sqlite3.SQLITE_BUSY else "Check the disk."
        self.trouble = f"{self.file} cannot be saved, so a restart would lose console actions. {cure}"
        self._refused_at = time.monotonic()

    def _pay_what_is_owed(self) -> None:
        if self._refused_at is None or self.file is None:
            return
        self._refused_at = time.monotonic()
        with suppress(sqlite3.Error, OSError, BadInput):
            with _closed_on_failure(_connected(self.file)) as connection, connection:
                for statement, values in self._owed:
                    connection.execute(statement, values)
            self._connection.close()
            self._connection, self._waits_for_disk = connection, None
            self._owed, self._refused_at, self.trouble = [], None, ""


def read_only(file: Path, how: str = "mode=ro") -> sqlite3.Connection:
    return sqlite3.connect(f"{file.absolute().as_uri()}?{how}", uri=True, timeout=LOCK_WAIT)


def is_damage(error: BaseException) -> bool:
    """Says whether an error shows that the file is spoilt. Damage deep inside it shows only when that part is read."""
    is_garbled = isinstance(error, sqlite3.OperationalError) and str(error).startswith("Could not decode")
    return is_garbled or type(error) in (sqlite3.DatabaseError, Damaged)


def is_refusal(error: Exception) -> bool:
    """Says whether an error is the disk's doing, or another program's."""
    return _code(error) not in (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _check_that_it_is_there() -> None:
    if not path().exists() and backups():
        raise Damaged()


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _open(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=LOCK_WAIT, check_same_thread=False)


def _connected(file: Path) -> sqlite3.Connection:
    if not file.exists():  # It is made whole, so that an empty file always means that something has emptied it.
        with closing(_copy_of(None)) as empty:
            files.replace(file, empty.serialize())
    with _closed_on_failure(_open(file)) as connection:
        _version(connection, file)
        connection.executescript(f"PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA cache_size = -{CACHE};")
        return _up_to_date(connection)


def _copy_of(file: Path | None) -> sqlite3.Connection:
    """Copies a journal into memory. Where SQLite cannot make its side files, it reads the main file alone."""
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    if file and file.is_file():
        for how in ("mode=ro", "immutable=1"):
            with suppress(sqlite3.OperationalError), closing(read_only(file, how)) as stored:
                _version(stored, file)
                stored.backup(copy)
                break
    return _up_to_date(copy)


def _version(connection: sqlite3.Connection, file: Path) -> int:
    """A file that has been emptied has version 0."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if not 0 < version < 1000:
        raise Damaged(file)
    files.check_version(file, version, *range(1, VERSION + 1))
    return version


def _up_to_date(connection: sqlite3.Connection) -> sqlite3.Connection:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version != VERSION:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if version:
                from companion.store.migration import migrate  # Only one start needs it.

                migrate(connection, version)
            else:
                tables.create(connection)
        with suppress(sqlite3.OperationalError):  # The old tables' room is free, and may hold private chat.
            connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
    for table in tables.TABLES:
        connection.execute(f"SELECT {tables.columns(table)}, checksum FROM {table} LIMIT 0")
    return connection


@contextmanager
def _closed_on_failure(opened: Closable) -> Iterator[Closable]:
    try:
        yield opened
    except BaseException:
        opened.close()
        raise


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeError):
        raise Damaged(file) from None
