import csv
import hashlib
import logging
import re
from random import Random

import pytest

from companion.audit import account, explaining, what_if
from companion.audit.formats.chart import chart
from companion.audit.report import (
    AuditedFight,
    BracketRecord,
    QuotedRuling,
    Report,
    StandingRow,
)
from companion.follow import pieces
from companion.referee.moves import Modifier
from companion.referee.outcome import Act, Sum
from companion.referee.output.summary import FighterSummary, RulingSummary, Summary
from companion.referee.state import table
from companion.referee.state.brackets import Match
from companion.rulesets import RULESETS
from companion.store.rulesets import Rulesets
from tests import autoplay
from tests.audit.evenings import DUEL, FORMS, as_json, audit, demo, duels, kinds, shown, verdict, write_log
from tests.chat import Chat

SEMI_FINALS = [Match("Ann", "Bob", "Ann", bye=False), Match("Cid", "", "Cid", bye=True)]
BRACKET = BracketRecord("hits", 7, [SEMI_FINALS, [Match("Ann", "", "", bye=False)]], "a.log")


def test_each_ruling_has_its_round_and_its_lines(tmp_path):
    report = audit(write_log(tmp_path / "chat.log", DUEL))
    (fight,), (written,) = report.fights, as_json(report)["fights"]
    quoted = [(each["round"], [quote["line"] for quote in each["quotes"]]) for each in written["rulings"]]
    assert quoted == [(1, [1, 2]), (2, [3, 4]), (3, [5, 6])]
    assert fight.rulings[0].quotes[0].text == "11/14 20:00:01.000  Ann rolls 94 (1-100)"
    assert written["fighters"]["Bob"]["course"] == [[0, 3], [1, 1], [3, 0]]
    assert [series.path for series in chart(fight, fight.rulings).series] == ["M0 0H2V1H4", "M0 0H1V2H3V3H4"]


def test_dice_rolled_one_to_a_line_and_figures_in_brackets_are_all_quoted(tmp_path):
    (fight,) = audit(write_log(tmp_path / "chat.log", demo("accuracy")), rules="accuracy").fights
    quoted = {quote.line for ruling in fight.rulings for quote in ruling.quotes}
    assert quoted >= {2, 3, 4, 5, 6, 7, 8, 15, 16}
    assert 1 not in quoted


@pytest.mark.parametrize("rules", autoplay.RULES)
def test_any_evening_is_reported_in_every_form_with_its_true_lines(rules, tmp_path):
    log = tmp_path / "chat.log"
    for seed in range(4):
        *_, chat = autoplay.evening(rules, Random(seed), 250)
        log.write_bytes(chat.log)
        report = audit(log, rules=rules, settings={"roster": chat.settings.roster})
        lines = chat.log.decode().splitlines()
        assert all("not sure what the host had called for" in warning for warning in report.warnings)
        fought = (fight for fight in report.fights if not fight.may_belong_to)  # A live table forgets a lapsed offer.
        assert sorted(fight.winners for fight in fought) == sorted(fight.winners for fight in chat.fights)
        for fight in report.fights:
            assert all(quote.text == lines[quote.line - 1] for ruling in fight.rulings for quote in ruling.quotes)
        fighters = [each for fight in as_json(report)["fights"] for each in fight["fighters"].values()]
        assert all(each["course"][-1][1] == each["hp"] for each in fighters if "course" in each)
        assert all("Ann" in shown(report, form) for form in FORMS)


def test_a_ruling_quotes_its_own_attack_and_explains_its_numbers(tmp_path):
    roster = tmp_path / "roster.toml"
    roster.write_text(autoplay.roster("d20grid"), "utf-8")
    script = "Max: !fight d20grid Ann vs Bob | Ann 20/20 | Bob 1/20 | Ann: !attack Bob with X | Ann 15/20"
    script += " | Ann: !attack Bob with X | Ann 4/20 | Bob 9/20 | Bob 11/20"
    (fight,) = audit(write_log(tmp_path / "chat.log", script), settings={"roster": str(roster)}).fights
    first, second = [ruling for ruling in fight.rulings if " vs " in ruling.text]
    assert [[quote.line for quote in ruling.quotes] for ruling in (first, second)] == [[4, 5, 8], [6, 7, 9]]
    assert explaining.working(first.summary.acts) == (
        "Ann: X on Bob; attack 18 = 15 (d20) + 3 (atk); Bob's defence 11 = 9 (d20) + 2 (def); damage 12."
    )


