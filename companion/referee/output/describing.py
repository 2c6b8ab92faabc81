"""These functions describe a fight as it stands, in phrases."""

import re
from collections.abc import Iterable
from typing import Any

from companion.referee.declarations import Declaration
from companion.referee.features import RollBoard
from companion.referee.fighter import Fighter
from companion.referee.kit.statuses import Status
from companion.referee.output import prompts
from companion.referee.phrases import Listed, Phrase, Text, listed, phrase, term
from companion.referee.state.brackets import Bracket
from companion.referee.state.fight import Change, Fight
from companion.referee.state.play import Ruled
from companion.referee.state.record import Unclear
from companion.referee.wait import Ask, Wait
from companion.referee.wording import Words
from parsers.events import Game

MOST_DROPPED = 12  # This many dropped rolls are listed.
_WORD = re.compile(r"[^\W_]+")


def title(fight: Fight) -> Text:
    return listed(map(listed, fight.sides), "versus") if fight.bout.fighters else fight.rules.NAME


def line_up(fight: Fight) -> Text:
    """Names the sides as the title does, with each raid marker."""
    marked = {fighter.entrant.name: fighter.marked_name for fighter in fight.bout.fighters}
    return listed((listed(marked[name] for name in side) for side in fight.sides), "versus")


def prompt(fight: Fight, game: Game, after: Ruled | None = None) -> str:
    """Words what the fight waits for now, or what it waited for after an earlier ruling."""
    wait = after.wait if after else fight.wait
    if fight.situation.unclear and not after:
        held = [fight.play.fighter(each.seat) for each in fight.situation.unclear if each.held]
        asks = [*wait.asks, *(Ask(fighter, Phrase("say_it_again")) for fighter in held)]
        wait = Wait([owed for owed in wait.rolls if owed.fighter not in held], asks, wait.rolled, wait.question)
    return prompts.prompt(wait, game, fight.words)


def prompt_for_all(fight: Fight, game: Game) -> str:
    """Words the prompt with no names, if every player who stands owes the same one roll."""
    owed = [each for each in fight.wait.rolls if not each.optional]
    players = [each.seat for each in fight.bout.fighters if each.standing and not each.npc]
    if sorted(each.fighter.seat for each in owed) != players or len({each.dice for each in owed}) != 1:
        return ""
    return fight.words.text(phrase("task", names=Phrase("all_players"), task=prompts.how_to_roll(owed[0].dice, game)))


def label(kind: str, name: str, words: Words) -> Text:
    """Returns what a "status" or a "resource" is called. One that the wording lacks goes by its own name."""
    return Phrase(f"{kind}_{name}") if f"{kind}_{name}" in words.sentences else term(name)


def status_label(status: Status, words: Words) -> Text:
    name = label("status", status.name, words)
    return listed([name, f"{status.amount:+}"], "space") if status.from_host and status.amount else name


def notes(fighter: Fighter[Any], words: Words) -> list[Text]:
    """Lists all that there is to say of a fighter besides their HP."""
    levels = () if fighter.down else fighter.resources
    said: list[Text] = [phrase("resource", name=label("resource", each.name, words), left=each.left) for each in levels]
    return said + states(fighter, words, fighter.effects())


def states(fighter: Fighter[Any], words: Words, effects: Iterable[Text] = ()) -> list[Text]:
    """Lists a fighter's statuses and any of these effects, and says if they have left or are benched."""
    said = [*(status_label(status, words) for status in fighter.statuses if not fighter.down), *effects]
    if fighter.left or fighter.benched:
        said.append(Phrase("has_gone" if fighter.left else "on_bench"))
    return said


def condition_of(fighters: Iterable[Fighter[Any]], words: Words) -> list[Text]:
    """Gives a sentence for each of these fighters."""
    said: list[Text] = []
    for fighter in fighters:
        who: Text = phrase("name_and_health", name=fighter.name, health=fighter.health)
        if more := notes(fighter, words):
            who = phrase("with_note", what=who, note=listed(more))
        said.append(phrase("sentence", what=who))
    return said


def status(fight: Fight) -> list[Text]:
    if isinstance(fight.bout, RollBoard):
        return fight.bout.summary()
    return condition_of((fighter for fighter in fight.bout.fighters if fighter.shown), fight.words)


def typed(fight: Fight, declaration: Declaration) -> str:
    """Returns what a player would type in brackets for a declaration."""
    bout, action = fight.bout, fight.language.word_for(declaration.thing or declaration.verb)
    names = [bout.fighters[seat].name for seat in declaration.targets if seat < len(bout.fighters)]
    shares = [f"{amount:+} {name}" for amount, name in zip(declaration.amounts, names, strict=False)]
    targets = ", ".join(shares or names)
    number = "" if declaration.number is None else str(declaration.number)
    return " ".join(filter(None, [action, number, targets, declaration.text]))


def question(fight: Fight, unclear: Unclear) -> Text:
    name = fight.play.fighter(unclear.seat).name
    if unclear.likeliest is None:
        return phrase("ask_what_was_meant", name=name)
    return phrase("ask_if_meant", name=name, declaration=typed(fight, unclear.likeliest))


def dropped_rolls(fight: Fight, change: Change) -> list[Text]:
    """Says which later rolls a correction has dropped, if it has dropped any."""
    fighters = fight.bout.fighters
    rolls: list[Text] = [
        listed([fighters[roll.seat].name if roll.seat < len(fighters) else roll.event.who, roll.natural], "space")
        for roll in change.dropped[:MOST_DROPPED]
    ]
    more = ["..."] if len(change.dropped) > MOST_DROPPED else []
    return [phrase("dropped_rolls", rolls=listed([*rolls, *more]))] if rolls else []


def to_come(bracket: Bracket) -> Text:
    if bracket.champion:
        return phrase("champion", name=bracket.champion)
    matches = (listed([match.one, match.other], "versus") for match in bracket.undecided()[:4])
    return phrase("to_come", matches=listed(matches, "semicolon"))


def without_typed_words(said: Text, typed: str, fight: Fight) -> Text:
    """Cuts short whatever a reply would repeat of someone's own words, at the first that the fight does not know."""
    if isinstance(said, Phrase):
        return Phrase(said.key, tuple((name, without_typed_words(v, typed, fight)) for name, v in said.blanks))
    if isinstance(said, Listed):
        return Listed(tuple(without_typed_words(item, typed, fight) for item in said.items), said.between)
    if not isinstance(said, str):
        return said
    theirs = set(_WORD.findall(said.casefold())) & set(_WORD.findall(typed.casefold()))
    if not theirs:
        return said
    bout = fight.bout
    known = [*fight.words.sentences.values(), *fight.rules.SHEET.__struct_encode_fields__, *fight.rules.VERBS]
    known += fight.language.meanings
    for fighter in bout.fighters:
        known += [fighter.name, *fighter.SETTABLE, *(option.name for option in bout.options_of(fighter))]
    unknown = theirs.difference(_WORD.findall(" ".join(known).casefold()))
    unknown = {word for word in unknown if not re.fullmatch(r"[a-z]?[0-9]{1,4}", word)}
    if not unknown:
        return said
    start = next((word.start() for word in _WORD.finditer(said) if word[0].casefold() in unknown), 0)
    return f"{said[:start]}..."
