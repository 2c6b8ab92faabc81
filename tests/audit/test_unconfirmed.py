from tests.audit.evenings import DUEL, audit, shown, verdict, write_log

BEGUN = ["Ann: !fight Ann vs Bob", *DUEL[:4]]


def with_a_pause(path, before, after):
    lines = write_log(path, before).read_bytes()
    path.write_bytes(lines + write_log(path, after, hours=1).read_bytes())
    return path


def test_rolls_that_may_go_on_with_a_paused_fight_are_shown_apart_and_once(tmp_path):
    ann, bob = (with_a_pause(tmp_path / name, BEGUN, DUEL[4:]) for name in ("ann.log", "bob.log"))
    for report in (audit(ann), audit(ann, bob)):
        fight, later = report.fights
        assert (fight.winners, fight.unconfirmed, [each.line for each in fight.rulings]) == ([], False, [3, 5])
        assert (later.line, later.may_belong_to, [each.line for each in later.rulings]) == (6, 1, [7])
        assert "Unconfirmed: Ann would win. These rolls may belong to the fight that began at line 1" in verdict(report)
        assert "1 fight, 1 unconfirmed fight, 0 findings." in shown(report, "text")
        assert [(each.fights, each.wins) for each in report.standings] == [(1, 0), (1, 0)]


def test_an_unconfirmed_duel_is_not_called_won(tmp_path):
    report = audit(write_log(tmp_path / "chat.log", DUEL[:2]))
    assert (verdict(report).startswith("  Fight 1: Ann vs Bob. Unconfirmed. "), report.standings) == (True, [])
    assert "0 fights, 1 unconfirmed fight" in shown(report, "html")


def test_boards_are_ranked_and_under_their_own_rules_go_into_the_standings(tmp_path):
    log = write_log(tmp_path / "chat.log", "Ann 12 | Bob 80 | Cid 33")
    assert "Bob 80, Cid 33, Ann 12" in shown(audit(log), "text")
    assert "Bob: 1 win in 1 board" in shown(audit(log, rules="highest"), "text")
    assert audit(log).standings == []


def test_a_tie_break_is_no_second_roll_and_only_a_second_roll_that_wins_matters(tmp_path):
    log = write_log(tmp_path / "chat.log", "Ann 61 | Bob 88 | Cid 88 | Bob 23 | Cid 70 | Ann 62 | Ann 99")
    report = audit(log, rules="highest")
    assert "A tie on 88 between Bob, Cid. Rolled again: Bob 23, Cid 70." in shown(report, "text")
    assert [(finding.line, finding.decisive) for finding in report.findings] == [(6, False), (7, True)]


def test_a_duel_that_nobody_accepted_is_reported_though_its_rematch_was(tmp_path):
    first = "/me Ann lunges at Bob. | Ann 93 | /me Bob turns on Ann. | Bob 21 | Cid 50 | Ann 56 | Bob 33"
    script = f"{first} | Ann 27 | Bob 66 | Bob: !status"
    report = audit(write_log(tmp_path / "a.log", script, pace=30))
    assert [(fight.unconfirmed, fight.summary.winners) for fight in report.fights] == [(True, ["Ann"]), (False, [])]
