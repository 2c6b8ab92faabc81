"""A still picture of the fights, for a front to draw."""

from itertools import islice
from typing import Any

from msgspec import Struct

from companion.referee import lines
from companion.referee.board import Board
from companion.referee.fight import Fight
from companion.referee.fighter import Fighter
from companion.referee.moves import Dice, Words
from companion.referee.names import key
from companion.referee.prompts import prompt, roll_command
from companion.referee.ruleset import Bout
from companion.referee.table import Table
from parsers.events import Game

FINISHED_SHOWN = 20


class FighterView(Struct, frozen=True):
    name: str
    side: int
    hp: int | None
    max_hp: int | None
    health: str
    out: bool
    effects: list[str]
    awaited: bool


class FightView(Struct, frozen=True):
    number: int
    tag: str
    rules: str
    title: str
    round: int
    fighters: list[FighterView]
    ruling: str
    prompt: str
    over: bool
    winners: list[str]
    owners: bool  # the owner is in it, or hosts it
    requests: list[tuple[str, str]]  # who asks, and for what
    line: int  # of its latest move
    at: float
    board: bool = False

    @property
    def stage(self) -> str:
        return "roll board" if self.board else f"{self.rules} · {'over' if self.over else f'round {self.round}'}"


def views(table: Table) -> list[FightView]:
    """The running fights and the latest finished ones, in the order in which they began."""
    newest = islice(reversed(table.fights.values()), len(table.open) + FINISHED_SHOWN)
    return [
        view(fight, table)
        for fight in sorted(
            {*table.open.values(), *newest, *table.boards}, key=lambda fight: (fight.line, fight.number)
        )
    ]


def view(fight: Fight, table: Table) -> FightView:
    bout, awaited, board = fight.bout, fight.wait.awaited(), isinstance(fight.bout, Board)
    return FightView(
        fight.number,
        fight.tag,
        fight.rules.NAME,
        fight.title,
        bout.round,
        [_fighter(fighter, fighter in awaited) for fighter in bout.listed() if fighter.shown],
        " ".join(bout.status() if board else fight.rulings[-1].sentences if fight.rulings else ()),
        prompt(fight.wait, fight.setup),
        bout.over,
        [fighter.name for fighter in bout.winners or ()],
        table.is_owners(fight),
        [(request.who, request.wish) for request in fight.requests.values()],
        fight.last_line,
        fight.last_at,
        board,
    )


def _fighter(fighter: Fighter[Any], awaited: bool) -> FighterView:
    hp, most = (fighter.hp, fighter.max_hp) if fighter.max_hp else (None, None)
    return FighterView(fighter.name, fighter.side, hp, most, fighter.health, fighter.out, fighter.effects(), awaited)


def owners_next_roll(table: Table) -> str:
    """For whom the owner's next roll would count, and how to make it."""
    for seat in table.seats(key(table.owner or "")):
        for owed in seat.fight.wait.rolls:
            if owed.fighter is seat.fighter and not owed.optional:
                against = f" against {owed.against.name}" if owed.against else ""
                return f"{owed.fighter.name}{against}" + (
                    f": {roll_command(owed.dice, table.game)}" if owed.dice else ""
                )
    return ""


def invitation(rules: type[Bout[Any]], words: Words, game: Game) -> tuple[str, ...]:
    """For strangers: the rules, and the exact command to roll with."""
    about = words["invitation"].format(rules=rules.NAME, about=words["about"])
    roll = roll_command(rules.opening(rules.usual_sheet()) or Dice(1, rules.USUAL_DIE), game)
    return lines.fit([about, words["to_begin"].format(roll=roll)], game)
