"""This handler starts a fight that someone has declared."""

from itertools import chain, filterfalse, islice

from msgspec.structs import replace

from companion.referee import names
from companion.referee.commands import proposed
from companion.referee.features import HostCalled
from companion.referee.names import key
from companion.referee.output import describing
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.proposals import accepting, turning_away
from companion.referee.proposals.proposing import Proposal, Proposals
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, calling, matcher, requests
from companion.referee.routing.context import Context
from companion.referee.state import clock, preparing, roles
from companion.referee.state.actions import MakeCall, Newcomer, StartAfresh, StartFight
from companion.referee.state.carryover import HOSTS_ADVENTURE, Adventure
from companion.referee.state.fight import Fight
from companion.referee.state.people import Claimed
from companion.referee.state.record import Arrangement
from companion.referee.state.roles import Role, role
from companion.referee.state.table import GOES_ON_WITHIN, PAUSED_AMONG, PAUSES_AFTER, Table

JUST_BEFORE = 2 * clock.MINUTE  # The rolls that were made this long before a host's `!fight` are offered to it.


def start_fight(context: Context, action: StartFight) -> None:
    table = context.table
    if action.rules not in table.terms.rulesets:
        raise Refusal("which_rules", names=listed(table.terms.rulesets))
    context.words = table.terms.rulesets[action.rules].words
    action = replace(action, sides=tuple(tuple(_named(table, each) for each in side) for side in action.sides))
    characters = [key(newcomer.name) for side in action.sides for newcomer in side]
    if len(set(characters)) < len(characters):
        raise Refusal("named_twice")
    fewest_sides = 1 if issubclass(table.terms.rulesets[action.rules].rules, HostCalled) else 2
    if len(action.sides) < fewest_sides or not all(action.sides):
        raise Refusal("usage_fight")
    duel = _proposed_between(context, characters)
    if duel and context.person in duel.fight.people and not _is_owners_to_say(context, duel):
        accepting.accept(context, duel)
    if earlier := _unfinished_between(context, action):
        _keep_the_rounds(context, earlier, action)
        return
    deserted = _deserted(context, characters)
    taken = [each for each in characters if not any(each in old.players for old in deserted)]
    replaced = list(dict.fromkeys(fight for each in taken if (fight := _fight_in_the_way(context, each))))
    fight = _prepare(context, action, characters)
    for old in deserted:
        table.pause(old)
    rolls = [roll for old in replaced for roll in beginning.call_off(context, old)]
    said: list[Text] = [
        phrase("called_off", sides=describing.title(old)) for old in replaced if old.sides != fight.sides
    ]
    beginning.begin(context, fight)
    if context.at_console:
        context.override(fight, phrase("started", sides=describing.title(fight)), routine=True)
    said += [phrase("begins", sides=describing.line_up(fight)), *fight.play.starts_on, *fight.play.opening.sentences]
    context.reply(fight, *said)
    if call := action.first_call:
        calling.make_call(context, MakeCall(name=call.name, fight=fight.id, figures=call.figures, skill=call.skill))
    elif isinstance(fight.bout, HostCalled) and not fight.wait.awaited() and not context.at_console:
        calls = (f"{fight.record.terms.prefix}{fight.language.word_for(name)}" for name in fight.bout.CALLS)
        context.reply(fight, phrase("how_to_call", calls=listed(calls)), paste=False)
    proposed.give_rolls(context, fight, rolls)  # Mending a misspelt name is no way to roll again.
    _offer_earlier_rolls(context, fight, duel)


def _named(table: Table, newcomer: Newcomer) -> Newcomer:
    return replace(
        newcomer, name=names.checked(newcomer.name) if newcomer.npc else table.people.character_named(newcomer.name)
    )


def _proposed_between(context: Context, characters: list[str]) -> Proposal | None:
    if not context.table.loose.lines:
        return None
    rollers = {roll.event.who for roll in context.table.loose.rolls}
    has_rolled = any(context.table.people.main(key(who)) in characters for who in rollers)
    duels = Proposals(context).current() if has_rolled else []
    unfinished = (each for each in duels if not (each.goes_on or each.fight.bout.over))
    return next((each for each in unfinished if set(each.fight.players) == set(characters)), None)


