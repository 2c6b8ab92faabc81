import random
from pathlib import Path

import pytest

from companion.referee.declarations import CallForm
from companion.referee.language.calls import HeardCall, read_call
from companion.referee.language.words import Someone
from companion.store import languages
from companion.store.rulesets import Rulesets
from tests.chat import Chat

PLAYERS = tuple(map(Someone, ["Aldric", "Dara", "Thokk", "Mirabelle"]))
GHOULS = (Someone("Ghoul 1", marker="skull"), Someone("Ghoul 2", marker="moon"), Someone("Bog Hag"))


def labelled(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.rsplit(" | ", 1) for line in lines if " | " in line]


LINES = labelled("calls.txt")


@pytest.fixture
def read():
    calls = Rulesets()["host-d20"].rules.CALLS

    def read(text, calls=calls, players=PLAYERS, foes=None, open_call=None, language="en"):
        return read_call(
            text, languages.load(language), calls, players, foes or (Someone("Troll"),), open_call, sides=20
        )

    return read


def label(heard):
    if not (heard and heard.sure):
        return "?" if heard and heard.likely else "-"
    who = [f"@{name}" for name in sorted(heard.who)]
    parts = [heard.name, heard.then, heard.figures.get("dc"), heard.figures.get("damage"), heard.skill, *who]
    return " ".join(str(part) for part in [*parts, heard.times > 1 and f"x{heard.times}"] if part)


def test_calls_are_read_and_talk_never_acts(read):
    got = [(text, wanted, label(read(text))) for text, wanted in LINES]
    assert [each for each in got if each[1] != each[2] and each[1:] != ("-", "?")] == []


def test_talk_is_seldom_offered(read):
    talk = [label(read(text)) for text, wanted in LINES if wanted == "-"]
    assert talk.count("?") <= len(talk) // 15


def test_calls_are_read_in_other_languages(read):
    got = [(text, wanted, label(read(text[3:], language=text[:2]))) for text, wanted in labelled("calls_abroad.txt")]
    assert [each for each in got if each[1] != each[2] and each[1:] != ("-", "?")] == []


@pytest.mark.parametrize("code", languages.codes())
def test_a_languages_file_has_the_lists_that_english_has(code):
    hears, english = languages.load(code).hears, languages.load().hears
    assert english.words.keys() - {"no_action", "die"} <= hears.words.keys() <= english.words.keys()
    assert [names[0] for names in hears.markers] == [names[0] for names in english.markers]
    for part in ("kinds", "against_foes", "for_friends"):
        assert getattr(hears, part).keys() == getattr(english, part).keys()


def test_a_declined_name_is_understood(read):
    heard = read(
        "Тролль бросается на Дару! Бросок на защиту", players=(Someone("Дара"), Someone("Иван")), language="ru"
    )
    assert (heard.sure, heard.who) == (True, ("Дара",))


def test_a_number_that_is_not_understood_is_given_back(read):
    heard = read("Roll to attack, DC 12, and add 2 for the blessing")
    assert (heard.sure, heard.figures, heard.unread) == (False, {"dc": 12}, (2,))


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("Roll to defend!", "-"),
        ("Dara, defence roll please, DC 15, 2 damage", "-"),
        ("Roll to defend, DC 12", "defend 12"),
        ("Next round! Roll to defend, DC 15", "defend 15"),
        ("Dara stumbles as the floor tilts. Defence phase!", "defend"),
        ("The club is still coming down. Defence rolls!", "-"),
        ("(( in the chapel, jump in and roll with the rest ))", "-"),
        ("She's weakening. Attacks please! Same as before, 12.", "?"),
        ("Come on folks, chop chop. Defence rolls!", "-"),
        ("Roll to attack", "attack"),
        ("Your turn, Dara. Roll!", "?"),
    ],
)
def test_in_mid_round_the_same_call_with_no_new_number_is_a_reminder(read, said, wanted):
    assert label(read(said, open_call=HeardCall(name="defend", figures={"dc": 15}))) == wanted


