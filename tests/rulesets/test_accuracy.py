import pytest

from companion.rulesets.accuracy.stated_figures import read
from tests.chat import Chat

SHEET = """{ hp = 40, mp = 8, evade = 50, accuracy = 10, speed = 10, dice = "2d6", damage = 3, defense = 2, \
resist = { fire = 4, ice = -3 }, \
spells.Flame = { mp = 5, accuracy = 20, dice = "1d12", damage = 1, element = "fire" }, \
spells.Ice = "1d12+1, acc 0, 1 MP" }"""
ROSTER = "\n".join(f"characters.{name}.accuracy = {SHEET}" for name in ["Ann", "Bob", "Cid"])
HIT = "Ann 41 | Ann 4/6 | Ann 5/6"  # for 10
STATED = "Ann 60 | Ann: (+5) | Bob: (Evade 50) | Ann 7/10 | Ann: (+3 damage) | Bob: (2 def) | Bob: (22/30)"  # for 8


def fight(script, sides="Ann vs Bob", roster=ROSTER):
    return Chat(f"Max: !fight {sides} | {script}", "accuracy", roster)


def stated(script):
    return Chat(script, "accuracy")


def room(*lines):
    """An AOL room. A tuple is a roll: who, sides, and the dice."""
    roll = "OnlineHost: {} rolled {} {}-sided dice: {}"
    text = [x if isinstance(x, str) else roll.format(x[0], len(x) - 2, x[1], " ".join(map(str, x[2:]))) for x in lines]
    return Chat(rules="accuracy").raw("\n".join(text) + "\n")


def test_a_hit_must_beat_evade():
    assert fight("Ann 40").rulings == ["Ann 40+10 vs Bob 50: miss."]
    assert fight(HIT).rulings == ["Ann 41+10 vs Bob 50: hit. 9+3-2=10 damage. Bob 30/40."]


def test_damage_is_never_below_zero():
    assert fight("Max: !set Bob defense=30 | " + HIT).hp["Bob"] == 40


def test_the_prompt_names_the_damage_dice():
    assert fight("Ann 41").prompt == "Ann 41+10 vs Bob 50: hit. Ann: /roll 6 x2 (damage)"


def test_acting_twice_is_out_of_turn_and_still_counts():
    chat = fight(f"{HIT} | {HIT}")
    assert (chat.hp["Bob"], chat.findings) == (20, [("out-of-turn", "Ann")])
    assert fight(f"Bob 1 | {HIT} | Bob 1").findings == []


@pytest.mark.parametrize(
    "cast",
    [
        "Ann: !use flame Bob",
        "/me Ann hurls a *Flame*.",
        "Ann: Taste my FLAME!",
        "Ann: Burn! (flame)",
        "Ann: !attack with Flame",
    ],
)
def test_a_spell_has_its_own_accuracy_dice_and_bonus_and_meets_defence_by_element(cast):
    assert fight(f"{cast} | Ann 31 | Ann 10/12").rulings == [
        "Ann Flame 31+20 vs Bob 50: hit. 10+1-6=5 damage. Bob 35/40."
    ]


def test_a_weakness_lowers_the_defence():
    assert fight("Ann: !use Ice | Ann 51 | Ann 10/12").damage == [12]


def test_a_spell_s_name_in_plain_words_casts_nothing():
    assert fight(f"Ann: my old flame is here | {HIT}").damage == [10]


def test_a_spell_needs_its_mp_which_a_miss_spends_too():
    chat = fight("Ann: !use Flame | Ann: !use Flame | Ann 1 | Bob 1 | Ann: !use Flame")
    assert (chat.findings, "costs 5 MP, and you have 3" in chat.prompt) == ([("illegal-action", "Ann")], True)


def test_with_several_enemies_the_target_is_named_or_answers():
    assert fight(f"Ann: !attack Cid | {HIT}", "Ann vs Bob, Cid").hp == {"Ann": 40, "Bob": 40, "Cid": 30}
    assert fight("Ann 41", "Ann vs Bob, Cid").prompt == "Ann: !attack NAME"
    assert fight(f"{HIT} | Cid: (evade 50)", "Ann vs Bob, Cid").hp["Cid"] == 30


def test_a_bracket_that_differs_from_the_sheet_is_a_wrong_claim():
    chat = fight("Ann 41 | Ann: (+30) | Bob: (Evade 90) | Ann 4/6 | Ann 5/6 | Bob: (2 def) | Bob: (35/40)")
    assert (chat.hp["Bob"], chat.findings) == (30, [("wrong-claim", "Ann")] + [("wrong-claim", "Bob")] * 2)


