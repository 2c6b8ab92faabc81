"""This shows how long a fight lasts, and the chance of each row as a bar."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from companion.desktop import theme
from companion.desktop.widgets import Text, card, column, having, holding
from companion.engine.chances import ActionChances, percent
from companion.engine.study import BASIS, Study, heading_of


class Chances(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.study: Study | None = None

    def show_study(self, study: Study) -> None:
        self.study = study
        lengths = [Text(line, bold=place == 0) for place, line in enumerate(study.length[:2])]
        first = [card(column(*lengths, spacing=2), 8)] if lengths else []
        notes = [BASIS] if study.chances else []
        self._fill(*first, *map(_card, study.chances), Text(" ".join(notes + study.length[2:]), muted=True))

    def show_note(self, note: str) -> None:
        self.study = None
        self._fill(Text(note, muted=True))

    def _fill(self, *parts: QWidget) -> None:
        at = self.verticalScrollBar().value()
        self.setWidget(holding(column(*parts, None, spacing=6), (0, 6, 0, 0)))
        self.verticalScrollBar().setValue(at)


def _card(action: ActionChances) -> QWidget:
    grid = having(QGridLayout(), verticalSpacing=3)
    grid.setColumnStretch(1, 1)
    for line, row in enumerate(action.rows):
        grid.addWidget(_Bar(row.share), line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(Text(row.text), line, 1)
    notes = [Text(action.note)] if action.note else []
    return card(column(Text(heading_of(action), bold=True), grid, *notes, spacing=4), 8)


class _Bar(QWidget):
    def __init__(self, share: float) -> None:
        super().__init__()
        self._share = share
        self.setFixedSize(self.fontMetrics().horizontalAdvance("100.0%") * 2, self.fontMetrics().height() + 2)
        self.setAccessibleName(percent(share))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, whole = theme.colours(), QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(whole, colours.raised)
            filled = QRectF(0, 0, whole.width() * self._share, whole.height())
            painter.fillRect(filled, theme.blend(colours.resource, colours.raised, 0.45))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(whole.adjusted(0, 0, -4, 0), right, percent(self._share))
