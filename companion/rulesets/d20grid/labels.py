"""This splits any of the rulebook's posts at its labels."""

import re
from typing import NamedTuple

_SPELLINGS = {
    "name": r"character name",
    "pilot": r"newtype/artificial newtype(?: bonus[^\s:]*)?|(?:newtype|nt|nt/ant) bonus[^\s:]*|pilot",
    "unit": r"ms/ma/cruiser",
    "starting position": r"starting position",
    "initiative": r"initiative",
    "weapons": r"weapons",
    "advantages": r"adv(?:antages?)?",
    "disadvantages": r"dis(?:advantages?)?",
    "modifiers": r"modifiers?|mods",
    "actions used": r"actions used",
    "moved from": r"moved from",
    "moved to": r"moved to",
    "attacks": r"attacks",
    "attack bonuses": r"attack bonus(?:es)?",
    "attack total": r"attack totals?|tav",
    "damage": r"damage",
    "ammo remaining": r"ammo remaining",
    "defense bonuses": r"defen[cs]e bonus(?:es)?",
    "defense total": r"defen[cs]e totals?|tdv",
    "attacks hit": r"attacks hit",
    "hp lost": r"hp lost",
    "current hp": r"current hp",
    "hp": r"hp",
    "rp": r"rp",
}
_LABEL = rf"(?i)\b(?:{'|'.join(f'({spellings})' for spellings in _SPELLINGS.values())})\s*:"


class PostPart(NamedTuple):
    label: str  # It is empty for whatever comes before the first label.
    body: str
    in_brackets: bool = False


def split(text: str) -> list[PostPart]:
    found = list(re.finditer(_LABEL, text))
    starts = [label.start() for label in found] + [len(text)]
    parts = [PostPart("", text[: starts[0]])]
    for label, end in zip(found, starts[1:], strict=True):
        before = text[: label.start()]
        in_brackets = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
        parts.append(PostPart(list(_SPELLINGS)[(label.lastindex or 1) - 1], text[label.end() : end], in_brackets))
    return parts
