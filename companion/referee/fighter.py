"""This is what the fighters of every ruleset have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from companion.referee import names
from companion.referee.figures import LARGEST, Figures
from companion.referee.kit.resources import Resources
from companion.referee.kit.statuses import Statuses
from companion.referee.moves import Condition, Entrant, Modifier, Rolled
from companion.referee.outcome import HpChange, Sum
from companion.referee.phrases import Phrase, Text, phrase, term
from companion.referee.refusal import Refusal

S = TypeVar("S", bound=Figures)


class Fighter(ABC, Generic[S]):
    SETTABLE: ClassVar[tuple[str, ...]] = ("hp",)  # A host can set these, besides the figures of the sheet.

    def __init__(self, entrant: Entrant, seat: int) -> None:
        self.entrant = entrant
        self.name = entrant.name
        self.character = names.key(entrant.name)  # Whoever plays this character plays the fighter.
        self.copies: Sequence[Fighter[S]] = ()  # These are more fighters of the same character, as in an army.
        self.shown = True
        self.side = entrant.side
        self.npc = entrant.npc
        self.kept = entrant.kept
        self.seat = seat
        self.lost = 0  # Change it only through `hurt`, `heal` and `set_lost`, which put the change on the record.
        self.resources = Resources()
        self.statuses = Statuses()
        self.target: Fighter[S] | None = None  # This is whom they are aiming at, for the windows to show.
        self.named_target = False  # They have named that target for their next action, so it needs no naming again.
        self.dealt = self.crits = self.exp = 0  # These are totals for this fight, for the standings.
        self.last_blow: Sequence[int] = ()  # This is the latest damage, as dealt and as felt.
        self.left = False  # They have left the fight for good.
        self.benched = False  # A host has set them aside, and may bring them back.
        self.hp_changes: list[HpChange] = []  # The bout shares this list among its fighters.
        self._hosts_max_hp = 0
        self.restate(entrant.sheet)

    def restate(self, sheet: S) -> None:
        self.sheet = sheet
        self.max_hp = self.full_hp() or self._hosts_max_hp

    @abstractmethod
    def full_hp(self) -> int:
        """Returns the HP that the sheet gives, or 0 while that is not known."""

    @property
    def hp(self) -> int:
        return max(0, self.max_hp - self.lost)

    @property
    def down(self) -> bool:
        return 0 < self.max_hp <= self.lost

    @property
    def out(self) -> bool:
        """Says whether the fighter no longer keeps their side in the fight."""
        return self.left or 0 < self.max_hp <= self.lost

    @property
    def standing(self) -> bool:
        """Says whether the fighter can act, and be attacked, now."""
        return not (self.left or self.benched or 0 < self.max_hp <= self.lost)

    @property
    def health(self) -> Text:
        """Gives the HP as the players are told it. Where it is secret, that is only how the fighter looks."""
        if not (self.entrant.secret and self.max_hp):
            return self.exact_health
        if 2 * self.hp <= self.max_hp:
            return Phrase("health_down" if self.down else "health_bloodied")
        return Phrase("health_hurt" if self.lost else "health_unhurt")

    @property
    def raid_marker(self) -> str:
        return getattr(self.sheet, "marker", "")

    @property
    def marked_name(self) -> Text:
        marker = self.raid_marker.strip("{} ")
        return phrase("with_note", what=self.entrant.name, note=term(marker)) if marker else self.entrant.name

    @property
    def exact_health(self) -> Text:
        if self.max_hp:
            return Phrase("health", (("hp", self.hp), ("most", self.max_hp)))
        return Phrase("health_unknown", (("lost", self.lost),))

    def hurt(self, damage: int, by: "Fighter[S] | None") -> int:
        """Takes damage, and returns the HP that it really removed."""
        removed = min(damage, self.hp) if self.max_hp else damage
        self.set_lost(self.lost + removed, by)
        self.last_blow = damage, removed
        if by and by.side != self.side:
            by.dealt += removed
        return removed

    def heal(self, amount: int, by: "Fighter[S] | None" = None) -> int:
        """Gives HP back, up to the maximum, and returns how much that came to."""
        missing = min(self.lost, self.max_hp) if self.max_hp else self.lost
        restored = min(amount, missing)
        self.set_lost(missing - restored, by)
        return restored

    def set_lost(self, lost: int, by: "Fighter[S] | None" = None) -> None:
        if lost != self.lost:
            before, after = self.max_hp - self.lost, self.max_hp - lost
            self.hp_changes.append(HpChange(self.seat, before, after, by.seat if by else None))
            self.lost = lost

    def sum_of(self, roll: Rolled, purpose: str, *modifiers: Modifier, total: int | None = None) -> Sum:
        """Describes one of this fighter's rolls for the record. Give the `total` if it is no plain addition."""
        added = roll.modifiers
        if modifiers:
            added += tuple([modifier for modifier in modifiers if modifier.amount])
        if total is None:
            total = roll.natural + sum([modifier.amount for modifier in added]) if added else roll.natural
        return Sum(self.name, purpose, total, str(roll.dice), roll.natural, roll.faces, added)

    def effects(self) -> list[Text]:
        """Lists what else is worth showing beside the fighter's HP, resources and statuses, such as their square."""
        return []

    def keep(self) -> Mapping[str, Any]:
        """Returns what goes to this character's next fight under these rules, as values that JSON can hold."""
        return self.kept

    def condition(self) -> Condition:
        """Returns what carries over to the next fight of an adventure."""
        spent = {name: amount for name, amount in self.resources.spent.items() if amount}
        return Condition(self.lost, spent, [status for status in self.statuses if status.from_host])

    def take_on(self, condition: Condition) -> None:
        """Starts the fight in the condition in which an earlier one left the character, as far as these rules allow."""
        most_lost = self.max_hp - 1 if condition.stays_up else self.max_hp
        self.lost = min(condition.lost, most_lost) if self.max_hp else condition.lost
        self.resources.spent |= condition.spent
        for status in condition.statuses:
            self.statuses.give(status)

    def figure_now(self, figure: str) -> int:
        """Returns one of `SETTABLE` as it stands."""
        return self.hp if figure == "hp" else self.resources.left(figure) or 0

    def set_figure(self, figure: str, value: int) -> int:
        """Sets one of `SETTABLE` for a host, and returns what it was. An unknown maximum becomes the value."""
        if figure != "hp":
            return self._set_resource(figure, value)
        _check_range(figure, value, self.max_hp or LARGEST)
        was = self.hp
        if not self.max_hp:
            self.max_hp = self._hosts_max_hp = max(value, 1)
        self.set_lost(self.max_hp - value)
        return was

    def _set_resource(self, name: str, value: int) -> int:
        full, was = self.resources.full(name), self.resources.left(name)
        _check_range(name, value, LARGEST if full is None else full)
        self.resources.set_left(name, value)
        return was or 0


def _check_range(figure: str, value: int, most: int) -> None:
    if not 0 <= value <= most:
        raise Refusal("out_of_range", key=figure, low=0, high=most)
