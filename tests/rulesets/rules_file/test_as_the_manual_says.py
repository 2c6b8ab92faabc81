"""Whatever loads does what the manual says."""

import pytest

from companion.referee.commands import registry
from companion.referee.declarations import Declaration
from companion.referee.moves import Declared
from companion.referee.refusal import Refusal
from companion.rulesets.rules_file.loading import RulesMistake, load
from tests.program import run
from tests.rulesets.rules_file.playing import awaited, duel, figure, play, statuses

ATTACK = '[action.attack]\nroll = "d20"\ndo = "deal roll"\n'
EVENT = '[sheet]\nhp = 10\n[phase.go]\ncall = ["it\'s your turn"]\n'
MEND = '[action.mend]\nroll = "d20"\ndo = "heal roll"\n'


def test_names_take_any_letters_with_no_quotes():
    rules = '[sheet]\nhp = 9\nсила = 2\n[choice.rôle]\nmêlée = { сила = 3 }\n[action.défense] # é = 1\nroll = "d20"\n'
    chat = duel(f'{rules}do = "deal сила; say Voilà = ça."', "Ann: (défense) | Ann 5/20")
    assert chat.rulings == ["Ann rolls 5. Bob takes 3, 6/9 left. Voilà = ça."]
    with pytest.raises(RulesMistake, match="line 8"):
        load("guild", f'{rules}do = "deal силa"')


def test_an_about_to_roll_reaction_can_come_before_a_reactions_roll():
    rules = f'{ATTACK}[action.counter]\nwhen = "hurt"\ndo = "then attack on attacker"\n'
    rules += '[action.aim]\nwhen = "about to roll"\ndo = "gain aiming"\n[status.aiming]\nadds.bonus = 5\n'
    assert "4+5=9" in duel(rules, "Ann 3/20 | Bob: (counter) | Bob: (aim) | Bob 4/20").rulings[-1]


def test_a_reaction_for_allies_says_that_it_is_not_for_oneself():
    chat = duel(f'{ATTACK}[action.evade]\nwhen = "ally hurt"\ndo = "cover free"', "Ann 3/20 | Bob: (evade)")
    assert "another ally" in chat.prompt


def test_a_call_is_heard_with_either_apostrophe():
    assert len(play(EVENT + ATTACK, "Maera: !go Orc | Ann 1/20 | Maera: It’s your turn! | Ann 2/20").damage) == 2


def test_the_steps_of_a_fall_can_raise_the_fallen():
    rules = f'[sheet]\nhp = 2\nlives = 1\n{ATTACK}[down]\ndo = "recover 1 if lives > 0; subtract 1 from lives"'
    chat = duel(rules, "Ann 5/20")
    assert (chat.hp["Bob"], chat("Bob 1/20 | Ann 5/20").winners) == (1, ["Ann"])


def test_a_rest_can_bring_a_figure_down_as_far_as_its_usual_value():
    rules = '[sheet]\nhp = 9\nwounds = 1\n[action.attack]\nroll = "d20"\ndo = "add 6 to wounds"\n'
    chat = duel(rules + "[rest.day]\nrecovers = { wounds = -4 }", "Ann 5/20 | Maera: !rest day")
    assert (figure(chat, "Ann", "wounds"), figure(chat("Maera: !rest day"), "Ann", "wounds")) == (3, 1)


def test_an_npc_can_roll_first_against_the_player_whom_it_names():
    rules = f'{EVENT}[action.dodge]\nroll = "d20"\nagainst = "d20"\non.lose = "take 3"'
    script = "Maera: !fight Ann, Bob vs Orc | Maera: !go Orc | Maera: (Bob) | Maera 15/20 | Bob 9/20"
    chat = play(rules, f"{script} | Maera 5/20 | Ann 6/20", npcs="Orc")
    assert (chat.hp, chat.findings) == ({"Ann": 10, "Bob": 7, "Orc": 10}, [])


def test_a_heal_says_what_it_restored_and_either_amount_is_a_right_claim():
    rules = f'{ATTACK}[action.mend]\ndo = "heal 6"'
    chat = duel(rules, "Ann 1/20 | Bob: (mend) | Bob: (+1 Bob) | Bob: (+6 Bob)")
    assert (chat.rulings[-1], chat.findings) == ("Bob uses mend. Bob recovers 1, now 10/10.", [])


