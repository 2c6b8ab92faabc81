"""This lists a party: who is here tonight, and what each one carries from their last fight."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QInputDialog, QLineEdit, QTreeWidgetItem, QWidget

from companion.desktop.console.asking import ask_line, if_sure, typed_figures
from companion.desktop.console.encounters.prepared import Prepared, new_id
from companion.desktop.console.fight import menus
from companion.desktop.console.fight.rounds import is_in_group
from companion.desktop.console.page import Page
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.widgets import Line, Rows, button, column, having, menu_button, plain_tip, row
from companion.referee import names
from companion.referee.names import key
from companion.referee.output.views import TableView
from companion.referee.refusal import Refusal
from companion.referee.state import actions
from companion.referee.state.carryover import Carried
from companion.store.encounters import Party


class PartyPanel(QWidget):
    swapped = Signal(object)  # The host has chosen this other party.

    def __init__(self, page: Page, prepared: Prepared) -> None:
        super().__init__()
        self._page, self._prepared = page, prepared
        self._party, self._rules = prepared.party_of(None), ""
        self.title, self.people = Line(bold=True), having(Rows("Here", "Carries"), itemChanged=self._ticked)
        self.people.setColumnWidth(0, self.fontMetrics().averageCharWidth() * 16)
        self.people.setColumnWidth(1, 40)  # It stretches from this width, so the list need not scroll sideways.
        self.typed = having(QLineEdit(), placeholderText="Add names: Ann, Bob", returnPressed=self._add_typed)
        everyone = button("Tic&k everyone about", self._tick_everyone, "Your group, or else all who are about")
        top = row(self.title, menu_button("&Party", self._parties, look="quiet"))
        bottom = row(everyone, menu_button("&Rest", self._rests))
        self.setLayout(column(top, self.people, self.typed, bottom, margins=0))

    def draw(self, party: Party, rules: str) -> None:
        self._party, self._rules = party, rules
        carried = {key(each.name): each for each in self._page.link.snapshot.table.carried}
        roster = self._page.link.snapshot.terms.roster.characters
        players = [name for name, character in roster.items() if not character.npc]
        listed = {key(name): name for name in (*players, *self._about(), *party.away, *party.members)}
        self.title.setText(f"{party.name}: {len(party.members)} here")
        self.people.fill((name, [name, _burden(carried.get(known))]) for known, name in sorted(listed.items()))
        with QSignalBlocker(self.people):
            for item in self.people.findItems("", Qt.MatchFlag.MatchContains):
                item.setToolTip(1, plain_tip(item.text(1)))
        self.people.tick(party.members)

    def _about(self) -> list[str]:
        table = self._page.link.snapshot.table
        return [name for name in players_about(table) if key(name) != key(table.owner)]

    def _ticked(self, item: QTreeWidgetItem) -> None:
        self._prepared.mark(self._party, {item.text(0): item.checkState(0) == Qt.CheckState.Checked})

    def _tick_everyone(self) -> None:
        table, about = self._page.link.snapshot.table, self._about()
        group = [name for name in about if is_in_group(table, name)]  # In a city, strangers roll too.
        self._prepared.mark(self._party, dict.fromkeys(group or about, True))

    def _add_typed(self) -> None:
        try:
            typed = {key(name): names.checked(name) for name in self.typed.text().split(",") if name.strip()}
        except Refusal as refusal:
            self._page.refused(self._page.link.snapshot.terms.words.text(refusal.reason))
            return
        spelt = {key(name): name for name in self._about()}
        self._prepared.mark(self._party, {spelt.get(known, name): True for known, name in typed.items()})
        self.typed.clear()

    def _parties(self) -> Iterator[Offer]:
        party, save = self._party, self._prepared.save
        for each in self._prepared.parties.values():
            yield Offer(each.name, partial(self.swapped.emit, each), ticked=each.id == party.id)
        yield SEPARATOR
        yield Offer("A new party…", self._add_party)
        yield Offer("Rename it…", self._rename)
        if party.away:
            yield Offer("Forget those who are away", partial(save, replace(party, away=())))
        remove = partial(self._prepared.remove, party)
        yield Offer("Delete it…", partial(if_sure, self, f"Delete {party.name}?", remove))

    def _add_party(self) -> None:
        if name := ask_name(self, "The party's name", ""):
            self._prepared.save(self._party)  # The first party is not in the journal until it has been changed.
            self._prepared.save(party := Party(id=new_id(), name=name))
            self.swapped.emit(party)

    def _rename(self) -> None:
        if name := ask_name(self, "The party's name", self._party.name):
            self._prepared.save(replace(self._party, name=name))

    def _rests(self) -> Iterator[Offer]:
        yield from menus.rests(self._page, self._rules)
        for name in self.people.chosen():
            yield SEPARATOR
            yield Offer(f"Rest only {name}", partial(self._page.do, actions.Rest(names=(name,))))
            yield Offer(f"Set {name}'s HP…", partial(self._ask_for_hp, name))

    def _ask_for_hp(self, name: str) -> None:
        def setting(typed: str) -> actions.Action:
            return actions.SetBetweenFights(name=name, figures=typed_figures(typed, "hp"))

        hint = "3 for their HP, or hp=3 mp=10"
        ask_line(self._page, f"How does {name} start the next fight?", "Figures", setting, hint)


def players_about(table: TableView) -> list[str]:
    """Lists who has been heard lately. Once a group has spoken, someone outside it must have rolled.

    So the list offers no passer-by, and none of the game's own characters, such as a city guard.
    """
    known = {key(each.name) for each in table.people if each.in_group}
    if not known:
        return list(table.about)
    known |= {key(roll.who) for roll in table.rolls}
    known -= {key(each.name) for each in table.people if each.offline}
    return [name for name in table.about if key(name) in known]


def ask_name(parent: QWidget, question: str, name: str) -> str:
    typed, accepted = QInputDialog.getText(parent, "rollref", question, text=name)
    return typed.strip() if accepted else ""


def _burden(carried: Carried | None) -> str:
    if carried is None:
        return ""
    condition = carried.condition
    parts = [f"{max(0, carried.max_hp - condition.lost)}/{carried.max_hp} HP"] if carried.max_hp else []
    parts += [status.name for status in condition.statuses]
    for name, spent in condition.spent.items():
        if full := carried.full.get(name):
            parts.append(f"{name} {max(0, full - spent)}/{full}")
    return ", ".join(parts)
