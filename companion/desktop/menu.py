"""This is the tray's menu. pystray may read it on another thread, so it is built from a still copy of the state."""

import sys
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from pystray import Menu, MenuItem

from companion.desktop.duels import DuelChoices
from companion.desktop.icon import State
from companion.desktop.paste_queue import Draft
from companion.desktop.texts import tr
from companion.store.catalogue import EVENTS, SUGGESTED, Entry, Group
from companion.store.settings import Settings

PREVIEW = 40  # A draft is shown by this many letters.


class Command(Enum):
    """The user asks for one of these from the menu, or by hotkey."""

    COPY_LATEST = auto()
    COPY_NEXT = auto()
    COPY_DRAFT = auto()
    COPY_BOARD = auto()
    COPY_INVITATION = auto()
    DUEL = auto()
    ASK_WHOM_TO_DUEL = auto()
    ACCEPT_DUEL = auto()
    NOT_A_FIGHT = auto()
    GO_ON = auto()
    MAKE_HOST = auto()
    THEY_YIELD = auto()
    I_YIELD = auto()
    INSTALL_ADDON = auto()
    REFEREE_COPIED_CHAT = auto()
    FOLLOW = auto()
    CHOOSE_LOG = auto()
    CHOOSE_FOLDER = auto()
    USE_RULES = auto()
    USE_DUEL_RULES = auto()
    CHOOSE_CHARACTER = auto()
    CHOOSE_ROSTER = auto()
    DROP_ROSTER = auto()
    OPEN_CONSOLE = auto()
    AUDIT = auto()
    TOGGLE_OVERLAY = auto()
    MOVE_OVERLAY = auto()
    SET_UP = auto()
    START_WITH_COMPUTER = auto()
    PAUSE = auto()
    QUIT = auto()


HOTKEY_COMMANDS = {
    "next_key": Command.COPY_NEXT,
    "overlay_key": Command.TOGGLE_OVERLAY,
    "console_key": Command.OPEN_CONSOLE,
    "duel_key": Command.DUEL,
    "accept_key": Command.ACCEPT_DUEL,
    "not_a_fight_key": Command.NOT_A_FIGHT,
    "yield_key": Command.THEY_YIELD,
    "go_on_key": Command.GO_ON,
}


class MenuState(NamedTuple):
    settings: Settings
    face: State = "waiting"
    paused: bool = False
    has_ruling: bool = False
    has_board: bool = False
    waiting_fights: int = 0  # This many have unposted lines.
    drafts: tuple[Draft, ...] = ()
    duel: DuelChoices = DuelChoices()
    following: str = ""
    found: tuple[tuple[str, str], ...] = ()  # These are the title and the place of each log on this computer.
    rules: Sequence[Group] = ()
    duel_rules: str | None = None  # These are chosen apart, while the other rules are an event's.
    late: str = ""
    autostart: bool = False
    overlay_hidden: bool = False
    overlay_unlocked: bool = False


def menu(state: Callable[[], MenuState], chosen: Callable[[Command, object], None]) -> Menu:
    return Menu(lambda: _Items(state(), chosen).all())


