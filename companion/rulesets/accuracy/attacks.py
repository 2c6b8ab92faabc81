"""This takes an attack under `accuracy` from the d100 to its ruling, and checks the claims that are made about it."""

from abc import ABC
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from companion.referee.kit.reports import addition
from companion.referee.moves import Dice, Entrant, Modifier, Rolled, Setup
from companion.referee.outcome import Sum
from companion.referee.phrases import Phrase, Text, listed
from companion.referee.refusal import Refusal, illegal
from companion.referee.ruleset import Bout
from companion.referee.wait import Owed
from companion.rulesets.accuracy.fighter import UNNAMED, AccuracyFighter, Attack, Cast, ClaimedFigure
from companion.rulesets.accuracy.sheet import House

D100 = Dice(1, 100)


class Attacks(Bout[AccuracyFighter], ABC):
    HOUSE: ClassVar[House] = House()

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.attacks: list[Attack] = []  # These are open. Each fighter has at most one.
        self._acted_this_round: set[AccuracyFighter] = set()

    def enlist(self, entrant: Entrant, seat: int) -> AccuracyFighter:
        return AccuracyFighter(entrant, seat)

    def take_action(self, fighter: AccuracyFighter) -> None:
        if fighter.acted:
            self.find("out-of-turn", fighter, "acted_twice")
        self.use_turn(fighter)

    def use_turn(self, fighter: AccuracyFighter) -> None:
        """There is no fixed order, so a round is over when everyone standing has acted."""
        fighter.acted, fighter.named_target = True, False
        self._acted_this_round.add(fighter)
        for other in self.fighters:
            if other.side != fighter.side:
                other.acted = False
        if all(other in self._acted_this_round or not other.standing for other in self.fighters):
            self.round += 1
            self._acted_this_round.clear()

    def cast(self, fighter: AccuracyFighter, spell: str, name: str, cost: int | None = None) -> None:
        """Makes the fighter's next d100 a spell. Its MP is paid now, and paid back if they think again."""
        if spell == UNNAMED:  # It may be another spell each time, so nothing about the last one holds.
            for anyone in self.fighters:
                anyone.forget(UNNAMED)
        if cost is None:
            cost = fighter.figure("cost", spell)
        refund = (fighter.cast.paid or 0) if fighter.cast else 0
        if cost and not fighter.resources.can_spend("mp", cost - refund):
            raise illegal("no_mp", name=fighter.spell_name(spell) or name, cost=cost, mp=(fighter.mp or 0) + refund)
        self.drop_spell(fighter)
        if spell != UNNAMED:
            fighter.spells.setdefault(spell, name)
        fighter.cast = Cast(spell, cost)
        fighter.resources.spend("mp", cost or 0)

    def drop_spell(self, fighter: AccuracyFighter) -> None:
        if fighter.cast:
            fighter.resources.spend("mp", -(fighter.cast.paid or 0))
            fighter.cast = None

    def rolled_to_hit(self, fighter: AccuracyFighter, roll: Rolled) -> None:
        for earlier in self.attacks:
            earlier.dice_done = earlier.dice_done or bool(earlier.dice)
        targets = self.likely_targets(fighter)
        fighter.target = targets[0] if len(targets) == 1 else None
        self.take_action(fighter)
        attack = fighter.attack = Attack(fighter, fighter.target, fighter.cast, roll)
        fighter.cast = None
        for other in self.fighters:
            if other.corrected:
                attack.corrected |= {(other, key) for key in other.corrected}
                other.remembered |= other.corrected
                other.corrected = {}
        self.attacks.append(attack)

    def damage_owed(self, attack: Attack) -> Owed:
        """Damage can be rolled before the hit is known. Where the dice are not known, the first roll shows them."""
        dice = attack.attacker.dice(attack.spell)
        if dice is None and attack.dice:
            dice = Dice(1, attack.dice[0].dice.sides)
        optional = not attack.hit or bool(attack.dice and attack.needs)
        pay = partial(self._rolled_damage, attack)
        return Owed(attack.attacker, dice, pay, Phrase("damage"), optional=optional, takes_bonus=False)

    def _rolled_damage(self, attack: Attack, roll: Rolled) -> None:
        known = attack.attacker.dice(attack.spell)
        # A bare /roll is a d100, so it is most likely a slip. A stored fight may have taken one as the damage.
        if roll.dice == D100 and known != D100 and (attack.hit is None or self.fresh):
            raise Refusal("rolled_twice", "extra-roll") if attack.hit is None else Refusal("d100_for_damage")
        attack.dice.append(roll)
        attack.dice_done = known is not None or not self.setup.game.one_die_to_a_line

    def work_out(self, attack: Attack) -> None:
        """Goes as far as the rolls and figures allow, and notes what is still needed."""
        attacker, target = attack.attacker, attack.target
        attack.needs = []
        if attack.cast and attack.cast.paid is None and attacker.mp is not None:
            attack.needs.append((attacker, "cost"))
        if target is None:
            attack.needs.append((attacker, "target"))
            return
        attacker.target = target
        if target.struck not in self.attacks:
            target.struck = attack
        accuracy, evade = self._use(attack, attacker, "accuracy"), self._use(attack, target, "evade")
        if accuracy is None or evade is None or attack.needs:
            attack.hit = None
            return
        was_unknown, total = attack.hit is None, attack.roll.total + accuracy
        attack.hit = total > evade or (total == evade and self.HOUSE.tie == "hit")
        if not attack.hit:
            self._rule(attack, target)
        elif not attack.dice:
            if was_unknown:
                self.note("hit", **_to_hit(attack, target))
        elif not attack.dice_done:
            attack.needs.append((attacker, "damage"))  # Only the bonus shows that the last die has come.
        else:
            bonus, defense = self._use(attack, attacker, "damage"), self._use(attack, target, "defense")
            if bonus is not None and defense is not None:
                self._rule(attack, target)

    def repeat_hit(self, attack: Attack) -> None:
        """Puts a hit that still waits for its damage on the record, to show which figures stand."""
        if attack.hit and attack.target and not attack.closed:
            self.say("hit", **_to_hit(attack, attack.target))
            self.draft.aside = True

    def _use(self, attack: Attack, fighter: AccuracyFighter, figure: str) -> int | None:
        value = fighter.figure(*attack.key(figure))
        if value is None:
            attack.needs.append((fighter, figure))
        else:
            attack.used[figure] = value
        return value

    def _rule(self, attack: Attack, target: AccuracyFighter) -> None:
        attacker, used = attack.attacker, attack.used
        sums = [
            attacker.sum_of(attack.roll, "attack", Modifier(used["accuracy"], "accuracy")),
            Sum(target.name, "evade", used["evade"]),
        ]
        self.say("hit" if attack.hit else "miss", **_to_hit(attack, target))
        self.draft.rolls.append(attack.roll)
        if attack.hit:
            self.draft.rolls += attack.dice
            sums.append(self._deal_damage(attack, target))
        self.act(attacker, attacker.spells.get(attack.spell, "spell" if attack.cast else "attack"), target, *sums)
        self.close(attack)

    def _deal_damage(self, attack: Attack, target: AccuracyFighter) -> Sum:
        attacker, roll = attack.attacker, _as_one_roll(attack.dice)
        attacker.first_dice[attack.spell] = roll.dice
        bonus, defense = attack.used["damage"], attack.used["defense"]
        attack.damage = max(0, roll.total + bonus - defense)
        self.draft.damage += attack.damage
        target.hurt(attack.damage, attacker)
        self.say("damage_sum", sum=addition(roll, *filter(None, [bonus, -defense])), damage=attack.damage)
        if target.max_hp:
            self.say("left", name=target.name, health=target.health)
        modifiers = Modifier(bonus, "damage"), Modifier(-defense, "defense")
        return attacker.sum_of(roll, "damage", *modifiers, total=attack.damage)

    def close(self, attack: Attack) -> None:
        attack.closed, attack.needs = True, []
        self.attacks.remove(attack)
        for claim in attack.claims:
            self.check(claim, attack)

    def check(self, claim: ClaimedFigure, attack: Attack | None) -> None:
        """Compares a claim with the referee's count, which stands. A claim that is early waits for its attack."""
        fighter, stated, serial = claim
        if attack and not attack.closed:
            attack.claims.append(claim)
        elif stated.figure in ("hp", "mp"):
            self._check_hp_or_mp(claim)
        elif attack is None or attack.hit is None:
            return
        elif stated.figure == "total":
            self.compare(fighter, "total", stated.value, attack.roll.total + attack.used["accuracy"], serial)
        elif stated.figure == "dealt":
            self.compare(fighter, "damage", stated.value, attack.damage, serial)
        elif bool(stated.value) != attack.hit:
            self.find("wrong-claim", fighter, "was_a_hit" if attack.hit else "was_a_miss", serial)

    def _check_hp_or_mp(self, claim: ClaimedFigure) -> None:
        """The first claim of each sets it, and later ones are compared with it."""
        fighter, stated, serial = claim
        left, is_hp = max(0, stated.value), stated.figure == "hp"
        full = (fighter.max_hp or None) if is_hp else fighter.resources.full("mp")
        if full is not None:
            claimed = f"{left}/{full if stated.maximum is None else stated.maximum}"
            self.compare(fighter, stated.figure, claimed, f"{fighter.figure_now(stated.figure)}/{full}", serial)
            return
        full = left + fighter.lost if is_hp and stated.maximum is None else stated.maximum
        if not full or left > full:
            return
        if is_hp:
            fighter.state_hp(left, full)
        else:
            fighter.resources.set_full("mp", full)
            fighter.resources.set_left("mp", left)

    def compare(self, fighter: AccuracyFighter, figure: str, claimed: Text, due: Text, serial: int = 0) -> None:
        if claimed != due:
            name = Phrase(f"figure_{figure}")
            self.find("wrong-claim", fighter, "wrong_claim", serial, figure=name, claimed=claimed, due=due)


def _to_hit(attack: Attack, target: AccuracyFighter) -> dict[str, Text]:
    """Gives the blanks of the sentences `hit` and `miss`."""
    name: Text = attack.attacker.name
    if attack.cast:
        name = listed((name, attack.attacker.spell_name(attack.spell)), "space")
    total = addition(attack.roll, attack.used["accuracy"])
    return {"name": name, "sum": total, "target": target.name, "evade": attack.used["evade"]}


def _as_one_roll(rolls: list[Rolled]) -> Rolled:
    """Adds up a first hit's damage dice, which may have come one to a line."""
    if len(rolls) == 1:
        return rolls[0]
    return replace(
        rolls[-1],
        dice=Dice(sum(roll.dice.number for roll in rolls), rolls[0].dice.sides),
        natural=sum(roll.natural for roll in rolls),
        faces=tuple(roll.natural for roll in rolls),
        modifiers=tuple(modifier for roll in rolls for modifier in roll.modifiers),
    )
