"""This is the one list of all actions and commands: who may take each, how it is typed, and what carries it out."""

from collections.abc import Callable
from typing import NamedTuple, cast

from companion.referee import names
from companion.referee.commands import (
    adventures,
    claiming,
    fighting,
    forms,
    hosting,
    parsing,
    proposed,
    sheets,
    starting,
    tournament,
)
from companion.referee.features import ActsBetweenFights, HostCalled
from companion.referee.names import key
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.proposals import accepting
from companion.referee.proposals.proposing import Proposals
from companion.referee.refusal import Misworded, Refusal
from companion.referee.routing import beginning, calling, declaration_reader, declaring, requests
from companion.referee.routing.context import Context
from companion.referee.routing.translating import command_in_english
from companion.referee.state import actions, clock, roles
from companion.referee.state.actions import Action, InFight, Wish
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LooseChat
from companion.referee.state.record import Answered, Request
from companion.referee.state.roles import Role, role
from companion.referee.state.seating import Seat
from companion.referee.state.table import PAUSES_AFTER
from companion.referee.syntax import Command, commands_in


class Handling(NamedTuple):
    """Each verb's form is shown by the sentence `usage_VERB` of the wording.

    A fighter's wish for a host's action in their fight is put to the other side. One with no verb is the console's.
    """

    action: type[Action]
    role: Role  # Whoever takes the action has this role at least. A fighter may act only for their own seat.
    handler: Callable[..., Text | None]  # An action in a fight is given that fight too.
    parsers: dict[str, Callable[[Context, str], Action]] = {}
    routine: bool = False  # It is a part of hosting that overrules nothing.


def carry_out(context: Context, action: Action, wish: str = "") -> None:
    """Carries an action out if the speaker may take it, or puts it to those who must agree. It raises a `Refusal`."""
    entry, table, event = _ENTRIES[type(action)], context.table, context.event
    if not isinstance(action, InFight):
        if entry.role is Role.HOST and role(table, event, None) is not Role.HOST:
            raise Refusal("hosts_only")
        entry.handler(context, action)
        return
    fight = _fight_of(context, action)
    context.words, has = fight.words, role(table, event, fight)
    fighter = fight.play.fighter(action.seat) if isinstance(action, _FOR_A_FIGHTER) else None
    if entry.role is Role.BYSTANDER or fighter in fight.fighters_of(context.person):
        _run(context, fight, action)
    elif has is Role.HOST and roles.needs_owners_word(table, event, fight):
        requests.ask_owner(context, fight, cast(Wish, action), wish)
    elif has is Role.HOST:
        _run(context, fight, action)
    elif fighter:
        raise Refusal("not_yours", name=fighter.name)
    elif isinstance(action, actions.Join) or (has is Role.FIGHTER and not fight.has_real_host):
        _put_to_the_sides(context, fight, action, wish)
    else:
        raise Refusal("hosts_only")


def _fight_of(context: Context, action: InFight) -> Fight:
    """To act on a proposal accepts it."""
    table = context.table
    if action.fight not in table.fights:
        return accepting.accept(context, accepting.shown_as(context, action.fight))
    if context.at_console and (best := Proposals(context).best()) and best.fight.id == action.fight:
        return accepting.accept(context, best)
    return table.fights[action.fight]


def _put_to_the_sides(context: Context, fight: Fight, action: InFight, wish: str) -> None:
    if len(fight.fighters_of(context.person)) == len(fight.bout.fighters):
        _run(context, fight, action)  # Someone who plays every fighter has nobody to ask.
    else:
        sides = roles.sides_to_ask(fight, context.person)
        requests.ask(context, fight, cast(Wish, action), wish, sides, lapses=not isinstance(action, actions.Join))


