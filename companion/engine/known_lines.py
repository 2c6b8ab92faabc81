"""This says which of a log's lines have been refereed before, so that no fight counts twice.

The same play can come again in a copy of the log, a friend's log or copied chat, even after it was deleted.
It is known by its rolls: the same people roll the same numbers in the same order.
The fewer the rolls, the more else must fit.
"""

import re
from collections.abc import Sequence
from math import log2

from companion.engine.same_rolls import stretches
from companion.referee.state.clock import DAY, HOUR, MINUTE
from companion.store import copied
from companion.store.journal import CLOCK, Journal
from companion.store.sightings import Sighting
from companion.store.tables import digest
from parsers.events import MARK, Chat, Event, Roll
from parsers.fingerprint import content, is_dated
from parsers.reader import Unread

# These say how unlikely by chance some rolls must be, in bits. Each d100 gives 6.6, and each d20 gives 4.3.
WHATEVER_THE_CLOCKS = 39
WITH_NO_CLOCK = 26
ON_THE_SAME_DAY = 19
WHERE_ONE_LOG_ENDS = 13
FOR_A_WHOLE_FIGHT = 5
MOST_HELD = 20_000  # lines that wait for later ones to show whether they are known
NEARBY = 100  # rolls
SAME_DAY = 20 * HOUR  # Time zones can put two clocks about this far apart.
SAME_MOMENT = 20  # seconds, once the difference between two logs' clocks is allowed for
COPIED_WITHIN = 30 * MINUTE  # Copied chat has the time at which it was copied, and not that of its lines.
Line = Roll | Chat
_COMMAND = re.compile(rf"[!#$+.?@^~][A-Za-z]|{MARK}")  # This finds a command under any prefix, or a pasted ruling.


