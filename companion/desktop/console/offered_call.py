"""This strip asks whether something that the host said in the game was a call."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from companion.desktop.console.fight.fighter_offers import as_label
from companion.desktop.hosting import choices_at, question_in
from companion.desktop.link import Link
from companion.desktop.offers import Offer
from companion.desktop.widgets import MessageLine, button, menu_button, row
from companion.referee.state.actions import Action


class OfferedCallBar(QWidget):
    def __init__(self, link: Link, answered: Callable[[str], object]) -> None:
        super().__init__()
        self._link, self._answered = link, answered
        self.question = MessageLine()
        self._choices = choices_at(link.snapshot.table)
        yes = button("Yes", lambda: self._do(self._choices.accept), look="primary")
        no = button("No", lambda: self._do(self._choices.dismiss))
        others = menu_button("Call a new round", self._other_kinds)
        self.setLayout(row(self.question, yes, others, no, margins=(8, 4, 8, 0)))
        link.changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        self._choices = choices_at(self._link.snapshot.table)
        self.question.tell(question_in(self._link.snapshot.table, self._choices.fight), "wait")
        self.setHidden(self._choices.accept is None)

    def _do(self, action: Action | None) -> None:
        if action:
            self._link.do(action, self._answered)

    def _other_kinds(self) -> Iterator[Offer]:
        fight = self._choices.fight
        if fight and fight.offered_call:
            call = fight.offered_call.call
            for name, form in fight.calls.items():
                given = {figure: value for figure, value in call.figures.items() if figure in form.figures}
                yield Offer(as_label(name), partial(self._do, replace(call, name=name, then="", figures=given)))
