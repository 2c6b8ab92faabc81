"""Prose is a hint, and never an order. This finds what an emote seems to say of a roll, and whom a text names."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from companion.referee.declarations import Declaration, Option
from companion.referee.features import HostCalled
from companion.referee.fighter import Fighter
from companion.referee.language.emotes import EmoteReading, read_emote, stated_modifier, stated_shares
from companion.referee.language.words import Someone, pieces_of, with_names
from companion.referee.moves import Rolled
from companion.referee.names import key
from companion.referee.state.fight import Fight
from companion.referee.state.record import Called
from companion.referee.state.seen_rolls import SeenRoll
from companion.referee.state.table import Table

_SHARED_AS_HEALING = Option("heal", for_friends=True)  # An amount that goes to a friend heals them.


def as_named(table: Table, fighters: Iterable[Fighter[Any]]) -> tuple[Someone, ...]:
    """Gives fighters with every name and marker by which chat may speak of them."""
    return tuple(
        Someone(each.name, tuple(table.people.other_names(each.character)), getattr(each.sheet, "marker", ""))
        for each in fighters
    )


def hint_in(table: Table, fight: Fight, fighter: Fighter[Any], emote: str) -> Declaration | None:
    """Returns all that an emote says of a roll in a called round, for the host to hold against the ruling.

    It has no verb for what a bare roll does anyway. Its targets end with any friend who is only mentioned, and
    its text is a word that was not understood.
    """
    bout = fight.bout
    options, seats = tuple(bout.options_of(fighter)), {each.name: each.seat for each in bout.fighters}
    if sharing := next((option for option in options if option.shares), None):
        options = (_SHARED_AS_HEALING, *options)
        shares = stated_shares(emote, fight.language, as_named(table, bout.fighters))
        if given := {each: shares[each.name] for each in bout.fighters if each.name in shares}:
            amounts = tuple(amount if each.side == fighter.side else -amount for each, amount in given.items())
            return Declaration(targets=tuple(each.seat for each in given), amounts=amounts)
    friends = [each for each in bout.fighters if each.side == fighter.side and each.shown]
    in_reach = {*bout.enemies(fighter), fighter.target, *_hurt_in_this_round(fight)}  # A change may raise the fallen.
    foes = [each for each in bout.fighters if each in in_reach and each not in friends]
    (actor,) = as_named(table, [fighter])
    found = read_emote(emote, fight.language, options, actor, as_named(table, friends), as_named(table, foes))
    if sharing and found.option is _SHARED_AS_HEALING:
        return Declaration(sharing.verb, targets=(seats[found.target],)) if found.target else Declaration(text=emote)
    if found.option and found.option.hinted:
        return Declaration(found.option.verb, found.option.thing, (seats[found.target],) if found.target else ())
    named = tuple(seats[name] for name in (found.target, found.friend) if name)
    return Declaration(targets=named, text=found.unknown) if found != EmoteReading() else None


def _hurt_in_this_round(fight: Fight) -> list[Fighter[Any]]:
    rulings = reversed(fight.play.rulings) if isinstance(fight.bout, HostCalled) else ()
    since_the_call = takewhile(lambda ruled: type(ruled.move) is not Called, rulings)
    return [fight.bout.fighters[change.seat] for ruled in since_the_call for change in ruled.outcome.hp_changes]


def together(earlier: Declaration | None, later: Declaration | None) -> Declaration | None:
    """Gives the hint of two messages about one roll. An action outweighs names and unknown words."""
    if earlier is None or later is None or later.verb or later.amounts:
        return later or earlier
    if earlier.verb or earlier.amounts:
        return earlier
    return Declaration(targets=tuple(dict.fromkeys(later.targets + earlier.targets)), text=earlier.text or later.text)


def read_late(table: Table, fight: Fight, fighter: Fighter[Any], seen: SeenRoll) -> None:
    """Reads what was written around a roll that was in no fight, now that a host has counted it in a called round."""
    if isinstance(fight.bout, HostCalled):
        later = table.messages.get(key(seen.roll.who))
        seen.emote = f"{seen.emote} {later.whole}".strip() if later else seen.emote
        seen.hint = hint_in(table, fight, fighter, seen.emote)
        seen.modifier = stated_modifier(seen.emote, seen.roll.total, fight.language)


def settle(table: Table, roll: Rolled, meant: Declaration) -> None:
    """Drops a roll's hint, since the host has said what it does. A target alone leaves unknown words in doubt."""
    for seen in table.seen_rolls:
        if seen.hint and seen.roll.fingerprint == roll.fingerprint:
            is_in_doubt = seen.hint.text and not (meant.verb or meant.amounts)
            seen.hint = replace(meant, text=seen.hint.text) if is_in_doubt else None


def reading_of(table: Table, fight: Fight, fighter: Fighter[Any], emote: str) -> Declaration | None:
    """Returns the action and the target that an emote suggests, unless a bare roll would do that anyway."""
    enemies = fight.bout.enemies(fighter)
    if len(enemies) < 2 and not any(option.hinted or option.shares for option in fight.bout.options_of(fighter)):
        return None
    hint = hint_in(table, fight, fighter, emote)
    if hint is None or hint.verb or hint.amounts:
        return hint
    others = {each.seat for each in enemies if each is not fighter.target and len(enemies) > 1}
    return Declaration(targets=hint.targets[:1]) if others.intersection(hint.targets[:1]) else None


def named_in(table: Table, fight: Fight, text: str, fighters: list[Fighter[Any]]) -> list[Fighter[Any]]:
    """Lists those of the fighters whom a text names, in its order. A word that two of them share names neither."""
    entries = with_names(fight.language, fight.language.entries, (), as_named(table, fighters))
    names = [word.names[0] for word in entries.read(pieces_of(text)) if "foe" in word.senses and len(word.names) == 1]
    return sorted((each for each in fighters if each.name in names), key=lambda each: names.index(each.name))
