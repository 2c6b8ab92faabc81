import pytest

from tests.chat import Chat

CLASSES = """
characters.Ann.hits = { class = "mage", allies = ["Old Tom", "Mira"] }
characters.Bob.hits = { class = "fighter" }
characters.Cid.hits = { class = "rogue" }
characters.Dee.hits = { class = "healer" }
characters.Troll.hits = { hits = 9, allies = ["Wolf"] }
"""
BOB_FALLS = "Ann 95 | Bob 20 | Ann 60 | Bob 20"


def fight(script, sides="Ann vs Bob", by="Ann"):
    return Chat(f"{by}: !fight {sides}\n{script}", roster=CLASSES)


@pytest.mark.parametrize(
    ("ann", "bob", "hp"),
    [(50, 49, (3, 2)), (49, 50, (2, 3)), (89, 11, (3, 2)), (90, 11, (3, 1)), (99, 100, (1, 3)), (95, 95, (3, 3))],
)
def test_higher_roll_deals_one_hit_or_two_on_a_critical(ann, bob, hp):
    assert tuple(fight(f"Ann {ann} | Bob {bob}").hp.values()) == hp


def test_ruling_shows_its_arithmetic_and_the_next_prompt():
    assert (
        fight("Ann 94 | Bob 41").pastes[-1]
        == "((Ref: Ann 94 vs Bob 41. Critical! Bob takes 2, 1/3 left. HP: Ann 3/3 vs Bob 1/3. Ann, Bob: /roll))"
    )


def test_hits_never_go_below_zero():
    chat = fight("Ann 95 | Bob 20 | Ann 95 | Bob 20")
    assert (chat.hp, chat.winners) == ({"Ann": 3, "Bob": 0}, ["Ann"])


def test_fumble_only_defends_for_one_round():
    assert fight("Ann 10 | Bob 50 | Ann 99 | Bob 50").hp == {"Ann": 2, "Bob": 3}
    assert fight("Ann 10 | Bob 50 | Ann 99 | Bob 50 | Ann 60 | Bob 50").hp == {"Ann": 2, "Bob": 2}
    assert fight("Ann 11 | Bob 50 | Ann 60 | Bob 50").hp == {"Ann": 2, "Bob": 2}


def test_winning_with_a_fumble_still_hits_and_still_disarms():
    assert fight("Ann 9 | Bob 3 | Ann 80 | Bob 50").hp == {"Ann": 3, "Bob": 2}


def test_an_ability_does_not_arm_a_fumbler():
    assert fight("Ann 5 | Bob 50 | Ann 80 | Bob 50 | Ann: !use nuke").hp["Bob"] == 3


def test_outnumbered_boss_rolls_once_for_each_opponent_in_listed_order():
    chat = fight("", "Ann, Bob, Cid vs Troll")
    assert chat.prompt.endswith("Ann, Bob, Cid, Troll x3 (vs Ann, Bob, Cid): /roll")
    assert chat("Troll 20 | Troll 70 | Troll 95 | Cid 50 | Bob 50 | Ann 50").hp == {
        "Ann": 3,
        "Bob": 2,
        "Cid": 1,
        "Troll": 8,
    }


def test_larger_side_is_dealt_out_over_the_smaller():
    assert (
        "Ann, Bob (vs Troll), Cid, Dee x2 (vs Ann, Cid), Troll: /roll"
        in fight("", "Ann, Bob, Cid vs Dee, Troll").prompt
    )


def test_attack_pins_a_pairing_and_leaves_nobody_idle():
    assert fight("Ann: !attack dee", "Ann, Bob vs Cid, Dee").prompt.endswith(
        "Ann (vs Dee), Bob (vs Cid), Cid, Dee: /roll"
    )


def test_a_pin_after_the_first_roll_waits_for_the_next_round():
    chat = fight("Ann 20 | Ann: !attack Dee | Cid 50", "Ann, Bob vs Cid, Dee")
    assert chat.rulings == ["Ann 20 vs Cid 50. Ann takes 1, 2/3 left."]
    assert chat("Bob 50 | Dee 50").prompt.startswith("Ann (vs Dee)")


def test_a_fallen_fighter_finishes_the_round_and_the_whole_side_wins():
    chat = fight("Ann 95 | Bob 20 | Cid 50 | Bob 50 | Ann 95 | Bob 20", "Ann, Cid vs Bob")
    assert (chat.hp["Bob"], chat.winners) == (0, [])
    assert (chat("Cid 20 | Bob 95").hp["Cid"], chat.winners) == (1, ["Ann", "Cid"])


def test_both_sides_down_is_a_draw():
    chat = fight(
        "Max: !set Ann hp=1 | Max: !set Bob hp=1 | Max: !set Cid hp=1 | Max: !set Dee hp=1", "Ann, Cid vs Bob", "Max"
    )
    assert chat("Bob 20 | Ann 50 | Max: !set Ann hp=0 | Bob 50 | Cid 20").winners == []
    assert "draw" in chat.rulings[-1]


