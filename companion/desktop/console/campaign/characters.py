"""This view lists each character's wounds, EXP and record."""

from functools import partial

from PySide6.QtWidgets import QWidget

from companion.desktop.console.campaign import deleting, saving
from companion.desktop.link import Link
from companion.desktop.widgets import Line, Rows, button, column, having, row
from companion.engine import campaign
from companion.engine.campaign import CampaignCharacter
from companion.engine.deleting import delete_character
from companion.referee.state.carryover import Carried

HEADINGS = ("Character", "Carries into the next fight", "Earned", "Record", "Last fought")


class CharactersView(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._characters: dict[str, CampaignCharacter] = {}
        self.rows = having(Rows(*HEADINGS, fitted=(0, 2, 3, 4)), itemSelectionChanged=self._enable)
        self.delete = button("&Delete…", self._delete)
        note = Line("Wounds carry over from one encounter to the next, until you call a rest.", muted=True)
        self.setLayout(column(self.rows, row(note, button("E&xport…", self._export), self.delete), margins=0))

    def read(self) -> None:
        self._link.ask(lambda session: campaign.characters(session.journal, session.terms), self._list)

    def _list(self, characters: list[CampaignCharacter]) -> None:
        self._characters = {character.key: character for character in characters}
        self.rows.fill((character.key, _cells(character)) for character in characters)
        self._enable()

    def _enable(self) -> None:
        self.delete.setEnabled(bool(self.rows.chosen()))

    def _export(self) -> None:
        saving.spreadsheet(self._link, "characters.csv", [HEADINGS, *map(_cells, self._characters.values())])

    def _delete(self) -> None:
        character = self._characters[self.rows.chosen_key]
        details = "Their wounds, EXP and record go. The fights that they were in stay, with their name in them."
        answers = {"Delete": partial(delete_character, character=character.key)}
        deleting.ask(self, self._link, f"Delete {character.name}?", details, answers, self.read)


def _cells(character: CampaignCharacter) -> list[str]:
    totals = character.totals
    earned = [
        ", ".join(f"{figure} {amount}" for figure, amount in figures.items()) + f" ({rules})"
        for rules, figures in character.reached.items()
    ]
    return [
        character.name,
        _wounds(character.carried) if character.carried else "",
        "; ".join(earned),
        f"fought {totals.fights}, won {totals.won}, lost {totals.lost}" if totals else "",
        campaign.title_of(totals.last_evening, short=True) if totals else "",
    ]


def _wounds(carried: Carried) -> str:
    condition, parts = carried.condition, []
    if carried.max_hp:
        parts.append(f"{max(0, carried.max_hp - condition.lost)}/{carried.max_hp} HP")
    elif condition.lost:
        parts.append(f"{condition.lost} HP lost")
    for name, spent in condition.spent.items():
        label = name.upper() if len(name) <= 2 else name.replace("_", " ")
        if spent:
            full = carried.full.get(name)
            parts.append(f"{label} {max(0, full - spent)}/{full}" if full else f"{spent} {label} spent")
    return ", ".join([*parts, *(status.name for status in condition.statuses)])
