from random import Random

import pytest

from tests.chat import Chat


def board(script, **settings):
    return Chat(script, "highest", **settings)


def test_rolls_are_grouped_by_range_and_by_lulls():
    chat = board("Ann 50 | Ann 9/333 | Bob 70 | Cid 200/333 | +31 | Ann 99 | Bob 1 | +31 | Dan 5")
    assert [fight.winners for fight in chat.fights] == [["Bob"], ["Cid"], ["Ann"], ["Dan"]]


def test_each_late_first_roll_keeps_the_board_open():
    chat = board("Ann 50 | Bob 70 | +25 | Cid 80 | +31 | Ann 99 | Bob 1")
    assert [fight.winners for fight in chat.fights] == [["Cid"], ["Ann"]]


def test_the_first_roll_stands_and_a_repeat_is_marked():
    chat = board("Ann 50 | Bob 20 | Bob 99")
    assert chat.pastes[-1] == "((Ref: Highest of 2 on 1-100: Ann wins with 50! Then Bob 20. Repeats not counted: Bob.))"
    assert chat.findings == [("extra-roll", "Bob")]


def test_a_tie_is_rolled_again_among_the_tied_as_often_as_it_takes():
    chat = board("Ann 80 | Bob 80 | Cid 80 | Dan 10")
    assert (chat.winners, "Roll again: Ann, Bob, Cid." in chat.pastes[-1]) == ([], True)
    assert chat("Dan 100 | +60 | Ann 5 | Bob 7 | Cid 7 | Ann 99 | Cid 2 | Bob 1").winners == ["Cid"]


def test_lowest_or_nearest_is_said_before_and_holds_for_one_board():
    chat = board("Max: !board nearest to 50 | Ann 10 | Bob 55 | Cid 90 | +40 | Ann 10 | Bob 55 | Cid 90")
    assert [fight.winners for fight in chat.fights] == [["Bob"], ["Cid"]]
    assert "nearest 50" in board("Max: !board nearest").prompt


def test_only_a_host_changes_a_board_that_has_begun():
    assert board("Ann 10 | Bob 55 | Ann: !board lowest").winners == ["Bob"]
    assert board("Ann 10 | Bob 55 | Max: !board lowest", roster="hosts = ['Max']").winners == ["Ann"]


def test_a_host_voids_a_roll():
    assert board("Ann 10 | Bob 55 | Cid 30 | Max: !void Bob", roster="hosts = ['Max']").winners == ["Cid"]


