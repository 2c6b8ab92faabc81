"""This takes the names out of a report.

Players shorten names, use nicknames and handles, and speak of people who are not there. So in whatever rests on typed
text, only the words of the shipped rules are kept, and the numbers that play a part in the fight.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from companion.audit import words
from companion.audit.report import (
    CONSOLE_ACTION,
    LOGS_DIFFER,
    ONE_LOG_ONLY,
    RECORD_DIFFERS,
    Basis,
    DiceRecord,
    FindingRecord,
    PackedRulings,
    Quote,
    Report,
)
from companion.engine.terms import rulesets_of
from companion.referee.commands.registry import VERBS
from companion.referee.figures import shape_of
from companion.referee.names import key
from companion.referee.state.terms import Terms
from companion.rulesets import RULESETS
from companion.store import wording
from companion.store.rulesets import Rulesets
from parsers.events import MARK

_GONE = "…"
_ALL_GONE = re.compile(f"{_GONE}(?:[ ,'’@.-]*{_GONE})+")
_WORD = re.compile(r"\w*[^\W\d]\w*|[^\w\x00-\x7f…·—«»¡¿]")  # A symbol can be a name too.
_LETTERS = re.compile(r"[^\W\d_]+")
_NOTATION = re.compile(r"\d{0,3}d\d{1,4}|\d{0,4}x\d{1,3}|[a-z]\d{1,2}")  # These are dice, multiples and squares.
_LONG_NUMBER = re.compile(r"(?<![\w/])(?:\d[ .-]?){5,}\d(?![\w/])|\d{5,}|#\d+")
_BARE_NUMBER = re.compile(r"(?<!\w)\d+(?!\w)")
_BRACKETS = re.compile(r"([(\[][^()\[\]]*[)\]])")
# These fields hold names, and those after them can name nobody.
_NAMES = "who whom name character one other winner winners tied order players given_to"
_NAMING_NOBODY = ("id", "file", "time", "last_line", "last_time", "kind", "range", "wins", "die", "oddity")
# An audit's own sentences have these words in them, besides those of the rules.
_OWN_WORDS = """ref console whisper officer chat left out in at the on by rules posted audit such ruling log not this
    changed hand export say how starts shots ammunition range actions speed defence exp mp hp host initiative stance
    where is to dropped from"""


def without_stray_numbers(chat: str, prefix: str) -> str:
    """Keeps only the short numbers in a command or in brackets. Any other could be a telephone's, or an age."""
    if MARK in chat:
        return _LONG_NUMBER.sub(_GONE, chat)
    parts = _BRACKETS.split(_LONG_NUMBER.sub(_GONE, chat))
    for place in range(0, len(parts), 2):
        talk, mark, command = re.split(rf"({re.escape(prefix)}(?=[A-Za-z])|$)", parts[place], maxsplit=1)
        parts[place] = _BARE_NUMBER.sub(_GONE, talk) + mark + command
    return "".join(parts)


class _Aliases:
    def __init__(self, names: Iterable[str], own_rules: Iterable[str], harmless: str) -> None:
        """`harmless` is text whose words name nobody."""
        self._aliases: dict[str, str] = {}
        self._short: dict[str, str] = {}  # This gives the alias for each start of a name.
        self._harmless = set(_LETTERS.findall(harmless.casefold()))
        spellings = dict.fromkeys(filter(None, names))
        for name in spellings:
            alias = self._aliases.setdefault(key(name), f"Player {len(self._aliases) + 1}")
            for word in _LETTERS.findall(name.casefold()):
                for start in (word[:length] for length in range(2, len(word) + 1)):
                    self._short[start] = alias if self._short.get(start, alias) == alias else _GONE
        self._rules = {name: f"own rules {number}" for number, name in enumerate(own_rules, 1)}
        known = sorted([*spellings, *self._rules], key=len, reverse=True)
        self._names = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, known)) or '(?!)'})(?!\w)", re.IGNORECASE)
        self.treated = lru_cache(4096)(lambda treat, text: treat(self, text))  # Sums repeat a few words very often.

    def of(self, name: str) -> str:
        return (self._aliases.get(key(name)) or self._rules.get(name.lower(), _GONE)) if name else ""

    def of_rules(self, name: str) -> str:
        return self._rules.get(name, name)

    def in_ours(self, text: str) -> str:
        """Replaces the names in one of the audit's own sentences."""
        return self._names.sub(lambda name: self.of(name[0]), text)

    def in_ruling(self, text: str) -> str:
        """Replaces the names in the referee's words, and whatever else players have made up."""
        return self._replaced(text, self._word_of_ruling)

    def in_reply(self, text: str) -> str:
        """A finding can repeat what someone typed."""
        return self.in_ruling(_LONG_NUMBER.sub(_GONE, text))

    def in_chat(self, text: str) -> str:
        """In chat, the start of a name is taken for that name even where it is a word too, as "will" is."""
        return self._replaced(text, self._word_of_chat)

    def _replaced(self, text: str, replace_word: Callable[[re.Match[str]], str]) -> str:
        parts = self._names.split(text)
        parts[1::2] = map(self.of, parts[1::2])
        parts[::2] = [_WORD.sub(replace_word, part) for part in parts[::2]]
        return _ALL_GONE.sub(_GONE, "".join(parts))

    def _word_of_ruling(self, found: re.Match[str]) -> str:
        word = found[0].casefold()
        is_harmless = self._harmless.issuperset(word.split("_")) or _NOTATION.fullmatch(word)
        return found[0] if is_harmless else self._short.get(word, _GONE)

    def _word_of_chat(self, found: re.Match[str]) -> str:
        is_verb = not found.string[: found.start()][-1:].isspace() and found[0].casefold() in VERBS
        short = None if is_verb else self._short.get(found[0].casefold())
        return short or self._word_of_ruling(found)


