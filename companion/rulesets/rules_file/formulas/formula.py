"""This turns a formula's tree into closures. A formula never runs as Python."""

import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, Protocol

from msgspec import Struct

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas.syntax import Node, parse
from companion.rulesets.rules_file.formulas.tray import Lacking, Tray, Unrolled
from companion.rulesets.rules_file.mistakes import Mistake, unknown
from companion.rulesets.rules_file.ranges import RangeTable

_W_DIE = re.compile(r"(?<![\w.])([0-9]*)[wW]([0-9]+)(?![\w.])")
Number = int | Fraction
# A formula is worked out in a scene. It uses the scene's `tray`, and leaves the rest of it to its `Names`.
Value = Callable[[Any], Number]
Faces = Callable[[Any], Sequence[int]]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SIGNS: dict[str, Callable[[Any, Any], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: Fraction(left, right) if right else 0,
    "%": lambda left, right: left % right if right else 0,
}
_WHOLE = ("comparison", "both", "either", "negation")  # These give 1 or 0, which needs no rounding.
_OF_ONE: dict[str, Callable[[Any], Number]] = {"floor": math.floor, "ceil": math.ceil, "abs": abs}
# Each function is shown as it is written, with the fewest and the most parts that it takes.
FUNCTIONS = {
    "min": ("min(total, 5)", 1, limits.FORMULA_PARTS),
    "max": ("max(total, 1)", 1, limits.FORMULA_PARTS),
    "floor": ("floor(total / 2)", 1, 1),
    "ceil": ("ceil(total / 2)", 1, 1),
    "abs": ("abs(margin)", 1, 1),
    "best": ("best(2d20) or best(4d6, 3)", 1, 2),
    "worst": ("worst(2d20) or worst(4d6, 3)", 1, 2),
    "each": ("each(TABLE, 3d40)", 2, 2),
    "count": ("count(5d6 >= 5) or count(dice = 6)", 1, 1),
    "matching": ("matching(dice)", 1, 1),
    "explode": ("explode(2d6) or explode(2d6 >= 5)", 1, 1),
    "reroll": ("reroll(4d6 = 1)", 1, 1),
    "die": ("die(1)", 1, 1),
    "their_die": ("their_die(1)", 1, 1),
    "their": ("their(d20)", 1, 1),
}
FIRST_FUNCTIONS = ("min", "max", "floor", "ceil", "abs", "best", "worst", "each", "d")  # No table may be named so.


class Formula(Struct, frozen=True, eq=False):
    """A formula is ready to be worked out, and knows what it depends on."""

    text: str
    tree: Node
    vocabulary: "Names"
    exact: Value
    value: Callable[[Any], int]  # This is rounded down.
    names: frozenset[str]
    constant: int | None  # This is its value, if it is only a number.
    size: int
    depth: int
    has_dice: bool
    first_dice: Lacking | None  # These are the first dice, where they are the same for everyone.
    dice_vary: bool  # The number or the size of some die is worked out.
    adds_up: bool  # Its dice are simply added in, so a ruling can show it as 14+3=17.


class Names(Protocol):
    """This says what the words in a formula mean at one place in a file."""

    tables: dict[str, RangeTable]
    numbers: dict[str, int]
    kinds: dict[str, Any]  # This has every name that the file has declared.

    def meaning(self, name: str) -> Value | Formula: ...

    def likeness(self, one: str, other: str) -> Value: ...


def whole(number: Number) -> int:
    return max(-limits.NUMBER, min(math.floor(number), limits.NUMBER))


def literal(node: Node) -> Number | None:
    """This returns the number that a node states outright, if it does."""
    match node:
        case Node("number", (number,)):
            return number  # type: ignore[no-any-return]
        case Node("signed", (sign, Node("number", (number,)))):
            return -number if sign == "-" else number  # type: ignore[no-any-return]
    return None


def read(text: str, names: Names) -> Formula:
    """Germans write W20 for d20, which is read so unless the file has a name of that spelling."""
    usual = _W_DIE.sub(lambda die: die[0] if die[0].lower() in names.kinds else f"{die[1]}d{die[2]}", text)
    return from_tree(parse(usual), names, text)


def from_tree(tree: Node, names: Names, text: str = "") -> Formula:
    builder = _Builder(names)
    exact = builder.value(tree)

    def value(scene: Any) -> int:
        number = exact(scene)
        return number if type(number) is int and -limits.NUMBER <= number <= limits.NUMBER else whole(number)

    return Formula(
        text=text,
        tree=tree,
        vocabulary=names,
        exact=exact,
        value=exact if tree.kind in _WHOLE or (tree.kind == "die" and not builder.dice_vary) else value,  # type: ignore[arg-type]
        names=frozenset(builder.used),
        constant=None if (number := literal(tree)) is None else whole(number),
        size=builder.size,
        depth=tree.depth + builder.inner_depth,
        has_dice=builder.dice > 0,
        first_dice=_first_dice(value),
        dice_vary=builder.dice_vary,
        adds_up=builder.adds_up,
    )


def _first_dice(value: Callable[[Any], int]) -> Lacking | None:
    """The formula is tried in a scene that has only a tray, so any name that comes before the dice stops it."""
    try:
        value(SimpleNamespace(tray=Tray()))
    except Unrolled as unrolled:
        return unrolled.lacking
    except AttributeError:
        pass
    return None


class _Builder:
    """This builds the closures of one formula, and counts what they use."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.used: set[str] = set()
        self.size = self.inner_depth = self.dice = 0
        self.adds_up, self.dice_vary = True, False

    def value(self, node: Node) -> Value:
        self._grow(1)
        dice = self.dice
        value: Value = getattr(self, f"_{node.kind}")(*node.parts)
        if self.dice > dice and not _adds_its_dice(node):
            self.adds_up = False
        return value

    def _grow(self, parts: int) -> None:
        self.size += parts
        if self.size > limits.FORMULA_PARTS:
            raise Mistake(f"This formula has more than {limits.FORMULA_PARTS} parts in all. Make it simpler.")

    # Each of the methods below is named for the kind of node that it builds.

    def _number(self, number: Number) -> Value:
        return lambda scene: number

    def _name(self, name: str) -> Value:
        self.used.add(name)
        meaning = self.names.meaning(name)
        if not isinstance(meaning, Formula):
            return meaning
        self._grow(meaning.size)
        self.used |= meaning.names
        self.dice += 1 if meaning.has_dice else 0
        self.dice_vary = self.dice_vary or meaning.dice_vary
        self.adds_up = self.adds_up and meaning.adds_up
        self.inner_depth = max(self.inner_depth, meaning.depth)
        if self.inner_depth > limits.FORMULA_DEPTH:
            raise Mistake(f"This formula goes more than {limits.FORMULA_DEPTH} parts deep. Make it simpler.")
        return meaning.exact

    def _choice(self, *parts: Node) -> Value:
        chosen, condition, otherwise = map(self.value, parts)
        return lambda scene: chosen(scene) if condition(scene) else otherwise(scene)

    def _either(self, *parts: Node) -> Value:
        left, right = map(self.value, parts)
        return lambda scene: 1 if left(scene) or right(scene) else 0

    def _both(self, *parts: Node) -> Value:
        left, right = map(self.value, parts)
        return lambda scene: 1 if left(scene) and right(scene) else 0

    def _negation(self, part: Node) -> Value:
        value = self.value(part)
        return lambda scene: 0 if value(scene) else 1

    def _comparison(self, *parts: Any) -> Value:
        first = self.value(parts[0])
        links = [(COMPARISONS[sign], self.value(part)) for sign, part in zip(parts[1::2], parts[2::2], strict=True)]
        if len(links) == 1 and (bound := literal(parts[2])) is not None:
            only = links[0][0]
            return lambda scene: 1 if only(first(scene), bound) else 0

        def compare(scene: Any) -> int:
            left = first(scene)
            for holds, value in links:
                right = value(scene)
                if not holds(left, right):
                    return 0
                left = right
            return 1

        return compare

    def _among(self, *parts: Node) -> Value:
        sought, *listed = map(self.value, parts)
        return lambda scene: 1 if sought(scene) in (value(scene) for value in listed) else 0

    def _not_among(self, *parts: Node) -> Value:
        among = self._among(*parts)
        return lambda scene: 1 - among(scene)

    def _same(self, one: str, other: str) -> Value:
        self.used |= {f"{one}.", f"{other}."}
        return self.names.likeness(one, other)

    def _not_same(self, one: str, other: str) -> Value:
        same = self._same(one, other)
        return lambda scene: 1 - same(scene)

    def _arithmetic(self, first: Node, sign: str, second: Node) -> Value:
        left, dice = self.value(first), self.dice
        work, right = _SIGNS[sign], self.value(second)
        if sign == "-" and self.dice > dice:
            self.adds_up = False
        return lambda scene: work(left(scene), right(scene))

    def _signed(self, sign: str, part: Node) -> Value:
        value = self.value(part)
        return value if sign == "+" else lambda scene: -value(scene)

    def _die(self, *parts: Node | None) -> Value:
        return self._several(_ONE, Node("die", parts, 1))

    def _several(self, number: Node, die: Node) -> Value:
        faces = self._rolled(number, die, singly=False)

        def several(scene: Any) -> int:
            shown = faces(scene)
            scene.tray.kept += shown
            return sum(shown)

        return several

    def _call(self, name: str, *parts: Node) -> Value:
        if name in self.names.tables:
            if len(parts) != 1:
                raise Mistake(f"A table takes one number. Write it as in: {name}(total).")
            look_up, number = self.names.tables[name].look_up, self.value(parts[0])
            return lambda scene: look_up(whole(number(scene)))
        if name not in FUNCTIONS:
            raise unknown("table", name, [*self.names.tables, *FUNCTIONS], f"Add a [table.{name}] section.")
        _, fewest, most = FUNCTIONS[name]
        if not fewest <= len(parts) <= most:
            raise _misused(name)
        match name:
            case "min" | "max":
                pick, values = min if name == "min" else max, [self.value(part) for part in parts]
                return lambda scene: pick([value(scene) for value in values])
            case "floor" | "ceil" | "abs":
                work, value = _OF_ONE[name], self.value(parts[0])
                return lambda scene: work(value(scene))
            case "best" | "worst" | "explode" | "reroll":
                faces = self._faces(Node("call", (name, *parts), 1), name)
                return lambda scene: sum(faces(scene))
            case "die" | "their_die":
                return self._one_die("dice" if name == "die" else "their_dice", parts[0])
        function: Value = getattr(self, f"_{name}")(*parts)
        return function

    # The methods below build the functions of dice.

    def _each(self, table: Node, dice: Node) -> Value:
        if table.kind != "name":
            raise _misused("each")
        if (name := table.parts[0]) not in self.names.tables:
            raise unknown("table", name, self.names.tables, f"Add a [table.{name}] section.")
        look_up, faces = self.names.tables[name].look_up, self._faces(dice, "each")
        return lambda scene: sum(map(look_up, faces(scene)))

    def _count(self, test: Node) -> Value:
        dice, holds, bound = self._test(test, "count")
        faces = self._faces(dice, "count")

        def count(scene: Any) -> int:
            shown, limit = faces(scene), bound(scene)
            return sum(1 for face in shown if holds(face, limit))

        return count

    def _matching(self, dice: Node) -> Value:
        faces = self._faces(dice, "matching")
        return lambda scene: max(Counter(faces(scene)).values(), default=0)

    def _one_die(self, name: str, place: Node) -> Value:
        faces, number = self._faces(Node("name", (name,), 1), "die"), self.value(place)

        def one_die(scene: Any) -> int:
            shown, wanted = faces(scene), whole(number(scene))
            return shown[wanted - 1] if 1 <= wanted <= len(shown) else 0

        return one_die

    def _their(self, part: Node) -> Value:
        self.used.add("target.")
        value = self.value(part)

        def their(scene: Any) -> Number:
            before, scene.tray.theirs = scene.tray.theirs, True
            number = value(scene)
            scene.tray.theirs = before
            return number

        return their

    def _faces(self, node: Node, function: str, keeps: bool = True) -> Faces:
        """This builds the single dice that a function works on: new ones, or those of the action's roll."""
        self._grow(1)
        faces: Faces
        match node:
            case Node("name", ("dice" | "their_dice" as name,)):
                self.used.add(name)
                return operator.attrgetter(name)
            case Node("name") if (written := self._written_out(node)) is not node:
                return self._faces(written, function, keeps)
            case Node("call", ("explode" | "reroll" as name, test)):
                faces = self._rolled_again(name, test)
            case Node("call", ("best" | "worst" as name, dice, *number)) if len(number) < 2:
                before = self.dice
                every, many = self._faces(dice, name, keeps=False), self.value(number[0] if number else _ONE)
                keeps = keeps and self.dice > before

                def faces(scene: Any) -> Sequence[int]:
                    return sorted(every(scene), reverse=name == "best")[: max(0, whole(many(scene)))]
            case Node("die"):
                faces = self._rolled(_ONE, node, singly=True)
            case Node("several", (number, die)):
                faces = self._rolled(number, die, singly=True)
            case _:
                raise _misused(function)
        return (lambda scene: _keep(scene, faces(scene))) if keeps else faces

    def _written_out(self, node: Node) -> Node:
        """Returns the tree of a named formula, and any other node as it is."""
        is_name = node.kind == "name" and "." not in node.parts[0]
        meaning = self.names.meaning(node.parts[0]) if is_name else None
        return self._written_out(meaning.tree) if isinstance(meaning, Formula) else node

    def _test(self, test: Node, function: str) -> tuple[Node, Callable[[Any, Any], bool], Value]:
        """Parts a test of single dice, such as `5d6 >= 5`, into the dice, the comparison and the bound."""
        test = self._written_out(test)
        if test.kind != "comparison" or len(test.parts) != 3:
            raise _misused(function)
        return test.parts[0], COMPARISONS[test.parts[1]], self.value(test.parts[2])

    def _rolled_again(self, function: str, test: Node) -> Faces:
        """Each die that passes the test brings one more under `explode`, and is replaced once under `reroll`."""
        has_test = function == "reroll" or self._written_out(test).kind == "comparison"
        dice, holds, bound = self._test(test, function) if has_test else (test, operator.eq, None)
        if (dice := self._written_out(dice)).kind not in ("die", "several"):
            raise _misused(function)
        number, low, high = self._shape(*((_ONE, dice) if dice.kind == "die" else dice.parts))

        def faces(scene: Any) -> Sequence[int]:
            many, lowest, highest = whole(number(scene)), whole(low(scene)), whole(high(scene))
            shown = latest = [*scene.tray.take(many, lowest, highest, True)]
            limit = bound(scene) if bound else highest
            while highest > lowest and (more := sum(holds(face, limit) for face in latest)):
                latest = scene.tray.take(more, lowest, highest, True)
                if function == "reroll":
                    return [*(face for face in shown if not holds(face, limit)), *latest]
                shown += latest
            return shown

        return faces

    def _rolled(self, count: Node, die: Node, singly: bool) -> Faces:
        stated = (count, _ONE, die.parts[0]) if die.parts[1] is None else (count, *die.parts)
        number, low, high = self._shape(count, die)
        if all(literal(node) is not None or node.parts[0] in self.names.numbers for node in stated):
            many, lowest, highest = (whole(part(None)) for part in (number, low, high))
            return lambda scene: scene.tray.take(many, lowest, highest, singly)
        self.dice_vary = True
        return lambda scene: scene.tray.take(whole(number(scene)), whole(low(scene)), whole(high(scene)), singly)

    def _shape(self, count: Node, die: Node) -> tuple[Value, Value, Value]:
        """This builds the number of dice, and their lowest and highest faces."""
        low, high = (_ONE, die.parts[0]) if die.parts[1] is None else die.parts
        self.dice += max(1, whole(literal(count) or 1))
        if self.dice > limits.DICE:
            raise Mistake(f"A formula has {limits.DICE} dice at most. Use fewer.")
        lowest, highest = literal(low), literal(high)
        if lowest is not None and (lowest < 0 or (highest is not None and highest < lowest)):
            raise Mistake("Nobody can roll this die. Write it as in d20, or with its lowest face first: d(0, 999).")
        number, first, last = self.value(count), self.value(low), self.value(high)
        return number, lambda scene: max(0, first(scene)), last


_ONE = Node("number", (1,), 1)


def _keep(scene: Any, faces: Sequence[int]) -> Sequence[int]:
    scene.tray.kept += faces
    return faces


def _adds_its_dice(node: Node) -> bool:
    if node.kind == "arithmetic":
        return node.parts[1] in "+-"
    if node.kind == "call":
        return node.parts[0] in ("best", "worst", "explode", "reroll", "their")
    return node.kind in ("die", "several", "choice", "name")


def _misused(function: str) -> Mistake:
    return Mistake(f"That is not how {function} is used. Write it as in: {FUNCTIONS[function][0]}.")
