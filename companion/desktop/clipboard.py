"""The system clipboard, through Qt."""

import sys

from PySide6.QtCore import QByteArray, QMimeData, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from companion.desktop.outbox import Draft

_IMAGE = "application/x-qt-image"
_KEPT = ("text/html", "text/rtf", "text/uri-list", 'application/x-qt-windows-mime;value="Rich Text Format"')


class Clipboard(QObject):
    user_copied = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._system = QGuiApplication.clipboard()
        self._ours: str | None = None
        self._seen = ""
        self._system.dataChanged.connect(self._changed)
        if sys.platform == "darwin":  # macOS reports a change only when our program is activated
            self._seen = self.text()
            self._timer = QTimer(self)
            self._timer.timeout.connect(self._look)
            self._timer.start(500)

    def text(self) -> str:
        return self._system.text()

    def put(self, text: str) -> None:
        self._ours = text
        self._system.setText(text)

    def save(self) -> Draft | None:
        there = self._system.mimeData()
        if there is None:
            return None
        formats: dict[str, object] = {name: there.data(name) for name in _KEPT if there.hasFormat(name)}
        if there.hasImage():
            formats[_IMAGE] = self._system.image()
        text = self.text()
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
        self._ours = draft.text
        self._system.setMimeData(data)

    def _changed(self) -> None:
        # Clipboard managers take over what we put there, so the text decides and not the owner.
        if self._ours is None or self.text() != self._ours:
            self._ours = None
            self.user_copied.emit()

    def _look(self) -> None:
        seen, self._seen = self._seen, self.text()
        if seen != self._seen:
            self._changed()
