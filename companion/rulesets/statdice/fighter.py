"""This is a fighter under `statdice`, with whatever is acting on them."""

from typing import ClassVar

from companion.referee.fighter import Fighter
from companion.referee.kit.statuses import Status
from companion.referee.moves import Entrant
from companion.referee.phrases import Phrase, Text, phrase
from companion.referee.refusal import Refusal
from companion.rulesets.statdice import levels
from companion.rulesets.statdice.damage import scaled
from companion.rulesets.statdice.sheet import Sheet, Stat

ELEMENTS = ("fire", "ice", "electric", "poison")
STANCE = Status("stance")
_HALVED_BY = {"strength": "fire", "reaction": "electric"}


class StatdiceFighter(Fighter[Sheet]):
    """Elements and boosts are statuses that are counted in the fighter's own turns."""

    SETTABLE: ClassVar = ("hp", "mp", "score", "revives", *ELEMENTS)
    target: "StatdiceFighter | None"

    def __init__(self, entrant: Entrant, seat: int, revives: int | None) -> None:
        self.boosted: dict[str, Stat] = {}  # This gives the stat that each boost adds to, by the status's name.
        super().__init__(entrant, seat)
        self.revives = revives  # None means that there is no limit.
        self.in_turn = False
        self.next_turn_spent = False
        self.openings: dict[StatdiceFighter, bool] = {}  # An opening is true if it outlasts the turn in hand.
        self.score = 0
        self.earned = 0  # This is the damage that counts for EXP.
        self.soldier = False
        self.in_reserve = False

    def restate(self, sheet: Sheet) -> None:
        super().restate(sheet)
        self.resources.set_full("mp", self.stat("aura") if sheet.aura else None)

    def full_hp(self) -> int:
        return 2 * self.stat("stamina") if self.sheet.stamina else 0

    @property
    def out(self) -> bool:
        return self.left or (self.revives == 0 and 0 < self.max_hp <= self.lost)

    @property
    def standing(self) -> bool:
        return not (self.left or self.benched or self.in_reserve or 0 < self.max_hp <= self.lost)

    def stat(self, stat: Stat) -> int:
        """Returns a stat as it stands. Boosts are added before an element halves it."""
        value: int = getattr(self.sheet, stat) or 0
        if not self.statuses:
            return value
        boosts = [self.statuses.own(name) for name, boosted in self.boosted.items() if boosted == stat]
        if any(boosts):
            value = max(1, value + sum(boost.amount for boost in boosts if boost))
        return scaled(value, 0.5) if self.statuses.own(_HALVED_BY.get(stat, "")) else value

    def afflict(self, element: str, turns: int, by: "StatdiceFighter | None" = None) -> None:
        """Gives an element for the fighter's next turns. One that they have already lasts to the later end."""
        turns = max(turns, self.turns_left_of(element))
        self.statuses.give(Status(element, turns, "turns", waits=self.in_turn, giver=by.seat if by else None))

    def turns_left_of(self, name: str) -> int:
        """Counts the turns for which a status will last, without the one in hand."""
        status = self.statuses.own(name)
        if status is None or status.left is None:
            return 0
        return status.left - 1 if self.in_turn and not status.waits else status.left

    def boost(self, name: str, stat: Stat, amount: int, turns: int) -> None:
        self.boosted[name] = stat
        self.statuses.give(Status(name, turns, "turns", amount=amount, waits=self.in_turn))
        self.follow_boosts()

    def follow_boosts(self) -> None:
        """Brings the maximum HP and MP into line with the boosts. HP moves with Stamina, but that is never a KO."""
        was_down = self.down
        self.restate(self.sheet)
        if was_down:
            self.lost = self.max_hp
        elif self.down:
            self.set_lost(self.max_hp - 1)
        self.boosted = {name: stat for name, stat in self.boosted.items() if self.statuses.own(name)}

    def begin_turn(self) -> None:
        self.in_turn = True
        if self.statuses.own(STANCE.name):
            self.statuses.clear(STANCE.name)

    def end_turn(self) -> None:
        self.in_turn = False
        if self.openings:
            self.openings = {enemy: False for enemy, outlasts in self.openings.items() if outlasts}
        if self.statuses:
            self.statuses.count_down("turns")

    def revive(self) -> None:
        for status in self.statuses:
            if not status.from_host:
                self.statuses.clear(status.name)
        self.follow_boosts()
        self.set_lost(0)
        self.resources.refill("mp")
        self.openings = {}
        if self.revives:
            self.revives -= 1

    def effects(self) -> list[Text]:
        effects: list[Text] = []
        if self.down and not self.out:
            effects.append(Phrase("is_down"))
        if self.score and self.revives is None:
            effects.append(phrase("has_score", score=self.score))
        return effects

    def progress(self) -> levels.LevelAndExp:
        """Returns the fighter's level and EXP as they were before this fight."""
        return levels.progress(self.sheet.level, self.sheet.exp, self.kept)

    def earn(self, damage: int) -> None:
        self.earned += damage
        self.exp = (self.progress().spare + self.earned) // levels.DAMAGE_PER_EXP

    def figure_now(self, figure: str) -> int:
        if figure in ELEMENTS:
            return self.turns_left_of(figure)
        if figure == "revives":
            return self.revives or 0
        return self.score if figure == "score" else super().figure_now(figure)

    def set_figure(self, figure: str, value: int) -> int:
        if figure in ("hp", "mp"):
            return super().set_figure(figure, value)
        low, high = (-999, 999) if figure == "score" else (0, 99)
        if not low <= value <= high:
            raise Refusal("out_of_range", key=figure, low=low, high=high)
        was = self.figure_now(figure)
        if figure == "score":
            self.score = value
        elif figure == "revives":
            self.revives = value
        else:
            self.statuses.clear(figure)
            if value:
                self.afflict(figure, value)
        return was
