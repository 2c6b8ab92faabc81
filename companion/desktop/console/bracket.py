"""This is the page on which a host runs a tournament."""

import random
import re
from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem

from companion.desktop.console.asking import if_sure
from companion.desktop.console.bracket_tree import BracketTree
from companion.desktop.console.encounters.party import players_about
from companion.desktop.console.encounters.prepared import Prepared
from companion.desktop.console.page import Page
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.link import Link
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.sharing.button import share_button
from companion.desktop.widgets import Rows, button, column, having, menu_button, row, scrolling
from companion.engine.news import Snapshot
from companion.referee import figures
from companion.referee.names import key
from companion.referee.refusal import Misworded
from companion.referee.state.actions import DrawBracket, RunBracket

_OPTION = re.compile(r"(?<![^\s,])[\w.]+\s*=")


class BracketPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.names = having(QLineEdit(), placeholderText="Names with commas between, the top seed first")
        having(self.names, returnPressed=self._draw_anew, textChanged=self._list_people)
        self._prepared = Prepared.of(link)
        self.people = having(Rows("Who fights"), fixedWidth=190, itemChanged=self._ticked)
        self.rules, self.tree = RulesChoice(link, one_on_one=True), BracketTree()
        close = partial(if_sure, self, "Close this bracket?", partial(self.do, RunBracket(step="end")))
        self._for_matches = [
            button("Start the &next match", partial(self.do, RunBracket(step="next")), look="primary"),
            button("Start &all that are ready", partial(self.do, RunBracket(step="all"))),
            menu_button("Ad&vance", self._those_waiting, "Put someone through whose opponent is not there"),
        ]
        self._running = [
            *self._for_matches,
            button("&Copy what is to come", partial(self.do, RunBracket(step="show"))),
            button("Close the bracket…", close, look="danger"),
        ]
        shuffle = button("Shu&ffle", self._shuffle, "Put the names in a random order")
        drawing = row(self.rules, self.names, shuffle, button("&Draw the bracket", self._draw_anew))
        picking = column(self.people, button("The whole &party", self._take_the_party))
        running = row(*self._running[:-1], None, share_button(link), self._running[-1])
        self.setLayout(column(drawing, row(picking, scrolling(self.tree)), running))

    def draw(self, snapshot: Snapshot) -> None:
        self._list_people()
        self.tree.draw(snapshot.table)
        bracket = snapshot.table.bracket
        for control in self._running:
            control.setEnabled(bracket is not None and not (bracket.champion and control in self._for_matches))

    def _typed(self) -> tuple[list[str], str]:
        """Splits what is in the box into the names, and the options that follow them."""
        text = self.names.text()
        end = found.start() if (found := _OPTION.search(text)) else len(text)
        return [name.strip() for name in text[:end].split(",") if name.strip()], text[end:].strip()

    def _put(self, names: Iterable[str]) -> None:
        self.names.setText(f"{', '.join(names)} {self._typed()[1]}".strip())

    def _list_people(self) -> None:
        """The list and the box always show the same people."""
        typed, party = self._typed()[0], self._prepared.party_of(self._prepared.playing)
        listed = {key(name): name for name in (*typed, *players_about(self.link.snapshot.table), *party.members)}
        self.people.fill((known, [name]) for known, name in sorted(listed.items()))
        self.people.tick(set(map(key, typed)))

    def _ticked(self, item: QTreeWidgetItem) -> None:
        others = [name for name in self._typed()[0] if key(name) != key(item.text(0))]
        self._put([*others, item.text(0)] if item.checkState(0) == Qt.CheckState.Checked else others)

    def _take_the_party(self) -> None:
        party = self._prepared.party_of(self._prepared.playing)
        self.refused("" if party.members else f"Nobody is ticked in {party.name}. Tick them on the Scenes page.")
        self._put(party.members or self._typed()[0])

    def _shuffle(self) -> None:
        names = self._typed()[0]
        self._put(random.sample(names, len(names)))

    def _draw_anew(self) -> None:
        names, options = self._typed()
        try:
            action = DrawBracket(rules=self.rules.currentText(), names=tuple(names), options=figures.pairs(options)[1])
        except Misworded:
            self.refused("Write each option after the names, as in hp=5.")
            return
        if len(names) < 2:
            self.refused("Tick at least two people, or type their names with commas between.")
        elif self.tree.bracket and not self.tree.bracket.champion:
            if_sure(self, "This bracket has no winner yet. Replace it?", partial(self.do, action))
        else:
            self.do(action)

    def _those_waiting(self) -> Iterator[Offer]:
        rounds = self.tree.bracket.rounds if self.tree.bracket else []
        for match in (match for matches in rounds for match in matches):
            if match.one and match.other and not match.winner:
                for name in (match.one, match.other):
                    yield Offer(name, partial(self.do, RunBracket(step="advance", name=name)))
                yield SEPARATOR
