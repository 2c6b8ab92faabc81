"""Loads the sentences of the referee and the rulesets, with the user's own laid over them."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files as package_files
from pathlib import Path
from string import Formatter
from typing import Any

from companion.referee.moves import Words
from companion.referee.ruleset import Bout
from companion.store import files
from parsers.errors import BadInput, unknown

_COMMAND = re.compile(r"(?<![\w}])!(?=[a-z{])")


def load(rulesets: Mapping[str, type[Bout[Any]]], prefix: str) -> dict[str, Words]:
    packages = {"referee": "companion.referee"} | {name: package_of(rules) for name, rules in rulesets.items()}
    sections = {
        name: tomllib.loads(package_files(package).joinpath("wording.toml").read_text("utf-8"))
        for name, package in packages.items()
    }
    if (own := files.home() / "wording.toml").exists():
        _lay_over(sections, own)
    if prefix != "!":
        sections = {name: {k: _COMMAND.sub(prefix, v) for k, v in words.items()} for name, words in sections.items()}
    return {name: sections["referee"] | words for name, words in sections.items()}


def package_of(rules: type[Bout[Any]]) -> str:
    return rules.__module__.rpartition(".")[0]


def _lay_over(sections: dict[str, dict[str, str]], path: Path) -> None:
    for section, words in files.read(path).items():
        if section not in sections or not isinstance(words, dict):
            raise BadInput(f"{path}: {unknown('heading', section, sections)}")
        for key, sentence in words.items():
            if key not in sections[section]:
                raise BadInput(f"{path}: [{section}]: {unknown('sentence', key, sections[section])}")
            allowed = _blanks(sections[section][key])
            try:
                fits = isinstance(sentence, str) and _blanks(sentence) <= allowed
            except ValueError:
                fits = False
            if not fits:
                blanks = ", ".join(sorted(allowed)) or "no braces"
                raise BadInput(f"{path}: {section}.{key}: write a sentence in quotes, which may use {blanks}.")
            sections[section][key] = sentence


def _blanks(sentence: str) -> set[str]:
    fields = Formatter().parse(sentence)
    return {f"{{{name}{spec}{conversion or ''}}}" for _, name, spec, conversion in fields if name is not None}