def test_a_silent_roller_is_the_character_who_states_the_bonus():
    chat = room(
        "Mira: -Lunges at Dorn.-", ("Sky Lark", 100, 70), "Mira: (+12)", "Dorn: (Evade is 55, Hit.)",
        ("Sky Lark", 8, 3, 6),
        "Mira: (+4 Damage, +1 for Spear, +3 for Skill.)", "Dorn: (3 Defense. +2 Mail, +1 Shield.)",
        "Mira: (Total damage=10.)", "Dorn: (40/50 HP Remaining.)",
        "Mira: -Looses a bolt of *FROST*.- (-3 MP. 2/5 MP Remaining.)", ("Sky Lark", 100, 50),
        "Mira: (+6, +4 For Spell Acc, +2 For Ring.)", ("Sky Lark", 4, 4, 4), "Mira: (+2, +1 for Spell, +1 Ring.)",
        "Dorn: (4 Def. 3 Natural, 2 For Cloak, -1 For Charm.)", "Mira: (6 Damage Total.)", "Dorn: (34/50)",
    )  # fmt: skip
    assert (chat.damage, chat.hp, chat.findings) == ([10, 6], {"Mira": None, "Dorn": 34}, [("out-of-turn", "Mira")])


@pytest.mark.parametrize(
    "opening",
    [
        [("Sky Lark", 100, 70), "Dorn: (Evade 75)", "Mira: (+1)"],
        ["Dorn: !fight Mira vs Dorn", ("Sky Lark", 100, 70), "Mira: (+1)", "Dorn: (Evade 75)"],
    ],
)
def test_the_roller_is_found_in_any_order(opening):
    assert room(*opening).rulings == ["Mira 70+1 vs Dorn 75: miss."]


def test_a_roller_who_speaks_is_nobody_else():
    assert list(room("Sky Lark: hi", ("Sky Lark", 100, 70), "Mira: (+1)", "Dorn: (Evade 75)").hp) == [
        "Sky Lark",
        "Dorn",
    ]


def test_a_missing_figure_is_asked_for():
    assert stated("Ann 60 | Bob: (Evade 50)").prompt == "Ann: (+? accuracy)"
    assert stated("Ann 60 | Bob: (Evade 50) | Ann: (0) | Ann 7/10 | Ann: (+3)").prompt.endswith("Bob: (? defense)")


def test_like_rolls_before_the_bonus_are_all_damage():
    assert stated(STATED.replace("Ann 7/10", "Ann 7/10 | Ann 2/10 | Ann 1/10")).damage == [11]


def test_figures_are_remembered():
    chat = stated(f"{STATED} | Bob: !pass | Ann 60 | Ann 9/10")
    assert (chat.hp["Bob"], chat.findings) == (12, [])


def test_a_restated_figure_corrects_the_ruling_and_holds_from_then_on():
    chat = stated(f"{STATED} | Bob: !pass | Ann 60 | Ann 9/10 | Ann: (+5 damage) | Bob: (4 def)")
    assert (chat.damage, chat.findings) == ([8, 10], [])
    assert chat("Bob: !pass | Ann 60 | Ann 1/10").damage[-1] == 2


def test_a_restated_accuracy_turns_a_miss_into_a_hit():
    assert stated(f"{STATED} | Bob: !pass | Ann 45 | Ann: (+6) | Ann 1/10").damage == [8, 2]


def test_figures_are_remembered_for_each_spell_apart():
    assert stated(f"{STATED} | Bob: !pass | Ann: *Zap* (-1 MP) | Ann 60").prompt == "Ann: (+? accuracy)"


def test_damage_can_be_rolled_before_the_figures_come():
    chat = room(("Ann", 100, 70), ("Ann", 8, 3, 6), "Bob: (Evade 50; 1 def)", "Ann: (+2 acc, +3 dmg)")
    assert chat.damage == [11]


@pytest.mark.parametrize(
    "claim",
    [
        "Bob: (25/30)",
        "Bob: (22/40)",
        "Ann: (Total damage=9)",
        "Bob: (takes 7)",
        "Bob: (Miss)",
        "Bob: (2 def, +1 hat, +3 coat)",
    ],
)
def test_later_claims_are_checked_and_the_referee_s_count_stands(claim):
    chat = stated(f"{STATED} | {claim}")
    assert (chat.hp["Bob"], chat.findings) == (22, [("wrong-claim", claim[:3])])


def test_a_claim_that_comes_early_is_checked_once_the_attack_is_ruled():
    chat = stated(STATED.replace("Bob: (2 def)", "Ann: (9 damage total) | Bob: (2 def)"))
    assert [(finding.kind, finding.event.line) for finding in chat.found] == [("wrong-claim", 6)]


