"""This is `rollref watch`, and `rollref` by itself."""

import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

import click
from msgspec.structs import replace

from companion.cli import choices, shared, terminal
from companion.desktop.screen import has_screen
from companion.engine.session import Session
from companion.engine.terms import reading_of
from companion.follow.discovery import story_of
from companion.follow.pieces import whole
from companion.store import faults
from parsers.errors import BadInput
from parsers.reader import Reader, Reading


def tray() -> None:
    settings = choices.saved()
    if not has_screen():
        raise BadInput("There is no desktop to show a tray on. In a terminal, use: rollref watch LOG --headless")
    from companion.desktop import app

    app.run_once(settings)


def _check(log: Path, reading: Reading) -> None:
    """A log that is not there yet is waited for, unless there is no sign of the game either."""
    if log.is_file():
        reader = Reader(log, reading)
        for piece in islice(whole(log), 1):
            reader.read(piece.data, piece.written)
        reader.raise_if_unreadable()
    elif not log.absolute().parent.parent.is_dir():
        raise BadInput(f"{log}: there is no such folder. Check the name, or see what `rollref doctor` finds.")


@click.command()
@click.argument("log", type=shared.LOG)
@shared.profile
@shared.bot
@click.option("--rules", metavar="RULESET", help="The ruleset for duels that start by themselves.")
@shared.roster
@shared.language
@shared.me
@click.option("--from-start", is_flag=True, help="Also print the rulings on lines that are already in the log.")
@click.option("--poll", is_flag=True, help="Use no notifications from the operating system.")
@shared.headless
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def watch(log: Path, from_start: bool, poll: bool, headless: bool, as_json: bool, **given: str | None) -> None:
    """Follow a log, or a folder of logs, and rule on each roll as it lands."""
    settings = choices.for_watch(log, given)
    reading = reading_of(settings)
    choices.checked_terms(settings, given)
    _check(log, reading)
    if log.is_dir() or not from_start:
        settings = replace(settings, log=str(story_of(log, reading.games)))
    tell = terminal.as_json if as_json else terminal.as_text
    if not headless and has_screen():
        from companion.desktop import app

        app.run(settings, tell, poll=poll, from_start=from_start)
        return
    if not headless:
        print("rollref: There is no desktop, so rulings are only printed.", file=sys.stderr)
    faults.record(lambda text: print(f"rollref: {text}", file=sys.stderr))
    with suppress(KeyboardInterrupt):
        Session(settings, tell, poll=poll, from_start=from_start).run()
