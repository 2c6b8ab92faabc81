"""The tray's menu. pystray may read it on another thread, so it is built from a still copy of the state."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from pystray import Menu, MenuItem

from companion.desktop.icon import State
from companion.desktop.outbox import Draft
from companion.store.settings import Settings


class MenuState(NamedTuple):
    settings: Settings
    paused: bool = False
    has_ruling: bool = False
    unposted: int = 0
    drafts: tuple[Draft, ...] = ()
    rivals: tuple[str, ...] = ()
    following: str = ""
    rulesets: tuple[str, ...] = ()
    board: str = ""  # the tag of the latest roll board
    late: str = ""
    autostart: bool = False
    face: State = "waiting"
    hidden: bool = False  # the overlay
    unlocked: bool = False
    found: tuple[tuple[str, str], ...] = ()  # the title and the place of each log on this computer


def menu(state: Callable[[], MenuState], chosen: Callable[[str, object], None]) -> Menu:
    def item(text: str, action: str, value: object = None, ticked: bool | None = None, **options: bool) -> MenuItem:
        checked = None if ticked is None else lambda _: ticked
        return MenuItem(_plain(text), lambda: chosen(action, value), checked=checked, **options)

    def items() -> Iterator[MenuItem]:
        now = state()
        settings = now.settings
        yield item("Copy the last ruling", "copy_latest", enabled=now.has_ruling)
        if now.unposted:
            yield item(f"Copy an unposted line ({now.unposted})", "copy_unposted")
        if now.board:
            yield item("Copy the roll board", "copy_board", now.board)
        if now.drafts:
            drafts = [item(_preview(draft), "copy_draft", draft) for draft in reversed(now.drafts)]
            yield MenuItem("Get back what I copied", Menu(*drafts))
        yield from (item(f"My opponent is {name}", "swap", name) for name in now.rivals[-5:])
        yield Menu.SEPARATOR
        if now.late:
            yield item(now.late, "", enabled=False)
            yield item("Install the addon that mends this", "addon")
        yield item("Referee copied chat", "copied_chat")
        logs = [item("Whichever was written last", "follow", "", not settings.log, radio=True)]
        logs += [item(title, "follow", log, log == settings.log, radio=True) for title, log in now.found]
        logs += [Menu.SEPARATOR, item("Choose a file…", "choose_log"), item("Choose a folder…", "choose_folder")]
        yield MenuItem(_plain(f"Log: {now.following or 'none yet'}"), Menu(*logs))
        rulesets = [
            item(name, "choose_rules", name, name == settings.rules.lower(), radio=True) for name in now.rulesets
        ]
        yield MenuItem(f"Rules: {settings.rules}", Menu(*rulesets))
        yield item(f"I am {settings.me}…" if settings.me else "My character…", "choose_me")
        yield item(f"Roster: {Path(settings.roster).name}…" if settings.roster else "Choose a roster…", "choose_roster")
        if settings.roster:
            yield item("Use no roster", "drop_roster")
        yield Menu.SEPARATOR
        yield item("Host console", "console", default=True)
        yield item("Audit a log…", "audit")
        overlay = [
            item("Show it", "overlay", ticked=not now.hidden),
            item("Move and size it", "unlock", ticked=now.unlocked),
        ]
        yield MenuItem("Overlay", Menu(*overlay))
        yield item("Set up…", "welcome")
        yield item("Start with my computer", "autostart", not now.autostart, ticked=now.autostart)
        yield item("Pause", "pause", ticked=now.paused)
        yield item("Quit", "quit")

    return Menu(items)


def _plain(text: str) -> str:
    return text if sys.platform == "darwin" else text.replace("&", "&&")  # or it would mark a shortcut


def _preview(draft: Draft) -> str:
    text = " ".join(draft.text[:200].split()) or "(a picture or a file)"
    return text if len(text) <= 40 else f"{text[:40]}…"
