"""This is the ruleset `d20grid`, with the rolls of an attack and what they deal."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any, ClassVar

from companion.referee import names
from companion.referee.declarations import Declaration, Option
from companion.referee.features import HasMap
from companion.referee.kit.reports import deal, shown
from companion.referee.maps import MapView
from companion.referee.moves import Dice, Modifier, Rolled
from companion.referee.outcome import Sum
from companion.referee.phrases import Phrase, phrase
from companion.referee.refusal import Refusal
from companion.referee.wait import Ask, Owed, Wait
from companion.rulesets.d20grid.grid import SQUARE, Square
from companion.rulesets.d20grid.map_view import view_of
from companion.rulesets.d20grid.maps import MAPS
from companion.rulesets.d20grid.post_reading import PostReading
from companion.rulesets.d20grid.post_writing import attack_post, defence_post
from companion.rulesets.d20grid.sheet import Edge, House, Map, Options, Sheet, Weapon
from companion.rulesets.d20grid.unit import Defences, Shot, Turn, Unit

D20 = Dice(1, 20)
ATTACK, DEFENCE, INITIATIVE = Phrase("attack"), Phrase("defence"), Phrase("initiative")


class D20Grid(PostReading, HasMap[Unit]):
    NAME = "d20grid"
    REFUSES_FIRST = IS_PLAIN = True
    SHEET = Sheet
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    VERBS: ClassVar = ("move", "attack", "reload", "pass", "post")
    AGREED: ClassVar = {"maps": Map, "arenas": Edge}

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice | None:
        return None if sheet.hp is None or sheet.lacks() else D20

    def action_die(self, fighter: Unit) -> Dice:
        return D20

    def missing(self, fighter: Unit) -> list[str]:
        on_squares = any(unit.sheet.at for unit in self.fighters if not unit.left)
        if on_squares and fighter.standing and self.is_misplaced(fighter):
            return [*fighter.sheet.lacks(), "at"]
        return fighter.sheet.lacks()

    def may_state_late(self, fighter: Unit, key: str, unstated: bool) -> bool:
        is_first_weapon = key.startswith("weapons.") and not fighter.sheet.weapons
        return is_first_weapon or super().may_state_late(fighter, key, unstated)

    @classmethod
    def map_names(cls, agreed: Mapping[str, Mapping[str, Any]]) -> Sequence[str]:
        return list({**MAPS, **agreed.get("maps", {})})

    def map_view(self) -> MapView | None:
        return view_of(self.ground, self.fighters, None if self.over else self.turn)

    # These are about what units declare.

    def options_of(self, fighter: Unit) -> Sequence[Option]:
        return _options(tuple(fighter.sheet.weapons.items()))

    def could(self, fighter: Unit, declaration: Declaration) -> bool:
        if self.turn is None or declaration.verb == "post":
            return True
        return fighter is self.turn.unit

    def aim(self, fighter: Unit, declaration: Declaration) -> None:
        """A name gives the target of the unit's next attacks. A signed result comes too late for that."""
        target = self.fighters[declaration.targets[0]]
        if not declaration.amounts and target in self.enemies(fighter):
            fighter.target, fighter.named_target = target, True

    def plain_actions(self, fighter: Unit) -> Iterator[Declaration]:
        """The unit fires the heaviest weapon that reaches anyone. Failing that, it reloads, or closes in."""
        weapons, enemies = fighter.sheet.weapons, self.enemies(fighter)
        for name in sorted(weapons, key=lambda name: -(weapons[name].dmg or 0)):
            yield from (Declaration("attack", name, targets=(enemy.seat,)) for enemy in enemies)
        yield from (Declaration("reload", name) for name in weapons if not fighter.resources.can_spend(name))
        if (goal := enemies[0].at) and fighter.at and self.turn and self.turn.may_move:
            near = takewhile(lambda found: found[1] <= fighter.spd, self.ground.walk(fighter.at, self.occupied()))
            if reach := {at for at, _ in near}:
                nearest = next((at for at, _ in self.ground.walk(goal, ()) if at in reach), min(reach))
                yield Declaration("move", text=str(Square(*nearest)))
        yield Declaration("pass")

    def on_post(self, unit: Unit, declaration: Declaration) -> None:
        """Writes the unit's latest post, or the kind that is named."""
        typed = declaration.text.lower().replace("defense", "defence")
        turn, defences = unit.turn, unit.defences
        if typed:
            kind = names.pick(typed, ["attack", "defence"])
        else:
            kind = "attack" if turn and not (defences and defences.turn.number > turn.number) else "defence"
        if kind == "attack" and turn:
            self.draft.sentences.append(attack_post(unit, turn))
        elif kind == "defence" and defences:
            self.draft.sentences.append(defence_post(unit, defences))
        else:
            raise Refusal("no_post")
        self.draft.aside = True

    # These are about rolls.

    def wait(self) -> Wait:
        turn = self.turn
        if turn is None:
            unranked = self.order.unranked()
            owed = [Owed(unit, D20, partial(self.rank, unit), INITIATIVE, takes_bonus=False) for unit in unranked]
            return Wait(owed, rolled=[unit for unit in self.fighters if unit.initiative and unit.standing])
        attacks, defences = [], []
        for shot in turn.shots:
            if shot.roll:
                defences += [Owed(unit, D20, partial(self._defended, shot, unit), DEFENCE) for unit in shot.waiting]
            elif shot.waiting:
                attacks.append(Owed(turn.unit, D20, partial(self._attacked, turn.unit, shot), ATTACK))
        bare = self._bare_roll(turn.unit) if turn.left and not attacks else []
        if attacks or defences:
            defences.sort(key=lambda owed: owed.fighter.seat)
            return Wait(attacks + defences + bare, rolled=[turn.unit, *turn.defenders])
        following = self.may_cut_in()
        cutting_in = self._bare_roll(following) if following and following is not turn.unit else []
        if bare and not (turn.unit.at or turn.acted):  # With no squares and one attack, there is nothing to choose.
            bare[0].optional = False
            return Wait(bare)
        task = phrase("ask_more" if turn.shots or not turn.unit.at else "ask_act", actions=turn.left)
        return Wait(bare + cutting_in, [Ask(turn.unit, task, to_act=True)])

    def _bare_roll(self, unit: Unit) -> list[Owed]:
        shot = self.only_shot(unit)
        return [Owed(unit, D20, partial(self._fired_unannounced, unit, *shot), ATTACK, optional=True)] if shot else []

    def skip(self, fighters: list[Unit]) -> None:
        turn = self.turn
        if turn is None:
            for unit in self.order.unranked():
                if unit in fighters:
                    self.rank(unit, None)
            return
        turn.closed = turn.closed or turn.unit in fighters
        for shot in turn.shots:
            is_dropped = turn.unit in fighters and not shot.roll
            shot.waiting = [] if is_dropped else [unit for unit in shot.waiting if unit not in fighters]

    def _fired_unannounced(self, unit: Unit, weapon: str, enemy: Unit, roll: Rolled) -> None:
        shot = self.shot(unit, weapon, enemy, enemy.at)
        shot.undeclared = True
        self.fire(self.turn_for(unit), shot)
        self._attacked(unit, shot, roll)

    def _attacked(self, unit: Unit, shot: Shot, roll: Rolled) -> None:
        shot.roll, shot.total = roll, roll.total + unit.atk

    def _defended(self, shot: Shot, unit: Unit, roll: Rolled) -> None:
        turn = self.turn
        assert turn and shot.roll
        attacker = turn.unit
        shot.waiting.remove(unit)
        self.draft.rolls = [roll] if shot.answered else [shot.roll, roll]
        shot.answered = True
        attack = attacker.sum_of(shot.roll, "attack", *attacker.to_attack)
        defence = unit.sum_of(roll, "defence", *unit.to_defend)
        critical = shot.roll.natural >= self.HOUSE.critical
        result = self.HOUSE.result(critical, attack.total, defence.total)
        defences = _defences_in(turn, unit)
        defences.totals.append(defence.total)
        rolls = {"attack": shown(shot.roll, attacker.atk), "defence": shown(roll, unit.defence)}
        self.say("exchange", name=attacker.name, target=unit.name, **rolls)
        if result == "miss":
            self.act(attacker, shot.weapon_name, unit, attack, defence)
            self.say("miss")
            return
        damage = _damage(attacker, shot, critical=critical, halved=result == "half")
        self.act(attacker, shot.weapon_name, unit, attack, defence, damage)
        if critical:
            self.critical(attacker)
        if result == "half":
            self.say("tie")
        shot.dealt += damage.total
        defences.hits += 1
        defences.lost += deal(self, unit, damage.total, attacker)


