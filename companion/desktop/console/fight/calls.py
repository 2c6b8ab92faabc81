"""These buttons make a host's calls, under rules that have any."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from companion.desktop.console.asking import ask_line
from companion.desktop.console.fight.fighter_offers import as_label
from companion.desktop.console.fight.head import Head
from companion.desktop.console.page import Page
from companion.desktop.offers import SEPARATOR, Offer, pop_up
from companion.desktop.widgets import Text, button, menu_button, plain_label, row
from companion.referee import names
from companion.referee.output.views import FightView

MOST_BUTTONS = 3  # Any further calls are in a menu.


class CallBar(QWidget):
    def __init__(self, page: Page, head: Head) -> None:
        super().__init__()
        self._page, self._head = page, head
        self._fight: FightView | None = None
        self._buttons = [button("", partial(self._press, place)) for place in range(MOST_BUTTONS)]
        self._others = menu_button("Other", self._other_calls)
        self.setLayout(row(Text("Next call", muted=True, wrap=False), *self._buttons, self._others, margins=0))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def draw(self, fight: FightView | None) -> None:
        self._fight, calls = fight, fight.calls if fight and not fight.over else {}
        self.setVisible(bool(calls))
        for place, each in enumerate(self._buttons):
            each.setVisible(place < len(calls))
        for name, each in zip(calls, self._buttons, strict=False):
            label = plain_label(as_label(name)[:14])
            each.setText(f"{label} ▾" if fight and _asks_whom(fight, name) else label)
        self._others.setVisible(len(calls) > MOST_BUTTONS)

    def _press(self, place: int) -> None:
        if self._fight:
            self._call(self._fight, list(self._fight.calls)[place], self._buttons[place])

    def _other_calls(self) -> Iterator[Offer]:
        if fight := self._fight:
            for name in list(fight.calls)[MOST_BUTTONS:]:
                yield Offer(as_label(name), partial(self._call, fight, name, self._others))

    def _call(self, fight: FightView, name: str, below: QPushButton) -> None:
        if not _asks_whom(fight, name):
            self._head.make_call(name)
            return
        offers = [Offer(npc, partial(self._head.make_call, name, npc)) for npc in _standing_foes(fight)]
        offers += [
            SEPARATOR,
            Offer("Nobody in particular", partial(self._head.make_call, name)),
            Offer("A new NPC…", partial(self._ask_for_npc, fight, name)),
        ]
        pop_up(offers, self, below.mapToGlobal(below.rect().bottomLeft()))

    def _ask_for_npc(self, fight: FightView, name: str) -> None:
        calling = partial(self._head.next_call, fight, name)
        ask_line(self._page, "Whom do they face?", "Name", lambda npc: calling(names.checked(npc)))


def _asks_whom(fight: FightView, call: str) -> bool:
    """A call that is aimed at an NPC asks which one, unless only one is standing."""
    form = fight.calls[call]
    return form.brings_npc and form.aimed and len(_standing_foes(fight)) != 1


def _standing_foes(fight: FightView) -> list[str]:
    return [each.name for each in fight.fighters if each.side and not (each.out or each.benched)]
