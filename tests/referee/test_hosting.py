import pytest

from tests.chat import Chat


def hosted(script, sides="Ann vs Bob"):
    return Chat(f"Max: !fight {sides} | {script}", roster='characters.Bob.hits.class = "fighter"')


def test_undo_takes_back_the_whole_exchange_and_what_was_rolled_since():
    chat = hosted("Ann 50 | Bob 20 | Ann 99 | Max: !undo")
    assert (chat.rulings, chat.prompt) == ([], "Ann, Bob: /roll")
    assert "Ann 50 vs Bob 20" in chat.found[0].text


def test_undo_goes_back_one_ruling_at_a_time_and_reopens_a_fight():
    chat = hosted("Ann 95 | Bob 20 | Ann 95 | Bob 20 | Max: !undo")
    assert (chat.hp["Bob"], chat.winners) == (1, [])
    assert chat("Max: !undo").hp["Bob"] == 3
    assert "no ruling" in chat("Max: !undo").prompt


def test_undo_leaves_a_boss_s_other_rolls_with_their_opponents():
    chat = hosted("Bob 20 | Bob 95 | Ann 50 | Max: !undo | Cid 50", "Ann, Cid vs Bob")
    assert chat.hp == {"Ann": 3, "Cid": 1, "Bob": 3}


def test_undo_of_a_parry_restores_the_hit():
    chat = hosted("Ann 50 | Bob 20")
    before = chat.rulings, chat.hp
    chat("Bob: !use parry | Max: !undo")
    assert (chat.rulings, chat.hp) == before


def test_void_takes_back_one_roll_and_can_be_undone():
    chat = hosted("Ann 50 | Bob 20 | Max: !void bob")
    assert (chat.hp["Bob"], chat.prompt) == (3, "Bob: /roll")
    assert chat("Max: !undo").hp["Bob"] == 2


def test_set_records_who_what_from_and_to():
    chat = hosted("Max: !set Bob hp=1")
    assert (chat.hp["Bob"], chat.found[0].text) == (1, "Max: Bob's hp: 3 to 1.")
    assert chat("Max: !set Bob hits=6").fights[0].fighters["Bob"].max_hp == 6
    assert chat("Max: !set Bob hp=0").winners == ["Ann"]


def test_a_set_that_is_half_wrong_changes_nothing():
    chat = hosted("Max: !set Bob class=mage hp=9 | Ann 50 | Bob 20 | Bob: !use parry")
    assert (chat.hp["Bob"], chat.findings) == (3, [])


def test_rolled_enters_a_missed_roll_within_its_range():
    chat = hosted("Ann 50 | Max: !rolled Bob 101 | Max: !rolled Bob 95")
    assert (chat.hp["Ann"], chat.findings, chat.fights[0].rulings[0].verifiable) == (1, [("override", "Max")], False)


def test_skip_and_next_go_on_without_the_absent():
    chat = hosted("Bob 20 | Ann 50 | Max: !skip Cid", "Ann, Cid, Dee vs Bob")
    assert chat.prompt == "Dee (vs Bob), Bob: /roll"
    assert chat("Max: !next").prompt.endswith("Bob x3 (vs Ann, Cid, Dee): /roll")


def test_end_and_resume():
    chat = hosted("Ann 50 | Bob 20 | Ann 50 | Max: !end")
    assert (chat.winners, chat.rulings[-1]) == ([], "The fight is closed, unfinished.")
    assert chat("Max: !resume | Bob 20").hp["Bob"] == 1


def test_a_fight_that_went_idle_can_be_resumed():
    assert hosted("Ann 50 | Bob 20 | +4000 | Max: !resume | Ann 50 | Bob 20").hp["Bob"] == 1


def test_a_fight_cannot_reopen_once_a_fighter_has_moved_on():
    chat = hosted("Ann 95 | Bob 20 | Ann 95 | Bob 20 | Ann: !fight Ann vs Cid | Max: !undo")
    assert chat.fights[0].winners == ["Ann"]


def test_wounds_are_told_in_numbers_to_a_fighter_whose_hp_is_not_yet_stated():
    chat = Chat("Max: !adventure | Max: !fight hits Ann vs Bob | Ann 20 | Bob 50 | Max: !end")
    assert chat("Max: !fight accuracy Ann vs Bob").prompt == "Ann vs Bob. Ann starts 1 HP short. Ann, Bob: /roll"


def test_a_real_hosts_newer_call_takes_the_players_of_a_strangers_event():
    chat = Chat("Zed: !defend 20 | Cid 4/20 | Max: !attack Troll 12 | Cid 15/20 | Max 15/20", "host-d20", me="Max")
    assert (chat.findings, chat.hp["Troll"], list(chat.fights[0].fighters)) == ([], 8, ["Cid"])


@pytest.mark.parametrize("rest", ["!rest", "!rest Ann"])
def test_a_stranger_is_not_told_that_they_have_rested_anyone(rest):
    chat = Chat("Mira: !adventure | Mira: !fight Ann vs Bob | Ann 20 | Bob 95 | Mira: !end")
    assert "full strength" not in chat(f"Zed: {rest}").prompt
    assert "full strength" in chat(f"Mira: {rest}").prompt


def test_a_first_marker_is_told_with_no_old_value():
    assert hosted("Max: !set Bob marker=skull").rulings == ["Bob's marker is now skull."]


def test_a_hit_after_the_last_foe_has_fallen_deals_nothing():
    chat = Chat("Max: !fight host-d20 Ann, Bob vs Imp | Max: !set Imp hp=2 | Max: !set Ann hp=5", me="Max")
    told = " ".join(chat("Max: Roll to attack | Ann 15/20 | Bob 15/20").pastes)
    assert ("Bob 15: no foe left" in told, "deals" in told, chat.winners) == (True, False, ["Ann", "Bob"])
