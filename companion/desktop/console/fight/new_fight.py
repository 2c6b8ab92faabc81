"""This dialog starts a fight between any sides, from the people who are about."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QLineEdit
from shiboken6 import isValid

from companion.desktop.console.encounters.line_up import names_of
from companion.desktop.console.form import OptionsForm
from companion.desktop.console.odds import OddsDialog
from companion.desktop.console.page import Page
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.widgets import Banner, Dialog, Line, Rows, button, choice, column, having, labelled, row
from companion.referee.names import key
from companion.referee.state.actions import Newcomer, StartFight

SIDES = 6


class NewFight(Dialog):
    def __init__(self, page: Page) -> None:
        super().__init__(page, "New fight")
        self._link, snapshot = page.link, page.link.snapshot
        self._notes = dict.fromkeys(snapshot.table.about, "")
        for name, character in snapshot.terms.roster.characters.items():
            self._notes[name] = f"played by {character.player}" if character.player else "in the roster"
        self._sides: dict[str, int] = {}
        self._npcs: set[str] = set()
        self.rules, self.about, self.problem = RulesChoice(page.link), Line(muted=True), Banner()
        self.people, self.options = Rows("Who is about", "Side", "", several=True), OptionsForm()
        self.people.setColumnWidth(0, 190)
        self.people.setColumnWidth(1, 50)
        for side in range(SIDES + 1):
            self.people.addAction("", str(side), partial(self._put_on, side))
        self.npc = having(QLineEdit(), placeholderText="Names, with commas between", returnPressed=self._add_npcs)
        self.roller = choice(snapshot.table.about, snapshot.table.owner, editable=True)
        self.carries_over = QCheckBox("Wounds carry over, as between scenes")
        self._lay_out()
        self.rules.currentTextChanged.connect(self._show_rules)
        self._show_rules()
        self._list()
        self.people.setFocus()
        self.resize((self.screen().availableSize() * 0.85).boundedTo(QSize(760, 520)))
        self.open()

    def _lay_out(self) -> None:
        npcs = labelled({"Add NPCs": row(self.npc, button("Add", self._add_npcs)), "NPCs are &rolled by": self.roller})
        npcs.addRow(self.carries_over)
        sides = [button(f"Side &{side}", partial(self._put_on, side)) for side in (1, 2, 3)]
        picking = column(self.people, row(*sides, button("Leave &out", partial(self._put_on, 0))), npcs)
        odds, start = button("O&dds…", self._show_odds), button("&Start", self._start, look="primary")
        ending = row(odds, self.problem, button("Cancel", self.reject), start, stretch=(0, 1))
        self.setLayout(column(row(self.rules, self.about), row(picking, self.options, stretch=(3, 2)), ending))

    def _put_on(self, side: int) -> None:
        for name in self.people.chosen():
            self._sides.pop(name, None)
            if side:
                self._sides[name] = side
        self._list()

    def _add_npcs(self) -> None:
        for typed in (name for kind in self.npc.text().split(",") for name in names_of(kind)):
            name = next((known for known in self._notes if key(known) == key(typed)), typed)
            self._notes[name] = "NPC"
            self._sides.setdefault(name, 2)
            self._npcs.add(name)
        self.npc.clear()
        self._list()
        self.people.scrollToBottom()

    def _start(self) -> None:
        if action := self._action():
            self._link.do(action, self._answered)

    def _answered(self, refusal: str) -> None:
        if not isValid(self):  # It was closed while the answer was on its way.
            return
        self.problem.tell(refusal)
        if not refusal:
            self.accept()

    def _show_odds(self) -> None:
        if action := self._action():
            OddsDialog(self, self._link, action)

    def _action(self) -> StartFight | None:
        self._add_npcs()
        sides = tuple(
            tuple(Newcomer(name, npc=name in self._npcs) for name, its in self._sides.items() if its == side)
            for side in sorted(set(self._sides.values()))
        )
        if len(sides) < 2:
            self.problem.tell("Put someone on each of two sides: select them, and press 1 or 2.")
            return None
        self.problem.tell("")
        return StartFight(
            rules=self.rules.currentText(),
            sides=sides,
            options=self.options.stated(),
            roller=self.roller.currentText().strip(),
            carries_over=self.carries_over.isChecked(),
        )

    def _show_rules(self) -> None:
        ruleset = self.rules.ruleset
        self.about.setText(ruleset.words.sentences.get("about", ""))
        self.options.build_for(ruleset.rules, self._link.snapshot.terms.roster)

    def _list(self) -> None:
        self.people.fill((name, [name, str(self._sides.get(name, "")), note]) for name, note in self._notes.items())
