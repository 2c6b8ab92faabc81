"""These tests name each sentence that a language's file lacks, or that has the wrong shape."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter

import babel
import pytest

import companion
from companion.engine.live import LATE
from companion.engine.session import NO_LOG
from companion.referee.commands.registry import VERBS
from companion.referee.language.words import plain
from companion.rulesets import RULESETS
from companion.store import catalogue, languages, profiles, rulesets, wording

OTHERS = [code for code in languages.codes() if code != languages.ENGLISH]
each_language = pytest.mark.parametrize("language", [*map(languages.load, OTHERS)], ids=OTHERS)


@cache
def english_sentences():
    files = {name: tomllib.loads(path.read_text("utf-8")) for name, path in rulesets.shelf().items()}
    on_shelf = {name: {"about": file["about"], **file.get("wording", {})} for name, file in files.items()}
    headings = wording.shipped() | on_shelf
    return {f"[says.{heading}] {key}": text for heading, some in headings.items() for key, text in some.items()}


@cache
def english_texts():
    """Lists the texts that are written in a call of `tr`, and those that reach one from elsewhere."""
    texts = [NO_LOG, LATE, "paused", "over", catalogue.OWN, catalogue.OTHER, catalogue.SUGGESTED]
    texts += [profile.turn_on for profile in profiles.load().all() if profile.turn_on]
    for group in catalogue.grouped(rulesets.Rulesets()):
        texts += [group.title, *(entry.title for entry in group.entries)]
    for file in Path(companion.__file__).parent.rglob("*.py"):
        if re.search(r"\btr\(", source := file.read_text("utf-8")):
            for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
                if ast.unparse(call.func).rpartition(".")[2] == "tr" and isinstance(call.args[0], ast.Constant):
                    texts.append(call.args[0].value)
    return {f"[shows] {text!r}": text for text in texts}


@cache
def english_terms():
    terms = set()
    for name, path in rulesets.shelf().items():
        system = rulesets.Rulesets()[name].rules.SYSTEM
        terms |= {*system.actions, *system.statuses, *system.phases, *system.rests, *system.figures}
        terms |= {figure for phase in system.phases.values() for figure in phase.gives}
        terms |= set(re.findall(r'["; ]say ([^";]+)[";]', path.read_text("utf-8").partition("[wording]")[0]))
    return {term.replace("_", " ") for term in terms}


def blanks(text):
    """English spells a small number out, where another language gives the `count`."""
    return {name.replace("spelt", "count") for _, name, _, _ in Formatter().parse(text) if name is not None}


def mistakes_in(language):
    english = english_sentences() | english_texts()
    own = {f"[says.{heading}] {key}": text for heading, some in language.says.items() for key, text in some.items()}
    own |= {f"[shows] {text!r}": shown for text, shown in language.shows.items()}
    commands = {*VERBS, *(verb for rules in RULESETS.values() for verb in rules.VERBS)}
    yield from (f"{place} is missing: {english[place]}" for place in english if place not in own)
    yield from (f"{place} is no longer used" for place in own if place not in english)
    yield from (f"[terms] {term} is missing" for term in sorted(english_terms() - language.terms.keys()))
    yield from (f"[hears.commands] {verb} is missing" for verb in sorted(commands - language.hears.commands.keys()))
    for place in english.keys() & own.keys():
        yield from (f"{place} {mistake}" for mistake in misshapen(own[place], english[place], language))


def misshapen(text, english, language):
    try:
        if blanks(text) != blanks(english):
            yield f"must have the blanks {sorted(blanks(english))}"
    except ValueError:
        yield "has an unpaired brace"
        return
    forms = len({language.plurals.format("{:0|1|2|3|4|5}", count) for count in range(200)})
    if any(spec and len(spec.split("|")) != forms for _, _, spec, _ in Formatter().parse(text)):
        yield f"must give {forms} forms of a word"
    if english.endswith((".", "!", "?")) != text.endswith((".", "!", "?")) and not english.endswith(":"):
        yield "must end in a full stop only if the English does"
    if "))" in text or (english == "{hp}/{most}" and text != english):
        yield "would not be read by the addon"
    verbs = [language.meanings.get(plain(word), [word]) for word in re.findall(r"!(\w+)", text)]
    if not all(any(verb in each for each in verbs) for verb in re.findall(r"!(\w+)", english)):
        yield "must name the same commands"


@each_language
def test_a_language_is_whole(language):
    mistakes = list(mistakes_in(language))
    assert not mistakes, "\n".join(mistakes)


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        (None, "is missing"),
        ("{wer} verlässt den Kampf.", "must have the blanks ['name']"),
        ("{name verlässt den Kampf.", "has an unpaired brace"),
        ("{name:geht|gehen|gingen}.", "must give 2 forms"),
        ("{name} geht", "must end in a full stop"),
    ],
)
def test_a_mistake_is_named(monkeypatch, text, mistake):
    german = languages.load("de")
    monkeypatch.delitem(german.says["referee"], "leaves")
    if text:
        monkeypatch.setitem(german.says["referee"], "leaves", text)
    assert any(each.startswith(f"[says.referee] leaves {mistake}") for each in mistakes_in(german))


@each_language
def test_the_plural_rule_is_unicodes(language):
    category = babel.Locale(language.code).plural_form
    pairs = {(category(count), language.plurals.format("{:0|1|2|3|4|5}", count)) for count in range(1000)}
    assert len(pairs) == len(dict(pairs)) == len({form for _, form in pairs})


@each_language
def test_no_word_is_two_commands(language):
    words = [plain(word) for some in language.hears.commands.values() for word in some]
    english = language.hears.commands.keys() - {"on", "the", "me", "and"}
    assert [word for word in words if words.count(word) > 1 and set(language.meanings[word]) <= english] == []


@each_language
def test_each_marker_is_said_by_a_name_that_is_heard(language):
    for english, *_ in language.hears.markers:
        assert plain(language.terms[english]) in language.marker_names(english)
