"""A fight under `duel`."""

from functools import partial
from typing import ClassVar, Literal

from companion.referee.fighter import Fighter
from companion.referee.figures import Figures, Positive, Sides
from companion.referee.moves import Dice, Entrant, Move, Setup
from companion.referee.one_on_one import OneOnOne
from companion.referee.wait import Owed, Wait


class Sheet(Figures, frozen=True):
    hits: Positive = 3


class Options(Figures, frozen=True):
    die: Sides | None = None


class House(Figures, frozen=True):
    tie: Literal["defender", "attacker"] = "defender"


class Fencer(Fighter[Sheet]):
    def full_hp(self) -> int:
        return self.sheet.hits


class Duel(OneOnOne[Fencer]):
    NAME = "duel"
    SHEET = Sheet
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    USUAL_DIE = 100

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.die = Dice(1, setup.options.die) if setup.options.die else None
        self.attacker: Fencer | None = None  # until it is known who begins
        self.rolls: dict[Fencer, Move] = {}

    def enlist(self, entrant: Entrant, seat: int) -> Fencer:
        return Fencer(entrant, seat)

    @classmethod
    def opens(cls, sheet: Sheet, dice: Dice) -> tuple[bool, bool]:
        return dice.sides > 1, dice.sides > 1

    def wait(self) -> Wait:
        owing = sorted((f for f in self.fighters if f not in self.rolls), key=lambda f: f is not self.attacker)
        return Wait([Owed(f, self.die, partial(self._rolled, f), self._role(f)) for f in owing], rolled=[*self.rolls])

    def skip(self, fighters: list[Fencer]) -> None:
        self.rolls = {}
        self._give_turn_to(self.other(self.attacker or fighters[0]))

    def _role(self, fighter: Fencer) -> str:
        return self.word("who_begins" if self.attacker is None else "attack" if fighter is self.attacker else "defence")

    def _give_turn_to(self, fighter: Fencer) -> None:
        self.round += self.attacker is not None
        self.attacker = fighter

    def _rolled(self, fighter: Fencer, roll: Move) -> None:
        self.die, self.rolls[fighter] = roll.dice, roll
        if len(self.rolls) < 2:
            return None
        one = self.attacker or self.fighters[0]
        other, rolls, self.rolls = self.other(one), self.rolls, {}
        self.draft.rolls, mine, theirs = [*rolls.values()], rolls[one].total, rolls[other].total
        self.say("exchange", one=one.name, roll=mine, other=other.name, against=theirs)
        if self.attacker is None:
            return self._begin(one if mine > theirs else other) if mine != theirs else self.say("again")
        if mine > theirs or (mine == theirs and self.HOUSE.tie == "attacker"):
            self.draft.damage = other.hurt(1, one)
            self.say("hit", name=other.name, health=other.health)
        else:
            self.say("parried", name=other.name)
        return self._give_turn_to(other)

    def _begin(self, fighter: Fencer) -> None:
        self.say("begins_attack", name=fighter.name)
        self._give_turn_to(fighter)
