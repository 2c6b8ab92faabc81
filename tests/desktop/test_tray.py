"""These tests work the tray's menu by its words, with a real log and a real session."""

import tomllib
from concurrent.futures import Future

import pytest
from PySide6.QtGui import QGuiApplication

from companion.desktop.hotkey import unfit
from companion.desktop.link import FAULT
from companion.desktop.tray import outline
from companion.store import catalogue, rulesets
from companion.store.settings import HOTKEYS
from tests.program import append

DUEL = ("Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")


def clipboard():
    return QGuiApplication.clipboard().text()


def texts(menu):
    return [item.text for item in menu.for_pystray()]


@pytest.fixture
def choose(until):
    def choose(daemon, first, *further):
        until(lambda: any(text.startswith(first) for text in texts(daemon.menu)))
        items = daemon.menu.for_pystray()
        for words in (first, *further):
            item = next(item for item in items if item.text.startswith(words))
            items = item.submenu
        item(None)

    return choose


def fights(daemon):
    return daemon.link.snapshot.table.fights


def test_every_hotkey_does_something(start):
    daemon = start()
    for setting in HOTKEYS:
        daemon.press(setting)
    assert daemon.hides_overlay and daemon.console.isVisible()


def test_the_tray_is_given_a_new_menu_only_when_a_line_would_show_or_do_something_else(start, play):
    play(daemon := start(me="Ann"), "Ann says: !fight me vs Bob")
    first = outline(daemon.menu.offers())
    assert outline(daemon.menu.offers()) == first
    play(daemon, "Ann says: !end", "Ann says: !fight me vs Bob")
    yields = [next(line for line in menu if line[0] == "I yield") for menu in (first, outline(daemon.menu.offers()))]
    assert yields[0] != yields[1]


def test_keys_that_other_programs_or_the_keyboard_need_are_no_hotkeys():
    def is_refused(keys, system="win32"):
        *held, key = keys.split("+")
        return bool(unfit(set(held), key, system))

    assert all(
        map(is_refused, ["ctrl+v", "ctrl+c", "ctrl+shift+v", "alt+f4", "ctrl+alt+q", "shift+a", "hyper+f1", "f25"])
    )
    assert not any(map(is_refused, ["f4", "ctrl+shift+f9", "ctrl+alt+f9", "alt+v", "ctrl+1"]))
    assert not is_refused("ctrl+alt+q", "linux")


def test_a_duel_is_accepted_and_the_other_side_yields(start, play, choose, until):
    play(daemon := start(me="Ann"), *DUEL)
    assert fights(daemon)[0].unconfirmed
    choose(daemon, "Accept the duel with Bob")
    until(lambda: not fights(daemon)[0].unconfirmed)
    assert "Not a fight" not in texts(daemon.menu)
    choose(daemon, "Bob yields")
    until(lambda: fights(daemon)[0].winners == ("Ann",))
    assert "Ann wins" in clipboard()


def test_not_a_fight_takes_the_ruling_off_the_clipboard(start, play, until):
    QGuiApplication.clipboard().setText("my emote")
    play(daemon := start(me="Ann"), *DUEL)
    assert "Ann 94" in clipboard()
    daemon.press("not_a_fight_key")
    until(lambda: not fights(daemon))
    daemon.press("next_key")
    assert clipboard() == "my emote"


def test_the_hotkey_steps_to_the_next_opponent(start, play, until):
    play(daemon := start(me="Ann"), "Ann lunges at Bob.", *DUEL, "Cid rolls 7 (1-100)")
    assert ("Ann 94 vs Bob 41" in clipboard(), "My opponent is Cid" in texts(daemon.menu)) == (True, True)
    daemon.press("duel_key")
    until(lambda: "Ann 94 vs Cid 7" in clipboard())


def test_someone_who_has_only_spoken_can_be_duelled(start, play, choose, until):
    play(daemon := start(me="Ann"), "Bob says: Draw!")
    choose(daemon, "Duel", "Bob")
    until(lambda: fights(daemon))
    play(daemon, "Cid rolls 7 (1-100)", *DUEL)
    assert "Ann 94 vs Bob 41" in clipboard()


def test_a_hotkey_with_no_duel_changes_nothing(start, play, until):
    play(daemon := start(me="Ann"), "Cid says: !fight Cid vs Dee", "Cid rolls 7 (1-100)")
    for setting in ("accept_key", "not_a_fight_key", "yield_key"):
        daemon.press(setting)
    play(daemon, "Dee rolls 50 (1-100)")
    assert [(fight.state, fight.round) for fight in fights(daemon)] == [("running", 2)]


