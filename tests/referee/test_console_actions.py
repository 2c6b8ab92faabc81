"""A host corrects a fight at the console, with typed actions."""

import pytest

from companion.referee.declarations import Declaration
from companion.referee.state import actions
from companion.referee.state.actions import Newcomer, StartFight
from tests.chat import Chat


def started(*npcs, party=("Ann", "Bob"), rules="hits", chat=None, **more):
    chat = chat or Chat("Max: hello", me="Max")
    sides = tuple(map(Newcomer, party)), tuple(Newcomer(name, npc=True) for name in npcs)
    assert chat.do(StartFight(rules=rules, sides=sides, **more)) == ""
    return chat


def do(chat, kind, **details):
    assert chat.do(kind(fight=chat.fight.id, **details)) == ""
    return chat


def test_a_name_is_never_parsed_again():
    assert list(started("Fang and Claw", "Whelp as Fenn").hp) == ["Ann", "Bob", "Fang and Claw", "Whelp as Fenn"]


def test_several_are_damaged_or_healed_at_once_and_one_undo_takes_it_back():
    chat = do(started("Orc"), actions.ChangeHp, seats=(0, 1), amount=-2)
    assert (chat.hp, len(chat.pastes)) == ({"Ann": 1, "Bob": 1, "Orc": 3}, 1)
    assert do(chat, actions.ChangeHp, seats=(0,), amount=9).hp["Ann"] == 3
    assert do(chat, actions.Undo).hp["Ann"] == 1


def test_a_status_adds_its_bonus_for_its_rounds():
    chat = do(started("Orc", party=["Ann"]), actions.GiveStatus, seats=(0,), name="Blessed", bonus=10, rounds=1)
    assert chat("Ann 45 | Max 50").hp == {"Ann": 3, "Orc": 2}
    assert chat("Ann 45 | Max 50").hp == {"Ann": 2, "Orc": 2}


def test_the_round_in_which_a_fight_ends_counts_off_a_status():
    chat = do(started("Orc", party=["Ann"]), actions.GiveStatus, seats=(0,), name="Blessed", bonus=10, rounds=3)
    chat("Ann 95 | Max 50 | Ann 95 | Max 50")
    assert (chat.fight.bout.over, [status.left for status in chat.fight.bout.fighters[0].statuses]) == (True, [1])


def test_a_roll_is_added_to_and_the_ruling_follows():
    chat = started("Orc", party=["Ann"])("Ann 45 | Max 50")
    do(chat, actions.AddToRoll, serial=chat.view.rolls[0].serial, amount=10)
    assert (chat.hp, chat.view.rolls[0].added) == ({"Ann": 3, "Orc": 2}, 10)


def test_a_refused_roll_is_counted_in_place_of_a_voided_one():
    chat = started("Orc", party=["Ann"])("Ann 20 | Ann 70")
    assert [roll.state for roll in chat.view.rolls] == ["counted", "refused"]
    do(chat, actions.VoidRoll, seat=0)
    do(chat, actions.CountRoll, seat=0, fingerprint=chat.view.rolls[1].fingerprint)
    assert [roll.state for roll in chat.view.rolls] == ["voided", "counted"]
    assert chat("Max 50").hp == {"Ann": 3, "Orc": 2}


def test_a_roll_is_aimed_elsewhere():
    chat = Chat("Max: !attack Dragon | Max: !attack Whelp | Max: !set Dragon hp=20 | Max: !set Whelp hp=20", "check")
    chat("Max: !attack Dragon | Ann 19/20")
    whelp = chat.fight.bout.named("Whelp").seat
    do(chat, actions.RedeclareRoll, serial=chat.view.rolls[-1].serial, declaration=Declaration(targets=(whelp,)))
    assert (chat.hp["Dragon"], chat.hp["Whelp"] < 20) == (20, True)


def test_a_correction_says_which_later_rolls_it_dropped():
    chat = started("Orc", party=["Ann"])("Ann 95 | Max 50 | Ann 20 | Max 60 | Ann 30")
    do(chat, actions.AddToRoll, serial=chat.view.rolls[2].serial, amount=75)
    assert (chat.winners, "Ann 30" in chat.pastes[-1]) == (["Ann"], True)


def test_someone_who_is_benched_is_not_awaited_and_can_come_back():
    chat = do(started("Orc"), actions.Bench, seat=1)
    assert [fighter.name for fighter in chat.view.fights[0].fighters if fighter.awaited] == ["Ann", "Orc"]
    do(chat, actions.Bench, seat=1, back=True)("Ann 50 | Max 20")
    assert "Bob" in chat.view.fights[0].prompt