def _run(context: Context, fight: Fight, action: InFight, asker: str = "") -> None:
    """Calls an action's handler, and puts on the record what a host has changed."""
    entry = _ENTRIES[type(action)]
    is_paused = fight.situation.paused and not fight.bout.over
    if is_paused and entry.role is Role.HOST and not isinstance(action, actions.End | actions.Resume):
        beginning.go_on(context, fight)
    change = entry.handler(context, fight, action)
    if isinstance(action, _FOR_A_FIGHTER):
        fighting.record_acting_for(context, fight, action)
    if change is not None:
        is_routine = entry.routine or (isinstance(action, actions.Skip | actions.End) and _is_event(fight))
        _record(context, fight, change, asker, is_routine)


def _is_event(fight: Fight) -> bool:
    return isinstance(fight.bout, HostCalled)


def _record(context: Context, fight: Fight, change: Text, asker: str, routine: bool = False) -> None:
    is_asked = asker and key(asker) != context.person
    context.override(fight, phrase("as_asked", change=change, who=asker) if is_asked else change, routine)


def _answer(context: Context, action: actions.Answer) -> None:
    """Answers the one request, or the one question of the rules, that waits for the speaker."""
    chosen = context.table.fights.get(action.fight)
    fights = [chosen] if chosen else roles.within_reach(context.table, context.event)
    waiting = [
        (fight, request)
        for fight, request in requests.answerable(context, fights)
        if key(action.asker) in ("", key(request.event.who))
    ]
    questioning = [fight for fight in fights if _may_answer_question(context, fight)]
    adventure = adventures.own_adventure(context)
    if questioning and not action.asker:
        context.play(questioning[0], Answered(event=context.event, allowed=action.allowed, text=action.text))
    elif len(waiting) > 1:
        askers = listed(request.event.who for _, request in waiting[:6])
        raise Refusal("which_request", verb="allow" if action.allowed else "deny", names=askers)
    elif waiting:
        _answer_request(context, *waiting[0], action)
    elif adventure and adventure.requests:
        request = adventure.requests.pop(0)
        if action.allowed and isinstance(request.action, actions.ActBetweenFights):
            adventures.act_between_fights(context, adventure, request.action)
        else:
            context.reply(None, phrase("denied", who=request.event.who))
    else:
        raise Refusal("no_request")


def _may_answer_question(context: Context, fight: Fight) -> bool:
    if fight.wait.question is None:
        return False
    has_host = fight.arrangement.host or fight.has_real_host
    is_asked = not has_host and fight.wait.question.fighter in fight.fighters_of(context.person)
    return is_asked or role(context.table, context.event, fight) is Role.HOST


def _answer_request(context: Context, fight: Fight, request: Request, answer: actions.Answer) -> None:
    context.words, asker, wish = fight.words, request.event.who, request.action
    context.note(fight)
    if not answer.allowed:
        context.reply(fight, phrase("denied", who=asker))
    elif request.swapped and not context.at_console:
        request.swapped = False
        context.reply(fight, phrase("ask_again", who=asker, wish=request.wish), paste=False)
        return
    elif not requests.has_last_word(context, fight, request) and _awaits_more_sides(context, fight, request):
        context.reply(fight, Phrase("still_asking"))
        return
    elif isinstance(wish, actions.Declare) and not request.for_owner:
        _record(context, fight, hosting.grant(context, fight, wish, answer.text), asker="")
    elif isinstance(wish, actions.StartAfresh):  # The new fight is still the asker's own.
        _record(context, fight, hosting.end(context, fight, actions.End(fight=fight.id)), asker)
        starting.start_fight(context.as_person(asker), wish.start)
    elif isinstance(wish, InFight):
        _run(context, fight, wish, asker=asker)
        context.rearrange(fight, host_trusted=fight.arrangement.host_trusted or request.for_owner)
    fight.situation.requests = [each for each in fight.situation.requests if each is not request]


def _awaits_more_sides(context: Context, fight: Fight, request: Request) -> bool:
    own = roles.answers_for(context.table, fight, context.person)
    request.sides = [side for side in request.sides if side not in own]
    return bool(request.sides)


