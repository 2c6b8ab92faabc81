"""This turns what an earlier release stored into today's form. It works on plain JSON, so no later change upsets it."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from companion.store import tables, version_1
from companion.store.tables import digest
from parsers.events import PRIVATE

OLD_TABLES = {  # Version 1 had only the first of these.
    "records": "kind, key, body",
    "fights": "id, log, running, before_start, saved, evening, head, summary",
    "moves": "fight, serial, line, body",
    "results": "character, fight, evening, name, won, lost, dealt, crits, exp",
    "earnings": "character, rules, fight, players, rolls, at, log, body",
    "lines": "number, fingerprint, fight, content, at, log, stands_for",
}
_BY_LOG = ("people", "carryover", "brackets")  # Version 2 kept one of each for every log.
_DROPPED = ("last action", "last log", "latest rolls", "rolls")
_ARRANGEMENT = (
    "declared_by", "host", "by_real_host", "host_trusted", "adventure", "title", "usual_figures", "secret_dcs",
    "more_to_come", "rolls_once",
)  # fmt: skip
_ROLL = re.compile(r" \d+d-?\d+--?\d+=[-\d,]+$")
_IS_PRIVATE = re.compile(f'"channel":"(?:{"|".join(PRIVATE)})"'.encode())
_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")
Document = dict[str, Any]


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """The caller begins a transaction, and commits it."""
    if version < 3:
        _copy_to_new_tables(connection, version)
    renew_fights(connection)
    connection.execute(f"PRAGMA user_version = {tables.VERSION}")


def renew_fights(connection: sqlite3.Connection) -> None:
    """Renews the record of each fight that needs it. A damaged row is left as it is, so that it is found out."""
    for rowid in [row[0] for row in connection.execute("SELECT rowid FROM fights")]:
        row = connection.execute("SELECT * FROM fights WHERE rowid = ?", [rowid]).fetchone()
        *state, head, summary, _ = row
        with suppress(ValueError, TypeError):
            if tables.is_intact(row) and renew_record(record := json.loads(head)):
                tables.put(connection, "fights", *state, json.dumps(record, separators=(",", ":")).encode(), summary)


def renew_record(record: object) -> bool:
    """Up to version 3, a record's `standing` held its arrangement too. This says whether it has split one."""
    match record:
        case {"standing": dict(standing), "terms": dict(terms)} if isinstance(record, dict):
            terms["arrangement"] = {name: standing.pop(name) for name in _ARRANGEMENT if name in standing}
            record["situation"] = record.pop("standing")
            return True
    return False


