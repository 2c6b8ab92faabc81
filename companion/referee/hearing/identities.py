"""This settles who a speaker or a roller is, where a fight knew them under another name or not at all."""

from collections.abc import Iterable
from contextlib import suppress

from companion.referee import names
from companion.referee.commands import proposed
from companion.referee.features import ReadsChat
from companion.referee.language.words import SHORTEST_NAME
from companion.referee.moves import ConsoleEvent, Declared, Rolled, Said
from companion.referee.names import key
from companion.referee.phrases import phrase
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, matcher, requests
from companion.referee.routing.context import Context
from companion.referee.routing.translating import labels_in_english
from companion.referee.state import clock
from companion.referee.state.actions import TakeSeat
from companion.referee.state.fight import Fight
from companion.referee.state.people import Claimed
from companion.referee.state.record import AnyMove, Corrected, Noted, Request, Seated, not_struck
from companion.referee.state.seating import Seat
from companion.referee.state.table import LAST_WORDS, WITNESSED_WITHIN, Table
from parsers.events import Chat, Event, Renamed, Roll

NEAR_A_NAME = 0.75  # A roller whose name is this much like a missing fighter's is asked about.
_ADDED_TO_A_NICK = "_`^0123456789"  # An IRC client adds these when it comes back and finds its nick taken.


def meet(context: Context) -> None:
    """Notes that the author of the line in hand is about."""
    table, event, person = context.table, context.event, context.person
    people, is_roll = table.people, type(event) is Roll
    earlier = people.known.heard.get(person)
    is_new = earlier is None or (is_roll and not earlier.rolled)
    vacant = table.vacant_seats() if table.vacant and (is_new or is_roll) else []
    met = people.meet(event.who, event.at, event.realm, is_roll)
    if type(event) is Chat and event.channel == "group":
        met.in_group, met.leads = True, bool(event.rank)
    if (claim := people.known.claims.get(person)) and not claim.by_host:
        _end_claim(context, claim)
    if vacant:
        _take_vacant_seat(context, vacant)
    if is_new:
        _take_place_in_bracket(table, event.who)
        _take_agreed_seats(context)
    if person in people.hosts:
        witness(table, event)


def rename(table: Table, renamed: Renamed) -> None:
    """A person keeps their fight, sheet and wins through a change of nick. It gives them nobody else's."""
    people, person, nick = table.people, key(renamed.who), key(renamed.to)
    is_given_up = nick in people.known.nicks.values()  # Its bearer goes by another now.
    is_anothers = nick != person and not is_given_up and (people.is_known(nick) or nick in people.known.nicks)
    if not is_anothers or (renamed.verifiable and table.is_fighting(people.main(person))):
        people.meet(renamed.who, renamed.at)
        others = {each: who for each, who in people.known.nicks.items() if who != person and each != nick}
        people.known.nicks = others | ({nick: person} if nick != person else {})


def witness(table: Table, event: Event) -> None:
    """Notes that one of the roster's hosts has been heard."""
    table.last_host_line = event
    for fight in list(table.unwitnessed.values()):
        if fight.running or clock.between(fight.last_event, event) <= WITNESSED_WITHIN:
            fight.situation.unwitnessed = False
            table.mark_changed(table.unwitnessed.pop(fight.id))


def _end_claim(context: Context, claim: Claimed) -> None:
    """The real bearer of a claimed name has turned up. A claim made after a fight began did not count in it."""
    table, character = context.table, context.person
    table.people.end_claim(character)
    table.worked_out.clear()
    seat = table.seat(character)
    if seat is None or seat.fight.situation.sealed:
        return
    fight, arrangement = seat.fight, seat.fight.arrangement
    theirs = tuple(move.serial for move in not_struck(fight.record.moves) if _rests_on_claim(move, claim, seat))
    seatings = (move for move in fight.record.moves if type(move) is Seated and move.seat == seat.number)
    is_late = claim.player != arrangement.host and any(key(move.event.who) == claim.player for move in seatings)
    is_unused = seat.running and not theirs and claim.player not in (arrangement.declared_by, arrangement.host)
    if not (is_late or is_unused):
        return
    is_entrant = seat.number < len(fight.setup.entrants)
    beginning.put_in_seat(context, seat, [character], context.event.who if is_entrant else "")
    if theirs:
        change = fight.correct(Corrected(event=context.event, strikes=theirs))
        context.corrected(fight, change, phrase("struck", name=context.event.who))


def _rests_on_claim(move: AnyMove, claim: Claimed, seat: Seat) -> bool:
    """Says whether the claimant made this move for that fighter, or allowed it in their name."""
    if key(move.event.who) != claim.player or isinstance(move, Noted | Seated) or isinstance(move.event, ConsoleEvent):
        return False
    return move.seat == seat.number if isinstance(move, Rolled | Declared | Said) else True


def _take_vacant_seat(context: Context, vacant: list[Seat]) -> None:
    """A name was typed that nobody had used yet. Whoever turns out to bear it takes that seat."""
    table = context.table
    name = table.people.spelling(context.person)
    for seat in vacant:
        is_theirs = seat.fighter.character == context.person
        if (is_theirs or not table.is_fighting(context.person)) and _was_meant(table, seat, name):
            if seat.fighter.name != name:
                beginning.put_in_seat(context, seat, [context.person], name)
            return


