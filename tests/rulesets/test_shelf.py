"""The shelf's rules play as their sources say, and each can be found, tried and read."""

import re
from pathlib import Path

import pytest

from companion.engine import study
from companion.engine.trial import short_fight
from companion.store import rulesets
from tests.chat import Chat

SHELF = list(rulesets.shelf())


def rolls(die, script):
    return " | ".join(f"={who} rolls {total} ({die})" for who, total in map(str.split, script.split(", ")))


@pytest.mark.parametrize("name", SHELF)
def test_each_file_is_credited_and_said_to_be_our_reading(name):
    text = rulesets.shelf()[name].read_text("utf-8")
    assert "# Source: " in text and "rollref's own reading" in text


@pytest.mark.parametrize("name", SHELF)
def test_each_has_a_short_demo_that_ends_with_no_finding(name):
    chat = Chat(rules=name)
    for event in short_fight(study.terms_for(name), 18):
        faces = getattr(event, "dice", ())
        lines = [f"={event.who} rolls {face} ({event.low}-{event.high})" for face in faces]
        chat(" | ".join(lines) or f"{event.who}: {event.text}")
    assert chat.winners and chat.findings == []


def test_rhydin_scores_each_die_and_gives_the_last_shot():
    chat = Chat("Ann: !sheet sides=90 | Bob: !sheet sides=90 | Ann 5/6 | Bob 2/6 | Ann 14/90 | Ann 47/90", "rhydin")
    assert chat.hp == {"Ann": 20, "Bob": 13}
    chat("Bob 15/90 | Bob 1/90 | Ann 90/90 | Ann 1/90")
    assert chat.hp == {"Ann": 19, "Bob": 0} and chat.winners == []
    assert chat("Bob 20/90 | Bob 1/90").winners == ["Ann"] and chat.hp["Ann"] == 17


def test_the_grindstone_goes_to_the_first_to_land_three_blows():
    script = "Ann 700, Bob 0, Ann 9, Bob 8, Bob 5, Ann 5, Ann 999, Bob 0, Bob 400, Ann 399, Ann 2, Bob 1"
    chat = Chat(rolls("0-999", script), "grindstone")
    assert (chat.hp, chat.winners) == ({"Ann": 2, "Bob": 0}, ["Ann"])


def test_a_thousand_hp_go_down_by_the_margin():
    assert Chat(rolls("0-999", "Ann 7, Bob 3, Ann 900, Bob 150"), "thousand-hp").hp == {"Ann": 1000, "Bob": 250}


def test_conquest_hurts_on_a_low_roll_and_shares_out_a_high_one():
    chat = Chat("Max: !combat Troll | Ann 3/20 | Bob 20/20 | Bob: (-4 Troll, +2 Ann)", "conquest")
    assert chat.hp == {"Troll": 6, "Ann": 9, "Bob": 10}


def test_the_host_called_d20_takes_the_hosts_figures_from_plain_words():
    chat = Chat("Max: !attack Troll 12 | Ann 12/20 | Bob 11/20 | Max: Roll to defend! DC 15, damage 3", "host-d20")
    assert chat("Ann 14/20 | Bob 1/20").hp == {"Troll": 8, "Ann": 7, "Bob": 4}
    assert chat("Max: !attack | Ann: (heal Bob) | Ann 20/20").hp["Bob"] == 8


@pytest.mark.parametrize("name", ["nighthaven", "ravnore", "howling-hills", "crits-and-counters"])
def test_a_d20_duel_starts_with_no_command(name):
    chat = Chat("Ann 15/20 | Bob 3/20 | Ann 12/20 | Bob 4/20" + (" | Ann 1/6" if name == "ravnore" else ""), name)
    assert chat.damage == [1]


def test_the_manual_lists_the_shelf_and_each_call_that_it_shows_works():
    page = (Path(__file__).parents[2] / "docs/shelf.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `([\w-]+)` \| (.*?) \|", page, re.MULTILINE))
    assert sorted(rows) == sorted(SHELF)
    for name, calls in rows.items():
        for call in re.findall(r"`(!.*?)`", calls):
            chat = Chat(f"Max: {call}", name)
            assert name == chat.fight.rules.NAME and chat.findings == []


def test_an_asked_blow_is_told_by_its_figure():
    chat = Chat("Ann 15/20 | Bob 3/20 | Ann 20/20 | Bob 4/20", "nighthaven")
    assert "deal 1" in chat.rulings[-1]


def test_whoever_was_standing_under_other_rules_starts_with_a_hit_point():
    chat = Chat("Max: !adventure | Max: !fight host-d20 Ann vs Orc | Max: !set Ann hp=4 | Max: !end", me="Max")
    assert chat("Max: !fight crits-and-counters Ann vs Bob").hp == {"Ann": 1, "Bob": 3}
