"""In an event a host calls for rolls, and whoever answers is in."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.referee import names
from companion.referee.declarations import DC, Call, CallForm, form_of
from companion.referee.features import NPCS, PLAYERS, HasRests, HostCalled
from companion.referee.language.calls import HeardCall, read_call
from companion.referee.moves import Dice
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, declarations, hints, matcher
from companion.referee.routing.context import Context
from companion.referee.routing.translating import call_named
from companion.referee.ruleset import Rules
from companion.referee.state import clock, preparing, roles
from companion.referee.state.actions import ChangeCall, MakeCall, Newcomer, NotACall, Rest, SetUsualFigures
from companion.referee.state.fight import Emote, Fight, OfferedCall
from companion.referee.state.preparing import MOST_FIGHTERS
from companion.referee.state.record import Called, Joined, Left, Standing
from companion.referee.state.roles import Role, role
from companion.referee.state.seating import Seat
from companion.referee.state.table import LAST_WORDS, Table
from companion.referee.state.terms import Ruleset
from companion.referee.syntax import Command
from parsers.events import Roll

_TRAILING_NUMBER = re.compile(r"(.*?)\s*(?<!\S)([0-9]{1,6})")


def calls_of(rules: Rules) -> dict[str, CallForm]:
    return dict(rules.CALLS) if issubclass(rules, HostCalled) else {}


def hosted(context: Context) -> list[Fight]:
    """Lists the events in which the speaker may call, the most recently begun first."""
    return [fight for fight in reversed(context.table.events.values()) if _may_call(context, fight)]


def _may_call(context: Context, fight: Fight) -> bool:
    """In an event that its own fighters declared, with no host, any of them may call with a command."""
    has_host = fight.standing.host or fight.record.terms.hosts
    return role(context.table, context.event, fight) >= (Role.HOST if has_host else Role.FIGHTER)


def rules_at_hand(context: Context) -> list[Rules]:
    """Lists the rules of the speaker's latest fight and the selected rules, if the speaker could host under them."""
    table, selected = context.table, context.table.terms.selected
    latest = next(table.fights_of(context.person), None)
    is_host = roles.is_real_host(table, context.event) or (latest and latest.standing.host == context.person)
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
        if form := calls_of(fight.rules).get(name := call_named(verb, calls_of(fight.rules), fight.language)):
            return _read(context.table, MakeCall(name=name, fight=fight.id), form, text, fight)
    if selected := context.table.terms.selected:
        verb = call_named(verb, calls_of(selected.rules), selected.language)
    rules = _rules_begun_by(context, verb)
    if rules is None:
        return _rest_called(context, lambda _, name, __: name == verb)
    return _read(context.table, MakeCall(name=verb, rules=rules.NAME), calls_of(rules)[verb], text, None)


def from_words(context: Context, text: str) -> MakeCall | Rest | None:
    """Reads a host's message that is surely a call. Nobody becomes a host by plain words."""
    table, selected = context.table, context.table.terms.selected

    def sure(ruleset: Ruleset, forms: Mapping[str, CallForm]) -> HeardCall | None:
        has_a_cue = any(cue.casefold() in text.casefold() for cue in cues_of(ruleset, forms))
        heard = read_call(text, ruleset.language, forms, sides=ruleset.rules.USUAL_DIE) if has_a_cue else None
        return heard if heard and heard.sure else None

    fights = [fight for fight in hosted(context) if role(table, context.event, fight) is Role.HOST]
    for fight in fights:
        if heard := _heard_in(table, fight, text):
            earlier = fight.offered_call
            is_its_beginning = (
                earlier and earlier.likely and earlier.is_open_at(context.event.at) and not earlier.unread
            )
            earlier = earlier if is_its_beginning else None
            heard = _weighed(heard, fight, earlier) if heard.sure else heard
            if heard.sure:
                return _made(heard, text, fight=fight.id)
            if heard.likely or not earlier:
                _offer(context, fight, heard, text)
    could_begin = selected and roles.is_real_host(table, context.event) and (fights or _may_begin(context))
    if selected and could_begin and (heard := sure(selected, calls_of(selected.rules))):
        if not fights:
            return _made(heard, text, rules=selected.rules.NAME)
        context.note(fights[0])  # An audit would otherwise take this reminder for the start of another event.
    return _rest_called(context, lambda ruleset, name, form: bool(form.phrases and sure(ruleset, {name: form})))


