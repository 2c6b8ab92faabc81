"""This plays a fight under `deathroll`."""

from functools import partial
from typing import ClassVar

from companion.referee.fighter import Fighter
from companion.referee.figures import Figures, Positive, Sheet, Sides
from companion.referee.kit.one_on_one import OneOnOne
from companion.referee.kit.reports import shown
from companion.referee.moves import Dice, Entrant, Rolled, Setup
from companion.referee.phrases import Phrase, Text
from companion.referee.wait import Owed, Wait


class Options(Figures, frozen=True):
    top: Sides | None = None


class House(Figures, frozen=True):
    loses: Positive = 1  # This roll loses, and so does any below it.


class DeathrollFighter(Fighter[Sheet]):
    last_total: int | None = None

    def full_hp(self) -> int:
        return 1

    @property
    def health(self) -> Text:
        return Phrase("not_rolled") if self.last_total is None else self.last_total


class Deathroll(OneOnOne[DeathrollFighter]):
    NAME = "deathroll"
    REFUSES_FIRST = IS_PLAIN = True
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    USUAL_DIE = 1000

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.die = Dice(1, setup.options.top) if setup.options.top else None
        self.due = self.fighters  # Either may begin.
        self.rolls_made = 0

    def enlist(self, entrant: Entrant, seat: int) -> DeathrollFighter:
        return DeathrollFighter(entrant, seat)

    @classmethod
    def opens(cls, sheet: Sheet, dice: Dice) -> bool:
        return dice.number == 1

    @classmethod
    def answers(cls, sheet: Sheet, dice: Dice, opening: Dice, opening_total: int) -> bool:
        return dice.number == 1 and dice.sides == opening_total > cls.HOUSE.loses

    def wait(self) -> Wait:
        return Wait([Owed(fighter, self.die, partial(self._rolled, fighter)) for fighter in self.due])

    def skip(self, fighters: list[DeathrollFighter]) -> None:
        self.due = [self.other(fighters[0])]

    def _rolled(self, fighter: DeathrollFighter, roll: Rolled) -> None:
        total = fighter.last_total = roll.total
        self.draft.rolls = [roll]
        self.act(fighter, "roll", None, fighter.sum_of(roll, "roll"))
        self.say("rolls", name=fighter.name, total=shown(roll), top=roll.dice.sides)
        self.die = Dice(1, max(1, total))
        self.due = [self.other(fighter)]
        self.rolls_made += 1
        if min(roll.natural, total) <= self.HOUSE.loses:
            fighter.hurt(1, None)
        else:
            self.round = 1 + self.rolls_made // 2
