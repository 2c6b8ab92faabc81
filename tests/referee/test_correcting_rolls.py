"""A host corrects one roll several times, or a roll that stands for several."""

from companion.referee.declarations import Declaration
from companion.referee.state import actions
from companion.store.journal import Journal
from tests.chat import Chat
from tests.referee.test_console_actions import do, started


def latest(chat, who):
    return [roll for roll in chat.view.rolls if roll.who == who][-1]


def test_the_first_reading_of_a_roll_does_not_come_back_after_a_second_correction():
    chat = started("Orc", party=["Ann"])("Ann 45 | Max 50")
    for _ in range(3):
        do(chat, actions.AddToRoll, serial=latest(chat, "Ann").serial, amount=2)
        assert "dropped" not in chat.pastes[0]
    assert (chat.hp, latest(chat, "Ann").added) == ({"Ann": 3, "Orc": 2}, 6)
    do(chat, actions.VoidRoll, seat=0, serial=latest(chat, "Ann").serial)
    assert (chat.hp, latest(chat, "Ann").state) == ({"Ann": 3, "Orc": 3}, "voided")
    assert latest(do(chat, actions.Undo), "Ann").added == 6
    assert latest(do(chat, actions.Undo), "Ann").added == 4


def test_a_roll_that_stands_against_everyone_is_corrected_against_everyone():
    chat = do(started("Orc"), actions.RollOnceForAll, seat=2, on=True)("Ann 45 | Bob 45 | Max 40")
    assert chat.hp == {"Ann": 3, "Bob": 3, "Orc": 1}
    do(chat, actions.AddToRoll, serial=latest(chat, "Max").serial, amount=10)
    assert chat.hp == {"Ann": 2, "Bob": 2, "Orc": 3}
    do(chat, actions.VoidRoll, seat=2, serial=latest(chat, "Max").serial)
    assert chat.hp == {"Ann": 3, "Bob": 3, "Orc": 3}


def test_a_roll_is_aimed_elsewhere_in_the_middle_of_a_round_of_hits():
    chat = started("Orc", "Imp")("Ann 60 | Bob 70")
    do(chat, actions.RedeclareRoll, serial=latest(chat, "Bob").serial, declaration=Declaration(targets=(2,)))
    assert chat("Max 30 | Max 30").hp == {"Ann": 3, "Bob": 3, "Orc": 1, "Imp": 3}
    assert (latest(chat, "Bob").action, latest(chat, "Bob").whom) == ("attack", "Orc")


def test_a_roll_by_the_console_is_listed_and_the_rounds_summary_says_so():
    chat = started("Orc")
    for _ in range(2):
        do(chat, actions.EnterRoll, seat=2, total=50, rolled_by_console=True)
    assert (latest(chat, "Orc").by_console, latest(chat, "Orc").state) == (True, "counted")
    assert chat("Ann 60 | Bob 40").pastes[0].startswith("((Ref: The console rolled for Orc. Round 1.")
    assert "console" not in chat.post()("Ann 50 | Bob 50 | Max 50 | Max 50").pastes[0]


def test_a_running_fights_rolls_can_be_corrected_after_a_restart():
    journal = Journal()
    started("Orc", party=["Ann"], chat=Chat("Max: hello", me="Max", journal=journal))("Ann 45 | Max 50")
    chat = Chat("+60 | Max: back again", me="Max", journal=journal)
    do(chat, actions.AddToRoll, serial=latest(chat, "Ann").serial, amount=10)
    assert chat.hp == {"Ann": 3, "Orc": 2}


def test_an_emote_that_named_a_target_is_still_shown_beside_its_roll():
    chat = started("Orc", "Imp")("/me Ann lunges (Imp) | Ann 60")
    assert (latest(chat, "Ann").emote, latest(chat, "Ann").hint) == ("lunges (Imp)", None)


def test_a_roll_can_still_be_corrected_after_many_changes_by_the_host():
    chat = started("Orc")("Ann 60")
    for amount in (-1, 1) * 10:
        do(chat, actions.ChangeHp, seats=(1,), amount=amount)
    assert latest(chat, "Ann").state == "counted"
