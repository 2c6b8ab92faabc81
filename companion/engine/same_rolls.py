"""This finds the stretches in which some rolls repeat, in order, rolls that were seen before."""

from collections.abc import Iterator, Sequence
from math import log2

from msgspec import Struct

from companion.store.sightings import Sighting
from parsers.events import Roll

MOST_MISSED = 8  # Either side may lack this many rolls in a row, as when its owner was out of earshot.


class Stretch(Struct, gc=False):
    """The roll at this place is taken for this sighting, and the rolls before it are as `earlier` has them."""

    place: int
    sighting: Sighting
    bits: float  # Chance would make the stretch once in 2 ** bits tries.
    earlier: "Stretch | None" = None

    def pairs(self) -> list[tuple[int, Sighting]]:
        pairs, stretch = [(self.place, self.sighting)], self
        while stretch.earlier:
            stretch = stretch.earlier
            pairs.append((stretch.place, stretch.sighting))
        return pairs[::-1]


def stretches(rolls: Sequence[Roll], alike: Sequence[Sequence[Sighting]]) -> list[Stretch]:
    """`alike` has each roll's sightings with the same roller and numbers. The least likely by chance comes first."""
    ending_at: list[dict[int, Stretch]] = []  # For each roll, this has the best stretch to each turn.
    for place, (roll, sightings) in enumerate(zip(rolls, alike, strict=True)):
        bits, best = log2(max(1, (roll.high - roll.low) * roll.count + 1)), {}
        for sighting in sightings:
            longer = _longer(Stretch(place, sighting, bits), ending_at)
            best[sighting.turn] = max(longer, key=lambda stretch: stretch.bits)
        ending_at.append(best)
    return sorted((stretch for best in ending_at for stretch in best.values()), key=lambda stretch: -stretch.bits)


def _longer(alone: Stretch, ending_at: list[dict[int, Stretch]]) -> Iterator[Stretch]:
    """Gives each stretch that a roll could end. A gap makes a stretch likelier by chance, and so costs it bits."""
    yield alone
    for back, by_turn in enumerate(reversed(ending_at[-MOST_MISSED - 1 :]), 1):
        for turns in range(1, MOST_MISSED + 2) if by_turn else ():
            if earlier := by_turn.get(alone.sighting.turn - turns):
                yield Stretch(alone.place, alone.sighting, earlier.bits + alone.bits - 2 * log2(back * turns), earlier)
                if back == turns == 1:
                    return
