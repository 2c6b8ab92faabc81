"""What every ruleset's fighters have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from companion.referee import names
from companion.referee.figures import Figures
from companion.referee.moves import Entrant
from companion.referee.refusal import Refusal

S = TypeVar("S", bound=Figures)


class Fighter(ABC, Generic[S]):
    SETTABLE: ClassVar[tuple[str, ...]] = ("hp",)  # what a host can set besides the sheet's figures

    def __init__(self, entrant: Entrant, seat: int) -> None:
        self.entrant = entrant
        self.name = entrant.name
        self.character = names.key(entrant.name)  # whoever plays this character plays the fighter
        self.copies: Sequence[Fighter[S]] = ()  # more fighters of the same character, as in an army
        self.shown = True
        self.side = entrant.side
        self.kept = entrant.kept
        self.seat = seat
        self.lost = 0
        self.dealt = self.crits = self.exp = 0  # in this fight, for the standings
        self.last_blow: Sequence[int] = ()  # as dealt, and as felt
        self.left = False
        self.restate(entrant.sheet)

    def restate(self, sheet: S) -> None:
        self.sheet = sheet
        self.max_hp = self.full_hp()

    @abstractmethod
    def full_hp(self) -> int:
        """From the sheet; 0 while it is not known."""

    @property
    def hp(self) -> int:
        return max(0, self.max_hp - self.lost)

    @property
    def down(self) -> bool:
        return 0 < self.max_hp <= self.lost

    @property
    def out(self) -> bool:
        """For good."""
        return self.left or 0 < self.max_hp <= self.lost

    @property
    def standing(self) -> bool:
        return not (self.left or 0 < self.max_hp <= self.lost)

    @property
    def health(self) -> str:
        return f"{self.hp}/{self.max_hp}" if self.max_hp else f"has taken {self.lost}"

    def hurt(self, damage: int, by: "Fighter[S] | None") -> int:
        """Returns the HP really removed."""
        removed = min(damage, self.hp) if self.max_hp else damage
        self.lost += removed
        self.last_blow = damage, removed
        if by and by.side != self.side:
            by.dealt += removed
        return removed

    def effects(self) -> list[str]:
        return []

    def keep(self) -> Mapping[str, Any]:
        """What carries over to this fighter's next fight."""
        return self.kept

    def set_figure(self, figure: str, value: int) -> int:
        """Set one of `SETTABLE`, and return what it was."""
        if not 0 <= value <= self.max_hp:
            raise Refusal("out_of_range", key=figure, low=0, high=self.max_hp)
        was, self.lost = self.hp, self.max_hp - value
        return was