def test_with_four_matches_the_hotkey_gives_each_its_newest_ruling(start, play):
    pairs = [("Ann", "Bob"), ("Cid", "Dee"), ("Eve", "Fay"), ("Gus", "Hal")]
    play(daemon := start(me="Max"), *(f"Max says: !fight {one} vs {other}" for one, other in pairs))
    for total in (60, 70):
        for one, other in pairs:
            play(daemon, f"{one} rolls {total} (1-100)", f"{other} rolls 20 (1-100)")
    offered = []
    for _ in range(5):
        daemon.press("next_key")
        offered.append(" ".join(clipboard().partition("HP:")[0].split(" vs ")[-2].split()[-2:]))
    assert offered == ["Eve 70", "Cid 70", "Ann 70", "Gus 70", "Eve 70"]


def test_a_ruling_does_not_wait_for_an_emote_that_has_been_sent(start, play, until):
    play(daemon := start(me="Ann"), "Ann says: !fight me vs Bob")
    QGuiApplication.clipboard().setText("/e swings her axe in a wide arc.")
    play(daemon, *DUEL)
    assert clipboard().startswith("/e swings")
    play(daemon, "Ann swings her axe in a wide arc.")
    until(lambda: "Ann 94" in clipboard())
    assert daemon.pastes.drafts[-1].text.startswith("/e swings")


def test_the_rules_are_grouped_and_the_invitation_follows_them(start, play, choose, until, home):
    play(daemon := start(), "Ann says: hello")
    group = next(
        group for group in catalogue.grouped(rulesets.Rulesets()) for entry in group.entries if entry.name == "duel"
    )
    entry = next(entry for entry in group.entries if entry.name == "duel")
    choose(daemon, "Rules: hits", group.title, entry.title)
    choose(daemon, "Rules: duel", group.title, entry.title)
    assert tomllib.loads((home / "settings.toml").read_text("utf-8"))["rules"] == "duel"
    choose(daemon, "Copy an invitation")
    until(lambda: "duel" in clipboard())


def test_a_late_block_gives_the_right_state_in_one_line_and_says_why(start, log, until):
    daemon, copies = start("Ann says: hello"), []
    append(log, "Ann says: !fight Ann vs Bob")
    until(lambda: fights(daemon))
    QGuiApplication.clipboard().dataChanged.connect(lambda: copies.append(clipboard()))
    ties = ["Ann rolls 50 (1-100)", "Bob rolls 50 (1-100)", *["Cid says: " + "la " * 60] * 30] * 8
    append(log, *ties, *DUEL)
    until(lambda: "last line is 0 min old" in " ".join(texts(daemon.menu)))
    assert [copy.endswith("1/3 left. HP: Ann 3/3 vs Bob 1/3. Ann, Bob: /roll))") for copy in copies] == [True]
    append(log, "Cid says: on time")
    until(lambda: "last line is" not in " ".join(texts(daemon.menu)))


def test_a_choice_that_cannot_be_saved_still_counts_and_says_so(start, home, monkeypatch, until):
    link, answers = start().link, []
    until(lambda: any(home.glob("backups/*.sqlite")))  # The first backup is made in the background.
    (home / "blocked").touch()
    monkeypatch.setenv("ROLLREF_HOME", str(home / "blocked" / "rollref"))
    link.change(answers.append, rules="duel")
    until(lambda: link.snapshot.terms.rules == "duel")
    assert "could not be saved" in answers[0]


def test_a_duel_that_was_a_group_roll_leaves_no_ruling_on_the_clipboard(start, play):
    QGuiApplication.clipboard().clear()
    play(daemon := start(), *DUEL)
    assert "Ann 94" in clipboard()
    play(daemon, "Cid rolls 5 (1-100)")
    assert not clipboard()
    assert "Copy the roll board" in texts(daemon.menu)


def test_a_fault_goes_to_a_file_and_the_tray_and_the_daemon_goes_on(start, log, home, monkeypatch, until, caplog):
    told = []
    monkeypatch.setattr("companion.desktop.tray.QtTray.tell", lambda _, text: told.append(text))
    monkeypatch.setattr("companion.referee.commands.registry.obey", lambda *_: 1 / 0)
    start()
    append(log, *DUEL, "Ann says: !attack Bob", *DUEL)
    until(lambda: told and "Ann wins!" in clipboard())
    assert "line 3" in told[0] and "ZeroDivisionError" in (home / "errors.log").read_text("utf-8")
    caplog.clear()


def test_a_dialog_is_answered_even_when_its_work_fails_unexpectedly(start, until):
    work, answers = Future(), []
    start().link.when_done(work, answers.append, answers.append)
    work.set_exception(ZeroDivisionError())
    until(lambda: answers)
    assert answers == [FAULT]
