"""From the user's settings to what the parser and the referee need."""

from pathlib import Path

from companion.referee.terms import Terms
from companion.rulesets import RULESETS
from companion.store import profiles, roster, wording
from companion.store.settings import Settings
from parsers.errors import unknown
from parsers.reader import Reading


def terms_of(settings: Settings) -> Terms:
    rules = settings.rules.lower()
    if rules and rules not in RULESETS:
        raise unknown("ruleset", settings.rules, RULESETS)
    words = wording.load(RULESETS, settings.prefix)
    terms = Terms(RULESETS, words, rules=rules or None, prefix=settings.prefix, also_heard=settings.also_heard)
    if settings.roster:
        terms.roster = roster.load(Path(settings.roster), RULESETS, words)
    return terms


def plain_terms() -> Terms:
    """They rest on no file of the user's, so they cannot be broken."""
    return Terms(RULESETS, wording.merged(wording.originals(RULESETS)))


def reading_of(settings: Settings) -> Reading:
    games = profiles.load()
    given = games[settings.profile] if settings.profile else None
    return Reading(games, given, settings.me or None, settings.bot, settings.prefix)
