"""The form shows a rules file as one card for each section. It changes the file's text, which is all that is kept."""

import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QLineEdit, QWidget

from companion.desktop import choosers
from companion.desktop.console.rules import fields
from companion.desktop.console.rules.fields import SectionKind, section_kinds
from companion.desktop.console.rules.pairs import Pairs
from companion.desktop.offers import Offer
from companion.desktop.widgets import (
    Line,
    Text,
    button,
    card,
    column,
    having,
    holding,
    menu_button,
    restyle,
    row,
    scrolling,
)
from companion.rulesets.rules_file.mistakes import Place
from companion.rulesets.rules_file.reading.section import table_in, tidy
from companion.store import rules_editing
from parsers.errors import BadInput

MOST_LINES = 1000  # A longer file is edited only as text.
Change = Callable[[str], str]


class RulesForm(QWidget):
    edited = Signal(str)  # This is the file's new text.
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.inputs: dict[Place, QWidget] = {}  # Each edits the value at that place in the file.
        self.marked: QWidget | None = None  # This box or card has the file's mistake.
        self._mistake: Place = ()
        self._cards_at: dict[Place, QWidget] = {}
        self._scroll = scrolling(QWidget())
        self._wanted: dict[Place, list[str]] = {}  # These fields were picked from a menu, and have no value yet.
        self._before_emptying: dict[tuple[Place, str], str] = {}  # This goes by the field, and the text after.
        self.setLayout(column(self._scroll, margins=(0, 6, 0, 0)))

    def show_text(self, text: str) -> None:
        if text != self.text or not self.inputs:
            self.text, self._wanted = text, {}
            self._build()

    def show_about(self, text: str, about: str) -> None:
        """Takes a text that differs only in its About line, and leaves the cursor where it is."""
        self.text = text
        for place, box in self.inputs.items():
            if isinstance(box, QLineEdit) and tidy(place[0]) == "about":
                having(box, text=about, cursorPosition=0)

    def mark(self, mistake: Place) -> None:
        """Marks the box at a place or, if it has none, the card around it. No place takes the mark away."""
        if self.marked:
            restyle(self.marked, "tone", "")
        widgets = {tuple(map(tidy, place)): each for place, each in (self._cards_at | self.inputs).items()}
        around = (widgets.get(mistake[:length]) for length in range(len(mistake), 0, -1))
        self._mistake, self.marked = mistake, next((each for each in around if each is not None), None)
        if self.marked:
            restyle(self.marked, "tone", "mistake")

    def go_to_mark(self) -> None:
        if self.marked:
            self.marked.setFocus()
            self._scroll.ensureWidgetVisible(self.marked)

    def change(self, change: Change, rebuild: bool = False, focus: Place = ()) -> bool:
        """Makes a change to the text, and says whether it could."""
        try:
            self.text = change(self.text)
        except BadInput as error:
            self.refused.emit(str(error))
            return False
        self.edited.emit(self.text)
        if rebuild:
            self._build_soon(focus)
        return True

    def _build_soon(self, focus: Place) -> None:
        """The widget that asked for this is still handling its event, and is about to be deleted."""
        QTimer.singleShot(0, self, partial(self._build, focus))

    def _build(self, focus: Place = ()) -> None:
        self.marked, self._cards_at = None, {}
        self.inputs, at = {}, self._scroll.verticalScrollBar().value()
        if old := self._scroll.takeWidget():
            old_fields: Iterable[QLineEdit] = old.findChildren(QLineEdit)
            for field in old_fields:  # A name that is half typed must not reach another file.
                field.blockSignals(True)
            old.deleteLater()
        self._scroll.setWidget(content := holding(column(*self._cards(), None, spacing=6)))
        content.adjustSize()
        self.mark(self._mistake)
        self._scroll.verticalScrollBar().setValue(at)
        if focus and (widget := next((each for p, each in self.inputs.items() if p[: len(focus)] == focus), None)):
            widget.setFocus()
            QTimer.singleShot(0, widget, partial(self._scroll.ensureWidgetVisible, widget))

    def _cards(self) -> list[QWidget | QLayout]:
        if self.text.count("\n") > MOST_LINES:
            return [Text("This file is too long for the form. Edit it under Text.", muted=True)]
        try:
            table = table_in(self.text)
        except (tomllib.TOMLDecodeError, RecursionError):
            return [Text("The form cannot show this file yet. Mend the mistake below, under Text.", muted=True)]
        keys = {tidy(key): key for key in table}
        top = QGridLayout()
        example = "One sentence that tells a stranger how to play."
        self._field(top, (keys.get("about", "about"),), "About", example, table)
        if "extends" in keys:
            top.addWidget(Text(f"These are house rules: they change {table[keys['extends']]}.", muted=True), 1, 1)
        for name, kind in section_kinds().items():
            if isinstance(values := table.get(key := keys.get(name, name)), dict):
                sections = {(key, each): values[each] for each in values} if kind.named else {(key,): values}
                for number, (place, section) in enumerate(sections.items()):
                    if isinstance(section, dict):
                        self._cards_at[place] = self._card(kind, place, section, is_first=number == 0)
        adder = menu_button("Add a section", partial(self._sections_to_add, keys))
        return [card(top, 8), *self._cards_at.values(), row(adder, None)]

    def _card(self, kind: SectionKind, place: Place, values: dict[str, Any], is_first: bool) -> QWidget:
        title = Line(f"{kind.title}: {place[-1]}" if kind.named else kind.title, bold=True)
        remove = button("Remove", partial(self._remove, place), look="quiet")
        help_ = [Text(kind.help, muted=True)] if kind.help and is_first else []
        if kind.pairs:
            body = Pairs(self, place, values, kind.pairs, like={} if kind.holds_figures else "")
            return card(column(row(title, remove), *help_, body, spacing=2), 8)
        grid, more, keys = having(QGridLayout(), verticalSpacing=4), list[Offer](), {tidy(key): key for key in values}
        for key, (label, example) in kind.fields.items():
            if key in keys or key in kind.shown or key in self._wanted.get(place, ()):
                self._field(grid, (*place, keys.get(key, key)), label, example, values)
            else:
                more.append(Offer(label, partial(self._want, place, key)))
        for key in (keys[each] for each in keys if each not in kind.fields):
            self._field(grid, (*place, key), key, values[key] if isinstance(values[key], list) else "", values)
        adder = having(menu_button("More", lambda: more, look="quiet"), enabled=bool(more))
        return card(column(row(title, adder, remove), *help_, grid, spacing=2), 8)

    def _field(self, grid: QGridLayout, place: Place, label: str, example: Any, values: dict[str, Any]) -> None:
        value, line = values.get(place[-1]), grid.rowCount() if grid.count() else 0
        editor: QWidget
        if isinstance(example, bool):
            editor = having(QCheckBox(label), checked=value is True, toggled=lambda on: self._set(place, on or None))
        elif isinstance(example, dict):
            editor = Pairs(self, place, value if isinstance(value, dict) else {}, next(iter(example.items())))
        else:
            editor = having(QLineEdit("" if value is None else fields.shown(value)), cursorPosition=0)
            editor.setPlaceholderText(f"such as {fields.shown(example)}" if len(place) > 1 else example)
            editor.textEdited.connect(partial(self._type, place, example))
        if not isinstance(editor, QCheckBox):
            caption = having(Text(label, wrap=False), minimumWidth=self.fontMetrics().horizontalAdvance("x" * 16))
            caption.setFixedHeight(QLineEdit().sizeHint().height() + 4)
            grid.addWidget(caption, line, 0, Qt.AlignmentFlag.AlignTop)
        if not isinstance(editor, Pairs):
            self.inputs[place] = editor
        editor.setAccessibleName(label)
        grid.addWidget(editor, line, 1)
        grid.setColumnStretch(1, 1)

    def _type(self, place: Place, example: Any, typed: str) -> None:
        self._set(place, fields.read(typed, example) if typed.strip() else None)

    def _set(self, place: Place, value: Any) -> None:
        """None takes the key out. A field that is emptied and typed again keeps its line, and that line's comment."""
        whole = self._before_emptying.get((place, self.text), self.text)
        if value is not None:
            self.change(lambda _: rules_editing.with_value(whole, place, value))
        elif self.change(lambda text: rules_editing.without(text, place)):
            self._before_emptying = {(place, self.text): whole}

    def _remove(self, place: Place) -> None:
        self.change(lambda text: rules_editing.without(text, place), rebuild=True)

    def _want(self, place: Place, key: str) -> None:
        self._wanted.setdefault(place, []).append(key)
        self._build_soon((*place, key))

    def _sections_to_add(self, keys: dict[str, str]) -> Iterator[Offer]:
        for name, kind in section_kinds().items():
            fits = name in fields.OF_HOUSE_RULES if "extends" in keys else name != "options"
            fits &= "phase" in keys or name not in ("event", "bands")
            if fits and kind.named:
                add = partial(self.add_section, kind, keys.get(name, name))
                yield Offer(f"{kind.title}…", partial(choosers.ask_name, kind.title, "Its name, in one word:", [], add))
            elif fits and name not in keys:
                yield Offer(kind.title, partial(self.add_section, kind, name))

    def add_section(self, kind: SectionKind, key: str, name: str = "") -> None:
        if name or not kind.named:
            place = (key, "_".join(name.lower().split())) if kind.named else (key,)
            self.change(lambda text: rules_editing.with_section(text, place, kind.new), rebuild=True, focus=place)
