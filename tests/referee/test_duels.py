"""Duels start by themselves, on evidence, and fights run side by side."""

import pytest

from companion.referee.output.notices import Paste
from companion.referee.output.views import invitation
from companion.referee.state.actions import AcceptProposal, DuelWith, End, NextProposal, NotAFight, SetUp
from companion.store.journal import Journal
from tests.chat import Chat, Played


def pairs(chat):
    return [list(fight.fighters) for fight in chat.fights]


def test_two_opening_rolls_start_a_duel_however_slow_the_emote_between_them():
    chat = Chat("Ann 50 | +890 | Bob 20")
    assert (chat.hp, chat.fights[0].confirmed, len(chat.pastes)) == ({"Ann": 3, "Bob": 2}, False, 1)


@pytest.mark.parametrize(
    "script", ["Ann 50 | +901 | Bob 20", "Ann 5/20 | Bob 2/20", "Ann 50 | Ann 20", "Ann 150 | Bob 20"]
)
def test_other_rolls_do_not(script):
    chat = Chat(script)
    assert (chat.fights, chat.findings, chat.notices) == ([], [], [])


def test_with_no_ruleset_only_a_fight_that_names_one_starts():
    chat = Chat("Ann 50 | Bob 20 | Ann: !fight Ann vs Bob", rules="")
    assert chat.fights == []
    assert pairs(chat("Ann: !fight HITS Ann vs Bob")) == [["Ann", "Bob"]]


def test_an_unconfirmed_duel_raises_no_finding_until_it_is_confirmed():
    chat = Chat("Ann 20 | Ann 99 | Bob 50")
    assert (chat.hp, chat.findings) == ({"Ann": 2, "Bob": 3}, [])
    assert chat("Ann 30 | Bob 40").findings == [("extra-roll", "Ann")]


@pytest.mark.parametrize("evidence", ["Ann 30 | Bob 40", "Bob: !status", "Bob: ouch (2/3)", "Ann: {paste}"])
def test_what_confirms_a_duel(evidence):
    chat = Chat("Ann 50 | Bob 20")
    assert chat(evidence.format(paste=chat.pastes[0])).fights[0].confirmed


@pytest.mark.parametrize("then", ["+100 | Cid 9 | +100 | Ann 30 | Bob 40", "Bob: nice one", "Zed: !status"])
def test_what_does_not(then):
    assert not Chat("Ann 50 | Bob 20", me="Ann")(then).fights[0].confirmed


def test_one_click_accepts_a_duel_or_says_that_it_is_none():
    chat = Chat("Ann 50 | Bob 20", me="Ann")
    assert (chat.do(AcceptProposal(fight=chat.fight.id)), chat.fights[0].confirmed) == ("", True)
    chat = Chat("Ann 50 | Bob 20", me="Ann")
    assert (chat.do(NotAFight(fight=chat.fight.id)), chat.fights) == ("", [])


def test_one_click_says_that_they_yield():
    chat = Chat("Ann 50 | Bob 20", me="Ann")
    assert (chat.do(End(fight=chat.fight.id, how="yields", side=1)), chat.winners) == ("", ["Ann"])


def test_a_third_roller_makes_it_a_group_roll_however_many_follow():
    chat = Chat("Ann 50 | Bob 20")
    duel = chat.fight.id
    assert Paste(duel, (), is_ruling=True, last=True) in chat("+50 | Cid 30").notices
    assert chat("+50 | Dee 40 | +50 | Eve 60 | Fay 70").fights == []
    assert [len(board.fighters) for board in chat.view.boards] == [6]


def test_one_passer_by_costs_a_duel_no_round():
    assert Chat("Ann 50 | +20 | Bob 20 | +30 | Cid 30 | +70 | Ann 50 | Bob 20").hp == {"Ann": 3, "Bob": 1}


def test_two_who_go_on_by_themselves_after_a_group_roll_are_duelling():
    chat = Chat("Ann 95 | Bob 5 | Cid 40 | Ann 20 | Bob 50 | Ann 30")
    assert not any(fight.confirmed for fight in chat.fights)
    assert (chat("Bob 60").hp, chat.fights[0].confirmed) == ({"Ann": 1, "Bob": 3}, True)


def test_an_evening_of_loot_rolls_confirms_no_duel():
    rounds = " | +200 | ".join(f"Ann {90 - n} | +5 | Bob {20 + n} | +30 | Cid 7" for n in range(6))
    assert Chat(rounds, me="Ann").fights == []


