"""`rollref audit`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from companion.audit import text
from companion.audit.report import Report
from companion.cli import choices
from companion.engine.engine import Engine


def audit(logs: Sequence[Path], given: dict[str, str | None], form: str) -> None:
    report = Report()
    for log in logs:
        engine = Engine(choices.for_log(log, given, auditing=True))
        engine.audit()
        if engine.referee:
            report.add(str(log), engine.referee)
    if form == "json":
        print(msgspec.json.encode(report).decode())
        return
    sys.stdout.writelines(f"{line}\n" for line in text.lines(report))
    if not report.fights and not given["rules"]:
        print("Only fights that were declared with their rules count. To find plain duels, add --rules hits.")
