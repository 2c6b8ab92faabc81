"""In an event a host calls for rolls. This reads a call that is typed as a command, and makes any call."""

import re
from collections.abc import Callable

from companion.referee import names
from companion.referee.declarations import DC, Call, CallForm, form_of
from companion.referee.features import NPCS, PLAYERS, HasRests, HostCalled
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, declaration_reader, hints
from companion.referee.routing.context import Context
from companion.referee.routing.translating import call_named
from companion.referee.ruleset import Rules
from companion.referee.state import preparing, roles
from companion.referee.state.actions import MakeCall, Newcomer, NotACall, Rest, SetUsualFigures
from companion.referee.state.fight import Emote, Fight
from companion.referee.state.record import Arrangement, Called, Joined
from companion.referee.state.roles import Role, role
from companion.referee.state.table import Table
from companion.referee.state.terms import Ruleset

_TRAILING_NUMBER = re.compile(r"(.*?)\s*(?<!\S)([0-9]{1,6})")


def calls_of(rules: Rules) -> dict[str, CallForm]:
    return dict(rules.CALLS) if issubclass(rules, HostCalled) else {}


def hosted(context: Context) -> list[Fight]:
    """Lists the events in which the speaker may call, the most recently begun first."""
    return [fight for fight in reversed(context.table.called_fights.values()) if _may_call(context, fight)]


def _may_call(context: Context, fight: Fight) -> bool:
    """In an event that its own fighters declared, with no host, any of them may call with a command."""
    has_host = fight.arrangement.host or fight.record.terms.hosts
    return role(context.table, context.event, fight) >= (Role.HOST if has_host else Role.FIGHTER)


def rules_at_hand(context: Context) -> list[Rules]:
    """Lists the rules of the speaker's latest fight and the selected rules, if the speaker could host under them."""
    table, selected = context.table, context.table.terms.selected
    latest = next(table.fights_of(context.person), None)
    is_host = roles.is_real_host(table, context.event) or (latest and latest.arrangement.host == context.person)
    return [each.rules for each in (latest, selected) if each] if is_host else []


def rest_called(context: Context, is_called: Callable[[Ruleset, str, CallForm], bool]) -> Rest | None:
    for rules in rules_at_hand(context):
        ruleset = context.table.terms.rulesets.get(rules.NAME)
        rests = rules.RESTS if issubclass(rules, HasRests) else {}
        if kind := next((name for name, form in rests.items() if ruleset and is_called(ruleset, name, form)), None):
            return Rest(kind=kind, rules=rules.NAME)
    return None


def from_command(context: Context, verb: str, text: str, fights: list[Fight]) -> MakeCall | Rest | None:
    """Reads a command as a call in one of these events, as the call that begins one, or as a rest."""
    for fight in fights:
        if form := calls_of(fight.rules).get(name := call_named(verb, calls_of(fight.rules), fight.language)):
            return _read(context.table, MakeCall(name=name, fight=fight.id), form, text, fight)
    if selected := context.table.terms.selected:
        verb = call_named(verb, calls_of(selected.rules), selected.language)
    rules = _rules_begun_by(context, verb)
    if rules is None:
        return rest_called(context, lambda _, name, __: name == verb)
    return _read(context.table, MakeCall(name=verb, rules=rules.NAME), calls_of(rules)[verb], text, None)


def not_a_call(context: Context, fight: Fight, action: NotACall) -> None:
    fight.offered_call = None
    fight.revision += 1


def set_usual_figures(context: Context, fight: Fight, action: SetUsualFigures) -> None:
    context.rearrange(fight, usual_figures=fight.arrangement.usual_figures | action.figures)


def _find_figure(figure: str, text: str) -> re.Match[str] | None:
    spelt = re.escape(figure).replace("_", "[ _]")
    return re.search(rf"(?i)(?<!\w){spelt}\s*[:=]?\s*([+-]?[0-9]{{1,6}})(?![0-9])", text)


def may_begin(context: Context) -> bool:
    table = context.table
    is_free = context.at_console or not table.running_seat(context.person)
    return is_free and role(table, context.event, None) is Role.HOST


def _rules_begun_by(context: Context, verb: str) -> Rules | None:
    """Anyone may call under the selected rules. Under others, a host or the owner may begin a `check`."""
    table, selected = context.table, context.table.terms.selected
    if selected is None or not may_begin(context):
        return None
    if verb in calls_of(selected.rules):
        return None if _is_players_verb(context, verb) else selected.rules
    may_choose = roles.is_real_host(table, context.event)
    named = table.terms.rulesets.get(verb) if may_choose else None
    return named.rules if named and verb in calls_of(named.rules) else None


