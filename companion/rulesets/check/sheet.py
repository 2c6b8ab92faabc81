"""These are a sheet and a fighter under `check`, and the numbers that say what a roll comes to."""

from typing import Literal, NamedTuple

from companion.referee import figures
from companion.referee.features import PLAYERS
from companion.referee.fighter import Fighter
from companion.referee.figures import Bonus, Count, Figures, Positive, Sides
from companion.referee.moves import Entrant, Rolled
from companion.referee.phrases import Phrase, Text, listed

Band = Literal["critical", "success", "failure", "fumble", "something_else"]


class Sheet(figures.Sheet, frozen=True):
    hp: Positive | None = None
    bonus: Bonus = 0


class House(Figures, frozen=True):
    die: Sides = 20
    hp: Positive = 5
    fumble: Count = 1  # The die itself shows this or less.
    success: Positive = 11  # The total must reach this, where the host calls no number.
    critical: Positive | None = None  # The die itself shows this or more. Unless stated, it is the top face.
    success_deals: Count = 1
    critical_deals: Count = 2
    failure_costs: Count = 1
    fumble_costs: Count = 2

    def band(self, natural: int, total: int, needed: int) -> Band:
        if natural <= self.fumble:
            return "fumble"
        if natural >= (self.critical or self.die):
            return "critical"
        return "success" if total >= needed else "failure"

    def dealt(self, band: Band) -> int:
        """Returns what an attack deals, which is also what a heal gives."""
        return {"critical": self.critical_deals, "success": self.success_deals}.get(band, 0)

    def cost(self, band: Band) -> int:
        return {"fumble": self.fumble_costs, "failure": self.failure_costs}.get(band, 0)


class Answer(NamedTuple):
    """This is one player's roll in the round that is open."""

    roll: Rolled
    band: Band
    shown: Text


class CheckFighter(Fighter[Sheet]):
    target: "CheckFighter | None"  # In their next attack round, they attack this enemy or heal this friend.

    def __init__(self, entrant: Entrant, seat: int, usual_hp: int) -> None:
        self._usual_hp = usual_hp if entrant.side == PLAYERS else 0  # An NPC's HP is never assumed.
        super().__init__(entrant, seat)
        self.answer: Answer | None = None

    def full_hp(self) -> int:
        return self.sheet.hp or self._usual_hp

    def effects(self) -> list[Text]:
        return [listed((self.answer.shown, Phrase(self.answer.band)), "space")] if self.answer else []