def test_mp_claims_are_checked():
    chat = stated(f"{STATED} | Bob: *Zap* (-2 MP, 3/5 MP) | Bob 1 | Bob: (+0) | Ann: (evade 50) | Ann 1")
    assert chat("Bob: *Zap* (-2 MP, 2/5 MP)").findings == [("wrong-claim", "Bob")]
    assert chat("Bob 1 | Ann 1 | Bob: *Zap*").findings[-1] == ("illegal-action", "Bob")


def test_a_first_hp_claim_of_zero_ends_the_fight():
    assert stated(STATED.replace("22/30", "0/8")).winners == ["Ann"]


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("(+15)", "bonus 15"), ("((+ 15 acc))", "accuracy 15"), ("[Accuracy: 15]", "accuracy 15"),
        ("(+15 to hit)", "accuracy 15"), ("(−2)", "bonus -2"), ("(my evasion is 50)", "evade 50"),
        ("(50 EVA - miss)", "evade 50, outcome 0"), ("(evade=50 hit)", "evade 50, outcome 1"),
        ("(DMG+5)", "damage 5"), ("(Defence: 5)", "defense 5"), ("(5 def: 3 mail + 2 shield)", "defense 5"),
        ("(total def 5)", "defense 5"), ("(HP: 49/60)", "hp 49"), ("(49 of 60 hp left)", "hp 49"),
        ("(49 HP left)", "hp 49"), ("(-11 HP, 49/60)", "dealt 11, hp 49"), ("(-5mp 0/5mp)", "cost 5, mp 0"),
        ("(77+15=92)", "bonus 15, total 92"), ("(49-4=45 HP)", "hp 45"), ("(43 left)", "hp 43"),
        ("(( +12 so 76 ))", "bonus 12, total 76"), ("(+12 acc, that makes 76)", "accuracy 12, total 76"),
        ("(-3 -> 61)", "bonus -3, total 61"), ("(+12 for a total of 76)", "bonus 12, total 76"),
        ("((+15 acc = 92))", "accuracy 15, total 92"), ("(11 dmg total)", "dealt 11"), ("(Speed 10)", "speed 10"),
        ("(brb 1/2 hour)", ""), ("(that troll had 100 hp)", ""), ("(1-2 hits)", ""), ("(back in 5)", ""),
        ("(I did 300 damage in the raid)", ""), ("(" + "9" * 5000 + ")", ""),
    ],
)  # fmt: skip
def test_brackets_however_they_are_spelled(text, figures):
    assert ", ".join(f"{figure.figure} {figure.value:d}" for figure in read(text)) == figures


FLEE = "Ann: !flee | Ann 6/10 | Ann 6/10"


def test_a_fleer_escapes_by_beating_every_chaser_and_nobody_wins():
    chat = fight(f"{FLEE} | Bob: !chase | Cid: !chase | Bob 5/10 | Bob 6/10 | Cid 1/10 | Cid 1/10", "Ann vs Bob, Cid")
    assert (chat.rulings, chat.winners) == (["Ann runs 12 vs Bob 11, Cid 2. Ann escapes. Nobody wins."], [])


def test_a_tie_is_caught_and_has_lost_the_attack():
    chat = fight(f"{FLEE} | Bob: !pass | Cid 6/10 | Cid 6/10", "Ann vs Bob, Cid")
    assert (chat.rulings, chat.prompt) == (["Ann runs 12 vs Cid 12. Ann is caught."], "Bob, Cid: /roll")


def test_the_fight_goes_on_for_a_fleer_s_friends():
    chat = fight("Ann: !flee | Bob: !pass | Max: !set Cid hp=0", "Ann, Cid vs Bob")
    assert chat.winners == ["Bob"]


def test_each_earlier_attempt_that_day_costs_two_speed_and_chasers_nothing():
    chat = fight(f"{FLEE} | Bob 9/10 | Bob 9/10 | Bob 1 | Ann: !flee | Bob: !chase")
    assert chat.prompt == "Ann: /roll 8 x2 (flee); Bob: /roll 10 x2 (chase)"
    again = "Max: !end | Max: !fight Ann vs Cid | Ann: !flee"
    assert chat(f"Ann 1/8 | Ann 1/8 | Bob 9/10 | Bob 9/10 | {again}").prompt.startswith("Ann: /roll 6 x2")
    assert chat("+86400 | Max: !fight Ann vs Bob | Ann: !flee").prompt.startswith("Ann: /roll 10 x2")


