"""This page has three views of the campaign, and reads from the journal only what the open one shows."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget

from companion.desktop.console.campaign import backing_up, deleting, saving
from companion.desktop.console.campaign.characters import CharactersView
from companion.desktop.console.campaign.evenings import EveningsView
from companion.desktop.console.campaign.standings import StandingsView
from companion.desktop.console.page import Page
from companion.desktop.link import Link
from companion.desktop.widgets import button, column, having, row
from companion.engine.deleting import delete_everything
from companion.engine.news import Snapshot


class CampaignPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.evenings, self.characters, self.standings = EveningsView(link), CharactersView(link), StandingsView(link)
        self._views = self.evenings, self.characters, self.standings
        self._stack, self.switches = QStackedWidget(), QButtonGroup(self)
        self._drawn: object = None
        for place, title in enumerate(["&Evenings", "&Characters", "&Standings"]):
            self._stack.addWidget(self._views[place])
            switch = button(title, self._switch, look="quiet")
            self.switches.addButton(having(switch, checkable=True, checked=place == 0), place)
        save_all = button("Export all…", lambda: saving.results(link), "Saves every result as a spreadsheet.", "quiet")
        self.delete_all = button("Delete all…", self._delete_everything, look="quiet")
        self.back_up = button("Back up…", lambda: backing_up.back_up(link), "Saves all you have as one file.", "quiet")
        self.restore = button("Restore…", lambda: backing_up.restore(self, link, self._read), look="quiet")
        tools = self.back_up, self.restore, save_all, self.delete_all
        self.setLayout(column(row(*self.switches.buttons(), None, *tools), self._stack))

    def draw(self, snapshot: Snapshot) -> None:
        """A roll in a running fight changes nothing here, so the journal is read only when a fight begins or ends."""
        table = snapshot.table
        fights = [(each.id, each.state, each.unconfirmed, each.over and each.ruling) for each in table.fights]
        is_quiet = all(fight.state != "running" for fight in table.fights)
        state = fights, is_quiet and table.carried
        if state != self._drawn:
            self._drawn = state
            self._read()

    def showEvent(self, event: QShowEvent) -> None:
        self._drawn = None
        super().showEvent(event)

    def _switch(self) -> None:
        self._stack.setCurrentIndex(self.switches.checkedId())
        self._read()

    def _read(self) -> None:
        self._views[self._stack.currentIndex()].read()

    def _delete_everything(self) -> None:
        question = "Delete the whole campaign?"
        details = (
            "Every evening, fight, wound and point of EXP goes, and so does any fight that is running. "
            "Your prepared encounters and parties stay."
        )
        deleting.ask(self, self.link, question, details, {"Delete everything": delete_everything}, self._read)
