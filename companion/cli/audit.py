"""`rollref audit` reports on the fights in some logs."""

import gc
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from companion.audit import run, safe, words
from companion.audit.formats import saving
from companion.audit.options import Options
from companion.cli import choices
from companion.cli.progress import bar


def audit(
    logs: Sequence[Path], given: dict[str, str | None], options: Options, form: str | None, output: Path | None
) -> bool:
    """Writes the report, and says whether it is clean."""
    gc.set_threshold(100_000, 10, 1000)  # Most of what an audit makes is kept, so garbage is looked for less often.
    logging.getLogger("rollref").addHandler(logging.NullHandler())  # The report has a warning for each fault.
    output = None if str(output) == "-" else output
    form = saving.form_for(output, form) if output else form or "text"  # A bad name is refused before the wait.
    if form == "json":
        options.folders = True  # A script needs the path that it gave.
    else:
        options.full, options.with_working = True, form in ("html", "csv")
    options.keeps_language = bool(given["language"])
    with bar() as progress:
        report = run.audit(logs, choices.for_audit(logs, given), progress, options)
    gc.freeze()  # This spares one more search for garbage on the way out.
    for warning in report.warnings:
        print(f"rollref: {safe.printable(warning)}", file=sys.stderr)
    if not (report.fights or given["rules"] or form == "json"):
        report.warnings.append(words.NO_FIGHTS)
    if output:
        saving.write(report, output, form)
        print(safe.printable(f"{words.summary(report)} Saved as {output}"))
    else:
        sys.stdout.buffer.writelines(saving.rendered(report, form))
    return report.is_clean
