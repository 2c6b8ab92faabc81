"""A fight's map. A click, or Enter, moves or aims."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QScrollArea, QWidget

from companion.desktop.widgets import Text, choice, column, having, row
from companion.referee.chart import Chart, Choice, Spot

SMALLEST = 24  # pixels to a square
_GROUND, _LINES, _ROCK = QColor("#f4f1ea"), QColor("#c9c4b8"), QColor("#55524b")
_REACH, _BLAST, _INK = QColor("#bfe0fb"), QColor(235, 90, 40, 130), QColor("#1b1d22")
_SIDES = [QColor(colour) for colour in ("#1f62b8", "#b3332c", "#237a48", "#7a3fa8")]
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class MapView(QWidget):
    chosen = Signal(object, str)  # a command, and for whom

    def __init__(self) -> None:
        super().__init__()
        self.actor, self.doing, self.squares = Text(wrap=False), choice([]), _Squares(self)
        self.doing.currentTextChanged.connect(self.squares.update)
        scroll = having(QScrollArea(), widgetResizable=True)
        scroll.setWidget(self.squares)
        self.setLayout(layout := column(top := row(self.actor, self.doing), scroll))
        top.setStretch(1, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setMinimumWidth(340)

    def display(self, chart: Chart | None) -> None:
        self.setVisible(bool(chart))
        if chart:
            doing = self.doing.currentText() * (self.actor.text() == f"{chart.actor}:")
            self.squares.chart = chart
            self.actor.setText(f"{chart.actor}:" * bool(chart.choices))
            self.doing.clear()
            self.doing.addItems(list(chart.choices))
            self.doing.setCurrentText(doing)
            self.doing.setVisible(bool(chart.choices))
            self.squares.setMinimumSize(QSize(chart.width + 1, chart.height + 1) * SMALLEST)
            self.squares.update()


class _Squares(QWidget):
    def __init__(self, view: MapView) -> None:
        super().__init__()
        self.chart = Chart(1, 1, set(), {}, "", {})
        self._view = view
        self._pointed: Spot | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def _side(self) -> int:
        return min(self.width() // (self.chart.width + 1), self.height() // (self.chart.height + 1), 56)

    @property
    def _choices(self) -> dict[Spot, Choice]:
        return self.chart.choices.get(self._view.doing.currentText(), {})

    def area(self, spot: Spot) -> QRectF:
        return QRectF((spot[0] + 1) * self._side, (spot[1] + 1) * self._side, self._side, self._side)

    def paintEvent(self, event: QPaintEvent) -> None:
        chart, choices, middle = self.chart, self._choices, Qt.AlignmentFlag.AlignCenter
        with QPainter(self) as painter:
            for x in range(chart.width):
                painter.drawText(self.area((x, -1)), middle, chr(ord("A") + x))
            for y in range(chart.height):
                painter.drawText(self.area((-1, y)), middle, str(y + 1))
            for spot in ((x, y) for x in range(chart.width) for y in range(chart.height)):
                painter.setPen(_LINES)
                painter.setBrush(_ROCK if spot in chart.blocked else _REACH if spot in choices else _GROUND)
                painter.drawRect(self.area(spot))
                if spot in choices:
                    painter.setPen(_INK)
                    painter.drawText(self.area(spot), middle, choices[spot].label or "·")
            for spot in choices[self._pointed].touches if self._pointed in choices else ():
                if 0 <= spot[0] < chart.width and 0 <= spot[1] < chart.height:
                    painter.fillRect(self.area(spot), _BLAST)
            self._units(painter)
            if self._pointed:
                painter.setPen(QPen(_INK, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.area(self._pointed))

    def _units(self, painter: QPainter) -> None:
        """Sides differ in shape as well as colour."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for spot, (name, side) in self.chart.units.items():
            area = self.area(spot).adjusted(2, 2, -2, -2)
            painter.setPen(QPen(QColor("#f0b400"), 3) if name == self.chart.actor else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(_SIDES[side % len(_SIDES)])
            rounding = 3 if side % 2 else area.width() / 2
            painter.drawRoundedRect(area, rounding, rounding)
            painter.setPen(QColor("white"))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, name[: 2 + (self._side > 36)])

    def _point(self, spot: Spot) -> None:
        inside = 0 <= spot[0] < self.chart.width and 0 <= spot[1] < self.chart.height
        self._pointed = spot if inside else None
        self.update()

    def _point_at(self, place: QPointF) -> None:
        self._point((int(place.x()) // self._side - 1, int(place.y()) // self._side - 1))

    def _choose(self) -> None:
        if self._pointed in self._choices:
            self._view.chosen.emit(self._choices[self._pointed].command, self.chart.actor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Or it would fire twice."""

    def leaveEvent(self, event: QEvent) -> None:
        self._point((-1, -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(Qt.Key(event.key())):
            x, y = self._pointed or next(
                (at for at, (name, _) in self.chart.units.items() if name == self.chart.actor), (0, 0)
            )
            self._point((x + step[0], y + step[1]))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose()
        else:
            super().keyPressEvent(event)
