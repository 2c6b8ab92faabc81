"""An attack under `accuracy`, from the d100 to its ruling, and the claims made about it."""

from abc import ABC
from functools import partial
from typing import ClassVar

from companion.referee.moves import Dice, Entrant, Move, Setup
from companion.referee.refusal import Refusal, illegal
from companion.referee.ruleset import Bout
from companion.referee.wait import Ask, Owed
from companion.rulesets.accuracy.brackets import Stated
from companion.rulesets.accuracy.fighter import Attack, Cast, Combatant
from companion.rulesets.accuracy.sheet import House

D100 = Dice(1, 100)


class Attacks(Bout[Combatant], ABC):
    HOUSE: ClassVar[House] = House()

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.attacks: list[Attack] = []  # that are open; at most one by each fighter
        self._acted_this_round: set[Combatant] = set()

    def enlist(self, entrant: Entrant, seat: int) -> Combatant:
        return Combatant(entrant, seat)

    def act(self, fighter: Combatant) -> None:
        if fighter.acted:
            self.find("out-of-turn", fighter, "acted_twice")
        self.use_turn(fighter)

    def use_turn(self, fighter: Combatant) -> None:
        self._acted_this_round.add(fighter)
        round_over = True
        for other in self.fighters:
            other.acted = other is fighter or (other.acted and other.side == fighter.side)
            round_over &= other in self._acted_this_round or not other.standing
        if round_over:
            self.round += 1
            self._acted_this_round.clear()

    def declare(self, fighter: Combatant, spell: str | None, name: str = "", cost: int | None = None) -> None:
        """Say what the next d100 is for. MP is paid now, and paid back if the fighter thinks again."""
        refund = (fighter.cast and fighter.cast.paid) or 0
        if spell:
            cost = fighter.figure("cost", spell) if cost is None else cost
            if cost and fighter.mp is not None and cost > fighter.mp + refund:
                raise illegal("no_mp", name=fighter.spells.get(spell, name), cost=cost, mp=fighter.mp + refund)
            fighter.spells.setdefault(spell, name)
        fighter.cast = Cast(spell, cost) if spell else None
        fighter.mp_spent += (cost or 0) - refund

    def rolled_to_hit(self, fighter: Combatant, roll: Move) -> None:
        for earlier in self.attacks:
            earlier.dice_done |= bool(earlier.dice)
        self.act(fighter)
        enemies = self.enemies(fighter)
        aim = fighter.aim if fighter.aim and fighter.aim.standing else enemies[0] if len(enemies) == 1 else None
        attack = fighter.attack = Attack(fighter, aim, fighter.cast, roll)
        fighter.cast = fighter.aim = None
        for other in self.fighters:
            if other.corrected:
                attack.fixed |= {(other, key) for key in other.corrected}
                other.remembered, other.corrected = other.remembered | other.corrected, {}
        self.attacks.append(attack)

    def awaited_for(self, attack: Attack, rolls: list[Owed], asks: list[Ask]) -> None:
        attacker, words = attack.attacker, self.setup.words
        asks += [Ask(fighter, words[f"ask_{figure}"]) for fighter, figure in attack.needs]
        if not attack.dice_done:
            dice = attacker.dice(attack.spell) or (
                Dice(1, attack.dice[0].dice.sides) if attack.dice and attack.dice[0].dice else None
            )
            early = not attack.hit or (bool(attack.dice) and bool(attack.needs))
            rolls.append(Owed(attacker, dice, partial(self._rolled_damage, attack), words["damage"], optional=early))

    def _rolled_damage(self, attack: Attack, roll: Move) -> None:
        attacker = attack.attacker
        assert roll.dice
        if attack.hit is None and roll.dice == D100 != attacker.dice(attack.spell):
            raise Refusal("rolled_twice", "extra-roll")
        attack.dice.append(roll)
        so_far = Dice(sum(die.dice.number for die in attack.dice if die.dice), roll.dice.sides)
        all_at_once = attacker.dice(attack.spell) or not self.setup.game.one_die_to_a_line
        attack.dice_done = bool(all_at_once or so_far == attacker.usual_dice.get(attack.spell))

    def work_out(self, attack: Attack) -> None:
        """Go as far as the rolls and figures allow, and note what is still needed."""
        attacker, target = attack.attacker, attack.target
        attack.needs = []
        if attack.cast and attack.cast.paid is None and attacker.mp is not None:
            attack.needs.append((attacker, "cost"))
        if target is None:
            attack.needs.append((attacker, "target"))
            return None
        target.struck = target.struck if target.struck in self.attacks else attack
        accuracy, evade = self._use(attack, attacker, "accuracy"), self._use(attack, target, "evade")
        if accuracy is None or evade is None or attack.needs:
            attack.hit = None
            return None
        by = f"{attacker.name} {attacker.spells[attack.spell]}" if attack.spell else attacker.name
        to_hit = {"name": by, "sum": f"{attack.roll.total}{accuracy:+}", "target": target.name, "evade": evade}
        newly, attack.hit = attack.hit is None, attack.roll.total + accuracy + (self.HOUSE.tie == "hit") > evade
        if not attack.hit:
            self.say("miss", **to_hit)
            return self.close(attack)
        if not attack.dice:
            return self.note("hit", **to_hit) if newly else None
        if not attack.dice_done:
            usual = attacker.usual_dice.get(attack.spell)
            if not (usual and attack.dice[0].dice == (1, usual.sides)):
                attack.needs.append((attacker, "damage"))  # only the bonus shows that the last die has come
            return None
        bonus, defense = self._use(attack, attacker, "damage"), self._use(attack, target, "defense")
        if bonus is None or defense is None:
            return None
        rolled, first = sum(die.total for die in attack.dice), attack.dice[0].dice
        if first:
            attacker.usual_dice[attack.spell] = Dice(first.number * len(attack.dice), first.sides)
        attack.damage = max(0, rolled + bonus - defense)
        self.draft.damage += attack.damage
        target.hurt(attack.damage, attacker)
        self.say("hit", **to_hit)
        self.say("damage_sum", sum=f"{rolled}{bonus:+}{-defense:+}".replace("+0", ""), damage=attack.damage)
        if target.max_hp:
            self.say("left", name=target.name, health=target.health)
        return self.close(attack)

    def _use(self, attack: Attack, fighter: Combatant, figure: str) -> int | None:
        value = fighter.figure(*attack.key(figure))
        if value is None:
            attack.needs.append((fighter, figure))
        else:
            attack.used[figure] = value
        return value

    def close(self, attack: Attack) -> None:
        attack.closed, attack.needs = True, []
        self.attacks.remove(attack)
        self.draft.rolls += [attack.roll, *attack.dice]
        for fighter, stated, line in attack.claims:
            self.check(fighter, stated, attack, line)

    def check(self, fighter: Combatant, stated: Stated, attack: Attack | None, line: int = 0) -> None:
        """Compare a claim with the referee's count, which stands. One that is early waits for its attack."""
        if attack and not attack.closed:
            return attack.claims.append((fighter, stated, self.move.line))
        if stated.figure in ("hp", "mp"):
            return self._check_pool(fighter, stated, line)
        if attack is None or attack.hit is None:
            return None
        if stated.figure == "outcome":
            if bool(stated.value) != attack.hit:
                self.find("wrong-claim", fighter, "was_a_hit" if attack.hit else "was_a_miss", line)
            return None
        due = attack.roll.total + attack.used["accuracy"] if stated.figure == "total" else attack.damage or 0
        return self.compare(fighter, stated.figure.replace("dealt", "damage"), stated.value, due, line)

    def _check_pool(self, fighter: Combatant, stated: Stated, line: int) -> None:
        pool, left = stated.figure, max(0, stated.value)
        full, now = (fighter.max_hp or None, fighter.hp) if pool == "hp" else (fighter.figure("mp"), fighter.mp)
        if full is not None:
            claimed = f"{left}/{full if stated.maximum is None else stated.maximum}"
            self.compare(fighter, pool.upper(), claimed, f"{now}/{full}", line)
        elif stated.maximum and left <= stated.maximum:
            fighter.state_pool(pool, left, stated.maximum)
        elif pool == "hp" and stated.maximum is None and left + fighter.lost:
            fighter.state_pool(pool, left, left + fighter.lost)

    def compare(self, fighter: Combatant, figure: str, claimed: object, due: object, line: int = 0) -> None:
        if claimed != due:
            self.find("wrong-claim", fighter, "wrong_claim", line, figure=figure, claimed=claimed, due=due)
