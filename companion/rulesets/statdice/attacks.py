"""This takes an attack under `statdice` from its first roll to its ruling."""

from abc import ABC
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from companion.referee.kit.reports import addition, shown
from companion.referee.moves import Dice, Modifier, Move, Rolled, Setup
from companion.referee.outcome import Sum
from companion.referee.phrases import Phrase, Text, listed
from companion.referee.wait import Ask, Owed, Wait
from companion.rulesets.statdice import modes
from companion.rulesets.statdice.damage import STANCE_FACTOR, Damage, OpposedRolls, is_top_face, scaled, undefended
from companion.rulesets.statdice.fighter import ELEMENTS, STANCE, StatdiceFighter
from companion.rulesets.statdice.sheet import Special
from companion.rulesets.statdice.turns import Turns

D4 = Dice(1, 4)
PLAIN_ATTACK, PLAIN_DEFENCE = Special(stat="strength"), Special(stat="reaction")


@dataclass(slots=True)
class Attack:
    attacker: StatdiceFighter
    target: StatdiceFighter
    name: str = ""  # This is the name of the special, if there is one.
    special: Special = PLAIN_ATTACK
    counter: bool = False
    free: bool = False  # An auto-counter or a follow-up is not the turn's action.
    roll: Rolled | None = None
    defence_name: str = ""
    defence: Special = PLAIN_DEFENCE

    @property
    def follows_up(self) -> bool:
        return "follow-up" in self.special.traits

    @property
    def die(self) -> Dice:
        if self.follows_up:
            stat = scaled(self.attacker.stat("strength"), 0.5)
        else:
            stat = self.attacker.stat(self.special.stat or "strength")
        return Dice(1, scaled(stat, self.special.power))

    @property
    def defence_die(self) -> Dice:
        return Dice(1, scaled(self.target.stat(self.defence.stat or "reaction"), self.defence.power))

    @property
    def label(self) -> str | Phrase:
        """Names the special or the counter. It is empty for a plain attack."""
        return Phrase("counter") if self.counter else self.name