@lru_cache(maxsize=256)
def _options(weapons: tuple[tuple[str, Weapon], ...]) -> tuple[Option, ...]:
    return (
        Option("attack", more=SQUARE, hinted=False),
        *(Option("attack", name, more=SQUARE, hinted=len(weapons) > 1) for name, _ in weapons),
        Option("move", targeted=False, more=rf"(?:to )?{SQUARE}", hinted=False),
        Option("reload", words=("reloads",), targeted=False),
        *(Option("reload", name, targeted=False, hinted=False) for name, weapon in weapons if weapon.amm),
        Option("pass", targeted=False, hinted=False),
        Option("post", targeted=False, more="attack|defen[cs]e", hinted=False),
    )


def _defences_in(turn: Turn, unit: Unit) -> Defences:
    turn.defenders.add(unit)
    if unit.defences is None or unit.defences.turn is not turn:
        unit.defences = Defences(turn, hp_before=unit.hp)
    return unit.defences


def _damage(attacker: Unit, shot: Shot, critical: bool, halved: bool) -> Sum:
    """A critical doubles the weapon's damage before a tie halves it."""
    total = usual = shot.weapon.dmg or 0
    modifiers = []
    if critical:
        modifiers.append(Modifier(usual, "critical"))
        total += usual
    if halved:
        modifiers.append(Modifier(total // 2 - total, "tie"))
        total //= 2
    return Sum(attacker.name, "damage", total, natural=usual, modifiers=tuple(modifiers))
