"""Duels that start by themselves."""

from collections import deque
from typing import Any

from companion.referee import matcher
from companion.referee.fight import Fight
from companion.referee.moves import Dice
from companion.referee.names import key
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.referee.voice import Voice
from parsers.events import Chat, Event, Roll

PAIR_WITHIN = 120  # seconds
GROUP_WITHIN = 15
REMEMBERED = 500  # events


class Lobby:
    """Hears people who are not fighting. Starting a duel returns the events that it must now be given."""

    def __init__(self, voice: Voice) -> None:
        self._voice = voice
        self._table = voice.table
        self._heard: deque[Event] = deque(maxlen=REMEMBERED)
        self._openings: dict[str, Event] = {}  # each person's latest, the newest last
        self._crowd: Event | None = None  # the latest roll of a group

    def hear(self, event: Event, rules: type[Bout[Any]]) -> list[Event]:
        self._heard.append(event)
        while not _near(self._heard[0], event, PAIR_WITHIN):
            self._heard.popleft()
        opens, answers = self._role(event, rules)
        if not (opens or answers):
            return []
        person = key(event.who)
        self._openings = {p: e for p, e in self._openings.items() if p != person and _near(e, event, PAIR_WITHIN)}
        if opens and self._is_group_roll(event, rules):
            self._openings.clear()
            return []
        partners = [
            p for p, e in self._openings.items() if self._takes_up(e, event, rules) and self._may_pair(person, p)
        ]
        if answers and partners:
            return self._start(event, rules, partners[-1], person)
        if opens:
            self._openings[person] = event
        return []

    def rivals(self, rules: type[Bout[Any]]) -> list[str]:
        """Who else the owner may have meant to fight."""
        table = self._table
        recent = [event for event in self._heard if any(self._role(event, rules))]
        people = {key(event.who): event.who for event in recent}
        if table.owner is None or people.pop(key(table.owner), None) is None:
            return []
        seat = table.seat(table.people.main(key(table.owner)))
        if seat and not seat.fight.guessed and not seat.fight.bout.over:
            return []
        return [name for person, name in people.items() if not table.is_fighting(table.people.main(person))]

    def swap(self, order: Event, rival: str, rules: type[Bout[Any]]) -> list[Event]:
        if rival not in self.rivals(rules):
            raise Refusal("no_opening", name=rival)
        owner = key(self._table.owner or "")
        seat = self._table.seat(self._table.people.main(owner))
        if seat and not seat.fight.bout.over:
            self._voice.withdraw(seat.fight, order.line)
        self._voice.override(None, order, self._voice.word(None, "swapped", name=rival))
        self._crowd = None
        return self._start(order, rules, owner, key(rival))

    def _role(self, event: Event, rules: type[Bout[Any]]) -> tuple[bool, bool]:
        """Whether the event opens a duel, and whether it answers an opening."""
        table = self._table
        if isinstance(event, Chat):
            return False, rules.answers_in_chat(event.text)
        if not isinstance(event, Roll) or not matcher.is_possible(event):
            return False, False
        sheet, dice = table.sheet(table.people.main(key(event.who)), rules, event), matcher.dice_of(event, table.game)
        return rules.opens(sheet, dice) if dice else (False, False)

    def _takes_up(self, opening: Event, answer: Event, rules: type[Bout[Any]]) -> bool:
        both = isinstance(opening, Roll) and isinstance(answer, Roll)
        return not both or rules.takes_up(_dice(opening), getattr(opening, "total", 0), _dice(answer))

    def _is_group_roll(self, event: Event, rules: type[Bout[Any]]) -> bool:
        def with_it(other: Event | None) -> bool:
            return bool(other and _near(other, event, GROUP_WITHIN) and rules.alike(_dice(other), _dice(event)))

        young = [
            f
            for f in self._table.open.values()
            if f.opening and _is_young(f, event) and rules.alike(f.opening, _dice(event))
        ]
        if not (young or sum(map(with_it, self._openings.values())) >= 2 or with_it(self._crowd)):
            return False
        self._crowd = event
        for fight in young:
            self._voice.withdraw(fight, event.line, "group_roll")
        return True

    def _may_pair(self, one: str, other: str) -> bool:
        table, people = self._table, self._table.people
        characters = {people.main(one), people.main(other)}
        if len(characters) < 2 or any(map(table.is_fighting, characters)):
            return False
        owner = table.owner and key(table.owner)
        return not owner or owner in people.hosts or bool(characters & set(people.characters(owner)))

    def _start(self, event: Event, rules: type[Bout[Any]], *pair: str) -> list[Event]:
        table, people = self._table, self._table.people
        characters = [people.main(person) for person in pair]
        since = {c: seat.fight.last_line if (seat := table.seat(c)) else 0 for c in characters}
        earlier = [e for e in self._heard if e.line > since.get(people.main(key(e.who)), e.line)]
        # Rolls from before the opening, or from a group roll, are no part of the duel.
        if (crowd := self._crowd) and (not isinstance(event, Roll) or rules.alike(_dice(crowd), _dice(event))):
            earlier = [e for e in earlier if not crowd.at - PAIR_WITHIN <= e.at <= crowd.at]
        opening = next((e for e in earlier if self._role(e, rules)[0] and self._takes_up(e, event, rules)), event)
        first = opening.line
        try:
            fight = table.prepare(event, rules, [[people.spelling(c)] for c in characters], rules.usual_options())
        except Refusal as refusal:
            self._voice.tell(event, self._voice.reason(refusal))
            return []
        fight.guessed, fight.line, fight.witnessed = True, first, table.host_line >= first
        fight.opening = _dice(opening)
        table.begin(fight)
        self._voice.check_sheets(fight, event.line)
        self._openings = {person: e for person, e in self._openings.items() if person not in pair}
        return [e for e in earlier if e.line >= first or not isinstance(e, Roll)]


def _dice(event: Event) -> Dice:
    return Dice(event.count, event.high) if isinstance(event, Roll) else Dice(0, 0)


def _near(one: Event, other: Event, seconds: float) -> bool:
    return abs(one.at - other.at) <= seconds


def _is_young(fight: Fight, event: Event) -> bool:
    if not fight.guessed or abs(event.at - fight.setup.at) > GROUP_WITHIN:
        return False
    return not fight.second_round_begun
