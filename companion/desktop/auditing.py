"""These windows run an audit for someone who types no commands."""

from collections.abc import Callable
from pathlib import Path
from threading import Event

from msgspec.structs import replace
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QHideEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QFormLayout, QLayout, QLineEdit, QProgressBar, QWidget

from companion.audit import run, words
from companion.audit.formats import saving
from companion.audit.options import AuditOptions
from companion.audit.report import Report
from companion.audit.scope import scope_of
from companion.desktop import choosers
from companion.desktop.background import in_background
from companion.desktop.link import Link
from companion.desktop.widgets import Banner, Text, button, choice, column, having, row
from companion.referee.output.summary import StoredFight
from parsers.errors import BadInput

_DECLARED = "only fights declared with their rules"
_FORMS = "Web page (*.html);;For Discord and forums (*.md);;Spreadsheet (*.csv)"
# The command line's messages name its options, and these are the fields that stand for them here.
_FIELDS = {"--since": "From", "--until": "To", "--who": "Person", "with --journal": "as the host's export"}


def audit_fights(link: Link, parent: QWidget | None, stored: list[StoredFight]) -> "StoredFightsDialog":
    """Offers a report on some fights from the journal, such as one evening's."""
    dialog = StoredFightsDialog(link, parent, stored)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()
    return dialog


