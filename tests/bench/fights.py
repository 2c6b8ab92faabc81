"""A log that is all fights: 150,000 events for each ruleset, with two to four fighters from a roster."""

import sys
from random import Random

from companion.rulesets import RULESETS
from tests import autoplay
from tests.bench import baselines
from tests.bench.scan import seconds
from tests.chat import Chat
from tests.program import ROLLREF

EVENTS = 150_000


OFTEN = {  # what players say, besides their rolls
    "hits": ["!use nuke", "!use parry"],
    "accuracy": ["!attack {}", "!use Fire {}"],
    "statdice": ["!attack {}", "!use X {}", "!use Y", "!defend"],
    "d20grid": ["!attack {} with X", "!attack {} with Y", "!reload"],
}


def write_log(log, rules):
    chance, chat, written = Random(1), Chat(rules="", roster=autoplay.roster(rules)), []
    for number in range(EVENTS):
        fight = number and autoplay.latest_fight(chat)
        if not fight or fight.bout.over:
            chat(f"Max: !fight {rules} {chance.choice(autoplay.SIDES)}")
        elif not fight.wait.asks and chance.random() > 0.1:
            chat(autoplay.as_asked(chat, chance))
        else:
            fighter = chance.choice(fight.wait.awaited())
            enemy = chance.choice(fight.bout.enemies(fighter) or fight.bout.fighters)
            chat(f"{fighter.name}: {chance.choice(OFTEN[rules]).format(enemy.name)}")
        written.append(chat.log)
        chat.log = b""  # or each line would copy the whole log
    log.write_bytes(b"".join(written))
    return chat.settings.roster


def main(folder):
    log = folder / "fights.log"
    for rules in RULESETS:
        roster = write_log(log, rules)
        loop = seconds(sys.executable, baselines.__file__, "loop", log)
        taken = seconds(*ROLLREF, "audit", log, "--roster", roster, "--format", "json")
        print(
            f"{rules:<10} {EVENTS / taken:,.0f} events a second   {taken / loop:.1f}x the time of a matching loop",
            flush=True,
        )
