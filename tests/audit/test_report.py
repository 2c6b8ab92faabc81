import csv
import hashlib
from random import Random

import pytest

from companion.audit import quotes
from companion.audit.chart import chart
from companion.audit.report import (
    BracketRecord,
    FighterRecord,
    FightRecord,
    MatchRecord,
    Report,
    RulingRecord,
    Standing,
)
from companion.rulesets import RULESETS
from tests import autoplay
from tests.audit.evenings import DUEL, FORMS, audit, demo, shown, write_log

BRACKET = BracketRecord(
    "hits", 7, [[MatchRecord("Ann", "Bob", "Ann"), MatchRecord("Cid", "", "Cid", bye=True)], [MatchRecord("Ann", "")]]
)


def test_each_ruling_has_its_round_and_its_lines(tmp_path):
    (fight,) = audit(write_log(tmp_path / "chat.log", DUEL)).fights
    assert [(r.round, [q.line for q in r.quotes]) for r in fight.rulings] == [(1, [1, 2]), (2, [3, 4]), (3, [5, 6])]
    assert fight.rulings[0].quotes[0].text == "11/14 20:00:01.000  Ann rolls 94 (1-100)"
    assert fight.fighters["Bob"].course == ((0, 3), (1, 1), (3, 0))
    assert [series.path for series in chart(fight).series] == ["M0 0H2V1H4", "M0 0H1V2H3V3H4"]


def test_dice_rolled_one_to_a_line_and_figures_in_brackets_are_all_quoted(tmp_path):
    (fight,) = audit(write_log(tmp_path / "chat.log", demo("accuracy")), rules="accuracy").fights
    quoted = {quote.line for ruling in fight.rulings for quote in ruling.quotes}
    assert quoted >= {2, 3, 4, 5, 6, 7, 8, 15, 16}
    assert 1 not in quoted


@pytest.mark.parametrize("rules", RULESETS)
def test_any_evening_is_reported_in_every_form_with_its_true_lines(rules, tmp_path, monkeypatch):
    log = tmp_path / "chat.log"
    for seed in range(4):
        *_, chat = autoplay.evening(rules, Random(seed), 250)
        log.write_bytes(chat.log)
        report, lines = (
            audit(log, rules=rules, settings={"roster": chat.settings.roster}),
            chat.log.decode().splitlines(),
        )
        assert [fight.winners for fight in report.fights] == [fight.winners for fight in chat.fights]
        for fight in report.fights:
            assert all(quote.text == lines[quote.line - 1] for ruling in fight.rulings for quote in ruling.quotes)
            assert all(f.course[-1][1] == f.hp for f in fight.fighters.values() if f.course and fight.winners)
        assert all("Ann" in shown(report, form) for form in FORMS)
        with monkeypatch.context() as patch:
            patch.setattr(quotes, "RECENT", 40)  # lines that are let go are not missed
            assert audit(log, rules=rules, settings={"roster": chat.settings.roster}) == report


def test_standings_add_up_across_fights(tmp_path):
    report = audit(write_log(tmp_path / "chat.log", [*DUEL, "Ann: !fight Ann vs Bob", *DUEL]))
    assert report.standings == [Standing("Ann", 2, 2, 6, 2, 0), Standing("Bob", 2, 0, 2, 0, 0)]


def test_the_verdict_has_only_the_findings_that_could_have_changed_a_result(tmp_path):
    script = ["Zed: Zed rolls 100 (1-100)", *DUEL[:3], "Ann 99", *DUEL[3:]]
    report = audit(write_log(tmp_path / "chat.log", script))
    assert [(f.kind, f.decisive) for f in report.findings] == [("forged-roll", False), ("extra-roll", True)]
    verdict = shown(report, "text").split("Standings")[0]
    assert ("Ann rolled again" in verdict, "Zed" in verdict) == (True, False)


def test_the_sources_let_anyone_repeat_the_audit(tmp_path):
    log, roster = write_log(tmp_path / "chat.log", DUEL), tmp_path / "guild.toml"
    roster.write_text('hosts = ["Max"]')
    sources = {source.label: source.value for source in audit(log, settings={"roster": str(roster)}).sources}
    assert sources["SHA-256"] == hashlib.sha256(log.read_bytes()).hexdigest()
    assert sources["Roster"] == f"guild.toml, SHA-256 {hashlib.sha256(roster.read_bytes()).hexdigest()}"
    assert (sources["Profile"], sources["Rulesets"]) == ("wow: World of Warcraft", "hits")
    assert sources["Typed rolls"].startswith("Cannot be told")
    assert "Can be told" in shown(audit(write_log(log, ["Zed-MoonGuard: hi", *DUEL])), "text")


def test_csv_is_one_table(tmp_path):
    rows = list(csv.DictReader(shown(audit(write_log(tmp_path / "chat.log", DUEL)), "csv").splitlines()))
    assert [(row["round"], row["damage"]) for row in rows if row["type"] == "ruling"] == [
        ("1", "2"),
        ("2", "1"),
        ("3", "1"),
    ]
    assert [(row["who"], row["wins"]) for row in rows if row["type"] == "standing"] == [("Ann", "1"), ("Bob", "0")]


@pytest.mark.parametrize("form", ["text", "md", "csv"])
def test_a_bracket_is_given_match_by_match(form):
    text = shown(Report(brackets=[BRACKET]), form)
    assert all(match in text for match in ["Ann vs Bob: won by Ann", "Cid has a bye", "Ann vs to be decided"])


def test_a_bracket_is_drawn():
    page = shown(Report(brackets=[BRACKET]), "html")
    assert all(part in page for part in ["Semi-finals", '<span class="won">Ann</span>', ">bye<", ">to be decided<"])


@pytest.mark.parametrize(
    ("fighters", "sides", "hp", "title", "lines"),
    [
        (0, 1, 3, "No fighters", 0),
        (2, 1, 3, "F0, F1", 2),
        (2, 2, None, "F0 vs F1", 0),
        (200, 2, 3, "and 95 more", 2),
        (200, 200, 3, "and 195 more", 6),
    ],
)
def test_fights_of_any_shape_are_shown(fighters, sides, hp, title, lines):
    course = ((0, hp),) if hp else ()
    records = {f"F{n}": FighterRecord(hp, hp, False, n % sides, 0, 0, 0, course=course) for n in range(fighters)}
    report = Report(fights=[FightRecord("house", "a.log", 1, records, [], [RulingRecord(2, "", 0, "Go.", True)], True)])
    assert all(title in shown(report, form) for form in ["text", "md", "csv", "html"])
    assert shown(report, "html").count('<path class="s') == lines