def cues_of(ruleset: Ruleset, forms: Mapping[str, CallForm]) -> list[str]:
    """Lists some words, one of which is in any plain words that begin an event or call a rest."""
    checks = (word.removesuffix("*") for word in ruleset.language.hears.kinds["check"])
    phrases = [phrase for form in forms.values() for phrase in form.phrases]
    return [*phrases, *ruleset.language.words_for_roll, *checks] if forms else []


def _weighed(heard: HeardCall, fight: Fight, earlier: OfferedCall | None) -> HeardCall:
    """A call is only offered if it lacks a foe or a figure of the line before, or if it cuts others' round short."""
    form, given = form_of(calls_of(fight.rules), heard.name, heard.then), earlier.call.figures if earlier else {}
    said_before = {name: value for name, value in given.items() if name in form.figures}
    lacks_foe = form.needs_npc and not any(each.side != PLAYERS and each.standing for each in fight.bout.fighters)
    awaited = {owed.fighter.name for owed in fight.wait.rolls if not (owed.optional or owed.fighter.npc)}
    is_on_the_side = heard.who and not heard.moves_on and awaited - set(heard.who)
    if is_on_the_side or lacks_foe or said_before.keys() - heard.figures.keys():
        return replace(heard, sure=False, likely=True, figures=said_before | heard.figures)
    return heard


def _made(heard: HeardCall, text: str, **where: str) -> MakeCall:
    return replace(msgspec.convert(heard, MakeCall, from_attributes=True), hint=text if heard.helps else "", **where)


def _offer(context: Context, fight: Fight, heard: HeardCall, text: str) -> None:
    """Where the host did not say what to roll for, the first call that takes their figures is the likeliest."""
    calls = calls_of(fight.rules)
    fitting = [name for name, form in calls.items() if heard.figures.keys() <= set(form.figures)]
    last = next(
        (move for move in fight.calls()[-1:] if heard.amends and (heard.name or move.call.name) in fitting), None
    )
    name = heard.name or (last.call.name if last else next(iter(fitting or calls)))
    figures = {
        figure: value for figure, value in heard.figures.items() if figure in form_of(calls, name, heard.then).figures
    }
    call = replace(_made(heard, text, fight=fight.id), name=name, figures=figures)
    terms = fight.language.terms
    details = [terms.get(name, name), terms.get(call.then, call.then), call.skill, *call.who, call.npc]
    details += [f"{terms.get(figure, figure)} {value}" for figure, value in figures.items()]
    details += [f"×{call.times}"] if call.times > 1 else []
    described = ", ".join(detail.replace("_", " ") for detail in details if detail)
    change = _change_to(last, fight, call) if last else None
    call = replace(call, since=(context.event.at, context.event.line))
    fight.offered_call = OfferedCall(call, described, heard.unread, context.event.at, change, heard.likely)
    fight.revision += 1


def _change_to(last: Called, fight: Fight, meant: MakeCall) -> ChangeCall:
    """Whatever the host did not mention stays as it was."""
    old = last.call
    changed = replace(
        old,
        name=meant.name,
        figures=old.figures | meant.figures,
        skill=meant.skill or (old.skill if meant.name == old.name else ""),
        who=tuple(fight.bout.named(each).seat for each in meant.who) or old.who,
        times=max(old.times, meant.times),
    )
    return ChangeCall(fight=fight.id, serial=fight.first_made(last).serial, call=changed)


def not_a_call(context: Context, fight: Fight, action: NotACall) -> None:
    fight.offered_call = None
    fight.revision += 1


def set_usual_figures(context: Context, fight: Fight, action: SetUsualFigures) -> None:
    fight.standing.usual_figures = fight.standing.usual_figures | action.figures
    context.changed(fight)


