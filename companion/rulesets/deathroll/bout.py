"""A fight under `deathroll`."""

from functools import partial
from typing import ClassVar

from companion.referee.fighter import Fighter
from companion.referee.figures import Figures, Positive, Sides
from companion.referee.moves import Dice, Entrant, Move, Setup
from companion.referee.one_on_one import OneOnOne
from companion.referee.wait import Owed, Wait


class Options(Figures, frozen=True):
    top: Sides | None = None


class House(Figures, frozen=True):
    loses: Positive = 1  # and below


class Gambler(Fighter[Figures]):
    last = ""

    def full_hp(self) -> int:
        return 1

    @property
    def health(self) -> str:
        return self.last


class Deathroll(OneOnOne[Gambler]):
    NAME = "deathroll"
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    USUAL_DIE = 1000

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.die = Dice(1, setup.options.top) if setup.options.top else None
        self.roller: Gambler | None = None  # either may begin
        self.count = 0

    def enlist(self, entrant: Entrant, seat: int) -> Gambler:
        return Gambler(entrant, seat)

    @classmethod
    def opens(cls, sheet: Figures, dice: Dice) -> tuple[bool, bool]:
        return dice.number == 1, dice.number == 1

    @classmethod
    def takes_up(cls, opening: Dice, total: int, answer: Dice) -> bool:
        return answer.sides == total > cls.HOUSE.loses

    def wait(self) -> Wait:
        return Wait([Owed(f, self.die, partial(self._rolled, f)) for f in self.fighters if self.roller in (None, f)])

    def skip(self, fighters: list[Gambler]) -> None:
        self.roller = self.other(fighters[0])

    def _rolled(self, fighter: Gambler, roll: Move) -> None:
        assert roll.dice
        self.draft.rolls, fighter.last = [roll], str(roll.total)
        self.say("rolls", name=fighter.name, total=roll.total, top=roll.dice.sides)
        self.die, self.roller, self.count = Dice(1, roll.total), self.other(fighter), self.count + 1
        if roll.total <= self.HOUSE.loses:
            fighter.hurt(1, None)
        else:
            self.round = 1 + self.count // 2
