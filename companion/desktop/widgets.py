"""The windows share these small parts. Strangers write the names in them, so nothing here reads markup."""

import html
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

Q = TypeVar("Q")
Part = QWidget | QLayout | None  # None takes up the slack.
Tone = Literal["good", "bad", "wait", ""]
_MARKS = {"good": "✓ ", "bad": "✗ ", "wait": "► ", "": ""}


def having(made: Q, **properties: object) -> Q:
    """Sets properties by keyword, as Qt's constructors would if its type stubs knew of them."""
    for name, value in properties.items():
        getattr(made, f"set{name[0].upper()}{name[1:]}")(value)
    return made


def restyle(widget: QWidget, name: Literal["look", "tone"], value: str) -> None:
    """Sets a property by which theme.qss chooses a widget's style."""
    if (widget.property(name) or "") != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def plain_tip(text: str) -> str:
    """Makes a tool tip that shows this text as it is. Qt would otherwise read markup in it."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def plain_label(text: str) -> str:
    """Makes a label for a button, tab or menu, where Qt would take an ampersand for a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


class Text(QLabel):
    def __init__(self, text: str = "", bold: bool = False, wrap: bool = True, muted: bool = False) -> None:
        super().__init__(text)
        having(self, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        font = self.font()
        font.setBold(bold)
        self.setFont(font)
        if muted:
            self.setProperty("look", "muted")


class Line(Text):
    """This is one line of text, which never widens its window. What does not fit is in its tool tip."""

    def __init__(self, text: str = "", bold: bool = False, muted: bool = False) -> None:
        super().__init__(bold=bold, wrap=False, muted=muted)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2 * self.margin())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect().adjusted(2 * self.margin(), 0, -self.margin(), 0)
        shown = self.fontMetrics().elidedText(" ".join(self.text().split()), Qt.TextElideMode.ElideRight, room.width())
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), shown)


def _tell(label: QLabel, text: str, tone: Tone) -> None:
    restyle(label, "tone", tone if text else "")
    label.setText(f"{_MARKS[tone]}{text[:1].upper()}{text[1:]}" if text else "")


class Banner(Text):
    """This message may run to several lines. It keeps the room for one while it is empty, so that nothing jumps."""

    def __init__(self) -> None:
        super().__init__()
        self.tone: Tone = ""
        self.setMargin(5)

    def tell(self, text: str, tone: Tone = "bad") -> None:
        self.tone = tone
        _tell(self, text, tone)


class MessageLine(Line):
    """This message is always one line high. Its mark tells the tone as well as its colour does."""

    def __init__(self) -> None:
        super().__init__()
        self.setMargin(4)

    def tell(self, text: str, tone: Tone = "bad") -> None:
        _tell(self, text, tone)


class Rows(QTreeWidget):
    """This table keeps its selection when its text changes."""

    def __init__(self, *headings: str, several: bool = False) -> None:
        super().__init__()
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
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

    def tick(self, keys: Collection[object]) -> None:
        """Gives every row a check box, and ticks those with these keys."""
        blocked = self.blockSignals(True)
        for place, key in enumerate(self._keys):
            if item := self.topLevelItem(place):
                item.setCheckState(0, Qt.CheckState.Checked if key in keys else Qt.CheckState.Unchecked)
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


def heading(text: str) -> Text:
    made = Text(text, bold=True, wrap=False)
    font = made.font()
    font.setPointSizeF(font.pointSizeF() * 1.2)
    return having(made, font=font)


def button(
    text: str, action: Callable[[], object], tip: str = "", look: Literal["primary", "quiet", "danger", ""] = ""
) -> QPushButton:
    made = having(QPushButton(text), autoDefault=False, toolTip=plain_tip(tip))
    made.setProperty("look", look)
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


def card(layout: QLayout, margin: int = 10) -> QFrame:
    made = QFrame()
    made.setProperty("look", "card")
    layout.setContentsMargins(margin, margin, margin, margin)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    return having(QScrollArea(), widgetResizable=True, widget=content, focusPolicy=Qt.FocusPolicy.NoFocus)


def _laid_out(layout: QBoxLayout, parts: Iterable[Part]) -> QBoxLayout:
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
