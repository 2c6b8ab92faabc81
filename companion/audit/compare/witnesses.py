"""This compares several logs' rolls, to find which are the same roll and where the logs disagree."""

import sys
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise
from math import prod
from pathlib import Path
from typing import NamedTuple

from companion.audit.compare.align import Pair, align, numbers, same_roller, seeds
from companion.follow.finished_log import read_finished
from companion.follow.progress import Meter
from parsers.events import Chat, Event, Roll
from parsers.fingerprint import is_dated
from parsers.parser import UNNAMED_OWNER
from parsers.reader import Reader, Reading, Unread

CHAT_AFTER_A_ROLL = 500  # Chat is read for this many lines after each roll.


class Heard(NamedTuple):
    """Someone rolled or spoke within earshot."""

    line: int
    at: float
    who: str


class Witness:
    """A witness is one log's rolls, and who else it heard around them."""

    def __init__(self, path: Path, owner: str = "") -> None:
        self.path, self.owner = path, owner
        self.name = self.game = ""  # The report's name for a log may have its owner's in it.
        self.rolls: list[Roll] = []
        self.speakers: list[Heard] = []
        self.sought_chat: list[Chat] = []
        self.overlaps: set[Witness] = set()
        self.shift = 0.0  # This many seconds take its clock to that of the first log that it overlaps.
        self.ids = array("q")  # A roll has the same id in each log that has it.
        self.shared = array("q")  # These are the places of the rolls that another log has too.
        self.unheard: set[int] = set()  # These are the ids of the rolls that it lacks.
        self._first_id = 0

    @classmethod
    def of(cls, path: Path, reading: Reading, meter: Meter, sought: Collection[str] = ()) -> "Witness":
        """Reads a log. Of its chat, only the lines with a `sought` text are kept whole."""
        witness, reader, chat_left = cls(path), Reader(path, reading), CHAT_AFTER_A_ROLL
        for item in read_finished(path, reader, meter.read):
            for event in islice(item.events(), max(0, chat_left)) if isinstance(item, Unread) else [item]:
                chat_left = CHAT_AFTER_A_ROLL if isinstance(event, Roll) else chat_left - 1
                witness._take(event, sought)
        witness.game, witness.owner = reader.profile.name if reader.profile else "", reader.owner or ""
        return witness

    def _take(self, event: Event, sought: Collection[str]) -> None:
        event.who = sys.intern(event.who)  # This saves memory.
        if isinstance(event, Roll):
            self.rolls.append(event)
        elif isinstance(event, Chat):
            if event.channel in ("say", "emote"):
                self.speakers.append(Heard(event.line, event.at, event.who))
            if event.text in sought:
                self.sought_chat.append(event)

    @property
    def period(self) -> tuple[float, float] | None:
        """Gives the times of its first and last rolls, if it has dates."""
        return (self.rolls[0].at, self.rolls[-1].at) if self.rolls and is_dated(self.rolls[0].time) else None

    def number_from(self, first_id: int) -> None:
        self._first_id, self.ids = first_id, array("q", range(first_id, first_id + len(self.rolls)))

    def id_at(self, line: int) -> int | None:
        place = bisect_right(self.rolls, line, key=lambda roll: roll.line) - 1
        return self.ids[place] if place >= 0 and self.rolls[place].line == line else None

    def latest_shared_id(self, line: int) -> int | None:
        """Returns the id of the latest roll up to this line that another log has too."""
        place = bisect_right(self.shared, line, key=lambda shared: self.rolls[shared].line)
        return self.ids[self.shared[place - 1]] if place else None

    def own_rolls(self) -> Iterator[Roll]:
        """Gives the rolls that no earlier log has."""
        return (roll for roll, known in zip(self.rolls, self.ids, strict=True) if known >= self._first_id)


class Gap(NamedTuple):
    """The witness has these rolls in a row, and the other log has none of them."""

    witness: Witness
    rolls: list[Roll]
    other: Witness
    before: tuple[Roll, Roll] | None  # Both logs have this roll before them. The witness's line comes first.
    after: tuple[Roll, Roll] | None

    def id_of(self, roll: Roll) -> int:
        return self.witness.id_at(roll.line) or 0


