"""This loads the file of a language, which holds what rollref says and listens for in it."""

import tomllib
from functools import cache
from importlib.resources import files as package_files

import msgspec

from companion.referee.language.words import Language, LanguageFile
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
    file = msgspec.toml.decode(_text(code), type=LanguageFile)
    return Language(code, file, None if code == ENGLISH else load(ENGLISH))


def names() -> dict[str, str]:
    """Gives each language's own name by its code. It reads only the top of each file, which is far quicker."""
    return {code: tomllib.loads(_text(code).partition("\n[")[0])["name"] for code in codes()}


def _text(code: str) -> str:
    return _FOLDER.joinpath(f"{code}.toml").read_text("utf-8")
