import pytest

from tests.chat import Chat
from tests.engine.evenings import A_WIN, ROSTER

DUEL = "Ann: !fight Ann vs Bob | Ann 50 | Bob 20"
HOSTED = "Max: !fight Ann vs Bob | Ann 50 | Bob 20"


@pytest.mark.parametrize(
    "command",
    [
        "undo", "void Ann", "set Ann hp=1", "rolled Ann 1", "skip Ann", "next", "end", "allow", "leave", "use nuke",
        "sheet Ann hits=1", "iam Ann", "as Ann", "fight Zed vs Ann", "leave as Ann", "join Ann", "swap Ann",
    ],
)  # fmt: skip
def test_a_bystander_changes_nothing(command):
    chat = Chat(DUEL)
    before = [fight.summary for fight in chat.fights]
    assert [fight.summary for fight in chat(f"Zed: !{command} | Zed 1").fights] == before


def test_with_no_host_the_other_side_must_allow():
    chat = Chat(f"{DUEL} | Bob: !undo | Bob: !allow | Zed: !allow")
    assert chat.hp["Bob"] == 2
    assert (chat("Ann: !allow").hp["Bob"], chat.findings) == (3, [("override", "Ann")])


@pytest.mark.parametrize("then", ["Ann: !deny", "Ann 50 | Bob 50"])
def test_a_request_ends_when_denied_or_overtaken(then):
    assert Chat(f"{DUEL} | Bob: !set Bob hp=3 | {then} | Ann: !allow").hp["Bob"] == 2


def test_whoever_declares_a_fight_from_outside_hosts_it():
    assert Chat(f"{HOSTED} | Bob: !undo").hp["Bob"] == 2
    assert Chat(f"{HOSTED} | Max: !undo").hp["Bob"] == 3
    assert Chat("Max: !as Orc | Max: !fight Ann vs Orc | Ann 50 | Max 20 | Max: !undo").hp["Orc"] == 3


def test_the_roster_s_hosts_are_the_only_hosts():
    chat = Chat(f"{HOSTED} | Max: !undo", roster='hosts = ["Maera"]')
    assert chat.hp["Bob"] == 2
    assert chat("Maera: !undo").hp["Bob"] == 3


def test_the_desktop_s_user_is_always_a_host_and_is_recorded():
    chat = Chat(DUEL, me="Bob")
    chat.do("undo")
    assert (chat.hp["Bob"], chat.findings) == (3, [("override", "Bob")])


def test_a_fighter_replaces_a_stranger_s_fight_and_all_that_the_stranger_set():
    chat = Chat("Ann: hi | Zed: !fight Ann vs Bob | Zed: !sheet Ann hits=1 | Zed: !as Ann | Ann: !fight Ann vs Bob")
    chat("Zed 1 | Zed: !end | Bob 20 | Ann 50")
    assert (len(chat.fights), chat.hp) == (1, {"Ann": 3, "Bob": 2})


def test_a_fight_that_has_had_a_roll_is_not_replaced():
    assert [list(fight.fighters) for fight in Chat(f"{DUEL} | Bob: !fight Bob vs Cid").fights] == [["Ann", "Bob"]]


def test_a_name_that_has_only_made_small_talk_cannot_be_claimed():
    chat = Chat().raw("Bob: good evening\nZed: !iam Bob\n")
    assert chat.prompt == "Zed: someone else is Bob."


def test_an_impostor_s_rolls_are_struck_when_the_real_person_turns_up():
    chat = Chat("Ann: !fight Ann vs Bob | Zed: !iam Bob | Zed 1 | Ann 50 | Bob 60")
    assert chat.hp == {"Ann": 2, "Bob": 3}


@pytest.mark.parametrize("trick", ["Ann: !as Bob | Ann: !end", "Zed: !iam Bob | Ann: !set Bob hp=1 | Zed: !allow"])
def test_whatever_was_done_in_a_silent_opponent_s_name_is_struck_when_they_turn_up(trick):
    assert Chat(f"Ann: !fight Ann vs Bob | Ann 20 | {trick} | Bob 60").hp == {"Ann": 2, "Bob": 3}


def test_a_host_can_roll_for_an_absent_player():
    assert Chat(f"{HOSTED} | Max: !as Bob | Max 95 | Ann 20").hp["Ann"] == 1


def test_a_host_of_two_fights_is_asked_which():
    chat = Chat(f"{HOSTED} | Max: !fight Cid vs Dee | Max: !end")
    assert "which fight" in chat.prompt
    assert [len(fight.rulings) for fight in chat("Max: !end Cid").fights] == [1, 1]


