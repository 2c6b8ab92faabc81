"""The autoplayer makes the plainest move in any fight. The odds and a trial fight both play by it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Literal, NamedTuple

from companion.referee.declarations import Call, Declaration
from companion.referee.features import HostCalled, ReadsChat
from companion.referee.moves import Backdate, Declared, Dice, Move, Rolled
from companion.referee.output import describing, prompts
from companion.referee.refusal import Refusal
from companion.referee.state.fight import Fight
from companion.referee.state.play import Play
from companion.referee.state.record import Answered, Called, TimeUp
from companion.referee.wait import Owed
from parsers.errors import BadInput
from parsers.events import Event

LONGEST = 5_000  # After this many moves, a fight is left unfinished.
SECONDS_A_MOVE = 10  # This matters only in a fight with a time limit.


class Declares(NamedTuple):
    seat: int
    declaration: Declaration


PlainMove = Owed | Call | Declares | Literal["allow"]


def plain_moves(play: Play) -> Iterator[PlainMove]:
    """Gives what to try, in order, until the rules take one."""
    bout, wait = play.bout, play.wait
    if play.missing_sheets:
        return
    if wait.question:
        yield "allow"
    yield from (owed for owed in wait.rolls if not owed.optional)
    if isinstance(bout, HostCalled) and not wait.asks:
        yield from bout.plain_calls()
    for fighter in [*wait.awaited(), *bout.fighters][:1]:
        yield from (Declares(fighter.seat, declaration) for declaration in bout.plain_actions(fighter))


def faces_of(chance: Random, dice: Dice) -> tuple[int, ...]:
    span = dice.sides - dice.lowest + 1
    return tuple([dice.lowest + int(chance.random() * span) for _ in range(dice.number)])


def play_out(model: Fight, chance: Random, deadline: float) -> tuple[Play, int]:
    """Plays a fight again from its start, with no referee, and returns it with its number of rolls."""
    play, rolls = Play(model.rules, model.record.terms.setup), 0
    bout = play.bout
    for serial in range(1, LONGEST):
        if bout.over or (serial > 1 and time.monotonic() >= deadline):
            break
        event = Event(0, "00:00", serial * SECONDS_A_MOVE, "")
        if bout.deadline and event.at >= bout.deadline:
            play.make(TimeUp(event=event, serial=serial))
        elif not _make_plainest(play, event, serial, chance):
            asked = prompts.prompt(play.wait, bout.setup.game, model.words) or model.words.text(describing.title(model))
            raise BadInput(f"A figure is missing from a sheet. The referee would ask: {asked}")
        rolls += type(bout.move) is Rolled
        del play.rulings[:-1]  # Nobody reads them, and a long fight's would fill the memory.
    return play, rolls


def _make_plainest(play: Play, event: Event, serial: int, chance: Random) -> bool:
    """Says whether the rules have taken a move. An ask that would change an earlier ruling is left to lapse."""
    for plain in plain_moves(play):
        if isinstance(plain, Owed):
            play.make(_roll(play, plain, event, serial, chance), plain)
            return True
        move: Move = Answered(event=event, serial=serial, allowed=True)
        if isinstance(plain, Call):
            move = Called(event=event, serial=serial, call=plain)
        elif isinstance(plain, Declares):
            move = Declared(event=event, serial=serial, seat=plain.seat, declaration=plain.declaration)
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
