"""A called round is one sheet: its call at the head, and a row for each player."""

import pytest
from msgspec.structs import replace

from companion.desktop.hints import hints_at
from tests.desktop.host import clipboard
from tests.desktop.test_console_hosting import awaited, begin
from tests.desktop.test_console_scenes import CRYPT, ready


def ghouls(host):
    return [hp for name, hp in host.hp.items() if name.startswith("Ghoul")]


def test_each_row_says_how_its_roll_went(host):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.chat("Max: Roll to attack, DC 12 | Cid 20/20 | Ann 2/20")
    shown = [(row.who, row.state, row.result.verdict, row.result.effects) for row in host.page.rolls.rows]
    assert shown == [
        ("Ann", "counted", "miss", ""),
        ("Bob", "awaited", "", ""),
        ("Cid", "counted", "critical", "Ghoul -4"),
    ]
    host.chat("Bob 12/20")
    assert host.row("Bob").result.verdict == "hit"
    host.chat("Max: Roll to defend, DC 12 | Ann 11/20 | Bob 12/20 | Cid 1/20")
    assert [row.result.verdict for row in host.page.rolls.rows] == ["miss", "hit", "miss"]


def test_an_emote_may_name_a_foe_whom_a_misread_roll_has_felled(host):
    host = begin(host(), foes=(3, "Ghoul", 2))
    host.chat("Max: Roll to attack Ghoul 1 | /me Ann heals Cid. | Ann 15/20")
    host.chat("/me Bob hacks at ghoul 1. | Bob 15/20 | Cid 2/20")
    host.take_all()
    assert (ghouls(host), host.row("Bob").whom) == ([0, 2, 2], "Ghoul 1")


def test_a_d100_that_the_host_reads_leaves_the_next_round_alone(host):
    host = begin(host())
    host.chat("Max: Roll to defend | Ann 15/20 | Bob 15/20 | Cid 15/20")
    host.chat("Max: Everyone roll a d100, under 30 and the curse takes you | Ann 55 | Bob 12 | Cid 80")
    host.chat("Max: Right, roll to attack! | Ann 18/20")
    assert [(row.total, row.result.verdict) for row in host.page.rolls.rows if row.state != "awaited"] == [(18, "hit")]


def test_a_silent_stranger_in_an_open_event_is_put_out_with_one_click(host):
    host = host(rules="host-d20")
    host.chat(" | ".join(f"=|Hchannel:RAID|h[Raid]|h {name}: ready" for name in ("Ann", "Bob")))
    host.chat("Max: Roll to defend | Ann 15/20 | Shopper 14/20 | Bob 15/20")
    assert (host.lit, host.unsure, host.page.head.take_all.isVisible()) == (
        {"Shopper": ["Put out?"]},
        {"Shopper"},
        False,
    )
    host.on_roll("Shopper", "Put out?")
    host.chat("Max: Roll to defend")
    assert awaited(host) == ["Ann", "Bob"]


@pytest.mark.parametrize(("said", "healed"), [("mends Ann's arm", 2), ("one for Ann, one for the troll", 1)])
def test_an_amount_can_be_shared_in_plain_words(host, said, healed):
    host = host(rules="conquest")
    host.chat(f"Max: !combat Troll | Ann 3/20 | Bob 15/20 | /me Bob {said}")
    host.take_all()
    assert (host.hp["Ann"], host.hp["Troll"]) == (7 + healed, 8 + healed)


def test_a_slow_player_who_rolls_twice_after_an_unsure_call_has_rolled_for_both_rounds(host):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.chat("Max: Roll to defend | Ann 15/20 | Bob 15/20 | Max: Can't wait for Cid. Attack rolls, go!")
    host.chat("Cid 4/20 | Ann 15/20 | /me Ann heals Cid. | Bob 2/20 | Cid 17/20")
    host.click("Yes")
    assert (host.hp["Cid"], host.row("Cid").total, host.lit) == (8, 17, {"Ann": ["Heal Cid?"]})
    host.chat("Max: Roll to attack or defend | Ann 15/20")
    assert host.row("Ann").emote == ""


def test_an_earlier_rounds_dc_is_one_edit_and_one_undo(host):
    host = begin(host())
    full, head = host.hp["Ann"], host.page.head
    host.chat("Max: Roll to defend, DC 10, 1 damage | Ann 12/20 | Bob 15/20 | Cid 9/20")
    host.chat(f"Max: {clipboard()} | Max: Roll to attack | Bob 2/20")
    host.pick(head.rounds, "1. Defend")
    host.enter(head.figures["dc"], 14)
    assert [full - host.hp[name] for name in ("Ann", "Bob", "Cid")] == [1, 0, 1]
    assert "14" in clipboard() and awaited(host) == ["Ann", "Cid"]
    host.click("Undo")
    assert (host.hp["Ann"], head.figures["dc"].value()) == (full, 10)


