"""This box chooses a ruleset. It keeps up with the user's rules files."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox

from companion.desktop.link import Link
from companion.desktop.widgets import having, plain_tip
from companion.engine.terms import rulesets_of
from companion.referee.features import HostCalled
from companion.referee.state.terms import Ruleset, Terms
from companion.store import catalogue


class RulesChoice(QComboBox):
    """It stands on the selected rules until something else is chosen."""

    def __init__(self, link: Link, first: str = "", one_on_one: bool = False) -> None:
        """`first` is an entry to put before the rulesets. With `one_on_one`, those with a host's calls are left out."""
        super().__init__()
        having(self, accessibleName="Rules", minimumContentsLength=12, maxVisibleItems=24, textActivated=self.choose)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._link, self._first, self._chosen = link, first, ""
        self._one_on_one = one_on_one
        self._terms: Terms | None = None
        link.changed.connect(self._list)
        self._list()

    @property
    def ruleset(self) -> Ruleset:
        assert self._terms
        return self._terms.rulesets[self.currentText()]

    def choose(self, name: str) -> None:
        self._chosen = name
        self.setCurrentText(name)

    def _list(self) -> None:
        terms, was = self._link.snapshot.terms, self.currentText()
        if terms is self._terms:
            return
        self._terms, wanted = terms, [self._chosen, terms.rules or "", self._first, "hits"]
        with QSignalBlocker(self):
            self.setModel(self._grouped(terms))
            self.setCurrentIndex(next(place for name in wanted if (place := self.findText(name)) >= 0))
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)  # The headings are wider than the box.
        if self.currentText() != was:
            self.currentTextChanged.emit(self.currentText())

    def _grouped(self, terms: Terms) -> QStandardItemModel:
        model, bold = QStandardItemModel(self), having(self.font(), bold=True)
        if self._first:
            model.appendRow(QStandardItem(self._first))
        for group in catalogue.grouped(rulesets_of(terms)):
            entries = [each for each in group.entries if not (self._one_on_one and _is_event(terms, group, each))]
            if entries:
                model.appendRow(having(QStandardItem(group.title), enabled=False, font=bold))
            for entry in entries:
                model.appendRow(having(QStandardItem(entry.name), toolTip=plain_tip(entry.about)))
        return model


def _is_event(terms: Terms, group: catalogue.Group, entry: catalogue.Entry) -> bool:
    """The shelf's rules are known by their group, which saves loading them all."""
    if group.title in (catalogue.OWN, catalogue.OTHER):
        return issubclass(terms.rulesets[entry.name].rules, HostCalled)
    return group.title == catalogue.EVENTS
