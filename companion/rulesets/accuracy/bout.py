"""This is the ruleset `accuracy`: who may act, what they can declare, and fleeing."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from companion.referee import names
from companion.referee.declarations import Declaration, Option
from companion.referee.kit.reports import shown
from companion.referee.moves import Dice, Rolled, Setup
from companion.referee.phrases import Phrase, listed
from companion.referee.refusal import Misaimed, Misworded, Refusal, illegal
from companion.referee.wait import Ask, Owed, Wait, ask_for_sheet
from companion.rulesets.accuracy.attacks import D100
from companion.rulesets.accuracy.chat import ChatReading
from companion.rulesets.accuracy.fighter import WEAPON, AccuracyFighter, Attack
from companion.rulesets.accuracy.flight import Flight, running_dice
from companion.rulesets.accuracy.sheet import Sheet

_PLAIN_OPTIONS = (
    Option("attack", hinted=False),
    Option("flee", words=("flees", "fleeing", "runs away"), targeted=False),
    Option("chase", words=("chases", "gives chase", "pursues"), targeted=False),
    Option("pass", targeted=False, hinted=False),
)


class Accuracy(ChatReading):
    NAME = "accuracy"
    REFUSES_FIRST = IS_PLAIN = True
    SHEET = Sheet
    VERBS: ClassVar = ("attack", "use", "flee", "chase", "pass")
    NEEDS_WITNESS = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.flight: Flight | None = None

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice:
        return D100

    def may_state_late(self, fighter: AccuracyFighter, key: str, unstated: bool) -> bool:
        return unstated

    def wait(self) -> Wait:
        if self.flight:
            return self._wait_for_flight(self.flight)
        asks = [Ask(fighter, Phrase(f"ask_{figure}")) for attack in self.attacks for fighter, figure in attack.needs]
        rolls = [self.damage_owed(attack) for attack in self.attacks if not attack.dice_done]
        busy = [attack.attacker for attack in self.attacks]
        free = [fighter for fighter in self.fighters if fighter.standing and fighter not in busy]
        rested = [fighter for fighter in free if not fighter.acted]
        due = [fighter for fighter in free if fighter.cast or fighter.named_target] or rested or free
        for fighter in free:
            why = fighter.spell_name(fighter.cast.spell) if fighter.cast else ""
            optional = bool(busy) or fighter not in due
            rolls.append(Owed(fighter, D100, partial(self.rolled_to_hit, fighter), why, optional=optional))
        if not busy:
            rolls += filter(None, map(self._roll_to_flee, rested))
        return Wait(rolls, asks, rolled=busy)

    def settle(self) -> None:
        for attack in self.attacks.copy():
            if attack.attacker.standing and (attack.target is None or attack.target.standing):
                self.work_out(attack)
            else:
                attack.hit = None
                self.close(attack)
        if self.flight:
            self._settle_flight(self.flight)
        if not self.over:
            self.decide()

    def skip(self, fighters: list[AccuracyFighter]) -> None:
        for attack in self.attacks.copy():
            if attack.attacker in fighters or attack.target in fighters:
                attack.hit = None
                self.close(attack)
        if self.flight and self.flight.fleer in fighters:
            self.flight = None
        elif self.flight:
            self.flight.go_on_without(fighters)
        for fighter in fighters:
            self.drop_spell(fighter)
            self.use_turn(fighter)

    # These are about what fighters declare.

    def options_of(self, fighter: AccuracyFighter) -> Sequence[Option]:
        return [*_PLAIN_OPTIONS, *(Option("use", name) for name in fighter.spells.values())]

    def could(self, fighter: AccuracyFighter, declaration: Declaration) -> bool:
        if self.flight:
            return fighter in self.flight.undecided
        return fighter.standing and (not fighter.acted or self._unaimed_attack(fighter) is not None)

    def plain_actions(self, fighter: AccuracyFighter) -> Iterator[Declaration]:
        if self._unaimed_attack(fighter):
            yield from super().plain_actions(fighter)

    def aim(self, fighter: AccuracyFighter, declaration: Declaration) -> None:
        """A name gives the target of an attack that has none yet, or else of the fighter's next one."""
        target = self.fighters[declaration.targets[0]]
        if self.over or target not in self.enemies(fighter):
            return
        if attack := self._unaimed_attack(fighter):
            attack.target = target
        elif not declaration.amounts and fighter.attack not in self.attacks:
            fighter.target, fighter.named_target = target, True

    def on_attack(self, fighter: AccuracyFighter, declaration: Declaration) -> None:
        if declaration.thing in fighter.spells.values():  # Anything else is only what the player calls their weapon.
            self.on_use(fighter, declaration)
            return
        if attack := self._unaimed_attack(fighter):
            attack.target = self._enemy(fighter, declaration)
            return
        self._must_be_free_to_act(fighter)
        fighter.target, fighter.named_target = self._enemy(fighter, declaration), True
        self.drop_spell(fighter)

    def on_use(self, fighter: AccuracyFighter, declaration: Declaration) -> None:
        if not (declaration.thing or declaration.text):
            raise Misworded
        self._must_be_free_to_act(fighter)
        name, rest = declaration.thing, declaration.text
        if not name:
            first, _, rest = rest.partition(" ")
            # With no list of spells on the sheet, a spell is whatever the player calls it.
            name = self.thing(declaration, fighter.spells.values()) if fighter.sheet.spells else first.title()
        aimed = Declaration("use", targets=declaration.targets, text=rest.removeprefix("on ").removeprefix("at "))
        target = self._enemy(fighter, aimed)
        self.cast(fighter, names.key(name), names.checked(name))
        fighter.target, fighter.named_target = target, True

    def on_pass(self, fighter: AccuracyFighter, declaration: Declaration) -> None:
        if self.flight and fighter in self.flight.undecided:
            self.flight.undecided.remove(fighter)
            return
        self._must_be_free_to_act(fighter)
        self.drop_spell(fighter)
        self.use_turn(fighter)
        self.act(fighter, "pass", None)
        self.say("passes", name=fighter.name)

    def _must_be_free_to_act(self, fighter: AccuracyFighter) -> None:
        self.must_stand(fighter)
        if self.flight or fighter.attack in self.attacks:
            raise Refusal("flight_first" if self.flight else "attack_first", "out-of-turn")

    def _unaimed_attack(self, fighter: AccuracyFighter) -> Attack | None:
        return next((each for each in self.attacks if each.attacker is fighter and each.target is None), None)

    def _enemy(self, fighter: AccuracyFighter, declaration: Declaration) -> AccuracyFighter:
        target = self.target(fighter, declaration)
        if target.side == fighter.side:
            raise Misaimed("no_target", name=target.name)
        return target

    # These are about fleeing.

    def on_flee(self, fighter: AccuracyFighter, declaration: Declaration) -> None:
        self._must_be_free_to_act(fighter)
        if self.attacks:
            raise Refusal("attack_first", "out-of-turn")
        self._begin_flight(fighter)

    def on_chase(self, fighter: AccuracyFighter, declaration: Declaration) -> None:
        self.must_stand(fighter)
        if not (self.flight and fighter in self.flight.undecided):
            raise illegal("nobody_to_chase")
        self.flight.undecided.remove(fighter)
        self.flight.chasers.append(fighter)

    def _earlier_attempts(self, fighter: AccuracyFighter) -> int:
        return fighter.flights if fighter.flights and fighter.flight_day == self.move.day else 0

    def _roll_to_flee(self, fighter: AccuracyFighter) -> Owed | None:
        """The fleeing dice need no declaration, unless they could be a roll to hit or for damage."""
        if fighter.cast or fighter.named_target:
            return None
        dice = running_dice(fighter, self._earlier_attempts(fighter))
        if dice is None or dice.sides == D100.sides:
            return None
        if any(other and other.sides == dice.sides for other in map(fighter.dice, [WEAPON, *fighter.spells])):
            return None
        return Owed(fighter, dice, partial(self._fled_unannounced, fighter), Phrase("flee"), optional=True)

    def _fled_unannounced(self, fighter: AccuracyFighter, roll: Rolled) -> None:
        self._begin_flight(fighter).rolls[fighter] = roll

    def _begin_flight(self, fleer: AccuracyFighter) -> Flight:
        self.drop_spell(fleer)
        self.take_action(fleer)
        self.flight = Flight(fleer, self.move.day, self._earlier_attempts(fleer), undecided=self.enemies(fleer))
        return self.flight

    def _wait_for_flight(self, flight: Flight) -> Wait:
        rolls, asks = [], []
        for runner in [*flight.unrolled(), *flight.undecided]:
            undecided = runner in flight.undecided
            if undecided:
                asks.append(Ask(runner, Phrase("ask_chase")))
            if dice := flight.dice(runner):
                why = Phrase("flee" if runner is flight.fleer else "chase")
                rolls.append(Owed(runner, dice, partial(self._ran, flight, runner), why, optional=undecided))
            elif not undecided:
                known = {"speed": runner.figure("speed"), "dice": runner.dice()}
                asks.append(Ask(runner, ask_for_sheet(key for key, value in known.items() if value is None)))
        return Wait(rolls, asks, rolled=list(flight.rolls))

    def _ran(self, flight: Flight, runner: AccuracyFighter, roll: Rolled) -> None:
        if runner in flight.undecided:
            self.on_chase(runner, Declaration("chase"))
        flight.rolls[runner] = roll

    def _settle_flight(self, flight: Flight) -> None:
        fleer = flight.fleer
        flight.go_on_without([fighter for fighter in self.fighters if not fighter.standing])
        if not fleer.standing:
            self.flight = None
        elif not flight.undecided and not (flight.chasers and flight.unrolled()):
            self.flight = None
            fleer.flight_day, fleer.flights = flight.day, flight.earlier_attempts + 1
            self._rule_flight(flight)

    def _rule_flight(self, flight: Flight) -> None:
        fleer, rolls = flight.fleer, flight.rolls
        self.draft.rolls += rolls.values()
        sums = (runner.sum_of(roll, "flee" if runner is fleer else "chase") for runner, roll in rolls.items())
        self.act(fleer, "flee", None, *sums)
        if flight.chasers:
            chase = listed(listed((chaser.name, shown(rolls[chaser])), "space") for chaser in flight.chasers)
            self.say("runs", name=fleer.name, total=shown(rolls[fleer]), chase=chase)
        elif fleer in rolls:
            self.say("runs_alone", name=fleer.name, total=shown(rolls[fleer]))
        if not flight.escapes():
            self.say("caught", name=fleer.name)
            return
        fleer.left = True
        self.say("escapes", name=fleer.name)
        if len({fighter.side for fighter in self.fighters if not fighter.out}) < 2:
            self.finish(None, "no_winner")
