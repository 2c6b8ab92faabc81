"""Reads the posts in which players give their units, on one line or many."""

import re
from typing import Any

from companion.referee.figures import FORM_NAME

_ARENAS = {"land": "land", "lba": "land", "water": "water", "wba": "water", "space": "space", "sba": "space"}
_LABEL = re.compile(
    r"\b(character name|newtype/artificial newtype bonus\S*|pilot|ms/ma/cruiser|starting position|initiative"
    r"|actions used|moved from|moved to|attacks(?: hit)?|(?:attack|defense) (?:bonuses|total)|damage|ammo remaining"
    r"|hp lost|current hp|weapons|adv(?:antages?)?|dis(?:advantages?)?|rp)\s*:",
    re.IGNORECASE,
)
_FIGURES = r"(\d{1,5})\s*/\s*(\d{1,5})\s*/\s*(\d{1,5})(?:\s*/\s*(?:(\d{1,5})|-+|∞|inf\w*|unl\w*|n/a)?)?"
_WORDED = re.compile(
    r"\(?\b(?:dmg|damage):? ?(\d{1,5}),? (?:rng|range):? ?(\d{1,5}),? (?:rds|radius):? ?(\d)"
    r"(?:,? amm?o?:? ?(\d{1,5}))?\)?",
    re.IGNORECASE,
)
_STAT = r"\b(hp|spd|speed|act|actions|atk|attack|def|defen[cs]e)\b"
_KEYS = {"speed": "spd", "actions": "act", "attack": "atk", "defence": "def", "defense": "def"}


def weapon(text: str) -> dict[str, str]:
    """Damage/range/radius/ammo."""
    found = re.fullmatch(_FIGURES, text.strip(), re.IGNORECASE)
    figures = zip(("dmg", "rng", "rds", "amm"), found.groups(), strict=True) if found else ()
    return {key: value for key, value in figures if value and (key, value) != ("amm", "0")}


def sheet(text: str) -> dict[str, Any]:
    head, *rest = _LABEL.split(_WORDED.sub(lambda found: "/".join(n or "-" for n in found.groups()), text))
    parts = [("", head), *((label.lower(), body) for label, body in zip(rest[::2], rest[1::2], strict=True))]
    found: dict[str, Any] = {}
    for label, body in parts:
        first_line = body.strip(" \t").partition("\n")[0].strip()
        if label == "character name":
            found[FORM_NAME] = re.split(_STAT, first_line, flags=re.IGNORECASE)[0].strip()
        elif label.startswith(("newtype", "pilot")):
            found |= _pilot(first_line)
            body = body.partition("\n")[2]
        elif label in ("starting position", "moved to"):
            if at := re.match(r"\W*([A-Za-z]\d\d?)\b", body):
                found["at"], body = at[1], body[at.end() :]
        elif label.startswith(("adv", "dis")):
            _edges(first_line, -1 if label.startswith("dis") else 1, found)
            body = body.partition("\n")[2]
        elif label not in ("", "ms/ma/cruiser", "weapons"):
            continue  # what happened in one turn
        found |= _weapons(body, found.get("weapons", {})) | _stats(re.sub(_FIGURES, "", body))
    return found


def _stats(text: str) -> dict[str, int]:
    """Each number follows its label, or each comes before it: the first one shows which."""
    after = list(re.finditer(rf"{_STAT}\s*[:=]?\s*(?:\d{{1,5}}/)?([+-]?\d{{1,5}})", text, re.IGNORECASE))
    before = list(re.finditer(rf"(?<![\w/-])([+-]?\d{{1,5}})\s*{_STAT}(?!\s*:)", text, re.IGNORECASE))
    numbers_first = before and (len(before), -before[0].start()) > (len(after), -after[0].start() if after else 0)
    pairs = [(m[2], m[1]) for m in before] if numbers_first else [(m[1], m[2]) for m in after]
    return {_KEYS.get(label.lower(), label.lower()): int(number) for label, number in pairs}


def _pilot(text: str) -> dict[str, Any]:
    bonuses = {f"pilot_{key}": value for key, value in _stats(text).items() if key in ("atk", "def")}
    if re.search(r"(?i)\bant\b|artificial", text):
        return {"pilot": "ant", **bonuses}
    if re.search(r"(?i)\bnt\b|newtype", text):
        return {"pilot": "nt", **bonuses}
    return {"pilot": "nt", "pilot_atk": 0, "pilot_def": 0, **bonuses} if bonuses else {}


def _edges(text: str, sign: int, found: dict[str, Any]) -> None:
    """As in "Space +2 Atk, +1 Spd; water -1 Spd", or "+2 Atk in space"."""
    first, *rest = re.split(rf"(?i)\b({'|'.join(_ARENAS)})\b", text)
    arenas, figures = rest[::2], [first, *rest[1::2]] if _stats(first) else rest[1::2]
    for arena, listed in zip(arenas, figures, strict=False):
        edge = found.setdefault(_ARENAS[arena.lower()], {})
        edge |= {key: -abs(value) if sign < 0 else value for key, value in _stats(listed).items() if key != "hp"}


def _weapons(text: str, known: dict[str, Any]) -> dict[str, Any]:
    weapons, start = dict(known), 0
    for figures in re.finditer(_FIGURES, text, re.IGNORECASE):
        before = re.split(rf"(?i)[\n,;)]|{_STAT}\s*[:=]?\s*[+-]?[\d/]+", text[start : figures.start()])[-1]
        start = figures.end()
        name = re.sub(r"(?i)^\s*weapon \d+\s*[-:]\s*(?=\w)", "", before).strip(" \t-:(")
        weapons[name or f"Weapon {len(weapons) + 1}"] = weapon(figures[0])
    return {"weapons": weapons} if weapons else {}
