"""The commands that come before a fight: who fights, as whom, and with what sheet."""

import re
from contextlib import suppress
from typing import Any

from companion.referee import figures, names
from companion.referee.fight import Fight
from companion.referee.figures import Figures
from companion.referee.names import key
from companion.referee.people import Bond
from companion.referee.refusal import Misworded, Refusal
from companion.referee.ruleset import Bout, Move
from companion.referee.table import MOST_FIGHTERS, Seat, Table
from companion.referee.voice import Voice
from parsers.events import Event

_VERSUS = re.compile(r"\s+(?:vs?\.?|versus)\s+", re.IGNORECASE)
_AND = re.compile(r"\s*[,&]\s*(?:and\s+)?|\s+and\s+")


def fight(event: Event, args: str, voice: Voice) -> None:
    table, people, person = voice.table, voice.table.people, key(event.who)
    listed, stated = figures.pairs(args)
    rules, listed = _ruleset(listed, table)
    typed = [[name for name in _AND.split(side) if name] for side in _VERSUS.split(listed)]
    if len(typed) < 2 or not all(typed):
        raise Misworded
    me = people.spelling(people.main(person))
    sides = [[me if key(name) == "me" else people.resolve(name) for name in side] for side in typed]
    characters = [key(name) for side in sides for name in side]
    if len(set(characters)) < len(characters):
        raise Refusal("named_twice")
    replaced = {_replaceable(event, character, table) for character in characters if table.is_fighting(character)}
    try:
        new = table.prepare(event, rules, sides, figures.read(rules.OPTIONS, stated))
    except Refusal as refusal:
        return voice.tell(event, f"{event.who}: {_worded(refusal, rules, table)}")
    if not people.hosts and not any(people.bond(person, c) in ("self", "agreed") for c in characters):
        new.host = person
    new.called_by_host = table.is_host(event)
    for old in replaced:
        voice.withdraw(old, event.line)
    table.begin(new)
    for number, name in enumerate(name for side in typed for name in side):
        if key(name) not in people.rollers and key(name) != "me":
            table.expect(name, Seat(new, number))
    voice.check_sheets(new, event.line)
    return voice.reply(new, event.line, [voice.word(new, "begins", sides=" vs ".join(map(", ".join, sides)))])


def _ruleset(listed: str, table: Table) -> tuple[type[Bout[Any]], str]:
    terms = table.terms
    first, _, rest = listed.partition(" ")
    if first.lower() in terms.rulesets and not _VERSUS.match(f" {rest}"):
        return terms.rulesets[first.lower()], rest
    if not _VERSUS.match(f" {rest}") and (near := names.nearest(first, terms.rulesets, 0.75)):
        raise Refusal("did_you_mean", name=first, near=near)
    if terms.rules is None:
        raise Refusal("which_rules", names=", ".join(terms.rulesets)) if _VERSUS.search(listed) else Misworded
    return terms.rulesets[terms.rules], listed


def _replaceable(event: Event, character: str, table: Table) -> Fight:
    """The character's running fight, if this speaker may put a new one in its place."""
    seat = table.seat(character)
    assert seat
    old = seat.fight
    untouched = not old.second_round_begun if old.guessed else not old.has_roll
    theirs = bool(table.plays_in(key(event.who), old)) and not old.called_by_host
    if not (untouched and (theirs or table.is_host(event, old))):
        raise Refusal("already_fighting", name=seat.fighter.name)
    return old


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
            raise Refusal("name_taken", name=name)
    for name, kind in claims.items():
        if people.bond(person, key(name)) not in ("agreed", "stand-in"):
            people.bind(person, name, kind)
    return ", ".join(claims)


def sheet(event: Event, args: str, voice: Voice) -> None:
    table, people, person = voice.table, voice.table.people, key(event.who)
    typed, stated = figures.pairs(args)
    if not stated:
        raise Misworded
    own = map(people.spelling, people.characters(person))
    name = (names.match(typed, own) or people.resolve(typed)) if typed else people.spelling(people.main(person))
    character = key(name)
    seat = table.seat(character) if table.is_fighting(character) else None
    # The host of one fight has a say in that fight only.
    lasting = people.bond(person, character) not in (None, "stand-in") or table.is_host(event)
    if not (lasting or (seat and table.is_host(event, seat.fight))):
        raise Refusal("not_your_sheet", name=name)
    selected_first = sorted(table.terms.rulesets.values(), key=lambda rules: table.terms.rules != rules.NAME)
    rulesets = [seat.fight.rules] if seat else selected_first
    old = {rules: seat.fighter.sheet if seat else table.sheet(character, rules) for rules in rulesets}
    new = _read_for_each(old, stated)
    rules, first = next(iter(new.items()))
    if (faults := rules.faults(first)) and not table.is_host(event, seat.fight if seat else None):
        text = f"{name}: {' '.join(_worded(fault, rules, table) for fault in faults)}"
        voice.find(seat.fight if seat else None, "bad-sheet", event.line, name, text)
        return voice.tell(event, text)
    if lasting:
        people.sheets |= {(character, r.NAME): s for r, s in new.items() if r is rules or not r.faults(s)}
    if not seat:
        shown = " ".join(f"{figure}={value}" for figure, _, value in figures.changes(old[rules], first))
        return voice.tell(event, voice.word(None, "sheet_noted", name=name, figures=shown or "-"))
    if seat.fight.has_roll and not seat.fight.bout.accepts_late(seat.fighter, first):
        raise Refusal("sheet_locked" if lasting else "sheet_locked_host", name=name)
    return voice.play(seat.fight, Move(event.line, event.at, event.who, "sheet", seat.number, extra=first))


def _read_for_each(old: dict[type[Bout[Any]], Figures], stated: dict[str, str]) -> dict[type[Bout[Any]], Figures]:
    """Outside a fight, figures go on every sheet that has a place for them."""
    new = {}
    for rules, had in old.items():
        with suppress(Refusal):
            new[rules] = figures.read(rules.SHEET, stated, had)
    if not new:  # explain it by the sheet that knows most of the keys
        closest = max(old, key=lambda rules: figures.keys_known(rules.SHEET, stated))
        figures.read(closest.SHEET, stated, old[closest])
    return new


def _worded(refusal: Refusal, rules: type[Bout[Any]], table: Table) -> str:
    return table.terms.wording[rules.NAME][refusal.key].format_map(refusal.fields)


def adventure(event: Event, args: str, voice: Voice) -> None:
    table = voice.table
    if table.people.hosts and not table.is_host(event):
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
