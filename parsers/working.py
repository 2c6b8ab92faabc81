"""This finds the dice in the arithmetic that a dice bot shows, such as "[3, 5] + 2 = 10"."""

import re
from collections import Counter
from typing import NamedTuple

_NUMBER = re.compile("[0-9]{1,13}")
_TERM = re.compile(r"([+-]?)\s*([0-9]{1,13})")
_MOST_OTHER_NUMBERS = 6  # They are the modifier's terms, the sum and the total.


class FoundDice(NamedTuple):
    each: tuple[int, ...]  # It is empty where only the sum is shown.
    total: int  # It leaves out the modifier.


def modifier_terms(modifier: str | None) -> list[int]:
    return [int(sign + digits) for sign, digits in _TERM.findall(modifier or "")]


def dice_in(working: str, count: int, sides: int, modifier: str | None) -> FoundDice | None:
    """Returns the dice, if every number in the working is accounted for in just one way.

    A lone number is the total, with the modifier in it.
    """
    numbers, terms = [int(digits) for digits in _NUMBER.findall(working)], modifier_terms(modifier)
    if len(numbers) == 1:
        total = (-numbers[0] if working.startswith("-") else numbers[0]) - sum(terms)
        return FoundDice((total,) if count == 1 else (), total) if count <= total <= count * sides else None
    if not 0 <= len(numbers) - count <= _MOST_OTHER_NUMBERS:
        return None
    with_total: list[FoundDice] = []
    without_total: list[FoundDice] = []
    for start in range(len(numbers) - count + 1):
        each, others = numbers[start : start + count], numbers[:start] + numbers[start + count :]
        if not all(1 <= die <= sides for die in each):
            continue
        dice = FoundDice(tuple(each), sum(each))
        added = terms or _terms_after(numbers, start + count, working)
        total = abs(dice.total + sum(added))
        expected = Counter([dice.total, total, *map(abs, added)])
        if Counter(others) <= expected:
            (with_total if total in others else without_total).append(dice)
    found = with_total or without_total
    return found[0] if len({dice.total for dice in found}) == 1 else None


def _terms_after(numbers: list[int], end: int, working: str) -> list[int]:
    """A modifier that the request does not show counts only if a total follows it, as in "14 + 3 = 17"."""
    if len(numbers) - end != 2:
        return []
    before = _NUMBER.split(working)[end]
    if "-" in before:
        return [-numbers[end]]
    return [numbers[end]] if "+" in before else []