@pytest.mark.parametrize(
    ("said", "foe"),
    [
        ("{skull} is the big one, and {moon} is behind. Attack rolls!", ""),
        ("{skull} howls. Attack rolls!", ""),
        ("The ghouls circle the hag. Attack rolls!", ""),
        ("The hag cackles. Attack rolls!", "Bog Hag"),
        ("The hag trips, so roll to attack", "Bog Hag"),
        ("Roll to attack the second ghoul, DC 12", "Ghoul 2"),
        ("{skull} howls. Roll to attack {rt5}, DC 12", "Ghoul 2"),
        ("Roll to attack ghoul 2", "Ghoul 2"),
    ],
)
def test_a_call_aims_at_a_foe_only_if_it_names_one(read, said, foe):
    heard = read(said, foes=GHOULS)
    assert (heard.sure, heard.npc) == (True, foe)


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("The sky darkens, and the storm’s wrath falls on the camp. Wind 4.", ("storm", {"wind": 4})),
        ("STORM'S WRATH! Difficulty 14", ("storm", {"target": 14})),
        ("Hazard rolls, please, 13 or more", ("storm", {"target": 13})),
        ("Roll to attack", ("melee", {})),
        ("回避してください", ("storm", {})),
        ("Is this the storm's wrath?", None),
        ("This isn’t the storm’s wrath", None),
        ("Nice hazard roll", None),
        ("Roll perception, DC 12", None),
    ],
)
def test_the_rules_own_phrases_and_figures_count(read, said, wanted):
    storm = CallForm(("storm's wrath", "hazard roll", "回避"), ("target", "wind"))
    heard = read(said, {"melee": CallForm(("combat roll",)), "storm": storm})
    assert ((heard.name, heard.figures) if heard and heard.sure else None) == wanted


@pytest.mark.parametrize(
    "said", ["The hag flees! Attack rolls", "Roll to attack anything but the hag", "Roll to attack. Don't hit the hag"]
)
def test_a_foe_who_may_be_ruled_out_is_not_aimed_at(read, said):
    heard = read(said, foes=GHOULS)
    assert (heard.sure, heard.likely, heard.npc) == (False, True, "")


def test_a_player_is_called_by_any_of_their_names(read):
    players = (Someone("Aldrîc", also=("Sir Ironhand",)), Someone("Sylvièl"))
    assert read("Sir Ironhand and Sylviel, roll to dodge", players=players).who == ("Aldrîc", "Sylvièl")


def test_any_jumble_of_words_is_read_without_a_fault(read):
    chance, words = random.Random(1), " ".join(text for text, _ in LINES).split()
    for _ in range(3000):
        heard = read(" ".join(chance.choices([*words, *["9" * 30, "-", "d", "((", "²"] * 20], k=chance.randint(1, 9))))
        assert heard is None or not heard.sure or (heard.name and not heard.unread)


@pytest.mark.parametrize("rules", ["host-d20", "check"])
def test_a_call_for_one_player_rules_only_their_roll(rules):
    chat = Chat(f"Max: !fight {rules} Ann, Bob vs Troll | Max: !sheet Troll hp=5", rules, me="Max")
    before = chat.hp
    chat("Max: Bob, roll to dodge, 15 or higher | Ann 2/20 | Bob 14/20")
    assert [name for name, hp in chat.hp.items() if hp != before[name]] == ["Bob"]


def test_a_call_for_two_rolls_each_takes_both():
    chat = Chat("Max: !fight host-d20 Ann vs Troll | Max: Roll to defend twice, 3 damage | Ann 2/20 | Ann 3/20")
    assert chat.hp["Ann"] == 4


def test_a_call_for_two_kinds_of_roll_is_one_round():
    chat = Chat(
        "Max: !fight host-d20 Ann, Bob vs Troll | Max: Roll to dodge and then attack, DC 12, 3 damage", me="Max"
    )
    chat("Ann 2/20 | Ann 15/20 | Bob: (heal Ann) | Bob 12/20 | Max: Bob, roll to defend | Bob 11/20")
    assert (chat.hp, chat.findings, len(chat.view.fights[0].rounds)) == ({"Ann": 9, "Bob": 7, "Troll": 8}, [], 1)


