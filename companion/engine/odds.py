"""The chance that each side wins, from playing the real ruleset many times."""

import math
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from companion.referee import matcher
from companion.referee.board import Board
from companion.referee.commands import Command, Order
from companion.referee.fight import Fight
from companion.referee.figures import Figures
from companion.referee.moves import Dice, Move
from companion.referee.notices import Refused
from companion.referee.prompts import prompt
from companion.referee.referee import Referee
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.referee.terms import Terms
from parsers.errors import BadInput
from parsers.events import Game

Stated = dict[str, dict[str, Figures]]
FIGHTS = 10_000  # for plus or minus 1%
PATIENCE = 10.0  # seconds, after which fewer must do
LONGEST = 5_000  # moves, after which a fight is unfinished
SECONDS_A_MOVE = 10  # for a fight with a time limit
POLICY = (
    "Everyone makes a plain attack on the first enemy standing. Nobody uses abilities, specials or spells, or flees."
)
_Z = statistics.NormalDist().inv_cdf(0.975)


class Odds(NamedTuple):
    fights: int
    wins: dict[str, float]  # by side
    undecided: float
    margin: float  # of each share, 19 times in 20
    rounds: tuple[int, int, int]  # one fight in ten is shorter, the median, one in ten is longer
    rolls: float

    def lines(self) -> Iterator[str]:
        shares = self.wins | ({"No winner": self.undecided} if self.undecided else {})
        yield from (f"{share:6.1%}  {side}" for side, share in shares.items())
        yield f"Give or take {self.margin:.1%}, 19 times in 20, from {self.fights:,} fights."
        short, usual, long = self.rounds
        yield f"It should last {usual} rounds ({short} to {long}, four times in five) and {self.rolls:.0f} rolls."
        yield POLICY


def odds(
    terms: Terms, declared: str, sheets: Iterable[str] = (), stated: Stated | None = None, fights: int = FIGHTS
) -> Odds:
    """`declared` is as for `!fight`, and each sheet as for `!sheet`. `stated` are those already given in chat."""
    model, chance, deadline = _declare(terms, declared, sheets, stated or {}), Random(1), time.monotonic() + PATIENCE
    sides, winners = model.title.split(" vs "), Counter[int | None]()
    rounds, rolls = list[int](), 0
    while len(rounds) < fights and (len(rounds) < 10 or time.monotonic() < deadline):
        fight = _play(Fight(0, model.rules, model.setup, 0), chance)
        winners[fight.bout.winners[0].side if fight.bout.winners else None] += 1
        rounds.append(fight.bout.round)
        rolls += sum(move.verb == "roll" for move in fight.moves)
    count = len(rounds)
    rounds.sort()
    return Odds(
        count,
        {side: winners[number] / count for number, side in enumerate(sides)},
        winners[None] / count,
        max(_margin(won, count) for won in winners.values()),
        (rounds[count // 10], rounds[count // 2], rounds[count * 9 // 10]),
        rolls / count,
    )


def _declare(terms: Terms, declared: str, sheets: Iterable[str], stated: Stated) -> Fight:
    referee = Referee(terms, Game(255, "/roll {count}d{sides}"), None, list)
    referee.table.people.stated = stated
    if issubclass(terms.rulesets.get(declared.partition(" ")[0].lower()) or referee.table.selected or Bout, Board):
        raise BadInput("On a roll board everyone has the same chance: one in as many as roll.")
    for command in [*(Command("sheet", sheet) for sheet in sheets), Command("fight", declared)]:
        for notice in referee.take(Order(0, "00:00", 0, "the odds", command), live=True):
            if isinstance(notice, Refused):
                raise BadInput(f"{command.args}: {notice.text}".replace("say !fight", "write").replace("!fight ", ""))
    return next(iter(referee.table.fights.values()))


def _play(fight: Fight, chance: Random) -> Fight:
    for step in range(LONGEST):
        bout, at = fight.bout, step * SECONDS_A_MOVE
        if bout.over:
            break
        if bout.deadline and at >= bout.deadline:
            fight.play(Move(0, at, "", "time"))
        elif owed := next((owed for owed in fight.wait.rolls if not owed.optional), None):
            dice = owed.dice or Dice(1, bout.USUAL_DIE)
            total = sum([int(chance.random() * dice.sides) + 1 for _ in range(dice.number)])
            if owed.dice is None and bout.READS_CHAT:
                raise BadInput(f"{owed.fighter.name}'s sheet does not say which dice they roll.")
            fight.play(matcher.move_for(owed, 0, at, "", total, dice, True), owed)
        else:
            _act(fight, at)
    return fight


def _act(fight: Fight, at: float) -> None:
    fighter = [*fight.wait.awaited(), fight.bout.fighters[0]][0]
    for command in () if fight.lacks_sheets else fight.bout.plain_actions(fighter):
        with suppress(Refusal):
            fight.play(Move(0, at, "", command.verb, fighter.seat, command.args))
            return
    raise BadInput(f"A figure is missing from a sheet. The referee would ask: {prompt(fight.wait, fight.setup)}")


def _margin(wins: int, count: int) -> float:
    """To the further end of Wilson's interval, which holds for shares near 0 and 1 too."""
    share, spread = wins / count, _Z**2 / count
    middle = (share + spread / 2) / (1 + spread)
    return abs(middle - share) + math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
