import pytest

from companion.engine import study
from companion.rulesets import RULESETS
from companion.rulesets.rules_file import loading
from companion.rulesets.rules_file.card import card_of, in_messages
from companion.store import rulesets


def attack_line(lines, more=""):
    text = f"[sheet]\nhp = 5\nmight = 1\n[status.stunned]\n{more}\n[action.attack]\n{lines}"
    return next(line for line in card_of(loading.load("ours", text)) if line.startswith("Attack"))


def test_a_duel_in_plain_words():
    assert study.card(study.terms_for("crits-and-counters"))[1:] == [
        "You start with 3 HP.",
        "Everyone rolls d20, and the highest goes first.",
        "Attack: Roll d20, and the target rolls d20. If you win by more than 10, deal 2. If you roll higher, deal 1. "
        "If you lose by more than 10, take 1.",
        "Where several results fit, the first one counts.",
        "At 0 HP you are down, and the last side standing wins.",
    ]


@pytest.mark.parametrize("name", rulesets.shelf())
def test_each_card_on_the_shelf_fits_one_discord_message(name):
    assert 100 < len("\n".join(study.card(study.terms_for(name)))) < 1900


def test_rules_in_python_have_no_card():
    assert card_of(RULESETS["hits"]) is None


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("deal (might + 1) * 2", "Deal (your might + 1) × 2."),
        ("deal might + 1 * 2", "Deal your might + 1 × 2."),
        ("deal 9 - (might - 1)", "Deal 9 - (your might - 1)."),
        ("deal (2 if target.stunned else 1) + 1", "Deal (2 if the target is stunned, or else 1) + 1."),
        ("deal count(5d6 >= 5)", "Deal how many of 5d6 show 5 or more."),
        ("deal best(4d6, 3)", "Deal the best 3 of 4d6."),
        ("take 1 if not (stunned or npc)", "Take 1 (if you are not stunned and you are not an NPC)."),
        ("take 1 if npc or stunned and hp = 1", "Take 1 (if you are an NPC or (you are stunned and your HP is 1))."),
        ("deal 1 + 2 * stunned", "Deal 1 + (2 if you are stunned)."),
        ("deal 1 + (hp < 3)", "Deal 1 + (1 if your HP is under 3)."),
        ("deal might + d(5, 10)", "Deal your might + a roll of 5-10."),
        ("deal d(0, 999) % 10", "Deal the last digit of a roll of 0-999."),
        ("deal 1; take 1; give stunned", "Deal 1, take 1, and give the target stunned."),
        ("give stunned for 2 rounds", "Give the target stunned for 2 rounds."),
        ("subtract 2 from target.might", "The target's might drops by 2."),
        ("heal 1 to allies", "Heal 1 to your side."),
    ],
)
def test_steps_keep_their_meaning(step, words):
    assert attack_line(f'do = "{step}"') == f"Attack: {words}"


def test_a_choice_and_a_perk_as_conditions():
    more = "[choice.class]\nknight = {}\nmage = {}\n[perks.traits]\nlucky = {}"
    line = attack_line('requires = "mage and not target.lucky"\nuses = 2\ndo = "deal 1"', more)
    assert line == "Attack (mage only; only if the target did not pick lucky; twice a fight): Deal 1."


def test_house_rules_are_worked_in(home):
    (home / "rules").mkdir()
    (home / "rules/base.toml").write_text(
        '[rules]\nedge = 19\n[sheet]\nhp = 5\n[action.attack]\nroll = "d20"\non."roll >= edge" = "deal 2"'
    )
    card = study.card(
        study.terms_for("ours", 'extends = "base"\nabout = "{{Ours}}"\n[rules]\nedge = 15\n[sheet]\nhp = 9')
    )
    assert card[:2] == ["{Ours}", "You start with 9 HP."]
    assert "Attack: Roll d20. If your roll is 15 or more, deal 2." in card


def lines_of(more):
    return card_of(loading.load("ours", f'[sheet]\nhp = 5\npotions = 3\n[action.attack]\nroll = "d20"\n{more}'))


@pytest.mark.parametrize(
    ("more", "line"),
    [
        ('cost.potions = 1\non."1" = "then attack"', "Attack (costs 1 potion): Roll d20. 1: roll again."),
        ("[status.slow]\n[status.sad]", "Slow and sad last for the rest of the fight."),
        (
            '[status.keen]\nlasts = "next roll"\nadds.bonus = 2',
            "Keen lasts for the next roll. You get +2 to your rolls.",
        ),
        ("[rest.short]\nrecovers.potions = 2", "The host's !short is a rest, which gives back 2 potions."),
        (
            "[table.power]\n" + "".join(f'"{5 * n}-{5 * n + 4}" = {n}\n' for n in range(1, 9)) + "45 = 20",
            "The power table: 5-9 gives 1, 10-14 gives 2, and so on until 40-44 gives 8, 45 gives 20.",
        ),
    ],
)
def test_a_line_is_short_and_whole(more, line):
    assert line in lines_of(more)


@pytest.mark.parametrize(("second", "is_told"), [("roll = 1", False), ("else", False), ("15+", True)])
def test_the_order_of_results_is_told_only_where_it_can_matter(second, is_told):
    lines = lines_of(f'on."roll = 20" = "deal 2"\non."{second}" = "deal 1"')
    assert any("first one counts" in line for line in lines) == is_told


def test_a_long_card_is_split_between_its_lines():
    assert in_messages(["aaa", "bbb", "c", "ddd eee ff"], 7) == ["aaa\nbbb", "c", "ddd eee", "ff"]


def test_a_sheet_whose_health_has_another_name_says_that_nobody_falls():
    text = '[sheet]\ngrit = 5\narmour = 0\n[action.attack]\nroll = "d20"\non."11+" = "deal 1"'
    assert card_of(loading.load("ours", text))[-5:-3] == [
        "The sheet has no hp, so damage brings nobody down.",
        "Unless your sheet says otherwise, you have grit 5 and armour 0.",
    ]
