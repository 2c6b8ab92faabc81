"""These are `rollref backup` and `rollref restore`."""

from contextlib import closing
from pathlib import Path

import click

from companion.cli import shared
from companion.store import archive, recovery
from companion.store.database import Damaged
from companion.store.journal import Journal


@click.command()
@click.argument("file", type=shared.PATH)
def backup(file: Path) -> None:
    """Save the campaign, with your settings, roster, rules, wording and taught games, as one file."""
    try:
        with closing(Journal.to_read()) as journal:
            archive.write(file, journal)
    except Damaged:
        with closing(recovery.kept(is_damaged=True)) as journal:
            if not journal.database.is_saved:
                raise
            click.echo(f"rollref: {journal.trouble}", err=True)
            archive.write(file, journal)
    click.echo(f"Saved {file}. It holds your journal, settings, roster, rules, wording and taught games.")


@click.command()
@click.argument("file", type=shared.PATH)
def restore(file: Path) -> None:
    """Take everything from a backup. What is here now is first saved as another backup."""
    with closing(recovery.kept()) as journal:
        before = archive.restore(file, journal)
    click.echo(f"Restored {file}. What was here before is kept as {before}. Restore that to undo this.")
