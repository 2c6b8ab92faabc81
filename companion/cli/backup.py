"""These are `rollref backup` and `rollref restore`."""

from contextlib import closing
from pathlib import Path

import click

from companion.store import archive, recovery
from companion.store.journal import Journal


def backup(file: Path) -> None:
    with closing(Journal.to_read()) as journal:
        archive.write(file, journal)
    click.echo(f"Saved {file}. It holds your journal, settings, roster, rules, wording and taught games.")


def restore(file: Path) -> None:
    with closing(recovery.kept()) as journal:
        before = archive.restore(file, journal)
    click.echo(f"Restored {file}. What was here before is kept as {before}. Restore that to undo this.")