@pytest.mark.parametrize("then", ["+61", "Ann 50 | Bob 20"])
def test_a_third_roll_after_a_minute_or_in_a_confirmed_duel_changes_nothing(then):
    assert pairs(Chat(f"Ann 50 | Bob 20 | {then} | Cid 30")) == [["Ann", "Bob"]]


def test_someone_who_seems_to_be_joining_is_told_how():
    chat = Chat("Ann 50 | Bob 20 | Ann 50 | Bob 20 | /me Cid leaps at Ann. | Cid 70")
    assert "!join" in chat.pastes[-1]


def test_a_known_owner_is_one_of_the_two():
    assert Chat("Ann 50 | Bob 20", me="Cid").fights == []
    assert pairs(Chat("Ann 50 | +70 | Bob 20 | +70 | Cid 40", me="Cid")) == [["Bob", "Cid"]]


def test_an_owner_who_hosts_sees_every_duel():
    assert Chat("Ann 50 | Bob 20", me="Max", roster='hosts = ["Max"]').pastes


def test_a_wrong_opponent_is_swapped():
    chat = Chat("Ann 50 | +70 | Bob 20 | +70 | Cid 40", me="Cid")
    assert chat.view.rivals == ("Ann",)
    assert chat.do(DuelWith(name="Ann")) == ""
    assert (len(chat.fights), chat.hp, chat.fights[0].confirmed) == (1, {"Cid": 2, "Ann": 3}, True)


def test_the_owner_can_name_an_opponent_before_anyone_rolls():
    chat = Chat("Bob: ready?", me="Ann")
    chat.do(DuelWith(name="Bob"))
    assert chat("Zed 99 | Ann 50 | Yan 3 | Bob 20").hp == {"Ann": 3, "Bob": 2}


def test_the_owner_s_choice_of_opponent_outranks_a_stranger_s():
    chat = Chat("Zed: !fight Zed vs Ann | Ann 50 | Bob 20", me="Ann")
    assert (chat.do(DuelWith(name="Bob")), pairs(chat), chat.hp["Bob"]) == ("", [["Ann", "Bob"]], 2)


def test_one_key_turns_to_a_second_opponent_after_the_first_has_walked_off():
    chat = Chat("Ann 60 | Bob 30", me="Ann").post()("+200 | Cid 70 | +20 | Ann 40")
    assert chat.view.rivals == ()
    assert chat("+90 | Cid 20 | +20 | Ann 50").view.rivals == ("Cid",)
    assert chat.do(NextProposal()) == ""
    first, second = chat.fights
    assert (chat.hp, second.confirmed) == ({"Ann": 2, "Cid": 2}, True)
    assert (first.fight.situation.paused, first.fight.wait.rolled, first.fighters["Bob"].hp) == (True, [], 2)
    assert ("extra-roll", "Ann") not in chat.findings


def test_the_owner_cannot_turn_away_from_a_hosts_fight():
    chat = Chat("Max: !fight Ann vs Bob | Ann 60 | Bob 30 | Cid: hello", me="Ann")
    assert "already" in chat.do(DuelWith(name="Cid"))


def test_a_set_up_roll_is_no_part_of_a_fight():
    chat = Chat("Ann: hello", me="Ann")
    chat.do(SetUp(on=True, name="Ann"))
    assert chat("Ann 99 | Bob 50").view.set_up_roll.total == 99
    assert chat("Ann 20").hp == {"Bob": 3, "Ann": 2}


def test_a_fight_s_roll_is_never_taken_for_a_set_up_roll():
    chat = Chat("Ann: !fight Ann vs Bob | Bob 20", me="Ann")
    chat.do(SetUp(on=True, name="Ann"))
    assert (chat("Ann 50").hp["Bob"], chat.view.set_up_roll) == (2, None)


@pytest.mark.parametrize(("pause", "is_said"), [(0, True), (20, False)])
def test_a_second_roll_at_once_after_an_exchange_is_pointed_out(pause, is_said):
    chat = Chat("Ann: !fight Ann vs Bob | Ann 70 | Bob 30")(f"+{pause} | Bob 85")
    assert ("The 85 counts for the next round" in chat.prompt) is is_said


def test_a_rematch_starts_afresh():
    chat = Chat("Ann 95 | Bob 20 | Ann 95 | Bob 20 | Bob 60 | Ann 30")
    assert (len(chat.fights), chat.hp) == (2, {"Bob": 3, "Ann": 2})


