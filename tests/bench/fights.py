"""`audit --format json` reads a log that is all fights, with two to four fighters. The time is the processor's."""

import sys
from random import Random

from tests import autoplay
from tests.bench import baselines
from tests.bench.scan import processor_seconds
from tests.chat import Chat
from tests.program import ROLLREF

EVENTS = 30_000
RULES_FILES = ["crits-and-counters", "grindstone"]
OFTEN = {  # Players say these, besides their rolls.
    "hits": ["!use nuke", "!use parry"],
    "accuracy": ["!attack {}", "!use Fire {}"],
    "statdice": ["!attack {}", "!use X {}", "!use Y", "!defend"],
    "d20grid": ["!attack {} with X", "!attack {} with Y", "!reload"],
}


def declaration(rules, chance):
    if rules in OFTEN:
        return f"Max: !fight {rules} {chance.choice(autoplay.SIDES)}"
    return f"Max: !fight {rules} Ann vs Bob" if rules in RULES_FILES else autoplay.declare(rules, chance)


def next_line(chat, rules, chance):
    if rules == "highest":  # Four people roll, and some of them twice.
        rolls = [f"{name} {chance.randint(1, 100)}" for name in chance.choices(autoplay.NAMES, k=6)]
        return " | ".join(["+200", *rolls])
    fight = chat.fight if chat.table and chat.table.fights else None
    if not fight or fight.bout.over:
        return declaration(rules, chance)
    if rules == "check" and len(fight.record.moves) > 40:
        return "Max: !end"
    if rules not in OFTEN or (not fight.wait.asks and chance.random() > 0.1):
        return autoplay.as_asked(chat, chance)
    fighter = chance.choice(fight.wait.awaited())
    enemy = chance.choice(fight.bout.enemies(fighter) or fight.bout.fighters)
    return f"{fighter.name}: {chance.choice(OFTEN[rules]).format(enemy.name)}"


def write_log(log, rules, events=EVENTS):
    """Returns the options with which the log is to be audited."""
    chance, chat, written = Random(1), Chat(rules=rules, roster=autoplay.roster(rules)), []
    while len(written) < events:
        written += chat(next_line(chat, rules, chance)).log.splitlines(keepends=True)
        chat.log = b""  # Otherwise each line would copy the whole log.
    log.write_bytes(b"".join(written))
    return ["--rules", rules, *(["--roster", chat.settings.roster] if chat.settings.roster else [])]


def main(folder):
    log = folder / "fights.log"
    for rules in [*autoplay.RULES, *RULES_FILES]:
        options = write_log(log, rules)
        loop, _ = processor_seconds(sys.executable, baselines.__file__, "loop", log)
        taken, _ = processor_seconds(*ROLLREF, "audit", log, *options, "--format", "json")
        print(f"{rules:<20} {EVENTS / taken:,.0f} events a second   {taken / loop:.1f}x the loop's time", flush=True)
