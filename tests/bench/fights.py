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


def write_log(log, rules):
    chance, chat, written = Random(1), Chat(rules=rules, roster=autoplay.roster(rules)), []
    chat(autoplay.declare(rules, chance))
    for _ in range(EVENTS - 1):
        fight = autoplay.latest_fight(chat)
        if fight.bout.over:
            chat(autoplay.declare(rules, chance))
        elif chance.random() < 0.1:
            fighter = chance.choice(fight.wait.awaited())
            chat(f"{fighter.name.split()[0]}: {autoplay.action(fight, fighter, chance)}")
        else:
            chat(autoplay.as_asked(chat, chance))
        written.append(chat.log)
        chat.log = b"\n"
    log.write_bytes(b"".join(written).replace(b"\n\n", b"\n"))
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
