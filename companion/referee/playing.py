"""A fighter's commands."""

import re

from companion.referee import hosting
from companion.referee.commands import Command, Order
from companion.referee.fight import Request
from companion.referee.moves import Move, NeedsHost
from companion.referee.names import key
from companion.referee.refusal import Misworded, Refusal
from companion.referee.table import IDLE, Seat, check_size
from companion.referee.voice import Voice
from parsers.events import Event

_AS = re.compile(r"(?:^|\s)as\s+", re.IGNORECASE)


def act(event: Event, command: Command, voice: Voice) -> None:
    """`!leave`, or one of the ruleset's own commands. `as NAME` says which fighter is meant."""
    table = voice.table
    args, *typed = _AS.split(command.args, maxsplit=1) if "as" in command.args.lower() else (command.args,)
    command = Command(command.verb, args) if typed else command
    seat = _named_seat(event, typed[0], voice) if typed else _own_seat(event, command, voice)
    if seat is None:
        if isinstance(event, Order):
            raise Refusal("which_fighter", names="any fighter")
        return
    fight, name = seat.fight, seat.fighter.name
    move = Move(event.line, event.at, event.who, command.verb, seat.number, args, day=day_of(event))
    try:
        if command.verb not in fight.rules.VERBS and command.verb != "leave":
            raise Refusal("not_in_rules", verb=command.verb, rules=fight.rules.NAME)
        if seat.fighter.left:
            raise Refusal("has_left")
        voice.play(fight, move)
    except NeedsHost:
        request = Request(
            event.who, seat.fighter.side, lambda host, terms: hosting.Host(host, fight, voice).grant(move, terms)
        )
        hosting.ask(event, command, fight, request, voice)
    except Misworded:
        voice.refuse(fight, event, Refusal(f"usage_{command.verb}"), name)
    except Refusal as refusal:
        voice.refuse(fight, event, refusal, name)
    else:
        if not table.people.bond(key(event.who), seat.fighter.character):
            wish = f"{command.verb} {args}".strip()
            voice.override(fight, event, voice.word(fight, "acted_for", name=name, wish=wish))


def day_of(event: Event) -> str:
    """A log with no times is all one day."""
    return "" if event.time is None else event.time[:10] if "T" in event.time else str(event.at // 86400)


def _named_seat(event: Event, typed: str, voice: Voice) -> Seat | None:
    table = voice.table
    if not (fights := table.within_reach(event)):
        return None
    fight = hosting.fight_of(typed, fights)
    fighter = fight.bout.named(typed)
    if not (table.is_host(event, fight) or table.people.bond(key(event.who), fighter.character)):
        raise Refusal("not_yours", name=fighter.name)
    return Seat(fight, fighter.seat)


def _own_seat(event: Event, command: Command, voice: Voice) -> Seat | None:
    seats = [seat for seat in voice.table.seats(key(event.who)) if abs(event.at - seat.fight.last_at) < IDLE]
    if len(seats) > 1:
        main = voice.table.people.main(key(event.who))
        if command.verb == "leave":
            seats = [seat for seat in seats if seat.fighter.character == main] or seats
        else:
            seats = [seat for seat in seats if seat.fight.bout.could(seat.fighter, command)] or seats[-1:]
        seats = [seat for seat in seats if not seat.fight.bout.over] or seats
    if len(seats) > 1:
        raise Refusal("which_fighter", names=", ".join(seat.fighter.name for seat in seats[:6]))
    return seats[0] if seats else None


def status(event: Event, args: str, voice: Voice) -> None:
    if fights := voice.table.within_reach(event):
        own = voice.table.running_seat(event.who)
        fight = hosting.fight_of(args, fights) if args else own.fight if own else hosting.only_one(fights, "status")
        voice.reply(fight, event.line, fight.bout.status())


def join(event: Event, args: str, voice: Voice) -> None:
    """`!join NAME`, or `!join NAME as OTHER` for an NPC or, from a host, for anyone."""
    table, people, person = voice.table, voice.table.people, key(event.who)
    typed, *other = _AS.split(args, maxsplit=1)
    if not typed:
        raise Misworded
    fight = hosting.fight_of(typed, list(table.open.values()))
    friend = fight.bout.named(typed)
    name = people.resolve(other[0]) if other else people.spelling(people.main(person))
    if not (people.bond(person, key(name)) or table.is_host(event, fight)):
        raise Refusal("not_yours", name=name)

    def check() -> None:
        if table.is_fighting(key(name)) or any(f.character == key(name) for f in fight.bout.fighters):
            raise Refusal("already_fighting", name=name)
        check_size(len(fight.bout.fighters) + 1)

    def let_in(allowed: Event, _: str) -> None:
        check()
        entrant = table.entrant(allowed, name, friend.side, fight.rules)
        voice.play(fight, Move(allowed.line, allowed.at, event.who, "join", friend.seat, extra=entrant))
        table.sit(Seat(fight, len(fight.bout.fighters) - 1))
        voice.check_sheets(fight, allowed.line, fight.bout.fighters[-1:])

    check()
    if table.is_host(event, fight):
        let_in(event, "")
    else:
        request = Request(event.who, friend.side, let_in, sides_may_answer=True)
        hosting.ask(event, Command("join", args), fight, request, voice)
