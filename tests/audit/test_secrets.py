import re
from contextlib import closing

import pytest

from companion.audit import run
from companion.audit.options import AuditOptions
from companion.engine.terms import plain_terms
from companion.referee.state.actions import MakeCall, Newcomer, StartFight
from companion.store.journal import Journal
from tests.audit.evenings import FORMS, as_json, audit, shown
from tests.chat import Chat
from tests.program import run as run_program

RULES = """
sheet = { hp = 10, might = 2 }
phase.attack = { actions = ["attack"], gives = { dc = 11 } }
action.attack = { roll = "d20 + might + 1000", against = "dc", on.meets = "deal 1 + floor(target.hp / dc)" }
"""
SECRETS = {"1013", "7777", "5555"}


@pytest.fixture
def log(tmp_path, home):
    (home / "rules").mkdir()
    (home / "rules/lair.toml").write_text(RULES)
    roster = "characters.Lich.lair.hp = 7777"
    with closing(Journal.to_keep()) as journal:
        chat = Chat("Max: hello | Ann: hi", roster=roster, me="Max", journal=journal)
        sides = (Newcomer("Ann"),), (Newcomer("Lich", npc=True, secret=True),)
        assert chat.do(StartFight(rules="lair", sides=sides, secret_dcs=True)) == ""
        assert chat.do(MakeCall(name="attack", fight=chat.fight.id, figures={"dc": 1013})) == ""
        chat("Ann 15/20 | =|Hchannel:OFFICER|h[Officer]|h Max: !set Lich hp=5555")
    (tmp_path / "host.log").write_bytes(chat.log)
    return tmp_path / "host.log"


def given_away(report):
    return SECRETS & set(re.findall(r"\w+", " ".join(shown(report, form) for form in FORMS)))


def test_no_form_gives_a_secret_away_but_each_roll_keeps_its_terms(log):
    report = audit(log)
    with closing(Journal.to_read()) as journal:
        stored = list(journal.fights())
    assert given_away(report) == given_away(run.audit_stored(stored, plain_terms())) == set()
    assert given_away(run.audit_stored(stored, plain_terms(), AuditOptions(secrets=True))) >= {"1013", "5555"}
    (fight,) = as_json(report)["fights"]
    assert (fight["secrets_left_out"], [each["hp"] for each in fight["fighters"].values()]) == (True, [10, None])
    assert "15 (d20) + 2 (might) + 1000 (attack); damage 8." in shown(report, "html")
    assert all("secrets are left out" in shown(report, form) for form in ("text", "md", "html"))


def test_secrets_are_given_when_asked_for(log):
    assert given_away(audit(log, secrets=True)) == SECRETS
    assert "Lich 5555/7777" in run_program("audit", log, "--secrets").stdout
