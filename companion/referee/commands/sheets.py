"""This reads and carries out `!sheet`, and the forms that players paste in its place."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from companion.referee import figures, names
from companion.referee.figures import FORM_NAME, FORM_UNREAD, Figures
from companion.referee.moves import Entrant
from companion.referee.names import key
from companion.referee.phrases import Phrase, Text, listed, phrase, term
from companion.referee.refusal import Misworded, Refusal
from companion.referee.routing import beginning, requests
from companion.referee.routing.context import Context, addressed
from companion.referee.ruleset import Rules
from companion.referee.state import roles
from companion.referee.state.actions import ForgetStatedSheet, SetFigures, StateSheet
from companion.referee.state.clock import MINUTE
from companion.referee.state.loose import LooseSheet
from companion.referee.state.people import Form, Statement
from companion.referee.state.seating import Seat
from companion.referee.state.table import Table
from companion.referee.state.terms import Ruleset

NEXT_LINE_WITHIN = 3 * MINUTE  # The next line of a form comes within this time.
LONGEST_FORM = 6000
LINES_BEFORE_A_FIGURE = 8  # A form in plain chat keeps this many lines until it shows a figure.
SURE_OF_A_FORM = 3  # With no `!sheet`, this many figures show that some lines are a form.
_FORM_LINE = re.compile(r"\W*(?:[0-9]{1,2}[.)]\s|[A-Za-z][\w /'()]{0,40}(?::|\s-\s|\s[+-]?[0-9]))")
Changes = list[tuple[str, object, object]]


def has_form(rules: Rules) -> bool:
    return "from_text" in vars(rules.SHEET)


def parse(context: Context, text: str) -> StateSheet:
    table, people = context.table, context.table.people
    first, _, rest = text.partition(" ")
    named = first.lower() if first.lower() in table.terms.rulesets and not rest.startswith("=") else ""
    text = rest if named else text
    typed, stated = figures.pairs(text)
    if stated and "specials:" not in text.lower():
        own = [people.spelling(character) for character in people.characters(context.person)]
        name = (names.match(typed, own) or people.character_named(typed)) if typed else _own_name(context)
        return StateSheet(name=name, figures=stated, rules=named)
    if ((form := _form_so_far(context)) and named in ("", form.rules)) and (
        action := _add_line(context, form, text, must_add=False)
    ):
        form.accepted = True
        return action
    candidates = _rulesets(table, named, context.person, but=table.terms.on_shelf)
    readers = [ruleset for ruleset in candidates if has_form(ruleset.rules)]
    best = max(readers, key=lambda ruleset: len(_figures_in(ruleset.rules.SHEET.from_text(text))), default=None)
    if best is None:
        raise Misworded
    form = people.known.forms[context.person] = Form(best.rules.NAME, "", context.event.at, accepted=True)
    if action := _add_line(context, form, text, must_add=True):
        return action
    raise Misworded


def from_plain_chat(context: Context, text: str) -> StateSheet | None:
    """Reads a line of chat as a line of a form, if it looks like one and adds a figure."""
    table, forms = context.table, context.table.people.known.forms
    for person in [each for each, form in forms.items() if abs(context.event.at - form.at) > NEXT_LINE_WITHIN]:
        del forms[person]
    seat = table.running_seat(context.person)
    if not _FORM_LINE.match(text) or (seat and seat.fight.has_roll and not seat.fight.play.missing_sheets):
        return None
    form = _form_so_far(context)
    if form is None:
        ruleset = next(_rulesets(table, "", context.person)) if seat or table.terms.selected else None
        if ruleset is None or not has_form(ruleset.rules):
            return None
        words = ruleset.rules.SHEET.FORM_WORDS
        if words and words.isdisjoint(re.findall("[a-z]+", text.casefold())):
            return None
        form = forms[context.person] = Form(
            ruleset.rules.NAME, _lines_before(context) if words else "", context.event.at
        )
    action = _add_line(context, form, text, must_add=True)
    if action and not form.accepted:
        form.accepted = len(action.figures) >= SURE_OF_A_FORM
    return action if form.accepted else None


def _lines_before(context: Context) -> str:
    """Returns the lines of a form, such as a weapon's, that came before the first one to show that it is a form."""
    event = context.event
    own = [each for each in context.table.earlier_chat(event, event.who.split()[:1], None) if each.who == event.who]
    recent = (each.text for each in own[-LINES_BEFORE_A_FIGURE:] if event.at - each.at <= NEXT_LINE_WITHIN)
    return "\n".join(filter(_FORM_LINE.match, recent))


