"""This loads the file of a language, which holds what rollref listens for in it."""

import tomllib
from functools import cache
from importlib.resources import files as package_files

import msgspec

from companion.referee.language.words import Hears, Language
from parsers.errors import unknown

ENGLISH = "en"
_FOLDER = package_files("companion.referee.language")


def codes() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir() if file.name.endswith(".toml"))


@cache
def load(code: str = ENGLISH) -> Language:
    """Raises `BadInput` if there is no such language."""
    if code not in codes():
        raise unknown("language", code, codes())
    table = tomllib.loads(_FOLDER.joinpath(f"{code}.toml").read_text("utf-8"))
    return Language(table["name"], msgspec.convert(table["hears"], Hears), None if code == ENGLISH else load(ENGLISH))
