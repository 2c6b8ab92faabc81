"""Logs with 1% rolls, for each wording of a roll, with the game detected. Whole processes, in seconds.

In brackets: how many times as quick as a loop that matches every line.
"""

import html
import random
import re
import shutil
import subprocess
import sys
import time
from typing import NamedTuple

from msgspec.structs import replace

from parsers.check import events
from parsers.events import Roll
from parsers.games import Games
from parsers.profile import Profile
from tests.bench import baselines
from tests.program import ROLLREF

LARGE, SMALL = 300_000_000, 50_000_000
MOST_PLAYED = ("wow", "aol", "everquest", "ffxiv")
WORDS = "the a troll swings at you and misses! well met (( brb )) selling bags café, rolls-royce nice roll 100 hp"
NEAR_MISSES = 0.05  # of the lines of a log that is full of them
_SAID = re.compile(r"\b(?:hi|bows|well met|a &(?:lt|amp); b)\b")
_ADDED_TO_NAME = ["", "e", "ika", "abel"]


class Wording(NamedTuple):
    """One of a profile's examples of a roll, and its examples of chat."""

    profile: Profile
    roll: str
    total: int
    chat: list[str]

    @property
    def pattern(self):
        """For the baselines: the roll's last line, with any name and any numbers."""
        escaped = re.sub(r"[][(){}.*+?|^$\\]", r"\\\g<0>", self.roll.splitlines()[-1].removesuffix("<BR>"))
        return "(?P<roll>{})".format(re.sub("[0-9]+", "[0-9]+", escaped).replace("Ann", r"Ann\w*"))


def wordings(profile):
    """The first example of each form of roll. A game with no known roll has one wording with none."""
    chat = [e["line"] for e in profile.examples if "channel" in e and _SAID.search(e["line"])]
    chat = [line for line in chat if line.isascii()] or chat
    shown = {}
    for form in profile.roll:
        alone = replace(profile, roll=[form])
        for line in (example["line"] for example in profile.examples if form.literal in example["line"]):
            if rolls := [event for event in events(alone, line) if isinstance(event, Roll)]:
                shown[line] = rolls[0].total
                break
    return [Wording(profile, line, total, chat) for line, total in shown.items()] or [Wording(profile, "", 0, chat)]


def write_log(log, wording, size, near_misses=0.0):
    """Returns the number of rolls in it. A near miss is chat that has a roll's literal in it."""
    chance, profile = random.Random(1), wording.profile
    literals = [form.literal for form in profile.roll if form.literal in wording.roll]
    words = WORDS.split() + re.findall(r"[^\x00-\x7f]", wording.roll)  # in the same script as the roll

    def said():
        text = chance.choices(words, k=chance.randint(2, 18))
        if literals and chance.random() < near_misses:
            text.insert(1, f"{chance.choice(literals).strip()} {wording.total}")
        line = chance.choice(wording.chat)
        return _SAID.sub((html.escape if "</" in line else str)(" ".join(text)), line)

    lines = [wording.roll if wording.roll and number % 100 == 50 else said() for number in range(10_000)]
    chance.shuffle(lines)
    text = "".join(line.replace("Ann", "Ann" + chance.choice(_ADDED_TO_NAME)) + "\n" for line in lines)
    block = text.replace("\n", "\r\n").encode(profile.encoding, "replace")
    with log.open("wb") as file:
        file.writelines([block] * (blocks := max(1, round(size / len(block)))))
    return blocks * 100 * bool(wording.roll)


def timed(*command):
    start = time.perf_counter()
    run = subprocess.run(command, stdout=subprocess.PIPE)
    assert run.returncode == 0 or (command[0] == "rg" and run.returncode == 1), command  # 1: it found nothing
    return time.perf_counter() - start, run.stdout


def seconds(*command, runs=3):
    return min(timed(*command)[0] for _ in range(runs))


def row(log, name, wording, size, near_misses=0.0, forms=("jsonl",)):
    rolls, runs = write_log(log, wording, size, near_misses), 2 if size == LARGE else 1
    pattern = wording.pattern if wording.roll else "no roll"
    loop = seconds(sys.executable, baselines.__file__, "loop", log, pattern, runs=1)
    taken = {"rg -n": seconds("rg", "-n", f"^{pattern}", log, runs=runs)} if shutil.which("rg") else {}
    for form in forms:
        taken[form], printed = min(timed(*ROLLREF, "rolls", log, "--format", form) for _ in range(runs))
        assert printed.count(b"\n") == rolls + (form != "jsonl"), name
    taken["audit"] = seconds(*ROLLREF, "audit", log, "--format", "json", runs=runs)
    figures = "  ".join(f"{what} {spent:.2f} ({loop / spent:.1f}x)" for what, spent in taken.items())
    print(f"{name:<24} {size // 10**6:>3} MB  loop {loop:.2f}  {figures}", flush=True)


def main(folder):
    log, games = folder / "huge.log", Games()
    for game in MOST_PLAYED:
        row(log, game, wordings(games[game])[0], LARGE, forms=("jsonl", "csv", "table"))
    for profile in games.all():
        each = wordings(profile)
        for number, wording in enumerate(each, 1):
            row(log, f"{profile.name} {number}", wording, SMALL)
        if each[0].roll:
            row(log, f"{profile.name}, near misses", each[0], SMALL, NEAR_MISSES)
    log.unlink()