def test_a_round_under_check_is_a_sheet_too(host):
    host = begin(host(), "check")
    host.chat("Max: Roll to attack, DC 10 | /me Ann stabs ghoul 2. | Ann 12/20 | Bob 9/20 | Cid 20/20")
    host.take_all()
    shown = [(row.result.verdict, row.result.effects) for row in host.page.rolls.rows]
    assert shown == [("hit", "Ghoul 2 -1"), ("miss", ""), ("critical", "Ghoul 1 -2")]
    host.enter(host.page.head.figures["dc"], 9)
    assert ghouls(host) == [1, 3]


def test_a_slip_in_an_edit_loses_no_roll(host):
    host = begin(host(), foes=(1, "Ghoul", 4))
    host.chat("Max: Roll to attack, DC 15 | Ann 5/20 | Bob 5/20 | Cid 14/20 | Max: Roll to defend | Ann 2/20")
    host.pick(host.page.head.rounds, "1. Attack")
    host.enter(host.page.head.figures["dc"], 4)
    assert host.fight.over
    host.enter(host.page.head.figures["dc"], 14)
    assert (ghouls(host), host.hp["Ann"], awaited(host)) == ([2], 8, ["Bob", "Cid"])


def test_the_kind_and_who_is_called_can_be_changed(host):
    host = begin(host(), foes=(1, "Ghoul", 4))
    host.chat("Max: Roll to attack, DC 12 | Ann 3/20")
    host.pick(host.page.head.kind, "Defend")
    assert (host.hp["Ann"], host.page.head.figures["dc"].value()) == (8, 12)
    host.click("Everyone", "Ann")
    assert (host.hp["Ann"], awaited(host)) == (8, [])


def test_rolls_with_no_call_wait_under_a_blank_head(host):
    host = begin(host())
    host.chat("Ann 12/20 | Bob 1/20 | Cid 2/20 | Cid 19/20")
    assert (host.page.head.kind.currentText(), len(host.page.rolls.rows)) == ("", 4)
    host.enter(host.page.head.figures["dc"], 13)
    host.click("Defend")
    assert [host.hp[name] for name in ("Ann", "Bob", "Cid")] == [8, 6, 8]
    host.chat("Ann 3/20 | Bob 18/20")
    assert host.page.head.rounds.currentText() == "Next call"
    host.chat("Max: Roll to defend")
    assert host.lit == {"Ann": ["Count?"], "Bob": ["Count?"]}
    host.take_all()
    assert (host.hp["Ann"], awaited(host)) == (6, ["Cid"])


def test_an_emote_after_the_roll_goes_with_that_roll_and_no_other(host):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.command("set Bob hp=5")
    host.chat("Max: Roll to attack | Ann 15/20 | /me Ann kneels by Bob >> | /me Ann >> and mends his wounds.")
    assert (host.row("Ann").emote, host.lit) == ("kneels by Bob and mends his wounds.", {"Ann": ["Heal Bob?"]})
    host.take_all()
    assert (host.hp["Bob"], ghouls(host), host.lit) == (7, [20], {})
    host.chat("Max: Roll to defend | Ann 15/20")
    assert (host.row("Ann").emote, host.lit) == ("", {})


@pytest.mark.parametrize(("sheet", "lit"), [(0, {"Ann": ["+3?"]}), (1, {"Ann": ["+2?"]}), (3, {})])
def test_a_stated_modifier_is_added_only_as_far_as_the_sheet_lacks_it(host, sheet, lit):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.command(f"set Ann attack={sheet}")
    host.chat("Max: Roll to attack, DC 13 | Ann 10/20 | Ann: (( 10+3=13 ))")
    assert host.lit == lit
    if lit:
        host.take_all()
    assert (host.row("Ann").result.total, ghouls(host), host.lit) == (13, [18], {})


