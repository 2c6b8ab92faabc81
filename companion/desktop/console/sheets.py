"""The roster, and a form for each sheet that is checked as it is typed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QMessageBox, QWidget

from companion.desktop import choosers
from companion.desktop.console.form import Form
from companion.desktop.session import Session
from companion.desktop.widgets import Banner, Rows, button, choice, column, having, row
from companion.engine.engine import Engine
from companion.referee import figures, names
from companion.referee.figures import FORM_NAME, Figures
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.store import files, roster
from parsers.errors import BadInput


class SheetsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.characters, self.hosts = (
            Rows("Character", "Sheets"),
            having(QLineEdit(), placeholderText="with commas between"),
        )
        self.characters.setColumnWidth(0, 150)
        self.name, self.player = (
            QLineEdit(),
            having(QLineEdit(), placeholderText="the name on the rolls, where it differs"),
        )
        self.npc = QCheckBox("as an NP&C, and not as their own character")
        self._drafts: dict[tuple[str, str], tuple[str, dict[str, Any]]] = {}  # typed and not saved
        self._shown, self._loaded = ("", ""), ("", dict[str, Any]())
        self.rules = choice(session.terms.rulesets, session.terms.rules or "")
        self.form, self.verdict = Form(), Banner()
        self.level_up = button("&Level up", self._level_up, "Write in the levels and EXP that they have earned")
        hosts, who = QFormLayout(), QFormLayout()
        hosts.addRow("&Hosts", self.hosts)
        who.addRow("N&ame", self.name)
        who.addRow("Played by", row(self.player, self.npc))
        who.addRow("&Rules", self.rules)
        listing = column(
            self.characters,
            row(button("&New", self.characters.clearSelection), button("Remove…", self._remove)),
            hosts,
            row(button("&Import…", self._import), button("&Export…", self._export)),
        )
        paste = button("&Paste a sign-up form", lambda: self.read_form(QGuiApplication.clipboard().text()))
        editing = column(who, self.form, self.verdict, row(paste, self.level_up, None, button("&Save", self.save)))
        self.setLayout(layout := row(listing, editing))
        layout.setStretch(0, 1)
        layout.setStretch(1, 3)
        self.characters.itemSelectionChanged.connect(self._show_chosen)
        self.rules.currentTextChanged.connect(self._show_sheet)
        self.form.changed.connect(self._check)
        self.hosts.editingFinished.connect(self._save_hosts)
        session.changed.connect(self._list)
        self._show_chosen()

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    @property
    def _rules(self) -> type[Bout[Any]]:
        return self._session.terms.rulesets[self.rules.currentText()]

    @property
    def _file(self) -> Path:
        return Path(self._session.settings.roster or files.home() / "roster.toml")

    def read_form(self, text: str) -> None:
        stated = dict(self._rules.SHEET.from_text(text[:20_000]))
        self.name.setText(self.name.text() or stated.get(FORM_NAME, ""))
        stated.pop(FORM_NAME, None)
        try:
            sheet = figures.read(self._rules.SHEET, stated)
        except Refusal as refusal:
            return self.verdict.tell(self._reason(refusal))
        if not stated:
            return self.verdict.tell(f"The clipboard holds no sign-up form for {self._rules.NAME}. Copy one first.")
        return self.form.display(msgspec.to_builtins(sheet))

    def save(self) -> None:
        if (sheet := self._check()) is None:
            return
        rules, typed, player = self._rules.NAME, self.name.text().strip(), self.player.text().strip()
        try:
            name = names.checked(typed)
            played = {"player": names.checked(player), "npc": self.npc.isChecked() or None} if player else {}
            changes = {"player": None, "npc": None, **played, rules: self._as_table(sheet)}
        except Refusal as refusal:
            self.verdict.tell(self._reason(refusal) if typed else "Give the character a name.")
            return
        if self._session.look(lambda referee: rules in referee.table.people.stated.get(key(name), ())):
            self._session.order("agree", f"{rules} {name}")
        if self._write(lambda: roster.save(self._file, name, changes)):
            self._loaded = self._typed()
            self.characters.choose(next((n for n in self._session.terms.roster.characters if key(n) == key(name)), ""))
            self.verdict.tell(f"Saved in {self._file.name}. Its figures count from their next fight.", "good")

    def _as_table(self, sheet: Figures) -> dict[str, Any]:
        """A figure that house rules have changed is written even where it is the ruleset's own."""
        usual = {
            name: getattr(sheet, name)
            for name in msgspec.to_builtins(self._rules.usual_sheet())
            if hasattr(sheet, name)
        }
        table: dict[str, Any] = msgspec.to_builtins(usual) | msgspec.to_builtins(sheet)
        return table

    def take_in(self, file: Path) -> None:
        terms = self._session.terms
        try:
            theirs = roster.load(file, terms.rulesets, terms.wording).characters
        except BadInput as error:
            self.verdict.tell(str(error))
            return
        both = len(set(map(key, theirs)) & set(map(key, terms.roster.characters)))
        sure = not both or self._sure(f"{both} of those characters are in your roster already. Take their new sheets?")
        if sure and self._write(lambda: roster.merge(self._file, file)):
            self.verdict.tell(f"Imported {len(theirs)} characters.", "good")

    def _write(self, writing: Callable[[], None]) -> bool:
        self._session.ask(Engine.keep_sheets)
        try:
            writing()
            problem = self._session.change(again=True, roster=str(self._file))
        except BadInput as error:
            problem = str(error)
        self._list()
        self.verdict.tell(problem)
        return not problem

    def _list(self) -> None:
        if not self.isVisible():
            return
        agreed = self._session.terms.roster
        listed = {name: ", ".join(character.sheets) for name, character in agreed.characters.items()}
        stated = self._session.look(lambda r: list(map(r.table.people.spelling, r.table.people.stated))) or []
        listed |= {name: "from chat" for name in stated if name not in listed}
        self.characters.fill((name, [name, sheets]) for name, sheets in listed.items())
        if not self.hosts.hasFocus():
            self.hosts.setText(", ".join(agreed.hosts))

    def _show_chosen(self) -> None:
        name = "".join(map(str, self.characters.chosen()))
        character = self._session.terms.roster.characters.get(name)
        self.player.setText((character and character.player) or "")
        self.npc.setChecked(not (character and character.player) or character.npc)
        if character and character.sheets and self._rules.NAME not in character.sheets:
            self.rules.setCurrentText(next(iter(character.sheets)))
        self._show_sheet()

    def _typed(self) -> tuple[str, dict[str, Any]]:
        return self.name.text(), self.form.stated()

    def _show_sheet(self) -> None:
        """What was typed and not saved is there again when the user comes back to it."""
        name, rules = "".join(map(str, self.characters.chosen())), self._rules
        if self._typed() != self._loaded:
            self._drafts[self._shown] = self._typed()
        if name != self._shown[0]:
            self.name.setText(name)
        character = self._session.terms.roster.characters.get(name)
        stated = self._session.look(lambda r: r.table.people.stated.get(key(name), {}).get(rules.NAME))
        sheet = stated or (character and character.sheets.get(rules.NAME))
        self.form.build(rules.SHEET)
        self.form.display(self._as_table(sheet or rules.usual_sheet()))
        self._shown, self._loaded = (name, rules.NAME), (name, self.form.stated())
        if draft := self._drafts.pop(self._shown, None):
            self.name.setText(draft[0] or self.name.text())
            self.form.display(draft[1])
            self.verdict.tell("This has not been saved yet.", "wait")
        self.level_up.setVisible(bool(rules.LASTING))

    def _check(self) -> Figures | None:
        """A sheet that breaks a limit can still be saved, as a boss's must be."""
        try:
            sheet = figures.read(self._rules.SHEET, self.form.stated(), self._rules.usual_sheet())
        except Refusal as refusal:
            self.verdict.tell(self._reason(refusal))
            return None
        faults, hints = self._rules.faults(sheet), self._rules.hints(sheet)
        said = " ".join(map(self._reason, faults or hints)) or "This sheet breaks no limit." * bool(self.form.stated())
        self.verdict.tell(said, "bad" if faults else "wait" if hints else "good")
        return sheet

    def _level_up(self) -> None:
        if sheet := self._check():
            earned = self._session.ask(lambda e: e.ledger.earned(key(self.name.text()), self._rules)) or {}
            advanced = self._rules.advanced(sheet, earned)
            self.form.display(msgspec.to_builtins(advanced))
            if advanced == sheet:
                self.verdict.tell("They have earned nothing that this sheet does not show.", "wait")

    def _reason(self, refusal: Refusal) -> str:
        return refusal.worded(self._session.terms.wording[self._rules.NAME])

    def _save_hosts(self) -> None:
        try:
            hosts = [names.checked(name) for name in self.hosts.text().split(",") if name.strip()]
        except Refusal as refusal:
            self.verdict.tell(self._reason(refusal))
            return
        if hosts != self._session.terms.roster.hosts:
            self._write(lambda: roster.save_hosts(self._file, hosts))

    def _remove(self) -> None:
        if (chosen := self.characters.chosen()) and self._sure("Remove this character, with all their sheets?"):
            self._write(lambda: roster.save(self._file, str(chosen[0]), None))

    def _import(self) -> None:
        if file := choosers.to_open("Import a roster", kinds="*.toml"):
            self.take_in(file)

    def _export(self) -> None:
        if file := choosers.to_save("Export the roster", "roster.toml"):
            try:
                files.replace(file, files.text_of(self._file).encode())
                self.verdict.tell(f"Saved {file}", "good")
            except BadInput as error:
                self.verdict.tell(str(error))

    def _sure(self, question: str) -> bool:
        return QMessageBox.question(self, "rollref", question) == QMessageBox.StandardButton.Yes
