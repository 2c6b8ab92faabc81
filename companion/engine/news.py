"""This is what a session tells the terminal and the desktop."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from companion.follow.discovery import FoundLog
from companion.referee.output.notices import Notice
from companion.referee.output.views import TableView
from companion.referee.state.terms import Terms
from companion.store.settings import Settings
from parsers.events import Game


class Ready(Struct):
    """What was in the log has been read."""


class LogStatus(Struct, frozen=True):
    state: Literal["following", "waiting", "trouble"] = "following"
    text: str = ""


class Remark(Struct, frozen=True):
    """The user should read this once. It is not about any fight."""

    text: str


class Snapshot(Struct, frozen=True, kw_only=True):
    """This is all that a window may show. Nothing in it changes afterwards."""

    settings: Settings
    terms: Terms
    status: LogStatus = LogStatus()
    table: TableView = TableView()
    ready: bool = False  # The log's past has been read.
    log: Path | None = None  # This is what is followed: a file, a folder or a pattern.
    file: Path | None = None  # The latest lines came from this file.
    profile: str = ""
    game: Game | None = None
    late: bool = False  # The game writes its log in blocks.
    written: float = 0  # The log was last written to at this time, on the computer's clock.
    at: float = 0  # This is the time of its last line, on its own clock.
    changes: int = 0  # This goes up whenever the table may have changed.
    found: Sequence[FoundLog] = ()  # These are the games' logs on this computer, the latest first.


News = Notice | Ready | LogStatus | Remark | Snapshot
Listener = Callable[[list[News]], None]
