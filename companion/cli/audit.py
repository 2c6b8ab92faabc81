"""`rollref audit`."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from companion.audit import text
from companion.audit.report import Report
from companion.cli import choices
from companion.engine.engine import Engine
from companion.referee.names import key, nearest
from companion.referee.table import Table
from companion.store.journal import Journal


def _check_owner(log: Path, table: Table) -> None:
    """A mistyped --me hides every duel, which would look like a clean evening."""
    people = table.people
    if table.owner and table.selected and people.rollers and not table.fights and not people.is_taken(key(table.owner)):
        near = nearest(table.owner, map(people.spelling, people.rollers), 0.6)
        cure = f"Did you mean {near}?" if near else "Only their duels start by themselves."
        print(f"rollref: {log}: {table.owner} neither rolls nor speaks in this log. {cure}", file=sys.stderr)


def audit(logs: Sequence[Path], given: dict[str, str | None], form: str) -> None:
    gc.set_threshold(1_000_000)  # nearly all that an audit makes is kept, so looking for garbage is wasted time
    report = Report()
    for log in logs:
        engine = Engine(choices.for_log(log, given, auditing=True), Journal.read(), auditing=True)
        engine.audit([log])
        gc.freeze()  # nor need it look again, or on the way out
        report.skipped_lines += engine.reader.skipped_lines
        if engine.reader.skipped:
            print(f"rollref: {engine.reader.skipped}", file=sys.stderr)
        if engine.referee:
            report.add(str(log), engine.referee)
            _check_owner(log, engine.referee.table)
    if form == "json":
        sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")
        return
    sys.stdout.writelines(f"{line}\n" for line in text.lines(report))
    if not report.fights and not given["rules"]:
        print("Only fights that were declared with their rules count. To find plain duels, add --rules hits.")
