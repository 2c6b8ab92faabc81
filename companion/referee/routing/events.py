"""In an event a host calls for rolls, and whoever answers is in."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

from companion.referee import names
from companion.referee.commands.syntax import Command
from companion.referee.declarations import Call, CallForm
from companion.referee.features import NPCS, PLAYERS, HasRests, HostCalled
from companion.referee.language.calls import HeardCall, read_call
from companion.referee.language.words import Someone
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, declarations, hints, matcher, paused_fights
from companion.referee.routing.context import Context
from companion.referee.ruleset import Rules
from companion.referee.state import permissions, preparing
from companion.referee.state.actions import MakeCall, Newcomer, Rest
from companion.referee.state.fight import Fight
from companion.referee.state.preparing import MOST_FIGHTERS
from companion.referee.state.record import Called, Standing, in_force
from companion.referee.state.table import Seat
from companion.referee.state.terms import Ruleset
from parsers.events import Roll

_TRAILING_NUMBER = re.compile(r"(.*?)\s*(?<!\S)([0-9]{1,6})")


def calls_of(rules: Rules) -> dict[str, CallForm]:
    return dict(rules.CALLS) if issubclass(rules, HostCalled) else {}


def hosted(context: Context) -> list[Fight]:
    """Lists the events in which the speaker may call, the most recently begun first. One of them may be paused."""
    table = context.table
    fights = [*reversed(table.events.values()), paused_fights.of(context, context.person)]
    if permissions.is_real_host(table, context.event):
        fights += [fight for fight in islice(reversed(table.fights.values()), 5) if _is_resumable(context, fight)]
    return [fight for fight in fights if fight and isinstance(fight.bout, HostCalled) and _may_call(context, fight)]


def _is_resumable(context: Context, fight: Fight) -> bool:
    return fight.standing.paused and paused_fights.is_recent(context, fight) and not fight.bout.over


def _may_call(context: Context, fight: Fight) -> bool:
    if permissions.is_host(context.table, context.event, fight):
        return True
    return not (fight.standing.host or fight.record.terms.hosts) and bool(fight.fighters_of(context.person))


def rules_at_hand(context: Context) -> list[Rules]:
    """Lists the rules of the speaker's latest fight and the selected rules, if the speaker could host under them."""
    table, selected = context.table, context.table.terms.selected
    latest = next(table.fights_of(context.person), None)
    is_host = permissions.is_real_host(table, context.event) or (latest and latest.standing.host == context.person)
    return [each.rules for each in (latest, selected) if each] if is_host else []


def _rest_called(context: Context, is_called: Callable[[Ruleset, str, CallForm], bool]) -> Rest | None:
    for rules in rules_at_hand(context):
        ruleset = context.table.terms.rulesets.get(rules.NAME)
        rests = rules.RESTS if issubclass(rules, HasRests) else {}
        if kind := next((name for name, form in rests.items() if ruleset and is_called(ruleset, name, form)), None):
            return Rest(kind=kind, rules=rules.NAME)
    return None


def from_command(context: Context, verb: str, text: str, fights: list[Fight]) -> MakeCall | Rest | None:
    """Reads a command as a call in one of these events, as the call that begins one, or as a rest."""
    for fight in fights:
        if form := calls_of(fight.rules).get(verb):
            return _read(MakeCall(name=verb, fight=fight.id), form, text, fight)
    rules = _rules_begun_by(context, verb)
    if rules is None:
        return _rest_called(context, lambda _, name, __: name == verb)
    return _read(MakeCall(name=verb, rules=rules.NAME), calls_of(rules)[verb], text, None)


