"""A report shows each roll for loot as the people who rolled it saw it, under any rules."""

import pytest

from tests.audit.evenings import as_json, audit, shown, write_log

CALLED = "Lee: roll for [Axe] | Ann 50 | Bob 70 | Cid 20"


def boards_of(report):
    written = as_json(report)
    return [*written["boards"], *(fight["board"] for fight in written["fights"] if "board" in fight)]


@pytest.mark.parametrize("rules", ["hits", "highest"])
@pytest.mark.parametrize("call", ["Lee: roll for [Axe]", "Lee: hi"])
def test_rolls_that_break_a_tie_are_no_duel(tmp_path, rules, call):
    script = f"{call} | Ann 70 | Bob 70 | Cid 20 | Ann 30 | Bob 30 | Ann 5 | Bob 40"
    report = audit(write_log(tmp_path / "a.log", script), rules=rules)
    assert ([board["winner"] for board in boards_of(report)], report.fought) == (["Bob"], [])


@pytest.mark.parametrize("rules", ["hits", "highest"])
def test_a_board_names_its_item_and_ends_when_anyone_receives_that(tmp_path, rules):
    log = write_log(tmp_path / "a.log", f"{CALLED} | =Ann receives loot: [Axe]. | Dee 66 | Eve 77 | Cid 90")
    report = audit(log, rules=rules)
    found = [(board["item"], board["winner"], board["given_to"]) for board in boards_of(report)]
    assert (found, report.findings) == ([("Axe", "Bob", "Ann"), ("", "Cid", "")], [])
    for form in ("text", "csv", "html"):
        assert "Ann received the item." in shown(report, form)


def test_someone_who_rolls_alone_is_not_said_to_win(tmp_path):
    assert "Only Cid rolled." in shown(audit(write_log(tmp_path / "a.log", "Cid 95"), rules="highest"), "text")


def test_a_winning_roll_that_another_log_of_the_board_lacks_is_a_finding(tmp_path):
    script = f"{CALLED} | Dee 98 | Eve 12 | Fay 31 | Gus 44"
    logs = write_log(tmp_path / "dee.log", script, pace=9), write_log(tmp_path / "ann.log", script, missed=[4], pace=9)
    report = audit(*logs, rules="highest", owners=("Dee", "Ann"))
    assert ([(each.who, each.decisive) for each in report.findings], report.absences) == ([("Dee", True)], [])