def test_one_click_aims_every_roll_and_one_paste_tells_them_all(host):
    host = begin(host(), foes=(3, "Ghoul", 2))
    host.command("set Bob hp=5")
    host.chat("Max: Roll to attack | /me Ann stabs ghoul 3. | Ann 15/20 | Bob 15/20 | /me Cid heals Bob. | Cid 15/20")
    assert host.lit == {"Ann": ["At Ghoul 3?"], "Bob": ["At Ghoul 1?"], "Cid": ["Heal Bob?"]}
    host.take_all()
    assert (ghouls(host), host.hp["Bob"], host.lit) == ([0, 2, 0], 7, {})
    assert all(f"{name} 15" in host.pasted for name in ("Ann", "Bob", "Cid"))


@pytest.mark.parametrize(("rules", "call"), [("host-d20", "attack"), ("check", "attack"), ("conquest", "combat")])
def test_a_roll_can_be_something_else_under_any_called_rules(host, rules, call):
    host = begin(host(), rules)
    host.command(call)
    host.chat("Ann 18/20 | Bob 10/20")
    host.on_roll("Ann", "Else…")
    host.answer("drops the chandelier", 3)
    assert (ghouls(host), awaited(host)) == ([1, 1], ["Cid"])
    host.chat("Cid 10/20")
    assert "drops the chandelier" in host.pasted


def test_only_a_rounds_own_actions_are_offered(host):
    host = begin(host())
    host.chat("Max: Roll to attack | Ann 15/20")
    (action,) = [offer for offer in host.page.rolls.buttons_of(host.row("Ann")) if offer.label == "Action"]
    assert [offer.label for offer in action.more()] == ["Attack", "Heal", "Guard", "Aid", "Stunt"]


def test_an_amount_is_shared_out_as_the_emote_says(host):
    host = begin(host(), "conquest", (1, "Troll", 20))
    for name in ("Bob", "Cid"):
        host.command(f"set {name} hp=4")
    host.chat(
        "Max: Combat rolls, everyone! | Ann 20/20 | /me Ann floods them with Light. (( 3 healing to Bob, 3 to Cid ))"
    )
    host.chat("Bob 16/20 | /me Bob (( 1 to the troll, 1 heal on Cid ))")
    assert host.lit == {"Ann": ["Bob +3, Cid +3?"], "Bob": ["Cid +1, Troll -1?"]}
    host.take_all()
    assert (host.hp, host.lit) == ({"Ann": 10, "Bob": 7, "Cid": 8, "Troll": 19}, {})


def test_rolls_that_came_before_any_fight_are_taken_in_one_click(host):
    host = host(rules="host-d20")
    host.chat(" | ".join(f"=|Hchannel:RAID|h[Raid]|h {name}: here | {name} 15/20" for name in ("Ann", "Bob")))
    host.chat("Cid 3/20 | Max: Roll perception, DC 12")
    assert host.lit == {"Ann": ["Bring in?"], "Bob": ["Bring in?"]}
    host.take_all()
    assert [(row.who, row.result.verdict) for row in host.page.rolls.rows] == [
        ("Ann", "hit"),
        ("Bob", "hit"),
        ("Cid", ""),
    ]


def test_several_of_a_kind_can_join_at_once(host):
    host = begin(host())
    host.menu_of("Ghoul 1", "Someone joins")
    host.answer("2 x Ghoul")
    assert list(host.hp)[3:] == ["Ghoul 1", "Ghoul 2", "Ghoul 3", "Ghoul 4"]


def test_a_player_is_their_character_by_any_of_their_names(host):
    host = host(roster='[characters."Sir Aldric"]\nplayer = "Aldrîc"\nhost-d20 = { attack = 3 }\n')
    host.chat("Aldrîc: hi | Sylvièl: hi")
    begin(host, foes=(1, "Ghoul", 20))
    assert list(host.hp) == ["Sir Aldric", "Ann", "Bob", "Cid", "Sylvièl", "Ghoul"]
    host.chat("Max: Roll to attack, DC 12 | Aldrîc 10/20")
    host.chat("Ann: (heal Sylviel) | Ann 15/20 | Bob: (heal Sir Aldric) | Bob 15/20")
    assert [host.row(who).whom for who in ("Aldrîc", "Ann", "Bob")] == ["Ghoul", "Sylvièl", "Sir Aldric"]
    assert host.row("Aldrîc").result.total == 13


def test_a_secret_dc_stays_secret_when_it_is_changed(host):
    host = ready(host(), replace(CRYPT, dc=13, secret_dcs=True))
    host.chat("Max: Roll to defend | Ann 15/20 | Bob 2/20")
    host.chat(f"Max: {clipboard()}")
    host.enter(host.page.head.figures["dc"], 17)
    assert host.hp["Ann"] == 8
    assert not any(dc in line for lines in host.pastes for line in lines for dc in ("13", "17"))


