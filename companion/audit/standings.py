"""This adds up each fighter's results across fights."""

from collections.abc import Iterable

from companion.audit.report import FightRecord, Standing
from companion.referee.names import key


def standings(fights: Iterable[FightRecord]) -> list[Standing]:
    """The most wins come first. An army counts as one character, and a fight that is in doubt is left out."""
    table: dict[str, Standing] = {}
    for fight in fights:
        if fight.unconfirmed or fight.disputed:
            continue
        won: dict[str, bool] = {}
        for name, fighter in fight.fighters.items():
            if not fighter.counts:
                continue
            who = key(fighter.character or name)
            standing = table.get(who) or table.setdefault(who, Standing(fighter.character or name))
            standing.damage += fighter.dealt
            standing.crits += fighter.crits
            standing.exp += fighter.exp
            won[who] = won.get(who) or name in fight.winners
        for who, has_won in won.items():
            table[who].fights += 1
            table[who].wins += has_won
    return sorted(table.values(), key=lambda standing: (-standing.wins, -standing.damage, standing.who))
