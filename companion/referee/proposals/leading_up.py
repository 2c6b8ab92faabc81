"""This looks at what came just before a roll: an emote, talk of the roller, a call for rolls, and other rolls."""

from collections.abc import Sequence
from itertools import islice

from companion.referee import names
from companion.referee.features import HostCalled
from companion.referee.language import loot
from companion.referee.messages import Message
from companion.referee.names import key
from companion.referee.proposals import groups, turning_away
from companion.referee.proposals.proposing import board_rules
from companion.referee.routing import matcher
from companion.referee.state import clock
from companion.referee.state.clock import MINUTE
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LooseRoll, range_of
from companion.referee.state.seating import Seat
from companion.referee.state.table import LULL, Table
from companion.referee.syntax import EMOTE_MARKS
from parsers.events import MARK, Chat, Roll

LATEST_LINES = 40  # A new roll is compared with this many loose lines.
LEADS_UP_FOR = 3 * MINUTE  # What was said this long before a roll may be about it.
GROUP_SHOWS_WITHIN = 2 * groups.AT_ONCE
ANSWERED_WITHIN = 45  # seconds, in which the first person rolls for an item
CALLS_AGAIN_WITHIN = 5 * MINUTE  # For this long, a caller need only name the next item.
SHORTEST_EMOTE = 5  # words, in a line that is not marked as an emote
LONGEST_KEPT = 600  # letters of an emote or a call


def with_what_was_said(table: Table, roll: Roll) -> LooseRoll:
    line = LooseRoll(roll, named_by=tuple(table.people.targeted_with(key(roll.who), roll.at)))
    latest = (each for each in islice(reversed(table.loose.lines), LATEST_LINES) if type(each) is LooseRoll)
    plain = next((each.event for each in latest if range_of(each.event) == range_of(roll) and not each.emote), None)
    _add_call(table, line, after=plain)
    _add_emote(table, line)
    return line


def _add_call(table: Table, line: LooseRoll, after: Roll | None) -> None:
    """Notes any call for rolls, and any word on who has won the last ones."""
    language, command = board_rules(table).language, table.game.roll.partition(" ")[0]
    last_call = table.item_call
    caller = last_call.who if last_call and clock.between(last_call, line.event) <= CALLS_AGAIN_WITHIN else ""
    cues = [command, *loot.cues(language), *(language.hears.hand_outs if after else ()), *("[" if caller else "")]
    for chat in _leading_up_to(table, line.event, cues, after, ranked=True):
        if loot.hands_out(chat, language):
            line.congratulated = tuple(sorted(names.words(chat.text[:LONGEST_KEPT])))
        if after and loot.is_a_reminder(chat.text, language):
            continue
        names_next_item = chat.who == caller and loot.items_in(chat.text) and not loot.hands_out(chat, language)
        is_a_call = names_next_item or loot.is_a_call(chat, language, command)
        if is_a_call and not _is_on_another_range(table, line.event, chat):
            line.lowest_wins = loot.is_for_the_lowest(chat.text, language)
            line.caller, line.call = key(chat.who), chat.text[:LONGEST_KEPT]
            line.prize = loot.prize_of(line.call, language)
            line.is_for_item = chat is table.item_call or loot.calls_for_an_item(chat, language)
            table.item_call = chat if line.is_for_item else table.item_call


def _add_emote(table: Table, line: LooseRoll) -> None:
    """Notes the roller's emote since their last roll, and who has spoken of them."""
    roll, person = line.event, key(line.event.who)
    own = (seen.roll for seen in islice(reversed(table.seen_rolls), LATEST_LINES) if seen.roll.who == roll.who)
    after = next((each for each in own if each is not roll), None)
    for chat in _leading_up_to(table, roll, roll.who.split()[:1], after):
        if key(chat.who) != person and not names.words(roll.who).isdisjoint(names.words(chat.text)):
            line.named_by = (*line.named_by, key(chat.who))
        elif key(chat.who) == person and _is_emote_for(table, roll, chat):
            line.emote = f"{line.emote} {chat.text}".strip()[-LONGEST_KEPT:]


def note_item_call(table: Table, chat: Chat) -> None:
    if loot.items_in(chat.text) and loot.is_a_call(chat, board_rules(table).language, table.game.roll):
        table.item_call = chat


