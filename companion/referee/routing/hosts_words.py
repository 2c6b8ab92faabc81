"""This hears a call in a host's own words. A sure one is made, and any other is offered."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from companion.referee.declarations import CallForm, form_of
from companion.referee.features import PLAYERS
from companion.referee.language.calls import HeardCall, read_call
from companion.referee.routing import hints
from companion.referee.routing.calling import calls_of, hosted, may_begin, rest_called
from companion.referee.routing.context import Context
from companion.referee.state import roles
from companion.referee.state.actions import ChangeCall, MakeCall, Rest
from companion.referee.state.fight import Fight, OfferedCall
from companion.referee.state.record import Called
from companion.referee.state.roles import Role, role
from companion.referee.state.table import Table
from companion.referee.state.terms import Ruleset


def from_words(context: Context, text: str) -> MakeCall | Rest | None:
    """Reads a host's message that is surely a call. Nobody becomes a host by plain words."""
    table, selected = context.table, context.table.terms.selected
    if (won := _between_waves(context)) and (heard := _heard_in(table, won, text)) and heard.sure:
        _offer(context, won, heard, text)  # The console brings on the next foes, and makes the call there.
        return None

    def sure(ruleset: Ruleset, forms: Mapping[str, CallForm]) -> HeardCall | None:
        has_a_cue = any(cue.casefold() in text.casefold() for cue in cues_of(ruleset, forms))
        heard = read_call(text, ruleset.language, forms, sides=ruleset.rules.USUAL_DIE) if has_a_cue else None
        return heard if heard and heard.sure else None

    fights = [fight for fight in hosted(context) if role(table, context.event, fight) is Role.HOST]
    for fight in fights:
        if heard := _heard_in(table, fight, text):
            earlier = _beginning_of_a_call(fight, context.event.at)
            heard = _with_what_goes_unsaid(heard, calls_of(fight.rules), fight)
            heard = _weighed(heard, fight, earlier) if heard.sure else heard
            if heard.sure:
                return _made(heard, text, fight=fight.id)
            if heard.likely or not earlier:
                _offer(context, fight, heard, text)
    could_begin = selected and roles.is_real_host(table, context.event) and (fights or may_begin(context))
    if selected and could_begin and (heard := sure(selected, calls_of(selected.rules))):
        if not fights:
            return _made(_with_what_goes_unsaid(heard, calls_of(selected.rules)), text, rules=selected.rules.NAME)
        context.note(fights[0])  # An audit would otherwise take this reminder for the start of another event.
    return rest_called(context, lambda ruleset, name, form: bool(form.phrases and sure(ruleset, {name: form})))


def _beginning_of_a_call(fight: Fight, at: float) -> OfferedCall | None:
    """Returns the host's last words, if they were likely a call, and the next ones may go on with it."""
    offered = fight.offered_call
    return offered if offered and offered.likely and offered.is_open_at(at) and not offered.unread else None


def _between_waves(context: Context) -> Fight | None:
    """Returns the speaker's fight, if its foes have fallen and they have more in store."""
    latest = next(context.table.fights_of(context.person), None)
    is_waiting = latest and latest.bout.over and latest.arrangement.more_to_come and calls_of(latest.rules)
    return latest if latest and is_waiting and latest.arrangement.host == context.person else None


def cues_of(ruleset: Ruleset, forms: Mapping[str, CallForm]) -> list[str]:
    """Lists some words, one of which is in any plain words that begin an event or call a rest."""
    checks = (word.removesuffix("*") for word in ruleset.language.hears.kinds["check"])
    phrases = [phrase for form in forms.values() for phrase in form.phrases]
    return [*phrases, *ruleset.language.words_for_roll, *checks] if forms else []


def _with_what_goes_unsaid(heard: HeardCall, calls: Mapping[str, CallForm], fight: Fight | None = None) -> HeardCall:
    """A call to roll "again" has the last one's figures. One that needs a foe, and has none, brings in its own."""
    if heard.name not in calls:
        return heard
    earlier = [move.call for move in fight.calls() if move.call.name == heard.name] if fight and heard.repeats else []
    figures = (earlier[-1].figures if earlier and not earlier[-1].secret else {}) | heard.figures
    is_foe_needed = calls[heard.name].needs_npc and not (fight and _has_a_foe(fight))
    return replace(heard, figures=figures, npc=heard.stranger if is_foe_needed else heard.npc)


def _has_a_foe(fight: Fight) -> bool:
    return any(each.side != PLAYERS and each.standing for each in fight.bout.fighters)


def _weighed(heard: HeardCall, fight: Fight, earlier: OfferedCall | None) -> HeardCall:
    """A call is only offered if it lacks a foe or a figure of the line before, or if it cuts others' round short."""
    form, given = form_of(calls_of(fight.rules), heard.name, heard.then), earlier.call.figures if earlier else {}
    said_before = {name: value for name, value in given.items() if name in form.figures}
    lacks_foe = form.needs_npc and not (heard.npc or _has_a_foe(fight))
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
    fight.offered_call = OfferedCall(call, described, heard.unread, context.event.at, change, heard.likely, heard.sure)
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
