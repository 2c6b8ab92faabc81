"""Events in which a host calls for a roll, and whoever answers is in."""

from companion.referee import matcher, names
from companion.referee.commands import Command, Order
from companion.referee.fight import Fight
from companion.referee.moves import Move
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.table import MOST_FIGHTERS, Seat, Table, check_size
from companion.referee.voice import Voice
from parsers.events import Event, Roll

CALLED_ON = 1  # the side of those whom a call names


def call(event: Event, command: Command, voice: Voice) -> bool:
    """False if the command is no call of the speaker's to make."""
    table = voice.table
    fight = _hosted(event, command.verb, table) or _begun(event, command.verb, table)
    if fight is None:
        return False
    typed, newcomer = fight.bout.called_on(command), None
    if typed and not names.match(typed, [fighter.name for fighter in fight.bout.fighters]):
        name = table.people.resolve(typed)
        if table.is_fighting(key(name)) or key(name) in table.people.rollers:
            raise Refusal("no_target", name=name)
        newcomer = table.entrant(event, name, CALLED_ON, fight.rules)
        check_size(len(fight.bout.fighters) + 1)
    move = Move(event.line, event.at, event.who, command.verb, args=command.args, extra=newcomer)
    rulings = fight.play(move)
    if fight.number not in table.fights:
        table.begin(fight)
    if newcomer:
        table.sit(Seat(fight, len(fight.bout.fighters) - 1))
    voice.announce(fight, rulings, by_round=True)
    return True


def welcome(roll: Roll, voice: Voice) -> list[Seat]:
    """Seat a roller who is answering a call."""
    table, dice = voice.table, matcher.dice_of(roll, voice.table.game)
    character = table.people.main(key(roll.who))
    for fight in reversed(table.open.values()) if dice else ():
        if dice and fight.bout.welcomes(dice) and not table.is_host(roll, fight):
            if any(f.character == character for f in fight.bout.fighters) or len(fight.bout.fighters) >= MOST_FIGHTERS:
                return []
            entrant = table.entrant(roll, table.people.spelling(character), 0, fight.rules)
            fight.play(Move(roll.line, roll.at, roll.who, "enter", extra=entrant))
            table.sit(seat := Seat(fight, len(fight.bout.fighters) - 1))
            return [seat]
    return []


def _hosted(event: Event, verb: str, table: Table) -> Fight | None:
    calling = (f for f in table.within_reach(event, running=True) if verb in f.rules.CALLS)
    return next(
        (fight for fight in calling if table.is_host(event, fight) or not (fight.host or table.people.hosts)), None
    )


def _begun(event: Event, verb: str, table: Table) -> Fight | None:
    """Anyone may call under the selected rules. Under others, a host may, with a word that no fighter uses."""
    rulesets, person = table.terms.rulesets.values(), key(event.who)
    if table.running_seat(event.who) or not table.may_host(event):
        return None
    selected = table.selected_for(event)
    rules = selected if selected and verb in selected.CALLS else None
    if not rules and (table.is_host(event) or person == key(table.owner or "")) and selected:
        rules = next(
            (r for r in rulesets if verb in r.CALLS and not any(verb in other.VERBS for other in rulesets)), None
        )
    if not rules or (isinstance(event, Order) and " as " in f" {event.command.args}"):
        return None
    fight = table.prepare(event, rules, [], rules.usual_options())
    fight.host, fight.called_by_host = person, table.is_host(event)
    return fight
