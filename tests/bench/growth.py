"""Ten times the work should take about ten times as long.

Each log is refereed by a running table that keeps its journal, a line at a time, and then by an audit. The time is the
processor's, and leaves out start-up.
"""

import os
import time
from itertools import product
from string import ascii_lowercase

from companion.audit.run import audit
from companion.engine.live import Live
from companion.engine.terms import reading_of, terms_of
from companion.store.journal import Journal
from companion.store.settings import Settings
from tests.chat import body

SMALL, LARGE = 100, 1000
NAMES = ["N" + "".join(letters) for letters in product(ascii_lowercase, repeat=3)]
TIE = ["Ann 50", "Bob 50"]


def pairs(count):
    return zip(NAMES[: 2 * count : 2], NAMES[1 : 2 * count : 2], strict=True)


def open_fights(count):
    return [*(f"Cid: !fight {one} vs {other}" for one, other in pairs(count)), *["Dax 3/6"] * count]


def timed_fights(count):
    return [*(f"Cid: !fight statdice {one} vs {other} minutes=90" for one, other in pairs(count)), *["Dax 3/6"] * count]


def rounds(count):
    return ["Max: !fight Ann vs Bob", *TIE * count]


def rounds_of_a_crowded_duel(count):
    return [*TIE * 2, *(line for number in range(count) for line in ["+61", f"{NAMES[number]} 50", "+61", *TIE])]


def rounds_with_undos(count):
    return ["Max: !fight Ann vs Bob", *[*TIE * 50, "Max: !undo"] * (count // 50)]


def rounds_of_an_event_with_slips(count):
    """There are a tenth as many rounds, and each has twelve players, a roll that is voided, and a second roll."""
    rolls = [f"{name} {2 + number}/20" for number, name in enumerate(NAMES[:12])]
    one = ["Max: !check 10", *rolls, f"Max: !void {NAMES[3]}", f"{NAMES[3]} 7/20", f"{NAMES[4]} 9/20"]
    return [f"Max: !fight host-d20 {', '.join(NAMES[:12])} vs Troll", *one * (count // 10)]


def rollers_for_loot(count):
    return [f"{name} {1 + number % 100}" for number, name in enumerate(NAMES[:count])]


JOBS = [open_fights, timed_fights, rounds, rounds_of_a_crowded_duel, rounds_with_undos, rollers_for_loot]
JOBS += [rounds_of_an_event_with_slips]


def stamped(script):
    """Gives the lines of a log, 0.3 seconds apart unless the script lets time pass."""
    tenths = 0
    for line in ["Ann: hi", *script]:
        tenths += 10 * int(line) if line.startswith("+") else 3
        if not line.startswith("+"):
            minutes, seconds = divmod(tenths / 10, 60)
            hours, minutes = divmod(int(minutes), 60)
            yield f"11/{14 + hours // 24} {hours % 24:02}:{minutes:02}:{seconds:06.3f}  {body(line)}\r\n".encode()


def seconds_of(script, folder):
    """Returns the time of the running table, and that of the audit."""
    folder.mkdir()
    os.environ["ROLLREF_HOME"] = str(folder)
    log = folder / "chat.log"
    settings, journal = Settings(log=str(log), rules="hits"), Journal.to_keep()
    with log.open("wb", buffering=0) as game:
        live = Live(log, reading_of(settings, finished=False), terms_of(settings), journal, lambda news: None)
        live.catch_up()
        start = time.process_time()
        for line in stamped(script):
            game.write(line)
            live.read()
        running = time.process_time() - start
    journal.close()
    os.environ["ROLLREF_HOME"] = str(folder / "auditor")
    start = time.process_time()
    audit([log], settings, lambda share: None)
    return running, time.process_time() - start


def main(folder):
    seconds_of(timed_fights(10), folder / "first")  # This loads what the others would otherwise pay for.
    for job in JOBS:
        small, large = (seconds_of(job(count), folder / f"{job.__name__} {count}") for count in (SMALL, LARGE))
        figures = [f"{more:.2f} s ({more / less:.0f}x)" for less, more in zip(small, large, strict=True)]
        print(f"{LARGE:,} {job.__name__.replace('_', ' '):<26} live {figures[0]:<16} audit {figures[1]}", flush=True)