def test_joining_needs_the_other_side_and_starts_with_the_next_round():
    chat = Chat(f"{DUEL} | Ann 50 | Cid: !join Bob | Bob: !allow")
    assert "Cid" not in chat.hp
    assert chat("Ann: !allow").prompt == "Bob: /roll"
    assert "Ann x2 (vs Bob, Cid)" in chat("Bob 50").prompt


def test_two_requests_are_not_confused():
    chat = Chat(f"{DUEL} | Bob: !undo | Zed: !join Bob | Ann: !allow")
    assert chat.hp == {"Ann": 3, "Bob": 2}
    assert chat("Ann: !allow Bob").hp == {"Ann": 3, "Bob": 3}


def test_leaving_concedes():
    chat = Chat(f"{DUEL} | Ann 95 | Bob: !leave")
    assert (chat.winners, chat.hp["Bob"], chat.fights[0].fighters["Bob"].out) == (["Ann"], 2, True)


def test_a_sheet_stated_under_a_claimed_name_goes_with_the_claim():
    assert Chat("Zed: !as Bob | Zed: !sheet Bob hits=1 | Ann 50 | Bob 40").hp == {"Ann": 3, "Bob": 2}
    assert Chat("Zed: !as Bob | Zed: !sheet Bob hits=1 | Ann: !fight Ann vs Bob | Ann 50 | Bob 40").hp["Bob"] == 2


def test_a_roster_s_host_takes_an_npc_back_from_a_bystander():
    chat = Chat(
        "Zed: !as Orc | Zed: !sheet Orc hits=1 | Max: !as Orc | Max: !fight Ann vs Orc", roster='hosts = ["Max"]'
    )
    assert chat("Zed 99 | Max 20 | Ann 50").hp == {"Ann": 3, "Orc": 2}


def test_a_stranger_s_fight_does_not_cost_a_last_parry():
    chat = Chat(
        "Bob: !sheet class=fighter | Ann 95 | Bob 40 | Ann 50 | Bob 40 | Zed: !fight Zed vs Bob | Bob: !use parry"
    )
    assert chat.hp == {"Ann": 3, "Bob": 1}


def test_a_replaced_fight_is_called_off_aloud():
    assert Chat("Max: !fight Ann vs Bob | Max: !fight Cid vs Bob").prompt.startswith("Ann vs Bob is called off.")


def test_a_fight_against_a_misspelt_name_can_be_declared_again():
    chat = Chat("Ann: !fight Ann vs Bbo | Ann 5 | Ann: !fight Ann vs Bob | Ann 99 | Bob 50")
    assert (len(chat.fights), chat.hp) == (1, {"Ann": 2, "Bob": 3})


def test_a_host_who_rolls_for_an_unclaimed_npc_is_told_how():
    assert "say !as Troll" in Chat("Max: !fight Ann vs Troll | Ann 50 | Max 40").prompt


def test_changing_an_agreed_sheet_goes_on_the_record():
    assert Chat("Ann: !sheet hits=3", roster="characters.Ann.hits.hits = 6").findings == [("override", "Ann")]


def test_more_hits_than_usual_are_a_finding_and_are_said_in_the_first_line():
    chat = Chat("Bob: !sheet hits=12 | +3600 | Ann 95 | Bob 50", me="Ann")
    assert (chat.findings, chat.pastes[0].startswith("((Ref: Bob starts on 12/12.")) == ([("bad-sheet", "Bob")], True)


def test_more_hits_from_another_evening_are_a_finding_on_the_fight():
    chat = Chat("Bob: !sheet hits=12 | +90000 | Ann: !fight Ann vs Bob")
    assert [finding.kind for finding in chat.fights[0].summary.findings] == ["bad-sheet"]


def test_more_hits_from_the_roster_are_no_finding():
    assert Chat(DUEL, roster="characters.Bob.hits.hits = 6").findings == []


def test_the_loser_s_friend_cannot_join_the_winner_and_allow_for_them():
    chat = Chat(f"{DUEL} | Zed: !join Ann | Bob: !allow | Bob: !set Ann hp=0 | Zed: !allow")
    assert (chat.hp, chat.winners) == ({"Ann": 3, "Bob": 2}, [])


def test_a_stranger_who_hosts_the_owner_s_fight_waits_for_the_owner():
    chat = Chat(f"{HOSTED} | Max: !set Ann hp=0", me="Ann")
    assert chat.hp["Ann"] == 3
    assert chat("Max: !undo | Ann: !allow | Max: !set Bob hp=1").hp == {"Ann": 3, "Bob": 1}


