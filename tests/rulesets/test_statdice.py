import pytest

from companion.rulesets.statdice.bout import Statdice
from companion.rulesets.statdice.levels import specials_known
from tests.chat import Chat

SHEET = "strength = 20, reaction = 10, stamina = 20, aura = 10"  # 40 HP, 10 MP
FORM = """Name: Ann
Appearence: tall, with the strength of ten
Stats
-Strength: 16
-Reaction: 14
-Stamina: 12
-Aura: 18
-Specials:
1. Fire Ball - a ranged fire attack, Aura x1.5, 5 MP
2. Mirror: defense, 150% Reaction, auto-counter (3 MP)
3. Smoke: hides her in a cloud of ice
"""


def fight(script, declare="Ann vs Bob", ann="", bob="", extra="", by="Max"):
    """Each fighter's special is called X. It costs 2 MP."""
    specials = {"Ann": ann, "Bob": bob}
    roster = ""
    for name in ["Ann", "Bob", "Cid", "Dee", "Eve", "Fay", "Gus"]:
        special = f", specials.X = {{ mp = 2, {specials[name]} }}" if specials.get(name) else ""
        roster += f"characters.{name}.statdice = {{ {SHEET}{special}{extra} }}\n"
    return Chat(f"{by}: !fight {declare} | {script}", rules="statdice", roster=roster)


def attack(*traits, power=1):
    return f'kind = "attack", stat = "strength", power = {power}, traits = {list(traits)}'


def use(roll, defence, who="Ann", target="Bob"):
    return f"{who}: !use X {target} | {who} {roll}/20 | {target} {defence}/10"


KO = "Max: !set {1} hp=1 | {0}: !attack {1} | {0} 10/20 | {1} 5/10"


@pytest.mark.parametrize(
    ("roll", "defence", "damage"),
    [
        pytest.param(8, 5, 3, id="the difference"),
        pytest.param(5, 5, 0, id="equal deals nothing"),
        pytest.param(14, 5, 9, id="just short of triple"),
        pytest.param(15, 5, 15, id="triple deals the whole roll"),
        pytest.param(20, 9, 20, id="top face deals the whole roll"),
        pytest.param(20, 10, 0, id="top defence beats even that"),
        pytest.param(1, 1, 0, id="a 1 deals nothing"),
        pytest.param(6, 1, 12, id="a defence of 1 doubles"),
        pytest.param(2, 1, 2, id="it doubles a difference too"),
    ],
)
def test_damage(roll, defence, damage):
    assert fight(f"Ann {roll}/20 | Bob {defence}/10").hp["Bob"] == 40 - damage


def test_a_duel_starts_with_a_strength_die_answered_by_a_reaction_die():
    sheets = "Ann: !sheet str=20 rea=10 sta=20 aur=10 | Bob: !sheet str=12 rea=18 sta=15 aur=15"
    assert Chat(f"{sheets} | Ann 9/20 | Bob 4/12", rules="statdice").fights == []
    assert Chat(f"{sheets} | Ann 9/20 | Bob 4/18", rules="statdice").hp == {"Ann": 40, "Bob": 25}


def test_turns_go_in_listed_order():
    chat = fight("Bob 9/20 | Bob: !defend | Ann 8/20 | Ann 9/20")
    assert chat.findings == [("out-of-turn", "Bob")] * 2 + [("extra-roll", "Ann")]


def test_with_several_enemies_the_target_must_be_named():
    chat = fight("Ann 9/20", "Ann vs Bob vs Cid")
    assert chat.prompt.endswith("Ann: !attack NAME")
    assert chat("Ann: !attack c | Ann 9/20 | Cid 4/10").hp == {"Ann": 40, "Bob": 40, "Cid": 35}


def test_a_counter_halves_the_defence_and_ignores_its_top_face():
    chat = fight("Ann 4/20 | Bob 9/10 | Bob: !counter | Bob 8/20 | Ann 10/10")
    assert chat.rulings[-1] == "Bob counter 8 vs Ann 10/2=5. Ann -3, 37/40."


def test_a_counter_needs_less_than_half():
    assert fight("Ann 4/20 | Bob 8/10 | Bob: !counter").findings == [("illegal-action", "Bob")]


