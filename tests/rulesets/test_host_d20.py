"""Under `host-d20` players do more than hit, and everyone who was called gets their roll."""

import pytest

from tests.chat import Chat

HURT = "Max: !fight Ann, Bob vs Troll | Max: !set Troll hp=2 | Max: !defend 12 | Ann 3/20 | Bob 15/20 | Max: !attack 10"


def event(script):
    return Chat(f"Max: !as Troll | {script}", "host-d20", "hosts = ['Max']")


@pytest.mark.parametrize(
    "script",
    [
        "Bob: (heal Ann) | Ann 15/20 | Bob 18/20",
        "Ann 15/20 | Bob: (heal Ann) | Bob 18/20",
        "Ann 15/20 | Bob 18/20 | Bob: (heal Ann)",
        "Bob: (attack Troll) | Ann 15/20 | Bob: (heal Ann) | Bob 18/20",
    ],
)
def test_a_healer_gets_their_roll_after_the_last_foe_falls(script):
    chat = event(f"{HURT} | {script}")
    assert (chat.hp["Ann"], chat.winners, [kind for kind, _ in chat.findings]) == (10, ["Ann", "Bob"], ["override"])


@pytest.mark.parametrize("then", ["Bob 18/20", "Bob: !pass", "Max: !next", "Max: !defend", "Max: !end"])
def test_the_win_is_told_whatever_ends_the_wait(then):
    chat = event(f"{HURT} | Ann 15/20")
    assert "can still roll" in chat.rulings[-1]
    assert (chat.winners, chat(then).winners) == ([], ["Ann", "Bob"])
    assert "Troll" in " ".join(chat.pastes) and "win" in chat.pastes[-1]


def test_with_nobody_hurt_the_fight_ends_at_once():
    chat = event("Max: !fight Ann, Bob vs Troll | Max: !set Troll hp=2 | Max: !attack 10 | Ann 15/20")
    assert chat.winners == ["Ann", "Bob"]


def test_a_guard_takes_a_friends_damage_for_one_round():
    chat = event("Max: !attack Troll | Bob 2/20 | Ann: (guard Bob) | Ann 15/20 | Max: !defend | Bob 2/20 | Ann 15/20")
    assert chat.hp == {"Troll": 10, "Bob": 10, "Ann": 8}
    assert chat("Max: !attack | Ann 2/20 | Bob 2/20 | Max: !defend | Bob 2/20").hp["Bob"] == 8


def test_the_ruling_says_whose_blow_a_guard_has_taken_and_the_summary_who_fell():
    chat = event("Max: !attack Troll | Bob 2/20 | Ann: (guard Bob) | Ann 15/20 | Max: !defend damage=10")
    assert "Ann takes the blow for Bob. Ann takes 10" in chat("Ann 15/20 | Bob 2/20").rulings[-1]
    assert "Ann 15: no effect. Bob 2: guarded, Ann -10. Down: Ann." in chat.pastes[-1]


def test_a_roll_can_be_declared_for_a_friend_who_joined_after_it():
    chat = event("Max: !attack Troll | Ann 15/20 | Bob 2/20 | Ann: (guard Bob)")
    assert chat.hp["Troll"] == 10
    assert chat("Max: !defend | Bob 2/20 | Ann 15/20").hp == {"Troll": 10, "Ann": 8, "Bob": 10}


def test_a_plain_round_of_eight_against_four_foes_is_one_paste():
    party = ["Aldric", "Brannoc", "Dara", "Fizzwick", "Joren", "Mira", "Sylwen", "Thokk"]
    ghouls = "Ghoul 1, Ghoul 2, Ghoul 3, Ghoul 4"
    chat = event(f"Max: !as {ghouls} | Max: !fight {', '.join(party)} vs {ghouls}")
    for call in ("!defend 12", "!attack Ghoul 1", "!defend 9"):
        rolls = " | ".join(f"{name} {5 + 2 * place}/20" for place, name in enumerate(party))
        assert len(chat.post()(f"Max: {call}").post()(rolls).pastes) == 1


def test_a_round_does_not_wait_for_someone_who_is_raised_in_it():
    chat = event("Max: !fight Ann, Bob vs Troll | Max: !set Ann hp=0 | Max: !attack | Bob: (heal Ann) | Bob 15/20")
    assert (chat.hp["Ann"], chat.fight.wait.awaited()) == (2, [])


def test_a_check_asks_for_its_skill_and_says_who_was_critical():
    chat = event("Max: !fight Ann, Bob vs Troll | Max: !check stealth 12")
    assert "/roll 20 (stealth)" in chat.prompt
    assert "Ann 20 (critical), Bob 12: Success." in chat("Ann 20/20 | Bob 12/20").pastes[-1]


