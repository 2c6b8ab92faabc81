"""A still picture of the fights, for a front to draw."""

from itertools import islice

from msgspec import Struct

from companion.referee.fight import Fight
from companion.referee.prompts import prompt
from companion.referee.table import Table

MOST_SHOWN = 12


class FighterView(Struct, frozen=True):
    name: str
    side: int
    hp: int | None
    max_hp: int | None
    out: bool
    effects: list[str]
    awaited: bool


class FightView(Struct, frozen=True):
    number: int
    rules: str
    round: int
    fighters: list[FighterView]
    ruling: str
    prompt: str
    over: bool
    winners: list[str]


def owners_views(table: Table) -> list[FightView]:
    """The owner's running fights, the most recently active first, and before them one that has just ended."""
    newest = islice(reversed(table.fights.values()), MOST_SHOWN)
    fights = sorted(filter(table.is_owners, {*table.open.values(), *newest}), key=lambda fight: -fight.last_line)
    return [_view(fight) for fight in fights if fight is fights[0] or not fight.bout.over][:MOST_SHOWN]


def _view(fight: Fight) -> FightView:
    bout, awaited = fight.bout, fight.wait.awaited()
    return FightView(
        fight.number,
        fight.rules.NAME,
        bout.round,
        [
            FighterView(f.name, f.side, f.hp if f.max_hp else None, f.max_hp or None, f.out, f.effects(), f in awaited)
            for f in bout.fighters
            if f.shown
        ],
        " ".join(fight.rulings[-1].sentences) if fight.rulings else "",
        prompt(fight.wait, fight.setup),
        bout.over,
        [fighter.name for fighter in bout.winners or ()],
    )
