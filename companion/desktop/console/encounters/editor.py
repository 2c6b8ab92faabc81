"""This is the form for one scene."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QPlainTextEdit, QWidget

from companion.desktop.console.asking import number_box
from companion.desktop.console.encounters.foes import FoesRows
from companion.desktop.console.form import OptionsForm
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.link import Link
from companion.desktop.widgets import Line, Text, button, column, having, holding, row
from companion.referee.features import HostCalled
from companion.store.encounters import MOST_ROWS, Check, Scene, Twist
from companion.store.evening_file import LONGEST_NAME


def _text_box(hint: str, lines: int) -> QPlainTextEdit:
    box = having(QPlainTextEdit(), placeholderText=hint, accessibleName=hint, tabChangesFocus=True)
    return having(box, fixedHeight=box.fontMetrics().lineSpacing() * lines + 18)


class TwistCard(QFrame):
    def __init__(self, editor: "Editor", twist: Twist, is_boss: bool) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.boss = having(QLineEdit(twist.boss), placeholderText="The boss's name", maxLength=50)
        self.at_hp = having(number_box(0, twist.at_hp), suffix=" HP", accessibleName="The boss's HP")
        self.figures = having(QLineEdit(twist.figures), placeholderText="new figures")
        self.figures.setToolTip("What changes, as in hp=12 dc=14 damage=3")
        self.narration = having(_text_box("What you tell the players", 2), plainText=twist.narration)
        self.foes = FoesRows()
        self.foes.display(twist.foes)
        remove = having(button("✕", lambda: editor.remove_twist(self), "Remove this twist", "quiet"), fixedWidth=32)
        add = button("More foes", self.foes.add_empty, look="quiet")
        when: list[QWidget] = [Line("The next wave", bold=True)]
        if is_boss:
            when = [Text("When", bold=True), self.boss, Text("is down to", wrap=False), self.at_hp, self.figures]
        self.setLayout(layout := having(column(row(*when, add, remove), self.narration, self.foes), spacing=4))
        layout.setContentsMargins(6, 6, 6, 6)
        changes = (self.boss.textChanged, self.at_hp.valueChanged, self.figures.textChanged)
        for signal in (*changes, self.narration.textChanged, self.foes.changed):
            signal.connect(editor.edited)

    def stated(self) -> Twist:
        return Twist(
            boss=self.boss.text().strip(),
            at_hp=self.at_hp.value(),
            narration=self.narration.toPlainText().strip(),
            figures=self.figures.text().strip(),
            foes=self.foes.stated(),
        )


class Editor(QWidget):
    edited = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._rules = link, ""  # The scene keeps its rules while their file is missing.
        self.name = having(QLineEdit(), maxLength=LONGEST_NAME, accessibleName="The scene's name")
        self.rules, self.options = RulesChoice(link), OptionsForm()
        self.narration = _text_box("Narration. It is split into lines for you to paste.", 4)
        self.notes = _text_box("Notes that only you see", 2)
        self.has_check = QCheckBox("A check")
        self.skill = having(QLineEdit(), placeholderText="Its skill, such as perception", maxLength=30)
        self.dc = having(number_box(0, 0, "usual DC"), prefix="DC ", accessibleName="The check's DC")
        self.foes = FoesRows()
        self.usual_dc = having(number_box(0, 0, "usual DC"), prefix="DC ", accessibleName="The fight's DC")
        self.damage = having(number_box(0, 0, "usual damage"), suffix=" damage", accessibleName="The foes' damage")
        self.secret_dcs = having(
            QCheckBox("Secret DCs"), toolTip="No ruling gives a DC that you have not said in chat."
        )
        self._calls = holding(
            row(Text("If a call gives none", wrap=False), self.usual_dc, self.damage, self.secret_dcs)
        )
        self.twists: list[TwistCard] = []
        self.roller = having(QLineEdit(), placeholderText="You", accessibleName="Who rolls for the NPCs")
        self.carries_over = QCheckBox("Wounds carry over")
        self.carries_over.setToolTip("Wounds, uses and statuses last until a rest.")
        self._cards = having(column(), spacing=4)
        adding = row(
            button("Add &foes", self.foes.add_empty),
            button("Add a &wave", self._add_wave, "More foes, for when these have fallen"),
            button("Add a &boss phase", self._add_phase, "Something that happens when a foe is down to some HP"),
            None,
        )
        layout = column(
            row(self.name, self.rules),
            self.narration,
            self.notes,
            row(self.has_check, self.skill, self.dc),
            row(Text("Foes", bold=True), None, self._calls),
            self.foes,
            holding(self._cards),
            adding,
            row(self.carries_over, None, Text("NPCs are rolled by", wrap=False), self.roller),
            self.options,
            None,
        )
        self.setLayout(layout)
        layout.setContentsMargins(0, 0, 4, 0)
        self.rules.textActivated.connect(self._take_other_rules)
        for signal in (self.skill.textEdited, self.dc.valueChanged):
            signal.connect(lambda value: self.has_check.setChecked(bool(value) or self.has_check.isChecked()))
        for field in (self.name, self.narration, self.notes, self.skill, self.roller):
            field.textChanged.connect(self.edited)
        for signal in (self.has_check.toggled, self.dc.valueChanged, self.carries_over.toggled):
            signal.connect(self.edited)
        for signal in (self.usual_dc.valueChanged, self.damage.valueChanged, self.secret_dcs.toggled):
            signal.connect(self.edited)
        for part in (self.foes, self.options):
            part.changed.connect(self.edited)

    def display(self, scene: Scene) -> None:
        blocked, check = self.blockSignals(True), scene.check or Check()
        self._rules = scene.rules
        self.name.setText(scene.name)
        self.rules.choose(scene.rules)
        self.narration.setPlainText(scene.narration)
        self.notes.setPlainText(scene.notes)
        self.skill.setText(check.skill)
        self.dc.setValue(check.dc)
        self.has_check.setChecked(scene.check is not None)
        self.usual_dc.setValue(scene.dc)
        self.damage.setValue(scene.damage)
        self.secret_dcs.setChecked(scene.secret_dcs)
        self.roller.setText(scene.roller)
        self.carries_over.setChecked(scene.carries_over)
        self.foes.display(scene.foes)
        while self.twists:
            self.remove_twist(self.twists[-1])
        for twist in scene.twists:
            self._add_twist(twist, is_boss=bool(twist.boss or twist.at_hp or twist.figures))
        self._show_options()
        self.options.display(scene.options)
        self.blockSignals(blocked)

    def applied_to(self, scene: Scene) -> Scene:
        return replace(
            scene,
            name=self.name.text().strip() or "Scene",
            rules=self._rules,
            narration=self.narration.toPlainText().strip(),
            notes=self.notes.toPlainText().strip(),
            check=Check(skill=self.skill.text().strip(), dc=self.dc.value()) if self.has_check.isChecked() else None,
            foes=self.foes.stated(),
            dc=self.usual_dc.value(),
            damage=self.damage.value(),
            secret_dcs=self.secret_dcs.isChecked(),
            twists=tuple(each.stated() for each in self.twists),
            options=self.options.stated() if self._rules == self.rules.currentText() else scene.options,
            roller=self.roller.text().strip(),
            carries_over=self.carries_over.isChecked(),
        )

    def remove_twist(self, removed: TwistCard) -> None:
        self.twists.remove(removed)
        removed.hide()
        removed.deleteLater()
        self.edited.emit()

    def _add_wave(self) -> None:
        if len(self.twists) < MOST_ROWS:
            self._add_twist(Twist(), is_boss=False).foes.add_empty()

    def _add_phase(self) -> None:
        """The strongest foe is taken for the boss, who changes at half their HP."""
        if len(self.twists) < MOST_ROWS:
            listed = [*self.foes.stated(), *(kind for each in self.twists for kind in each.foes.stated())]
            boss = max(listed, key=lambda kind: kind.hp, default=None)
            twist = Twist(boss=boss.name, at_hp=boss.hp // 2) if boss else Twist()
            self._add_twist(twist, is_boss=True).narration.setFocus()

    def _add_twist(self, twist: Twist, is_boss: bool) -> TwistCard:
        self.twists.append(added := TwistCard(self, twist, is_boss))
        self._cards.addWidget(added)
        self.edited.emit()
        return added

    def _take_other_rules(self, name: str) -> None:
        self._rules = name
        self._show_options()
        self.edited.emit()

    def _show_options(self) -> None:
        self._calls.setVisible(issubclass(self.rules.ruleset.rules, HostCalled))
        self.options.build_for(self.rules.ruleset.rules, self._link.snapshot.terms.roster)
        if form := self.options.widget():
            self.options.setFixedHeight(form.sizeHint().height() + 4)
