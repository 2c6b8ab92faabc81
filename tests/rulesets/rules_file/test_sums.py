"""Each number in a ruling has a name."""

from random import Random

from tests.rulesets.rules_file import made_up
from tests.rulesets.rules_file.playing import duel, play
from tests.rulesets.rules_file.test_any_file import sound_rules

RULES = """
[sheet]
hp = 30
might = 3
armour = 1
ward = 2
[rules]
guard = 12
[formula]
edge = "might + 1"
[status.blessed]
adds = { might = 2, bonus = 1 }
[damage]
reduce_by = "armour"
absorbed_by = "ward"
[action.smite]
roll = "best(2d20) + edge - (2 if hp > 1 else 0)"
against = "guard"
on.win = "deal 2 * (d6 + might)"
[action.mend]
target = "any"
do = "heal d20 + 1"
[trigger.start]
when = "fight starts"
do = "gain blessed"
"""


def sums(chat):
    acts = [act for ruled in chat.fight.play.rulings for act in ruled.outcome.acts]
    return {each.purpose: each for act in acts for each in act.sums}


def terms(modifiers):
    return [(each.source, each.amount) for each in modifiers]


def test_a_roll_and_its_damage_name_each_term():
    found = sums(duel(RULES, "Ann 4/20 | Ann 15/20 | Ann 4/6 | Bob: (mend Bob) | Bob 20/20"))
    roll, damage = found["smite"], found["damage"]
    assert (roll.total, roll.faces, roll.dropped) == (20, (15,), (4,))
    assert terms(roll.modifiers) == [("might", 3), ("blessed", 2), ("edge", 1), ("hp", -2), ("blessed", 1)]
    assert terms(found["needed"].modifiers) == [("guard", 12)]
    assert (damage.total, damage.formula) == (15, "2 * (d6 + might)")
    assert terms(damage.inputs) == [("might", 3), ("blessed", 2)]
    assert terms(damage.modifiers) == [("reduction", -1), ("ward", -2)]
    assert terms(found["reduction"].modifiers) == [("armour", 1)]
    assert (found["healing"].total, terms(found["healing"].modifiers)) == (15, [("mend", 1), ("max hp", -6)])


def test_under_any_rules_the_terms_add_up_unless_the_sum_gives_its_formula():
    checked = 0
    for seed in range(35):
        chance = Random(seed)
        chat = play(sound_rules(chance), npcs="Orc Imp")
        for _ in range(40):
            chat(made_up.next_line(chat, chance))
        for ruling in (ruling for fight in chat.fights for ruling in fight.summary.rulings):
            for each in (each for act in ruling.acts for each in act.sums):
                assert all(term.source for term in (*each.modifiers, *each.inputs))
                assert each.formula or each.total == each.natural + sum(term.amount for term in each.modifiers), seed
                checked += 1
    assert checked > 200


def test_a_signed_number_from_the_host_changes_a_figure_that_is_spent():
    rules = """
        [sheet]
        hp = 5
        mana = 6
        [turns]
        order = "d20"
        [action.attack]
        roll = "d20"
        cost = { mana = 2 }
        on."roll >= 10" = "deal 1"
    """
    chat = play(rules, "Maera: !fight Ann vs Bob | Maera: !set Ann mana=-1")
    assert "6 to 5" in chat.rulings[-1]


def test_a_reduction_never_reads_as_part_of_the_sum_before_it():
    rules = '[damage]\nreduce_by = "1"\n[action.attack]\ndo = "deal d6 + {}"'
    assert duel(rules.format(2), "Ann 3/6").rulings[-1].endswith("Bob takes 4 (3+2=5, -1), 6/10 left.")
    assert duel(rules.format(0), "Ann 3/6").rulings[-1].endswith("Bob takes 2 (3-1), 8/10 left.")
