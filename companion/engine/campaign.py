"""The campaign is all that the journal holds: evenings, fights and characters. This reads it."""

from datetime import date

from msgspec import Struct

from companion.engine import earning
from companion.engine.saved_table import CARRYOVER
from companion.referee.features import EarnsExp
from companion.referee.output.summary import StoredFight
from companion.referee.state.carryover import Carried, Carryover
from companion.referee.state.terms import Terms
from companion.store.journal import Journal, Totals


class CampaignCharacter(Struct, frozen=True, kw_only=True):
    key: str
    name: str
    carried: Carried | None  # They take this into their next fight.
    reached: dict[str, dict[str, int]]  # These are their level and EXP under each ruleset that counts them.
    totals: Totals | None


def title_of(evening: str, short: bool = False) -> str:
    """Writes an evening's date out, as in "Saturday 14 November 2026" or, in short, "Sat 14 Nov 2026"."""
    day = date.fromisoformat(evening)
    return f"{day:%a} {day.day} {day:%b %Y}" if short else f"{day:%A} {day.day} {day:%B %Y}"


def whole_fights(journal: Journal, evening: str) -> list[StoredFight]:
    return list(journal.fights(journal.fight_ids(evening)))


def characters(journal: Journal, terms: Terms) -> list[CampaignCharacter]:
    """Lists every player's character who has a record, wounds or EXP, by name."""
    totals = {each.character: each for each in journal.totals()}
    carried = (journal.load(CARRYOVER, Carryover) or Carryover()).by_character()
    reached: dict[str, dict[str, dict[str, int]]] = {}
    for character, name in journal.earners():
        ruleset = terms.rulesets.get(name)
        if ruleset and issubclass(ruleset.rules, EarnsExp):
            kept = earning.total(journal, character, ruleset.rules)
            reached.setdefault(character, {})[name] = ruleset.rules.reached(kept)
    names = {character: character.title() for character in reached}
    names |= {character: each.name for character, each in carried.items()}
    names |= {character: each.name for character, each in totals.items()}
    return [
        CampaignCharacter(
            key=key, name=names[key], carried=carried.get(key), reached=reached.get(key, {}), totals=totals.get(key)
        )
        for key in sorted(names)
    ]