def test_fleeing_asks_for_speed():
    chat = stated(f"{STATED} | Bob: !pass | Ann: !flee")
    assert chat.prompt == "Ann: !sheet speed=?; Bob: !chase or !pass"
    assert chat("Ann: (speed 12)").prompt.startswith("Ann: /roll 12 (flee)")


@pytest.mark.parametrize(
    ("meanwhile", "findings"), [("Zed: hi", [("unwitnessed", "Ann")]), ("Maera: carry on", []), ("Maera 3/6", [])]
)
def test_a_fight_needs_a_witness_where_the_roster_names_hosts(meanwhile, findings):
    chat = Chat(
        f"Maera: hi | +601 | Ann: !fight accuracy Ann vs Bob | {meanwhile} | Ann 1 | Ann: !leave | +601 | Zed: hi",
        "",
        f'hosts = ["Maera"]\n{ROSTER}',
    )
    assert chat.findings == findings


def test_hp_that_is_stated_before_the_dice_is_the_hp_before_the_attack():
    assert stated(STATED.replace("(Evade 50)", "(Evade 50, 30/30 HP)")).findings == []


def test_a_host_names_an_npc_in_a_bracket_and_is_asked_if_it_is_unclear():
    chat = stated("Max: !as Orc, Troll | Max: !fight Ann vs Orc, Troll | Ann 10 | Ann: (+1) | Max: (evade 30)")
    assert "whose is that?" in chat.prompt
    assert chat("Max: (Troll's evade is 30)").rulings == ["Ann 10+1 vs Troll 30: miss."]


@pytest.mark.parametrize(
    ("cast", "spell"), [("casts flame. (-5 MP)", "Flame"), ("yells DIE, throwing a *Lance*. (-1 MP)", "Lance")]
)
def test_an_mp_bracket_picks_out_the_spell(cast, spell):
    assert fight(f"/me Ann {cast}").prompt.endswith(f"({spell})")


def test_the_first_hit_fixes_the_damage_dice():
    chat = stated(f"{STATED} | Bob: !pass | Ann 60 | Ann 88")
    assert (chat.hp["Bob"], chat.findings) == (22, [("wrong-die", "Ann")])


@pytest.mark.parametrize("shout", ['-shouts- "Flame!"', "Flame!", "“Flame”, she says.", "You are done. Flame!"])
def test_a_known_spell_can_be_shouted(shout):
    assert fight(f"Ann: {shout} | Ann 30").rulings == ["Ann Flame 30+20 vs Bob 50: miss."]


@pytest.mark.parametrize("spell", ['"Thunder!" (-1 MP)', "(Thunder, -1 MP)", "casts something (-1 MP)"])
@pytest.mark.parametrize("first", ['"Fire!" (-1 MP)', "casts something (-1 MP)"])
def test_each_new_spell_has_figures_of_its_own(first, spell):
    chat = stated(f"{STATED} | Bob: !pass | Ann: {first} | Ann 1 | Ann: (+7) | Bob: !pass | Ann: {spell} | Ann 60")
    assert chat.prompt == "Ann: (+? accuracy)"


def test_the_fleeing_dice_need_no_command():
    chat = fight("Ann 9/10 | Ann 9/10 | Bob 4/10 | Bob 5/10")
    assert (chat.rulings, chat.findings) == (["Ann runs 18 vs Bob 9. Ann escapes. Nobody wins."], [])


@pytest.mark.parametrize("afterwards", ["Ann 20 | Ann: (+1)", "Bob: (99 def)", "Bob: (evade 99)", "Bob: (30/30)"])
def test_no_bracket_takes_a_win_away(afterwards):
    chat = stated(f"{STATED.replace('22/30', '1/30')} | Bob: !pass | Ann 60 | Ann 1/10 | {afterwards}")
    assert chat.fights[0].winners == ["Ann"]


def test_a_signed_result_names_the_target_and_is_no_bonus():
    chat = fight(f"{HIT} | Ann: (-10 Cid)", "Ann vs Bob, Cid")
    assert (chat.hp["Cid"], chat.findings) == (30, [])


def test_a_weapon_s_name_is_no_spell():
    assert fight(f"Ann: !attack Bob with my sword | {HIT}").damage == [10]


A_HIT = "Ann 77 | Ann: (+15) | Bob: (Evade 50) | Ann 9/10 | Ann: (+5) | Bob: (3 Defense) | Bob: (49/60 HP)"


@pytest.mark.parametrize("then", ["(Evade 999)", "(99 Defense)"])
def test_a_hit_that_has_been_dealt_is_not_talked_away(then):
    chat = Chat(f"{A_HIT} | Bob: {then}", "accuracy")
    assert (chat.hp["Bob"], chat.findings) == (49, [("wrong-claim", "Bob")])


