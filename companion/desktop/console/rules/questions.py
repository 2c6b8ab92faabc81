"""This asks a few questions, and makes a first rules file from the answers."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from companion.desktop.console.asking import number_box
from companion.desktop.widgets import Dialog, MessageLine, Text, button, choice, column, having, read_only, row
from companion.engine import study
from companion.engine.questions import Answers, Kind, Tie, rules_from
from companion.rulesets.rules_file import limits
from companion.store import own_rules
from parsers.errors import BadInput

_KINDS: dict[str, Kind] = {
    "The attacker and the defender": "opposed",
    "Only the attacker": "alone",
    "Everyone, when a host calls for it": "called",
}
_DICE = ["d20", "d100", "d6", "d10", "2d6", "0-999"]
_TIES: dict[str, Tie] = {"The attack misses": "miss", "The attack hits": "hit", "Both roll again": "again"}


class Questions(Dialog):
    answered = Signal(str, str)  # These are the name of the rules, and their file's text.

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "New rules")
        self.name = having(QLineEdit(own_rules.free_name("our-rules")), textChanged=self._update)
        self.kind = having(choice(_KINDS), currentTextChanged=self._change_kind)
        self.tie = having(choice(_TIES), currentTextChanged=self._update)
        self.dice = having(choice(_DICE, "d20", editable=True), currentTextChanged=self._update)
        self.hp, self.needed, self.hit = self._number(3, least=1), self._number(11, "any roll"), self._number(1)
        self.deals_roll = having(QCheckBox("The roll is the damage"), toggled=self._change_damage)
        self.critical, self.fumble = self._number(0, "the same as any hit"), self._number(0, "nothing extra")
        self.miss, self._miss_label = self._number(0, "nothing"), Text(wrap=False)
        self.card, self.message = read_only("The rules in words"), MessageLine()
        self.make = having(button("Make these rules", self._make, look="primary"), default=True)
        self._form = having(QFormLayout(), verticalSpacing=4)
        self._form.addRow("What are the rules called?", self.name)
        self._form.addRow("Who rolls?", self.kind)
        self._form.addRow("With which dice?", self.dice)
        self._form.addRow("What is the least that succeeds?", self.needed)
        self._form.addRow("What happens on a tie?", self.tie)
        self._form.addRow("How much HP does a fighter have?", self.hp)
        self._form.addRow("What does a hit deal?", self.hit)
        self._form.addRow("", self.deals_roll)
        self._form.addRow("What does the best roll deal?", self.critical)
        self._form.addRow(self._miss_label, self.miss)
        self._form.addRow("What does the worst roll cost?", self.fumble)
        self.setLayout(column(row(self._form, self.card), row(self.message, button("Cancel", self.reject), self.make)))
        self.resize(820, self.sizeHint().height())
        self._change_kind()
        self.name.selectAll()

    def _number(self, usual: int, when_least: str = "", least: int = 0) -> QSpinBox:
        return having(number_box(least, usual, when_least, limits.FIGURE), valueChanged=self._update)

    def _change_kind(self) -> None:
        kind = _KINDS[self.kind.currentText()]
        self._form.setRowVisible(self.tie, kind == "opposed")
        self._form.setRowVisible(self.needed, kind != "opposed")
        self._miss_label.setText("What does a failed defence cost?" if kind == "called" else "What does a miss cost?")
        self.miss.setValue(1 if kind == "called" else 0)
        self._update()

    def _change_damage(self, deals_roll: bool) -> None:
        """Under such rules every roll usually hits, and a fight needs more HP. An answer that was changed stays."""
        self.hit.setEnabled(not deals_roll)
        usual = [(self.hp, 3, 50), *([(self.needed, 11, 0)] if _KINDS[self.kind.currentText()] == "alone" else [])]
        for number, with_hits, with_rolls in usual:
            if number.value() == (with_hits if deals_roll else with_rolls):
                number.setValue(with_rolls if deals_roll else with_hits)
        self._update()

    def _rules(self) -> tuple[str, str]:
        answers = Answers(
            kind=_KINDS[self.kind.currentText()],
            dice=self.dice.currentText(),
            hp=self.hp.value(),
            needed=self.needed.value(),
            tie=_TIES[self.tie.currentText()],
            hit=self.hit.value(),
            deals_roll=self.deals_roll.isChecked(),
            critical=self.critical.value(),
            miss=self.miss.value(),
            fumble=self.fumble.value(),
        )
        return own_rules.new_name(self.name.text()), rules_from(answers)

    def _update(self) -> None:
        try:
            self.card.setPlainText("\n\n".join(study.card(study.terms_for(*self._rules()))))
            problem = ""
        except BadInput as error:
            problem = str(error)
        self.message.tell(problem)
        self.make.setEnabled(not problem)

    def _make(self) -> None:
        self.answered.emit(*self._rules())
        self.accept()
