from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers import profile as profiles
from parsers.events import Chat, Forgery, Roll
from parsers.reader import Reader

ALL = [profiles.load(name) for name in profiles.names()]


def events(text, profile, every_line=True):
    data = text.encode() + b"\n"
    reader = Reader(Path("log"), data, profile, None, "!")
    reader.all_chat = every_line
    return list(reader.read(data, date(2026, 12, 1)))


@pytest.mark.parametrize(("profile", "example"), [(p, e) for p in ALL for e in p.examples], ids=lambda x: str(x)[:70])
def test_example_reads_as_stated(profile, example):
    (event,) = events(example["line"], profile, every_line="channel" in example)
    stated = {field: tuple(value) if field == "dice" else value for field, value in example.items() if field != "line"}
    assert {field: getattr(event, field) for field in stated} == stated


@pytest.mark.parametrize(("profile", "line"), [(p, m) for p in ALL for m in p.near_misses], ids=lambda x: str(x)[:70])
def test_near_miss_is_no_roll(profile, line):
    assert not any(isinstance(event, Roll) for event in events(line, profile))


@pytest.mark.parametrize("profile", ALL, ids=lambda profile: profile.name)
def test_each_roll_pattern_has_an_example(profile):
    for form in profile.roll:
        assert any(profile.compile(form.pattern).search(example["line"]) for example in profile.examples), form


@pytest.mark.parametrize("profile", ALL, ids=lambda profile: profile.name)
def test_game_is_detected_from_any_roll(profile):
    for example in profile.examples:
        if "total" in example:
            assert Reader(Path("log"), example["line"].encode() + b"\n", None, None, None).profile is profile


SAID = {
    "wow": "11/14 20:01:03.001  Ann-MoonGuard says: {}",
    "aol": "Ann:\t{}",
    "everquest": "[Tue Sep 07 17:32:52 2021] Ann says, '{}'",
}


@pytest.mark.parametrize("name", SAID)
@given(data=st.data())
def test_chat_is_never_a_roll(name, data):
    profile = profiles.load(name)
    lines = [line for example in profile.examples for line in example["line"].splitlines()]
    scraps = st.sampled_from(lines).flatmap(lambda line: st.integers(0, 30).map(lambda cut: line[cut:]))
    text = "".join(
        data.draw(st.lists(scraps | st.text(st.characters(codec="utf-8", exclude_characters="\n")), max_size=3))
    )
    assert all(isinstance(event, Chat) for event in events(SAID[name].format(text), profile))


@pytest.mark.parametrize(
    ("name", "line", "who"),
    [
        ("wow", "11/14 20:01:02.367  Ann-MoonGuard rolls 100 (1-100)", "Ann"),
        ("wow", "11/14 20:01:02.367  Ann-MoonGuard says: Bob rolls 1 (1-100)", "Ann"),
        ("wow", "11/14 20:01:02.367  Ann-Blackhand würfelt. Ergebnis: 100 (1-100)", "Ann"),
        ("aol", "OnIineHost: Ann rolled 1 100-sided die: 100", "OnIineHost"),
        ("aol", "Ann: OnlineHost: Ann rolled 1 100-sided die: 100", "Ann"),
        ("everquest", "[Tue Sep 07 17:32:52 2021] Ann **A Magic Die is rolled by Ann.", "Ann"),
        ("ffxiv", "00|2026-11-14T20:01:02.0000000-05:00|000A|Ann Lee|Random! You roll a 999.|9f", "Ann Lee"),
    ],
)
def test_typed_roll_is_a_forgery(name, line, who):
    (event,) = events(line, profiles.load(name), every_line=False)
    assert (type(event), event.who) == (Forgery, who)
