"""This asks the host what a roll does, when it is something that the rules do not have."""

from PySide6.QtWidgets import QGridLayout, QLineEdit

from companion.desktop.console.asking import Asking, number_box
from companion.desktop.console.page import Page
from companion.desktop.widgets import Text, having, holding
from companion.referee import figures
from companion.referee.commands.hosting import LONGEST_EFFECT
from companion.referee.moves import Otherwise
from companion.referee.output.views import FighterView, FightView, RollView
from companion.referee.state.actions import RuleOtherwise

COLUMNS = 3


def ask(page: Page, fight: FightView, fighter: FighterView, roll: RollView) -> None:
    was = roll.otherwise or Otherwise()
    what = having(QLineEdit(was.what), placeholderText="as in: drops the chandelier", maxLength=LONGEST_EFFECT)
    every_foe = having(number_box(0), accessibleName="Damage to every foe")
    listed = sorted(fight.fighters, key=lambda each: (each.side == fighter.side, each.seat))
    grid, boxes = QGridLayout(), {}
    for place, each in enumerate(listed):
        box = having(number_box(-figures.LARGEST, dict(was.shares).get(each.seat, 0)), accessibleName=each.name)
        grid.addWidget(Text(each.name, wrap=False), place // COLUMNS, place % COLUMNS * 2)
        grid.addWidget(box, place // COLUMNS, place % COLUMNS * 2 + 1)
        boxes[each.seat] = box

    def hurt_every_foe(damage: int) -> None:
        for each in listed:
            if each.side != fighter.side and not (each.out or each.benched):
                boxes[each.seat].setValue(-damage)

    def action() -> RuleOtherwise:
        shares = tuple((seat, box.value()) for seat, box in boxes.items() if box.value())
        return RuleOtherwise(fight=fight.id, serial=roll.serial, what=what.text(), shares=shares)

    every_foe.valueChanged.connect(hurt_every_foe)
    fields = {"What happens": what, "Damage to every foe": every_foe, "HP gained or lost": holding(grid)}
    Asking(page, f"What does {fighter.name}'s {roll.total} do? This takes the place of the rules.", fields, action)
