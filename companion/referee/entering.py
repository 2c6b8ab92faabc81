"""The commands that come before a fight: who fights, and as whom."""

import re
from typing import Any

from companion.referee import figures, names
from companion.referee.commands import Order
from companion.referee.names import key
from companion.referee.people import Bond
from companion.referee.refusal import Misworded, Refusal
from companion.referee.ruleset import Bout
from companion.referee.table import MOST_FIGHTERS, Seat, Table
from companion.referee.voice import Voice
from parsers.events import Event

_VERSUS = re.compile(r"\s+(?:vs?\.?|versus)\s+", re.IGNORECASE)
_AND = re.compile(r"\s*[,&]\s*(?:and\s+)?|\s+and\s+")


def fight(event: Event, args: str, voice: Voice) -> None:
    table, people, person = voice.table, voice.table.people, key(event.who)
    listed, stated = figures.pairs(args)
    rules, listed = ruleset(event, listed, table)
    typed = [[name for name in _AND.split(side) if name] for side in _VERSUS.split(listed)]
    if len(typed) < 2 or not all(typed):
        raise Misworded
    me = people.spelling(people.main(person))
    sides = [[me if key(name) == "me" else people.resolve(name) for name in side] for side in typed]
    characters = [key(name) for side in sides for name in side]
    if len(set(characters)) < len(characters):
        raise Refusal("named_twice")
    seats = [seat for character in characters if (seat := table.seat(character))]
    replaced = list(dict.fromkeys(seat.fight for seat in seats if _must_go(event, seat, table)))
    new = table.prepare(event, rules, sides, figures.read(rules.OPTIONS, stated, rules.usual_options()))
    if (isinstance(event, Order) or not people.hosts) and not any(
        people.bond(person, c) in ("self", "agreed") for c in characters
    ):
        new.host = person
    new.called_by_host = new.witnessed = table.is_host(event)
    for old in replaced:
        voice.withdraw(old, event.line)
    table.begin(new)
    for number, name in enumerate(name for side in typed for name in side):
        if key(name) not in people.rollers and key(name) != "me":
            table.expect(name, Seat(new, number))
    for army in new.bout.fighters:
        if army.copies and not people.is_taken(army.character):
            people.bind(person, new.setup.entrants[army.seat].name, "npc")
    voice.check_sheets(new, event.line)
    said = [voice.word(new, "called_off", sides=old.title) for old in replaced if old.title != new.title]
    voice.reply(new, event.line, [*said, voice.word(new, "begins", sides=new.title)])


def ruleset(event: Event, listed: str, table: Table) -> tuple[type[Bout[Any]], str]:
    terms = table.terms
    first, _, rest = listed.partition(" ")
    if first.lower() in terms.rulesets and not _VERSUS.match(f" {rest}"):
        return terms.rulesets[first.lower()], rest
    if first.islower() and not _VERSUS.match(f" {rest}") and (near := names.nearest(first, terms.rulesets, 0.75)):
        raise Refusal("did_you_mean", name=first, near=near)
    if (selected := table.selected_for(event)) is None:
        raise Refusal("which_rules", names=", ".join(terms.rulesets)) if _VERSUS.search(listed) else Misworded
    return selected, listed


def _must_go(event: Event, seat: Seat, table: Table) -> bool:
    """Whether this seat's fight is replaced by the speaker's new one. Refuses if it is in the way and must stay."""
    old, person = seat.fight, key(event.who)
    if not seat.running:
        if old.bout.may_reopen(event.at) and not (table.plays_in(person, old) or table.is_host(event, old)):
            raise Refusal("not_settled", name=seat.fighter.name)
        return False
    own = table.plays_in(person, old)
    misspelt = own and not any(table.people.is_taken(f.character) for f in old.bout.fighters if f not in own)
    untouched = not old.second_round_begun if old.guessed else not old.has_roll
    if misspelt and not old.rulings and seat.fighter in own:  # nobody is there to agree to an end
        return True
    if not (untouched and ((own and not old.called_by_host) or table.is_host(event, old))):
        raise Refusal("already_fighting", name=seat.fighter.name)
    return True


def iam(event: Event, args: str, voice: Voice) -> None:
    voice.tell(event, voice.word(None, "plays", who=event.who, names=_claim(event, [args], "self", voice.table)))


def as_(event: Event, args: str, voice: Voice) -> None:
    claimed = _claim(event, _AND.split(args), "npc", voice.table)
    voice.tell(event, voice.word(None, "plays", who=event.who, names=claimed))


def _claim(event: Event, typed: list[str], bond: Bond, table: Table) -> str:
    if not all(typed):
        raise Misworded
    people, person = table.people, key(event.who)
    if len(people.characters(person)) + len(typed) > 10 * MOST_FIGHTERS:
        raise Refusal("too_many", most=10 * MOST_FIGHTERS)
    claims: dict[str, Bond] = {}
    for name in map(names.checked, typed):
        seat = table.seat(key(name)) if table.is_fighting(key(name)) else None
        if not people.is_taken(key(name)) or people.bond(person, key(name)):
            claims[name] = bond
        elif table.is_host(event, seat.fight if seat else None):
            claims[name] = "stand-in" if seat else "agreed"
        else:
            player = people.spelling(people.players(key(name))[-1])
            raise Refusal("name_taken" if key(player) == key(name) else "name_played", name=name, player=player)
    for name, kind in claims.items():
        if people.bond(person, key(name)) not in ("agreed", "stand-in"):
            if kind == "agreed":
                people.end_claims(key(name))
            people.bind(person, name, kind)
    return ", ".join(claims)


def adventure(event: Event, args: str, voice: Voice) -> None:
    table = voice.table
    if not table.may_host(event):
        raise Refusal("hosts_only")
    caller = "" if table.is_host(event) else key(event.who)
    if args.lower() == "end":
        if not table.adventures.pop(caller, None):
            raise Refusal("no_adventure")
    elif args.lower() in ("", "start"):
        table.adventures.setdefault(caller, event.line + 1)
    else:
        raise Misworded
    voice.tell(event, voice.word(None, "adventure_ends" if args.lower() == "end" else "adventure_begins"))
