"""A sheet under `check`, and what a roll comes to."""

from typing import Literal

from companion.referee.fighter import Fighter
from companion.referee.figures import Bonus, Count, Figures, Positive, Sides
from companion.referee.moves import Entrant

Band = Literal["critical", "success", "failure", "fumble"]
PLAYERS, NPCS = 0, 1


class Sheet(Figures, frozen=True):
    hp: Positive | None = None
    bonus: Bonus = 0


class House(Figures, frozen=True):
    die: Sides = 20
    hp: Positive = 5
    fumble: Count = 1  # and below, on the die itself
    success: Positive = 11  # and above, with the bonus, where the host calls no number
    critical: Positive | None = None  # and above, on the die itself; its top face unless stated
    success_deals: Count = 1
    critical_deals: Count = 2
    failure_costs: Count = 1
    fumble_costs: Count = 2

    def band(self, rolled: int, bonus: int, needed: int) -> Band:
        if rolled <= self.fumble:
            return "fumble"
        if rolled >= (self.critical or self.die):
            return "critical"
        return "success" if rolled + bonus >= needed else "failure"

    def dealt(self, band: Band) -> int:
        return {"critical": self.critical_deals, "success": self.success_deals}.get(band, 0)

    def cost(self, band: Band) -> int:
        return {"fumble": self.fumble_costs, "failure": self.failure_costs}.get(band, 0)


class Guest(Fighter[Sheet]):
    def __init__(self, entrant: Entrant, seat: int, usual_hp: int) -> None:
        self._usual_hp = usual_hp if entrant.side == PLAYERS else 0  # an NPC's is never assumed
        super().__init__(entrant, seat)
        self.outcome = ""  # in this round

    def full_hp(self) -> int:
        return self.sheet.hp or self._usual_hp

    def effects(self) -> list[str]:
        return [self.outcome] * bool(self.outcome)
