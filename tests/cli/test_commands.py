import csv
import json
import subprocess
import sys

import pytest

from tests import autoplay
from tests.program import append, run


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "chat.log"
    append(path, "Zoë-MoonGuard says: hi", "Zoë rolls 95 (1-100)", "Bob rolls 20 (1-100)", "Bob rolls 2 (1-6)")
    return path


def test_rolls_as_jsonl_csv_and_a_table(log):
    first = json.loads(run("rolls", log, "--format", "jsonl").stdout.splitlines()[0])
    assert first.pop("time").endswith("-11-14T20:00:00.000")
    fields = {"line": 2, "who": "Zoë", "dice": [95], "low": 1, "high": 100, "total": 95, "verifiable": True}
    assert first == {"file": str(log), **fields}
    rows = csv.DictReader(run("rolls", log, log, "--format", "csv").stdout.splitlines())
    assert [row["total"] for row in rows] == ["95", "20", "2"] * 2
    assert run("rolls", log).stdout.splitlines()[1].split()[3:] == ["Zoë", "95", "1-100"]


def test_audit_as_json(log):
    append(log, "Bob says: !status")
    report = json.loads(run("audit", log, "--rules", "hits", "--format", "json").stdout)
    (fight,), (finding,) = report["fights"], report["findings"]
    assert (fight["rules"], fight["winners"]) == ("hits", [])
    assert fight["fighters"]["Bob"].items() >= {"hp": 1, "max_hp": 3, "out": False}.items()
    assert [(ruling["line"], ruling["damage"]) for ruling in fight["rulings"]] == [(3, 2)]
    assert finding.items() >= {"kind": "wrong-die", "file": str(log), "line": 4, "who": "Bob"}.items()


def test_audit_as_text(log):
    assert "3  Zoë 95 vs Bob 20. Critical! Bob takes 2, 1/3 left." in run("audit", log, "--rules", "hits").stdout
    assert "add --rules" in run("audit", log).stdout


def test_an_empty_log_is_an_empty_result(log):
    log.write_bytes(b"")
    report = json.loads(run("audit", log, "--format", "json").stdout)
    assert (report["fights"], report["findings"], report["skipped_lines"]) == ([], [], 0)
    assert run("rolls", log, "--format", "jsonl").returncode == 0


@pytest.mark.parametrize("rules", autoplay.RULES)
def test_demo_referees_its_fight_in_the_terminal(rules):
    result = run("demo", "--headless", "--rules", rules)
    assert (result.returncode, result.stderr) == (0, "")
    assert {"check": "Cid win!", "highest": "Dana wins"}.get(rules, "Ann wins!") in result.stdout.splitlines()[-1]


def test_a_wrong_profile_or_owner_does_not_pass_for_a_clean_evening(log):
    assert "a log of wow, not aol" in run("audit", log, "--profile", "aol").stderr
    assert "Did you mean Bob?" in run("audit", log, "--rules", "hits", "--me", "Bobb").stderr


@pytest.mark.parametrize("command", ["rolls", "audit", "watch"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no/such/gone.log"], "gone.log: "),
        (["notes.txt"], "--profile"),
        (["chat.log", "--profile", "wov"], "mean wow"),
    ],
)
def test_bad_input_is_one_message(log, command, arguments, message):
    log.with_name("notes.txt").write_text("Buy milk.\nCall home.\n")
    result = run(command, *arguments, cwd=log.parent)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert message in result.stderr


def test_an_unknown_ruleset_gets_a_suggestion(log, home):
    assert "Did you mean hits?" in run("audit", log, "--rules", "hit").stderr
    (home / "settings.toml").write_text('rules = "hit"')
    assert "settings.toml: There is no ruleset" in run("watch", log).stderr


def test_the_terminal_commands_do_not_load_qt(log):
    command = [sys.executable, "-X", "importtime", "-m", "companion", "audit", log]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "companion.referee" in imported
    assert "PySide6" not in imported
