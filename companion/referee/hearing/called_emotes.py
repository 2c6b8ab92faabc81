"""In a called round, all that a player writes from one call to the next goes with their roll, before it or after."""

from itertools import islice, takewhile

from companion.referee.features import HostCalled
from companion.referee.language.emotes import stated_modifier
from companion.referee.messages import LONGEST_KEPT, Message
from companion.referee.moves import Rolled
from companion.referee.names import key
from companion.referee.routing import hints
from companion.referee.state.fight import Emote, Fight
from companion.referee.state.record import Called
from companion.referee.state.seating import Seat
from companion.referee.state.seen_rolls import SeenRoll
from companion.referee.state.table import Table
from parsers.events import Event


def called_seat(seats: list[Seat]) -> Seat | None:
    """Returns the seat of someone who plays one character, under rules with calls."""
    is_called = len(seats) == 1 and isinstance(seats[0].fight.bout, HostCalled) and not seats[0].fighter.npc
    return seats[0] if is_called else None


def hear(table: Table, seat: Seat, message: Message, earlier: Message | None) -> None:
    """Adds a message to the roll that the player has made or, if they have made none, keeps it for the one to come."""
    rolls, fight = _rolls_in_round(table, seat), seat.fight
    is_counted = any(each.roll.fingerprint in _counted_in_round(seat) for each in rolls)
    is_still_to_roll = any(owed.fighter is seat.fighter for owed in fight.wait.rolls)
    emotes: list[Emote | SeenRoll] = [] if is_counted and is_still_to_roll and not _is_for_two(fight) else [*rolls]
    if is_still_to_roll or not is_counted:
        emotes.append(fight.emotes.setdefault(seat.number, Emote()))
    piece = earlier.whole if earlier and earlier.whole and message.whole.startswith(earlier.whole) else ""
    is_declared = message.is_acted_on and "{" not in message.whole  # A marker says at whom, but not what.
    reading = None if is_declared else hints.hint_in(table, fight, seat.fighter, message.whole)
    for each in emotes:
        is_only_message = each.emote == piece
        each.emote = f"{each.emote.removesuffix(piece).strip()} {message.whole}".strip()[-LONGEST_KEPT:]
        each.hint = None if is_declared else hints.together(None if is_only_message else each.hint, reading)
    for seen in rolls:
        if (modifier := stated_modifier(message.whole, seen.roll.total, fight.language)) is not None:
            seen.modifier = modifier


def give(table: Table, seat: Seat, seen: SeenRoll, message: Message | None) -> None:
    """Gives a roll what was written before it. Unless the roll has counted, that is kept for the next one too."""
    fight = seat.fight
    is_counted = seen.roll.fingerprint in _counted_in_round(seat)
    is_spent = is_counted and not _is_for_two(fight)
    if written := fight.emotes.pop(seat.number, None) if is_spent else fight.emotes.get(seat.number):
        seen.emote, seen.hint = written.emote, written.hint
    elif message and _is_stale(table, fight, message):
        seen.emote, seen.hint = "", None
    elif message and not message.is_acted_on:
        seen.hint = hints.hint_in(table, fight, seat.fighter, message.whole)
    seen.modifier = stated_modifier(seen.emote, seen.roll.total, fight.language)


def _is_for_two(fight: Fight) -> bool:
    """Where two kinds of roll are called for, one emote goes with both."""
    return next((bool(move.call.then) for move in reversed(fight.play.moves) if type(move) is Called), False)


def _is_stale(table: Table, fight: Fight, message: Message) -> bool:
    """Says whether a message from before the call was only talk, or goes with its writer's roll before this one."""
    own = (seen for seen in reversed(table.seen_rolls) if seen.roll.who == message.last.who)
    is_taken = any(seen.emote.endswith(message.whole) for seen in islice(own, 1, 2))
    return not _is_since_call(fight, message.last) and (is_taken or message.last.channel != "emote")


def _is_since_call(fight: Fight, event: Event) -> bool:
    call = next((fight.first_made(move) for move in reversed(fight.play.moves) if type(move) is Called), None)
    began = call.event if call else fight.record.opening
    return (event.at, event.line) > (began.at, began.line)


def _counted_in_round(seat: Seat) -> list[str]:
    """Lists the fingerprints of a fighter's rolls that have counted since the last call, the latest first."""
    moves = takewhile(lambda move: type(move) is not Called, reversed(seat.fight.play.moves))
    return [move.fingerprint for move in moves if type(move) is Rolled and move.seat == seat.number]


def _rolls_in_round(table: Table, seat: Seat) -> list[SeenRoll]:
    """Finds the player's roll that counts in this round, and their latest since the call if that is another."""
    fight, counted = seat.fight, _counted_in_round(seat)[: 2 if _is_for_two(seat.fight) else 1]
    players = fight.players.get(seat.fighter.character, ())
    since = takewhile(lambda seen: _is_since_call(fight, seen.roll), reversed(table.seen_rolls))
    latest = next((seen for seen in since if seen.fight is fight and key(seen.roll.who) in players), None)
    return [seen for seen in table.seen_rolls if seen is latest or seen.roll.fingerprint in counted]
