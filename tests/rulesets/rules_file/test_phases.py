import pytest

from companion.rulesets.rules_file.loading import RulesMistake, load
from tests.rulesets.rules_file.playing import awaited, play, statuses

RULES = """
[sheet]
hp = 10
[phase.combat]
call = ["combat roll"]
actions = ["attack", "heal", "rally"]
gives = { dc = 10 }
[phase.hazard]
actions = ["endure"]
gives = { damage = 3 }
[action.attack]
roll = "d20"
against = "dc"
on.meets = "deal 2"
[action.heal]
roll = "d20"
do = "heal 1"
[action.rally]
do = "heal 2 to allies"
[action.endure]
roll = "d20"
on."9 or less" = "take damage"
[action.shield]
when = "ally hurt"
do = "cover"
"""
FIGHT = "Maera: !fight Ann, Bob vs Orc, Imp | Maera: The Orc roars. Combat roll! DC 12"


def test_a_hosts_own_words_give_the_phase_its_figures_and_its_usual_target():
    assert play(RULES, f"{FIGHT} | Ann 12/20 | Bob 11/20", npcs="Orc Imp").hp["Orc"] == 8


def test_a_late_declaration_amends_the_ruling_and_leaves_later_ones_alone():
    chat = play(RULES, f"{FIGHT} | Ann 15/20 | Bob 15/20 | Ann: (Imp)", npcs="Orc Imp")
    assert (chat.hp["Orc"], chat.hp["Imp"], chat.findings) == (8, 8, [])


def test_a_signed_result_picks_the_action_and_is_checked():
    chat = play(RULES, f"{FIGHT} | Maera: !set Bob hp=5 | Ann 15/20 | Ann: (+3 Bob)", npcs="Orc Imp")
    assert (chat.hp["Orc"], chat.hp["Bob"], chat.findings[-1]) == (10, 6, ("wrong-claim", "Ann"))


def test_a_late_declaration_amends_the_fights_last_ruling():
    chat = play(RULES, "Maera: !fight Ann vs Orc | Maera: !combat | Ann 15/20", npcs="Orc", Orc="hp = 2")
    assert (chat.winners, chat("Ann: (heal)").winners) == (["Ann"], [])


def test_a_phase_can_forbid_late_declarations():
    rules = RULES.replace("[phase.hazard]", 'declare = "before"\n[phase.hazard]')
    assert play(rules, f"{FIGHT} | Ann 15/20 | Ann: (-2 Imp)", npcs="Orc Imp").findings == [("wrong-claim", "Ann")]


def test_after_a_fight_command_only_those_named_are_in():
    assert "Cid" not in play(RULES, f"{FIGHT} | Cid 15/20", npcs="Orc Imp").hp


def test_whoever_answers_a_call_is_in_whether_they_roll_or_declare():
    chat = play(RULES, "Maera: !hazard | Ann 2/20 | Dan 2/100 | Maera: !combat | Bob: (rally) | Cid: (rally round me)")
    assert chat.hp == {"Ann": 9, "Bob": 10}
    assert chat("Ann 15/20").rulings[-1] == "Ann 15 vs 10. Ann deals 2."


def test_a_reaction_is_open_until_the_next_call():
    chat = play(RULES, "Maera: !hazard | Ann 2/20 | Cid 2/20 | Bob 15/20 | Bob: (shield Ann) | Maera: !combat")
    assert chat("Bob: (shield Cid)").hp == {"Ann": 10, "Cid": 7, "Bob": 7}


def test_a_round_of_twelve_is_pasted_once_in_two_lines():
    names = ["Aldric", "Brenna", "Corwin", "Daelia", "Edmund", "Fiora", "Garrick", "Helena", "Ismena", "Jorund", "Kael"]
    chat = play(RULES, f"Maera: !fight {', '.join(names)}, Lyra vs Orc | Maera: !hazard", npcs="Orc")
    assert chat(" | ".join(f"{name} {roll}/20" for roll, name in enumerate(names, 4))).pastes == []
    assert awaited(chat) == ["Lyra"]
    pastes = chat("Lyra 20/20").pastes
    assert len(pastes) <= 2
    assert "Fiora 9: takes 3. Garrick 10, Helena 11" in pastes[0]
    assert "Lyra 10/10, others 7/10 vs Orc" in pastes[-1]


def test_an_enemy_who_was_never_said_to_be_an_npc_is_not_awaited_until_they_act():
    chat = play(RULES, "Maera: !fight Ann, Bob vs Troll | Maera: !combat")
    assert awaited(chat) == ["Ann", "Bob"]
    assert "vs Troll 8/10" in chat("Ann 15/20 | Bob 2/20").pastes[0]
    assert awaited(chat("Troll 2/20 | Maera: !combat")) == ["Ann", "Bob", "Troll"]


def test_a_host_can_give_an_npc_that_a_call_has_brought_in_any_hp():
    chat = play(RULES, "Maera: !combat Troll | Maera: !set Troll hp=50 | Ann 15/20")
    assert chat.rulings[-1] == "Ann 15 vs 10. Troll takes 2, 48/50 left."
    assert chat("Maera: !combat Ogre | Maera: !sheet Ogre hp=30 | Ann 15/20").hp["Ogre"] == 28


TIERS = """
[sheet]
hp = 10
[choice.rank]
recruit = {}
iron_guard = { hp = 12 }
[table.tier]
"6-19" = 1
[phase.attack]
[action.attack]
roll = "d20"
on."20" = "gain second wind; then follow up"
on.else = "deal tier(total)"
[action.follow_up]
hidden = true
do = "deal 3"
[status.second_wind]
"""


