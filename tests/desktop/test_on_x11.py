"""The real program on a real desktop."""

import json
import signal
import subprocess
import sys
import tomllib

import pytest

from tests.program import ROLLREF, append, run, running, until, watching
from tests.x11 import QUIET, desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs X11")

GAME = """
from PySide6.QtWidgets import QApplication, QWidget
class Game(QWidget):
    def mousePressEvent(self, event):
        print("click", flush=True)
app = QApplication([])
game = Game(windowTitle="game")
game.showFullScreen()
app.exec()
"""
DUEL = ("Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
RULING = "((Ref: Ann 94 vs Bob 41. Critical! Bob takes 2, 1/3 left. HP: Ann 3/3 vs Bob 1/3. Ann, Bob: /roll))"


@pytest.fixture
def screen():
    with desktop() as screen:
        yield screen


@pytest.fixture(autouse=True)
def not_the_first_run(home):
    (home / "settings.toml").touch()


def steps_to(words):
    """Returns the keys that go up the tray's menu to an item. The lower part of the menu is always the same."""
    upwards = ["Quit", "Pause", "Start with my computer", "Set up", "Overlay", "Audit a log", "Host console"]
    upwards += ["Choose a roster", "My character", "Rules", "Log", "Referee copied chat"]
    return ["Up"] * next(steps for steps, text in enumerate(upwards, 1) if text.startswith(words))


def choose(screen, *keys):
    """Opens the tray's menu, goes to an item by keyboard, and chooses it."""

    def windows():
        """The tray's icon and its menus all have the program's name."""
        visible = screen.xdotool("search", "--onlyvisible", "--name", ".*").split()
        return [window for window in visible if screen.xdotool("getwindowname", window) == "rollref"]

    screen.xdotool("mousemove", *screen.middle(until(windows)[0]), "click", 3)
    until(lambda: len(windows()) > 1)
    screen.xdotool("mousemove", 640, 10, "key", "--delay", 80, *keys, "Return")
    until(lambda: len(windows()) < 2)


def test_two_rolls_reach_the_clipboard_and_an_overlay_that_takes_no_click_or_focus(screen, log, home):
    (home / "settings.toml").write_text(f"log = '{log}'")
    with running([sys.executable, "-c", GAME], env=screen.env, stdout=subprocess.PIPE, text=True) as game:
        window = until(lambda: screen.window("game"))
        until(lambda: screen.xdotool("getwindowfocus") == window)
        with running(ROLLREF, env=screen.env):
            overlay = until(lambda: screen.window("rollref overlay"))
            append(log, *DUEL)
            assert until(screen.clipboard) == RULING
            assert screen.xdotool("getwindowfocus") == window
            screen.xdotool("mousemove", *screen.middle(overlay), "click", 1, "sleep", 0.5)
            assert screen.window("rollref overlay")
            assert screen.xdotool("getwindowfocus") == window
        game.kill()
        assert game.stdout.read() == "click\n"


def test_old_lines_leave_the_clipboard_alone_and_a_draft_comes_back(screen, log):
    append(log, *DUEL)
    screen.copy("a long emote")
    with watching(log, "--from-start", env=screen.env) as expect:
        expect("ruling")
        until(lambda: screen.window("rollref overlay"))
        assert screen.clipboard() == "a long emote"
        append(log, *DUEL)
        until(lambda: "Ann wins!" in screen.clipboard())
        append(log, f"Ann says: {screen.clipboard()}")
        until(lambda: screen.clipboard() == "a long emote")


def test_a_ruling_waits_for_a_fresh_copy_until_the_menu_asks_for_it(screen, log):
    with watching(log, env=screen.env) as expect:
        until(lambda: screen.window("rollref overlay"))
        screen.copy("a long emote")
        append(log, *DUEL)
        expect("ruling")
        choose(screen, *steps_to("Overlay"), "Right")  # By now the ruling has been offered.
        assert screen.clipboard() == "a long emote"
        choose(screen, "Down")
        until(lambda: screen.clipboard() == RULING)


def test_the_menu_picks_and_saves_a_log_pauses_and_quits(screen, log, home):
    with running(ROLLREF, env=screen.env, stderr=subprocess.PIPE, text=True) as daemon:
        until(lambda: screen.window("rollref overlay"))
        choose(screen, *steps_to("Log"), "Right", "Down")
        until(lambda: screen.window("Choose your game's chat log"))
        screen.xdotool("sleep", 0.3, "type", log)
        screen.xdotool("sleep", 0.3, "key", "Return")
        until((home / "settings.toml").read_text)
        assert tomllib.loads((home / "settings.toml").read_text()) == {"version": 1, "log": str(log)}
        choose(screen, *steps_to("Pause"))
        until(lambda: not screen.window("rollref overlay"))
        append(log, *DUEL)
        choose(screen, *steps_to("Pause"))
        until(lambda: screen.window("rollref overlay"))
        assert screen.clipboard() == ""
        append(log, *DUEL)
        until(lambda: "Ann wins!" in screen.clipboard())
        choose(screen, *steps_to("Quit"))
        assert (daemon.wait(10), daemon.stderr.read()) == (0, "")


def test_the_newest_log_is_found_by_itself_and_the_hotkey_steps_to_another_fight(screen, user):
    log = user / ".wine/drive_c/Program Files/World of Warcraft/_retail_/Logs/WoWChatLog.txt"
    log.parent.mkdir(parents=True)
    log.touch()
    with running(ROLLREF, env=screen.env):
        until(lambda: append(log, "Max says: !fight Cid vs Dee", "Max says: !status") or screen.clipboard())
        append(log, *DUEL)
        until(lambda: screen.clipboard() == RULING)
        screen.xdotool("key", "ctrl+shift+F9")
        until(lambda: "Cid" in screen.clipboard())
        assert "held by the rollref" in run("doctor", env=screen.env).stdout
        assert "F9 is taken" in run("doctor", env=screen.env | {"ROLLREF_HOME": str(user)}).stdout


def test_copied_chat_is_refereed_only_when_the_user_asks(screen, home):
    with running(ROLLREF, env=screen.env):
        until(lambda: screen.window("rollref overlay"))
        screen.copy("\n".join(DUEL))
        choose(screen, *steps_to("Overlay"), "Right")  # This hides the overlay.
        until(lambda: not screen.window("rollref overlay"))
        assert not (home / "copied-chat.log").exists()
        choose(screen, *steps_to("Referee copied chat"))
        until(lambda: screen.clipboard() == RULING)


def test_doctor_finds_a_whole_desktop_in_order(screen):
    desktop_part = run("doctor", env=screen.env).stdout.partition("Desktop")[2]
    assert (desktop_part.count("  ok "), "FIX" in desktop_part) == (4, False)


def test_with_no_tray_the_console_opens(log):
    with desktop(tray=False) as screen, running(ROLLREF, env=screen.env):
        assert until(lambda: screen.window("rollref console"))


def test_with_no_desktop_the_tray_says_so():
    result = run()
    assert (result.returncode, "--headless" in result.stderr) == (2, True)


def test_a_first_start_welcomes_and_a_second_raises_the_console(screen, home):
    (home / "settings.toml").unlink()
    with running(ROLLREF, env=screen.env):
        window = until(lambda: screen.window("Welcome to rollref"))
        screen.xdotool("windowactivate", "--sync", window, "key", "Escape")
        until((home / "settings.toml").exists)
        assert run(env=screen.env).returncode == 0
        until(lambda: screen.window("rollref console"))


def test_a_duel_is_thrown_out_stepped_to_and_yielded_by_hotkey(screen, log):
    with watching(log, "--me", "Ann", env=screen.env):
        append(log, *DUEL)
        until(lambda: screen.clipboard() == RULING and screen.window("rollref overlay"))
        screen.xdotool("key", "ctrl+shift+F7")
        until(lambda: not screen.clipboard())
        append(log, "Dax rolls 42 (1-100)", time="20:01:30")
        append(log, "Ann rolls 60 (1-100)", time="20:03:00")
        append(log, "Cid rolls 7 (1-100)", time="20:03:20")
        until(lambda: "Ann 60 vs Cid 7" in screen.clipboard())
        screen.xdotool("key", "ctrl+shift+F5")
        until(lambda: "Dax 42 vs Ann 60" in screen.clipboard())
        until(lambda: screen.xdotool("key", "ctrl+shift+F8") or "Ann wins" in screen.clipboard())


def test_a_tray_that_was_killed_does_not_stop_the_next(screen):
    for _ in range(2):
        with running(ROLLREF, env=screen.env):
            until(lambda: screen.window("rollref overlay"))
        until(lambda: not screen.window("rollref overlay"))


def test_hotkeys_can_be_changed(screen, log, home):
    (home / "settings.toml").write_text(f"log = '{log}'\noverlay_key = 'ctrl+alt+o'")
    append(log, *DUEL)
    with running(ROLLREF, env=screen.env):
        until(lambda: screen.window("rollref overlay"))
        screen.xdotool("key", "ctrl+alt+o")
        until(lambda: not screen.window("rollref overlay"))
        screen.xdotool("key", "ctrl+shift+F11")
        until(lambda: screen.window("rollref console"))


def test_an_evening_of_twelve_against_four_with_a_kill_in_the_middle(screen, log, home):
    players, npcs = [f"Hero{letter}" for letter in "abcdefghijkl"], ["Orc", "Troll", "Wolf", "Ogre"]
    (home / "settings.toml").write_text(f"log = '{log}'\nme = 'Max'")
    append(log, *(f"{name} says: ready" for name in players))

    def type_in_console(*commands):
        screen.xdotool("key", "ctrl+shift+F11")
        window = until(lambda: screen.window("rollref console"))
        screen.xdotool("windowactivate", "--sync", window, "sleep", 0.3, "key", "ctrl+l")
        for command in commands:
            screen.xdotool("type", "--delay", 2, command)
            screen.xdotool("key", "Return")

    def rolls(names, total):
        append(log, *(f"{name} rolls {total} (1-100)" for name in names))

    def shows(text):
        until(lambda: text in screen.clipboard())

    with watching(log, env=screen.env) as expect:
        type_in_console(f"as {', '.join(npcs)}", f"fight {', '.join(players)} vs {', '.join(npcs)}")
        shows("Heroa, Herob")
        rolls(players[:-1], 30)  # the last is away
        append(log, "Latecomer says: !join Heroa")
        shows("Latecomer asks")
        type_in_console("allow", "skip Herol")
        shows("without Herol")
        rolls(["Max"] * 2, 95)
        until(lambda: "Heroe takes 2" in expect("ruling")["text"])
        type_in_console("undo")
        until(lambda: "Taken back" in expect("ruling")["text"])
        expect.process.kill()
    rolls(["Heroe"], 30)  # the undo took that one back too
    rolls(["Max"] * 10, 60)  # while nobody was watching
    with watching(log, env=screen.env) as expect:
        type_in_console("status")
        shows("HP: Heroa 1/3, ")
        rolls([*players, "Latecomer"], 95)
        rolls(["Max"] * 13, 20)
        until(lambda: "Latecomer win!" in expect("ruling")["text"])
    report = json.loads(run("audit", log, "--format", "json").stdout)
    assert report["fights"][0]["winners"] == [*players, "Latecomer"]
    assert [finding["kind"] for finding in report["findings"]] == ["override"] * 4  # start, join, skip and undo


def test_a_draft_in_a_program_that_is_stuck_is_not_overwritten(screen, log):
    xclip = ["xclip", "-selection", "clipboard", "-quiet"]
    with running(xclip, env=screen.env, stdin=subprocess.PIPE, **QUIET) as holder:
        holder.stdin.write(b"a long emote")
        holder.stdin.close()
        until(screen.clipboard)
        with watching(log, env=screen.env) as expect:
            until(lambda: screen.window("rollref overlay"))
            holder.send_signal(signal.SIGSTOP)
            append(log, *DUEL)
            expect("ruling")
            screen.xdotool("key", "ctrl+shift+F11")
            until(lambda: screen.window("rollref console"), 40)  # so it has given up
            holder.send_signal(signal.SIGCONT)
            assert screen.clipboard() == "a long emote"
