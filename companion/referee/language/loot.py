"""This reads what people say around a roll board: a call for rolls, what it is for, and who has won."""

import re
from functools import cache
from itertools import pairwise

from companion.referee.language.words import Language, Word, has, pieces_of, plain
from parsers.events import Chat

_ITEM = re.compile(r"\[([^][]{3,80})]")
_CLAUSE_END = re.compile(r"[,.:;!]| - ")
_plain_phrase = cache(plain)


def items_in(text: str) -> list[str]:
    return _ITEM.findall(text)


def prize_of(call: str, language: Language) -> tuple[str, ...]:
    """Gives the items that a call names, and with them any other use than the usual one, such as "offspec"."""
    items = items_in(call.casefold())
    return (*items, *_found(language.hears.other_uses, _ITEM.sub("", call))) if items else ()


@cache
def cues(language: Language) -> tuple[str, ...]:
    """Gives some words, one of which is in any call that is not a leader's."""
    nouns = (each.removesuffix("*") for each in language.hears.words["a_roll"])
    return (*language.words_for_roll, *nouns)


def is_a_call(chat: Chat, language: Language, command: str) -> bool:
    """Says whether a line calls for rolls for something, as "roll for the sword" and a leader's "[Sword]" do.

    A line to the group that holds the game's `command` for a roll does too.
    """
    if not (clauses := _clauses_of_an_order(chat)):
        return False
    if items_in(chat.text):
        return bool(chat.rank) or calls_for_an_item(chat, language)
    is_an_order = any(_begins_with_an_order(language.entries.read(clause)) for clause in clauses)
    return (is_an_order or (chat.channel == "group" and command in chat.text)) and len(chat.text.split()) > 1


def _begins_with_an_order(words: list[Word]) -> bool:
    return has(words[: 2 if has(words[:1], "everyone") else 1], "roll")


def calls_for_an_item(chat: Chat, language: Language) -> bool:
    """Says whether a line both names an item and speaks of rolling."""
    clauses = _clauses_of_an_order(chat) if items_in(chat.text) else []
    return any(has(language.entries.read(clause), "roll", "a_roll") for clause in clauses)


def is_a_reminder(call: str, language: Language) -> bool:
    return not items_in(call) and bool(_found(language.hears.reminders, call))


def says_what_for(call: str, language: Language) -> bool:
    words = language.entries.read(pieces_of(call))
    return any("roll" in word.senses and "purpose" in after.senses for word, after in pairwise(words))


def is_for_the_lowest(call: str, language: Language) -> bool:
    lowest, highest = ([each, *language.words_for(each)] for each in ("lowest", "highest"))
    return bool(_found(lowest, call)) and not _found(highest, call)


def hands_out(chat: Chat, language: Language) -> bool:
    return chat.channel == "group" and bool(_found(language.hears.hand_outs, chat.text))


def _clauses_of_an_order(chat: Chat) -> list[list[str]]:
    """Gives the words of each clause that comes after any question, outside an item's name. An emote has none."""
    after_questions = _ITEM.sub("item", chat.text).rpartition("?")[2] if chat.channel != "emote" else ""
    clauses = ([piece for piece in pieces_of(each) if piece.isalnum()] for each in _CLAUSE_END.split(after_questions))
    return [clause for clause in clauses if clause]


def _found(phrases: list[str], text: str) -> list[str]:
    spaced = f" {' '.join(pieces_of(text))} "
    return [each for each in phrases if f" {_plain_phrase(each)} " in spaced]
