"""What the referee does not understand, it asks about. It never falls back to another action or target."""

import pytest

from companion.referee.output.notices import Found
from companion.referee.state.actions import SayWhatWasMeant
from companion.store.files import home
from companion.store.journal import Journal
from tests import autoplay
from tests.chat import Chat
from tests.engine.evenings import ROSTER, Evening

each_called_ruleset = pytest.mark.parametrize("rules", ["check", "host-d20"])
ONE_HEAL = """
about = "Everyone has one heal."
[sheet]
hp = 10
[action.attack]
do = "deal 1d6"
[action.heal]
target = "ally"
uses = 1
do = "heal 1d6"
"""


def called(rules, **settings):
    chat = Chat(f"Zoë: hi | Max: !fight {rules} Ann, Zoë vs Troll | Max: !sheet Troll hp=9", me="Max", **settings)
    return chat("Max: !set Zoë hp=2 | Max: !attack Troll")


def outcome(chat):
    """Says whether Zoë has been healed, and whether the Troll has been hurt."""
    troll = chat.fights[-1].fighters["Troll"]
    return chat.hp["Zoë"] > 2, troll.hp < troll.max_hp


@each_called_ruleset
@pytest.mark.parametrize(
    "emote",
    [
        "Ann: (heal Zoe)",
        "Ann: (HEAL zoë)",
        "/me Ann kneels, and prays over her friend. (heal » | /me Ann » Zoë)",
        "/me Ann kneels, and prays over her friend. (heal | /me Ann Zoë)",
        "/me Ann kneels. (heal Zoë) (1/2) | /me Ann prays. (2/2)",
    ],
)
def test_a_heal_is_a_heal_however_it_is_spelt_or_cut(rules, emote):
    chat = called(rules)(f"{emote} | Ann 15/20")
    assert (outcome(chat), [kind for kind, _ in chat.findings]) == ((True, False), ["override"])


@each_called_ruleset
@pytest.mark.parametrize(
    "bracket",
    [
        *["heal Zeo", "haal Zoë", "heal the lady", "I heal Zoë", "I will heal Zoe", "Zoë, heal"],
        *["cure Zoë", "rez Zoë", "heel", "+1 Zeo", "mending Zoë", "( mending Zoë )"],
    ],
)
def test_an_unclear_bracket_holds_its_roll_until_it_is_said_again(rules, bracket):
    chat = called(rules)(f"Ann: ({bracket}) | Ann 15/20")
    assert (outcome(chat), chat.findings[-1]) == ((False, False), ("unclear-roll", "Ann"))
    assert "Ann: your roll waits" in chat.pastes[-1]
    assert (outcome(chat("Ann: (heal Zoë)")), chat.findings[-1][0]) == ((True, False), "override")


@pytest.mark.parametrize("bracket", ["(heal Troll)", "(heal Zoë and Ann)", "!heal Troll", "(guard Ann)"])
def test_an_action_that_is_refused_for_its_target_holds_its_roll(bracket):
    chat = called("host-d20")(f"Ann: {bracket} | Ann 15/20")
    assert outcome(chat) == (False, False)
    assert outcome(chat("Ann: (heal Zoë)")) == (True, False)


@pytest.mark.parametrize(
    ("rules", "mistyped", "answer"),
    [
        ("statdice", "!use Flair Bob", "(Flare Bob)"),
        ("host-d20", "!use hael Ann", "(heal Ann)"),
        ("d20grid", "!attack Bob with Sabre", "(Saber Bob)"),
    ],
)
def test_a_mistyped_command_holds_its_roll_as_a_bracket_does(rules, mistyped, answer):
    sheet, before, sides = {
        "statdice": ("str=16 rea=14 sta=12 aura=18 Flare=aura x1.5, 5 MP, fire", "", 27),
        "host-d20": ("hp=9", "Max: !attack", 20),
        "d20grid": ("hp=40 spd=3 act=2 atk=4 def=3 Rifle=12/6/1/2 Saber=20/1/1/-", "Ann 15/20 | Bob 8/20", 20),
    }[rules]
    chat = Chat(f"Ann: !sheet {sheet} | Bob: !sheet {sheet} | Max: !fight Ann vs Bob | {before}", rules)
    chat(f"Ann: {mistyped} | Ann 12/{sides}")
    assert ([roll.total for roll in chat.fight.situation.held], chat.findings) == ([12], [("unclear-roll", "Ann")])
    chat(f"Ann: {answer}")
    assert (chat.fight.situation.held, chat.fight.last_roll(chat.fight.bout.named("Ann")).natural) == ([], 12)