def test_a_sheet_reads_as_a_sheet():
    figures = {"hp": 50, "spd": 3, "weapons": {"Rifle": {"dmg": 12, "rng": 6}}, "allies": ["Tom", "Sue"]}
    assert explaining.sheet(figures) == "HP 50, speed 3, allies Tom and Sue. Weapons: Rifle (damage 12, range 6)."


def test_the_chart_shows_a_knockout_that_a_revive_follows(tmp_path):
    chance = Random(1)
    chat = Chat("Max: !fight statdice Ann vs Bob revives=1", "statdice", autoplay.roster("statdice"))
    while not chat.fight.bout.over:
        chat(autoplay.as_asked(chat, chance))
    (log := tmp_path / "chat.log").write_bytes(chat.log)
    (fight,) = audit(log, settings={"roster": chat.settings.roster}).fights
    drawn = chart(fight, fight.rulings)
    (loser,) = [series for series in drawn.series if series.hp == 0]
    assert len(re.findall(rf"V{drawn.top}H", loser.path)) == 2


def test_fights_that_have_left_the_table_are_reported_all_the_same(tmp_path, monkeypatch):
    log = write_log(tmp_path / "chat.log", [*duels(1, 700), "Zed: Zed rolls 9 (1-9)", *duels(2, 700)])
    whole, nameless = audit(log), audit(log, anonymize=True)
    monkeypatch.setattr(table, "REACHABLE", 5)
    monkeypatch.setattr(pieces, "HEAD", 2000)
    monkeypatch.setattr(pieces, "BLOCK", 2000)
    monkeypatch.setattr(account, "MOST_UNPACKED", 5)
    assert len(whole.fights) > 50
    packed = audit(log)
    assert [shown(packed, form) for form in FORMS] == [shown(whole, form) for form in FORMS]
    assert as_json(audit(log, anonymize=True)) == as_json(nameless)


def test_json_has_the_fields_that_the_manual_lists_and_more_only_in_full(tmp_path):
    log = write_log(tmp_path / "chat.log", DUEL)
    (short,), (full,) = (as_json(audit(log, full=is_full))["fights"] for is_full in (False, True))
    assert set(short) == {"rules", "file", "line", "fighters", "winners", "rulings", "over"}
    assert short["fighters"]["Bob"] == {"hp": 0, "max_hp": 3, "out": True, "side": 1, "dealt": 1, "crits": 0, "exp": 0}
    assert set(short["rulings"][0]) == {"line", "text", "damage", "plain", "verifiable"}
    assert set(full["rulings"][0]) - set(short["rulings"][0]) == {"round", "working", "quotes"}
    assert set(full) - set(short) >= {"time", "players"}


def test_among_equal_winners_whoever_lost_less_is_ranked_higher(tmp_path):
    def duel(winner, loser):
        return [f"{winner}: !fight {winner} vs {loser}", *[f"{winner} 60", f"{loser} 20"] * 3]

    report = audit(write_log(tmp_path / "chat.log", [*duel("Ann", "Bob"), *duel("Cid", "Ann")]))
    assert [standing.who for standing in report.standings] == ["Cid", "Ann", "Bob"]


def test_standings_add_up_across_fights(tmp_path):
    report = audit(write_log(tmp_path / "chat.log", [*DUEL, "Ann: !fight Ann vs Bob", *DUEL]))
    assert report.standings == [StandingRow("Ann", 2, 2, 6, 2, 0), StandingRow("Bob", 2, 0, 2, 0, 0)]


