"""House rules change the numbers, the usual sheet and the wording of another ruleset."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from companion.referee import figures
from companion.referee.language.words import Language
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.rulesets.rules_file.mistakes import Mistake
from companion.store import wording
from parsers.errors import BadInput, unknown

T = TypeVar("T")
_PARTS = ["extends", "about", "rules", "sheet", "options", "wording"]


def over(base: Rules, name: str, table: dict[str, Any], language: Language) -> tuple[Rules, dict[str, str]]:
    """Returns the ruleset that a file's table makes of its base, and the sentences that the file gives.

    It raises a `Mistake` that has the place in the file.
    """
    original = wording.original() | wording.original(base)
    for part in table.keys() - _PARTS:
        raise Mistake(str(unknown("part of house rules", part, _PARTS)), (part.lower(),))
    usual = {"rules": base.HOUSE, "sheet": base.usual_sheet(), "options": base.usual_options()}
    read = {
        part: _read(table, part, partial(figures.read, type(unchanged), onto=unchanged), original)
        for part, unchanged in usual.items()
    }
    _read(table, "wording", partial(wording.check, original=original), original)
    about = table.get("about", language.tr("House rules for {name}.", name=base.NAME))
    _read({"about": {"about": about}}, "about", partial(wording.check, original=original), original)
    sentences = {"about": about} | table.get("wording", {})
    changes = {
        "NAME": name,
        "HOUSE": read["rules"],
        "WORDING": {**base.WORDING, **sentences},
        "usual_sheet": classmethod(lambda _: read["sheet"]),
        "usual_options": classmethod(lambda _: read["options"]),
        "__module__": base.__module__,
    }
    return type(base.__name__, (base,), changes), sentences


def _read(table: dict[str, Any], part: str, read: Callable[[dict[str, Any]], T], original: wording.Sentences) -> T:
    """Reads the lines under one heading. A mistake is at the first line that is wrong by itself, if one is."""
    if not isinstance(lines := table.get(part, {}), dict):
        raise Mistake(f"[{part}]: This should be a heading, with its lines below it.", (part,))
    try:
        return read(lines)
    except (Refusal, BadInput) as error:
        cause = wording.words_of(original).text(error.reason) if isinstance(error, Refusal) else error
        wrong = [key.lower() for key, value in lines.items() if not _can_read(read, {key: value})]
        raise Mistake(f"[{part}]: {cause}", (part, *wrong[:1])) from None


def _can_read(read: Callable[[dict[str, Any]], object], lines: dict[str, Any]) -> bool:
    try:
        read(lines)
    except (Refusal, BadInput):
        return False
    return True