def test_an_opening_lapses_with_the_holder_s_next_turn():
    assert fight("Ann 4/20 | Bob 9/10 | Bob: !pass | Ann: !pass | Bob: !counter").findings == [
        ("illegal-action", "Bob")
    ]


def test_a_counter_can_give_an_opening():
    assert "Ann has an opening" in fight("Ann 4/20 | Bob 9/10 | Bob: !counter | Bob 2/20 | Ann 9/10").rulings[-1]


def test_openings_are_kept_for_each_attacker():
    chat = fight("Ann: !attack Cid | Ann 2/20 | Cid 9/10 | Bob: !pass | Cid: !counter Bob", "Ann vs Bob vs Cid")
    assert chat.findings == [("illegal-action", "Cid")]
    assert chat("Cid: !counter").prompt == "Cid: /roll 20 (counter)"


def test_a_stance_adds_half_until_the_next_turn():
    chat = fight("Ann: !defend | Bob 10/20 | Ann 5/10 | Ann: !pass | Bob 10/20 | Ann 5/10")
    assert chat.damage == [2, 5]


@pytest.mark.parametrize(("roll", "defence", "opening"), [(1, 1, True), (2, 9, False)])
def test_a_stance_counters_only_a_whiff(roll, defence, opening):
    assert ("opening" in fight(f"Ann: !defend | Bob {roll}/20 | Ann {defence}/10").rulings[-1]) == opening


@pytest.mark.parametrize(("power", "die"), [(1.25, 25), (1.1, 22), (0.33, 7)])
def test_a_special_s_die_is_its_stat_times_its_power_rounded_up(power, die):
    assert fight("Ann: !use x", ann=attack(power=power)).prompt == f"Ann: /roll {die} (X)"


def test_a_special_costs_mp_once_it_is_rolled():
    chat = fight(
        "Max: !set Ann mp=3 | Ann: !use X | Ann: !attack with X | Ann 5/20 | Bob 5/10 | Bob: !pass", ann=attack()
    )
    assert chat("Ann: !use X").prompt.startswith("Ann: X costs 2 MP, and you have 1.")


def test_ranged_gives_no_opening():
    assert "opening" not in fight(use(2, 9), ann=attack("ranged")).rulings[-1]


@pytest.mark.parametrize(
    ("trait", "roll", "damage"), [("guardbreaker", 10, 10), ("guardbreaker", 9, 4), ("unblockable", 6, 6)]
)
def test_guardbreaker_and_unblockable_deal_the_whole_roll_sooner(trait, roll, damage):
    assert fight(use(roll, 5), ann=attack(trait)).damage == [damage]


def test_a_failed_unblockable_always_gives_an_opening():
    assert "opening" in fight(use(5, 5), ann=attack("unblockable")).rulings[-1]


def test_an_element_needs_twice_the_defence():
    assert fight(use(9, 5), ann=attack("fire")).prompt == "Bob: /roll 20 (Strength)"


def test_fire_halves_strength_for_three_turns():
    chat = fight(use(10, 5), ann=attack("fire"))
    dice = [chat.prompt] + [chat("Bob: !pass | Ann: !pass").prompt for _ in range(3)]
    assert dice == ["Bob: /roll 10 (Strength)"] * 3 + ["Bob: /roll 20 (Strength)"]


def test_a_second_fire_extends_the_first_and_does_not_stack():
    chat = fight(f"{use(10, 5)} | Bob: !pass | {use(10, 5)}" + " | Bob: !pass | Ann: !pass" * 2, ann=attack("fire"))
    assert chat.prompt == "Bob: /roll 10 (Strength)"


def test_the_stat_is_halved_before_a_power_applies():
    chat = fight("Max: !set Ann strength=15 | Max: !set Ann fire=1 | Ann: !use X", ann=attack(power=1.5))
    assert chat.prompt == "Ann: /roll 12 (X)"


def test_electric_halves_reaction():
    assert fight(f"{use(10, 5)} | Bob: !pass | Ann 9/20", ann=attack("electric")).prompt == "Bob: /roll 5 (Reaction)"


