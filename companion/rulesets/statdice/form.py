"""This reads the sign-up form, on one line or many. It can also read any part of the form alone."""

import re
from typing import Any

from companion.referee.figures import FORM_NAME, FORM_UNREAD
from companion.referee.kit.forms import labelled_numbers, leftovers, without
from companion.rulesets.statdice import descriptions

_HEADINGS = ["name", "appearance", "stats", "level", "exp", "special", "specials"]
WORDS = frozenset([*_HEADINGS, *descriptions.FULL_NAMES, *descriptions.FULL_NAMES.values()])
_LABELS = f"{descriptions.STATS}|level|exp"
_NEXT_PART = rf"(?=$|\bappear[ae]nce\s*:|\bname\s*:|\bstats\b|-? ?\b(?:{_LABELS})\s*(?:[:=]|-\s)|-? ?\bspecials?\s*:)"
_NAME = rf"(?im)\b(?:character )?name\s*:[ \t]*(.{{0,60}}?)[ \t\r]*{_NEXT_PART}"
_APPEARANCE = rf"(?im)\bappear[ae]nce\s*:.*?{_NEXT_PART}"
_ITEM = r"(?:^|\s)\d{1,2}[.)](?!\d)"
_SPECIALS = rf"(?im)\bspecials?(?: abilities)?\s*(?::|$|(?={_ITEM}))|^\s*(?=\d{{1,2}}[.)](?!\d))"
_NUMBERED_SPECIAL = r"(?i)\bspecial ?#?(\d{1,2}) ?[:.)]\s*"  # This is as in "Special 2: Smash".
# A description goes on over a line that is indented, follows a comma or gives its cost. Any other line is not read.
_NEW_LINE = r"(?i)(?<![,\r])\r?\n(?![ \t]|(?:cost\W*)?(?:\d+ ?mp|mp\W*\d+)\b)"


def read(text: str) -> dict[str, Any]:
    head, *rest = re.split(_SPECIALS, re.sub(_NUMBERED_SPECIAL, r"\n\1. ", text), maxsplit=1)
    found: dict[str, Any] = {}
    if name := re.search(_NAME, head):
        head = head.replace(name[0], "\n", 1)
    stats, unread = _stats(re.sub(_APPEARANCE, "\n", head))
    specials = _specials(rest[0], unread) if rest else {}
    if not (stats or specials):
        return {}
    if name and name[1]:
        found[FORM_NAME] = name[1]
    if specials:
        found["specials"] = specials
    if unread:
        found[FORM_UNREAD] = unread
    return stats | found


def _stats(text: str) -> tuple[dict[str, Any], list[str]]:
    """Returns the stats, and the words that were not read. A stat that is given twice, differently, is not read."""
    stats: dict[str, int] = {}
    taken = []
    for figure in labelled_numbers(text, _LABELS):
        key = figure.label if figure.label in ("level", "exp") else descriptions.full_name(figure.label)
        if not figure.signed and stats.setdefault(key, figure.number) == figure.number:
            taken.append(figure)
    return stats, leftovers(re.sub(r"(?i)\bstats\b", "", without(text, taken)))


def _specials(text: str, unread: list[str]) -> dict[str, str]:
    """Returns each special's description by its name. The specials are numbered, or else are one to a line."""
    before, *items = re.split(_ITEM, text)
    if items:
        unread += leftovers(before)
    else:
        items = re.split(r"[\n;]", text)
    specials = {}
    for item in items:
        title, *rest = re.split(r"\s*(?::|\s[-–—]\s|\(|,|\n)\s*", item.strip(" \t\r\n-*•"), maxsplit=1)
        description, *other_lines = re.split(_NEW_LINE, "".join(rest))
        unread += leftovers("\n".join(other_lines))
        if title and title.lower() not in ("none", "n/a"):
            specials[title] = " ".join(description.split()).rstrip(")") or title
            if not descriptions.read(specials[title]).whole:
                unread.append(f"{title}: {specials[title]}")
    return specials
