"""A host runs fights from the console's own widgets."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from companion.desktop.console.asking import Asking
from companion.desktop.console.fight import menus
from companion.desktop.console.markers import initials
from companion.desktop.console.window import PAGES
from companion.referee.state import actions
from tests import autoplay
from tests.desktop.host import clipboard
from tests.program import run

MINUS = "\N{MINUS SIGN}"


def test_a_fight_is_started_from_recent_speakers_with_an_npc(host):
    host = host()
    host.chat("=Spy whispers: hi")
    host.click("Start", "A fight between any sides")
    dialog = host.dialog
    listed = [dialog.people.topLevelItem(n).text(0) for n in range(dialog.people.topLevelItemCount())]
    assert listed == ["Cid", "Bob", "Ann"]
    host.click("Start")
    assert "two sides" in dialog.problem.text()
    dialog.people.choose("Ann", "Bob")
    host.click("Side 1")
    host.type(dialog.npc, "Troll")
    host.click("Start")
    assert clipboard().startswith("((Ref: Bob, Ann vs Troll.")
    assert host.page.standing.waiting.text() == "► Your next roll is for Troll (vs Bob): /roll"
    host.chat("Bob 80 | Max 20")
    assert host.hp["Troll"] == 2


def test_each_correction_reaches_an_audit_here_and_elsewhere(host, log, tmp_path, monkeypatch):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Ann 95 | Bob 20")
    host.click("Undo")
    assert host.hp == {"Ann": 3, "Bob": 3}
    host.chat("Ann 50")
    host.menu_of("Ann", "Void their last roll")
    host.menu_of("Ann", "Enter a roll")
    host.answer(60)
    host.chat("Bob 30")
    host.menu_of("Ann", "Set HP")
    host.answer(9)
    assert host.dialog.problem.text() == "✗ Hp must be from 0 to 3."
    host.answer(1)
    host.menu_of("Ann", "Someone joins")
    host.answer("Cid")
    host.menu_of("Cid", "Skip")
    host.click("End", "Close it")
    host.click("Resume")
    assert (host.hp, host.fight.over) == ({"Ann": 1, "Bob": 2, "Cid": 3}, False)
    here = json.loads(run("audit", log, "--rules", "hits", "--format", "json").stdout)
    assert [finding["kind"] for finding in here["findings"]] == ["override"] * 8
    assert {name: fighter["hp"] for name, fighter in here["fights"][0]["fighters"].items()} == host.hp
    menus.export(host.page, tmp_path / "actions.json")
    host.until(lambda: "Saved actions.json" in host.message)
    monkeypatch.setenv("ROLLREF_HOME", str(tmp_path / "elsewhere"))
    elsewhere = run("audit", log, "--rules", "hits", "--format", "json", "--journal", tmp_path / "actions.json")
    assert [each["text"] for each in json.loads(elsewhere.stdout)["findings"]] == [f["text"] for f in here["findings"]]


@pytest.mark.parametrize("rules", list(autoplay.SHEETS))
def test_the_hosts_moves_work_under_every_ruleset(host, rules):
    host = host(autoplay.roster(rules))
    host.command(f"fight {rules} Ann, Cid vs Bob")
    if host.fight is None:
        host.command(f"fight {rules} Ann vs Bob")
    before = host.hp
    host.select("Ann", "Bob")
    host.click("Status")
    host.answer("Blessed", 2, 3)
    assert [status.name for status in host.fighter("Bob").statuses] == ["Blessed"]
    host.menu_of("Bob", "Clear Blessed")
    assert (len(host.fighter("Ann").statuses), len(host.fighter("Bob").statuses)) == (1, 0)
    if before["Ann"] > 1:
        host.click("Damage")
        host.on_fighter("Bob", "+")
        assert host.hp == before | {"Ann": before["Ann"] - 1}
    host.click("End", "They yield")
    assert "Ann" in host.fight.winners


def test_a_refused_roll_and_a_strangers_roll_are_counted(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Ann 20 | /me Ann tries again | Ann 80 | Cid 50")
    rows = host.page.rolls.rows
    assert [(roll.state, roll.emote) for roll in rows[1:]] == [("refused", "tries again"), ("free", "hi")]
    host.on_roll("Ann", "Use instead")
    host.on_roll("Cid", "Count for", "Bob")
    assert host.hp == {"Ann": 3, "Bob": 2}
    assert [roll.state for roll in host.page.rolls.rows] == ["voided", "counted", "counted"]


def test_the_console_rolls_for_an_npc_and_says_so(host):
    host = host()
    host.chat("Max: !as Orc | Max: !fight Ann, Bob vs Orc")
    host.on_fighter("Orc", "Roll")
    assert [(roll.who, roll.by_console) for roll in host.page.rolls.rows] == [("Orc", True)] * 2
    host.chat("Ann 50 | Bob 50")
    assert clipboard().startswith("((Ref: The console rolled for Orc.")


def test_a_double_click_deals_damage_twice_but_voids_only_once(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Ann 50")
    for listing, label in ((host.page.tracker, MINUS), (host.page.rolls, "Void")):
        spot = next(spot for spot, offer in listing.buttons_on(0) if offer.label == label).center().toPoint()
        host.click_at(listing.viewport(), spot)
        QTest.mouseDClick(listing.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        host.settle()
    assert (host.hp["Ann"], host.page.rolls.rows[0].state) == (1, "voided")


def test_fighters_with_like_names_have_different_tokens(host):
    host = host()
    host.command("fight Ann, Andy, Anna vs Orc 1, Ogre 1, X")
    assert list(initials(host.fight.fighters).values()) == ["An", "Ad", "Aa", "O1", "Og", "X"]


def test_a_request_is_allowed_or_denied_and_nothing_jumps(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob")
    places = [each.geometry() for each in (host.page.tracker, host.page.lists, host.page.standing)]
    host.chat("Cid: !join Ann")
    host.command("nonsense")
    assert "Cid asks for !join Ann" in host.page.standing.waiting.text() and "nonsense" in host.message
    assert places == [each.geometry() for each in (host.page.tracker, host.page.lists, host.page.standing)]
    host.click("Deny")
    host.chat("Dan: !join Bob")
    host.click("Allow")
    assert list(host.hp) == ["Ann", "Bob", "Dan"]


def test_an_opponent_is_swapped(host):
    host = host(me="Ann")
    host.chat("Bob 20 | Ann 80 | +30 | Cid 95")
    host.click("More", "I am duelling")
    host.answer("Cid")
    assert host.hp == {"Ann": 1, "Cid": 3}


def test_rulings_are_listed_once_with_their_lines_and_are_copied(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Ann 5/20 | Ann 95 | Bob 20")
    rulings = host.page.rulings
    host.page.lists.setCurrentWidget(rulings)
    host.settle()
    host.on_fighter("Ann", MINUS)
    assert [(row.kind, row.event.quote[20:]) for row in rulings.rows] == [
        ("wrong die", "Ann rolls 5 (1-20)"),
        ("ruling", "Bob rolls 20 (1-100)"),
        ("ruling", ""),
    ]
    host.press_on(rulings, 1, "Copy")
    assert clipboard().startswith("((Ref: Ann 95 vs Bob 20.")


def test_an_invitation_names_the_roll_command(host):
    host(rules="deathroll").click("More", "Copy an invitation")
    assert "To begin, type /roll 1000" in clipboard()


def test_the_players_addon_is_saved_from_the_menu(host, until, monkeypatch, tmp_path):
    monkeypatch.setattr("companion.desktop.choosers.to_save", lambda _, name: tmp_path / name)
    host = host()
    host.click("More", "Save the players' addon")
    until(lambda: "Saved rollref-addon.zip" in host.message)
    assert b"rollref/words.lua" in (tmp_path / "rollref-addon.zip").read_bytes()


def test_a_click_on_the_map_moves_and_aims(host):
    host = host(autoplay.roster("d20grid"))
    host.chat("Max: !fight d20grid Ann vs Bob map=canyon | Ann 15/20 | Bob 3/20")
    board = host.page.map.board

    def click(spot):
        host.click_at(board, board.area(spot).center().toPoint())

    click((1, 1))  # This is a rock.
    assert host.fighter("Ann").effects[0] == "A1"
    click((0, 1))
    assert host.fight.ruling.startswith("Ann moves")
    host.pick(host.page.map.doing, "Fire Y")
    assert len(board.choices[0, 2].touches) == 5
    click((0, 2))
    host.chat("Ann 15/20 | Bob 2/20")
    assert host.hp["Bob"] == 41


def test_two_units_on_blocked_squares_are_moved_off_them(host):
    host = host(autoplay.roster("d20grid"))
    host.command("sheet d20grid Ann at=B2")
    host.command("sheet d20grid Bob at=C2")
    host.command("fight d20grid Ann vs Bob map=canyon")
    for name, square in {"Ann": "A1", "Bob": "H6"}.items():
        host.menu_of(name, "Set HP")
        host.answer(f"at={square}")
    assert set(host.fight.map.units) == {(0, 0), (7, 5)}


def test_an_open_event_is_called_and_its_npc_is_given_hp(host):
    host = host()
    host.click("Start", "An open event under check")
    host.chat("Ann 15/20")
    host.click("Defend")
    host.enter(host.page.head.figures["dc"], 15)
    host.chat("Ann 14/20")
    host.click("Attack", "A new NPC")
    host.answer("Dragon")
    host.command("set Dragon hp=20")
    host.chat("Ann 20/20")
    assert host.hp == {"Ann": 4, "Dragon": 18}


def test_a_roll_board_is_ranked_again(host):
    host = host(rules="highest")
    host.chat("Bob 30/50 | Cid 10/50")
    host.click("More", "What wins this board", "The lowest")
    assert clipboard() == "((Ref: Lowest of 2 on 1-50: Cid wins with 10! Then Bob 30.))"


def test_a_bracket_is_drawn_and_played(host):
    host = host(rules="deathroll")
    page = host.turn_to("Bracket")
    host.enter(page.names, "Ann, Bob, Cid")
    host.click("Start the next match")
    host.chat("Bob 1/10")
    (final,) = page.tree.bracket.rounds[1]
    assert (final.one, final.other) == ("Ann", "Cid")
    host.click("Advance", "Ann")
    assert clipboard() == "((Ref: Ann wins the bracket!))"


def test_a_correction_is_made_by_keyboard(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Ann 95 | Bob 20")
    rolls = host.page.rolls
    host.console.activateWindow()
    rolls.setFocus(Qt.FocusReason.TabFocusReason)
    host.until(rolls.hasFocus)
    QTest.keyClick(rolls, Qt.Key.Key_Return)
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    host.settle()
    assert (host.hp["Bob"], rolls.rows[-1].state) == (3, "voided")


def test_selection_typing_and_scrolling_survive_new_rolls(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | " + "Ann 50 | Bob 50 | " * 100)
    rolls, bar = host.page.rolls, host.page.rolls.verticalScrollBar()
    host.until(lambda: bar.value() == bar.maximum() > 0)
    host.select("Bob")
    host.type(host.page.typed, "set Ann")
    bar.triggerAction(bar.SliderAction.SliderPageStepSub)
    top = rolls.rows[bar.value()]
    host.chat("Ann 50 | Bob 50 | Ann 50")
    assert (len(rolls.rows), rolls.rows[bar.value()]) == (200, top)
    assert ([each.name for each in host.page.tracker.chosen()], host.page.typed.text()) == (["Bob"], "set Ann")


def test_the_view_moves_to_a_new_fight_only_when_the_last_is_over(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob")
    host.chat("Max: !fight Cid vs Dan")
    assert host.page.title.text() == "Ann vs Bob"
    host.chat("Ann 95 | Bob 20 | Ann 95 | Bob 20 | Max: !fight Eve vs Fay")
    assert host.page.title.text() == "Eve vs Fay"


def test_no_label_or_tip_reads_markup_from_the_log(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Bob 50")
    host.page.title.setText("<b>Bob</b>")
    assert "&lt;b&gt;Bob" in host.page.title.toolTip()
    host.menu_of("Bob", "Set HP")
    named = [label for label in host.console.findChildren(QLabel) if "Bob" in label.text()]
    assert named and {label.textFormat() for label in named} == {Qt.TextFormat.PlainText}


def test_every_page_fits_a_small_screen(host):
    """At 150%, 1366x768 leaves 910x435 below the title bar and above the task bar."""
    host = host()
    host.prepare("The crypt", "host-d20", (4, "Ghoul", 2), (1, "Warden", 9))
    host.click("Tick everyone about")
    host.click("Start")
    host.chat("Dan: !join Ann")
    for title in PAGES:
        host.turn_to(title)
        least = host.console.minimumSizeHint()
        assert least.width() <= 910 and least.height() <= 435, title


def test_a_dialog_of_several_actions_is_answered_when_one_meets_a_fault(host, monkeypatch, caplog):
    host = host()
    monkeypatch.setattr("companion.engine.session.AFTER_A_FAULT", 0)
    monkeypatch.setattr("companion.engine.live.Live.act", lambda *_: 1 / 0)
    dialog = Asking(host.page, "Rest twice?", {}, lambda: [actions.Rest(), actions.Rest()])
    host.click("OK")
    assert "met a fault" in dialog.problem.text()
    caplog.clear()
