from random import Random

import pytest

from tests.audit.evenings import (
    DUEL,
    audit,
    duels,
    results,
    shown,
    verdict,
    write_as_seen_by,
    write_log,
    write_untimed,
)
from tests.chat import Chat
from tests.program import run


def disputes(report):
    return [(f.kind, f.file, f.line) for f in report.findings if "log" in f.kind]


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
    (fight,) = report.fights
    assert report.findings[0].decisive == fight.disputed == (place in (1, 4))


def test_an_invented_round_wins_nothing_whichever_log_comes_first(tmp_path):
    script = [*DUEL[:4], "Ann 31", "Bob 64", "Ann 28", "Bob 73", "Ann 68", "Bob 25", "Cid 4/6"]
    ann = write_log(tmp_path / "ann.log", script, missed=(6, 7), pace=60)
    bob = write_log(tmp_path / "bob.log", script, hours=3, pace=60)
    for logs in [(ann, bob), (bob, ann)]:
        report = audit(*logs)
        assert (report.fights[0].winners, report.standings) == ([], [])
        assert "Disputed" in verdict(report)
        assert "By ann.log (line 1): won by Ann." in verdict(report)
        assert "By bob.log (line 1): won by Bob." in verdict(report)
    assert run("audit", ann, bob, "--rules", "hits", "--strict").returncode == 1
    assert "its owner's own roll" in run("audit", bob, ann, "--rules", "hits", "--me", "Bob", "--me", "Ann").stdout


def one_fight(rules, chance):
    """Plays a duel to its end, and returns its rolls."""
    chat, script, sides = Chat("Max: !fight Ann vs Bob", rules), [], 100 if rules == "hits" else 20
    while not chat.fight.bout.over:
        script.append(f"{chat.fight.wait.awaited()[0].name} {chance.randint(1, sides)}/{sides}")
        chat(script[-1])
    return script, sides


@pytest.mark.parametrize("rules", ["hits", "duel"])
@pytest.mark.parametrize("edit", ["add", "add a round", "remove", "remove a round", "change"])
def test_any_edit_to_a_fighters_log_is_reported(tmp_path, rules, edit):
    for seed in range(25):
        chance = Random(seed)
        script, sides = one_fight(rules, chance)
        place = chance.choice([0, len(script) - 1, chance.randrange(len(script))])
        who, total = script[place].split("/")[0].split()
        honest = edited = ()
        if edit == "change":
            forged = [*script[:place], f"{who} {int(total) % sides + 1}/{sides}", *script[place + 1 :]]
        else:
            places = range(place, place + (2 if "round" in edit else 1))
            if "add" in edit:
                script[place:place] = [f"{name} {chance.randint(1, sides)}/{sides}" for name in ("Ann", "Bob")][
                    : len(places)
                ]
            forged, (honest, edited) = script, (places, ()) if "add" in edit else ((), places)
        pace = chance.choice([3, 45, 200])
        logs = {
            "Ann": write_log(tmp_path / "one.log", script, missed=honest, pace=pace),
            "Bob": write_log(tmp_path / "two.log", forged, hours=chance.choice([0, -6]), missed=edited, pace=pace),
        }
        owners = tuple(chance.sample(list(logs), 2))
        report = audit(*map(logs.get, owners), rules=rules, owners=owners)
        assert disputes(report), (seed, shown(report, "text"))


@pytest.mark.parametrize("owner", ["Cid", ""])
def test_a_bystander_who_walks_out_of_range_and_back_is_never_accused(tmp_path, owner):
    for seed in range(40):
        chance = Random(seed)
        script = ["Max: !fight Ann vs Bob"]
        for roll in one_fight("hits", chance)[0]:
            script += [f"/me {roll[:3]} strikes.", roll]
        script += duels(seed, 6, 1000)
        # If nobody knows whose the log is, a gap of one person's lines looks like an edit.
        start = chance.randrange(1, len(script) - 10)
        missed, pace = range(start, start + chance.randint(1 if owner else 3, 9)), chance.choice([15, 60])
        ann = write_log(tmp_path / "ann.log", script, pace=pace)
        cid = write_log(tmp_path / "cid.log", script, hours=2, missed=missed, pace=pace)
        report = audit(cid, ann, owners=(owner, "Ann"))
        assert report.findings == [], (seed, shown(report, "text"))
        if owner:
            assert (results(report)[0], report.is_clean) == (results(audit(ann))[0], True)


@pytest.mark.parametrize(("pace", "is_a_finding"), [(3, True), (30, False)])
def test_a_bystanders_log_must_have_a_roll_made_between_two_lines_that_it_heard(tmp_path, pace, is_a_finding):
    script = [*duels(1, 9), "/me Bob strikes.", "Bob 44", "/me Bob steps back.", *duels(2, 10)]
    ann, cid = (write_log(tmp_path / name, script, missed=gap, pace=pace) for name, gap in [("a", ()), ("c", [10])])
    report = audit(ann, cid, owners=("Ann", "Cid"), rules="")
    assert (len(disputes(report)), len(report.absences)) == (is_a_finding, not is_a_finding)


def test_logs_that_cannot_be_lined_up_are_not_said_to_agree(tmp_path):
    logs = [write_log(tmp_path / f"{seed}.log", duels(seed, 10)) for seed in range(2)]
    assert "0.log has too few rolls in common" in audit(*logs).warnings[0]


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
def test_a_stretch_that_one_log_lacks_is_a_gap(tmp_path, write, missed):
    script = duels(3, 60)
    ann, cid = write(tmp_path / "ann.log", script), write(tmp_path / "cid.log", script, missed=missed)
    report = audit(cid, ann)
    assert report.findings == []
    assert [(gap.missing_from, gap.line, gap.count) for gap in report.absences] == [
        ("cid.log", missed[0] + 1, len(missed))
    ]


def test_consecutive_logs_are_one_series_in_any_order(tmp_path):
    first = write_log(tmp_path / "z.log", DUEL, missed=range(3, 6))
    report = audit(write_log(tmp_path / "a.log", DUEL, missed=range(3)), first)
    (fight,) = report.fights
    assert (fight.file, fight.winners, report.findings) == ("z.log", ["Ann"], [])
    assert [(quote.file, quote.line) for quote in fight.rulings[1].quotes] == [("z.log", 3), ("a.log", 1)]


def test_a_series_in_two_files_matches_another_in_one(tmp_path):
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
    report = audit(*(write_as_seen_by(tmp_path / f"{name}.log", DUEL, name) for name in ("Ann", "Bob")))
    assert (results(report), report.findings) == ([({"Ann Lee": 2, "Bob Lee": 0}, ["Ann Lee"])], [])
