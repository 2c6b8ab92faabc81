"""These are the slips of people who write a rule as they would say it, and the cure for each."""

import re
from collections.abc import Callable
from typing import TypeVar

from companion.rulesets.rules_file.mistakes import Mistake

T = TypeVar("T")
# The first pattern that is found in a text which could not be read gives the cure. The cure can use its groups.
_CURES = {
    r"\b(?:lose|loses) (\w+) (?:hp|health|hit points?)\b": r"Write take \1.",
    r"\b(?:gain|regain) (\w+) (?:hp|health|hit points?)\b": r"Write recover \1.",
    r"\bgain (\d+) (\w+)": r"To raise a figure, write add \1 to \2.",
    r"\blose (\d+) (\w+)": r"To lower a figure, write subtract \1 from \2.",
    r"\b(deal|take|heal|recover) (\w+) (?:damage|dmg|hp|health|points?|hit points?)\b": r"Write only \1 \2.",
    r"(?:,|\band) (deal|take|heal|recover|give|gain|clear|lose|set|add|subtract|then|say) ": r"Put ; before \1.",
    r"^(miss|dodge|parry|block|fail)(?:ure)?$": r"To have the ruling say so, write say \1.",
    r"(?<!\w)([0-9]*)[wкд]([0-9]+)\b": r"A die is written with a d, as in \1d\2.",
    r"/(?:roll|random) ([0-9]+)\b": r"Write the die as d\1.",
    r"\bnat(?:ural)? ?([0-9]+)": r"Write roll = \1.",
    r"^([0-9]+)(?:,| or) ?([0-9]+)$": r"Write total in (\1, \2).",
    r"^(?:hit|hits|success)$": "Write win, meets, or a range such as 11+.",
    r"^(?:once|twice)\b": "Write a number, such as 1 or 2.",
    r"\b(?:one|two|three|four|five) (round|turn|roll|action|hit)": r"Write the number in digits, as in 2 \1s.",
    r"\b(target|attacker|giver)['’]s (\w+)": r"Write \1.\2.",
    r"\b(target|attacker|giver) (?:is|has) (?!not |self|target|attacker|giver|ally|enemy|an? )(\w+)": r"Write \1.\2.",
    r"[\w)] x [\w(]": "Write * to multiply.",
    r"([0-9]+) ?% of (\w+)": r"Write \2 * \1 / 100.",
    r"\bround ?\(": "A result is rounded down. Write ceil(...) to round up, or add 0.5 for the nearest.",
    r"=([<>])": r"Write \1= in that order.",
    r"\w\.$": "Leave the full stop out.",
}
_RANGE = re.compile(r"([0-9]+) ?[-–] ?([0-9]+)(?= ?\+|$)")
_BARE_NUMBER = re.compile(r"[<>=] ?[\w.]+ or ([0-9]+)(?=$|\)| or | and | else )")


def with_cures(read: Callable[[str], T], text: str) -> T:
    """Reads a text. If that fails and the text holds a known slip, the mistake is a plainer one."""
    try:
        return read(text)
    except Mistake as mistake:
        for pattern, cure in _CURES.items():
            if not mistake.place and (found := re.search(pattern, text.lower())):
                raise Mistake(f"'{text}' cannot be read. {found.expand(cure)}") from None
        raise


def refuse_misleading(text: str) -> None:
    """Refuses a formula that could be worked out, but not as its writer means, such as `1-20` or `roll = 1 or 2`."""
    if found := _BARE_NUMBER.search(text.lower()):
        raise Mistake(f"'or {found[1]}' compares {found[1]} with nothing. Write it as in: roll in (1, 2).")
    if found := _RANGE.match(text):
        low, high = int(found[1]), int(found[2])
        if 0 < low < high or (low == 0 and high >= 99):
            die = f"d{high}" if low == 1 else f"d({low}, {high})"
            raise Mistake(f"'{found[0]}' is a sum, which comes to {low - high}. For a roll, write {die}.")
