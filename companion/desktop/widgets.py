"""Small parts that the windows share. Strangers write the names in them, so nothing here reads markup."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

Q = TypeVar("Q", bound=QObject)
Part = QWidget | QLayout | None  # None takes up the slack
_TONES = {"good": ("✓", "#d7f5df", "#0b5424"), "bad": ("✗", "#fde0dd", "#8a1c12"), "wait": ("►", "#fff1c4", "#5c4300")}


def having(made: Q, **properties: object) -> Q:
    """As keywords to Qt's constructors, which its type stubs do not know."""
    for name, value in properties.items():
        getattr(made, f"set{name[0].upper()}{name[1:]}")(value)
    return made


class Text(QLabel):
    def __init__(self, text: str = "", bold: bool = False, wrap: bool = True) -> None:
        super().__init__(text)
        having(self, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        font = self.font()
        font.setBold(bold)
        self.setFont(font)


class Banner(Text):
    """A message that takes no room while it is empty. Its mark tells the tone as well as its colour does."""

    def __init__(self) -> None:
        super().__init__()
        self.tone = ""
        self.setMargin(6)
        self.setAutoFillBackground(True)
        self.hide()

    def tell(self, text: str, tone: str = "bad") -> None:
        mark, paper, ink = _TONES[tone]
        if tone != self.tone:
            palette, self.tone = self.palette(), tone
            palette.setColor(QPalette.ColorRole.Window, QColor(paper))
            palette.setColor(QPalette.ColorRole.WindowText, QColor(ink))
            self.setPalette(palette)
        self.setText(f"{mark} {text[:1].upper()}{text[1:]}" if text else "")
        self.setVisible(bool(text))


class Rows(QTreeWidget):
    """A table that keeps its selection when its text changes."""

    def __init__(self, *headings: str, several: bool = False) -> None:
        super().__init__()
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setStyleSheet("QTreeView::item { padding: 2px 0 }")
        if several:
            self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._keys: list[object] = []
        self._cells: list[Sequence[str]] = []

    def fill(self, rows: Iterable[tuple[object, Sequence[str]]]) -> None:
        """Each row comes with a key, by which it stays selected."""
        chosen, listed, blocked = self.chosen(), list(rows), self.blockSignals(True)
        while self.topLevelItemCount() > len(listed):
            self.takeTopLevelItem(len(listed))
        for place, (_, cells) in enumerate(listed):
            if place >= len(self._cells) or cells != self._cells[place]:
                item = self.topLevelItem(place) or QTreeWidgetItem(self)
                for column, cell in enumerate(cells):
                    item.setText(column, cell)
        self._keys, self._cells = [key for key, _ in listed], [cells for _, cells in listed]
        if chosen != self.chosen():
            self.choose(*chosen)
        self.blockSignals(blocked)

    def chosen(self) -> list[object]:
        return [self._keys[row] for row in sorted(map(self.indexOfTopLevelItem, self.selectedItems()))]

    def choose(self, *keys: object) -> None:
        self.clearSelection()
        items = [item for key in keys if key in self._keys and (item := self.topLevelItem(self._keys.index(key)))]
        for item in items[:1]:
            self.setCurrentItem(item)
        for item in items:
            item.setSelected(True)


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    made = having(QPushButton(text), autoDefault=False, toolTip=tip)
    made.clicked.connect(lambda: action())
    return made


def choice(options: Iterable[str], current: str = "", editable: bool = False) -> QComboBox:
    made = having(QComboBox(), editable=editable)
    made.addItems(list(options))
    made.setCurrentText(current)
    return made


def row(*parts: Part) -> QBoxLayout:
    return _laid_out(QHBoxLayout(), parts)


def column(*parts: Part) -> QBoxLayout:
    return _laid_out(QVBoxLayout(), parts)


def holding(layout: QLayout, margin: int = 0) -> QWidget:
    holder = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    holder.setLayout(layout)
    return holder


def _laid_out(layout: QBoxLayout, parts: Iterable[Part]) -> QBoxLayout:
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