_Treatment = Callable[[_Aliases, str], str]
_BY_TYPE: dict[type, _Treatment] = {Quote: _Aliases.in_chat, DiceRecord: _Aliases.in_ours}
_BY_FIELD: dict[str, _Treatment] = {
    **dict.fromkeys(_NAMES.split(), _Aliases.of),
    "rules": _Aliases.of_rules,
    "on_hosts_word": _Aliases.in_ours,
    "sheet": _Aliases.in_reply,
}


def anonymize(report: Report, others: Iterable[str], terms: Terms) -> None:
    """`others` are names that the report's text may hold, besides those of its own people."""
    fighters = [each.name for fight in report.fights for each in fight.summary.fighters]
    unheard = [who for absence in report.absences for who, _ in absence.rolls]
    names = [*report.people(), *fighters, *unheard, *others, *terms.roster.hosts, *terms.roster.characters]
    shipped, own = Rulesets(language=terms.language.code), rulesets_of(terms).own
    played = dict.fromkeys([*(each.rules for each in report.fights), *(each.rules for each in report.brackets), *own])
    harmless = _harmless_text(shipped, [name for name in played if name in shipped and name not in own])
    aliases = _Aliases(names, [name for name in played if name not in shipped], " ".join(harmless))
    for name in ("fights", "boards", "findings", "brackets", "standings", "dice"):
        setattr(report, name, _nameless(getattr(report, name), aliases))
    for absence in report.absences:
        absence.rolls = [(aliases.of(who), total) for who, total in absence.rolls]
    report.cards = {name: card for name, card in report.cards.items() if name in shipped and name not in own}
    report.sources = [
        Basis(label, aliases.in_reply(value) if label == CONSOLE_ACTION else aliases.in_ours(value))
        for label, value in map(astuple, report.sources)
    ]
    report.warnings = list(map(aliases.in_ours, report.warnings))


def _harmless_text(shipped: Rulesets, played: Iterable[str]) -> Iterator[str]:
    """Gives all that the shipped rules can say. A group's own rules and wording may name it."""
    yield from (_OWN_WORDS, words.AT_THE_CONSOLE, *VERBS, *wording.original().values())
    yield from (word for english in shipped.language.hears.commands for word in shipped.language.words_for(english))
    yield from shipped.language.terms.values()
    for name in {*RULESETS, *played}:
        ruleset = shipped[name]
        yield from (name, *ruleset.words.sentences.values(), *ruleset.rules.VERBS, *getattr(ruleset.rules, "CALLS", ()))
        yield from (source.text for source in ruleset.sources)
        yield repr([shape_of(ruleset.rules.SHEET), shape_of(ruleset.rules.OPTIONS)])
        yield from ruleset.words.sentences


def _nameless(value: Any, aliases: _Aliases, treat: _Treatment = _Aliases.in_ruling) -> Any:
    """Copies a part of the report without its names. Text in any field that is not listed is taken as a ruling."""
    if isinstance(value, str):
        return aliases.treated(treat, value)
    if isinstance(value, Struct):
        changed = {
            field: _nameless(each, aliases, _treatment(value, field))
            for field, each in asdict(value).items()
            if each and type(each) is not int and field not in _NAMING_NOBODY
        }
        return replace(value, **changed)
    if isinstance(value, list | tuple | PackedRulings):
        return type(value)([_nameless(each, aliases, treat) for each in value])
    if isinstance(value, dict):  # These are figures. Two weapons on a sheet must not become one.
        figures: dict[str, Any] = {}
        for place, (name, figure) in enumerate(value.items(), 1):
            label = aliases.treated(treat, name)
            figures[f"{label} {place}" if label in figures else label] = _nameless(figure, aliases, treat)
        return figures
    return value


def _treatment(record: Struct, field: str) -> _Treatment:
    if field in _BY_FIELD:
        return _BY_FIELD[field]
    if isinstance(record, FindingRecord):
        return _Aliases.in_ours if record.kind in (LOGS_DIFFER, ONE_LOG_ONLY, RECORD_DIFFERS) else _Aliases.in_reply
    return _BY_TYPE.get(type(record), _Aliases.in_ruling)
