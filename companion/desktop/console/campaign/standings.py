"""This view ranks the characters over the whole campaign, a year, or one evening."""

from PySide6.QtWidgets import QWidget

from companion.desktop.console.campaign import saving
from companion.desktop.link import Link
from companion.desktop.widgets import Line, Rows, button, choice, column, having, row
from companion.store.journal import Totals

ALL = "The whole campaign"
LATEST = "The latest evening"


class StandingsView(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._totals: list[Totals] = []
        self._periods = {ALL: ("", "9999")}  # Each has its first and its last evening.
        self.period = having(choice([ALL]), accessibleName="Period", activated=self._read_totals)
        self.rows = Rows(*saving.STANDINGS, fitted=(0, 1))
        note = Line("NPCs, roll boards and duels that nobody confirmed are left out.", muted=True)
        self.setLayout(column(self.rows, row(self.period, note, button("E&xport…", self._export)), margins=0))

    def read(self) -> None:
        self._link.ask(lambda session: session.journal.evenings(), self._offer_periods)

    def _offer_periods(self, evenings: list[tuple[str, int]]) -> None:
        periods = {ALL: self._periods[ALL]}
        if evenings:
            latest, _ = evenings[0]
            periods[LATEST] = latest, latest
        periods |= {date[:4]: (f"{date[:4]}-01-01", f"{date[:4]}-12-31") for date, _ in evenings}
        if list(periods) != list(self._periods):
            chosen = self.period.currentText()
            self.period.clear()
            self.period.addItems(list(periods))
            self.period.setCurrentText(chosen)
        self._periods = periods
        self._read_totals()

    def _read_totals(self) -> None:
        first, last = self._periods[self.period.currentText()]
        self._link.ask(lambda session: session.journal.totals(first, last), self._list)

    def _list(self, totals: list[Totals]) -> None:
        self._totals = totals
        self.rows.fill((str(cells[1]), list(map(str, cells))) for cells in saving.ranked(totals))

    def _export(self) -> None:
        saving.spreadsheet(self._link, "standings.csv", [saving.STANDINGS, *saving.ranked(self._totals)])
