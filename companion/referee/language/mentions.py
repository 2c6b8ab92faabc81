"""People explain commands and brackets to each other, and ask about them. This tells such talk from their use."""

import re
from functools import lru_cache

from companion.referee.language.words import Language, Word, has, pieces_of
from companion.referee.syntax import Command, commands_in

_CLAUSE_END = re.compile(r"[,;!?](?!\w)|\.(?!\w)|\s-\s")
_SENTENCE_END = re.compile(r"[.!?]\s")
_BRACKET = re.compile(r"[(\[][^()\[\]]*[)\]]")
_START_OF_A_WORD = re.compile(r"(?<![^\s,])[^\W\d_]")
_FREE_TEXT = ("sheet", "iam")  # Any words may follow these verbs.


@lru_cache(maxsize=512)  # Players say the same few things, round after round.
def commands_meant(message: str, prefix: str, is_emote: bool, language: Language) -> tuple[Command, ...]:
    """Finds the commands in a message, without their courtesies. It leaves out those that are only spoken of."""
    commands = commands_in(without_mentioned_brackets(message, language), prefix, is_emote)
    return tuple(_without_courtesies(each, language) for each in commands if _is_meant(each, prefix, language))


def without_mentioned_brackets(text: str, language: Language) -> str:
    """Takes out each bracket that is only spoken of, as in "type (heal Bob)" and "(( thanks for the [heal] ))"."""

    def kept(bracket: re.Match[str]) -> str:
        before = _words(_CLAUSE_END.split(text[: bracket.start()])[-1], language)
        after = text[bracket.end() :]
        if _is_polite(before):
            return bracket[0]
        is_in_a_remark = text.rfind("((", 0, bracket.start()) > text.rfind("))", 0, bracket.start())
        goes_on = after.lstrip()[:1].islower() and '"' not in after  # What a character asks is no part of the bracket.
        is_asked_about = goes_on and _is_question(after) and not _is_polite(_words(after, language))
        return " " if is_in_a_remark or is_asked_about or has(before[-1:], "before") else bracket[0]

    return _BRACKET.sub(kept, text)


def _is_meant(command: Command, prefix: str, language: Language) -> bool:
    """Only a courtesy may come before a command in its clause, and what follows must not make a sentence of it."""
    *earlier, before = _CLAUSE_END.split(_SENTENCE_END.split(command.said_before)[-1])
    for words in (_words(each, language) for each in earlier):
        is_a_condition = has(words[:1], "after")  # This is as in "if you want out, !leave".
        if is_a_condition or not (command.is_in_brackets or _is_polite(words)):
            return False
    if not _is_polite(_words(before, language)):
        return False
    clause = _CLAUSE_END.split(command.text)[0]
    is_spoken_of = clause[:1].islower() and has(_words(clause, language)[:1], "after")  # A name has a capital.
    return command.verb == "sheet" or not (is_spoken_of or _is_question(command.text) or f" {prefix}" in clause)


def _without_courtesies(command: Command, language: Language) -> Command:
    """Takes the "please" off `!undo please`. A word with a capital is a name."""
    if command.verb not in _FREE_TEXT:
        for word in _START_OF_A_WORD.finditer(command.text):
            rest = command.text[word.start() :]
            if rest.islower() and _is_polite(_words(rest, language)):
                return command._replace(text=command.text[: word.start()].rstrip(" ,.!-"))
    return command


def _is_polite(words: list[Word]) -> bool:
    """Says whether there are no words but courtesies."""
    return all("courtesy" in word.senses for word in words)


def _is_question(text: str) -> bool:
    """Says whether the first clause of some text ends in a question mark. A figure's `=?` is none."""
    end = _CLAUSE_END.search(text)
    return end is not None and end[0] == "?" and not text[: end.start()].endswith("=")


def _words(text: str, language: Language) -> list[Word]:
    return language.mentions.read([piece for piece in pieces_of(text) if piece.isalnum()]) if text else []