def test_a_limit_goes_by_a_figure_as_it_is_now():
    rules = f'[sheet]\nhp = 20\nlimit = 1\n{ATTACK}[trigger.brawl]\nwhen = "fight starts"\ndo = "set limit to 2"\n'
    chat = duel(rules + '[ending]\nrounds = "limit"\nscore = "hp"', "Ann 1/20 | Bob 2/20")
    assert (chat.fight.bout.over, chat("Ann 1/20 | Bob 2/20").winners) == (False, ["Bob"])


@pytest.mark.parametrize(("result", "hp"), [("-2 Cid, -8 Bob", (2, 8)), ("-10 Cid", (10, 0)), ("-5 Cid", (5, 5))])
def test_a_signed_result_splits_a_share_among_declared_targets(result, hp):
    rules = '[sheet]\nhp = 10\n[action.sweep]\ntargets = 2\nroll = "d20"\ndo = "share total"'
    chat = play(rules, f"Maera: !fight Ann vs Bob, Cid | Ann: (sweep Bob, Cid) | Ann 10/20 | Ann: ({result})")
    assert ((chat.hp["Bob"], chat.hp["Cid"]), chat.findings) == (hp, [])


@pytest.mark.parametrize("step", ["set dizzy to max(0, dizzy - 1)", "recover 1", "lose dazed", "deal 0 to enemies"])
def test_a_trigger_that_changes_nothing_is_silent(step):
    rules = '[sheet]\nhp = 9\ndizzy = 0\n[status.dazed]\n[action.attack]\nroll = "d20"\n'
    rules += f'[trigger.wear_off]\ndo = "{step}"\n'
    chat = duel(rules + 'when = "anyone acted"', "Ann 3/20")
    assert (chat.rulings, len(chat.fight.play.rulings[0].outcome.acts)) == (["Ann rolls 3. No effect."], 1)


def test_a_quiet_figure_changes_with_no_word():
    rules = (
        '[sheet]\nhp = 9\nheat = 0\nmana = 3\nquiet = ["heat", "mana"]\n[action.attack]\nroll = "d20"\ncost.mana = 1\n'
    )
    chat = duel(rules + 'do = "add 2 to heat"\n[trigger.cool]\nwhen = "acted"\ndo = "subtract 1 from heat"', "Ann 3/20")
    assert (chat.rulings, figure(chat, "Ann", "heat"), figure(chat, "Ann", "mana")) == (["Ann rolls 3."], 1, 2)


def test_max_hp_can_change_and_only_cuts_hp_that_are_over_it():
    rules = '[action.aid]\ndo = "add 5 to max.hp; recover 2"\n'
    chat = duel(rules + '[action.wither]\ntarget = "enemy"\ndo = "set target.max.hp to max.hp / 2"', "Ann: (aid)")
    assert chat.rulings[-1] == "Ann uses aid. Ann's max hp: 10 to 15. Ann recovers 2, now 12/15."
    assert (chat("Bob: (wither)").hp["Ann"], chat("Maera: !set Ann max.hp=7").fight.bout.fighters[0].max_hp) == (5, 7)


def test_a_status_can_lend_max_hp():
    rules = '[action.aid]\ndo = "gain aided; recover 5"\n[status.aided]\nlasts = "1 round"\nadds = { max.hp = 5 }'
    chat = duel(rules, "Ann: (aid) | Bob: !pass | Ann: !pass")
    assert (chat.hp["Ann"], chat("Bob: !pass").hp["Ann"], chat.fight.bout.fighters[0].max_hp) == (15, 10, 10)


def test_a_step_gives_back_a_use():
    rules = '[action.big_hit]\nuses = 1\nroll = "d20"\ndo = "deal 1; regain big hit if roll = 20"\n'
    chat = duel(rules + '[action.pray]\ndo = "restore big_hit"', "Ann 20/20 | Bob: (pray) | Ann 1/20 | Bob 1/20")
    assert "used up" in chat("Ann: (big hit)").prompt
    assert chat("Ann: (pray) | Bob: !pass | Ann 2/20").hp["Bob"] == 7
    with pytest.raises(RulesMistake, match="action with uses"):
        load("guild", '[action.attack]\ndo = "regain attack"')


@pytest.mark.parametrize(("step", "total"), [("reroll worst", 13), ("reroll best", 9), ("reroll die 3", 11)])
def test_a_reaction_can_have_one_die_rolled_again(step, total):
    rules = '[sheet]\nhp = 20\n[action.attack]\nroll = "3d6"\ndo = "deal total"\n'
    rules += f'[action.luck]\nwhen = "rolled"\ndo = "{step}"'
    chat = duel(rules, "Ann 6/6 | Ann 2/6 | Ann 4/6 | Ann: (luck) | Ann 3/6")
    assert (chat.hp["Bob"], chat.findings, awaited(chat)) == (20 - total, [], ["Bob"])


