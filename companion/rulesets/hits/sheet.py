"""A fighter under `hits`."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec import field
from msgspec.structs import replace

from companion.referee.fighter import Fighter
from companion.referee.figures import LARGEST, Figures, Positive
from companion.referee.moves import Entrant
from companion.referee.refusal import Refusal

MOST_HITS = 12
ABILITIES = {"mage": "nuke", "rogue": "backstab", "fighter": "parry", "healer": "heal"}


class Sheet(Figures, frozen=True):
    calling: Literal["mage", "healer", "fighter", "rogue"] | None = field(default=None, name="class")
    hits: Positive = 3
    allies: tuple[str, ...] = ()


class Carried(NamedTuple):
    lost: int = 0
    allies_called: frozenset[str] = frozenset()


class Hitter(Fighter[Sheet]):
    SETTABLE: ClassVar = ("hp", "hits")

    def __init__(self, entrant: Entrant, seat: int, adventure: int) -> None:
        super().__init__(entrant, seat)
        self._adventure = str(adventure or "")
        self.lost, self.allies_called = self.kept.get(self._adventure, Carried())
        self.defends_in: set[int] = set()  # rounds
        self.fumbled_against: set[tuple[int, Hitter]] = set()  # with the round that it spoils
        self.defending = False
        self.pinned: Hitter | None = None
        self.ready = False  # the ability is declared, and waits for its moment
        self.ready_for: Hitter | None = None
        self.spent = False

    def full_hp(self) -> int:
        return self.sheet.hits

    @property
    def ability(self) -> str | None:
        return ABILITIES.get(self.sheet.calling or "")

    def effects(self) -> list[str]:
        return ["defends"] * (self.defending and not self.out) + [f"{self.ability} ready"] * self.ready

    def keep(self) -> Mapping[str, Any]:
        return {self._adventure: Carried(self.lost, self.allies_called)} if self._adventure else self.kept

    def set_figure(self, figure: str, value: int) -> int:
        was = self.hp
        if figure == "hits" and value > self.max_hp:
            if value > LARGEST:
                raise Refusal("out_of_range", key=figure, low=0, high=LARGEST)
            self.restate(replace(self.sheet, hits=value))
        super().set_figure(figure, value)
        return was
