"""This lets the user choose the table's language, and offers that of their game. It never changes it unasked."""

from PySide6.QtWidgets import QWidget

from companion.desktop.link import Link
from companion.desktop.widgets import button, choice, row
from companion.engine.news import Snapshot
from companion.follow.client_language import language_of
from companion.store import languages
from parsers.profile import Profile


class LanguageChoice(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self.code = link.snapshot.terms.language.code
        self._offered = self.code
        self._looked_at: object = None
        self.box = choice([])
        self.box.setAccessibleName("Language")
        for code, name in languages.names().items():
            self.box.addItem(name, code)
        self.box.setCurrentIndex(self.box.findData(self.code))
        self.box.activated.connect(lambda: link.change(language=self.box.currentData()))
        self.offer = button("", lambda: link.change(language=self._offered))
        self.offer.hide()
        layout = row(self.box, self.offer)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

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
