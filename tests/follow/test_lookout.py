"""With no log chosen, rollref goes where people play, and a fight holds its log."""

import os
import time
from contextlib import contextmanager

import pytest

from companion.engine.news import Snapshot
from companion.engine.session import Session
from companion.follow import lookout
from companion.referee.output.notices import Paste
from companion.store.settings import Settings
from tests.program import PATIENCE, until


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(lookout, "LOOK_EVERY", 0.02)
    monkeypatch.setattr(lookout, "LIST_EVERY", 0.1)


def write(log, *lines, clock="20:00:00"):
    """A line such as "Ann 40" is GameServ's answer to her."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a") as file:
        for line in lines:
            who, _, total = line.partition(" ")
            said = f"<GameServ> {who} rolled 1d100: {total}  <Total: {total}>" if total.isdigit() else line
            file.write(f"[{clock}] {said}\n")


class Tray:
    def __init__(self, **choices):
        self.news = []
        self.session = Session(Settings(**choices), self.news.extend, for_desktop=True)

    @property
    def file(self):
        return self.session.submit(Session.snapshot).result(PATIENCE).file

    def pastes(self, words):
        until(lambda: any(words in " ".join(each.parts) for each in self.news if isinstance(each, Paste)))


@contextmanager
def started(**choices):
    tray = Tray(**choices)
    tray.session.start()
    try:
        until(lambda: any(isinstance(each, Snapshot) and each.ready for each in tray.news))
        yield tray
    finally:
        tray.session.stop(PATIENCE)


@pytest.mark.parametrize("me", ["Ann", ""])
@pytest.mark.parametrize("is_chosen", [False, True])
def test_talk_does_not_draw_it_away_and_rolls_in_a_new_channel_do(user, me, is_chosen):
    folder = user / "irclogs/table"
    write(arena := folder / "#arena.log", "<Gus> hi")
    with started(me=me, log=str(folder) if is_chosen else "") as tray:
        write(ring := folder / "#ring.log", "<Ann> !fight hits Ann vs Bob", "Ann 60", "Bob 40")
        tray.pastes("Ann 60 vs Bob 40")
        write(arena, "<Gus> nice weather", "Ann 1", "Gus 99")
        tray.session.search()
        time.sleep(0.3)
        write(ring, "Ann 61", "Bob 41", clock="20:00:30")
        tray.pastes("Ann 61 vs Bob 41")
        assert tray.file == ring


def test_other_people_s_fight_gives_way_to_the_owner_s(user):
    write(ring := user / "irclogs/table/#ring.log", "<Gus> hi")
    os.utime(ring, (1000, 1000))
    write(arena := user / "irclogs/table/#arena.log", "<Gus> !fight hits Gus vs Hal", "Gus 5", "Hal 50")
    with started(me="Ann") as tray:
        assert tray.file == arena
        write(ring, "<Ann> !fight hits Ann vs Bob", "Bob 40", "Ann 60")
        tray.pastes("Ann 60 vs Bob 40")


def test_a_fight_goes_on_into_znc_s_next_day(user):
    folder = user / ".znc/users/gil/moddata/log/table/#night"
    write(folder / "2027-01-04.log", "<Fay> !fight hits Fay vs Gil", "Fay 84", clock="23:59:58")
    with started(me="Gil") as tray:
        write(folder / "2027-01-05.log", "Gil 45", clock="00:00:02")
        tray.pastes("Fay 84 vs Gil 45")