def test_the_fighters_together_can_undo_or_dismiss_a_host_who_named_themselves():
    assert Chat(f"{HOSTED} | Max: !set Ann hp=1 | Ann: !undo | Bob: !allow").hp == {"Ann": 3, "Bob": 2}
    assert Chat(f"{HOSTED} | Ann: !dismiss | Bob: !allow | Max: !undo").hp["Bob"] == 2


def test_a_second_fight_between_the_same_people_keeps_their_rounds():
    chat = Chat("Ann 95 | Bob 20 | Bob: !fight Bob vs Ann")
    assert (len(chat.fights), chat.hp["Bob"]) == (1, 1)
    assert (chat("Ann: !allow").hp["Bob"], chat.fights[0].fighters["Bob"].hp) == (3, 1)


def test_a_friend_s_roll_cannot_drop_a_duel_whose_ruling_was_posted():
    chat = Chat("Ann 95 | Bob 20", me="Ann")
    assert chat(f"Ann: {chat.pastes[0]} | Zed 50").hp == {"Ann": 3, "Bob": 1}


@pytest.mark.parametrize(
    "script",
    [
        "Zed: !fight Ann vs Buy Gold Here",
        "Zed: !as Buy Gold Here | Zed: !fight Buy Gold Here vs Ann | Zed 50",
        "Zed: !bracket Ann, Buy Gold Here",
        "Zed: !sheet Buy Gold Here hits=2",
        f"{DUEL} | Bob: !use Buy Gold Here",
        f"{DUEL} | Bob: !attack Buy Gold Here",
        f"{DUEL} | Bob: !set Buy Gold Here hp=1",
        f"{DUEL} | Zed: !join Bob as Buy Gold Here",
        f"{DUEL} | Bob: !set Bob Buy=Gold",
    ],
)
def test_nobody_gets_their_words_onto_the_owner_s_clipboard(script):
    assert "Gold" not in " ".join(Chat(f"Ann: hello | {script}", me="Ann").pastes)


def test_a_reply_keeps_the_part_of_a_command_that_the_fight_knows():
    assert "'!join Bob as ...'" in Chat(f"{DUEL} | Zed: !as Gold | Zed: !join Bob as Gold", me="Ann").pastes[-1]


def test_a_request_that_was_swapped_just_before_the_answer_is_asked_again():
    chat = Chat(f"{DUEL} | Bob: !undo | Bob: !end Bob wins | Ann: !allow")
    assert (chat.winners, "now asks for '!end Bob wins'" in chat.prompt) == ([], True)
    assert chat("Ann: !allow").winners == ["Bob"]


def test_a_teammate_who_has_left_allows_nothing():
    assert Chat("Ann: !fight Ann, Cid vs Bob | Cid: !leave | Bob: !end Bob wins | Cid: !allow").winners == []


def test_a_teammate_whom_the_opponent_picked_does_not_answer_for_the_owner():
    asking = "!fight Ann, Zed vs Bob | Ann 95 | Bob: !end Bob wins | Zed: !allow"
    assert Chat(f"Bob: {asking}", me="Ann").winners == []
    assert Chat(f"Ann: {asking}", me="Ann").winners == ["Bob"]


@pytest.mark.parametrize(
    "trick",
    [
        "Bob: !fight Bob, Zed vs Ann",
        "Bob: !iam Bobby | Bob: !fight me vs Ann",
        "Zed: !fight Ann vs Bob",
        "Zed: !fight Ann vs Bob, Zed",
    ],
)
@pytest.mark.parametrize("rolls", ["Ann 50 | Bob 20", "Bob 20 | Ann 50"])
def test_no_new_fight_takes_the_rounds_of_a_paused_one(trick, rolls):
    chat = Chat(f"{DUEL} | +2000 | {trick} | {rolls}")
    assert [fight.fighters["Bob"].hp for fight in chat.fights] == [1]


def test_a_stranger_cannot_keep_a_returning_fighter_by_confirming_a_duel_with_them():
    chat = Chat(f"{DUEL} | +2000 | Zed 10 | +20 | Ann 50 | Zed: !status | +20 | Bob 20", me="Ann")
    assert [fight.fighters["Bob"].hp for fight in chat.fights] == [1]


@pytest.mark.parametrize("declarer", ["Ann", "Cid", "Max"])
def test_the_fighter_of_a_paused_fight_is_free_for_another(declarer):
    chat = Chat(f"{DUEL} | +2000 | {declarer}: !fight Ann vs Cid | Ann 50 | Cid 20 | Ann 50 | Bob 70 | Cid 20")
    assert chat.hp == {"Ann": 3, "Cid": 1}


