"""Says who must do what, in the game's own words."""

from itertools import groupby

from companion.referee.ruleset import Dice, Owed, Setup, Wait
from parsers.events import Game


def roll_command(dice: Dice, game: Game) -> str:
    command = game.plain_roll.get(str(dice.sides)) or game.roll.format(count=dice.number, sides=dice.sides)
    return f"{command} x{dice.number}" if dice.number > 1 and game.one_die_to_a_line else command


def prompt(wait: Wait, setup: Setup) -> str:
    """Rolls are listed in the order in which they will be taken."""
    needed = (owed for owed in wait.rolls if not owed.optional)
    tasks = [(fighter.name, _task(list(rolls), setup)) for fighter, rolls in groupby(needed, lambda o: o.fighter)]
    tasks += [(ask.fighter.name, ask.text) for ask in wait.asks]
    alike = groupby(tasks, lambda task: task[1])
    return "; ".join([f"{', '.join([name for name, _ in group])}: {task}" for task, group in alike])


def _task(rolls: list[Owed], setup: Setup) -> str:
    first = rolls[0]
    task = roll_command(first.dice, setup.game) if first.dice else setup.words["any_dice"]
    notes = [setup.words[first.why]] if first.why else []
    if len(rolls) > 1:
        task += f" x{len(rolls)}"
    if against := ", ".join([owed.against.name for owed in rolls if owed.against]):
        notes.append(setup.words["against"].format(names=against))
    return f"{task} ({' '.join(notes)})" if notes else task
