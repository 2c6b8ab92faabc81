"""This works out what each character has earned in a fight, and adds up what the journal has of all their fights."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from companion.referee.features import EarnsExp
from companion.referee.fighter import Fighter
from companion.referee.moves import ConsoleEvent, Rolled
from companion.referee.names import key
from companion.referee.ruleset import Rules
from companion.referee.state.fight import Fight
from companion.store.journal import Earned, Journal


def total(journal: Journal, character: str, rules: Rules) -> Mapping[str, Any]:
    """Returns what a character has earned under some rules, in the form of `Entrant.kept`."""
    if not issubclass(rules, EarnsExp):
        return {}
    nothing: Mapping[str, Any] = {}
    return reduce(rules.add_up, journal.earnings(character, rules.NAME).values(), nothing)


def earned_in(fight: Fight) -> list[Earned]:
    """A duel that nobody confirmed earns nothing. Nor does a character whom only a stranger has rolled for."""
    bout = fight.bout
    if not (isinstance(bout, EarnsExp) and fight.standing.confirmed):
        return []
    earned = []
    for fighter in {fighter.character: fighter for fighter in reversed(bout.fighters)}.values():
        if (earnings := bout.earnings(fighter)) and (players := _rightful_rollers(fight, fighter)):
            earned.append(Earned(fighter.character, bout.NAME, players, earnings))
    return earned


def _rightful_rollers(fight: Fight, fighter: Fighter[Any]) -> list[str]:
    players = fight.record.terms.players.get(fighter.character, [])
    rolls = [move.event for move in fight.play.moves if isinstance(move, Rolled) and move.seat == fighter.seat]
    hosts = fight.record.terms.hosts
    if any(isinstance(roll, ConsoleEvent) or key(roll.who) in hosts for roll in rolls):
        return players[:1]
    stand_ins = {fight.standing.host} - set(players[:1])
    return sorted({key(roll.who) for roll in rolls}.intersection(players) - stand_ins)
