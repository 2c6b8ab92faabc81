"""This holds the names that were typed for the logs' owners against the people in the logs."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.audit.account import Account
from companion.referee import names


class Spelling(NamedTuple):
    name: str  # It is empty where the owner must count as unknown.
    doubt: str = ""


def spellings(accounts: Sequence[Account]) -> dict[str, Spelling]:
    """Says whom each name stands for that nobody in its own log has.

    A name that lacks only its accents is that roller's. With one that is merely near a roller's, a fighter's log
    would pass for a bystander's, and whatever they cut from it would be excused.
    """
    rollers, found = list(dict.fromkeys(name for account in accounts for name in account.rollers())), {}
    for typed in filter(None, (account.unheard_owner for account in accounts)):
        if names.key(typed) in map(names.key, rollers):
            continue
        alike = [name for name in rollers if names.plain(name) == names.plain(typed)]
        if len(alike) == 1:
            found[typed] = Spelling(alike[0])
        elif len(accounts) > 1 and (near := names.nearest(typed, rollers, 0.6)):
            doubt = f"Nobody called {typed} rolls or speaks, so that log's owner is unknown. Did you mean {near}?"
            found[typed] = Spelling("", doubt)
    return found
