"""A fight under `statdice`: what a fighter can do with a turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.structs import replace

from companion.referee import names
from companion.referee.commands import Command, split_with
from companion.referee.moves import Backdate, Dice, Move, Setup
from companion.referee.refusal import Misworded, Refusal, illegal
from companion.referee.wait import Ask, Owed, Wait
from companion.rulesets.statdice import modes, sheet
from companion.rulesets.statdice.blows import ELEMENTS, Blow, scaled, takes_hold, undefended
from companion.rulesets.statdice.fighter import Boost, Duellist, progress
from companion.rulesets.statdice.sheet import STATS, Sheet, Special
from companion.rulesets.statdice.turns import Turns

D4 = Dice(1, 4)
PLAIN_ATTACK, PLAIN_DEFENCE = Special(stat="strength"), Special(stat="reaction")


@dataclass(slots=True)
class Attack:
    attacker: Duellist
    target: Duellist
    name: str = ""  # of the special
    special: Special = PLAIN_ATTACK
    counter: bool = False
    free: bool = False  # an auto-counter or a follow-up: not the turn's action
    roll: Move | None = None
    defence_name: str = ""
    defence: Special = PLAIN_DEFENCE

    @property
    def follows_up(self) -> bool:
        return "follow-up" in self.special.traits

    @property
    def die(self) -> Dice:
        stat = "strength" if self.follows_up else self.special.stat or "strength"
        sides = scaled(self.attacker.stat(stat), self.special.power)
        return Dice(1, scaled(sides, 0.5) if self.follows_up else sides)

    @property
    def defence_die(self) -> Dice:
        return Dice(1, scaled(self.target.stat(self.defence.stat or "reaction"), self.defence.power))


class Statdice(Turns):
    NAME = "statdice"
    SHEET = Sheet
    OPTIONS = modes.Options
    HOUSE: ClassVar[modes.House] = modes.House()
    CHECKS_CLAIMS = True
    USUAL_DIE = 15
    LASTING: ClassVar = ("progress",)
    VERBS: ClassVar = ("attack", "counter", "defend", "use", "pass")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.attacks: list[Attack] = []  # the first is under way
        self.last_hit: tuple[Attack, Move] | None = None  # while a follow-up is still possible
        self.follow_up: str | None = None  # known in advance only in a replay

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice | None:
        return Dice(1, sheet.strength) if sheet.strength and sheet.reaction and sheet.stamina and sheet.aura else None

    @classmethod
    def answer(cls, sheet: Sheet) -> Dice | None:
        return Dice(1, sheet.reaction) if sheet.reaction and cls.opening(sheet) else None

    @classmethod
    def faults(cls, stated: Sheet) -> list[Refusal]:
        return sheet.faults(stated)

    @classmethod
    def advanced(cls, stated: Sheet, kept: Mapping[str, Any]) -> Sheet:
        level, exp, _ = progress(stated, kept)
        return replace(stated, level=level, exp=exp)

    @classmethod
    def hints(cls, stated: Sheet) -> list[Refusal]:
        return sheet.unspent(stated)

    def faults_of(self, fighter: Duellist) -> list[Refusal]:
        return [] if fighter.soldier else sheet.faults(fighter.sheet)

    def missing(self, fighter: Duellist) -> list[str]:
        if fighter.soldier and any(fighter in first.copies for first in self.fighters if first.copies):
            return []  # the first soldier is asked for the whole army
        needed = STATS[:3] if fighter.soldier else STATS
        return [stat for stat in needed if getattr(fighter.sheet, stat) is None]

    def may_state_late(self, fighter: Duellist, key: str, unstated: bool) -> bool:
        lacking = [f"specials.{name}.{k}" for name, special in fighter.sheet.specials.items() for k in special.lacks()]
        return key in lacking or super().may_state_late(fighter, key, unstated)

    def action_die(self, fighter: Duellist) -> Dice:
        return Dice(1, fighter.stat("strength"))

    def could(self, fighter: Duellist, command: Command) -> bool:
        follows_up = command.verb == "use" and self.last_hit and self.last_hit[0].attacker is fighter
        return bool(follows_up and self._names_follow_up(fighter, command.args)) or super().could(fighter, command)

    # Rolls

    def wait(self) -> Wait:
        actor, words = self.actor, self.setup.words
        assert actor
        if self.poison_due:
            return Wait([Owed(actor, D4, self._poisoned, words["poison_roll"])])
        if not self.attacks:
            enemies = self.enemies(actor)
            may_counter = any(enemy in actor.openings for enemy in enemies) if actor.openings else False
            if len(enemies) > 1:
                return Wait(asks=[Ask(actor, words["ask_counter" if may_counter else "ask_attack"], to_act=True)])
            why = words["strength_or_counter" if may_counter else "strength"]
            return Wait([Owed(actor, self.action_die(actor), self._attack_rolled, why)])
        attack = self.attacks[0]
        if attack.roll is None:
            why = attack.name or words["counter" if attack.counter else "strength"]
            return Wait([Owed(attack.attacker, attack.die, self._attack_rolled, why)])
        owed = Owed(attack.target, attack.defence_die, self._defence_rolled, attack.defence_name or words["reaction"])
        return Wait([owed], rolled=[attack.attacker])

    def settle(self) -> None:
        if self.attacks:
            self.attacks = [a for a in self.attacks if a.attacker.standing and a.target.standing]
            if self.attacks and self.attacks[0].roll and "ice" in self.attacks[0].target.elements:
                self._land_undefended(self.attacks.pop(0))  # a host froze the target between the rolls
        if not self.attacks:
            self.next_turn()

    def skip(self, fighters: list[Duellist]) -> None:
        self.last_hit = None
        self.attacks = [a for a in self.attacks if a.attacker not in fighters and a.target not in fighters]
        if self.actor in fighters:
            self.acted, self.poison_due = True, False

    def _poisoned(self, roll: Move) -> None:
        self.last_hit = None
        self.poisoned(roll)

    def _attack_rolled(self, roll: Move) -> None:
        assert self.actor
        if not self.attacks:
            self.attacks.append(Attack(self.actor, self.enemies(self.actor)[0]))
        attack = self.attacks[0]
        attack.roll, self.acted, self.last_hit = roll, True, None
        attack.attacker.mp_spent += attack.special.mp
        if attack.counter:
            attack.attacker.turn_spent = attack.free and self.HOUSE.auto_counter_costs_turn
            attack.attacker.openings.pop(attack.target, None)
        if attack.follows_up or "ice" in attack.target.elements:
            self._land_undefended(self.attacks.pop(0))

    def _land_undefended(self, attack: Attack) -> None:
        assert attack.roll
        frozen = attack.target.elements.pop("ice", None) is not None
        damage, rule = undefended(attack.roll.total, frozen, attack.special.traits)
        self.draft.rolls = [attack.roll]
        self.say("on_ice" if frozen else "undefended", attack=self._shown(attack), target=attack.target.name)
        self._land(attack, damage, rule, guard=0, may_freeze=not frozen)

    def _defence_rolled(self, roll: Move) -> None:
        attack = self.attacks.pop(0)
        target, struck = attack.target, attack.roll
        assert struck and struck.dice and roll.dice
        target.mp_spent += attack.defence.mp
        traits = attack.special.traits
        blow = Blow(struck.total, struck.dice.sides, traits, roll.total, roll.dice.sides, target.stance, attack.counter)
        guard = blow.guard
        changes = f"{'x1.5' * blow.stance}{'/2' * blow.counter}"
        defence = f"{roll.total}{changes}={guard}" if changes else roll.total
        self.draft.rolls = [struck, roll]
        self.say("exchange", attack=self._shown(attack), target=target.name, defence=defence)
        self._land(attack, *blow.damage(), guard=guard, may_freeze=True)
        if target.standing and blow.gives_opening():
            if "auto-counter" in attack.defence.traits:
                self.attacks.append(Attack(target, attack.attacker, counter=True, free=True))
                self.say("auto_counter", name=target.name)
            else:
                target.openings[attack.attacker] = target.turns + 1
                self.say("opening", name=target.name)

    def _shown(self, attack: Attack) -> str:
        assert attack.roll
        what = attack.name or (self.word("counter") if attack.counter else "")
        return (
            f"{attack.attacker.name} {what} {attack.roll.total}"
            if what
            else f"{attack.attacker.name} {attack.roll.total}"
        )

    def _land(self, attack: Attack, damage: int, rule: str, guard: int, may_freeze: bool) -> None:
        assert attack.roll
        attacker, target, follow_up, self.follow_up = attack.attacker, attack.target, self.follow_up, None
        if rule:
            self.say(rule)
        attacker.crits += bool(damage and attack.roll.dice and attack.roll.total == attack.roll.dice.sides)
        if not damage:
            return
        self.deal(attacker, target, damage)
        if not target.standing:
            return
        if takes_hold(attack.roll.total, guard, damage):
            for element in attack.special.traits:
                if element in ELEMENTS and (may_freeze or element != "ice"):
                    target.afflict(element, 1 if attack.follows_up else self.HOUSE.element_turns)
                    target.poisoner = attacker if element == "poison" else target.poisoner
                    self.say(element)
        if follow_up in attacker.sheet.specials and not attack.free:
            self.attacks.insert(0, Attack(attacker, target, follow_up, attacker.sheet.specials[follow_up], free=True))
        elif not attack.free:
            self.last_hit = attack, self.move

    # Commands

    def _may_act(self, fighter: Duellist) -> None:
        """An action can be changed until it is rolled."""
        self.must_stand(fighter)
        under_way = self.attacks and (self.attacks[0].roll or self.attacks[0].free)
        if fighter is not self.actor or (self.acted and not under_way):
            raise Refusal("not_your_turn", "out-of-turn")
        if self.poison_due or under_way:
            raise Refusal("roll_first", "out-of-turn" if under_way else None)

    def _declare(self, attack: Attack | None) -> None:
        self.attacks, self.acted, self.last_hit = [attack] if attack else [], attack is None, None

    def on_attack(self, fighter: Duellist, args: str) -> None:
        target, special = split_with(args)
        if special:
            return self.on_use(fighter, f"{special} {target}".strip())
        self._may_act(fighter)
        return self._declare(Attack(fighter, self.target(fighter, args)))

    def on_counter(self, fighter: Duellist, args: str) -> None:
        self._may_act(fighter)
        open_to = [enemy for enemy in fighter.openings if enemy.standing]
        target = open_to[0] if len(open_to) == 1 and not args else self.target(fighter, args) if open_to else None
        if target is None or target not in open_to:
            raise illegal("no_opening_to_counter")
        self._declare(Attack(fighter, target, counter=True))

    def on_defend(self, fighter: Duellist, args: str) -> None:
        self._may_act(fighter)
        self._declare(None)
        fighter.stance = True
        self.say("stance", name=fighter.name)

    def on_pass(self, fighter: Duellist, args: str) -> None:
        if self.attacks and self.attacks[0].free and not self.attacks[0].roll and self.attacks[0].attacker is fighter:
            self.attacks.pop(0)  # thought better of it
            return
        self._may_act(fighter)
        self._declare(None)
        self.say("passes", name=fighter.name)

    def on_use(self, fighter: Duellist, args: str) -> None:
        if not args:
            raise Misworded
        name, typed = self.owned(args, fighter.sheet.specials)
        special = fighter.sheet.specials[name]
        if lacks := special.lacks():
            raise Refusal("special_lacks", name=name, keys=" ".join(f"{name.replace(' ', '_')}.{k}=?" for k in lacks))
        if special.mp > fighter.mp:
            raise illegal("no_mp", name=name, cost=special.mp, mp=fighter.mp)
        if special.use == "defense":
            return self._defend_with(fighter, name, special)
        if "follow-up" in special.traits:
            return self._follow_up(fighter, name, typed)
        self._may_act(fighter)
        if special.use == "attack":
            return self._declare(Attack(fighter, self.target(fighter, typed), name, special))
        target = self.named(typed.removeprefix("on ")) if typed else fighter
        if not target.standing:
            raise illegal("no_target", name=target.name)
        self._declare(None)
        fighter.mp_spent += special.mp
        if not (special.stat and special.amount is not None and special.turns):
            return self.say("described", name=fighter.name, special=name, description=special.description or name)
        target.set_boosts(target.boosts | {name: Boost(special.stat, special.amount, target.turns + special.turns)})
        fields = {"stat": special.stat, "amount": f"{special.amount:+}", "turns": special.turns}
        return self.say("boost", name=target.name, special=name, **fields)

    def _defend_with(self, fighter: Duellist, name: str, special: Special) -> None:
        self.must_stand(fighter)
        if not (self.attacks and self.attacks[0].roll and self.attacks[0].target is fighter):
            raise illegal("nothing_to_defend", name=name)
        self.attacks[0].defence_name, self.attacks[0].defence = name, special

    def _names_follow_up(self, fighter: Duellist, args: str) -> bool:
        name = names.match(args.partition(" ")[0], fighter.sheet.specials)
        return bool(name and "follow-up" in fighter.sheet.specials[name].traits)

    def _follow_up(self, fighter: Duellist, name: str, typed: str) -> None:
        """The turn has passed on by now, so put this before the hit and replay."""
        if self.move.backdated:
            self.follow_up = name
            return
        if not (self.last_hit and self.last_hit[0].attacker is fighter and self.fresh):
            raise illegal("nothing_to_follow", name=name)
        attack, landed_by = self.last_hit
        if typed and self.named(typed.removeprefix("on ")) is not attack.target:
            raise illegal("same_target", name=attack.target.name)
        raise Backdate(landed_by, args=name)
