"""This is a fighter under a rules file, with the figures that their sheet works out to."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from companion.referee.features import PLAYERS
from companion.referee.fighter import Fighter
from companion.referee.figures import Figures
from companion.referee.kit.statuses import Status as Held
from companion.referee.kit.statuses import Statuses
from companion.referee.moves import Condition, Entrant
from companion.referee.phrases import Text, phrase, term
from companion.rulesets.rules_file import limits, sheets
from companion.rulesets.rules_file.formulas.formula import whole
from companion.rulesets.rules_file.state import keeping
from companion.rulesets.rules_file.state.copies import Copied, Copy
from companion.rulesets.rules_file.system import MAX_HP, Status, System, label

_BEGIN_AT_ONCE = ("turn", "this turn", "until next turn", "until giver's next turn", "this round")


class Combatant(Fighter[Figures], Copied):
    COUNTS = ("lost", "dealt", "crits", "raised", "spent", "used")

    def __init__(self, entrant: Entrant, seat: int, system: System) -> None:
        self.system = system
        self.band: Text = ""  # This is their roll in the round that is open, with its band.
        self.raised = 0  # Steps and hosts have added this much to their `max.hp`.
        self.lent = 0  # Their statuses add this much to it.
        self.last_total = 0
        self.acted_in = 0  # This is the round of their latest action.
        self.fell_in = 0
        self.used: dict[str, int] = {}  # This counts the uses of each action.
        self.used_in: dict[str, int] = {}  # This is the round of each action's latest use.
        self.given_in: dict[str, int] = {}  # This is the round in which each status was given.
        self.to_come: dict[str, Held] = {}  # These statuses start with the next fight.
        self.beaten = False  # They have lost by a condition under `[ending]`.
        self.aimed_at: Combatant | None = None  # This is the latest enemy whom they aimed at.
        self.attacker: Combatant | None = None
        super().__init__(entrant, seat)

    def restate(self, sheet: Figures) -> None:
        self.worked = sheets.WorkedSheet(self.system, sheet, self.npc)
        self.full, self.words = self.worked.full, self.worked.words
        if self.system.event.unknown_hp and self.side != PLAYERS and self.worked.stated.get("hp") is None:
            self.full.pop("hp", None)
        super().restate(sheet)
        for name in self.system.npcs_pools if self.npc else self.system.pools:
            self.resources.set_full(name, self.full[name])

    def copy(self) -> Copy:
        """A status that is given anew counts as changed though it looks the same, since its time starts again."""
        statuses = {held.name: (held, id(held)) for held in self.statuses}
        return super().copy() | {"spent": self.resources.spent.copy(), "statuses": statuses}

    def restore(self, copy: Copy) -> None:
        copy, hp, max_hp = copy.copy(), self.hp, self.max_hp
        self.resources.spent, statuses, lost = copy.pop("spent"), copy.pop("statuses"), copy.pop("lost")
        super().restore(copy | {"statuses": Statuses()})
        for held, _ in statuses.values():
            self.statuses.give(held)
        self.max_hp = self.full_hp() or max_hp
        self.lost = self.max_hp - hp if max_hp else self.lost
        self.set_lost(max(0, min(lost, self.max_hp or lost)))

    @property
    def out(self) -> bool:
        return self.left or self.beaten or 0 < self.max_hp <= self.lost

    @property
    def standing(self) -> bool:
        return not (self.left or self.beaten or self.benched or 0 < self.max_hp <= self.lost)

    def full_hp(self) -> int:
        return max(1, whole(self.full["hp"] + self.raised + self.lent)) if "hp" in self.full else 0

    def fit_max_hp(self) -> None:
        """A new maximum leaves the HP as they are, unless they are over it."""
        hp, most = self.hp, self.full_hp()
        self.set_lost(self.max_hp - min(hp, most))
        self.max_hp, self.lost = most, most - min(hp, most)

    def held(self) -> list[tuple[Status, Held]]:
        """Lists the fighter's statuses that the file knows, in the file's order."""
        if not self.statuses:
            return []
        return [(status, held) for name, status in self.system.statuses.items() if (held := self.statuses.get(name))]

    def skipping(self, round_: int) -> str:
        """Names the status that bars the fighter's turns and reactions, if one does. Most begin with the next round."""
        for status, held in self.held():
            if status.skips and (held.counted_in in _BEGIN_AT_ONCE or self.given_in.get(held.name, 0) < round_):
                return status.name
        return ""

    def figure_now(self, figure: str) -> int:
        """Returns a figure without what statuses add to it."""
        if figure == "hp":
            return self.hp
        if figure == MAX_HP:
            return max(1, self.full["hp"] + self.raised) if "hp" in self.full else self.max_hp
        return self.full[figure] - self.resources.spent.get(figure, 0)

    def set_figure(self, figure: str, value: int) -> int:
        was = self.figure_now(figure)
        if figure == "hp":
            if self.npc and 0 < self.max_hp < value <= limits.FIGURE:  # A host may bring in an NPC of any size.
                self.raised = 0
                self.restate(sheets.with_hp(self.sheet, value))
                value += self.lent if self.lent < 0 else 0
            super().set_figure(figure, value)
        elif figure == MAX_HP:
            if "hp" not in self.full:
                self.restate(sheets.with_hp(self.sheet, self.max_hp or max(1, min(value, limits.FIGURE))))
            self.raised = max(1, whole(value)) - self.full["hp"]
            self.fit_max_hp()
        else:
            self.resources.spent[figure] = self.full[figure] - whole(value)
        return was

    def effects(self) -> list[Text]:
        changed = [name for name, spent in self.resources.spent.items() if spent and name in self.full]
        figures = [self._shown(name) for name in changed if name not in self.system.pools]
        return [self.band, *figures] if self.band else figures

    @property
    def wounds(self) -> int:
        """Gives the HP that they are short of their sheet's, since a changed maximum is for this fight alone."""
        return max(0, self.full["hp"] - self.hp) if "hp" in self.full else self.lost

    def condition(self) -> Condition:
        """What a step has set is for this fight alone, but what is spent stays spent in an adventure."""
        condition = super().condition()
        spent = {name: spent for name, spent in condition.spent.items() if name in self.system.pools}
        return replace(condition, lost=self.wounds, spent=spent)

    def take_on(self, condition: Condition) -> None:
        """The file's own rests say when what it keeps comes back."""
        spent = {name: amount for name, amount in condition.spent.items() if name not in self.system.kept}
        if "hp" in self.system.kept:
            condition = replace(condition, lost=self.lost, stays_up=False)
        super().take_on(replace(condition, spent=spent))

    def keep(self) -> Mapping[str, Any]:
        names = self.system.kept
        if self.npc or not (names or self.statuses or self.to_come or self.kept):
            return {}
        spent = self.resources.spent | {"hp": self.wounds}
        lasting = [held for _, held in self.held() if held.name in names or held.counted_in == "rest"]
        kept = keeping.Kept(
            spent={name: amount for name, amount in spent.items() if amount and name in names},
            used={name: count for name, count in self.used.items() if name in names},
            statuses=[replace(held, giver=None) for held in (*lasting, *self.to_come.values())],
        )
        if kept == keeping.Kept() and not self.kept:
            return {}
        kept.recovers = {name: self._recovered(name) for name, rest in self.system.rests.items() if rest.recovers}
        return kept.plain()

    def bring_in(self) -> list[Text]:
        """Gives the fighter what they kept, as far as the file still has it. It returns what to tell of that."""
        kept, names = keeping.Kept.read(self.kept), self.system.kept
        for name, amount in kept.spent.items():
            if name == "hp" and name in names:
                self.lost = min(amount, self.max_hp)
            elif name in names and name in self.full:
                self.resources.spent[name] = amount
        self.used = {name: count for name, count in kept.used.items() if name in names}
        for held in kept.statuses:
            if held.name in self.system.statuses:
                self.statuses.give(held)
        if not (self.resources.spent or self.statuses):
            return []
        shown = [name for name in self.system.figures if name in self.resources.spent or self.resources.full(name)]
        figures = [self._shown(name) for name in shown if name not in self.system.quiet]
        return [*figures, *(term(label(held.name)) for held in self.statuses)]

    def _shown(self, figure: str) -> Text:
        return phrase("figure", figure=label(figure), value=self.figure_now(figure))

    def rest(self, name: str) -> None:
        now = keeping.Kept(self.resources.spent | {"hp": self.lost}, self.used, list(self.statuses))
        now.recovers = {name: self._recovered(name)}
        rested = now.after_rest(self.system, name)
        self.heal(self.lost - rested.spent.pop("hp", 0))
        self.resources.spent, self.used = rested.spent, rested.used
        for held in now.statuses:
            if held not in rested.statuses:
                self.statuses.clear(held.name)

    def _recovered(self, rest: str) -> dict[str, int]:
        return {figure: formula.value(self.worked) for figure, formula in self.system.rests[rest].recovers.items()}
