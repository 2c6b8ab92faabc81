"""Most of a long log is chat that concerns no fight. This says which of it the referee needs to be given."""

import re
from functools import lru_cache

from companion.referee.commands import forms
from companion.referee.features import HasRests, HostCalled, ReadsChat, RollBoard
from companion.referee.routing import calling, hosts_words
from companion.referee.state import clock
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LASTS
from companion.referee.state.table import Table
from companion.referee.state.terms import Ruleset
from parsers.events import Event

MOST_FIGHTS = 20  # With more, it takes less time to parse every line than to look for each name.
_AFTER_FIRST_WORD = re.compile(r"[\s-].*")


def words_to_listen_for(table: Table, now: Event) -> set[str] | None:
    """Returns some words, such that a line of plain chat can matter only if it has one. With None, any line can."""
    selected = table.terms.selected
    openers = _words_before_a_fight(selected) if selected else frozenset()
    if openers is None:
        return None
    if table.loose.lines and clock.between(table.loose.lines[-1].event, now) <= LASTS:
        openers = openers.union("()" if table.could_have_a_duel else "")
        openers = openers.union(table.game.loot if table.loose.awaits_loot(now) else ())
    if table.running:
        openers = openers.union("[")  # Anyone may call for rolls for an item.
    names: set[str] = set()
    people = [table.writer, *table.people.hosts, *table.people.known.forms]
    for count, fight in enumerate(table.listening(now), 1):
        if count > MOST_FIGHTS or _hears_everyone(fight):
            return None
        if not isinstance(fight.bout, RollBoard):
            names.update(fighter.entrant.name for fighter in fight.bout.fighters)
            people += [fight.arrangement.host, *fight.people]
    names.update(table.people.spelling(person) for person in people if person)
    # A log may write a surname or a realm in its own way, so only the first word of a name is sure to be there.
    return {_AFTER_FIRST_WORD.sub("", name) for name in names} | openers


@lru_cache(maxsize=8)
def _words_before_a_fight(ruleset: Ruleset) -> frozenset[str] | None:
    """Gives the words by which plain chat can begin a sheet, a duel or an event under the selected rules."""
    rules = ruleset.rules
    if forms.has_form(rules) and not rules.SHEET.FORM_WORDS:
        return None
    words = {*rules.SHEET.FORM_WORDS, *hosts_words.cues_of(ruleset, calling.calls_of(rules))}
    if issubclass(rules, HostCalled):
        words.update((">>", "»"))  # A call may come in pieces.
    if issubclass(rules, HasRests):
        words.update(hosts_words.cues_of(ruleset, rules.RESTS))
    if issubclass(rules, HostCalled) or (issubclass(rules, ReadsChat) and rules.HEARS_BEFORE_THE_FIGHT):
        words.update("(){")  # A player may say what they do just before the first call, or the first roll.
    return frozenset(words)


def _hears_everyone(fight: Fight) -> bool:
    """Anyone may join an event, or turn out to be a fighter's roller. Time runs out on whichever line comes next."""
    return fight.running and (isinstance(fight.bout, ReadsChat | HostCalled) or fight.bout.deadline is not None)
