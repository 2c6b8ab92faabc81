"""These handlers settle who plays whom, what else people are called, and who hosts."""

from companion.referee import names
from companion.referee.features import PLAYERS, HostCalled
from companion.referee.names import key
from companion.referee.phrases import listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning
from companion.referee.routing.context import Context
from companion.referee.state import roles
from companion.referee.state.actions import Claim, GiveName, MakeHost
from companion.referee.state.people import Claimed
from companion.referee.state.preparing import MOST_FIGHTERS
from companion.referee.state.seating import Seat

MOST_CLAIMS = 10 * MOST_FIGHTERS  # One person can play this many characters.


def claim(context: Context, action: Claim) -> None:
    """Settles who rolls for some characters. Only a host can claim one who is taken, or has anything saved."""
    table, people = context.table, context.table.people
    player = people.resolve(action.player) if action.player and context.at_console else context.event.who
    if len(people.characters(key(player))) + len(action.names) > MOST_CLAIMS:
        raise Refusal("too_many", most=MOST_CLAIMS)
    claimed = [people.spelling(key(name)) if people.is_known(name) else names.checked(name) for name in action.names]
    needs_host = [_needs_host(context, name, key(player)) for name in claimed]
    for name, by_host in zip(claimed, needs_host, strict=True):
        seat = table.seat(key(name)) if table.is_fighting(key(name)) else None
        is_only_for_this_fight = by_host and seat is not None
        if not (is_only_for_this_fight or key(player) in people.players(key(name))):
            people.claim(Claimed(name, key(player), npc=action.as_npcs, by_host=by_host))
        if seat:
            _take_seat(context, seat, player, is_stand_in=by_host, as_npc=action.as_npcs)
    table.worked_out.clear()
    context.reply(None, phrase("plays", who=player, names=listed(claimed)))


def _needs_host(context: Context, name: str, player: str) -> bool:
    """Says whether a claim takes a host's word, and refuses it if the speaker is no such host."""
    table, people, character = context.table, context.table.people, key(name)
    if player in people.players(character):
        return False
    seat = table.seat(character) if table.is_fighting(character) else None
    earned_by = table.earnings.players(character) if table.earnings else set()
    is_saved = character in people.agreed or bool(earned_by - {player})
    is_taken = people.is_played(character) or table.is_owner(character)
    if not (is_taken or is_saved):
        if seat and _is_hosts_foe(seat) and roles.role(table, context.event, seat.fight) is not roles.Role.HOST:
            raise Refusal("hosts_only")
        return False
    if roles.is_appointed(table, context.event, seat.fight if seat else None):
        return True
    if seat and roles.may_overrule(table, context.event, seat.fight):
        if not roles.may_roll_for(table, context.event, seat.fight, seat.fighter):
            raise Refusal("name_saved", name=name)
        return True
    if not is_taken:
        raise Refusal("name_saved", name=name)
    holder = people.spelling(people.players(character)[0])
    raise Refusal("name_taken" if key(holder) == character else "name_played", name=name, player=holder)


def _is_hosts_foe(seat: Seat) -> bool:
    fight = seat.fight
    return isinstance(fight.bout, HostCalled) and bool(fight.arrangement.host) and seat.fighter.side != PLAYERS


def _take_seat(context: Context, seat: Seat, player: str, is_stand_in: bool, as_npc: bool) -> None:
    fight, fighter = seat.fight, seat.fighter
    players = fight.players[fighter.character]
    if key(player) in players:
        return
    becomes_npc = as_npc and not (is_stand_in or fighter.npc) and seat.number < len(fight.setup.entrants)
    beginning.put_in_seat(context, seat, [*players, key(player)], as_npc=becomes_npc)
    if is_stand_in:
        context.override(fight, phrase("plays", who=player, names=fighter.name), routine=fighter.npc)


def give_name(context: Context, action: GiveName) -> None:
    people, name = context.table.people, names.checked(action.name)
    person = key(people.resolve(action.person)) if action.person else ""
    if person and people.is_played(key(name)) and key(name) not in people.characters(person):
        raise Refusal("name_taken", name=people.spelling(key(name)))
    others = {each: who for each, who in people.known.other_names.items() if names.plain(each) != names.plain(name)}
    people.known.other_names = others | ({name: person} if person else {})
    if person and not people.is_known(person):
        people.known.spellings[person] = action.person


def make_host(context: Context, action: MakeHost) -> None:
    known, person = context.table.people.known, key(context.table.people.resolve(action.person))
    known.hosts = [*(host for host in known.hosts if host != person), *([person] if action.on else [])]