def _take_agreed_seats(context: Context) -> None:
    """The roster may have spelt a player's name without its accents, which only their first line shows."""
    table, person = context.table, context.person
    for character in table.people.characters(person)[1:]:
        if (seat := table.seat(character)) and seat.running and person not in seat.fight.people:
            beginning.put_in_seat(context, seat, table.people.players(character))


def _take_place_in_bracket(table: Table, name: str) -> None:
    for bracket in table.between.brackets.values():
        unheard = [each for each in bracket.names if key(each) not in table.people.known.heard]
        if typed := next((each for each in unheard if _is_called(each, name)), None):
            bracket.rename(typed, name)


def _was_meant(table: Table, seat: Seat, name: str) -> bool:
    """A name that was typed in full outranks a longer one that it was taken to be the beginning of."""
    opening, seated = seat.fight.record.opening, seat.fighter.name
    typed = names.words(opening.text) if isinstance(opening, Chat) else frozenset()
    is_lengthened = key(seated).startswith(key(name)) and not names.words(seated) <= typed
    is_anothers = key(seated) != key(name) and table.people.has_spoken(key(seated))
    return (is_lengthened and names.words(name) <= typed) or (_is_called(seated, name) and not is_anothers)


def _is_called(typed: str, name: str) -> bool:
    with suppress(Refusal):
        return names.find(typed, {name: name}, beginnings=False) is not None
    return False


def ask_whose_roll(context: Context, roll: Roll) -> Fight | None:
    """Holds a roll, and asks, if its roller's name is nearly that of a fighter who owes it. It returns their fight."""
    table, bare = context.table, key(roll.who.partition("|")[0].rstrip(_ADDED_TO_A_NICK))
    returned = [seat] if bare != context.person and (seat := table.seat(bare)) and seat.running else []
    vacant = {seat.fighter.name: seat for seat in table.vacant_seats()} if table.vacant else {}
    near = names.nearest(roll.who, vacant, NEAR_A_NAME) or _shortened(roll.who, vacant) if vacant else None
    for seat in returned or ([vacant[near]] if near else []):
        fight, name = seat.fight, seat.fighter.name
        if not matcher.is_owed(table, fight, seat.fighter, roll):
            continue
        action = TakeSeat(fight=fight.id, seat=seat.number, person=roll.who)
        held = [each for request in fight.situation.requests if request.action == action for each in request.held]
        sides = [] if fight.has_real_host else sorted({each.side for each in fight.bout.enemies(seat.fighter)})[:1]
        wish = fight.words.text(phrase("to_roll_for", name=name))
        requests.put(context, fight, Request(event=roll, action=action, wish=wish, sides=sides, held=[*held[:9], roll]))
        context.reply(fight, phrase("ask_if_same", who=roll.who, name=name))
        return fight
    return None


def _shortened(name: str, typed: Iterable[str]) -> str | None:
    """Finds what was typed for a name, as "Lady Thal" is for Thalindra."""
    beginnings = {names.plain(name)[:length] for length in range(SHORTEST_NAME, len(name))}
    return next((each for each in typed if names.words(each) & beginnings), None)


def link_roller(context: Context, chat: Chat) -> None:
    """Where the rules say so, a roller who never speaks is the character who owns up to the roll."""
    table, people, speaker = context.table, context.table.people, context.person
    if not (table.loose.lines or table.vacant) or "(" not in chat.text:
        return
    seat, ruleset = table.running_seat(speaker), table.terms.for_duels
    rules = seat.fight.rules if seat else ruleset.rules if ruleset else None
    text = labels_in_english(chat.text, table.terms.language)
    if not (rules and issubclass(rules, ReadsChat) and rules.owns_a_roll(text)):
        return
    claim = people.known.claims.get(people.main(speaker))
    if claim and claim.assumed and not seat:  # The roller has spoken for their own roll after all.
        people.end_claim(people.main(speaker), forget_sheet=False)
        table.worked_out.clear()
    if people.has_rolled(speaker) or len(people.players(speaker)) > 1 or len(people.characters(speaker)) > 1:
        return
    for roll in reversed(table.loose.rolls):
        roller = key(roll.event.who)
        if clock.between(roll.event, chat) > LAST_WORDS or (seat and roll.event.at < seat.fight.record.opening.at):
            return
        is_unknown = len(people.characters(roller)) == 1 and not people.has_spoken(roller)
        if is_unknown and matcher.opens(table, rules, roll.event):
            people.claim(Claimed(chat.who, roller, by_host=True, assumed=True))
            table.worked_out.clear()
            if seat:
                beginning.put_in_seat(context, seat, [speaker, roller])
                rolls = proposed.rolls_by(context, seat.fight, LAST_WORDS)
                table.loose.remove(rolls)
                proposed.give_rolls(context, seat.fight, [each.event for each in rolls])
            return
