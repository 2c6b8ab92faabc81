"""This dialog works out the odds of a fight before it is started."""

from copy import deepcopy

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from companion.desktop.background import in_background
from companion.desktop.link import Link
from companion.desktop.widgets import Banner, Dialog, Text, button, column, heading, row
from companion.engine.odds import odds
from companion.engine.session import Session
from companion.referee.state.actions import StartFight
from companion.referee.state.people import Known


class OddsDialog(Dialog):
    def __init__(self, parent: QWidget, link: Link, start: StartFight) -> None:
        super().__init__(parent, "The odds")
        self.setMinimumSize(self.fontMetrics().size(0, "x" * 72 + "\n" * 14))
        self.text, self.problem = Text("Playing it ten thousand times…"), Banner()
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        ending = row(None, button("Close", self.accept))
        self.setLayout(column(heading("The odds, from full strength"), self.text, None, self.problem, ending))

        terms, known = link.snapshot.terms, link.session.submit(_known)

        def work() -> str:
            return "\n".join(odds(terms, start, known=known.result()).lines())

        in_background(self, work, self.text.setText, self._failed)
        self.open()

    def _failed(self, reason: str) -> None:
        self.text.clear()
        self.problem.tell(reason)


def _known(session: Session) -> Known | None:
    return deepcopy(session.live.engine.table.people.known) if session.live else None
