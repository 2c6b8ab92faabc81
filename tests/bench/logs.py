"""Writes huge logs: some shaped like real players' logs, and one for each profile from its own examples."""

import html
import random
import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from parsers.check import events
from parsers.events import Roll
from parsers.profile import Profile

WORDS = "the a troll swings at you and misses! well met (( brb )) selling bags café, rolls-royce nice roll 100 hp"
PLAIN_WORDS = "the a troll at you and we go now need more mana well met brb selling bags for 85 gold ok lol thanks"
NAMES = ["Rimibi", "Susuzeze", "Lesuv", "Dorut", "Vibegu", "Teko", "Zuvog", "Robilol", "Lavoge", "Litedi"]
_SAID = re.compile(r"\b(?:hi|bows|well met|a &(?:lt|amp); b)\b")
_ADDED_TO_NAME = ["", "e", "ika", "abel"]
_FIRST_DAY = date(2021, 1, 1)


class Shape(NamedTuple):
    """The kinds of line in a real log, each with its share. Lines are 70 to 80 bytes long, as they are there."""

    file: str
    day: str  # This and `stamp` are for `strftime`.
    stamp: str
    lines: dict[str, float]
    roll: str
    roll_share: float
    pattern: str  # The baseline matches this.


WOW_RAID = Shape(
    file="WoWChatLog.txt",
    day="\n%m/%d ",
    stamp="%m/%d %H:%M:%S.421  ",
    lines={
        "|Hchannel:raid|h[Raid]|h {who}: {words}": 0.35,
        "[4. Trade] {who}: {words}!": 0.13,
        "{who} whispers: {words}": 0.2,
        "{who} receives loot: Emblem of Valor.": 0.31,
    },
    roll="{who} rolls {total} (1-100)",
    roll_share=0.012,
    pattern=r"(?P<time>\S+ \S+)  (?P<who>\w+) rolls (?P<total>\d+) \((?P<low>\d+)-(?P<high>\d+)\)",
)
EVERQUEST_RAID = Shape(
    file="eqlog_Tester_green.txt",
    day="\n[%a %b %d ",
    stamp="[%a %b %d %H:%M:%S %Y] ",
    lines={
        "{who} tries to hit a Servant of Noz, but misses!": 0.32,
        "{who} slashes a Servant of Noz for {total} points of damage.": 0.45,
        "{who} begins to cast a spell.": 0.11,
        "{who} tells the guild, '{words}'": 0.1,
    },
    roll="**A Magic Die is rolled by {who}.\n"
    "**It could have been any number from 0 to 100, but this time it turned up a {total}.",
    roll_share=0.019,
    pattern=r"\[(?P<time>[^]]+)\] \*\*It could have been any number from (?P<low>\d+) to (?P<high>\d+), "
    r"but this time it turned up a (?P<total>\d+)",
)


def write_shaped(log, shape, size):
    """Writes the same evening on day after day, and returns the number of rolls."""
    chance, lines, rolls = random.Random(1), [], 0
    kinds, shares = [*shape.lines, shape.roll], [*shape.lines.values(), shape.roll_share]
    for number, kind in enumerate(chance.choices(kinds, shares, k=10_000)):
        stamp = (datetime(2021, 1, 1, 18) + timedelta(seconds=number * 2)).strftime(shape.stamp)
        words = " ".join(chance.choices(PLAIN_WORDS.split(), k=chance.randint(1, 12)))
        text = kind.format(who=chance.choice(NAMES), words=words, total=chance.randint(1, 100))
        lines += [stamp + line for line in text.split("\n")]
        rolls += kind == shape.roll
    evening = "".join(f"\n{line}\r" for line in lines).encode()
    evenings = max(1, round(size / len(evening)))
    with log.open("wb") as file:
        for number in range(evenings):
            day = _FIRST_DAY + timedelta(days=number % 365)
            dated = evening.replace(_FIRST_DAY.strftime(shape.day).encode(), day.strftime(shape.day).encode())
            file.write(dated[1:] + b"\n")
    return evenings * rolls


class Wording(NamedTuple):
    """This is one of a profile's examples of a roll, and its examples of chat."""

    profile: Profile
    roll: str
    chat: list[str]

    @property
    def pattern(self):
        """The baselines match the roll's last line, with any name and any numbers."""
        escaped = re.sub(r"[][(){}.*+?|^$\\]", r"\\\g<0>", self.roll.splitlines()[-1].removesuffix("<BR>"))
        return "(?P<roll>{})".format(re.sub("[0-9]+", "[0-9]+", escaped).replace("Ann", r"Ann\w*"))


def wordings(profile):
    """Returns the first example of each form of roll. A game with no known roll has one wording with none."""
    chat = [e["line"] for e in profile.examples if "channel" in e and _SAID.search(e["line"])]
    chat = [line for line in chat if line.isascii()] or chat
    shown = []
    for form in profile.roll:
        alone = replace(profile, roll=[form])
        for line in (example["line"] for example in profile.examples if form.literal in example["line"]):
            if any(isinstance(event, Roll) for event in events(alone, line)):
                shown.append(line)
                break
    return [Wording(profile, line, chat) for line in shown] or [Wording(profile, "", chat)]


def write_log(log, wording, size, near_misses=0.0, rolls=100):
    """Writes so many rolls in each 10,000 lines, and returns their number. A near miss is chat with "rolls" in it."""
    chance, profile = random.Random(1), wording.profile
    words = WORDS.split() + re.findall(r"[^\x00-\x7f]", wording.roll)  # in the same script as the roll

    def said():
        text = chance.choices(words, k=chance.randint(2, 18))
        if chance.random() < near_misses:
            text.insert(1, "rolls")
        line = chance.choice(wording.chat)
        return _SAID.sub((html.escape if "</" in line else str)(" ".join(text)), line)

    lines = [wording.roll if wording.roll and number < rolls else said() for number in range(10_000)]
    lines[1:] = chance.sample(lines[1:], len(lines) - 1)  # The first roll tells apart two games with the same chat.
    text = "".join(line.replace("Ann", "Ann" + chance.choice(_ADDED_TO_NAME)) + "\n" for line in lines)
    block = text.replace("\n", "\r\n").encode(profile.encoding, "replace")
    with log.open("wb") as file:
        file.writelines([block] * (blocks := max(1, round(size / len(block)))))
    return blocks * rolls if wording.roll else 0
