"""This is the form for one scene."""

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from companion.desktop.console.asking import number_box
from companion.desktop.console.encounters.fields import BoundWidgets, Part, Parts
from companion.desktop.console.encounters.foes import FoesRows
from companion.desktop.console.form import OptionsForm
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.link import Link
from companion.desktop.widgets import Line, Text, button, column, having, holding, row
from companion.referee.features import HostCalled
from companion.store.encounters import Check, Foes, Scene, Twist
from companion.store.evening_file import LONGEST_NAME


def _text_box(hint: str, lines: int) -> QPlainTextEdit:
    box = having(QPlainTextEdit(), placeholderText=hint, accessibleName=hint, tabChangesFocus=True)
    return having(box, fixedHeight=box.fontMetrics().lineSpacing() * lines + 18)


class TwistCard(Part):
    def __init__(self, twist: Twist) -> None:
        super().__init__("Remove this twist")
        self.setProperty("look", "card")
        boss = having(QLineEdit(), placeholderText="The boss's name", maxLength=50)
        at_hp = having(number_box(0), suffix=" HP", accessibleName="The boss's HP")
        figures = having(QLineEdit(), placeholderText="new figures", toolTip="What changes, as in hp=12 dc=14 damage=3")
        self.narration = _text_box("What you tell the players", 2)
        self._fields = BoundWidgets(self.changed, boss=boss, at_hp=at_hp, figures=figures, narration=self.narration)
        self._fields.display(twist)
        self.foes = having(FoesRows(), changed=self.changed)
        self.foes.display(twist.foes)
        when: list[QWidget] = [Line("The next wave", bold=True)]
        if twist.boss or twist.at_hp or twist.figures:
            when = [Text("When", bold=True), boss, Text("is down to", wrap=False), at_hp, figures]
        top = row(*when, button("More foes", self.foes.add_empty, look="quiet"), self.remove)
        self.setLayout(column(top, self.narration, self.foes, spacing=4, margins=6))

    def stated(self) -> Twist:
        return self._fields.applied_to(Twist(foes=self.foes.stated()))


class SceneEditor(QWidget):
    edited = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._rules = link, ""  # The scene keeps its rules while their file is missing.
        self.name = having(QLineEdit(), maxLength=LONGEST_NAME, accessibleName="The scene's name")
        self.rules = having(RulesChoice(link), textActivated=self._take_other_rules)
        self.narration = _text_box("Narration. It is split into lines for you to paste.", 4)
        notes = _text_box("Notes that only you see", 2)
        self.has_check = having(QCheckBox("A check"), toggled=self.edited)
        self.skill = having(QLineEdit(), placeholderText="Its skill, such as perception", maxLength=30)
        check_dc = having(number_box(0, 0, "usual DC"), prefix="DC ", accessibleName="The check's DC")
        for signal in (self.skill.textEdited, check_dc.valueChanged):
            signal.connect(lambda value: self.has_check.setChecked(bool(value) or self.has_check.isChecked()))
        dc = having(number_box(0, 0, "usual DC"), prefix="DC ", accessibleName="The fight's DC")
        damage = having(number_box(0, 0, "usual damage"), suffix=" damage", accessibleName="The foes' damage")
        secret = having(QCheckBox("Secret DCs"), toolTip="No ruling gives a DC that you have not said in chat.")
        roller = having(QLineEdit(), placeholderText="You", accessibleName="Who rolls for the NPCs")
        carries_over = having(QCheckBox("Wounds carry over"), toolTip="Wounds, uses and statuses last until a rest.")
        self._check = BoundWidgets(self.edited, skill=self.skill, dc=check_dc)
        self._fields = BoundWidgets(
            self.edited,
            name=self.name,
            narration=self.narration,
            notes=notes,
            dc=dc,
            damage=damage,
            secret_dcs=secret,
            roller=roller,
            carries_over=carries_over,
        )
        self.foes = having(FoesRows(), changed=self.edited)
        self.twists = having(Parts(TwistCard), changed=self.edited)
        self.options = having(OptionsForm(), changed=self.edited)
        self._calls = holding(row(Text("If a call gives none", wrap=False), dc, damage, secret))
        adding = row(
            button("Add &foes", self.foes.add_empty),
            button("Add a &wave", self._add_wave, "More foes, for when these have fallen"),
            button("Add a &boss phase", self._add_phase, "Something that happens when a foe is down to some HP"),
            None,
        )
        layout = column(
            row(self.name, self.rules),
            self.narration,
            notes,
            row(self.has_check, self.skill, check_dc),
            row(Text("Foes", bold=True), None, self._calls),
            self.foes,
            self.twists,
            adding,
            row(carries_over, None, Text("NPCs are rolled by", wrap=False), roller),
            self.options,
            margins=(0, 0, 4, 0),
        )
        layout.addStretch(1)
        self.setLayout(layout)

    def display(self, scene: Scene) -> None:
        with QSignalBlocker(self):
            self._rules = scene.rules
            self.rules.choose(scene.rules)
            self._fields.display(scene)
            self._check.display(scene.check or Check())
            self.has_check.setChecked(scene.check is not None)
            self.foes.display(scene.foes)
            self.twists.display(scene.twists)
            self._show_options()
            self.options.display(scene.options)

    def applied_to(self, scene: Scene) -> Scene:
        scene = self._fields.applied_to(scene)
        return replace(
            scene,
            name=scene.name or "Scene",
            rules=self._rules,
            check=self._check.applied_to(Check()) if self.has_check.isChecked() else None,
            foes=self.foes.stated(),
            twists=tuple(each.stated() for each in self.twists.rows),
            options=self.options.stated() if self._rules == self.rules.currentText() else scene.options,
        )

    def _add_wave(self) -> None:
        self.twists.add(Twist()).foes.add_empty()

    def _add_phase(self) -> None:
        """The strongest foe is taken for the boss, who changes at half their HP."""
        listed = [*self.foes.stated(), *(kind for each in self.twists.rows for kind in each.foes.stated())]
        boss = max(listed, key=lambda kind: kind.hp, default=Foes())
        self.twists.add(Twist(boss=boss.name, at_hp=boss.hp // 2) if boss.name else Twist(at_hp=1)).narration.setFocus()

    def _take_other_rules(self, name: str) -> None:
        self._rules = name
        self._show_options()
        self.edited.emit()

    def _show_options(self) -> None:
        self._calls.setVisible(issubclass(self.rules.ruleset.rules, HostCalled))
        self.options.build_for(self.rules.ruleset.rules, self._link.snapshot.terms.roster)
        if form := self.options.widget():
            self.options.setFixedHeight(form.sizeHint().height() + 4)
