"""The outline says what a report tells its reader, and in which order. Text, Markdown and the page each lay it out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from companion.audit import words
from companion.audit.report import AuditedFight, FindingRecord, QuotedRuling, Report

MOST_DECISIVE = 5  # The verdict has this many findings under each fight.


class ReportSection(NamedTuple):
    kind: str  # This says what its items are. The page also uses it for links.
    heading: str
    items: Sequence[Any]
    note: str = ""


def sections(report: Report) -> list[ReportSection]:
    """Lists the sections that have something to show."""
    fights, others = report.fought, [each for each in report.findings if not (each.fight or each.board)]
    every = [
        ReportSection("verdict", "Verdict", [*fights, *(record for record in report.dice if record.flagged)]),
        ReportSection("boards", "Roll boards", report.all_boards),
        *(ReportSection("bracket", f"Bracket ({b.rules}, {b.file}, line {b.line})", b.rounds) for b in report.brackets),
        ReportSection("standings", "Standings", report.standings),
        ReportSection("fights", "Fights", fights),
        *(ReportSection("findings", f"Other {heading.lower()}", some) for heading, some in slips_and_hosting(others)),
        ReportSection("gaps", "Gaps in the logs", list(map(words.absence, report.absences)), words.ON_ABSENCES),
        ReportSection("dice", "Dice", report.dice, words.ON_DICE),
        *(ReportSection("card", f"The rules: {name}", card) for name, card in report.cards.items()),
        ReportSection("sources", "Sources", report.sources, words.GUESSED_YEAR if report.year_is_guessed else ""),
    ]
    return [section for section in every if section.items]


def slips_and_hosting(findings: Sequence[FindingRecord]) -> Iterator[tuple[str, list[FindingRecord]]]:
    """Gives each of the two that there is, with its heading."""
    for heading, is_hosting in (("Findings", False), ("Hosting", True)):
        if some := [finding for finding in findings if finding.is_hosting == is_hosting]:
            yield heading, some


def decisive(fight: AuditedFight) -> tuple[list[FindingRecord], str]:
    """Returns the first findings that could have changed the result, and a sentence that counts any others."""
    found = [finding for finding in fight.findings if finding.decisive]
    return found[:MOST_DECISIVE], f"And {len(found) - MOST_DECISIVE} more." if len(found) > MOST_DECISIVE else ""


def rounds(rulings: Iterable[QuotedRuling]) -> Iterator[tuple[int, Iterator[QuotedRuling]]]:
    return groupby(rulings, lambda ruling: ruling.summary.round)
