"""What the referee tells the fronts."""

from typing import Literal

from msgspec import Struct

Kind = Literal[
    "forged-roll",
    "wrong-die",
    "extra-roll",
    "out-of-turn",
    "illegal-action",
    "wrong-claim",
    "bad-sheet",
    "impossible-roll",
    "override",
    "unwitnessed",
]


class Ruling(Struct, gc=False):
    line: int
    sentences: tuple[str, ...]
    damage: int = 0
    verifiable: bool = True
    parts: tuple[str, ...] = ()  # as chat lines

    @property
    def text(self) -> str:
        return " ".join(self.parts)


class Prompt(Struct):
    line: int
    text: str


class Finding(Struct, gc=False):
    kind: Kind
    line: int
    who: str
    text: str
    routine: bool = False  # a part of hosting that overrules nothing


class Paste(Struct):
    """Chat lines for the clipboard. None at all takes back what the fight has put there."""

    fight: int | None
    parts: tuple[str, ...]
    last: bool = False  # nothing more is to come from that fight
    restates: bool = False  # it makes that fight's previous lines needless


class Posted(Struct):
    """A referee's line has shown up in the log."""

    text: str


class Refused(Struct):
    """An order from the desktop was not carried out. That is for its user to read, and not the players."""

    text: str


Notice = Ruling | Prompt | Finding | Paste | Posted | Refused