def _form_so_far(context: Context) -> Form | None:
    form = context.table.people.known.forms.get(context.person)
    is_open = form and abs(context.event.at - form.at) <= NEXT_LINE_WITHIN and len(form.text) < LONGEST_FORM
    return form if form and is_open and form.rules in context.table.terms.rulesets else None


def _add_line(context: Context, form: Form, line: str, must_add: bool) -> StateSheet | None:
    """Adds a line to a form, and returns the statement of all of it, unless the line has added nothing."""
    table, kind = context.table, context.table.terms.rulesets[form.rules].rules.SHEET
    before = kind.from_text(form.text) if form.text else {}
    form.text, form.at = f"{form.text}\n{line}".strip(), context.event.at
    read = kind.from_text(form.text)
    if not (read or form.accepted):  # It may be small talk, all of which would be read again with each new line.
        form.text = "\n".join(form.text.split("\n")[-LINES_BEFORE_A_FIGURE:])
    stated = _figures_in(read)
    told = before.get(FORM_UNREAD, ()) if form.accepted else ()
    unread = [words for words in read.get(FORM_UNREAD, ()) if words not in told]
    if not stated or (must_add and stated == _figures_in(before) and not unread):
        return None
    # A form's name is often the character's own, which the log has never heard of.
    typed, own = read.get(FORM_NAME, ""), map(table.people.spelling, table.people.characters(context.person))
    is_known = typed and (table.people.is_played(key(typed)) or table.is_fighting(key(typed)))
    name = typed if is_known else (typed and names.match(typed, own)) or _own_name(context)
    return StateSheet(name=name, figures=stated, rules=form.rules, unread=tuple(unread))


def _figures_in(form: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in form.items() if name not in (FORM_NAME, FORM_UNREAD)}


def _own_name(context: Context) -> str:
    people = context.table.people
    return people.spelling(people.main(context.person))


def _rulesets(table: Table, named: str, person: str = "", but: Collection[str] = ()) -> Iterator[Ruleset]:
    """Gives the rulesets that a sheet may be for, the likeliest first."""
    if named:
        yield table.terms.rulesets[named]
        return
    seat = table.running_seat(person)
    likeliest = [seat.fight.rules.NAME if seat else None, table.terms.rules]
    for name in dict.fromkeys([*likeliest, *table.terms.rulesets]):
        if name and name in table.terms.rulesets and name not in but:
            yield table.terms.rulesets[name]