def _is_owners_to_say(context: Context, duel: Proposal) -> bool:
    return context.table.owner_to_ask in duel.fight.people or context.table.is_owner(context.person)


def _offer_earlier_rolls(context: Context, fight: Fight, duel: Proposal | None) -> None:
    """People often roll as soon as a host asks, before the fight is declared. Those rolls become a proposal."""
    table, loose = context.table, context.table.loose
    if not loose.lines or (context.at_console and isinstance(fight.bout, HostCalled)):  # The round's sheet offers them.
        return
    if duel:
        rolls = duel.rolls
    elif table.is_owner(context.person) or roles.may_overrule(table, context.event, fight):
        earlier = proposed.rolls_by(context, fight, JUST_BEFORE)
        fitting = [roll for roll in earlier if matcher.could_be_for(table, fight, roll.event)]
        rolls = [*filterfalse(Proposals(context).is_for_an_item, fitting)] if fitting else []
    else:
        rolls = []
    if rolls:
        loose.remove(rolls)
        loose.offered[fight.id] = rolls
    if not accepting.is_shown_later(context):
        accepting.show(context)


def _prepare(context: Context, action: StartFight, characters: list[str]) -> Fight:
    table, people = context.table, context.table.people
    npcs = {key(newcomer.name) for side in action.sides for newcomer in side if newcomer.npc}
    for character in npcs:
        if people.has_rolled(character) and character not in people.known.claims:
            raise Refusal("name_taken", name=people.spelling(character))
    is_in_it = any(context.person in people.players(c) and not (people.is_npc(c) or c in npcs) for c in characters)
    by_real_host = roles.is_appointed(table, context.event) or (
        roles.is_real_host(table, context.event) and not is_in_it
    )
    arrangement = Arrangement(
        declared_by=context.person,
        host=context.person if role(table, context.event, None) is Role.HOST and not is_in_it else "",
        by_real_host=by_real_host,
        title=action.title,
        usual_figures=action.usual_figures,
        secret_dcs=action.secret_dcs,
        adventure=HOSTS_ADVENTURE if action.carries_over and by_real_host else None,
    )
    roller = key(people.resolve(action.roller)) if action.roller else context.person
    ruleset = table.terms.rulesets[action.rules]
    fight = preparing.new_fight(table, context.event, ruleset, action.sides, action.options, arrangement)
    armies = {each.character for each in fight.bout.fighters if each.copies and not people.is_played(each.character)}
    for character in npcs | armies:
        name = next(each.name for each in fight.setup.entrants if key(each.name) == character)
        people.claim(Claimed(name, roller, npc=True, by_host=context.at_console))
    if fight.arrangement.adventure == HOSTS_ADVENTURE:
        table.carryover.adventures.setdefault(HOSTS_ADVENTURE, Adventure(only_encounters=True))
    if not (npcs or armies):
        return fight
    terms = replace(fight.record.terms, players=fight.players | {character: [roller] for character in npcs | armies})
    return Fight(replace(fight.record, terms=terms), ruleset)


def _unfinished_between(context: Context, action: StartFight) -> Fight | None:
    """Returns the unfinished fight whose rolls a new one between these people would wipe out."""
    table = context.table
    sides = [{person for each in side for person in table.people.players(key(each.name))} for side in action.sides]
    characters = {key(newcomer.name) for side in action.sides for newcomer in side}
    people = sorted(person for side in sides for person in side)
    latest = chain.from_iterable(islice(table.fights_of(each), PAUSED_AMONG) for each in people)
    for fight in dict.fromkeys(latest):
        if fight.bout.over or not fight.has_roll or _is_left_behind(context, fight):
            continue
        is_same = {fighter.character for fighter in fight.bout.fighters} == characters
        if is_same or (fight.situation.paused and _meet_again(fight, sides)):
            return fight
    return None


