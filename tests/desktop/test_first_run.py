import tomllib

import pytest
from PySide6.QtGui import QGuiApplication

from companion.desktop import welcome
from tests.program import append


@pytest.fixture
def game(user):
    log = user / ".wine/drive_c/Program Files/World of Warcraft/_retail_/Logs/WoWChatLog.txt"
    log.parent.mkdir(parents=True)
    return log


@pytest.fixture
def opened(until):
    def opened(daemon):
        """Opens the window, and waits until the session has had all that it asks at first."""
        daemon.welcome()
        until(lambda: daemon.link.snapshot.ready)
        daemon.link.session.submit(bool).result(timeout=20)
        return daemon.first_run

    return opened


def saved(home):
    path = home / "settings.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}


def clipboard():
    return QGuiApplication.clipboard().text()


def test_from_a_found_game_to_a_roll_that_fills_in_the_name(until, start, opened, game, home):
    append(game, "Ann says: hello", "Bob says: well met")
    window = opened(start(log=""))
    until(lambda: window.games.currentText().startswith("World of Warcraft"))
    assert "/chatlog" in window.turn_on.text()
    assert window.verdict.text() == "► Type /roll in the game now."
    append(game, "Ann rolls 57 (1-100)")
    until(lambda: window.verdict.text() == "✓ It works: Ann rolled 57 (1-100).")
    assert window.me.currentText() == "Ann"
    window.addon.click()
    until(lambda: "is installed" in window.installed.text())
    assert (game.parents[1] / "Interface/AddOns/rollref").is_dir()
    until(lambda: saved(home).get("me") == "Ann")
    append(game, "Bob rolls 41 (1-100)", "Ann rolls 94 (1-100)")  # The window is still open.
    until(lambda: "Bob 41 vs Ann 94" in clipboard())


def test_the_test_roll_may_be_the_first_line_of_the_log(until, start, opened, play):
    window = opened(daemon := start())
    play(daemon, "Ann rolls 57 (1-100)")
    window.accept()
    play(daemon, "Bob rolls 41 (1-100)", "Ann rolls 94 (1-100)")
    assert "Bob 41 vs Ann 94" in clipboard()


def test_a_stranger_who_rolls_first_is_put_right(until, start, opened, play, home):
    window = opened(daemon := start("Ann says: hello"))
    play(daemon, "Cid rolls 3 (1-100)")
    play(daemon, "Ann rolls 57 (1-100)")
    window.me.setCurrentText("Ann")
    window.me.lineEdit().editingFinished.emit()
    until(lambda: "Ann rolled 57" in window.verdict.text())
    window.accept()
    play(daemon, "Bob rolls 41 (1-100)", "Ann rolls 94 (1-100)")
    assert ("Bob 41 vs Ann 94" in clipboard(), saved(home)["me"]) == (True, "Ann")


def test_a_roll_in_a_fight_is_no_test_roll(start, opened, play):
    daemon = start(me="Ann")
    play(daemon, "Ann says: !fight me vs Bob")
    window = opened(daemon)
    play(daemon, "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
    assert ("Ann 94 vs Bob 41" in clipboard(), window.verdict.tone) == (True, "good")


def test_rules_that_suit_the_game_come_first(until, start, opened, home):
    window = opened(start("Ann says: hello"))
    until(lambda: window.games.currentIndex() >= 0)
    duels = window.rules.tree.topLevelItem(0)
    other = duels.child(0)
    assert ("duel" in duels.text(0), "★" in other.text(0), "★" in duels.child(duels.childCount() - 1).text(0)) == (
        True,
        True,
        False,
    )
    window.rules.tree.setCurrentItem(other)
    until(lambda: saved(home).get("rules", "?") in other.text(0).lower())
    assert window.rules.about.text()


def test_it_says_why_nothing_comes(until, start, opened, game, monkeypatch):
    monkeypatch.setattr(welcome, "PATIENCE", 0)
    window = opened(start(log=""))
    until(lambda: "Turn the game's logging on" in window.verdict.text())
    append(game, "Ann says: hello")
    until(lambda: "sees no roll" in window.verdict.text() and window.learn.isVisible())


def test_an_unknown_game_is_learnt_from_its_log(until, start, opened, log):
    log.write_text("<20:01> [Say] Ann: hello\n<20:02> The dice fall: Ann gets 17 (1-20)\n", encoding="utf-8")
    window = opened(daemon := start())
    until(window.learn.isVisible)
    window.learn.click()
    teaching = window.teaching
    until(teaching.lines.count)
    teaching.who.setText("Ann")
    teaching.rolled.setText("18")
    teaching.learn()
    until(lambda: "18 is not in the line" in teaching.problem.text())
    teaching.rolled.setText("17")
    teaching.typed.setText("/bones 20")
    teaching.learn()
    until(lambda: "Ann rolled 17 (1-20)" in teaching.summary.toPlainText() and teaching.summary.isVisible())
    teaching.accept()
    until(lambda: daemon.link.snapshot.profile and "Type /bones 100" in window.verdict.text())
    daemon.link.session.submit(bool).result(timeout=20)
    with log.open("a", encoding="utf-8") as file:
        file.write("<20:03> The dice fall: Bob gets 4 (1-6)\n")
    until(lambda: "Bob rolled 4" in window.verdict.text())
