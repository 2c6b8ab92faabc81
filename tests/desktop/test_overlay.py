import os
import time
import tomllib

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from companion.desktop import overlay
from companion.desktop.fights_in_view import fights_to_show, friends_first, request_in, stage_of
from companion.referee.state.actions import Newcomer, StartFight
from tests.program import append

DUEL = ("Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")


def drag(qtbot, window, start, by):
    qtbot.mousePress(window, Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseMove(window, start + by)
    qtbot.mouseRelease(window, Qt.MouseButton.LeftButton, pos=start)


def test_unlocked_it_moves_and_sizes_and_keeps_its_place(qtbot, start, home):
    daemon = start(*DUEL)
    daemon.overlay.toggle_lock()
    window, before = daemon.overlay, daemon.overlay.geometry()
    drag(qtbot, window, QPoint(50, 20), QPoint(-200, 100))
    drag(qtbot, window, QPoint(window.width() - 5, 20), QPoint(60, 0))
    qtbot.waitUntil(lambda: len(daemon.link.snapshot.settings.places) == 1 and window.width() == before.width() + 60)
    daemon.link.session.submit(bool).result(timeout=20)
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


def test_last_weeks_fight_is_not_shown_at_a_start(start, play, until, log, monkeypatch):
    monkeypatch.setattr("companion.desktop.daemon.NOTE_SHOWS", 0)
    append(log, "Ann says: !fight me vs Bob", *DUEL)
    os.utime(log, (time.time() - 7 * 86400,) * 2)
    daemon = start()
    until(daemon.overlay.isHidden)
    assert daemon.link.snapshot.table.fights
    play(daemon, *DUEL)
    assert daemon.overlay.isVisible()


def test_a_live_fight_comes_before_one_that_has_just_finished(start, play):
    daemon = start(me="Max")
    play(daemon, "Max says: !fight Cid vs Dee", "Max says: !fight Ann vs Bob", *DUEL, *DUEL)
    shown = fights_to_show(daemon.link.snapshot.table)
    assert [(fight.title, fight.over) for fight in shown] == [("Cid vs Dee", False), ("Ann vs Bob", True)]


def test_the_owners_side_comes_first(start, play):
    play(daemon := start(me="Bob"), *DUEL)
    (fight,) = fights_to_show(daemon.link.snapshot.table)
    assert [[fighter.name for fighter in side] for side in friends_first(fight.fighters)] == [["Bob"], ["Ann"]]
    assert "Not confirmed" in stage_of(fight)


@pytest.mark.parametrize("players", [10, 60])
def test_it_stays_short_however_many_fight(start, play, players):
    daemon = start("Max says: hello", me="Max")
    heroes = tuple(Newcomer(f"Hero{chr(97 + n // 26)}{chr(97 + n % 26)}") for n in range(players))
    ghouls = tuple(Newcomer(f"Ghoul {n}", npc=True) for n in range(5))
    daemon.link.do(StartFight(rules="hits", sides=(heroes, ghouls)))
    play(daemon)
    play(daemon, *(f"{hero.name} rolls 60 (1-100)" for hero in heroes), *["Max rolls 70 (1-100)"] * 3)
    assert daemon.overlay.isVisible() and daemon.overlay.height() < 360  # 768 pixels at 150% are 512.


def test_it_tells_of_a_request_until_that_is_answered(start, play):
    daemon = start("Ann says: !fight Ann vs Bob", *DUEL)
    play(daemon)
    height = daemon.overlay.height()
    play(daemon, "Bob says: !undo")
    assert request_in(daemon.link.snapshot.table.fights[0]) == "Bob asks for !undo"
    assert daemon.overlay.height() > height
    play(daemon, "Ann says: !deny")
    assert request_in(daemon.link.snapshot.table.fights[0]) == ""
