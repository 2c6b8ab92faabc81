"""This works out the chance that each side wins, by playing the real ruleset many times."""

import math
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from companion.engine.autoplayer import play_out
from companion.referee.features import PLAYERS, HostCalled, RollBoard
from companion.referee.hearing.referee import Referee
from companion.referee.moves import ConsoleEvent
from companion.referee.refusal import Refusal
from companion.referee.state.actions import Action, Typed
from companion.referee.state.fight import Fight
from companion.referee.state.people import Known
from companion.referee.state.table import Between, Table
from companion.referee.state.terms import Terms
from companion.referee.wording import Words
from parsers.errors import BadInput
from parsers.events import Game

FIGHTS = 10_000  # This many give the chances to within 1%.
PATIENCE = 10.0  # After this many seconds, fewer must do.
POLICY = (
    "Everyone makes a plain attack on the first enemy standing. Nobody uses abilities, specials or spells, or flees."
)
_WITH_NO_COMMAND = {
    "usage_fight": "write Ann vs Bob, or hits Ann, Cid vs Bob.",
    "which_rules": "name the rules first: {names}.",
}
_Z = statistics.NormalDist().inv_cdf(0.975)


class Odds(NamedTuple):
    fights: int
    wins: dict[str, float]  # This gives each side's share.
    undecided: float
    unfinished: float  # This share was still going on when the autoplayer stopped.
    margin: float  # Each share is right to within this, 19 times in 20.
    rounds: tuple[int, int, int]  # One fight in ten is shorter than the first, and one in ten longer than the last.
    rolls: float

    def lines(self) -> Iterator[str]:
        shares = self.wins | ({"No winner": self.undecided} if self.undecided else {})
        yield from (f"{share:6.1%}  {side}" for side, share in shares.items())
        yield f"Give or take {self.margin:.1%}, 19 times in 20, from {self.fights:,} fights."
        short, usual, long = self.rounds
        if self.unfinished == 1:
            yield f"Every fight was still going on when it was stopped, after about {usual} rounds."
            return
        yield f"It should last {usual} rounds ({short} to {long}, four times in five) and {self.rolls:.0f} rolls."
        yield POLICY


def odds(
    terms: Terms,
    start: str | Action,
    sheets: Iterable[str] = (),
    known: Known | None = None,
    fights: int = FIGHTS,
    patience: float = PATIENCE,
) -> Odds:
    """`start` is an action, or is as for `!fight`. Each sheet is as for `!sheet`. `known` has those from chat."""
    return odds_of(_declared(terms, start, list(sheets), known), fights, patience)


def odds_of(model: Fight, fights: int, patience: float) -> Odds:
    chance, deadline = Random(1), time.monotonic() + patience
    winners, rounds, rolls, unfinished = Counter[int | None](), list[int](), 0, 0
    while len(rounds) < fights and (not rounds or time.monotonic() < deadline):
        try:
            play, rolled = play_out(model, chance, deadline)
        except Refusal as refusal:
            raise BadInput(model.words.text(refusal.reason)) from None
        if rounds and not play.bout.over and time.monotonic() >= deadline:
            break  # Time ran out in the middle of this fight, which says nothing of how it would end.
        winners[play.bout.winners[0].side if play.bout.winners else None] += 1
        rounds.append(play.bout.round)
        unfinished += not play.bout.over
        rolls += rolled
    count = len(rounds)
    rounds.sort()
    return Odds(
        fights=count,
        wins={", ".join(side): winners[number] / count for number, side in enumerate(model.sides)},
        undecided=winners[None] / count,
        unfinished=unfinished / count,
        margin=max(_margin(won, count) for won in winners.values()),
        rounds=(rounds[count // 10], rounds[count // 2], rounds[count * 9 // 10]),
        rolls=rolls / count,
    )


def _declared(
    terms: Terms, start: str | Action, sheets: list[str], known: Known | None, npcs: Sequence[str] = ()
) -> Fight:
    worded = replace(terms, words=Words({**terms.words.sentences, **_WITH_NO_COMMAND}))
    table = Table(worded, Game(255, "/roll {count}d{sides}"), Between(people=deepcopy(known) if known else Known()))
    referee, event = Referee(table), ConsoleEvent(0, "00:00", 0, "the odds")
    named = terms.rulesets.get(start.partition(" ")[0].lower()) if isinstance(start, str) else None
    if (ruleset := named or terms.selected) and isinstance(start, str) and issubclass(ruleset.rules, RollBoard):
        raise BadInput("On a roll board everyone has the same chance: one in as many as roll.")
    for verb, typed in [*(("as", npc) for npc in npcs), *(("sheet", sheet) for sheet in sheets), ("fight", start)]:
        if refusal := referee.act(Typed(text=f"{verb} {typed}") if isinstance(typed, str) else typed, event):
            raise BadInput(f"{typed}: {refusal}" if isinstance(typed, str) else refusal)
    fight = next(iter(table.fights.values()))
    fighters = fight.bout.fighters
    if isinstance(fight.bout, HostCalled) and not npcs and not any(fighter.npc for fighter in fighters):
        # Only the first side answers the host's calls.
        return _declared(terms, start, sheets, known, [each.name for each in fighters if each.side != PLAYERS])
    return fight


def _margin(wins: int, count: int) -> float:
    """Measures to the further end of Wilson's interval, which holds for shares near 0 and 1 too."""
    share, spread = wins / count, _Z**2 / count
    middle = (share + spread / 2) / (1 + spread)
    return abs(middle - share) + math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
