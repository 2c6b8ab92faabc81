"""This finds the spell that a message names, by the ways in which players make a name stand out."""

import re
from collections.abc import Collection

from companion.referee import names
from companion.rulesets.accuracy import stated_figures
from companion.rulesets.accuracy.stated_figures import BRACKET

_WORDS = r"[^\W\d_]+(?: [^\W\d_]+){0,2}"
_MARKED = rf"([*_~])\1?({_WORDS})\1"
_CAPITALS = r"\b[A-Z]{3,}(?: [A-Z]{3,}){0,2}\b"
_QUOTED = rf"""["“«]({_WORDS})[!.]*["”»]|(?<!\w)['‘]({_WORDS})!+['’]"""
_EXCLAIMED = rf"""(?:^|[.!?:,"“-]\s*|\b(?:shouts|yells|cries|screams|calls)\s+)({_WORDS})(?=!)"""
_BEFORE_COST = rf"(?i)[(\[{{]\s*(?:casts?|casting|spell:?)?\s*({_WORDS})\s*[,.:]?\s*-?\s?\d+\s*mp\b"


def known_spell(text: str, spells: Collection[str]) -> str | None:
    """Returns the one of these spells that is highlighted, shouted or in brackets. With an MP bracket, any will do."""
    if not spells:
        return None
    figures = {stated.figure for stated in stated_figures.read(text)}
    outside = BRACKET.sub("", text)
    places = [outside] if "cost" in figures else _highlighted(outside)
    if figures <= {"cost", "mp"}:  # "+2 for Fire Rune" casts nothing.
        places += BRACKET.findall(text)
    shouted = [names.key(words) for words in _shouted(outside)]
    for name in sorted(spells, key=len, reverse=True):
        if names.key(name) in shouted or re.search(rf"(?i)\b{re.escape(name)}\b", " / ".join(places)):
            return name
    return None


def new_spell(text: str) -> str | None:
    """Returns the word that stands out most, in a message whose MP bracket shows that it casts something."""
    outside = BRACKET.sub("", text)
    beside_cost = [words for words in re.findall(_BEFORE_COST, text) if not stated_figures.is_label(words)]
    candidates = [*_highlighted(outside), *beside_cost, *_shouted(outside)]
    return candidates[0].title() if candidates else None


def _highlighted(text: str) -> list[str]:
    """Lists words such as *Fire*, _Fire_ and ~Fire~, and then those in capitals."""
    return [words for _, words in re.findall(_MARKED, text)] + re.findall(_CAPITALS, text)


def _shouted(text: str) -> list[str]:
    return [double or single for double, single in re.findall(_QUOTED, text)] + re.findall(_EXCLAIMED, text.strip())
