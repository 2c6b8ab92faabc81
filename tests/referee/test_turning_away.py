"""A seat in a fight does not claim the rolls that its fighter aims at someone else, or makes with a crowd."""

from random import Random

import pytest

from companion.referee.state.actions import DuelWith
from tests.chat import Chat
from tests.program import run

OPENING = "/me Ann lunges at Bob. | Ann 80 | +15 | /me Bob parries Ann. | Bob 20"
SEEDS = 60
DESERTED = "Bob 55 | +15 | Cid 20 | +40 | Bob 60 | +15 | Cid 70 | Cid: gtg"
REMATCH = "+60 | Ann 7/20 | Bob 20/20"


def duel():
    return Chat(OPENING, me="Ann").post()


def state(chat):
    """Gives each fight's HP, and whether it is confirmed and running."""
    return [
        ({name: each.hp for name, each in fight.fighters.items()}, fight.confirmed, fight.fight.running)
        for fight in chat.fights
    ]


@pytest.mark.parametrize(
    "script",
    [f"+300 | {OPENING}", f"+1200 | {OPENING}", "+700 | Ann 80 | +15 | Bob 20", "+700 | Bob 20 | +50 | Ann 80"],
)
def test_a_duel_that_was_left_unfinished_does_not_keep_its_fighter_from_the_next(script):
    chat = Chat(f"{DESERTED} | {script}", me="Ann")
    assert state(chat) == [({"Bob": 2, "Cid": 2}, True, True), ({"Ann": 3, "Bob": 2}, False, True)]
    chat.post()("+60 | Ann 75 | +15 | Bob 35")
    assert state(chat) == [({"Bob": 2, "Cid": 2}, True, False), ({"Ann": 3, "Bob": 1}, True, True)]
    assert chat.findings == []


@pytest.mark.parametrize("how", ["Ann: !fight me vs Bob", DuelWith(name="Bob")])
def test_the_owner_can_name_an_opponent_whose_last_duel_has_gone_quiet(how):
    for quiet, fights in ((60, 1), (700, 2)):
        chat = Chat(f"{DESERTED} | +{quiet} | Ann: hi", me="Ann")
        chat(how) if isinstance(how, str) else chat.do(how)
        assert len(chat.fights) == fights


def test_a_stranger_cannot_take_someone_from_a_quiet_duel_by_a_command():
    assert state(duel()("+700 | Cid: !fight me vs Bob")) == [({"Ann": 3, "Bob": 2}, True, True)]


def test_a_slow_answer_goes_to_its_exchange_though_a_passer_by_has_just_rolled():
    assert state(duel()("Ann 70 | +700 | Zed 50 | +15 | Bob 30 | +30 | Zed: hi")) == [
        ({"Ann": 3, "Bob": 1}, True, True)
    ]


def test_a_lone_roll_after_a_lull_waits_as_long_as_its_answer_takes():
    for wait in (30, 500, 800, 1500):
        chat = duel()(f"+700 | Ann 70 | +{wait} | Bob 30 | +30 | Zed: hi")
        assert state(chat) == [({"Ann": 3, "Bob": 1}, True, True)]


def test_a_roll_that_is_aimed_at_an_outsider_decides_nothing():
    chat = duel()("Ann 95 | +300 | /me Cid glares at Bob. | /me Bob swings at Cid. | Bob 30 | +120 | Zed: hi")
    assert [fight.bout.over for fight in chat.table.fights.values()] == [False]
    chat("/me Cid parries Bob. | Cid 60 | +60 | Zed: hi")
    assert (state(chat)[0], chat.findings) == (({"Ann": 3, "Bob": 2}, True, True), [])


def test_a_nod_to_an_onlooker_costs_no_roll():
    chat = duel()("+300 | Cid: go Bob! | /me Bob winks at Cid, and swings. | Bob 30 | +90 | Ann 60")
    assert "Ann 60 vs Bob 30." in chat.pastes[-1]
    assert state(chat("+30 | Cid: hi")) == [({"Ann": 3, "Bob": 1}, True, True)]


@pytest.mark.parametrize("gap", [5, 20, 200])
@pytest.mark.parametrize("after", ["", "Cid 99", "/me Cid waves at Bob. | Cid 99"])
@pytest.mark.parametrize("before", ["Cid 55", "Cid: go Bob!", "Cid: go Bob! | Cid 55", "/me Cid boos Bob. | Cid 88"])
def test_an_onlooker_who_rolls_takes_nothing_from_the_duel(before, after, gap):
    chat = duel()(f"+300 | {before} | +20 | /me Bob winks at Cid, and lunges. | Bob 70")(after)
    chat(f"+{gap} | Ann 30 | +{gap} | Bob 40 | +{gap} | Ann 50 | +30 | Cid: hi")
    assert (state(chat), chat.findings) == ([({"Ann": 2, "Bob": 1}, True, True)], [])


def test_a_fighter_comes_back_from_another_duel_to_the_one_that_it_paused():
    chat = duel()("+300 | /me Cid spits at Bob. | /me Bob attacks Cid. | Bob 40 | /me Cid parries Bob. | Cid 60")
    chat("+15 | Bob 50 | +15 | Cid 10")
    chat("+120 | /me Bob attacks Ann. | Bob 80 | +15 | /me Ann parries Bob. | Ann 60").post()
    assert state(chat) == [({"Ann": 2, "Bob": 2}, True, True), ({"Bob": 2, "Cid": 2}, True, False)]


def test_after_a_lull_the_owners_roll_is_still_for_their_own_duel():
    assert duel()("+660 | Cid 44 | +20 | Ann 30").pastes == []


