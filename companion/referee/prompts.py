"""Says who must do what, in the game's own words."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from companion.referee.moves import Dice, Setup
from companion.referee.wait import Wait
from parsers.events import Game

_Roll = tuple[str, Dice | None, str, str | None]  # who, what, why, and against whom


def roll_command(dice: Dice, game: Game) -> str:
    command = game.plain_roll.get(str(dice.sides)) or game.roll.format(count=dice.number, sides=dice.sides)
    return f"{command} x{dice.number}" if dice.number > 1 and game.one_die_to_a_line else command


def prompt(wait: Wait, setup: Setup) -> str:
    """Rolls are listed in the order in which they will be taken."""
    rolls = [(o.fighter.name, o.dice, o.why, o.against and o.against.name) for o in wait.rolls if not o.optional]
    asks = [(ask.fighter.name, ask.text) for ask in wait.asks]
    return _worded(tuple(rolls), tuple(asks), setup.game, setup.words["against"], setup.words["any_dice"])


@lru_cache(maxsize=1024)  # round after round, a fight waits for the same things
def _worded(rolls: tuple[_Roll, ...], asks: tuple[tuple[str, str], ...], game: Game, vs: str, any_dice: str) -> str:
    debts = [list(own) for _, own in groupby(rolls, itemgetter(0))]
    # An opponent is named once for each pair, by the one who has several.
    named = {(against, name) for own in debts if len(own) > 1 for name, _, _, against in own}
    tasks = []
    for (dice, why), alike in groupby(debts, lambda own: own[0][1:3]):
        command = roll_command(dice, game) if dice else any_dice
        tasks.append(([_who(own, named, vs) for own in alike], f"{command} ({why})" if why else command))
    tasks += [([name for name, _ in alike], text) for text, alike in groupby(asks, itemgetter(1))]
    return "; ".join(f"{', '.join(who)}: {task}" for who, task in tasks)


def _who(own: list[_Roll], named: set[tuple[str | None, str]], vs: str) -> str:
    name, _, _, against = own[0]
    who = name if len(own) == 1 else f"{name} x{len(own)}"
    if against is None or (len(own) == 1 and (name, against) in named):
        return who
    named.add((against, name))
    return f"{who} ({vs.format(names=', '.join(roll[3] or '' for roll in own))})"
