"""Starts a fight from the people who are about."""

from copy import deepcopy
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from companion.desktop.console.form import Form
from companion.desktop.errand import Errand
from companion.desktop.session import Session
from companion.desktop.widgets import Banner, Rows, Text, button, choice, column, having, row
from companion.engine.odds import odds
from companion.referee.names import key

SIDES = 6


class StartDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New fight")
        self._session, terms = session, session.terms
        about = session.ask(lambda engine: engine.people_about()) or []
        self._notes = dict.fromkeys(about, "")
        for name, character in terms.roster.characters.items():
            self._notes[name] = f"played by {character.player}" if character.player else "in the roster"
        self._sides: dict[str, int] = {}
        self._npcs: list[str] = []
        self.rules, self.about, self.problem = choice(terms.rulesets, terms.rules or ""), Text(), Banner()
        self.people = Rows("Who is about", "Side", "", several=True)
        self.people.setColumnWidth(0, 190)
        self.people.setColumnWidth(1, 50)
        for side in range(SIDES + 1):
            self.people.addAction("", str(side), partial(self.put_on, side))
        self.npc = having(QLineEdit(), placeholderText="NPCs, with commas between")
        self.npc.returnPressed.connect(self.add_npcs)
        owner = session.look(lambda referee: referee.table.owner) or session.settings.me
        self.roller = choice(about, owner, editable=True)
        self.options, self.odds = Form(), Text()
        npcs = QFormLayout()
        npcs.addRow("Add NPCs", row(self.npc, button("Add", self.add_npcs)))
        npcs.addRow("NPCs are &rolled by", self.roller)
        sides = [button(f"Side &{side}", partial(self.put_on, side)) for side in (1, 2, 3)]
        picking = column(self.people, row(*sides, button("Leave &out", partial(self.put_on, 0))), npcs)
        ending = row(
            button("Work out the o&dds", self.work_out_odds),
            None,
            button("Cancel", self.reject),
            button("&Start", self.start),
        )
        self.setLayout(
            column(
                top := row(self.rules, self.about),
                middle := row(picking, self.options),
                self.odds,
                self.problem,
                ending,
            )
        )
        top.setStretch(1, 1)
        middle.setStretch(0, 3)
        middle.setStretch(1, 2)
        self.resize(820, 560)
        self.rules.currentTextChanged.connect(self._show_rules)
        self._show_rules()
        self._list()
        self.people.setFocus()

    def put_on(self, side: int) -> None:
        for name in map(str, self.people.chosen()):
            self._sides.pop(name, None)
            self._sides |= {name: side} if side else {}
        self._list()

    def add_npcs(self) -> None:
        for typed in filter(None, map(str.strip, self.npc.text().split(","))):
            name = next((known for known in self._notes if key(known) == key(typed)), typed)
            self._notes[name] = "NPC"
            self._sides.setdefault(name, 2)
            self._npcs.append(name)
        self.npc.clear()
        self._list()
        self.people.scrollToBottom()

    def start(self) -> None:
        if not (declared := self._declared()):
            return
        npcs, roller = [name for name in self._npcs if name in self._sides], self.roller.currentText().strip()
        if npcs and not roller:
            refusal = "Say who rolls for the NPCs."
        else:
            refusal = self._session.order("as", ", ".join(npcs), who=roller) if npcs else ""
            refusal = refusal or self._session.order("fight", declared)
        self.problem.tell(refusal)
        if not refusal:
            self.accept()

    def work_out_odds(self) -> None:
        if declared := self._declared():
            stated = self._session.look(lambda referee: deepcopy(referee.table.people.stated)) or {}
            terms = self._session.terms
            self.odds.setText("Playing it ten thousand times…")
            Errand(
                lambda: "\n".join(odds(terms, declared, stated=stated).lines()), self.odds.setText, self.odds.setText
            )

    def _declared(self) -> str:
        self.add_npcs()
        sides = groupby(sorted(self._sides, key=self._sides.__getitem__), self._sides.__getitem__)
        listed = [", ".join(names) for _, names in sides]
        options = " ".join(f"{name}={value}" for name, value in self.options.stated().items())
        self.problem.tell("Put someone on each of two sides: select them, and press 1 or 2." * (len(listed) < 2))
        return f"{self.rules.currentText()} {' vs '.join(listed)} {options}" * (len(listed) > 1)

    def _show_rules(self) -> None:
        terms, name = self._session.terms, self.rules.currentText()
        self.about.setText(terms.wording[name]["about"])
        self.options.build(terms.rulesets[name].OPTIONS, terms.rulesets[name].offered(terms.roster.agreed))
        self.options.setVisible(bool(terms.rulesets[name].OPTIONS.__struct_fields__))

    def _list(self) -> None:
        self.people.fill((name, [name, str(self._sides.get(name, "")), note]) for name, note in self._notes.items())
