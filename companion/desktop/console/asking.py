"""This dialog asks for the details of one action. It stays open, and says why, if the action is refused."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QMessageBox, QSpinBox, QWidget
from shiboken6 import isValid

from companion.desktop.console.page import Page
from companion.desktop.widgets import Banner, Text, button, column, having, row
from companion.engine.session import Session
from companion.referee import figures
from companion.referee.refusal import Refusal
from companion.referee.state.actions import Action


class Asking(QDialog):
    def __init__(
        self, page: Page, question: str, fields: Mapping[str, QWidget], action: Callable[[], Action | list[Action]]
    ) -> None:
        super().__init__(page)
        having(self, windowTitle="rollref", minimumWidth=420)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fields, self.problem, self._link, self._action = fields, Banner(), page.link, action
        form = QFormLayout()
        for label, field in fields.items():
            form.addRow(label, field)
        self._ok = having(button("OK", self._send, look="primary"), default=True)
        ending = row(None, button("Cancel", self.reject), self._ok)
        self.setLayout(column(Text(question, bold=True), form, self.problem, ending))
        self.open()

    def _send(self) -> None:
        def carry_out(wanted: list[Action], session: Session) -> str:
            return next(filter(None, map(session.live.act, wanted)), "") if session.live else ""

        try:
            if isinstance(wanted := self._action(), list):
                self._link.ask(partial(carry_out, wanted), self._answered)
            else:
                self._link.do(wanted, self._answered)
            self._ok.setEnabled(False)
        except Refusal as refusal:
            self.problem.tell(self._link.snapshot.terms.words.text(refusal.reason))

    def _answered(self, refusal: str) -> None:
        if not isValid(self):  # It was closed while the answer was on its way.
            return
        self._ok.setEnabled(True)
        self.problem.tell(refusal)
        if not refusal:
            self.accept()


def number_box(lowest: int, value: int = 0, when_lowest: str = "", highest: int = figures.LARGEST) -> QSpinBox:
    return having(QSpinBox(), minimum=lowest, maximum=highest, value=value, specialValueText=when_lowest)


def typed_figures(text: str, bare: str) -> dict[str, str]:
    """Reads "mp=3 strength=12". A number that stands alone at the start is the figure named by `bare`."""
    head, stated = figures.pairs(text)
    return {bare: head, **stated} if head else stated


def if_sure(parent: QWidget, question: str, then: Callable[[], object]) -> None:
    buttons = QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No
    asked = QMessageBox(QMessageBox.Icon.NoIcon, "rollref", question, buttons, parent)
    having(asked, textFormat=Qt.TextFormat.PlainText, defaultButton=QMessageBox.StandardButton.No)
    asked.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    asked.accepted.connect(then)
    asked.open()
