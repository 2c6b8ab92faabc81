"""This reads what somebody typed to roll, and makes a profile's roll command from it."""

from typing import Any, NamedTuple

import regex

from parsers.errors import BadInput

_DICE = r"\s*(?P<count>[0-9]+(?=[dD]))?(?P<d>[dD])?(?P<high>[0-9]+)(?P<bonus>(?:\s?[-+]\s?[0-9]{1,9})+)?"
_REQUEST = regex.compile(rf"(?P<command>[^\w\s<\[(*\"']{{1,2}}\p{{L}}[\p{{L}}-]{{0,15}}?){_DICE}(?:\s+(?P<text>\D.*))?")


class TypedRoll(NamedTuple):
    word: str  # This is its start, as in "!roll".
    sides: int
    command: str  # It has {sides}, and perhaps {count}.
    comment: str

    @property
    def pattern(self) -> str:
        """Gives a profile's `ask` for such requests."""
        return f"(?i:(?P<command>{regex.escape(self.word)})){_DICE}.*"


def request_in(text: str) -> TypedRoll | None:
    if not (found := _REQUEST.fullmatch(text)):
        return None
    space = " " if text[found.end("command")].isspace() else ""
    dice = ("{count}" if found["count"] else "") + (found["d"] or "") + "{sides}"
    return TypedRoll(found["command"], int(found["high"]), found["command"] + space + dice, found["text"] or "")


def dice_of(typed: str, count: int, sides: int) -> dict[str, Any]:
    """Returns the keys of a profile's `game` for whatever the user says they typed, to roll these dice."""
    typed = " ".join(typed.split())
    if request := request_in(typed):
        return {"roll": request.command}
    if len(typed) > 40 or set(typed) & set("{}"):
        raise BadInput(f"{typed!r} does not look like a command. Give only what you typed to roll, as in /roll 20.")
    command, changed = regex.subn(rf"(?r)(?<![0-9]){sides}(?![0-9])", "{sides}", typed, count=1)
    if not changed:  # It rolls these dice, and no others.
        return {"roll": typed, "sides": [sides], "fewest_dice": count, "most_dice": count}
    return {"roll": regex.sub(rf"(?<![0-9]){count}(?=[dD]\{{sides|-sides)", "{count}", command)}
