"""A scene's form is made of these: widgets that each show a field of a struct, and lists of such parts."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from companion.desktop.widgets import button, column, having
from companion.store.encounters import MOST_ROWS

S = TypeVar("S", bound=Struct)
P = TypeVar("P", bound="Part")
# This gives the property that holds each kind of widget's value, and the signal that it has changed.
_VALUES = {
    QLineEdit: ("text", "textChanged"),
    QPlainTextEdit: ("plainText", "textChanged"),
    QSpinBox: ("value", "valueChanged"),
    QCheckBox: ("checked", "toggled"),
}


class BoundWidgets:
    """Each widget is given under the name of the field that it shows."""

    def __init__(self, changed: object, **widgets: QWidget) -> None:
        self._widgets = widgets
        for widget in widgets.values():
            getattr(widget, _VALUES[type(widget)][1]).connect(changed)

    def display(self, struct: Struct) -> None:
        for name, widget in self._widgets.items():
            widget.setProperty(_VALUES[type(widget)][0], getattr(struct, name))

    def applied_to(self, struct: S) -> S:
        values = {name: widget.property(_VALUES[type(widget)][0]) for name, widget in self._widgets.items()}
        return replace(
            struct, **{name: each.strip() if isinstance(each, str) else each for name, each in values.items()}
        )


class Part(QFrame):
    """This is one row or card of a list, with the button that takes it out."""

    changed, removed = Signal(), Signal()

    def __init__(self, tip: str) -> None:
        super().__init__()
        self.remove = having(button("✕", self.removed.emit, tip, "quiet"), fixedWidth=32)


class Parts(QWidget, Generic[S, P]):
    changed = Signal()

    def __init__(self, make: Callable[[S], P]) -> None:
        super().__init__()
        self.rows: list[P] = []
        self._make, self._layout = make, column(spacing=4, margins=0)
        self.setLayout(self._layout)

    def display(self, listed: Iterable[S]) -> None:
        while self.rows:
            self._remove(self.rows[-1])
        for each in listed:
            self.add(each)

    def add(self, shown: S) -> P:
        """Returns the new part or, if there is no room for more, the last."""
        if len(self.rows) < MOST_ROWS:
            self.rows.append(part := self._make(shown))
            self._layout.addWidget(having(part, changed=self.changed, removed=lambda: self._remove(part)))
            self.changed.emit()
        return self.rows[-1]

    def _remove(self, part: P) -> None:
        self.rows.remove(part)
        part.hide()
        part.deleteLater()
        self.changed.emit()