@pytest.mark.parametrize(
    ("before", "slip", "is_decisive"),
    [
        (5, "Bob 99", True),  # It would have beaten Ann's last roll.
        (5, "Bob 26", False),
        (3, "Ann 31", False),
        (4, "Bob: Bob rolls 100 (1-100)", True),
        (4, "Bob: Bob rolls 2 (1-100)", False),
        (4, "Bob 5/20", False),
    ],
)
def test_a_roll_could_have_changed_the_result_only_if_counting_it_does(tmp_path, before, slip, is_decisive):
    report = audit(write_log(tmp_path / "chat.log", [*DUEL[:before], slip, *DUEL[before:]]))
    assert [finding.decisive for finding in report.findings] == [is_decisive]
    assert (report.findings[0].text in verdict(report)) == is_decisive


@pytest.mark.parametrize(("correction", "is_decisive"), [("!set Ann hp=3", False), ("!set Bob hp=3", True)])
def test_a_correction_is_listed_as_hosting_and_weighed_by_leaving_it_out(tmp_path, correction, is_decisive):
    script = ["Max: !fight Ann vs Bob", *DUEL[:4], f"Max: {correction}", *DUEL[4:]]
    report = audit(write_log(tmp_path / "chat.log", script))
    assert [(finding.kind, finding.decisive) for finding in report.findings] == [("override", is_decisive)]
    text = shown(report, "text")
    assert ("0 findings, 1 host's action." in text, "  Hosting\n" in text, "Findings" in text) == (True, True, False)


def test_the_verdict_says_whether_a_fight_is_clean_unverifiable_or_unconfirmed(tmp_path):
    log = tmp_path / "chat.log"
    assert verdict(audit(write_log(log, ["Zed-MoonGuard: hi", *DUEL]))).endswith("Won by Ann. Clean.")
    assert "Unverifiable" in verdict(audit(write_log(log, DUEL)))
    report = audit(write_log(log, [DUEL[0], "Ann 99", DUEL[1]]))
    assert (kinds(report), "nothing confirms" in verdict(report)) == ([], True)
    assert '"unconfirmed":true' in shown(report, "json")


@pytest.mark.parametrize("rules", ["hits", "highest"])
def test_loot_gets_a_loot_report(tmp_path, rules):
    report = audit(write_log(tmp_path / "chat.log", "Ann 80 | Bob 80 | Cid 12 | Cid 99 | Ann 5 | Bob 7"), rules=rules)
    assert (len(report.fights), len(report.boards)) == ((1, 0) if rules == "highest" else (0, 1))
    for form in ("text", "html"):
        text = shown(report, form)
        assert "Bob wins with 80" in text
        assert "A tie on 80 between Ann, Bob. Rolled again: Ann 5, Bob 7." in text
        assert "Second rolls, not counted: Cid 99." in text
        assert ("20:00:01" in text, "is a guess" in text, "amage" in text) == (True, True, False)


def test_a_rules_file_is_summed_up(tmp_path):
    rules = next(name for name in Rulesets() if name not in autoplay.RULES)
    report = audit(write_log(tmp_path / "chat.log", [f"Max: !fight {rules} Ann vs Bob"]))
    assert report.cards[rules][0] in shown(report, "text")


def test_a_ruleset_that_fails_costs_a_warning_and_not_the_report(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.CRITICAL, "rollref")
    monkeypatch.setattr(RULESETS["deathroll"], "act", lambda *_: 1 / 0)
    report = audit(
        write_log(tmp_path / "chat.log", [*DUEL, "Max: !fight deathroll Cid vs Dee", "Cid 7/1000", "Dee 7/1000"])
    )
    assert report.fights[0].winners == ["Ann"]
    assert "fight at line 7 of chat.log could not rule on line " in report.warnings[0]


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
    figures = {"hp": hp, "max_hp": hp, "hp_at_start": hp, "health": ""}
    everyone = [FighterSummary(name=f"F{n}", character=f"F{n}", side=n % sides, **figures) for n in range(fighters)]
    ruling = QuotedRuling(RulingSummary(serial=1, completed_by=1, round=1, sentences=["Go."], parts=()), "", 2)
    summary = Summary(title="", fighters=everyone, over=True)
    fight = AuditedFight(id="", rules="house", summary=summary, rulings=[ruling], file="a.log", line=1, number=1)
    report = Report(fights=[fight])
    assert all(title in shown(report, form) for form in ["text", "md", "csv", "html"])
    assert shown(report, "html").count('<path class="s') == lines


