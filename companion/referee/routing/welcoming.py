"""Whoever answers a call in an open event is in it."""

from collections.abc import Callable, Sequence
from typing import Any

from companion.referee.features import PLAYERS, HostCalled
from companion.referee.moves import Dice
from companion.referee.names import key
from companion.referee.routing import beginning, declaration_reader, matcher
from companion.referee.routing.context import Context
from companion.referee.state import clock, roles
from companion.referee.state.actions import Newcomer
from companion.referee.state.fight import Fight
from companion.referee.state.preparing import MOST_FIGHTERS
from companion.referee.state.record import Left
from companion.referee.state.seating import Seat
from companion.referee.state.table import LAST_WORDS
from companion.referee.syntax import Command
from parsers.events import Roll


def welcome(context: Context, roll: Roll) -> list[Seat]:
    """Seats a roller who is answering a call."""

    def answers(fight: Fight, bout: HostCalled[Any]) -> bool:
        return any(map(bout.welcomes, matcher.readings_for(roll, Dice(1, bout.USUAL_DIE), context.table.game)))

    return _seat_in_first(context, answers)


def take_late_answer(context: Context, roll: Roll) -> Fight | None:
    """Gives a fight the roll of someone who was called, though its last foe has just fallen. It returns that fight."""
    for seat in context.table.seats(context.person):
        fight, bout = seat.fight, seat.fight.bout
        if not (isinstance(bout, HostCalled) and bout.over and clock.between(fight.last_event, roll) <= LAST_WORDS):
            continue
        is_first = all(key(move.event.who) != context.person for move in fight.unruled_rolls())
        if (
            is_first
            and matcher.could_be_for(context.table, fight, roll)
            and (said := bout.late_answer(seat.fighter, roll.total))
        ):
            context.note(fight, seat.number)
            context.reply(fight, said, paste=False)
            return fight
    return None


def welcome_declaration(context: Context, text: str, commands: Sequence[Command]) -> None:
    """Seats a speaker who answers a call by declaring an action, which may need no roll."""

    def declares(fight: Fight, bout: HostCalled[Any]) -> bool:
        if (fighter := bout.stand_in()) is None:
            return False
        reader = declaration_reader.DeclarationReader(
            bout, fighter, {each.name: each.seat for each in bout.fighters}, fight.language
        )
        readings = [
            reading for inside in declaration_reader.BRACKET.findall(text) if (reading := reader.in_brackets(inside))
        ]
        # In a round of defences, `!attack` is no answer. It may be the call that begins another event.
        answering = next((bout.CALLS.get(move.call.name) for move in fight.calls()[-1:]), None)
        other_calls = set(bout.CALLS) - set(answering.actions) if answering and answering.actions else ()
        verbs = (command.verb for command in commands if command.verb not in other_calls)
        is_commanded = any(declaration_reader.knows(bout, fighter, verb) for verb in verbs)
        is_about = context.table.people.is_known
        return is_commanded or any(each.verb and (reader.is_clear(each) or is_about(each.text)) for each in readings)

    _seat_in_first(context, declares)


def _runs(context: Context, fight: Fight) -> bool:
    """Says whether the speaker runs an event, and so is no player in it. The owner may play in anyone else's."""
    return context.person == fight.arrangement.host or roles.is_appointed(context.table, context.event, fight)


def _seat_in_first(context: Context, is_answered: Callable[[Fight, HostCalled[Any]], bool]) -> list[Seat]:
    """A real host's event, or the owner's, comes before a stranger's, and takes its players with a newer call."""
    table = context.table
    character, seat = table.people.main(context.person), table.running_seat(context.person)
    own = [each for each in table.called_fights.values() if each.arrangement.host == context.person]
    others = (each for each in reversed(table.called_fights.values()) if not _runs(context, each))
    # A player who types a call too soon hosts an event that nobody answers.
    joinable = [each for each in others if all(_outranks(each, theirs) and not theirs.has_roll for theirs in own)]
    for fight in sorted(joinable, key=lambda each: not each.arrangement.by_real_host):
        bout = fight.bout
        if isinstance(bout, HostCalled) and (seat is None or _outranks(fight, seat.fight)) and is_answered(fight, bout):
            if any(fighter.character == character for fighter in bout.fighters) or len(bout.fighters) >= MOST_FIGHTERS:
                return []
            if seat:
                context.play(seat.fight, Left(event=context.event, seat=seat.number))
            return [beginning.join(context, fight, Newcomer(table.people.spelling(character)), PLAYERS)]
    return []


def _outranks(fight: Fight, other: Fight) -> bool:
    """Says whether a real host has called since the last call of an event that a stranger began for all comers."""
    if not fight.arrangement.by_real_host or other.arrangement.by_real_host or other.setup.entrants:
        return False
    calls = [each.calls()[-1].event for each in (fight, other) if each.calls()]
    return len(calls) == 2 and clock.is_later(*calls)
