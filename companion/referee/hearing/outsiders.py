"""Someone who rolls at a fight that they have no seat in is told how to take one."""

from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Any

from companion.referee.features import HostCalled, ReadsChat
from companion.referee.fighter import Fighter
from companion.referee.moves import Dice, Rolled
from companion.referee.names import key
from companion.referee.phrases import phrase
from companion.referee.proposals import turning_away
from companion.referee.routing import hints, matcher
from companion.referee.routing.context import Context
from companion.referee.routing.matcher import opens
from companion.referee.routing.translating import labels_in_english
from companion.referee.state import clock
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LASTS
from companion.referee.state.seating import Seat
from companion.referee.state.table import LAST_WORDS, Table
from parsers.events import Chat, Roll

MOST_TOLD = 40  # It is remembered of this many people that they have been told how to join.


def hint_at_npc(context: Context) -> bool:
    """Tells a host how to roll for a fighter whom nobody plays, and says whether there is such a fighter."""
    table = context.table
    for seat in table.vacant_seats() if table.vacant else ():
        is_host = context.person in (seat.fight.arrangement.host, *seat.fight.record.terms.hosts)
        if is_host and seat.fighter in seat.fight.wait.awaited():
            context.reply(seat.fight, phrase("whose_roll", who=context.event.who, name=seat.fighter.name), paste=False)
            return True
    return False


def hint_at_joining(context: Context, roll: Roll, emote: str) -> None:
    """Tells someone how to join a duel or an event, if their roll looks as if it was meant for it."""
    table = context.table
    for fight in islice(reversed(table.running.values()), 3):
        if isinstance(bout := fight.bout, HostCalled) and clock.between(fight.last_event, roll) <= LAST_WORDS:
            due, rolled = Dice(1, bout.USUAL_DIE), Dice(roll.count, roll.high, roll.low)
            if bout.welcomes(due) and not bout.welcomes(rolled) and key(roll.who) != fight.arrangement.host:
                context.reply(fight, phrase("wrong_die", name=roll.who, rolled=str(rolled), due=str(due)), paste=False)
        is_left = turning_away.is_in_a_lull(table, fight) or turning_away.has_anyone_turned(table, fight)
        if is_left or not (_is_hostless(fight) and _is_in_style(table, fight, roll)):
            continue
        named = hints.named_in(table, fight, emote, fight.bout.fighters) if emote else []
        dice = opens(table, fight.rules, roll)
        is_by_own_sheet = dice is not None and not fight.rules.opens(fight.rules.usual_sheet(), dice)
        attacked = fight.bout.fighters if is_by_own_sheet else named[:1]
        if attacked or clock.between(fight.last_event, roll) <= LAST_WORDS:
            _tell_outsider(context, fight, roll, attacked, paste=bool(named))
            return


def note_answer_to_outsider(context: Context, chat: Chat, seat: Seat) -> None:
    """A fighter who answers an opening roll that was made outside their duel has been attacked by its roller."""
    table, fight, rules = context.table, seat.fight, seat.fight.rules
    text = labels_in_english(chat.text, fight.language)
    if not (issubclass(rules, ReadsChat) and _is_hostless(fight) and rules.answers_in_chat(text)):
        return
    moves = (move for move in reversed(fight.play.moves) if isinstance(move, Rolled) or move.event.who == chat.who)
    last = next((move.event for move in moves), None)
    if isinstance(last, Roll) and last.who != chat.who and opens(table, rules, last):
        return  # That roll is the one which they answer.
    recent = takewhile(lambda seen: clock.between(seen.roll, chat) <= LASTS, reversed(table.seen_rolls))
    seen = next((seen for seen in recent if opens(table, rules, seen.roll)), None)
    if seen and seen.fight is None:
        _tell_outsider(context, fight, seen.roll, fight.bout.fighters, paste=True)


def _is_hostless(fight: Fight) -> bool:
    return fight.running and not (fight.arrangement.host or isinstance(fight.bout, HostCalled))


def _tell_outsider(context: Context, fight: Fight, roll: Roll, attacked: Sequence[Fighter[Any]], paste: bool) -> None:
    """Notes whose counts an outsider may have upset. They are told how to join once, and again when it is plain."""
    told, outsiders, person = context.table.loose.told_to_join, fight.situation.outsiders, key(roll.who)
    is_news = told.get(person) != fight.id or (paste and roll.who not in outsiders.values())
    if attacked:
        outsiders |= {fighter.name: roll.who for fighter in attacked}
        context.table.mark_changed(fight)
    if is_news:
        told[person] = fight.id
        if len(told) > MOST_TOLD:
            del told[next(iter(told))]
        said = phrase("how_to_join", who=roll.who, one=fight.sides[0][0], other=fight.sides[-1][0])
        context.reply(fight, said, paste=paste)


def _is_in_style(table: Table, fight: Fight, roll: Roll) -> bool:
    opening = fight.record.opening
    is_answer = isinstance(opening, Roll) and matcher.answers(table, fight.rules, roll, opening)
    return is_answer or opens(table, fight.rules, roll) is not None
