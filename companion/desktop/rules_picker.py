"""This list offers the rules by what a player wants, and says what the chosen ones are like."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from companion.desktop.texts import tr
from companion.desktop.widgets import Text, column, having
from companion.store.catalogue import Group

_ENTRY = Qt.ItemDataRole.UserRole


class RulesPicker(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.tree = having(QTreeWidget(), headerHidden=True, rootIsDecorated=False, itemsExpandable=False)
        having(self.tree, indentation=12, currentItemChanged=self._moved)
        self.about = having(Text(muted=True), alignment=Qt.AlignmentFlag.AlignTop)
        self.about.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self._groups: list[Group] = []
        self.setLayout(column(self.tree, self.about, margins=0))

    def offer(self, groups: list[Group], current: str) -> None:
        if groups != self._groups:
            self._groups = groups
            with QSignalBlocker(self):
                self._list(current)

    def _list(self, current: str) -> None:
        self.tree.clear()
        for group in self._groups:
            heading = having(QTreeWidgetItem(self.tree, [tr(group.title)]), flags=Qt.ItemFlag.ItemIsEnabled)
            heading.setFont(0, having(self.font(), bold=True))
            for entry in group.entries:
                item = QTreeWidgetItem(heading, [entry.label])
                item.setData(0, _ENTRY, entry)
                if entry.name == current.lower():
                    self.tree.setCurrentItem(item)
        self.tree.expandAll()
        if item_in_use := self.tree.currentItem():
            self.tree.scrollToItem(item_in_use)

    def _moved(self, item: QTreeWidgetItem | None) -> None:
        if item and (entry := item.data(0, _ENTRY)):
            self.about.setText(entry.about)
            self.chosen.emit(entry.name)
