"""One fight in the console, with a button for each thing that a host can do to it."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QDialog, QLineEdit, QSplitter, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from companion.desktop.console.map import MapView
from companion.desktop.panel import TEXT, box, health_colour
from companion.desktop.session import Session
from companion.desktop.widgets import Banner, Rows, Text, button, choice, column, having, holding, row
from companion.referee.ruleset import Bout
from companion.referee.views import FightView

_HINTS = {"act": "target, weapon or special", "call": "NPC, number to reach", "board": "highest, lowest or nearest 50"}
_NO_FIGHT = "No fight yet. Two people can simply roll, or choose New fight."


class Ordering(Protocol):
    def __call__(self, verb: str, args: str = "", scope: str = "", who: str = "") -> bool: ...


class FightPanel(QWidget):
    def __init__(self, session: Session, order: Ordering) -> None:
        super().__init__()
        self._session, self._order = session, order
        self._fight: FightView | None = None
        self._calls: tuple[str, ...] = ()  # which are for no fighter
        self.title, self.prompt, self.request = Text(_NO_FIGHT, bold=True), Text(), Banner()
        self.fighters = Rows("Fighter", "Side", "HP", "Effects")
        for place, width in enumerate([120, 40, 80]):
            self.fighters.setColumnWidth(place, width)
        self.fighters.setItemDelegateForColumn(2, _HealthBar(self))
        self.fighters.itemSelectionChanged.connect(self._enable)
        self.fighters.itemActivated.connect(self._set)
        self.map = MapView()
        self.map.chosen.connect(lambda command, actor: self._do(command.verb, f"{command.args} as {actor}"))
        self.terms = having(QLineEdit(), placeholderText="optional: a total, a name, or story")
        allow, deny = button("&Allow", partial(self._answer, "allow")), button("&Deny", partial(self._answer, "deny"))
        self._answering = holding(asked := row(self.request, self.terms, allow, deny))
        asked.setStretch(0, 1)
        self.verb, self.args = choice([]), having(QLineEdit(), placeholderText="target, weapon or special")
        self.verb.setMinimumContentsLength(7)
        self.args.returnPressed.connect(self._act)
        self._of_fight = {
            "undo": button("&Undo", partial(self._do, "undo"), "Take back the last ruling"),
            "next": button("Ne&xt", partial(self._do, "next"), "Go on without everyone who is awaited"),
            "end": button("&End", partial(self._do, "end"), "Close the fight unfinished"),
            "resume": button("Resu&me", partial(self._do, "resume")),
            "status": button("Copy s&tatus", partial(self._do, "status")),
            "swap": button("S&wap opponent…", self._swap, "For a duel of yours that started by itself"),
        }
        self._of_fighter = [
            button("&Skip", lambda: self._do("skip", self.fighter), "Go on without them this round"),
            button("&Void roll", lambda: self._do("void", self.fighter), "Take back their last roll"),
            button("Set &HP…", self._set, "Or any other figure"),
            button("Enter &roll…", self._rolled, "One that the log missed"),
            button("&Join…", self._join, "Bring someone in on their side"),
            button("&Played by…", self._played_by, "Let someone else roll for them"),
        ]
        middle = QSplitter()
        middle.addWidget(self.fighters)
        middle.addWidget(self.map)
        middle.setSizes([420, 360])
        self.act = button("", self._act)
        self.verb.currentTextChanged.connect(self._enable)
        parts = [row(*self._of_fighter), row(self.verb, self.args, self.act), row(*self._of_fight.values())]
        self.setLayout(layout := column(self.title, middle, self.prompt, self._answering, *parts))
        layout.setContentsMargins(6, 0, 0, 0)
        layout.setStretchFactor(middle, 1)
        self.display(None)

    @property
    def scope(self) -> str:
        return self._fight.tag if self._fight else ""

    @property
    def fighter(self) -> str:
        return "".join(map(str, self.fighters.chosen()))

    def display(self, fight: FightView | None) -> None:
        if fight and fight == self._fight:
            return
        if fight and (not self._fight or fight.rules != self._fight.rules):
            self.verb.clear()
            rules = self._session.terms.rulesets.get(fight.rules, Bout)
            self._calls = ("board",) if fight.board else rules.CALLS
            self.verb.addItems([*self._calls] if fight.board else [*self._calls, *rules.VERBS, "leave"])
        self._fight, fighters = fight, fight.fighters if fight else []
        self.title.setText(f"{fight.title[:150]} · {fight.stage}" if fight else _NO_FIGHT)
        self.prompt.setText("\n".join(filter(None, [fight.ruling[:300], fight.prompt[:300]])) if fight else "")
        self.fighters.fill(
            (
                f.name,
                [f"{'► ' * f.awaited}{f.name}", str(f.side + 1), f.health, "out" if f.out else ", ".join(f.effects)],
            )
            for f in fighters
        )
        requests = fight.requests if fight else []
        self._answering.setVisible(bool(requests))
        self.request.tell(f"{requests[0][0]} asks for {requests[0][1]}" if requests else "", "wait")
        number = fight.number if fight else 0
        self.map.display(self._session.look(lambda r: f.bout.chart() if (f := r.table.fights.get(number)) else None))
        self._enable()

    def _enable(self) -> None:
        fight = self._fight
        for verb, control in self._of_fight.items():
            control.setEnabled(bool(fight and verb not in (("next", "end", "swap") if fight.over else ("resume",))))
        for control in self._of_fighter:
            control.setEnabled(bool(self.fighter))
        calling = self.verb.currentText() in self._calls
        self.act.setText("Call it &out" if calling else "Act f&or them")
        self.act.setEnabled(bool(fight and (calling or self.fighter)))
        self.args.setPlaceholderText(_HINTS["board" if fight and fight.board else "call" if calling else "act"])

    def _do(self, verb: str, args: str = "", who: str = "") -> bool:
        return self._order(verb, args, self.scope, who)

    def _act(self) -> None:
        verb = self.verb.currentText()
        if self._do(verb, self.args.text() + f" as {self.fighter}" * (verb not in self._calls)):
            self.args.clear()

    def _answer(self, verb: str) -> None:
        requests = self._fight.requests if self._fight else []
        if self._do(verb, f"{requests[0][0] if len(requests) > 1 else ''} {self.terms.text() * (verb == 'allow')}"):
            self.terms.clear()

    def _set(self) -> None:
        name, question = self.fighter, f"{self.fighter}'s HP, or any figures, as in mp=3 strength=12"
        self._ask(question, [], lambda typed: self._do("set", f"{name} {'hp=' * ('=' not in typed)}{typed}"))

    def _rolled(self) -> None:
        name = self.fighter
        self._ask(f"What did {name} roll?", [], lambda typed: self._do("rolled", f"{name} {typed}"))

    def _join(self) -> None:
        name = self.fighter
        self._ask(f"Who joins {name}?", self._people(), lambda typed: self._do("join", f"{name} as {typed}"))

    def _played_by(self) -> None:
        name = self.fighter
        self._ask(f"Who rolls for {name}?", self._people(), lambda typed: self._do("as", name, who=typed))

    def _swap(self) -> None:
        rivals = self._session.look(lambda referee: referee.rivals()) or []
        self._ask("Whom did you mean to fight?", rivals, lambda typed: self._order("swap", typed))

    def _people(self) -> list[str]:
        return self._session.ask(lambda engine: engine.people_about()) or []

    def _ask(self, question: str, offered: list[str], then: Callable[[str], object]) -> None:
        dialog = self.asking = QDialog(self)
        dialog.setWindowTitle("rollref")
        self.answer, ok = (
            choice(offered, offered[0] if len(offered) == 1 else "", editable=True),
            button("OK", dialog.accept),
        )
        ok.setDefault(True)
        dialog.setLayout(column(Text(question), self.answer, row(None, button("Cancel", dialog.reject), ok)))
        dialog.setMinimumWidth(380)
        dialog.accepted.connect(lambda: (typed := self.answer.currentText().strip()) and then(typed))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


class _HealthBar(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        left, _, most = str(index.data()).partition("/")
        if left.isdigit() and most.isdigit():
            area, share = QRectF(option.rect).adjusted(1, 1, -4, -1), int(left) / int(most)  # type: ignore[attr-defined]
            painter.save()
            box(painter, area, QColor("#4a4f5a"), 3)
            box(painter, area.adjusted(0, 0, area.width() * (share - 1), 0), health_colour(share), 3)
            painter.setPen(TEXT)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, index.data())
            painter.restore()
