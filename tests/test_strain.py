"""A machine that is failing, and players who type anything."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.terms import plain_terms
from companion.referee import figures
from companion.referee.refusal import Refusal
from companion.referee.routing import claims
from companion.rulesets import RULESETS
from tests import autoplay
from tests.chat import Chat
from tests.program import append, watching

WORDS = """Name: Strength: Reaction Stamina= Aura Specials: 1. 2) Weapons:
    HP: Spd Act Atk Def Pilot NT 12/6/1/3 9/-/4/- x1.5
    5 MP fire for turns Evade is Hit. Miss Remaining 49/60 2d15 + - ( ) [ ] * , . : 0 7 99999999999 ² ٣ \n"""
TYPED = st.lists(st.sampled_from([*WORDS.split(" "), " ", " ", " "]) | st.text(max_size=3), max_size=40).map("".join)


@given(TYPED)
def test_any_form_is_a_sheet_or_a_refusal(text):
    for rules in RULESETS.values():
        try:
            stated = {k: v for k, v in rules.SHEET.from_text(text).items() if not k.startswith("form ")}
            assert isinstance(figures.read(rules.SHEET, stated), rules.SHEET)
        except Refusal as refusal:
            assert plain_terms().rulesets[rules.NAME].words.text(refusal.reason)
    assert all(number < 10**6 for _, number in claims.read(text))


@given(TYPED)
def test_any_bracket_leaves_hp_in_range(text):
    text = " ".join(text.split()).replace("|", "")
    chat = Chat("Max: !fight Ann vs Bob | Ann 90", "accuracy", autoplay.roster("accuracy", ["Ann"]))
    chat(f"Ann: ({text}) | Bob: ({text}) | Ann 5/10 | Ann 5/10 | Bob: {text}")
    assert all(0 <= fighter.hp <= fighter.max_hp for fighter in autoplay.latest_fight(chat).bout.fighters)


@pytest.mark.parametrize("rules", autoplay.RULES)
def test_huge_numbers_and_names_give_lines_that_fit(rules):
    name, huge = "Ж" * 24, 9_999_999_999
    chat = Chat(f"{name} {huge}/{huge} | Bob {huge}/{huge} | Bob 7/{huge} | Max: !fight {'x' * 900} vs Bob", rules)
    chat(f"Max: !check {huge} | Max: !sheet hp={huge}{huge} | Max: !board nearest {huge} | Max: !set Bob hp={huge}")
    assert all(
        len(line.encode()) <= 255 for fight in chat.fights for r in fight.rulings for line in r.text.split(" ((")
    )


def test_on_a_full_disk_rulings_go_on_and_it_says_so(tmp_path):
    resource = pytest.importorskip("resource")
    (log := tmp_path / "chat.log").touch()
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    with watching(log, "--headless", stderr=subprocess.PIPE, **full) as expect:
        append(log, "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
        assert "Bob takes 2" in expect("ruling")["text"]
        assert b"cannot be saved" in expect.process.stderr.readline()
