"""Reads a special's figures from its description. What it cannot read whole, it leaves to the host."""

import re
from typing import Any

STAT = r"\b(str|rea|sta|aur)(?:ength|ction|mina|a)?\b"
_NUMBER = r"\d{1,3}(?:[.,]\d{1,3})?"
_SPELT = {
    r"\bone\b": "1", r"\btwo\b": "2", r"\bthree\b": "3", r"\bfour\b": "4", r"\bfive\b": "5", r" 1/2\b|½": ".5",
    r"\bdouble\b|\btwice\b": "x2", r"\btriple\b": "x3", r"\bhalf\b": "x0.5", r"\bpoisonous\b": "poison",
    r"\b(?:raises|boosts|increases) (?:\w+ )??(str\w*|rea\w*|sta\w*|aura) by (\d+)(?!\d*%)": r"+\2 \1",
}  # fmt: skip
_FIGURES = {
    "mp": r"(?<![\d.,])(\d{1,5})\s*mp\b|\bmp(?: cost)?:?\s*(\d{1,5})",
    "turns": r"(\d{1,5})\s*turns?\b",
    "more": r"\+\s*(\d{1,4})\s*%",
    "percent": r"(\d{1,4})\s*%",
    "power": rf"(?:(?<![a-z])[x×*]|\bpower:?)\s*({_NUMBER})|({_NUMBER})\s*[x×](?![a-z])",
    "amount": r"([+-]\d{1,5})\b",
}
_UNCLEAR = re.compile(r"\d|\b(?:heals?|restores?|drains?|halves|doubles|lowers|raises|reduces)\b")


def figures(text: str, traits: tuple[str, ...]) -> dict[str, Any]:
    words = text.lower()
    for spelt, plain in _SPELT.items():
        words = re.sub(spelt, plain, words)
    words = re.sub(r"\b(?:not|non|no)[- ][\w-]+", "", words)
    found: dict[str, Any] = {}
    for key, pattern in _FIGURES.items():
        if match := re.search(pattern, words):
            found[key] = next(filter(None, match.groups()))
            words = words.replace(match[0], " ", 1)
    if more := found.pop("more", None):
        found["power"] = 1 + int(more) / 100
    if percent := found.pop("percent", None):
        found["power"] = int(percent) / 100
    stats = set(re.findall(STAT, words))
    described = {"description": text.strip()} | {key: value for key, value in found.items() if key == "mp"}
    if _UNCLEAR.search(words) or len(stats) > 1 or ("amount" in found) != ("turns" in found):
        return described
    if kind := re.search(r"\b(attack|def(?=en[cs]e)|boost)", words) if "amount" not in found else None:
        found["kind"] = kind[1]
    if stats:
        found["stat"] = stats.pop()
    # Prose alone may mention ice and mean nothing by it.
    if found.keys() - {"mp"} or len(re.findall(r"[a-z-]+", words)) <= 3:
        found["traits"] = [trait for trait in traits if re.search(rf"\b{trait.replace('-', '[- ]?')}\b", words)]
    return described | found
