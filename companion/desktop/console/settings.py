"""This page holds the settings. Each one counts, and is saved, as soon as it is changed."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QKeySequenceEdit, QLayout, QLineEdit, QSpinBox, QWidget

from companion.desktop.console.page import Page
from companion.desktop.console.rules_choice import RulesChoice
from companion.desktop.hotkey import Hotkeys
from companion.desktop.language_choice import language_box
from companion.desktop.link import Link
from companion.desktop.widgets import (
    Banner,
    button,
    card,
    column,
    having,
    heading,
    holding,
    labelled,
    row,
    scrolling,
)
from companion.engine.news import Snapshot
from companion.store.settings import HOTKEYS, Settings

_LINES = {"me": "My character", "prefix": "Commands start with", "bot": "Dice bot, on IRC"}
_CHANNELS = {"whisper": "Whispers", "public": "Public channels, such as Trade"}


class SettingsPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._shown: Settings | None = None
        self.rules, self.clashes = having(RulesChoice(link), textActivated=partial(self._change, "rules")), Banner()
        self.language = language_box("", partial(self._change, "language"))
        self.lines = {name: having(QLineEdit(), editingFinished=partial(self._change_line, name)) for name in _LINES}
        self.channels = {
            channel: having(QCheckBox(label), clicked=self._change_channels) for channel, label in _CHANNELS.items()
        }
        self.numbers = {
            "text_size": having(QSpinBox(), minimum=10, maximum=32, suffix=" px"),
            "opacity": having(QSpinBox(), minimum=30, maximum=100, singleStep=5, suffix=" %"),
        }
        for setting, number in self.numbers.items():
            number.valueChanged.connect(partial(self._change, setting))
        self.keys = {setting: self._keys_box(setting) for setting in HOTKEYS}
        self._lay_out()

    def _keys_box(self, setting: str) -> QKeySequenceEdit:
        box = having(QKeySequenceEdit(), maximumSequenceLength=1, clearButtonEnabled=True)
        return having(box, keySequenceChanged=lambda keys: self._change(setting, keys.toString()))

    def _lay_out(self) -> None:
        refereeing: dict[str, QWidget | QLayout] = {
            "Rules": self.rules,
            "Language": self.language,
            **{label: self.lines[setting] for setting, label in _LINES.items()},
            "Commands also count in": column(*self.channels.values()),
        }
        move = button("M&ove and size it, or lock it", self.link.overlay_move_wanted.emit)
        overlay = {"Text size": self.numbers["text_size"], "Opacity": self.numbers["opacity"], "": move}
        hotkeys = {label: self.keys[setting] for setting, label in HOTKEYS.items()}
        left = (
            card(column(heading("Refereeing"), labelled(refereeing))),
            card(column(heading("Overlay"), labelled(overlay))),
        )
        right = card(column(heading("Hotkeys"), labelled(hotkeys), self.clashes))
        cards = row(column(*left, None), column(right, None), stretch=[1, 1])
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
            with QSignalBlocker(field):
                if isinstance(field, QLineEdit) and not field.isModified():
                    field.setText(getattr(settings, setting))
                elif isinstance(field, QSpinBox) and not field.hasFocus():
                    field.setValue(getattr(settings, setting))
                elif isinstance(field, QKeySequenceEdit):
                    field.setKeySequence(QKeySequence(getattr(settings, setting)))

    def _change(self, setting: str, value: object) -> None:
        self.link.change(self.refused, **{setting: value})

    def _change_line(self, setting: str) -> None:
        line = self.lines[setting]
        line.setModified(False)
        if line.text().strip() != getattr(self.link.snapshot.settings, setting):
            self._change(setting, line.text().strip())

    def _change_channels(self) -> None:
        self._change("also_heard", tuple(channel for channel, tick in self.channels.items() if tick.isChecked()))
