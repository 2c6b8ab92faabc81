"""This saves a backup file, and restores one."""

from collections.abc import Callable
from contextlib import closing
from datetime import date
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from companion.desktop import choosers
from companion.desktop.background import in_background
from companion.desktop.console.encounters.prepared import Prepared
from companion.desktop.link import Link
from companion.desktop.widgets import Text, button, column, row
from companion.store import archive
from companion.store.journal import Journal


def back_up(link: Link) -> None:
    def write(file: Path) -> Path:
        with closing(Journal.to_read()) as journal:
            archive.write(file, journal)
        return file

    if file := choosers.to_save("Back up", f"rollref-{date.today()}.zip", "rollref backup (*.zip)"):
        in_background(link, lambda: write(file), lambda saved: link.note(f"Saved as {saved}"), link.note)


def restore(parent: QWidget, link: Link, then: Callable[[], None]) -> None:
    file = choosers.to_open("Restore a backup", kinds="rollref backup (*.zip *.sqlite)")
    if file is None:
        return
    dialog = QDialog(parent)
    dialog.setWindowTitle("Restore")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def go_ahead() -> None:
        dialog.accept()
        link.ask(lambda session: session.restore(file), lambda before: link.note(f"Restored. The old one is {before}"))
        then()  # The session takes its jobs in order, so these read what is restored.
        Prepared.of(link).read()

    details = "Its campaign, settings, roster and rules take the place of yours."
    undoing = "What you have now is first saved as another backup, so you can undo this."
    texts = Text(f"Restore {file.name}?", bold=True), Text(details), Text(undoing, muted=True)
    dialog.setLayout(column(*texts, row(None, button("Restore", go_ahead), button("Cancel", dialog.reject))))
    dialog.setMinimumWidth(480)
    dialog.open()