def _make_call(context: Context, action: actions.MakeCall) -> None:
    taken_back = hosting.take_back_answers(context, action)
    try:
        calling.make_call(context, action)
    except Misworded:
        raise context.kept_for_audit(declaring.usage(action.name, context.words)) from None
    for counting in hosting.waiting_rolls(context, action, taken_back):
        fight = context.table.fights[counting.fight]
        context.override(fight, hosting.count_roll(context, fight, counting), routine=True)


def _typed(context: Context, action: actions.Typed) -> None:
    prefix, text = context.table.terms.prefix, action.text.strip()
    commands = commands_in(text if text.startswith(prefix) else prefix + text, prefix, is_emote=False)
    if not commands:
        raise Refusal("no_command", verb=text[:20])
    context.chosen_fight = _fight_of(context, InFight(fight=action.fight)).id if action.fight else ""
    _parse_and_carry_out(context, command_in_english(context, commands[0]))


ENTRIES = [
    Handling(actions.StartFight, Role.BYSTANDER, starting.start_fight, {"fight": parsing.fight}),
    Handling(actions.StateSheet, Role.BYSTANDER, sheets.state_sheet, {"sheet": forms.parse}),
    Handling(actions.Claim, Role.BYSTANDER, claiming.claim, {"iam": parsing.iam, "as": parsing.as_npcs}),
    Handling(actions.BeginAdventure, Role.HOST, adventures.begin_adventure, {"adventure": parsing.adventure}),
    Handling(actions.EndAdventure, Role.HOST, adventures.end_adventure),
    Handling(actions.Rest, Role.HOST, adventures.rest, {"rest": parsing.rest}),
    Handling(actions.SetBetweenFights, Role.HOST, adventures.set_between_fights),
    Handling(actions.ActBetweenFights, Role.BYSTANDER, adventures.ask_between_fights),
    Handling(actions.DrawBracket, Role.HOST, tournament.draw_bracket, {"bracket": parsing.bracket}),
    Handling(actions.RunBracket, Role.BYSTANDER, tournament.run_bracket),
    Handling(actions.SetBoard, Role.HOST, proposed.set_board, {"board": parsing.board}),
    Handling(actions.MakeCall, Role.BYSTANDER, _make_call),
    Handling(actions.NotACall, Role.HOST, calling.not_a_call),
    Handling(actions.SetUsualFigures, Role.HOST, calling.set_usual_figures),
    Handling(actions.SetMoreToCome, Role.HOST, hosting.set_more_to_come),
    Handling(actions.ShowStatus, Role.BYSTANDER, fighting.show_status, {"status": parsing.status}),
    Handling(actions.Answer, Role.BYSTANDER, _answer, {"allow": parsing.answer(True), "deny": parsing.answer(False)}),
    Handling(actions.Declare, Role.FIGHTER, declaring.declare),
    Handling(actions.DeclareInWords, Role.FIGHTER, fighting.declare_in_words),
    Handling(actions.SayWhatWasMeant, Role.FIGHTER, declaring.say_what_was_meant),
    Handling(actions.Leave, Role.FIGHTER, fighting.leave, {"leave": parsing.leave}),
    Handling(actions.Join, Role.HOST, fighting.join, {"join": parsing.join}, routine=True),
    Handling(actions.Undo, Role.HOST, hosting.undo, {"undo": parsing.undo}),
    Handling(actions.VoidRoll, Role.HOST, hosting.void_roll, {"void": parsing.void}),
    Handling(actions.SetFigures, Role.HOST, hosting.set_figures, {"set": parsing.set_figures}),
    Handling(actions.EnterRoll, Role.HOST, hosting.enter_roll, {"rolled": parsing.rolled}),
    Handling(actions.Skip, Role.HOST, hosting.skip, {"skip": parsing.skip, "next": parsing.next_round}),
    Handling(actions.End, Role.HOST, hosting.end, {"end": parsing.end}),
    Handling(actions.Resume, Role.HOST, hosting.resume, {"resume": parsing.resume}),
    Handling(actions.DismissHost, Role.HOST, hosting.dismiss_host, {"dismiss": parsing.dismiss}),
    Handling(actions.RedeclareRoll, Role.HOST, hosting.redeclare_roll),
    Handling(actions.RuleOtherwise, Role.HOST, hosting.rule_otherwise),
    Handling(actions.ChangeCall, Role.HOST, hosting.change_call),
    Handling(actions.BringIn, Role.HOST, hosting.bring_in, routine=True),
    Handling(actions.CountRoll, Role.HOST, hosting.count_roll),
    Handling(actions.AddToRoll, Role.HOST, hosting.add_to_roll),
    Handling(actions.ChangeHp, Role.HOST, hosting.change_hp),
    Handling(actions.GiveStatus, Role.HOST, hosting.give_status),
    Handling(actions.ClearStatus, Role.HOST, hosting.clear_status),
    Handling(actions.Bench, Role.HOST, hosting.bench, routine=True),
    Handling(actions.RollOnceForAll, Role.HOST, hosting.roll_once_for_all, routine=True),
    Handling(actions.TakeSeat, Role.HOST, fighting.take_seat, routine=True),
    Handling(actions.AcceptProposal, Role.HOST, proposed.accept),
    Handling(actions.NotAFight, Role.HOST, proposed.not_a_fight),
    Handling(actions.NextProposal, Role.HOST, proposed.next_proposal),
    Handling(actions.DuelWith, Role.HOST, proposed.duel_with),
    Handling(actions.SetUp, Role.HOST, proposed.set_up),
    Handling(actions.ForgetLooseLines, Role.HOST, proposed.forget_loose_lines),
    Handling(actions.GiveName, Role.HOST, claiming.give_name),
    Handling(actions.MakeHost, Role.HOST, claiming.make_host),
    Handling(actions.ForgetStatedSheet, Role.HOST, sheets.forget_stated_sheet),
    Handling(actions.Typed, Role.HOST, _typed),
]
_ENTRIES = {entry.action: entry for entry in ENTRIES}
VERBS = {verb: parser for entry in ENTRIES for verb, parser in entry.parsers.items()}
_FOR_A_FIGHTER = actions.Declare | actions.DeclareInWords | actions.SayWhatWasMeant | actions.Leave
_BETWEEN_FIGHTS = {verb for entry in ENTRIES if not issubclass(entry.action, InFight) for verb in entry.parsers}


