"""From the user's settings to what the parser and the referee need."""

from pathlib import Path

from companion.referee.terms import Terms
from companion.rulesets import RULESETS
from companion.store import profiles, roster, rulesets, wording
from companion.store.journal import Carried
from companion.store.settings import Settings
from parsers.errors import unknown
from parsers.reader import Reading


def terms_of(settings: Settings, carried: Carried | None = None) -> Terms:
    """The rules may be given as a file of house rules."""
    given = [Path(settings.rules)] if settings.rules.lower().endswith(".toml") else []
    known, name = (
        rulesets.load(RULESETS, *given, carried=carried.house_rules if carried else {}),
        rulesets.name_of(given[0]) if given else settings.rules.lower(),
    )
    if name and name not in known:
        raise unknown("ruleset", settings.rules, known)
    words = wording.load(known, settings.prefix)
    terms = Terms(known, words, rules=name or None, prefix=settings.prefix, also_heard=settings.also_heard)
    if settings.roster:
        terms.roster = roster.load(Path(settings.roster), known, words)
    elif carried:
        terms.roster = roster.read(carried.roster, "The journal's roster", known, words)
    return terms


def plain_terms() -> Terms:
    """They rest on no file of the user's, so they cannot be broken."""
    return Terms(RULESETS, wording.merged(wording.originals(RULESETS)))


def reading_of(settings: Settings) -> Reading:
    games = profiles.load()
    given = games[settings.profile] if settings.profile else None
    return Reading(games, given, settings.me or None, settings.bot, settings.prefix)