class Attacks(Turns, ABC):
    HOUSE: ClassVar[modes.House] = modes.House()

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.attacks: list[Attack] = []  # The first of these is under way.
        self.last_hit: tuple[Attack, Move] | None = None  # This is kept while a follow-up is still possible.
        self.follow_up: str | None = None  # Only a replay knows of a follow-up before the hit that it follows.

    def action_die(self, fighter: StatdiceFighter) -> Dice:
        return Dice(1, fighter.stat("strength"))

    def wait(self) -> Wait:
        actor = self.turns.current
        assert actor
        if self.poison_due:
            return Wait([Owed(actor, D4, partial(self._poisoned, actor), Phrase("poison_roll"), takes_bonus=False)])
        if not self.attacks:
            return self._wait_for_action(actor)
        attack = self.attacks[0]
        if attack.roll is None:
            return Wait([Owed(attack.attacker, attack.die, self._attack_rolled, attack.label or Phrase("strength"))])
        why = attack.defence_name or Phrase("reaction")
        return Wait([Owed(attack.target, attack.defence_die, self._defence_rolled, why)], rolled=[attack.attacker])

    def _wait_for_action(self, actor: StatdiceFighter) -> Wait:
        targets = self.likely_targets(actor)
        may_counter = any(enemy.standing for enemy in actor.openings)
        if len(targets) != 1:
            return Wait(asks=[Ask(actor, Phrase("ask_counter" if may_counter else "ask_attack"), to_act=True)])
        why = Phrase("strength_or_counter" if may_counter else "strength")
        return Wait([Owed(actor, self.action_die(actor), partial(self._bare_roll, actor, targets[0]), why)])

    def settle(self) -> None:
        for fighter in self.fighters:
            if fighter.boosted:
                fighter.follow_boosts()  # A host may have cleared one.
        if self.attacks:
            self.attacks = [each for each in self.attacks if each.attacker.standing and each.target.standing]
            if self.attacks and self.attacks[0].roll and self.attacks[0].target.statuses.own("ice"):
                self._land_undefended(self.attacks.pop(0))  # A host has frozen the target between the rolls.
        if not self.attacks:
            self.pass_turn_on()

    def skip(self, fighters: list[StatdiceFighter]) -> None:
        self.last_hit = None
        self.attacks = [each for each in self.attacks if each.attacker not in fighters and each.target not in fighters]
        if self.turns.current in fighters:
            self.acted, self.poison_due = True, False

    def _poisoned(self, victim: StatdiceFighter, roll: Rolled) -> None:
        self.last_hit = None
        self.rule_poison(victim, roll)

    def _bare_roll(self, attacker: StatdiceFighter, target: StatdiceFighter, roll: Rolled) -> None:
        self.attacks.append(Attack(attacker, target))
        self._attack_rolled(roll)

    def _attack_rolled(self, roll: Rolled) -> None:
        attack = self.attacks[0]
        attacker = attack.attacker
        attack.roll, self.acted, self.last_hit = roll, True, None
        attacker.target, attacker.named_target = attack.target, False
        attacker.resources.spend("mp", attack.special.mp)
        if attack.counter:
            attacker.next_turn_spent = attack.free and self.HOUSE.auto_counter_costs_turn
            attacker.openings.pop(attack.target, None)
        if attack.follows_up or attack.target.statuses.own("ice"):
            self._land_undefended(self.attacks.pop(0))

    def _land_undefended(self, attack: Attack) -> None:
        assert attack.roll
        frozen = attack.target.statuses.own("ice") is not None
        if frozen:
            attack.target.statuses.clear("ice")
        self.draft.rolls = [attack.roll]
        self.say("on_ice" if frozen else "undefended", attack=_attack_shown(attack), target=attack.target.name)
        self._land(attack, undefended(attack.roll, frozen, attack.special.traits), None, may_freeze=not frozen)

    def _defence_rolled(self, roll: Rolled) -> None:
        attack = self.attacks.pop(0)
        target = attack.target
        assert attack.roll
        target.resources.spend("mp", attack.defence.mp)
        in_stance = target.statuses.own(STANCE.name) is not None
        exchange = OpposedRolls(attack.roll, roll, attack.special.traits, stance=in_stance, counter=attack.counter)
        self.draft.rolls = [attack.roll, roll]
        self.say("exchange", attack=_attack_shown(attack), target=target.name, defence=_defence_shown(exchange))
        if attack.defence_name:
            self.act(target, attack.defence_name, attack.attacker)
        self._land(attack, exchange.damage(), _defence_sum(target, exchange), may_freeze=True)
        if not (target.standing and exchange.gives_opening()):
            return
        if "auto-counter" in attack.defence.traits:
            self.attacks.append(Attack(target, attack.attacker, counter=True, free=True))
            self.say("auto_counter", name=target.name)
        else:
            target.openings[attack.attacker] = target.in_turn
            self.say("opening", name=target.name)

    def _land(self, attack: Attack, damage: Damage, defence: Sum | None, may_freeze: bool) -> None:
        assert attack.roll
        attacker, target = attack.attacker, attack.target
        follow_up, self.follow_up = self.follow_up, None
        sums = filter(None, [attacker.sum_of(attack.roll, "attack"), defence])
        action = attack.name or ("counter" if attack.counter else "attack")
        self.act(attacker, action, target, *sums, Sum(attacker.name, "damage", damage.amount))
        if damage.rule:
            self.say(damage.rule)
        if not damage.amount:
            return
        if is_top_face(attack.roll):
            attacker.crits += 1
        self.deal(attacker, target, damage.amount)
        if not target.standing:
            return
        if defence is None or attack.roll.total >= 2 * defence.total:
            self._afflict(attack, may_freeze)
        if attack.free:
            return
        if follow_up in attacker.sheet.specials:
            self.attacks.insert(0, Attack(attacker, target, follow_up, attacker.sheet.specials[follow_up], free=True))
        else:
            self.last_hit = attack, self.move

    def _afflict(self, attack: Attack, may_freeze: bool) -> None:
        turns = 1 if attack.follows_up else self.HOUSE.element_turns
        for element in attack.special.traits:
            if element in ELEMENTS and (may_freeze or element != "ice"):
                attack.target.afflict(element, turns, attack.attacker)
                self.say(element)


def _attack_shown(attack: Attack) -> Text:
    assert attack.roll
    label = [attack.label] if attack.label else []
    return listed([attack.attacker.name, *label, shown(attack.roll)], "space")


def _defence_shown(exchange: OpposedRolls) -> Text:
    """Writes a defence roll with whatever changes it, as in `5x1.5=8`."""
    changes = []
    if exchange.stance:
        changes.append(Phrase("in_stance"))
    if exchange.counter:
        changes.append(Phrase("against_counter"))
    if not changes:
        return shown(exchange.defence)
    rolled = f"({addition(exchange.defence)})" if exchange.defence.modifiers else exchange.defence.natural
    return listed([rolled, *changes, f"={exchange.guard}"], "nothing")


def _defence_sum(target: StatdiceFighter, exchange: OpposedRolls) -> Sum:
    """Puts what the stance added, and what the counter took off, on the record as modifiers."""
    rolled = exchange.defence.total
    with_stance = scaled(rolled, STANCE_FACTOR) if exchange.stance else rolled
    stance, counter = Modifier(with_stance - rolled, "stance"), Modifier(exchange.guard - with_stance, "counter")
    return target.sum_of(exchange.defence, "defence", stance, counter)
