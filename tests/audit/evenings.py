"""Logs to audit, and the audit as the tray calls it."""

from datetime import timedelta
from importlib.resources import files
from random import Random

from companion.audit import forms
from companion.engine.audit import audit as report_on
from companion.engine.brief import Brief
from companion.store.settings import Settings
from tests.chat import START, body

FORMS = ["text", "md", "csv", "html", "json"]
DUEL = ["Ann 94", "Bob 41", "Ann 30", "Bob 68", "Bob 25", "Ann 77"]  # Ann wins with 2 of 3 left


def write_log(path, script, hours=0, missed=()):
    """A line of the script every five seconds, as tests/chat.py writes them. `missed` are places in the script."""
    lines = script.split(" | ") if isinstance(script, str) else script
    stamped = (
        f"{START + timedelta(hours=hours, seconds=5 * place + 1):%m/%d %H:%M:%S}.000  {body(line)}\r\n"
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


def duels(seed, rolls, sides=100):
    chance = Random(seed)
    return [f"{['Ann', 'Bob'][n % 2]} {chance.randint(1, sides)}{f'/{sides}' * (sides != 100)}" for n in range(rolls)]


def demo(rules):
    lines = files(f"companion.rulesets.{rules}").joinpath("demo.txt").read_text("utf-8").splitlines()
    return [f"={line}" for line in lines]


def audit(*logs, rules="hits", settings=None, **brief):
    return report_on(logs, Settings(rules=rules, **settings or {}), lambda share: None, Brief(**brief))


def shown(report, form):
    return b"".join(forms.rendered(report, form)).decode()
