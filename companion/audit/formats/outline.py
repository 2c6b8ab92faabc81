"""This lays a report out as lines, for the forms that are only text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from companion.audit import words
from companion.audit.report import DiceRecord, FightRecord, FindingRecord, Report, RulingRecord

MOST_DICE = 30  # This many people's dice are listed, besides those that are flagged.
MOST_DECISIVE = 5  # The verdict has this many findings under each fight.

Findings = dict[int | None, list[FindingRecord]]


class Line(NamedTuple):
    role: Literal["title", "section", "heading", "note", "item", "detail", "entry", "quote"]
    text: str
    number: int = 0  # An entry or a quote is about this line of the log.


def outline(report: Report) -> Iterator[Line]:
    findings = report.findings_by_fight()
    yield Line("title", words.TITLE)
    yield from (Line("note", text) for text in [words.summary(report), *report.warnings])
    yield from _section("Verdict", _verdict(report, findings))
    yield from _section("Roll boards", _boards(report))
    for bracket in report.brackets:
        yield Line("section", f"Bracket ({bracket.rules}, line {bracket.line})")
        for number, matches in enumerate(bracket.rounds, 1):
            yield Line("item", words.stage(number, len(bracket.rounds)))
            yield from (Line("detail", words.match(match)) for match in matches)
    yield from _section("Standings", _standings(report))
    for number, fight in report.numbered_fights():
        yield from _fight(number, fight, findings[number])
    yield from _section("Other findings", _findings([each for each in findings[None] if not each.is_hosting], ""))
    yield from _section("Other hosting", _findings([each for each in findings[None] if each.is_hosting], ""))
    gaps = [Line("item", words.absence(absence)) for absence in report.absences]
    yield from _section("Gaps in the logs", gaps, words.ON_ABSENCES)
    yield from _section("Dice", _dice(report.dice), words.ON_DICE)
    for name, card in report.cards.items():
        yield from _section(f"The rules: {name}", [Line("item", line) for line in card])
    sources = [Line("item", f"{source.label}: {source.value}") for source in report.sources]
    yield from _section("Sources", sources, words.GUESSED_YEAR if report.year_is_guessed else "")


def _section(heading: str, body: Iterable[Line], note: str = "") -> Iterator[Line]:
    if lines := list(body):
        yield Line("section", heading)
        if note:
            yield Line("note", note)
        yield from lines


def _verdict(report: Report, findings: Findings) -> Iterator[Line]:
    for number, fight in report.numbered_fights():
        assessment = words.assessment(fight, findings[number])
        yield Line("item", f"Fight {number}: {words.title(fight)}. {words.result(fight)}. {assessment}".rstrip())
        yield from (Line("detail", text) for text in words.dispute(fight))
        yield from _decisive(findings[number])
    yield from (Line("item", f"{record.who}'s dice. {words.luck(record)}") for record in report.dice if record.flagged)


def _decisive(findings: Sequence[FindingRecord]) -> Iterator[Line]:
    decisive = [finding for finding in findings if finding.decisive]
    for finding in decisive[:MOST_DECISIVE]:
        yield Line("detail", f"{words.DECISIVE}: {finding.text} ({words.kind(finding.kind)}, line {finding.line})")
    if len(decisive) > MOST_DECISIVE:
        yield Line("detail", f"And {len(decisive) - MOST_DECISIVE} more.")


def _boards(report: Report) -> Iterator[Line]:
    for _, board, _, found in report.listed_boards():
        moment = words.when(board.time) or f"Line {board.line}"
        yield Line("item", f"{moment}, {board.range}: {words.board_result(board)}.")
        details = [*words.dispute(board), words.first_rolls(board), *words.board_notes(board)]
        yield from (Line("detail", text) for text in details)
        yield from _decisive(found)
        yield from (Line("detail", each.text) for each in found if each.kind != "extra-roll" and not each.decisive)


def _standings(report: Report) -> Iterator[Line]:
    columns = words.standing_columns(report)
    for standing in report.standings:
        totals = [
            f"{words.count(standing.wins, 'win')} in {words.count(standing.fights, columns['fights'][:-1].lower())}"
        ]
        if "damage" in columns:
            totals.append(f"{standing.damage:,} damage")
        if "crits" in columns:
            totals.append(words.count(standing.crits, "crit"))
        if standing.exp:
            totals.append(f"{standing.exp:,} EXP")
        yield Line("item", f"{standing.who}: {', '.join(totals)}")


def _fight(number: int, fight: FightRecord, findings: list[FindingRecord]) -> Iterator[Line]:
    yield Line("section", f"Fight {number}: {words.title(fight)}")
    yield Line("note", words.setting(fight))
    if fight.unconfirmed:
        yield Line("note", words.assessment(fight, findings))
    yield from _rounds(fight.rulings)
    health = words.listed([f"{name} {f.hp}/{f.max_hp}" for name, f in fight.fighters.items() if f.max_hp], 12)
    yield Line("note", "Disputed." if fight.disputed else f"{words.result(fight)}. {health}".rstrip())
    yield from (Line("note", text) for text in (*words.dispute(fight), *words.retold(fight)))
    for other in fight.retellings:
        if other.rulings:
            yield from [Line("heading", f"As {other.file} has it"), *_rounds(other.rulings)]
    for heading, is_hosting in (("Findings", False), ("Hosting", True)):
        if found := [finding for finding in findings if finding.is_hosting == is_hosting]:
            yield from [Line("heading", heading), *_findings(found, fight.file)]
    if fight.chat:
        yield from [Line("heading", "Chat"), *(Line("entry", said.text, said.line) for said in fight.chat)]


def _rounds(rulings: Iterable[RulingRecord]) -> Iterator[Line]:
    for number, of_round in groupby(rulings, lambda ruling: ruling.round):
        if number:
            yield Line("heading", f"Round {number}")
        for ruling in of_round:
            yield Line("entry", f"{ruling.plain} ({ruling.file})" if ruling.file else ruling.plain, ruling.line)


def _findings(findings: list[FindingRecord], file: str) -> Iterator[Line]:
    for finding in findings:
        text = finding.text if finding.is_hosting else f"{words.kind(finding.kind)}: {finding.text}"
        yield Line("entry", text if finding.file == file else f"{text} ({finding.file})", finding.line)
        yield from (Line("quote", quote.text, quote.line) for quote in finding.quotes)


def _dice(records: list[DiceRecord]) -> Iterator[Line]:
    shown = [record for place, record in enumerate(records) if record.flagged or place < MOST_DICE]
    for record in shown:
        rolls = f"{words.count(record.rolls, 'roll')} ({words.listed(record.dice, 4)})"
        yield Line("item", f"{record.who}: {rolls}, average {record.average:.0%}. {words.luck(record)}")
    if len(shown) < len(records):
        yield Line("note", f"And {len(records) - len(shown):,} more, none of them flagged.")
