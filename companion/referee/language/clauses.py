"""This splits a line into clauses, and leaves out what its characters say."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from companion.referee.language.words import Word, pieces_of

LONGEST_TEXT = 4000  # No more than this is read of one message.
_SPEECH = re.compile(r'"[^"]*"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»')
_ENDS_SENTENCE = frozenset({".", "!", "?", "((", "))", "。", "|", "¡", "¿"})
_ENDS_CLAUSE = frozenset(",;:()[]-–—~>=、")


class Clause(NamedTuple):
    words: list[Word]
    sentence: int  # The clauses of one sentence share this number.
    is_question: bool


def words_of(clauses: Iterable[Clause]) -> list[Word]:
    return [word for clause in clauses for word in clause.words]


def words_of_sentence(clauses: Iterable[Clause], sentence: int) -> list[Word]:
    return words_of(clause for clause in clauses if clause.sentence == sentence)


def pieces_outside_speech(text: str) -> list[str]:
    return pieces_of(_SPEECH.sub(" . ", text[:LONGEST_TEXT]))


def capitalised_in(text: str) -> set[str]:
    """Gives the plain form of each word that begins with a capital, as a name does."""
    return {piece for word in text[:LONGEST_TEXT].split() if word[0].isupper() for piece in pieces_of(word)}


def clauses_of(words: list[Word]) -> list[Clause]:
    """Splits a line at its punctuation. A list of players becomes one word."""
    clauses: list[Clause] = []
    parts: list[list[Word]] = [[]]
    for place, word in enumerate([*words, Word(".")]):
        part = parts[-1]
        if word.text in _ENDS_SENTENCE or word.text.startswith(".."):
            sentence = clauses[-1].sentence + 1 if clauses else 0
            clauses += [Clause(each, sentence, word.text == "?") for each in parts if each]
            parts = [[]]
        elif word.text in _ENDS_CLAUSE:
            following = words[place + 1 : place + 3]
            is_in_list = len(following) == 2 and "player" in following[0].senses and "and" in following[1].senses
            if not (is_in_list and part and "player" in part[-1].senses):
                parts.append([])
        elif "player" in word.senses and part and "player" in part[-1].senses:
            part[-1] = _both(part[-1], word)
        elif "player" in word.senses and len(part) > 1 and "and" in part[-1].senses and "player" in part[-2].senses:
            part[-2:] = [_both(part[-2], word)]
        elif word.senses or word.text[0].isalnum():
            part.append(word)
    return clauses


def _both(first: Word, second: Word) -> Word:
    return Word(first.text, first.senses | second.senses, names=first.names + second.names)
