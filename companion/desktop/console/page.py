"""A page of the console draws the latest snapshot, but only while it can be seen."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from companion.desktop.link import Link
from companion.engine.news import Snapshot
from companion.referee.state.actions import Action


class Page(QWidget):
    told = Signal(str, str)  # This gives a message for the foot of the window, and its tone.
    page_wanted = Signal(str)  # The window should turn to the page with this title.

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link
        link.changed.connect(self.redraw)

    def draw(self, snapshot: Snapshot) -> None:
        """Updates the widgets in place, so that focus, scrolling and typing survive."""
        raise NotImplementedError

    def redraw(self) -> None:
        if self.isVisible():
            self.draw(self.link.snapshot)

    def showEvent(self, event: QShowEvent) -> None:
        self.draw(self.link.snapshot)

    def do(self, action: Action) -> None:
        self.link.do(action, self.refused)

    def refused(self, reason: str) -> None:
        """Shows why something was not done. With no reason, it clears the last message."""
        self.told.emit(reason, "bad")

    def write(self, writing: Callable[[], None], then: Callable[[str], object], **settings: object) -> None:
        """Changes one of the user's files, and has it read again. `then` is given "" or what went wrong.

        The session's thread does the writing, so that two changes to one file never cross.
        """
        self.link.ask(lambda _: writing(), lambda _: self.link.change(then, **settings), failed=then)
