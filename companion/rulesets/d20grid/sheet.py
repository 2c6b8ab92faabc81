"""Sheets, maps and options under `d20grid`."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, field

from companion.referee.figures import Bonus, Count, Figures, Positive
from companion.referee.refusal import Refusal
from companion.rulesets.d20grid import forms
from companion.rulesets.d20grid.grid import BLOCKED, OPEN, TALLEST, WIDEST

Arena = Literal["land", "water", "space"]
PILOTS = {"none": (0, 0), "nt": (2, 1), "ant": (3, 2)}  # Atk and Def


class Edge(Figures, frozen=True):
    """Advantages, or with a minus sign disadvantages."""

    spd: Bonus = 0
    act: Bonus = 0
    atk: Bonus = 0
    defence: Bonus = field(default=0, name="def")


class Weapon(Figures, frozen=True):
    dmg: Count | None = None
    rng: Positive | None = None
    rds: Annotated[int, Meta(ge=1, le=4)] = 1
    amm: Positive | None = None  # None: unlimited
    reload: Count = 1

    @classmethod
    def from_text(cls, text: str) -> Mapping[str, Any]:
        return forms.weapon(text)


class Sheet(Figures, frozen=True):
    NAMED: ClassVar = "weapons"

    hp: Positive | None = None
    spd: Bonus | None = None
    act: Annotated[int, Meta(ge=1, le=99)] | None = None
    atk: Bonus | None = None
    defence: Bonus | None = field(default=None, name="def")
    pilot: Literal["none", "nt", "ant"] = "none"
    pilot_atk: Bonus | None = None
    pilot_def: Bonus | None = None
    at: str = ""
    weapons: dict[str, Weapon] = {}
    land: Edge = Edge()
    water: Edge = Edge()
    space: Edge = Edge()

    @classmethod
    def from_text(cls, text: str) -> Mapping[str, Any]:
        return forms.sheet(text)


class House(Figures, frozen=True):
    critical: Positive = 20  # and above
    critical_always_hits: bool = False
    tie: Literal["half", "hit", "miss"] = "half"

    def damage(self, weapon: Weapon, rolled: int, attack: int, defence: int) -> int:
        critical = rolled >= self.critical
        damage = (weapon.dmg or 0) * (2 if critical else 1)
        if attack > defence or (critical and self.critical_always_hits):
            return damage
        return {"half": damage // 2, "hit": damage, "miss": 0}[self.tie] if attack == defence else 0


class Map(Figures, frozen=True):
    rows: tuple[str, ...] = ()
    arena: Arena | None = None

    def __post_init__(self) -> None:
        if not (0 < len(self.rows) <= TALLEST and 0 < len(self.rows[0]) <= WIDEST):
            raise Refusal("map_size", columns=WIDEST, rows=TALLEST)
        for number, row in enumerate(self.rows, 1):
            if len(row) != len(self.rows[0]) or set(row) - {OPEN, BLOCKED}:
                raise Refusal("map_row", number=number, width=len(self.rows[0]))

    @classmethod
    def from_text(cls, text: str) -> Mapping[str, Any]:
        return {"rows": ["".join(row.split()) for row in text.splitlines() if row.strip()]}


class Options(Edge, frozen=True):
    """The figures of an `Edge` are the arena's own, and apply to everyone."""

    arena: Arena | None = None
    map: str = ""
    jammer: bool = False
    turns: Positive | None = None
    posts: Positive | None = None
    operation: bool = False
    min_posts: Count = 0
