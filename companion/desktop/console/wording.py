"""Every sentence that the referee says, with room for the user's own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from companion.desktop.session import Session
from companion.desktop.widgets import Banner, choice, column, having, row
from companion.store import wording
from parsers.errors import BadInput


class WordingPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._originals = wording.originals(session.terms.rulesets)
        self._keys: list[str] = []
        self.section, self.search = (
            choice(self._originals, session.settings.rules),
            having(QLineEdit(), placeholderText="Search"),
        )
        self.table, self.problem = QTableWidget(0, 2), Banner()
        self.table.setHorizontalHeaderLabels(["The original", "Yours, which can use the same {blanks}"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.setLayout(column(row(self.section, self.search), self.table, self.problem))
        self.section.currentTextChanged.connect(self._list)
        self.search.textChanged.connect(self._list)
        self.table.itemChanged.connect(self._save)
        self._list()

    def _list(self) -> None:
        section, wanted = self.section.currentText(), self.search.text().lower()
        originals, now = self._originals[section], self._session.terms.wording[section]
        self._keys = [key for key, sentence in originals.items() if wanted in f"{sentence} {now[key]}".lower()]
        self.table.blockSignals(True)
        self.table.setRowCount(len(self._keys))
        for place, key in enumerate(self._keys):
            self.table.setItem(place, 0, original := QTableWidgetItem(originals[key]))
            original.setFlags(original.flags() & ~Qt.ItemFlag.ItemIsEditable)
            self.table.setItem(place, 1, QTableWidgetItem(now[key] * (now[key] != originals[key])))
        self.table.blockSignals(False)

    def _save(self, item: QTableWidgetItem) -> None:
        section, key = self.section.currentText(), self._keys[item.row()]
        try:
            wording.save(section, key, item.text().strip(), self._originals[section][key])
            self.problem.tell(self._session.change(again=True))
        except BadInput as error:
            self.problem.tell(str(error))
