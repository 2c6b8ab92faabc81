"""This turns a scene's rows of foes into the NPCs who come into its fight."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.desktop.console.asking import typed_figures
from companion.desktop.console.markers import MARKERS
from companion.referee import figures, names
from companion.referee.features import HostCalled
from companion.referee.refusal import Misworded, Refusal
from companion.referee.state import preparing
from companion.referee.state.actions import Newcomer
from companion.referee.state.terms import Ruleset, Terms
from companion.store.encounters import MOST_OF_A_KIND, Foes, Scene
from parsers.errors import BadInput

_COUNT_FIRST = re.compile(r"(?P<count>[0-9]{1,3}) ?(?:[xX] |[×*] ?)(?P<name>.+)")
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?: [xX]| ?[×*]) ?(?P<count>[0-9]{1,3})")


def counted(kind: Foes) -> Foes:
    """Reads a count that was typed with the name, as in "2 x Skeleton" or "Skeleton x2"."""
    name = " ".join(kind.name.split())
    found = _COUNT_FIRST.fullmatch(name) or _COUNT_LAST.fullmatch(name)
    return replace(kind, name=found["name"], count=int(found["count"])) if found else replace(kind, name=name)


def names_of(typed: str, taken: Collection[str] = ()) -> list[str]:
    """Turns "2 x Skeleton" into Skeleton 1 and Skeleton 2, or the next numbers that are not taken."""
    kind = counted(Foes(name=typed))
    if kind.count < 2:
        return [kind.name] if kind.name else []
    numbered = (f"{kind.name} {number}" for number in range(1, kind.count + len(taken) + 1))
    return [name for name in numbered if name not in taken][: kind.count]


def ruleset_of(scene: Scene, terms: Terms) -> Ruleset:
    if scene.rules not in terms.rulesets:
        raise BadInput(f"The rules {scene.rules} are missing, or their file has a mistake. Choose others.")
    return terms.rulesets[scene.rules]


def line_ups(scene: Scene, terms: Terms) -> list[list[Newcomer]]:
    """Lists the foes who begin the fight, and then those of each twist. Raises `BadInput`.

    NPCs who share a name are numbered through the whole scene. Each has a raid marker of its own while they last.
    """
    ruleset = ruleset_of(scene, terms)
    rows = [scene.foes, *(twist.foes for twist in scene.twists)]
    waves = [[counted(kind) for kind in each if kind.name.strip()] for each in rows]
    kinds = [kind for wave in waves for kind in wave]
    if any(kind.secret for kind in kinds) and not issubclass(ruleset.rules, HostCalled):
        raise BadInput(f"Under {scene.rules}, HP cannot be secret. Untick it, or choose rules in which you call.")
    totals, numbers, free = Counter[str](), Counter[str](), list(MARKERS)
    for kind in kinds:
        if not 1 <= kind.count <= MOST_OF_A_KIND:
            raise BadInput(f"{kind.name}: there can be 1 to {MOST_OF_A_KIND} of a kind.")
        totals[names.key(kind.name)] += kind.count
    listed: list[list[Newcomer]] = [[] for _ in waves]
    for wave, newcomers in zip(waves, listed, strict=True):
        for kind in wave:
            known, reserved = names.key(kind.name), {other.marker for other in kinds if other is not kind}
            try:
                name, stated = names.checked(kind.name), _figures_of(kind, totals[known], ruleset, terms)
            except Misworded:
                raise BadInput(f"{kind.name}: write its figures as in bonus=2 armour=1.") from None
            except Refusal as refusal:
                raise BadInput(f"{kind.name}: {ruleset.words.text(refusal.reason)}") from None
            for _ in range(kind.count):
                numbers[known] += 1
                marker = _take_marker(kind.marker, free, reserved)
                numbered = f"{name} {numbers[known]}" if totals[known] > 1 else name
                marked = stated | {"marker": marker} if marker else stated
                newcomers.append(Newcomer(numbered, npc=True, figures=marked, secret=kind.secret))
    return listed


def _take_marker(wanted: str, free: list[str], reserved: set[str]) -> str:
    if not wanted:
        return ""
    marker = wanted if wanted in free else next((each for each in free if each not in reserved), "")
    if marker:
        free.remove(marker)
    return marker


def _figures_of(kind: Foes, total: int, ruleset: Ruleset, terms: Terms) -> dict[str, Any]:
    """Each of several ghouls starts from the roster's sheet for Ghoul."""
    stated: dict[str, Any] = {}
    for name, character in terms.roster.characters.items():
        if names.key(name) == names.key(kind.name) and total > 1:
            stated = msgspec.to_builtins(character.sheets.get(ruleset.rules.NAME, {}))
    hp_key = preparing.hp_key(ruleset.rules)
    if kind.hp and hp_key not in ruleset.rules.SHEET.__struct_encode_fields__:
        raise BadInput(f"{kind.name}: under {ruleset.rules.NAME}, HP is not a figure of the sheet. Leave it on usual.")
    if kind.hp:
        stated[hp_key] = kind.hp
    stated |= typed_figures(kind.figures, hp_key)
    figures.read(ruleset.rules.SHEET, stated, ruleset.rules.usual_sheet())
    return stated
