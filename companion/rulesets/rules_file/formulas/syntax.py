"""This reads a formula into a tree. It is written by hand, since a parser library would be felt at every start."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.mistakes import Mistake

_NAME = r"[^\W\d_]\w*(?:\.[^\W\d_]\w*)*"
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_COMPARISON = "[<>!=]=|[<>=]"
_TOKEN = rf"{_NAME}|{_NUMBER}|{_COMPARISON}|[-+*/%(),]"
# Word processors and phones put these in.
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="})
_TOO_DEEP = f"This formula goes more than {limits.FORMULA_DEPTH} parts deep. Make it simpler."


class Node(NamedTuple):
    """A node is one part of a formula. Its parts are nodes, names, numbers and signs."""

    kind: str
    parts: tuple[Any, ...]
    depth: int


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    if len(text) > limits.FORMULA_LENGTH:
        raise Mistake(f"A formula has {limits.FORMULA_LENGTH} characters at most. Name a part of it under [formula].")
    try:
        return _Parser(text).whole()
    except RecursionError:
        raise Mistake(_TOO_DEEP) from None


class _Parser:
    """Each method reads what binds more tightly than the one above it does."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.rest = text.lower().translate(_SIGNS).strip()  # This has not been read yet.

    def whole(self) -> Node:
        node = self.formula()
        if self.rest:
            raise self.mistake()
        return node

    def formula(self) -> Node:
        chosen = self.either()
        if not self.take("if"):
            return chosen
        condition = self.either()
        self.expect("else", at_end="has an if with no else. Write it as in: 2 if roll = 20 else 1.")
        return _node("choice", chosen, condition, self.formula())

    def either(self) -> Node:
        return self.chain("either", "or", lambda: self.chain("both", "and", self.negation))

    def negation(self) -> Node:
        return _node("negation", self.negation()) if self.take(r"not\b") else self.comparison()

    def comparison(self) -> Node:
        first = self.sum()
        if first.kind == "name" and self.take("is"):
            return _node("not_same" if self.take(r"not\b") else "same", *first.parts, self.expect(_NAME))
        if word := self.take(r"(?:not\s*)?in"):
            self.expect(r"\(")
            return _node("among" if word == "in" else "not_among", first, *self.listed())
        parts: list[Node | str] = [first]
        while sign := self.take(_COMPARISON):
            parts += [sign, self.sum()]
        return _node("comparison", *parts) if len(parts) > 1 else first

    def sum(self) -> Node:
        return self.chain("arithmetic", "[+-]", lambda: self.chain("arithmetic", "[*/%]", self.signed))

    def signed(self) -> Node:
        if sign := self.take("[+-]"):
            return _node("signed", sign, self.signed())
        if die := self.die():
            return die
        number = self.atom()
        return _node("several", number, die) if (die := self.die()) else number

    def die(self) -> Node | None:
        if die := self.take(r"d[0-9]+\b"):
            return _node("die", _number(die[1:]), None)
        if not self.take(r"d\s*\("):
            return None
        first, second = self.formula(), self.formula() if self.take(",") else None
        self.expect(r"\)")
        return _node("die", first, second)

    def atom(self) -> Node:
        if number := self.take(_NUMBER):
            return _number(number)
        if self.take(r"\("):
            node = self.formula()
            self.expect(r"\)")
            return node
        name = self.expect(_NAME)
        return _node("call", name, *self.listed()) if self.take(r"\(") else _node("name", name)

    def listed(self) -> list[Node]:
        nodes = [self.formula()]
        while self.take(","):
            nodes.append(self.formula())
        self.expect(r"\)")
        return nodes

    def chain(self, kind: str, signs: str, part: Callable[[], Node]) -> Node:
        """Reads parts that are joined from left to right. Only arithmetic needs to keep its sign."""
        node = part()
        while sign := self.take(signs):
            node = _node(kind, node, sign, part()) if kind == "arithmetic" else _node(kind, node, part())
        return node

    def take(self, pattern: str) -> str:
        found = re.match(pattern, self.rest)
        self.rest = self.rest[found.end() :].lstrip() if found else self.rest
        return found[0] if found else ""

    def expect(self, pattern: str, at_end: str = "") -> str:
        if found := self.take(pattern):
            return found
        raise self.mistake(at_end)

    def mistake(self, at_end: str = "") -> Mistake:
        token = self.take(_TOKEN)
        if self.rest and not token:
            cause = f"has a '{self.rest[0]}', which means nothing in a formula. Take it out."
        elif self.text.count("(") != self.text.count(")"):
            cause = "has a bracket with no partner. Give each ( its )."
        elif token:
            cause = f"cannot be read at '{token}'. Write a formula such as d20 + might, with a sign between its parts."
        else:
            cause = at_end or "stops too soon. Write a formula such as d20 + might."
        return Mistake(f"'{self.text}' {cause}")


def _node(kind: str, *parts: Any) -> Node:
    depth = 1 + max((part.depth for part in parts if isinstance(part, Node)), default=0)
    if depth > limits.FORMULA_DEPTH:
        raise Mistake(_TOO_DEEP)
    return Node(kind, parts, depth)


def _number(text: str) -> Node:
    number = Fraction(text)
    if number > limits.NUMBER or number.denominator > limits.NUMBER:
        raise Mistake(f"The number {text[:20]} is too long. The largest is {limits.NUMBER}.")
    return Node("number", (int(number) if number.denominator == 1 else number,), 1)