def may_be_for_something_else(table: Table, seat: Seat, roll: Roll, message: Message | None) -> bool:
    """Says whether a fighter's roll must be a loose one at first, since it may be for loot or for another game."""
    fight, loose = seat.fight, table.loose
    if message and _is_aimed_outside(table, fight, roll, message):
        return True
    is_after_a_lull = clock.between(fight.last_event, roll) > LULL
    if not (is_after_a_lull or loose.lines or table.item_call):
        return False
    is_event = isinstance(fight.bout, HostCalled)
    may_be_astray = (is_event and is_after_a_lull) or _may_go_on_with_a_deathroll(table, roll)
    if may_be_astray and not matcher.could_be_for(table, fight, roll):
        return True
    if is_event:  # An event takes whatever it waits for.
        return False
    in_doubt = loose.rolls if loose.next_look is not None else []
    if any(key(each.event.who) in fight.people and clock.is_later(each.event, fight.last_event) for each in in_doubt):
        return True  # It must not overtake a roll that is still loose.
    if turning_away.has_anyone_turned(table, fight):
        return True
    has_emote = message is not None and _is_emote_for(table, roll, message.last)
    return is_after_a_lull or (not has_emote and is_among_loot_rolls(table, roll))


def _is_aimed_outside(table: Table, fight: Fight, roll: Roll, message: Message) -> bool:
    is_in_doubt = turning_away.is_possible_in(fight) and _is_emote_for(table, roll, message.last)
    if not is_in_doubt or turning_away.names_an_opponent(table, fight, roll.who, message.whole):
        return False
    _add_emote(table, line := LooseRoll(roll))
    return bool(turning_away.aimed_at(table, fight, line))


def _may_go_on_with_a_deathroll(table: Table, roll: Roll) -> bool:
    latest = (line.event for line in table.loose.lines[-groups.GROUP :] if type(line) is LooseRoll)
    others = (each for each in latest if each.total == roll.high and each.who != roll.who)
    return any(clock.between(each, roll) <= groups.CHAINED_WITHIN for each in others)


def is_among_loot_rolls(table: Table, roll: Roll) -> bool:
    """Says whether a roll comes just after a call to roll for an item, or just after others who answered a call."""
    if _call_before(table, roll):
        return True
    later, rollers = roll, set[str]()
    for line in reversed(table.loose.lines[-LATEST_LINES:]):
        if type(line) is LooseRoll and range_of(line.event) == range_of(roll):
            if clock.between(line.event, later) > GROUP_SHOWS_WITHIN:
                break
            rollers.add(line.event.who)
            if line.prize or (line.call and (len(rollers) > 1 or _is_for_everyone(table, line.call))):
                return True
            later = line.event
    return False


def _is_for_everyone(table: Table, call: str) -> bool:
    """Says whether a call is like "roll for the mount", and no mere word to a fighter, as "roll for it, Bob" is."""
    fighters = (fighter.name for fight in table.running.values() for fighter in fight.bout.fighters)
    names_a_fighter = any(not names.words(name).isdisjoint(names.words(call)) for name in fighters)
    return loot.says_what_for(call, table.terms.language) and not names_a_fighter


def _call_before(table: Table, roll: Roll) -> Chat | None:
    call = table.item_call
    is_recent = call and clock.between(call, roll) <= ANSWERED_WITHIN
    return call if call and is_recent and not _is_on_another_range(table, roll, call) else None


def _is_on_another_range(table: Table, roll: Roll, call: Chat) -> bool:
    """Says whether a call has been answered on a board's usual die, and a roll is on one that it does not name."""
    usual = board_rules(table).rules.USUAL_DIE
    if roll.high == usual or str(roll.high) in call.text:
        return False
    latest = (each for each in table.loose.lines[-LATEST_LINES:] if type(each) is LooseRoll)
    return {each.event.high for each in latest if each.call and clock.is_later(each.event, call)} == {usual}


def _is_emote_for(table: Table, roll: Roll, chat: Chat) -> bool:
    """An emote from before a call to roll for an item says nothing of a roll that answers it."""
    if (call := _call_before(table, roll)) and not clock.is_later(chat, call):
        return False
    is_talk = chat.text.startswith("((") or bool(loot.items_in(chat.text))
    is_long = chat.channel == "say" and len(chat.text.split()) >= SHORTEST_EMOTE and not is_talk
    return chat.channel == "emote" or chat.text.startswith(EMOTE_MARKS) or is_long


def _leading_up_to(
    table: Table, roll: Roll, words: Sequence[str], after: Roll | None, ranked: bool = False
) -> list[Chat]:
    earlier = table.earlier_chat(roll, words, after, ranked)
    recent = (chat for chat in earlier if clock.between(chat, roll) <= LEADS_UP_FOR)
    return [chat for chat in recent if MARK not in chat.text and not table.game.hands_out(chat)]
