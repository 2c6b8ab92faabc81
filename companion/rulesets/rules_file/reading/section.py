"""This reads the TOML of a rules file, one checked value at a time, and finds the line of a mistake."""

import re
import tomllib
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import Any

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.mistakes import Mistake, Place, RulesMistake, unknown

_POSITION = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_TEXT = r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^\\"])*"|' r"'''.*?'{3,5}|'[^']*'|#[^\n]*"  # a string or a comment
# These are the pieces of TOML that decide whether a line break ends an entry.
_PIECE = re.compile(rf"{_TEXT}|[][{{}}\n]", re.DOTALL)
# TOML wants quotes around a key with letters beyond a to z. Strings and comments are matched only to pass over them.
_BARE_KEY = re.compile(rf"{_TEXT}|(?<![\w-])(?P<key>[\w-]++)(?=[ \t]*[=.\]])", re.DOTALL)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def with_quoted_keys(text: str) -> str:
    def quoted(found: re.Match[str]) -> str:
        return f'"{found[0]}"' if found["key"] and not found[0].isascii() else found[0]

    return text if text.isascii() else _BARE_KEY.sub(quoted, text)


def table_in(text: str) -> dict[str, Any]:
    """Reads the text as TOML whose keys can have any letters. It raises what `tomllib` does."""
    return tomllib.loads(with_quoted_keys(text))


def printable(text: str) -> str:
    """Puts a space for each control code with which a stranger's file could steer a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def tidy(text: str) -> str:
    """Letter case and spacing make no difference to a key or a word."""
    return " ".join(printable(text).lower().split())


class Section:
    """A section is a table of the file, and knows where it is."""

    def __init__(self, table: object, place: Place = ()) -> None:
        if not isinstance(table, dict):
            raise Mistake(f"This must be a section. Write [{'.'.join(place)}], with its lines below it.", place)
        if len(table) > limits.ENTRIES:
            raise Mistake(f"A section has {limits.ENTRIES} entries at most. Leave some out.", place)
        self.place = place
        self.values: dict[str, Any] = {}
        for key, value in table.items():
            if tidy(key) in self.values:
                raise Mistake(f"'{tidy(key)}' is written twice. Keep one of them.", (*place, tidy(key)))
            self.values[tidy(key)] = value

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def mistake(self, key: str, message: str) -> Mistake:
        return Mistake(message, (*self.place, key))

    def allow(self, keys: Collection[str]) -> "Section":
        for key in self.values:
            if key not in keys:
                what = f"key of [{'.'.join(self.place)}]" if self.place else "section"
                raise self.mistake(key, unknown(what, key, keys).message)
        return self

    def section(self, key: str, example: str = "") -> "Section":
        """`example` is an entry of a section that is usually written on one line."""
        if example and not isinstance(self.values.get(key, {}), dict):
            raise self.mistake(key, f"Write it as in {key} = {{ {example} }}.")
        return Section(self.values.get(key, {}), (*self.place, key))

    def sections(self, key: str) -> dict[str, "Section"]:
        """This returns the sections such as `[action.NAME]`, by name."""
        outer = self.section(key)
        for name, value in outer.values.items():
            if not isinstance(value, dict):
                raise outer.mistake(name, f"This line needs a heading with a name above it, as in [{key}.NAME].")
        return {name: outer.section(name) for name in outer}

    def text(self, key: str, usual: str = "") -> str:
        """A number or a truth counts as its text, since a formula may be either."""
        value = self.values.get(key, usual)
        if isinstance(value, bool):
            return "1" if value else "0"
        if not isinstance(value, str | int | float):
            raise self.mistake(key, f'This must be words in quotes, as in {key} = "...".')
        return " ".join(printable(str(value)).split())

    def word(self, key: str, words: Collection[str], usual: str = "") -> Any:
        word = tidy(self.text(key, usual))
        if word != usual and word not in words:
            raise self.mistake(key, unknown(f"'{key}'", word, words).message)
        return word

    def words(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        listed = [value] if isinstance(value, str) else value
        if not isinstance(listed, list) or not all(isinstance(word, str) and word.strip() for word in listed):
            raise self.mistake(key, f'This must be a list of words, as in {key} = ["one", "another"].')
        if len(listed) > limits.ENTRIES:
            raise self.mistake(key, f"A list has {limits.ENTRIES} entries at most. Leave some out.")
        return tuple(dict.fromkeys(map(tidy, listed)))

    def among(self, key: str, what: str, known: Collection[str]) -> tuple[str, ...]:
        """Returns a list of words, each of which must be among those known."""
        for name in self.words(key):
            if name not in known:
                raise self.mistake(key, unknown(what, name, known).message)
        return self.words(key)

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if not isinstance(value, bool):
            raise self.mistake(key, f"Write {key} = true or {key} = false, with no quotes.")
        return value

    def number(self, key: str, usual: int = 0, low: int = -limits.FIGURE, high: int = limits.FIGURE) -> int:
        return self.checked(key, self.values.get(key, usual), low, high)

    def checked(self, key: str, value: object, low: int, high: int) -> int:
        if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,9}\s*", value):
            value = int(value)
        if type(value) is not int or not low <= value <= high:
            raise self.mistake(key, f"'{key}' must be a whole number from {low} to {high}, with no words after it.")
        return value


def _lines_of(text: str) -> list[str]:
    """A file that was copied from Discord may still have the marks of its code block around it."""
    lines = re.split(r"\r\n|\r|\n", unicodedata.normalize("NFC", text).removeprefix("\ufeff"))
    return ["" if re.fullmatch(r"\s*```\w*\s*", line) else line for line in lines]


def parse(text: str) -> Section:
    if len(text) > limits.FILE_LENGTH:
        raise RulesMistake(1, f"A rules file has {limits.FILE_LENGTH:,} characters at most. Make it shorter.")
    lines = _lines_of(text)
    text = "\n".join(lines)
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_LENGTH:
            raise RulesMistake(number, f"A line has {limits.LINE_LENGTH:,} characters at most. Make it shorter.")
    try:
        return Section(table_in(text))
    except RecursionError:
        raise RulesMistake(1, "The brackets in this file go too deep. Take some out.") from None
    except tomllib.TOMLDecodeError as error:
        found = _POSITION.fullmatch(str(error))
        assert found
        number = int(found[2] or len(text.rstrip().split("\n")))
        raise RulesMistake(number, _cure(printable(found[1]), lines[number - 1])) from None


def _cure(cause: str, line: str) -> str:
    if re.search("[“”„‘’]", line):
        return 'This line has curly quotes. Type straight ones: ".'
    if cause.startswith(("Cannot declare", "Cannot overwrite", "Duplicate")):
        return "This is written twice. Keep one of them."
    if line.count('"') % 2:
        return 'This line has a " with no partner. Close the quotes on the same line.'
    if line.lstrip().startswith("["):
        return "This heading cannot be read. Write it as in [action.power_attack], with no spaces in the name."
    if line.lstrip().lower().startswith("on.") and not cause.startswith("Invalid value"):
        return 'This row cannot be read. Put its range or condition in quotes, as in on."15+" = "deal 2".'
    if found := re.fullmatch(r"\s*(\w+)\s*=\s*(true|yes|false|no)\s*", line.lower()):
        return f"Write {found[1]} = {'true' if found[2] in ('true', 'yes') else 'false'}, in small letters."
    if "=" not in line:
        return 'This line cannot be read. Write it as in roll = "d20", or start it with # to make it a comment.'
    return f'This line cannot be read ({cause.lower()}). Words and formulas go in quotes, as in roll = "d20 + might".'


def line_of(text: str, place: Place) -> int:
    """TOML readers keep no positions, so this looks for the shortest start of the file that has the place."""
    lines = _lines_of(text)
    ends = [*_ends_of_entries("\n".join(lines) + "\n")]

    def depth_after(count: int) -> int:
        return _depth(table_in("\n".join(lines[:count])), place)

    found = bisect_left(ends, depth_after(len(lines)), key=depth_after)
    return ends[found - 1] + 1 if found else 1


def _ends_of_entries(text: str) -> Iterator[int]:
    """Gives the number of each line after which sound TOML can be cut."""
    line = brackets = 0
    for piece in _PIECE.findall(text):
        line += piece.count("\n")
        if piece in "[{":
            brackets += 1
        elif piece in "]}":
            brackets -= 1
        elif piece == "\n" and not brackets:
            yield line


def _depth(table: object, place: Place) -> int:
    """This counts how many of the place's keys the table has."""
    if not place or not isinstance(table, dict):
        return 0
    return max((1 + _depth(value, place[1:]) for key, value in table.items() if tidy(key) == place[0]), default=0)
