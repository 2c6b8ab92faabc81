import pytest

from parsers.errors import BadInput
from tests.chat import Chat


def event(script, roster=""):
    return Chat(script, "check", roster)


@pytest.mark.parametrize(
    ("rolled", "dealt", "cost"), [(1, 0, 2), (2, 0, 1), (10, 0, 1), (11, 1, 0), (19, 1, 0), (20, 2, 0)]
)
def test_the_bands(rolled, dealt, cost):
    chat = event(
        f"Max: !attack Troll | Ann {rolled}/20 | Max: !defend | Ann {rolled}/20", "characters.Troll.check.hp = 9"
    )
    assert chat.hp == {"Troll": 9 - dealt, "Ann": 5 - cost}


def test_a_called_number_moves_the_line_and_a_bonus_counts_but_not_for_a_1_or_a_20():
    roster = "characters.Ann.check.bonus = 3\ncharacters.Bob.check.bonus = 20"
    chat = event("Max: !check 21 | Ann 18/20 | Bob 1/20 | Cid 20/20 | Dan 19/20", roster)
    assert chat.pastes[-1] == (
        "((Ref: Check, 21 or more. Critical: Cid 20. Success: Ann 18+3=21. Failure: Dan 19. Fumble: Bob 1+20=21. "
        "HP: Ann 5/5, Bob 5/5, Cid 5/5, Dan 5/5.))"
    )


def test_the_host_sees_who_has_not_rolled_and_gets_one_line():
    chat = event("Max: !check | Ann 5/20 | Bob 5/20 | Cid 5/20")("Max: !defend 12")("Ann 12/20 | Bob 3/20")
    assert (chat.prompt, chat.pastes) == ("Cid: /roll 20", [])
    assert chat("Max: !next").pastes == [
        "((Ref: Defend, 12 or more. Success: Ann 12. Failure: Bob 3. HP: Ann 5/5, Bob 4/5, Cid 5/5.))"
    ]


def test_a_new_call_sums_up_a_round_that_was_left_open():
    chat = event("Max: !check | Ann 5/20 | Bob 5/20 | Max: !check 9 | Ann 9/20")("Max: !check 4")
    assert chat.pastes == [
        "((Ref: Check, 9 or more. Success: Ann 9. Check, 4 or more. HP: Ann 5/5, Bob 5/5. Ann, Bob: /roll 20))"
    ]


def test_the_first_roll_stands_and_other_dice_between_rounds_are_nobodys_business():
    chat = event("Max: !defend | Ann 2/20 | Ann 19/20 | Ann 50 | Bob 50 | Max 3/20")
    assert (chat.hp, chat.findings) == ({"Ann": 4}, [("extra-roll", "Ann")])


def test_only_the_host_calls():
    chat = event("Max: !defend | Ann 12/20 | Ann: !defend | Bob 2/20")
    assert (len(chat.fights), chat.hp) == (1, {"Ann": 5, "Bob": 4})
    assert not event("Ann: !check 12", "hosts = ['Max']").fights


def test_under_other_rules_only_a_known_host_can_call():
    assert not Chat("Max: !check 12").fights
    assert Chat("Max: !check 12", roster="hosts = ['Max']").fights[0].rules == "check"


def test_an_npcs_hp_is_never_assumed():
    assert event("Max: !attack Troll | Ann 20/20").rulings[-1] == "Ann 20: critical. Troll -2, has taken 2."


def test_a_declared_fight_ends_when_a_side_is_down():
    chat = event("Max: !fight Ann vs Troll | Max: !sheet Troll hp=2 | Max: !attack | Ann 20/20")
    assert chat.winners == ["Ann"]


def test_a_roll_can_be_undone():
    assert event("Max: !defend | Ann 1/20 | Max: !undo | Ann 15/20").hp == {"Ann": 5}


def test_an_event_with_nobody_in_it_obeys_its_host():
    chat = event("Max: !check | Max: !next | Max: !status | Max: !end | Max: !resume | Max: !undo")
    assert chat.rulings == ["Check, 11 or more. Everyone: /roll 20", "The event is over."]


