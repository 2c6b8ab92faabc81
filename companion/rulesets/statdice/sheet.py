"""A sheet under `statdice`, its limits, and the sign-up form."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, get_args

from msgspec import Meta

from companion.referee.figures import FORM_NAME, Bonus, Count, Figures, Positive
from companion.referee.refusal import Refusal
from companion.rulesets.statdice import prose
from companion.rulesets.statdice.levels import POINTS_PER_LEVEL, specials_known

Stat = Literal["strength", "reaction", "stamina", "aura"]
Trait = Literal[
    "ranged", "guardbreaker", "unblockable", "fire", "ice", "electric", "poison", "follow-up", "auto-counter"
]
STATS: tuple[Stat, ...] = get_args(Stat)
LOWEST, HIGHEST, TOTAL = 10, 20, 60  # at level 1


class Special(Figures, frozen=True):
    kind: Literal["attack", "defense", "boost"] | None = None
    stat: Stat | None = None
    power: Annotated[float, Meta(gt=0, le=100)] = 1.0
    mp: Count = 0
    traits: tuple[Trait, ...] = ()
    amount: Bonus | None = None
    turns: Positive | None = None
    description: str = ""

    @property
    def use(self) -> str:
        """Its kind, or what its figures show it to be. One with none has only its description."""
        if self.kind:
            return self.kind
        if self.amount is not None:
            return "boost"
        if "auto-counter" in self.traits or self.stat == "reaction":
            return "defense"
        return "attack" if self.stat or self.traits or self.power != 1 else "described"

    def lacks(self) -> list[str]:
        if self.use == "boost":
            return [key for key in ("stat", "amount", "turns") if getattr(self, key) is None]
        return ["stat"] if self.use == "attack" and not self.stat and "follow-up" not in self.traits else []

    @classmethod
    def from_text(cls, text: str) -> Mapping[str, Any]:
        """As in "aura x1.5, 5 MP, fire" or "+4 strength for 3 turns"."""
        return prose.figures(text, get_args(Trait))


class Sheet(Figures, frozen=True):
    NAMED: ClassVar = "specials"

    strength: Positive | None = None
    reaction: Positive | None = None
    stamina: Positive | None = None
    aura: Positive | None = None
    level: Annotated[int, Meta(ge=1, le=999)] = 1
    exp: Count = 0  # towards the next level
    specials: dict[str, Special] = {}

    @classmethod
    def from_text(cls, text: str) -> Mapping[str, Any]:
        """The sign-up form, on one line or many."""
        head, *rest = re.split(r"(?i)\bspecials?\b\s*:?", text, maxsplit=1)
        found: dict[str, Any] = {}
        for label, number in re.findall(rf"(?i){prose.STAT}\s*[:=]?\s*\(?(\d{{1,6}})\b", head):
            found[label.lower()] = number
        if not (found or rest):
            return {}
        found |= {k.lower(): number for k, number in re.findall(r"(?i)\b(level|exp)\s*[:=]\s*(\d{1,6})", head)}
        if name := re.search(r"(?im)\bname\s*:[ \t]*(.{1,60}?)\s*(?:$|\bappear|\bstats\b|-?\s*strength\b)", head):
            found[FORM_NAME] = name[1]
        for item in re.split(r"(?:^|\s)\d{1,2}[.)](?!\d)", "".join(rest))[1:]:
            title, *description = re.split(r"\s*(?::|\s-\s|\(|,|\n)\s*", item.strip(), maxsplit=1)
            if title:
                found.setdefault("specials", {})[title] = " ".join("".join(description).split()).rstrip(")") or title
        return found


def faults(sheet: Sheet) -> list[Refusal]:
    gained = POINTS_PER_LEVEL * (sheet.level - 1)
    stats = {stat: value for stat in STATS if (value := getattr(sheet, stat))}
    found = [
        Refusal("bad_stat", stat=stat, value=value, low=LOWEST, high=HIGHEST + gained)
        for stat, value in stats.items()
        if not LOWEST <= value <= HIGHEST + gained
    ]
    if len(stats) == len(STATS) and not TOTAL <= (total := sum(stats.values())) <= TOTAL + gained:
        found.append(Refusal("bad_total", total=total, due=TOTAL + gained, level=sheet.level))
    if len(sheet.specials) > (most := specials_known(sheet.level)):
        found.append(Refusal("too_many_specials", count=len(sheet.specials), most=most, level=sheet.level))
    return found


def unspent(sheet: Sheet) -> list[Refusal]:
    stats = [getattr(sheet, stat) for stat in STATS]
    points = TOTAL + POINTS_PER_LEVEL * (sheet.level - 1) - sum(filter(None, stats))
    return [Refusal("unspent", points=points)] if points > 0 and all(stats) else []
