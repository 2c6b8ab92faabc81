"""This tells which language a posted ruling is in, so that it is compared with the audit's ruling in the same one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from companion.referee.language.words import plain
from companion.referee.state.fight import Fight
from companion.store import languages, wording
from companion.store.rulesets import Rulesets

_BLANK_NAME = re.compile(r"\{\w+")
_GAMES_COMMAND = re.compile(r"[/!][a-z]+")
_WORD = re.compile(r"[^\W\d_]{2,}|—")


def language_of(sentences: Sequence[str], fights: Sequence[Fight], usual: str) -> str:
    """Returns the language that has the most of a post's words, names apart. In a tie, that is the usual one."""
    names = plain(" ".join(fighter.name for fight in fights for fighter in fight.bout.fighters)).split()
    said = plain(_GAMES_COMMAND.sub(" ", " ".join(sentences)))
    words = [word for word in _WORD.findall(said) if word not in names]
    known = Counter({code: sum(word in _vocabulary(code) for word in words) for code in (usual, *languages.codes())})
    return known.most_common(1)[0][0]


@contextmanager
def worded_in(code: str, fights: Sequence[Fight], rulesets: Rulesets) -> Iterator[None]:
    """Has some fights speak another language for a while."""
    own = {fight: fight.words for fight in fights}
    try:
        for fight in fights:
            if fight.language.code != code:
                fight.words = (
                    rulesets.in_language(code).as_they_were(fight.rules.NAME, fight.record.terms.sources).words
                )
        yield
    finally:
        for fight, words in own.items():
            fight.words = words


@cache
def _vocabulary(code: str) -> frozenset[str]:
    language = languages.load(code)
    headings = (language.says or wording.shipped()).values()
    said = [each for some in headings for key, each in some.items() if not key.startswith("usage_")]  # They have names.
    said += language.terms.values()
    if not language.says:  # English has no list of its terms, but the other languages' lists go by them.
        said += [term for other in languages.codes() for term in languages.load(other).terms]
    return frozenset(_WORD.findall(plain(_BLANK_NAME.sub(" ", " ".join(said)))))
