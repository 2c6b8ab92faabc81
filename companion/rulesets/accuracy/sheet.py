"""This is a sheet under `accuracy`. Every figure is optional, since players can state them as they go."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from companion.referee import figures
from companion.referee.figures import Bonus, Count, Figures, Positive
from companion.referee.moves import Dice
from companion.referee.refusal import Refusal

DICE = r"\b([1-9][0-9]?)?[dw]([1-9][0-9]{0,4})\b"


def dice_in(text: str | None) -> Dice | None:
    found = re.fullmatch(DICE, text.lower().replace(" ", "")) if text else None
    return Dice(int(found[1] or 1), int(found[2])) if found else None


class House(Figures, frozen=True):
    tie: Literal["miss", "hit"] = "miss"


def _check_dice(text: str | None) -> None:
    if text is not None and not dice_in(text):
        raise Refusal("not_dice", value=text[:20])


class Spell(Figures, frozen=True):
    accuracy: Bonus | None = None
    dice: str | None = None
    damage: Bonus | None = None
    mp: Count | None = None
    element: str = ""  # Unless it is stated, it is the spell's own name.

    def __post_init__(self) -> None:
        _check_dice(self.dice)

    @classmethod
    def from_text(cls, text: str) -> Mapping[str, Any]:
        """Reads words such as "2d5+3, acc 7, 5 MP"."""
        patterns = {
            "dice": r"\b(\d{0,2}d\d{1,5})",
            "damage": r"d\d+\s*([+-]\s*\d+)(?!\d|\s*acc)",
            "accuracy": r"([+-]\d+)\s*acc|\bacc[a-z]*\s*:?\s*([+-]?\d+)",
            "mp": r"\b(\d+)\s*mp\b|\bmp\s*:?\s*(\d+)",
        }
        found = {key: re.search(pattern, text.lower()) for key, pattern in patterns.items()}
        read = {key: next(filter(None, match.groups())).replace(" ", "") for key, match in found.items() if match}
        return read if "dice" in read else {}


class Sheet(figures.Sheet, frozen=True):
    """`accuracy`, `dice` and `damage` are those of the fighter's weapon."""

    NAMED: ClassVar = "spells"

    accuracy: Bonus | None = None
    dice: str | None = None
    damage: Bonus | None = None
    hp: Positive | None = None
    mp: Count | None = None
    evade: Bonus | None = None
    speed: Positive | None = None
    defense: Bonus | None = None
    resist: dict[str, Bonus] = {}  # These are added to the defence, by element.
    spells: dict[str, Spell] = {}

    def __post_init__(self) -> None:
        _check_dice(self.dice)
