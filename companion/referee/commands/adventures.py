"""These handlers are for what happens between fights: adventures, rests, and changes that wait for the next fight."""

from typing import Any

from msgspec.structs import replace

from companion.referee.commands import sheets
from companion.referee.declarations import Call
from companion.referee.features import ActsBetweenFights, HasRests
from companion.referee.moves import Condition
from companion.referee.names import key
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.routing.context import Context
from companion.referee.state import actions, hosts_moves, preparing, roles
from companion.referee.state.carryover import HOSTS_ADVENTURE, Adventure, Carried
from companion.referee.state.record import Called, Request


def _callers_key(context: Context) -> str:
    return HOSTS_ADVENTURE if roles.is_real_host(context.table, context.event) else context.person


def own_adventure(context: Context) -> Adventure | None:
    """Returns the adventure that the speaker has called, or that they are a real host of."""
    return context.table.carryover.adventures.get(_callers_key(context))


def begin_adventure(context: Context, action: actions.BeginAdventure) -> None:
    adventure = context.table.carryover.adventures.setdefault(_callers_key(context), Adventure())
    adventure.only_encounters = False
    context.reply(None, Phrase("adventure_begins"))


def end_adventure(context: Context, action: actions.EndAdventure) -> None:
    caller = _callers_key(context)
    if caller not in context.table.carryover.adventures:
        raise Refusal("no_adventure")
    _rest(context, caller, ())
    del context.table.carryover.adventures[caller]
    context.reply(None, Phrase("adventure_ends"))


def rest(context: Context, action: actions.Rest) -> None:
    ruleset = context.table.terms.rulesets.get(action.rules)
    if ruleset and issubclass(ruleset.rules, HasRests):
        context.words = ruleset.words
        _rest_by_the_rules(context, ruleset.rules, action.kind)
        return
    if not _rest(context, _callers_key(context), tuple(map(key, action.names))):
        raise Refusal("hosts_only")
    said = [phrase("some_rested", names=listed(action.names)) if action.names else Phrase("all_rested")]
    if context.table.running:
        said.append(Phrase("no_rest_in_a_fight"))
    context.reply(None, *said)


def _rest_by_the_rules(context: Context, rules: type[HasRests[Any]], kind: str) -> None:
    """Calls one of a ruleset's own rests, in the speaker's running fights and for the characters who are in none."""
    table = context.table
    table.carry_over()
    for character, kept in table.carryover.kept.items():
        seat = table.seat(character)
        is_theirs = _has_a_say_over(context, character)
        if rules.NAME in kept and is_theirs and not (seat and seat.running):
            kept[rules.NAME] = rules.after_rest(kept[rules.NAME], kind)
            _seal(context, character)
    fights = [each for each in table.running.values() if each.rules.NAME == rules.NAME]
    fights = [each for each in fights if roles.may_overrule(table, context.event, each)]
    for fight in fights:
        context.play(fight, Called(event=context.event, call=Call(kind)))
    if not fights:
        context.reply(None, phrase("rested", rest=kind))


def _seal(context: Context, character: str) -> None:
    """Closes a character's last fight to corrections, which would bring back what they carried out of it."""
    seat = context.table.seat(character)
    if seat and seat.fight.bout.over:
        seat.fight.situation.sealed = True
        context.table.mark_changed(seat.fight)


def _rest(context: Context, caller: str, characters: tuple[str, ...]) -> bool:
    """Clears what these characters carry, or what everyone does whose last fight the caller had a say in.

    It returns False if there is something to clear, and none of it is the caller's to clear.
    """
    table, carryover = context.table, context.table.carryover
    table.carry_over()
    adventure = carryover.adventures.get(caller) or Adventure()
    carrying = [*(name for each in carryover.adventures.values() for name in each.characters), *carryover.kept]
    wanted = characters or [*adventure.characters, *carryover.kept]
    theirs = [each for each in wanted if each in adventure.characters or _has_a_say_over(context, each)]
    for character in theirs:
        if not table.is_fighting(character):
            adventure.characters.pop(character, None)
            if _has_a_say_over(context, character):
                carryover.rest(character)
            _seal(context, character)
    is_barred = not theirs and not set(carrying).isdisjoint(characters or carrying)
    return not is_barred or caller == HOSTS_ADVENTURE


