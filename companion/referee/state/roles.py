"""This says who has a say in what."""

from enum import IntEnum
from itertools import islice
from operator import attrgetter
from typing import Any

from companion.referee.features import RollBoard
from companion.referee.fighter import Fighter
from companion.referee.moves import ConsoleEvent
from companion.referee.names import key
from companion.referee.state.brackets import Bracket
from companion.referee.state.fight import Fight
from companion.referee.state.seating import REACHABLE
from companion.referee.state.table import Table
from parsers.events import Chat, Event


class Role(IntEnum):
    BYSTANDER = 0  # They change nothing.
    FIGHTER = 1  # They act for themselves, and ask the other side for any other change.
    HOST = 2


def role(table: Table, event: Event, fight: Fight | None) -> Role:
    """Gives the speaker's role. Outside a fight, anyone may host something of their own unless a roster names hosts."""
    if is_real_host(table, event, fight):
        return Role.HOST
    if fight is None:
        return Role.BYSTANDER if table.people.hosts else Role.HOST
    person = key(event.who)
    return Role.HOST if person == fight.arrangement.host else Role.FIGHTER if person in fight.people else Role.BYSTANDER


def is_appointed(table: Table, event: Event, fight: Fight | None = None) -> bool:
    """Says whether this is the console's user, one of the roster's hosts, or someone whom the owner has made a host."""
    person, hosts = key(event.who), fight.record.terms.hosts if fight else table.people.hosts
    return isinstance(event, ConsoleEvent) or person in hosts or person in table.people.known.hosts


def is_real_host(table: Table, event: Event, fight: Fight | None = None) -> bool:
    """Says whether the speaker has the last word. The owner has it in a fight without them or a host."""
    person = key(event.who)
    has_declared_it = fight and fight.arrangement.by_real_host and person == fight.arrangement.host
    if has_declared_it or is_appointed(table, event, fight):
        return True
    if fight and any(not each.npc for each in fight.fighters_of(person)):
        return False
    has_another_host = fight and fight.arrangement.host not in ("", person)
    return is_taken_for_host(table, event) or (table.is_owner(person) and not has_another_host)


def is_taken_for_host(table: Table, event: Event) -> bool:
    """With no host known and no owner to name one, whoever gives the raid warnings is the host."""
    is_warning = isinstance(event, Chat) and event.rank == "warning"
    return is_warning and not (table.people.hosts or table.owner_to_ask or table.is_owner(key(event.who)))


def needs_owners_word(table: Table, event: Event, fight: Fight) -> bool:
    """A stranger who hosts the owner's fight corrects nothing until the owner has allowed one correction."""
    is_owners_fight = key(table.owner or "") in fight.people
    return is_owners_fight and not (fight.arrangement.host_trusted or is_real_host(table, event, fight))


def may_overrule(table: Table, event: Event, fight: Fight) -> bool:
    """Says whether the speaker is a host of this fight whose word needs nobody's consent."""
    return role(table, event, fight) is Role.HOST and not needs_owners_word(table, event, fight)


def may_roll_for(table: Table, event: Event, fight: Fight, fighter: Fighter[Any]) -> bool:
    """Says whether a host may roll in a fighter's place. A stranger may not for one who is away and has EXP saved."""
    is_about = not set(table.people.players(fighter.character)).isdisjoint(table.people.recent())
    return is_about or is_real_host(table, event, fight) or not table.kept(fighter.character, fight.rules)


def sides_to_ask(fight: Fight, person: str) -> list[int]:
    """Lists the sides that must agree to this person's request. Only those count that were there at the start."""
    first = fight.bout.fighters[: len(fight.setup.entrants)]
    return sorted({fighter.side for fighter in first if not fighter.left} - _sides_of(fight, person))


def answers_for(table: Table, fight: Fight, person: str) -> set[int]:
    """Returns the sides that this person may answer for. Teammates whom others gave the owner answer for nobody."""
    if table.is_owner(person):
        return _sides_of(fight, person)
    imposed = _sides_of(fight, key(table.owner or "")) - _sides_of(fight, fight.arrangement.declared_by)
    return _sides_of(fight, person) - imposed


def _sides_of(fight: Fight, person: str) -> set[int]:
    return {each.side for each in fight.fighters_of(person) if each.seat < len(fight.setup.entrants) and not each.left}


def concerns_owner(table: Table, fight: Fight) -> bool:
    """Says whether the log's owner declared the fight, rolled in it or hosts it. With no owner, it says yes."""
    if table.owner is None or isinstance(fight.bout, RollBoard):
        return True
    owner, arrangement = key(table.owner), fight.arrangement
    if owner in (arrangement.declared_by, arrangement.host) or owner in fight.record.terms.hosts:
        return True
    if arrangement.by_real_host and not arrangement.host:
        return True
    return owner in fight.people and (not arrangement.declared_by or fight.has_rolled(owner))


def is_trusted(table: Table, bracket: Bracket) -> bool:
    """Says whether a bracket is one whose names the owner would want to paste."""
    return bracket.by_real_host or table.owner is None or table.is_owner(bracket.host)


def within_reach(table: Table, event: Event) -> list[Fight]:
    """Lists the fights that the speaker is in or hosts, the most recently active first."""
    person = key(event.who)
    own = {seat.fight for seat in table.seats(person)}
    fights = {fight for fight in table.fights_of(person) if fight in own or fight.arrangement.host == person}
    # An owner who is fighting means their own fight, and not the one beside it.
    if is_appointed(table, event) or (is_real_host(table, event) and not any(fight.running for fight in own)):
        latest = [*table.running.values(), *islice(reversed(table.fights.values()), REACHABLE)]
        fights |= {fight for fight in latest if is_real_host(table, event, fight)}
    return sorted(fights, key=attrgetter("last_event.at", "last_event.line", "number"), reverse=True)


def trusted_bracket(table: Table) -> Bracket | None:
    """Picks the latest open bracket that is trusted. A real host's comes before anyone else's."""
    trusted = (each for each in reversed(table.between.brackets.values()) if is_trusted(table, each))
    return max(trusted, key=lambda each: each.by_real_host, default=None)
