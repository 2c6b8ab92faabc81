"""Start-up, and a 2 GB log. Whole processes, each beside Python doing the least that the job needs."""

import subprocess
import sys
import time

from parsers.games import Games
from tests.bench import baselines
from tests.bench.scan import seconds, wordings, write_log
from tests.program import ROLLREF, watching

SMALL, HUGE = 1_000_000, 2_000_000_000
GAMES = ("wow", "ffxiv")  # both name their owner in the log, so a start must search it
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def until_following(log, *options):
    start = time.perf_counter()
    with watching(log, "--headless", *options):
        return time.perf_counter() - start


def megabytes(*command):
    """At the peak. A small process starts the command, since a child's figure begins at its parent's."""
    peak = subprocess.run([sys.executable, "-c", _PEAK, *command], capture_output=True, check=True)
    return int(peak.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6


def main(folder):
    log, games = folder / "start.log", Games()
    bare = seconds(sys.executable, "-c", "pass", runs=5)
    print(f"{'--version':<32} {seconds(*ROLLREF, '--version', runs=5) * 1000:4.0f} ms   Python {bare * 1000:.0f} ms")
    taken = {}
    for profile in games.all():
        write_log(log, wordings(profile)[0], SMALL)
        taken[profile.name] = seconds(*ROLLREF, "rolls", log)
    loop = seconds(sys.executable, baselines.__file__, "loop", log)
    for name in (min(taken, key=taken.get), max(taken, key=taken.get)):
        print(f"{f'rolls on 1 MB, {name}':<32} {taken[name] * 1000:4.0f} ms   a matching loop {loop * 1000:.0f} ms")
    for game in GAMES:
        write_log(log, wordings(games[game])[0], HUGE)
        count = seconds(sys.executable, baselines.__file__, "count", log, runs=2)
        ready = min(until_following(log) for _ in range(2))
        print(f"{f'following 2 GB, {game}':<32} {ready:4.2f} s    counting its lines {count:.2f} s", flush=True)
    print(f"{'the same, under accuracy':<32} {until_following(log, '--rules', 'accuracy'):4.2f} s")
    if sys.platform != "win32":
        least = megabytes(sys.executable, baselines.__file__, "count", log)
        for command, form in [("rolls", "jsonl"), ("audit", "json")]:
            peak = megabytes(*ROLLREF, command, log, "--format", form)
            print(f"{f'{command} on 2 GB, at its peak':<32} {peak:4.0f} MB   counting its lines {least:.0f} MB")
    log.unlink()
