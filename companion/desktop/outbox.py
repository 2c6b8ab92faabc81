"""Decides what is on the clipboard: the next line to paste, but never at the cost of the user's own draft."""

import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol

from companion.referee.notices import Paste

HOLD = 30  # seconds that a ruling waits after the user copies something


class Draft(NamedTuple):
    text: str
    formats: dict[str, object]


class Board(Protocol):
    def text(self) -> str: ...
    def put(self, text: str) -> None: ...
    def save(self) -> Draft | None: ...
    def restore(self, draft: Draft) -> None: ...


class Outbox:
    def __init__(self, board: Board, clock: Callable[[], float] = time.monotonic) -> None:
        self.drafts: deque[Draft] = deque(maxlen=10)  # displaced, the newest last
        self.unposted: deque[str] = deque(maxlen=50)
        self.latest: Paste | None = None
        self._board = board
        self._clock = clock
        self._due: list[str] = []  # parts of the latest paste that are still to be posted
        self._loaded: str | None = None  # what we last put on the clipboard
        self._displaced: Draft | None = None
        self._held_until = 0.0

    @property
    def held_for(self) -> float:
        """Seconds until a waiting ruling is loaded; 0 if none waits."""
        return max(0.0, self._held_until - self._clock()) if self._due else 0.0

    @property
    def loaded(self) -> bool:
        return bool(self._due) and self._due[0] == self._loaded

    def offer(self, *pastes: Paste) -> None:
        """Only the last reaches the clipboard."""
        for paste in pastes:
            self._queue(paste)
        self.tick()

    def _queue(self, paste: Paste) -> None:
        if paste.parts:
            if not (paste.restates and self.latest and self.latest.fight == paste.fight):
                self.unposted.extend(self._due)
            self.latest, self._due = paste, list(paste.parts)
        elif self.latest and self.latest.fight == paste.fight:
            self.latest, self._due = None, []
            self._displaced = self._displaced or Draft("", {})  # a ruling that is withdrawn must not stay there
            self.give_back()

    def tick(self) -> None:
        if self._due and not self.loaded and not self.held_for:
            self._load(self._due[0])

    def posted(self, text: str) -> None:
        def shown(line: str) -> bool:
            return "".join(line.split()) in "".join(text.split())

        if line := next(filter(shown, self.unposted), None):
            self.unposted.remove(line)
        if line := next(filter(shown, self._due), None):
            self._due.remove(line)
            self.tick()
        if self.latest and self.latest.last and not self._due and self._loaded and shown(self._loaded):
            self.give_back()

    def user_copied(self) -> None:
        if self.loaded:  # they have passed over this ruling, so it does not come back by itself
            self.unposted.extend(self._due)
            self._due = []
        self._loaded = self._displaced = None
        self._held_until = self._clock() + HOLD

    def release(self) -> None:
        """What the user copied was meant for us, so no ruling need wait for it."""
        self._held_until = 0.0

    def copy(self, parts: tuple[str, ...]) -> None:
        """Lines that the user has asked for do not wait."""
        self.release()
        self.offer(Paste(None, parts))

    def copy_latest(self) -> None:
        if self.latest:
            self._held_until, self._due = 0.0, list(self.latest.parts)
            self._load(self._due[0])

    def copy_unposted(self) -> None:
        """Step through the lines that were replaced before they were posted, the oldest first."""
        if not self.unposted:
            self.copy_latest()
        else:
            self._load(self.unposted[0])
            self.unposted.rotate(-1)
            self.unposted.extend(self._due)
            self._due = []

    def copy_draft(self, draft: Draft) -> None:
        self._keep_what_is_there()
        self._board.restore(draft)
        self.user_copied()

    def give_back(self) -> None:
        if self._displaced and self._board.text() == self._loaded:
            self._board.restore(self._displaced)
            self._loaded = self._displaced = None

    def _load(self, line: str) -> None:
        self._keep_what_is_there()
        self._board.put(line)
        self._loaded = line

    def _keep_what_is_there(self) -> None:
        if self._loaded is not None and self._board.text() == self._loaded:
            return
        self._displaced = self._board.save()
        if self._displaced and self._displaced not in self.drafts:
            self.drafts.append(self._displaced)
