"""These are the things on which a unit spends its actions: moving, attacking and reloading."""

from abc import ABC
from itertools import islice
from math import ceil

from companion.referee.declarations import Declaration
from companion.referee.phrases import listed
from companion.referee.refusal import Misaimed, Misworded, Refusal, illegal
from companion.rulesets.d20grid.grid import Square, square
from companion.rulesets.d20grid.turns import Turns
from companion.rulesets.d20grid.unit import Shot, Turn, Unit


class Actions(Turns, ABC):
    def turn_for(self, unit: Unit, actions: int = 1) -> Turn:
        """Returns the turn in which an action would fall, or refuses it. It changes nothing."""
        self.must_stand(unit)
        turn = self.turn
        if turn is None:
            raise Refusal("initiative_first", "out-of-turn")
        if turn.unit is not unit:
            if unit is not self.may_cut_in():
                raise Refusal("not_your_turn", "out-of-turn")
            turn = Turn(unit, unit.at)
        if actions > turn.left:
            raise illegal("no_actions", needed=actions, left=turn.left)
        return turn

    def may_cut_in(self) -> Unit | None:
        """Once the owner of a turn has acted and no roll is owed, the next unit's action ends it."""
        return self.next_unit() if self.turn and self.turn.acted and not self.turn.owes_rolls else None

    def spend(self, turn: Turn, actions: int) -> bool:
        """Takes actions from the turn. It returns False if ending the previous unit's turn has ended the fight."""
        if turn is not self.turn:
            self.end_turn()
            if self.over:
                return False
            self.turn = turn
        turn.unit.turn, turn.number, turn.acted = turn, self.order.taken, True
        turn.used += actions
        return True

    def on_pass(self, unit: Unit, declaration: Declaration) -> None:
        turn = self.turn_for(unit, 0)
        if self.spend(turn, 0):
            turn.closed = True
            if not turn.used:
                self.act(unit, "pass", None)
                self.say("passes", name=unit.name)

    def on_move(self, unit: Unit, declaration: Declaration) -> None:
        goal = square(declaration.text.lower().removeprefix("to "))
        if goal is None:
            raise Misworded
        turn = self.turn_for(unit)
        if unit.at is None:
            raise illegal("no_squares")
        if not turn.may_move:
            raise illegal("moved_after_attack" if turn.shots else "no_speed")
        if fault := self.fault_in_square(unit, str(goal), self.fighters):
            fault.kind = "illegal-action"
            raise fault
        if goal == unit.at:
            raise illegal("occupied", square=str(goal), name=unit.name)
        steps = next((steps for at, steps in self.ground.walk(unit.at, self.occupied()) if at == goal), None)
        if steps is None:
            raise illegal("no_path", square=str(goal))
        actions = ceil(steps / unit.spd)
        if actions > turn.left:
            raise illegal("too_far", square=str(goal), steps=steps, most=turn.left * unit.spd)
        if self.spend(turn, actions):
            self.act(unit, "move", None)
            self.say("moves", name=unit.name, start=str(unit.at), end=str(goal), steps=steps)
            unit.move_to(goal)

    def occupied(self) -> list[Square]:
        return [unit.at for unit in self.fighters if unit.standing and unit.at]

    def on_attack(self, unit: Unit, declaration: Declaration) -> None:
        turn = self.turn_for(unit)
        self.fire(turn, self._declared_shot(unit, declaration))

    def _declared_shot(self, unit: Unit, declaration: Declaration) -> Shot:
        name = self._weapon(unit, declaration.thing, list(unit.sheet.weapons))
        aim = square(declaration.text) if unit.at else None
        target = None if aim else self.target(unit, declaration)
        if not unit.resources.can_spend(name):
            raise illegal("no_ammo", weapon=name)
        return self.shot(unit, name, target, target.at if target else aim)

    def shot(self, unit: Unit, weapon_name: str, target: Unit | None, aim: Square | None) -> Shot:
        weapon = unit.sheet.weapons[weapon_name]
        victims = [target] if target else []
        if unit.at and aim:
            if fault := self.ground.fault_in_line(unit.at, aim, weapon_name, weapon.rng or 0):
                raise fault
            blast = aim.blast(weapon.rds)
            victims = [other for other in self.fighters if other.at in blast and other.standing and other is not unit]
        if not victims:
            raise Misaimed("nobody_there", square=str(aim))
        return Shot(weapon_name, weapon, target, aim, waiting=victims)

    def only_shot(self, unit: Unit) -> tuple[str, Unit] | None:
        """Returns a bare roll's weapon and target. It has them if only one weapon reaches only one enemy."""
        enemies = self.likely_targets(unit)
        possible = (
            (name, enemy)
            for name, weapon in unit.loaded_weapons().items()
            for enemy in enemies
            if not (unit.at and enemy.at and self.ground.fault_in_line(unit.at, enemy.at, name, weapon.rng or 0))
        )
        first_two = list(islice(possible, 2))
        return first_two[0] if len(first_two) == 1 else None

    def fire(self, turn: Turn, shot: Shot) -> None:
        if self.spend(turn, 1):
            turn.unit.resources.spend(shot.weapon_name)
            turn.unit.target = shot.target or turn.unit.target
            turn.shots.append(shot)

    def on_reload(self, unit: Unit, declaration: Declaration) -> None:
        turn = self.turn_for(unit, 0)
        with_ammo = [name for name, weapon in unit.sheet.weapons.items() if weapon.amm]
        name = self._weapon(unit, declaration.thing or declaration.text, with_ammo)
        weapon = unit.sheet.weapons[name]
        if unit.resources.left(name) == weapon.amm:
            raise illegal("full", weapon=name)
        due = actions = max(0, weapon.reload - unit.loading[name])
        if weapon.reload > unit.actions:  # A reload that is longer than a whole turn goes on in the next.
            actions = min(due, max(1, turn.left))
        if actions > turn.left:
            raise illegal("no_actions", needed=actions, left=turn.left)
        if not self.spend(turn, actions):
            return
        unit.loading[name] += actions
        if actions == due:
            unit.resources.refill(name)
            del unit.loading[name]
        self.act(unit, "reload", None)
        self.say("reloads" if actions == due else "reloading", name=unit.name, weapon=name, due=due - actions)

    def _weapon(self, unit: Unit, typed: str, likely: list[str]) -> str:
        if not unit.sheet.weapons:
            raise Refusal("unarmed")
        if typed in unit.sheet.weapons:
            return typed
        if typed:
            return self.thing(Declaration(thing=typed), unit.sheet.weapons)
        if len(likely) != 1:
            raise Refusal("which_weapon", names=listed(likely or unit.sheet.weapons))
        return likely[0]
