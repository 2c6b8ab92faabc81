"""A fight under `d20grid`: what a unit can do with its actions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from math import ceil
from typing import Any, ClassVar

from msgspec.structs import replace

from companion.referee import names
from companion.referee.chart import Chart
from companion.referee.commands import Command, split_with
from companion.referee.moves import Dice, Move
from companion.referee.refusal import Misworded, Refusal, illegal
from companion.referee.wait import Ask, Owed, Wait
from companion.rulesets.d20grid import posts
from companion.rulesets.d20grid.chart import chart_of
from companion.rulesets.d20grid.grid import Square, square
from companion.rulesets.d20grid.maps import MAPS
from companion.rulesets.d20grid.sheet import Edge, House, Map, Options, Sheet
from companion.rulesets.d20grid.turns import Turns
from companion.rulesets.d20grid.unit import Answer, Shot, Turn, Unit

D20 = Dice(1, 20)


def lacking(sheet: Sheet) -> list[str]:
    needed = {"hp": sheet.hp, "act": sheet.act, "atk": sheet.atk, "def": sheet.defence}
    needed |= {f"weapons.{name}.dmg": weapon.dmg for name, weapon in sheet.weapons.items()}
    if sheet.at:
        needed |= {"spd": sheet.spd} | {f"weapons.{name}.rng": weapon.rng for name, weapon in sheet.weapons.items()}
    return [key for key, value in needed.items() if value is None]


class D20Grid(Turns):
    NAME = "d20grid"
    SHEET = Sheet
    OPTIONS = Options
    HOUSE: ClassVar[House] = House()
    CHECKS_CLAIMS = True
    VERBS: ClassVar = ("move", "attack", "reload", "pass", "post")
    AGREED: ClassVar = {"maps": Map, "arenas": Edge}

    @classmethod
    def opening(cls, sheet: Sheet) -> Dice | None:
        return None if sheet.hp is None or lacking(sheet) else D20

    @classmethod
    def offered(cls, agreed: Mapping[str, Mapping[str, Any]]) -> Mapping[str, Sequence[str]]:
        return {"map": [*{**MAPS, **agreed.get("maps", {})}]}

    def action_die(self, fighter: Unit) -> Dice:
        return D20

    def missing(self, fighter: Unit) -> list[str]:
        on_squares = any(unit.sheet.at for unit in self.fighters if not unit.left)
        misplaced = on_squares and fighter.standing and (not fighter.at or bool(self._bad_square(fighter)))
        return lacking(fighter.sheet) + ["at"] * misplaced

    def faults_of(self, fighter: Unit) -> list[Refusal]:
        return self._bad_square(fighter) if fighter.sheet.at and not fighter.turn else []

    def may_state_late(self, fighter: Unit, key: str, unstated: bool) -> bool:
        unarmed = key.startswith("weapons.") and not fighter.sheet.weapons
        return unarmed or super().may_state_late(fighter, key, unstated)

    def _bad_square(self, unit: Unit) -> list[Refusal]:
        if not (unit.at and self.ground.is_open(unit.at)):
            return [Refusal("no_such_square", square=unit.sheet.at[:10])]
        first = next((other for other in self.fighters[: unit.seat] if other.at == unit.at and other.standing), None)
        return [Refusal("occupied", square=unit.at, name=first.name)] if first else []

    def could(self, fighter: Unit, command: Command) -> bool:
        if self.turn is None or command.verb == "post":
            return True
        return fighter is self.turn.unit if self.turn.left or self.turn.owes_rolls else False

    def set_figures(self, fighter: Unit, stated: Mapping[str, str]) -> None:
        if any(key.lower() == "at" for key in stated) and fighter.at:  # so that the starting square can be set again
            fighter.restate(replace(fighter.sheet, at=str(fighter.at)))
        super().set_figures(fighter, stated)
        for unit in self.fighters if any(key.lower() == "at" for key in stated) else ():
            for fault in self._bad_square(unit) if unit.standing and unit.sheet.at else ():
                raise fault

    def counts(self, fighter: Unit) -> dict[str, Sequence[int]]:
        answer, shots = fighter.answer, fighter.turn.shots if fighter.turn else []
        return {
            "hp": [fighter.hp, *([answer.hp_before] if answer else [])],  # a defence post gives both
            "taken": [answer.lost, *fighter.last_blow] if answer else [],
            "attack": [shot.total for shot in shots if shot.roll],
            "defence": answer.totals if answer else [],
        }

    def chart(self) -> Chart | None:
        return chart_of(self.ground, self.fighters, None if self.over else self.turn)

    def plain_actions(self, fighter: Unit) -> Iterator[Command]:
        """The heaviest weapon that reaches anyone; or else reload, or close in."""
        weapons, enemies = fighter.sheet.weapons, self.enemies(fighter)
        for name in sorted(weapons, key=lambda name: -(weapons[name].dmg or 0)):
            yield from (Command("attack", f"{enemy.name} with {name}") for enemy in enemies)
        yield from (Command("reload", name) for name in weapons if fighter.ammo(name) == 0)
        if (goal := enemies[0].at) and fighter.at and self.turn and self.turn.may_move:
            occupied = [unit.at for unit in self.fighters if unit.standing and unit.at]
            near = takewhile(lambda found: found[1] <= fighter.spd, self.ground.walk(fighter.at, occupied))
            if reach := {at for at, _ in near}:
                nearest = next((at for at, _ in self.ground.walk(goal, ()) if at in reach), min(reach))
                yield Command("move", str(Square(*nearest)))
        yield Command("pass")

    # Rolls

    def wait(self) -> Wait:
        turn, words = self.turn, self.setup.words
        if turn is None:
            rolls = [
                Owed(u, D20, partial(self.initiative_rolled, u), words["initiative"]) for u in self.without_initiative()
            ]
            return Wait(rolls, rolled=[unit for unit in self.fighters if unit.initiative and unit.standing])
        attacks, defences = [], []
        for shot in turn.shots:
            if shot.roll:
                defences += [Owed(u, D20, partial(self._defended, shot, u), words["defence"]) for u in shot.waiting]
            elif shot.waiting:
                attacks.append(Owed(turn.unit, D20, partial(self._attacked, shot), words["attack"]))
        if attacks or defences:
            defences.sort(key=lambda owed: owed.fighter.seat)
            return Wait(attacks + defences, rolled=[turn.unit, *turn.defenders])
        task = self.word("ask_more" if turn.shots or not turn.unit.at else "ask_act", actions=turn.left)
        return Wait(asks=[Ask(turn.unit, task, to_act=True)])

    def skip(self, fighters: list[Unit]) -> None:
        turn = self.turn
        for unit in fighters:
            if turn is None:
                unit.initiative = unit.initiative or Move(self.move.line, self.move.at, "", "skip")  # goes last
                continue
            turn.closed |= unit is turn.unit
            for shot in turn.shots:
                dropped = unit is turn.unit and not shot.roll
                shot.waiting = [] if dropped else [other for other in shot.waiting if other is not unit]

    def _attacked(self, shot: Shot, roll: Move) -> None:
        assert self.turn
        shot.roll, shot.total = roll, roll.total + self.turn.unit.atk

    def _defended(self, shot: Shot, unit: Unit, roll: Move) -> None:
        turn = self.turn
        assert turn and shot.roll
        shot.waiting.remove(unit)
        turn.defenders.add(unit)
        if not (unit.answer and unit.answer.turn is turn):
            unit.answer = Answer(turn, unit.hp)
        total = roll.total + unit.defence
        house, critical = self.HOUSE, shot.roll.total >= self.HOUSE.critical
        damage = self.draft.damage = house.damage(shot.weapon, shot.roll.total, shot.total, total)
        sure = critical and house.critical_always_hits
        lands = sure or shot.total > total or (shot.total == total and house.tie != "miss")
        self.draft.rolls, shot.answered = [roll] if shot.answered else [shot.roll, roll], True
        shot.dealt += damage
        unit.answer.totals.append(total)
        unit.answer.hits += lands
        unit.answer.lost += unit.hurt(damage, turn.unit)
        attack, defence = f"{shot.roll.total}{turn.unit.atk:+}={shot.total}", f"{roll.total}{unit.defence:+}={total}"
        self.say("exchange", name=turn.unit.name, attack=attack, target=unit.name, defence=defence)
        if not lands:
            return self.say("miss")
        if critical:
            self.critical(turn.unit)
        if shot.total == total and house.tie == "half" and not sure:
            self.say("tie")
        return self.say("takes", name=unit.name, damage=damage, health=unit.health)

    # Commands

    def _turn_for(self, unit: Unit, actions: int = 1) -> Turn:
        """The turn in which this action would fall. It changes nothing: `_spend` does that."""
        self.must_stand(unit)
        turn = self.turn
        if turn is None:
            raise Refusal("initiative_first", "out-of-turn")
        if turn.unit is not unit:
            first = None if self.without_initiative() else next(other for other in self.order if other.standing)
            if not turn.acted or turn.owes_rolls or unit is not (self.after(turn.unit) or first):
                raise Refusal("not_your_turn", "out-of-turn")
            turn = Turn(unit, unit.at)
        if actions > turn.left:
            raise illegal("no_actions", needed=actions, left=turn.left)
        return turn

    def _spend(self, turn: Turn, actions: int) -> bool:
        """False if ending the previous unit's turn has ended the fight."""
        if turn is not self.turn:
            self.end_turn()
            if self.over:
                return False
            self.turn = turn
        turn.unit.turn, turn.number, turn.acted, turn.used = turn, self.turns, True, turn.used + actions
        return True

    def on_pass(self, unit: Unit, args: str) -> None:
        turn = self._turn_for(unit, 0)
        if self._spend(turn, 0):
            turn.closed = True
            if not turn.used:
                self.say("passes", name=unit.name)

    def on_move(self, unit: Unit, args: str) -> None:
        goal = square(args.lower().removeprefix("to "))
        if goal is None:
            raise Misworded
        turn = self._turn_for(unit)
        if unit.at is None:
            raise illegal("no_squares")
        if not turn.may_move:
            raise illegal("moved_after_attack" if turn.shots else "no_speed")
        if not self.ground.is_open(goal):
            raise illegal("no_such_square", square=goal)
        occupied = {other.at: other for other in self.fighters if other.standing and other.at}
        if goal in occupied:
            raise illegal("occupied", square=goal, name=occupied[goal].name)
        steps = next((steps for at, steps in self.ground.walk(unit.at, occupied) if at == goal), None)
        if steps is None:
            raise illegal("no_path", square=goal)
        if (actions := ceil(steps / unit.spd)) > turn.left:
            raise illegal("too_far", square=goal, steps=steps, most=turn.left * unit.spd)
        if self._spend(turn, actions):
            self.say("moves", name=unit.name, start=unit.at, end=goal, steps=steps)
            unit.at = goal

    def on_attack(self, unit: Unit, args: str) -> None:
        typed, with_what = split_with(args)
        turn = self._turn_for(unit)
        name = self._weapon(unit, with_what, list(unit.sheet.weapons))
        weapon = unit.sheet.weapons[name]
        aim = square(typed) if unit.at else None
        if aim and names.match(typed, (fighter.name for fighter in self.fighters)):
            aim = None  # a unit called R2
        target = None if aim else self.target(unit, typed)
        aim = target.at if target else aim
        if unit.ammo(name) == 0:
            raise illegal("no_ammo", weapon=name)
        victims = [target] if target else []
        if unit.at and aim:
            if fault := self.ground.fault_in_line(unit.at, aim, name, weapon.rng or 0):
                raise fault
            blast = aim.blast(weapon.rds)
            victims = [other for other in self.fighters if other.at in blast and other.standing and other is not unit]
        if not victims:
            raise illegal("nobody_there", square=aim)
        if self._spend(turn, 1):
            unit.fired[name] += 1
            turn.shots.append(Shot(name, weapon, target.name if target else str(aim), victims))

    def on_reload(self, unit: Unit, args: str) -> None:
        turn = self._turn_for(unit, 0)
        name = self._weapon(unit, args, [name for name, weapon in unit.sheet.weapons.items() if weapon.amm])
        weapon = unit.sheet.weapons[name]
        if not (weapon.amm and unit.fired[name]):
            raise illegal("full", weapon=name)
        due = max(0, weapon.reload - unit.loading[name])
        actions = min(due, max(1, turn.left)) if weapon.reload > unit.act else due  # a slow one goes on next turn
        if actions > turn.left:
            raise illegal("no_actions", needed=actions, left=turn.left)
        if self._spend(turn, actions):
            unit.loading[name] += actions
            if actions == due:
                del unit.fired[name], unit.loading[name]
            self.say("reloads" if actions == due else "reloading", name=unit.name, weapon=name, due=due - actions)

    def _weapon(self, unit: Unit, typed: str, likely: list[str]) -> str:
        if not unit.sheet.weapons:
            raise Refusal("unarmed")
        if typed:
            return self.owned(typed, unit.sheet.weapons)[0]
        if len(likely) != 1:
            raise Refusal("which_weapon", names=", ".join(likely or unit.sheet.weapons))
        return likely[0]

    def on_post(self, unit: Unit, args: str) -> None:
        """The unit's latest post, or the kind that is named."""
        kind = names.pick(args.lower().replace("defense", "defence"), ["attack", "defence"]) if args else ""
        attacked_last = unit.turn and not (unit.answer and unit.answer.turn.number > unit.turn.number)
        if unit.turn and (kind == "attack" or (attacked_last and not kind)):
            self.draft.sentences += posts.attack(unit, unit.turn, self.setup.words)
        elif unit.answer and kind != "attack":
            self.draft.sentences += posts.defence(unit, unit.answer, self.setup.words)
        else:
            raise Refusal("no_post")
        self.draft.aside = True
