"""Where a command counts, and how names and sheets are given."""

import pytest

from tests.chat import Chat

FFXIV = "00|2026-11-14T20:01:02.0000000-05:00|{}|9f\n"


@pytest.mark.parametrize(
    "line",
    [
        "Ann: !FIGHT Ann VS Bob",
        "Ann: en garde! ((!fight me vs. Bob))",
        "Ann: [ !fight Ann vs Bob ] then",
        "Ann: (ok !fight Ann vs Bob)",
        "Ann: !fight Ann vs Bob (at last)",
        "Ann: *draws her sword* !fight Ann vs Bob",
        "/me Ann draws her sword. !fight Ann vs Bob",
        "=|Hchannel:PARTY|h[Party]|h Ann-MoonGuard: !fight Ann-MoonGuard vs Bob",
    ],
)
def test_command_counts(line):
    assert list(Chat(line).hp) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "line",
    [
        "Ann: just say !fight Ann vs Bob",
        "Ann: !fighting Ann vs Bob",
        "=Ann whispers: !fight Ann vs Bob",
        "=[2. Trade] Ann: !fight Ann vs Bob",
        "Ann: ((Ref: (!fight Ann vs Bob) ))",
        "Ann: ((Ref: Ann rolls 5 (1-100)))",
    ],
)
def test_command_does_not_count(line):
    chat = Chat(line)
    assert (chat.fights, chat.findings, chat.pastes) == ([], [], [])


def test_settings_change_the_prefix_and_let_whispers_in():
    chat = Chat(
        "Ann: !fight Ann vs Cid | =Ann whispers: ?fight Ann vs Bob | Ann: ?use", prefix="?", also_heard=("whisper",)
    )
    assert (list(chat.hp), "?use nuke" in chat.prompt) == (["Ann", "Bob"], True)


def test_an_aol_emote_can_end_with_a_command():
    assert Chat().raw("Ann: ::draws:: !fight Ann vs Bob\n").hp == {"Ann": 3, "Bob": 3}


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("!atack Bob", "!attack NAME"),
        ("!use", "!use nuke"),
        ("!use atack", "did you mean (attack)?"),
        ("!void", "!void NAME"),
    ],
)
def test_a_fighter_s_slip_is_shown_the_right_form(typed, shown):
    assert shown in Chat(f"Ann: !fight Ann vs Bob | Ann: {typed}").prompt


def test_a_mistyped_ruleset_starts_nothing():
    chat = Chat("Ann: !fight hitz Ann vs Bob")
    assert (chat.fights, "Did you mean hits" in chat.prompt) == ([], True)


def test_a_name_may_be_shortened_while_it_is_unambiguous():
    chat = Chat("Bobbin: hi | Bodric: hi | Ann: !fight Ann vs bo")
    assert (chat.fights, "could be" in chat.prompt) == ([], True)
    assert list(chat("Ann: !fight Ann vs bod").hp) == ["Ann", "Bodric"]


def test_a_first_name_finds_someone_who_had_not_spoken():
    chat = Chat().raw(FFXIV.format("000A|Ann Lee|!fight Ann vs bob"))
    chat.raw(FFXIV.format("204A||Random! Bob RoeBalmung rolls a 20 (out of 100)."))
    assert chat.raw(FFXIV.format("204A||Random! Ann Lee rolls a 50 (out of 100).")).hp == {"Ann Lee": 3, "Bob Roe": 2}


def test_an_exact_name_beats_a_guess_at_a_longer_one():
    assert Chat("Bobby: hi | Ann: !fight Ann vs Bob | Bob 20 | Ann 50").hp == {"Ann": 3, "Bob": 2}


def test_a_namesake_from_another_realm_is_a_bystander():
    chat = Chat("=Ann-Silver says: !fight Ann vs Bob | =Ann-Gold says: !leave")
    assert chat.rulings == []


def test_sheet_takes_short_keys_and_lists():
    chat = Chat("Ann: !sheet cl=MAGE h=6 allies=Old Tom, Mira")
    assert chat.prompt == "Ann: class=mage hits=6 allies=Old Tom,Mira."
    assert chat("Ann 50 | Bob 20 | Ann: !use nuke").hp == {"Ann": 6, "Bob": 1}


def test_sheet_locks_at_the_first_roll():
    chat = Chat("Ann: !fight Ann vs Bob | Ann: !sheet hits=6 | Bob 20 | Ann: !sheet hits=9")
    assert (chat.hp["Ann"], "lock" in chat.prompt) == (6, True)


def test_players_state_only_their_own_and_their_npcs_sheets():
    chat = Chat("Ann: !as Orc | Ann: !sheet Orc hits=6 | Ann: !sheet Bob hits=1 | Ann: !fight Ann, Orc vs Bob")
    assert chat("Ann: !sheet Bob hits=1").hp == {"Ann": 3, "Orc": 6, "Bob": 3}


def test_a_bad_sheet_is_a_finding():
    chat = Chat("Ann: !sheet hits=50 | Ann: !fight Ann vs Bob", roster="characters.Bob.hits.hits = 20")
    assert (chat.hp, chat.findings) == ({"Ann": 3, "Bob": 20}, [("bad-sheet", "Ann"), ("bad-sheet", "Bob")])


@pytest.mark.parametrize("setup", [{"script": "Val: !iam Irvine"}, {"roster": 'characters.Irvine.player = "Val"'}])
def test_rolls_can_be_a_character_s(setup):
    assert Chat(**setup)("Val 50 | Bob 20").hp == {"Irvine": 3, "Bob": 2}


def test_status_gives_the_standing():
    assert Chat("Ann 50 | Bob 5 | Bob: !status").prompt == "Ann 3/3. Bob 2/3 (defends). Ann, Bob: /roll"


def test_a_player_of_two_fighters_who_acts_before_the_sheets_are_in_is_told_so():
    chat = Chat("Cid: !as Orc | Cid: !fight statdice Dax vs Cid, Orc | Cid: !pass")
    assert "sheets come first" in chat.prompt