def state_sheet(context: Context, action: StateSheet) -> None:
    table, people, character = context.table, context.table.people, key(action.name)
    seat = table.seat(character) if table.is_fighting(character) else None
    fight = seat.fight if seat else None
    is_own, is_real_host = context.person in people.players(character), roles.is_appointed(table, context.event)
    is_real_host |= roles.is_real_host(table, context.event, fight) and not people.is_known(action.name)
    # Whoever merely hosts one fight has a say only there, and only over someone whom no one else plays.
    hosts_it = fight is not None and roles.role(table, context.event, fight) is roles.Role.HOST
    may_stand_in = hosts_it and not (people.is_played(character) or table.is_owner(character))
    if not (is_own or is_real_host or may_stand_in):
        raise Refusal("not_your_sheet", name=action.name)
    if seat and not (is_own or is_real_host) and roles.needs_owners_word(table, context.event, seat.fight):
        stated = {figure: str(value) for figure, value in figures.flat(action.figures)}
        wish = " ".join([action.name, *(f"{figure}={value}" for figure, value in stated.items())])
        requests.ask_owner(context, seat.fight, SetFigures(fight=seat.fight.id, seat=seat.number, figures=stated), wish)
        return
    old, sheet, entrant, rules_name = _read(context, action, seat)
    unchecked = is_real_host or entrant.npc or (hosts_it and not is_own)
    rules = fight.rules if fight else table.terms.rulesets[rules_name].rules
    if not unchecked and (faults := rules.faults(replace(entrant, sheet=sheet))):
        reasons = [addressed(action.name, fault.reason) for fault in faults]
        context.find(fight, "bad-sheet", action.name, listed(reasons, "space"))
        context.reply(fight, *reasons)
        return
    changes, lasts = figures.changes(old, sheet), is_own or is_real_host
    if lasts:
        if character not in people.known.heard and not people.is_known(action.name):
            people.known.spellings[character] = action.name
        stated_for = rules.NAME if seat else action.rules
        people.state(character, Statement(action.figures, stated_for, unchecked, context.event.fingerprint))
        table.worked_out.clear()
    if not seat and table.loose.lines:
        table.loose.lines.append(LooseSheet(context.event, action.name))
    if seat and not beginning.restate(context, seat, sheet):
        raise Refusal("sheet_locked" if lasts else "sheet_locked_host", name=action.name)
    altered = [phrase("figure_changed", key=k, was=str(was), now=str(now)) for k, was, now in changes if was != "-"]
    is_about_hp = any(figure in beginning.HP_KEYS for figure, _, _ in changes)
    if not unchecked and is_about_hp and (more := beginning.more_hp(table, character, rules, sheet)):
        context.find(fight, "bad-sheet", action.name, phrase("more_hp", name=action.name, figures=more))
    elif altered and people.agreed_sheet(character, rules):
        said = phrase("roster_changed", who=context.event.who, name=action.name, figures=listed(altered))
        context.find(fight, "override", context.event.who, said)
    noted: list[Text] = [phrase("sheet_noted", name=action.name, figures=_shown(changes))]
    if action.unread:
        noted.append(phrase("form_unread", words=listed(action.unread, "semicolon")))
    if seat:
        context.reply(seat.fight, *noted, *seat.fight.bout.draft.sentences)
        beginning.check_sheets(context, seat.fight, [seat.fighter])
    else:
        context.reply(None, *noted)


def _read(context: Context, action: StateSheet, seat: Seat | None) -> tuple[Figures, Figures, Entrant, str]:
    """Returns the old sheet, the new one, its owner, and the first rules whose sheet has a place for the figures."""
    table, character = context.table, key(action.name)
    if seat:
        context.words, old = seat.fight.words, seat.fighter.sheet
        return old, figures.read(type(old), action.figures, old), seat.fighter.entrant, seat.fight.rules.NAME
    tried = []
    for ruleset in _rulesets(table, action.rules):
        rules, old = ruleset.rules, table.sheet(character, ruleset.rules)
        tried.append(ruleset)
        with suppress(Refusal):
            sheet, context.words = figures.read(rules.SHEET, action.figures, old), ruleset.words
            entrant = Entrant(action.name, 0, sheet, table.people.is_npc(character), table.kept(character, rules))
            return old, sheet, entrant, rules.NAME
    closest = max(tried, key=lambda ruleset: figures.keys_known(ruleset.rules.SHEET, action.figures))
    context.words = closest.words
    figures.read(closest.rules.SHEET, action.figures, table.sheet(character, closest.rules))
    raise Misworded


def _shown(changes: Changes) -> Text:
    """Shows the figures as the referee read them, so that a misreading is seen before the fight."""
    groups: dict[str, list[Text]] = {}
    for figure, _, value in changes:
        *place, last = figure.split(".")
        shown = groups.setdefault("".join(place[-1:]), [])
        if last != "description":
            shown.append(phrase("stated_figure", key=last, value=term(str(value))))
    parts = [
        listed([*filter(None, [name]), *(shown or [Phrase("only_described")])], "space")
        for name, shown in groups.items()
    ]
    return listed(parts) if parts else Phrase("nothing_changed")


def forget_stated_sheet(context: Context, action: ForgetStatedSheet) -> None:
    statements = context.table.people.known.statements
    kept = [each for each in statements.pop(key(action.name), ()) if each.rules not in ("", action.rules)]
    if kept:
        statements[key(action.name)] = kept