def from_words(context: Context, text: str) -> MakeCall | Rest | None:
    """Reads a host's message that is surely a call. Only one of the rules' own phrases begins an event, or a rest."""
    table, selected, lowered = context.table, context.table.terms.selected, text.casefold()

    def by_phrase(ruleset: Ruleset, forms: Mapping[str, CallForm]) -> HeardCall | None:
        has_phrase = any(words.casefold() in lowered for form in forms.values() for words in form.phrases)
        heard = read_call(text, ruleset.language, forms) if has_phrase else None
        return heard if heard and heard.sure else None

    fights = hosted(context)
    for fight in fights:
        if heard := _sure_call(fight, text):
            return _made(heard, fight=fight.id)
    may_begin = selected and not (fights or table.events) and _may_begin(context)
    if selected and may_begin and (heard := by_phrase(selected, calls_of(selected.rules))):
        return _made(heard, rules=selected.rules.NAME)
    return _rest_called(context, lambda ruleset, name, form: bool(by_phrase(ruleset, {name: form})))


def _made(heard: HeardCall, fight: str = "", rules: str = "") -> MakeCall:
    return MakeCall(
        name=heard.name,
        fight=fight,
        rules=rules,
        figures=heard.figures,
        npc=heard.foe,
        skill=heard.skill,
        who=heard.who,
        times=heard.times,
    )


def _sure_call(fight: Fight, text: str) -> HeardCall | None:
    fighters, open_call = fight.bout.fighters, None
    last = next((move.call for move in reversed(in_force(fight.record.moves)) if isinstance(move, Called)), None)
    if last and any(not owed.optional for owed in fight.wait.rolls):
        who = tuple(fighters[seat].name for seat in last.who)
        open_call = HeardCall(name=last.name, skill=last.skill, figures=last.figures, who=who, times=last.times)
    players, foes = list[Someone](), list[Someone]()
    for each in fighters:
        is_foe = each.npc or each.side != PLAYERS
        if each.standing or not is_foe:
            (foes if is_foe else players).append(Someone(each.name, marker=getattr(each.sheet, "marker", "")))
    calls, sides = calls_of(fight.rules), fight.rules.USUAL_DIE
    heard = read_call(text, fight.language, calls, tuple(players), tuple(foes), open_call, sides)
    return heard if heard and heard.sure else None


def _find_figure(figure: str, text: str) -> re.Match[str] | None:
    spelt = re.escape(figure).replace("_", "[ _]")
    return re.search(rf"(?i)(?<!\w){spelt}\s*[:=]?\s*([+-]?[0-9]{{1,6}})(?![0-9])", text)


def _may_begin(context: Context) -> bool:
    table = context.table
    is_free = context.at_console or not table.running_seat(context.person)
    return is_free and permissions.may_organise(table, context.event)


def _rules_begun_by(context: Context, verb: str) -> Rules | None:
    """Anyone may call under the selected rules. Under others, a host or the owner may begin a `check`."""
    table, selected = context.table, context.table.terms.selected
    if selected is None or not _may_begin(context):
        return None
    if verb in calls_of(selected.rules):
        return None if _is_players_verb(context, verb) else selected.rules
    may_choose = permissions.is_owner_or_real_host(table, context.event)
    named = table.terms.rulesets.get(verb) if may_choose else None
    return named.rules if named and verb in calls_of(named.rules) else None


def _is_players_verb(context: Context, verb: str) -> bool:
    """Where an event has an enemy standing, a newcomer's `!attack` says what their roll is for, and is no call."""
    bouts = (fight.bout for fight in context.table.events.values() if not fight.record.terms.setup.entrants)
    fits = any(
        verb in bout.VERBS and any(each.side == NPCS and each.standing for each in bout.fighters) for bout in bouts
    )
    return fits and not permissions.is_real_host(context.table, context.event)