def test_a_round_of_several_exchanges_is_pasted_as_one_summary():
    chat = fight("", "Ann, Cid vs Bob")("Ann 50 | Bob 20")
    assert (len(chat.announced), chat.pastes) == (1, [])
    (summary,) = chat("Cid 5 | Bob 60").pastes
    assert "Round 1. Ann 50 vs Bob 20: Bob -1. Cid 5 vs Bob 60: Cid -1." in summary
    assert "HP: Ann 3/3, Cid 2/3 (defends) vs Bob 2/3." in summary


@pytest.mark.parametrize(("who", "ability"), [("Ann", "nuke"), ("Cid", "backstab")])
@pytest.mark.parametrize(("roll", "hits"), [(50, 2), (90, 3)])
def test_nuke_and_backstab_add_a_hit_and_replace_the_ruling(who, ability, roll, hits):
    chat = fight(f"{who} {roll} | Troll 20 | {who}: !use {ability}", f"{who} vs Troll")
    (ruling,) = chat.fights[0].rulings
    assert (ruling.damage, ruling.line, chat.hp["Troll"]) == (hits, 4, 9 - hits)


def test_parry_cancels_a_critical_nuke():
    assert fight("Ann 95 | Bob 20 | Ann: !use nuke | Bob: !use parry").hp == {"Ann": 3, "Bob": 3}


def test_an_ability_with_no_exchange_waits_for_the_next():
    assert fight("Ann: !use nuke | Ann 20 | Bob 50 | Ann 50 | Bob 20").hp == {"Ann": 2, "Bob": 1}


def test_an_ability_reaches_back_until_its_user_rolls_again():
    assert fight("Ann 50 | Bob 20 | Bob 30 | Ann: !use nuke").hp["Bob"] == 1
    assert fight("Ann 50 | Bob 20 | Ann 30 | Ann: !use nuke").hp["Bob"] == 2


def test_an_ability_reaches_back_until_a_later_exchange_is_ruled():
    chat = fight(
        "Ann 50 | Cid 50 | Troll 20 | Troll 50 | Troll 50 | Troll 50 | Cid 50 | Ann: !use nuke", "Ann, Cid vs Troll"
    )
    assert chat.hp["Troll"] == 8


def test_an_ability_can_name_its_opponent():
    assert fight("Bob 20 | Bob 20 | Ann 95 | Cid 50 | Bob: !use parry Ann", "Ann, Cid vs Bob").hp["Bob"] == 2


def test_one_ability_in_a_fight_and_only_the_class_s_own():
    chat = fight(
        "Ann 50 | Troll 20 | Ann: !use nuke | Ann 50 | Troll 20 | Ann: !use nuke | Ann: !use parry", "Ann vs Troll"
    )
    chat("Troll: !use nuke")
    assert chat.hp["Troll"] == 6
    assert chat.findings == [("illegal-action", "Ann")] * 2 + [("illegal-action", "Troll")]


def test_a_last_parry_is_offered_and_reopens_the_fight():
    chat = fight(BOB_FALLS)
    assert chat.rulings[-1].endswith("Ann wins! Bob may still !use parry.")
    assert (chat("+100 | Bob: !use parry").hp["Bob"], chat.winners) == (1, [])
    assert chat("Ann 20 | Bob 50").hp["Ann"] == 2


@pytest.mark.parametrize("meanwhile", ["+121", "Ann: !fight Ann vs Cid"])
def test_a_last_parry_lapses(meanwhile):
    assert fight(f"{BOB_FALLS} | {meanwhile} | Bob: !use parry").fights[0].winners == ["Ann"]


def test_heal_restores_a_fallen_friend_and_leaves_the_winners():
    chat = fight("Ann 95 | Dee 20 | Ann 95 | Dee 20 | Dee: !use heal Dee | Dee: !use heal Dee", "Ann vs Dee")
    assert (chat.hp["Dee"], chat.winners, chat.findings) == (1, ["Ann"], [("illegal-action", "Dee")])


def test_heal_waits_for_the_end_and_stops_at_the_maximum():
    chat = fight("Ann 50 | Dee 20 | Dee: !use heal Dee", "Ann vs Dee")
    assert chat.hp["Dee"] == 2
    assert chat("Ann 20 | Dee 95 | Ann 20 | Dee 95").hp["Dee"] == 3
    assert fight("Ann 20 | Dee 95 | Ann 20 | Dee 95 | Dee: !use heal Dee", "Ann vs Dee").hp["Dee"] == 3


