"""This writes a report as one CSV table, whose first column says what each row is."""

from collections.abc import Iterator, Mapping
from itertools import chain, starmap

from msgspec.structs import asdict

from companion.audit import explaining, safe, words
from companion.audit.report import AuditedFight, BoardRecord, Quote, Report
from companion.store import spreadsheets

COLUMNS = (
    "type fight file line time who kind round text quote decisive damage fights wins crits exp rolls average chance "
    "range number working"
)

Row = Mapping[str, object]


def render(report: Report, for_this_computer: bool = False) -> Iterator[str]:
    columns = COLUMNS.split()
    rows = ([row.get(name) for name in columns] for row in _rows(report))
    cells = ([safe.cell(value) if isinstance(value, str) else value for value in row] for row in rows)
    return spreadsheets.lines(chain([columns], cells), for_this_computer)


def _rows(report: Report) -> Iterator[Row]:
    for fight in report.fights:
        yield from _fight(fight)
    yield from starmap(_board, report.all_boards)
    for finding in report.findings:
        decisive = "true" if finding.decisive else "false"
        yield {"type": "finding", **asdict(finding), "quote": _joined(finding.quotes), "decisive": decisive}
    for bracket in report.brackets:
        for number, matches in enumerate(bracket.rounds, 1):
            place = {"file": bracket.file, "line": bracket.line, "kind": bracket.rules, "round": number}
            yield from ({"type": "match", **place, "who": each.winner, "text": words.match(each)} for each in matches)
    yield from ({"type": "standing", **asdict(standing)} for standing in report.standings)
    yield from ({"type": "dice", **asdict(record), "text": words.luck(record)} for record in report.dice)
    for absence in report.absences:
        yield {"type": "gap", **asdict(absence), "rolls": absence.count, "text": words.absence(absence)}
    yield from ({"type": "source", "kind": source.label, "text": source.value} for source in report.sources)
    if report.year_is_guessed:
        yield {"type": "source", "kind": "Year", "text": words.GUESSED_YEAR}
    yield from ({"type": "warning", "text": warning} for warning in report.warnings)


def _fight(fight: AuditedFight) -> Iterator[Row]:
    text = " ".join([words.verdict(fight), *words.dispute(fight), *words.retold(fight)])
    yield _heading(fight) | {"type": "fight", "kind": fight.rules, "text": text}
    for ruling in fight.rulings:
        yield {
            "type": "ruling",
            "fight": fight.number,
            "file": ruling.file or fight.file,
            "line": ruling.line,
            "round": ruling.summary.round,
            "text": ruling.text,
            "quote": _joined(ruling.quotes),
            "damage": ruling.summary.damage,
            "working": explaining.working(ruling.summary.acts),
        }
    yield from ({"type": "chat", "fight": fight.number, **asdict(said)} for said in fight.chat)


def _board(fight: AuditedFight, board: BoardRecord) -> Row:
    item, first_rolls = [f"For {board.item}."] if board.item else [], f"{words.first_rolls(fight, board)}."
    return _heading(fight) | {
        "type": "board",
        "kind": board.wins,
        "text": " ".join([*item, *words.dispute(fight), first_rolls, *words.board_notes(board)]),
        "rolls": len(board.rolls),
        "range": board.range.replace("-", " to "),  # A spreadsheet would take "1-12" for a date.
        "number": board.number,
    }


def _heading(fight: AuditedFight) -> dict[str, object]:
    who = ", ".join(fight.winners)
    return {"fight": fight.number, "file": fight.file, "line": fight.line, "time": fight.time, "who": who}


def _joined(quotes: tuple[Quote, ...]) -> str:
    return " ¶ ".join(words.quoted(quote, quotes) for quote in quotes)
