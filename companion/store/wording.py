"""Loads the sentences of the referee and the rulesets, with the user's own laid over them."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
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
    sections = originals(rulesets)
    _lay_over(sections, own(), path())
    if prefix != "!":
        sections = {name: {k: _COMMAND.sub(prefix, v) for k, v in words.items()} for name, words in sections.items()}
    return merged(sections)


def merged(sections: dict[str, dict[str, str]]) -> dict[str, Words]:
    return {name: sections["referee"] | words for name, words in sections.items()}


def path() -> Path:
    return files.home() / "wording.toml"


def originals(rulesets: Mapping[str, type[Bout[Any]]]) -> dict[str, dict[str, str]]:
    packages = {"referee": "companion.referee"} | {name: package_of(rules) for name, rules in rulesets.items()}
    return {
        name: tomllib.loads(package_files(package).joinpath("wording.toml").read_text("utf-8"))
        for name, package in packages.items()
    }


def own() -> dict[str, Any]:
    return files.read(path()) if path().exists() else {}


def save(section: str, key: str, sentence: str, original: str) -> None:
    """An empty sentence brings the original back."""
    if fault := fault_in(sentence, original):
        raise BadInput(fault.capitalize())
    with files.edited(path()) as document:
        files.change(files.part(document, section), {key: sentence if sentence not in ("", original) else None})


def fault_in(sentence: object, original: str) -> str:
    allowed = _blanks(original)
    with suppress(ValueError):
        if isinstance(sentence, str) and _blanks(sentence) <= allowed:
            return ""
    return f"write a sentence, which may use {', '.join(sorted(allowed)) or 'no braces'}."


def package_of(rules: type[Bout[Any]]) -> str:
    return rules.__module__.rpartition(".")[0]


def _lay_over(sections: dict[str, dict[str, str]], changes: dict[str, Any], path: Path) -> None:
    for section, words in changes.items():
        if section not in sections or not isinstance(words, dict):
            raise BadInput(f"{path}: {unknown('heading', section, sections)}")
        for key, sentence in words.items():
            if key not in sections[section]:
                raise BadInput(f"{path}: [{section}]: {unknown('sentence', key, sections[section])}")
            if fault := fault_in(sentence, sections[section][key]):
                raise BadInput(f"{path}: {section}.{key}: {fault}")
            sections[section][key] = sentence


def _blanks(sentence: str) -> set[str]:
    fields = Formatter().parse(sentence)
    return {f"{{{name}{spec}{conversion or ''}}}" for _, name, spec, conversion in fields if name is not None}