def test_the_summary_of_two_kinds_of_roll_keeps_them_apart():
    chat = event("Max: !fight Ann, Bob vs Troll | Max: Two rolls each: one to dodge, one to attack. DC 12")
    told = chat("Ann 15/20 | Bob 3/20 | Ann 4/20 | Bob 16/20").pastes[-1]
    assert "Defend. Ann 15: no effect. Bob 3: takes 2. Attack. Ann 4: no effect. Bob 16: Troll -2." in told


RATS = "Max: !as Rat, Bat, Cat | Max: !fight Ann, Bob vs Rat, Bat, Cat | Max: !set Rat hp=2 | Max: !attack"


@pytest.mark.parametrize("script", ["Bob: (Rat) | Ann: (Rat) | Ann 15/20", "Ann: (Rat) | Ann 15/20 | Bob: (Rat)"])
def test_a_blow_at_a_foe_who_has_fallen_is_still_a_blow(script):
    assert event(f"{RATS} | {script} | Bob 15/20 | Bob: (Bat)").hp["Bat"] == 8


def test_a_hit_that_never_had_a_target_is_in_the_last_summary():
    chat = event(f"{RATS} | Max: !set Bat hp=2 | Bob 15/20 | Max: !set Cat hp=0 | Max: !set Bat hp=0 | Ann 15/20")
    assert "Bob 15: no foe left." in " ".join(chat.pastes)


@pytest.mark.parametrize(("call", "dc"), [("Roll to attack again", 14), ("Roll to attack", 11)])
def test_a_call_to_roll_again_has_the_last_ones_dc(call, dc):
    chat = event("Max: !fight Ann vs Troll | Max: Roll to attack, DC 14 | Ann 3/20 | Max: !defend 9 | Ann 15/20")
    assert f"Ann 12 vs {dc}." in chat(f"Max: {call} | Ann 12/20").rulings[-1]


def test_aid_adds_to_a_friends_next_roll_even_if_it_is_declared_after_the_roll():
    chat = event("Max: !attack Troll | Bob 2/20 | Ann 15/20 | Ann: (bless Bob) | Max: !attack | Bob 9/20")
    assert chat.rulings[-1] == "Bob 9+2=11 vs 11. Troll takes 2, 8/10 left."


def test_a_stunt_is_ruled_and_its_effect_is_left_to_the_host():
    chat = event("Max: !attack Troll | Ann: (stunt Troll) | Ann 15/20")
    assert (chat.rulings[-1], chat.hp["Troll"]) == ("Ann (stunt) 15 vs 11. Stunt succeeds.", 10)


def test_a_check_needs_no_foe_and_adds_the_skill_that_is_called():
    chat = event("Ann: !sheet skills.Perception=3 | Max: !check")
    chat("Max: Perception rolls please, 15 to pass | Ann 12/20")
    assert chat.rulings[-1] == "Ann 12+3=15 vs 15. Success."
    assert chat("Max: !check Perception 14 | Ann 12/20").rulings[-1] == "Ann 12+3=15 vs 14. Success."
    assert list(chat.hp) == ["Ann"]
    assert chat("Max: !check 15 | Ann 12/20").rulings[-1] == "Ann 12 vs 15. Failure."


def test_criticals_are_counted_and_the_summary_names_them():
    chat = event("Max: !fight Ann, Bob vs Troll | Max: !attack | Ann 20/20")("Bob 19/20")
    assert "Ann 20 (critical): Troll -4. Bob 19: Troll -2." in chat.pastes[-1]
    assert [chat.fights[0].fighters[name].crits for name in ("Ann", "Bob")] == [1, 0]


def test_a_summary_groups_those_who_take_the_same():
    chat = event("Max: !fight Ann, Bob vs Troll | Max: !defend | Ann 2/20")("Bob 3/20")
    assert "Ann 2, Bob 3: takes 2." in chat.pastes[-1]


def test_whoever_was_called_has_their_roll_answered_after_the_last_blow():
    chat = Chat("Max: !fight host-d20 Ann, Bob vs Troll | Max: !set Troll hp=2 | Max: !attack Troll 10", me="Max")
    assert chat("Ann 15/20 | Bob 70").table.seen_rolls[-1].fight is None  # This one is for loot.
    assert (chat("Bob 12/20").prompt, chat.pastes) == ("Bob 12: no foe left.", [])
    assert (chat.winners, chat.findings) == (["Ann", "Bob"], [("override", "Max")])
    assert [chat(roll).table.seen_rolls[-1].fight for roll in ("Bob 3/20", "Ann 4/20")] == [None, None]