def _is_left_behind(context: Context, fight: Fight) -> bool:
    """Says whether a fight has been quiet for so long that the speaker may begin another with its fighters."""
    table, quiet = context.table, clock.between(fight.last_event, context.event)
    has_a_say = roles.may_overrule(table, context.event, fight) or roles.is_appointed(table, context.event)
    return quiet > GOES_ON_WITHIN or (has_a_say and (fight.situation.paused or quiet > PAUSES_AFTER))


def _meet_again(fight: Fight, sides: list[set[str]]) -> bool:
    """Says whether these sides would set two players against each other who are opponents in this fight."""
    places = {
        (fighter.side, new_side)
        for new_side, people in enumerate(sides)
        for person in people
        for fighter in fight.fighters_of(person)
        if not (fighter.npc or fighter.left)
    }
    return any(old != other_old and new != other_new for old, new in places for other_old, other_new in places)


def _keep_the_rounds(context: Context, fight: Fight, action: StartFight) -> None:
    """A second `!fight` between the same people keeps their rounds, unless the other side allows a fresh start."""
    if role(context.table, context.event, fight) is not Role.FIGHTER:
        why = "paused_fight" if fight.situation.paused else "already_fighting"
        raise Refusal(why, name=fight.bout.fighters[0].name)
    if fight.situation.paused:
        beginning.go_on(context, fight)
    context.reply(fight, Phrase("rounds_stand"), paste=False)
    wish = fight.words.text(Phrase("fresh_start"))
    requests.ask(context, fight, StartAfresh(fight=fight.id, start=action), wish, requests.other_sides(context, fight))


def _deserted(context: Context, characters: list[str]) -> list[Fight]:
    """Lists the duels that are paused for a new fight. The owner may take an opponent from one that has gone quiet."""
    table = context.table
    seats = filter(None, map(table.seat, characters if table.is_owner(context.person) else ()))
    left = (seat.fight for seat in seats if seat.running and seat.fight.has_roll and turning_away.is_free(table, seat))
    return list(dict.fromkeys(filter(None, [_deserted_by_the_opponent(context, characters), *left])))


def _deserted_by_the_opponent(context: Context, characters: list[str]) -> Fight | None:
    """Returns the speaker's duel, if their opponent has stopped rolling in it and they now name someone else."""
    seat = context.table.running_seat(context.person)
    if seat is None or seat.fight.arrangement.host or not seat.fight.play.rulings:
        return None
    fight, is_only_one_named = seat.fight, seat.fight.players.keys() & characters == {seat.fighter.character}
    is_waiting = any(each.side != seat.fighter.side for each in fight.wait.awaited())
    is_quiet = clock.between(fight.play.rulings[-1].move.event, context.event) >= turning_away.DESERTED_AFTER
    return fight if len(fight.players) == 2 and is_only_one_named and is_waiting and is_quiet else None


def _fight_in_the_way(context: Context, character: str) -> Fight | None:
    """Returns the character's fight that a new one would replace. It refuses if that fight must stay."""
    table, event = context.table, context.event
    seat = table.seat(character)
    if seat is None:
        return None
    old, name = seat.fight, seat.fighter.name
    if not seat.running:
        if old.bout.may_reopen(event.at) and role(table, event, old) is Role.BYSTANDER:
            raise Refusal("not_settled", name=name)
        return None
    has, is_own = role(table, event, old), seat.fighter in old.fighters_of(context.person)
    if old.id in table.called_fights and clock.between(old.last_event, event) > PAUSES_AFTER:
        return old if has is Role.HOST else None  # Anyone else leaves the event to wait for its host.
    others = [fighter for fighter in old.bout.fighters if fighter not in old.fighters_of(context.person)]
    is_misspelt = is_own and not any(_is_somebody(table, other.character) for other in others)
    if is_misspelt and not old.play.rulings:  # Nobody is there to agree to an end.
        return old
    if old.has_roll or not (has is Role.HOST or (has is Role.FIGHTER and not old.arrangement.by_real_host)):
        raise Refusal("already_fighting", name=name)
    return old


def _is_somebody(table: Table, character: str) -> bool:
    return table.people.is_known(character) or table.people.is_played(character)
