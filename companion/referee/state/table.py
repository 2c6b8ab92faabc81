"""The table holds all the fights and people that are being refereed."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from math import inf
from typing import Any

from msgspec import Struct, field

from companion.referee.features import EarnsExp, HostCalled, RollBoard
from companion.referee.figures import Figures
from companion.referee.messages import Message
from companion.referee.names import key
from companion.referee.ruleset import Rules
from companion.referee.state import clock
from companion.referee.state.brackets import Bracket
from companion.referee.state.carryover import Carryover, Earnings
from companion.referee.state.clock import HOUR, MINUTE
from companion.referee.state.fight import Fight
from companion.referee.state.loose import Loose, LooseChat
from companion.referee.state.people import Known, People
from companion.referee.state.record import Finding
from companion.referee.state.seating import REACHABLE, Seat, Seating
from companion.referee.state.seen_rolls import ROLLS_SHOWN, SeenRoll
from companion.referee.state.terms import Terms
from parsers.events import Chat, Event, Game, Roll

LULL = 10 * MINUTE  # After a fight has been quiet for this long, its fighters may be rolling for something else.
PAUSES_AFTER = 30 * MINUTE
GOES_ON_WITHIN = 12 * HOUR  # For this long, its fighters can bring a paused fight back, and an event waits.
LAST_WORDS = 2 * MINUTE  # A finished fight hears its fighters for this long.
WITNESSED_WITHIN = 10 * MINUTE  # A host who is heard this long before or after a fight is its witness.
VACANT_AMONG = 12  # Someone new may be given a seat in this many of the latest fights.
PAUSED_AMONG = 8  # A paused fight is sought among this many of a person's latest.
MOST_OLD_MOVES = 300  # Sealed fights stay in memory until the later finished fights have so many moves.


class Between(Struct):
    """This is what a table knows besides its fights. The journal keeps each part."""

    people: Known = field(default_factory=Known)
    carryover: Carryover = field(default_factory=Carryover)
    loose: Loose = field(default_factory=Loose)
    brackets: dict[str, Bracket] = {}  # Each host has at most one that is open.


# Most plain chat is never parsed. This gives what was said, with one of some words in it, just before a line.
EarlierChat = Callable[[Event, Collection[str], Event | None, bool], list[Chat]]


class Table(Seating):
    def __init__(self, terms: Terms, game: Game, between: Between, earnings: Earnings | None = None) -> None:
        super().__init__()
        self.terms, self.game, self.between, self.earnings = terms, game, between, earnings
        self.people = People(between.people, terms.roster, game)
        self.carryover, self.loose = between.carryover, between.loose
        self.is_audit = False
        self.unshown: Event | None = None  # The proposals have not been shown since this line.
        self.earlier_chat: EarlierChat = lambda event, words, after, ranked: []
        self.now = Event(0, None, 0.0, "")  # This is the latest line.
        self.fights: dict[str, Fight] = {}
        self.running: dict[str, Fight] = {}  # The one that has been quiet for longest comes first.
        self.called_fights: dict[str, Fight] = {}  # In these running fights a host calls for the rolls.
        self.brackets = list(between.brackets.values())  # The closed ones are here too.
        self.vacant: dict[str, Fight] = {}  # These fights may have a fighter who has never been heard.
        self.worked_out: dict[Hashable, Any] = {}  # This spares work on loose lines, and is cleared when people change.
        self.unobeyed: list[LooseChat] = []  # These commands waited for a duel that has just been accepted.
        self.lapsed: list[Fight] = []  # An audit reports these proposals, which nothing has accepted.
        self.findings: list[Finding] = []  # These belong to no fight.
        self.seen_rolls: deque[SeenRoll] = deque(maxlen=ROLLS_SHOWN)
        self.messages: dict[str, Message] = {}  # This is each person's latest chat since their last roll.
        self.writer = ""  # This person was the last to leave a message unfinished.
        self.item_call: Chat | None = None  # This is the latest line that told people to roll for an item.
        self.last_host_line: Event | None = None
        self.setting_up: str | None = None  # This person's next roll is only a test. With "", everyone's are.
        self.set_up_roll: Roll | None = None
        # An audit has nobody to ask or to tell, so it keeps these for its report.
        self.refused: dict[str, tuple[Event, str]] = {}  # This has each person's first refused call or sheet.
        self.unsure_calls: dict[tuple[str, float], Event] = {}  # This has the first roll to wait for each offered call.
        self.set_aside: list[Event] = []  # These lines are a part of no fight, which the journal has yet to be told.
        self.unwitnessed: dict[str, Fight] = {}  # A host may yet turn up for these.
        self.changed: dict[str, Fight] = {}  # The journal has not seen these as they now are.
        self._with_deadline: dict[str, Fight] = {}
        self._no_deadline_before = inf
        self._stopped: dict[str, Fight] = {}  # These have ended or paused, and may still hear their fighters.
        self._earned: dict[tuple[str, str], Mapping[str, Any]] = {}  # These totals serve where there is no journal.
        self._not_carried: dict[str, Fight] = {}
        self._count = self._count_when_tidied = 0

    @property
    def owner(self) -> str | None:
        return self.people.owner

    @property
    def owner_to_ask(self) -> str | None:
        """Gives the owner, by `names.key`, if they are there to say what their rolls were."""
        return key(self.owner) if self.owner and not self.is_audit else None

    def is_owner(self, person: str) -> bool:
        return self.owner is not None and key(self.owner) == person

    def agree(self, terms: Terms) -> None:
        """Takes new terms, which count from the next fight. Only the wording of a running fight follows them."""
        self.terms = terms
        self.people.agree(terms.roster)
        self.worked_out.clear()
        for fight in self.running.values():
            held, ruleset = fight.record.terms, terms.rulesets.get(fight.rules.NAME)
            if (
                ruleset
                and ruleset.language is fight.language
                and (ruleset.sources, terms.prefix) == (held.sources, held.prefix)
            ):
                fight.words = ruleset.words
                fight.revision += 1

    # These find fights and seats.

    def paused_fight(self, person: str) -> Fight | None:
        """Returns the paused fight that a person plays in, if it can still go on by itself."""
        for fight in islice(self.fights_of(person), PAUSED_AMONG):
            if clock.between(fight.last_event, self.now) > GOES_ON_WITHIN:
                return None
            if fight.situation.paused and not fight.bout.over and any(not f.left for f in fight.fighters_of(person)):
                return fight
        return None

    def fight_to_return_to(self, person: str) -> Fight | None:
        """Returns the fight that a person's loose lines may be for: their running one, or else a paused one."""
        if (seat := self.running_seat(person)) is None:
            return self.paused_fight(person)
        return None if seat.fight.id in self.called_fights else seat.fight

    @property
    def could_have_a_duel(self) -> bool:
        """Says whether loose lines could be anything but a roll board: a duel, a match, or more of some fight."""
        return bool(self.terms.for_duels or self.between.brackets or self.fights)

    def has_fought_since(self, character: str, event: Event) -> bool:
        """Says whether a character's line is no part of a new duel, since they are in a fight or have since been."""
        seat = self.seat(character)
        if seat is None or seat.fight.id in self.called_fights:
            return False
        last = seat.fight.last_event
        return seat.running or (not clock.is_later(event, last) and last.at - event.at < GOES_ON_WITHIN)

    def uncalled_fights_of(self, characters: Iterable[str]) -> Counter[Fight]:
        """Counts how many of these characters are in each running fight. Those in an event are free to duel."""
        seats = (seat for seat in map(self.seat, characters) if seat and seat.running)
        return Counter(seat.fight for seat in seats if seat.fight.id not in self.called_fights)

    def vacant_seats(self) -> list[Seat]:
        """Lists the seats of running fights that were given to a name which nobody is known to roll under."""
        seats = []
        for fight in list(islice(reversed(self.vacant.values()), VACANT_AMONG)):
            entrants = fight.bout.fighters[: len(fight.setup.entrants)] if fight.running else []
            unplayed = [each for each in entrants if fight.players.get(each.character) == [each.character]]
            empty = [each for each in unplayed if not (each.copies or self.people.has_rolled(each.character))]
            seats += [Seat(fight, each.seat) for each in empty]
            if not empty:
                del self.vacant[fight.id]
        return seats

    def seats_by_name(self, fight: Fight) -> dict[str, int]:
        """Gives the seat that each name of each fighter stands for."""
        fighters = fight.bout.fighters
        also = {name: each.seat for each in reversed(fighters) for name in self.people.other_names(each.character)}
        return also | {each.name: each.seat for each in fighters}

    def listening(self, now: Event) -> Iterator[Fight]:
        """Gives the fights that could take an interest in plain chat. Plain words can bring a paused one back."""
        yield from self.running.values()
        for fight in list(self._stopped.values()):
            if clock.between(fight.last_event, now) <= (GOES_ON_WITHIN if fight.situation.paused else LAST_WORDS):
                yield fight
            else:
                del self._stopped[fight.id]

    # These give what a character brings to a fight.

    def kept(self, character: str, rules: Rules) -> Mapping[str, Any]:
        self.carry_over()
        if not issubclass(rules, EarnsExp):
            return self.carryover.kept.get(character, {}).get(rules.NAME, {})
        if self.earnings:
            return self.earnings.total(character, rules)
        return self._earned.get((character, rules.NAME), {})

    def sheet(self, character: str, rules: Rules) -> Figures:
        if character not in self.people.known.statements:
            return self.people.sheet(character, rules)
        return self.people.sheet(character, rules, self.kept(character, rules))

    # These put fights at the table, and take them away.

    def begin(self, fight: Fight) -> None:
        """Puts a fight at the table that is new to it."""
        self.add(fight)
        for bracket in self.between.brackets.values():
            bracket.take(fight)
        self.touch(fight)

    def add(self, fight: Fight) -> None:
        """Puts a fight at the table as it stands, as when it comes from the journal."""
        self._count += 1
        fight.number = self._count
        self.fights[fight.id] = fight
        self.vacant[fight.id] = fight
        if fight.arrangement.host:
            self._list_for(fight.arrangement.host, fight)
        if fight.situation.unwitnessed:
            self.unwitnessed[fight.id] = fight
        self.seat_everyone(fight)
        self._sort_in(fight)

    def seat_everyone(self, fight: Fight, only_unseated: bool = False, only_free: bool = False) -> None:
        """Seats a fight's fighters. The first soldier of an army holds the seat for all of it."""
        if isinstance(fight.bout, RollBoard):
            return
        for fighter in {fighter.character: fighter for fighter in reversed(fight.bout.fighters)}.values():
            seat = self.seat(fighter.character)
            if not (seat and (only_unseated or fighter.left or (only_free and seat.running))):
                self.sit(Seat(fight, fighter.seat))

    def sit(self, seat: Seat) -> None:
        """Whoever sits down in a fight seals the one that they have finished."""
        earlier = (self.seat(seat.fighter.character) or seat).fight
        if earlier is not seat.fight and earlier.bout.over and not earlier.situation.sealed:
            self.carry_over()
            earlier.situation.sealed = True
            self.mark_changed(earlier)
        super().sit(seat)

    def _forget(self, fight: Fight) -> None:
        """Lets go of a fight that is not running."""
        for held in (self.fights, self.unwitnessed, self.vacant, self._stopped):
            held.pop(fight.id, None)
        self._unseat(fight)

    def forget_the_oldest(self) -> None:
        """Lets go of what the journal has and no host is likely to want, so that memory stays level."""
        self.people.forget_the_oldest()
        del self.findings[:-REACHABLE], self.brackets[:-REACHABLE]
        if len(self.messages) > 2 * ROLLS_SHOWN:
            self.messages = dict(list(self.messages.items())[-ROLLS_SHOWN:])
        if self._count != self._count_when_tidied:
            self._count_when_tidied = self._count
            self.carry_over()
            self._forget_old_fights()

    def _forget_old_fights(self) -> None:
        """A sealed fight can no longer be corrected, so it stays only while the latest fights are few and small."""
        finished = [fight for fight in reversed(self.fights.values()) if not fight.running]
        moves = 0
        for place, fight in enumerate(finished):
            is_crowded_out = fight.situation.sealed and moves > MOST_OLD_MOVES
            if (place >= REACHABLE or is_crowded_out) and fight.id not in self.changed:
                self._forget(fight)
            moves += len(fight.record.moves)

    # These keep the table in step with its fights.

    def mark_changed(self, fight: Fight) -> None:
        fight.revision += 1
        if fight.situation.confirmed:
            self.changed[fight.id] = fight

    def touch(self, fight: Fight) -> None:
        """Takes in a change to a fight's moves or its situation. One that is only proposed changes nothing here."""
        self.mark_changed(fight)
        if not fight.situation.confirmed:
            return
        self._not_carried[fight.id] = fight
        self._sort_in(fight)
        for bracket in self.between.brackets.values():
            bracket.note(fight)

    def _sort_in(self, fight: Fight) -> None:
        fight_id, bout = fight.id, fight.play.bout
        was_running = self.running.pop(fight_id, None) is fight
        self._stopped.pop(fight_id, None)
        if not fight.running:
            self.called_fights.pop(fight_id, None)
            self._with_deadline.pop(fight_id, None)
            if not isinstance(bout, RollBoard):
                self._stopped[fight_id] = fight
            return
        self.running[fight_id] = fight
        if bout.deadline is not None:
            self._with_deadline[fight_id] = fight
            self._no_deadline_before = min(self._no_deadline_before, bout.deadline)
        if not was_running and isinstance(bout, HostCalled):
            self.called_fights[fight_id] = fight

    def carry_over(self) -> None:
        """Notes how the fights that have changed leave their fighters."""
        fights, self._not_carried = self._not_carried, {}
        for fight in fights.values():
            if fight.situation.sealed:
                continue
            bout, adventure = fight.bout, fight.arrangement.adventure
            all_carry = adventure is not None or isinstance(bout, EarnsExp)
            for fighter in bout.fighters if all_carry else [each for each in bout.fighters if each.keep()]:
                is_latest = self.seat(fighter.character) == Seat(fight, fighter.seat) and not fighter.copies
                if is_latest and fight.counts_for(fighter):
                    self.carryover.note(fighter, bout, adventure)
                    if isinstance(bout, EarnsExp) and not self.earnings:
                        self._earned[fighter.character, bout.NAME] = bout.add_up(fighter.kept, bout.earnings(fighter))

    def pause(self, fight: Fight) -> None:
        fight.situation.paused = True
        self.touch(fight)

    def pass_time(self, now: Event) -> list[Fight]:
        """Pauses the fights that have been quiet for too long, and returns those whose time is up."""
        self.now = now
        quiet = []
        for fight in self.running.values():
            if (silence := clock.between(fight.last_event, now)) <= PAUSES_AFTER:
                break
            deadline = fight.bout.deadline
            is_time_up = deadline is not None and deadline <= min(now.at, fight.last_event.at + PAUSES_AFTER)
            if not is_time_up and (silence > GOES_ON_WITHIN or fight.id not in self.called_fights):
                quiet.append(fight)
        for fight in quiet:
            self.pause(fight)
        if now.at < self._no_deadline_before:
            return []
        timed = [(fight, at) for fight in self._with_deadline.values() if (at := fight.bout.deadline) is not None]
        self._no_deadline_before = min((at for _, at in timed), default=inf)
        return [fight for fight, at in timed if at <= now.at]