def test_the_end_sums_up_a_round_that_was_left_open():
    chat = event("Max: !check | Ann 5/20 | Bob 5/20 | Max: !defend | Ann 2/20")("Max: !end")
    assert chat.pastes == ["((Ref: Defend, 11 or more. Failure: Ann 2. Now Ann 4/5. The event is over.))"]


LAIR = 'characters.Dragon.check.hp = 9\ncharacters.Whelp.check = { hp = 3, marker = "skull" }'
BOB_IS_HURT = "Max: !defend | Ann 15/20 | Bob 1/20 | Max: !attack Whelp | Max: !attack Dragon"


@pytest.mark.parametrize("order", ["Ann: {} | Ann 15/20", "Ann 15/20 | Ann: {}"])
@pytest.mark.parametrize(
    ("said", "hp"),
    [
        ("I stab it. (Whelp)", (9, 2, 3)),
        ("!attack Whelp", (9, 2, 3)),
        ("{skull} dies", (9, 2, 3)),
        ("(heal Bob)", (9, 3, 4)),
        ("!heal Bob", (9, 3, 4)),
        ("!use heal Bob", (9, 3, 4)),
        ("I stab the whelp", (8, 3, 3)),
        ("(Bob)", (8, 3, 3)),
    ],
)
def test_a_player_picks_a_target_or_heals_before_or_after_the_roll(order, said, hp):
    chat = event(f"{BOB_IS_HURT} | {order.format(said)}", LAIR)
    assert ((chat.hp["Dragon"], chat.hp["Whelp"], chat.hp["Bob"]), chat.findings) == (hp, [])


@pytest.mark.parametrize(("said", "hp"), [("(-1 Whelp)", (9, 2, 3)), ("(+1 Bob)", (9, 3, 4))])
def test_a_signed_result_names_the_target(said, hp):
    chat = event(f"{BOB_IS_HURT} | Ann 15/20 | Ann: {said}", LAIR)
    assert ((chat.hp["Dragon"], chat.hp["Whelp"], chat.hp["Bob"]), chat.findings) == (hp, [])


def test_the_summary_says_who_did_something_else_and_a_choice_lasts_one_round():
    chat = event(f"{BOB_IS_HURT} | Ann: (heal Bob) | Ann 20/20 | Bob: (Whelp) | Bob 12/20", LAIR)
    assert chat.pastes[-1] == (
        "((Ref: Attack on Dragon, 11 or more. Critical: Ann 20 (healing Bob). Success: Bob 12 (on Whelp). "
        "HP: Ann 5/5, Bob 5/5 vs Whelp 2/3 (skull), Dragon 9/9.))"
    )
    assert chat("Max: !attack Dragon | Ann 15/20 | Bob 15/20").hp["Dragon"] == 7


def test_a_passer_by_is_not_in_a_fight_whose_sides_were_named():
    assert "Zed" not in event("Max: !fight Ann vs Dragon | Max: !attack | Zed 20/20", LAIR).hp


def test_a_host_puts_a_passer_by_out_in_one_step():
    chat = Chat("Max: !check | Ann 15/20 | Zed 20/20 | Max: !leave Zed", "check")
    assert "Zed 20" not in chat.pastes[-1]
    chat.post()
    assert chat("Max: !defend | Zed 3/20 | Ann 15/20").pastes[-1].endswith("Success: Ann 15. HP: Ann 5/5.))")


def test_a_passer_by_who_is_put_out_at_once_takes_their_blow_with_them():
    chat = event("Max: !attack Troll | Ann 15/20 | Zed 20/20 | Max: !leave Zed")
    assert (chat.damage, chat.pastes[-1].count("Zed leaves")) == ([1], 1)
    assert chat("Max: !undo").damage == [1, 2]


@pytest.mark.parametrize("then", ["Zed: !leave", "Max: !attack Troll | Max: !leave Zed"])
def test_any_other_leaver_leaves_their_blow(then):
    assert event(f"Max: !attack Troll | Ann 15/20 | Zed 20/20 | {then}").damage == [1, 2]


