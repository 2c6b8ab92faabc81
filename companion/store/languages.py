"""This loads the file of a language, which holds what rollref listens for in it."""

import tomllib
from functools import cache
from importlib.resources import files as package_files

import msgspec

from companion.referee.language.words import Hears, Language


@cache
def load(code: str = "en") -> Language:
    file = package_files("companion.referee.language").joinpath(f"{code}.toml")
    return Language(msgspec.convert(tomllib.loads(file.read_text("utf-8"))["hears"], Hears))
