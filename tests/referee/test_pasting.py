"""The line to paste is what is true, and has not been told."""

from tests.chat import Chat


def a_round():
    chat = Chat("Max: !fight host-d20 Ann, Bob, Cid vs Troll", me="Max").post()("Max: !defend 12").post()
    return chat("Ann 3/20 | Bob 15/20 | Cid 4/20")


def test_a_correction_before_the_paste_gives_the_whole_corrected_round():
    chat = a_round()
    chat.do("void Ann")
    (line,) = chat("Ann 18/20").pastes
    assert ["Ann 18" in line, "Bob 15" in line, "Cid 4" in line, "Ann 3" in line] == [True, True, True, False]


def test_a_correction_after_the_paste_gives_only_the_change():
    chat = a_round().post()
    chat.do("set Cid hp=10")
    (line,) = chat.pastes
    assert ["Cid" in line, "Bob" in line, "Ann" in line] == [True, False, False]


def test_many_clicks_give_one_line_with_what_they_come_to():
    chat = a_round().post()
    for name in ["Ann", "Bob", "Troll", "Troll"] * 2:
        chat.do(f"set {name} hp=-1")
    assert chat.pastes == ["((Ref: Ann 6/10. Bob 8/10. Troll 6/10.))"]


def test_what_is_taken_back_before_it_is_told_leaves_no_trace():
    chat = Chat("Max: !fight Ann vs Bob", me="Max").post()("Ann 60 | Bob 20")
    chat.do("undo")
    assert chat.pastes == ["((Ref: Ann, Bob: /roll))"]
