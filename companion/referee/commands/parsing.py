"""These functions turn what follows a command's verb into an action."""

import re
from collections.abc import Callable
from contextlib import suppress

from companion.referee import figures, names
from companion.referee.commands import adventures
from companion.referee.features import HasRests
from companion.referee.names import key
from companion.referee.phrases import listed
from companion.referee.proposals.proposing import Proposals, board_rules
from companion.referee.refusal import Misworded, Refusal
from companion.referee.routing import calling, requests
from companion.referee.routing.context import Context
from companion.referee.state import actions, clock, roles
from companion.referee.state.actions import Action, Newcomer
from companion.referee.state.fight import Fight
from companion.referee.state.seating import Seat
from companion.referee.state.table import LAST_WORDS

_VERSUS = re.compile(r"\s+(?:vs?\.?|versus)\s+", re.IGNORECASE)
_AND = re.compile(r"\s*&\s*|(?:^|\s+)and\s+")
_AS = re.compile(r"(?:^|\s)as\s+", re.IGNORECASE)
_TRAILING_NUMBER = re.compile(r"(.*?)\s*(?<!\S)([0-9]{1,9})")
_AFTER_A_CLAUSE = re.compile(r"[,;].*")
_ENDING = re.compile(r"(.+?)\s+(flee|yield|win)s?", re.IGNORECASE)
_ENDINGS: dict[str, actions.Ending] = {"flee": "flees", "yield": "yields", "win": "wins"}


class OutOfReach(Exception):
    """The speaker has no fight that a command could be about, so it is only chat."""


def fight(context: Context, text: str) -> Action:
    people = context.table.people
    listing, options = figures.pairs(text)
    rules, listing = _ruleset(context, listing)
    typed = [_names(context, side) for side in _VERSUS.split(listing)]
    if len(typed) < 2 or not all(typed):
        raise Misworded
    me = people.spelling(people.main(context.person))
    sides = tuple(tuple(Newcomer(me if key(name) == "me" else name) for name in side) for side in typed)
    return actions.StartFight(rules=rules, sides=sides, options=options)


def _ruleset(context: Context, listing: str) -> tuple[str, str]:
    """Takes the name of a ruleset off the front of a listing, and returns the selected one if there is none."""
    terms = context.table.terms
    first, _, rest = listing.partition(" ")
    if not _VERSUS.match(f" {rest}"):
        if first.lower() in terms.rulesets:
            return first.lower(), rest
        if first.islower() and (near := names.nearest(first, terms.rulesets, 0.75)):
            raise Refusal("did_you_mean", name=first, near=near)
    if terms.rules is None:
        raise Refusal("which_rules", names=listed(terms.rulesets)) if _VERSUS.search(listing) else Misworded
    return terms.rules, listing


def _names(context: Context, listing: str) -> list[str]:
    """Splits a list of names. "Fang and Claw" is one name if it is known, or is in quotes."""
    found: list[str] = []
    for part in map(str.strip, listing.split(",")):
        is_whole = context.table.people.is_known(part) or re.fullmatch(r'["“].*["”]', part)
        found += [part.strip('"“”')] if is_whole else _AND.split(part)
    return [name for name in found if name]


def iam(context: Context, text: str) -> Action:
    if not text:
        raise Misworded
    return actions.Claim(names=(text,), as_npcs=False)


def as_npcs(context: Context, text: str) -> Action:
    if not (claimed := _names(context, text)):
        raise Misworded
    return actions.Claim(names=tuple(claimed), as_npcs=True)


def adventure(context: Context, text: str) -> Action:
    if text.lower() not in ("", "start", "end"):
        raise Misworded
    return actions.EndAdventure() if text.lower() == "end" else actions.BeginAdventure()


def rest(context: Context, text: str) -> Action:
    for rules in calling.rules_at_hand(context):
        if issubclass(rules, HasRests) and (kind := names.match(text or "rest", rules.RESTS)):
            return actions.Rest(kind=kind, rules=rules.NAME)
    return actions.Rest(names=tuple(map(context.table.people.character_named, _names(context, text))))


