"""This finds the short line with which a host takes back a part of a call, such as "I meant defence" or "*15"."""

from itertools import takewhile

from companion.referee.language.clauses import Clause, words_of
from companion.referee.language.words import Word, has

_PARTS_OF_A_CALL = {"figure", "kind", "skill", "phrase", "player"}
_AROUND_THEM = {"correction", "only", "filler", "and", "article", "a_roll", "roll", "purpose"}


def what_was_meant(text: str, clauses: list[Clause]) -> list[Word]:
    """Gives the words that say what the call should have been, or none if the line is about anything else."""
    words = list(takewhile(lambda word: "negation" not in word.senses, words_of(clauses)))  # "Defence, not attack."
    if any(each.is_question for each in clauses) or not all(
        w.senses & (_PARTS_OF_A_CALL | _AROUND_THEM) for w in words
    ):
        return []
    meant = [word for word in words if word.senses & _PARTS_OF_A_CALL and word.meaning != "label"]
    if has(meant, "player"):  # "Sorry, Dara" is no correction, and "Just Dara, roll to dodge" is a call of its own.
        return meant if has(words, "only") and all("player" in word.senses for word in meant) else []
    is_starred = text.count("*") == 1  # Two stars are around an emote.
    return meant if is_starred or has(words, "correction") or (has(words, "only") and has(meant, "figure")) else []
