"""The system clipboard, through Qt."""

import ctypes
import sys
import time
from collections.abc import Callable

from PySide6.QtCore import QByteArray, QMimeData, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from companion.desktop.outbox import Draft

NO_ANSWER = 1  # second: on X11, a program that is stuck shows only as a wait, and then as nothing
_IMAGE = "application/x-qt-image"
_KEPT = ("text/html", "text/rtf", "text/uri-list", 'application/x-qt-windows-mime;value="Rich Text Format"')


class Clipboard(QObject):
    user_copied = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._system = QGuiApplication.clipboard()
        self._ours: str | None = None
        self._seen = ""
        self._unread = False  # `save` was shut out, so a draft may be there that nobody has kept
        self._system.dataChanged.connect(self._changed)
        if sys.platform == "darwin":  # macOS reports a change only when our program is activated
            self._seen = self.text()
            self._timer = QTimer(self)
            self._timer.timeout.connect(self._look)
            self._timer.start(500)

    def text(self) -> str:
        return self._system.text()

    def put(self, text: str) -> None:
        self._write(text, lambda: self._system.setText(text))

    def save(self) -> Draft | None:
        asked, there = time.monotonic(), self._system.mimeData()
        if there is None or not there.formats():
            self._unread = _is_busy() or time.monotonic() - asked > NO_ANSWER
            return None
        formats: dict[str, object] = {name: there.data(name) for name in _KEPT if there.hasFormat(name)}
        if there.hasImage():
            formats[_IMAGE] = self._system.image()
        busy, text = _is_busy(), self.text()
        self._unread = busy and not text
        return Draft(text, formats) if text or formats else None

    def restore(self, draft: Draft) -> None:
        data = QMimeData()
        if draft.text:
            data.setText(draft.text)
        for name, content in draft.formats.items():
            if isinstance(content, QByteArray):
                data.setData(name, content)
            else:
                data.setImageData(content)
        self._write(draft.text, lambda: self._system.setMimeData(data))

    def _write(self, text: str, write: Callable[[], None]) -> None:
        """Qt gives up on a busy clipboard in silence. That counts as the user's copy, which loses no line or draft."""
        if not self._unread:
            self._ours = text
            write()
        if self._unread or (sys.platform == "win32" and not self._system.ownsClipboard()):
            self._ours = None
            QTimer.singleShot(0, self.user_copied.emit)  # once the caller has noted what it wrote

    def _changed(self) -> None:
        # Clipboard managers take over what we put there, so the text decides and not the owner.
        if self._ours is None or self.text() != self._ours:
            self._ours = None
            self.user_copied.emit()

    def _look(self) -> None:
        seen, self._seen = self._seen, self.text()
        if seen != self._seen:
            self._changed()


def _is_busy() -> bool:
    """Windows lets one program at a time open the clipboard, and to the rest Qt shows it as empty."""
    if sys.platform == "win32":
        user = ctypes.windll.user32
        return not (user.OpenClipboard(None) and user.CloseClipboard())
    return False