def _heard_in(table: Table, fight: Fight, text: str) -> HeardCall | None:
    fighters, open_call = fight.bout.fighters, None
    last = next((move.call for move in reversed(fight.play.moves) if isinstance(move, Called)), None)
    if last and any(not owed.optional for owed in fight.wait.rolls):
        who = tuple(fighters[seat].name for seat in last.who)
        open_call = HeardCall(
            name=last.name, skill=last.skill, figures=last.figures, who=who, times=last.times, then=last.then
        )
    players = [each for each in fighters if not each.npc and each.side == PLAYERS]
    foes = hints.as_named(table, (each for each in fighters if each not in players and each.standing))
    calls, sides = calls_of(fight.rules), fight.rules.USUAL_DIE
    skills = tuple(sorted({skill for each in players for skill in getattr(each.sheet, "file_skills", ())}))
    named, last_name = hints.as_named(table, players), last.name if last else ""
    return read_call(text, fight.language, calls, named, foes, open_call, sides, skills, last_name)


def _find_figure(figure: str, text: str) -> re.Match[str] | None:
    spelt = re.escape(figure).replace("_", "[ _]")
    return re.search(rf"(?i)(?<!\w){spelt}\s*[:=]?\s*([+-]?[0-9]{{1,6}})(?![0-9])", text)


def _may_begin(context: Context) -> bool:
    table = context.table
    is_free = context.at_console or not table.running_seat(context.person)
    return is_free and role(table, context.event, None) is Role.HOST


def _rules_begun_by(context: Context, verb: str) -> Rules | None:
    """Anyone may call under the selected rules. Under others, a host or the owner may begin a `check`."""
    table, selected = context.table, context.table.terms.selected
    if selected is None or not _may_begin(context):
        return None
    if verb in calls_of(selected.rules):
        return None if _is_players_verb(context, verb) else selected.rules
    may_choose = roles.is_real_host(table, context.event)
    named = table.terms.rulesets.get(verb) if may_choose else None
    return named.rules if named and verb in calls_of(named.rules) else None


def _is_players_verb(context: Context, verb: str) -> bool:
    """Where an event has an enemy standing, a newcomer's `!attack` says what their roll is for, and is no call."""
    bouts = (fight.bout for fight in context.table.events.values() if not fight.record.terms.setup.entrants)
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
    marked = [fighters[seat] for seat in declarations.marked(fight.bout, fight.language, text)] if fight else []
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
    elif fight.standing.paused:
        beginning.go_on(context, fight)
    table.seat_everyone(fight, only_free=True)
    if newcomer:
        name = beginning.join(context, fight, Newcomer(newcomer, npc=True), NPCS).fighter.name
    npc = fight.bout.named(name).seat if name else None
    who = tuple(fight.bout.named(each).seat for each in action.who)
    takes = form_of(calls_of(fight.rules), action.name, action.then).figures
    usual = {figure: value for figure, value in fight.standing.usual_figures.items() if figure in takes}
    is_secret = fight.standing.secret_dcs and (context.at_console or DC not in action.figures)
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


def _try_call(context: Context, event: Fight, action: MakeCall, npc: str) -> None:
    """Makes the first call in a copy of a new event, so that one which the rules refuse begins nothing."""
    if npc:
        entrant = preparing.entrant(context.table, Newcomer(npc, npc=True), NPCS, event.rules, None)
        event.make(Joined(event=context.event, entrant=entrant))
    event.make(Called(event=context.event, call=Call(action.name, dict(action.figures), 0 if npc else None)))


def _prepare(context: Context, action: MakeCall) -> Fight:
    table = context.table
    if action.rules not in table.terms.rulesets:
        raise Refusal("no_fight")
    standing = Standing(
        declared_by=context.person, host=context.person, by_real_host=roles.is_real_host(table, context.event)
    )
    return preparing.new_fight(table, context.event, table.terms.rulesets[action.rules], [], {}, standing)


