"""This saves parts of the campaign as files."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from companion.audit.safe import cell
from companion.desktop import choosers
from companion.desktop.background import in_background
from companion.desktop.link import Link
from companion.engine import campaign, exporting
from companion.engine.session import Session
from companion.store import exports, files, spreadsheets
from companion.store.journal import Totals

Row = Sequence[str | int]
STANDINGS = ("#", "Character", "Fights", "Won", "Lost", "Damage", "Criticals", "EXP")
RESULTS = ("Evening", "Fight", "Character", "Won", "Lost", "Damage", "Criticals", "EXP")


def ranked(totals: Sequence[Totals]) -> list[Row]:
    return [
        (place, each.name, each.fights, each.won, each.lost, each.dealt, each.crits, each.exp)
        for place, each in enumerate(totals, 1)
    ]


def spreadsheet(link: Link, name: str, rows: Iterable[Row]) -> None:
    def write(file: Path) -> None:
        cells = ([cell(each) if isinstance(each, str) else each for each in row] for row in rows)
        text = "".join(spreadsheets.lines(cells, for_this_computer=True))
        files.replace(file, text.encode("utf-8-sig"))  # Without the mark, Excel garbles names.

    save(link, name, "Spreadsheet (*.csv)", write)


def results(link: Link, date: str = "") -> None:
    """Saves the results of one evening or, with no date, of them all."""
    name, period = f"{date or 'campaign'}.csv", (date, date) if date else ()
    link.ask(lambda session: session.journal.results(*period), lambda rows: spreadsheet(link, name, [RESULTS, *rows]))


def for_auditor(link: Link, date: str) -> None:
    def read(session: Session) -> exports.Export:
        return exporting.export_of_fights([fight.record for fight in campaign.whole_fights(session.journal, date)])

    def write(export: exports.Export) -> None:
        save(link, f"{date}.json", "rollref export (*.json)", lambda file: exports.write(file, export))

    link.ask(read, write)


def save(link: Link, name: str, kinds: str, write: Callable[[Path], None], title: str = "Export") -> None:
    if file := choosers.to_save(title, name, kinds):
        in_background(link, lambda: write(file), lambda _: link.note(f"Saved as {file}"), link.note)