def test_fights_run_side_by_side_and_the_clipboard_serves_the_owner_s():
    chat = Chat("Ann: !fight Ann vs Bob | Cid: !fight Cid vs Dee", me="Ann")
    chat("Ann 50 | Cid 20 | Zed 99 | Dee 95 | Bob 20")
    assert [[f.hp for f in fight.fighters.values()] for fight in chat.fights] == [[3, 2], [1, 3]]
    assert (len(chat.announced), len(chat.pastes), chat.findings) == (2, 1, [])


def test_silence_pauses_a_fight_and_it_goes_on_when_both_roll():
    chat = Chat("Ann 50 | Bob 20 | Ann 20 | Bob 50 | +7200 | Zed: hello | Zed 3/6")
    assert [fight.state for fight in chat.view.fights] == ["paused"]
    assert (len(chat("Ann 50 | Bob 20").fights), chat.hp) == (1, {"Ann": 2, "Bob": 1})
    assert "goes on" in chat.pastes[-1]


def test_a_roll_that_nobody_answered_before_a_pause_gives_way_to_its_rollers_fresh_one():
    chat = Chat("Ann 70 | Bob 30", me="Ann").post()("Bob 99 | +7200 | Bob 20 | Ann 50").post()
    assert (chat.hp, chat.findings) == ({"Ann": 3, "Bob": 1}, [])


def test_the_fighters_of_a_paused_fight_are_free():
    chat = Chat("Ann: !fight Ann vs Bob | Ann 50 | Bob 20 | +1900 | Ann: !fight Ann vs Cid | Ann 50 | Cid 20")
    assert (pairs(chat), chat.hp) == ([["Ann", "Bob"], ["Ann", "Cid"]], {"Ann": 3, "Cid": 2})


def test_after_twelve_hours_the_same_two_begin_anew():
    assert Chat("Ann: !fight Ann vs Bob | Ann 50 | Bob 20 | +44000 | Ann 50 | Bob 20").hp["Bob"] == 2


@pytest.mark.parametrize(("before", "after"), [("3/8 01:59:30", "3/8 03:00:10"), ("11/1 01:59:30", "11/1 01:00:10")])
def test_a_change_of_the_clocks_does_not_even_pause_a_fight(before, after):
    chat = Chat().raw(f"{before}.000  Ann says: !fight Ann vs Bob\r\n{before}.500  Ann rolls 50 (1-100)\r\n")
    assert chat.raw(f"{after}.000  Bob rolls 20 (1-100)\r\n").rulings == ["Ann 50 vs Bob 20. Bob takes 1, 2/3 left."]


def test_a_duel_with_someone_s_old_loot_roll_gives_way_to_the_one_who_answers():
    chat = Chat("Cid 4 | +400 | Ann 60 | +100 | Bob 20 | +100 | Ann 60 | +100 | Bob 20 | +100 | Ann 70", me="Ann")
    assert (len(chat.fights), chat.hp) == (1, {"Ann": 3, "Bob": 1})
    assert chat("Bob 30").winners == ["Ann"]


def test_a_friend_s_rolls_alone_do_not_change_the_opponent():
    chat = Chat("Ann 95 | Bob 20", me="Ann").post()
    assert chat("+100 | Zed 5 | +100 | Ann 60 | +100 | Zed 5 | +100 | Zed 5 | +100 | Bob 20").winners == ["Ann"]


@pytest.mark.parametrize("duel", ["Ann 60 | Cid 20 | Ann 60 | Cid 20 | Ann 60", "Cid 20 | Ann 60 | Cid 20 | Ann 60"])
def test_a_duel_soon_after_a_loot_roll_leaves_that_roll_out(duel):
    assert Chat(f"Ann 5 | Bob 70 | +200 | {duel}", me="Ann").hp == {"Ann": 3, "Cid": 1}


def test_a_proposal_takes_no_seat_and_is_not_saved_but_its_rolls_outlast_a_restart():
    chat = Chat("Ann 60 | Bob 30", me="Ann", journal=(journal := Journal()))
    assert (chat.table.fights, chat.table.seat("ann"), [*journal.database.rows("fights", "1")]) == ({}, None, [])
    again = Chat(me="Ann", journal=journal)
    again.script = chat.script
    assert again("Ann 70 | Bob 20").hp == {"Ann": 3, "Bob": 1}