def test_rolls_that_answer_an_offered_call_wait_and_are_no_findings():
    chat = Chat("Max: !fight host-d20 Ann, Bob vs Troll | Max: Roll to defend | Ann 12/20 | Bob 12/20", me="Max")
    assert chat("Max: Everyone - 1-20 | Ann 15/20 | Bob 16/20").findings == []
    chat.do(chat.view.fights[0].offered_call.call)
    assert chat.hp["Troll"] == 6


def hosted(script, rules="host-d20"):
    return Chat(f"Max: !fight {rules} Ann, Bob vs Troll | {script}", rules, me="Max")


def accept(chat):
    assert chat.do(chat.view.fights[0].offered_call.call) == ""
    return chat


def test_a_dc_in_the_line_before_a_call_is_offered_with_it():
    chat = hosted("Max: The DC for this one is 15. | Max: Everyone roll to defend! | Ann 13/20")
    assert (chat.hp["Ann"], accept(chat).hp["Ann"]) == (10, 8)


def test_damage_in_the_line_after_a_call_is_offered_as_a_change():
    chat = hosted("Max: Roll to defend, DC 12 | Max: 4 damage on a fail | Ann 2/20")
    chat.do(chat.view.fights[0].offered_call.change)
    assert chat.hp["Ann"] == 6


def test_a_call_on_the_side_waits_while_the_others_finish_their_round():
    chat = hosted("Max: Roll to attack | Ann 1/20 | Max: Ann, roll to defend, DC 12 | Ann 5/20 | Bob 15/20")
    assert (chat.findings, accept(chat).hp) == ([], {"Ann": 8, "Bob": 10, "Troll": 8})


def test_a_call_to_heal_is_the_hint_of_the_roll_that_answers_it():
    chat = accept(hosted("Max: Bob, roll to heal Ann, DC 10"))("Bob 15/20")
    assert (chat.view.rolls[-1].hint.verb, chat.view.rolls[-1].hint.targets) == ("heal", (0,))
    assert chat.view.fights[0].rounds[0].call.who == (1,)


def test_a_plus_after_a_number_is_no_mark_that_the_message_goes_on():
    assert hosted("Max: Roll to attack, 13+ | Ann 13/20", "dicemaster").hp["Troll"] == 9


def test_a_kind_of_roll_that_the_rules_lack_is_asked_about():
    assert hosted("Max: Roll to dodge the rocks, beat 12 or take 3", "conquest").view.fights[0].offered_call.likely


def test_a_check_can_be_an_evenings_first_line():
    chat = Chat("Max: Everyone give me a perception check, DC 12 | Ann 14/20", "host-d20", me="Max")
    assert "Success" in chat.rulings[-1]


def test_a_reminder_leaves_the_round_as_it_was_called():
    chat = Chat("Max: !fight host-d20 Ann, Bob vs Troll | Max: Roll to defend! DC 15 | Ann 5/20", me="Max")
    assert chat("Max: Bob, roll to defend | Max: Nice defence roll, Ann | Bob 12/20").hp["Bob"] == 8


@pytest.mark.parametrize(("said", "dc"), [("DC 13", 13), ("beat 13", 13), ("13 or higher", 12)])
def test_where_a_roll_must_beat_the_dc_the_lowest_pass_is_one_above_it(read, said, dc):
    assert read(f"Defence phase, {said}", Rulesets()["dicemaster"].rules.CALLS).figures == {"dc": dc}


def test_the_language_setting_says_how_a_host_is_heard():
    script = "Max: !fight host-d20 Ann vs Troll | Max: Alle auf Verteidigung würfeln, ab 15, 3 Schaden | Ann 14/20"
    assert [Chat(script, language=code).hp["Ann"] for code in ("de", "en")] == [7, 10]
