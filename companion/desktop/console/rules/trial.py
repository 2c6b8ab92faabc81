"""This plays a trial fight: the user enters each roll, or has it rolled, and reads the rulings."""

from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QTextEdit, QWidget

from companion.desktop import theme
from companion.desktop.widgets import Line, button, choice, column, having, restyle, row
from companion.engine.trial import HOST, PLAYERS, Trial
from companion.referee.state.terms import Terms
from parsers.errors import BadInput

_TIP = "Type what the dice show, as in 17 or 3 5. Anything else is said in chat, as in (heal Bob) or !sheet hp=5."


class TrialFight(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.trial: Trial | None = None
        self._terms: Terms | None = None
        self.standing, self.hint = Line(bold=True), Line(muted=True)
        self.chat = having(QTextEdit(), readOnly=True, accessibleName="The trial fight")
        self.who = having(choice([*PLAYERS, HOST]), accessibleName="Who rolls or speaks")
        self.who.currentTextChanged.connect(self._suggest)
        self.entry = having(QLineEdit(), toolTip=_TIP, accessibleName="A roll, or a line of chat", maxLength=255)
        self.entry.returnPressed.connect(self._enter)
        self.play = button("Play for me", self._play_on, "Makes the next roll or call at random.")
        again = button("Start again", self._start, look="quiet")
        top, entering = row(self.standing, again), row(self.who, self.entry, self.play)
        self.setLayout(column(top, self.chat, entering, self.hint, spacing=4, margins=(0, 4, 0, 0)))
        theme.current().changed.connect(self._draw)

    def use(self, terms: Terms | None) -> None:
        """Starts again under these rules. With none, the fight so far can only be read."""
        self._terms = terms
        self.setEnabled(terms is not None)
        self._start()

    def _start(self) -> None:
        if self._terms:
            self.trial = Trial(self._terms)
            self._draw()

    def _enter(self) -> None:
        if self.trial and self.entry.text().strip():
            try:
                self.trial.enter(self.who.currentText(), self.entry.text())
            except BadInput as error:
                self._tell(str(error), is_bad=True)
                return
            self.entry.clear()
            self._draw()

    def _play_on(self) -> None:
        if self.trial:
            has_moved = self.trial.play_on()
            self._draw()
            if not has_moved:
                self._tell("This takes a choice. Type what the fighter says.", is_bad=True)

    def _draw(self) -> None:
        if self.trial is None:
            return
        self.chat.clear()
        cursor, colours = QTextCursor(self.chat.document()), theme.colours()
        for number, line in enumerate(self.trial.lines):
            block, ink = QTextBlockFormat(), QTextCharFormat()
            block.setBottomMargin(0 if line.who else 5)
            ink.setForeground(QColor(colours.muted if line.who else colours.text))
            if number:
                cursor.insertBlock()
            cursor.setBlockFormat(block)
            cursor.insertText(f"{line.who} {line.text}".strip(), ink)
        self.chat.setTextCursor(cursor)
        self.chat.ensureCursorVisible()
        self.standing.setText(self.trial.standing())
        self.play.setEnabled(not self.trial.over)
        self.who.setCurrentText(self.trial.awaited())
        self._suggest()

    def _suggest(self) -> None:
        if self.trial:
            self.entry.setPlaceholderText(self.trial.suggestion(self.who.currentText()))
            self._tell("Type a roll and press Enter, or a line of chat.")

    def _tell(self, text: str, is_bad: bool = False) -> None:
        self.hint.setText(text)
        restyle(self.hint, "look", "" if is_bad else "muted")
        restyle(self.hint, "tone", "bad" if is_bad else "")
