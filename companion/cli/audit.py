"""`rollref audit`."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from companion.audit import forms, safe, words
from companion.cli import choices
from companion.cli.progress import bar
from companion.engine.audit import audit as report_on
from companion.engine.brief import Brief


def audit(
    logs: Sequence[Path], given: dict[str, str | None], brief: Brief, form: str | None, output: Path | None
) -> int:
    """Returns the number of findings."""
    gc.set_threshold(1_000_000)  # nearly all that an audit makes is kept, so looking for garbage is wasted time
    output = None if str(output) == "-" else output
    form = forms.form_for(output, form) if output else form or "text"  # refused now, and not after a long wait
    if form == "json":
        brief.folders = True  # a script needs the path that it gave
    else:
        brief.full = True
    with bar() as progress:
        report = report_on(logs, choices.for_audit(logs, given), progress, brief)
    gc.freeze()  # nor need it look again, or on the way out
    for warning in report.warnings:
        print(f"rollref: {safe.printable(warning)}", file=sys.stderr)
    if not (report.fights or given["rules"] or form == "json"):
        report.warnings.append(words.NO_FIGHTS)
    if output:
        forms.write(report, output, form)
        print(safe.printable(f"{words.summary(report)} Saved as {output}"))
    else:
        sys.stdout.buffer.writelines(forms.rendered(report, form))
    return len(report.findings)
