"""This writes a prepared evening as one file for another host, and reads such a file."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from companion.referee.names import plain
from companion.store import files
from companion.store.encounters import MOST_ROWS, Foes, Scene
from parsers.errors import BadInput

MOST_SCENES = 200
LONGEST_NAME = 60
_ONLY_THIS_HOSTS = ("id", "evening", "place", "party", "roller")


def write(path: Path, scenes: Sequence[Scene]) -> None:
    """The file holds the private notes, but no player's name."""
    tables = [_without_own(msgspec.to_builtins(scene)) for scene in scenes]
    whole = {"version": files.VERSION, "evening": scenes[0].evening, "scene": tables}
    files.replace(path, tomli_w.dumps(whole, multiline_strings=True).encode())


def read(path: Path) -> list[Scene]:
    """Returns the file's scenes, which have no ids yet. Raises `BadInput`."""
    table = files.read(path)
    evening, listed = table.pop("evening", path.stem), table.pop("scene", None)
    if not (isinstance(listed, list) and listed and isinstance(evening, str)):
        raise BadInput(f"{path}: this is no prepared evening, since it has no [[scene]]. Choose another file.")
    if table:
        raise BadInput(f"{path}: {next(iter(table))[:40]} means nothing at the top of an evening. Take it out.")
    if len(listed) > MOST_SCENES:
        raise BadInput(f"{path}: an evening has at most {MOST_SCENES} scenes. Split it in two.")
    name = evening.strip()[:LONGEST_NAME] or path.stem
    return [_scene(path, place, stated, name) for place, stated in enumerate(listed)]


def _scene(path: Path, place: int, stated: object, evening: str) -> Scene:
    if isinstance(stated, dict):
        stated = _without_own(stated) | {"evening": evening, "place": place}
    try:
        scene = msgspec.convert(stated, Scene, strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r"\[(\d+)\]", lambda found: f" {int(found[1]) + 1}", str(error)[:200])
        cause = cause.replace("`", "").replace("- at $.", "in ").replace("Object missing required field", "it needs")
        cause = cause.replace("Object contains unknown field", "nothing is called")
        raise BadInput(f"{path}: scene {place + 1}: {cause}.") from None
    if max(len(scene.foes), len(scene.twists), *(len(twist.foes) for twist in scene.twists)) > MOST_ROWS:
        raise BadInput(f"{path}: scene {place + 1}: a scene has at most {MOST_ROWS} kinds of foe, or twists.")
    return replace(
        scene,
        name=scene.name.strip()[:LONGEST_NAME] or f"Scene {place + 1}",
        rules=scene.rules.strip().lower(),
        foes=_marked(scene.foes),
        twists=tuple(replace(twist, foes=_marked(twist.foes)) for twist in scene.twists),
    )


def _marked(foes: tuple[Foes, ...]) -> tuple[Foes, ...]:
    """Takes "Skull" or "{skull}" for the marker skull."""
    return tuple(replace(kind, marker=plain(kind.marker).strip("{}.")) for kind in foes)


def _without_own(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in _ONLY_THIS_HOSTS}