def test_the_fighters_of_a_paused_fight_can_be_put_on_one_side():
    chat = Chat(f"{DUEL} | +2000 | Max: !as Orc | Max: !fight Ann, Bob vs Orc | Ann 50 | Bob 50 | Max 20 | Max 20")
    assert chat.hp == {"Ann": 3, "Bob": 3, "Orc": 1}


def test_a_fight_with_a_friend_in_between_does_not_erase_a_round():
    chat = Chat("Ann 95 | Bob 20 | Ann: !status | Bob: !fight Bob vs Zed | Bob: !fight Bob vs Ann | Ann 50 | Bob 20")
    assert [fight.winners for fight in chat.fights] == [["Ann"]]


@pytest.mark.parametrize("caller", ["Bob", "Zed"])
def test_calling_an_adventure_gives_no_power_to_wound_the_owner(caller):
    won = f"{caller}: !fight Ann vs Bob | Ann 95 | Bob 20 | Ann 95 | Bob 20 | +200"
    chat = Chat(f"{caller}: !adventure | {won} | {caller}: !set Ann hp=1 | Ann: !fight Ann vs Cid", me="Ann")
    assert chat.hp["Ann"] == 3


def test_a_stranger_who_hosts_cannot_state_the_sheet_of_an_owner_who_has_not_spoken():
    assert Chat("Zed: !fight Ann vs Bob | Zed: !sheet Ann hits=1", me="Ann").hp["Ann"] == 3


@pytest.mark.parametrize(
    "script",
    [
        "Bob: !sheet hits=9 | Bob: !fight Bob vs Ann | Bob 70",
        "Zed: !as Bob | Zed: !sheet Bob hits=9 | Zed: !fight Ann vs Bob | Zed 70",
    ],
)
def test_more_hits_are_in_the_first_line_that_the_owner_can_paste(script):
    assert Chat(f"{script} | Ann 50", me="Ann").pastes[0].startswith("((Ref: Bob starts on 9/9.")


def test_leave_with_a_name_is_about_that_fighter():
    chat = Chat("Max: !as Orc | Max: !fight Ann, Bob vs Orc | Ann: !leave Bob")
    assert [name for name, fighter in chat.fights[0].fighters.items() if fighter.out] == []
    assert [name for name, fighter in chat("Max: !leave Bob").fights[0].fighters.items() if fighter.out] == ["Bob"]


def test_a_sheet_that_is_refused_in_the_owner_s_fight_is_said_in_chat():
    assert "12 hits" in Chat("Ann: !fight Ann vs Bob | Bob: !sheet hits=40", me="Ann").pastes[-1]


def test_a_namesake_from_another_realm_is_not_the_host():
    chat = Chat(f"{DUEL} | =Max-Gold says: !undo", roster='hosts = ["Max-Silver"]')
    assert chat.hp["Bob"] == 2
    assert chat("=Max-Silver says: !undo").hp["Bob"] == 3


def test_a_roster_name_matches_with_its_realm_and_however_its_accents_are_encoded():
    chat = Chat("Zoë 50 | Bob 20", roster='characters."Zoe\u0308-Silver".hits.hits = 2')
    assert chat.hp == {"Zoë": 2, "Bob": 2}


@pytest.mark.parametrize("trick", ["Zed: !rolled Ann 20", "Zed: !as Ann | Zed 20/20"])
def test_a_stranger_earns_no_exp_for_someone_who_is_away(trick):
    chat = Chat(f"{A_WIN} | +9000 | Zed: !fight Ann vs Bob | {trick} | Bob 1/15", "statdice", ROSTER)
    assert [fight.winners for fight in chat.fights] == [["Ann"], []]


def test_a_stranger_s_sheet_for_the_owner_s_opponent_waits_for_the_owner():
    chat = Chat("Zed: !fight Ann vs Bob | Zed: !sheet Bob hits=1", me="Ann")
    assert (chat.hp["Bob"], chat("Ann: !allow").hp["Bob"]) == (3, 1)


@pytest.mark.parametrize("claim", ["!as Hag", "!iam Hag"])
def test_a_bystander_cannot_take_over_a_hosts_foe(claim):
    chat = Chat(f"Max: !fight host-d20 Ann, Bob vs Ghoul, Hag | Zed: {claim}", me="Max")
    assert ("only a host" in chat.prompt, "zed" in chat.fight.people) == (True, False)


def test_an_allowed_void_takes_back_the_roll_that_was_asked_about():
    chat = Chat("Ann: !fight Ann vs Bob | Ann 50 | Bob 20 | Bob: !void Bob | Bob 60 | Ann: !allow")
    assert (chat.hp, chat.rulings[-1].startswith("Ann 50 vs Bob 60.")) == ({"Ann": 2, "Bob": 3}, True)
