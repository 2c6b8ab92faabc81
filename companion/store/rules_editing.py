"""This makes a form's changes to the text of a rules file. Comments stay, and so does the order, which matters.

Each change tries a few texts, and takes the first that reads back as it should.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import tomlkit

from companion.rulesets.rules_file.mistakes import Place
from companion.rulesets.rules_file.reading.section import line_of, table_in, tidy, with_quoted_keys
from companion.store.editing import Table, restated
from parsers.errors import BadInput


def with_value(text: str, place: Place, value: Any) -> str:
    """Sets a value. A new key comes last in its table."""
    table = table_in(text)
    is_new = place[-1] not in _at(table, place[:-1])
    _at(table, place[:-1])[place[-1]] = value
    return _first_to_state(table, _insertions(text, place, value) if is_new else (), text)


def with_new(text: str, place: Place, value: Any) -> str:
    """Adds a key, and refuses one that its table has already."""
    _must_be_free(_at(table_in(text), place[:-1]), place[-1])
    return with_value(text, place, value)


def with_section(text: str, place: Place, lines: str) -> str:
    """Adds a section at the end of the file."""
    table = table_in(text)
    _must_be_free(_at(table, place[:-1]), place[-1])
    _at(table, place).update(table_in(lines))
    return _first_to_state(table, [f"{text.rstrip()}\n\n[{_spelt(place)}]\n{lines}\n"], text)


def without(text: str, place: Place) -> str:
    table = table_in(text)
    removed = _at(table, place[:-1]).pop(place[-1], None)
    if removed is None:
        return text
    before, candidates = _around(text, place)[0], []
    for last in _ends(removed, place) if isinstance(removed, dict) else [place]:
        after = _around(text, last)[2]
        leaves_two_blanks = before[-1:] == after[:1] == [""]
        candidates.append("\n".join([*before, *(after[1:] if leaves_two_blanks else after)]))
    if len(place) > 1 and not _at(table, place[:-1]):  # A table that has no heading goes with its last line.
        with suppress(BadInput):
            return _first_to_state(table, candidates)
        del _at(table, place[:-2])[place[-2]]
    return _first_to_state(table, candidates, text)


def renamed(text: str, place: Place, new: str) -> str:
    table, old = table_in(text), place[-1]
    parent = _at(table, place[:-1])
    _must_be_free(parent.keys() - {old}, new)
    _refill(parent, [(new if key == old else key, value) for key, value in parent.items()])
    before, line, after = _around(text, place)
    spellings = re.finditer("|".join(map(re.escape, [f'"{old}"', f"'{old}'", old])), line)
    lines = (line[: found.start()] + _spelt((new,)) + line[found.end() :] for found in spellings)
    return _first_to_state(table, ("\n".join([*before, each, *after]) for each in lines))


def moved_up(text: str, place: Place) -> str:
    """Swaps a line with the one before it in its table."""
    table, lines = table_in(text), text.split("\n")
    parent = _at(table, place[:-1])
    pairs, at = list(parent.items()), list(parent).index(place[-1])
    pairs[at - 1], pairs[at] = pairs[at], pairs[at - 1]
    _refill(parent, pairs)
    lower, upper = (len(_around(text, (*place[:-1], key))[0]) for key, _ in pairs[at - 1 : at + 1])
    lines[upper], lines[lower] = lines[lower], lines[upper]
    return _first_to_state(table, ["\n".join(lines)])


def _insertions(text: str, place: Place, value: Any) -> Iterator[str]:
    """A new line goes after the last line of its table or, failing that, of a table around it."""
    table, lines = table_in(text), text.split("\n")
    for depth in reversed(range(len(place))):
        for last in _ends(_at(table, place[:depth]), place[:depth]):
            at = len(_around(text, last)[0]) + 1 if last else 0
            for start in reversed(range(depth + 1)):
                yield "\n".join([*lines[:at], f"{_spelt(place[start:])} = {written(value)}", *lines[at:]])


def _ends(table: Table, place: Place) -> list[Place]:
    """Lists the places that could be on a table's last line, the likeliest first."""
    keys = list(table) if place else [key for key, value in table.items() if not isinstance(value, dict)]
    ends: list[Place] = []
    for key in keys[:-3:-1]:
        inner = table[key]
        ends.append((*place, key, list(inner)[-1]) if inner and isinstance(inner, dict) else (*place, key))
    return [*ends, place]


def written(value: Any) -> str:
    """Writes a value as the file has it, on one line."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_spelt((key,))} = {written(inner)}" for key, inner in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return str(tomlkit.item(value).as_string())


def _spelt(place: Place) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in place)


def _at(table: Table, place: Place) -> Table:
    for key in place:
        table = table.setdefault(key, {})
    return table


def _around(text: str, place: Place) -> tuple[list[str], str, list[str]]:
    """Returns the lines before a place, its own line, and those after it."""
    lines, at = text.split("\n"), line_of(text, tuple(map(tidy, place))) - 1
    return lines[:at], lines[at], lines[at + 1 :]


def _refill(table: Table, pairs: list[tuple[str, Any]]) -> None:
    table.clear()
    table.update(pairs)


def _must_be_free(keys: Iterable[str], new: str) -> None:
    if tidy(new) in map(tidy, keys):
        raise BadInput(f"'{new}' is there already.")


def _first_to_state(table: Table, candidates: Iterable[str], original: str | None = None) -> str:
    """If no candidate states the table, the original text is changed in the general way."""
    for text in candidates:
        if _states(text, table):
            return text
    general = None if original is None else restated(with_quoted_keys(original), table)
    if general is not None and _states(general, table):
        return general
    raise BadInput("The form cannot make this change to the file as it is laid out. Make it under Text.")


def _states(text: str, table: Table) -> bool:
    """The order of the top-level keys makes no difference, and all other order does."""
    try:
        found = table_in(text)
    except tomllib.TOMLDecodeError:
        return False
    return {key: repr(value) for key, value in found.items()} == {key: repr(value) for key, value in table.items()}
