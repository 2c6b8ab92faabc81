"""Says who must do what, in the game's own words."""

from itertools import groupby
from operator import attrgetter, itemgetter

from companion.referee.ruleset import Dice, Owed, Setup, Wait
from parsers.events import Game

_FIGHTER, _TASK = attrgetter("fighter"), itemgetter(1)


def roll_command(dice: Dice, game: Game) -> str:
    command = game.plain_roll.get(str(dice.sides)) or game.roll.format(count=dice.number, sides=dice.sides)
    return f"{command} x{dice.number}" if dice.number > 1 and game.one_die_to_a_line else command


def prompt(wait: Wait, setup: Setup) -> str:
    """Rolls are listed in the order in which they will be taken."""
    needed = [owed for owed in wait.rolls if not owed.optional]
    if len(needed) == 1 and not wait.asks:
        return f"{_who(needed, set(), setup)}: {_task(needed[0], setup)}"
    debts = [list(rolls) for _, rolls in groupby(needed, _FIGHTER)]
    # An opponent is named once for each pair, by the one who has several.
    named: set[tuple[object, object]] = {
        (owed.against, owed.fighter) for rolls in debts if len(rolls) > 1 for owed in rolls
    }
    tasks = [(_who(rolls, named, setup), _task(rolls[0], setup)) for rolls in debts]
    tasks += [(ask.fighter.name, ask.text) for ask in wait.asks]
    return "; ".join([f"{', '.join([who for who, _ in group])}: {task}" for task, group in groupby(tasks, _TASK)])


def _who(rolls: list[Owed], named: set[tuple[object, object]], setup: Setup) -> str:
    first = rolls[0]
    who = first.fighter.name if len(rolls) == 1 else f"{first.fighter.name} x{len(rolls)}"
    if first.against is None or (len(rolls) == 1 and (first.fighter, first.against) in named):
        return who
    named.add((first.against, first.fighter))
    against = ", ".join([owed.against.name for owed in rolls if owed.against])
    return f"{who} ({setup.words['against'].format(names=against)})"


def _task(owed: Owed, setup: Setup) -> str:
    task = roll_command(owed.dice, setup.game) if owed.dice else setup.words["any_dice"]
    return f"{task} ({owed.why})" if owed.why else task