def is_about_a_fight(context: Context, command: Command) -> bool:
    """Says whether a command shows that its speaker takes themselves to be in a fight."""
    verb, ruleset = command.verb, context.table.terms.for_duels
    if verb in ("allow", "deny"):  # It may answer a command that waits for a duel to be accepted.
        said = (line.text for line in context.table.loose.lines if type(line) is LooseChat)
        return any(commands_in(text, context.table.terms.prefix, is_emote=False) for text in said)
    if verb in VERBS:
        return verb not in _BETWEEN_FIGHTS and verb != "join"
    if verb == "use" or (ruleset and verb in ruleset.rules.VERBS):
        return True
    paused = context.table.paused_fight(context.person)
    return paused is not None and verb in paused.rules.VERBS


def obey(context: Context, command: Command) -> None:
    """Carries out a command from chat. If it is refused, the speaker is told why."""
    try:
        _parse_and_carry_out(context, command)
    except Refusal as refusal:
        _refuse(context, refusal)


def obey_action(context: Context, action: Action) -> None:
    """Carries out what someone has said with no command, such as a call in a host's own words."""
    try:
        carry_out(context, action)
    except Refusal as refusal:
        _refuse(context, refusal)


def _refuse(context: Context, refusal: Refusal) -> None:
    seat = context.acting or context.table.running_seat(context.person)
    context.refuse(seat.fight if seat else None, refusal, context.acting.fighter.name if context.acting else "")
    if not (seat or refusal.kind):
        context.table.set_aside.append(context.event)  # In another log of this table, it must not count either.
    context.acting = None


