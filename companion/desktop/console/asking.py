"""These dialogs ask the host for the details of an action, or whether they are sure."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMessageBox, QSpinBox, QWidget
from shiboken6 import isValid

from companion.desktop.console.page import Page
from companion.desktop.offers import Job
from companion.desktop.widgets import Banner, Dialog, Look, Text, button, column, having, labelled, row
from companion.engine.session import Session
from companion.referee import figures
from companion.referee.refusal import Refusal
from companion.referee.state.actions import Action


class Asking(Dialog):
    """This stays open, and says why, if the action is refused."""

    def __init__(
        self, page: Page, question: str, fields: Mapping[str, QWidget], action: Callable[[], Action | list[Action]]
    ) -> None:
        super().__init__(page)
        self.setMinimumWidth(420)
        self.fields, self.problem, self._link, self._action = fields, Banner(), page.link, action
        self._ok = having(button("OK", self._send, look="primary"), default=True)
        ending = row(None, button("Cancel", self.reject), self._ok)
        self.setLayout(column(Text(question, bold=True), labelled(fields), self.problem, ending))
        self.open()

    def _send(self) -> None:
        try:
            wanted = self._action()
        except Refusal as refusal:
            self.problem.tell(self._link.snapshot.terms.words.text(refusal.reason))
            return
        self._ok.setEnabled(False)
        actions = wanted if isinstance(wanted, list) else [wanted]
        self._link.ask(partial(_carry_out, actions), self._answered, failed=self._answered)

    def _answered(self, refusal: str) -> None:
        if not isValid(self):  # It was closed while the answer was on its way.
            return
        self._ok.setEnabled(True)
        self.problem.tell(refusal)
        if not refusal:
            self.accept()


def ask_line(page: Page, question: str, label: str, action: Callable[[str], Action], hint: str = "") -> None:
    """Asks for one line of text, from which `action` makes the action."""
    line = having(QLineEdit(), placeholderText=hint)
    Asking(page, question, {label: line}, lambda: action(line.text()))


def _carry_out(actions: list[Action], session: Session) -> str:
    """Takes actions until one is refused, and returns the reason for that."""
    return next(filter(None, map(session.live.act, actions)), "") if session.live else "Choose a log first."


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


def confirm(
    parent: QWidget, title: str, question: str, details: str, note: str, answers: Mapping[str, Job], look: Look = ""
) -> None:
    """Says what a large step will do, and offers a button for each way to take it. Enter and Escape both cancel."""
    dialog = Dialog(parent, title)

    def answer(job: Job) -> None:
        dialog.accept()
        job()

    cancel = having(button("Cancel", dialog.reject), default=True)
    buttons = [button(text, partial(answer, job), look=look) for text, job in answers.items()]
    texts = Text(question, bold=True), Text(details), Text(note, muted=True)
    having(dialog, layout=column(*texts, row(None, *buttons, cancel)), minimumWidth=480)
    cancel.setFocus()
    dialog.open()