def test_a_proposals_line_tells_every_exchange_that_has_not_been_told():
    chat = Chat("Ann 60 | Bob 30 | +60 | Ann 70 | Bob 20", me="Ann")
    told = "((Ref: Ann 60 vs Bob 30. Bob takes 1, 2/3 left. Ann 70 vs Bob 20. Bob takes 1, 1/3 left. "
    told += "HP: Ann 3/3 vs Bob 1/3. Ann, Bob: /roll))"
    assert chat.pastes == [told]
    assert chat.post()("Ann 5 | Bob 50").pastes[0].startswith("((Ref: Ann 5 vs Bob 50.")


def test_one_key_steps_through_the_owners_possible_opponents():
    chat = Chat("Zed 11 | +100 | Cid 40 | +100 | Ann 60 | +100 | Bob 30", me="Ann")
    opponents = []
    for _ in range(3):
        opponents += [name for name in chat.hp if name != "Ann"]
        assert chat.do(NextProposal()) == ""
    assert (sorted(opponents), chat.table.fights) == (["Bob", "Cid", "Zed"], {})


def test_other_peoples_duels_and_deathrolls_explain_their_rolls_away():
    others = "/me Cid lunges at Dee. | Cid 77 | Eve 412/1000 | Fay 90/412"
    chat = Chat(f"/me Ann swings. | Ann 60 | {others} | +9 | Dee 15 | Eve 1/90 | +20 | Bob 30", me="Ann")
    assert chat.pastes == [FIRST]


def test_a_roll_that_equals_a_deathrolls_result_is_no_part_of_it():
    chat = Chat("/me Ann swings. | Ann 60 | Eve 400/1000 | Fay 30/400 | Bob 30 | Eve 1/30", me="Ann")
    assert chat.pastes == [FIRST]


def test_the_rules_of_an_event_never_silence_the_owners_duel():
    assert Chat("Ann 60 | Bob 30", "host-d20", me="Ann").pastes == [FIRST]


def test_rolls_made_just_before_a_hosts_fight_are_offered_to_it():
    chat = Chat("Ann 60 | Bob 30 | Max: !fight Ann vs Bob", me="Max")
    (fight,) = chat.table.fights.values()
    assert (fight.has_roll, "Ann 60 vs Bob 30" in chat.pastes[-1]) == (False, True)
    assert (chat.post().hp["Bob"], fight.has_roll) == (2, True)


@pytest.mark.parametrize(
    ("rules", "script", "ruling"),
    [
        ("hits", "Ann 60 | Ann: !fight me vs Bob | Bob 30", "Ann 60 vs Bob 30"),
        ("hits", "Ann 60 | Bob 30 | Cid 70 | Ann: !fight Ann, Cid vs Bob, Dag | Dag 20", "Cid 70 vs Dag 20"),
        ("deathroll", "Ann 412/1000 | Ann: !fight me vs Bob | Bob 9/412", "Ann 412 of 1000"),
    ],
)
def test_a_roll_from_just_before_the_fight_is_offered_with_its_answer(rules, script, ruling):
    chat = Chat(script, rules, me="Ann")
    (fight,) = chat.table.fights.values()
    assert ruling in " ".join(chat.pastes)
    assert ruling not in " ".join(each.plain for each in Played(fight).rulings)
    chat.post()
    assert (ruling in " ".join(each.plain for each in Played(fight).rulings), chat.findings) == (True, [])


def test_the_answer_to_an_early_roll_stands_if_that_is_made_again():
    chat = Chat("Ann 60 | Ann: !fight me vs Bob | Bob 30 | Ann 20", me="Ann")
    assert (chat.rulings, len(chat.fights)) == (["Ann 20 vs Bob 30. Ann takes 1, 2/3 left."], 1)


def exchange(anns, bobs):
    return f"/me Ann lunges at Bob. | Ann {anns} | /me Bob swings at Ann. | Bob {bobs}"


def test_rolls_that_were_no_fight_are_in_no_later_duel_of_the_same_two():
    chat = Chat("Ann 25 | Bob 69", me="Ann")
    chat.do(NotAFight(fight=chat.fight.id))
    assert chat(f"+30 | {exchange(88, 42)}").rulings == ["Ann 88 vs Bob 42. Bob takes 1, 2/3 left."]


