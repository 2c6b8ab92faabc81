"""The map, with all that the unit whose turn it is can do on it."""

from itertools import takewhile
from math import ceil

from companion.referee.chart import Chart, Choice, Spot
from companion.referee.commands import Command
from companion.rulesets.d20grid.grid import Ground, Square
from companion.rulesets.d20grid.unit import Turn, Unit

MARGIN = 4  # squares of open ground shown beyond the units


def chart_of(ground: Ground, fighters: list[Unit], turn: Turn | None) -> Chart | None:
    units: dict[Spot, tuple[str, int]] = {u.at: (u.name, u.side) for u in fighters if u.at and u.standing}
    if not units:
        return None
    choices = _choices(ground, turn, turn.unit.at, units) if turn and turn.left and turn.unit.at else {}
    width, height = ground.width, ground.height
    if not ground.drawn:
        shown = [*units, *choices.get("Move", ())]
        width, height = min(width, max(x for x, _ in shown) + MARGIN), min(height, max(y for _, y in shown) + MARGIN)
    return Chart(width, height, ground.blocked, units, turn.unit.name if turn else "", choices)


def _choices(
    ground: Ground, turn: Turn, start: Square, units: dict[Spot, tuple[str, int]]
) -> dict[str, dict[Spot, Choice]]:
    unit, choices = turn.unit, {}
    if turn.may_move:
        reach = takewhile(lambda found: found[1] <= turn.left * unit.spd, ground.walk(start, units))
        choices["Move"] = {
            at: Choice(Command("move", str(Square(*at))), [at], str(ceil(steps / unit.spd))) for at, steps in reach
        }
    in_line = [Square(x, start.row) for x in range(ground.width)]
    in_line += [Square(start.column, y) for y in range(ground.height)]
    for name, weapon in unit.sheet.weapons.items():
        if unit.ammo(name) != 0:
            choices[f"Fire {name}"] = {
                aim: Choice(Command("attack", f"{aim} with {name}"), aim.blast(weapon.rds))
                for aim in in_line
                if not ground.fault_in_line(start, aim, name, weapon.rng or 0)
            }
    return choices