def set_between_fights(context: Context, action: actions.SetBetweenFights) -> None:
    """Changes a character for their next fight, and leaves their last one as it ended."""
    table, character = context.table, key(action.name)
    table.carry_over()
    pools = {name: typed for name, typed in action.figures.items() if name.lower().rstrip("+-") in ("hp", "mp")}
    adventure = own_adventure(context)
    if pools and (adventure is None or character not in adventure.characters):
        raise Refusal("between_fights", name=action.name)
    if pools and not _has_a_say_over(context, character):
        raise Refusal("hosts_only")
    if on_sheet := {name: typed for name, typed in action.figures.items() if name not in pools}:
        sheets.state_sheet(context, actions.StateSheet(name=action.name, figures=on_sheet))
    for name, typed in pools.items():
        assert adventure
        carried, figure = adventure.characters[character], name.lower().rstrip("+-")
        full = carried.max_hp if figure == "hp" else carried.full.get(figure, 0)
        was = max(0, full - (carried.condition.lost if figure == "hp" else carried.condition.spent.get(figure, 0)))
        now = max(0, min(full, hosts_moves.changed_value(name.lower(), typed, was, is_spent=True)))
        if figure == "hp":
            carried.condition.lost = full - now
        else:
            carried.condition.spent[figure] = full - now
        said = phrase("set", name=carried.name, key=figure, was=was, now=now)
        context.override(None, said)
        context.reply(None, said)


def _has_a_say_over(context: Context, character: str) -> bool:
    """Says whether the speaker is a real host, or the host of that character's last fight."""
    table, event, seat = context.table, context.event, context.table.seat(character)
    return roles.is_real_host(table, event) or (seat is not None and roles.may_overrule(table, event, seat.fight))


def adventure_around(context: Context) -> Adventure | None:
    """Returns the adventure that the speaker's character is in, or that has been called and has had no fight yet."""
    table = context.table
    table.carry_over()
    character, adventures = table.people.main(context.person), table.carryover.adventures
    own = next((each for each in adventures.values() if character in each.characters), None)
    return own or adventures.get(HOSTS_ADVENTURE) or next(reversed(adventures.values()), None)


def ask_between_fights(context: Context, action: actions.ActBetweenFights) -> None:
    """Puts a character's wish to whoever called the adventure, once the rules have found nothing against it."""
    adventure = adventure_around(context)
    if adventure is None or _spending(context, adventure, action) is None:
        return
    wish = f"{context.table.terms.prefix}{action.verb} {action.text}".strip()
    others = [each for each in adventure.requests[-20:] if key(each.event.who) != context.person]
    adventure.requests = [*others, Request(event=context.event, action=action, wish=wish)]
    context.reply(None, phrase("ask_host", who=context.event.who, wish=wish))


def act_between_fights(context: Context, adventure: Adventure, action: actions.ActBetweenFights) -> None:
    """Carries out a wish that has been allowed."""
    if spending := _spending(context, adventure, action):
        resource, said = spending
        blank = Carried(action.name, action.rules, 0, Condition())
        spent = adventure.characters.setdefault(key(action.name), blank).condition.spent
        spent[resource] = spent.get(resource, 0) + 1
        _seal(context, key(action.name))
        context.override(None, said, routine=True)
        context.reply(None, said)


def _spending(context: Context, adventure: Adventure, action: actions.ActBetweenFights) -> tuple[str, Text] | None:
    ruleset = context.table.terms.rulesets.get(action.rules)
    if ruleset is None or not issubclass(ruleset.rules, ActsBetweenFights):
        return None
    context.words, carried = ruleset.words, adventure.characters.get(key(action.name))
    entrant = preparing.entrant(context.table, actions.Newcomer(action.name), 0, ruleset.rules, None)
    entrant = replace(entrant, condition=carried.condition if carried else Condition())
    return ruleset.rules.between_fights(entrant, action.verb, action.text)
