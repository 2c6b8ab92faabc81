"""The windows share these small parts. Strangers write the names in them, so nothing here reads markup."""

import html
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, SignalInstance
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QDialog,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from companion.desktop.offers import Offer, pop_up
from parsers.errors import BadInput

Q = TypeVar("Q")
Part = QWidget | QLayout | None  # None takes up the slack.
Margins = int | tuple[int, int, int, int]  # These are left, top, right and bottom, or one for all.
Look = Literal["primary", "quiet", "danger", ""]
Tone = Literal["good", "bad", "wait", ""]
_MARKS = {"good": "✓ ", "bad": "✗ ", "wait": "► ", "": ""}


def having(made: Q, **properties: object) -> Q:
    """Sets properties and connects signals by keyword, as Qt's constructors would if its type stubs knew of them."""
    for name, value in properties.items():
        if isinstance(signal := getattr(made, name, None), SignalInstance):
            signal.connect(value)
        else:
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
        having(self, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, font=having(self.font(), bold=bold))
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

    @contextmanager
    def showing_mistakes(self) -> Iterator[None]:
        """Bad input ends the block, and is told here."""
        try:
            yield
        except BadInput as error:
            self.tell(str(error))


class MessageLine(Line):
    """This message is always one line high. Its mark tells the tone as well as its colour does."""

    def __init__(self) -> None:
        super().__init__()
        self.setMargin(4)

    def tell(self, text: str, tone: Tone = "bad") -> None:
        _tell(self, text, tone)


class Rows(QTreeWidget):
    """This table keeps its selection when its text changes."""

    def __init__(self, *headings: str, several: bool = False, fitted: Collection[int] | None = None) -> None:
        """With `fitted`, those columns are as wide as their text, and the others share what is left."""
        super().__init__()
        having(self, headerLabels=headings, rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        if several:
            self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        if fitted is not None:
            having(self.header(), stretchLastSection=False, sectionResizeMode=QHeaderView.ResizeMode.Stretch)
            for place in fitted:
                self.header().setSectionResizeMode(place, QHeaderView.ResizeMode.ResizeToContents)
        self._keys: list[str] = []
        self._cells: list[Sequence[str]] = []

    def fill(self, rows: Iterable[tuple[str, Sequence[str]]]) -> None:
        """Each row comes with a key, by which it stays selected."""
        chosen, listed = self.chosen(), list(rows)
        with QSignalBlocker(self):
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

    def tick(self, keys: Collection[str]) -> None:
        """Gives every row a check box, and ticks those with these keys."""
        with QSignalBlocker(self):
            for place, key in enumerate(self._keys):
                if item := self.topLevelItem(place):
                    item.setCheckState(0, Qt.CheckState.Checked if key in keys else Qt.CheckState.Unchecked)

    def chosen(self) -> list[str]:
        return [self._keys[row] for row in sorted(map(self.indexOfTopLevelItem, self.selectedItems()))]

    @property
    def chosen_key(self) -> str:
        """Gives the key of the selected row, or "" if there is none."""
        return next(iter(self.chosen()), "")

    def choose(self, *keys: str) -> None:
        self.clearSelection()
        items = [item for key in keys if key in self._keys and (item := self.topLevelItem(self._keys.index(key)))]
        for item in items[:1]:
            self.setCurrentItem(item)
        for item in items:
            item.setSelected(True)


class Dialog(QDialog):
    """This dialog is deleted once it is closed."""

    def __init__(self, parent: QWidget | None, title: str = "rollref") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


def heading(text: str) -> Text:
    made = Text(text, bold=True, wrap=False)
    return having(made, font=having(made.font(), pointSizeF=made.font().pointSizeF() * 1.2))


def button(text: str, action: Callable[[], object], tip: str = "", look: Look = "") -> QPushButton:
    made = having(QPushButton(text), autoDefault=False, toolTip=plain_tip(tip), clicked=lambda: action())
    made.setProperty("look", look)
    return made


def menu_button(text: str, offers: Callable[[], Iterable[Offer]], tip: str = "", look: Look = "") -> QPushButton:
    """Makes a button whose menu is worked out each time that it opens."""

    def open_menu() -> None:
        pop_up(offers(), made, made.mapToGlobal(made.rect().bottomLeft()))

    made = button(f"{text} ▾", open_menu, tip, look)
    return made


def choice(options: Iterable[str], current: str = "", editable: bool = False) -> QComboBox:
    made = having(QComboBox(), editable=editable)
    made.addItems(list(options))
    made.setCurrentText(current)
    return made


def row(*parts: Part, stretch: Sequence[int] = (), spacing: int = -1, margins: Margins = -1) -> QBoxLayout:
    """`stretch` has the first parts' shares of the spare room. A spacing or a margin of -1 is the style's own."""
    return _laid_out(having(QHBoxLayout(), spacing=spacing), parts, stretch, margins)


def column(*parts: Part, stretch: Sequence[int] = (), spacing: int = -1, margins: Margins = -1) -> QBoxLayout:
    return _laid_out(having(QVBoxLayout(), spacing=spacing), parts, stretch, margins)


def labelled(fields: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    """Sets fields one below another, each beside its label."""
    form = QFormLayout()
    for label, field in fields.items():
        form.addRow(label, field)
    return form


def holding(layout: QLayout, margin: Margins = 0) -> QWidget:
    _set_margins(layout, margin)
    return having(QWidget(), layout=layout)


def card(layout: QLayout, margin: Margins = 10) -> QFrame:
    _set_margins(layout, margin)
    made = having(QFrame(), layout=layout)
    made.setProperty("look", "card")
    return made


def scrolling(content: QWidget) -> QScrollArea:
    return having(QScrollArea(), widgetResizable=True, widget=content, focusPolicy=Qt.FocusPolicy.NoFocus)


def read_only(name: str, **properties: object) -> QPlainTextEdit:
    """Makes a box of text that can be read and copied. A screen reader calls it by the name."""
    return having(QPlainTextEdit(), readOnly=True, tabChangesFocus=True, accessibleName=name, **properties)


def tabs(pages: Mapping[str, QWidget]) -> QTabWidget:
    made = QTabWidget()
    for title, page in pages.items():
        made.addTab(page, title)
    return made


def splitter(*parts: QWidget, sizes: Sequence[int], **properties: object) -> QSplitter:
    made = having(QSplitter(), childrenCollapsible=False, **properties)
    for part in parts:
        made.addWidget(part)
    return having(made, sizes=sizes)


def _laid_out(layout: QBoxLayout, parts: Iterable[Part], stretch: Sequence[int], margins: Margins) -> QBoxLayout:
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    for place, share in enumerate(stretch):
        layout.setStretch(place, share)
    _set_margins(layout, margins)
    return layout


def _set_margins(layout: QLayout, margins: Margins) -> None:
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
