"""Loads the sentences of the referee and the rulesets, with the user's own laid over them."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files as package_files
from pathlib import Path
from string import Formatter
from typing import Any

from companion.referee.moves import Words
from companion.referee.ruleset import Bout
from companion.store import editing, files
from parsers.errors import BadInput, unknown

Rulesets = Mapping[str, type[Bout[Any]]]
_COMMAND = re.compile(r"(?<![\w}])!(?=[a-z{])")


def path() -> Path:
    return files.home() / "wording.toml"


def load(rulesets: Rulesets, prefix: str) -> dict[str, Words]:
    sections, own = originals(rulesets), files.read(path()) if path().exists() else {}
    for section, words in own.items():
        if section not in sections or not isinstance(words, dict):
            raise BadInput(f"{path()}: {unknown('heading', section, sections)}")
        rules = rulesets.get(section)
        try:
            check(
                words,
                originals({section: rulesets[rules.EXTENDS]})[section]
                if rules and rules.EXTENDS
                else sections[section],
            )
        except BadInput as error:
            raise BadInput(f"{path()}: [{section}]: {error}") from None
    for name, rules in rulesets.items():
        sections[name] |= own.get(rules.EXTENDS, {}) | dict(rules.WORDING)
    sections = {name: words | own.get(name, {}) for name, words in sections.items()}
    if prefix != "!":
        sections = {name: {k: _COMMAND.sub(prefix, v) for k, v in words.items()} for name, words in sections.items()}
    return merged(sections)


def originals(rulesets: Rulesets) -> dict[str, dict[str, str]]:
    sections = {name: {**_beside(package_of(rules)), **rules.WORDING} for name, rules in rulesets.items()}
    return {"referee": dict(_beside("companion.referee")), **sections}


def merged(sections: dict[str, dict[str, str]]) -> dict[str, Words]:
    return {name: sections["referee"] | words for name, words in sections.items()}


def save(section: str, key: str, sentence: str, original: str) -> None:
    """An empty sentence brings the original back."""
    check({key: sentence}, {key: original})
    with editing.edited(path()) as document:
        editing.change(editing.part(document, section), {key: sentence if sentence not in ("", original) else None})


def check(words: Mapping[str, object], original: Words) -> None:
    for key, sentence in words.items():
        if key not in original:
            raise unknown("sentence", key, original)
        allowed = _blanks(original[key])
        with suppress(ValueError):
            if isinstance(sentence, str) and _blanks(sentence) <= allowed:
                continue
        raise BadInput(f"{key}: write a sentence, which may use {', '.join(sorted(allowed)) or 'no braces'}.")


def package_of(rules: type[Bout[Any]]) -> str:
    return rules.__module__.rpartition(".")[0]


@cache
def _beside(package: str) -> Words:
    file = package_files(package).joinpath("wording.toml") if package else None
    return tomllib.loads(file.read_text("utf-8")) if file and file.is_file() else {}


def _blanks(sentence: str) -> set[str]:
    fields = Formatter().parse(sentence)
    return {f"{{{name}{spec}{conversion or ''}}}" for _, name, spec, conversion in fields if name is not None}