def test_hits_carry_over_only_in_an_adventure():
    hurt_and_won = f"Max: !fight Ann vs Bob | Ann 20 | Bob 50 | {BOB_FALLS}"
    assert Chat(f"{hurt_and_won} | Max: !fight Ann vs Cid").hp["Ann"] == 3
    chat = Chat(f"Max: !adventure | {hurt_and_won} | Max: !fight Ann, Bob vs Cid")
    assert (chat.hp, chat.prompt) == (
        {"Ann": 2, "Bob": 0, "Cid": 3},
        "Ann, Bob vs Cid. Ann starts on 2/3. Bob starts on 0/3. Ann, Cid: /roll",
    )
    assert chat("Max: !end | Max: !adventure end | Max: !fight Ann vs Bob").hp == {"Ann": 3, "Bob": 3}


def test_a_stranger_s_adventure_touches_no_fight():
    chat = Chat(f"Zed: !adventure | Ann: !fight Ann vs Bob | Ann 20 | Bob 50 | {BOB_FALLS} | Ann: !fight Ann vs Cid")
    assert chat.hp["Ann"] == 3


@pytest.mark.parametrize(
    ("answer", "hp"),
    [
        ("Max: !allow | Ann 80", (3, 2)),
        ("Max: !allow 95", (3, 1)),
        ("Max: !allow 11 Bob", (3, 2)),
        ("Max: !allow Bob | Bob 99", (1, 3)),
        ("Max: !allow story", (2, 3)),
    ],
)
def test_a_host_decides_what_an_ally_does(answer, hp):
    chat = fight(f"Ann 20 | Bob 50 | Ann: !ally old tom | {answer}", by="Max")
    assert tuple(chat.hp.values()) == hp
    assert "Ann calls on Old Tom." in chat.rulings
    assert chat("Ann: !ally Old Tom").findings == [("override", "Max"), ("illegal-action", "Ann")]


def test_a_denied_ally_is_not_spent_and_an_unlisted_one_is_refused():
    chat = fight("Ann 20 | Bob 50 | Ann: !ally Mira | Max: !deny | Ann: !ally Mira | Max: !allow 60", by="Max")
    assert chat.hp == {"Ann": 3, "Bob": 2}
    assert chat("Ann: !ally Zed").findings[-1] == ("illegal-action", "Ann")


def test_an_ally_comes_once_in_an_adventure_and_npcs_have_them_too():
    chat = Chat(
        "Max: !adventure | Max: !as Troll | Max: !fight Ann vs Troll | Ann 50 | Max 20",
        roster=f"hosts = ['Max']{CLASSES}",
    )
    assert chat("Max: !ally Wolf | Max: !allow 60").hp == {"Ann": 2, "Troll": 9}
    assert chat("Max: !end | Max: !fight Ann vs Troll | Max: !ally Wolf").findings[-1] == ("illegal-action", "Troll")


def test_hits_is_for_two_sides():
    chat = Chat("Ann: !fight Ann vs Bob vs Cid")
    assert (chat.fights, chat.prompt) == ([], "Ann: hits is for two sides.")


def test_abilities_and_targets_work_in_brackets():
    assert fight("Ann 50 | Bob 20 | Ann: Burn! (nuke)").hp["Bob"] == 1
    assert fight("Ann 50 | Bob 20 | Bob: [parry]").hp["Bob"] == 3
    assert "Ann (vs Dee)" in fight("Ann: (Dee)", "Ann, Bob vs Cid, Dee").prompt


def test_the_referee_says_when_pairings_change():
    assert "New pairings: Ann vs Dee, Bob vs Cid." in fight("Ann: !attack Dee", "Ann, Bob vs Cid, Dee").pastes[-1]
    chat = fight("Max: !set Cid hp=1 | Ann 50 | Cid 20 | Bob 50 | Dee 50", "Ann, Bob vs Cid, Dee", by="Max")
    assert "New pairings: Ann vs Dee." in " ".join(chat.pastes)
    assert "pairings" not in " ".join(chat.post()("Ann 50 | Bob 50 | Dee 50 | Dee 50").pastes)


def test_a_player_who_takes_a_boss_s_hits_is_noted():
    assert Chat("Ann: !sheet hits=12 | Ann 50 | Bob 60").findings == [("bad-sheet", "Ann")]
    assert Chat("Max: !as Ogre | Max: !sheet Ogre hits=12 | Max: !fight Ann vs Ogre").findings == []


def test_an_ally_called_between_fights_is_spent_and_an_ability_is_not_carried_over():
    chat = Chat("Max: !adventure | Ann: !ally Mira | Max: !allow story", roster=f"hosts = ['Max']{CLASSES}")
    chat("Max: !fight Ann vs Cid | Ann 50 | Cid 20 | Ann: !use nuke | Ann: !ally Mira")
    assert chat.findings[-1] == ("illegal-action", "Ann")
    assert chat("Max: !end | Max: !fight Ann vs Bob | Ann 50 | Bob 20 | Ann: !use nuke").hp["Bob"] == 1


def test_a_signed_result_heals_after_the_fight():
    chat = Chat("Ann: !sheet class=healer | Ann 95 | Bob 20 | Ann 95 | Bob 20 | Ann: (+1 Bob)")
    assert (chat.hp["Bob"], chat.winners, chat.findings) == (1, ["Ann"], [])
