from tests.rulesets.rules_file.playing import awaited, duel, figure, play, statuses

ATTACK = '[action.attack]\nroll = "d20"\ndo = "deal roll"\n'
PARRY = '[action.parry]\nwhen = "hurt"\nuses = 1\ndo = "cover free"\n'
OPPOSED = '[action.attack]\nroll = "d20"\nagainst = "d20"\non.win = "deal d6"\n'


def test_a_reaction_amends_even_the_last_ruling_and_the_result_says_that_it_can():
    chat = duel(ATTACK + PARRY, "Ann 15/20")
    assert chat.rulings[-1].endswith("Ann wins! Bob can still use parry.")
    assert (chat("Bob: (parry)").hp["Bob"], chat.winners, awaited(chat)) == (10, [], ["Bob"])


def test_taking_back_a_fall_gives_back_the_turn_and_all_that_the_fall_caused():
    rules = f'[sheet]\nhp = 10\nluck = 2\n[down]\ndo = "set luck to 0; gain shaken"\n[status.shaken]\n{ATTACK}{PARRY}'
    chat = play(rules, "Maera: !fight Ann vs Bob, Cid | Ann: (Bob) | Ann 15/20")
    assert awaited(chat) == ["Cid"]
    assert (awaited(chat("Bob: (parry)")), figure(chat, "Bob", "luck"), statuses(chat, "Bob")) == (["Bob"], 2, [])


def test_a_reaction_is_too_late_once_the_next_action_is_ruled():
    chat = duel(ATTACK + PARRY, "Ann 5/20 | Bob 1/20 | Bob: (parry)")
    assert (chat.hp["Bob"], chat.findings) == (5, [("illegal-action", "Bob")])


def test_a_reaction_belongs_to_the_round_of_the_ruling_that_it_answers():
    rules = '[action.attack]\nroll = "d20"\ndo = "deal 1; give dazed if roll = 20"\n'
    rules += '[status.dazed]\nlasts = "1 round"\nskips = true\n[action.riposte]\nwhen = "hurt"\ndo = "deal d4"'
    assert duel(rules, "Ann 1/20 | Bob 20/20 | Ann: (riposte) | Ann 3/4").hp == {"Ann": 9, "Bob": 6}


def test_a_reroll_keeps_the_other_sides_roll():
    rules = OPPOSED + '[action.luck]\nwhen = "rolled"\nuses = 1\ndo = "reroll"'
    chat = duel(rules, "Ann 3/20 | Bob 10/20 | Ann: (luck) | Ann 11/20 | Ann 4/6")
    assert (chat.hp["Bob"], chat.findings) == (6, [])
    assert "used up" in chat("Bob 9/20 | Ann 1/20 | Ann: (luck)").prompt


def test_an_enemy_can_be_made_to_roll_again():
    rules = OPPOSED + '[action.hex]\nwhen = "enemy rolled"\ndo = "reroll"'
    assert duel(rules, "Ann 15/20 | Bob 10/20 | Ann 6/6 | Bob: (hex) | Ann 2/20").hp["Bob"] == 10


def test_a_roll_can_be_changed_by_a_die_after_it_has_missed():
    rules = OPPOSED + '[action.push]\nwhen = "rolled"\nrequires = "margin < 0"\ndo = "change roll by d4"'
    assert duel(rules, "Ann 9/20 | Bob 10/20 | Ann: (push) | Ann 2/4 | Ann 5/6").hp["Bob"] == 5


def test_a_free_action_can_come_in_someone_elses_turn():
    rules = '[sheet]\nhp = 10\n[action.attack]\nroll = "d20"\nagainst = "d20"\non.win = "deal 1"\n'
    rules += '[action.dodge]\nwhen = "any time"\ndo = "gain nimble"\n'
    chat = duel(
        rules + '[status.nimble]\nlasts = "next roll"\nadds = { bonus = 5 }', "Ann 12/20 | Bob: (dodge) | Bob 8/20"
    )
    assert chat.rulings[-1] == "Ann 12 vs Bob 8+5=13. No effect."


def test_after_a_reroll_in_a_contest_only_that_fighter_is_asked_to_roll():
    rules = '[action.clash]\ncontest = true\nroll = "d20"\n[action.luck]\nwhen = "rolled"\ndo = "reroll"'
    chat = duel(rules, "Ann 5/20 | Bob 10/20")("Ann: (luck)")
    assert chat.pastes[-1].endswith(". Ann (vs Bob): /roll 20 (clash)))")
    assert chat("Ann 8/20").fights[0].rulings[0].text.endswith(". Ann (vs Bob): /roll 20 (clash)))")
