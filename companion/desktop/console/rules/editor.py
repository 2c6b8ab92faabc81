"""This is the text of a rules file, in colour, with the line of its mistake marked."""

import re
from typing import Any

from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from companion.desktop import theme
from companion.desktop.widgets import having

_PARTS = re.compile(r"""(?P<muted>#.*)|(?P<accent>^\s*\[[^\]]*\])|(?P<resource>"[^"]*"|'[^']*')""")


class RulesEditor(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        having(self, font=font, tabChangesFocus=True, accessibleName="The rules file")
        self.marked = 0  # This is the line of the mistake, or 0.
        self._colouring = _Colouring(self.document())
        theme.current().changed.connect(self._recolour)

    def replace_text(self, text: str) -> None:
        """Replaces all the text in one step that can be undone."""
        cursor = QTextCursor(self.document())
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)

    def amend(self, text: str) -> None:
        """Changes only the lines that differ, as a part of the user's last step, so that their cursor stays put."""
        cursor = QTextCursor(self.document())
        cursor.joinPreviousEditBlock()
        for number, line in enumerate(text.splitlines()):
            if (block := self.document().findBlockByNumber(number)).text() != line:
                cursor.setPosition(block.position())
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                cursor.insertText(line)
        cursor.endEditBlock()

    def mark(self, line: int) -> None:
        self.marked = min(line, self.blockCount())
        marks = []
        if self.marked:
            colours = theme.colours()
            mark: Any = QTextEdit.ExtraSelection()  # Qt's type stubs leave out its fields.
            mark.cursor = self._cursor_at_mark()
            mark.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            mark.format.setBackground(theme.blend(colours.bad, colours.card, 0.22))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.setExtraSelections(marks)

    def go_to_mark(self) -> None:
        self.setTextCursor(self._cursor_at_mark())
        self.centerCursor()
        self.setFocus()

    def _cursor_at_mark(self) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(max(0, self.marked - 1)))

    def _recolour(self) -> None:
        self._colouring.rehighlight()
        self.mark(self.marked)


class _Colouring(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for found in _PARTS.finditer(text):
            self.setFormat(found.start(), len(found[0]), QColor(getattr(theme.colours(), str(found.lastgroup))))
