"""Who meets whom in a round, and what an exchange deals."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from companion.referee.figures import Count, Figures, Positive
from companion.referee.moves import Move
from companion.referee.wait import Owed
from companion.rulesets.hits.sheet import Hitter


class House(Figures, frozen=True):
    critical: Positive = 90  # and above
    critical_hits: Positive = 2
    fumble: Count = 10  # and below
    disarms: Literal["everyone", "opponent", "nobody"] = "everyone"  # against whom a fumbler only defends next
    tie: Literal["nobody", "both"] = "nobody"  # takes a hit

    def hits_dealt(self, roll: int, ability: bool) -> int:
        return (self.critical_hits if roll >= self.critical else 1) + ability


@dataclass(slots=True, eq=False)
class Exchange:
    pair: tuple[Hitter, Hitter]  # in listed order
    owed: dict[Hitter, Owed] = field(default_factory=dict)
    rolls: dict[Hitter, Move] = field(default_factory=dict)
    ruled_by: Move | None = None
    winner: Hitter | None = None
    loser: Hitter | None = None
    disarmed: bool = False  # the winner was only defending
    rolled: str = ""  # in words
    hits: int = 0

    def other(self, fighter: Hitter) -> Hitter:
        return self.pair[fighter is self.pair[0]]


def pairings(standing: list[Hitter]) -> list[Exchange]:
    """The larger side is dealt out over the smaller in listed order, except where a pairing is pinned."""
    if len(standing) == 2:
        return [Exchange((standing[0], standing[1]))]
    first, second = [f for f in standing if f.side == 0], [f for f in standing if f.side == 1]
    many, few = (first, second) if len(first) >= len(second) else (second, first)
    pins = {f.pinned: f for f in reversed(few) if f.pinned in many} | {f: f.pinned for f in many if f.pinned in few}
    meets = {fighter: pins.get(fighter) or few[place % len(few)] for place, fighter in enumerate(many)}
    if pins:  # leave nobody idle while another has an opponent to spare
        for idle in (fighter for fighter in few if fighter not in meets.values()):
            load = Counter(meets.values())
            if spare := next((f for f in many if f not in pins and load[meets[f]] > 1), None):
                meets[spare] = idle
    return [Exchange((one, other) if many is first else (other, one)) for one, other in meets.items()]
