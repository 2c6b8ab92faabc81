"""This lays the outline out in lines, for the terminal or as Markdown. That has no tables, since Discord draws none."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from companion.audit import safe, words
from companion.audit.formats import outline
from companion.audit.report import AuditedFight, BoardRecord, DiceRecord, FindingRecord, QuotedRuling, Report

MOST_DICE = 30  # This many people's dice are listed, besides those that are flagged.
# Each role of a line has its layout in plain text, and in Markdown.
_LAYOUTS = {
    "title": ("{text}\n", "# {text}\n"),
    "section": ("\n{text}\n", "## {text}\n"),
    "heading": ("  {text}\n", "**{text}**\n"),
    "note": ("  {text}\n", "{text}\n"),
    "item": ("  {text}\n", "- {text}\n"),
    "detail": ("      {text}\n", "  - {text}\n"),
    "entry": ("{number:>8}  {text}\n", "- `{number}` {text}\n"),
    "quote": ("          > {text}\n", "  - `{number}` {text}\n"),
}
_IN_A_LIST = ("item", "detail", "entry", "quote")


class ReportLine(NamedTuple):
    role: Literal["title", "section", "heading", "note", "item", "detail", "entry", "quote"]
    text: str
    number: int = 0  # An entry or a quote is about this line of the log.


def plain(report: Report) -> Iterator[str]:
    return (_LAYOUTS[role][0].format(text=safe.printable(text), number=number) for role, text, number in _lines(report))


def markdown(report: Report) -> Iterator[str]:
    previous = ""
    for role, text, number in _lines(report):
        if previous and not (role in _IN_A_LIST and previous in _IN_A_LIST):
            yield "\n"
        yield _LAYOUTS[role][1].format(text=safe.markdown(text), number=number)
        previous = role


def _lines(report: Report) -> Iterator[ReportLine]:
    yield ReportLine("title", words.TITLE)
    yield from (ReportLine("note", text) for text in [words.summary(report), *report.warnings])
    for kind, heading, items, note in outline.sections(report):
        if kind != "fights":  # Each fight is a section, so that it can be pasted by itself.
            yield ReportLine("section", heading)
        if note:
            yield ReportLine("note", note)
        match kind:
            case "verdict":
                yield from _verdict(items)
            case "boards":
                yield from _boards(items)
            case "bracket":
                for number, matches in enumerate(items, 1):
                    yield ReportLine("item", words.stage(number, len(items)))
                    yield from (ReportLine("detail", words.match(match)) for match in matches)
            case "standings":
                yield from _standings(report)
            case "fights":
                yield from (line for fight in items for line in _fight(fight))
            case "findings":
                yield from _findings(items, "")
            case "dice":
                yield from _dice(items)
            case "sources":
                yield from (ReportLine("item", f"{source.label}: {source.value}") for source in items)
            case _:
                yield from (ReportLine("item", text) for text in items)


def _verdict(items: Iterable[AuditedFight | DiceRecord]) -> Iterator[ReportLine]:
    for item in items:
        if isinstance(item, DiceRecord):
            yield ReportLine("item", f"{item.who}'s dice. {words.luck(item)}")
        else:
            yield ReportLine("item", f"Fight {item.number}: {words.verdict(item)}")
            yield from (ReportLine("detail", text) for text in [*words.dispute(item), *_decisive(item)])


def _decisive(fight: AuditedFight) -> list[str]:
    found, more = outline.decisive(fight)
    told = [f"{words.DECISIVE}: {each.text} ({words.kind(each.kind)}, line {each.line})" for each in found]
    return [*told, more] if more else told


def _boards(boards: Iterable[tuple[AuditedFight, BoardRecord]]) -> Iterator[ReportLine]:
    for fight, board in boards:
        heading = words.board_heading(board)
        yield ReportLine("item", f"{words.moment(fight)}, {heading}: {words.board_result(fight, board)}.")
        details = [*words.dispute(fight), words.first_rolls(fight, board), *words.board_notes(board)]
        others = [each.text for each in fight.findings if each.kind != "extra-roll" and not each.decisive]
        yield from (ReportLine("detail", text) for text in [*details, *_decisive(fight), *others])


def _standings(report: Report) -> Iterator[ReportLine]:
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
        yield ReportLine("item", f"{standing.who}: {', '.join(totals)}")


def _fight(fight: AuditedFight) -> Iterator[ReportLine]:
    yield ReportLine("section", f"Fight {fight.number}: {words.title(fight)}")
    yield ReportLine("note", words.setting(fight))
    if fight.unconfirmed:
        yield ReportLine("note", words.assessment(fight))
    if any(other.rulings for other in fight.retellings):
        yield ReportLine("heading", f"As {fight.file} has it")
    yield from _rounds(fight.rulings)
    health = words.listed([f"{f.name} {f.hp}/{f.max_hp}" for f in fight.summary.fighters if f.max_hp], 12)
    yield ReportLine("note", "Disputed." if fight.disputed else f"{words.result(fight)}. {health}".rstrip())
    yield from (ReportLine("note", text) for text in (*words.dispute(fight), *words.retold(fight)))
    for other in fight.retellings:
        if other.rulings:
            yield from [ReportLine("heading", f"As {other.file} has it"), *_rounds(other.rulings)]
    for heading, found in outline.slips_and_hosting(fight.findings):
        yield from [ReportLine("heading", heading), *_findings(found, fight.file)]
    if fight.chat:
        yield from [ReportLine("heading", "Chat"), *(ReportLine("entry", said.text, said.line) for said in fight.chat)]


def _rounds(rulings: Iterable[QuotedRuling]) -> Iterator[ReportLine]:
    for number, of_round in outline.rounds(rulings):
        if number:
            yield ReportLine("heading", f"Round {number}")
        for ruling in of_round:
            yield ReportLine("entry", f"{ruling.text} ({ruling.file})" if ruling.file else ruling.text, ruling.line)


def _findings(findings: Iterable[FindingRecord], file: str) -> Iterator[ReportLine]:
    for finding in findings:
        text = finding.text if finding.is_hosting else f"{words.kind(finding.kind)}: {finding.text}"
        yield ReportLine("entry", text if finding.file == file else f"{text} ({finding.file})", finding.line)
        yield from (ReportLine("quote", words.quoted(each, finding.quotes), each.line) for each in finding.quotes)


def _dice(records: Sequence[DiceRecord]) -> Iterator[ReportLine]:
    shown = [record for place, record in enumerate(records) if record.flagged or place < MOST_DICE]
    yield from (ReportLine("item", f"{record.who}: {words.rolled(record)}. {words.luck(record)}") for record in shown)
    if len(shown) < len(records):
        yield ReportLine("note", f"And {len(records) - len(shown):,} more, none of them flagged.")
