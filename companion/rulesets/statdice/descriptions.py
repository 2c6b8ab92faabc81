"""This reads a special's figures from its description. What it cannot read whole is left to the host."""

import re
from typing import Any, NamedTuple

STATS = "str(?:ength)?|rea(?:ction)?|sta(?:mina)?|aura?"
FULL_NAMES = {"str": "strength", "rea": "reaction", "sta": "stamina", "aur": "aura"}
_NUMBER = r"\d{1,3}(?:[.,]\d{1,3})?"
_SPELT = {
    r"\bone\b": "1",
    r"\btwo\b": "2",
    r"\bthree\b": "3",
    r"\bfour\b": "4",
    r"\bfive\b": "5",
    r"(?<=\d) 1/2\b|(?<=\d)½": ".5",
    r"\bdouble\b|\btwice\b": "x2",
    r"\btriple\b": "x3",
    r"\bhalf\b|\b1/2\b|½": "x0.5",
    r"\b(?:can ?not|can't) be blocked\b": "unblockable",
    rf"\b(?:raises|boosts|increases) (?:\w+ )??({STATS}) by (\d+)(?!\d*%)": r"+\2 \1",
}
_DENIED = r"\b(?:not|non|no)[- ][\w-]+"
# What a special stops, and the guard that it gets through, say nothing about its own kind or element.
_STOPS = (
    r"\b(?:blocks?|deflects?|reflects?|resists?|absorbs?|parry|parries|dodges?|stops|wards off|(?:protects?|guards?"
    r"|shields?|defends?|(?:a )?defen[cs]e)(?: \w+)? (?:from|against))\b"
    r"(?: (?!with\b|at\b|using\b|and\b)[a-z'-]+\b){0,4}"
)
_THEIR_DEFENCE = r"\b(?:\w+'s|their|through|ignor\w+|pierc\w+|break\w*|bypass\w*)(?: the| any)? defen[cs]es?"
_AFTER_AN_ATTACK = r"\bafter (?:\w+ ){0,2}attack\b"
_FIGURES = {
    "mp": r"(?<![\d.,])(\d{1,5})\s*mp\b|\bmp(?: cost)?:?\s*(\d{1,5})",
    "turns": r"(\d{1,5})\s*turns?\b",
    "more": r"\+\s*(\d{1,4})\s*%",
    "percent": r"(\d{1,4})\s*%",
    "power": rf"(?:(?<![a-z])[x×*]|\bpower:?)\s*({_NUMBER})|({_NUMBER})\s*[x×](?![a-z])",
    "amount": r"([+-]\d{1,5})\b",
}
_TRAITS = {
    "ranged": r"ranged|long[- ]range",
    "guardbreaker": r"guard[- ]?break(?:er|ing|s)?",
    "unblockable": r"unblockable",
    "fire": r"fire(?:ball)?|fiery|flames?|flaming",
    "ice": r"ice|icy|frost|freez(?:es?|ing)",
    "electric": r"electric(?:al|ity)?|lightning|thunder",
    "poison": r"poison(?:ous|ed|s)?|venom(?:ous)?|toxic",
    "follow-up": r"follow[- ]?up",
    "auto-counter": r"auto[- ]?counters?",
}
_UNCLEAR = r"\d|\b(?:heals?|restores?|drains?|halves|doubles|lowers|raises|reduces|stuns?|blinds?)\b"


class Description(NamedTuple):
    figures: dict[str, Any]
    whole: bool  # It is false where the description has figures or effects that these do not cover.


def full_name(stat: str) -> str:
    return FULL_NAMES[stat[:3].lower()]


def read(text: str) -> Description:
    words = text.lower().replace("’", "'")
    for spelt, plain in _SPELT.items():
        words = re.sub(spelt, plain, words)
    found, words = _take_figures(re.sub(_DENIED, "", words))
    stats = {full_name(stat) for stat in re.findall(rf"\b(?:{STATS})\b", words)}
    described: dict[str, Any] = {"description": text.strip()}
    if "mp" in found:
        described["mp"] = found.pop("mp")
    if re.search(_UNCLEAR, words) or len(stats) > 1 or ("amount" in found) != ("turns" in found):
        return Description(described, whole=False)
    if stats:
        found["stat"] = stats.pop()
    if "amount" in found:
        return Description(described | found, whole=True)

    own_words, stops = re.subn(_STOPS, " ", re.sub(_AFTER_AN_ATTACK, " ", re.sub(_THEIR_DEFENCE, " ", words)))
    kinds = {word[:3] for word in re.findall(r"\b(?:attack|defen[cs]e|defensive|boost)\b", own_words)}
    if stops:
        kinds.add("def")
    traits = [trait for trait, spellings in _TRAITS.items() if re.search(rf"\b(?:{spellings})\b", own_words)]
    if not (found or kinds or len(re.findall(r"[a-z-]+", words)) <= 3):
        return Description(described, whole=True)  # Prose alone may mention ice and mean nothing by it.
    is_defence = "def" in kinds or "auto-counter" in traits or (found.get("stat") == "reaction" and not kinds)
    if len(kinds) > 1 or (is_defence and ("att" in kinds or set(traits) - {"auto-counter"})):
        return Description(described, whole=False)
    if kinds:
        found["kind"] = kinds.pop()
    if "stat" not in found and not is_defence and (stat := _implied_stat(own_words)):
        found["stat"] = stat
    if "follow-up" in traits and float(str(found.get("power", 1)).replace(",", ".")) == 0.5:
        del found["power"]  # "Half Strength" only repeats the rule for every follow-up.
    return Description(described | found | {"traits": traits}, whole=True)


def _take_figures(words: str) -> tuple[dict[str, Any], str]:
    """Returns the numbers in a description, and the words that are left."""
    found: dict[str, Any] = {}
    for key, pattern in _FIGURES.items():
        if match := re.search(pattern, words):
            found[key] = next(filter(None, match.groups()))
            words = f"{words[: match.start()]}, {words[match.end() :]}"
    if more := found.pop("more", None):
        found["power"] = 1 + int(more) / 100
    if percent := found.pop("percent", None):
        found["power"] = int(percent) / 100
    return found, words


def _implied_stat(words: str) -> str:
    """An energy attack goes by Aura, and a physical one by Strength."""
    is_energy, is_physical = re.search(r"\benergy\b", words), re.search(r"\bphysical\b", words)
    if is_energy and not is_physical:
        return "aura"
    return "strength" if is_physical and not is_energy else ""