@each_called_ruleset
@pytest.mark.parametrize("bracket", ["(heal Zoë as best I possibly can)", "(heal the one on the far left)"])
def test_a_long_bracket_that_begins_with_an_action_and_a_target_is_asked_about(rules, bracket):
    chat = called(rules)(f"Ann: {bracket} | Ann 15/20")
    assert outcome(chat) == (False, False)
    assert outcome(chat("Ann: (heal Zoë)")) == (True, False)


@each_called_ruleset
def test_a_roll_inside_a_bracket_waits_for_the_rest_of_it(rules):
    chat = called(rules)("/me Ann kneels (heal >> | Ann 15/20")
    assert outcome(chat) == (False, False)
    assert outcome(chat("/me Ann >> Zoë) softly")) == (True, False)


def test_a_roll_between_the_pieces_of_an_emote_makes_no_figure_of_their_numbers():
    chat = Chat(
        "Ann: !fight Ann vs Bob | /me Bob raises his axe, (1/2) | Bob 4 | /me Bob and swings. (2/2)", "accuracy"
    )
    assert chat.hp["Bob"] is None


def test_a_weapon_that_cannot_reach_is_not_swapped_for_one_that_can():
    sheet = "hp=40 spd=3 act=2 atk=4 def=3 Rifle=12/6/1/2 Axe=15/1/1/-"
    chat = Chat(f"Ann: !sheet {sheet} at=A1 | Bob: !sheet {sheet} at=A4 | Ann: !fight Ann vs Bob", rules="d20grid")
    chat("Ann 15/20 | Bob 3/20 | Ann: (Axe Bob) | Ann 19/20 | Bob 2/20")
    assert chat.hp["Bob"] == 40
    assert chat("Ann: (Rifle Bob)").hp["Bob"] == 28


@each_called_ruleset
def test_the_likeliest_answer_is_one_click_away_even_after_a_restart(rules):
    called(rules, journal=(journal := Journal()))("Ann: (heal Zeo) | Ann 15/20")
    chat = Chat(me="Max", journal=journal)
    (fight,) = chat.view.fights
    (unclear,) = fight.unclear
    assert chat.do(SayWhatWasMeant(fight=fight.id, seat=unclear.seat, declaration=unclear.likeliest)) == ""
    assert (outcome(chat), unclear.likeliest_typed) == ((True, False), "heal Zoë")


def test_a_roll_that_was_never_explained_is_not_carried_into_the_next_round():
    chat = called("host-d20")("Ann: (heal Zeo) | Ann 15/20 | Max: !attack Troll | Ann 19/20")
    assert (outcome(chat), chat.findings[-1]) == ((False, True), ("unclear-roll", "Ann"))


def test_naming_someone_who_is_about_brings_them_into_the_event():
    chat = Chat("Bob: ready | Max: !attack Troll 12 | Ann: (heal Bob) | Ann 15/20", "host-d20", me="Max")
    assert (chat.hp, "Bob" in chat.rulings[-1]) == ({"Troll": 10, "Ann": 10, "Bob": 10}, True)


@pytest.mark.parametrize(
    ("said", "findings"),
    [("/me Bob reels. (3/3)", 1), ("/me Bob reels. (2/3)", 0), ("/me Bob reels, (1/3) | /me Bob and falls. (2/3)", 0)],
)
def test_a_bare_fraction_is_checked_as_hp_only_where_it_can_be_nothing_else(said, findings):
    assert len(Chat(f"Ann: !fight Ann vs Bob | Ann 60 | Bob 41 | {said}").findings) == findings


def test_the_numbers_of_a_long_emote_set_nobodys_hp():
    chat = Chat("Ann: !fight Ann vs Bob | /me Bob braces, (1/2) | /me Bob and waits. (2/2)", "accuracy")
    assert chat.hp == {"Ann": None, "Bob": None}


def test_a_new_call_says_which_roll_it_passes_over_and_asks_for_the_next():
    chat = called("host-d20")("Ann: (heal Zeo) | Ann 15/20")("Max: !defend 10")
    assert [notice.finding.kind for notice in chat.notices if isinstance(notice, Found)] == ["unclear-roll"]
    assert "waits" not in chat.announced[-1].text


