"""A log that is all fights: 150,000 events for each ruleset, with two to four fighters."""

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


def next_line(chat, rules, chance):
    fight = chat.engine.referee and autoplay.latest_fight(chat)
    if not fight or (len(fight.moves) > 20 if rules == "highest" else fight.bout.over):
        return (
            autoplay.declare(rules, chance)
            if rules not in OFTEN
            else f"Max: !fight {rules} {chance.choice(autoplay.SIDES)}"
        )
    if rules == "check" and len(fight.moves) > 40:
        return "Max: !end"
    if rules not in OFTEN or (not fight.wait.asks and chance.random() > 0.1):
        return autoplay.as_asked(chat, chance)
    fighter = chance.choice(fight.wait.awaited())
    enemy = chance.choice(fight.bout.enemies(fighter) or fight.bout.fighters)
    return f"{fighter.name}: {chance.choice(OFTEN[rules]).format(enemy.name)}"


def write_log(log, rules, events=EVENTS):
    chance, chat, written = Random(1), Chat(rules=rules, roster=autoplay.roster(rules)), []
    while len(written) < events:
        written += chat(next_line(chat, rules, chance)).log.splitlines(keepends=True)
        chat.log = b""  # or each line would copy the whole log
    log.write_bytes(b"".join(written))
    return ["--rules", rules, *["--roster", chat.settings.roster] * bool(chat.settings.roster)]


def main(folder):
    log = folder / "fights.log"
    for rules in RULESETS:
        options = write_log(log, rules)
        loop = seconds(sys.executable, baselines.__file__, "loop", log)
        taken = seconds(*ROLLREF, "audit", log, *options, "--format", "json")
        print(
            f"{rules:<10} {EVENTS / taken:,.0f} events a second   {taken / loop:.1f}x the time of a matching loop",
            flush=True,
        )
