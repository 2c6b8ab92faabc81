"""This is `rollref doctor`."""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from datetime import date
from multiprocessing import get_context
from pathlib import Path

import click

from companion.cli import choices
from companion.desktop.screen import has_screen
from companion.engine.terms import reading_of, terms_of
from companion.follow.discovery import discover
from companion.follow.listing import Target
from companion.follow.pieces import whole
from companion.store import settings as stored
from companion.store.settings import Settings
from parsers.errors import BadInput
from parsers.reader import Reader, Reading

Check = tuple[bool, str]
STALE = 24 * 3600  # seconds
MOST_LOGS = 12


@click.command()
def doctor() -> None:
    """Say which logs were found, what works on this desktop, and what to do about the rest."""
    settings, reading = Settings(), Reading()
    try:
        settings = stored.load()
        own = reading_of(settings)
        own.games.all()
        reading = own
        problems = terms_of(choices.saved()).problems
        files = [(True, f"{stored.path()}{'' if stored.path().exists() else ' (nothing chosen yet)'}")]
        files += [(False, problem) for problem in problems]
    except BadInput as error:
        files = [(False, str(error))]
    for heading, checks in {"Settings": files, "Logs": _logs(settings, reading), "Desktop": _desktop(settings)}.items():
        print(heading)
        for well, text in checks:
            print(f"  {'ok' if well else 'FIX':<4}{text}")


def _logs(settings: Settings, reading: Reading) -> Iterator[Check]:
    found = discover(reading.games)
    if settings.log:
        newest = Target(Path(settings.log)).newest()
        yield (
            _log(newest, reading, "Chosen: ")
            if newest
            else (False, f"{settings.log} is not there. Turn logging on, or choose another in the tray.")
        )
    elif not found:
        yield (
            False,
            "No game's log was found. Turn logging on (see `rollref profiles list`), or choose the file in the tray.",
        )
    for log in found[:MOST_LOGS]:
        if log.newest:
            yield _log(log.newest, Reading(reading.games, owner=reading.owner))
        else:
            yield False, f"{log.profile.title} has no log yet in {log.target.parent}. {log.profile.turn_on}"


def _log(log: Path, reading: Reading, label: str = "") -> Check:
    reader = Reader(log, reading)
    try:
        head, age = next(whole(log), None), max(0, time.time() - log.stat().st_mtime)
        if head is None:
            return False, f"{label}{log} is empty. Say something in the game, and look again."
        sum(1 for _ in (*reader.read(head.data, date.today()), *reader.finish(date.today())))
        reader.raise_if_unreadable()
    except (BadInput, OSError) as error:
        return False, f"{label}{error}"
    if reader.parser is None:
        return False, f"{label}{log} has only blank lines."
    profile, owner = reader.parser.profile, reader.parser.owner
    cures = [
        f"If you have played since: {profile.turn_on}" if age > STALE else "",
        "" if profile.roll else "Its roll line is unknown: see `rollref profiles learn`.",
        reader.parser.unread_rolls,
    ]
    owner = owner or "not known (set My character in the tray)"
    facts = f"last line {_ago(age)} ago, profile {profile.name}, owner {owner}."
    return not any(cures), "\n      ".join(filter(None, [f"{label}{log}", facts, *cures]))


def _ago(seconds: float) -> str:
    units = [("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)]
    unit, count = next(((unit, int(seconds // size)) for unit, size in units if seconds >= size), ("second", 0))
    return f"{count} {unit}{'' if count == 1 else 's'}"


def _desktop(settings: Settings) -> list[Check]:
    if not has_screen():
        return [
            (False, "There is no desktop: no tray, overlay, clipboard or hotkey. Use `rollref watch LOG --headless`.")
        ]
    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # Qt aborts its process if a library is missing
            return apart.submit(_probe, settings).result()
    except (BrokenProcessPool, ImportError):
        return [(False, "Qt cannot start. See what your system needs, under Installing in the manual.")]


def _probe(settings: Settings) -> list[Check]:
    from companion.desktop.diagnosis import diagnose

    return list(diagnose(settings))