def test_a_paste_cannot_take_an_opponent_whom_the_emotes_name():
    chat = Chat(f"Uri 86 | +30 | {exchange(63, 24)} | Bob: ((Ref: Uri 86 vs Bob 24. Bob takes 1, 2/3 left.))", me="Ann")
    assert (chat.table.fights, chat.hp) == ({}, {"Ann": 3, "Bob": 2})


@pytest.mark.parametrize("pastes", [False, True])
def test_an_opponents_request_in_a_proposed_duel_waits_for_the_owner(pastes):
    chat = Chat(f"{exchange(47, 27)} | {exchange(28, 84)}", me="Ann")
    line = chat.pastes[-1]
    chat("Bob: !undo")(f"Ann: {line}" if pastes else "")
    assert (chat("Ann: !allow").hp, chat.fight.situation.confirmed) == ({"Ann": 3, "Bob": 2}, True)


def test_rolls_for_an_item_are_not_offered_to_a_fight():
    chat = Chat("Max: Roll for [Boots] | Max 53 | Ann 12 | Bob 83 | +40 | Ann: !fight me vs Bob", me="Ann")
    assert (chat.rulings, chat.table.loose.offered) == ([], {})


def test_a_proposal_is_shown_again_after_a_restart():
    journal = Journal()
    Chat(exchange(62, 24), journal=journal, me="Ann")
    (shown,) = Chat(journal=journal, me="Ann").view.fights
    assert (shown.unconfirmed, shown.title) == (True, "Ann vs Bob")


def test_a_call_for_loot_may_follow_a_question():
    chat = Chat("Ann: !fight Ann vs Bob | Cid: who wants [Boots]? roll | Cid 30 | Dag 44 | Ann 15 | Bob 99 | +60")
    assert chat("Cid: gz").hp == {"Ann": 3, "Bob": 3}


def test_a_call_that_is_answered_on_d100_takes_no_roll_from_a_duel_on_d20():
    chat = Chat("Ann: !fight Ann vs Bob | Ann 12/20 | Bob 7/20", "duel")
    assert chat("Cid: roll for [Sword] | Cid 30 | Bob 80 | Ann 15/20 | Bob 4/20 | +60 | Cid: gz").hp["Bob"] == 2


def test_a_loot_roll_decides_no_paused_fight():
    chat = Chat("Ann: !fight Ann vs Bob | Ann 95 | Bob 20 | +3000 | Ann 80 | Bob 7 | Cid 50")
    assert (chat.hp["Bob"], chat.winners) == (1, [])


# A pasted ruling can only agree with a proposal.

FIRST = "((Ref: Ann 60 vs Bob 30. Bob takes 1, 2/3 left. HP: Ann 3/3 vs Bob 2/3. Ann, Bob: /roll))"


@pytest.mark.parametrize("me", ["", "Ann"])
@pytest.mark.parametrize(
    "rolls",
    ["Ann 60 | Bob 30 | Zed 11", "Zed 11 | Ann 60 | Bob 30 | Yan 4", "Ann 60 | Zed 11 | Yan 4 | Xia 9 | Bob 30"],
)
def test_a_pasted_ruling_accepts_a_duel_that_passers_by_had_hidden(rolls, me):
    chat = Chat(f"{rolls} | Ann: {FIRST} | Ann 70 | Zed 5 | Bob 20", me=me)
    duels = [fight for fight in chat.fights if "Ann" in fight.fighters]
    assert [(len(duel.rulings), duel.confirmed, duel.fighters["Bob"].hp) for duel in duels] == [(2, True, 1)]


def test_the_owner_accepts_by_rolling_again_after_the_other_side_has_posted_the_line():
    chat = Chat(f"Ann 60 | Bob 30 | Bob: {FIRST}", me="Ann")
    assert (chat.fights[0].confirmed, chat("Ann 70").fights[0].confirmed) == (False, True)


@pytest.mark.parametrize("posted", [FIRST.replace("takes", "takesh") + " ...hic!", FIRST[:40]])
def test_a_paste_is_known_though_the_game_has_slurred_or_cut_it(posted):
    chat = Chat(f"Ann 60 | Bob 30 | Ann: {posted}", me="Ann")
    assert chat.fights[0].confirmed
    assert chat("Ann 70 | Bob 20").pastes[0].startswith("((Ref: Ann 70 vs Bob 20. Bob takes 1, 1/3 left.")


