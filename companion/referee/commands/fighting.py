"""These handlers carry out what fighters do."""

from companion.referee.features import HostCalled
from companion.referee.moves import Rolled
from companion.referee.names import key
from companion.referee.output import describing
from companion.referee.phrases import Text, phrase
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, declaring
from companion.referee.routing.context import Context
from companion.referee.state import roles
from companion.referee.state.actions import Declare, DeclareInWords, Join, Leave, SayWhatWasMeant, ShowStatus, TakeSeat
from companion.referee.state.fight import Fight
from companion.referee.state.people import Claimed
from companion.referee.state.record import Called, Left
from companion.referee.state.seating import Seat
from parsers.events import Roll


def declare_in_words(context: Context, fight: Fight, action: DeclareInWords) -> None:
    seat, (verb, _, text) = Seat(fight, fight.play.fighter(action.seat).seat), action.text.strip(" !()").partition(" ")
    reader = declaring.reader(context, seat)
    declaration = reader.in_brackets(f"{verb} {text}") or reader.after_verb(verb.lower(), text)
    declaring.declare(context, fight, Declare(fight=fight.id, seat=action.seat, declaration=declaration))


def leave(context: Context, fight: Fight, action: Leave) -> None:
    if fight.play.fighter(action.seat).left:
        raise Refusal("has_left")
    move = Left(event=context.event, seat=action.seat, strikes=_passer_bys_rolls(context, fight, action.seat))
    if move.strikes:
        context.corrected(fight, fight.correct(move), phrase("leaves", name=fight.play.fighter(action.seat).name))
    else:
        context.play(fight, move)
    own = [each.event for each in fight.play.moves if isinstance(each, Rolled) and each.seat == action.seat]
    if any(isinstance(roll, Roll) and roll.namesake for roll in own) and not context.table.people.has_realm(
        context.person
    ):
        context.override(fight, phrase("namesake_left", name=context.event.who))


def _passer_bys_rolls(context: Context, fight: Fight, seat: int) -> tuple[int, ...]:
    """Whoever walked into an event in this very round, and is put out by its host, takes their rolls with them."""
    is_open = isinstance(fight.bout, HostCalled) and not fight.setup.entrants
    if not is_open or fight.play.fighter(seat) in fight.fighters_of(context.person):
        return ()
    called = max((move.serial for move in fight.play.moves if isinstance(move, Called)), default=0)
    rolls = tuple(move.serial for move in fight.play.moves if isinstance(move, Rolled) and move.seat == seat)
    return rolls if all(serial > called for serial in rolls) else ()


def join(context: Context, fight: Fight, action: Join) -> Text | None:
    """Brings someone in. Whoever may do that has been settled by now."""
    newcomer, friend = action.newcomer, fight.play.fighter(action.friend)
    if newcomer.npc:
        roller = key(action.roller) if action.roller else context.person
        context.table.people.claim(Claimed(newcomer.name, roller, npc=True, by_host=context.at_console))
    beginning.join(context, fight, newcomer, friend.side, friend.seat)
    return phrase("joins", name=newcomer.name, friend=friend.name) if context.at_console else None


def take_seat(context: Context, fight: Fight, action: TakeSeat) -> Text:
    """Someone who has come back under another nick is known by that too. So is anyone whose name was mistyped."""
    seat, people = Seat(fight, fight.play.fighter(action.seat).seat), context.table.people
    said = phrase("plays", who=action.person, names=seat.fighter.name)
    if people.has_rolled(seat.fighter.character):
        people.known.nicks[key(action.person)] = seat.fighter.character
    else:
        if not people.is_known(seat.fighter.name):
            people.known.other_names[seat.fighter.name] = key(action.person)
        beginning.put_in_seat(context, seat, [key(action.person)], action.person)
    context.reply(fight, said)
    answered = [request for request in fight.situation.requests if request.action == action]
    fight.situation.requests = [request for request in fight.situation.requests if request not in answered]
    for roll in [roll for request in answered for roll in request.held]:
        declaring.give_roll(context.at(roll), roll, [seat])
    return said


def show_status(context: Context, fight: Fight, action: ShowStatus) -> None:
    context.reply(fight, *describing.status(fight))


def record_acting_for(
    context: Context, fight: Fight, action: Declare | DeclareInWords | SayWhatWasMeant | Leave
) -> None:
    """Puts on the record that a host has acted for a fighter whom they do not play."""
    fighter = fight.play.fighter(action.seat)
    if fighter in fight.fighters_of(context.person):
        return
    if isinstance(action, Declare | SayWhatWasMeant):
        wish = describing.typed(fight, action.declaration) if action.declaration else "roll"
    else:
        wish = action.text if isinstance(action, DeclareInWords) else "leave"
    names_a_target = isinstance(action, Declare) and not action.declaration.verb and isinstance(fight.bout, HostCalled)
    is_routine = fighter.npc or names_a_target or isinstance(action, SayWhatWasMeant)
    is_real_host = roles.is_real_host(context.table, context.event, fight)
    context.override(fight, phrase("acted_for", name=fighter.name, wish=wish), routine=is_routine and is_real_host)
