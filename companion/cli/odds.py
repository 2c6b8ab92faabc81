"""`rollref odds`."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.cli import choices
from companion.engine.odds import odds as work_out
from companion.engine.setup import terms_of


def odds(fight: str, sheets: Sequence[str], given: dict[str, str | None]) -> None:
    settings = replace(choices.saved(), **{option: value for option, value in given.items() if value is not None})
    print(*work_out(terms_of(settings), fight, sheets).lines(), sep="\n")