def test_a_named_formula_can_be_the_targets():
    rules = '[sheet]\nhp = 20\nmight = 1\n[formula]\nedge = "(might - target.might) / 2"\n'
    chat = duel(rules + '[action.attack]\ndo = "deal 10 + 2 * target.edge"', "Ann: !attack", Bob="might = 4")
    assert chat.damage == [13]


def test_sides_that_win_at_once_play_on():
    rules = (
        '[sheet]\npoints = 0\n[turns]\nfinish_round = true\n[action.throw]\nroll = "d6"\ndo = "add roll to points"\n'
    )
    chat = duel(rules + '[ending]\nwins = "points >= 3"\nscore = "points"\nplay_on = true', "Ann 4/6 | Bob 4/6")
    assert chat.rulings[-1].count("play another round") == 1
    assert (chat("Ann 2/6").winners, chat("Bob 3/6").winners) == ([], ["Bob"])


def test_a_status_can_last_until_its_givers_next_turn():
    rules = '[sheet]\nhp = 9\n[action.mark]\ntarget = "enemy"\ndo = "give marked"\n'
    rules += '[status.marked]\nlasts = "until giver’s next turn"'
    chat = play(rules, "Maera: !fight Ann vs Bob vs Cid | Ann: !pass | Bob: (mark Ann) | Cid: !pass")
    assert (statuses(chat, "Ann"), statuses(chat("Ann: !pass"), "Ann")) == (["marked"], [])
    chat("Bob: (mark Ann) | Maera: !set Bob hp=0 | Cid: !pass | Ann: !pass | Cid: !pass")
    assert statuses(chat, "Ann") == []


def test_a_fight_can_end_after_so_many_minutes():
    chat = duel(f'{ATTACK}[ending]\nminutes = 2\nscore = "hp"', "Ann 1/20 | +100 | Bob 2/20")
    assert (chat.winners, chat("+30 | Ann 9/20").winners, chat.hp) == ([], ["Bob"], {"Ann": 8, "Bob": 9})


@pytest.mark.parametrize(
    "declaration",
    [Declaration("mend", text="Zed"), Declaration("brace", targets=(1,)), Declaration("attack", targets=(1,))],
)
def test_a_target_that_does_not_fit_is_refused_and_no_other_is_picked(declaration):
    rules = f'[sheet]\nhp = 9\n[action.hit]\ndo = "deal d20"\n{MEND}[action.brace]\ndo = "recover 1"'
    fight = play(rules, "Maera: !fight Ann, Bob vs Cid").fight
    with pytest.raises(Refusal):
        fight.make(Declared(event=fight.last_event, seat=0, declaration=declaration))


def test_a_heal_whose_target_has_fallen_since_waits_for_another():
    script = "Maera: !fight Ann, Bob, Cid vs Orc | Maera: !go | Ann: (mend Bob) | Maera: !set Bob hp=0 | Ann 5/20"
    chat = play(EVENT + ATTACK + MEND, f"Maera: !as Orc | {script} | Maera: !set Cid hp=1", npcs="Orc")
    assert (chat.hp["Orc"], chat("Ann: (Cid)").hp["Cid"]) == (10, 6)


@pytest.mark.parametrize("verb", sorted(set(registry.VERBS) - {"rest"}))
def test_no_file_takes_one_of_the_referees_commands_but_a_stored_fights_still_loads(verb):
    with pytest.raises(RulesMistake, match="own commands"):
        load("guild", f"[action.{verb}]")
    assert load("guild", f"[action.{verb}]", is_stored=True).SYSTEM.actions


@pytest.mark.parametrize(
    "rules",
    [
        'about = "\\u001b[2J\u009b2J"\n[action.attack]\nroll = "d20"\ndo = "say \\u001b]0;x\\u0007"',
        '[action.attack]\nroll = "d20 \\u001b[2J"',
        '"\\u001b[2J" = 1',
        'extends = "hits"\nabout = "\\u001b[2J"',
        'extends = "hits"\n[rules]\n"\\u001b[2J" = 1',
    ],
)
def test_a_files_text_never_reaches_a_terminal_as_control_codes(rules, tmp_path):
    (path := tmp_path / "theirs.toml").write_text(rules, encoding="utf-8")
    for command in (["check"], ["show", "--file"]):
        done = run("rules", command[0], str(path), *command[1:])
        assert (shown := done.stdout + done.stderr).strip() and not {"\x1b", "\x9b", "\x07"} & set(shown)
