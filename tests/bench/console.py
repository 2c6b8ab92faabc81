"""The console with 50 fights and 20,000 rulings, on no screen: from a click or a roll until it has repainted."""

import os
import statistics
import time

FIGHTS, RULINGS, TRIES = 50, 20_000, 60
PAIRS = [[f"{side}{chr(97 + n // 26)}{chr(97 + n % 26)}" for side in ("Ann", "Bob")] for n in range(FIGHTS)]


def write(log, *lines):
    with log.open("a") as file:
        file.writelines(f"11/14 20:00:00.000  {line}\n" for line in lines)


def tie(pair, number):
    return [f"{name} rolls {11 + number % 89} (1-100)" for name in pair]


def timings(log, fights, rulings):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QMenu, QPushButton

    from companion.desktop.console.window import Console
    from companion.desktop.hotkey import Hotkeys
    from companion.desktop.session import Session
    from companion.store.settings import Settings

    def until(condition):
        while not condition():
            QApplication.processEvents()
            time.sleep(0.0005)
        QApplication.processEvents()

    def timed(action, done):
        taken = []
        for number in range(TRIES):
            start, before = time.perf_counter(), done()
            action(number)
            until(lambda before=before: done() != before)
            taken.append((time.perf_counter() - start) * 1000)
            QTest.qWait(20)
        return statistics.median(taken), max(taken)

    def click_a_fight(number):
        spot = page.list.visualItemRect(page.list.topLevelItem(page.list.chosen() == [1])).center()
        spot.setX(20)
        QTest.mouseClick(page.list.viewport(), Qt.MouseButton.LeftButton, pos=spot)

    write(log, *(f"Max says: !fight {one} vs {other}" for one, other in PAIRS[:fights]))
    write(log, *(line for number in range(rulings) for line in tie(PAIRS[number % fights], number)))
    session = Session(Settings(log=str(log)))
    console = Console(session, QMenu(), Hotkeys())
    page, undo = console.fights, next(b for b in console.findChildren(QPushButton) if b.text() == "&Undo")
    session.start()
    console.show()
    until(lambda: len(page.stream.told.rows) >= rulings and len(session.fights) >= fights)

    page.list.scrollToTop()

    def rows():
        return len(page.stream.told.rows)

    found = {
        "choosing a fight": timed(click_a_fight, page.panel.title.text),
        "a new ruling": timed(lambda number: write(log, *tie(PAIRS[1], number)), rows),
        "undo": timed(lambda _: QTest.mouseClick(undo, Qt.MouseButton.LeftButton), rows),
    }
    session.close()
    console.close()
    return found


def main(folder):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    app = QApplication([])
    baseline, full = timings(folder / "few.log", 2, 20), timings(folder / "many.log", FIGHTS, RULINGS)
    for name, (median, worst) in full.items():
        print(
            f"{name:<18} median {median:5.1f} ms   worst {worst:5.1f} ms   {median / baseline[name][0]:.1f}x 2 fights"
        )
    app.shutdown()
