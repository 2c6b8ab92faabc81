"""This finds every ruleset by name: those in Python, those on the shelf, and the user's own files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cache, lru_cache
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

from companion.referee.ruleset import Rules
from companion.referee.state.record import Source
from companion.referee.state.terms import Ruleset
from companion.referee.wording import Words
from companion.rulesets import RULESETS
from companion.rulesets.rules_file.mistakes import Mistake, RulesMistake
from companion.rulesets.rules_file.reading.section import line_of, printable, with_quoted_keys
from companion.store import files, house_rules, languages, wording
from parsers.errors import BadInput, unknown

# These mean something else in a roster or in the wording, and `!check` begins the shelf's rules under any others.
TAKEN = ("player", "npc", wording.REFEREE, "check")
_EXTENDS = re.compile(r"""^\s*["']?extends["']?\s*=""", re.IGNORECASE | re.MULTILINE)
_FIRST_HEADING = re.compile(r"^\s*\[", re.MULTILINE)


def folder() -> Path:
    return files.home() / "rules"


def deleted_folder() -> Path:
    return folder() / "deleted"


def name_of(path: Path) -> str:
    """Rules take their name from their file, so "My Rules (2).toml" gives "my-rules-2"."""
    return "-".join(re.findall(r"[^\W_]+", path.stem.lower().replace("'", "")))


class Rulesets(Mapping[str, Ruleset]):
    """A file with a mistake in it is left out, and `broken` says why. The shelf's rules are loaded when first used."""

    def __init__(
        self,
        own_files: Sequence[Path] = (),
        carried: Sequence[Source] = (),
        own_wording: Mapping[str, Any] | None = None,
        prefix: str = "!",
        language: str = languages.ENGLISH,
    ) -> None:
        """`carried` are a host's files, from an export. Raises `BadInput` if the user's wording has a mistake."""
        self.own_wording, self._prefix = own_wording or {}, prefix
        self.language = languages.load(language.lower())
        self._by_language = {self.language.code: self}
        self._loaded: dict[str, Ruleset] = {}
        installed, broken = _installed()
        self.in_python, self.broken = RULESETS | installed | RULESETS, dict(broken)
        self.own: dict[str, Source] = {source.name: source for source in carried if source.name not in TAKEN}
        self._files: dict[str, str] = {}
        for path in own_files:
            self._read(path, outranks=name_of(path) not in self.own or path.parent != folder())
        self._check_own_rules()
        self._check_own_wording()
        self.words = self._words_of()

    def __iter__(self) -> Iterator[str]:
        return (name for name in {**self.in_python, **self.own, **shelf()} if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return name in self.in_python or name in self.own or (name in shelf() and name not in self.broken)

    def __getitem__(self, name: str) -> Ruleset:
        if name not in self._loaded:
            if name not in self:
                raise KeyError(name)
            self._loaded[name] = self._made_from(name, self._sources_of(name))
        return self._loaded[name]

    def is_missing(self, name: str) -> bool:
        """Says whether these rules are broken or were deleted. Sheets and wording for them wait for their return."""
        return name not in self and (name in self.broken or name in map(name_of, deleted_folder().glob("*")))

    def named(self, typed: str) -> Ruleset:
        """Returns the rules that a user has asked for by name, or says what is wrong with them."""
        name = typed.lower()
        if name not in self:
            raise BadInput(self.broken[name]) if name in self.broken else unknown("ruleset", typed, self)
        return self[name]

    def from_file(self, path: Path) -> Ruleset:
        """Returns the rules in one of the files that were given, or says what is wrong with it."""
        if path.name in self.broken:
            raise BadInput(self.broken[path.name])
        return self.named(name_of(path))

    def in_language(self, code: str) -> "Rulesets":
        """Returns the same rulesets in another language, or in English if rollref has no such language."""
        if code not in self._by_language:
            other = self._by_language[code] = copy(self)
            other.language, other._loaded = languages.load(code if code in languages.codes() else languages.ENGLISH), {}
            other.words = other._words_of()
        return self._by_language[code]

    def as_they_were(self, name: str, sources: tuple[Source, ...]) -> Ruleset:
        """Returns the rules that a fight began under, whatever has become of their files. Raises `BadInput`."""
        if name in self and self[name].sources == sources:
            return self[name]
        return self._made_from(name, sources, is_stored=True) if sources else self.named(name)

    def original_wording(self, heading: str) -> dict[str, str]:
        """Returns the sentences that the user's own replace under this heading, with every blank that they allow."""
        if heading == wording.REFEREE:
            return wording.original(language=self.language)
        return self._sentences_of(self[self[heading].extends or heading].rules)

    def _sentences_of(self, rules: Rules) -> dict[str, str]:
        """A user's own file speaks for itself, even if it has the name of one on the shelf."""
        on_shelf = rules.NAME in shelf() and rules.NAME not in self.own
        return wording.original(rules, self.language) | (self.language.says.get(rules.NAME, {}) if on_shelf else {})

    def _words_of(self, *layers: wording.Sentences) -> Words:
        """Lays a ruleset's sentences over the referee's."""
        own = self.own_wording.get(wording.REFEREE)
        referees = wording.original(language=self.language) | (own if isinstance(own, dict) else {})
        return wording.words_of(referees, *layers, prefix=self._prefix, language=self.language)

    def _read(self, path: Path, outranks: bool) -> None:
        name = name_of(path)
        if not name or name in self.in_python or name in TAKEN:
            self.broken[path.name] = f"{path}: rules take their name from their file. Give it a name of its own."
        elif name in self._files and path.parent == folder():
            self.broken[path.name] = f"{path}: {self._files[name]} gives the name {name} too. Rename one of them."
        elif outranks:
            try:
                self.own[name], self._files[name] = Source(name, files.text_of(path)), str(path)
            except BadInput as error:
                self.broken[name] = str(error)

    def _check_own_rules(self) -> None:
        """Whole rules come first, so that house rules over a broken file are left out too."""
        for source in sorted(self.own.values(), key=lambda source: _is_house_rules(source.text)):
            try:
                self._loaded[source.name] = self._made_from(source.name, self._sources_of(source.name))
            except BadInput as error:
                self.broken[source.name] = str(error)
                del self.own[source.name]

    def _check_own_wording(self) -> None:
        for heading, sentences in self.own_wording.items():
            if self.is_missing(heading):
                continue
            if not ((heading in self or heading == wording.REFEREE) and isinstance(sentences, dict)):
                raise BadInput(f"{wording.path()}: {unknown('heading', heading, [wording.REFEREE, *self])}")
            try:
                wording.check(sentences, self.original_wording(heading))
            except BadInput as error:
                raise BadInput(f"{wording.path()}: [{heading}]: {error}") from None

    def _sources_of(self, name: str) -> tuple[Source, ...]:
        """Lists the files that some rules are made from. House rules come after the rules file that they change."""
        if name in self.in_python:
            return ()
        source = self.own.get(name) or Source(name, shelf()[name].read_text("utf-8"))
        if not _is_house_rules(source.text):
            return (source,)
        base = str(self._house_rules_in(source).get("extends", "")).lower()
        if base in self.in_python:
            return (source,)
        if base in self.own and not _is_house_rules(self.own[base].text):
            return self.own[base], source
        if base in shelf() and (base in self or base == name):
            return Source(base, shelf()[base].read_text("utf-8")), source
        whole = [each for each in self if each not in self.own or not _is_house_rules(self.own[each].text)]
        raise BadInput(
            f"{self._path_of(name)}: Start it with the ruleset that it changes, as in "
            f'extends = "hits". There are: {", ".join(whole)}.'
        )

    def _made_from(self, name: str, sources: tuple[Source, ...], is_stored: bool = False) -> Ruleset:
        base, house = self.in_python.get(name), None
        for source in sources:
            if _is_house_rules(source.text):
                house = self._house_rules_in(source)
            else:
                base = _rules_file(source, self._path_of(source.name), is_stored)
        base = base or self.named(str((house or {}).get("extends"))).rules
        try:
            rules, sentences = house_rules.over(base, name, house, self.language) if house else (base, {})
        except Mistake as mistake:
            line = line_of(sources[-1].text, mistake.place)
            raise BadInput(f"{self._path_of(name)}: line {line}: {printable(mistake.message)}") from None
        except RulesMistake as mistake:  # The number does not fit the place where the rules file uses it.
            raise BadInput(f"{self._path_of(name)}: [rules]: {mistake.message}") from None
        sentences = {key: printable(sentence) for key, sentence in sentences.items()}
        own = {heading: each for heading, each in self.own_wording.items() if isinstance(each, dict)}
        return Ruleset(
            rules=rules,
            words=self._words_of(self._sentences_of(base), own.get(base.NAME, {}), sentences, own.get(name, {})),
            language=self.language,
            sources=sources,
            extends=base.NAME if house else "",
            file=self._files.get(name, ""),
        )

    def _house_rules_in(self, source: Source) -> dict[str, Any]:
        return files.table_in(with_quoted_keys(source.text), self._path_of(source.name))

    def _path_of(self, name: str) -> Path:
        """This is only for messages. A name from an export is never opened."""
        return Path(self._files.get(name, f"{name}.toml"))


def names() -> list[str]:
    """Lists the name of every ruleset, whether or not it would load."""
    installed, broken = _installed()
    return list(dict.fromkeys([*RULESETS, *installed, *broken, *map(name_of, own_files()), *shelf()]))


def own_files() -> list[Path]:
    """Lists the files in the user's folder of rules, less the hidden ones that editors and macOS leave there."""
    found = (path for path in folder().glob("*.[tT][oO][mM][lL]") if not path.name.startswith((".", "~")))
    return sorted(found)


def _is_house_rules(text: str) -> bool:
    return bool(_EXTENDS.search(_FIRST_HEADING.split(text, maxsplit=1)[0]))


@lru_cache(maxsize=64)
def _rules_file(source: Source, path: Path, is_stored: bool) -> Rules:
    from companion.rulesets.rules_file import loading  # Most evenings need no rules file, and start sooner without.

    try:
        rules = loading.load(source.name, source.text, is_stored)
    except RulesMistake as mistake:
        raise BadInput(f"{path}: {mistake}") from None
    original = wording.original() | wording.original(rules.__bases__[0])
    original |= {f"usage_{verb}": "" for verb in (*rules.VERBS, *rules.SYSTEM.phases)}
    original |= {f"called_{phase}": "{name} {needed}" for phase in rules.SYSTEM.phases}
    for key, sentence in rules.SYSTEM.wording.items():
        try:
            wording.check({key: sentence}, original)
        except BadInput as error:
            raise BadInput(f"{path}: line {line_of(source.text, ('wording', key))}: {error}") from None
    return rules


@cache
def shelf() -> dict[str, Path]:
    """Gives the file of each ready-made ruleset, by name."""
    shipped = Path(str(package_files("companion.rulesets").joinpath("shelf")))
    return {path.stem: path for path in sorted(shipped.glob("*.toml"))}


@cache
def _installed() -> tuple[dict[str, Rules], dict[str, str]]:
    """Returns the rulesets of other packages, and what is wrong with each that does not load."""
    from importlib.metadata import entry_points

    installed, broken = {}, {}
    for point in entry_points(group="rollref.rulesets"):
        try:
            rules = point.load()
            installed[rules.NAME] = rules
        except Exception as error:  # Another package may raise anything.
            broken[point.name] = f"The ruleset {point.name} ({point.value}) does not load: {error}. Uninstall it."
    return installed, broken
