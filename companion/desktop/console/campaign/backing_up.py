"""This saves a backup file, and restores one."""

from collections.abc import Callable
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from companion.desktop import choosers
from companion.desktop.console.asking import confirm
from companion.desktop.console.campaign import saving
from companion.desktop.console.encounters.prepared import Prepared
from companion.desktop.link import Link
from companion.store import archive
from companion.store.journal import Journal


def back_up(link: Link) -> None:
    def write(file: Path) -> None:
        with closing(Journal.to_read()) as journal:
            archive.write(file, journal)

    saving.save(link, f"rollref-{date.today()}.zip", "rollref backup (*.zip)", write, title="Back up")


def restore(parent: QWidget, link: Link, then: Callable[[], None]) -> None:
    def go_ahead(file: Path) -> None:
        link.ask(lambda session: session.restore(file), lambda before: link.note(f"Restored. The old one is {before}"))
        then()  # The session takes its jobs in order, so these read what is restored.
        Prepared.of(link).read()

    if file := choosers.to_open("Restore a backup", kinds="rollref backup (*.zip *.sqlite)"):
        details = "Its campaign, settings, roster and rules take the place of yours."
        undoing = "What you have now is first saved as another backup, so you can undo this."
        confirm(parent, "Restore", f"Restore {file.name}?", details, undoing, {"Restore": partial(go_ahead, file)})
