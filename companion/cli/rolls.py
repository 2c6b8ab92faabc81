"""`rollref rolls` lists every genuine roll in some logs."""

import csv
import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec import Struct

from companion.audit import safe
from companion.audit.scope import Scope, scope_of
from companion.cli import shared
from companion.cli.progress import bar
from companion.follow.finished_log import read_in_batches
from companion.follow.progress import Meter
from companion.store import profiles
from parsers.events import Roll
from parsers.reader import Reader, Reading

Writer = Callable[[str, list[Roll]], object]  # It is given the name of a log, and some of its rolls.


class RollRow(Struct, gc=False):
    """Scripts depend on these fields, and on their order."""

    file: str
    line: int
    time: str | None
    who: str
    dice: tuple[int, ...]
    low: int
    high: int
    total: int
    verifiable: bool


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=shared.LOG)
@shared.profile
@shared.bot
@shared.since
@shared.until
@shared.who
@click.option("--format", "form", type=click.Choice(["table", "jsonl", "csv"], case_sensitive=False), default="table")
def rolls(logs: Sequence[Path], profile: str | None, bot: str | None, form: str, **narrowing: Any) -> None:
    """List every genuine roll."""
    scope, games = scope_of(**narrowing), profiles.load()
    reading = Reading(games, games[profile] if profile else None, bot=bot or "")
    with bar(wanted=not sys.stdout.isatty()) as progress:  # On a terminal, the rolls themselves show progress.
        batches = _batches(logs, reading, scope, Meter(logs, progress))
        first = next(batches, ("", []))  # A bad log is reported before any heading is printed.
        write = _jsonl() if form == "jsonl" else _csv() if form == "csv" else _table(names_files=len(logs) > 1)
        for file, found in chain([first], batches):
            write(file, found)
    gc.freeze()  # This spares a search for garbage on the way out.


def _batches(logs: Sequence[Path], reading: Reading, scope: Scope, meter: Meter) -> Iterator[tuple[str, list[Roll]]]:
    for log in logs:
        reader, file, time = Reader(log, reading), safe.printable(str(log)), ""
        for events in read_in_batches(log, reader, meter.read):
            found = [event for event in events if isinstance(event, Roll)]
            if found and scope.narrows:
                time = time or max(roll.time or "" for roll in found)
                scope.check_dates(log, time)
                found = [roll for roll in found if scope.has(roll.who) and scope.spans(roll.time)]
            if found:
                yield file, found
        for warning in reader.warnings:
            print(f"rollref: {warning}", file=sys.stderr)
    scope.check_people()


def _jsonl() -> Writer:
    encoder = msgspec.json.Encoder()

    def write(file: str, found: list[Roll]) -> None:
        rows = [RollRow(file, r.line, r.time, r.who, r.dice, r.low, r.high, r.total, r.verifiable) for r in found]
        sys.stdout.buffer.write(safe.json(encoder.encode_lines(rows)))

    return write


def _csv() -> Writer:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(RollRow.__struct_fields__)
    cell = lru_cache(maxsize=4096)(safe.cell)

    def row(file: str, roll: Roll) -> tuple[object, ...]:
        dice, verifiable = " ".join(map(str, roll.dice)), "true" if roll.verifiable else "false"
        return cell(file), roll.line, roll.time, cell(roll.who), dice, roll.low, roll.high, roll.total, verifiable

    return lambda file, found: writer.writerows(row(file, roll) for roll in found)


def _table(names_files: bool) -> Writer:
    def line(file: str, roll: Roll) -> str:
        notes = []
        if roll.count > 1:
            notes.append(" + ".join(map(str, roll.dice)) or f"sum of {roll.count} dice")
        if not roll.verifiable:
            notes.append("unverifiable")
        if names_files:
            notes.append(file)
        time, who, span = (roll.time or "")[:19].replace("T", " "), safe.printable(roll.who), f"{roll.low}-{roll.high}"
        return f"{roll.line:>8}  {time:<19}  {who:<22} {roll.total:>5}  {span:<8} {'  '.join(notes)}".rstrip() + "\n"

    print(f"{'line':>8}  {'time':<19}  {'who':<22} {'roll':>5}  range")
    return lambda file, found: sys.stdout.writelines(line(file, roll) for roll in found)
