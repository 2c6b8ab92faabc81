"""The rulings and findings as they come, each with its log line and a copy button."""

from html import escape

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionViewItem,
    QTableView,
)

from companion.desktop.session import AFTER_THE_CLIPBOARD, Session
from companion.desktop.widgets import having
from companion.engine.stream import KEPT, Told

Index = QModelIndex | QPersistentModelIndex
_HEADINGS = ["", "Line", "Kind", "What the referee said", "In the log"]
_TOP = QModelIndex()


class StreamView(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        having(self, showGrid=False, wordWrap=False, alternatingRowColors=True, tabKeyNavigation=False)
        self._session = session
        self._waiting: list[Told] = []
        self.told = _Model(self)
        self.setModel(self.told)
        self.setItemDelegateForColumn(0, _CopyButton(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for place, width in enumerate([56, 64, 110, 540]):
            self.setColumnWidth(place, width)
        self.clicked.connect(lambda index: None if index.column() else self.copy(index))
        self._at_the_end = True
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.verticalScrollBar().rangeChanged.connect(self._keep_up)
        self.activated.connect(self.copy)
        self._soon = having(QTimer(self), singleShot=True, interval=AFTER_THE_CLIPBOARD)
        self._soon.timeout.connect(self._add_waiting)
        session.told.connect(self._tell)
        self._tell([], True)

    def copy(self, index: Index) -> None:
        self._session.copy_wanted.emit(self.told.rows[index.row()].parts)

    def _tell(self, told: list[Told], afresh: bool) -> None:
        if afresh:
            self.told.drop(len(self.told.rows))
            self._waiting = self._session.past()
        self._waiting += told
        if not self._soon.isActive():
            self._soon.start()

    def _add_waiting(self) -> None:
        self.told.add(self._waiting)
        self._waiting = []
        if len(self.told.rows) > KEPT * 1.1:
            self.told.drop(len(self.told.rows) - KEPT)

    def _scrolled(self, place: int) -> None:
        self._at_the_end = place == self.verticalScrollBar().maximum()

    def _keep_up(self, top: int, end: int) -> None:
        if self._at_the_end:
            self.verticalScrollBar().setValue(end)


class _Model(QAbstractTableModel):
    def __init__(self, view: StreamView) -> None:
        super().__init__(view)
        self.rows: list[Told] = []
        self._bold = QFont(view.font())
        self._bold.setBold(True)

    def add(self, rows: list[Told]) -> None:
        if rows:
            self.beginInsertRows(_TOP, len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def drop(self, count: int) -> None:
        if count:
            self.beginRemoveRows(_TOP, 0, count - 1)
            del self.rows[:count]
            self.endRemoveRows()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        return (
            _HEADINGS[section]
            if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

    def data(self, index: Index, role: int = 0) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            told = self.rows[index.row()]
            return ("Copy", str(told.line), told.kind, told.text, told.quote.replace("\n", " · "))[index.column()]
        if role == Qt.ItemDataRole.FontRole and index.column() == 2 and self.rows[index.row()].kind != "ruling":
            return self._bold
        if role == Qt.ItemDataRole.ToolTipRole:
            told = self.rows[index.row()]
            return f"<p>{escape(told.text)}</p><p>{escape(told.quote)}</p>"  # a tip is always read as markup
        return None


class _CopyButton(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        face = QStyleOptionButton()
        face.rect, face.text, face.state = option.rect.adjusted(1, 1, -1, -1), "Copy", QStyle.StateFlag.State_Enabled  # type: ignore[attr-defined]
        QApplication.style().drawControl(QStyle.ControlElement.CE_PushButton, face, painter)