def welcome(context: Context, roll: Roll) -> list[Seat]:
    """Seats a roller who is answering a call."""

    def answers(fight: Fight, bout: HostCalled[Any]) -> bool:
        return any(map(bout.welcomes, matcher.readings_for(roll, Dice(1, bout.USUAL_DIE), context.table.game)))

    return _seat_in_first(context, answers)


def take_late_answer(context: Context, roll: Roll) -> Fight | None:
    """Gives a fight the roll of someone who was called, though its last foe has just fallen. It returns that fight."""
    for seat in context.table.seats(context.person):
        fight, bout = seat.fight, seat.fight.bout
        if not (isinstance(bout, HostCalled) and bout.over and clock.between(fight.last_event, roll) <= LAST_WORDS):
            continue
        is_first = all(key(move.event.who) != context.person for move in fight.unruled_rolls())
        if (
            is_first
            and matcher.could_be_for(context.table, fight, roll)
            and (said := bout.late_answer(seat.fighter, roll.total))
        ):
            context.note(fight, seat.number)
            context.reply(fight, said, paste=False)
            return fight
    return None


def welcome_declaration(context: Context, text: str, commands: Sequence[Command]) -> None:
    """Seats a speaker who answers a call by declaring an action, which may need no roll."""

    def declares(fight: Fight, bout: HostCalled[Any]) -> bool:
        if (fighter := bout.stand_in()) is None:
            return False
        reader = declarations.DeclarationReader(
            bout, fighter, {each.name: each.seat for each in bout.fighters}, fight.language
        )
        readings = [reading for inside in declarations.BRACKET.findall(text) if (reading := reader.in_brackets(inside))]
        # In a round of defences, `!attack` is no answer. It may be the call that begins another event.
        answering = next((bout.CALLS.get(move.call.name) for move in fight.calls()[-1:]), None)
        other_calls = set(bout.CALLS) - set(answering.actions) if answering and answering.actions else ()
        verbs = (command.verb for command in commands if command.verb not in other_calls)
        is_commanded = any(declarations.knows(bout, fighter, verb) for verb in verbs)
        is_about = context.table.people.is_known
        return is_commanded or any(each.verb and (reader.is_clear(each) or is_about(each.text)) for each in readings)

    _seat_in_first(context, declares)


def _runs(context: Context, event: Fight) -> bool:
    """Says whether the speaker runs an event, and so is no player in it. The owner may play in anyone else's."""
    return context.person == event.standing.host or roles.is_appointed(context.table, context.event, event)


def _seat_in_first(context: Context, is_answered: Callable[[Fight, HostCalled[Any]], bool]) -> list[Seat]:
    """A real host's event, or the owner's, comes before a stranger's, and takes its players with a newer call."""
    table = context.table
    character, seat = table.people.main(context.person), table.running_seat(context.person)
    own = [each for each in table.events.values() if each.standing.host == context.person]
    others = (each for each in reversed(table.events.values()) if not _runs(context, each))
    # A player who types a call too soon hosts an event that nobody answers.
    events = [each for each in others if all(_outranks(each, theirs) and not theirs.has_roll for theirs in own)]
    for fight in sorted(events, key=lambda each: not each.standing.by_real_host):
        bout = fight.bout
        if isinstance(bout, HostCalled) and (seat is None or _outranks(fight, seat.fight)) and is_answered(fight, bout):
            if any(fighter.character == character for fighter in bout.fighters) or len(bout.fighters) >= MOST_FIGHTERS:
                return []
            if seat:
                context.play(seat.fight, Left(event=context.event, seat=seat.number))
            return [beginning.join(context, fight, Newcomer(table.people.spelling(character)), PLAYERS)]
    return []


def _outranks(event: Fight, other: Fight) -> bool:
    """Says whether a real host has called since the last call of an event that a stranger began for all comers."""
    if not event.standing.by_real_host or other.standing.by_real_host or other.setup.entrants:
        return False
    calls = [fight.calls()[-1].event for fight in (event, other) if fight.calls()]
    return len(calls) == 2 and clock.is_later(*calls)
