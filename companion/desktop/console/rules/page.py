"""The page has a rules file on the left, and how it plays on the right. Changes are kept as a draft until saved."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from textwrap import shorten

from PySide6.QtGui import QGuiApplication, QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QWidget

from companion.desktop import choosers
from companion.desktop.background import in_background, timer
from companion.desktop.console.page import Page
from companion.desktop.console.rules.chances import Chances
from companion.desktop.console.rules.editor import RulesEditor
from companion.desktop.console.rules.form import RulesForm
from companion.desktop.console.rules.picker import Picker
from companion.desktop.console.rules.questions import Questions
from companion.desktop.console.rules.trial import TrialFight
from companion.desktop.link import Link
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.widgets import (
    Banner,
    button,
    column,
    having,
    holding,
    menu_button,
    read_only,
    row,
    splitter,
    tabs,
)
from companion.engine import study
from companion.engine.news import Snapshot
from companion.engine.study import Study
from companion.engine.terms import rulesets_of
from companion.referee.state.terms import Terms
from companion.rulesets.rules_file.card import in_messages
from companion.rulesets.rules_file.reading.section import table_in
from companion.store import files, own_rules, rules_editing
from parsers.errors import BadInput

CHECK_AFTER = 250  # ms from the last key press
FIRST_SHOWN = "crits-and-counters"  # The page opens on this where the rules in use are no file.
LONGEST_MISTAKE = 300  # characters, so that a long list of choices leaves room for the file
DISCORD_LIMIT = 2000  # characters in a message
_KINDS = "Rules files (*.toml)"
_LINE = re.compile(r"\bline ([0-9]+)")


class RulesPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.name = ""  # These rules are open.
        self.terms: Terms | None = None  # These are made from the text as it was last checked, if that had no mistake.
        self._saved = ""  # This is the text of the open rules, with no changes.
        self._checked: str | None = None
        self._listed: Terms | None = None
        self._about = ""  # If the About line says this, rollref wrote it, and keeps it true.
        self._is_studying = False
        self._copied: tuple[list[str], int] = [], 0  # These are the parts of the card, and the one last copied.
        self._checking = timer(self, self.check, CHECK_AFTER)
        QShortcut(QKeySequence.StandardKey.Save, self, self.save)
        halves = splitter(self._left_half(), self._right_half(), sizes=[5500, 4500], handleWidth=10)
        self.setLayout(column(self._top_row(), halves, stretch=[0, 1], spacing=4, margins=(8, 6, 8, 0)))

    def _top_row(self) -> QLayout:
        self.picker: Picker = having(Picker(), activated=lambda: self.open(self.picker.currentData()))
        self.save_button = button("Save", self.save, "Saving counts from the next fight.", "primary")
        self.use_button = button("Use these rules", self._use, "Duels and events that start by themselves use them.")
        self.copy_button = button("Copy the rules", self.copy_card, "Copies them in plain words, as for Discord.")
        starting = self.picker, button("New…", self.ask_questions), menu_button("File", self._file_offers)
        return row(*starting, None, self.copy_button, self.use_button, self.save_button)

    def _left_half(self) -> QWidget:
        self.undo_button = having(button("Undo", self._undo, look="quiet"), enabled=False)
        self.editor = having(RulesEditor(), textChanged=self._checking.start, undoAvailable=self.undo_button.setEnabled)
        self.form = having(RulesForm(), edited=self.editor.replace_text, refused=self._refuse)
        self.writing = tabs({"Form": self.form, "Text": _below_tab(self.editor)})
        having(self.writing, currentChanged=self._update_form, cornerWidget=self.undo_button)
        self.message = Banner()
        self.show_line = having(button("Show the line", self._show_line), visible=False)
        self.show_box = having(button("Show the box", self._show_box), visible=False)
        return holding(column(self.writing, row(self.message, self.show_box, self.show_line, stretch=[1]), spacing=4))

    def _right_half(self) -> QWidget:
        self.chances, self.trial, self.card = Chances(), TrialFight(), read_only("The rules in words")
        self.trying = tabs({"Chances": self.chances, "Trial fight": self.trial, "In words": _below_tab(self.card)})
        return self.trying

    def _file_offers(self) -> Iterator[Offer]:
        yield Offer("Import…", self._import)
        yield Offer("Export…", self._export)
        yield SEPARATOR
        yield Offer("Save under a new name…", self._ask_name)
        yield Offer("Discard my changes", self.discard if self.text != self._saved else None)
        yield Offer("Delete these rules", self.delete if self.name in own_rules.names() else None)

    def draw(self, snapshot: Snapshot) -> None:
        if snapshot.terms is self._listed:
            return
        self._listed, selected = snapshot.terms, snapshot.terms.selected
        if not self.name:
            self.open(selected.rules.NAME if selected and selected.sources else FIRST_SHOWN)
        elif self.text == self._saved != self._saved_text(self.name):
            self.open(self.name)  # Another program has changed the file.
        self._update_buttons()

    def hideEvent(self, event: QHideEvent) -> None:
        self._keep_draft()

    @property
    def text(self) -> str:
        """Gives the text as it would be read back from its file, where every line has an end."""
        return "".join(f"{line}\n" for line in self.editor.toPlainText().splitlines())

    # These choose the rules that are open.

    def open(self, name: str) -> None:
        self._keep_draft()
        self.name, self._saved, self._checked = name, self._saved_text(name), None
        self._about = ""
        draft = own_rules.drafts().get(name)
        self.editor.setPlainText((draft and self._read(draft)) or self._saved)
        self.chances.show_note("Working out the chances…")
        self._update_form()
        self.check()

    def _saved_text(self, name: str) -> str:
        known = rulesets_of(self.link.snapshot.terms)
        if name in own_rules.names():
            return self._read(own_rules.path_of(name))
        return own_rules.text_of(known[name]) if name in known else ""

    def _read(self, path: Path) -> str:
        try:
            return own_rules.read(path)
        except BadInput as error:
            self.link.note(str(error))
            return ""

    def _update_buttons(self) -> None:
        snapshot = self.link.snapshot
        self.picker.fill(snapshot, self.name)
        is_changed, is_in_use = self.text != self._saved, snapshot.terms.rules == self.name
        self.save_button.setEnabled(is_changed and self.terms is not None)
        self.copy_button.setEnabled(self.terms is not None)
        self.use_button.setText("In use" if is_in_use else "Use these rules")
        self.use_button.setEnabled(not (is_changed or is_in_use) and self.terms is not None)

    def ask_questions(self) -> Questions:
        dialog = having(Questions(self), answered=self._begin)
        dialog.open()
        return dialog

    def _begin(self, name: str, text: str) -> None:
        """Opens new rules, and saves them unless they have a mistake."""
        self.open(name)
        self.editor.setPlainText(text)
        self._update_form()
        self.save()

    # These check the text, and show how it plays.

    def check(self) -> None:
        self._checking.stop()
        if self.text == self._checked:
            return
        try:
            self.terms = study.terms_for(self._name_when_saved(), self.text)
            if self._renew_about(study.about(self.terms)):
                self.terms = study.terms_for(self._name_when_saved(), self.text)
        except BadInput as error:
            self.terms = None
            self._show_mistake(str(error).partition(".toml: ")[2] or str(error))
        else:
            self._show_mistake("")
            self.card.setPlainText("\n\n".join(study.card(self.terms)))
            self._study()
        self._checked = self.text
        self._keep_draft()
        self.chances.setEnabled(self.terms is not None)
        self.card.setEnabled(self.terms is not None)
        self.trial.use(self.terms)
        self._update_buttons()

    def _renew_about(self, about: str) -> bool:
        """Rewrites an About line that is not the user's own, once the rules have changed. Says whether it has."""
        table, earlier, self._about = table_in(self.text), self._about, about
        saved = {} if self._is_own() else table_in(self._saved)
        changed = {key for key in table | saved if table.get(key) != saved.get(key)}
        if not re.search(r"\b[0-9]", str(table.get("about"))):  # An About line with no number says nothing of a sheet.
            changed.discard("sheet")
        is_borrowed = bool(changed) and "about" not in changed
        if table.get("about", about) == about or not (is_borrowed or table["about"] == earlier):
            return False
        text = rules_editing.with_value(self.text, ("about",), about)
        if text.count("\n") != self.text.count("\n"):  # They have spread it over several lines, so it is theirs.
            return False
        self.editor.amend(text)
        if self.writing.currentWidget() is self.form:
            self.form.show_about(self.text, about)
        return True

    def _show_mistake(self, mistake: str) -> None:
        self.form.mark(study.place_of_mistake(self._name_when_saved(), self.text) if mistake else ())
        line = _LINE.search(mistake)
        self.editor.mark(int(line[1]) if line else 0)
        self.show_line.setVisible(line is not None)
        self.show_box.setVisible(self.form.marked is not None)
        if mistake and self.chances.study is None:
            self.chances.show_note("The chances show once the rules have no mistake.")
        if mistake:
            self.message.tell(shorten(mistake, LONGEST_MISTAKE, placeholder="…"), "bad")
        elif self.text != self._saved:
            self.message.tell("No mistakes. Fights use your changes once you save them.", "wait")
        elif self.name in own_rules.names():
            self.message.tell("No mistakes.", "good")
        else:
            self.message.tell("Change anything here, and save it as your own.", "")

    def _refuse(self, reason: str) -> None:
        self.check()
        self.message.tell(reason, "bad")

    def _undo(self) -> None:
        self.editor.undo()
        self._update_form()

    def _show_line(self) -> None:
        self.writing.setCurrentIndex(1)
        self.editor.go_to_mark()

    def _show_box(self) -> None:
        self.writing.setCurrentWidget(self.form)
        self.form.go_to_mark()

    def _update_form(self) -> None:
        if self.writing.currentWidget() is self.form:
            self.form.show_text(self.text)

    def _study(self) -> None:
        """One study runs at a time. If the text has changed by its end, another follows."""
        if self.terms and not self._is_studying:
            self._is_studying, done = True, partial(self._studied, self.terms)
            in_background(self, partial(study.study, self.terms), done, done)

    def _studied(self, terms: Terms, result: Study | str) -> None:
        self._is_studying = False
        if terms is not self.terms:
            self._study()
        elif isinstance(result, Study):
            self.chances.show_study(result)
        else:
            self.chances.show_note(result)

    # These save and share.

    def _is_own(self) -> bool:
        """Rules that come with rollref are never changed. A change to them is saved under a new name."""
        return self.name in own_rules.names() or own_rules.is_free(self.name)

    def _name_when_saved(self) -> str:
        return self.name if self._is_own() else own_rules.free_name(f"our-{self.name}")

    def _keep_draft(self) -> None:
        if self.text == self._saved:
            own_rules.drop_draft(self.name)
        elif self.name:
            with self.message.showing_mistakes():
                own_rules.keep_draft(self.name, self.text)

    def save(self) -> None:
        self.check()
        if self.terms and self._is_own():
            with self.message.showing_mistakes():
                self._save_as(self.name)
        elif self.terms:
            self._ask_name()

    def _ask_name(self) -> None:
        def save(typed: str) -> None:
            with self.message.showing_mistakes():
                self._save_as(own_rules.new_name(typed))

        wanted = self.name if self._is_own() else f"our-{self.name}"
        choosers.ask_name("Save as your own rules", "What are they called?", [own_rules.free_name(wanted)], save)

    def _save_as(self, name: str) -> None:
        own_rules.save(name, self.text)
        own_rules.drop_draft(self.name)
        self.name, self._saved, self._checked = name, self.text, None
        self.check()
        self.link.change(partial(self._tell_of_saving, name))

    def _tell_of_saving(self, name: str, problem: str) -> None:
        """The problem is with another of the user's files, such as a roster whose sheets no longer fit."""
        if problem:
            self.message.tell(f"Saved as {name}, but it does not count yet. {problem}", "bad")
        elif self.terms and self.text == self._saved:
            self.message.tell(f"Saved as {name}. It counts from the next fight.", "good")

    def _use(self) -> None:
        self.link.change(rules=self.name)

    def discard(self) -> None:
        self.editor.replace_text(self._saved)
        self._update_form()
        self.check()

    def delete(self) -> None:
        with self.message.showing_mistakes():
            if self.link.snapshot.settings.rules.lower() == self.name:
                raise BadInput("These rules are in use. Choose others first.")
            self.link.note(f"{self.name} is deleted. Its file is now {own_rules.delete(self.name)}.")
            self._saved = self.text
            self.open(FIRST_SHOWN)
            self.link.change()

    def _import(self) -> None:
        if path := choosers.to_open("Import rules", kinds=f"{_KINDS};;All files (*)"):
            self.import_file(path)

    def import_file(self, path: Path) -> None:
        with self.message.showing_mistakes():
            self._begin(own_rules.free_name(own_rules.name_from(path.stem)), own_rules.read(path))

    def _export(self) -> None:
        if path := choosers.to_save("Export rules", f"{self._name_when_saved()}.toml", _KINDS):
            self.export_file(path)

    def export_file(self, path: Path) -> None:
        self.check()
        with self.message.showing_mistakes():
            files.replace(path, self.text.encode())
            base = self.terms.selected.extends if self.terms and self.terms.selected else ""
            also = f" They change {base}, so send that file too." if base in own_rules.names() else ""
            self.message.tell(f"Exported to {path.name}.{also}", "good")

    def copy_card(self) -> None:
        """Rules that are too long for one Discord message are copied a part at a time."""
        self.check()
        if self.terms:
            messages = in_messages([f"Rules: {self.name}", *study.card(self.terms)], DISCORD_LIMIT)
            earlier, place = self._copied
            place = (place + 1) % len(messages) if messages == earlier else 0
            self._copied = messages, place
            self.link.clipboard_wanted.emit()
            QGuiApplication.clipboard().setText(messages[place])
            said = "The rules are on your clipboard."
            if len(messages) > 1:
                said = f"Part {place + 1} of {len(messages)} is on your clipboard."
                said += " Paste it, and press the button again for the next." if place + 1 < len(messages) else ""
            self.message.tell(said, "good")


def _below_tab(widget: QWidget) -> QWidget:
    return holding(column(widget), (0, 6, 0, 0))
