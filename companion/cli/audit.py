"""`rollref audit` reports on the fights in some logs."""

import gc
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from companion.audit import run, safe, words
from companion.audit.formats import saving
from companion.audit.options import AuditOptions
from companion.audit.scope import scope_of
from companion.cli import choices, shared
from companion.cli.progress import bar


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=shared.LOG)
@shared.profile
@shared.bot
@click.option("--rules", metavar="RULESET", help="Also referee duels that nobody declared, under this ruleset.")
@shared.roster
@shared.language
@click.option("--me", "owners", metavar="NAME", multiple=True, help="Whose log it is. Repeat it for each log.")
@click.option("--journal", metavar="FILE", type=shared.LOG, help="The fights as the host ruled them, from Export.")
@shared.since
@shared.until
@shared.who
@click.option("--format", "form", type=click.Choice(["text", "json", "html", "md", "csv"], case_sensitive=False))
@click.option("-o", "--output", metavar="FILE", type=shared.LOG, help="Save it, as .html, .md, .txt, .csv or .json.")
@click.option("--afresh", is_flag=True, help="Referee every fight again, whatever was ruled on this computer.")
@click.option("--anonymize", is_flag=True, help="Replace every name.")
@click.option("--chat", is_flag=True, help="Include what was said nearby during each fight.")
@click.option("--whispers", is_flag=True, help="Include whispers and officer chat.")
@click.option("--secrets", is_flag=True, help="Include the HP and DCs that the host kept secret.")
@click.option("--folders", is_flag=True, help="Show each log's folder as well as its name.")
@click.option("--full", is_flag=True, help="Add log lines, rounds, dice and checksums to JSON. It takes longer.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if there are findings, or the logs disagree.")
def audit(logs: Sequence[Path], form: str | None, output: Path | None, strict: bool, **stated: Any) -> None:
    """Report the fights in a log, and anything amiss in them. Several people's logs are compared."""
    scope = scope_of(*map(stated.pop, ["since", "until", "who"]))
    given = {name: stated.pop(name) for name in ["profile", "bot", "rules", "roster", "language"]}
    given["me"] = next(iter(stated["owners"]), None)
    options = AuditOptions(scope=scope, **stated)
    gc.freeze()  # What has been loaded is no garbage.
    gc.set_threshold(25_000, 40, 1000)  # Most of what outlasts a few lines is kept, so it is seldom searched again.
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
    if strict and not report.is_clean:
        sys.exit(1)
