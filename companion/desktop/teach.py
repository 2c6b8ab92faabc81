"""This dialog asks for a roll's line, so that rollref can learn it, and then shows what it has learnt."""

from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QListWidget, QSpinBox, QWidget

from companion.desktop.background import in_background
from companion.desktop.widgets import Banner, Text, button, column, having, holding, read_only, row
from companion.engine.teaching import Taught, Teacher, example
from parsers.errors import BadInput

SHOWN = 200  # The list has this many of the log's last lines.
USUAL_SIZE = QSize(780, 460)


class Teach(QDialog):
    taught = Signal()

    def __init__(self, log: Path, who: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Teach a roll line")
        self._log = log
        self.lines, self.who, self.rolled = QListWidget(), QLineEdit(who), QLineEdit()
        self.typed = having(QLineEdit(), placeholderText="optional: /roll 20")
        self.name = having(QLineEdit(), placeholderText="if it is a new one")
        self.sides = having(QSpinBox(), maximum=1000000, specialValueText="as the line shows")
        self.problem, self.summary = Banner(), read_only("What was learnt")
        fields = {"Who rolled": self.who, "What they rolled": self.rolled, "Sides": self.sides}
        fields |= {"What they typed": self.typed, "Game": self.name}
        form = QGridLayout()
        for place, (label, field) in enumerate(fields.items()):
            form.addWidget(Text(label, muted=True), 0, place)
            form.addWidget(field, 1, place)
            form.setColumnStretch(place, 1)
        self._learn = button("&Learn it", self.learn, look="primary")
        asking = row(None, button("Cancel", self.reject), self._learn)
        telling = row(None, button("Teach &another line", self._ask), button("Done", self.accept, look="primary"))
        self._question = holding(column(Text("Pick the line with your roll."), self.lines, form, self.problem, asking))
        self._answer = holding(column(self.summary, telling))
        self.setLayout(column(self._question, self._answer))
        self.resize((self.screen().availableSize() * 0.9).boundedTo(USUAL_SIZE))
        self._ask()
        in_background(self, lambda: Teacher(log).last_lines()[-SHOWN:], self._list, self.problem.tell)

    def learn(self) -> None:
        line = self.lines.currentItem().text() if self.lines.count() else ""
        who, rolled, sides = self.who.text().strip(), self.rolled.text(), self.sides.value() or None
        name, typed = "".join(self.name.text().split()), self.typed.text()

        def teach() -> Taught:
            if not who:
                raise BadInput("Say who rolled, as the line spells it.")
            return Teacher(self._log).teach([example(line, who, rolled, sides)], name, typed)

        self._learn.setEnabled(False)
        in_background(self, teach, self._show, self._refuse)

    def _list(self, lines: list[str]) -> None:
        self.lines.addItems(lines)
        self.lines.setCurrentRow(len(lines) - 1)

    def _ask(self) -> None:
        self._answer.hide()
        self._question.show()
        self._refuse("")

    def _refuse(self, why: str) -> None:
        self._learn.setEnabled(True)
        self.problem.tell(why.replace(" with --sides", ""))

    def _show(self, taught: Taught) -> None:
        self.summary.setPlainText(taught.summary().replace("--command", "what you typed"))
        self._question.hide()
        self._answer.show()
        self.taught.emit()