class _ReportDialog(QDialog):
    """This dialog asks where a report should go, writes it in the background, and opens it."""

    _advanced = Signal(int)

    def __init__(self, link: Link, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._link, self._stopped = link, Event()
        self.anonymize, self.outcome = QCheckBox("Replace everyone's &name"), Banner()
        self.secrets = QCheckBox("Show the HP and DCs that the host kept &secret")
        self._bar = having(QProgressBar(), visible=False)
        self._advanced.connect(self._bar.setValue)
        self._go = button("&Write the report…", self._ask_where, look="primary")

    def _lay_out(self, hint: str, *fields: QLayout) -> None:
        buttons = row(None, button("Close", self.reject), self._go)
        boxes = self.anonymize, self.secrets
        self.setLayout(column(Text(hint), *fields, *boxes, self._bar, self.outcome, None, buttons))

    def _options(self) -> AuditOptions:
        return AuditOptions(anonymize=self.anonymize.isChecked(), secrets=self.secrets.isChecked())

    def _job(self) -> Callable[[], Report]:
        """Reads the fields, and returns the work, which must touch no widget."""
        raise NotImplementedError

    def write(self, path: Path) -> None:
        job = self._job()

        def work() -> str:
            saving.form_for(path)
            report = job()
            saving.write(report, path)
            return " ".join([words.summary(report), *report.warnings[:2], f"Saved as {path}"])

        def done(summary: str) -> None:
            self._finish(summary, is_good=True)
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

        self._stopped.clear()
        self._go.setEnabled(False)
        self.outcome.tell("")
        self._bar.setValue(0)
        self._bar.show()
        in_background(self, work, done, self._finish)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # A window that is only minimised goes on working.
            self._stopped.set()

    def _advance(self, share: float) -> None:
        """This runs on the audit's thread."""
        if self._stopped.is_set():
            raise BadInput("The audit was stopped.")
        self._advanced.emit(round(share * 100))

    def _finish(self, text: str, is_good: bool = False) -> None:
        for option, field in _FIELDS.items():
            text = text.replace(option, field)
        self._go.setEnabled(True)
        self._bar.hide()
        self.outcome.tell(text, "good" if is_good else "bad")

    def _ask_where(self) -> None:
        if path := choosers.to_save("Save the report", "report.html", _FORMS):
            self.write(path)


class StoredFightsDialog(_ReportDialog):
    def __init__(self, link: Link, parent: QWidget | None, stored: list[StoredFight]) -> None:
        super().__init__(link, parent, "Audit these fights")
        self._stored = stored
        self._lay_out(
            f"The report has {words.count(len(stored), 'fight')}, as ruled at the time, with the lines that each "
            "ruling rests on. To compare two people's logs, choose “Audit a log…” in the tray."
        )
        self.setMinimumWidth(460)

    def _job(self) -> Callable[[], Report]:
        terms, options = self._link.snapshot.terms, self._options()
        return lambda: run.audit_stored(self._stored, terms, options)


class AuditDialog(_ReportDialog):
    def __init__(self, link: Link, parent: QWidget | None = None) -> None:
        super().__init__(link, parent, "Audit a log")
        snapshot = link.snapshot
        self.logs = [snapshot.file] if snapshot.file else []
        self._listed = Text()
        self.rules = choice([*snapshot.terms.rulesets, _DECLARED], snapshot.terms.rules or _DECLARED)
        self.owners = having(QLineEdit(), placeholderText="optional, in the order of the logs, as in Ann, Bob")
        self.since = having(QLineEdit(), placeholderText="the start, or as in 14 Nov 20:30", accessibleName="From")
        self.until = having(QLineEdit(), placeholderText="the end, or as in yesterday", accessibleName="To")
        self.person = having(QLineEdit(), placeholderText="everyone, or as in Ann, Bob")
        self.roster = having(QLineEdit(snapshot.settings.roster), placeholderText="optional")
        self.export = having(QLineEdit(), placeholderText="optional: the file that another host exported")
        logs = row(self._listed, button("&Add…", self._choose_logs), button("Clear", self._clear_logs))
        logs.setStretch(0, 1)
        form = QFormLayout()
        form.addRow("Logs", logs)
        form.addRow("Whose logs", self.owners)
        form.addRow("Duels were played as", self.rules)
        form.addRow("From", row(self.since, Text("To", wrap=False), self.until))
        form.addRow("Person", self.person)
        form.addRow("Roster", _with_chooser(self.roster, "*.toml"))
        form.addRow("Host's export", _with_chooser(self.export, "*.json"))
        self._lay_out("Choose two people's logs of one evening, and the report shows where they differ.", form)
        self.setMinimumWidth(640)
        self._list_logs()

    def _job(self) -> Callable[[], Report]:
        snapshot, logs = self._link.snapshot, list(self.logs)
        own, rules = snapshot.settings, self.rules.currentText()
        export, roster = self.export.text().strip(), self.roster.text().strip()
        followed = next((log for log in logs if snapshot.file and log.resolve() == snapshot.file.resolve()), None)
        if export and roster == own.roster:  # The host's roster comes with the export.
            roster = ""
        settings = replace(
            own,
            log=str(followed or ""),
            me=own.me if followed else "",
            profile=own.profile if logs == [followed] else "",
            roster=roster,
            rules="" if rules == _DECLARED else own.rules if rules == snapshot.terms.rules else rules,
        )
        since, until = self.since.text().strip(), self.until.text().strip()
        people = [name.strip() for name in self.person.text().split(",") if name.strip()]
        options = replace(self._options(), journal=Path(export) if export else None)
        options.owners = tuple(name.strip() for name in self.owners.text().split(","))

        def job() -> Report:
            options.scope = scope_of(since, until, people)
            return run.audit(logs, settings, self._advance, options)

        return job

    def _choose_logs(self) -> None:
        """Each choice adds to the list, since two people's logs are seldom in one folder."""
        start = str(self.logs[-1].parent if self.logs else choosers.usual_folder())
        if chosen := [Path(name) for name in QFileDialog.getOpenFileNames(self, "Choose logs", start)[0]]:
            self.logs = list(dict.fromkeys(self.logs + chosen))
            self._list_logs()

    def _clear_logs(self) -> None:
        self.logs = []
        self._list_logs()

    def _list_logs(self) -> None:
        self._listed.setText(", ".join(log.name for log in self.logs) or "none yet")
        self._go.setEnabled(bool(self.logs))


def _with_chooser(line: QLineEdit, kinds: str) -> QLayout:
    def choose() -> None:
        line.setText(str(choosers.to_open("Choose a file", line.text(), kinds) or line.text()))

    return row(line, button("Choose…", choose))
