"""The desktop front: carries the engine's news to the clipboard and the overlay, and the menu's choices back."""

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QWidget

from companion.desktop import icon, tray
from companion.desktop.clipboard import Clipboard
from companion.desktop.hotkey import Hotkey
from companion.desktop.menu import MenuState, menu
from companion.desktop.outbox import Outbox
from companion.desktop.overlay import Overlay
from companion.engine.engine import Engine
from companion.engine.live import Front, Live, News, Ready, Status
from companion.follow.discovery import Found, discover, story_of
from companion.referee.commands import Command
from companion.referee.notices import Finding, Paste, Posted
from companion.referee.table import IDLE
from companion.referee.views import FightView, owners_views
from companion.store import copied, profiles
from companion.store import settings as stored
from companion.store.settings import Settings
from parsers.errors import BadInput
from parsers.games import Games

LINGER = 60  # seconds that a finished fight stays on the overlay
NOTE_SHOWS = 12
SEARCH_EVERY = 60
NO_LOG = "No game's chat log was found yet. Turn logging on, or right-click the die in your tray to choose one."


class Update(NamedTuple):
    source: Live
    news: list[News]
    fights: list[FightView]
    rivals: list[str]


class Daemon(QObject):
    _updated = Signal(object)
    _chosen = Signal(str, object)
    _discovered = Signal(object)

    def __init__(self, settings: Settings, also: Front | None, poll: bool, from_start: bool, saves: bool) -> None:
        super().__init__()
        self._settings, self._also, self._poll, self._saves = settings, also, poll, saves
        self._live: Live | None = None
        self._paused = False
        self._fights: list[FightView] = []
        self._rivals: list[str] = []
        self._note = ""
        self._status = Status()
        self._copied: str | None = None
        self._overlay = Overlay()
        self._clipboard = Clipboard()
        self._outbox = Outbox(self._clipboard)
        self._clipboard.user_copied.connect(self._user_copied)
        self._draw_soon = self._timer(self._draw)
        self._hold_timer = self._timer(self._count_down)
        self._note_timer = self._timer(lambda: self.notify(""))
        self._fade_timer = self._timer(self._draw)
        self._updated.connect(self._update, Qt.ConnectionType.QueuedConnection)
        self._chosen.connect(self._do, Qt.ConnectionType.QueuedConnection)
        self._menu_state = MenuState(settings)
        self._tray = tray.show(menu(lambda: self._menu_state, self._chosen.emit), icon.die("waiting"))
        self._hotkey = Hotkey()
        self._hotkey.pressed.connect(lambda: self._chosen.emit("copy_unposted", None))
        self._found: list[Found] = []
        self._discovered.connect(self._consider, Qt.ConnectionType.QueuedConnection)
        self._search_timer = self._timer(self._search)
        try:
            self._follow(settings, from_start)
        except BadInput as error:  # the menu can put it right
            self._status = Status("trouble", str(error))
        self._search()
        self.notify(self._status.text)

    def notify(self, note: str) -> None:
        self._note = note
        if note:
            self._note_timer.start(NOTE_SHOWS * 1000)
        self._draw_soon.start()

    def show_itself(self) -> None:
        self._paused = False
        self._tray.show_itself()
        self.notify("rollref is running already. Its menu is in the tray.")

    def close(self) -> None:
        if self._live:
            self._live.stop()
        self._outbox.give_back()
        self._tray.close()

    def _timer(self, action: Callable[[], None]) -> QTimer:
        timer = QTimer(self)
        timer.setSingleShot(True)
        timer.timeout.connect(action)
        return timer

    # From the engine

    def _follow(self, settings: Settings, from_start: bool = False) -> None:
        """With no log chosen, the one that was written last."""
        log = settings.log or next((str(found.target) for found in self._found), "")
        engine = Engine(replace(settings, log=log)) if log else None
        if self._live:
            self._live.stop()
        self._live, self._fights, self._rivals, self._copied = None, [], [], None
        self._status = Status() if engine else Status("waiting", NO_LOG)
        if engine:
            live = self._live = Live(engine, self._poll, from_start)
            Thread(target=live.run, args=[lambda news: self._relay(live, news)], daemon=True).start()

    def _search(self) -> None:
        def search() -> None:
            with suppress(BadInput):  # a broken profile is reported when a log is followed
                self._discovered.emit(discover(profiles.load()))

        Thread(target=search, daemon=True).start()
        self._search_timer.start(1000 * (SEARCH_EVERY if self._live else SEARCH_EVERY // 6))

    def _consider(self, found: list[Found]) -> None:
        self._found, log = found, self._live and self._live.engine.log
        busy = log == copied.path() or (self._fade_timer.isActive() and not all(fight.over for fight in self._fights))
        if found and not (self._settings.log or busy or log == found[0].target):
            self._change()
        self._draw_soon.start()

    def _referee_copied_chat(self) -> None:
        """The only time that the clipboard is read as chat."""
        self._outbox.release()
        text = self._clipboard.text()
        if self._live and self._live.engine.log == copied.path() and self._copied is None:
            self._add_copied(text)
        else:
            self._add_copied("")
            self._follow(replace(self._settings, log=str(copied.path()), profile=""))
            self._copied = text  # until the old lines have been read, or it would count as one of them

    def _add_copied(self, text: str) -> None:
        try:
            count = copied.add(text)
            self.notify(f"Read {count} new line{'s' * (count != 1)} of copied chat.")
        except BadInput as error:
            self.notify(str(error))

    def _relay(self, live: Live, news: list[News]) -> None:
        """On the engine's thread."""
        referee = live.engine.referee
        self._updated.emit(
            Update(live, news, *((owners_views(referee.table), referee.rivals()) if referee else ([], [])))
        )
        if self._also:
            self._also(news)

    def _update(self, update: Update) -> None:
        if update.source is not self._live:
            return
        changed = update.fights != self._fights
        self._rivals = update.rivals
        for item in update.news:
            match item:
                case Paste() if not self._paused:
                    self._outbox.offer(item)
                case Posted() if not self._paused:
                    self._outbox.posted(item.text)
                case Finding() if any(f.name == item.who for fight in update.fights for f in fight.fighters):
                    self.notify(item.text)
                case Status():
                    self._status = item
                    self.notify(item.text)
                case Ready() if self._copied is not None:
                    text, self._copied = self._copied, None
                    self._add_copied(text)
                case Ready():
                    self.notify(f"rollref is following {update.source.file.name}.")
        if changed:
            self._fights = update.fights
            self._fade_timer.start(1000 * (LINGER if all(fight.over for fight in update.fights) else IDLE))
        self._count_down()

    # To the screen

    def _user_copied(self) -> None:
        self._outbox.user_copied()
        self._draw_soon.start()

    def _count_down(self) -> None:
        if not self._paused:
            self._outbox.tick()
        if held_for := self._outbox.held_for:
            self._hold_timer.start(math.ceil(min(held_for, 1) * 1000))
        self._draw_soon.start(5)  # after the clipboard has had its turn

    def _draw(self) -> None:
        outbox, fights = self._outbox, self._fights if self._fade_timer.isActive() else []
        notes = [self._status.text if self._status.state == "trouble" else self._note]
        if outbox.held_for:
            notes.append(f"You copied something, so the ruling waits {math.ceil(outbox.held_for)} s for the clipboard.")
        elif outbox.loaded and fights:
            notes.append("On your clipboard, ready to paste.")
        self._overlay.display(*(([], []) if self._paused else (fights, list(filter(None, notes)))))
        waiting = (bool(outbox.latest), len(outbox.unposted), tuple(outbox.drafts), tuple(self._rivals))
        found = tuple(
            (f"{log.profile.title}: {(log.newest or log.target).name}", str(log.target)) for log in self._found[:12]
        )
        self._menu_state = MenuState(
            self._settings, self._paused, *waiting, self._live.file.name if self._live else "", found
        )
        self._tray.refresh(icon.die("waiting" if self._paused else self._status.state))

    # From the menu

    def _do(self, action: str, value: Any) -> None:
        match action:
            case "copy_latest":
                self._outbox.copy_latest()
            case "copy_unposted":
                self._outbox.copy_unposted()
            case "copy_draft":
                self._outbox.copy_draft(value)
            case "swap" if self._live:
                self._live.order(Command("swap", value))
            case "choose_log":
                if log := QFileDialog.getOpenFileName(None, "Choose your game's chat log", self._settings.log)[0]:
                    self._choose(log)
            case "choose_folder":
                if folder := QFileDialog.getExistingDirectory(None, "Choose the folder of your chat logs"):
                    self._choose(folder)
            case "follow":
                self._change(log=value, profile="")
            case "copied_chat":
                self._referee_copied_chat()
            case "choose_roster":
                if file := QFileDialog.getOpenFileName(None, "Choose a roster", self._settings.roster, "*.toml")[0]:
                    self._change(roster=file)
            case "drop_roster":
                self._change(roster="")
            case "choose_rules":
                self._change(rules=value)
            case "choose_me":
                label = "Your name, as it shows on your rolls.\nLeave it empty to referee everyone's duels."
                name, accepted = QInputDialog.getText(QWidget(), "My character", label, text=self._settings.me)
                if accepted:
                    self._change(me=name.strip())
            case "pause":
                self._paused = not self._paused
            case "quit":
                QApplication.quit()
        self._draw()

    def _choose(self, log: str) -> None:
        self._change(log=str(story_of(Path(log), Games())), profile="")

    def _change(self, **changes: str) -> None:
        settings = replace(self._settings, **changes)
        try:
            self._follow(settings)
            self._settings = settings
            if self._saves and changes:
                stored.save(**changes)
        except BadInput as error:
            self.notify(str(error))
