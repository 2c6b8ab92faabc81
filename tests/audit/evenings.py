"""These write logs to audit, and run the audit as the tray does."""

import json
from datetime import timedelta
from importlib.resources import files
from random import Random

from companion.audit import run
from companion.audit.formats import saving
from companion.audit.options import AuditOptions
from companion.store.settings import Settings
from tests.chat import START, body

FORMS = ["text", "md", "csv", "html", "json"]
DUEL = ["Ann 94", "Bob 41", "Ann 30", "Bob 68", "Bob 25", "Ann 77"]  # Ann wins with 2 of 3 left.


def write_log(path, script, hours=0, missed=(), pace=5):
    """Writes a line of the script every few seconds, as tests/chat.py would. `missed` are places in the script."""
    lines = script.split(" | ") if isinstance(script, str) else script
    stamped = (
        f"{START + timedelta(hours=hours, seconds=pace * place + 1):%m/%d %H:%M:%S}.000  {body(line)}\r\n"
        for place, line in enumerate(lines)
        if place not in missed
    )
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("".join(stamped).encode())
    return path


def write_untimed(path, script, missed=()):
    rolls = (line.split() for place, line in enumerate(script) if place not in missed)
    path.write_text("".join(f"OnlineHost:\t{who} rolled 1 100-sided die: {total}\n" for who, total in rolls))
    return path


def write_as_seen_by(path, script, owner):
    """Writes a Final Fantasy XIV log, which has "You" for its owner. Everyone's last name is Lee."""
    lines = []
    for place, (who, total) in enumerate(map(str.split, script)):
        roll = f"You roll a {total}" if who == owner else f"{who} Lee rolls a {total}"
        time = f"2026-11-14T20:01:{place:02}.0000000-05:00"
        lines.append(f"00|{time}|204A||Random! {roll} (out of 100).|5e0c880492f3dc47\n")
    path.write_text("".join(lines))
    return path


def duels(seed, rolls, sides=100):
    chance = Random(seed)
    die = "" if sides == 100 else f"/{sides}"
    return [f"{['Ann', 'Bob'][place % 2]} {chance.randint(1, sides)}{die}" for place in range(rolls)]


def demo(rules):
    place = "shelf/check.txt" if rules == "check" else f"{rules}/demo.txt"
    lines = files("companion.rulesets").joinpath(place).read_text("utf-8").splitlines()
    return [f"={line}" for line in lines]


def audit(*logs, rules="hits", settings=None, **options):
    return run.audit(logs, Settings(rules=rules, **settings or {}), lambda share: None, AuditOptions(**options))


def shown(report, form):
    return b"".join(saving.rendered(report, form)).decode()


def as_json(report):
    return json.loads(shown(report, "json"))


def verdict(report):
    return shown(report, "text").partition("\nVerdict\n")[2].partition("\n\n")[0]


def results(report):
    return [({each.name: each.hp for each in fight.summary.fighters}, fight.winners) for fight in report.fights]


def kinds(report):
    return [finding.kind for finding in report.findings]
