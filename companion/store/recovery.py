"""This mends a damaged, emptied or missing journal: it saves what can be read, and takes the rest from a backup."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from shutil import copyfile
from sqlite3 import Connection
from tempfile import TemporaryDirectory
from typing import NamedTuple

from companion.referee.state.record import Record
from companion.store import backups, database, files, migration, tables
from companion.store.database import Damaged, Database, WritersLock
from companion.store.journal import PLACE, Journal, events_of
from companion.store.sightings import Sighting
from parsers.errors import BadInput
from parsers.events import Chat, Roll

_UNREADABLE = sqlite3.DatabaseError, UnicodeError, MemoryError, OverflowError
_PAGE = 4096  # bytes
MOST_TRIES = 20_000  # to find a row that can be read, after one that cannot
_HOLDS = {
    "fights": "fights",
    "moves": "fights",
    "results": "standings",
    "earnings": "EXP",
    "records": "wounds, sheets, brackets or encounters",
}


class Salvaged(NamedTuple):
    unread: set[str]  # Some rows of these tables could not be read.
    lost_fights: int


def kept(is_damaged: bool = False) -> Journal:
    """Opens this computer's journal to add to it. If that had to be mended, its `trouble` says what was done."""
    with suppress(Damaged):
        if not is_damaged:
            return Journal.to_keep()
    file = database.path()
    try:
        with closing(WritersLock()) as lock:
            told = "" if lock.is_taken else _mend(file)
        journal = Journal.to_keep()
    except (OSError, sqlite3.Error, BadInput) as error:
        journal = Journal()
        told = f"{file} is damaged and cannot be mended, so nothing is saved. Check the disk. ({error})"
    journal.database.trouble = journal.trouble or told
    journal.has_news = True
    return journal


def set_aside() -> list[Path]:
    return sorted(files.home().glob("journal-damaged-*.sqlite"))


def _mend(file: Path) -> str:
    was = "missing" if not file.exists() else "damaged" if file.stat().st_size else "empty"
    backup = next((each for each in database.backups() if backups.is_good(each)), None)
    draft = backups.draft()
    salvaged = salvage(file, draft, backup)
    aside = files.unused(file.with_name(f"journal-damaged-{time.strftime('%Y%m%d-%H%M%S')}.sqlite"))
    for side in ("-wal", "-shm", ""):
        if (old := file.with_name(file.name + side)).exists():
            files.put_in_place(old, aside.with_name(aside.name + side))
    files.put_in_place(draft, file)
    if was != "damaged":
        aside.unlink(missing_ok=True)
    return _what_was_done(was, backup, salvaged) + (f" The damaged file is kept as {aside}." if aside.exists() else "")


def _what_was_done(was: str, backup: Path | None, salvaged: Salvaged) -> str:
    since = f"the backup of {backups.made(backup):%d %B %Y at %H:%M}" if backup else ""
    if not (salvaged.unread & _HOLDS.keys() or salvaged.lost_fights):
        return "The journal was damaged, and has been mended. Nothing is lost."
    if salvaged.unread >= _HOLDS.keys():
        if not backup:
            return f"The journal was {was} and there is no backup, so a new one was begun. The campaign is lost."
        return f"The journal was {was}, so rollref went back to {since}. What came later is lost, unless a log has it."
    kinds = ", ".join(dict.fromkeys(what for table, what in _HOLDS.items() if table in salvaged.unread))
    rest = f"and took the rest from {since}. Of what came later," if backup else "but there is no backup, so"
    count = f" Fights known to be lost or set back: {salvaged.lost_fights}." if salvaged.lost_fights else ""
    return f"The journal was damaged. rollref saved what could be read, {rest} some {kinds} may be lost.{count}"


def salvage(damaged: Path, draft: Path, backup: Path | None = None) -> Salvaged:
    """Writes a sound journal as `draft`. The backup gives only the tables that cannot be read in full."""
    draft.parent.mkdir(exist_ok=True)
    draft.unlink(missing_ok=True)
    with (
        closing(sqlite3.connect(draft)) as new,
        _opened_somehow(damaged, backup) as old,
        closing(backups.opened(backup)) as spare,
    ):
        new.execute("PRAGMA journal_mode = OFF")
        if not backup:
            tables.create(spare)  # An empty journal stands in for it.
        version = tables.VERSION
        with suppress(*_UNREADABLE):
            version = old.execute("PRAGMA user_version").fetchone()[0]
        unread: set[str] = set()
        if version in (1, 2) and not backup:
            _copy_old_version(old, new, version, unread)
        else:
            tables.create(new)
            for table in tables.TABLES:
                _copy(table, old, new, spare, unread)
        new.commit()
        journal = Journal(Database(new))
        lost = _make_fights_whole(journal, spare)
        with new:
            migration.renew_fights(new)  # The journal, or its backup, may be an earlier release's.
        _fill_in_from_the_fights(journal, spare, unread)
    return Salvaged(unread, lost)


@contextmanager
def _opened_somehow(damaged: Path, backup: Path | None) -> Iterator[Connection]:
    """A file's first page says where its tables are. If that is spoilt, a copy is given the backup's first page."""
    with closing(backups.opened(damaged)) as old:
        with suppress(*_UNREADABLE):
            old.execute("PRAGMA writable_schema = ON")  # SQLite then reads a file that has lost its end.
        if not (backup and damaged.is_file()) or all(_has(old, table) for table in tables.TABLES):
            yield old
            return
    with TemporaryDirectory(prefix="unpacked-", dir=damaged.parent) as folder:
        copy = Path(copyfile(damaged, Path(folder, damaged.name)))
        with backup.open("rb") as source, copy.open("r+b") as file:
            page = source.read(_PAGE)
            file.write(page[:28] + bytes(4) + page[32:])  # These four bytes gave the backup's own size.
        with closing(backups.opened(copy)) as old:
            yield old


