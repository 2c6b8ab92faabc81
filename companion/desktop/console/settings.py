"""This page holds the settings. Each one counts, and is saved, as soon as it is changed."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QKeySequenceEdit, QLineEdit, QSpinBox

from companion.desktop.console.page import Page
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.hotkey import Hotkeys
from companion.desktop.link import Link
from companion.desktop.widgets import Banner, button, card, choice, column, having, heading, holding, row, scrolling
from companion.engine.news import Snapshot
from companion.store import languages
from companion.store.settings import HOTKEYS, Settings

_LINES = {"me": "My character", "prefix": "Commands start with", "bot": "Dice bot, on IRC"}
_CHANNELS = {"whisper": "Whispers", "public": "Public channels, such as Trade"}


class SettingsPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._shown: Settings | None = None
        self.rules, self.clashes = RulesChoice(link), Banner()
        self.language = choice([])
        for code, name in languages.names().items():
            self.language.addItem(name, code)
        self.lines = {setting: QLineEdit() for setting in _LINES}
        self.channels = {channel: QCheckBox(label) for channel, label in _CHANNELS.items()}
        self.numbers = {
            "text_size": having(QSpinBox(), minimum=10, maximum=32, suffix=" px"),
            "opacity": having(QSpinBox(), minimum=30, maximum=100, singleStep=5, suffix=" %"),
        }
        self.keys = {
            name: having(QKeySequenceEdit(), maximumSequenceLength=1, clearButtonEnabled=True) for name in HOTKEYS
        }
        cards = row(column(self._refereeing(), self._overlay(), None), column(self._hotkeys(), None))
        cards.setStretch(0, 1)
        cards.setStretch(1, 1)
        self.setLayout(column(scrolling(having(holding(cards), maximumWidth=1100))))

    def watch(self, hotkeys: Hotkeys) -> None:
        def show_clashes() -> None:
            self.clashes.tell(" ".join(dict.fromkeys(hotkeys.problems.values())))

        hotkeys.bound.connect(show_clashes)
        show_clashes()

    def draw(self, snapshot: Snapshot) -> None:
        """A field that is being typed in is left as it is."""
        settings = snapshot.settings
        if settings == self._shown:
            return
        self._shown = settings
        self.rules.choose(snapshot.terms.rules or "")
        self.language.setCurrentIndex(self.language.findData(settings.language.lower()))
        for channel, tick in self.channels.items():
            tick.setChecked(channel in settings.also_heard)
        for setting, field in (self.lines | self.numbers | self.keys).items():
            blocked, value = field.blockSignals(True), getattr(settings, setting)
            if isinstance(field, QLineEdit) and not field.isModified():
                field.setText(value)
            elif isinstance(field, QSpinBox) and not field.hasFocus():
                field.setValue(value)
            elif isinstance(field, QKeySequenceEdit):
                field.setKeySequence(QKeySequence(value))
            field.blockSignals(blocked)

    def _refereeing(self) -> QFrame:
        form = QFormLayout()
        self.rules.textActivated.connect(partial(self._change, "rules"))
        form.addRow("Rules for duels", self.rules)
        self.language.activated.connect(lambda: self._change("language", self.language.currentData()))
        form.addRow("Language", self.language)
        for setting, line in self.lines.items():
            line.editingFinished.connect(partial(self._change_line, setting))
            form.addRow(_LINES[setting], line)
        for tick in self.channels.values():
            tick.clicked.connect(self._change_channels)
        form.addRow("Commands also count in", column(*self.channels.values()))
        return card(column(heading("Refereeing"), form))

    def _overlay(self) -> QFrame:
        form = QFormLayout()
        for setting, number in self.numbers.items():
            number.valueChanged.connect(partial(self._change, setting))
            form.addRow(setting.replace("_", " ").capitalize(), number)
        form.addRow("", button("M&ove and size it, or lock it", self.link.overlay_move_wanted.emit))
        return card(column(heading("Overlay"), form))

    def _hotkeys(self) -> QFrame:
        form = QFormLayout()
        for setting, edit in self.keys.items():
            edit.keySequenceChanged.connect(lambda keys, setting=setting: self._change(setting, keys.toString()))
            form.addRow(HOTKEYS[setting], edit)
        return card(column(heading("Hotkeys"), form, self.clashes))

    def _change(self, setting: str, value: object) -> None:
        self.link.change(self.refused, **{setting: value})

    def _change_line(self, setting: str) -> None:
        line = self.lines[setting]
        line.setModified(False)
        if line.text().strip() != getattr(self.link.snapshot.settings, setting):
            self._change(setting, line.text().strip())

    def _change_channels(self) -> None:
        self._change("also_heard", tuple(channel for channel, tick in self.channels.items() if tick.isChecked()))