def test_two_hundred_rollers_give_one_line():
    totals = Random(1).sample(range(1, 1001), 200)
    names = [f"R{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(200)]
    chat = board(" | ".join(f"{name} {total}/1000" for name, total in zip(names, totals, strict=True)))
    assert chat.winners == [names[totals.index(max(totals))]]
    assert chat.pastes[-1].startswith("((Ref: Highest of 200 on 1-1000:")


def test_under_other_rules_a_board_is_shown_and_never_pasted_or_audited():
    chat = Chat("Ann 5/50 | Bob 9/50 | Cid 2/50")
    assert (chat.pastes, chat.fights) == ([], [])
    assert [fighter.name for fighter in chat.view.boards[0].fighters] == ["Bob", "Ann", "Cid"]


def test_a_lone_roll_is_shown_and_is_called_no_win():
    assert board("Eve 50").pastes[-1] == "((Ref: Only Eve has rolled on 1-100: 50.))"


def test_a_roll_on_the_wrong_range_is_shown_until_it_is_made_again():
    chat = board("Ann 50 | Bob 900/1000 | Dee 10")
    assert chat.pastes[-1].endswith("Ann wins with 50! Then Dee 10. On another range: Bob 900 on 1-1000.))")
    assert [fight.winners for fight in chat.fights] == [["Ann"], []]
    assert chat("Bob 60").pastes[-1].endswith("Bob wins with 60! Then Ann 50, Dee 10.))")


def test_one_person_who_rolls_again_wins_nothing_and_several_begin_a_new_board():
    chat = board("Ann 55 | Bob 30 | Dee 10 | +50 | Dee 95")
    assert (chat.winners, chat.findings) == (["Ann"], [("extra-roll", "Dee")])
    assert ([fight.winners for fight in chat("Ann 20").fights], chat.findings) == ([["Ann"], ["Dee"]], [])


@pytest.mark.parametrize("between", ["Max: roll for the Shield", "=Ann receives loot: [Sword of Dawn]."])
def test_a_board_ends_when_its_caller_calls_again_or_its_item_is_handed_out(between):
    chat = board(f"Max: roll for the Sword | Ann 55 | Bob 30 | {between} | Bob 70 | Cid 10")
    assert ([fight.winners for fight in chat.fights], chat.findings) == ([["Ann"], ["Bob"]], [])


def test_a_late_second_roll_is_shown_and_wins_nothing():
    chat = board("Ann 55 | Bob 30 | Dee 10 | +21 | Dee 95")
    assert ([fight.winners for fight in chat.fights], chat.findings) == ([["Ann"]], [("extra-roll", "Dee")])


def test_a_tie_break_that_a_latecomer_has_made_needless_is_no_second_roll():
    chat = board("Ann 88 | Bob 88 | Cid 99 | Ann 20 | Bob 30")
    assert (chat.winners, chat.findings) == (["Cid"], [])
    assert chat("Ann 21").findings == [("extra-roll", "Ann")]


def test_two_people_of_one_name_are_not_accused_of_rolling_twice():
    assert board("Ann-Silver: hi | Ann-Gold: hi | Ann 40 | Ann 90").findings == []


def test_two_who_each_roll_twice_in_a_row_begin_no_new_board():
    chat = board("Bob 50 | Bob 90 | Dan 60 | Dan 65")
    assert ([fight.winners for fight in chat.fights], [who for _, who in chat.findings]) == ([["Dan"]], ["Bob", "Dan"])


@pytest.mark.parametrize(
    ("second_call", "winners"),
    [("Cid wins. Next: [Helm]", [["Cid"], ["Dan"]]), ("[Helm]", [["Cid"], ["Dan"]]), ("Last call: [Sword]", [["Dan"]])],
)
def test_a_leaders_line_with_another_item_begins_a_new_board(second_call, winners):
    warning = "=[Raid Warning] Max-Realm:"
    chat = board(f"{warning} [Sword] | Bob 61 | Cid 88 | {warning} {second_call} | Dan 95 | Eve 40")
    assert [fight.winners for fight in chat.fights] == winners


def test_those_who_have_broken_a_tie_begin_a_new_board_when_both_roll_again():
    chat = board("Ann 88 | Bob 88 | Ann 40 | Bob 40 | Ann 20 | Bob 30 | +20 | Ann 70 | Bob 10")
    assert ([fight.winners for fight in chat.fights], chat.findings) == ([["Bob"], ["Ann"]], [])


RAID = "=|Hchannel:RAID|h[Raid]|h"


@pytest.mark.parametrize(
    ("first_call", "between"),
    [
        ("Cloak /roll 100", f"{RAID} Max-Realm: Tunic /roll 100"),
        ("roll for [Sword]", f"{RAID} Max-Realm: gz Bob | {RAID} Max-Realm: ring next"),
        ("roll for [Sword]", "=[Raid Warning] Max-Realm: [Sword] goes to Bob"),
        ("roll for [Sword]", "=[Raid Warning] Eve-Realm: roll for [Ring]"),
        ("[Sword] MS roll", f"{RAID} Max-Realm: ok [Sword] OS roll"),
    ],
)
def test_a_board_ends_in_the_words_of_real_raid_leaders(first_call, between):
    chat = board(f"{RAID} Max-Realm: {first_call} | Ann 55 | Bob 78 | {between} | Ann 60 | Dee 50")
    assert ([fight.winners for fight in chat.fights], chat.findings) == ([["Bob"], ["Ann"]], [])


def test_a_deathroll_beside_a_board_is_not_on_it():
    chat = Chat("Ann 61 | Eve 97 | Fay 40/97 | Eve 8/40 | Bob 88 | Fay 1/8 | Cid 30", "highest")
    assert [fight.winners for fight in chat.fights] == [["Bob"]]


def test_one_roll_up_to_the_leaders_result_is_no_deathroll():
    assert Chat("Ann 61 | Eve 99 | Fay 40/99 | Bob 88", "highest").fights[0].winners == ["Eve"]


@pytest.mark.parametrize(
    "reminder", ["last call, roll now", "anyone else? roll now", "5 seconds left, roll!", "roll for it if you haven't"]
)
def test_a_reminder_leaves_the_board_open(reminder):
    chat = Chat(f"Ann: roll for the sword | Bob 50 | Cid 70 | Ann: {reminder} | Dee 60", rules="highest")
    assert "Highest of 3 on 1-100: Cid wins" in chat.pastes[-1]


def test_a_caller_need_only_name_the_next_item():
    script = "Ann: roll for [Sword] | Bob 50 | Cid 70 | {}: next up, [Shield] | Dee 95 | Eve 60"
    assert [fight.winners for fight in Chat(script.format("Ann"), rules="highest").fights] == [["Cid"], ["Dee"]]
    assert [fight.winners for fight in Chat(script.format("Zed"), rules="highest").fights] == [["Dee"]]


@pytest.mark.parametrize(("said", "winner"), [("lowest wins", "Bob"), ("lowest pays the highest", "Cid")])
def test_the_call_may_say_that_the_lowest_wins(said, winner):
    assert Chat(f"Ann: roll for first watch, {said} | Bob 50 | Cid 70", rules="highest").winners == [winner]


def test_the_line_after_a_void_says_who_wins_now():
    chat = Chat("Ann: roll for the sword | Bob 90 | Cid 70 | Dee 60", rules="highest", me="Ann").post()
    assert "Cid wins with 70" in chat("Ann: !void bob").pastes[-1]
