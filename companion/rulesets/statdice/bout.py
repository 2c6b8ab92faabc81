"""This is the ruleset `statdice`, with what a fighter can declare in a turn."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from companion.referee.declarations import Declaration, Option
from companion.referee.features import EarnsExp
from companion.referee.moves import Backdate, Dice, Entrant
from companion.referee.refusal import Misaimed, Misworded, Refusal, illegal
from companion.rulesets.statdice import levels, modes
from companion.rulesets.statdice.attacks import Attack, Attacks
from companion.rulesets.statdice.fighter import STANCE, StatdiceFighter
from companion.rulesets.statdice.sheet import STATS, Sheet, Special, faults, stat_name, unspent

_COST = r"(?i:-? ?[0-9]{1,5} ?mp\.?)"  # Players often put it after a special's name, as in `(Frost, 4 MP)`.
_COUNTERS = ("counters", "counterattack", "counterattacks", "counter-attack", "counter-attacks")
_PLAIN_OPTIONS = (
    Option("attack", hinted=False),
    Option("defend", words=("stance", "defensive stance"), targeted=False),
    Option("pass", targeted=False, hinted=False),
)


class Statdice(Attacks, EarnsExp[StatdiceFighter]):
    NAME = "statdice"
    REFUSES_FIRST = IS_PLAIN = True
    SHEET = Sheet
    OPTIONS = modes.Options
    USUAL_DIE = 15
    VERBS: ClassVar = ("attack", "counter", "defend", "use", "pass")

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice | None:
        return Dice(1, sheet.strength) if sheet.strength and sheet.reaction and sheet.stamina and sheet.aura else None

    @classmethod
    def answers(cls, sheet: Sheet, dice: Dice, opening: Dice, opening_total: int) -> bool:
        return cls.opening(sheet) is not None and dice == Dice(1, sheet.reaction or 0)

    # These are about sheets and EXP.

    @classmethod
    def faults(cls, entrant: Entrant) -> list[Refusal]:
        return [] if entrant.npc else faults(entrant.sheet, cls.advanced(entrant.sheet, entrant.kept).level)

    @classmethod
    def hints(cls, sheet: Sheet) -> list[Refusal]:
        return unspent(sheet)

    @classmethod
    def advanced(cls, sheet: Sheet, kept: Mapping[str, Any]) -> Sheet:
        reached = levels.progress(sheet.level, sheet.exp, kept)
        return replace(sheet, level=reached.level, exp=reached.exp)

    def earnings(self, fighter: StatdiceFighter) -> Mapping[str, Any]:
        if fighter.soldier or not fighter.earned:
            return {}
        return {"level": fighter.sheet.level, "exp": fighter.sheet.exp, "damage": fighter.earned}

    @classmethod
    def add_up(cls, kept: Mapping[str, Any], earnings: Mapping[str, Any]) -> Mapping[str, Any]:
        return levels.add_up(kept, earnings)

    @classmethod
    def reached(cls, kept: Mapping[str, Any]) -> dict[str, int]:
        if "progress" not in kept:
            return {}
        counted = levels.LevelAndExp(*kept["progress"][1])
        return {"level": counted.level, "EXP": counted.exp}

    def missing(self, fighter: StatdiceFighter) -> list[str]:
        if fighter.soldier and any(fighter in first.copies for first in self.fighters if first.copies):
            return []  # The first soldier is asked for the whole army.
        needed = ("strength", "reaction", "stamina") if fighter.soldier else STATS
        return [stat for stat in needed if getattr(fighter.sheet, stat) is None]

    def may_state_late(self, fighter: StatdiceFighter, key: str, unstated: bool) -> bool:
        specials = fighter.sheet.specials
        lacking = [f"specials.{name}.{figure}" for name in specials for figure in specials[name].lacks()]
        return key in lacking or super().may_state_late(fighter, key, unstated)

    # These are about what fighters declare.

    def options_of(self, fighter: StatdiceFighter) -> Sequence[Option]:
        specials = [
            Option("use", name, targeted=special.use != "defense", more=_COST)
            for name, special in fighter.sheet.specials.items()
        ]
        counter = Option("counter", words=_COUNTERS, hinted=bool(fighter.openings))
        return [counter, *_PLAIN_OPTIONS, *specials]

    def counts(self, fighter: StatdiceFighter) -> Mapping[str, Sequence[int]]:
        return {"hp": [fighter.hp], "taken": fighter.last_blow}

    def could(self, fighter: StatdiceFighter, declaration: Declaration) -> bool:
        special = fighter.sheet.specials.get(declaration.thing)
        if special and "follow-up" in special.traits and self.last_hit:
            return self.last_hit[0].attacker is fighter
        return super().could(fighter, declaration)

    def aim(self, fighter: StatdiceFighter, declaration: Declaration) -> None:
        """A name gives the target of the fighter's next attack. A signed result comes too late for that."""
        target = self.fighters[declaration.targets[0]]
        if declaration.amounts or self.over or target not in self.enemies(fighter):
            return
        declared = self.attacks[0] if self.attacks and self.attacks[0].attacker is fighter else None
        if declared and (declared.roll or declared.free or declared.counter):
            return
        if declared:
            declared.target = target
        fighter.target, fighter.named_target = target, True

    def on_attack(self, fighter: StatdiceFighter, declaration: Declaration) -> None:
        if declaration.thing:
            self.on_use(fighter, declaration)
            return
        self._must_be_free_to_act(fighter)
        self._take_action(Attack(fighter, self.target(fighter, declaration)))

    def on_counter(self, fighter: StatdiceFighter, declaration: Declaration) -> None:
        self._must_be_free_to_act(fighter)
        open_to = [enemy for enemy in fighter.openings if enemy.standing]
        if not open_to:
            raise illegal("no_opening_to_counter")
        is_plain = len(open_to) == 1 and not self.targets(declaration)
        target = open_to[0] if is_plain else self.target(fighter, declaration)
        if target not in open_to:
            raise illegal("no_opening_to_counter")
        self._take_action(Attack(fighter, target, counter=True))

    def on_defend(self, fighter: StatdiceFighter, declaration: Declaration) -> None:
        self._must_be_free_to_act(fighter)
        self._take_action(None)
        fighter.statuses.give(STANCE)
        self.act(fighter, "defend", None)
        self.say("stance", name=fighter.name)

    def on_pass(self, fighter: StatdiceFighter, declaration: Declaration) -> None:
        waiting = self.attacks[0] if self.attacks else None
        if waiting and waiting.attacker is fighter and waiting.free and not waiting.roll:
            self.attacks.pop(0)  # They have thought better of an auto-counter or a follow-up.
            return
        self._must_be_free_to_act(fighter)
        self._take_action(None)
        self.act(fighter, "pass", None)
        self.say("passes", name=fighter.name)

    def on_use(self, fighter: StatdiceFighter, declaration: Declaration) -> None:
        if not (declaration.thing or declaration.text):
            raise Misworded
        name = self.thing(declaration, fighter.sheet.specials)
        special = fighter.sheet.specials[name]
        declaration = replace(declaration, text=re.sub(_COST, "", declaration.text).strip(" ,"))
        if lacks := special.lacks():
            keys = " ".join(f"{name.replace(' ', '_')}.{figure}=?" for figure in lacks)
            raise Refusal("special_lacks", name=name, keys=keys)
        if special.mp > (mp := fighter.resources.left("mp") or 0):
            raise illegal("no_mp", name=name, cost=special.mp, mp=mp)
        if special.use == "defense":
            self._defend_with(fighter, name, special)
        elif "follow-up" in special.traits:
            self._follow_up(fighter, name, declaration)
        elif special.use == "attack":
            self._must_be_free_to_act(fighter)
            self._take_action(Attack(fighter, self.target(fighter, declaration), name, special))
        else:
            self._use_without_roll(fighter, name, special, declaration)

    def _must_be_free_to_act(self, fighter: StatdiceFighter) -> None:
        """An action can be changed until it is rolled."""
        self.must_stand(fighter)
        under_way = self.attacks and (self.attacks[0].roll or self.attacks[0].free)
        if fighter is not self.turns.current or (self.acted and not under_way):
            raise Refusal("not_your_turn", "out-of-turn")
        if self.poison_due or under_way:
            raise Refusal("roll_first", "out-of-turn" if under_way else None)

    def _take_action(self, attack: Attack | None) -> None:
        """An attack waits for its roll. Any other action uses up the turn at once."""
        self.attacks = [attack] if attack else []
        self.acted = attack is None
        self.last_hit = None
        if attack:
            attack.attacker.target = attack.target

    def _use_without_roll(self, fighter: StatdiceFighter, name: str, special: Special, declared: Declaration) -> None:
        self._must_be_free_to_act(fighter)
        target = next(iter(self.targets(declared)), fighter)
        if not target.standing:
            raise Misaimed("no_target", name=target.name)
        self._take_action(None)
        fighter.resources.spend("mp", special.mp)
        self.act(fighter, name, target)
        if special.stat and special.amount is not None and special.turns:
            target.boost(name, special.stat, special.amount, special.turns)
            amount, stat = f"{special.amount:+}", stat_name(special.stat)
            self.say("boost", name=target.name, special=name, stat=stat, amount=amount, turns=special.turns)
        else:
            description = special.description.rstrip(".") or name
            self.say("described", name=fighter.name, special=name, description=description)

    def _defend_with(self, fighter: StatdiceFighter, name: str, special: Special) -> None:
        self.must_stand(fighter)
        if not (self.attacks and self.attacks[0].roll and self.attacks[0].target is fighter):
            raise illegal("nothing_to_defend", name=name)
        self.attacks[0].defence_name, self.attacks[0].defence = name, special

    def _follow_up(self, fighter: StatdiceFighter, name: str, declaration: Declaration) -> None:
        """The turn has passed on by now, so the declaration is put before the hit, and the fight is replayed."""
        if self.move.backdated:
            self.follow_up = name
            return
        if not (self.last_hit and self.last_hit[0].attacker is fighter and self.fresh):
            raise illegal("nothing_to_follow", name=name)
        attack, landed_by = self.last_hit
        if self.targets(declaration) not in ([], [attack.target]):
            raise Misaimed("same_target", name=attack.target.name)
        raise Backdate(landed_by, declaration=Declaration("use", name))