def test_poison_bites_as_each_of_three_turns_starts():
    chat = fight(use(10, 5) + " | Bob 3/4 | Bob: !pass | Ann: !pass" * 3, ann=attack("poison"))
    assert (chat.damage, chat.prompt) == ([5, 3, 3, 3], "Bob: /roll 20 (Strength)")


def test_poison_bites_on_a_skipped_turn_and_its_ko_counts_for_the_poisoner():
    chat = fight(f"Max: !set Bob hp=7 | {use(10, 5)} | Bob 2/4", "Ann vs Bob kos=1", ann=attack("poison", "ice"))
    assert chat.winners == ["Ann"]


def test_ice_skips_three_turns():
    chat = fight(f"{use(10, 5)} | Ann: !pass | Ann: !pass", ann=attack("ice"))
    assert (chat.prompt, chat("Ann: !pass").prompt) == ("Ann: /roll 20 (Strength)", "Bob: /roll 20 (Strength)")


@pytest.mark.parametrize(("traits", "roll", "damage"), [(["ice"], 9, [5]), (["ice", "fire"], 9, [9]), (["ice"], 1, [])])
def test_an_attack_on_ice_is_undefended_halved_unless_fire_and_ends_it(traits, roll, damage):
    chat = fight(f"{use(10, 5)} | Ann: !use X | Ann {roll}/20", ann=attack(*traits))
    assert (chat.damage[1:], chat.prompt[:4]) == (damage, "Bob:")


def test_a_follow_up_is_half_strength_and_undefended_and_its_element_lasts_one_turn():
    chat = fight("Ann 8/20 | Bob 5/10 | Ann: !use X", ann=attack("follow-up", "fire"))
    assert chat.prompt == "Ann: /roll 10 (X)"
    assert (chat("Ann 7/10").damage, chat.prompt) == ([3, 7], "Bob: /roll 10 (Strength)")
    assert chat("Bob: !pass | Ann: !pass").prompt == "Bob: /roll 20 (Strength)"


@pytest.mark.parametrize(
    "before",
    [
        "Ann 5/20 | Bob 5/10",
        "Ann 8/20 | Bob 5/10 | Bob: !pass",
        "Ann 8/20 | Bob 5/10 | Ann: !use X | Ann 5/10",
        "Ann: !pass",
    ],
)
def test_a_follow_up_comes_only_straight_after_a_hit(before):
    assert fight(f"{before} | Ann: !use X", ann=attack("follow-up")).findings == [("illegal-action", "Ann")]


def test_a_follow_up_ends_ice():
    chat = fight(
        "Ann: !use Frost | Ann 10/20 | Bob 5/10 | Ann: !use X | Ann 7/10",
        ann=attack("follow-up"),
        extra=', specials.Frost = "strength, ice"',
    )
    assert (chat.damage, chat.prompt) == ([5, 4], "Bob: /roll 20 (Strength)")


def test_a_defence_special_comes_between_the_rolls():
    chat = fight("Bob: !use X | Ann 14/20 | Bob: !use X", bob='kind = "defense", power = 1.5')
    assert (chat.findings, chat.prompt) == ([("illegal-action", "Bob")], "Bob: /roll 15 (X)")
    assert chat("Bob 12/15").damage == [2]


def test_an_auto_counter_is_taken_at_once_and_costs_no_turn():
    chat = fight(
        "Ann 2/20 | Bob: !use X | Bob 9/10 | Bob 8/20 | Ann 9/10", bob='kind = "defense", traits = ["auto-counter"]'
    )
    assert (chat.damage, chat.prompt) == ([3], "Bob: /roll 20 (Strength)")


def test_a_boost_lasts_its_turns():
    chat = fight("Ann: !use X | Bob: !pass", ann='kind = "boost", stat = "strength", amount = 4, turns = 2')
    dice = [chat.prompt] + [chat("Ann: !pass | Bob: !pass").prompt for _ in range(2)]
    assert dice == ["Ann: /roll 24 (Strength)"] * 2 + ["Ann: /roll 20 (Strength)"]


def test_a_stamina_boost_wears_off_without_a_ko():
    chat = fight("Ann: !use X | Max: !set Ann hp=3", ann='stat = "stamina", amount = 5, turns = 1')
    assert chat("Bob: !pass | Ann: !pass").hp["Ann"] == 1


