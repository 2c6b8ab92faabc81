"""This page lists who is about, gives someone another name, and makes someone a host."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from companion.desktop.console.page import Page
from companion.desktop.link import Link
from companion.desktop.offers import Offer
from companion.desktop.widgets import Rows, Text, button, column, having, menu_button, row
from companion.engine.news import Snapshot
from companion.referee.output.views import PersonView
from companion.referee.state.actions import GiveName, MakeHost

_ABOUT = (
    "These people have spoken or rolled lately. Give someone their role-play name or a nickname, and it works wherever "
    "their own name does. A host's plain words are heard as calls, and their corrections need nobody's consent."
)


class PeoplePage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._people: dict[str, PersonView] = {}
        self.rows = having(Rows("Name", "Also called", "Role", fitted=()), itemSelectionChanged=self.redraw)
        self.name = having(QLineEdit(), placeholderText="Another name, such as Sir Aldric", maxLength=60)
        self.name.returnPressed.connect(self._give_name)
        self.give = button("&Give them this name", self._give_name, look="primary")
        self.forget = menu_button("&Forget a name", self._names_to_forget)
        self.host = button("", self._make_host)
        controls = row(self.name, self.give, self.forget, None, self.host)
        self.setLayout(column(Text(_ABOUT, muted=True), self.rows, controls))

    @property
    def _chosen(self) -> PersonView | None:
        return self._people.get(self.rows.chosen_key)

    def draw(self, snapshot: Snapshot) -> None:
        others = (person for person in snapshot.table.people if person.name != snapshot.table.owner)
        listed = sorted(others, key=lambda person: (not person.leads, not person.in_group, person.name.casefold()))
        self._people = {person.name: person for person in listed}
        self.rows.fill((each.name, [each.name, ", ".join(each.other_names), _role_of(each)]) for each in listed)
        chosen = self._chosen
        for control in (self.name, self.give, self.host):
            control.setEnabled(chosen is not None)
        self.forget.setEnabled(bool(chosen and chosen.other_names))
        self.host.setText("They no longer &host" if chosen and chosen.is_host else "Make them a &host")

    def _give_name(self) -> None:
        if self._chosen and self.name.text().strip():
            self.do(GiveName(name=self.name.text(), person=self._chosen.name))
            self.name.clear()

    def _names_to_forget(self) -> list[Offer]:
        names = self._chosen.other_names if self._chosen else ()
        return [Offer(name, partial(self.do, GiveName(name=name))) for name in names]

    def _make_host(self) -> None:
        if self._chosen:
            self.do(MakeHost(person=self._chosen.name, on=not self._chosen.is_host))


def _role_of(person: PersonView) -> str:
    roles = {"offline": person.offline, "host": person.is_host}
    roles |= {"leads the group": person.leads, "in the group": person.in_group}
    return next((role for role, holds in roles.items() if holds), "")
