import pytest

from tests.audit.evenings import audit, write_log

FIRST_ROUND = "Max: Roll to defend, DC 13 | Ann 13/20 | Bob 10/20"


def audit_of(tmp_path, script, **settings):
    return audit(write_log(tmp_path / "chat.log", script), rules="check", settings=settings)


@pytest.mark.parametrize("call", ["Roll to dodge, beat 12 or take 3 damage.", "Attack rolls, please. You need a 13."])
def test_rolls_for_a_call_that_the_rules_cannot_make_blame_nobody_and_are_told_of(tmp_path, call):
    report = audit_of(tmp_path, f"{FIRST_ROUND} | Max: {call} | Ann 15/20 | Bob 20/20", me="Max")
    (warning,) = report.warnings
    assert report.findings == []
    assert "not sure what the host had called for, so the rolls from line 5 of chat.log" in warning


def test_a_first_call_that_is_refused_is_told_with_its_cause(tmp_path):
    report = audit_of(tmp_path, "Max: Everyone roll to attack, DC 12 | Ann 14/20 | Bob 9/20", me="Max")
    assert report.warnings == ["What Max said at line 1 of chat.log was refused: say !attack NPC, or !attack NPC 12."]


def test_a_refused_sheet_of_a_host_who_was_not_named_is_told_of(tmp_path):
    script = "Max: !sheet Troll hp=1 | Zed: !undo | Max: !attack Troll | Ann 14/20 | Bob 9/20"
    (warning,) = audit_of(tmp_path, script).warnings
    assert warning.startswith("What Max said at line 1") and warning.endswith("If they were the host, add --me.")
    assert audit_of(tmp_path, script, me="Max").warnings == []