@pytest.mark.parametrize(("how", "winners"), [("flees", []), ("yields", ["Ann", "Bob"]), ("wins", ["Orc"])])
def test_a_fight_is_ended_in_the_story(how, winners):
    chat = do(started("Orc"), actions.End, how=how, side=1)
    assert (chat.fights[0].over, chat.winners) == (True, winners)


def test_an_npc_rolls_once_against_everyone():
    chat = do(started("Orc"), actions.RollOnceForAll, seat=2, on=True)
    assert chat("Max 50 | Ann 20 | Bob 70").hp == {"Ann": 2, "Bob": 3, "Orc": 2}


def test_a_roll_by_the_console_is_marked():
    chat = do(started("Orc", party=["Ann"])("Ann 20"), actions.EnterRoll, seat=1, total=60, rolled_by_console=True)
    assert (chat.fights[0].rulings[0].verifiable, "The referee rolls 60" in chat.pastes[0]) == (False, True)


def test_wounds_carry_over_until_a_rest_and_a_fallen_npc_is_new_next_time():
    chat = started("Orc", party=["Ann"], carries_over=True)("Ann 20 | Max 50 | Ann 95 | Max 50 | Ann 95 | Max 50")
    assert started("Orc", party=["Ann"], chat=chat, carries_over=True).hp == {"Ann": 2, "Orc": 3}
    do(chat, actions.End).do(actions.Rest())
    assert started("Imp", party=["Ann"], chat=chat, carries_over=True).hp["Ann"] == 3


def test_a_change_between_fights_leaves_the_finished_one_alone():
    chat = started("Orc", party=["Ann"], carries_over=True)("Ann 95 | Max 50 | Ann 95 | Max 50")
    chat.do("set Ann hp=1")
    assert chat.hp["Ann"] == 3
    assert started("Imp", party=["Ann"], chat=chat, carries_over=True).hp["Ann"] == 1


@pytest.mark.parametrize(("change", "hp"), [("hp=+1", 3), ("hp=-1", 1), ("hp+=1", 3), ("hp -= 1", 1), ("hp=1", 1)])
def test_a_signed_figure_is_a_change(change, hp):
    assert Chat(f"Max: !fight Ann vs Bob | Ann 50 | Bob 20 | Max: !set Bob {change}").hp["Bob"] == hp


def test_a_refusal_is_given_back_and_changes_nothing():
    chat = started("Orc")
    assert "no ruling" in chat.do(actions.Undo(fight=chat.fight.id))
    assert chat.do(actions.ChangeHp(fight=chat.fight.id, seats=(9,), amount=1))
    assert chat.do(actions.Undo(fight="no such fight"))
    assert (chat.pastes, chat.hp) == ([], {"Ann": 3, "Bob": 3, "Orc": 3})


def test_an_action_can_be_typed_for_an_npc_whatever_its_name():
    chat = Chat("Ann: hello | Bob: hello", me="Max")
    sides = ((actions.Newcomer("Ann"), actions.Newcomer("Bob")), (actions.Newcomer("Strong as Ox", npc=True),))
    assert chat.do(actions.StartFight(rules="hits", sides=sides)) == ""
    assert chat.do(actions.DeclareInWords(fight=chat.fight.id, seat=2, text="attack Bob")) == ""
    assert chat.fight.record.moves[-1].declaration.targets == (1,)


def test_an_early_roll_is_no_finding_once_it_is_counted():
    chat = started("Troll", rules="host-d20")("Max: Roll to defend | Ann 15/20 | Bob 15/20 | Ann 18/20")
    chat("Max: Roll to attack")
    do(chat, actions.CountRoll, seat=0, fingerprint=chat.view.rolls[-1].fingerprint)
    assert ("extra-roll", "Ann") not in chat.findings
    assert ("extra-roll", "Ann") in do(chat, actions.Undo).findings


def test_a_second_roll_that_replaces_the_first_is_still_a_finding():
    chat = started("Orc", party=["Ann"])("Ann 20 | Ann 70")
    do(chat, actions.CountRoll, seat=0, fingerprint=chat.view.rolls[1].fingerprint)
    assert ("extra-roll", "Ann") in chat.findings


def test_a_secret_foes_new_health_is_said_once():
    chat = Chat("Max: hello", me="Max")
    chat.do(StartFight(rules="host-d20", sides=((Newcomer("Ann"),), (Newcomer("Hag", npc=True, secret=True),))))
    do(chat.post(), actions.SetFigures, seat=1, figures={"hp": "1"})
    assert " ".join(chat.pastes).count("bloodied") == 1
