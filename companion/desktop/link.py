"""The link joins the windows to the session. They are given snapshots, and queue actions, and never wait for either."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import Signal

from companion.desktop.background import Inbox
from companion.desktop.texts import show_in, tr
from companion.engine.news import Listener, LogStatus, News, Remark, Snapshot
from companion.engine.session import Session
from companion.referee.output.notices import Paste
from companion.referee.state.actions import Action
from companion.store.settings import Settings
from parsers.errors import BadInput

T = TypeVar("T")
FAULT = "rollref met a fault, so that was not done."
CLOSES_WITHIN = 5  # seconds
PASTES_WITHIN = 0.003  # seconds


class Link(Inbox):
    heard = Signal(object)  # This gives the session's notices, at once.
    changed = Signal()  # There is a new `snapshot`.
    noted = Signal(str)  # The user should read this.
    copy_wanted = Signal(object)  # A window wants these chat lines on the clipboard.
    clipboard_wanted = Signal()  # A window is about to replace what is on the clipboard.
    overlay_move_wanted = Signal()  # A window wants the overlay unlocked, or locked again.

    def __init__(self, settings: Settings, also_tell: Listener | None = None, **options: bool) -> None:
        """The options are those of `Session`."""
        super().__init__()
        self.session = Session(settings, self._relay, for_desktop=True, **options)
        self.snapshot = Snapshot(settings=settings, terms=self.session.terms, status=LogStatus("waiting"))
        show_in(self.snapshot.terms.language)
        self.take_pastes: Callable[[list[Paste]], None] = lambda _: None  # It is called before any signal is sent.
        self._also_tell = also_tell

    def start(self) -> None:
        self.session.start()

    def close(self) -> None:
        self.blockSignals(True)
        self.session.stop(CLOSES_WITHIN)

    def do(self, action: Action, then: Callable[[str], object] | None = None) -> None:
        """Queues an action. `then` is given "" or the reason for a refusal, which is otherwise noted."""
        self.when_done(self.session.do(action), then or self.note, then)

    def change(self, then: Callable[[str], object] | None = None, **changes: Any) -> None:
        """Changes some settings or, with none, has the user's files read again. `then` is as in `do`."""
        self.when_done(self.session.change(**changes), then or self.note, then)

    def ask(
        self, job: Callable[[Session], T], then: Callable[[T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        """Runs a quick job on the session's thread. The rest is as in `when_done`."""
        self.when_done(self.session.submit(job), then, failed)

    def when_done(
        self, future: Future[T], then: Callable[[T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        """Gives a future's result to `then` on Qt's thread. A failure goes to `failed`, or is noted."""

        def finish() -> None:
            if (error := future.exception()) is None:
                then(future.result())
            else:
                (failed or self.note)(str(error) if isinstance(error, BadInput) else FAULT)

        future.add_done_callback(lambda _: self.arrived.emit(finish))

    def _relay(self, news: list[News]) -> None:
        """This runs on the session's thread. It pauses for lines to paste, since its work would slow Qt's thread."""
        if pastes := [item for item in news if isinstance(item, Paste)]:
            taken: SimpleQueue[None] = SimpleQueue()
            self.arrived.emit(lambda: taken.put(self.take_pastes(pastes)))
            with suppress(Empty):
                taken.get(timeout=PASTES_WITHIN)
        self.arrived.emit(partial(self._hear, news))
        if self._also_tell:
            self._also_tell(news)

    def _hear(self, news: list[News]) -> None:
        self.heard.emit(news)
        for item in news:
            if isinstance(item, Snapshot):
                self.snapshot = item
                show_in(item.terms.language)
                self.changed.emit()
            elif isinstance(item, LogStatus | Remark):
                self.note(item.text)

    def note(self, text: str) -> None:
        if text:
            self.noted.emit(tr(text))
