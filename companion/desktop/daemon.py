"""The daemon joins the session to the clipboard, the overlay, the tray and the hotkeys."""

import math
import time
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from companion.desktop import autostart, choosers, duels, hosting, icon, tray
from companion.desktop.clipboard import Clipboard
from companion.desktop.hotkey import Hotkeys
from companion.desktop.link import Link
from companion.desktop.menu import HOTKEY_COMMANDS, Command, MenuState, menu
from companion.desktop.overlay import Overlay
from companion.desktop.paste_queue import PasteQueue
from companion.desktop.texts import tr
from companion.engine.news import News, Snapshot
from companion.engine.session import Session
from companion.engine.terms import rulesets_of
from companion.referee.output import views
from companion.referee.output.chat_lines import squeezed
from companion.referee.output.notices import Found, Paste, Posted
from companion.referee.state.actions import Action, DuelWith, MakeHost, NextProposal
from companion.store import catalogue, faults
from parsers.errors import BadInput
from parsers.events import MARK

if TYPE_CHECKING:
    from companion.desktop.console.window import Console

NOTE_SHOWS = 12  # seconds
NARRATION_EVERY = 250  # ms between looks for the line of narration that is on the clipboard
LATENESS_EVERY = 20  # The age of a late log is worked out again after this many seconds.
MOST_LOGS = 12  # The menu lists this many.


