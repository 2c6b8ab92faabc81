"""A call that is changed afterwards gives the fight that it would have given if it had been made so."""

import random

import pytest

from companion.referee.declarations import Call, Declaration
from companion.referee.state import actions
from companion.referee.state.fight import Fight
from companion.referee.state.terms import Ruleset
from tests.chat import Chat
from tests.referee.test_console_actions import do, started

PARTY = ("Ann", "Bob", "Cid")


def played(calls, rolls):
    chat = started("Troll", party=PARTY, rules="host-d20", chat=Chat("Max: hello", me="Max"))
    do(chat, actions.SetFigures, seat=3, figures={"hp": "99"})
    for call, totals in zip(calls, rolls, strict=True):
        do(chat, actions.MakeCall, name=call.name, figures=call.figures)
        chat(" | ".join(f"{name} {total}/20" for name, total in zip(PARTY, totals, strict=True)))
    return chat


@pytest.mark.parametrize("seed", range(12))
def test_changed_calls_give_the_same_fight_and_so_does_its_record(seed):
    chance = random.Random(seed)

    def any_call():
        name = chance.choice(["attack", "defend", "check"])
        return Call(name, {"dc": chance.randint(2, 20)} | ({"damage": 1} if name == "defend" else {}))

    calls = [any_call() for _ in range(4)]
    rolls = [[chance.randint(1, 20) for _ in PARTY] for _ in calls]
    chat = played(calls, rolls)
    for place in chance.choices(range(4), k=5):
        calls[place] = any_call()
        do(chat, actions.ChangeCall, serial=chat.view.fights[-1].rounds[place].serial, call=calls[place])
    fight, wanted = chat.fight, played(calls, rolls)
    assert (chat.hp, chat.rulings) == (wanted.hp, wanted.rulings)
    again = Fight(fight.record, Ruleset(rules=fight.rules, words=fight.words, language=fight.language))
    assert [each.hp for each in again.bout.fighters] == list(wanted.hp.values())


@pytest.mark.parametrize(
    ("off_by", "call", "reason"),
    [
        (1, Call("attack"), "no longer a part"),
        (0, Call("dance"), "no longer a part"),
        (0, Call("check", skill="x" * 31), "30 letters"),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(off_by, call, reason):
    chat = played([Call("attack")], [[15, 15, 15]])
    serial = chat.view.fights[-1].rounds[0].serial + off_by
    assert reason in chat.do(actions.ChangeCall(fight=chat.fight.id, serial=serial, call=call))
    assert chat.hp["Troll"] == 93


def test_something_else_is_taken_back_by_an_undo_or_by_another_action():
    chat = played([Call("attack")], [[15, 15, 15]])
    for take_back in ("undo", "redeclare"):
        do(chat, actions.RuleOtherwise, serial=chat.view.rolls[0].serial, what="trips", shares=((1, -3),))
        assert (chat.hp["Bob"], chat.hp["Troll"]) == (7, 95)
        if take_back == "undo":
            do(chat, actions.Undo)
        else:
            do(chat, actions.RedeclareRoll, serial=chat.view.rolls[0].serial, declaration=Declaration("attack"))
        assert (chat.hp["Bob"], chat.hp["Troll"]) == (10, 93)


@pytest.mark.parametrize(
    "pieces",
    [
        "Max: Ann and Bob, roll to defend, >> | Max: >> DC 16, 3 damage | Ann 13/20",
        "Max: Ann and Bob, >> | Max: roll to defend, DC 16, 3 damage | Ann 13/20",
        "Max: The floor gives way. Ann and Bob, roll to defend, (1/2) | Ann 13/20 | Max: DC 16, 3 damage (2/2)",
        "Max: Ann and Bob, roll to defend, DC 16, 3 damage... | Ann 13/20",
    ],
)
def test_a_call_in_pieces_is_one_call(pieces):
    chat = Chat(f"Max: !fight Ann, Bob, Cid vs Troll | {pieces}", "host-d20", me="Max")
    awaited = [fighter.name for fighter in chat.fight.wait.awaited()]
    assert (chat.hp["Ann"], awaited, len(chat.fight.calls())) == (7, ["Bob"], 1)
