"""This is `rollref odds`."""

from collections.abc import Sequence

import click

from companion.cli import choices, shared
from companion.engine.odds import odds as work_out


@click.command()
@click.argument("fight", nargs=-1, required=True)
@click.option("--rules", metavar="RULESET", help="The ruleset, or a file of house rules.")
@shared.roster
@click.option("--sheet", "sheets", multiple=True, help='A sheet that the roster lacks, as in "Troll hits=9".')
def odds(fight: Sequence[str], sheets: Sequence[str], **given: str | None) -> None:
    """Work out each side's chance in a FIGHT, such as: Ann, Cid vs Troll"""
    settings = choices.over(choices.saved(), given)
    print(*work_out(choices.checked_terms(settings, given), " ".join(fight), sheets).lines(), sep="\n")
