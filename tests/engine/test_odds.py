from functools import cache
from itertools import product

import pytest

from companion.engine import study
from companion.engine.odds import odds
from parsers.errors import BadInput
from tests import autoplay
from tests.chat import Chat
from tests.program import run


def played(rules, fight, *sheets, roster="", fights=4000):
    return odds(Chat(rules=rules, roster=roster).engine.terms, fight, sheets, fights=fights)


@pytest.mark.parametrize("top", [2, 3, 10])
def test_a_deathroll_agrees_with_its_formula(top):
    result = played("deathroll", f"Ann vs Bob top={top}")
    assert result.wins["Bob"] == pytest.approx(1 / 2 + 1 / (top * (top + 1)), abs=result.margin * 1.5)


def test_a_duel_to_one_hit_against_two_agrees_with_the_sums():
    hit = 15 / 36  # a d6 beats another
    first = 1 / (2 - hit)  # whoever attacks now lands the next hit
    ann_twice = (first + (1 - first)) / 2 * (1 - first)  # after her hit, Bob attacks
    result = played("duel", "Ann vs Bob die=6", "Ann hits=1", "Bob hits=2")
    assert result.wins["Ann"] == pytest.approx(ann_twice, abs=result.margin * 1.5)


def test_a_boss_under_hits_agrees_with_every_case_counted():
    rolls = list(product(range(1, 101), repeat=2))

    @cache
    def outcomes(ann_defends, boss_defends):
        found = {}
        for a, b in rolls:
            hits = (a > b and not ann_defends) * (1 + (a >= 90)), (b > a and not boss_defends) * (1 + (b >= 90))
            found[*hits, a <= 10, b <= 10] = found.get((*hits, a <= 10, b <= 10), 0) + 1 / len(rolls)
        return found

    states, won = {(3, 6, False, False): 1.0}, 0
    for _ in range(80):
        states, before = {}, states
        for (ann, boss, *defending), chance in before.items():
            for (dealt, taken, *fumbles), share in outcomes(*defending).items():
                won += chance * share * (boss <= dealt)
                if boss > dealt and ann > taken:
                    state = (ann - taken, boss - dealt, *fumbles)
                    states[state] = states.get(state, 0) + chance * share
    result = played("hits", "Ann vs Troll", "Troll hits=6")
    assert result.wins["Ann"] == pytest.approx(won, abs=result.margin * 1.5)


@pytest.mark.parametrize("rules", list(autoplay.SHEETS))
def test_two_beat_one_under_each_rulebook(rules):
    result = played(rules, "Ann, Zoë vs Cid", roster=autoplay.roster(rules), fights=100)
    assert result.wins["Ann, Zoë"] > 0.7 and result.undecided < 0.1


def test_a_host_can_balance_an_event():
    assert played("check", "Ann, Bob vs Troll", "Troll hp=2", fights=100).wins["Ann, Bob"] > 0.9


@pytest.mark.parametrize(
    ("rules", "cause"), [("statdice", "strength"), ("accuracy", "figure"), ("highest", "same chance")]
)
def test_what_is_missing_is_named(rules, cause):
    with pytest.raises(BadInput, match=cause):
        played(rules, "Ann vs Bob")


def test_the_command_gives_its_margin_and_its_policy():
    shown = run("odds", "Ann", "vs", "Troll", "--sheet", "Troll hits=6").stdout
    assert "Give or take " in shown and "plain attack" in shown
    assert run("odds", "Ann").returncode == 2


def test_a_fight_that_would_never_end_is_stopped_in_time_and_said_to_be():
    rules = '[sheet]\nhp = 20\n[action.attack]\nroll = "d20"\ndo = "deal 1"\n'
    terms = study.terms_for("ours", rules + '[trigger.regrow]\nwhen = "anyone acted"\ndo = "heal 1 to everyone"')
    result = odds(terms, "Ann, Bob vs Cid, Dee", patience=0)
    assert (result.fights, result.rolls <= 1) == (1, True) and "still going on" in list(result.lines())[-1]