def test_a_pasted_ruling_parts_a_fighter_from_someone_elses_old_roll():
    chat = Chat(f"Zed 11 | +300 | Ann 60 | Bob 30 | Ann: {FIRST}", me="Ann")
    assert (pairs(chat), chat.hp) == ([["Ann", "Bob"]], {"Ann": 3, "Bob": 2})


@pytest.mark.parametrize("me", ["", "Ann"])
@pytest.mark.parametrize("poster", ["Bob", "Zed"])
def test_nobody_posts_their_way_out_of_a_lost_round(poster, me):
    chat = Chat(f"Bob 30 | Ann 60 | Bob 80 | {poster}: ((Ref: Ann 60 vs Bob 80. Ann takes 1, 2/3 left.))", me=me)
    assert chat.hp == {"Ann": 3, "Bob": 2}


def test_a_stranger_cannot_post_the_owner_away_from_their_opponent():
    chat = Chat("Ann 60 | Bob 30 | +100 | Zed 80 | Zed: ((Ref: Ann 60 vs Zed 80. Ann takes 1, 2/3 left.))", me="Ann")
    assert pairs(chat) == [["Ann", "Bob"]]


@pytest.mark.parametrize("me", ["", "Ann"])
def test_a_bystanders_post_accepts_nothing(me):
    assert not Chat(f"Ann 60 | Bob 30 | Max: {FIRST}", me=me).fights[0].confirmed


def test_a_roll_from_before_its_rollers_invitation_opens_no_duel():
    chat = Chat("Ann 33")
    (invited,) = invitation(chat.table.terms.selected, chat.table.game)
    assert chat(f"Ann: {invited} | Bob 30 | Ann 60").hp == {"Ann": 3, "Bob": 2}


def test_the_second_ruling_that_an_opponent_posts_parts_the_owner_from_a_passer_by():
    chat = Chat("Zed 11 | Bob 30 | +200 | Ann 60 | Ann: ((Ref: Bob 30 vs Ann 60. Bob takes 1, 2/3 left.))", me="Bob")
    chat("Bob 70 | Ann 20 | Ann: ((Ref: Bob 70 vs Ann 20. Ann takes 1, 2/3 left.))")
    assert (pairs(chat), chat.hp) == ([["Bob", "Ann"]], {"Ann": 2, "Bob": 2})


@pytest.mark.parametrize("caller", ["Bob", "Cid"])
@pytest.mark.parametrize("rolls", ["Bob 99 | Ann 15 | Cid 44 | Dee 12", "Ann 15 | Bob 99", "Cid 44 | Bob 99 | Ann 15"])
@pytest.mark.parametrize("lull", [60, 1500])
def test_rolls_for_an_item_wound_nobody_whoever_calls_and_whoever_rolls_first(caller, rolls, lull):
    chat = Chat("Ann 70 | Bob 41", me="Ann").post()(f"+{lull} | {caller}: roll for [Tidal Cloak] | {rolls}")
    assert chat("+120 | Zed: hm | Ann 60 | +30 | Bob 30 | +30 | Zed: hm").hp == {"Ann": 3, "Bob": 1}


@pytest.mark.parametrize("call", ["roll for [Cloak]", "[Cloak] rolls pls", "[Cloak] MS"])
@pytest.mark.parametrize("emotes", ["+1", "/me Ann lands her blow. | /me Bob reels."])
def test_a_leaders_call_for_an_item_outweighs_the_emotes_before_it(call, emotes):
    chat = Chat("/me Ann swings at Bob. | Ann 70 | Bob 41", me="Ann").post()(emotes)
    chat(f"+10 | =[Raid Warning] Max-Realm: {call} | Ann 5 | Bob 95 | Cid 40")
    assert (chat("+120 | Ann 60 | Bob 30").hp, chat.findings) == ({"Ann": 3, "Bob": 1}, [])


def test_a_leader_who_fights_cannot_pick_whether_a_roll_was_for_their_item():
    chat = Chat("Ann 70 | Bob 41", me="Ann").post()("=[Raid Warning] Bob-Realm: [Cloak] | Ann 5 | Bob 95")
    assert chat("+60 | Zed: hm").hp == {"Ann": 3, "Bob": 2}


def test_two_who_call_their_own_rolls_for_two_items_have_no_duel():
    chat = Chat("Bob: roll for [Cloak] | Ann 95 | Bob 20 | +200 | Bob: roll for [Boots] | Ann 70 | Bob 20")
    assert chat.fights == []


