"""This reads `!sheet`, and the forms that players paste in its place, line by line."""

import re
from collections.abc import Mapping
from typing import Any

from companion.referee import figures, names
from companion.referee.commands.sheets import likely_rulesets
from companion.referee.figures import FORM_NAME, FORM_UNREAD
from companion.referee.names import key
from companion.referee.refusal import Misworded
from companion.referee.routing.context import Context
from companion.referee.ruleset import Rules
from companion.referee.state.actions import StateSheet
from companion.referee.state.clock import MINUTE
from companion.referee.state.people import PastedForm

NEXT_LINE_WITHIN = 3 * MINUTE  # The next line of a form comes within this time.
LONGEST_FORM = 6000
LINES_BEFORE_A_FIGURE = 8  # A form in plain chat keeps this many lines until it shows a figure.
SURE_OF_A_FORM = 3  # With no `!sheet`, this many figures show that some lines are a form.
_FORM_LINE = re.compile(r"\W*(?:[0-9]{1,2}[.)]\s|[A-Za-z][\w /'()]{0,40}(?::|\s-\s|\s[+-]?[0-9]))")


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
    candidates = likely_rulesets(table, named, context.person, but=table.terms.on_shelf)
    readers = [ruleset for ruleset in candidates if has_form(ruleset.rules)]
    best = max(readers, key=lambda ruleset: len(_figures_in(ruleset.rules.SHEET.from_text(text))), default=None)
    if best is None:
        raise Misworded
    form = people.known.forms[context.person] = PastedForm(best.rules.NAME, "", context.event.at, accepted=True)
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
        ruleset = next(likely_rulesets(table, "", context.person)) if seat or table.terms.selected else None
        if ruleset is None or not has_form(ruleset.rules):
            return None
        words = ruleset.rules.SHEET.FORM_WORDS
        if words and words.isdisjoint(re.findall("[a-z]+", text.casefold())):
            return None
        form = forms[context.person] = PastedForm(
            ruleset.rules.NAME, _lines_before(context) if words else "", context.event.at
        )
    action = _add_line(context, form, text, must_add=True)
    if action and not form.accepted:
        form.accepted = len(action.figures) >= SURE_OF_A_FORM
    return action if form.accepted else None


def _lines_before(context: Context) -> str:
    """Returns the lines of a form, such as a weapon's, that came before the first one to show that it is a form."""
    event = context.event
    own = [
        each for each in context.table.earlier_chat(event, event.who.split()[:1], None, False) if each.who == event.who
    ]
    recent = (each.text for each in own[-LINES_BEFORE_A_FIGURE:] if event.at - each.at <= NEXT_LINE_WITHIN)
    return "\n".join(filter(_FORM_LINE.match, recent))


def _form_so_far(context: Context) -> PastedForm | None:
    form = context.table.people.known.forms.get(context.person)
    is_open = form and abs(context.event.at - form.at) <= NEXT_LINE_WITHIN and len(form.text) < LONGEST_FORM
    return form if form and is_open and form.rules in context.table.terms.rulesets else None


def _add_line(context: Context, form: PastedForm, line: str, must_add: bool) -> StateSheet | None:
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