def test_the_host_is_told_of_a_newcomer_who_answers_on_the_wrong_die():
    assert "Thokk rolled d100 where d20 was due" in Chat("Max: !defend 12 | Thokk 70", "host-d20", me="Max").prompt


def test_a_ruling_that_a_late_bracket_changes_gives_back_the_hp():
    chat = called("host-d20")("Ann 16/20").post()("/me Ann binds the wound (heal Zoe)")
    assert "Troll 9/9" in chat.announced[-1].text


def test_rolls_that_answered_an_unsure_call_move_to_its_round_once_the_host_accepts_it():
    chat = Chat("Max: !fight host-d20 Ann, Bob, Cid vs Troll | Max: !defend 12 | Cid 15/20", me="Max")
    chat("Max: Attack rolls, 10 or 11! | Ann 5/20 | Bob 18/20")
    assert chat.do(chat.view.fights[0].offered_call.call) == ""
    assert (chat.hp, chat.findings[-1][0]) == ({"Ann": 10, "Bob": 10, "Cid": 10, "Troll": 8}, "override")
    assert "Ann 10/10" in chat.pastes[-1]


@each_called_ruleset
@pytest.mark.parametrize(
    "talk", ["(( thanks Zoë ))", "(( real ))", "(brb, real quick)", "(lol)", "(( nice heal Zoë ))"]
)
def test_talk_in_brackets_holds_no_roll(rules, talk):
    assert outcome(called(rules)(f"Ann: {talk} | Ann 15/20")) == (False, True)


def test_a_defence_waits_with_the_attack_that_it_answers():
    chat = Chat("Ann: !sheet str=16 rea=14 sta=12 aura=18 Flare=aura, 5 MP, fire", "statdice")
    chat("Bob: !sheet str=20 rea=15 sta=15 aura=10 | Ann: !fight Ann vs Bob | Ann: (Flair Bob) | Ann 14/18 | Bob 4/15")
    assert (chat("Ann: (Flare Bob)").rulings[0].startswith("Ann Flare 14 vs Bob 4."), chat.findings) == (True, [])


@each_called_ruleset
@pytest.mark.parametrize("answer", ["(Zoë)", "(( sorry, heal Zoë ))"])
def test_a_fighter_agrees_with_the_guess_in_few_words(rules, answer):
    assert outcome(called(rules)(f"Ann: (heal Zeo) | Ann 15/20 | Ann: {answer}")) == (True, False)


def test_a_named_weapon_that_the_sheet_lacks_is_asked_about():
    chat = Chat("Max: !fight Ann vs Bob | Ann 15/20 | Bob 8/20", "d20grid", autoplay.roster("d20grid"))
    assert "Ann: your roll waits" in chat("Ann: (Sword Bob) | Ann 10/20").prompt


@each_called_ruleset
def test_an_undo_that_takes_a_newcomer_out_takes_the_question_to_them_too(rules):
    chat = Chat("Max: !attack Orc | Bob 5/20 | Max: !attack Orc | Ann: (heal Bobb) | Ann 12/20 | Max: !undo", rules)
    assert (list(chat.hp), chat.fight.situation.unclear) == (["Orc", "Bob"], [])


@each_called_ruleset
@pytest.mark.parametrize("said", ["(healing Zoë this round)", "[Holy Light on Zoë]", "(( heal me ))", "(( Zoë ))"])
def test_a_longer_bracket_for_a_friend_and_a_plea_for_a_heal_hold_the_roll(rules, said):
    chat = called(rules)(f"Ann: {said} | Ann 15/20")
    assert (outcome(chat), chat.findings[-1]) == ((False, False), ("unclear-roll", "Ann"))
    assert outcome(chat("Ann: (Troll)")) == (False, True)


@each_called_ruleset
def test_whoever_names_an_enemy_after_a_heal_has_thought_again(rules):
    assert outcome(called(rules)("Ann: (heal Zoë) | Ann: (Troll) | Ann 15/20")) == (False, True)