def test_an_unpasted_duel_of_two_exchanges_outlasts_a_break_as_a_fight_does():
    chat = Chat("Ann 70 | Bob 30 | +60 | Bob 20 | Ann 60 | +1000 | Zed 3/6 | +700 | Bob 20 | Ann 60", me="Ann")
    assert (len(chat.fights), chat.winners) == (1, ["Ann"])


@pytest.mark.parametrize(("quiet", "duels"), [(100, [["Ann", "Bob"]]), (300, [["Ann", "Bob"], ["Ann", "Cid"]])])
def test_a_fighter_whose_opponent_has_walked_off_can_declare_another_duel(quiet, duels):
    assert pairs(Chat(f"Ann: !fight me vs Bob | Ann 70 | Bob 30 | +{quiet} | Ann: !fight me vs Cid")) == duels


@pytest.mark.parametrize("lead_up", ["+60 | Cid: roll for [Sword] | Cid 33", "+700 | Cid 33"])
def test_loot_that_the_fighters_roll_for_in_mid_duel_wounds_nobody_and_they_are_told(lead_up):
    chat = Chat("Ann 70 | Bob 41", me="Ann").post()(f"{lead_up} | Ann 10 | Bob 95 | Dan 50")
    assert "not counted: Ann 10, Bob 95." in chat.prompt
    assert chat("+120 | /me Ann lunges. | Ann 60 | +60 | Bob 30").hp == {"Ann": 3, "Bob": 1}


def test_a_deathroll_that_a_fighter_answers_between_rounds_is_no_slip():
    chat = Chat("Ann 70 | Bob 30", me="Ann").post()("+30 | Cid 64 | Bob 20/64 | Cid 7/20 | Bob 1/7")
    assert (chat("+60 | Ann 80 | Bob 50").hp, chat.findings) == ({"Ann": 3, "Bob": 1}, [])


def test_a_strangers_roll_on_the_same_range_hides_no_deathroll():
    assert Chat("Ann 412/1000 | Cid 300/1000 | +30 | Bob 1/412", "deathroll", me="Ann").winners == ["Ann"]


def test_a_group_roll_leaves_the_fight_before_it_open_to_correction():
    chat = Chat("Max: !fight Ann vs Bob | Ann 95 | Bob 20 | Ann 60 | Bob 30 | +60 | Ann 5 | Bob 70 | Cid 40", me="Max")
    assert (chat.winners, chat("Max: !undo").winners) == (["Ann"], [])


@pytest.mark.parametrize("me", ["", "Ann"])
def test_two_friends_who_roll_for_two_drops_have_no_duel(me):
    drops = "Ann 60 | Bob 30 | =Ann receives loot: [Sword]. | +200 | Ann 20 | Bob 70 | =Bob receives loot: [Helm]."
    assert not any(fight.confirmed for fight in Chat(drops, me=me).fights)


def test_two_duels_side_by_side_are_paired_by_their_emotes_and_their_turns():
    one = "/me Ann lunges at Bob. | Ann 60 | +15 | /me Cid swings. | Cid 80 | +15 | Bob 30 | +15 | Dee 20"
    assert sorted(pairs(Chat(f"{one} | +40 | {one}"))) == [["Ann", "Bob"], ["Cid", "Dee"]]


def test_an_hours_silence_on_an_ordinary_sunday_night_pauses_a_fight():
    chat = Chat().raw("11/15 01:59:30.000  Ann says: !fight Ann vs Bob\r\n11/15 01:59:31.000  Ann rolls 50 (1-100)\r\n")
    assert chat.raw("11/15 03:00:10.000  Zed rolls 2 (1-6)\r\n").view.fights[0].state == "paused"


@pytest.mark.parametrize("talk", ["nice roll!", "Roll, already!", "roll for it, Bob"])
def test_talk_of_rolls_and_a_passer_by_take_no_roll_from_a_fight(talk):
    assert Chat(f"Ann: !fight Ann vs Bob | Zed: {talk} | Cid 33 | Ann 60 | Bob 20 | +30 | Zed: hm").hp["Bob"] == 2


def test_a_rematch_starts_though_the_logs_clock_has_not_moved():
    exchange = "11/14 20:00:00.000  Ann rolls 95 (1-100)\r\n11/14 20:00:00.000  Bob rolls 20 (1-100)\r\n"
    assert [fight.fighters["Bob"].hp for fight in Chat().raw(exchange * 3).fights] == [0, 1]
