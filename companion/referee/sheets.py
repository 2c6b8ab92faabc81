"""`!sheet`."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from companion.referee import figures, names
from companion.referee.figures import FORM_NAME, Figures
from companion.referee.moves import Move
from companion.referee.names import key
from companion.referee.refusal import Misworded, Refusal
from companion.referee.ruleset import Bout
from companion.referee.table import Seat, Table
from companion.referee.voice import Voice
from parsers.events import Event

Rules = type[Bout[Any]]


def state(event: Event, args: str, voice: Voice) -> None:
    table, people, person = voice.table, voice.table.people, key(event.who)
    name, stated, rulesets = _understand(event, args, table)
    character = key(name)
    seat = table.seat(character) if table.is_fighting(character) else None
    fight, bond = seat.fight if seat else None, people.bond(person, character)
    lasting = bond not in (None, "stand-in") or table.is_host(event)  # the host of one fight has a say only there
    if not (lasting or (fight and table.is_host(event, fight))):
        raise Refusal("not_your_sheet", name=name)
    old = {seat.fight.rules: seat.fighter.sheet} if seat else {r: table.sheet(character, r) for r in rulesets}
    new = _read_for_each(old, stated)
    rules, sheet = next(iter(new.items()))
    if (faults := rules.faults(sheet)) and bond != "npc" and not table.is_host(event, fight):
        text = f"{name}: {' '.join(voice.reason(fault) for fault in faults)}"
        voice.find(fight, "bad-sheet", event.line, name, text)
        return voice.tell(event, text)
    changes = figures.changes(old[rules], sheet)
    if lasting:
        kept = {r.NAME: s for r, s in new.items() if r is rules or bond == "npc" or not r.faults(s)}
        people.stated[character] = people.stated.get(character, {}) | kept
    if seat and _is_locked(seat, changes):
        raise Refusal("sheet_locked" if lasting else "sheet_locked_host", name=name)
    altered = ", ".join(f"{figure} {was} to {now}" for figure, was, now in changes if was != "-")
    if altered and rules.NAME in people.agreed.get(character, ()):
        text = voice.word(None, "roster_changed", who=event.who, name=name, figures=altered)
        voice.find(None, "override", event.line, event.who, text)
    noted = voice.word(None, "sheet_noted", name=name, figures=_shown(changes))
    if not seat:
        return voice.tell(event, noted)
    voice.play(seat.fight, Move(event.line, event.at, event.who, "sheet", seat.number, extra=sheet), echo=noted)
    return voice.check_sheets(seat.fight, event.line, [seat.fighter])


def _shown(changes: list[tuple[str, object, object]]) -> str:
    """As the referee read it, so that a misreading shows before the fight."""
    groups: dict[str, list[str]] = {}
    for figure, _, value in changes:
        *place, last = figure.split(".")
        groups.setdefault("".join(place[-1:]), []).append("described" if last == "description" else f"{last}={value}")
    for name, shown in groups.items():
        groups[name] = [part for part in shown if part != "described"] or shown
    return ", ".join(f"{place} {' '.join(shown)}".strip() for place, shown in groups.items()) or "no change"


def _understand(event: Event, args: str, table: Table) -> tuple[str, Mapping[str, Any], list[Rules]]:
    """Whose sheet it is, its figures, and the rulesets that it may be for, the likeliest first."""
    people, person = table.people, key(event.who)
    rulesets = sorted(table.terms.rulesets.values(), key=lambda rules: rules is not table.selected)
    first, _, rest = args.partition(" ")
    if first.lower() in table.terms.rulesets and not rest.startswith("="):
        rulesets, args = [table.terms.rulesets[first.lower()]], rest
    own = [people.spelling(character) for character in people.characters(person)]
    me = people.spelling(people.main(person))
    typed, stated = figures.pairs(args)
    if stated and "specials:" not in args.lower():
        return (names.match(typed, own) or people.resolve(typed)) if typed else me, stated, rulesets
    form, rules = max(((dict(rules.SHEET.from_text(args)), rules) for rules in rulesets), key=lambda r: len(r[0]))
    typed = form.pop(FORM_NAME, "")
    if not form:
        raise Misworded
    # A form's name is often the character's own, which the log has never heard of.
    known = typed and (people.is_taken(key(typed)) or table.is_fighting(key(typed)))
    return typed if known else names.match(typed, own) or me, form, [rules]


def _is_locked(seat: Seat, changes: list[tuple[str, object, object]]) -> bool:
    late = seat.fight.bout.may_state_late
    return seat.fight.has_roll and not all(late(seat.fighter, figure, was == "-") for figure, was, _ in changes)


def _read_for_each(old: dict[Rules, Figures], stated: Mapping[str, Any]) -> dict[Rules, Figures]:
    """Outside a fight, figures go on every sheet that has a place for them."""
    new = {}
    for rules, had in old.items():
        with suppress(Refusal):
            new[rules] = figures.read(rules.SHEET, stated, had)
    if not new:  # explain it by the sheet that knows most of the keys
        closest = max(old, key=lambda rules: figures.keys_known(rules.SHEET, stated))
        figures.read(closest.SHEET, stated, old[closest])
    return new
