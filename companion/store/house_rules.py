"""House rules change the numbers, the usual sheet and the wording of another ruleset."""

from typing import Any

from companion.referee import figures
from companion.referee.language.words import Language
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.store import wording
from parsers.errors import BadInput, unknown

_PARTS = ["extends", "about", "rules", "sheet", "options", "wording"]


def over(base: Rules, name: str, table: dict[str, Any], language: Language) -> tuple[Rules, dict[str, str]]:
    """Returns the ruleset that a file's table makes of its base, and the sentences that the file gives."""
    original = wording.original() | wording.original(base)
    place, read = "", {}
    try:
        for part in table.keys() - _PARTS:
            raise unknown("part of house rules", part, _PARTS)
        usual = {"rules": base.HOUSE, "sheet": base.usual_sheet(), "options": base.usual_options()}
        for part, unchanged in usual.items():
            place = f"[{part}]: "
            read[part] = figures.read(type(unchanged), _table(table.get(part, {})), unchanged)
        place = "[wording]: "
        about = table.get("about", language.tr("House rules for {name}.", name=base.NAME))
        sentences = {"about": about} | _table(table.get("wording", {}))
        wording.check(sentences, original)
    except Refusal as refusal:
        raise BadInput(f"{place}{wording.words_of(original).text(refusal.reason)}") from None
    except BadInput as error:
        raise BadInput(f"{place}{error}") from None
    changes = {
        "NAME": name,
        "HOUSE": read["rules"],
        "WORDING": {**base.WORDING, **sentences},
        "usual_sheet": classmethod(lambda _: read["sheet"]),
        "usual_options": classmethod(lambda _: read["options"]),
        "__module__": base.__module__,
    }
    return type(base.__name__, (base,), changes), sentences


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput("This should be a heading, with its lines below it.")
    return value
