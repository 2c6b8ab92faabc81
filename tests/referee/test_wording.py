"""A user's wording can replace every word that is pasted."""

import re
from random import Random

import pytest
import tomli_w

from companion.store import wording
from companion.store.rulesets import Rulesets
from tests import autoplay

_BLANK = re.compile(r"(\{[^}]*\})")


def without_words(sentences):
    """Keeps each sentence's blanks and marks, and puts a Greek letter in place of each word."""
    return {
        key: "".join(
            part if part.startswith("{") else re.sub("[A-Za-z]+", "λ", part) for part in _BLANK.split(sentence)
        )
        for key, sentence in sentences.items()
    }


@pytest.mark.parametrize("rules", autoplay.RULES)
def test_no_word_is_left_that_the_players_did_not_type(rules):
    own = {"referee": wording.original(), rules: Rulesets().original_wording(rules)}
    wording.path().write_text(tomli_w.dumps({part: without_words(own[part]) for part in own}), encoding="utf-8")
    keys = [
        *Rulesets()[rules].rules.SHEET.__struct_encode_fields__,
        *autoplay.RULES,
    ]  # People must type these as they are.
    pasted, typed = set(), f"{autoplay.roster(rules)} {keys} description Ref roll d x "
    for chance in map(Random, range(12)):
        for chat in autoplay.evening(rules, chance, 200):
            pasted.update(re.findall("[A-Za-z]+", " ".join(chat.pastes)))
        typed += chat.log.decode()
    assert {word for word in pasted if word.lower() not in re.findall("[a-z]+", typed.lower())} == set()
    assert {"Ann", "Bob"} <= pasted