def _has(old: Connection, table: str) -> bool:
    with suppress(*_UNREADABLE):
        old.execute(f"SELECT * FROM {table} LIMIT 0")
        return True
    return False


def _copy(table: str, old: Connection, new: Connection, spare: Connection, unread: set[str]) -> None:
    if not all(map(tables.is_intact, _rows(old, table, unread))):
        unread.add(table)
    is_whole = False
    with suppress(*_UNREADABLE):
        is_whole = table not in unread and old.execute(f"PRAGMA quick_check({table})").fetchall() == [("ok",)]
    if not is_whole:
        new.executemany(tables.putting(table), spare.execute(f"SELECT * FROM {table} ORDER BY rowid"))
    width = len(tables.columns(table).split()) + 1
    rows = (row for row in _rows(old, table, unread) if len(row) == width and tables.is_intact(row))
    new.executemany(tables.putting(table), rows)


def _copy_old_version(old: Connection, new: Connection, version: int, unread: set[str]) -> None:
    for table, columns in list(migration.OLD_TABLES.items())[: 1 if version == 1 else None]:
        new.execute(f"CREATE TABLE {table} ({columns})")
        blanks = ["?"] * len(columns.split())
        rows = _rows_by_key(old, table, unread) if table in ("moves", "results") else _rows(old, table, unread)
        new.executemany(f"INSERT INTO {table} VALUES ({', '.join(blanks)})", (r for r in rows if len(r) == len(blanks)))
    migration.migrate(new, version)


def _rows(old: Connection, table: str, unread: set[str]) -> Iterator[tables.Row]:
    """Reads a table without its indexes, and reads on after each part that is spoilt."""
    if not _has(old, table):
        unread.add(table)
        return
    # It takes one row at a time, since Python reads a row ahead, and would drop the last good one.
    query, after, tries = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1", 0, 0
    while tries < MOST_TRIES:
        with suppress(*_UNREADABLE):
            if (row := old.execute(query, [after]).fetchone()) is None:
                return
            if after < row[0] < after + 2**32:
                after, tries = row[0], 0
                yield row[1:]
                continue
        unread.add(table)
        after, tries = after + 1, tries + 1


def _rows_by_key(old: Connection, table: str, unread: set[str]) -> Iterator[tables.Row]:
    """Version 2 had no rowid in these tables, so each fight's rows are asked for."""
    for fight_id, *_ in _rows(old, "fights", unread):
        try:
            yield from old.execute(f"SELECT * FROM {table} WHERE fight = ?", [fight_id]).fetchall()
        except _UNREADABLE:
            unread.add(table)


def _make_fights_whole(journal: Journal, spare: Connection) -> int:
    """A fight that lacks a part goes back to what the backup has of it, or goes. It returns how many did."""
    change = journal.database.change
    in_part = """
        SELECT id FROM fights WHERE length != (SELECT count(*) FROM moves WHERE fight = id AND serial <= length)
        UNION SELECT fight FROM moves WHERE fight NOT IN (SELECT id FROM fights)
        UNION SELECT id FROM fights WHERE length < (SELECT max(serial) FROM moves WHERE fight = id)
    """
    lost = journal.database.column(in_part)
    with journal.changing():
        for fight_id in lost:
            if earlier := spare.execute("SELECT * FROM fights WHERE id = ?", [fight_id]).fetchone():
                change(tables.putting("fights"), *earlier)
            else:
                change("DELETE FROM fights WHERE id = ?", fight_id)
            length = "coalesce((SELECT length FROM fights WHERE id = ?1), 0)"
            change(f"DELETE FROM moves WHERE fight = ?1 AND serial > {length}", fight_id)
    return len(lost)


def _fill_in_from_the_fights(journal: Journal, spare: Connection, unread: set[str]) -> None:
    """Makes again what could not be read of the lines and the results, since the backup."""
    read, change = journal.database.read, journal.database.change
    with journal.changing():
        since = spare.execute("SELECT max(saved) FROM fights").fetchone()[0] or 0
        query = "SELECT id, log, evening, running FROM fights WHERE saved > ?"
        for fight_id, log, evening, running in read(query, since).fetchall() if unread else ():
            if fight := journal.fight(fight_id):
                if unread & {"lines", "sightings"}:
                    _note_lines(journal, fight.record, log)
                if "results" in unread:
                    journal.save_results(fight, evening, running)
        if "fights" in unread and not journal.latest_fights(finished=1):  # Only the logs can tell anything now.
            journal.remove_kinds(PLACE)
            change("DELETE FROM sightings WHERE line NOT IN (SELECT line FROM lines WHERE fingerprint = '')")


def _note_lines(journal: Journal, record: Record, log: str) -> None:
    events = events_of(record)
    journal.add_lines(events, record.id)
    for sighting in (Sighting.of(event, log, turn=0) for event in events if isinstance(event, Roll | Chat)):
        if not journal.sightings.with_fingerprint(sighting.fingerprint):
            journal.sightings.add(sighting)
