"""A host is asked about an unsure call, keeps secrets, and works by hotkey."""

import pytest
from msgspec.structs import replace

from companion.desktop.console.encounters.party import players_about
from companion.desktop.console.encounters.prepared import Prepared
from companion.desktop.sharing.button import picture_of
from companion.desktop.sharing.scoreboard import Scoreboard
from companion.store.encounters import Check, Foes, Scene, Twist
from tests.desktop.test_console_scenes import go_on, ready

LAIR = Scene(id="lair", name="The lair", rules="host-d20", foes=(Foes(name="Lich", hp=9, marker="skull"),))


def awaited(host):
    return [each.name for each in host.fight.fighters if each.awaited]


def press(host, setting):
    host.daemon.press(setting)
    host.settle()


def test_the_opening_line_gives_the_markers_and_no_word_for_the_host(host):
    sides = "Ann 10/10, Bob 10/10 vs Lich 9/9 (skull)"
    assert ready(host(), LAIR).pasted == f"((Ref: Ann, Bob vs Lich (skull). HP: {sides}.))"


def test_an_unsure_call_is_offered_and_changes_nothing_until_it_is_taken(host):
    host = ready(host(), LAIR)
    bar = host.console.offered_call
    host.chat("Max: Roll to defend, DC 15, and add 2 for the blessing")
    assert bar.question.text() == "► Was that a call: defend, dc 15? I could not place 2." and not awaited(host)
    host.click("No")
    assert not bar.isVisible() and not awaited(host)
    host.chat("Max: Everyone roll! 15 or more")
    host.click("Call a new round", "Defend")
    host.chat("Ann 14/20 | Bob 15/20")
    assert not bar.isVisible() and (host.hp["Ann"], host.hp["Bob"]) == (8, 10)


def test_a_dc_that_is_said_after_the_rolls_is_offered_as_a_change(host):
    host = ready(host(), LAIR)
    host.chat("Max: Roll to defend, DC 12 | Ann 14/20")
    assert host.fight.open_call == "Defend, dc 12, damage 2."
    host.chat("Bob 16/20 | Max: Actually, make it DC 15")
    assert host.console.offered_call.question.text() == "► Change the last call: defend, dc 15?"
    press(host, "accept_key")
    assert (host.hp["Ann"], host.hp["Bob"], host.fight.offered_call) == (8, 10, None)


@pytest.mark.parametrize(
    ("follow_up", "offered", "hp"),
    [
        ("*15", "defend, dc 15", (8, 8, 9)),
        ("15*", "defend, dc 15", (8, 8, 9)),
        ("(( Oops, my bad, that should have been 15 not 12 ))", "defend, dc 15", (8, 8, 9)),
        ("sorry, 4 damage", "defend, damage 4", (10, 6, 9)),
        ("just Ann", "defend, Ann", (10, 10, 9)),
        ("I meant attack", "attack", (10, 10, 7)),
        ("Sorry, attack rolls, not defence", "attack", (10, 10, 7)),
        ("oops, roll to attack", "attack", (10, 10, 7)),
    ],
)
def test_a_short_line_that_takes_back_a_part_of_the_call_is_offered_as_a_change(host, follow_up, offered, hp):
    host = ready(host(), LAIR)
    host.chat(f"Max: Roll to defend, DC 12 | Ann 14/20 | Bob 6/20 | Max: {follow_up}")
    assert host.console.offered_call.question.text() == f"► Change the last call: {offered}?"
    press(host, "accept_key")
    assert (host.hp["Ann"], host.hp["Bob"], host.hp["Lich"]) == hp


@pytest.mark.parametrize(
    "talk", ["Sorry, Bob", "*dodges a blow*", "oops", "sorry, 5 minutes", "only Ann?", "oops, def"]
)
def test_other_short_lines_change_no_call(host, talk):
    host = ready(host(), LAIR)
    host.chat(f"Max: Roll to defend, DC 12 | Ann 14/20 | Max: {talk}")
    assert not host.console.offered_call.isVisible() and awaited(host) == ["Bob"]


def test_keys_take_an_offered_call_close_the_round_and_go_on(host):
    host = ready(host(), replace(LAIR, twists=(Twist(boss="Lich", at_hp=7, figures="dc=18"),)))
    press(host, "go_on_key")  # The phase is not due yet.
    host.chat("Max: Everyone - 1-20")
    press(host, "accept_key")
    host.chat("Ann 12/20")
    assert awaited(host) == ["Bob"]
    press(host, "go_on_key")
    assert not awaited(host) and "Lich 7/9" in host.pasted
    press(host, "go_on_key")
    host.chat("Max: Roll to attack | Ann 17/20 | Bob 18/20")
    assert host.hp["Lich"] == 5


def test_no_paste_or_picture_gives_away_a_secret(host):
    lich = Foes(name="Lich", hp=77, secret=True)
    twist = Twist(boss="Lich", at_hp=75, figures="hp=33")
    host = ready(host(), replace(LAIR, check=Check(dc=19), foes=(lich,), twists=(twist,), dc=13, secret_dcs=True))
    host.chat("Ann 18/20 | Bob 2/20")
    said = [host.fight.ruling]
    go_on(host)
    host.chat("Max: Roll to attack | Ann 12/20 | Bob 14/20")
    said += [host.fight.ruling, *host.fight.status_lines]
    assert host.fighter("Lich").health == "75/77" and "Lich takes 2, hurt." in host.fight.ruling
    go_on(host)
    assert "Lich bloodied" in host.pasted
    pictures = []
    for amount in (1, 9):
        host.command(f"set Lich hp-={amount}")
        board = Scoreboard()
        board.draw(host.fight)
        pictures.append(picture_of(board))
    assert host.hp["Lich"] == 23 and pictures[0] == pictures[1]
    told = " ".join([*said, *(line for lines in host.pastes for line in lines)])
    assert not [secret for secret in ("19", "13", "77", "75", "33", "32", "23") if secret in told]
    host.chat("Max: Roll to defend, DC 16")
    assert "dc 16" in host.pasted


def test_the_party_list_offers_no_city_guard(host):
    host = host()
    host.chat("=|Hchannel:RAID|h[Raid]|h Ann-Realm: ready | =Stormwind City Guard says: Move along. | Cid 5/6")
    assert sorted(players_about(host.link.snapshot.table)) == ["Ann", "Cid"]


def test_ticking_everyone_about_leaves_out_strangers_who_only_rolled(host):
    host = host()
    host.chat("=|Hchannel:RAID|h[Raid]|h Ann-Realm: ready | Cid 5/6")
    host.turn_to("Scenes")
    host.click("Tick everyone about")
    assert Prepared.of(host.link).party_of(None).members == ("Ann",)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("Bob, you're safe behind the pillar. Everyone else roll to dodge, 13+", "defend, Ann, dc 13"),
        ("The Lich rises from her tomb. Everyone - 1-20", "attack, Lich"),
    ],
)
def test_what_is_offered_is_what_the_host_most_likely_meant(host, line, offered):
    host = ready(host(), LAIR)
    host.chat(f"Max: {line}")
    assert host.console.offered_call.question.text() == f"► Was that a call: {offered}?"
