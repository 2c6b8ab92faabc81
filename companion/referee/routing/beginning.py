"""This puts a fight or a fighter at the table, and raises any finding about the sheets that they bring."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from companion.referee import figures
from companion.referee.features import HostCalled
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures
from companion.referee.moves import Rolled
from companion.referee.names import key
from companion.referee.phrases import Text, phrase
from companion.referee.refusal import Refusal
from companion.referee.routing.context import Context, addressed
from companion.referee.ruleset import Rules
from companion.referee.state import clock, preparing
from companion.referee.state.actions import Newcomer
from companion.referee.state.carryover import HOSTS_ADVENTURE
from companion.referee.state.fight import Fight
from companion.referee.state.preparing import check_size
from companion.referee.state.record import Ended, Joined, Seated, SheetStated, Unpaused
from companion.referee.state.seating import Seat
from companion.referee.state.table import Table
from parsers.events import Roll

HP_KEYS = ("hp", "hits")


def begin(context: Context, fight: Fight) -> None:
    context.table.begin(fight)
    check_sheets(context, fight, fight.bout.fighters)
    for fighter in fight.play.surprises:
        if _arranged_alone(context, fight, fighter):
            said = phrase("arranged_alone", name=fighter.name, health=fighter.health)
            context.find(fight, "override" if fighter.lost else "bad-sheet", fighter.name, said)


def go_on(context: Context, fight: Fight) -> None:
    """Ends a fight's pause."""
    table = context.table
    for fighter in fight.bout.fighters:
        if not fighter.left and table.is_fighting(fighter.character):
            raise Refusal("already_fighting", name=fighter.name)
    unpause(context, fight)
    table.seat_everyone(fight)
    context.changed(fight)


def unpause(context: Context, fight: Fight) -> None:
    fight.situation.paused = False
    fight.make(Unpaused(event=context.event))


def call_off(context: Context, fight: Fight) -> list[Roll]:
    """Ends a fight that another takes the place of. It returns the rolls that were made in it and never ruled on."""
    rolls = [] if fight.play.rulings else [move.event for move in fight.record.moves if isinstance(move.event, Roll)]
    fight.make(Ended(event=context.event, how="closed" if fight.play.rulings else "called off"))
    fight.situation.paused = False
    context.changed(fight)
    context.announcer.take_back(fight)
    return rolls


def leave_behind(context: Context, fight: Fight) -> None:
    """Pauses a fight that one of its fighters has left for another or, if it has had no ruling, calls it off."""
    if fight.play.rulings:
        context.table.pause(fight)
        context.announcer.take_back(fight)
    else:
        call_off(context, fight)


def put_in_seat(context: Context, seat: Seat, players: Iterable[str], name: str = "", as_npc: bool = False) -> None:
    """Puts on the record who plays a fighter or, with a name, that the seat has been that character's all along."""
    table, fight = context.table, seat.fight
    entrant = replace(seat.fighter.entrant, npc=True) if as_npc else None
    if name:
        entrant = preparing.entrant(table, Newcomer(name), seat.fighter.side, fight.rules, fight.arrangement.adventure)
    for bracket in table.between.brackets.values():
        if name and fight.id in bracket.fights.values():
            bracket.rename(seat.fighter.name, name)
    character = key(name) or seat.fighter.character
    fight.seat(Seated(event=context.event, seat=seat.number, character=character, players=(*players,), entrant=entrant))
    table.sit(seat)
    context.changed(fight)


def restate(context: Context, seat: Seat, sheet: Figures) -> bool:
    """Gives a fighter a new sheet, and says whether it has. Most figures lock at the fight's first roll."""
    fight, changes = seat.fight, figures.changes(seat.fighter.sheet, sheet)
    if fight.has_roll and not all(
        fight.bout.may_state_late(seat.fighter, name, was == "-") for name, was, _ in changes
    ):
        return False
    fight.make(SheetStated(event=context.event, seat=seat.number, sheet=sheet))
    context.changed(fight)
    return True


def join(
    context: Context, fight: Fight, newcomer: Newcomer, side: int, friend: int | None = None, is_late: bool = False
) -> Seat:
    """Brings someone into a running fight. With `is_late`, they join an event that is over before its last roll."""
    table, character = context.table, key(newcomer.name)
    if table.is_fighting(character) or any(fighter.character == character for fighter in fight.bout.fighters):
        raise Refusal("already_fighting", name=newcomer.name)
    check_size(len(fight.bout.fighters) + 1)
    entrant = preparing.entrant(table, newcomer, side, fight.rules, fight.arrangement.adventure)
    move = Joined(event=context.event, entrant=entrant, friend=friend, players=(*table.people.players(character),))
    last = fight.play.moves[-1] if is_late and fight.bout.over and isinstance(fight.bout, HostCalled) else None
    if isinstance(last, Rolled):
        context.corrected(fight, fight.correct(replace(move, before=last.serial)))
    elif friend is None:
        fight.make(move)
        context.changed(fight)
    else:
        context.play(fight, move)
    seat = Seat(fight, len(fight.bout.fighters) - 1)
    table.sit(seat)
    check_sheets(context, fight, [seat.fighter])
    return seat


def check_sheets(context: Context, fight: Fight, fighters: Iterable[Fighter[Any]]) -> None:
    """A sheet from the roster or from a host is played as it is written, and its faults go on the record."""
    for fighter in fighters:
        if fighter.name == fighter.entrant.name:  # The soldiers of an army have no limits.
            for fault in fight.rules.faults(replace(fighter.entrant, sheet=fighter.sheet)):
                context.find(fight, "bad-sheet", fighter.name, addressed(fighter.name, fault.reason))


def _is_on_the_record(context: Context, fighter: Fighter[Any]) -> bool:
    """Says whether the fighter's sheet raised a finding when it was stated, earlier this evening."""
    theirs = (each for each in context.table.findings[-20:] if key(each.who) == fighter.character)
    return any(
        each.kind == "bad-sheet" and clock.between(each.event, context.event) < 6 * clock.HOUR for each in theirs
    )


def _arranged_alone(context: Context, fight: Fight, fighter: Fighter[Any]) -> bool:
    """Says whether a player, and no host or roster, gave themselves more HP than usual, or their opponent wounds."""
    adventure = fight.arrangement.adventure
    if fighter.lost:
        callers = fight.fighters_of(adventure) if adventure not in (None, HOSTS_ADVENTURE) else []
        return any(caller.side != fighter.side and not caller.npc for caller in callers)
    statements = context.table.people.known.statements.get(fighter.character, ())
    if all(statement.unchecked for statement in statements) or _is_on_the_record(context, fighter):
        return False
    return more_hp(context.table, fighter.character, fight.rules, fighter.entrant.sheet) is not None


def more_hp(table: Table, character: str, rules: Rules, sheet: Figures) -> Text | None:
    """Words how a sheet states more HP than is usual, or than the roster has. Derived HP is not meant."""
    agreed = table.people.agreed_sheet(character, rules) or rules.usual_sheet()
    for figure, was, now in figures.changes(agreed, sheet):
        if figure in HP_KEYS and isinstance(was, int) and isinstance(now, int) and 0 < was < now:
            return phrase("figure_changed", key=figure, was=was, now=now)
    return None
