"""A prompt says who must do what, in the game's own words."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from companion.referee import stand_ins
from companion.referee.moves import Dice
from companion.referee.phrases import Phrase, Text, listed, phrase
from companion.referee.wait import Wait
from companion.referee.wording import Words
from parsers.events import Game


class _Debt(NamedTuple):
    name: str
    dice: Dice | None
    why: Text
    against: str | None


@lru_cache(maxsize=1024)
def how_to_roll(dice: Dice | None, game: Game) -> Text:
    if dice is None:
        return Phrase("any_dice")
    command, times = stand_ins.command(dice.number, dice.lowest, dice.sides, game)
    how = phrase("times", what=command, count=times) if times > 1 else command
    if game.command(dice.number, dice.lowest, dice.sides) or not (
        stand_in := stand_ins.stand_in(dice.lowest, dice.sides, game)
    ):
        return how
    return phrase("with_note", what=how, note=_how_it_counts(stand_in, dice))


def _how_it_counts(stand_in: stand_ins.StandIn, dice: Dice) -> Text:
    if stand_in.added:
        return phrase("counts_plus" if stand_in.added > 0 else "counts_less", amount=abs(stand_in.added))
    if (stand_in.number, stand_in.faces, stand_in.wanted_faces) == (1, 1000, 100):
        return Phrase("counts_last_digits")
    return phrase("counts_as", dice=str(dice))


def prompt(wait: Wait, game: Game, words: Words) -> str:
    """Words what a fight waits for. Rolls are listed in the order in which they will be taken."""
    debts = [
        (owed.fighter.name, owed.dice, owed.why, owed.against and owed.against.name)
        for owed in wait.rolls
        if not owed.optional
    ]
    asks = [(ask.fighter.name, ask.text) for ask in wait.asks]
    return _worded(tuple(debts), tuple(asks), wait.question and wait.question.text, game, words)


@lru_cache(maxsize=4096)  # Round after round, a fight waits for the same things.
def _worded(
    owed: tuple[tuple[str, Dice | None, Text, str | None], ...],
    asks: tuple[tuple[str, Text], ...],
    question: Text | None,
    game: Game,
    words: Words,
) -> str:
    by_fighter = [list(own) for _, own in groupby(map(_Debt._make, owed), lambda debt: debt.name)]
    # An opponent is named once for each pair, by the one who has several.
    named = {(debt.against, debt.name) for own in by_fighter if len(own) > 1 for debt in own}
    tasks: list[Text] = [] if question is None else [question]
    for (dice, why), alike in groupby(by_fighter, lambda own: (own[0].dice, own[0].why)):
        group, notes = list(alike), [why] if why else []
        if foe := _common_foe(group, named):
            notes.append(phrase("against", names=foe))
        how = how_to_roll(dice, game)
        task = phrase("with_note", what=how, note=listed(notes)) if notes else how
        tasks.append(phrase("task", names=listed(own[0].name if foe else _who(own, named) for own in group), task=task))
    for text, asked in groupby(asks, lambda ask: ask[1]):
        tasks.append(phrase("task", names=listed(name for name, _ in asked), task=text))
    return words.text(listed(tasks, "semicolon"))


def _common_foe(group: list[list[_Debt]], named: set[tuple[str | None, str]]) -> str | None:
    """Where a crowd each roll once against the same fighter, that fighter is named only once."""
    foe = group[0][0].against
    if len(group) < 3 or any(len(own) > 1 or own[0].against != foe or (own[0].name, foe) in named for own in group):
        return None
    named.update((foe, own[0].name) for own in group)
    return foe


def _who(own: list[_Debt], named: set[tuple[str | None, str]]) -> Text:
    name, against = own[0].name, own[0].against
    who = name if len(own) == 1 else phrase("times", what=name, count=len(own))
    if against is None or (len(own) == 1 and (name, against) in named):
        return who
    named.add((against, name))
    return phrase("with_note", what=who, note=phrase("against", names=listed(debt.against or "" for debt in own)))
