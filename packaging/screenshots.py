"""Remakes the pictures in docs/pictures, from the real windows on a real log.

python packaging/screenshots.py [FOLDER]
"""

import os
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "PYSTRAY_BACKEND": "dummy"}

from PySide6.QtGui import QColor, QFont, QLinearGradient, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from companion.desktop.console.window import Console
from companion.desktop.hotkey import Hotkeys
from companion.desktop.overlay import Overlay
from companion.desktop.session import Session
from companion.desktop.welcome import Welcome
from companion.store.settings import Settings

ROSTER = """
hosts = ["Maera"]
[characters]
Ann.hits = { class = "mage" }
Bob.hits = { class = "fighter" }
Troll = { player = "Maera", hits = { hits = 9 } }
Eve.d20grid = { hp = 50, spd = 3, act = 2, atk = 3, def = 2, at = "B3", weapons = { Rifle = "12/6/1/3" } }
Finn.d20grid = { hp = 60, spd = 2, act = 2, atk = 2, def = 3, at = "G4", weapons = { Cannon = "18/5/2/2" } }
"""
EVENING = """Maera says: !fight d20grid Eve vs Finn map=canyon
Eve rolls 17 (1-20)
Finn rolls 6 (1-20)
Maera says: !fight Ann, Bob, Cid vs Troll
Ann rolls 94 (1-100)
Bob rolls 12 (1-100)
Cid rolls 15 (1-20)
Cid rolls 71 (1-100)
Maera rolls 41 (1-100)
Maera rolls 92 (1-100)
Maera rolls 33 (1-100)
Ann rolls 66 (1-100)
Bob rolls 48 (1-100)
Maera rolls 20 (1-100)"""


def pause() -> None:
    for _ in range(40):
        QApplication.processEvents()
        time.sleep(0.01)


def play(log: Path, script: str) -> None:
    start = datetime.now() - timedelta(seconds=4 * script.count("\n"))
    with log.open("a", encoding="utf-8") as file:
        for number, line in enumerate(script.splitlines()):
            file.write(f"{start + timedelta(seconds=4 * number):%m/%d %H:%M:%S}.000  {line}\n")
    pause()


def over_a_game(overlay: QWidget) -> QPixmap:
    """From daylight to night."""
    picture = QPixmap(overlay.width() + 60, overlay.height() + 40)
    sky = QLinearGradient(0, 0, picture.width(), picture.height())
    sky.setColorAt(0, QColor("#f4ecd0"))
    sky.setColorAt(1, QColor("#101a2e"))
    with QPainter(picture) as painter:
        painter.fillRect(picture.rect(), sky)
        painter.drawPixmap(30, 20, overlay.grab())
    return picture


def main(pictures: Path, home: Path) -> None:
    os.environ["ROLLREF_HOME"] = str(home)
    os.chdir(home)  # so that no folder's name shows
    log = Path("WoWChatLog.txt")
    Path("roster.toml").write_text(ROSTER, "utf-8")
    play(log, "Maera says: Welcome, all.")
    session = Session(Settings(log=str(log), roster="roster.toml", me="Maera"), saves=False)
    session.start()
    welcome, console, overlay = Welcome(session), Console(session, QMenu(), Hotkeys()), Overlay(session.settings)
    welcome.show()
    pause()
    play(log, "Maera rolls 4 (1-6)")
    welcome.grab().save(str(pictures / "welcome.png"))
    console.resize(1180, 700)
    console.show()
    play(log, EVENING)
    overlay.display(session.fights[1:], [], ["On your clipboard, ready to paste."], hidden=False)
    over_a_game(overlay).save(str(pictures / "overlay.png"))
    console.grab().save(str(pictures / "console.png"))
    console.fights.list.choose(1)
    pause()
    console.grab().save(str(pictures / "map.png"))
    session.close()


if __name__ == "__main__":
    app = QApplication([])
    app.setFont(QFont("DejaVu Sans", 9))
    folder = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent.parent / "docs/pictures").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        main(folder, Path(temporary))
