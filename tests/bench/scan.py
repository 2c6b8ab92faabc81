"""Huge logs, with the game detected. Whole processes are timed, in seconds of the processor's time.

In brackets: how many times as quick as a loop that matches every line.
"""

import os
import subprocess
import sys
import time

from parsers.games import Games
from tests.bench import baselines
from tests.bench.logs import EVERQUEST_RAID, WOW_RAID, wordings, write_log, write_shaped
from tests.program import ROLLREF

SIZE = 200_000_000
NEAR_MISSES = 0.4  # of the chat lines hold the word "rolls"
LONGEST = 600  # seconds that a command may take


def timed(*command):
    """Returns the seconds on the clock, and what the command printed."""
    start = time.perf_counter()
    run = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=LONGEST)
    return time.perf_counter() - start, run.stdout


def seconds(*command, runs=3):
    return min(timed(*command)[0] for _ in range(runs))


def processor_seconds(*command, runs=2):
    """Returns the least of some runs, and what was printed. On Windows it is the time on the clock."""
    spent = []
    for _ in range(runs):
        before = os.times()
        on_the_clock, printed = timed(*command)
        after = os.times()
        used = after.children_user + after.children_system - before.children_user - before.children_system
        spent.append(used or on_the_clock)
    return min(spent), printed


def row(name, log, rolls, pattern, forms=("jsonl",), with_audit=True):
    loop, _ = processor_seconds(sys.executable, baselines.__file__, "loop", log, pattern)
    taken = {}
    for form in forms:
        taken[f"rolls {form}"], printed = processor_seconds(*ROLLREF, "rolls", log, "--format", form)
        assert printed.count(b"\n") == rolls + (0 if form == "jsonl" else 1), name
    if with_audit:
        taken["audit"], _ = processor_seconds(*ROLLREF, "audit", log, "--format", "json", runs=1)
    figures = "  ".join(f"{what} {spent:.2f} ({loop / spent:.2f}x)" for what, spent in taken.items())
    print(f"{name:<40} {log.stat().st_size / 1e6:3.0f} MB  loop {loop:.2f}  {figures}", flush=True)
    log.unlink()


def main(folder):
    for name, shape in [("a World of Warcraft raid", WOW_RAID), ("an EverQuest raid", EVERQUEST_RAID)]:
        log = folder / shape.file
        row(name, log, write_shaped(log, shape, SIZE), shape.pattern, forms=("jsonl", "csv", "table"))
    talk = WOW_RAID._replace(lines=WOW_RAID.lines | {"{who} rolls his eyes (1-2 times)": 0.05}, roll_share=0.0005)
    log = folder / talk.file
    row("talk of rolls, with numbers", log, write_shaped(log, talk, SIZE), talk.pattern)
    log = folder / "huge.log"
    for profile in Games().all():
        wording = wordings(profile)[0]
        pattern = wording.pattern if wording.roll else "no roll"
        for rolls in (1, 100) if wording.roll else (0,):
            written = write_log(log, wording, SIZE, NEAR_MISSES, rolls)
            row(
                f"{profile.name}, near misses, {rolls / 10_000:.2%} rolls",
                log,
                written,
                pattern,
                with_audit=rolls < 100,
            )
