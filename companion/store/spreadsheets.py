"""A spreadsheet program reads a CSV file by the number format of the computer that it runs on."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO


def lines(rows: Iterable[Iterable[object]], for_this_computer: bool) -> Iterator[str]:
    """Where this computer writes 1,5 for one and a half, semicolons part the cells. Scripts always get commas."""
    point = _decimal_point() if for_this_computer else "."
    line = StringIO()
    writer = csv.writer(line, delimiter=";" if point == "," else ",", lineterminator="\n")
    for row in rows:
        writer.writerow(str(cell).replace(".", point) if isinstance(cell, float) else cell for cell in row)
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _decimal_point() -> str:
    from PySide6.QtCore import QLocale  # It is slow to load, and seldom needed.

    return "," if QLocale.system().decimalPoint() == "," else "."
