"""From appending the deciding roll to its ruling, over 300 exchanges."""

import random
import statistics
import subprocess
import sys
import time

from tests.bench import baselines
from tests.chat import Script
from tests.program import ROLLREF, running
from tests.x11 import desktop

EXCHANGES = 300


def timings(command, log, ruled=None, **options):
    """Starts with an empty log, and with no journal, in which these lines would have been ruled on already."""
    log.write_bytes(b"")
    for file in [*log.parent.glob("journal.sqlite*"), *log.parent.glob("backups/*")]:
        file.unlink()
    chance, script, taken = random.Random(1), Script(), []
    with running(command, stdout=subprocess.PIPE, **options) as process, log.open("ab", buffering=0) as game:

        def read_until(kind):
            while kind not in process.stdout.readline():
                assert process.poll() is None

        read_until(b"ready")
        for number in range(EXCHANGES):
            tie = 11 + number % 90  # the fight goes on, and each ruling differs from the last
            game.write(script(f"Ann {tie}").encode())
            deciding = script(f"Bob {tie}").encode()
            time.sleep(chance.uniform(0.03, 0.05))
            start = time.perf_counter()
            game.write(deciding)
            ruled() if ruled else read_until(b"ruling")
            taken.append((time.perf_counter() - start) * 1000)
            if ruled:
                read_until(b"ruling")
            time.sleep(0.02)
    return statistics.median(taken), statistics.quantiles(taken, n=100)[-1]


def clipboard_timings(command, log):
    """Until the X server reports that the clipboard has been set."""
    from Xlib import display
    from Xlib.ext import xfixes

    with desktop() as screen:
        x = display.Display(screen.display)
        x.xfixes_query_version()
        clipboard, mask = x.get_atom("CLIPBOARD"), xfixes.XFixesSetSelectionOwnerNotifyMask
        x.xfixes_select_selection_input(x.screen().root, clipboard, mask)
        x.sync()
        return timings(command, log, x.next_event, env=screen.env)


def main(folder):
    log = folder / "live.log"
    watch = [*ROLLREF, "watch", log, "--json"]
    rows = {
        "baseline: 10 ms poll, 10 ms queue": timings([sys.executable, baselines.__file__, "poll", log], log),
        "to stdout": timings([*watch, "--headless"], log),
        "to stdout, --poll": timings([*watch, "--headless", "--poll"], log),
    }
    if sys.platform == "linux":
        rows["to the clipboard"] = clipboard_timings(watch, log)
    base = next(iter(rows.values()))[0]
    for name, (median, p99) in rows.items():
        print(f"{name:<36} median {median:5.2f} ms   p99 {p99:5.2f} ms   {base / median:4.1f}x the baseline")
