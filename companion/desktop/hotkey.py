"""The key that steps through unposted lines. It is registered with the system: no keyboard hook is used."""

import sys
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from PySide6.QtCore import QObject, Signal

KEYS = "Ctrl+Shift+F9"
_TAKEN = f"{KEYS} is taken, by rollref if it is running, or else by another program."


class Hotkey(QObject):
    pressed = Signal()

    def __init__(self) -> None:
        super().__init__()
        problem: Future[str] = Future()
        Thread(target=_listen, args=[problem.set_result, self.pressed.emit], daemon=True).start()
        self.problem = problem.result(timeout=10)


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _CONTROL, _SHIFT, _NO_REPEAT, _F9, _WM_HOTKEY = 0x2, 0x4, 0x4000, 0x78, 0x312

    def _listen(report: Callable[[str], None], pressed: Callable[[], None]) -> None:
        user, message = ctypes.windll.user32, wintypes.MSG()
        registered = user.RegisterHotKey(None, 1, _CONTROL | _SHIFT | _NO_REPEAT, _F9)  # for this thread's queue
        report("" if registered else _TAKEN)
        while registered and user.GetMessageW(ctypes.byref(message), None, _WM_HOTKEY, _WM_HOTKEY) > 0:
            pressed()

elif sys.platform == "linux":
    from contextlib import suppress

    from Xlib import XK, X, display, error

    def _listen(report: Callable[[str], None], pressed: Callable[[], None]) -> None:
        x, clash = display.Display(), error.CatchError(error.BadAccess)
        key, held = x.keysym_to_keycode(XK.XK_F9), X.ControlMask | X.ShiftMask
        for locks in (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask):  # Caps Lock and Num Lock count as modifiers
            x.screen().root.grab_key(key, held | locks, True, X.GrabModeAsync, X.GrabModeAsync, onerror=clash)
        x.sync()
        report(_TAKEN if clash.get_error() else "")
        with suppress(error.ConnectionClosedError):
            while True:
                if x.next_event().type == X.KeyPress:
                    pressed()

else:

    def _listen(report: Callable[[str], None], pressed: Callable[[], None]) -> None:
        report("There is no hotkey on this system.")
