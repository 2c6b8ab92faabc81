"""A notice is what the referee tells the terminal and the desktop as things happen."""

from msgspec import Struct

from companion.referee.state.record import Finding
from parsers.events import Event


class Ruling(Struct, gc=False):
    event: Event  # This line completed it.
    fight: str
    sentences: tuple[str, ...]
    parts: tuple[str, ...]  # These are its chat lines.
    damage: int = 0
    verifiable: bool = True

    @property
    def text(self) -> str:
        return " ".join(self.parts)


class Prompt(Struct):
    """The players need to read this, though it is no ruling."""

    event: Event
    text: str
    fight: str = ""
    for_owner: bool = True  # It is about the owner, or about a fight of theirs.


class Found(Struct):
    finding: Finding
    fight: str = ""
    for_owner: bool = True


class Paste(Struct):
    """These chat lines are all that a fight has for the clipboard. With none, it has nothing left to tell."""

    fight: str  # It is empty for a reply outside any fight.
    parts: tuple[str, ...]
    is_ruling: bool = False
    last: bool = False  # Nothing more is to come from that fight.


class Posted(Struct):
    """A referee's line has shown up in the log. If it is one that was offered, it is given as it was offered."""

    text: str


Notice = Ruling | Prompt | Found | Paste | Posted