def _copy_to_new_tables(connection: sqlite3.Connection, version: int) -> None:
    for (index,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'index' AND sql > ''").fetchall():
        connection.execute(f'DROP INDEX "{index}"')
    for table, columns in OLD_TABLES.items():
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
        connection.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    tables.create(connection)
    copies = {
        "records": _records(connection),
        "fights": _fights(connection),
        "moves": connection.execute("SELECT fight, serial, body FROM old_moves"),
        "results": connection.execute("SELECT * FROM old_results"),
        "earnings": connection.execute(_EARNINGS_OF_VERSION_1 if version < 2 else _EARNINGS),
    }
    for table, rows in copies.items():
        for row in rows:
            tables.put(connection, table, *map(without_private_chat, row))
    _lines(connection)
    for table in OLD_TABLES:
        connection.execute(f"DROP TABLE old_{table}")


_EARNINGS = "SELECT character, rules, fight, players, body FROM old_earnings ORDER BY rowid"
_EARNINGS_OF_VERSION_1 = """
    SELECT json_extract(body, '$.character'), json_extract(body, '$.rules'), 'version 1 ' || key, '',
        json_extract(body, '$.after')
    FROM old_records WHERE kind = 'Entry' AND json_valid(body) AND json_extract(body, '$.after') != '{}' ORDER BY rowid
"""


def without_private_chat(stored: object) -> object:
    """Blanks whispers and officer chat in some JSON. A move keeps the brackets that its fight is replayed from."""

    def blanked(table: Document) -> Document:
        if table.get("channel") in PRIVATE:
            table |= {"text": "", "quote": ""}
        elif table.get("type") == "Said" and table["event"].get("channel") in PRIVATE:
            table["text"] = " ".join(_BRACKETS.findall(table["text"]))
        return table

    body = stored.encode() if isinstance(stored, str) else stored
    if isinstance(body, bytes) and _IS_PRIVATE.search(body):
        with suppress(ValueError):
            return json.dumps(json.loads(body, object_hook=blanked), separators=(",", ":")).encode()
    return stored


def _fights(connection: sqlite3.Connection) -> Iterator[tables.Row]:
    """A fight that was left running in some other log, more than 12 hours before the latest, can go on no longer."""
    query = """
        SELECT id, log, running AND saved > (SELECT max(saved) FROM old_fights) - 12 * 3600, before_start, saved,
            evening, (SELECT count(*) FROM old_moves WHERE fight = id), head, summary
        FROM old_fights ORDER BY rowid
    """
    return connection.execute(query)


def _lines(connection: sqlite3.Connection) -> None:
    """Their turns end at 0, which marks them as from a version that noted no line outside a fight."""
    query = "SELECT fingerprint, fight, content, at, log, stands_for FROM old_lines ORDER BY number"
    rows = connection.execute(query).fetchall()
    turns: dict[str, int] = {}
    turn = -len({stands_for for _, _, content, _, _, stands_for in rows if _ROLL.search(content)})
    for fingerprint, fight, content, at, log, stands_for in rows:
        is_roll, line = bool(_ROLL.search(content)), digest(stands_for)
        if stands_for not in turns:
            turns[stands_for] = turn = turn + is_roll
        tables.put(connection, "lines", line, fight, is_roll, stands_for)
        if not content.startswith("console "):
            tables.put(connection, "sightings", digest(fingerprint), log, line, digest(content), at, turns[stands_for])


def _records(connection: sqlite3.Connection) -> Iterator[tables.Row]:
    rows = connection.execute("SELECT kind, key, body FROM old_records ORDER BY rowid").fetchall()
    last_log = next((body for kind, _, body in rows if kind == "last log"), None)
    # Once version 2 had read a log, it had taken from version 1 all that it could.
    dropped = (*_BY_LOG, *_DROPPED, *(version_1.KINDS if last_log else ()))
    yield from (row for row in rows if row[0] not in dropped)
    written = dict(connection.execute("SELECT log, max(number) FROM old_lines GROUP BY log"))
    by_kind: dict[str, dict[str, Document]] = {kind: {} for kind in _BY_LOG}  # The newest log comes last.
    for kind, log, body in sorted(rows, key=lambda row: (row[1] == last_log, written.get(row[1], 0))):
        if kind in by_kind:
            with suppress(ValueError):
                by_kind[kind][log] = json.loads(body)
    people, carryovers, brackets = by_kind.values()
    parts = dict.fromkeys(part for each in people.values() for part in each)
    merged = {
        "people": {part: _merged([each.get(part, {}) for each in people.values()]) for part in parts},
        "carryover": _carryover(carryovers, _last_fought(connection)) if carryovers else {},
        "brackets": _merged(list(brackets.values())),
    }
    yield from ((kind, "", json.dumps(each, separators=(",", ":")).encode()) for kind, each in merged.items() if each)


def _merged(documents: list[Document]) -> Document:
    return {key: value for document in documents for key, value in document.items()}


def _last_fought(connection: sqlite3.Connection) -> dict[str, list[str]]:
    """Lists the log of each fight of each character, the latest last. Under "" is that of every fight."""
    logs: dict[str, list[str]] = {"": []}
    for log, head in connection.execute("SELECT log, head FROM old_fights ORDER BY saved"):
        with suppress(ValueError, KeyError):
            for character in ("", *json.loads(head)["terms"].get("players", ())):
                logs.setdefault(character, []).append(log)
    return logs


def _carryover(by_log: dict[str, Document], fought: dict[str, list[str]]) -> Document:
    def newest(parts: dict[str, Document]) -> Document:
        """The newest log has what a character carries, unless they have fought elsewhere since they fought there."""
        carried: Document = {}
        for character in _merged(list(parts.values())):
            logs = fought.get(character, [])
            holders = [log for log in parts if character in parts[log]]
            current = [log for log in holders if log not in logs or log == logs[-1]]
            carried[character] = parts[(current or holders)[-1]][character]
        return carried

    adventures = {log: each.get("adventures", {}) for log, each in by_log.items()}
    going_on = _merged([adventures.get(log, {}) for log in (*fought[""][-1:], *list(by_log)[-1:])])
    for caller, adventure in going_on.items():
        parts = {log: each[caller].get("characters", {}) for log, each in adventures.items() if caller in each}
        going_on[caller] = adventure | {"characters": newest(parts)}
    return {"adventures": going_on, "kept": newest({log: each.get("kept", {}) for log, each in by_log.items()})}
