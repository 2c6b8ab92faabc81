"""`rollref odds`."""

from collections.abc import Sequence

from companion.cli import choices
from companion.engine.odds import odds as work_out
from companion.engine.setup import terms_of


def odds(fight: str, sheets: Sequence[str], given: dict[str, str | None]) -> None:
    settings = choices.over(choices.saved(), given)
    print(*work_out(terms_of(settings), fight, sheets).lines(), sep="\n")
