"""Ranges such as `15-19` and `21+` head the rows of tables and actions."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.mistakes import Mistake

_NUMBER = r"(-?[0-9]{1,9})"
_ONE = re.compile(_NUMBER)
_BETWEEN = re.compile(rf"{_NUMBER}\s*(?:-|–|—|to|\.\.)\s*{_NUMBER}")
_FROM = re.compile(rf"{_NUMBER}\s*(?:\+|(?:or|and) (?:more|higher|above|over|up))")
_UP_TO = re.compile(rf"{_NUMBER}\s*(?:or|and) (?:less|lower|below|under|fewer)")
_BEYOND = re.compile(rf"(.*?)\s*{_NUMBER}")
# Each of these words comes before a number. It says how far from that number the range starts.
_UPWARDS = {">": 1, "over": 1, "above": 1, "more than": 1, ">=": 0, "≥": 0, "at least": 0}
_DOWNWARDS = {"<": 1, "under": 1, "below": 1, "less than": 1, "<=": 0, "≤": 0, "at most": 0, "up to": 0}


class Range(Struct, frozen=True):
    """A range includes both of its ends. An open end is `limits.NUMBER` or its negative."""

    text: str
    low: int
    high: int

    def __contains__(self, number: int) -> bool:
        return self.low <= number <= self.high

    def must_avoid(self, earlier: Sequence["Range"]) -> None:
        for other in earlier:
            if other.low <= self.high and self.low <= other.high:
                raise Mistake(
                    f"The ranges '{other.text}' and '{self.text}' overlap. Give each number to one of them, "
                    "as in '10-14' and '15+'."
                )


class RangeTable(Struct, frozen=True):
    """A table gives a number for each of its ranges, which are in rising order, and 0 outside them."""

    rows: tuple[tuple[Range, int], ...]
    lows: tuple[int, ...]

    def look_up(self, number: int) -> int:
        span, score = self.rows[bisect_right(self.lows, number) - 1]
        return score if span.low <= number <= span.high else 0


def read(text: str) -> Range | None:
    """This returns the range that the text states, or None if it is something else."""
    if found := _ONE.fullmatch(text):
        return Range(text, int(found[1]), int(found[1]))
    if found := _FROM.fullmatch(text):
        return Range(text, int(found[1]), limits.NUMBER)
    if found := _UP_TO.fullmatch(text):
        return Range(text, -limits.NUMBER, int(found[1]))
    if found := _BETWEEN.fullmatch(text):
        low, high = int(found[1]), int(found[2])
        if low > high:
            raise Mistake(f"The range '{text}' runs backwards. Write '{high}-{low}'.")
        return Range(text, low, high)
    if found := _BEYOND.fullmatch(text):
        if found[1] in _UPWARDS:
            return Range(text, int(found[2]) + _UPWARDS[found[1]], limits.NUMBER)
        if found[1] in _DOWNWARDS:
            return Range(text, -limits.NUMBER, int(found[2]) - _DOWNWARDS[found[1]])
    return None