class Daemon(QObject):
    _chosen = Signal(object, object)
    _faulted = Signal(str)

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link
        self.overlay = Overlay()
        self.menu_state = MenuState(link.snapshot.settings)
        self.menu = menu(lambda: self.menu_state, self._chosen.emit)
        self._console: Console | None = None
        self._overlay_hidden = False
        self._note = ""
        self._followed: object = None
        self._autostart = autostart.is_on()
        self._clipboard = Clipboard()
        self._pastes = PasteQueue(self._clipboard)
        self._hotkeys = Hotkeys()
        self._tray = tray.show(self.menu, icon.die("waiting"))
        self._redraw_timer, self._note_timer = QTimer(self), QTimer(self)
        self._redraw_timer.setSingleShot(True)
        self._note_timer.setSingleShot(True)
        self._connect()
        faults.record(self._faulted.emit)
        self._bind_hotkeys()
        link.start()
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.console.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self.console.show()

    def _connect(self) -> None:
        self._redraw_timer.timeout.connect(self._draw)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusWindowChanged.connect(self._draw_soon)
        self._note_timer.timeout.connect(lambda: self._notify(""))
        self._chosen.connect(self.do, Qt.ConnectionType.QueuedConnection)
        self._faulted.connect(self._tell_of_fault, Qt.ConnectionType.QueuedConnection)
        self._hotkeys.pressed.connect(lambda setting: self._chosen.emit(HOTKEY_COMMANDS[setting], None))
        self._clipboard.user_copied.connect(self._user_copied)
        self.overlay.placed.connect(self._keep_place)
        self.overlay.lock_wanted.connect(lambda: self.do(Command.MOVE_OVERLAY))
        self.link.overlay_move_wanted.connect(lambda: self.do(Command.MOVE_OVERLAY))
        self.link.clipboard_wanted.connect(self._pastes.keep_what_is_there)
        self.link.heard.connect(self._hear)
        self.link.changed.connect(self._say_what_is_followed)
        self.link.changed.connect(self._draw)
        self.link.noted.connect(self._notify)
        self.link.copy_wanted.connect(self._copy)

    @property
    def console(self) -> "Console":
        """Most players never open the console, so it is loaded only when it is needed."""
        if self._console is None:
            from companion.desktop.console.window import Console

            self._console = Console(self.link, tray.as_qt(self.menu), self._hotkeys)
        return self._console

    def welcome(self) -> None:
        from companion.desktop.welcome import Welcome

        self.first_run = Welcome(self.link)
        self.first_run.show()

    def audit(self) -> None:
        from companion.desktop.auditing import AuditDialog

        self.auditing = AuditDialog(self.link)
        self.auditing.show()

    def show_itself(self) -> None:
        self._pastes.paused = False
        self.do(Command.OPEN_CONSOLE)

    def close(self) -> None:
        for part in (self, self._redraw_timer, self._note_timer, self._clipboard):
            part.blockSignals(True)
        self.link.close()
        self._pastes.give_back()
        self._hotkeys.release()
        self._tray.close()

    def do(self, command: Command, value: Any = None) -> None:
        link, snapshot = self.link, self.link.snapshot
        duel, event = duels.choices_at(snapshot.table), hosting.choices_at(snapshot.table)
        match command:
            case Command.COPY_LATEST:
                self._pastes.copy_latest()
            case Command.COPY_NEXT:
                self._pastes.copy_next()
            case Command.COPY_DRAFT:
                self._pastes.copy_draft(value)
            case Command.COPY_BOARD:
                self._pastes.copy(_latest_board(snapshot.table))
            case Command.COPY_INVITATION:
                self._copy_invitation(snapshot)
            case Command.DUEL if value:
                self._duel(value)
            case Command.DUEL if duel.rivals:
                link.do(NextProposal())
            case Command.DUEL | Command.ASK_WHOM_TO_DUEL:
                choosers.ask_name(tr("Duel"), tr("Whom are you fighting?"), [*duel.rivals, *duel.others], self._duel)
            case Command.ACCEPT_DUEL:
                self._act(event.accept or duel.likeliest or duel.accept, tr("Nothing is waiting to be accepted."))
            case Command.GO_ON if event.close_round:
                link.do(event.close_round)
            case Command.GO_ON:
                self.console.scene.go_on_if_due()
            case Command.MAKE_HOST:
                link.do(MakeHost(person=value))
            case Command.NOT_A_FIGHT:
                self._act(event.dismiss or duel.not_a_fight, tr("No duel is waiting to be accepted."))
            case Command.THEY_YIELD:
                self._act(duel.they_yield, tr("You are in no fight between two sides."))
            case Command.I_YIELD:
                self._act(duel.i_yield, tr("You are in no fight between two sides."))
            case Command.INSTALL_ADDON:
                choosers.install_addon(self, self._notify)
            case Command.REFEREE_COPIED_CHAT:  # This is the only time that the clipboard is read as chat.
                self._pastes.stop_holding()
                link.when_done(link.session.referee_copied(self._clipboard.text()), self._notify)
            case Command.FOLLOW:
                link.change(log=value, profile="")
            case Command.CHOOSE_LOG | Command.CHOOSE_FOLDER:
                choosers.log(link, folder=command is Command.CHOOSE_FOLDER)
            case Command.USE_RULES:
                link.change(rules=value)
            case Command.USE_DUEL_RULES:
                link.change(duel_rules=value)
            case Command.CHOOSE_CHARACTER:
                choosers.character(link)
            case Command.CHOOSE_ROSTER:
                if file := choosers.to_open(tr("Choose a roster"), snapshot.settings.roster, "*.toml"):
                    link.change(roster=str(file))
            case Command.DROP_ROSTER:
                link.change(roster="")
            case Command.OPEN_CONSOLE:
                self.console.showNormal()
                self.console.raise_()
                self.console.activateWindow()
            case Command.AUDIT:
                self.audit()
            case Command.TOGGLE_OVERLAY:
                self._overlay_hidden = not self._overlay_hidden
            case Command.MOVE_OVERLAY:
                self.overlay.unlock(not self.overlay.unlocked)
            case Command.SET_UP:
                self.welcome()
            case Command.START_WITH_COMPUTER:
                self._start_with_computer(value)
            case Command.PAUSE:
                self._pastes.paused = not self._pastes.paused
            case Command.QUIT:
                QApplication.exit()
        self._draw()

    def _act(self, action: Action | None, why_not: str) -> None:
        if action:
            self.link.do(action)
        else:
            self._set_note(why_not)

    def _duel(self, name: str) -> None:
        def start() -> None:
            self.link.do(DuelWith(name=name))

        if name and self.link.snapshot.table.owner:
            start()
        elif name:
            choosers.character(self.link, then=start)

    def _copy_invitation(self, snapshot: Snapshot) -> None:
        if snapshot.terms.selected and snapshot.game:
            self._pastes.copy(views.invitation(snapshot.terms.selected, snapshot.game))
            self._set_note(_invitation_copied())
        else:
            self._set_note(tr("Choose a log and some rules first, and say something in the game."))

    def _start_with_computer(self, on: bool) -> None:
        try:
            autostart.turn(on)
        except BadInput as error:
            self._set_note(str(error))
        self._autostart = autostart.is_on()

    def _hear(self, news: list[News]) -> None:
        for item in news:
            if isinstance(item, Posted):
                self._pastes.posted(item.text)
            elif isinstance(item, Found) and item.for_owner and not item.finding.routine:
                self._set_note(item.finding.text)
        pastes = [item for item in news if isinstance(item, Paste)]
        self._pastes.offer(*pastes)
        if pastes and self._note == _invitation_copied():
            self._set_note("")

    def _say_what_is_followed(self) -> None:
        snapshot = self.link.snapshot
        if (followed := (snapshot.log, snapshot.status.state)) != self._followed:
            self._followed = followed
            self._set_note(tr(snapshot.status.text) or tr("Following {name}.", name=self._name_of_log()))

    def _name_of_log(self) -> str:
        followed = self.link.snapshot.file or self.link.snapshot.log
        return followed.name if followed else ""

    def _set_note(self, note: str) -> None:
        self._note = note
        if note:
            self._note_timer.start(NOTE_SHOWS * 1000)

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

    def _copy(self, parts: tuple[str, ...]) -> None:
        self._pastes.copy(tuple(parts))
        self._draw()

    def _user_copied(self) -> None:
        self._pastes.user_copied()
        self._draw_soon()

    def _draw_soon(self) -> None:
        self._redraw_timer.start(0)

    def _check_draft(self, chat: list[str]) -> None:
        if self._pastes.held_for:
            self._pastes.stop_holding_if_said(chat)
            if not self._pastes.held_for:
                self._draw()

    def _check_narration(self, chat: list[str]) -> None:
        for line in self._pastes.to_paste[:1]:
            game = self.link.snapshot.game
            if squeezed(line.removeprefix(game.say if game else "")) in map(squeezed, chat):
                self._pastes.posted(line)
                self._draw()

    def _keep_place(self, screen: str, place: tuple[int, int, int]) -> None:
        self.link.change(screen=screen, places=self.link.snapshot.settings.places | {screen: place})

    def _draw(self) -> None:
        snapshot, pastes = self.link.snapshot, self._pastes
        pastes.load_when_due()
        self._bind_hotkeys()
        duel, late = duels.choices_at(snapshot.table), _lateness(snapshot)
        notes = [snapshot.status.text if snapshot.status.state == "trouble" else self._note]
        if held_for := pastes.held_for:
            self.link.ask(Session.latest_chat, self._check_draft)
            self._redraw_timer.start(math.ceil(min(held_for, 1) * 1000))
            notes.append(
                tr("You copied something, so the ruling waits {count} s for the clipboard.", count=math.ceil(held_for))
            )
        elif pastes.to_paste and MARK not in pastes.to_paste[0]:  # Narration is no referee's line, so no notice comes.
            self.link.ask(Session.latest_chat, self._check_narration)
            self._redraw_timer.start(NARRATION_EVERY)
        elif late or pastes.waiting_fights:
            self._redraw_timer.start(LATENESS_EVERY * 1000)
        event = hosting.choices_at(snapshot.table)
        hints = [self._host_hint(event), self._clipboard_hint(), "" if event.accept else self._duel_hint(duel), late]
        is_hidden = pastes.paused or self._overlay_hidden or self._is_overlay_in_the_way()
        self.overlay.display(snapshot, list(filter(None, notes)), list(filter(None, hints)), is_hidden)
        if self._console:
            self._console.show_clipboard(pastes.to_paste, math.ceil(held_for))
        state = self._menu_state(snapshot, duel, late)
        if state != self.menu_state:  # On Windows, a refresh closes the menu.
            self.menu_state = state
            self._tray.refresh(icon.die(state.face))

    def _is_overlay_in_the_way(self) -> bool:
        """On a small screen the overlay would cover the window of ours that is in use, or the one behind a dialog."""
        active = QApplication.activeWindow()
        if active is None or active is self.overlay or self.overlay.unlocked:
            return False
        windows = [active, (active.parentWidget() or active).window()]
        return any(window.frameGeometry().intersects(self.overlay.frameGeometry()) for window in windows)

    def _clipboard_hint(self) -> str:
        if not self._pastes.is_loaded:
            return ""
        others, key = len(self._pastes.waiting_fights) - 1, self._hotkeys.keys.get("next_key")
        if others > 0 and key:
            return tr("On your clipboard. {key} loads {count} more.", key=key, count=others)
        if more := len(self._pastes.to_paste) - 1:
            return tr("On your clipboard, with {count} more to follow.", count=more)
        return tr("On your clipboard, ready to paste.")

    def _host_hint(self, event: hosting.HostChoices) -> str:
        keys = self._hotkeys.keys
        yes, no, go_on = keys.get("accept_key"), keys.get("not_a_fight_key"), keys.get("go_on_key")
        if event.accept:
            return tr("Yes: {yes}. No: {no}.", yes=yes, no=no) if yes and no else tr("Answer in the console.")
        if event.close_round and go_on and event.fight and any(each.rolled for each in event.fight.fighters):
            return tr("{key} closes the round.", key=go_on)
        return ""

    def _duel_hint(self, duel: duels.DuelChoices) -> str:
        keys = self._hotkeys.keys
        yes, no, another = keys.get("accept_key"), keys.get("not_a_fight_key"), keys.get("duel_key")
        hints = []
        if duel.likeliest and yes:
            hints.append(tr("If so: {key}.", key=yes))
        elif duel.accept and yes and no:
            hints.append(tr("Paste it to accept, or {yes}. Not a fight: {no}.", yes=yes, no=no))
        elif duel.accept:
            hints.append(tr("Paste it to accept."))
        if duel.rivals and duel.can_start:
            another = another or tr("See the tray")
            instead = tr("Or a duel with {name}? {key}.", name=duel.rivals[0], key=another)
            hints.append(instead if duel.accept else tr("A duel with {name}? {key}.", name=duel.rivals[0], key=another))
        return " ".join(hints)

    def _menu_state(self, snapshot: Snapshot, duel: duels.DuelChoices, late: str) -> MenuState:
        found = snapshot.found[:MOST_LOGS]
        return MenuState(
            settings=snapshot.settings,
            face="waiting" if self._pastes.paused else snapshot.status.state,
            paused=self._pastes.paused,
            has_ruling=self._pastes.has_ruling,
            has_board=bool(_latest_board(snapshot.table)),
            waiting_fights=len(self._pastes.waiting_fights),
            drafts=tuple(self._pastes.drafts),
            duel=duel,
            following=self._name_of_log(),
            found=tuple((f"{log.profile.title}: {(log.newest or log.target).name}", str(log.target)) for log in found),
            rules=catalogue.grouped(rulesets_of(snapshot.terms), snapshot.profile),
            duel_rules=snapshot.terms.duel_rules if snapshot.terms.duel_rules != snapshot.terms.rules else None,
            late=late,
            autostart=self._autostart,
            overlay_hidden=self._overlay_hidden,
            overlay_unlocked=self.overlay.unlocked,
        )


def _invitation_copied() -> str:
    return tr("The invitation is on your clipboard, ready to paste.")


def _latest_board(table: views.TableView) -> tuple[str, ...]:
    """Returns the chat lines of the latest roll board, if there is one."""
    boards = sorted((fight for fight in (*table.fights, *table.boards) if fight.board), key=lambda board: board.at)
    return boards[-1].status_lines if boards else ()


def _lateness(snapshot: Snapshot) -> str:
    if not snapshot.late:
        return ""
    minutes = max(0, time.time() - snapshot.written) / 60
    age = tr("{count} min", count=round(minutes)) if minutes < 120 else tr("hours")
    return tr("The game writes its log late, in blocks: the last line is {age} old.", age=age)
