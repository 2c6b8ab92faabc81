"""An audit for the terminal."""

from collections.abc import Iterator
from itertools import groupby

from companion.audit.report import FightRecord, Report


def lines(report: Report) -> Iterator[str]:
    for number, fight in enumerate(report.fights, 1):
        yield from _fight(number, fight)
        yield ""
    for file, findings in groupby(report.findings, lambda finding: finding.file):
        yield f"Findings in {file}"
        yield from (f"{finding.line:>8}  {finding.kind}: {finding.text}" for finding in findings)
        yield ""
    yield f"{_count(len(report.fights), 'fight')}, {_count(len(report.findings), 'finding')}."


def _fight(number: int, fight: FightRecord) -> Iterator[str]:
    by_side = groupby(
        sorted(fight.fighters, key=lambda name: fight.fighters[name].side), lambda n: fight.fighters[n].side
    )
    sides = " vs ".join(", ".join(names) for _, names in by_side)
    yield f"Fight {number}: {sides} ({fight.rules}; {fight.file}, line {fight.line})"
    yield from (f"{ruling.line:>8}  {ruling.plain}" for ruling in fight.rulings)
    health = ", ".join(f"{name} {f.hp}/{f.max_hp}" for name, f in fight.fighters.items() if f.max_hp)
    yield f"  {'Won by ' + ', '.join(fight.winners) if fight.winners else 'No winner'}. {health}".rstrip()
    if doubtful := sum(not ruling.verifiable for ruling in fight.rulings):
        yield f"  Unverifiable: this log cannot tell the rolls of {_count(doubtful, 'ruling')} from typed ones."


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