class _Items:
    def __init__(self, state: MenuState, chosen: Callable[[Command, object], None]) -> None:
        self._state, self._settings, self._chosen = state, state.settings, chosen

    def all(self) -> Iterator[MenuItem]:
        for section in (self._copying, self._duel, self._following, self._program):
            yield from section()
            yield Menu.SEPARATOR  # pystray drops one that has nothing after it.

    def _item(
        self, text: str, command: Command, value: object = None, ticked: bool | None = None, **options: bool
    ) -> MenuItem:
        checked = None if ticked is None else lambda _: ticked
        return MenuItem(_plain(text), lambda: self._chosen(command, value), checked=checked, **options)

    def _copying(self) -> Iterator[MenuItem]:
        state, item = self._state, self._item
        yield item(tr("Copy the last ruling"), Command.COPY_LATEST, enabled=state.has_ruling)
        if state.waiting_fights:
            yield item(tr("Copy an unposted line ({count})", count=state.waiting_fights), Command.COPY_NEXT)
        if state.has_board:
            yield item(tr("Copy the roll board"), Command.COPY_BOARD)
        yield item(tr("Copy an invitation"), Command.COPY_INVITATION)
        if state.drafts:
            drafts = [item(_preview(draft), Command.COPY_DRAFT, draft) for draft in reversed(state.drafts)]
            yield MenuItem(tr("Get back what I copied"), Menu(*drafts))

    def _duel(self) -> Iterator[MenuItem]:
        duel, item = self._state.duel, self._item
        if duel.leader:
            yield item(tr("Let {name}, who leads the group, host", name=duel.leader), Command.MAKE_HOST, duel.leader)
        if duel.accept:
            accept = tr("Accept the duel with {name}", name=duel.opponent) if duel.opponent else tr("Accept the duel")
            yield item(accept, Command.ACCEPT_DUEL)
            yield item(tr("Not a fight"), Command.NOT_A_FIGHT)
        if duel.can_start:
            yield from (item(tr("My opponent is {name}", name=name), Command.DUEL, name) for name in duel.rivals)
            others = [item(name, Command.DUEL, name) for name in duel.others]
            yield MenuItem(
                tr("Duel"), Menu(*others, Menu.SEPARATOR, item(tr("Someone else…"), Command.ASK_WHOM_TO_DUEL))
            )
        if duel.they_yield:
            yield item(
                tr("{name} yields", name=duel.opponent) if duel.opponent else tr("They yield"), Command.THEY_YIELD
            )
            yield item(tr("I yield"), Command.I_YIELD)

    def _following(self) -> Iterator[MenuItem]:
        state, settings, item = self._state, self._settings, self._item
        if state.late:
            yield MenuItem(state.late, None, enabled=False)
            yield item(tr("Install the addon that mends this"), Command.INSTALL_ADDON)
        yield item(tr("Referee copied chat"), Command.REFEREE_COPIED_CHAT)
        logs = Menu(
            item(tr("Whichever was written last"), Command.FOLLOW, "", not settings.log, radio=True),
            *(item(title, Command.FOLLOW, log, log == settings.log, radio=True) for title, log in state.found),
            Menu.SEPARATOR,
            item(tr("Choose a file…"), Command.CHOOSE_LOG),
            item(tr("Choose a folder…"), Command.CHOOSE_FOLDER),
        )
        yield MenuItem(_plain(tr("Log: {name}", name=state.following or tr("none yet"))), logs)
        yield MenuItem(
            _plain(tr("Rules: {name}", name=Path(settings.rules).stem or tr("none"))),
            Menu(*self._rules(state.rules, Command.USE_RULES, settings.rules)),
        )
        if state.duel_rules:
            groups = [group for group in state.rules if group.title != EVENTS]
            rules = self._rules(groups, Command.USE_DUEL_RULES, state.duel_rules)
            yield MenuItem(_plain(tr("My own duels: {name}", name=state.duel_rules)), Menu(*rules))
        yield item(
            tr("I am {name}…", name=settings.me) if settings.me else tr("My character…"), Command.CHOOSE_CHARACTER
        )
        if settings.roster:
            yield item(tr("Roster: {name}…", name=Path(settings.roster).name), Command.CHOOSE_ROSTER)
            yield item(tr("Use no roster"), Command.DROP_ROSTER)
        else:
            yield item(tr("Choose a roster…"), Command.CHOOSE_ROSTER)

    def _rules(self, groups: Sequence[Group], command: Command, chosen: str) -> Iterator[MenuItem]:
        """There is a submenu for each thing that a player may want."""

        def item(entry: Entry) -> MenuItem:
            return self._item(entry.label, command, entry.name, entry.name == chosen.lower(), radio=True)

        yield from (MenuItem(_plain(tr(group.title)), Menu(*map(item, group.entries))) for group in groups)
        yield Menu.SEPARATOR
        yield MenuItem(tr(SUGGESTED), None, enabled=False)

    def _program(self) -> Iterator[MenuItem]:
        state, item = self._state, self._item
        yield item(tr("Host console"), Command.OPEN_CONSOLE, default=True)
        yield item(tr("Audit a log…"), Command.AUDIT)
        overlay = Menu(
            item(tr("Show it"), Command.TOGGLE_OVERLAY, ticked=not state.overlay_hidden),
            item(tr("Move and size it"), Command.MOVE_OVERLAY, ticked=state.overlay_unlocked),
        )
        yield MenuItem(tr("Overlay"), overlay)
        yield item(tr("Set up…"), Command.SET_UP)
        yield item(
            tr("Start with my computer"), Command.START_WITH_COMPUTER, not state.autostart, ticked=state.autostart
        )
        yield item(tr("Pause"), Command.PAUSE, ticked=state.paused)
        yield item(tr("Quit"), Command.QUIT)


def _plain(text: str) -> str:
    """Except on macOS, a single & would mark a shortcut."""
    return text if sys.platform == "darwin" else text.replace("&", "&&")


def _preview(draft: Draft) -> str:
    text = " ".join(draft.text[: 5 * PREVIEW].split()) or tr("(a picture or a file)")
    return text if len(text) <= PREVIEW else f"{text[:PREVIEW]}…"