def test_counting_the_blow_of_someone_who_has_not_joined_is_no_finding():
    chat = Chat(f"{A_HIT} | /me Cid stabs Bob too. | Cid 80 | Cid 8/10 | Bob: (44/60 HP)", "accuracy")
    assert (chat.hp["Bob"], chat.findings, "Cid has not joined" in chat.prompt) == (49, [], True)


@pytest.mark.parametrize("lines", ["Bob: (evade 50) | Ann: (+15)", "Ann: (+15) | Bob: (evade 50)"])
def test_a_roller_who_owns_up_takes_their_roll_back_from_a_bystander(lines):
    chat = Chat(f"Ann 40 | Zed: (+90) | {lines} | Ann 9/10 | Ann: (+5) | Bob: (3 Defense)", "accuracy")
    assert chat.rulings == ["Ann 40+15 vs Bob 50: hit. 9+5-3=11 damage."]


def test_a_third_fighter_shows_by_the_evade_that_answers_them():
    chat = Chat(f"{A_HIT} | +200 | Cid 80 | Cid: (+5) | Bob: (Evade 50)", "accuracy")
    assert "Cid: to join" in chat.pastes[-1]
    assert chat("Cid 8/10 | Bob: (2 Defense) | Bob: (takes 8) | Bob: (41/60 HP)").findings == []


def test_a_passer_by_in_the_middle_of_an_attack_excuses_no_claim():
    chat = Chat(f"{A_HIT} | Bob: !pass | Ann 10 | Zed 80 | Bob: (Evade 50) | Bob: (41/60 HP)", "accuracy")
    assert chat.findings == [("wrong-claim", "Bob")]


@pytest.mark.parametrize("me", ["", "Ann", "Bob"])
@pytest.mark.parametrize("opening", ["Zed 30 | +200 | Ann 64 | Ann: (+12)", "Ann 64 | Ann: (+12) | +200 | Zed 30"])
def test_an_evade_takes_the_opening_roll_away_from_a_passer_by(opening, me):
    chat = Chat(f"{opening} | Bob: (Evade 45)", "accuracy", me=me)
    assert ([list(fight.fighters) for fight in chat.fights], "64+12 vs Bob 45" in chat.pastes[-1]) == (
        [["Ann", "Bob"]],
        True,
    )


@pytest.mark.parametrize("duel", ["Ann 64 | Ann: (+12) | Bob 30 | Bob: (+3)", "Ann: !fight Ann vs Bob | Ann 64"])
def test_a_strangers_evade_takes_nobody_from_a_duel_that_both_are_in(duel):
    chat = Chat(f"{duel} | Zed: (Evade 1)", "accuracy", me="Ann")
    assert [list(fight.fighters) for fight in chat.fights] == [["Ann", "Bob"]]


@pytest.mark.parametrize(
    ("script", "cheat", "who"),
    [
        ("Ann 64 | Ann: (+12) | Bob: (Evade 45)", "Bob: (Evade 90)", "Bob"),
        ("Ann 40 | Ann: (+2) | Bob: (Evade 45)", "Ann: (+20)", "Ann"),
        ("Ann 64 | Ann: (+2) | Bob: (Evade 45) | Ann 9/12 | Ann: (+4) | Bob: (6 defense)", "Ann: (+400)", "Ann"),
    ],
)
def test_a_figure_that_was_said_for_an_attack_cannot_be_restated_once_its_result_is_seen(script, cheat, who):
    chat = Chat(f"Ann: !fight Ann vs Bob | {script}", "accuracy")
    before = chat.rulings or ["Ann 64+12 vs Bob 45: hit."]
    assert (chat(cheat).rulings, chat.findings) == (before, [("wrong-claim", who)])


def test_a_bonus_in_the_emote_before_the_first_attack_is_its_accuracy():
    chat = Chat("/me Ann swings at Bob. (+12) | Ann 64 | /me Bob ducks (Evade 45)", "accuracy")
    assert "Ann 64+12 vs Bob 45: hit" in chat.prompt


@pytest.mark.parametrize(
    ("bracket", "is_wrong"),
    [
        ("(( +12 so 76 ))", False),
        ("(+12, 76)", False),
        ("(+12 so 77)", True),
        ("(+12, 7 base, 4 ring)", True),
        ("(+12, +76 ring)", True),
    ],
)
def test_the_number_after_a_bonus_may_be_its_result(bracket, is_wrong):
    found = stated(f"Max: !fight Ann vs Bob | Ann 64 | Ann: {bracket} | Bob: (Evade 90)").findings
    assert found == ([("wrong-claim", "Ann")] if is_wrong else [])
