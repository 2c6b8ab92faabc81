"""A fighter under `accuracy`, their figures, and the record of an attack."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from companion.referee import names
from companion.referee.fighter import Fighter
from companion.referee.moves import Dice, Entrant, Move
from companion.referee.refusal import Refusal
from companion.rulesets.accuracy.brackets import Stated
from companion.rulesets.accuracy.sheet import Sheet, Weapon, dice_in

Key = tuple[str, str]  # a figure, and the spell that it is for: "" for the weapon


class Combatant(Fighter[Sheet]):
    SETTABLE: ClassVar = ("hp", "mp")

    def __init__(self, entrant: Entrant, seat: int) -> None:
        self.remembered: dict[Key, int] = {}  # from brackets
        self.usual_dice: dict[str, Dice] = {}
        self.spells: dict[str, str] = {}  # by `names.key`
        super().__init__(entrant, seat)
        self.mp_spent = 0
        self.aim: Combatant | None = None
        self.cast: Cast | None = None  # declared, and not yet rolled for
        self.attack: Attack | None = None  # the latest by them
        self.struck: Attack | None = None  # the latest on them
        self.corrected: dict[Key, int] = {}  # restated after the attack that is about to be replayed
        self.acted = False  # since an enemy last did
        self.flights: tuple[str, int] = self.kept.get("flights", ("", 0))  # a day, and the attempts on it

    def restate(self, sheet: Sheet) -> None:
        super().restate(sheet)
        self.spells |= {names.key(name): name for name in sheet.spells}
        self._written: dict[Key, int | None] = {("evade", ""): sheet.evade, ("speed", ""): sheet.speed}
        self._written["mp", ""] = sheet.mp
        self._dice: dict[str, Dice | None] = {}
        arms: dict[str, Weapon] = {"": sheet, **{names.key(name): spell for name, spell in sheet.spells.items()}}
        for spell, arm in arms.items():
            self._written["accuracy", spell], self._written["damage", spell] = arm.accuracy, arm.damage
            self._written["cost", spell] = getattr(arm, "mp", None) if spell else 0
            self._dice[spell] = dice_in(arm.dice)

    def full_hp(self) -> int:
        return self.sheet.hp or self.remembered.get(("hp", ""), 0)

    def written(self, key: Key) -> int | None:
        """A figure on the sheet. A defence is keyed by the element that it is against."""
        if key[0] != "defense" or self.sheet.defense is None:
            return self._written.get(key)
        return self.sheet.defense + sum(n for element, n in self.sheet.resist.items() if names.key(element) == key[1])

    def figure(self, name: str, spell: str = "") -> int | None:
        written = self.written((name, spell))
        return self.remembered.get((name, spell)) if written is None else written

    def dice(self, spell: str = "") -> Dice | None:
        """On the sheet."""
        return self._dice.get(spell)

    def element(self, spell: str) -> str:
        stated = self.sheet.spells.get(self.spells.get(spell, ""))
        return names.key(stated.element) if stated and stated.element else spell

    @property
    def mp(self) -> int | None:
        full = self.figure("mp")
        return None if full is None else max(0, full - self.mp_spent)

    def effects(self) -> list[str]:
        return [f"{self.mp} MP"] * (self.mp is not None)

    def keep(self) -> Mapping[str, Any]:
        return {"flights": self.flights}

    def set_figure(self, figure: str, value: int) -> int:
        """With no maximum known, the value is the maximum too."""
        if value < 0:
            raise Refusal("not_below_zero", key=figure)
        if figure == "hp":
            if not self.max_hp:
                self.state_pool("hp", value, max(value, 1))
            return super().set_figure(figure, value)
        was, full = self.mp or 0, self.figure("mp")
        if full is not None and value > full:
            raise Refusal("out_of_range", key=figure, low=0, high=full)
        self.state_pool("mp", value, value if full is None else full)
        return was

    def state_pool(self, figure: str, left: int, full: int) -> None:
        self.remembered[figure, ""] = full
        if figure == "hp":
            self.max_hp, self.lost = full, full - left
        else:
            self.mp_spent = full - left


@dataclass(slots=True)
class Cast:
    spell: str  # by `names.key`
    paid: int | None  # None until the cost is known


@dataclass(slots=True, eq=False)
class Attack:
    """Fills in as rolls and figures come, in whatever order."""

    attacker: Combatant
    target: Combatant | None
    cast: Cast | None
    roll: Move
    dice: list[Move] = field(default_factory=list)
    dice_done: bool = False
    used: dict[str, int] = field(default_factory=dict)  # the figures that it has been worked out with
    fixed: set[tuple[Combatant, Key]] = field(default_factory=set)  # corrected later, so earlier brackets are ignored
    needs: list[tuple[Combatant, str]] = field(default_factory=list)
    claims: list[tuple[Combatant, Stated, int]] = field(default_factory=list)  # to check once it is ruled
    hit: bool | None = None
    damage: int | None = None
    bonus_stated: bool = False
    closed: bool = False

    @property
    def spell(self) -> str:
        return self.cast.spell if self.cast else ""

    def key(self, figure: str) -> Key:
        if figure == "defense":
            return figure, self.attacker.element(self.spell)
        return figure, "" if figure == "evade" else self.spell
