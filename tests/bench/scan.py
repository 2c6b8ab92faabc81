"""A 300 MB log with 1% rolls, with the game detected. Whole processes, the best of three."""

import random
import shutil
import subprocess
import sys
import time

from tests.bench import baselines
from tests.program import ROLLREF

SIZE = 300_000_000
WORDS = "the a troll swings at you and misses! well met (( brb )) selling bags café, rolls-royce nice roll 100 hp"
FFXIV = "2026-11-14T20:01:02.0000000-05:00"
GAMES = {  # chat, a roll, and the baselines' pattern for the roll
    "wow": (
        "11/14 20:01:03.001  {who}-MoonGuard says: {text}",
        "11/14 20:01:02.367  {who} rolls {n} (1-100)",
        baselines.WOW_ROLL,
    ),
    "aol": (
        "{who}:\t{text}",
        "OnlineHost:\t{who} rolled 1 100-sided die: {n}",
        r"OnlineHost:\s+(?P<who>.+) rolled (?P<count>\d+) (?P<high>\d+)-sided dic?e: (?P<dice>[\d ]+)",
    ),
    "everquest": (
        "[Tue Sep 07 17:32:52 2021] {who} says, '{text}'",
        "[Tue Sep 07 17:32:49 2021] **A Magic Die is rolled by {who}.\r\n[Tue Sep 07 17:32:49 2021] "
        "**It could have been any number from 0 to 100, but this time it turned up a {n}.",
        r"\[(?P<time>[^]]+)\] \*\*It could have been any number from (?P<low>\d+) to (?P<high>\d+), .* (?P<total>\d+)",
    ),
    "ffxiv": (
        f"00|{FFXIV}|000A|{{who}} Lee|{{text}}|180cdebf2fa44a7b",
        f"00|{FFXIV}|204A||Random! {{who}} Lee rolls a {{n}} (out of 100).|5e0c880492f3dc47",
        r"00\|(?P<time>[^|]+)\|..[4C]A\|\|Random! (?P<who>.+) rolls a (?P<total>\d+) \(out of (?P<high>\d+)\)",
    ),
}


def write_log(log, chat, roll):
    chance, words = random.Random(1), WORDS.split()
    lines = (
        (roll if chance.random() < 0.01 else chat).format(
            who=chance.choice(["Ann", "Bob", "Maera", "Irvine"]),
            n=chance.randint(1, 100),
            text=" ".join(chance.choices(words, k=chance.randint(2, 18))),
        )
        for _ in range(50_000)
    )
    block = "".join(f"{line}\r\n" for line in lines).encode()
    with log.open("wb") as file:
        file.writelines([block] * round(SIZE / len(block)))


def seconds(*command):
    def once():
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.PIPE, check=True)
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def main(folder):
    log = folder / "huge.log"
    for game, (chat, roll, pattern) in GAMES.items():
        write_log(log, chat, roll)
        loop = seconds(sys.executable, baselines.__file__, "loop", log, pattern)
        rows = {"rolls": seconds(*ROLLREF, "rolls", log, "--format", "jsonl")}
        rows["audit"] = seconds(*ROLLREF, "audit", log, "--format", "json")
        if shutil.which("rg"):
            rows["rg -n"] = seconds("rg", "-n", f"^{pattern}", log)
        ratios = "   ".join(f"{name} {taken:.2f} s ({loop / taken:.1f}x)" for name, taken in rows.items())
        print(f"{game:<10} baseline: every line matched {loop:.2f} s   {ratios}", flush=True)
