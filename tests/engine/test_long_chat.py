"""Amid much other chat, only some lines are parsed. The fights come out as if every line had been."""

from random import Random

import pytest
from msgspec.structs import replace

from companion.engine.engine import Engine
from companion.engine.terms import reading_of, terms_of
from companion.referee.output.summary import summary_of
from parsers.reader import Reader, opened
from tests import autoplay
from tests.chat import TODAY, Chat

SMALL_TALK = "\n".join(["Hugo: selling bags for 85 gold", "/me Pim waves (twice)."] * 8)


def outcome(chat, parse_every_line):
    engine, reader = Engine(terms_of(chat.settings)), Reader(chat.reader.log, reading_of(chat.settings))
    items = reader.read(chat.log, TODAY)
    engine.take(opened(items) if parse_every_line else items, reader)
    assert not engine.faults
    return [(summary_of(fight), fight.situation.paused) for fight in engine.table.fights.values()]


def assert_nothing_is_missed(chat):
    assert outcome(chat, parse_every_line=False) == outcome(chat, parse_every_line=True) != []


@pytest.mark.parametrize("selected", [True, False])
@pytest.mark.parametrize("rules", sorted(autoplay.OPTIONS))
def test_an_evening_amid_small_talk(rules, selected):
    chance = Random(1)
    for chat in autoplay.evening(rules, chance, 60):
        chat(SMALL_TALK if chance.random() < 0.95 else f"+2000\n{SMALL_TALK}")
    chat.settings = replace(chat.settings, rules=rules if selected else "")
    assert_nothing_is_missed(chat)


def test_silence_pauses_a_fight_while_others_talk():
    chat = Chat(f"Max: !fight Ann vs Bob | Ann 50 | +2000 | {SMALL_TALK}")
    assert [paused for _, paused in outcome(chat, parse_every_line=False)] == [True]


def test_a_form_is_read_amid_small_talk():
    form = ["Strength: 20", "Reaction: 10", "Stamina: 20", "Aura: 10", "1. Frost: aura, ice, 4 MP"]
    lines = [line for who in ("Ann", "Bob") for part in form for line in (f"{who}: {part}", SMALL_TALK)]
    chat = Chat("\n".join([*lines, "Max: !fight Ann vs Bob"]), rules="statdice")
    [(summary, _)] = outcome(chat, parse_every_line=False)
    assert [list(fighter.sheet["specials"]) for fighter in summary.fighters] == [["Frost"], ["Frost"]]
    assert_nothing_is_missed(chat)


def test_a_units_post_is_read_amid_small_talk():
    post = ["HP: 50", "SPD 3 ACT 2 ATK 3 DEF 2", "Rifle: 12/6/1/3"]
    lines = [line for who in ("Ann", "Bob") for part in post for line in (SMALL_TALK, f"{who}: {part}", SMALL_TALK)]
    chat = Chat("\n".join([*lines, "Max: !fight Ann vs Bob"]), rules="d20grid")
    [(summary, _)] = outcome(chat, parse_every_line=False)
    assert [list(fighter.sheet["weapons"]) for fighter in summary.fighters] == [["Rifle"], ["Rifle"]]


def test_a_call_in_words_begins_an_event_amid_small_talk():
    script = [SMALL_TALK, "Ann: (heal)", SMALL_TALK, "Max: Roll to attack! DC 10", SMALL_TALK, "Ann 15/20", "Bob 4/20"]
    assert_nothing_is_missed(Chat("\n".join(script), rules="host-d20", me="Max"))


def test_a_namesake_who_talks_nearby_takes_no_fighters_name():
    talk = f"{SMALL_TALK} | Ann-Home: still here | Ann-Away: hello | {SMALL_TALK}"
    script = f"Ann-Home: hi | Bob-Home: !fight me vs Ann | {talk} | Hugo: !status"
    assert_nothing_is_missed(Chat(f"{script} | Ann-Home: !use parry | Ann 20 | Bob 60"))


@pytest.mark.parametrize("call", ["[Raid Warning] Max: [Old Sword]", "Max says: dice for [Old Sword] please"])
def test_a_call_for_an_item_is_found_amid_small_talk(call):
    chat = Chat(SMALL_TALK).raw(f"11/14 20:01:00.000  {call}\n")(f"+60 | {SMALL_TALK} | Ann 50")
    assert [roll.prize for roll in chat.table.loose.rolls] == [("old sword",)]