def _read(call: MakeCall, form: CallForm, text: str, fight: Fight | None) -> MakeCall:
    given = {}
    for figure in form.figures:
        if found := _find_figure(figure, text):
            given[figure], text = int(found[1]), text.replace(found[0], " ", 1)
    fighters, text = fight.bout.fighters if fight else [], text.strip(" ,")
    npcs = [fighter for fighter in fighters if fighter.npc or fighter.side != PLAYERS]
    marked = [fighters[seat] for seat in declarations.marked(fight.bout, text)] if fight else []
    is_a_name = any(fighter.character == key(text) for fighter in fighters)  # "Orc 2" is a name.
    if not is_a_name and form.figures and (found := _TRAILING_NUMBER.fullmatch(text)):
        given.setdefault(form.figures[0], int(found[2]))
        text = found[1]
    if marked:
        npc = marked[0].name
    elif form.brings_npc:
        npc = text
    else:
        named = [each.name for each in hints.named_in(text, npcs)]
        npc = named[0] if named else (text and names.match(text, [f.name for f in npcs])) or ""
    return MakeCall(name=call.name, fight=call.fight, rules=call.rules, figures=given, npc=npc)


def make_call(context: Context, action: MakeCall) -> None:
    table = context.table
    fight = table.fights.get(action.fight) or _prepare(context, action)
    context.words = fight.words
    if action.name not in calls_of(fight.rules):
        raise Refusal("no_command", verb=action.name[:20])
    name = names.match(action.npc, [fighter.name for fighter in fight.bout.fighters]) if action.npc else None
    newcomer = table.people.resolve(action.npc) if action.npc and name is None else ""
    if newcomer and (table.is_fighting(key(newcomer)) or table.people.has_rolled(key(newcomer))):
        raise Refusal("no_target", name=newcomer)
    is_new = fight.id not in table.fights
    if is_new:
        beginning.begin(context, fight)
    elif fight.standing.paused:
        paused_fights.go_on(context, fight)
    if newcomer:
        name = beginning.join(context, fight, Newcomer(newcomer, npc=True), NPCS).fighter.name
    npc = fight.bout.named(name).seat if name else None
    who = tuple(fight.bout.named(each).seat for each in action.who)
    call = Call(action.name, dict(action.figures), npc, action.skill, who, action.times)
    try:
        context.play(fight, Called(event=context.event, call=call))
    except Refusal:
        if is_new:
            table.withdraw(fight)
        raise


def _prepare(context: Context, action: MakeCall) -> Fight:
    table = context.table
    if action.rules not in table.terms.rulesets:
        raise Refusal("no_fight")
    standing = Standing(
        declared_by=context.person, host=context.person, by_real_host=permissions.is_real_host(table, context.event)
    )
    return preparing.new_fight(table, context.event, table.terms.rulesets[action.rules], [], {}, standing)


def welcome(context: Context, roll: Roll) -> list[Seat]:
    """Seats a roller who is answering a call."""
    dice = matcher.readings(roll, context.table.game)
    return _seat_in_first(context, lambda bout: any(map(bout.welcomes, dice)))


def welcome_declaration(context: Context, text: str, commands: Sequence[Command]) -> None:
    """Seats a speaker who answers a call by declaring an action, which may need no roll."""

    def declares(bout: HostCalled[Any]) -> bool:
        if (fighter := bout.stand_in()) is None:
            return False
        readings = (declarations.in_brackets(bout, fighter, inside) for inside in declarations.BRACKET.findall(text))
        is_commanded = any(declarations.knows(bout, fighter, command.verb) for command in commands)
        return is_commanded or any(reading and reading.verb for reading in readings)

    _seat_in_first(context, declares)


def _seat_in_first(context: Context, is_answered: Callable[[HostCalled[Any]], bool]) -> list[Seat]:
    """A real host's event, or the owner's, comes before a stranger's."""
    table = context.table
    character = table.people.main(context.person)
    events = [each for each in reversed(table.events.values()) if not permissions.is_host(table, context.event, each)]
    events.sort(key=lambda each: not (each.standing.by_real_host or permissions.is_owner(table, each.standing.host)))
    for fight in events:
        bout = fight.bout
        if isinstance(bout, HostCalled) and is_answered(bout):
            if any(fighter.character == character for fighter in bout.fighters) or len(bout.fighters) >= MOST_FIGHTERS:
                return []
            return [beginning.join(context, fight, Newcomer(table.people.spelling(character)), PLAYERS)]
    return []
