"""This finds rows that can never be reached, and a `then` that can loop with no roll between."""

from collections.abc import Container
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas.formula import COMPARISONS, Formula, Number, literal, whole
from companion.rulesets.rules_file.formulas.syntax import Node
from companion.rulesets.rules_file.mistakes import Mistake, Place
from companion.rulesets.rules_file.state.vocabulary import OF_THE_ROLL
from companion.rulesets.rules_file.system import Action, Step, Steps, every_step

_MOST_TRIALS = 2_000  # of one row at one point, for an action
Point = dict[str, int]


def check_rows(action: Action, place: Place, formulas: Container[str] | None = None) -> None:
    """Each row is tried at the numbers where any row changes its answer. What cannot be told counts as possible.

    If the file's named `formulas` are given, any other name is known to hold no dice.
    """
    trees = [row.condition.tree for row in action.rows]
    sees_answered_roll = action.when and not action.roll
    bounds = {} if sees_answered_roll else _bounds(action, formulas)
    marks: dict[str, set[int]] = {}
    for tree in trees:
        _mark(tree, marks)
    tried = {}
    for name, numbers in marks.items():
        low, high = bounds.get(name, (-limits.NUMBER, limits.NUMBER))
        tried[name] = {max(low, min(number + step, high)) for number in numbers for step in (-1, 0, 1)}
    if prod(map(len, tried.values())) * len(trees) > _MOST_TRIALS:
        tried = {}
    everywhere = [dict(zip(tried, numbers, strict=True)) for numbers in product(*tried.values())]
    left = everywhere
    for row, tree in zip(action.rows, trees, strict=True):
        if all(_truth(tree, point) is False for point in left):
            if all(_truth(tree, point) is False for point in everywhere):
                cure = "no roll of this action fits it. Change the row, or the action's roll"
            else:
                cure = "the rows above it take all that it would. Move it up, or take it out"
            raise Mistake(f"The row '{row.key}' can never be reached: {cure}.", (*place, "on", row.key))
        left = [point for point in left if not _truth(tree, point)]


def _bounds(action: Action, formulas: Container[str] | None) -> dict[str, tuple[int, int]]:
    bounds = {} if action.roll else {"total": (0, 0)}
    for name, formula in {"roll": action.roll, "their_roll": action.against}.items():
        faces = _faces(formula.tree, formulas) if formula else (0, 0)
        if faces and not (name == "their_roll" and action.unopposed) and not action.contest:
            bounds[name] = faces
    return bounds


def _faces(node: Node, formulas: Container[str] | None = None) -> tuple[int, int] | None:
    """This gives the least and the most that the dice show, in a formula as plain as `2d6 + 3`."""
    match node:
        case Node("number"):
            return 0, 0
        case Node("name", (name,)) if formulas is not None and name.rpartition(".")[2] not in formulas:
            return 0, 0
        case Node("die", (Node("number", (sides,)), None)):
            return 1, whole(sides)
        case Node("several", (Node("number", (number,)), die)) if one := _faces(die):
            return whole(number), whole(number) * one[1]
        case Node("arithmetic", (left, _, right)):
            first, second = _faces(left, formulas), _faces(right, formulas)
            return (first[0] + second[0], first[1] + second[1]) if first and second else None
    return None


def _mark(node: Node, marks: dict[str, set[int]]) -> None:
    parts = [part for part in node.parts if isinstance(part, Node)]
    if node.kind in ("comparison", "among"):
        numbers = {whole(number) for number in map(literal, parts) if number is not None}
        for part in parts:
            if numbers and part.kind == "name" and part.parts[0] in OF_THE_ROLL:
                marks.setdefault(part.parts[0], set()).update(numbers)
    for part in parts:
        _mark(part, marks)


def _truth(node: Node, point: Point) -> bool | None:
    """This says whether a condition holds at a point, or returns None if that depends on something else."""
    match node:
        case Node("number", (number,)):
            return number >= 1 or None
        case Node("negation", (part,)):
            truth = _truth(part, point)
            return None if truth is None else not truth
        case Node("both" | "either" as kind, parts):
            truths, deciding = [_truth(part, point) for part in parts], kind == "either"
            return deciding if deciding in truths else None if None in truths else not deciding
        case Node("comparison", parts) if numbers := _numbers(parts[::2], point):
            links = zip(numbers, parts[1::2], numbers[1:], strict=False)
            return all(COMPARISONS[sign](left, right) for left, sign, right in links)
        case Node("among", parts) if numbers := _numbers(parts, point):
            return numbers[0] in numbers[1:]
    return None


def _numbers(parts: tuple[Node, ...], point: Point) -> list[Number]:
    """Two names are never compared, since the points tried would not cover that."""
    found = [point.get(part.parts[0]) if part.kind == "name" else literal(part) for part in parts]
    known = [number for number in found if number is not None]
    return known if len(known) == len(parts) and sum(part.kind == "name" for part in parts) < 2 else []


def check_loops(actions: dict[str, Action]) -> None:
    follows = {name: _unrolled_thens(action) for name, action in actions.items()}
    try:
        TopologicalSorter(follows).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        raise Mistake(
            f"'then' can go round for ever with no roll between: {', then '.join(loop[:6])}. "
            "Give one of these actions a roll, or take a then out.",
            ("action", loop[0], *follows[loop[0]][loop[1]]),
        ) from None


def _unrolled_thens(action: Action) -> dict[str, tuple[str, ...]]:
    """This maps each action that can follow with no roll to the key that leads to it."""
    if _rolls(action.roll) or _rolls(action.against):
        return {}
    lists: dict[tuple[str, ...], Steps] = {("on", row.key): row.steps for row in action.rows}
    lists["do",] = action.do
    return {step.name: place for place, steps in lists.items() for step in _before_dice(steps) if step.follows}


def _before_dice(steps: Steps) -> list[Step]:
    unrolled = []
    for step in every_step(steps):
        if step.asked or _rolls(step.condition) or (_rolls(step.amount) and not step.condition):
            break
        unrolled.append(step)
    return unrolled


def _rolls(formula: Formula | None) -> bool:
    return formula is not None and formula.has_dice and _faces(formula.tree) != (1, 1)
