"""This picks the form of a report, and saves it."""

import codecs
from collections.abc import Iterable
from pathlib import Path

from companion.audit import words
from companion.audit.formats import as_json, spreadsheet, text
from companion.audit.report import Report
from companion.store import files
from parsers.errors import BadInput

EXTENSIONS = {".html": "html", ".htm": "html", ".md": "md", ".txt": "text", ".csv": "csv", ".json": "json"}
_BEGINNINGS = (
    words.TITLE,
    f"# {words.TITLE}",
    "type,fight,file,",
    "type;fight;file;",
    '{"fights":',
    '<!doctype html>\n<html lang="en" class="rollref">',
)


def rendered(report: Report, form: str) -> Iterable[bytes]:
    if form == "json":
        return as_json.render(report)
    if form == "html":
        from companion.audit.formats import page  # Its templates are slow to load.

        return map(str.encode, page.render(report))
    return map(str.encode, {"text": text.plain, "md": text.markdown, "csv": spreadsheet.render}[form](report))


def form_for(path: Path, wanted: str | None = None) -> str:
    """Refuses a path that a report may not be saved to."""
    form = EXTENSIONS.get(path.suffix.lower(), wanted)
    if form is None:
        raise BadInput(f"{path}: the name does not say which form to write. End it in .html, .md, .txt, .csv or .json.")
    if wanted not in (None, form):
        raise BadInput(f"{path}: the name says {form}, and --format says {wanted}. Leave out --format.")
    try:
        if not path.parent.is_dir():
            raise BadInput(f"{path}: there is no folder {path.parent}. Make it, or pick another.")
        if path.exists() and not _is_a_report(path):
            raise BadInput(f"{path}: this is not an earlier report and may be a log, so it is kept. Pick another name.")
    except OSError as error:
        raise BadInput(f"{path}: could not be saved: {error.strerror}. Pick another folder.") from None
    return form


def write(report: Report, path: Path, form: str | None = None) -> None:
    """Saves a report in the form that the extension names. It replaces only a report, and only with a whole one."""
    form = form_for(path, form)
    with files.replacing(path) as file:
        if form == "csv":
            file.write(codecs.BOM_UTF8)  # Without it, Excel garbles names.
            file.writelines(map(str.encode, spreadsheet.render(report, for_this_computer=True)))
        else:
            file.writelines(rendered(report, form))


def _is_a_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        top = file.read(100)
    if not top:
        return path.suffix.lower() not in (".txt", ".log")  # It may be a log that a game has only just begun.
    return top.startswith(_BEGINNINGS)
