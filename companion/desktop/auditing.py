"""An audit, for someone who types no commands."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QFormLayout, QLayout, QLineEdit, QProgressBar

from companion.audit import forms, words
from companion.desktop import choosers
from companion.desktop.errand import Errand
from companion.desktop.session import Session
from companion.desktop.widgets import Banner, Text, button, choice, column, having, row
from companion.engine.audit import audit
from companion.engine.brief import Brief
from parsers.errors import BadInput

_DECLARED = "only fights declared with their rules"


class AuditDialog(QDialog):
    _advanced = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("Audit a log")
        self._session = session
        self.logs = [session.live.file] if session.live else []
        self._listed, self.outcome = Text(), Banner()
        self.rules = choice([*session.terms.rulesets, _DECLARED], session.terms.rules or _DECLARED)
        self.roster = having(QLineEdit(session.settings.roster), placeholderText="optional")
        self.actions_file = having(QLineEdit(), placeholderText="optional: the file that another host exported")
        self.anonymize, self._bar = QCheckBox("Replace everyone's name"), having(QProgressBar(), visible=False)
        self._advanced.connect(self._bar.setValue)
        self._go = button("&Write the report…", self._ask_where)
        form = QFormLayout()
        form.addRow(
            "Logs", logs := row(self._listed, button("&Add…", self._choose_logs), button("Clear", self._clear_logs))
        )
        logs.setStretch(0, 1)
        form.addRow("Duels were played as", self.rules)
        form.addRow("Roster", _with_chooser(self.roster, "*.toml"))
        form.addRow("Console actions", _with_chooser(self.actions_file, "*.json"))
        form.addRow("", self.anonymize)
        hint = Text("Choose two people's logs of one evening, and the report shows where they differ.")
        self.setLayout(
            column(hint, form, self._bar, self.outcome, None, row(None, button("Close", self.reject), self._go))
        )
        self.setMinimumWidth(620)
        self._list()

    def write(self, path: Path) -> None:
        own, rules, actions = self._session.settings, self.rules.currentText(), self.actions_file.text().strip()
        followed = self._session.live.file.resolve() if self._session.live else None
        mine = next((log for log in self.logs if log.resolve() == followed), None)
        settings = replace(
            own, log=str(mine or ""), me=own.me * bool(mine), profile="", roster=self.roster.text().strip()
        )
        if actions and settings.roster == own.roster:  # the host's roster comes with the actions
            settings = replace(settings, roster="")
        settings = replace(settings, rules=rules * (rules != _DECLARED))
        brief = Brief(full=True, anonymize=self.anonymize.isChecked(), journal=Path(actions) if actions else None)
        logs = list(self.logs)

        def work() -> str:
            forms.form_for(path)
            report = audit(logs, settings, self._advance, brief)
            forms.write(report, path)
            return " ".join([words.summary(report), *report.warnings, f"Saved as {path}"])

        def done(summary: str) -> None:
            self._finish(summary, "good")
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

        self._go.setEnabled(False)
        self._bar.show()
        Errand(work, done, self._finish)

    def _advance(self, share: float) -> None:
        """On the audit's thread."""
        if self.isHidden():
            raise BadInput("The audit was stopped.")
        self._advanced.emit(round(share * 100))

    def _finish(self, text: str, tone: str = "bad") -> None:
        self._go.setEnabled(True)
        self._bar.hide()
        self.outcome.tell(text, tone)

    def _choose_logs(self) -> None:
        """One at a time will do, since two people's logs are seldom in one folder."""
        start = str(self.logs[-1].parent) if self.logs else ""
        if chosen := [Path(name) for name in QFileDialog.getOpenFileNames(self, "Choose logs", start)[0]]:
            self.logs = list(dict.fromkeys(self.logs + chosen))
            self._list()

    def _clear_logs(self) -> None:
        self.logs = []
        self._list()

    def _list(self) -> None:
        self._listed.setText(", ".join(log.name for log in self.logs) or "none yet")
        self._go.setEnabled(bool(self.logs))

    def _ask_where(self) -> None:
        kinds = "Web page (*.html);;For Discord and forums (*.md);;Spreadsheet (*.csv)"
        if path := choosers.to_save("Save the report", "report.html", kinds):
            self.write(path)


def _with_chooser(line: QLineEdit, kinds: str) -> QLayout:
    def choose() -> None:
        line.setText(str(choosers.to_open("Choose a file", line.text(), kinds) or line.text()))

    return row(line, button("Choose…", choose))
