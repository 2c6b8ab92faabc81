"""The daemon joins the session to the clipboard, the overlay, the tray and the hotkeys."""

import math
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from companion.desktop import duels, hints, hosting, icon, menu, tray
from companion.desktop.background import timer
from companion.desktop.clipboard import Clipboard
from companion.desktop.hotkey import Hotkeys
from companion.desktop.link import Link
from companion.desktop.offers import Job
from companion.desktop.overlay import Overlay
from companion.desktop.paste_queue import PasteQueue
from companion.desktop.texts import tr
from companion.engine.news import News
from companion.engine.session import Session
from companion.referee.output import views
from companion.referee.output.notices import Found, Paste, Posted
from companion.referee.state.actions import Action, NextProposal
from companion.store import faults
from parsers.errors import BadInput
from parsers.events import MARK

if TYPE_CHECKING:
    from companion.desktop.console.window import Console

NOTE_SHOWS = 12_000  # ms
NARRATION_EVERY = 250  # ms between looks for the line of narration that is on the clipboard
LATENESS_EVERY = 20_000  # The age of a late log is worked out again after this many ms.


class Daemon(QObject):
    _chosen = Signal(object)  # The user has chosen this job from the menu.
    _faulted = Signal(str)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link, self.overlay = link, Overlay()
        self.hides_overlay = False
        self._console: Console | None = None
        self._note = ""
        self._followed: object = None
        self._clipboard, self._hotkeys = Clipboard(), Hotkeys()
        self.pastes = PasteQueue(self._clipboard)
        self.menu = tray.TrayMenu(partial(menu.offers, self), self._chosen.emit)
        self._tray = tray.show(self.menu, icon.die("waiting"))
        self._redraw_timer, self._note_timer = (
            timer(self, self._draw),
            timer(self, partial(self._notify, ""), NOTE_SHOWS),
        )
        self._connect()
        faults.record(self._faulted.emit)
        self._bind_hotkeys()
        link.start()
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.console.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self.console.show()

    def _connect(self) -> None:
        cast(QApplication, QApplication.instance()).focusWindowChanged.connect(self._draw_soon)
        self._chosen.connect(self._do, Qt.ConnectionType.QueuedConnection)
        self._faulted.connect(self._tell_of_fault, Qt.ConnectionType.QueuedConnection)
        self._hotkeys.pressed.connect(self.press, Qt.ConnectionType.QueuedConnection)
        self._clipboard.user_copied.connect(self.pastes.user_copied)
        self._clipboard.user_copied.connect(self._draw_soon)
        self.overlay.placed.connect(self._keep_place)
        self.overlay.lock_toggled.connect(self._draw)
        self.link.overlay_move_wanted.connect(self.overlay.toggle_lock)
        self.link.clipboard_wanted.connect(self.pastes.keep_what_is_there)
        self.link.copy_wanted.connect(lambda parts: self._do(partial(self.pastes.copy, tuple(parts))))
        self.link.take_pastes = lambda pastes: self.pastes.offer(*pastes)
        self.link.heard.connect(self._hear)
        self.link.changed.connect(self._say_what_is_followed)
        self.link.changed.connect(self._draw)
        self.link.noted.connect(self._notify)

    def close(self) -> None:
        for part in (self, self._redraw_timer, self._note_timer, self._clipboard):
            part.blockSignals(True)
        self.link.close()
        self.pastes.give_back()
        self._hotkeys.release()
        self._tray.close()

    # These open windows. Most players never need them, so each is loaded at its first use.

    @property
    def console(self) -> "Console":
        if self._console is None:
            from companion.desktop.console.window import Console

            self._console = Console(self.link, self.menu.for_qt(), self._hotkeys)
        return self._console

    def open_console(self) -> None:
        self.console.showNormal()
        self.console.raise_()
        self.console.activateWindow()

    def show_itself(self) -> None:
        self.pastes.paused = False
        self._do(self.open_console)

    def welcome(self) -> None:
        from companion.desktop.welcome import Welcome

        self.first_run = Welcome(self.link)
        self.first_run.show()

    def audit(self) -> None:
        from companion.desktop.auditing import AuditDialog

        self.auditing = AuditDialog(self.link)
        self.auditing.show()

    # These do what the user asks for, from the menu or by hotkey.

    def press(self, setting: str) -> None:
        """Does what the hotkey with this setting is for."""
        link, table = self.link, self.link.snapshot.table
        duel, event = duels.choices_at(table), hosting.choices_at(table)
        yes, no = event.accept or duel.likeliest or duel.accept, event.dismiss or duel.not_a_fight
        jobs: dict[str, Job] = {
            "next_key": self.pastes.copy_next,
            "overlay_key": self.toggle_overlay,
            "console_key": self.open_console,
            "duel_key": lambda: link.do(NextProposal()) if duel.rivals else duels.ask_whom(link),
            "accept_key": lambda: self._act(yes, tr("Nothing is waiting to be accepted.")),
            "not_a_fight_key": lambda: self._act(no, tr("No duel is waiting to be accepted.")),
            "yield_key": lambda: self._act(duel.they_yield, tr("You are in no fight between two sides.")),
            "go_on_key": lambda: link.do(event.close_round) if event.close_round else self.console.scene.go_on_if_due(),
        }
        if event.take_all:
            jobs["accept_key"] = partial(link.ask, event.take_all, self._set_note)
        self._do(jobs[setting])

    def _do(self, job: Job) -> None:
        try:
            job()
        except BadInput as error:
            self._set_note(str(error))
        self._draw()

    def _act(self, action: Action | None, why_not: str) -> None:
        if action:
            self.link.do(action)
        else:
            self._set_note(why_not)

    def toggle_overlay(self) -> None:
        self.hides_overlay = not self.hides_overlay

    def toggle_pause(self) -> None:
        self.pastes.paused = not self.pastes.paused

    def copy_invitation(self) -> None:
        snapshot = self.link.snapshot
        if snapshot.terms.selected and snapshot.game:
            self.pastes.copy(views.invitation(snapshot.terms.selected, snapshot.game))
            self._set_note(_invitation_copied())
        else:
            self._set_note(tr("Choose a log and some rules first, and say something in the game."))

    def referee_copied_chat(self) -> None:
        """This is the only time that the clipboard is read as chat."""
        self.pastes.stop_holding()
        self.link.when_done(self.link.session.referee_copied(self._clipboard.text()), self._notify)

    def _keep_place(self, screen: str, place: tuple[int, int, int]) -> None:
        self.link.change(screen=screen, places=self.link.snapshot.settings.places | {screen: place})

    # These take what the session tells.

    def _hear(self, news: list[News]) -> None:
        for item in news:
            if isinstance(item, Posted):
                self.pastes.posted(item.text)
            elif isinstance(item, Found) and item.for_owner and not item.finding.routine:
                self._set_note(item.finding.text)
            elif isinstance(item, Paste) and self._note == _invitation_copied():
                self._set_note("")

    def _say_what_is_followed(self) -> None:
        snapshot = self.link.snapshot
        if (followed := (snapshot.log, snapshot.status.state)) != self._followed:
            self._followed = followed
            self._set_note(tr(snapshot.status.text) or tr("Following {name}.", name=hints.name_of_log(snapshot)))

    def _check_chat(self, chat: list[str]) -> None:
        game, before = self.link.snapshot.game, self.pastes.to_paste
        self.pastes.heard(chat, game.say if game else "")
        if self.pastes.to_paste != before:
            self._draw()

    # These show things.

    def _set_note(self, note: str) -> None:
        self._note = note
        if note:
            self._note_timer.start()

    def _notify(self, note: str) -> None:
        self._set_note(note)
        self._draw()

    def _tell_of_fault(self, text: str) -> None:
        if text != self._note:
            self._set_note(text)  # It is not drawn now, since drawing may be what failed.
            self._tray.tell(text)

    def _bind_hotkeys(self) -> None:
        if self._hotkeys.bind(self.link.snapshot.settings) and self._hotkeys.clashes:
            self._tray.tell(" ".join([self._hotkeys.clashes, tr("Choose other keys in the console's Settings.")]))

    def _draw_soon(self) -> None:
        self._redraw_timer.start(0)

    def _draw(self) -> None:
        snapshot, pastes = self.link.snapshot, self.pastes
        pastes.load_when_due()
        self._bind_hotkeys()
        notes = [snapshot.status.text if snapshot.status.state == "trouble" else self._note]
        if held_for := pastes.held_for:
            self.link.ask(Session.latest_chat, self._check_chat)
            self._redraw_timer.start(math.ceil(min(held_for, 1) * 1000))
            notes.append(
                tr("You copied something, so the ruling waits {count} s for the clipboard.", count=math.ceil(held_for))
            )
        elif pastes.to_paste and MARK not in pastes.to_paste[0]:  # Narration is no referee's line, so no notice comes.
            self.link.ask(Session.latest_chat, self._check_chat)
            self._redraw_timer.start(NARRATION_EVERY)
        elif snapshot.late or pastes.waiting_fights:
            self._redraw_timer.start(LATENESS_EVERY)
        is_hidden = pastes.paused or self.hides_overlay or self.overlay.is_in_the_way()
        below = hints.hints_at(snapshot, pastes, self._hotkeys.keys)
        self.overlay.display(snapshot, list(filter(None, notes)), below, is_hidden)
        if self._console:
            self._console.show_clipboard(pastes.to_paste, math.ceil(held_for))
        self._tray.refresh(icon.die("waiting" if pastes.paused else snapshot.status.state))


def _invitation_copied() -> str:
    return tr("The invitation is on your clipboard, ready to paste.")
