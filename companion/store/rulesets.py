"""The rulesets beyond rollref's own: those from other packages, and house rules."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from companion.referee import figures
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.store import files, wording
from parsers.errors import BadInput, unknown

Rules = type[Bout[Any]]
Table = dict[str, Any]
_PARTS = ["extends", "about", "rules", "sheet", "options", "wording"]


def folder() -> Path:
    return files.home() / "rules"


def load(shipped: Mapping[str, Rules], *also: Path, carried: Mapping[str, Table] | None = None) -> dict[str, Rules]:
    known = {**_installed(), **shipped}
    rulesets = {**shipped, **known}
    tables = {path: files.read(path) for path in sorted(folder().glob("*.toml"))}
    tables |= {Path(f"{name}.toml"): table for name, table in (carried or {}).items()}  # only a name: it is not opened
    for path, table in (tables | {path: files.read(path) for path in also}).items():
        if name_of(path) in known or not name_of(path).replace("-", "").isalnum():
            raise BadInput(
                f"{path}: house rules take their name from their file. Give it a new one, of letters and digits."
            )
        rulesets[name_of(path)] = _house(path, table, known, str(path) * (path in also or path.parent == folder()))
    return rulesets


def name_of(path: Path) -> str:
    return "-".join(path.stem.lower().replace("_", " ").split())


@cache
def _installed() -> dict[str, Rules]:
    found = {}
    for point in entry_points(group="rollref.rulesets"):
        try:
            rules = point.load()
            found[rules.NAME] = rules
        except Exception as error:  # whatever another package raises
            raise BadInput(f"The ruleset {point.name} ({point.value}) does not load: {error}. Uninstall it.") from None
    return found


def _house(path: Path, table: Table, known: Mapping[str, Rules], file: str) -> Rules:
    place = ""
    try:
        for part in table.keys() - _PARTS:
            raise unknown("part of house rules", part, _PARTS)
        if (base := known.get(str(table.get("extends", "")).lower())) is None:
            raise BadInput(
                f'Start it with the ruleset that it changes, as in extends = "hits". There are: {", ".join(known)}.'
            )
        words, read = wording.merged(wording.originals({base.NAME: base}))[base.NAME], {}
        for part, kind in {"rules": type(base.HOUSE), "sheet": base.SHEET, "options": base.OPTIONS}.items():
            place = f"[{part}]: "
            read[part] = figures.read(kind, _table(table.get(part, {})))
        place = "[wording]: "
        own = {"about": table.get("about", f"House rules for {base.NAME}.")} | _table(table.get("wording", {}))
        wording.check(own, words)
    except Refusal as refusal:
        raise BadInput(f"{path}: {place}{refusal.worded(words)}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {place}{error}") from None
    changes = {
        "NAME": name_of(path),
        "EXTENDS": base.NAME,
        "FILE": file,
        "HOUSE": read["rules"],
        "WORDING": {**base.WORDING, **own},
        "usual_sheet": classmethod(lambda _: read["sheet"]),
        "usual_options": classmethod(lambda _: read["options"]),
        "__module__": base.__module__,
    }
    return type(base.__name__, (base,), changes)


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput("This should be a heading, with its lines below it.")
    return value
