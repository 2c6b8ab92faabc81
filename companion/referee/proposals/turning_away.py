"""A fighter may turn from a fight that has no host to someone outside it. Their rolls are then paired afresh."""

from collections.abc import Iterator

from companion.referee import names
from companion.referee.features import HostCalled, ReadsChat
from companion.referee.names import key
from companion.referee.state import clock
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LASTS, LooseRoll
from companion.referee.state.seating import Seat
from companion.referee.state.table import LULL, Table
from parsers.events import Event

DESERTED_AFTER = 5 * clock.MINUTE  # Once a fight has been quiet for this long, a fighter may name another opponent.


def is_possible_in(fight: Fight) -> bool:
    """Where plain chat makes moves, a roll cannot wait while the words that go with it count."""
    has_host = fight.arrangement.host or fight.arrangement.by_real_host
    return not (has_host or isinstance(fight.bout, HostCalled | ReadsChat))


def names_an_opponent(table: Table, fight: Fight, roller: str, emote: str) -> bool:
    others = (character for character, players in fight.players.items() if key(roller) not in players)
    return any(_is_named(table, character, emote) for character in others)


def aimed_at(table: Table, fight: Fight, roll: LooseRoll) -> set[str]:
    """Gives the outsiders whom a roll's emote names instead. An onlooker who is only nodded to is none of them.

    They are in a paused fight with the roller or, unless this fight is in full swing, have just spoken of the roller.
    """
    who = roll.event.who
    if not (roll.emote and is_possible_in(fight)) or names_an_opponent(table, fight, who, roll.emote):
        return set()
    outsiders = set(paused.people) if (paused := table.paused_fight(key(who))) else set()
    if not fight.play.rulings or clock.between(fight.last_event, roll.event) >= DESERTED_AFTER:
        outsiders.update(roll.named_by, (key(each.event.who) for each in _rolls_at(table, table.people.main(key(who)))))
    return {person for person in outsiders - fight.people if _is_named(table, table.people.main(person), roll.emote)}


def has_anyone_turned(table: Table, fight: Fight) -> bool:
    return any(_turned_to(table, Seat(fight, fighter.seat)) for fighter in fight.bout.fighters)


def is_contested(table: Table, fight: Fight) -> bool:
    """Says whether a fighter has turned to an outsider who is rolling at them too."""
    for seat in (Seat(fight, fighter.seat) for fighter in fight.bout.fighters):
        turned = _turned_to(table, seat)
        answers = (roll.event for roll in _rolls_at(table, seat.fighter.character) if key(roll.event.who) in turned)
        if turned and any(is_since(seat, roll) for roll in answers):
            return True
    return False


def is_in_a_lull(table: Table, fight: Fight) -> bool:
    return is_possible_in(fight) and clock.between(fight.last_event, table.now) > LULL


def is_free(table: Table, seat: Seat) -> bool:
    """Says whether a fighter may be in another duel, though their fight is running.

    A lull alone does not free the owner, who has a key and a command with which to name another opponent.
    """
    is_owner = key(table.owner or "") in seat.fight.players.get(seat.fighter.character, ())
    return (is_in_a_lull(table, seat.fight) and not is_owner) or is_contested(table, seat.fight)


def _turned_to(table: Table, seat: Seat) -> set[str]:
    """Gives the outsiders at whom a fighter has aimed a loose roll, since their own last line in the fight."""
    if not (table.loose.lines and is_possible_in(seat.fight)):
        return set()
    players = seat.fight.players.get(seat.fighter.character, ())
    own = (roll for roll in table.loose.rolls if roll.emote and key(roll.event.who) in players)
    recent = (roll for roll in own if clock.between(roll.event, table.now) <= LASTS and is_since(seat, roll.event))
    return set[str]().union(*(aimed_at(table, seat.fight, roll) for roll in recent))


def is_since(seat: Seat, event: Event) -> bool:
    """Says whether a line came after all that a fighter's players have done in their fight."""
    record, players = seat.fight.record, seat.fight.players.get(seat.fighter.character, ())
    own = (move.event for move in reversed(record.moves) if key(move.event.who) in players)
    last = next(own, record.opening if key(record.opening.who) in players else None)
    return last is None or clock.is_later(event, last)


def _rolls_at(table: Table, character: str) -> Iterator[LooseRoll]:
    return (line for line in table.loose.lines if type(line) is LooseRoll and _is_named(table, character, line.emote))


def _is_named(table: Table, character: str, emote: str) -> bool:
    """A word that has a meaning of its own, as "the" and "will" have, names nobody."""
    if not emote:
        return False
    people, known = table.people, table.terms.language.entries
    own = (word for name in (people.spelling(character), *people.other_names(character)) for word in names.words(name))
    return any(word in names.words(emote) and not known.senses_of(word) for word in own)
