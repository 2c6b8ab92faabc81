"""This refuses a file that could be played, but not as its writer means."""

from companion.rulesets.rules_file.formulas.syntax import Node
from companion.rulesets.rules_file.mistakes import Mistake, Place
from companion.rulesets.rules_file.reading import reachable
from companion.rulesets.rules_file.steps.kinds import Deal, Share
from companion.rulesets.rules_file.system import Action, System

_OTHER_WORDS_FOR_HP = ("health", "life", "lives", "hits", "hitpoints", "hit_points", "lp", "pv", "pdv", "vida", "хп")


def refuse(system: System, used: set[str]) -> None:
    """`used` has the names that the file's formulas and steps use."""
    for name, action in system.actions.items():
        for row in action.rows:
            _check_ranges(
                row.condition.tree, ("bands", row.key) if action.has_bands else ("action", name, "on", row.key)
            )
        reachable.check_rows(action, ("action", name), formulas=system.formulas)
        _check_given(action, system)
    if "hp" not in system.figures and not system.steps.isdisjoint({Deal, Share}):
        for name in system.figures:
            if name in _OTHER_WORDS_FOR_HP and name not in used and name not in system.pools:
                raise Mistake(f"Damage comes off hp, and this sheet has none. Write hp for '{name}'.", ("sheet", name))


def _check_ranges(node: Node, place: Place) -> None:
    match node:
        case Node("comparison", (Node("name", (name,)), "=" | "==", Node("arithmetic", (low, "-", high)))):
            if low.kind == high.kind == "number" and (first := low.parts[0]) < (last := high.parts[0]):
                raise Mistake(f"'{first}-{last}' is a sum here. For a range, write {first} <= {name} <= {last}.", place)
        case Node("both" | "either" | "negation", parts):
            for part in parts:
                _check_ranges(part, place)


def _check_given(action: Action, system: System) -> None:
    """A figure that the host gives is 0 in a phase that does not give it."""
    own = [phase for phase in system.phases.values() if action in phase.to_start]
    if own and action.against and action.against.tree.kind == "name":
        figure = action.against.tree.parts[0]
        giving = [phase for phase in system.phases.values() if figure in phase.gives]
        if giving and not any(phase in giving for phase in own):
            cause = f"'{action.name}' is rolled against {figure}, which this phase does not give."
            raise Mistake(
                f"{cause} Add {figure} = {giving[0].gives[figure]} to its gives.", ("phase", own[0].name, "gives")
            )
