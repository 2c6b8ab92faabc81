"""This part of the form edits a list of names and values, one pair to a line."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from companion.desktop.console.rules import fields
from companion.desktop.widgets import button, column, having, plain_tip, row
from companion.rulesets.rules_file.mistakes import Place
from companion.rulesets.rules_file.reading.section import tidy
from companion.store import rules_editing

if TYPE_CHECKING:
    from companion.desktop.console.rules.form import RulesForm


class Pairs(QWidget):
    """This edits a table of names and values, such as an action's results. Its last line is for a new pair."""

    def __init__(
        self, form: "RulesForm", place: Place, values: dict[str, Any], example: tuple[str, str], like: Any = ""
    ) -> None:
        super().__init__()
        self._form, self._place, self._example, self._like = form, place, example, like
        self._lines = column(spacing=3, margins=0)
        self.setLayout(self._lines)
        self.rows: list[PairRow] = []
        for key, value in values.items():
            self._add(key, value)
        self._add("", None)

    def _add(self, key: str, value: Any) -> None:
        like = value if isinstance(value, list | dict) else self._like
        pair = PairRow(self._form, self._place, key, value, like, is_first=not self.rows)
        if not key:
            tip = plain_tip(f"Type a name here, such as {self._example[0]}.")
            having(pair.name, placeholderText="+ add", toolTip=tip)
            pair.value.setPlaceholderText(f"such as {self._example[1]}")
            pair.added.connect(lambda: self._add("", None))
        self._lines.addWidget(pair)
        if self.rows:
            QWidget.setTabOrder(self.rows[-1].value, pair.name)
            QWidget.setTabOrder(pair.name, pair.value)
        self.rows.append(pair)


class PairRow(QWidget):
    added = Signal()  # A new pair has been given its name, and is in the file.

    def __init__(self, form: "RulesForm", place: Place, key: str, value: Any, like: Any, is_first: bool) -> None:
        super().__init__()
        self._form, self._place, self._key, self._like = form, place, key, like
        self.name = having(QLineEdit(key), cursorPosition=0, accessibleName="Name", editingFinished=self._named)
        self.value = having(QLineEdit("" if value is None else fields.shown(value)), cursorPosition=0)
        having(self.value, accessibleName=key or "Value", textEdited=self._set)
        self.up = button("↑", partial(self._move, rules_editing.moved_up), "Move this line up.", "quiet")
        self.remove = button("✕", partial(self._move, rules_editing.without), "Remove this line.", "quiet")
        self._is_first, self._was_blank = is_first, not key
        for each in (self.up, self.remove):
            policy = having(each.sizePolicy(), retainSizeWhenHidden=True)
            having(each, sizePolicy=policy, fixedWidth=34, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setLayout(row(self.name, self.value, self.up, self.remove, stretch=[2, 3], spacing=3, margins=0))
        self._show_buttons()
        form.inputs[(*place, key)] = self.value if key else self.name

    def _show_buttons(self) -> None:
        self.up.setVisible(bool(self._key) and not self._is_first)
        self.remove.setVisible(bool(self._key))

    def _named(self) -> None:
        name, old = self.name.text().strip(), (*self._place, self._key)
        if name in ("", self._key):
            self.name.setText(self._key)
            return
        if self._key:
            is_done = self._form.change(lambda text: rules_editing.renamed(text, old, name))
        else:
            is_done = self._form.change(lambda text: rules_editing.with_new(text, (*self._place, name), self._read()))
        if is_done:
            is_new, self._key = not self._key, name
            self._form.inputs.pop(old, None)
            self._form.inputs[(*self._place, name)] = self.value
            self._show_buttons()
            if is_new:
                self.added.emit()

    def _read(self) -> Any:
        typed = self.value.text()
        is_quiet = (tidy(self._place[0]), tidy(self.name.text())) == ("sheet", "quiet")
        is_list = is_quiet and self._was_blank and typed.strip()[:1].isalpha()  # A figure can have that name too.
        return fields.read(typed, [] if is_list else self._like)

    def _set(self) -> None:
        if self._key:
            self._form.change(lambda text: rules_editing.with_value(text, (*self._place, self._key), self._read()))

    def _move(self, how: Callable[[str, Place], str]) -> None:
        self._form.change(lambda text: how(text, (*self._place, self._key)), rebuild=True)
