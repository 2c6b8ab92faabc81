"""The console's main page: every fight, the chosen one, and the stream."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QPushButton, QSplitter, QWidget

from companion.desktop.console.fight import FightPanel
from companion.desktop.console.start import StartDialog
from companion.desktop.console.stream import StreamView
from companion.desktop.session import Session
from companion.desktop.widgets import Banner, Rows, button, column, having, holding, row
from companion.referee import views
from companion.referee.views import FightView


class FightsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ahead = 0.0  # the log's clock, less ours
        self._newest_wanted = False
        self._running: set[int] = set()
        self.problem, self.next_roll = Banner(), Banner()
        self.list = Rows("Fight", "Waiting for", "Since")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(2, QHeaderView.ResizeMode.Fixed)
        self.list.setColumnWidth(2, self.fontMetrics().horizontalAdvance("  Since  "))
        self.list.itemSelectionChanged.connect(self._show_chosen)
        self.panel, self.stream = FightPanel(session, self.order), StreamView(session)
        self.typed = having(QLineEdit(), placeholderText="Or type any chat command here (Ctrl+L)", maxLength=1000)
        self.typed.returnPressed.connect(self._send_typed)
        self.addAction("", "Ctrl+L", self.typed.setFocus)
        more = QMenu(self)
        more.addAction("Begin an event with a check", lambda: self.order("check"))
        more.addAction("Begin an adventure", lambda: self.order("adventure"))
        more.addAction("End the adventure", lambda: self.order("adventure", "end"))
        self.more = QPushButton("More")
        self.more.setMenu(more)
        starting = row(button("&New fight…", self.new_fight), button("Copy an &invitation", self.invite), self.more)
        top = having(QSplitter(), childrenCollapsible=False)
        top.addWidget(holding(column(starting, self.list, self.typed)))
        top.addWidget(self.panel)
        top.setSizes([380, 780])
        whole = having(QSplitter(Qt.Orientation.Vertical), childrenCollapsible=False)
        whole.addWidget(top)
        whole.addWidget(self.stream)
        whole.setSizes([520, 180])
        layout = column(self.next_roll, whole, self.problem)
        layout.setStretchFactor(whole, 1)
        self.setLayout(layout)
        self._ticker = having(QTimer(self), interval=1000)
        self._ticker.timeout.connect(self._list_fights)
        session.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._ticker.start()
        self.refresh()

    def order(self, verb: str, args: str = "", scope: str = "", who: str = "") -> bool:
        refusal = self._session.order(verb, args, scope, who)
        self.problem.tell(refusal)
        return not refusal

    def new_fight(self) -> None:
        self.starting = StartDialog(self._session, self)
        self.starting.accepted.connect(self._choose_newest)
        self.starting.open()

    def invite(self) -> None:
        fight, terms = self._chosen(), self._session.terms
        name = fight.rules if fight and not fight.over else terms.rules or next(iter(terms.rulesets))
        parts = (
            self._session.look(lambda r: views.invitation(terms.rulesets[name], terms.wording[name], r.table.game))
            or ()
        )
        self.problem.tell("" if parts else "Say something in the game first, so that rollref knows its roll command.")
        self._session.copy_wanted.emit(parts)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self._ahead = self._session.now() - time.monotonic()
        self._list_fights()
        chosen, running = self._chosen(), {fight.number for fight in self._session.fights if not fight.over}
        begun, self._running = running - self._running, running
        if (self._newest_wanted or chosen is None or (chosen.over and begun)) and self._session.fights:
            self._newest_wanted = False
            self.list.choose(
                max(self._session.fights, key=lambda fight: (not fight.over, fight.line, fight.number)).number
            )
        self._show_chosen()
        owed = self._session.look(lambda referee: views.owners_next_roll(referee.table)) or ""
        self.next_roll.tell(owed and f"Your next roll is for {owed}", "wait")

    def _list_fights(self) -> None:
        if not self.isVisible():
            self._ticker.stop()
        fights = sorted(self._session.fights, key=lambda fight: (fight.over, -fight.line if fight.over else 0))
        self.list.fill((fight.number, self._cells(fight)) for fight in fights)

    def _cells(self, fight: FightView) -> list[str]:
        if fight.over:
            title = f"Roll board: {len(fight.fighters)}" if fight.board else fight.title
            return [title, f"★ {', '.join(fight.winners)}" if fight.winners else "over", ""]
        minutes, seconds = divmod(max(0, round(time.monotonic() + self._ahead - fight.at)), 60)
        awaited = ["you: a request"] * bool(fight.requests) + [f.name for f in fight.fighters if f.awaited]
        return [fight.title, ", ".join(awaited), f"{minutes}:{seconds:02}" if minutes < 60 else "long"]

    def _choose_newest(self) -> None:
        self._newest_wanted = True
        self.problem.tell("")

    def _chosen(self) -> FightView | None:
        chosen = self.list.chosen()
        return next((fight for fight in self._session.fights if fight.number in chosen), None)

    def _show_chosen(self) -> None:
        self.panel.display(self._chosen())

    def _send_typed(self) -> None:
        verb, _, args = self.typed.text().strip().removeprefix(self._session.settings.prefix).partition(" ")
        if verb and self.order(verb.lower(), args, self.panel.scope * (not args)):
            self.typed.clear()
