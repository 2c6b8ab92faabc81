"""An attempt to flee."""

from dataclasses import dataclass, field

from companion.referee.moves import Dice, Move
from companion.rulesets.accuracy.fighter import Combatant

PENALTY = 2  # Speed, for each earlier attempt that day


@dataclass(slots=True)
class Flight:
    fleer: Combatant
    earlier: int  # attempts that day
    day: str
    undecided: list[Combatant]
    chasers: list[Combatant] = field(default_factory=list)
    rolls: dict[Combatant, Move] = field(default_factory=dict)

    def lacks(self, runner: Combatant) -> list[str]:
        known = {"speed": runner.figure("speed"), "dice": runner.dice() or runner.usual_dice.get("")}
        return [key for key, value in known.items() if value is None]

    def dice(self, runner: Combatant) -> Dice:
        """As many as the runner attacks with, each with Speed faces."""
        penalty = PENALTY * self.earlier if runner is self.fleer else 0
        attack = runner.dice() or runner.usual_dice[""]
        return Dice(attack.number, max(1, (runner.figure("speed") or 0) - penalty))

    def unrolled(self) -> list[Combatant]:
        return [runner for runner in (self.fleer, *self.chasers) if runner not in self.rolls]

    def escapes(self) -> bool:
        return all(self.rolls[self.fleer].total > self.rolls[chaser].total for chaser in self.chasers)