def bracket(context: Context, text: str) -> Action:
    if "," in text:
        listing, options = figures.pairs(text)
        rules, listing = _ruleset(context, listing)
        return actions.DrawBracket(rules=rules, names=tuple(filter(str.strip, listing.split(","))), options=options)
    step, _, name = text.partition(" ")
    match step.lower():
        case "":
            return actions.RunBracket(step="show")
        case "next" | "all" | "advance" | "end" as known:
            return actions.RunBracket(step=known, name=name)
    raise Misworded


def board(context: Context, text: str) -> Action:
    return actions.SetBoard(options=dict(board_rules(context.table).rules.OPTIONS.from_text(text)))


def join(context: Context, text: str) -> Action:
    """Reads `!join NAME`, or `!join NAME as OTHER` for an NPC or, from a host, for anyone."""
    table, people = context.table, context.table.people
    typed, *other = _AS.split(text, maxsplit=1)
    if not typed:
        raise Misworded
    friend = _seat_named(context, typed, list(reversed(table.running.values())))
    name = people.resolve(other[0]) if other else people.spelling(people.main(context.person))
    if not (
        context.person in people.players(key(name)) or roles.role(table, context.event, friend.fight) is roles.Role.HOST
    ):
        raise Refusal("not_yours", name=name)
    if table.is_fighting(key(name)) or any(each.character == key(name) for each in friend.fight.bout.fighters):
        raise Refusal("already_fighting", name=name)
    return actions.Join(fight=friend.fight.id, newcomer=Newcomer(name), friend=friend.number)


def leave(context: Context, text: str) -> Action:
    """Reads `!leave`, or `!leave NAME` from a host or from the player of an NPC."""
    text, seat = split_as(context, text)
    fights = _in_reach(context) if text and seat is None else []
    if names.match(text, [fighter.name for each in fights for fighter in each.bout.fighters]):
        seat = _seat_named(context, text, fights)
    elif seat is None and _AFTER_A_CLAUSE.sub("", text) and context.table.running_seat(context.person):
        raise Misworded  # It forfeits the fight, so every word must be understood.
    if seat is None:
        seats = context.table.seats(context.person)
        main = context.table.people.main(context.person)
        seats = [each for each in seats if each.fighter.character == main] or seats
        seat = only_seat([each for each in seats if not each.fight.bout.over] or seats)
    return actions.Leave(fight=seat.fight.id, seat=seat.number)


def status(context: Context, text: str) -> Action:
    own = None if text or context.chosen_fight else context.table.running_seat(context.person)
    return actions.ShowStatus(fight=(own.fight if own else _fight_meant(context, text, "status")).id)


def answer(allowed: bool) -> Callable[[Context, str], Action]:
    def parse(context: Context, text: str) -> Action:
        """The asker is named first, and only where several requests wait."""
        fights, asker = _in_reach(context) if adventures.own_adventure(context) else _fights_meant(context), ""
        if len(waiting := [request.event.who for _, request in requests.answerable(context, fights)]) > 1:
            with suppress(Refusal):
                asker, text = names.split(text, waiting)
        return actions.Answer(allowed=allowed, fight=context.chosen_fight, asker=asker, text=text)

    return parse


def undo(context: Context, text: str) -> Action:
    newest = max(_fights_meant(context, text), key=lambda each: (bool(each.play.rulings), each.ruled_at))
    return actions.Undo(fight=newest.id)


def void(context: Context, text: str) -> Action:
    seat = _seat_meant(context, text)
    return actions.VoidRoll(fight=seat.fight.id, seat=seat.number, serial=seat.fight.last_roll(seat.fighter).serial)


def set_figures(context: Context, text: str) -> Action:
    typed, stated = figures.pairs(re.sub(r"\s*([+-])=", r"\1=", text))
    if not (typed and stated):
        raise Misworded
    table, adventure = context.table, adventures.own_adventure(context)
    table.carry_over()
    carried = names.match(typed, [each.name for each in adventure.characters.values()]) if adventure else None
    if carried and not table.is_fighting(key(carried)) and not context.chosen_fight:
        return actions.SetBetweenFights(name=carried, figures=stated)
    seat = _seat_meant(context, typed)
    is_long_over = seat.fight.bout.over and clock.between(seat.fight.last_event, context.event) > LAST_WORDS
    if is_long_over and not context.chosen_fight and roles.is_real_host(table, context.event):
        return actions.SetBetweenFights(name=seat.fighter.entrant.name, figures=stated)
    return actions.SetFigures(fight=seat.fight.id, seat=seat.number, figures=stated)