class Comparison:
    def __init__(self, witnesses: Sequence[Witness] = ()) -> None:
        self.witnesses = {witness.name: witness for witness in witnesses}
        self.differing: dict[int, None] = {}  # Two logs have other numbers, or another name, for these ids.
        self.gaps: list[Gap] = []
        chances, count = prod(sorted(len(witness.rolls) for witness in witnesses)[-2:]), 0
        seeded = [(witness, seeds(witness.rolls, chances)) for witness in witnesses]
        for number, (witness, its_seeds) in enumerate(seeded):
            witness.number_from(count)
            count += len(witness.rolls)
            places = {seed: place for place, seed in enumerate(its_seeds)} if number else {}
            for earlier, theirs in seeded[:number]:
                if not places.keys().isdisjoint(theirs):
                    shared = [(place, places[seed]) for place, seed in enumerate(theirs) if seed in places]
                    self._compare(earlier, witness, align(earlier.rolls, witness.rolls, shared))

    def join(self, series: Sequence[Witness]) -> None:
        """These logs are one person's, so a roll is missing only if none of them has it, and then only once."""
        accounted_for = {known for witness in series for known in witness.ids}
        unheard: set[int] = set()
        for gap in self.gaps:
            if gap.other in series:
                missing = {gap.id_of(roll): roll for roll in gap.rolls}
                gap.rolls[:] = [roll for known, roll in missing.items() if known not in accounted_for]
                unheard |= missing.keys() - accounted_for
                accounted_for.update(missing)
        for witness in series:
            witness.unheard = unheard

    def readings(self, ids: Collection[int]) -> dict[int, list[list[Roll]]]:
        """Gives each log's line for each of these rolls. Lines that agree are together, and the commonest are first."""
        found: dict[int, list[list[Roll]]] = {known: [] for known in ids}
        for witness in self.witnesses.values() if ids else ():
            for known, roll in zip(witness.ids, witness.rolls, strict=True):
                if (groups := found.get(known)) is None:
                    continue
                if alike := next((group for group in groups if not _disagree(group[0], roll)), None):
                    alike.append(roll)
                else:
                    groups.append([roll])
        return {known: sorted(groups, key=len, reverse=True) for known, groups in found.items()}

    def _compare(self, one: Witness, other: Witness, pairs: list[Pair]) -> None:
        if not pairs:
            return
        if not other.overlaps:
            i, j = pairs[len(pairs) // 2]
            other.shift = one.shift + one.rolls[i].at - other.rolls[j].at
        for i, j in pairs:
            other.ids[j] = one.ids[i]
            if _disagree(one.rolls[i], other.rolls[j]):
                self.differing[one.ids[i]] = None
        self._note_overlap(one, other, pairs)
        self._note_overlap(other, one, [(j, i) for i, j in pairs])

    def _note_overlap(self, witness: Witness, other: Witness, pairs: list[Pair]) -> None:
        witness.overlaps.add(other)
        witness.shared = array("q", sorted({*witness.shared, *(own for own, _ in pairs)}))
        _name_owner(witness, other, pairs)
        for before, after in pairwise([None, *pairs, None]):
            if missing := witness.rolls[before[0] + 1 if before else 0 : after[0] if after else None]:
                ends = [(witness.rolls[pair[0]], other.rolls[pair[1]]) if pair else None for pair in (before, after)]
                self.gaps.append(Gap(witness, missing, other, *ends))


def _disagree(one: Roll, other: Roll) -> bool:
    has_other_dice = bool(one.dice and other.dice) and one.dice != other.dice
    return has_other_dice or numbers(one) != numbers(other) or not same_roller(one, other)


def _name_owner(witness: Witness, other: Witness, pairs: list[Pair]) -> None:
    """Where a log says only "You", the other log shows who that is."""
    names = Counter(other.rolls[j].who for i, j in pairs if witness.rolls[i].who == UNNAMED_OWNER)
    del names[UNNAMED_OWNER]
    for name, _ in names.most_common(1):
        witness.owner = name
        for roll in witness.rolls:
            if roll.who == UNNAMED_OWNER:
                roll.who = name