def test_take_all_leaves_an_emote_that_may_be_for_a_friend_or_at_a_foe(host):
    host = begin(host())
    host.chat("Max: Roll to attack | /me Ann sneaks past Bob to ghoul 2. | Ann 15/20")
    host.chat("/me Bob stabs ghoul 1. | Bob 15/20")
    host.take_all()
    assert ghouls(host) == [2, 4]
    host.on_roll("Ann", "At Ghoul 2?")
    assert ghouls(host) == [2, 2]


def test_a_heal_for_nobody_known_is_never_given_to_the_healer_or_a_foe(host):
    host = begin(host())
    host.command("set Bob hp=5")
    host.chat("Max: Roll to attack | /me Ann heals the knight. | Ann 15/20 | Bob 15/20")
    host.take_all()
    assert (host.lit, ghouls(host)) == ({"Ann": ["Heal whom?"]}, [2, 4])
    host.on_roll("Ann", "Heal whom?", "Heal Bob")
    assert (host.lit, host.hp["Bob"]) == ({}, 7)


@pytest.mark.parametrize(
    ("emote", "lit"),
    [
        ("heels Bob", ["Heal Bob?"]),
        ("prays over Bob", ["For Bob?"]),
        ("throws a potion to Bob", ["For Bob?"]),
        ("sneaks past Bob to ghoul 2", ["For Bob?", "At Ghoul 2?"]),
        ("hums a tune", None),
        ("shoves Bob out of the way", ["For Bob?"]),
        ("defends the door", None),
        ("stabs the other one", None),
        ("stabs ghoul 2", ["At Ghoul 2?"]),
    ],
)
def test_a_roll_is_marked_unless_its_emote_fits_its_ruling(host, emote, lit):
    host = begin(host(), foes=(2, "Ghoul", 20))
    host.chat("Max: Roll to attack | Ann: (Ghoul 1) | Ann 15/20 | Max: Next round, roll to attack")
    host.chat(f"/me Ann {emote}. | Ann 15/20 | /me Bob stabs {{rt8}}. | Bob 15/20 | Cid 2/20")
    assert (host.unsure, host.lit.get("Ann")) == ({"Ann"}, lit)


def test_a_defence_is_marked_only_if_its_emote_speaks_of_a_friend(host):
    host = begin(host())
    host.chat("Max: Roll to defend | /me Ann throws herself over Bob. | Ann 15/20 | /me Bob cowers. | Bob 15/20")
    assert (host.unsure, host.lit) == ({"Ann"}, {})


def test_a_blow_is_understood_under_rules_that_have_no_attack(host):
    host = begin(host(), "conquest", (1, "Troll", 20))
    host.chat("Max: Combat rolls! | /me Ann hacks at the troll. | Ann 15/20 | /me Bob mends things. | Bob 15/20")
    assert host.unsure == {"Bob"}


def test_a_hit_with_no_target_stays_on_the_sheet_until_it_has_one(host):
    host = begin(host())
    host.chat("Max: Roll to attack | Ann 15/20 | Bob 2/20 | Cid 2/20 | Max: Roll to defend | Ann 15/20")
    host.chat("Max: Roll to attack | Bob: (Ghoul 2) | Bob 15/20")
    assert (host.lit, host.unsure) == ({"Ann": ["At Ghoul 1?"]}, {"Ann"})
    assert "F6 takes the guesses." in hints_at(host.link.snapshot, host.daemon.pastes, {"accept_key": "F6"})
    host.daemon.press("accept_key")
    host.settle()
    assert (ghouls(host), host.lit, awaited(host)) == ([2, 2], {}, ["Ann", "Cid"])


def test_a_latecomer_to_the_last_round_can_be_brought_in_with_their_roll(host):
    host = begin(host(), foes=(1, "Ghoul", 2))
    host.command("set Bob hp=5")
    host.chat("Max: Roll to attack | Ann 2/20 | Bob 2/20 | =|Hchannel:RAID|h[Raid]|h Dot: here!")
    host.chat("Dot 15/20 | /me Dot heals Bob. | Cid 15/20")
    assert (host.fight.over, host.lit) == (True, {"Dot": ["Bring in?"]})
    host.take_all()
    assert (host.hp["Bob"], "Dot" in host.fight.winners) == (7, True)


