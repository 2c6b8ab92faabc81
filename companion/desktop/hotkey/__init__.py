"""Hotkeys work while the game has the focus. They are registered with the system, and use no keyboard hook."""

import re
import sys
from functools import partial

from PySide6.QtCore import QObject, Signal

from companion.store.settings import HOTKEYS, Settings

if sys.platform == "win32":
    from companion.desktop.hotkey.windows import Grab
elif sys.platform == "linux":
    from companion.desktop.hotkey.x11 import Grab
else:
    from companion.desktop.hotkey.macos import Grab


def unfit(held: set[str], key: str, system: str = sys.platform) -> str:
    """Says why some keys make no hotkey. A hotkey is taken from every other program."""
    is_character = bool(re.fullmatch("[a-z0-9]", key) and held - {"shift"})
    if held - {"ctrl", "shift", "alt", "meta"} or not (is_character or re.fullmatch("f([1-9]|1[0-9]|2[0-4])", key)):
        return "Use an F key, or Ctrl or Alt with a letter or a digit."
    if (held - {"shift"} == {"ctrl"} and key in ("a", "c", "v", "x", "y", "z")) or (held == {"alt"} and key == "f4"):
        return "Every other program needs it."
    if system == "win32" and is_character and {"ctrl", "alt"} <= held:
        return "On Windows, Ctrl+Alt is AltGr, which many keyboards need for typing."
    return ""


class Hotkeys(QObject):
    pressed = Signal(str)  # This gives the name of the setting.
    bound = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.problems: dict[str, str] = {}  # These go by the name of the setting.
        self.clashes = ""
        self._wanted: dict[str, str] = {}
        self._grabs: list[Grab] = []

    @property
    def keys(self) -> dict[str, str]:
        """Gives the keys that work, by the name of their setting."""
        return {name: keys for name, keys in self._wanted.items() if keys and name not in self.problems}

    def bind(self, settings: Settings) -> bool:
        """Registers the hotkeys in the settings, and returns False if they were the same already."""
        wanted = {setting: getattr(settings, setting) for setting in HOTKEYS}
        if wanted == self._wanted:
            return False
        self.release()
        self._wanted, used = wanted, set[frozenset[str]]()
        self.problems = {
            name: fault for name, keys in wanted.items() if keys and (fault := self._grab(name, keys, used))
        }
        self.clashes = " ".join(self.problems.values()) if Grab.POSSIBLE else ""
        self.bound.emit()
        return True

    def release(self) -> None:
        while self._grabs:
            self._grabs.pop().release()

    def _grab(self, setting: str, keys: str, used: set[frozenset[str]]) -> str:
        *held, key = keys.lower().replace(" ", "").split("+")
        if not Grab.POSSIBLE:
            return "There are no hotkeys on this system."
        if why_not := unfit(set(held), key):
            return f"{keys} can't be a hotkey. {why_not}"
        if frozenset([*held, key]) in used:
            return f"{keys} is given to two things."
        used.add(frozenset([*held, key]))
        self._grabs.append(grab := Grab(set(held), key.upper(), partial(self.pressed.emit, setting)))
        return "" if grab.held else f"{keys} is taken by another program."
