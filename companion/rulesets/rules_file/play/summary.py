"""Where many act at once, one summary is pasted in place of all their rulings."""

from collections.abc import Iterable

from msgspec.structs import replace

from companion.referee.phrases import Phrase, Text, listed, phrase, term
from companion.rulesets.rules_file.state.fight import FightState
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Run
from companion.rulesets.rules_file.system import Phase, label

_NO_EFFECT = (Phrase("brief_nothing"),)
_ADDING_UP = ("brief_deals", "brief_deals_nobody", "brief_heals")


class RoundSummary:
    FEWEST = 2  # With fewer actions than this, the ruling itself is pasted.

    def __init__(self, bout: FightState) -> None:
        self.bout = bout
        self.runs: list[Run] = []
        self.is_pasted = True
        self._lost: dict[Combatant, int] = {fighter: fighter.lost for fighter in bout.fighters}

    def add(self, run: Run) -> None:
        """A reaction that comes after the summary is pasted by itself."""
        self.runs.append(run)
        if not (run.action and run.action.when):
            self.is_pasted = False

    def sentences(self) -> list[Text]:
        """Groups those whose actions came to the same, says who fell, and gives each HP that has changed."""
        self.is_pasted = True
        said = self._actions()
        changed = [fighter for fighter in self.bout.fighters if fighter.lost != self._lost.get(fighter, 0)]
        # A secret HP is given as "down" anyway.
        if fallen := [fighter.name for fighter in changed if fighter.down and not fighter.entrant.secret]:
            said.append(phrase("fallen", names=listed(fallen)))
        return [*said, phrase("left", healths=healths_of(changed))] if changed else said

    def _actions(self) -> list[Text]:
        return _grouped(self.runs)


class SummaryByKind(RoundSummary):
    """Where a call is for two kinds of roll, each kind is summed up under its name."""

    def __init__(self, bout: FightState, first: Phase, second: Phase) -> None:
        super().__init__(bout)
        self._first, self._second = first, second

    def _actions(self) -> list[Text]:
        later = [run for run in self.runs if run.action in self._second.to_start]
        said: list[Text] = []
        for phase, runs in ((self._first, [run for run in self.runs if run not in later]), (self._second, later)):
            heading = phrase("phase", details=replace(term(label(phase.name)), used_as="heading"))
            said += [heading, *_grouped(runs)] if runs else []
        return said


def _grouped(runs: list[Run]) -> list[Text]:
    groups: dict[tuple[Text, ...], list[Text]] = {}
    for run in runs:
        name = run.actor.name
        key = "name_and_critical" if run.critical_by is run.actor else "name_and_roll"
        entry = name if run.shown == "" else phrase(key, name=name, roll=run.shown)
        groups.setdefault(tuple(run.briefs) or _NO_EFFECT, []).append(entry)
    return [_summed(names, effects) for effects, names in groups.items()]


def _summed(names: list[Text], effects: tuple[Text, ...]) -> Text:
    """Without a word such as "each", several blows would read as one."""
    adds_up = len(names) > 1 and type(last := effects[-1]) is Phrase and last.key in _ADDING_UP
    return phrase("summed_each" if adds_up else "summed", names=listed(names), effects=listed(effects))


def healths_of(fighters: Iterable[Combatant]) -> Text:
    return listed(phrase("name_and_health", name=each.name, health=each.health) for each in fighters)
