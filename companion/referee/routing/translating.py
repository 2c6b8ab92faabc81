"""This puts what was typed in the table's language into the words that the referee and the rules know."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import islice

import msgspec

from companion.referee.features import HasRests, HostCalled
from companion.referee.language.words import Language, plain
from companion.referee.routing import declaration_reader
from companion.referee.routing.context import Context
from companion.referee.ruleset import Rules
from companion.referee.syntax import Command

# These words have a meaning after each verb. Any other word there is a name, and is left as it is.
_KEYWORDS = {
    "fight": ("vs", "and", "me"),
    "as": ("and",),
    "adventure": ("end",),
    "bracket": ("next", "all", "advance", "end"),
    "allow": ("story",),
    "board": ("highest", "lowest", "nearest"),
    "post": ("attack", "defence"),
    "end": ("flee", "yield", "win"),
    "sheet": (),
    "iam": (),
}
_QUOTE_OR_WORD = re.compile(r'["“][^"”]*["”]|(?<![\w=.\'’-])[^\W\d_]+(?![\w=\'’-])')
_WORD = re.compile(r"[^\W\d_]+")
_PAIR = re.compile(r"(?<!\w)([^\W\d_]+)=([^\W\d_]+(?!\w))?")


def command_in_english(context: Context, command: Command) -> Command:
    """A word that the speaker's rules or sheet have for something of their own keeps that meaning."""
    table = context.table
    fights = [fight for fight in islice(table.fights_of(context.person), 1) if not fight.bout.over]
    language = fights[0].language if fights else table.terms.language
    if not language.meanings:
        return command
    verb, at_hand = command.verb, [each.rules for each in (*fights, table.terms.selected) if each]
    own = {name for rules in at_hand for name in _verbs_of(rules)}
    seats = [seat for seat in table.seats(context.person) if seat.running]
    if verb not in own and not any(declaration_reader.knows(seat.fight.bout, seat.fighter, verb) for seat in seats):
        meanings = language.meanings.get(plain(verb), [])
        verb = next((each for each in meanings if each in own or each in language.hears.commands), verb)
    people = map(table.people.spelling, table.people.recent())
    names = [*people, *(each.name for fight in fights for each in fight.bout.fighters)]
    text = _QUOTE_OR_WORD.sub(
        lambda word: _word_in_english(word, language, _KEYWORDS.get(verb, ("as",)), () if verb == "iam" else names),
        command.text,
    )
    if "=" in text:
        keys = {key for rules in at_hand for key in _keys_of(rules)}
        text = _PAIR.sub(lambda pair: _pair_in_english(pair, language, keys), text)
    return command._replace(verb=verb, text=text)


def call_named(verb: str, calls: Collection[str], language: Language) -> str:
    """Returns the call that a verb stands for. A language may have one word for "defend" and "defence"."""
    alike = language.meanings.get(plain(language.terms.get(verb, "")), [])
    return next((name for name in (verb, *alike) if name in calls), verb)


def labels_in_english(text: str, language: Language) -> str:
    """Translates the labels of the figures that a player states in brackets."""
    if not language.labels:
        return text
    return declaration_reader.BRACKET.sub(
        lambda bracket: _WORD.sub(lambda word: language.labels.get(plain(word[0]), word[0]), bracket[0]), text
    )


def _verbs_of(rules: Rules) -> list[str]:
    calls = rules.CALLS if issubclass(rules, HostCalled) else {}
    return [*rules.VERBS, *calls, *(rules.RESTS if issubclass(rules, HasRests) else ())]


@lru_cache(maxsize=32)
def _keys_of(rules: Rules) -> set[str]:
    """Gives the key of every figure that can be stated under some rules, at any depth."""
    forms = rules.CALLS.values() if issubclass(rules, HostCalled) else ()
    _, schemas = msgspec.json.schema_components([rules.SHEET, rules.OPTIONS])
    on_sheets = (key for schema in schemas.values() for key in schema.get("properties", ()))
    return {"hp", *on_sheets, *(figure for form in forms for figure in form.figures)}


def _pair_in_english(pair: re.Match[str], language: Language, keys: Collection[str]) -> str:
    """Translates `key=value`, unless the rules have that very key."""
    key, value = pair[1], pair[2] or ""
    english = [each for each in language.meanings.get(plain(key), []) if each in keys]
    if key.lower() in keys or not english:
        return pair[0]
    return f"{english[0]}={language.meanings.get(plain(value), [value])[0]}"


def _word_in_english(found: re.Match[str], language: Language, keywords: Collection[str], names: Iterable[str]) -> str:
    """A word with a capital is a name, unless it stands alone."""
    word = found[0]
    if word.islower() or word == found.string:
        for meaning in language.meanings.get(plain(word), []):
            if meaning in keywords:
                return meaning
    if not language.hears.declines_names or not word.isalpha():
        return word
    return language.undeclined(word, {part for name in names for part in name.split()}) or word
