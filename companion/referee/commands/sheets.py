"""These handlers take the figures that someone has stated for a sheet."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from msgspec.structs import replace

from companion.referee import figures
from companion.referee.figures import Figures
from companion.referee.moves import Entrant
from companion.referee.names import key
from companion.referee.phrases import Phrase, Text, listed, phrase, term
from companion.referee.refusal import Misworded, Refusal
from companion.referee.routing import beginning, requests
from companion.referee.routing.context import Context, addressed
from companion.referee.ruleset import Rules
from companion.referee.state import roles
from companion.referee.state.actions import ForgetStatedSheet, SetFigures, StateSheet
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LooseSheet
from companion.referee.state.people import Statement
from companion.referee.state.seating import Seat
from companion.referee.state.table import Table
from companion.referee.state.terms import Ruleset

Changes = list[tuple[str, object, object]]


def likely_rulesets(table: Table, named: str, person: str = "", but: Collection[str] = ()) -> Iterator[Ruleset]:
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
    fight, is_own = seat.fight if seat else None, context.person in people.players(character)
    is_real_host = roles.is_appointed(table, context.event) or (
        roles.is_real_host(table, context.event, fight) and not people.is_known(action.name)
    )
    lasts = is_own or is_real_host  # Otherwise it is only for this fight.
    if not lasts and not _stands_in(context, action, seat):
        return
    old, sheet, entrant, rules = _read(context, action, seat)
    unchecked = is_real_host or entrant.npc or not is_own
    if not unchecked and (faults := rules.faults(replace(entrant, sheet=sheet))):
        reasons = [addressed(action.name, fault.reason) for fault in faults]
        context.find(fight, "bad-sheet", action.name, listed(reasons, "space"))
        context.reply(fight, *reasons)
        return
    if lasts:
        if not people.is_known(action.name):
            people.known.spellings[character] = action.name
        stated_for = rules.NAME if seat else action.rules
        people.state(character, Statement(action.figures, stated_for, unchecked, context.event.fingerprint))
        table.worked_out.clear()
    if not seat and table.loose.lines:
        table.loose.lines.append(LooseSheet(context.event, action.name))
    if seat and not beginning.restate(context, seat, sheet):
        raise Refusal("sheet_locked" if lasts else "sheet_locked_host", name=action.name)
    changes = figures.changes(old, sheet)
    is_about_hp = any(figure in beginning.HP_KEYS for figure, _, _ in changes)
    if not unchecked and is_about_hp and (more := beginning.more_hp(table, character, rules, sheet)):
        context.find(fight, "bad-sheet", action.name, phrase("more_hp", name=action.name, figures=more))
    elif people.agreed_sheet(character, rules):
        _find_change_from_roster(context, fight, action.name, changes)
    _say_what_was_read(context, action, seat, changes)


def _stands_in(context: Context, action: StateSheet, seat: Seat | None) -> bool:
    """Whoever hosts one fight has a say there over a name that nobody plays. It says whether theirs is enough."""
    table, character = context.table, key(action.name)
    is_played = table.people.is_played(character) or table.is_owner(character)
    if seat is None or is_played or roles.role(table, context.event, seat.fight) is not roles.Role.HOST:
        raise context.kept_for_audit(Refusal("not_your_sheet", name=action.name))
    if not roles.needs_owners_word(table, context.event, seat.fight):
        return True
    stated = {figure: str(value) for figure, value in figures.flat(action.figures)}
    wish = " ".join([action.name, *(f"{figure}={value}" for figure, value in stated.items())])
    requests.ask_owner(context, seat.fight, SetFigures(fight=seat.fight.id, seat=seat.number, figures=stated), wish)
    return False


def _find_change_from_roster(context: Context, fight: Fight | None, name: str, changes: Changes) -> None:
    altered = [
        phrase("figure_changed", key=each, was=str(was), now=str(now)) for each, was, now in changes if was != "-"
    ]
    if altered:
        said = phrase("roster_changed", who=context.event.who, name=name, figures=listed(altered))
        context.find(fight, "override", context.event.who, said)


def _say_what_was_read(context: Context, action: StateSheet, seat: Seat | None, changes: Changes) -> None:
    noted: list[Text] = [phrase("sheet_noted", name=action.name, figures=_shown(changes))]
    if action.unread:
        noted.append(phrase("form_unread", words=listed(action.unread, "semicolon")))
    if seat:
        context.reply(seat.fight, *noted, *seat.fight.bout.draft.sentences)
        beginning.check_sheets(context, seat.fight, [seat.fighter])
    else:
        context.reply(None, *noted)


def _read(context: Context, action: StateSheet, seat: Seat | None) -> tuple[Figures, Figures, Entrant, Rules]:
    """Returns the old sheet, the new one, its owner, and the first rules whose sheet has a place for the figures."""
    table, character = context.table, key(action.name)
    if seat:
        context.words, old = seat.fight.words, seat.fighter.sheet
        return old, figures.read(type(old), action.figures, old), seat.fighter.entrant, seat.fight.rules
    tried = []
    for ruleset in likely_rulesets(table, action.rules):
        rules, old = ruleset.rules, table.sheet(character, ruleset.rules)
        tried.append(ruleset)
        with suppress(Refusal):
            sheet, context.words = figures.read(rules.SHEET, action.figures, old), ruleset.words
            entrant = Entrant(action.name, 0, sheet, table.people.is_npc(character), table.kept(character, rules))
            return old, sheet, entrant, rules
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