def test_findings_that_were_not_weighed_are_not_said_to_matter_or_not_to(tmp_path, monkeypatch):
    monkeypatch.setattr(what_if, "MOST_REPLAYED", 1)
    report = audit(write_log(tmp_path / "chat.log", [*DUEL[:3], "Ann 31", *DUEL[3:5], "Bob 26", DUEL[5]]))
    assert [(each.decisive, each.unweighed) for each in report.findings] == [(False, False), (False, True)]
    assert ("too long to play again for 1 of" in verdict(report), "did not change" in verdict(report)) == (True, False)


@pytest.mark.parametrize(
    ("summed", "text"),
    [
        (Sum("Ann", "damage", 6, modifiers=(Modifier(6, "damage"),)), "damage 6"),
        (
            Sum(
                "Ann", "damage", 3, "", 0, (), (Modifier(3, "lead"),), formula="lead / 2", inputs=(Modifier(6, "lead"),)
            ),
            "damage 3 (from lead) [lead / 2, where lead is 6]",
        ),
        (Sum("Ann", "focus", 14, "2d20", 14, (14,), dropped=(5,)), "focus 14 (2d20: 14, with 5 dropped)"),
        (
            Sum("Ann", "damage", 1, "2d6", 8, (2, 6), formula="count(2d6 >= aim)", inputs=(Modifier(5, "aim"),)),
            "damage 1 from 2d6: 2, 6 [count(2d6 >= aim), where aim is 5]",
        ),
    ],
)
def test_a_sum_shows_only_terms_that_the_rules_have(summed, text):
    assert explaining.working([Act("Ann", "hit", "Bob", (summed,))]) == f"Ann: hit on Bob; {text}."


def test_an_action_that_falls_on_several_says_who_takes_what():
    acts = [
        Act("Ann", "charge", "Bob", (Sum("Ann", "damage", 3),)),
        Act("Ann", "charge", "", (Sum("Ann", "damage", 1),)),
    ]
    assert explaining.working(acts) == "Ann: charge on Bob; damage to Bob 3; damage to Ann 1."


def test_a_stated_result_is_quoted_under_the_roll_that_it_speaks_of(tmp_path):
    script = "Max: !fight conquest Ann, Bob vs Troll | Max: Combat roll! | Ann 19/20 | /me Ann strikes. (-3 Troll)"
    log = write_log(tmp_path / "chat.log", script + " | Bob 2/20 | Max: Combat roll! | Ann 3/20")
    (fight,) = audit(log, rules="conquest", settings={"me": "Max"}).fights
    quoted = [[quote.line for quote in ruling.quotes] for ruling in fight.rulings]
    assert ([3, 4] in quoted, quoted[-1]) == (True, [7])


def test_a_roll_that_is_typed_in_a_fighters_name_is_shown_with_their_fight(tmp_path):
    log = write_log(tmp_path / "a.log", "Ann: !fight hits Ann vs Bob | Ann 20 | Cid: Bob rolls 100 (1-100) | Bob 50")
    (fight,) = audit(log).fights
    assert [(each.kind, each.who, each.decisive) for each in fight.findings] == [("forged-roll", "Cid", False)]


def test_a_typed_roll_is_weighed_though_it_is_its_fighters_first_line(tmp_path):
    typed = "Max-Moon: hi | Max-Moon: !fight hits Ann-Dawn vs Bob | =Ann-Dawn rolls 99 (1-100)"
    (fight,) = audit(write_log(tmp_path / "a.log", f"{typed} | Ann 20 | Bob 50 | Ann 20 | Bob 95")).fights
    assert [(each.kind, each.decisive) for each in fight.findings] == [("forged-roll", True)]


@pytest.mark.parametrize(("warner", "winners"), [("Bob", []), ("Max", ["Bob"])])
def test_a_raid_warning_makes_nobody_the_host_of_their_own_duel(tmp_path, warner, winners):
    script = f"Ann: !fight hits Ann vs Bob | Ann 60 | Bob 40 | =[Raid Warning] {warner}: !end Bob wins"
    report = audit(write_log(tmp_path / "a.log", script))
    is_told = any(f"{warner} was taken for one" in each for each in report.warnings)
    assert (report.fights[0].winners, is_told) == (winners, bool(winners))
