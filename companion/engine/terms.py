"""This turns the user's settings and files into what the parser and the referee need."""

from pathlib import Path
from typing import cast

from companion.referee.features import HostCalled, RollBoard
from companion.referee.state.terms import Terms
from companion.store import languages, profiles, roster, rulesets, wording
from companion.store.exports import HostsTerms
from companion.store.rulesets import Rulesets
from companion.store.settings import USUAL_DUEL, Settings
from parsers.reader import Reading


def terms_of(settings: Settings, hosts: HostsTerms | None = None) -> Terms:
    """The rules may be given as a file. While a file in the rules folder is broken, its rules are not selected."""
    given = [Path(settings.rules)] if is_file(settings.rules) else []
    carried = hosts.sources() if hosts else ()
    known = Rulesets([*rulesets.own_files(), *given], carried, wording.load(), settings.prefix, settings.language)
    name = known.from_file(given[0]).rules.NAME if given else settings.rules.lower()
    if name and name not in known.broken:
        known.named(name if given else settings.rules)
    terms = Terms(
        rulesets=known,
        words=known.words,
        language=known.language,
        rules=name if name in known else None,
        prefix=settings.prefix,
        also_heard=settings.also_heard,
        on_shelf=frozenset(rulesets.shelf().keys() - known.own.keys() - known.in_python.keys()),
        problems=list(known.broken.values()),
    )
    selected = terms.selected
    if selected and issubclass(selected.rules, HostCalled):
        terms.duel_rules = settings.duel_rules.lower() if settings.duel_rules.lower() in known else USUAL_DUEL
    elif selected and not issubclass(selected.rules, RollBoard):
        terms.duel_rules = terms.rules
    if settings.roster:
        terms.roster = roster.load(Path(settings.roster), known.in_language(languages.ENGLISH))
    elif hosts:
        terms.roster = roster.read(hosts.roster, "The exported roster", known.in_language(languages.ENGLISH))
    return terms


def plain_terms() -> Terms:
    """Returns terms that rest on no file of the user's, so they cannot be broken."""
    known = Rulesets()
    return Terms(rulesets=known, words=known.words, language=known.language)


def rulesets_of(terms: Terms) -> Rulesets:
    """The referee sees the rulesets as a plain mapping. This gives all else that is known about them."""
    return cast(Rulesets, terms.rulesets)


def files_of(settings: Settings) -> list[Path]:
    """Lists the files that the terms are made from."""
    given = [name for name in (settings.roster, settings.rules if is_file(settings.rules) else "") if name]
    return [wording.path(), *rulesets.own_files(), *map(Path, given)]


def is_file(rules: str) -> bool:
    return rules.lower().endswith(".toml")


def reading_of(settings: Settings, finished: bool = True) -> Reading:
    games = profiles.load()
    given = games[settings.profile] if settings.profile else None
    return Reading(games, given, settings.me or None, settings.bot, settings.prefix, finished)
