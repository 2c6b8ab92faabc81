import logging
import sys
import threading

import pytest

from tests.program import append


@pytest.fixture
def log(tmp_path):
    (tmp_path / "WoWChatLog.txt").touch()
    return tmp_path / "WoWChatLog.txt"


@pytest.fixture
def start(qtbot, qapp, log, monkeypatch):
    """Starts the daemon in this process, with no screen."""
    from companion.desktop.daemon import Daemon
    from companion.desktop.hotkey import Hotkeys
    from companion.desktop.session import Session
    from companion.store import settings

    monkeypatch.setattr(Hotkeys, "bind", lambda *_: False)  # they need a real desktop, and are tested on one
    monkeypatch.setattr("pystray.Icon.HAS_MENU", False)
    daemons, hooks = [], (sys.excepthook, threading.excepthook, logging.root.handlers[:])

    def start(*lines, **chosen):
        append(log, *lines)
        if chosen := {"log": str(log), **chosen} if chosen.get("log") != "" else {}:
            settings.save(**chosen)
        daemons.append(daemon := Daemon(Session(settings.load())))
        sys.excepthook, threading.excepthook = hooks[:2]  # so that a fault fails the test
        qtbot.waitUntil(lambda: not chosen or bool(daemon.session.ask(bool)))
        return daemon

    yield start
    logging.root.handlers[:] = hooks[2]
    for daemon in daemons:
        daemon.close()
        daemon.overlay.close()
        daemon.console.close()
    qapp.clipboard().clear()  # with no screen, Qt would free what is on it after Python has gone