def test_an_effect_that_is_only_described_goes_to_the_host():
    chat = fight("Ann: !use X", ann='description = "blinds the foe"')
    assert chat.rulings == ["Ann uses X: blinds the foe. Host: !set what it does."]


def test_survival_revives_as_often_as_agreed_full_and_clear():
    chat = fight(f"Max: !set Bob fire=3 | {KO.format('Ann', 'Bob')}", "Ann vs Bob revives=1")
    assert (chat.hp["Bob"], chat.prompt) == (40, "Bob: /roll 20 (Strength)")
    assert chat(f"Bob: !pass | {KO.format('Ann', 'Bob')}").winners == ["Ann"]


def test_a_fighter_with_no_enemy_standing_skips_the_turn():
    assert fight(KO.format("Ann", "Bob"), "Ann, Cid vs Bob revives=1").prompt == "Bob: !attack NAME"


def test_a_score_match_counts_a_team_s_kos_less_those_of_teammates():
    chat = fight(
        f"{KO.format('Ann', 'Cid')} | {KO.format('Cid', 'Bob')} | Bob: !pass", "Ann, Cid vs Bob mode=score kos=1"
    )
    assert (chat.winners, chat(KO.format("Ann", "Bob")).winners) == ([], ["Ann", "Cid"])


def test_a_rumble_ends_by_the_log_s_clock_and_the_fallen_lose_a_point():
    chat = fight(KO.format("Ann", "Bob"), "Ann vs Bob mode=rumble minutes=5")
    assert "Ann 1, Bob -1" in chat.rulings[-1]
    assert (chat("+280 | Zed: hello").winners, chat("+20 | Zed: hello").winners) == ([], ["Ann"])


def test_a_rumble_can_be_counted_in_rounds_and_drawn():
    assert (
        fight("Ann: !pass | Bob: !pass", "Ann vs Bob mode=rumble rounds=1").rulings[-1].endswith("Time! It's a draw.")
    )


def test_a_log_with_no_times_needs_rounds():
    assert "rounds=" in Chat(rules="statdice").raw("Ann: !fight Ann vs Bob mode=rumble minutes=5\n").prompt


@pytest.mark.parametrize(
    ("declared", "starts"),
    [
        ("Ann, Bob, Cid vs Dee, Eve, Fay, Gus", False),
        ("Ann, Bob, Cid vs Dee, Eve, Fay, Gus mode=story", True),
        ("Ann, Bob, Cid vs Guard mode=dynasty", False),
        ("Ann vs Bob mode=score", False),
        ("Ann vs Bob mode=story revives=1", False),
    ],
)
def test_limits_and_options_of_the_modes(declared, starts):
    assert bool(fight("", declared).fights) == starts


def test_a_seventh_cannot_join():
    assert len(fight("Max: !join Ann as Gus", "Ann, Bob, Cid vs Dee, Eve, Fay").hp) == 6


def test_an_army_has_one_sheet_and_comes_five_at_a_time():
    chat = fight("", "Ann vs Guard mode=dynasty soldiers=6")
    assert chat.prompt.endswith("Guard #1: !sheet strength=? reaction=? stamina=?")
    chat("Max: !sheet Guard str=6 rea=6 sta=1 | Ann: !attack Guard 6")
    assert chat.findings == [("illegal-action", "Ann")]
    for soldier in range(1, 6):
        chat(f"Ann: !attack Guard {soldier} | Ann 10/20 | Max 2/6" + " | Max 3/6 | Ann 2/10" * (5 - soldier))
    assert (chat.hp["Ann"], "Next wave: Guard #6" in chat.rulings[-1]) == (30, True)
    assert chat("Max: !pass | Ann 10/20 | Max 2/6").winners == ["Ann"]


def test_a_hero_s_ko_ends_a_dynasty_battle():
    chat = fight("Max: !sheet Guard str=6 rea=6 sta=1 | Max: !set Ann hp=1 | Ann: !pass", "Ann vs Guard mode=dynasty")
    assert "The army wins! Soldiers felled: 0." in chat("Max 6/6 | Ann 2/10").rulings[-1]


