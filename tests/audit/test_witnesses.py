from random import Random

import pytest

from companion.store import journal
from companion.store.journal import Filed
from tests.audit.evenings import DUEL, audit, duels, shown, write_log, write_untimed


def disputes(report):
    return [(f.kind, f.file, f.line) for f in report.findings if "log" in f.kind]


def results(report):
    return [({name: f.hp for name, f in fight.fighters.items()}, fight.winners) for fight in report.fights]


def test_two_logs_of_an_evening_count_each_fight_and_roll_once(tmp_path):
    script = [*duels(1, 30), "Bob: Bob rolls 100 (1-100)", *duels(2, 30)]
    ann, bob = write_log(tmp_path / "ann.log", script), write_log(tmp_path / "bob.log", ["Zed: hi", *script], hours=-7)
    alone, both = audit(ann), audit(ann, bob)
    assert (results(both), both.standings, both.dice) == (results(alone), alone.standings, alone.dice)
    assert [finding.kind for finding in both.findings] == ["forged-roll"]
    assert all(other.agrees for fight in both.fights for other in fight.retellings)
    assert len(both.fights) > 3


@pytest.mark.parametrize("write", [write_log, write_untimed])
@pytest.mark.parametrize("place", range(len(DUEL)))
def test_one_edited_roll_is_pointed_at_wherever_it_is(tmp_path, write, place):
    edited = [f"{line[:3]} 99" if number == place else line for number, line in enumerate(DUEL)]
    report = audit(write(tmp_path / "ann.log", DUEL), write(tmp_path / "bob.log", edited))
    assert disputes(report) == [("logs-differ", "ann.log", place + 1)]
    ours, theirs = report.findings[0].quotes
    assert (DUEL[place][-2:] in ours.text, "99" in theirs.text, theirs.file) == (True, True, "bob.log")
    assert (len(report.fights), report.findings[0].decisive) == (1, True)


def test_the_verdict_gives_both_results_of_a_doctored_fight(tmp_path):
    logs = write_log(tmp_path / "ann.log", DUEL), write_log(tmp_path / "bob.log", [*DUEL[:-1], "Ann 7"], hours=3)
    verdict = shown(audit(*logs), "text").split("Standings")[0]
    assert "Won by Ann" in verdict
    assert "bob.log (line 1) ends on other figures: no winner." in verdict
    assert "ann.log has Ann rolling 77 (1-100) at line 6, where bob.log has Ann rolling 7 (1-100)" in verdict


@pytest.mark.parametrize("sides", [6, 20, 100])
def test_any_one_edit_or_deletion_in_a_long_evening_is_found(tmp_path, sides):
    for seed in range(15):
        script, place = duels(seed, 120, sides), Random(seed).randrange(1, 119)
        who, total = script[place].split("/")[0].split()
        edited = [*script[:place], f"{who} {int(total) % sides + 1}/{sides}", *script[place + 1 :]]
        ann = write_log(tmp_path / "ann.log", script)
        report = audit(ann, write_log(tmp_path / "bob.log", edited, hours=5), rules="")
        assert disputes(report) == [("logs-differ", "ann.log", place + 1)]
        report = audit(ann, write_log(tmp_path / "bob.log", script, hours=5, missed=[place]), rules="")
        assert disputes(report) == [("one-log-only", "ann.log", place + 1)]


@pytest.mark.parametrize("write", [write_log, write_untimed])
@pytest.mark.parametrize("missed", [range(9), range(21, 32), range(20, 22), range(45, 60)])
def test_a_witness_who_was_out_of_range_accuses_nobody(tmp_path, write, missed):
    script = duels(3, 60)
    ann, cid = write(tmp_path / "ann.log", script), write(tmp_path / "cid.log", script, missed=missed)
    report = audit(cid, ann)
    assert (report.findings, results(report)) == ([], results(audit(ann)))
    assert "other figures" not in shown(report, "text")
    assert [(gap.missing_from, gap.line, gap.count) for gap in report.absences] == [
        ("cid.log", missed[0] + 1, len(missed))
    ]


def test_consecutive_logs_are_one_story_in_any_order(tmp_path):
    first = write_log(tmp_path / "z.log", DUEL, missed=range(3, 6))
    report = audit(write_log(tmp_path / "a.log", DUEL, missed=range(3)), first)
    (fight,) = report.fights
    assert (fight.file, fight.winners, report.findings) == ("z.log", ["Ann"], [])
    assert [(quote.file, quote.line) for quote in fight.rulings[1].quotes] == [("z.log", 3), ("a.log", 1)]


def test_a_story_in_two_files_matches_another_in_one(tmp_path):
    script = duels(4, 60)
    early = write_log(tmp_path / "ann/1.log", script, missed=range(31, 60))
    late = write_log(tmp_path / "ann/2.log", script, missed=range(31))
    bob = write_log(tmp_path / "bob/1.log", script, hours=1)
    report = audit(early, bob, late)
    assert (results(report), report.findings, report.absences) == (results(audit(bob)), [], [])


def test_different_evenings_are_not_taken_for_one(tmp_path):
    for seed in range(30):
        logs = [write_untimed(tmp_path / f"{n}.log", duels(100 * n + seed, 40)) for n in range(2)]
        report = audit(*logs, rules="")
        assert (report.findings, sum(record.rolls for record in report.dice)) == ([], 80)


def test_a_log_that_says_you_gets_its_owner_from_the_other(tmp_path):
    def write(name, owner):
        rolls = (
            f"You roll a {total}" if who == owner else f"{who} Lee rolls a {total}"
            for who, total in map(str.split, DUEL)
        )
        lines = (
            f"00|2026-11-14T20:01:{n:02}.0000000-05:00|204A||Random! {roll} (out of 100).|5e0c880492f3dc47\n"
            for n, roll in enumerate(rolls)
        )
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    report = audit(write("ann.log", "Ann"), write("bob.log", "Bob"))
    assert (results(report), report.findings) == ([({"Ann Lee": 2, "Bob Lee": 0}, ["Ann Lee"])], [])


def test_the_telling_with_console_actions_is_preferred_and_a_lost_action_is_reported(tmp_path):
    export = tmp_path / "actions.json"
    journal.export(
        export, journal.Export(1, [Filed("1", "11-14T20:00:06.000 41/100 1", 0, 0, "Max", "set", "Bob hp=3", "")])
    )
    host, bob = write_log(tmp_path / "host.log", DUEL), write_log(tmp_path / "bob.log", DUEL, hours=2)
    report = audit(bob, host, journal=export)
    assert [(fight.file, fight.fighters["Bob"].hp > 0) for fight in report.fights] == [("host.log", True)]
    assert ("Console action: Max: set Bob hp=3" in shown(report, "text"), report.warnings) == (True, [])
    assert "(console) set Bob hp=3" in [quote.text for quote in report.findings[0].quotes]
    assert "The host's own log is needed" in audit(bob, journal=export).warnings[0]
