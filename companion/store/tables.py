"""These are the journal's tables. Each row ends in a checksum, since SQLite does not notice damage inside a row."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from zlib import crc32

import msgspec
from stringzilla import sha256  # hashlib would load all of OpenSSL, which is 4 MB of the tray's memory.

VERSION = 4
TABLES = {  # Each has the columns that tell its rows apart, and then its other columns.
    "records": ("kind, key", "body"),
    "fights": ("id", "log, running, before_start, saved, evening, length, head, summary"),
    "moves": ("fight, serial", "body"),
    "results": ("character, fight", "evening, name, won, lost, dealt, crits, exp"),
    "earnings": ("character, rules, fight", "players, body"),
    "lines": ("line, fight", "is_roll, fingerprint"),
    "sightings": ("fingerprint, log", "line, content, at, turn"),
}
_INDEXES = {
    "fights_by_evening": "fights (evening)",
    "fights_by_saved": "fights (saved)",
    "running_fights": "fights (running) WHERE running = 1",
    "results_by_fight": "results (fight)",
    "earnings_by_fight": "earnings (fight)",
    "lines_by_fight": "lines (fight)",
    "lines_by_log": "sightings (log)",
    "sightings_by_content": "sightings (content, at)",
}
Row = Sequence[object]
_encode = msgspec.msgpack.encode


def columns(table: str) -> str:
    return ", ".join(TABLES[table])


def create(connection: sqlite3.Connection) -> None:
    """The columns have no types, so that SQLite gives back each value as it was given."""
    for table, (key, _) in TABLES.items():
        connection.execute(f"CREATE TABLE {table} ({columns(table)}, checksum, UNIQUE ({key}))")
    for name, indexed in _INDEXES.items():
        connection.execute(f"CREATE INDEX {name} ON {indexed}")
    connection.execute(f"PRAGMA user_version = {VERSION}")


def digest(text: str) -> int:
    return int.from_bytes(sha256(text.encode(errors="replace"))[:7])


def checksum(*values: object) -> int:
    return crc32(_encode([int(value) if type(value) is bool else value for value in values]))


def is_intact(row: Row) -> bool:
    return crc32(_encode(row[:-1])) == row[-1]


@cache
def putting(table: str) -> str:
    """Returns the statement that saves a row with its checksum. A row that is saved again keeps its place in order."""
    key, others = TABLES[table]
    blanks = ", ".join("?" for _ in columns(table).split())
    changes = ", ".join(f"{name} = excluded.{name}" for name in [*others.split(", "), "checksum"])
    return f"INSERT INTO {table} VALUES ({blanks}, ?) ON CONFLICT ({key}) DO UPDATE SET {changes}"


def put(connection: sqlite3.Connection, table: str, *values: object) -> None:
    connection.execute(putting(table), (*values, checksum(*values)))


def is_sound(connection: sqlite3.Connection) -> bool:
    """Reads the whole journal, and says whether all of it is as it was saved."""
    return connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)] and all(
        is_intact(row) for table in TABLES for row in connection.execute(f"SELECT * FROM {table}")
    )