def against(foes, script):
    return play(TIERS, f"Maera: !fight Ann, Bob, Cid vs {foes} | Maera: !attack | {script}", npcs="Orc Troll")


def test_a_roll_that_deals_nothing_needs_no_target():
    assert awaited(against("Orc, Troll", "Ann 3/20 | Bob 12/20")) == ["Cid", "Bob"]


def test_going_on_tells_of_a_roll_that_had_no_target():
    chat = against("Orc, Troll", "Ann 3/20 | Bob 12/20 | Maera: !next")
    assert "Ann 3: no effect. Bob 12: no target." in chat.pastes[-1]


def test_a_crowd_is_told_its_one_foe_once():
    assert "Ann, Bob, Cid: /roll 20 (attack, vs Orc)" in against("Orc", "").pastes[-1]


def test_a_name_may_be_written_with_spaces_on_a_sheet_and_in_a_step():
    chat = against("Orc", "Ann: !sheet rank=Iron Guard | Ann 20/20")
    assert (chat.hp["Ann"], chat.hp["Orc"], statuses(chat, "Ann")) == (12, 7, ["second_wind"])


def test_npcs_who_never_act_show_nothing_to_spend():
    rules = '[sheet]\nhp = 5\npotions = 3\n[phase.attack]\n[action.drink]\ncost.potions = 1\ndo = "recover 2"'
    ann, orc = play(rules, "Maera: !fight Ann vs Orc", npcs="Orc").fight.bout.fighters
    assert (list(ann.resources), list(orc.resources)) == ([("potions", 3, 3)], [])


def test_a_wounded_party_is_listed_in_one_sentence():
    wounds = " | ".join(f"Maera: !set {name} hp=4" for name in ("Ann", "Bob", "Cid", "Dee"))
    fight = "Maera: !fight Ann, Bob, Cid, Dee vs Orc"
    chat = play(TIERS, f"Maera: !adventure | {fight} | {wounds} | Maera: !end | {fight}", npcs="Orc")
    assert chat.pastes[-1].count("HP: Ann 4/10, Bob 4/10, Cid 4/10, Dee 4/10") == 1


def test_a_target_that_is_named_late_says_whose_it_is():
    chat = against("Orc, Troll", "Ann 12/20 | Bob 3/20 | Ann: (Troll)")
    assert chat.announced[-1].sentences[0] == "Ann aims at Troll."


def test_an_open_event_stops_waiting_for_a_latecomer_who_rolled_once_and_went():
    call = "Maera: Combat roll!"
    chat = play(RULES, f"Maera: !hazard | Ann 15/20 | Maera: !hazard | Zed 12/20 | Ann 15/20 | {call}")
    assert awaited(chat) == ["Ann", "Zed"]
    assert awaited(chat("Maera: !hazard")) == ["Ann"]
    assert awaited(chat("Zed 12/20 | Maera: !hazard")) == ["Ann", "Zed"]


def test_an_open_event_that_the_host_ends_is_won_only_if_it_had_foes_and_all_have_fallen():
    def winners(call, rolls):
        return play(RULES, f"Maera: {call} | {rolls} | Maera: !end", npcs="Orc", Orc="hp = 2").fight.bout.winners

    assert [each.name for each in winners("!combat Orc", "Ann 3/20 | Bob 15/20")] == ["Ann", "Bob"]
    assert winners("!combat Orc", "Ann 3/20") == winners("!combat", "Ann 15/20") == []


BANDED = """
sheet.hp = 6
bands = { strong_hit = "10+", weak_hit = "7-9" }
phase.move = {}
action.strike = { roll = "2d6", on.strong_hit = "deal 2", on.weak_hit = "deal 1; take 1" }
"""


def test_bands_can_have_any_names_and_a_roll_in_none_is_a_failure():
    chat = play(BANDED, "Maera: !move Orc | Ann 4/6 | Ann 4/6 | Bob 1/6 | Bob 2/6 | Cid 6/6 | Cid 5/6", npcs="Orc")
    assert chat.rulings[1:3] == ["Ann 4+4=8: weak hit. Orc -1, 5/6. Ann -1, 5/6.", "Bob 1+2=3: failure."]
    assert "Move, Orc. Strong hit: Cid 6+5=11. Weak hit: Ann 4+4=8. Failure: Bob 1+2=3." in chat.pastes[-1]


@pytest.mark.parametrize(
    ("old", "new", "line", "mistake"),
    [
        ("on.weak_hit", "on.week_hit", 5, "Did you mean weak_hit?"),
        ('"7-9"', '"7-10"', 3, "overlap"),
        ("phase.move = {}", "turns = {}", 3, "is for rules with a host's calls"),
        ("move = {}", 'move.declare = "ahead"\nphase.more.declare = "ahead"', 5, "Only one phase"),
        ("move = {}", 'move.declare = "ahead"\naction.hide = {}', 4, "Only a roll can start 'hide'"),
        ("move = {}", "move = {}\nrules.die = 'size'", 5, "must be a whole number"),
        ("move = {}", "move = {}\nevent.whole_round = true", 5, "Did you mean whole_rounds?"),
    ],
)
def test_a_mistake_in_an_event_is_told_with_its_line(old, new, line, mistake):
    with pytest.raises(RulesMistake) as caught:
        load("guild", BANDED.replace(old, new))
    assert (caught.value.line, mistake in caught.value.message) == (line, True), caught.value.message