def _is_players_verb(context: Context, verb: str) -> bool:
    """Where an event has an enemy standing, a newcomer's `!attack` says what their roll is for, and is no call."""
    bouts = (fight.bout for fight in context.table.called_fights.values() if not fight.record.terms.setup.entrants)
    fits = any(
        verb in bout.VERBS and any(each.side == NPCS and each.standing for each in bout.fighters) for bout in bouts
    )
    return fits and not roles.is_appointed(context.table, context.event)


def _read(table: Table, call: MakeCall, form: CallForm, text: str, fight: Fight | None) -> MakeCall:
    given, language = {}, fight.language if fight else table.terms.language
    for figure in form.figures:
        spellings = [figure, *language.words_for(figure)]
        if found := next(filter(None, (_find_figure(each, text) for each in spellings)), None):
            given[figure], text = int(found[1]), text.replace(found[0], " ", 1)
    fighters, text = fight.bout.fighters if fight else [], text.strip(" ,")
    npcs = [fighter for fighter in fighters if fighter.npc or fighter.side != PLAYERS]
    marked = [fighters[seat] for seat in declaration_reader.marked(fight.bout, fight.language, text)] if fight else []
    is_a_name = any(fighter.character == key(text) for fighter in fighters)  # "Orc 2" is a name.
    if not is_a_name and form.figures and (found := _TRAILING_NUMBER.fullmatch(text)):
        given.setdefault(form.figures[0], int(found[2]))
        text = found[1]
    skill = ""
    if marked:
        npc = marked[0].name
    elif form.names_skill and not (text and names.match(text, [each.name for each in fighters])):
        npc, skill = "", text.lower()
    elif form.brings_npc:
        npc = text
    else:
        named = [each.name for each in hints.named_in(table, fight, text, npcs)] if fight else []
        npc = named[0] if named else (text and names.match(text, [f.name for f in npcs])) or ""
    return MakeCall(name=call.name, fight=call.fight, rules=call.rules, figures=given, npc=npc, skill=skill)


def make_call(context: Context, action: MakeCall) -> None:
    table = context.table
    fight = table.fights.get(action.fight) or _prepare(context, action)
    context.words = fight.words
    if not {action.name, action.then or action.name} <= calls_of(fight.rules).keys():
        raise Refusal("no_command", verb=action.name[:20])
    name = _fighter_called(fight, action.npc) if action.npc else None
    newcomer = table.people.npc_named(action.npc) if action.npc and name is None else ""
    if newcomer and (table.is_fighting(key(newcomer)) or table.people.has_rolled(key(newcomer))):
        raise Refusal("no_target", name=newcomer)
    if fight.id not in table.fights:
        _try_call(context, fight.copy(), action, newcomer)
        beginning.begin(context, fight)
    elif fight.situation.paused:
        beginning.go_on(context, fight)
    table.seat_everyone(fight, only_free=True)
    if newcomer:
        name = beginning.join(context, fight, Newcomer(newcomer, npc=True), NPCS).fighter.name
    npc = fight.bout.named(name).seat if name else None
    who = tuple(fight.bout.named(each).seat for each in action.who)
    takes = form_of(calls_of(fight.rules), action.name, action.then).figures
    usual = {figure: value for figure, value in fight.arrangement.usual_figures.items() if figure in takes}
    is_secret = fight.arrangement.secret_dcs and (context.at_console or DC not in action.figures)
    call = Call(action.name, usual | action.figures, npc, action.skill, who, action.times, is_secret, action.then)
    fight.offered_call = None
    context.play(fight, Called(event=context.event, call=call))
    for fighter in fight.wait.awaited() if action.hint else ():
        fight.emotes[fighter.seat] = Emote(f"(( {action.hint} ))", hints.hint_in(table, fight, fighter, action.hint))


def _fighter_called(fight: Fight, typed: str) -> str | None:
    """Only a foe's name can be shortened here, since "Wolf" is a new foe and not the player Wolfgang."""
    everyone = {each.name: each.name for each in fight.bout.fighters}
    foes = [each.name for each in fight.bout.fighters if each.npc or each.side != PLAYERS]
    return names.find(typed, everyone, beginnings=False) or names.match(typed, foes)


def _try_call(context: Context, copy: Fight, action: MakeCall, npc: str) -> None:
    """Makes the first call in a copy of a new event, so that one which the rules refuse begins nothing."""
    if npc:
        entrant = preparing.entrant(context.table, Newcomer(npc, npc=True), NPCS, copy.rules, None)
        copy.make(Joined(event=context.event, entrant=entrant))
    copy.make(Called(event=context.event, call=Call(action.name, dict(action.figures), 0 if npc else None)))


def _prepare(context: Context, action: MakeCall) -> Fight:
    table = context.table
    if action.rules not in table.terms.rulesets:
        raise Refusal("no_fight")
    arrangement = Arrangement(
        declared_by=context.person, host=context.person, by_real_host=roles.is_real_host(table, context.event)
    )
    return preparing.new_fight(table, context.event, table.terms.rulesets[action.rules], [], {}, arrangement)
