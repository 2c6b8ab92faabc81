"""The real program under strain. The tray's figures need Linux."""

import os
import sys
import time
from pathlib import Path
from random import Random

from tests.bench import fights
from tests.bench.console import write
from tests.bench.scan import seconds
from tests.engine.test_journal import test_a_kill_at_any_moment_loses_no_order_and_repeats_none as kills
from tests.program import ROLLREF, running, until, watching
from tests.x11 import desktop

HOURS = 12


def use(process):
    """Seconds of processor time, and resident MB."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(fields[21]) * os.sysconf(
        "SC_PAGESIZE"
    ) / 1e6


def idle(process, span=20):
    before, _ = use(process)
    time.sleep(span)
    return f"{(use(process)[0] - before) / span:.2%} of a core, {use(process)[1]:.0f} MB"


def tray(folder):
    """An hour of an event is 1,000 rolls and commands among 5,000 lines of chat."""
    log, played = folder / "tray.log", folder / "played.log"
    fights.write_log(played, "duel", 1000 * HOURS)
    lines = played.read_bytes().splitlines(keepends=True)
    log.touch()
    (folder / "settings.toml").write_text(f"log = '{log}'\nrules = 'duel'")
    with desktop() as screen, running(ROLLREF, env=screen.env) as process, log.open("ab", buffering=0) as game:
        until(lambda: screen.window("rollref overlay"))
        with running([sys.executable, "-c", "import time\nwhile True: time.sleep(0.1)"]) as baseline:
            time.sleep(2)
            print(f"baseline: Python waking ten times a second: {idle(baseline)}")
        print(f"the tray, idle: {idle(process)}", flush=True)
        sizes = []
        for number, line in enumerate(lines, 1):
            game.write(line + (line[:20] + b"Dan says: what a fight this is turning out to be\r\n") * 5)
            time.sleep(0.002)
            if number % (1000 * HOURS // 4) == 0:
                sizes.append(f"{use(process)[1]:.0f}")
        print(f"through a {HOURS}-hour event: {', '.join(sizes)} MB. Then idle: {idle(process)}", flush=True)
    (folder / "settings.toml").unlink()


def flood(folder, span=60):
    log, chance = folder / "flood.log", Random(1)
    chat = [
        "Dan says: well met",
        "Eve says: !status",
        "Eve says: !fight me vs Zed",
        "Finn rolls 3 (1-6)",
        "Eve says: !end",
    ]
    write(log, "Max says: !fight Ann vs Bob")
    with watching(log, "--headless") as expect:
        start = time.monotonic()
        for tick in range(span * 100):
            write(log, *chance.choices(chat, [40, 2, 2, 5, 1], k=50))
            time.sleep(max(0, start + (tick + 1) / 100 - time.monotonic()))
        write(log, "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
        start = time.monotonic()
        while "Ann 94" not in expect("ruling")["text"]:
            pass
        late, size = (time.monotonic() - start) * 1000, use(expect.process)[1]
        print(f"5,000 lines a second for {span} s, a tenth of them commands: then {late:.0f} ms behind, {size:.0f} MB")


def sizes(folder):
    """The baseline has the same number of rolls, in one short fight after another."""
    names = [[f"{side}{chr(97 + n // 26)}{chr(97 + n % 26)}" for side in ("Ann", "Bob")] for n in range(500)]
    start = [f"Max says: !fight hits {one} vs {other}" for one, other in names]
    ties = [[f"{name} rolls 50 (1-100)" for name in pair] for pair in names]
    logs = {
        "baseline": [line for n in range(500) for line in [start[n], *ties[n] * 20, "Max says: !end"]],
        "500 fights at once": [*start, *(line for _ in range(20) for tie in ties for line in tie)],
        "10,000 rounds, 200 undos": [start[0], *[*ties[0] * 50, "Max says: !undo"] * 200],
    }
    taken = {}
    for name, lines in logs.items():
        write(log := folder / f"{len(taken)}.log", *lines)
        taken[name] = seconds(*ROLLREF, "audit", log, "--format", "json")
        print(f"{name}: {taken[name]:.2f} s ({taken[name] / taken['baseline']:.1f}x)", flush=True)


def main(folder):
    sizes(folder)
    if sys.platform == "linux":
        flood(folder)
        tray(folder)
    (folder / "kills").mkdir()
    os.environ["ROLLREF_HOME"] = str(folder / "kills")
    kills(folder / "kills", 100)
    os.environ["ROLLREF_HOME"] = str(folder)
    print("100 kills at random moments: no order lost or repeated")
