"""A fighter under `statdice`, and what is acting on them."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from companion.referee.fighter import Fighter
from companion.referee.moves import Entrant
from companion.referee.refusal import Refusal
from companion.rulesets.statdice.blows import scaled
from companion.rulesets.statdice.levels import Progress
from companion.rulesets.statdice.sheet import Sheet, Stat

_HALVED_BY = {"strength": "fire", "reaction": "electric"}


def progress(sheet: Sheet, kept: Mapping[str, Any]) -> Progress:
    """A sheet that has been given a new level or EXP outranks the referee's count."""
    stated = sheet.level, sheet.exp
    counted_from, counted = kept.get("progress", ((), (*stated, 0)))
    return Progress(*counted) if tuple(counted_from) == stated else Progress(*stated, counted[-1])


class Boost(NamedTuple):
    stat: Stat
    amount: int
    until: int


class Duellist(Fighter[Sheet]):
    """Whatever lasts is kept with the number of the fighter's own turn at whose end it goes."""

    SETTABLE: ClassVar = ("hp", "mp", "score", "revives", "fire", "ice", "electric", "poison")

    def __init__(self, entrant: Entrant, seat: int, revives: int | None) -> None:
        self.boosts: dict[str, Boost] = {}
        self.elements: dict[str, int] = {}
        super().__init__(entrant, seat)
        self.revives = revives  # None: without limit
        self.turns = 0  # begun so far
        self.first_round = 1
        self.mp_spent = 0
        self.stance = False
        self.turn_spent = False  # ahead of time
        self.openings: dict[Duellist, int] = {}
        self.poisoner: Duellist | None = None
        self.score = 0
        self.earned = 0  # damage that counts for EXP
        self.soldier = False
        self.in_reserve = False

    def full_hp(self) -> int:
        return 2 * self.stat("stamina") if self.sheet.stamina else 0

    @property
    def mp(self) -> int:
        return max(0, self.stat("aura") - self.mp_spent)

    @property
    def out(self) -> bool:
        return self.left or (self.revives == 0 and 0 < self.max_hp <= self.lost)

    @property
    def standing(self) -> bool:
        return not (self.left or self.in_reserve or 0 < self.max_hp <= self.lost)

    def stat(self, stat: Stat) -> int:
        value: int = getattr(self.sheet, stat) or 0
        if self.boosts:
            value = max(1, value + sum(boost.amount for boost in self.boosts.values() if boost.stat == stat))
        return scaled(value, 0.5) if self.elements and _HALVED_BY.get(stat) in self.elements else value

    def afflict(self, element: str, turns: int) -> None:
        self.elements[element] = max(self.elements.get(element, 0), self.turns + turns)

    def set_boosts(self, boosts: dict[str, Boost]) -> None:
        """A change of Stamina moves HP with it, but is never a KO."""
        down, self.boosts = self.down, boosts
        self.max_hp = self.full_hp()
        self.lost = self.max_hp if down else min(self.lost, self.max_hp - 1)

    def end_turn(self) -> None:
        if self.elements:
            self.elements = {element: until for element, until in self.elements.items() if until > self.turns}
        if self.openings:
            self.openings = {enemy: until for enemy, until in self.openings.items() if until > self.turns}
        if self.boosts:
            self.set_boosts({name: boost for name, boost in self.boosts.items() if boost.until > self.turns})

    def revive(self) -> None:
        self.set_boosts({})
        self.lost = self.mp_spent = 0
        self.elements, self.openings = {}, {}
        if self.revives:
            self.revives -= 1

    def effects(self) -> list[str]:
        if self.down:
            return ["down"] * (not self.out) + [f"score {self.score}"] * bool(self.score and self.revives is None)
        return [
            *[f"{self.mp} MP"] * bool(self.sheet.specials),
            *[f"score {self.score}"] * bool(self.score and self.revives is None),
            *["stance"] * self.stance,
            *self.elements,
            *self.boosts,
        ]

    def progress(self) -> Progress:
        """Before this fight."""
        return progress(self.sheet, self.kept)

    def keep(self) -> Mapping[str, Any]:
        return {"progress": ((self.sheet.level, self.sheet.exp), self.progress().after(self.earned))}

    def set_figure(self, figure: str, value: int) -> int:
        if figure == "hp":
            return super().set_figure(figure, value)
        low, high = {"mp": (0, self.stat("aura")), "score": (-999, 999)}.get(figure, (0, 99))
        if not low <= value <= high:
            raise Refusal("out_of_range", key=figure, low=low, high=high)
        if figure == "mp":
            was, self.mp_spent = self.mp, high - value
        elif figure == "score":
            was, self.score = self.score, value
        elif figure == "revives":
            was, self.revives = self.revives or 0, value
        else:  # an element, in turns
            was = self.elements.pop(figure, self.turns) - self.turns
            if value:
                self.afflict(figure, value)
        return was
