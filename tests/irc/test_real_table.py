"""Two people duel through real clients and a real dice bot. Each has rollref follow their own log."""

import re
from contextlib import ExitStack

import pytest

from tests.irc.table import IS_POSSIBLE, table_with, text
from tests.program import run, until, watching

pytestmark = pytest.mark.skipif(not IS_POSSIBLE, reason="needs Linux, and what packaging/bootstrap.py gets")


@pytest.mark.parametrize(("bot", "command"), [("GameServ", "!roll 1d100"), ("Sopel", ".roll 1d100")])
def test_a_duel_is_ruled_alike_from_both_logs_and_the_audit_is_clean(bot, command):
    with table_with(bot) as table, ExitStack() as stack:

        def answers(name):
            return re.findall(r"(?:GameServ.*<Total: |Sopel.*\[dice\].* = )(\d+)", text(table.logs[name]))

        def roll(name):
            before = len(answers(name))
            table.type(name, command)
            until(lambda: all(len(answers(each)) > before for each in table.logs))

        table.say("Bob", "Have at you!")
        referees = {
            name: stack.enter_context(watching(log, "--headless", "--me", name, env=table.env(name)))
            for name, log in table.logs.items()
        }
        while True:
            roll("Ann")
            roll("Bob")
            ruling, at_bobs = (referees[name]("ruling") for name in table.logs)
            assert "Ann {} vs Bob {}.".format(*answers("Ann")[-2:]) in ruling["text"]
            assert ruling["text"] == at_bobs["text"]
            for part in ruling["parts"]:
                table.say("Ann", part)
            if "wins" in ruling["text"]:
                break
            assert ruling["text"].endswith(f": {command}))")
        others = [line for referee in referees.values() for line in referee.passed_over]
        assert [line for line in others if line["type"] == "finding"] == []
        assert [line for line in others if "!rolled" in line.get("text", "")] == []
        audit = run("audit", *table.logs.values(), "--rules", "hits", "--strict")
        assert (audit.returncode, ". Clean." in audit.stdout, "gives the same result" in audit.stdout) == (
            0,
            True,
            True,
        )
