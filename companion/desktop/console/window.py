"""The console's window."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget

from companion.desktop import choosers
from companion.desktop.console.bracket import BracketPage
from companion.desktop.console.fights import FightsPage
from companion.desktop.console.settings import SettingsPage
from companion.desktop.console.sheets import SheetsPage
from companion.desktop.console.wording import WordingPage
from companion.desktop.hotkey import Hotkeys
from companion.desktop.session import Session
from companion.engine.handover import export_of
from companion.store import journal
from parsers.errors import BadInput

NOTE_SHOWS = 15_000  # ms


class Console(QMainWindow):
    def __init__(self, session: Session, menu: QMenu, hotkeys: Hotkeys) -> None:
        super().__init__()
        self.setWindowTitle("rollref console")
        self._session, self._menu = session, menu
        self.fights, self.sheets = FightsPage(session), SheetsPage(session)
        self.settings, self.wording = SettingsPage(session, hotkeys), WordingPage(session)
        self.bracket = BracketPage(session)
        self.pages = QTabWidget()
        pages = {
            "Fights": self.fights,
            "Sheets": self.sheets,
            "Bracket": self.bracket,
            "Settings": self.settings,
            "Wording": self.wording,
        }
        for place, (title, page) in enumerate(pages.items()):
            self.pages.addTab(page, title)
            QShortcut(QKeySequence(f"Ctrl+{place + 1}"), self, lambda place=place: self.pages.setCurrentIndex(place))
        self.setCentralWidget(self.pages)
        menu.setTitle("rollre&f")
        self.menuBar().addMenu(menu)
        self.menuBar().addAction("Export actions…", self._export)
        self.statusBar()
        session.noted.connect(lambda note: self.statusBar().showMessage(note, NOTE_SHOWS))
        self.resize((self.screen().availableSize() * 0.92).boundedTo(QSize(1180, 780)))

    def _export(self) -> None:
        if file := choosers.to_save("Export the console's actions, for an audit of this log", "actions.json"):
            self.export(file)

    def export(self, file: Path) -> None:
        try:
            exported = self._session.ask(export_of) or journal.Export(journal.VERSION)
            journal.export(file, exported)
            self._session.noted.emit(f"Saved {len(exported.orders)} actions in {file.name}. Send it with your log.")
        except BadInput as error:
            self._session.noted.emit(str(error))
