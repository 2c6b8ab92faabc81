"""This works out what each character has earned in a fight, and adds up what the journal has of all their fights."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

from companion.referee.features import EarnsExp
from companion.referee.ruleset import Rules
from companion.referee.state.fight import Fight
from companion.store.journal import Earned, Journal


def total(journal: Journal, character: str, rules: Rules, unsaved: Iterable[Fight] = ()) -> Mapping[str, Any]:
    """Returns what a character has earned under some rules, in the form of `Entrant.kept`."""
    if not issubclass(rules, EarnsExp):
        return {}
    by_fight = journal.earnings(character, rules.NAME)
    for fight in unsaved:
        theirs = (each for each in earned_in(fight) if (each.character, each.rules) == (character, rules.NAME))
        by_fight[fight.id] = next((each.earnings for each in theirs), {})
    nothing: Mapping[str, Any] = {}
    return reduce(rules.add_up, filter(None, by_fight.values()), nothing)


def earned_in(fight: Fight) -> list[Earned]:
    bout = fight.bout
    if not isinstance(bout, EarnsExp):
        return []
    earned = []
    for fighter in {fighter.character: fighter for fighter in reversed(bout.fighters)}.values():
        if (earnings := bout.earnings(fighter)) and fight.counts_for(fighter):
            players = sorted(fight.own_players(fighter)) or fight.players[fighter.character][:1]
            earned.append(Earned(fighter.character, bout.NAME, players, earnings))
    return earned
