"""This describes the form's sections, and turns a file's values into what a field shows and back."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
from msgspec import Struct

from companion.rulesets.rules_file.reading.section import table_in
from companion.store.rules_editing import written
from parsers.errors import BadInput

OF_HOUSE_RULES = ("rules", "sheet", "options", "wording")
_NUMBER = re.compile(r"-?[0-9]{1,9}")


class SectionKind(Struct, forbid_unknown_fields=True):
    """fields.toml says what each of these means."""

    title: str
    help: str = ""
    named: bool = False
    new: str = ""
    pairs: tuple[str, str] | None = None
    holds_figures: bool = False  # A value is several figures, as in `mana = 6, hp = 4`.
    shown: tuple[str, ...] = ()
    fields: dict[str, tuple[str, Any]] = {}


@cache
def section_kinds() -> dict[str, SectionKind]:
    text = files(__package__).joinpath("fields.toml").read_text("utf-8")
    return msgspec.toml.decode(text, type=dict[str, SectionKind])


def shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    if isinstance(value, dict):
        return written(value).strip("{} ")
    return value if isinstance(value, str) else written(value)


def read(typed: str, like: Any = "") -> Any:
    """Reads what was typed as a value of the same shape as `like`. Raises `BadInput` if it is not one."""
    typed = typed.strip()
    if isinstance(like, list):
        return [read(word) for word in typed.split(",") if word.strip()]
    if _NUMBER.fullmatch(typed):
        return int(typed)
    if isinstance(like, dict):
        try:
            return table_in(f"figures = {{ {typed.rstrip(',')} }}")["figures"]
        except (tomllib.TOMLDecodeError, RecursionError):
            raise BadInput('Write figures as in: mana = 6, hp = "4 + might".') from None
    return {"true": True, "false": False}.get(typed, typed)
