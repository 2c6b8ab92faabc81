"""The settings. Each counts, and is saved, as soon as it is changed."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QKeySequenceEdit, QLineEdit, QSpinBox, QWidget

from companion.desktop.hotkey import Hotkeys
from companion.desktop.session import Session
from companion.desktop.widgets import Banner, Text, button, choice, column, having, holding, row

_KEYS = {"next_key": "Next line to paste", "overlay_key": "Show or hide the overlay", "console_key": "Open the console"}
_LINES = {"me": "My character", "prefix": "Commands start with", "bot": "Dice bot, on IRC"}
_CHANNELS = {"whisper": "whispers", "public": "public channels, such as Trade"}


class SettingsPage(QWidget):
    unlock_wanted = Signal()

    def __init__(self, session: Session, hotkeys: Hotkeys) -> None:
        super().__init__()
        self._session, self._hotkeys, self.problem = session, hotkeys, Banner()
        form = QFormLayout()
        form.addRow(Text("Refereeing", bold=True))
        self.rules = choice(session.terms.rulesets)
        self.rules.textActivated.connect(partial(self._change, "rules"))
        form.addRow("Rules for duels", self.rules)
        self.lines = {setting: QLineEdit() for setting in _LINES}
        for setting, line in self.lines.items():
            line.editingFinished.connect(lambda setting=setting, line=line: self._change(setting, line.text().strip()))
            form.addRow(_LINES[setting], line)
        self.channels = {channel: QCheckBox(label) for channel, label in _CHANNELS.items()}
        for tick in self.channels.values():
            tick.clicked.connect(self._change_channels)
        form.addRow("Commands also count in", row(*self.channels.values(), None))
        form.addRow(Text("\nOverlay", bold=True))
        self.numbers = {
            "text_size": having(QSpinBox(), minimum=10, maximum=32, suffix=" px"),
            "opacity": having(QSpinBox(), minimum=30, maximum=100, singleStep=5, suffix=" %"),
        }
        for setting, number in self.numbers.items():
            number.valueChanged.connect(partial(self._change, setting))
            form.addRow(setting.replace("_", " ").capitalize(), number)
        form.addRow("", button("&Move and size it, or lock it", self.unlock_wanted.emit))
        form.addRow(Text("\nHotkeys", bold=True))
        self.keys = {
            setting: having(QKeySequenceEdit(), maximumSequenceLength=1, clearButtonEnabled=True) for setting in _KEYS
        }
        for setting, edit in self.keys.items():
            edit.keySequenceChanged.connect(lambda keys, setting=setting: self._change(setting, keys.toString()))
            form.addRow(_KEYS[setting], edit)
        page = holding(column(form, self.problem, None))
        page.setFixedWidth(620)
        self.setLayout(row(page, None))
        hotkeys.bound.connect(self._show_clashes)

    def showEvent(self, event: QShowEvent) -> None:
        settings = self._session.settings
        self.rules.setCurrentText(settings.rules)
        for setting, line in self.lines.items():
            line.setText(getattr(settings, setting))
        for channel, tick in self.channels.items():
            tick.setChecked(channel in settings.also_heard)
        for setting, number in self.numbers.items():
            number.setValue(getattr(settings, setting))
        for setting, edit in self.keys.items():
            edit.blockSignals(True)
            edit.setKeySequence(QKeySequence(getattr(settings, setting)))
            edit.blockSignals(False)
        self._show_clashes()

    def _change(self, setting: str, value: object) -> None:
        if value != getattr(self._session.settings, setting):
            self.problem.tell(self._session.change(False, **{setting: value}))

    def _change_channels(self) -> None:
        self._change("also_heard", tuple(channel for channel, tick in self.channels.items() if tick.isChecked()))

    def _show_clashes(self) -> None:
        self.problem.tell(" ".join(dict.fromkeys(self._hotkeys.problems.values())))
