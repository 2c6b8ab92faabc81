"""This sorts the table's rolls into the rounds of a fight whose host calls for them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from companion.referee.declarations import Call
from companion.referee.moves import Dice
from companion.referee.names import key
from companion.referee.output.views import FighterView, FightView, RollView, RoundView, TableView

STRANGERS_SHOWN = 2
WAITS_FOR_A_FIGHT = 180  # seconds


class RoundSheet(NamedTuple):
    """This is one round, with a row for each roll and for each player who has yet to make one."""

    round: RoundView | None  # With none, the head is blank, and the rolls wait for a call.
    rows: list[RollView]
    is_latest: bool = False  # No call has come since, so a roll can still be counted for it.


def sheet_of(table: TableView, fight: FightView, serial: int) -> RoundSheet:
    """Gives the round with this serial or, if there is no such round, the blank one that comes next."""
    rounds = [*fight.rounds, None]
    place = next(place for place, each in enumerate(rounds) if each is None or each.serial == serial)
    shown, is_latest = rounds[place], place == len(rounds) - 2
    rolls = _early(table, fight, place) if (is_latest and not fight.over) or shown is None else []
    if shown:
        rolls = [roll for roll in rolls if roll.span in _spans_in_use(table, fight)]
        moved_on = _early(table, fight, place + 1) if place == len(rounds) - 3 else []
        rolls += [roll for roll in _made_in(table, fight, place) if roll not in moved_on]
    own = sorted((roll for roll in rolls if roll.fight == fight.id and roll.seat is not None), key=_order)
    if shown and is_latest:
        rolls_each = 2 if shown.call.then else shown.call.times
        rolled = Counter(roll.seat for roll in own)
        own += [_awaited(fight, each) for each in fight.fighters if each.awaited and rolled[each.seat] < rolls_each]
    waiting = _unaimed(table, fight) if is_latest else []
    others = _newcomers(table, fight) if is_latest or not fight.rounds else []
    return RoundSheet(shown, [*waiting, *sorted(own, key=lambda roll: roll.seat or 0), *others], is_latest)


def latest_serial(table: TableView, fight: FightView) -> int:
    """Picks the round to show by itself. That is the blank one once the players roll with no call."""
    return 0 if not fight.rounds or is_ahead(table, fight) else fight.rounds[-1].serial


def is_ahead(table: TableView, fight: FightView) -> bool:
    """Says whether two players have rolled with no call, or one has answered what was likely a call."""
    early = {roll.seat for roll in _early(table, fight, len(fight.rounds))}
    return not fight.over and len(early) >= (1 if fight.offered_call and fight.offered_call.likely else 2)


def call_of(fight: FightView, roll: RollView) -> Call:
    """Gives the call that a roll has answered, or a blank one."""
    return next((each.call for each in fight.rounds if each.serial == roll.round), Call(""))


def verbs_for(fight: FightView, fighter: FighterView, roll: RollView) -> Sequence[str]:
    """Lists the actions that a roll could have been, by the kind of roll that was called for."""
    call = call_of(fight, roll)
    kinds = [fight.calls[name].actions for name in (call.name, call.then) if name in fight.calls]
    verbs = next((each for each in kinds if roll.action in each), kinds[0] if kinds else ())
    return verbs or [each.verb for each in fighter.options]


def _unaimed(table: TableView, fight: FightView) -> list[RollView]:
    """Lists the hits of earlier rounds that have no target yet. They stay in sight while any foe stands."""
    earlier = {each.serial for each in fight.rounds[:-1]}
    own = (roll for roll in table.rolls if roll.fight == fight.id and roll.round in earlier)
    return [] if fight.over else [roll for roll in own if roll.result.lacks_target]


def _spans_in_use(table: TableView, fight: FightView) -> set[str]:
    """Gives the dice that have counted in a fight, or are awaited there."""
    counted = {roll.span for roll in table.rolls if roll.fight == fight.id and roll.state == "counted"}
    return counted.union(*(_spans_of(each.owes) for each in fight.fighters if each.owes))


def _spans_of(dice: Dice) -> tuple[str, str]:
    return str(dice), f"{dice.lowest}-{dice.sides}"


def is_owed(roll: RollView, fighter: FighterView) -> bool:
    return fighter.owes is not None and roll.span in _spans_of(fighter.owes)


def _made_in(table: TableView, fight: FightView, place: int) -> Iterator[RollView]:
    """Gives the rolls that count in a round, and the others that came during it. Place -1 is before the first call."""
    rounds = fight.rounds
    began = rounds[place].place if place >= 0 else fight.began
    ended = rounds[place + 1].place if place + 1 < len(rounds) else (float("inf"), 0)
    for roll in table.rolls:
        if roll.state == "counted":
            if roll.fight == fight.id and place >= 0 and roll.round == rounds[place].serial:
                yield roll
        elif roll.fight in ("", fight.id) and began < (roll.at, roll.line) <= ended:
            yield roll


def _early(table: TableView, fight: FightView, place: int) -> list[RollView]:
    """Lists the players' rolls that came before a round's call, after the last roll that counted in the one before."""
    early: list[RollView] = []
    is_open = place == len(fight.rounds)
    owing = {each.seat for each in fight.fighters if each.owes and is_open}
    for roll in _made_in(table, fight, place - 1):
        if roll.state == "counted":
            early = []
        elif roll.state == "refused" and roll.seat is not None and roll.seat not in owing:
            early.append(roll)
    return early


def _order(roll: RollView) -> bool:
    return roll.state != "counted"


def _awaited(fight: FightView, fighter: FighterView) -> RollView:
    return RollView(
        fingerprint=f"awaited {fighter.seat}",
        line=0,
        time=None,
        who=fighter.name,
        total=0,
        span=str(fighter.owes or ""),
        state="awaited",
        fight=fight.id,
        seat=fighter.seat,
    )


def is_in_group(table: TableView, name: str) -> bool:
    return any(person.in_group and key(person.name) == key(name) for person in table.people)


def _newcomers(table: TableView, fight: FightView) -> list[RollView]:
    """Lists the latest roll of each who is not in the fight: the group's members, and a few who rolled a like die."""
    before = reversed([*_made_in(table, fight, len(fight.rounds) - 2)] if fight.rounds else [])
    early = [*takewhile(lambda roll: roll.state != "counted", before)]
    rolls = [*reversed(early), *_made_in(table, fight, len(fight.rounds) - 1)]
    if len(fight.rounds) < 2:  # The fight may have been begun because these were rolled.
        just_before = (roll for roll in table.rolls if 0 <= fight.began[0] - roll.at <= WAITS_FOR_A_FIGHT)
        unused = (roll for roll in just_before if roll.state in ("free", "refused") and roll.fight != fight.id)
        loose = (replace(roll, fight="", seat=None, state="free", reason="") for roll in unused)
        rolls = [*loose, *rolls]
    fighting = {key(player) for each in fight.fighters for player in each.players}
    spans = _spans_in_use(table, fight)
    rolled = fighting & {key(roll.who) for roll in rolls if roll.fight}
    latest = {
        roll.who: roll for roll in rolls if roll.seat is None and key(roll.who) not in {*rolled, key(table.owner)}
    }.values()
    friends = [roll for roll in latest if key(roll.who) in fighting or is_in_group(table, roll.who)]
    alike = [roll for roll in latest if roll not in friends and (roll.span in spans or not spans) and not fight.over]
    return [*friends, *alike[-STRANGERS_SHOWN:]]