class KnownLines:
    def __init__(self, journal: Journal, log: str) -> None:
        self.catching_up = True  # Nobody is given the rulings on what is being read.
        self.held: list[Line] = []  # Only the lines after these can tell if they are known.
        self._journal, self._sightings, self._log = journal, journal.sightings, log
        self._is_copied = copied.is_named(log)
        latest, own = self._sightings.last_new(), self._sightings.last_in(log)
        self._latest_at = latest.at if latest else None
        self._turn = latest.turn if latest else 0  # This is the turn of the journal's latest roll.
        self._own_turn = own.turn if own else None  # This is that of this log's latest.
        self._has_any, self._has_others = bool(latest), self._sightings.has_other_than(log)
        self._ahead: float = journal.document(CLOCK, log) or 0  # This log's clock is so far ahead of the journal's.
        self._is_in_the_past = bool(latest and latest.log != log)
        self._taken: set[int] = set()  # This log has had these lines, which the journal has yet to be told.
        self._unsaved: dict[int, tuple[Line, Sighting]] = {}

    def is_past(self, read: Event | Unread) -> bool:
        """Says whether a line, or a stretch of plain chat, is from before the latest line that the table has had."""
        if not (self._is_in_the_past and self.catching_up and self._latest_at):
            return False
        last = read.last_event() if isinstance(read, Unread) else read
        return last is not None and is_dated(last.time) and last.at - self._ahead < self._latest_at

    def sift(self, event: Line) -> list[tuple[Line, bool]]:
        """Gives the lines that are now due, each with whether it is known. A doubtful one is held for `release`."""
        if self.held or (self._has_others and (self.is_past(event) or self._alike(event))):
            self.held.append(event)
            return self.release() if len(self.held) >= MOST_HELD else []
        seen = self._very_same(event)
        self._note(event, seen)
        return [(event, bool(seen))]

    def release(self) -> list[tuple[Line, bool]]:
        """Gives the lines that were held, each with whether it is known."""
        events, self.held = self.held, []
        rolls = [place for place, event in enumerate(events) if isinstance(event, Roll)]
        same = self._match_rolls(events, rolls)  # This learns how far the log's clock is ahead.
        very_same = {place: seen for place, event in enumerate(events) if (seen := self._very_same(event))}
        same |= very_same
        # A journal of version 2 has only the lines of fights, and had read all that came before them.
        read_to = max((place for place, seen in very_same.items() if seen.turn <= 0), default=0)
        taken, next_turns = {seen.line for seen in same.values()}, _next_turns(len(events), rolls, same)
        sorted_out, is_between_known = [], True
        for place, event in enumerate(events):
            seen, next_turn = same.get(place), next_turns[place]
            if not seen and (seen := self._beside(event, taken, next_turn)):
                taken.add(seen.line)
            if isinstance(event, Roll):
                is_between_known = bool(seen)
            is_old_talk = is_between_known and next_turn is not None and _is_talk(event)
            is_known = bool(seen) or is_old_talk or place < read_to
            if seen or not is_known:
                self._note(event, seen)
            sorted_out.append((event, is_known))
        return sorted_out

    def save(self) -> None:
        """Plain chat is noted only if a fight has taken it, so the fights must have been saved."""
        for event, sighting in self._unsaved.values():
            if not _is_talk(event) or self._sightings.is_in_a_fight(sighting.line):
                self._sightings.add(sighting)
        if self._unsaved and self._ahead:
            self._journal.put(CLOCK, self._log, self._ahead)
        self._unsaved.clear()
        self._taken.clear()

    @property
    def is_far_ahead(self) -> bool:
        """Says whether the journal has yet to be told of very many lines."""
        return len(self._unsaved) > MOST_HELD

    @property
    def is_one_roll_ahead(self) -> bool:
        """Says whether the journal has yet to be told of one roll, and of nothing else but plain chat."""
        return [type(event) for event, _ in self._unsaved.values() if not _is_talk(event)] == [Roll]

    def _very_same(self, event: Line) -> Sighting | None:
        """Where two logs' clocks differ, a line that has the same time in both is another line."""
        found = self._sightings.with_fingerprint(digest(event.fingerprint)) if self._has_any else []
        for each in found:  # Two readings of a log may have guessed different years.
            if each.log == self._log or each.at is None or round(event.at - self._ahead - each.at) % DAY == 0:
                return each
        return None

    def _alike(self, event: Line) -> list[Sighting]:
        """Lists the sightings of the same words or numbers by the same person, that could be this line."""
        if not self._has_others:
            return []
        is_live = is_dated(event.time) and not (self.catching_up or self._is_copied)
        that_day = (event.at - SAME_DAY, event.at + SAME_DAY) if is_live else None
        found = self._sightings.elsewhere(digest(content(event)), self._log, that_day)
        return [each for each in found if each.line not in self._taken]

    def _match_rolls(self, events: Sequence[Line], places: list[int]) -> dict[int, Sighting]:
        rolls = [event for event in events if isinstance(event, Roll)]
        same: dict[int, Sighting] = {}
        alike = [[seen] if (seen := self._very_same(roll)) else self._alike(roll) for roll in rolls]
        matched, lines = set[int](), set[int]()
        for stretch in stretches(rolls, alike):
            if stretch.place in matched or stretch.sighting.line in lines:
                continue
            pairs = stretch.pairs()
            if any(at in matched or seen.line in lines for at, seen in pairs):
                continue
            if self._is_enough(stretch.bits, pairs, rolls, matched):
                matched.update(at for at, _ in pairs)
                lines.update(seen.line for _, seen in pairs)
                same |= {places[at]: seen for at, seen in pairs}
                roll, seen = rolls[stretch.place], stretch.sighting
                if is_dated(roll.time) and seen.at is not None and not self._is_by_copy(seen):
                    self._ahead = roll.at - seen.at if len(matched) == len(pairs) else self._ahead
        return same

    def _is_enough(
        self, bits: float, pairs: list[tuple[int, Sighting]], rolls: Sequence[Roll], known: set[int]
    ) -> bool:
        """This is the rule for "this fight again"."""
        (first_place, first), (last_place, last) = pairs[0], pairs[-1]
        roll = rolls[last_place]
        if bits >= WHATEVER_THE_CLOCKS:
            return True
        if len(pairs) == 1 and first.turn - 1 != self._own_turn and last.turn != self._turn:
            return False
        has_clocks = is_dated(roll.time) and last.at is not None
        if has_clocks and not self._could_be(roll, last, SAME_DAY):
            return False
        rare = bits - _for_other_tries(pairs, rolls, known)
        if rare >= (ON_THE_SAME_DAY if has_clocks else WITH_NO_CLOCK):
            return True
        lines = {seen.line for _, seen in pairs}
        if has_clocks and rare >= FOR_A_WHOLE_FIGHT and self._sightings.is_a_whole_fight(lines, self.catching_up):
            return True
        # Otherwise one log must take up just where the other has stopped.
        goes_on, ends = first.turn - 1 == self._own_turn, last.turn == self._turn
        is_bounded = (goes_on or first_place == 0) and (ends or last_place == len(rolls) - 1)
        if not ((goes_on or ends) and (is_bounded or bits >= WHERE_ONE_LOG_ENDS)):
            return False
        if self._is_by_copy(last):
            return self._could_be(roll, last, COPIED_WITHIN)
        return self.catching_up and (len(pairs) > 1 or (goes_on and not has_clocks))

    def _beside(self, event: Line, taken: set[int], next_turn: int | None) -> Sighting | None:
        """Finds a single line, by the moment at which it came or, for chat, by the known rolls that it lies between."""
        turns = {self._own_turn, None if next_turn is None else next_turn - 1}
        for seen in self._alike(event):
            if seen.line in taken:
                continue
            is_beside = isinstance(event, Chat) and seen.turn in turns
            if seen.at is None or not is_dated(event.time):
                is_same = is_beside and self.catching_up
            elif self._is_by_copy(seen):
                is_latest = isinstance(event, Chat) and self._is_copied and seen.turn == self._turn
                is_same = (is_beside or is_latest) and self._could_be(event, seen, COPIED_WITHIN)
                is_same |= is_beside and next_turn is not None
            else:
                is_same = abs(event.at - self._ahead - seen.at) <= SAME_MOMENT
            if is_same:
                return seen
        return None

    def _is_by_copy(self, seen: Sighting) -> bool:
        return self._is_copied or copied.is_named(seen.log)

    def _could_be(self, event: Event, seen: Sighting, within: float) -> bool:
        """Chat cannot have been copied before it was said."""
        later = event.at - (seen.at or 0)
        if self._is_copied != copied.is_named(seen.log) and (later if self._is_copied else -later) < -SAME_MOMENT:
            return False
        return abs(later) <= within

    def _note(self, event: Line, seen: Sighting | None) -> None:
        is_roll = isinstance(event, Roll)
        if seen is None:
            self._turn += is_roll
        sighting = Sighting.of(event, self._log, seen.turn if seen else self._turn, self._ahead)
        if seen:
            sighting = sighting._replace(line=seen.line)
            self._taken.add(seen.line)
        elif self._ahead and self._sightings.with_fingerprint(sighting.fingerprint):
            sighting = sighting._replace(line=digest(self._log + event.fingerprint))
        if is_roll:
            self._own_turn = sighting.turn
        if not _is_talk(event):
            self._is_in_the_past = bool(seen)
        self._unsaved[sighting.fingerprint] = event, sighting


def _for_other_tries(pairs: list[tuple[int, Sighting]], rolls: Sequence[Roll], known: set[int]) -> float:
    """Gives the bits that a match loses where the same people made other rolls, any of which might have matched."""
    places = {place for place, _ in pairs}
    people = {rolls[place].who for place in places}
    nearby = range(max(0, min(places) - NEARBY), min(len(rolls), max(places) + NEARBY))
    others = sum(rolls[place].who in people and place not in places and place not in known for place in nearby)
    return 2 * log2(1 + others)


def _is_talk(event: Line) -> bool:
    return isinstance(event, Chat) and not _COMMAND.search(event.text)


def _next_turns(count: int, rolls: list[int], same: dict[int, Sighting]) -> list[int | None]:
    """Gives, for each line, the turn of the next roll, if that is a known one."""
    turns: list[int | None] = []
    for place in rolls:
        turns += [same[place].turn if place in same else None] * (place + 1 - len(turns))
    return turns + [None] * (count - len(turns))
