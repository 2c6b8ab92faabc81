import tomllib

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from companion.desktop import overlay
from tests.program import append

DUEL = ("Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")


def drag(qtbot, window, start, by):
    qtbot.mousePress(window, Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseMove(window, start + by)
    qtbot.mouseRelease(window, Qt.MouseButton.LeftButton, pos=start)


def test_unlocked_it_moves_and_sizes_and_keeps_its_place(qtbot, start, home):
    daemon = start(*DUEL)
    daemon.do("unlock")
    window, before = daemon.overlay, daemon.overlay.geometry()
    drag(qtbot, window, QPoint(50, 20), QPoint(-200, 100))
    drag(qtbot, window, QPoint(window.width() - 5, 20), QPoint(60, 0))
    qtbot.mouseDClick(window, Qt.MouseButton.LeftButton)
    assert window.windowFlags() & Qt.WindowType.WindowTransparentForInput
    place = [before.x() - 200, before.y() + 100, before.width() + 60]
    assert list(tomllib.loads((home / "settings.toml").read_text())["places"].values()) == [place]
    again = start().overlay
    qtbot.waitUntil(lambda: [again.x(), again.y(), again.width()] == place)


def test_it_comes_back_from_a_screen_that_is_gone_or_has_shrunk(qtbot, start):
    screen = QGuiApplication.primaryScreen()
    window = start(*DUEL, screen="gone", places={"gone": (10, 10, 300), screen.name(): (9000, 9000, 300)}).overlay
    qtbot.waitUntil(window.isVisible)
    assert screen.geometry().contains(window.geometry())


def test_it_dims_in_a_lull_wakes_for_a_roll_and_goes_after_the_fight(qtbot, start, log, monkeypatch):
    for name, value in {"LULL": 1, "LINGER": 1, "FADE": 10}.items():
        monkeypatch.setattr(overlay, name, value)
    monkeypatch.setattr("companion.desktop.daemon.NOTE_SHOWS", 0)
    window = start(*DUEL).overlay
    qtbot.waitUntil(lambda: window.isVisible() and window.windowOpacity() < 0.5)
    append(log, *DUEL)
    qtbot.waitUntil(lambda: window.windowOpacity() == 1)
    qtbot.waitUntil(window.isHidden)


def test_a_fault_goes_to_a_file_and_the_tray_and_the_daemon_goes_on(qtbot, start, log, home, monkeypatch):
    told = []
    monkeypatch.setattr("companion.desktop.tray.QtTray.tell", lambda _, text: told.append(text))
    monkeypatch.setattr("companion.referee.playing.day_of", lambda _: 1 / 0)
    start(*DUEL)
    append(log, "Ann says: !attack Bob", *DUEL)
    qtbot.waitUntil(lambda: bool(told) and "Ann wins!" in QGuiApplication.clipboard().text())
    assert "line 3" in told[0] and "ZeroDivisionError" in (home / "errors.log").read_text()


def test_a_late_block_gives_the_right_state_in_one_line_and_says_why(qtbot, start, log):
    daemon, copies = start("Ann says: !fight Ann vs Bob"), []
    clipboard = QGuiApplication.clipboard()
    clipboard.dataChanged.connect(lambda: copies.append(clipboard.text()))
    ties = ["Ann rolls 50 (1-100)", "Bob rolls 50 (1-100)", *["Cid says: " + "la " * 60] * 30] * 8
    append(log, *ties, *DUEL)
    qtbot.waitUntil(lambda: "last line is 0 min old" in daemon.menu_state.late)
    assert copies == ["((Ref: After catching up to round 10: Ann 3/3. Bob 1/3. Ann, Bob: /roll))"]
    append(log, "Cid says: on time")
    qtbot.waitUntil(lambda: not daemon.menu_state.late)


def test_a_choice_that_cannot_be_saved_still_counts_and_says_so(qtbot, start, home, monkeypatch):
    session = start(*DUEL).session
    (home / "blocked").touch()
    monkeypatch.setenv("ROLLREF_HOME", str(home / "blocked" / "rollref"))
    assert "could not be saved" in session.change(rules="duel")
    assert session.terms.rules == "duel"


def test_a_duel_that_was_a_group_roll_leaves_no_ruling_on_the_clipboard(qtbot, start, log):
    clipboard = QGuiApplication.clipboard()
    clipboard.clear()
    start()
    append(log, *DUEL)
    qtbot.waitUntil(lambda: "Ann 94" in clipboard.text())
    append(log, "Cid rolls 5 (1-100)")
    qtbot.waitUntil(lambda: not clipboard.text())