def test_talk_is_offered_as_a_call_only_once_the_players_answer_it(host):
    host = begin(host())
    host.chat("Max: Roll to attack | Ann 2/20 | Bob 2/20 | Cid 2/20 | Max: Next will be a defence roll | Ann 3/20")
    assert not host.console.offered_call.isVisible()
    host.chat("Bob 3/20")
    host.click("Yes")
    assert (host.hp["Ann"], awaited(host)) == (8, ["Cid"])


def test_a_second_roll_waits_in_silence_while_the_first_lacks_a_target(host):
    host = begin(host())
    host.chat("Max: Ann, roll to attack and then defend | /me Ann twirls. | Ann 15/20 | Ann 3/20")
    assert "count" not in host.pasted
    host.take_all()
    assert (ghouls(host), host.hp["Ann"], host.unsure) == ([2, 4], 8, {"Ann"})


def test_the_head_can_ask_for_a_second_kind_of_roll(host):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.chat("Max: Roll to attack | Ann 15/20 | Ann 2/20")
    host.click("×1", "And then defend")
    host.take_all()
    assert (ghouls(host), host.hp["Ann"], awaited(host)) == ([18], 8, ["Bob", "Cid"])


@pytest.mark.parametrize(("rules", "dc"), [("check", 11), ("harder", 14)])
def test_the_head_shows_the_usual_dc_of_a_check(host, home, rules, dc):
    (home / "rules").mkdir()
    (home / "rules" / "harder.toml").write_text('extends = "check"\n[rules]\nsuccess = 14', "utf-8")
    host = host(rules=rules)
    host.chat("Max: !defend | Ann 12/20")
    assert host.page.head.figures["dc"].value() == dc


@pytest.mark.parametrize(
    "emote",
    [
        "throws a potion to Bob.",
        "throws a potion.",
        "sings, and Bo's cuts close.",
        "does not attack.",
        "fires a flare.",
    ],
)
@pytest.mark.parametrize("last_hp", [20, 2], ids=["with a foe standing", "with no foe left"])
def test_an_emote_that_is_no_blow_is_unsure_though_it_has_a_word_for_one(host, emote, last_hp):
    host = begin(host(), foes=(1, "Ghoul", last_hp))
    host.on_fighter("Bob", "\N{MINUS SIGN}")
    host.chat(f"Max: Roll to attack | Cid 15/20 | /me Ann {emote} | Ann 15/20 | Bob 2/20")
    assert host.unsure == {"Ann"}


@pytest.mark.parametrize("emote", ["swings her heavy axe.", "stabs the creature in the throat!", "lashes out."])
def test_a_plain_blow_at_the_only_foe_is_not_marked(host, emote):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.chat(f"Max: Roll to attack | /me Ann {emote} | Ann 15/20")
    assert (host.unsure, ghouls(host)) == (set(), [18])


def test_a_slow_players_roll_can_be_counted_in_the_round_that_was_closed(host):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.chat("Max: Roll to attack | Ann 15/20")
    host.click("Go on")
    host.chat(f"Max: {clipboard()} | Bob 20/20")
    assert host.row("Bob").reason == "Bob rolled 20 when no roll was asked of them. It doesn't count."
    host.on_roll("Bob", "Count")
    assert ghouls(host) == [14] and "Bob" in clipboard() and "14/20" in clipboard()
    host.chat("Cid 12/20")
    host.on_roll("Cid", "Count")
    assert (ghouls(host), awaited(host), len(host.fight.rounds)) == ([12], [], 1)
    host.click("Undo")
    assert (ghouls(host), awaited(host)) == ([14], [])


def test_a_line_tells_of_each_correction_that_was_not_pasted(host):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.chat("Max: Roll to attack | Ann 15/20 | Bob 12/20 | Cid 3/20")
    host.chat(f"Max: {clipboard()}")
    host.on_roll("Ann", "Void")
    host.on_roll("Bob", "Void")
    assert "Ann's 15 is void" in clipboard() and "Bob's 12 is void" in clipboard()
    host.click("Undo")
    assert "Ann's 15 is void" in clipboard() and "Bob's 12" not in clipboard()


def test_a_changed_dc_has_the_round_told_again(host):
    host = begin(host(), foes=(1, "Ghoul", 20))
    host.chat("Max: Roll to attack, DC 13 | Ann 12/20 | Bob 15/20 | Cid 3/20")
    host.chat(f"Max: {clipboard()}")
    host.enter(host.page.head.figures["dc"], 12)
    assert "Ann 12, Bob 15: Ghoul -2 each." in clipboard() and clipboard().count("16/20") == 1
