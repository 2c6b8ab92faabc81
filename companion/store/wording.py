"""This loads the sentences of the referee and the rulesets, and lays the user's own over them."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from importlib.resources import files as package_files
from pathlib import Path
from string import Formatter
from typing import Any

from companion.referee.language.words import Language
from companion.referee.ruleset import Rules
from companion.referee.wording import Words
from companion.store import editing, files
from parsers.errors import BadInput, unknown

Sentences = Mapping[str, str]
REFEREE = "referee"  # This is the heading of the referee's own sentences.
# rollref no longer says these, but a user's file may still have its own words for them.
RETIRED = {"caught_up", "group_roll", "group_roll_struck", "several_fighters", "not_unconfirmed", "second_try"}
_COMMAND = re.compile(r"(?<![\w}])!(?=[^\W\d_A-Z]|{)")
_FORMS = re.compile(r"(?<=\w):[^{}|]*\|[^{}]*\}")  # These end a blank such as {count:round|rounds}.


def path() -> Path:
    return files.home() / "wording.toml"


def load() -> dict[str, Any]:
    """Returns the user's sentences, by heading. They are not checked yet."""
    return files.read(path()) if path().exists() else {}


def original(rules: Rules | None = None, language: Language | None = None) -> dict[str, str]:
    """Returns the sentences that come with a ruleset or, with none, with the referee.

    Any that the language lacks is in English.
    """
    says = language.says if language else {}
    if rules is None:
        return {**_beside("companion.referee"), **says.get(REFEREE, {})}
    sentences: dict[str, str] = {}
    for package in dict.fromkeys(map(package_of, reversed(rules.__mro__))):
        if package != "companion.referee":
            sentences |= {**_beside(package), **says.get(heading_of(package), {})}
    return sentences | dict(rules.WORDING)


def shipped() -> dict[str, Sentences]:
    """Gives all the English sentences of the referee and the rulesets, by their heading in a language's file."""
    rulesets = Path(str(package_files("companion.rulesets")))
    folders = (file.parent.relative_to(rulesets).parts for file in sorted(rulesets.rglob("wording.toml")))
    packages = (".".join(["companion.rulesets", *parts]) for parts in folders)
    return {REFEREE: _beside("companion.referee")} | {heading_of(package): _beside(package) for package in packages}


def words_of(*layers: Sentences, prefix: str = "!", language: Language | None = None) -> Words:
    """Lays each set of sentences over the ones before it."""
    sentences = {key: sentence for layer in layers for key, sentence in layer.items()}
    if prefix != "!":
        sentences = {key: _COMMAND.sub(prefix, sentence) for key, sentence in sentences.items()}
    if language is None:
        return Words(sentences)
    verbs = {verb: language.word_for(verb) for verb in language.hears.commands}
    return Words(sentences, verbs | language.terms, language.plurals)


def save(heading: str, key: str, sentence: str, original: str) -> None:
    """Saves one of the user's sentences. An empty one brings the original back."""
    check({key: sentence}, {key: original})
    with editing.edited(path()) as document:
        editing.change(editing.part(document, heading), {key: sentence if sentence not in ("", original) else None})


def check(sentences: Mapping[str, object], original: Sentences) -> None:
    for key, sentence in sentences.items():
        if key in RETIRED and key not in original:
            continue
        if key not in original:
            raise unknown("sentence", key, get_close_matches(key, original, n=5, cutoff=0))  # There are hundreds.
        allowed = _blanks(original[key])
        with suppress(ValueError):
            if isinstance(sentence, str) and _blanks(sentence) <= allowed:
                continue
        raise BadInput(f"{key}: write a sentence, which may use {', '.join(sorted(allowed)) or 'no braces'}.")


def package_of(rules: type) -> str:
    return rules.__module__.rpartition(".")[0]


def heading_of(package: str) -> str:
    """Returns the heading that a language's file has for the sentences of one of rollref's own packages."""
    return package.removesuffix(".play").rpartition(".")[2] if package.startswith("companion.rulesets.") else ""


@cache
def _beside(package: str) -> Sentences:
    file = package_files(package).joinpath("wording.toml") if package else None
    return tomllib.loads(file.read_text("utf-8")) if file and file.is_file() else {}


def _blanks(sentence: str) -> set[str]:
    fields = Formatter().parse(_FORMS.sub("}", sentence))
    return {f"{{{name}{spec}{conversion or ''}}}" for _, name, spec, conversion in fields if name is not None}
