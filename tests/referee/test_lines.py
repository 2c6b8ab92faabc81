import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.referee.output.chat_lines import fit, squeezed
from parsers.games import Games

GAMES = Games()
AOL = GAMES["aol"].game


@pytest.mark.parametrize("name", GAMES.names)
@given(sentences=st.lists(st.text(min_size=1, max_size=400), min_size=1, max_size=5), prompt=st.text())
def test_every_part_is_safe_to_paste(name, sentences, prompt):
    game = GAMES[name].game
    for part in fit(sentences, game, prompt):
        assert part.startswith(f"{game.say}((Ref: ")
        assert len(part.encode(game.charset)) <= game.limit
        assert len(part.splitlines()) == 1
        assert not set(re.sub(game.harmless, "", part)) & set(game.unsafe)


def test_a_long_ruling_splits_at_a_sentence_and_keeps_the_prompt_if_it_fits():
    sentences = ["A" * 50 + ".", "B" * 50 + "."]
    assert fit(sentences, AOL, "Go") == (f"((Ref: {sentences[0]}))", f"((Ref: {sentences[1]} Go))")
    assert fit(sentences[:1], AOL, "C" * 50) == (f"((Ref: {sentences[0]}))",)


def test_accents_are_dropped_where_the_game_has_none():
    assert fit(["Zoë wins."], GAMES["everquest"].game) == ("((Ref: Zoe wins.))",)


def test_a_percentage_and_a_raid_marker_stay_and_what_the_game_would_replace_does_not():
    said = ["{skull} is at 50%.", "%t {group1} |cff"]
    assert fit(said, GAMES["wow"].game) == ("((Ref: {skull} is at 50%.  t  group1   cff))",)


def test_a_long_list_of_names_is_cut_between_two():
    parts = fit([", ".join(["Rosalind Thorne"] * 30)], GAMES["irc"].game)
    assert [part[-9:] for part in parts] == ["Thorne,))", " Thorne))"]


def test_a_line_is_known_in_the_log_after_a_mush_has_said_it_or_a_drunk_has_slurred_it():
    (line,) = fit(["Ann has six."], GAMES["mush"].game)
    assert line == "say ((Ref: Ann has six.))"
    assert squeezed(line) in squeezed("((Ref: Ann hash shix.)) ...hic!")
