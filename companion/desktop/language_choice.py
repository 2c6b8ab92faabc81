"""This lets the user choose the table's language, and offers that of their game. It never changes it unasked."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from companion.desktop.link import Link
from companion.desktop.widgets import button, having, row
from companion.engine.news import Snapshot
from companion.follow.client_language import language_of
from companion.store import languages
from parsers.profile import Profile


def language_box(current: str, chosen: Callable[[str], object]) -> QComboBox:
    """Lists the languages by their names. `current` is a code, and so is what `chosen` is given."""
    box: QComboBox = having(QComboBox(), accessibleName="Language", activated=lambda: chosen(box.currentData()))
    for code, name in languages.names().items():
        box.addItem(name, code)
    return having(box, currentIndex=box.findData(current))


class LanguageChoice(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self.code = link.snapshot.terms.language.code
        self._offered = self.code
        self._looked_at: object = None
        self.box = language_box(self.code, lambda code: link.change(language=code))
        self.offer = having(button("", lambda: link.change(language=self._offered)), visible=False)
        self.setLayout(row(self.box, self.offer, margins=0))

    def offer_for(self, profile: Profile | None, snapshot: Snapshot) -> None:
        """The offer is made in the language that is offered."""
        log = snapshot.file or snapshot.log
        if profile is None or log is None or self._looked_at == (profile.name, log, snapshot.written):
            return
        self._looked_at = (profile.name, log, snapshot.written)
        found = language_of(log, profile)
        self._offered = found if found in languages.codes() else self.code
        self.offer.setText(languages.load(self._offered).tr("Use English, as my game does"))
        self.offer.setVisible(self._offered != self.code)
