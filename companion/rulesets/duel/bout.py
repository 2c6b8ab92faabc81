"""This plays a fight under `duel`."""

from functools import partial
from typing import ClassVar, Literal

from companion.referee import figures
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures, Positive, Sides
from companion.referee.kit.one_on_one import OneOnOne
from companion.referee.kit.reports import shown
from companion.referee.moves import Dice, Entrant, Rolled, Setup
from companion.referee.phrases import Phrase
from companion.referee.wait import Owed, Wait


class Sheet(figures.Sheet, frozen=True):
    hits: Positive = 3


class Options(Figures, frozen=True):
    die: Sides | None = None


class House(Figures, frozen=True):
    tie: Literal["defender", "attacker"] = "defender"


class DuelFighter(Fighter[Sheet]):
    def full_hp(self) -> int:
        return self.sheet.hits


class Duel(OneOnOne[DuelFighter]):
    NAME = "duel"
    REFUSES_FIRST = IS_PLAIN = True
    SHEET = Sheet
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    USUAL_DIE = 100

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.die = Dice(1, setup.options.die) if setup.options.die else None
        self.attacker: DuelFighter | None = None  # It is None until the first rolls have shown who begins.
        self.rolls: dict[DuelFighter, Rolled] = {}

    def enlist(self, entrant: Entrant, seat: int) -> DuelFighter:
        return DuelFighter(entrant, seat)

    @classmethod
    def opens(cls, sheet: Sheet, dice: Dice) -> bool:
        return dice.sides > 1

    def wait(self) -> Wait:
        first = self.attacker or self.fighters[0]
        roles = ("attack", "defence") if self.attacker else ("who_begins", "who_begins")
        owed = [
            Owed(fighter, self.die, partial(self._rolled, fighter), Phrase(role), takes_bonus=bool(self.attacker))
            for fighter, role in zip((first, self.other(first)), roles, strict=True)
            if fighter not in self.rolls
        ]
        return Wait(owed, rolled=list(self.rolls))

    def skip(self, fighters: list[DuelFighter]) -> None:
        self.rolls = {}
        self._give_turn_to(self.other(self.attacker or fighters[0]))

    def _give_turn_to(self, fighter: DuelFighter) -> None:
        if self.attacker:
            self.round += 1
        self.attacker = fighter

    def _rolled(self, fighter: DuelFighter, roll: Rolled) -> None:
        self.die = roll.dice
        self.rolls[fighter] = roll
        if len(self.rolls) < 2:
            return
        one = self.attacker or self.fighters[0]
        other = self.other(one)
        self.draft.rolls = list(self.rolls.values())
        mine, theirs = self.rolls.pop(one), self.rolls.pop(other)
        self.say("exchange", one=one.name, roll=shown(mine), other=other.name, against=shown(theirs))
        if self.attacker:
            self._rule_attack(one, mine, other, theirs)
        else:
            self._rule_who_begins(one, mine, other, theirs)

    def _rule_who_begins(self, one: DuelFighter, mine: Rolled, other: DuelFighter, theirs: Rolled) -> None:
        self.act(one, "initiative", other, one.sum_of(mine, "initiative"), other.sum_of(theirs, "initiative"))
        if mine.total == theirs.total:
            self.say("again")
            return
        first = one if mine.total > theirs.total else other
        self.say("begins_attack", name=first.name)
        self._give_turn_to(first)

    def _rule_attack(self, attacker: DuelFighter, attack: Rolled, defender: DuelFighter, defence: Rolled) -> None:
        self.act(attacker, "attack", defender, attacker.sum_of(attack, "attack"), defender.sum_of(defence, "defence"))
        if attack.total > defence.total or (attack.total == defence.total and self.HOUSE.tie == "attacker"):
            self.draft.damage = defender.hurt(1, attacker)
            self.say("hit", name=defender.name, health=defender.health)
        else:
            self.say("parried", name=defender.name)
        self._give_turn_to(defender)
