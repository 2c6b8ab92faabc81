from itertools import permutations

import pytest

from tests.audit.evenings import DUEL, FORMS, as_json, audit, shown, verdict, write_log

FIGHT = ["Ann: !fight hits Ann vs Bob", "Ann 71", "Bob 33", "Ann 25", "Bob 64", "Ann 58", "Bob 47", "Ann 31", "Bob 77"]
TRUE, EDITED = [*FIGHT, "Ann 66", "Bob 42"], [*FIGHT, "Ann 66", "Bob 66", "Ann 18", "Bob 83"]
LOOT = ["Lee: roll for Sword", "Ann 61", "Bob 28", "Cid 40", "Dee 17", "Eve 5", "Fay 33"]


def audit_of(tmp_path, scripts, **options):
    logs = [write_log(tmp_path / f"{owner.lower()}.log", script) for owner, script in scripts]
    return audit(*logs, owners=tuple(owner for owner, _ in scripts), **options)


@pytest.mark.parametrize("scripts", list(permutations([("Ann", TRUE), ("Bob", EDITED), ("Cid", TRUE)])))
def test_the_verdict_counts_the_logs_on_each_side_in_any_order(tmp_path, scripts):
    report = audit_of(tmp_path, scripts)
    _, most, fewest, *_ = map(str.strip, verdict(report).splitlines())
    assert most.startswith("By 2 of the 3 logs, ann.log (line 1) and cid.log (line 1): won by Ann.")
    assert fewest == "By 1 of the 3 logs, bob.log (line 1): won by Bob."
    (fight,) = report.fights
    assert (fight.file, fight.disputed, report.standings, report.absences) == ("ann.log", True, [], [])
    assert [other.file for other in fight.retellings if other.rulings] == ["bob.log"]
    differs, *lacking = sorted(report.findings, key=lambda finding: finding.line)
    assert differs.text.endswith(
        ".log have Bob rolling 42 (1-100) at line 11, where bob.log has Bob rolling 66 (1-100) at line 11."
    )
    assert [each.text.endswith("cid.log lacks it too.") for each in lacking] == [True, True]


def test_a_roll_that_one_log_lacks_names_all_that_have_it(tmp_path):
    logs = [write_log(tmp_path / f"{who}.log", TRUE, missed=[6] if who == "b" else []) for who in "abc"]
    (finding,) = [each for each in audit(*logs, owners=("Ann", "Bob", "Cid")).findings if "log" in each.kind]
    assert finding.text.startswith("a.log and c.log have Bob rolling 47 (1-100) at line 7. b.log lacks it")


def test_logs_of_one_name_are_called_by_their_owners(tmp_path):
    logs = write_log(tmp_path / "1/chat.log", TRUE), write_log(tmp_path / "2/chat.log", EDITED)
    assert "By Bob's chat.log (line 1): won by Bob." in verdict(audit(*logs, owners=("Ann", "Bob")))
    assert "By chat.log (2) (line 1): won by Bob." in verdict(audit(*logs))


def test_logs_that_give_the_same_winner_do_not_disagree_on_a_result(tmp_path):
    edited = [*DUEL[:2], "Ann 70", *DUEL[3:]]
    report = audit_of(tmp_path, [("Ann", DUEL), ("Bob", edited)])
    text = shown(report, "text")
    assert ("disagree" in text, "Won by Ann." in verdict(report), report.is_clean) == (False, True, False)
    assert "gives the same result, on other figures." in text


@pytest.mark.parametrize("rules", ["hits", "highest"])
def test_a_board_whose_logs_give_different_winners_shows_both(tmp_path, rules):
    scripts = [("Ann", LOOT), ("Bob", [line.replace("Bob 28", "Bob 98") for line in LOOT])]
    report = audit_of(tmp_path, scripts, rules=rules)
    written = as_json(report)
    (board,), (finding,) = written["boards"] or [fight["board"] for fight in written["fights"]], written["findings"]
    assert (board["disputed"], board["winner"], finding["decisive"], report.standings) == (True, "", True, [])
    assert [other["winners"] for other in board["retellings"]] == [["Ann"], ["Bob"]]
    for form in ("text", "csv", "html"):
        assert all(f"(line 2): won by {name}." in shown(report, form) for name in ("Ann", "Bob"))
    hidden = audit_of(tmp_path, scripts, rules=rules, anonymize=True)
    assert not any(name in shown(hidden, form) for name in ("Ann", "Bob") for form in FORMS)


@pytest.mark.parametrize(("typed", "is_doubted"), [("Zoëlla", False), ("zoella", False), ("Zoe", True)])
def test_no_spelling_of_its_owner_excuses_a_log_that_lacks_their_losing_roll(tmp_path, typed, is_doubted):
    script = [line.replace("Bob", "Zoëlla") for line in [*TRUE, "Zoëlla 95"]]
    logs = write_log(tmp_path / "ann.log", script), write_log(tmp_path / "zoe.log", script, missed=[10])
    report = audit(*logs, owners=("Ann", typed))
    assert report.fights[0].disputed
    assert any("Did you mean Zoëlla?" in warning for warning in report.warnings) == is_doubted


@pytest.mark.parametrize("form", ["text", "md", "csv"])
def test_lines_of_several_logs_each_say_which_log_they_are_from(tmp_path, form):
    text = shown(audit_of(tmp_path, [("Ann", TRUE), ("Bob", EDITED)]), form).replace("\u200b", "")
    assert ("Bob rolls 42 (1-100) (ann.log)" in text, "Bob rolls 66 (1-100) (bob.log)" in text) == (True, True)