def rolled(context: Context, text: str) -> Action:
    if not (found := _TRAILING_NUMBER.fullmatch(text)):
        raise Misworded
    seat = _seat_meant(context, found[1])
    return actions.EnterRoll(fight=seat.fight.id, seat=seat.number, total=int(found[2]))


def skip(context: Context, text: str) -> Action:
    seat = _seat_meant(context, text)
    return actions.Skip(fight=seat.fight.id, seats=(seat.number,))


def next_round(context: Context, text: str) -> Action:
    return actions.Skip(fight=_fight_meant(context, text, "next").id)


def end(context: Context, text: str) -> Action:
    """Reads `!end`, `!end NAME`, or `!end NAME flees`, with `yields` or `wins` likewise."""
    if found := _ENDING.fullmatch(text):
        seat = _seat_meant(context, found[1])
        return actions.End(fight=seat.fight.id, how=_ENDINGS[found[2].lower()], side=seat.fighter.side)
    return actions.End(fight=_fight_meant(context, text, "end").id)


def resume(context: Context, text: str) -> Action:
    return actions.Resume(fight=min(_fights_meant(context, text), key=lambda each: each.running).id)


def dismiss(context: Context, text: str) -> Action:
    return actions.DismissHost(fight=_fight_meant(context, "", "dismiss").id)


def _in_reach(context: Context) -> list[Fight]:
    """Lists the fights that a command can be about. At the console, the chosen one comes first."""
    fights = roles.within_reach(context.table, context.event)
    if not fights and context.table.loose.lines and roles.is_real_host(context.table, context.event):
        fights = [best.fight] if (best := Proposals(context).best()) else []
    if chosen := context.table.fights.get(context.chosen_fight):
        return [chosen, *(each for each in fights if each is not chosen)]
    if context.at_console and not fights:
        raise Refusal("no_fight")
    return fights


def _seat_named(context: Context, typed: str, fights: list[Fight]) -> Seat:
    """Finds a fighter in the first of these fights that has one of that name. Running fights come first."""
    seats: dict[str, Seat] = {}
    for each in reversed(fights):
        seats |= {name: Seat(each, seat) for name, seat in context.table.seats_by_name(each).items()}
    running = {name: seat for name, seat in seats.items() if not seat.fight.bout.over}
    is_exact = any(key(name) == key(typed) for name in seats)
    return (not is_exact and names.find(typed, running)) or names.find(typed, seats) or seats[names.pick(typed, seats)]


def split_as(context: Context, text: str) -> tuple[str, Seat | None]:
    """Takes `as NAME` off the end of a command, and returns the rest with that fighter's seat."""
    if "as" not in text.lower():
        return text, None
    rest, *typed = _AS.split(text, maxsplit=1)
    fights = _in_reach(context) if typed else []
    with_as = (each.name for fight in fights for each in fight.bout.fighters if " as " in each.name)
    if not fights or any(key(name) in key(text) for name in with_as):
        return text, None
    return rest, _seat_named(context, typed[0], fights)


def only_seat(seats: list[Seat]) -> Seat:
    if len(seats) > 1:
        raise Refusal("which_fighter", names=listed(seat.fighter.name for seat in seats[:6]))
    if not seats:
        raise OutOfReach
    return seats[0]


def _fights_meant(context: Context, typed: str = "") -> list[Fight]:
    """Lists the fights in reach or, if a fighter is named, only theirs."""
    if not (fights := _in_reach(context)):
        raise OutOfReach
    return [_seat_named(context, typed, fights).fight] if typed else fights


def _seat_meant(context: Context, typed: str) -> Seat:
    fights = _fights_meant(context)
    if not typed:
        raise Misworded
    return _seat_named(context, typed, fights)


def _fight_meant(context: Context, typed: str, verb: str) -> Fight:
    fights = _fights_meant(context, typed)
    running = [] if context.chosen_fight else [each for each in fights if each.running]
    if len(running) > 1:
        raise Refusal("which_fight", verb=verb, name=next((each.name for each in running[0].bout.fighters), ""))
    return (running or fights)[0]
