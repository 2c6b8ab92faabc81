"""The fights of one log, and who sits in which."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from math import inf
from operator import attrgetter
from typing import Any

from msgspec import Struct

from companion.referee import names
from companion.referee.board import Board
from companion.referee.bracket import Bracket
from companion.referee.commands import Order
from companion.referee.fight import Fight
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures
from companion.referee.memory import Memory
from companion.referee.moves import Entrant, Move, Setup
from companion.referee.names import key
from companion.referee.people import People
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.referee.terms import Terms
from parsers.events import Event, Game

IDLE = 30 * 60  # seconds
CLOCKS_GO_BACK = 3600
LAST_WORDS = 120  # seconds after the end in which a fight still hears its fighters
MOST_FIGHTERS = 100
OPEN_BRACKETS = 20
REACHABLE = 200  # finished fights that a host can still correct


def check_size(fighters: int) -> None:
    if fighters > MOST_FIGHTERS:
        raise Refusal("too_many", most=MOST_FIGHTERS)


class Seat(Struct, frozen=True):
    fight: Fight
    number: int

    @property
    def fighter(self) -> Fighter[Any]:
        fighter: Fighter[Any] = self.fight.bout.fighters[self.number]
        return fighter

    @property
    def running(self) -> bool:
        bout = self.fight.bout
        return bout.winners is None and not bout.fighters[self.number].left


class Table:
    def __init__(self, terms: Terms, game: Game, owner: str | None, look_back: Callable[[], Iterable[str]]) -> None:
        self.memory = Memory()
        self.changed: set[Fight] = set()  # since the memory last looked
        self.terms = terms
        self.selected = terms.rulesets[terms.rules] if terms.rules else None
        self.game = game
        self.own(owner)
        self.people = People(terms.roster, look_back)
        self.fights: dict[int, Fight] = {}
        self.open: dict[int, Fight] = {}
        self.boards: deque[Fight] = deque(maxlen=5)  # that are shown, and not on the record
        self.brackets: list[Bracket] = []
        self.listening: set[Fight] = set()  # these need to see plain chat
        self.host_line = -1  # where one of the roster's hosts last spoke or rolled
        self.adventures: dict[str, int] = {}  # by the person who called it; a roster host's is under ""
        self._seats: dict[str, list[Seat]] = {}  # by character, the latest last
        self.expected: dict[str, Seat] = {}  # by a name as typed, until someone answers to it
        self._ended: deque[Fight] = deque()  # and still listening
        self._count = 0
        self._quiet = (0.0, 0.0)  # between these times no fight can be idle

    def own(self, owner: str | None) -> None:
        """A name that was given with its realm becomes the log's own spelling, once its bearer is heard."""
        self.owner = owner
        self.bare_owner = key(owner.rpartition("-")[0]) if owner else ""

    def seat(self, character: str) -> Seat | None:
        """In the character's latest fight."""
        seats = self._seats.get(character, ())
        for seat in reversed(seats):
            fighters = seat.fight.bout.fighters
            if seat.number < len(fighters) and fighters[seat.number].character == character:
                return seat  # an undo or a dropped duel can take a seat away
        return None

    def seats(self, person: str, running: bool = False) -> list[Seat]:
        """Of all whom the person plays, in listed order."""
        seats = []
        for character in self.people.characters(person):
            if (seat := self.seat(character)) and not (running and seat.fight.bout.winners is not None):
                fighter = seat.fight.bout.fighters[seat.number]
                if not (running and fighter.left):
                    seats.append(seat)
                if fighter.copies:
                    seats += [Seat(seat.fight, copy.seat) for copy in fighter.copies if not (running and copy.left)]
        return seats if len(seats) < 2 else sorted(seats, key=lambda seat: (seat.fight.number, seat.number))

    def is_fighting(self, character: str) -> bool:
        seat = self.seat(character)
        return bool(seat and seat.running)

    def running_seat(self, who: str) -> Seat | None:
        return next(iter(self.seats(key(who), running=True)), None)

    def plays_in(self, person: str, fight: Fight) -> list[Fighter[Any]]:
        return [fighter for fighter in fight.bout.fighters if self.people.bond(person, fighter.character)]

    def is_host(self, event: Event, fight: Fight | None = None) -> bool:
        person = key(event.who)
        return isinstance(event, Order) or person in self.people.hosts or bool(fight and fight.host == person)

    def may_host(self, event: Event) -> bool:
        """Anyone may, unless the roster names hosts."""
        return not self.people.hosts or self.is_host(event)

    def brackets_of(self, fight: Fight) -> list[Bracket]:
        """Less a stranger's, whose names the owner should not be pasting."""
        trusted = {key(self.owner or ""), fight.host, *self.people.hosts}
        return [b for b in self.brackets[-OPEN_BRACKETS:] if b.holds(fight) and (not self.owner or b.host in trusted)]

    def selected_for(self, event: Event) -> type[Bout[Any]] | None:
        return self.terms.rulesets.get(event.rules, self.selected) if isinstance(event, Order) else self.selected

    def is_owners(self, fight: Fight) -> bool:
        if self.owner is None or isinstance(fight.bout, Board):
            return True
        owner = key(self.owner)
        return owner == fight.host or owner in self.people.hosts or bool(self.plays_in(owner, fight))

    def within_reach(self, event: Event, running: bool = False) -> list[Fight]:
        """The fights that the speaker is in or hosts, the most recently active first."""
        if isinstance(event, Order) and event.scope:
            return [fight for fight in [self.find(event.scope)] if fight and not (running and fight.bout.over)]
        recent = {*self.open.values(), *islice(reversed(self.fights.values()), 0 if running else REACHABLE)}
        if not self.is_host(event):
            person = key(event.who)
            own = {seat.fight for seat in self.seats(person)}
            recent = {fight for fight in recent if fight.host == person or fight in own}
        return sorted(recent, key=attrgetter("last_line", "number"), reverse=True)

    def forget(self) -> bool:
        """A live referee lets go of the fights that no host can reach. False if there are too few to bother with."""
        if len(self.fights) < len(self.open) + 2 * REACHABLE:
            return False
        for number in [*self.fights][:-REACHABLE]:
            if number not in self.open:
                del self.fights[number]
        for character, seats in self._seats.items():  # the latest under each ruleset has what carries over
            latest = {seat.fight.rules: seat for seat in seats}.values()
            self._seats[character] = [seat for seat in seats if seat.fight.number in self.fights or seat in latest]
        return True

    def find(self, tag: str) -> Fight | None:
        return next((fight for fight in chain(self.boards, reversed(self.fights.values())) if fight.tag == tag), None)

    def sheet(self, character: str, rules: type[Bout[Any]], event: Event | None = None) -> Figures:
        """With an event, as it was when that was first refereed."""
        then = self.memory.sheet(event, character, rules) if event else None
        return then or self.people.sheet(character, rules.NAME) or rules.usual_sheet()

    def entrant(self, event: Event, name: str, side: int, rules: type[Bout[Any]]) -> Entrant:
        past = (seat for seat in reversed(self._seats.get(key(name), ())) if seat.fight.rules is rules)
        last = next((seat for seat in past if seat.number < len(seat.fight.bout.fighters)), None)
        entrant = Entrant(name, side, self.sheet(key(name), rules, event), last.fighter.keep() if last else {})
        self.memory.enter(event, entrant, rules)
        return entrant

    def prepare(self, event: Event, rules: type[Bout[Any]], sides: list[list[str]], options: Figures) -> Fight:
        """A fight that is legal, and not yet open."""
        check_size(sum(map(len, sides)))
        entrants = [self.entrant(event, name, number, rules) for number, side in enumerate(sides) for name in side]
        present = ["", key(event.who), *(p for entrant in entrants for p in self.people.players(key(entrant.name)))]
        adventure = next(filter(None, map(self.adventures.get, present)), 0)
        words, agreed = self.terms.wording[rules.NAME], self.terms.roster.agreed
        setup = Setup(entrants, options, self.game, words, event.at, event.time is not None, adventure, agreed)
        return Fight(self._count + 1, rules, setup, event.line)

    def begin(self, fight: Fight) -> None:
        self._count += 1
        self._name(fight, self._count)
        self.fights[fight.number] = fight
        self.track(fight)
        for number in range(len(fight.setup.entrants)):
            self.sit(Seat(fight, number))
        for bracket in self.brackets[-OPEN_BRACKETS:]:
            bracket.claim(fight)

    def put_up(self, board: Fight, on_record: bool) -> None:
        if on_record:
            self.begin(board)
        else:
            self._name(board, min([0, *(shown.number for shown in self.boards)]) - 1)  # an audit has no such boards
            self.boards.append(board)

    def _name(self, fight: Fight, number: int) -> None:
        fight.number = number
        first = fight.setup.entrants[0].name if fight.setup.entrants else ""  # one command can start several
        fight.tag = f"{self.memory.cue or fight.line} {fight.rules.NAME} {key(first)}"

    def track(self, fight: Fight) -> None:
        self.changed.add(fight)
        if fight.bout.over:
            if self.open.pop(fight.number, None) and fight in self.listening:
                self._ended.append(fight)
        elif fight.number not in self.open:
            self.open[fight.number] = fight
            self._quiet = self._quiet[0], min(self._quiet[1], fight.last_at + IDLE, fight.bout.deadline or inf)
            if fight.rules.READS_CHAT or fight.rules.CHECKS_CLAIMS or fight.bout.deadline:
                self.listening.add(fight)

    def sit(self, seat: Seat) -> None:
        character = seat.fighter.character
        for earlier in self._seats.get(character, [])[-1:]:
            if earlier.fight is not seat.fight and earlier.fight.bout.over:
                earlier.fight.sealed = True
        self.people.unbind(character, "stand-in")
        self._seats.setdefault(character, []).append(seat)

    def drop(self, fight: Fight) -> None:
        """As if it had never started."""
        del self.fights[fight.number]
        self.changed.add(fight)
        self.open.pop(fight.number, None)
        self.listening.discard(fight)
        for character in {fighter.character for fighter in fight.bout.fighters}:
            self._seats[character] = [seat for seat in self._seats[character] if seat.fight is not fight]
            self.people.unbind(character, "stand-in")

    def expect(self, typed: str, seat: Seat) -> None:
        """A name was typed that nobody has used yet. Whoever turns out to bear it takes the seat."""
        self.expected[key(typed)] = self.expected[key(names.without_realm(typed))] = seat

    def recognise(self, person: str) -> None:
        name = self.people.spelling(person)
        if self.is_fighting(key(name)):
            return self._respell(name)
        for word in [key(name), *name.casefold().split()]:
            if (seat := self.expected.pop(word, None)) and self._is_vacant(seat, exact=word == key(name)):
                return self.reseat(seat, name)
        return None

    def pass_time(self, at: float) -> Sequence[Fight]:
        """Close the fights that are idle. Returns those whose time is up."""
        while self._ended and abs(at - self._ended[0].last_at) > LAST_WORDS:
            if (ended := self._ended.popleft()).bout.over:
                self.listening.discard(ended)
        if self._quiet[0] < at < self._quiet[1]:
            return ()
        due = [fight for fight in self.open.values() if (fight.bout.deadline or inf) <= min(at, fight.last_at + IDLE)]
        for fight in list(self.open.values()):
            if fight not in due and not -IDLE - CLOCKS_GO_BACK < at - fight.last_at < IDLE:
                fight.play(Move(fight.last_line, fight.last_at, "", "idle"))
                self.track(fight)
        ends = [min(fight.last_at + IDLE, fight.bout.deadline or inf) for fight in self.open.values()]
        self._quiet = at - CLOCKS_GO_BACK, min([at + IDLE, *ends])
        return due

    def _respell(self, name: str) -> None:
        """`bob` in a command becomes `Bob`, as the log has it."""
        seat = self.expected.pop(key(name), None)
        if seat and seat == self.seat(key(name)) and seat.fighter.name != name and not seat.fighter.copies:
            seat.fight.rename(seat.number, name, None)

    def _is_vacant(self, seat: Seat, exact: bool) -> bool:
        fight = seat.fight
        if fight.number not in self.open or seat.number >= len(fight.bout.fighters):
            return False
        acted = any(move.seat == seat.number and move.verb == "roll" for move in fight.moves)
        return not acted and (exact or not self.people.is_taken(seat.fighter.character))

    def reseat(self, seat: Seat, name: str) -> None:
        seat.fight.rename(seat.number, name, self.people.sheet(key(name), seat.fight.rules.NAME))
        self.sit(seat)
