"""This reads the figures that players state in brackets, however they spell them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

BRACKET = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_CLAUSE = re.compile(r"[,;!]|\.(?!\d)|\s-+\s(?!\d)|\s(?=-\d+\s*[mh]p\b)|(?<=[mh]p)\s(?=\d+\s*/)|(?<=\d)\s(?=hit$|miss)")
_NUMBER = re.compile(r"(?:(?<![\w+-])|(?=[+-]))([+-]\s?)?([0-9]{1,6})(?![0-9]|d[0-9])")
_FRACTION = re.compile(r"^[^a-zA-Z]*[0-9]\.[0-9][^a-zA-Z]*$")  # A damage meter posts brackets like (1111.5, 14.8%).
_AGREEMENT = re.compile(r"(?i)\+1,? (?:(?:to|for|on) )?(?:that|this|it|you|what|same)\b")  # "+1 to that" is no bonus.
_POOL = re.compile(r"([+-]?[0-9]{1,6})\s*(?:/|out of|of)\s*([0-9]{1,6})")

_FILLER = re.compile(
    "my|is|of|at|now|left|remain(?:s|ing)?|with|and|a|the|points?|pts|rate|bonus|i|i'm|have|has|am|for|to|so|that's"
    "|it's|roll|mod(?:ifier)?|down|out"
)
_LABELS = {
    word: figure
    for figure, words in {
        "accuracy": "accuracy acc accu hit",
        "damage": "damage dmg dam dmge",
        "defense": "defense defence def defenses defences",
        "evade": "evade evasion eva evd ev dodge",
        "speed": "speed spd",
        "hp": "hp health life",
        "mp": "mp mana cost costs",
        "total": "total totals take takes took taken deal deals dealt",
    }.items()
    for word in words.split()
}
_SUMMED = ("accuracy", "damage", "defense", "evade", "bonus")
_SPENDING = ("uses", "using", "used", "spends", "spent", "minus")


@dataclass(slots=True)
class Stated:
    """This is one figure from a bracket.

    `figure` is a key of the sheet, or "total", "dealt", "cost" or "outcome". A number with no label is a "bonus" if it
    has a sign, and otherwise a "number".
    """

    figure: str
    value: int
    signed: bool = False
    maximum: int | None = None
    parts: list[int] = field(default_factory=list)


@lru_cache(maxsize=256)
def read(text: str) -> tuple[Stated, ...]:
    text = _AGREEMENT.sub("", text.replace("−", "-"))
    brackets = (inside for inside in BRACKET.findall(text) if not _FRACTION.search(inside))
    return tuple(stated for inside in brackets for stated in _bracket(inside.lower()))


def _bracket(text: str) -> list[Stated]:
    found: list[Stated] = []
    total: Stated | None = None  # The next numbers may be the parts of this one.
    for clause in _CLAUSE.split(text):
        words = [word for word in re.findall(r"[^\W\d_][^\W\d]*(?:'[a-z]+)?", clause) if not _FILLER.fullmatch(word)]
        numbers = [(int(sign.strip() + digits), bool(sign)) for sign, digits in _NUMBER.findall(clause)]
        if not numbers:
            if words in (["hit"], ["hits"], ["miss"], ["misses"], ["missed"]):
                found.append(Stated("outcome", words[0].startswith("hit")))
            continue
        if "=" in clause and len(numbers) > 1 and all(word in _LABELS for word in words):
            found += _sum(words, numbers)
            total = None
            continue
        stated = _clause(clause, words, numbers)
        if total and not (stated and _stands_alone(stated, total, words)):
            total.parts += [number for number, _ in numbers]
        elif stated:
            found.append(stated)
            total = stated if stated.figure in _SUMMED else None
    return [figure for stated in found for figure in _apart_from_its_result(stated, text)]


def _apart_from_its_result(stated: Stated, text: str) -> list[Stated]:
    """A lone number after a bonus, as in "+12 so 76", is no part of it if it is larger. It is what the sum comes to."""
    is_bonus = stated.signed and stated.figure in ("bonus", "accuracy", "damage")
    if not (is_bonus and len(stated.parts) == 1 and stated.parts[0] > stated.value):
        return [stated]
    if re.search(rf"[+-]\s?{stated.parts[0]}\b", text):  # A result has no sign.
        return [stated]
    return [Stated(stated.figure, stated.value, signed=True), Stated("total", stated.parts[0], signed=True)]


def _sum(words: list[str], numbers: list[tuple[int, bool]]) -> list[Stated]:
    """Reads a sum that is written out, as in "40+15=55". If a single term is added, that is the bonus."""
    labels = {_LABELS[word] for word in words}
    result = numbers[-1][0]
    if own_figures := labels & {"hp", "mp", "defense", "evade"}:
        return [Stated(min(own_figures), result)]
    added = [number for number, signed in numbers[:-1] if signed]
    if len(added) != 1:
        return [Stated("dealt" if "damage" in labels else "total", result)]
    bonus = min(labels & {"accuracy", "damage"}, default="bonus")
    return [Stated(bonus, added[0], signed=True), Stated("total", result, signed=True)]


def _stands_alone(stated: Stated, total: Stated, words: list[str]) -> bool:
    """Says whether a clause is a new figure, and not one of the parts of the last."""
    if stated.figure in ("bonus", "number", total.figure) or not all(word in _LABELS for word in words):
        return False
    return stated.figure not in ("accuracy", "damage") or total.figure != "bonus"


def _clause(clause: str, words: list[str], numbers: list[tuple[int, bool]]) -> Stated | None:
    (value, signed), parts = numbers[0], [number for number, _ in numbers[1:]]
    labels = {_LABELS[word] for word in words if word in _LABELS}
    only_labels = all(word in _LABELS for word in words)
    if (pool := _POOL.search(clause)) and only_labels and labels <= {"hp", "mp"} and len(numbers) == 2:
        return Stated("mp" if "mp" in labels else "hp", int(pool[1]), maximum=int(pool[2]))
    if not (words or parts or signed) and re.search("left|remain", clause):
        return Stated("hp", value)
    if only_labels and not parts:
        if "mp" in labels:
            return Stated("mp", value) if re.search("left|remain", clause) else Stated("cost", abs(value))
        if "hp" in labels:
            return Stated("dealt", abs(value)) if value < 0 or "total" in labels else Stated("hp", value)
        if "total" in labels and not labels & {"defense", "evade"} and not signed:
            return Stated("total" if labels == {"total"} or "accuracy" in labels else "dealt", value)
    leading = [_LABELS.get(word) for word in words[:2] if _LABELS.get(word) != "total"][:1]
    if leading and leading[0] in (*_SUMMED, "speed") and (only_labels or parts or len(words) <= 3):
        return Stated(str(leading[0]), value, signed, parts=parts)
    if not words or (signed and clause.lstrip()[0] in "+-" and len(words) <= 3):
        figure = min(labels & {"accuracy", "damage", "defense"}, default="bonus" if signed else "number")
        return Stated(figure, value, signed, parts=parts) if signed or not parts else None
    return None


def is_label(words: str) -> bool:
    """Says whether these words only introduce a figure, as "costs" and "using" do."""
    return all(word in _LABELS or word in _SPENDING or _FILLER.fullmatch(word) for word in words.lower().split())