def test_no_round_waits_for_a_latecomer_who_answered_once_and_then_missed_a_call():
    chat = event(
        "Max: !check | Ann 15/20 | Max: !check | Ann 15/20 | Zed 20/20 | Max: !check | Ann 15/20 | Max: !defend"
    )
    assert "Zed" not in chat.prompt
    assert chat("Ann 15/20").pastes == ["((Ref: Defend, 11 or more. Success: Ann 15. HP: Ann 5/5, Zed 5/5.))"]
    assert chat("Zed 3/20").hp["Zed"] == 4
    assert "Zed" in chat("Max: !defend").prompt


@pytest.mark.parametrize("target", ["Troll", "Whelp"])
def test_a_newcomers_attack_is_no_call_of_their_own(target):
    chat = event(f"Max: !attack Troll | Ann: !attack {target} | Ann 15/20 | Bob 15/20")
    assert [list(fight.fighters) for fight in chat.fights] == [["Troll", "Ann", "Bob"]]


def test_a_users_own_sentences_for_check_are_used(home):
    (home / "wording.toml").write_text(
        '[check]\ncalled_attack = "Hit {name} on {needed}!"\nanswer = "{name} gets {roll}, a {outcome}."\n'
        'success = "hit"\ntakes = "{name} loses {damage}."\nhealed = "{name} mends {amount}."\nleft = "So {health}."\n'
        'band = "{names}: {outcome}."\nroll_to_heal = "{name} {roll} for {target}"\neveryone = "All: {roll}"\n'
    )
    chat = event("Max: !attack Troll | Ann 15/20 | Bob 12/20 | Bob: (heal Ann)")
    assert chat.rulings == [
        "Hit Troll on 11! All: /roll 20",
        "Ann gets 15, a hit. Troll loses 1.",
        "Bob gets 12, a hit. Ann mends 1.",
    ]
    assert "Hit Troll on 11! Ann 15, Bob 12 for Ann: Hit." in chat.pastes[-1]


def test_the_top_face_of_a_house_die_is_the_critical(home):
    (home / "small.toml").write_text('extends = "check"\nrules = { die = 6, success = 4, hp = 2 }')
    chat = Chat("Max: !attack Troll | Ann 6/6 | Bob 4/6 | Cid 3/6 | Dan 20/20", str(home / "small.toml"))
    assert (chat.damage, chat.hp) == ([2, 1], {"Troll": None, "Ann": 2, "Bob": 2, "Cid": 2})


@pytest.mark.parametrize(
    "line", ["die = 1", "hp = 0", "hp = 100000", "success = 0", "fumble_costs = -1", 'die = "big"']
)
def test_a_house_rule_that_could_not_be_played_is_refused(home, line):
    (home / "odd.toml").write_text(f'extends = "check"\n[rules]\n{line}')
    with pytest.raises(BadInput, match=r"odd.toml: (line 3: )?\[rules\]: .*(must be|below 0)"):
        Chat(rules=str(home / "odd.toml"))


def test_a_roll_at_a_fallen_npc_goes_to_no_other_and_a_raised_friend_waits_for_the_next_call():
    chat = event(f"{BOB_IS_HURT} | Max: !set Bob hp=0 | Max: !set Whelp hp=1 | Max: !attack Whelp", LAIR)
    chat("Cid 15/20 | Dan 15/20 | Ann: (heal Bob) | Ann 15/20")
    assert (chat.hp["Dragon"], chat.hp["Bob"], chat.fight.wait.awaited()) == (9, 1, [])
    assert "Bob" in chat("Max: !defend").prompt


def test_a_file_of_ones_own_cannot_take_its_name(home):
    (home / "rules").mkdir()
    (home / "rules/check.toml").write_text('[action.attack]\nroll = "d6"')
    assert event("Max: !defend | Ann 2/20").hp == {"Ann": 4}


def test_a_newcomer_can_say_what_their_first_roll_is_for_before_they_make_it():
    chat = event(f"{BOB_IS_HURT} | Cid: (heal Bob) | Cid 15/20", LAIR)
    assert (chat.hp["Dragon"], chat.hp["Bob"]) == (9, 4)


def test_a_call_in_plain_words_brings_in_the_foe_that_it_needs():
    chat = Chat("Max: Roll to attack the Bog Hag, you need 11 | Ann 15/20", "check", me="Max")
    assert [(each.name, each.lost) for each in chat.fight.bout.fighters] == [("Bog Hag", 1), ("Ann", 0)]
