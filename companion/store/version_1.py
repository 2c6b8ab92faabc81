"""Version 1 of the journal, and of an export, kept no fights. It kept these, each tied to a line of the log.

That line is a cue: a roll or a command, which is known by its time and its content.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct

KINDS = "Place", "Filed", "Entry"  # These are the kinds of its documents.
Text = Annotated[str, Meta(max_length=5000, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]


class Filed(Struct, frozen=True):
    """This is a command that was given at the console."""

    key: str
    cue: str  # It was given after this line.
    lines: Annotated[int, Meta(ge=0, le=2**53)]  # These two say how long after.
    seconds: Annotated[float, Meta(ge=-1e11, le=1e11)]
    who: Text
    verb: Text
    args: Text
    scope: Text  # This ends with the rules and the first fighter of the fight that was chosen.
    rules: Text = ""


class OldEntry(Struct, frozen=True):
    """This is a character's part in one fight."""

    key: str
    cues: list[str]  # These lines began the fight, and led to its rulings.
    character: str
    rules: str
    roster: str  # This is the name of the roster's file.
    sheet: dict[str, Any]
    before: dict[str, Any]  # They had earned this by then.
    after: dict[str, Any]
