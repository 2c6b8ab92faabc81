"""This keeps count of the lines that look like rolls and were not read as rolls."""

import re

from msgspec import Struct

_LONGEST_SHOWN = 160  # characters
_NOTATION = r"(?<![A-Za-z])[dD][0-9]{1,7}(?![0-9]*[A-Fa-f])"
_RANGE = r"[0-9] ?(?:-|–|to|and|\.\.) ?[0-9]"

# This is tried from a roll's literal onwards. It is cheap, and rules out nearly all chat that holds the literal.
_NUMBERS_OF_A_ROLL = re.compile(
    r"[^0-9]*+(?:"
    r"[0-9][0-9 ]*+\W{0,3}(?:\|\w*)?$"  # The line ends with its first number.
    r"|(?:[0-9]++[^0-9]++){0,3}?(?:(?<=[dD])[0-9]|(?<=of )[0-9]|[0-9]++(?:(?: ?- ?| to | and | = )[0-9]|-sided))"
    r")"
)
_DIE_AND_RESULT = re.compile(
    rf"{_NOTATION}.{{0,80}}?(?:[=:)\]>]|\bgets|\bscores|\bis)\s*[\[(*]*-?[0-9]"
    rf"|[0-9][\])*]* ?(?:[(\[（](?:[0-9]*{_RANGE}|[0-9]*{_NOTATION}|out of [0-9])|on an? [0-9]*{_NOTATION})"
    r"|[0-9]-sided.{0,20}[0-9]"
)


def may_be_a_roll(line: str, literal: str) -> bool:
    """Says whether the numbers of a roll follow the literal, which is empty if the line holds none."""
    return literal != "" and _NUMBERS_OF_A_ROLL.match(line, line.find(literal)) is not None


def shows_die_and_result(text: str) -> bool:
    """Says whether the text has more of a roll in it than talk about rolls has."""
    return _DIE_AND_RESULT.search(text) is not None


class UnreadRolls(Struct):
    count: int = 0
    first: tuple[int, str] = (0, "")  # The line's number comes with its text.
    last_number: int = 0

    def add(self, number: int, line: str) -> None:
        if number <= self.last_number:  # The line is being read again.
            return
        if not self.count:
            self.first = number, line if len(line) <= _LONGEST_SHOWN else line[:_LONGEST_SHOWN] + "…"
        self.count, self.last_number = self.count + 1, number

    def sentence(self) -> str:
        if not self.count:
            return ""
        number, line = self.first
        if self.count == 1:
            found = f"Line {number} looks like a roll, and was not read: {line!r}."
        else:
            found = f"{self.count:,} lines look like rolls, and were not read. The first is line {number}: {line!r}."
        return f"{found} If it is a roll, teach it with `rollref profiles learn`."