def test_exp_counts_hp_really_removed_and_the_remainder_carries_over():
    won = "Max: !set Bob hp=30 | Ann 20/20 | Bob 1/10"
    chat = fight(won)
    assert chat.rulings[-1].endswith("Ann +1 EXP, 1/50.")
    assert chat("Max: !undo | Ann 20/20 | Bob 1/10").rulings[-1].endswith("Ann +1 EXP, 1/50.")
    assert chat(f"+90000 | Max: !fight Ann vs Bob | {won}").rulings[-1].endswith("Ann +2 EXP, 3/50.")


def test_a_story_doubles_exp():
    assert fight("Ann 20/20 | Bob 1/10", "Ann vs Bob mode=story").rulings[-1].endswith("Ann +4 EXP, 4/50.")


def test_a_level_brings_stat_points_and_the_fifth_a_technique():
    chat = fight("Ann 20/20 | Bob 1/10", extra=", level = 4, exp = 124")
    assert "reaches level 5: spend 4 stat points with !sheet level=5 exp=1. Ann learns a technique" in chat.rulings[-1]
    assert "bad-sheet" not in dict(chat("Ann: !sheet level=5 exp=1 str=36").findings)


def test_techniques_come_at_5_10_16_and_23():
    assert [level for level in range(2, 24) if specials_known(level) > specials_known(level - 1)] == [5, 10, 16, 23]


@pytest.mark.parametrize(
    ("sheet", "told"),
    [
        (
            "str=21 rea=9 sta=15 aura=15",
            "strength is 21, and must be 10 to 20. Ann: reaction is 9, and must be 10 to 20.",
        ),
        ("str=20 rea=20 sta=15 aura=15", "the stats total 70, and level=1 has 60."),
        ("A.stat=aura B.stat=aura C.stat=aura D.stat=aura", "4 specials, and level 1 has 3."),
    ],
)
def test_an_illegal_sheet_is_told_what_is_wrong(sheet, told):
    chat = Chat(f"Ann: !sheet {sheet}", rules="statdice")
    assert (chat.prompt, chat.findings) == (f"Ann: {told}", [("bad-sheet", "Ann")])


@pytest.mark.parametrize("where", ["roster", "chat"])
def test_the_sign_up_form_is_a_sheet(where):
    roster = f"characters.Bob.statdice = {{ {SHEET} }}\n" + f'characters.Ann.statdice = """{FORM}"""' * (
        where == "roster"
    )
    chat = Chat(f"Ann: !sheet {' '.join(FORM.split())}" * (where == "chat"), rules="statdice", roster=roster)
    assert chat("Ann: !fight Ann vs Bob | Ann: !use fire ball").prompt == "Ann: /roll 27 (Fire Ball)"
    assert chat("Ann 10/27 | Bob 5/10 | Bob 5/10 | Ann: !use Mirror").prompt == "Ann: /roll 21 (Mirror)"
    assert "Host" in chat("Ann 6/21 | Ann: !use Smoke").rulings[-1]
    assert (chat.hp, chat.findings) == ({"Ann": 24, "Bob": 35}, [])


def test_missing_figures_are_asked_for_and_never_assumed():
    chat = Chat("Ann: !fight Ann vs Bob | Ann: !sheet str=20 rea=10 Zap.traits=electric | Ann 5/20", rules="statdice")
    assert chat.prompt.endswith("Ann: !sheet stamina=? aura=?; Bob: !sheet strength=? reaction=? stamina=? aura=?")
    chat("Ann: !sheet sta=20 aur=10 | Bob: !sheet str=20 rea=10 sta=20 aur=10 | Ann 5/20 | Bob 5/10 | Bob: !pass")
    assert "needs !sheet Zap.stat=?" in chat("Ann: !use Zap").prompt
    assert chat("Ann: !sheet Zap.stat=aura | Ann: !use Zap").prompt == "Ann: /roll 10 (Zap)"


