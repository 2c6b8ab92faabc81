"""This page lists every sentence that the referee says, with room for the user's own."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem

from companion.desktop.console.page import Page
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.link import Link
from companion.desktop.widgets import column, having, row
from companion.engine.news import Snapshot
from companion.engine.terms import rulesets_of
from companion.referee.state.terms import Terms
from companion.store import wording


class WordingPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._terms: Terms | None = None
        self._listed: list[tuple[str, str]] = []  # Each row has a key and its original sentence.
        self.section = having(RulesChoice(link, first=wording.REFEREE), currentTextChanged=self._list)
        self.search = having(QLineEdit(), placeholderText="Search", clearButtonEnabled=True, textChanged=self._list)
        self.table = having(QTableWidget(0, 2), tabKeyNavigation=False, showGrid=False, alternatingRowColors=True)
        self.table.setHorizontalHeaderLabels(["The original", "Yours: select a line and type, with the same {blanks}"])
        having(self.table.horizontalHeader(), defaultAlignment=Qt.AlignmentFlag.AlignLeft, highlightSections=False)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        having(self.table.verticalHeader(), visible=False, defaultSectionSize=2 * self.fontMetrics().height() + 6)
        self.setLayout(column(row(self.section, self.search), self.table))
        self.table.itemChanged.connect(self._save)

    def draw(self, snapshot: Snapshot) -> None:
        if snapshot.terms is not self._terms and self.table.state() != QTableWidget.State.EditingState:
            self._list()

    def _list(self) -> None:
        if not self.isVisible():
            return
        self._terms = terms = self.link.snapshot.terms
        section, wanted = self.section.currentText(), self.search.text().lower()
        originals = rulesets_of(terms).original_wording(section)
        own = rulesets_of(terms).own_wording.get(section, {})
        self._listed = [
            (key, text) for key, text in originals.items() if wanted in f"{text} {own.get(key, '')}".lower()
        ]
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(self._listed))
            for place, (key, text) in enumerate(self._listed):
                self.table.setItem(place, 0, having(QTableWidgetItem(text), flags=Qt.ItemFlag.ItemIsEnabled))
                self.table.setItem(place, 1, QTableWidgetItem(own.get(key, "")))

    def _save(self, item: QTableWidgetItem) -> None:
        key, original = self._listed[item.row()]
        save = partial(wording.save, self.section.currentText(), key, item.text().strip(), original)
        self.write(save, self.refused)
