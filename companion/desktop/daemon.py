"""Joins the session to the clipboard, the overlay, the tray and the hotkeys."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QInputDialog, QSystemTrayIcon, QWidget

from companion.desktop import autostart, choosers, icon, tray
from companion.desktop.clipboard import Clipboard
from companion.desktop.hotkey import Hotkeys
from companion.desktop.menu import MenuState, menu
from companion.desktop.outbox import Outbox
from companion.desktop.overlay import Overlay
from companion.desktop.session import Session
from companion.desktop.widgets import having
from companion.engine import lateness
from companion.engine.live import News
from companion.referee.notices import Finding, Paste, Posted
from companion.store import faults
from parsers.errors import BadInput

if TYPE_CHECKING:
    from companion.desktop.console.window import Console

NOTE_SHOWS = 12  # seconds


class Daemon(QObject):
    _chosen = Signal(str, object)
    _faulted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.overlay = Overlay(session.settings)
        self._paused = self._hidden = False
        self._note = ""
        self._autostart = autostart.is_on()
        self._clipboard = Clipboard()
        self._outbox = Outbox(self._clipboard)
        self._hotkeys = Hotkeys()
        self.menu_state = MenuState(session.settings)
        self._menu = menu(lambda: self.menu_state, self._chosen.emit)
        self._tray = tray.show(self._menu, icon.die("waiting"))
        self._hold_timer, self._note_timer = (
            having(QTimer(self), singleShot=True),
            having(QTimer(self), singleShot=True),
        )
        self._hold_timer.timeout.connect(self._draw)
        self._note_timer.timeout.connect(lambda: self._notify(""))
        self._chosen.connect(self.do, Qt.ConnectionType.QueuedConnection)
        self._faulted.connect(self._tell_of_fault, Qt.ConnectionType.QueuedConnection)
        self._hotkeys.pressed.connect(lambda action: self._chosen.emit(action, None))
        self._clipboard.user_copied.connect(self._user_copied)
        self.overlay.placed.connect(self._keep_place)
        self.overlay.done.connect(lambda: self.do("unlock"))
        session.heard.connect(self._hear)
        session.changed.connect(self._draw)
        session.noted.connect(self._notify)
        session.copy_wanted.connect(self._copy)
        faults.record(self._faulted.emit)
        self._bind_hotkeys()
        session.start()
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.console.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self.console.show()

    @cached_property
    def console(self) -> "Console":
        from companion.desktop.console.window import Console  # a player never needs it

        console = Console(self.session, tray.as_qt(self._menu), self._hotkeys)
        console.settings.unlock_wanted.connect(lambda: self.do("unlock"))
        return console

    def welcome(self) -> None:
        from companion.desktop.welcome import Welcome

        self.first_run = Welcome(self.session)
        self.first_run.show()

    def audit(self) -> None:
        from companion.desktop.auditing import AuditDialog

        self.auditing = AuditDialog(self.session)
        self.auditing.show()

    def show_itself(self) -> None:
        self._paused = False
        self.do("console")

    def close(self) -> None:
        for part in (self._hold_timer, self._note_timer, self._clipboard):
            part.blockSignals(True)
        self.session.close()
        self._outbox.give_back()
        self._hotkeys.release()
        self._tray.close()

    def do(self, action: str, value: Any = None) -> None:
        session = self.session
        match action:
            case "copy_latest":
                self._outbox.copy_latest()
            case "copy_unposted":
                self._outbox.copy_unposted()
            case "copy_draft":
                self._outbox.copy_draft(value)
            case "copy_board":
                self._notify(session.order("status", scope=value))
            case "addon":
                self._notify(choosers.install_addon())
            case "autostart":
                self._start_with_computer(value)
            case "swap":
                self._notify(session.order("swap", value))
            case "choose_log" | "choose_folder":
                choosers.log(session, folder=action == "choose_folder")
            case "follow":
                session.change(log=value, profile="")
            case "copied_chat":  # the only time that the clipboard is read as chat
                self._outbox.release()
                session.referee_copied(self._clipboard.text())
            case "choose_roster":
                if file := choosers.to_open("Choose a roster", session.settings.roster, "*.toml"):
                    session.change(roster=str(file))
            case "drop_roster":
                session.change(roster="")
            case "choose_rules":
                session.change(rules=value)
            case "choose_me":
                label = "Your name, as it shows on your rolls.\nLeave it empty to referee everyone's duels."
                name, accepted = QInputDialog.getText(QWidget(), "My character", label, text=session.settings.me)
                if accepted:
                    session.change(me=name.strip())
            case "console":
                self.console.showNormal()
                self.console.raise_()
                self.console.activateWindow()
            case "audit":
                self.audit()
            case "overlay":
                self._hidden = not self._hidden
            case "unlock":
                self.overlay.unlock(not self.overlay.unlocked)
            case "welcome":
                self.welcome()
            case "pause":
                self._paused = not self._paused
            case "quit":
                QApplication.exit()
        self._draw()

    def _start_with_computer(self, on: bool) -> None:
        try:
            autostart.turn(on)
        except BadInput as error:
            self._notify(str(error))
        self._autostart = autostart.is_on()

    def _hear(self, news: list[News]) -> None:
        if self._paused:
            return
        for item in news:
            if isinstance(item, Posted):
                self._outbox.posted(item.text)
        self._outbox.offer(*(item for item in news if isinstance(item, Paste)))
        for item in news:
            if isinstance(item, Finding) and self._is_in_sight(item.who):
                self._say(item.text)

    def _is_in_sight(self, name: str) -> bool:
        return any(fighter.name == name for fight in self.session.fights if fight.owners for fighter in fight.fighters)

    def _say(self, note: str) -> None:
        self._note = note
        if note:
            self._note_timer.start(NOTE_SHOWS * 1000)

    def _notify(self, note: str) -> None:
        self._say(note)
        self._draw()

    def _tell_of_fault(self, text: str) -> None:
        if text != self._note:
            self._say(text)  # not drawn now: drawing may be what failed
            self._tray.tell(text)

    def _bind_hotkeys(self) -> None:
        if self._hotkeys.bind(self.session.settings) and self._hotkeys.clashes:
            self._tray.tell(f"{self._hotkeys.clashes} Choose other keys in the console's Settings.")

    def _copy(self, parts: tuple[str, ...]) -> None:
        self._outbox.copy(parts)
        self._draw()

    def _user_copied(self) -> None:
        self._outbox.user_copied()
        self._hold_timer.start(0)

    def _keep_place(self, screen: str, place: tuple[int, int, int]) -> None:
        self.session.change(screen=screen, places=self.session.settings.places | {screen: place})

    def _draw(self) -> None:
        session, outbox = self.session, self._outbox
        if not self._paused:
            outbox.tick()
        self._bind_hotkeys()
        notes = [session.status.text if session.status.state == "trouble" else self._note]
        late = lateness.warning(session.live.idle) if session.live and session.live.late else ""
        if late:
            self._hold_timer.start(20_000)
        if held_for := outbox.held_for:
            self._hold_timer.start(math.ceil(min(held_for, 1) * 1000))
            notes.append(f"You copied something, so the ruling waits {math.ceil(held_for)} s for the clipboard.")
        beside = ["On your clipboard, ready to paste."] * outbox.loaded + [late] * bool(late)
        self.overlay.restyle(session.settings)
        self.overlay.display(session.fights, list(filter(None, notes)), beside, self._paused or self._hidden)
        found = [(f"{log.profile.title}: {(log.newest or log.target).name}", str(log.target)) for log in session.found]
        state = MenuState(
            settings=session.settings,
            paused=self._paused,
            has_ruling=bool(outbox.latest),
            unposted=len(outbox.unposted),
            drafts=tuple(outbox.drafts),
            rivals=tuple(session.look(lambda referee: referee.rivals()) or []),
            following=session.live.file.name if session.live else "",
            face="waiting" if self._paused else session.status.state,
            rulesets=tuple(session.terms.rulesets),
            board=next((fight.tag for fight in reversed(session.fights) if fight.board), ""),
            late=late,
            autostart=self._autostart,
            hidden=self._hidden,
            unlocked=self.overlay.unlocked,
            found=tuple(found[:12]),
        )
        if state != self.menu_state:  # on Windows, a refresh closes the menu
            self.menu_state = state
            self._tray.refresh(icon.die(state.face))