@pytest.mark.parametrize("place", range(3))
def test_a_heal_that_is_declared_before_its_call_is_kept_for_it(place):
    script = ["Ann 15/20", "Zoë 15/20", "Max: !attack 10", "Ann 15/20"]
    script.insert(place, "/me Ann staggers towards her friend [heal Zoë]")
    chat = Chat("Max: !fight host-d20 Ann, Zoë vs Troll | Max: !set Zoë hp=2 | Max: !defend 12", me="Max")
    assert (outcome(chat(" | ".join(script))), [kind for kind, _ in chat.findings]) == ((True, False), ["override"])
    assert outcome(chat("Zoë 1/20 | Max: !attack 10 | Ann 15/20")) == (True, True)


def test_a_heal_that_is_used_up_does_not_become_an_attack():
    (home() / "rules").mkdir()
    (home() / "rules/once.toml").write_text(ONE_HEAL, encoding="utf-8")
    chat = Chat("Max: !fight once Ann, Zoë vs Troll | Max: !set Zoë hp=2 | Ann: (heal Zoë) | Ann 3/6", me="Max")
    chat("Zoë: (Troll) | Zoë 1/6 | Troll: (Ann) | Troll 1/6 | Ann: (heal Zoë) | Ann 4/6")
    assert (chat.hp, "your roll waits" in chat.prompt) == ({"Ann": 9, "Zoë": 5, "Troll": 9}, True)
    assert chat("Ann: (attack Troll)").hp["Troll"] == 5


@pytest.mark.parametrize("between", ["Orc 30 | Bob 40", "Bob 40 | Orc 30"])
def test_a_mistyped_opponent_counts_for_the_round_in_which_it_was_typed(between):
    fight = "Max: !fight Ann, Bob vs Orc, Troll"
    mistyped = Chat(f"{fight} | Ann: (Trol) | Ann 80 | {between} | Ann: (Troll) | Troll 50")
    assert mistyped.hp == Chat(f"{fight} | Ann: (Troll) | Ann 80 | {between} | Troll 50").hp
    assert mistyped.hp == {"Ann": 3, "Bob": 3, "Orc": 2, "Troll": 2}


@each_called_ruleset
def test_a_restart_between_the_pieces_of_a_bracket_loses_neither(rules, tmp_path):
    evening = Evening(tmp_path / "chat.log", "Zoë: hi", me="Max")
    evening(f"Max: !fight {rules} Ann, Zoë vs Troll | Max: !sheet Troll hp=9 | Max: !set Zoë hp=2 | Max: !attack Troll")
    evening("Ann: kneels by her friend (heal >>").restart()("Ann: >> Zoë) | Ann 15/20")
    assert (evening.hp["Zoë"] > 2, evening.hp["Troll"]) == (True, 9)
    evening.kill()


def test_a_d100_is_not_taken_for_unknown_damage_dice():
    hit = "Ann: !fight Ann vs Bob | Ann 64 | Ann: (+12) | Bob: (Evade 45) | Ann 55"
    figures = "Ann: (+4) | Bob: (6 def)"
    assert Chat(f"{hit} | Ann 9/12 | {figures}", rules="accuracy").damage == [7]
    assert Chat(f"{hit} | Ann: !sheet dice=1d100 | Ann 30 | {figures}", rules="accuracy").damage == [28]


def test_a_fighters_roll_that_nothing_asked_for_is_pointed_out():
    chat = Chat("Max: !fight statdice Ann vs Bob | Ann 11/20 | Bob 6/15", roster=ROSTER, me="Max")("Ann 5/15")
    assert ("Ann rolled 5 when no roll was asked" in chat.prompt, chat.findings, chat.pastes) == (True, [], [])


def test_a_bracket_that_names_another_foe_in_its_own_words_is_asked_about():
    chat = Chat("Max: !fight host-d20 Ann vs Ghoul, Troll | Max: !attack 10 | Ann: (Ghoul) | Ann 15/20", me="Max")
    chat("Max: !attack 10 | /me Ann [I attack the troll] | Ann 15/20")
    assert (chat.hp["Ghoul"], "did you mean (Troll)?" in chat.prompt) == (8, True)
    assert chat("Ann: (Troll)").hp == {"Ann": 10, "Ghoul": 8, "Troll": 8}


@each_called_ruleset
def test_a_name_that_a_fighter_takes_up_in_the_fight_is_theirs(rules):
    assert outcome(called(rules)("Zoë: !iam Bella | Ann: [heal bella] | Ann 15/20")) == (True, False)
