"""A tournament's bracket."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from companion.desktop.session import Session
from companion.desktop.widgets import Banner, button, choice, column, having, row
from companion.referee.bracket import Match
from companion.referee.referee import Referee


class BracketPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rounds: list[list[Match]] = []
        self.names = having(QLineEdit(), placeholderText="Names with commas between, the top seed first")
        self.rules, self.problem = choice(session.terms.rulesets, session.terms.rules or ""), Banner()
        self.table = having(QTableWidget(), showGrid=False, editTriggers=QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        drawing = row(self.rules, button("&Draw the bracket", self.draw), self.names)
        self.names.returnPressed.connect(self.draw)
        running = row(
            button("Start the &next match", lambda: self._order("next")),
            button("Start &all that are ready", lambda: self._order("all")),
            button("Ad&vance the chosen name", self._advance, "When their opponent is not there"),
            button("&Copy what is to come", lambda: self._order("")),
            None,
            button("Close the bracket", lambda: self._order("end")),
        )
        self.setLayout(column(drawing, self.table, self.problem, running))
        session.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def draw(self) -> None:
        self._order(f"{self.rules.currentText()} {self.names.text()},")

    def refresh(self) -> None:
        if not self.isVisible() or (rounds := self._session.look(_rounds) or []) == self._rounds:
            return
        self._rounds = rounds
        self.table.clear()
        self.table.setRowCount(2 * len(rounds[0]) if rounds else 0)
        self.table.setColumnCount(len(rounds) + bool(rounds))
        self.table.setHorizontalHeaderLabels([*(f"Round {n}" for n in range(1, len(rounds))), "Final", "Winner"])
        for number, matches in enumerate(rounds):
            for place, match in enumerate(matches):
                top = place * 2 ** (number + 1) + 2**number - 1
                self._put(top, number, match.one or "…", match.winner, place)
                self._put(top + 1, number, "(bye)" if match.bye else match.other or "…", match.winner, place)
        for final in rounds[-1] if rounds else ():
            self._put(len(rounds[0]) - 1, len(rounds), final.winner or "…", final.winner, 0)

    def _put(self, place: int, number: int, name: str, winner: str, match: int) -> None:
        cell = QTableWidgetItem(f"{'★ ' * (name == winner)}{name}")
        cell.setBackground(self.palette().midlight() if match % 2 else self.palette().button())
        self.table.setItem(place, number, cell)

    def _advance(self) -> None:
        chosen = self.table.selectedItems()
        self._order(f"advance {chosen[0].text().removeprefix('★ ') if chosen else ''}")

    def _order(self, args: str) -> None:
        self.problem.tell(self._session.order("bracket", args))


def _rounds(referee: Referee) -> list[list[Match]]:
    return next((drawn.rounds() for drawn in reversed(referee.table.brackets) if not drawn.closed), [])
