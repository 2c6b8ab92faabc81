"""What the referee may be told about earlier evenings."""

from typing import Any

from companion.referee.figures import Figures
from companion.referee.moves import Entrant
from companion.referee.ruleset import Bout
from parsers.events import Event


class Memory:
    """This one knows nothing."""

    @property
    def cue(self) -> str:
        """A lasting name for the event in hand."""
        return ""

    def sheet(self, event: Event, character: str, rules: type[Bout[Any]]) -> Figures | None:
        """The sheet with which this event brought the character into a fight, if it has been refereed before."""
        return None

    def enter(self, event: Event, entrant: Entrant, rules: type[Bout[Any]]) -> None:
        """Give the entrant what they have earned."""
