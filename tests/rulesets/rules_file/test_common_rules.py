"""Many guilds have these rules, in one form or another."""

import pytest

from tests.rulesets.rules_file.playing import awaited, duel, figure, play, statuses

OPPOSED = '[action.attack]\nroll = "d20"\nagainst = "d20"\non.win = "deal 1"\n'
RIPOSTE = '[action.riposte]\nwhen = "attacked"\nrequires = "margin < 0"\ndo = "deal 3"\n'
ARCHERY = """
[sheet]
points = 0
[action.shoot]
roll = "d10"
do = "add roll to points"
[ending]
rounds = 1
score = "points"
play_on = true
"""
RESTING = """
[sheet]
hp = 10
slots = 3
[action.blast]
roll = "d20"
cost = { slots = 2 }
do = "deal 1; take 8"
[action.wait]
roll = "d4"
[rest.short]
recovers = { hp = "max.hp / 2", slots = 1 }
"""


def test_a_bonus_can_wait_for_the_next_defence():
    rules = OPPOSED + '[action.brace]\nfree = true\ndo = "gain guarded"\n[status.guarded]\nlasts = "next roll"\n'
    rules += 'counts = "defending"\nadds.bonus = "5 if defending else 0"'
    chat = duel(rules, "Ann: (brace) | Ann 9/20 | Bob 10/20 | Bob 12/20 | Ann 8/20")
    assert chat.rulings[-2:] == ["Ann 9 vs Bob 10. No effect.", "Bob 12 vs Ann 8+5=13. No effect."]
    assert statuses(chat, "Ann") == []


@pytest.mark.parametrize(("usual", "step"), [("next turn", "give stunned"), ("fight", "give stunned for 1 turn")])
def test_a_stun_takes_the_next_turn_and_the_ruling_says_so(usual, step):
    rules = f'[action.attack]\nroll = "d20"\ntarget = "enemy"\ndo = "{step}"\n'
    rules += f'[status.stunned]\nlasts = "{usual}"\nskips = true'
    chat = duel(rules, "Ann 9/20")
    assert (chat.rulings[-1], awaited(chat)) == ("Ann rolls 9. Bob: stunned. Bob loses a turn (stunned).", ["Ann"])


def test_only_the_fighter_who_was_missed_can_riposte():
    chat = play(f"[sheet]\nhp = 10\n{OPPOSED}{RIPOSTE}", "Maera: !fight Ann vs Bob, Cid | Ann: (Bob)")
    chat("Ann 3/20 | Bob 9/20 | Cid: (riposte) | Bob: (riposte) | Bob: (riposte)")
    assert (chat.hp["Ann"], chat.findings) == (7, [("illegal-action", "Cid"), ("illegal-action", "Bob")])


def test_each_of_several_targets_answers_their_own_defence():
    rules = f"[sheet]\nhp = 10\n{OPPOSED}targets = 2\n{RIPOSTE}"
    chat = play(rules, "Maera: !fight Ann vs Bob, Cid | Ann: (attack Bob, Cid) | Ann 10/20 | Bob 15/20 | Cid 2/20")
    chat("Cid: (riposte) | Bob: (riposte)")
    assert (chat.hp["Ann"], chat.findings) == (7, [("illegal-action", "Cid")])


def test_a_duel_can_start_with_the_first_attack_where_each_has_their_own_die_and_the_lowest_wins():
    rules = '[sheet]\nhp = 5\nsides = 100\n[turns]\norder = "first to roll"\n'
    rules += '[action.attack]\nroll = "d(sides)"\nagainst = "d(target.sides)"\non.lose = "deal 1"'
    chat = play(rules, "Bob 30/100 | Ann 40/60 | Ann 50/60 | Bob 30/100", Ann="sides = 60")
    assert (chat.hp, awaited(chat), chat.findings) == ({"Bob": 5, "Ann": 4}, ["Bob"], [])


def test_a_tie_is_played_off_in_whole_rounds_without_those_who_are_behind():
    chat = play(ARCHERY, "Maera: !fight Ann vs Bob vs Cid | Ann 7/10 | Bob 7/10 | Cid 2/10")
    assert chat.rulings[-1].endswith("Score: Ann 7; Bob 7; Cid 2. Cid is out. A tie, so play another round.")
    assert (chat("Ann 3/10").winners, chat("Bob 4/10").winners) == ([], ["Bob"])


@pytest.mark.parametrize(("rests", "hp", "slots"), [(0, 2, 1), (1, 7, 2), (3, 10, 3)])
@pytest.mark.parametrize("between_fights", [False, True])
def test_a_rest_can_restore_in_part_and_never_past_full(rests, hp, slots, between_fights):
    resting = " | ".join(["Maera: !rest short"] * rests)
    script = f"Maera: !end | {resting} | Maera: !fight Ann vs Bob" if between_fights else resting
    chat = duel(RESTING, f"Ann 5/20 | {script}")
    assert (chat.hp["Ann"], figure(chat, "Ann", "slots")) == (hp, slots)


def test_a_ruling_does_not_say_that_someone_who_is_unhurt_recovers():
    assert duel('[action.mend]\ndo = "heal d4"', "Ann 3/4").rulings[-1].endswith("so 3 heals nothing.")


@pytest.mark.parametrize("late", ["Ann: (Imp) | Ann 3/20", "Ann 3/20 | Ann: (-2 Imp)"])
def test_a_hit_with_no_target_is_told_at_the_next_call_and_can_still_be_placed(late):
    rules = '[sheet]\nhp = 10\n[phase.combat]\nactions = ["attack"]\n[phase.defence]\nactions = ["dodge"]\n'
    rules += '[action.attack]\nroll = "d20"\non."11+" = "deal 2"\n[action.dodge]\nroll = "d20"\non.1-10 = "take 1"'
    chat = play(rules, "Maera: !fight Ann, Bob vs Orc, Imp | Maera: !combat", npcs="Orc Imp")
    chat("Bob: (Orc) | Bob 12/20 | Ann 15/20 | Maera: !defence")
    assert "Ann's 15 has no target yet: Ann, name one in brackets." in str(chat.pastes)
    assert (chat(late).hp, chat.findings, awaited(chat)) == ({"Ann": 9, "Bob": 10, "Orc": 8, "Imp": 8}, [], ["Bob"])
