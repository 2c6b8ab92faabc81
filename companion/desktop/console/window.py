"""This is the console's window, which holds its pages."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QTabWidget, QWidget

from companion.desktop.background import timer
from companion.desktop.console.bracket import BracketPage
from companion.desktop.console.campaign.page import CampaignPage
from companion.desktop.console.encounters.bar import SceneBar
from companion.desktop.console.encounters.page import ScenesPage
from companion.desktop.console.fight.page import FightPage
from companion.desktop.console.offered_call import OfferedCallBar
from companion.desktop.console.page import Page
from companion.desktop.console.people import PeoplePage
from companion.desktop.console.rules.page import RulesPage
from companion.desktop.console.settings import SettingsPage
from companion.desktop.console.sheets import SheetsPage
from companion.desktop.console.wording import WordingPage
from companion.desktop.hotkey import Hotkeys
from companion.desktop.link import Link
from companion.desktop.widgets import Line, MessageLine, Tone, column, having

W = TypeVar("W", bound=QWidget)
NOTE_SHOWS = 15_000  # ms
USUAL_SIZE = QSize(1240, 800)

PAGES: dict[str, Callable[[Link], QWidget]] = {
    "Fight": FightPage,
    "Scenes": ScenesPage,
    "People": PeoplePage,
    "Sheets": SheetsPage,
    "Bracket": BracketPage,
    "Campaign": CampaignPage,
    "Rules": RulesPage,
    "Settings": SettingsPage,
    "Wording": WordingPage,
}


class Console(QWidget):
    def __init__(self, link: Link, menu: QMenu | None = None, hotkeys: Hotkeys | None = None) -> None:
        """`menu` is the tray's menu, which the console also offers."""
        super().__init__()
        self._link = link
        self.setWindowTitle("rollref console")
        self.pages, self.message = QTabWidget(), MessageLine()
        self.clipboard = having(Line(muted=True), margin=self.message.margin())
        for place, (title, make) in enumerate(PAGES.items()):
            self.pages.addTab(page := make(link), title)
            if isinstance(page, Page):
                page.told.connect(self._tell)
                page.page_wanted.connect(self.show_page)
            QShortcut(QKeySequence(f"Ctrl+{place + 1}"), self, partial(self.pages.setCurrentIndex, place))
        if hotkeys:
            self.page(SettingsPage).watch(hotkeys)
        if menu:
            opener = having(QPushButton("&Menu ▾"), menu=menu)
            opener.setProperty("look", "quiet")
            self.pages.setCornerWidget(opener, Qt.Corner.TopRightCorner)
        self._fading = timer(self, lambda: self._tell(""), NOTE_SHOWS)
        self.pages.currentChanged.connect(lambda: self._tell(""))
        link.noted.connect(self._tell)
        self._foot = having(QStackedWidget(), sizePolicy=self.message.sizePolicy())
        self._foot.addWidget(self.clipboard)
        self._foot.addWidget(self.message)
        self.scene = SceneBar(link, self._step_taken)
        self.offered_call = OfferedCallBar(link, lambda refusal: self._tell(refusal, "bad"))
        self.setLayout(column(self.pages, self.offered_call, self.scene, self._foot, spacing=0, margins=0))
        self.resize((self.screen().availableSize() * 0.92).boundedTo(USUAL_SIZE))

    def page(self, kind: type[W]) -> W:
        return next(page for page in map(self.pages.widget, range(self.pages.count())) if isinstance(page, kind))

    def show_page(self, title: str) -> None:
        self.pages.setCurrentIndex(list(PAGES).index(title))

    def show_clipboard(self, lines: Sequence[str], waits: int) -> None:
        """The overlay would say this, but it steps aside for the console. `waits` is in seconds."""
        if lines:
            more = f", with {len(lines) - 1} more to follow" if lines[1:] else ""
            self.clipboard.setText(f"Ready to paste{more}: {lines[0]}")
        else:
            self.clipboard.setText(f"You copied something, so the ruling waits {waits} s." if waits else "")

    def _step_taken(self, refusal: str) -> None:
        if not refusal:
            self.show_page("Fight")
        self._tell(refusal, "bad")
        if not self.isActiveWindow():  # The step was taken by hotkey.
            self._link.note(refusal)

    def _tell(self, text: str, tone: Tone = "wait") -> None:
        self.message.tell(text, tone)
        self._foot.setCurrentWidget(self.message if text else self.clipboard)
        self._fading.start()
