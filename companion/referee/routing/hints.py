"""Prose is a hint, and never an order. This finds what an emote seems to say of a roll, and whom a text names."""

from collections.abc import Iterable
from typing import Any

from companion.referee.declarations import Declaration
from companion.referee.fighter import Fighter
from companion.referee.language.emotes import read_emote, stated_shares
from companion.referee.language.words import Someone, pieces_of, with_names
from companion.referee.state.fight import Fight
from companion.referee.state.table import Table


def as_named(table: Table, fighters: Iterable[Fighter[Any]]) -> tuple[Someone, ...]:
    """Gives fighters with every name and marker by which chat may speak of them."""
    return tuple(
        Someone(each.name, tuple(table.people.other_names(each.character)), getattr(each.sheet, "marker", ""))
        for each in fighters
    )


def reading_of(table: Table, fight: Fight, fighter: Fighter[Any], emote: str) -> Declaration | None:
    """Returns the action and the target that an emote suggests, unless a bare roll would do that anyway."""
    bout = fight.bout
    options, enemies = bout.options_of(fighter), bout.enemies(fighter)
    if any(option.shares for option in options):
        shares = stated_shares(emote, fight.language, as_named(table, bout.fighters))
        if given := {each: shares[each.name] for each in bout.fighters if each.name in shares}:
            amounts = tuple(amount if each.side == fighter.side else -amount for each, amount in given.items())
            return Declaration(targets=tuple(each.seat for each in given), amounts=amounts)
    if len(enemies) < 2 and not any(option.hinted for option in options):
        return None
    friends = (each for each in bout.fighters if each.side == fighter.side and each.shown)
    (actor,) = as_named(table, [fighter])
    found = read_emote(emote, fight.language, options, actor, as_named(table, friends), as_named(table, enemies))
    if found is None:
        return None
    named = [each for each in bout.fighters if each.name == found.target]
    if found.option and found.option.hinted:
        return Declaration(found.option.verb, found.option.thing, tuple(each.seat for each in named))
    if len(enemies) > 1 and named and named[0] in enemies and fighter.target not in named:
        return Declaration(targets=(named[0].seat,))
    return None


def named_in(table: Table, fight: Fight, text: str, fighters: list[Fighter[Any]]) -> list[Fighter[Any]]:
    """Lists those of the fighters whom a text names, in its order. A word that two of them share names neither."""
    entries = with_names(fight.language, fight.language.entries, (), as_named(table, fighters))
    names = [word.names[0] for word in entries.read(pieces_of(text)) if "foe" in word.senses and len(word.names) == 1]
    return sorted((each for each in fighters if each.name in names), key=lambda each: names.index(each.name))
