"""This works out the chance that each side wins, by playing the real ruleset many times."""

import math
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from companion.engine.autoplayer import Declares, PlainMove, faces_of, plain_moves
from companion.referee.declarations import Call
from companion.referee.features import PLAYERS, HostCalled, ReadsChat, RollBoard
from companion.referee.hearing.referee import Referee
from companion.referee.moves import Backdate, ConsoleEvent, Declared, Dice, Move, Rolled
from companion.referee.output import describing, prompts
from companion.referee.refusal import Refusal
from companion.referee.state.actions import Action, Typed
from companion.referee.state.fight import Fight
from companion.referee.state.people import Known
from companion.referee.state.play import Play
from companion.referee.state.record import Answered, Called, TimeUp
from companion.referee.state.table import Between, Table
from companion.referee.state.terms import Terms
from companion.referee.wait import Owed
from companion.referee.wording import Words
from parsers.errors import BadInput
from parsers.events import Event, Game

FIGHTS = 10_000  # This many give the chances to within 1%.
PATIENCE = 10.0  # After this many seconds, fewer must do.
LONGEST = 5_000  # After this many moves, a fight counts as unfinished.
SECONDS_A_MOVE = 10  # This matters only in a fight with a time limit.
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
    unfinished: float  # This share was still going on after `LONGEST` moves, or when time ran out.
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
    model, chance, deadline = _declared(terms, start, list(sheets), known), Random(1), time.monotonic() + patience
    winners, rounds, rolls, unfinished = Counter[int | None](), list[int](), 0, 0
    while len(rounds) < fights and (not rounds or time.monotonic() < deadline):
        try:
            play, rolled = _played(model, chance, deadline)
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


def _played(model: Fight, chance: Random, deadline: float) -> tuple[Play, int]:
    """Plays one fight, and returns it with its number of rolls."""
    play, rolls = Play(model.rules, model.record.terms.setup), 0
    bout = play.bout
    for serial in range(1, LONGEST):
        if bout.over or (serial > 1 and time.monotonic() >= deadline):
            break
        event = Event(0, "00:00", serial * SECONDS_A_MOVE, "")
        if bout.deadline and event.at >= bout.deadline:
            play.make(TimeUp(event=event, serial=serial))
        elif not any(_make(play, plain, event, serial, chance) for plain in plain_moves(play)):
            asked = prompts.prompt(play.wait, bout.setup.game, model.words) or model.words.text(describing.title(model))
            raise BadInput(f"A figure is missing from a sheet. The referee would ask: {asked}")
        rolls += type(bout.move) is Rolled
        del play.rulings[:-1]  # Nobody reads them, and a long fight's would fill the memory.
    return play, rolls


def _make(play: Play, plain: PlainMove, event: Event, serial: int, chance: Random) -> bool:
    """Says whether the rules have taken the move. An ask that would change an earlier ruling is left to lapse."""
    move: Move
    if isinstance(plain, Owed):
        play.make(_roll(play, plain, event, serial, chance), plain)
        return True
    if isinstance(plain, Call):
        move = Called(event=event, serial=serial, call=plain)
    elif isinstance(plain, Declares):
        move = Declared(event=event, serial=serial, seat=plain.seat, declaration=plain.declaration)
    else:
        move = Answered(event=event, serial=serial, allowed=True)
    with suppress(Backdate, Refusal):
        play.make(move)
        return True
    return False


def _roll(play: Play, owed: Owed, event: Event, serial: int, chance: Random) -> Rolled:
    if owed.dice is None and isinstance(play.bout, ReadsChat):
        raise BadInput(f"{owed.fighter.name}'s sheet does not say which dice they roll.")
    dice = owed.dice or Dice(1, play.bout.USUAL_DIE)
    faces = faces_of(chance, dice)
    against = owed.against.seat if owed.against else None
    seat, why = owed.fighter.seat, owed.purpose
    return Rolled(
        event=event, serial=serial, seat=seat, dice=dice, natural=sum(faces), faces=faces, why=why, against=against
    )


def _margin(wins: int, count: int) -> float:
    """Measures to the further end of Wilson's interval, which holds for shares near 0 and 1 too."""
    share, spread = wins / count, _Z**2 / count
    middle = (share + spread / 2) / (1 + spread)
    return abs(middle - share) + math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
