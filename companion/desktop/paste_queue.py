"""This decides what is on the clipboard: the next line to paste, but never at the cost of the user's own draft."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from companion.referee.output.chat_lines import squeezed
from companion.referee.output.notices import Paste

HOLD = 30  # A ruling waits this many seconds after the user copies something.
STALE_AFTER = 30 * 60  # An unposted line is dropped after this many seconds.
LAST_LINE_STALE_AFTER = 10 * 60
DRAFT_ENDING = 30  # A draft is known in the log by this many of its last letters, since a long one is sent in parts.
NO_FIGHT = ""


class Draft(NamedTuple):
    """The user had copied this."""

    text: str
    formats: dict[str, object]


class AnyClipboard(Protocol):
    def text(self) -> str: ...
    def put(self, text: str) -> None: ...
    def save(self) -> Draft | None: ...
    def restore(self, draft: Draft) -> None: ...


class PasteLine(NamedTuple):
    """This is one chat line of a paste."""

    text: str
    paste: Paste
    stale_at: float


class PasteQueue:
    def __init__(self, clipboard: AnyClipboard, clock: Callable[[], float] = time.monotonic) -> None:
        self.drafts: deque[Draft] = deque(maxlen=10)  # Rulings have displaced these. The newest comes last.
        self.paused = False  # Lines are still kept up to date, but none is loaded unless the user asks.
        self._clipboard, self._clock = clipboard, clock
        self._unposted: list[PasteLine] = []  # The newest comes last.
        self._due: list[PasteLine] = []  # These are loaded in turn, each once the one before has been posted.
        self._latest_ruling: list[PasteLine] = []
        self._loaded: PasteLine | None = None
        self._displaced: Draft | None = None
        self._held_until = 0.0

    @property
    def held_for(self) -> float:
        """Gives the seconds until a waiting line is loaded, or 0 if none waits."""
        return max(0.0, self._held_until - self._clock()) if self._due else 0.0

    @property
    def is_loaded(self) -> bool:
        """Says whether the clipboard holds a line that is still to be posted."""
        return bool(self._due) and self._due[0] == self._loaded

    @property
    def to_paste(self) -> list[str]:
        """Lists the line on the clipboard and those that will follow it, or nothing if none is loaded."""
        return [line.text for line in self._due] if self.is_loaded else []

    @property
    def has_ruling(self) -> bool:
        return bool(self._latest_ruling)

    @property
    def waiting_fights(self) -> list[str]:
        """Lists the fights that have unposted lines, the latest first."""
        now = self._clock()
        return list(dict.fromkeys(line.paste.fight for line in reversed(self._unposted) if line.stale_at > now))

    def offer(self, *pastes: Paste) -> None:
        """Takes what the referee has said. Only the last of these reaches the clipboard by itself."""
        for paste in pastes:
            self._add(paste)
        self.load_when_due()

    def load_when_due(self) -> None:
        if self._due and not (self.is_loaded or self.held_for or self.paused):
            self._load(self._due[0])

    def posted(self, text: str) -> None:
        """Takes a referee's line that has shown up in the log."""
        shown = squeezed(text)
        for lines in (self._unposted, self._due):
            lines[:] = [line for line in lines if squeezed(line.text) not in shown]
        if self.paused:
            return
        self.load_when_due()
        if self._loaded and self._loaded.paste.last and not self._due and squeezed(self._loaded.text) in shown:
            self.give_back()

    def user_copied(self) -> None:
        if self.is_loaded:  # They have passed over this line, so it does not come back by itself.
            self._due = []
        self._loaded = self._displaced = None
        self._held_until = self._clock() + HOLD

    def stop_holding(self) -> None:
        self._held_until = 0.0

    def heard(self, chat: Iterable[str], say: str) -> None:
        """Takes the latest chat. `say` is the game's command that comes before a line of narration."""
        said = list(map(squeezed, chat))
        if self.held_for:  # A ruling need not wait for a draft that has been sent.
            ending = squeezed(re.sub(r"^\s*/\w+", "", self._clipboard.text()))[-DRAFT_ENDING:]
            if ending and any(each.endswith(ending) for each in said):
                self.stop_holding()
                self.load_when_due()
        elif self.is_loaded and squeezed(self._due[0].text.removeprefix(say)) in said:
            self.posted(self._due[0].text)

    def copy(self, parts: tuple[str, ...]) -> None:
        """Loads lines that the user has asked for. They do not wait."""
        self._load_now(self._lines_of(Paste(NO_FIGHT, parts)))

    def copy_latest(self) -> None:
        self._load_now(self._latest_ruling)

    def copy_next(self) -> None:
        """Steps to the next fight that has unposted lines, or else loads the latest ruling again."""
        fights, now = self.waiting_fights, self._clock()
        if not fights:
            self._load_now([line for line in self._latest_ruling if line.stale_at > now])
            return
        current = self._loaded.paste.fight if self._loaded and self.is_loaded else None
        fight = fights[(fights.index(current) + 1) % len(fights)] if current in fights else fights[0]
        self._load_now([line for line in self._unposted if line.paste.fight == fight and line.stale_at > now])

    def copy_draft(self, draft: Draft) -> None:
        self.keep_what_is_there()
        self._clipboard.restore(draft)
        self.user_copied()

    def give_back(self) -> None:
        """Puts back what a ruling displaced, if the clipboard still holds our line."""
        if self._displaced and self._holds_our_line():
            self._clipboard.restore(self._displaced)
            self._loaded = self._displaced = None

    def _add(self, paste: Paste) -> None:
        now = self._clock()

        def stays(line: PasteLine) -> bool:
            return line.paste.fight != paste.fight and line.stale_at > now

        lines = self._lines_of(paste)
        self._unposted = [*filter(stays, self._unposted), *lines]
        self._due = lines[:] if lines and not self.paused else list(filter(stays, self._due))
        if paste.is_ruling:
            self._latest_ruling = lines or list(filter(stays, self._latest_ruling))
        if not lines and self._loaded and self._loaded.paste.fight == paste.fight and not self.paused:
            self._displaced = self._displaced or Draft("", {})  # A line that is taken back must not stay there.
            self.give_back()

    def _lines_of(self, paste: Paste) -> list[PasteLine]:
        stale_at = self._clock() + (LAST_LINE_STALE_AFTER if paste.last else STALE_AFTER)
        return [PasteLine(text, paste, stale_at) for text in paste.parts]

    def _load_now(self, lines: list[PasteLine]) -> None:
        if lines:
            self.stop_holding()
            self._due = lines[:]
            self._load(lines[0])

    def _load(self, line: PasteLine) -> None:
        self.keep_what_is_there()
        self._clipboard.put(line.text)
        self._loaded = line

    def _holds_our_line(self) -> bool:
        return self._loaded is not None and self._clipboard.text() == self._loaded.text

    def keep_what_is_there(self) -> None:
        """Keeps the user's draft, which is about to be replaced."""
        if self._holds_our_line():
            return
        self._displaced = self._clipboard.save()
        if self._displaced and self._displaced not in self.drafts:
            self.drafts.append(self._displaced)