def _parse_and_carry_out(context: Context, command: Command) -> None:
    try:
        if action := _parse(context, command):
            terms = context.table.terms
            carry_out(context, action, command._replace(verb=terms.language.word_for(command.verb)).typed(terms.prefix))
    except parsing.OutOfReach:
        pass
    except Misworded:
        raise declaring.usage(command.verb, context.words) from None
    context.acting = None


def _parse(context: Context, command: Command) -> Action | None:
    """Reads a command. A ruleset's verb is that only for its own fighters, so it can hide no host's command."""
    table, verb, text = context.table, command.verb, command.text
    seats = [seat for seat in table.seats(context.person) if _is_at_hand(context, seat)]
    seats = [seat for seat in seats if declaration_reader.knows(seat.fight.bout, seat.fighter, verb)]
    if verb in VERBS and all(role(table, context.event, seat.fight) is Role.HOST for seat in seats):
        return VERBS[verb](context, text)
    rest, named = parsing.split_as(context, text)
    if named is None:
        chosen = table.fights.get(context.chosen_fight)
        hosted = [chosen] if chosen and _is_event(chosen) else calling.hosted(context) if table.fights else []
        is_players_verb = any(seat.running and not seat.fighter.npc for seat in seats)
        if not is_players_verb and (call := calling.from_command(context, verb, text, hosted)):
            return call
    if action := _declaration(context, verb, rest, [named] if named else seats):
        return action
    if (action := _between_fights(context, verb, text)) is None:
        _near_miss(context, verb)
    return action


def _is_at_hand(context: Context, seat: Seat) -> bool:
    if seat.fight.situation.paused:
        return seat.fight is context.table.paused_fight(context.person)
    return not seat.fight.bout.over or clock.between(seat.fight.last_event, context.event) < PAUSES_AFTER


def _declaration(context: Context, verb: str, text: str, seats: list[Seat]) -> Action | None:
    if not seats or (all(seat.fight.bout.over for seat in seats) and _between_fights(context, verb, text)):
        return None
    if len(seats) == 1:
        context.acting = seats[0]
    readings = {seat: declaring.read_command(context, seat, verb, text) for seat in seats}
    if len(seats) > 1:
        ready = [seat for seat in seats if not seat.fight.play.missing_sheets]
        seats = [seat for seat in ready if seat.fight.bout.could(seat.fighter, readings[seat])] or seats[-1:]
        seats = [seat for seat in seats if not seat.fight.bout.over] or seats
    seat = parsing.only_seat(seats)
    context.acting = seat if seat.fighter in seat.fight.fighters_of(context.person) else None
    return actions.Declare(fight=seat.fight.id, seat=seat.number, declaration=readings[seat])


def _between_fights(context: Context, verb: str, text: str) -> Action | None:
    table, people = context.table, context.table.people
    if not table.carryover.adventures or table.running_seat(context.person) or context.at_console:
        return None
    seat = table.seat(people.main(context.person))
    ruleset = table.terms.rulesets.get(seat.fight.rules.NAME if seat else table.terms.rules or "hits")
    if not (ruleset and issubclass(ruleset.rules, ActsBetweenFights) and verb in ruleset.rules.BETWEEN_FIGHTS):
        return None
    name = people.spelling(people.main(context.person))
    return actions.ActBetweenFights(name=name, rules=ruleset.rules.NAME, verb=verb, text=text)


def _near_miss(context: Context, verb: str) -> None:
    """An unknown word is chat, unless a fighter has only just missed a command."""
    if context.at_console:
        chosen = context.table.fights.get(context.chosen_fight)
        if chosen and verb in chosen.rules.VERBS:
            raise Refusal("which_fighter", names=listed(each.name for each in chosen.bout.fighters[:6]))
        raise Refusal("no_command", verb=verb[:20])
    if seat := context.table.running_seat(context.person):
        known, language = [*seat.fight.rules.VERBS, *VERBS], seat.fight.language
        spellings = {word: each for each in known for word in (each, *language.words_for(each))}
        if near := names.nearest(verb, spellings, 0.75):
            raise declaring.usage(spellings[near], seat.fight.words)