@pytest.mark.parametrize(
    ("prose", "read"),
    [
        ("+4 Strength for three turns (2 MP)", "stat=strength mp=2 amount=4 turns=3"),
        ("raises Reaction by 5 for 3 turns", "stat=reaction amount=5 turns=3"),
        ("double Strength", "stat=strength power=2.0"),
        ("Aura +50%", "stat=aura power=1.5"),
        ("Strength x 1 1/2", "stat=strength power=1.5"),
        ("Aura x2, electric, not ranged", "stat=aura power=2.0 traits=electric"),
        ("restores 10 HP using Aura, 4 MP", "mp=4"),
        ("poisonous, Aura+5", "described"),
    ],
)
def test_a_special_in_plain_words_is_read_whole_or_left_to_the_host(prose, read):
    shown = Chat(f"Ann: !sheet str=15 Specials: 1. X - {prose}", "statdice").prompt
    assert shown.startswith(f"Ann: strength=15, X {read}.")
    assert (prose in shown) == ("stat=" not in read)  # What was not read is quoted.


def test_a_claim_in_brackets_is_checked():
    chat = fight(
        "Ann 8/20 | Bob 5/10 | Bob: (37/40 HP, I take 3) | Bob: (1/2) | Bob: (30/40 HP) | Bob: (takes 5 damage)"
    )
    assert [(finding.kind, finding.event.line) for finding in chat.found] == [
        ("wrong-claim", 6),
        ("wrong-claim", 7),
    ]


def test_a_follow_up_halves_strength_before_its_power_applies():
    chat = fight("Max: !set Ann strength=13 | Ann 9/13 | Bob 5/10 | Ann: !use X", ann=attack("follow-up", power=1.5))
    assert chat.prompt == "Ann: /roll 11 (X)"


def test_a_level_that_has_been_earned_allows_its_points():
    chat = fight("Ann 20/20 | Bob 1/10 | Ann: !sheet str=24", extra=", exp = 49")
    assert "bad-sheet" not in dict(chat.findings)
    assert "bad-sheet" in dict(chat("Ann: !sheet str=25").findings)


def test_earnings_add_up_and_a_version_1_total_replaces_the_count():
    kept = Statdice.add_up({}, {"level": 1, "exp": 0, "damage": 30})
    assert Statdice.add_up(kept, {"level": 1, "exp": 0, "damage": 15}) == {"progress": [[1, 0], [1, 2, 5]]}
    assert Statdice.add_up(kept, {"progress": [[1, 0], [2, 7, 3]]}) == {"progress": [[1, 0], [2, 7, 3]]}


@pytest.mark.parametrize("said", ["(X)", "(X Bob)", "hurls ice. (X, 2 MP)", "((x on Bob))"])
def test_a_special_works_in_brackets(said):
    chat = fight(f"Ann: {said} | Ann 10/20 | Bob 5/10", ann=attack("ice"))
    assert (chat.rulings[0].startswith("Ann X 10 vs Bob 5. Bob -5, 35/40. Frozen."), chat.findings) == (True, [])


def test_a_name_in_brackets_gives_the_target_even_ahead_of_the_turn():
    chat = fight("Bob: (Ann) | Ann: (Cid) | Ann 9/20 | Cid 5/10 | Bob 8/20 | Ann 5/10", "Ann vs Bob vs Cid")
    assert (chat.hp, chat.findings) == ({"Ann": 37, "Bob": 40, "Cid": 36}, [])


def test_specials_can_be_labelled_one_by_one():
    lines = ["Strength: 20 Reaction: 15 Stamina: 15 Aura: 10", "Special 1: Crush - strength x1.5, 4 MP"]
    lines += ["Special 2: Flare - an energy attack, x2, 5 MP"]
    chat = Chat(" | ".join(f"Bob: {line}" for line in lines), "statdice")
    assert list(chat.table.sheet("bob", Statdice).specials) == ["Crush", "Flare"]


def test_the_blow_of_a_third_fighter_who_has_a_sheet_may_be_counted_without_a_finding():
    sheets = " | ".join(f"{name}: !sheet str=15 rea=15 sta=15 aura=15" for name in ("Ann", "Bob", "Cid"))
    script = f"{sheets} | Ann 10/15 | Bob 5/15 | Bob: (25/30 HP) | +200 | Cid 9/15"
    assert Chat(f"{script} | Bob: (19/30 HP)", "statdice").findings == []
    own_duel = "Dee: !sheet str=15 rea=15 sta=15 aura=15 | Dee 3/15 | Dee: !status"
    assert Chat(f"{script} | {own_duel} | Bob: (19/30 HP)", "statdice").findings[-1] == ("wrong-claim", "Bob")
