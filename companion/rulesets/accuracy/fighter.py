"""These are a fighter under `accuracy`, with the figures that they have stated, and one attack of theirs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from companion.referee import names
from companion.referee.fighter import Fighter
from companion.referee.moves import Dice, Entrant, Rolled
from companion.referee.phrases import Phrase
from companion.referee.refusal import Refusal
from companion.rulesets.accuracy.sheet import Sheet, dice_in
from companion.rulesets.accuracy.stated_figures import Stated

WEAPON = ""  # This stands in the place of a spell's key, for the plain attack.
UNNAMED = "?"  # This is the key of a spell for which MP was paid with no name given.
Key = tuple[str, str]  # This is a figure, and the spell that it is for. A defence has an element in place of a spell.


class AccuracyFighter(Fighter[Sheet]):
    SETTABLE: ClassVar = ("hp", "mp")
    target: "AccuracyFighter | None"

    def __init__(self, entrant: Entrant, seat: int) -> None:
        self.remembered: dict[Key, int] = {}  # These figures came from brackets.
        self.first_dice: dict[str, Dice] = {}  # The first hit of a weapon or spell fixes its dice.
        self.spells: dict[str, str] = {}  # This gives each spell's name by its `names.key`.
        super().__init__(entrant, seat)
        self.cast: Cast | None = None  # This spell has been declared, and not yet rolled for.
        self.attack: Attack | None = None  # This is the latest attack by them.
        self.struck: Attack | None = None  # This is the latest attack on them.
        self.corrected: dict[Key, int] = {}  # They restated these after the attack that is about to be replayed.
        self.acted = False  # They have acted since an enemy last did.
        self.flight_day, self.flights = self.kept.get("flights", ("", 0))  # They tried to flee so often on that day.

    def restate(self, sheet: Sheet) -> None:
        super().restate(sheet)
        if sheet.mp is not None:
            self.resources.set_full("mp", sheet.mp)
        self._dice = {WEAPON: dice_in(sheet.dice)}
        self._written: dict[Key, int | None] = {
            (figure, WEAPON): getattr(sheet, figure) for figure in ("accuracy", "damage", "evade", "speed")
        }
        for name, spell in sheet.spells.items():
            key = names.key(name)
            self.spells[key], self._dice[key] = name, dice_in(spell.dice)
            self._written |= {("accuracy", key): spell.accuracy, ("damage", key): spell.damage, ("cost", key): spell.mp}

    def full_hp(self) -> int:
        return self.sheet.hp or self.remembered.get(("hp", WEAPON), 0)

    def written(self, key: Key) -> int | None:
        """Returns a figure if it is on the sheet."""
        figure, element = key
        if figure != "defense" or self.sheet.defense is None:
            return self._written.get(key)
        resisted = (amount for name, amount in self.sheet.resist.items() if names.key(name) == element)
        return self.sheet.defense + sum(resisted)

    def figure(self, name: str, spell: str = WEAPON) -> int | None:
        written = self.written((name, spell))
        return self.remembered.get((name, spell)) if written is None else written

    def dice(self, spell: str = WEAPON) -> Dice | None:
        return self._dice.get(spell) or self.first_dice.get(spell)

    def spell_name(self, spell: str) -> str | Phrase:
        return Phrase("some_spell") if spell == UNNAMED else self.spells.get(spell, "")

    def element(self, spell: str) -> str:
        stated = self.sheet.spells.get(self.spells.get(spell, ""))
        return names.key(stated.element) if stated and stated.element else spell

    def forget(self, spell: str) -> None:
        self.remembered = {key: value for key, value in self.remembered.items() if key[1] != spell}
        self.first_dice.pop(spell, None)

    @property
    def mp(self) -> int | None:
        return self.resources.left("mp")

    def keep(self) -> Mapping[str, Any]:
        return {"flights": [self.flight_day, self.flights]} if self.flights else {}

    def set_figure(self, figure: str, value: int) -> int:
        if value < 0:
            raise Refusal("not_below_zero", key=figure)
        return super().set_figure(figure, value)

    def state_hp(self, left: int, full: int) -> None:
        """Takes the fighter's word for their HP, where the maximum was not known."""
        self.remembered["hp", WEAPON] = self.max_hp = full
        self.set_lost(full - left)


@dataclass(slots=True)
class Cast:
    spell: str  # This is the spell's `names.key`.
    paid: int | None  # It is None until the cost is known.


class ClaimedFigure(NamedTuple):
    fighter: AccuracyFighter
    stated: Stated
    serial: int  # This is the move in which it was made.


@dataclass(slots=True, eq=False)
class Attack:
    """An attack fills in as its rolls and figures come, in whatever order."""

    attacker: AccuracyFighter
    target: AccuracyFighter | None
    cast: Cast | None
    roll: Rolled
    dice: list[Rolled] = field(default_factory=list)
    dice_done: bool = False
    used: dict[str, int] = field(default_factory=dict)  # It has been worked out with these figures.
    corrected: set[tuple[AccuracyFighter, Key]] = field(default_factory=set)  # Earlier brackets for these are ignored.
    needs: list[tuple[AccuracyFighter, str]] = field(default_factory=list)
    claims: list[ClaimedFigure] = field(default_factory=list)  # These are checked once it is ruled.
    hit: bool | None = None
    damage: int = 0
    stated: set[str] = field(default_factory=set)  # These figures were said for this attack, and not only remembered.
    closed: bool = False

    @property
    def spell(self) -> str:
        return self.cast.spell if self.cast else WEAPON

    def key(self, figure: str) -> Key:
        if figure == "defense":
            return figure, self.attacker.element(self.spell)
        return figure, WEAPON if figure == "evade" else self.spell
