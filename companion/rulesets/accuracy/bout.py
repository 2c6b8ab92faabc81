"""A fight under `accuracy`: who may act, their commands, and fleeing."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from companion.referee import names
from companion.referee.commands import Command, split_with
from companion.referee.moves import Dice, Move, Setup
from companion.referee.refusal import Misworded, Refusal, illegal
from companion.referee.wait import Ask, Owed, Wait
from companion.rulesets.accuracy.attacks import D100
from companion.rulesets.accuracy.fighter import Combatant
from companion.rulesets.accuracy.flight import Flight
from companion.rulesets.accuracy.hearing import Hearing
from companion.rulesets.accuracy.sheet import Sheet


class Accuracy(Hearing):
    NAME = "accuracy"
    SHEET = Sheet
    VERBS: ClassVar = ("attack", "use", "flee", "chase", "pass")
    NEEDS_WITNESS = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.flight: Flight | None = None

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice:
        return D100

    def may_state_late(self, fighter: Combatant, key: str, unstated: bool) -> bool:
        return unstated

    def could(self, fighter: Combatant, command: Command) -> bool:
        if self.flight:
            return fighter in self.flight.undecided
        return fighter.standing and (
            not fighter.acted or any(a.attacker is fighter and not a.target for a in self.attacks)
        )

    def plain_actions(self, fighter: Combatant) -> Iterator[Command]:
        if any(attack.attacker is fighter and attack.target is None for attack in self.attacks):
            yield from super().plain_actions(fighter)

    def wait(self) -> Wait:
        rolls: list[Owed] = []
        asks: list[Ask] = []
        if self.flight:
            return self._wait_for_flight(self.flight)
        for attack in self.attacks:
            self.awaited_for(attack, rolls, asks)
        busy = [attack.attacker for attack in self.attacks]
        free = [fighter for fighter in self.fighters if fighter.standing and fighter not in busy]
        due = [f for f in free if f.cast or f.aim] or [f for f in free if not f.acted] or free
        for fighter in free:
            why = fighter.spells[fighter.cast.spell] if fighter.cast else ""
            rolls.append(
                Owed(fighter, D100, partial(self.rolled_to_hit, fighter), why, None, bool(busy) or fighter not in due)
            )
        return Wait(rolls, asks, busy)

    def settle(self) -> None:
        for attack in list(self.attacks):
            if attack.attacker.standing and (attack.target is None or attack.target.standing):
                self.work_out(attack)
            else:
                self.close(attack)
        if self.flight:
            self._settle_flight(self.flight)
        if not self.over:
            self.decide()

    def skip(self, fighters: list[Combatant]) -> None:
        for attack in list(self.attacks):
            if attack.attacker in fighters or attack.target in fighters:
                attack.hit = None
                self.close(attack)
        if flight := self.flight:
            flight.undecided = [f for f in flight.undecided if f not in fighters]
            flight.chasers = [f for f in flight.chasers if f not in fighters]
            self.flight = None if flight.fleer in fighters else flight
        for fighter in fighters:
            self._forgo(fighter)

    def _forgo(self, fighter: Combatant) -> None:
        self.declare(fighter, None)
        fighter.aim = None
        self.use_turn(fighter)

    # Commands

    def _may_act(self, fighter: Combatant) -> None:
        self.must_stand(fighter)
        if self.flight or any(attack.attacker is fighter for attack in self.attacks):
            raise Refusal("flight_first" if self.flight else "attack_first", "out-of-turn")

    def _enemy(self, fighter: Combatant, typed: str) -> Combatant:
        target = self.target(fighter, typed)
        if target.side == fighter.side:
            raise illegal("no_target", name=target.name)
        return target

    def on_attack(self, fighter: Combatant, args: str) -> None:
        typed, spell = split_with(args)
        if spell and names.match(spell, fighter.spells.values()):
            return self.on_use(fighter, f"{spell} {typed}".strip())
        if fighter.attack and fighter.attack in self.attacks and fighter.attack.target is None:
            fighter.attack.target = self._enemy(fighter, typed)
            return None
        self._may_act(fighter)
        fighter.aim = self._enemy(fighter, typed)
        return self.declare(fighter, None)

    def on_use(self, fighter: Combatant, args: str) -> None:
        if not args:
            raise Misworded
        self._may_act(fighter)
        first, _, typed = args.partition(" ")
        if fighter.sheet.spells or names.match(first, fighter.spells.values()):
            name, typed = self.owned(args, fighter.spells.values())
        else:  # with no list of spells, it is whatever the player says
            name = names.checked(first).title()
        target = self._enemy(fighter, typed)
        self.declare(fighter, names.key(name), name)
        fighter.aim = target

    def on_flee(self, fighter: Combatant, args: str) -> None:
        self._may_act(fighter)
        if self.attacks:
            raise Refusal("attack_first", "out-of-turn")
        self.declare(fighter, None)
        self.act(fighter)
        day, attempts = fighter.flights
        self.flight = Flight(fighter, attempts if day == self.move.day else 0, self.move.day, self.enemies(fighter))

    def on_chase(self, fighter: Combatant, args: str) -> None:
        self.must_stand(fighter)
        if not (self.flight and fighter in self.flight.undecided):
            raise illegal("nobody_to_chase")
        self.flight.undecided.remove(fighter)
        self.flight.chasers.append(fighter)

    def on_pass(self, fighter: Combatant, args: str) -> None:
        if self.flight and fighter in self.flight.undecided:
            return self.flight.undecided.remove(fighter)
        self._may_act(fighter)
        self._forgo(fighter)
        return self.say("passes", name=fighter.name)

    # Fleeing

    def _wait_for_flight(self, flight: Flight) -> Wait:
        rolls, asks, words = [], [], self.setup.words
        for runner in [*flight.unrolled(), *flight.undecided]:
            undecided = runner in flight.undecided
            if undecided:
                asks.append(Ask(runner, words["ask_chase"]))
            if not (lacks := flight.lacks(runner)):
                why = words["flee" if runner is flight.fleer else "chase"]
                rolls.append(
                    Owed(runner, flight.dice(runner), partial(self._ran, flight, runner), why, None, undecided)
                )
            elif not undecided:
                asks.append(Ask(runner, self.word("ask_sheet", keys=" ".join(f"{key}=?" for key in lacks))))
        return Wait(rolls, asks, list(flight.rolls))

    def _ran(self, flight: Flight, runner: Combatant, roll: Move) -> None:
        if runner in flight.undecided:
            self.on_chase(runner, "")
        flight.rolls[runner] = roll

    def _settle_flight(self, flight: Flight) -> None:
        fleer = flight.fleer
        flight.undecided = [enemy for enemy in flight.undecided if enemy.standing]
        flight.chasers = [enemy for enemy in flight.chasers if enemy.standing]
        if not fleer.standing:
            self.flight = None
        if not self.flight or flight.undecided or (flight.chasers and flight.unrolled()):
            return
        self.flight, fleer.flights, self.draft.rolls = None, (flight.day, flight.earlier + 1), [*flight.rolls.values()]
        if flight.chasers:
            chase = ", ".join(f"{chaser.name} {flight.rolls[chaser].total}" for chaser in flight.chasers)
            self.say("runs", name=fleer.name, total=flight.rolls[fleer].total, chase=chase)
        if not flight.escapes():
            self.say("caught", name=fleer.name)
            return
        fleer.left = True
        self.say("escapes", name=fleer.name)
        if len({fighter.side for fighter in self.fighters if fighter.standing}) < 2:
            self.finish(None, "no_winner")
