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


def opened(daemon):
    daemon.welcome()
    return daemon.first_run


def test_from_a_found_game_to_a_roll_that_is_read(qtbot, start, game, home):
    append(game, "Ann says: hello", "Bob rolls 3 (1-6)")
    window = opened(daemon := start(log=""))
    qtbot.waitUntil(lambda: window.me.count() == 2)
    assert window.games.currentText().startswith("World of Warcraft")
    assert "/chatlog" in window.turn_on.text()
    assert window.verdict.text() == "► Type /roll in the game now."
    window.me.setCurrentText("ann-MoonGuard")
    append(game, "Ann rolls 57 (1-100)")
    qtbot.waitUntil(lambda: window.verdict.text() == "✓ It works: Ann rolled 57 (1-100).")
    window.addon.click()
    assert (game.parents[1] / "Interface/AddOns/rollref").is_dir()
    window.accept()
    assert tomllib.loads((home / "settings.toml").read_text())["me"] == "ann-MoonGuard"
    qtbot.waitUntil(lambda: bool(daemon.session.ask(bool)))
    append(game, "Bob rolls 41 (1-100)", "Ann rolls 94 (1-100)")
    qtbot.waitUntil(lambda: "Bob 41 vs Ann 94" in QGuiApplication.clipboard().text())  # and not her test roll


def test_it_says_why_nothing_comes(qtbot, start, game, monkeypatch):
    monkeypatch.setattr(welcome, "PATIENCE", 0)
    window = opened(start(log=""))
    qtbot.waitUntil(lambda: "Turn the game's logging on" in window.verdict.text())
    append(game, "Ann says: hello")
    qtbot.waitUntil(lambda: "sees no roll" in window.verdict.text() and window.learn.isVisible())


def test_an_unknown_game_is_learnt_from_its_log(qtbot, start, log):
    log.write_text("<20:01> [Say] Ann: hello\n<20:02> The dice fall: Ann gets 17 (1-20)\n")
    window = opened(start())
    qtbot.waitUntil(window.learn.isVisible)
    window.learn.click()
    window.teaching.who.setText("Ann")
    window.teaching.rolled.setText("18")
    window.teaching.learn()
    assert "18 is not in the line" in window.teaching.problem.text()
    window.teaching.rolled.setText("17")
    window.teaching.learn()
    qtbot.waitUntil(lambda: "Type /roll" in window.verdict.text() and window.me.count() > 0)
    with log.open("a") as file:
        file.write("<20:03> The dice fall: Bob gets 4 (1-6)\n")
    qtbot.waitUntil(lambda: "Bob rolled 4" in window.verdict.text())