def test_a_strangers_command_does_not_take_the_owners_opponent():
    chat = Chat(f"{OPENING} | Cid: !fight me vs Bob | +15 | Ann 60 | +15 | Bob 30 | +15 | Cid 99 | +30", me="Ann")
    chat("Ann: ((Ref: Ann 60 vs Bob 30. Bob takes 1, 1/3 left. Ann, Bob: /roll))")
    assert state(chat) == [({"Ann": 3, "Bob": 1}, True, True)]


@pytest.mark.parametrize("call", ["Everyone roll for loot!", "roll for the mount", "giveaway! /roll for 500g"])
def test_rolls_that_answer_a_call_with_a_crowd_are_no_blows(call):
    chat = duel()(f"Cid: {call} | Cid 44 | +5 | Dee 12 | +5 | Bob 99 | +5 | Eve 67 | +5 | Ann 3")
    assert "not counted: Bob 99, Ann 3." in chat.prompt
    assert state(chat("+60 | Cid: hi")) == [({"Ann": 3, "Bob": 2}, True, True)]


def test_a_fighter_who_is_second_to_answer_a_raffle_makes_no_blow():
    chat = duel()("Zed: everyone roll for the raffle! | Zed 40 | +5 | Ann 99 | +5 | Eve 90 | +5 | Bob 5 | +5 | Fay 10")
    chat("+40 | /me Bob lunges at Ann. | Bob 60 | +25 | Ann 30 | +30 | Zed: hi")
    assert state(chat) == [({"Ann": 2, "Bob": 2}, True, True)]


def test_the_owner_is_told_of_group_rolls_that_their_proposal_leaves_out():
    chat = Chat(f"{OPENING} | +60 | Cid 50 | Bob 70 | Ann 15 | Dee 20", me="Ann")
    assert "not counted: Bob 70, Ann 15." in chat.prompt


def test_a_bare_roll_from_long_before_gives_way_to_two_emotes():
    duel = "/me Bob lunges at Ann. | Bob 50 | /me Ann parries Bob. | Ann 20"
    assert Chat(f"Ann 99 | +600 | {duel}", me="Ann").hp == {"Bob": 3, "Ann": 2}
    assert Chat(f"Ann 5 | +30 | {duel}", me="Ann").rulings[0].startswith("Ann 5 vs Bob 50.")


def test_the_named_opponents_evade_outweighs_an_onlookers():
    script = "/me Ann swings at Bob. | Ann 64 | Ann: (+12) | Cid: (evade 90) | Bob: (Evade 45)"
    assert "Ann 64+12 vs Bob 45: hit." in Chat(script, rules="accuracy", me="Ann").pastes[-1]


@pytest.mark.parametrize(
    ("rules", "script"),
    [
        ("deathroll", "Bob 3/4 | Ann 2/3 | Bob 2/2 | Ann 1/2 | +60 | Dee 4/5 | Ann 4/4 | +30 | Eve 5/9 | Gus 3/5"),
        ("crits-and-counters", "Ann 16/20 | Bob 3/20 | Ann 19/20 | Bob 1/20 | Bob 2/20 | Ann 18/20 | " + REMATCH),
    ],
)
def test_whoever_fell_in_an_adventure_can_roll_again_without_harm(tmp_path, rules, script):
    chat = Chat(f"Ann: !adventure | {script}", rules=rules)
    (log := tmp_path / "WoWChatLog.txt").write_bytes(chat.log)
    audit = run("audit", log, "--rules", rules)
    assert (len(chat.table.fights), "Traceback" in audit.stderr, "wins" in audit.stdout) == (1, False, True)


def test_only_a_real_host_says_what_wins_a_board_that_another_has_called():
    rolls = "Ann: roll for [Sword] | Bob 90 | Dee 10 | Eve 50"
    assert "Bob wins" in Chat(f"Cid: !board lowest | {rolls}", rules="highest", me="Max").pastes[-1]
    assert "Dee wins" in Chat(f"Ann: !board lowest | {rolls}", rules="highest", me="Max").pastes[-1]
    assert "Dee wins" in Chat(f"Max: !board lowest | {rolls}", rules="highest", me="Max").pastes[-1]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whatever_onlookers_say_and_roll_an_accepted_duel_keeps_every_roll(seed):
    """No onlooker both emotes at a fighter and rolls, since after five quiet minutes that is a challenge."""
    chance, plain, busy = Random(seed), [], []
    for _ in range(chance.randint(2, 5)):
        for fighter in chance.sample(["Ann", "Bob"], 2):
            onlooker, roll = chance.choice(["Cid", "Dee"]), f"{fighter} {chance.randint(11, 89)}"
            aside = [f"{onlooker}: go {fighter}!", f"/me Cid boos {fighter}.", "Dee 50"]
            emotes = [f"/me {fighter} winks at {onlooker}, and lunges.", f"/me {fighter} lunges."]
            lines = [*chance.sample(aside, chance.randint(0, 3)), *chance.sample(emotes, chance.randint(0, 1)), roll]
            busy += [f"+{chance.choice([11, 30, 90, 150])} | {line}" for line in lines]
            plain.append(roll)
    played = [Chat(f"Ann: !fight Ann vs Bob | {OPENING}", me="Ann")(" | ".join(each)) for each in (plain, busy)]
    ours = [chat("+30 | Zed: hi").fights[0] for chat in played]
    assert [ruling.plain for ruling in ours[1].rulings] == [ruling.plain for ruling in ours[0].rulings]
