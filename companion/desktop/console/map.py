"""This draws a fight's map. A click, or Enter, moves or aims."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from companion.desktop import theme
from companion.desktop.console.markers import initials, paint_token
from companion.desktop.console.painting import MIDDLE, box, pale, styled, write
from companion.desktop.widgets import Line, choice, column, having, plain_tip, row, scrolling
from companion.referee.declarations import Declaration
from companion.referee.maps import Choice, MapView, Spot
from companion.referee.output.views import FighterView, FightView
from companion.referee.state.actions import Action, Declare

SMALLEST, USUAL, LARGEST = 24, 44, 60  # A square is this many pixels wide.
MARGIN = 20  # The letters and numbers at the edge take this many pixels.
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class MapBoard(QWidget):
    chosen = Signal(object)  # This gives a declaration for the unit whose turn it is.

    def __init__(self) -> None:
        super().__init__()
        having(self, mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Map")
        self.map = MapView(width=1, height=1, blocked=set(), units={}, actor=None, choices={})
        self.choices: dict[Spot, Choice] = {}
        self._fighters: dict[int, FighterView] = {}
        self._letters: dict[int, str] = {}
        self._pointed: Spot | None = None

    def draw(self, fight: FightView, choices: dict[Spot, Choice] | None = None) -> None:
        """The squares in `choices` are lit, and can be clicked."""
        self.map, self.choices = fight.map or self.map, choices or {}
        self._fighters = {fighter.seat: fighter for fighter in fight.fighters}
        self._letters = initials(fight.fighters)
        self.setMinimumSize(self._size_with(SMALLEST))
        self.update()

    def sizeHint(self) -> QSize:
        return self._size_with(USUAL)

    def area(self, spot: Spot) -> QRectF:
        return QRectF(MARGIN + spot[0] * self._side, MARGIN + spot[1] * self._side, self._side, self._side)

    def _size_with(self, side: int) -> QSize:
        return QSize(MARGIN + self.map.width * side + 2, MARGIN + self.map.height * side + 2)

    @property
    def _side(self) -> int:
        across, down = (self.width() - MARGIN - 2) // self.map.width, (self.height() - MARGIN - 2) // self.map.height
        return max(SMALLEST, min(across, down, LARGEST))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_ground(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for spot, seat in self.map.units.items():
                if seat in self._fighters:
                    self._paint_unit(painter, self.area(spot), self._fighters[seat])
            if self._pointed:
                painter.setPen(QPen(QColor(theme.colours().text), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.area(self._pointed))

    def _paint_ground(self, painter: QPainter) -> None:
        colours, small = theme.colours(), styled(self.font(), 0.88)
        for x in range(self.map.width):
            edge = QRectF(self.area((x, 0)).left(), 0, self._side, MARGIN)
            write(painter, edge, chr(ord("A") + x), colours.muted, small, MIDDLE)
        for y in range(self.map.height):
            edge = QRectF(0, self.area((0, y)).top(), MARGIN, self._side)
            write(painter, edge, str(y + 1), colours.muted, small, MIDDLE)
        blast = self.choices[self._pointed].touches if self._pointed in self.choices else []
        for spot in ((x, y) for x in range(self.map.width) for y in range(self.map.height)):
            fill = pale(colours.resource, 0.2) if spot in self.choices else QColor(colours.card)
            if spot in self.map.blocked:
                fill = pale(colours.muted, 0.6)
            elif spot in blast:
                fill = pale(colours.warning, 0.5)
            box(painter, self.area(spot), fill, colours.line, radius=0)
            if spot in self.choices:
                write(painter, self.area(spot), self.choices[spot].label or "·", colours.resource, small, MIDDLE)

    def _paint_unit(self, painter: QPainter, area: QRectF, fighter: FighterView) -> None:
        colours = theme.colours()
        if fighter.seat == self.map.actor:
            box(painter, area.adjusted(1, 1, 0, 0), pale(colours.accent, 0.55), colours.accent)
        paint_token(painter, area.adjusted(3.5, 2, -2.5, -4), fighter, self._letters[fighter.seat], self.font())
        if fighter.hp and fighter.max_hp:
            bar = QRectF(area.left() + 3, area.bottom() - 4, (area.width() - 5) * fighter.hp / fighter.max_hp, 3)
            box(painter, bar, colours.hp(fighter.hp, fighter.max_hp), radius=1)

    def _point(self, spot: Spot) -> None:
        inside = 0 <= spot[0] < self.map.width and 0 <= spot[1] < self.map.height
        self._pointed, fighter = spot if inside else None, self._fighters.get(self.map.units.get(spot, -1))
        self.setToolTip(plain_tip(f"{fighter.name} {fighter.health}") if fighter else "")
        self.update()

    def _point_at(self, place: QPointF) -> None:
        self._point((int(place.x() - MARGIN) // self._side, int(place.y() - MARGIN) // self._side))

    def _choose(self) -> None:
        if self._pointed in self.choices:
            self.chosen.emit(self.choices[self._pointed].declaration)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A double click must not fire twice."""

    def leaveEvent(self, event: QEvent) -> None:
        self._point((-1, -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(Qt.Key(event.key())):
            x, y = self._pointed or next((at for at, seat in self.map.units.items() if seat == self.map.actor), (0, 0))
            self._point((x + step[0], y + step[1]))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose()
        else:
            super().keyPressEvent(event)


class MapPanel(QWidget):
    """This is the map, under a box that says what a click on it does."""

    def __init__(self, do: Callable[[Action], None]) -> None:
        super().__init__()
        self._do = do
        self._fight: FightView | None = None
        self.actor, self.doing = Line(bold=True), having(choice([]), minimumWidth=170, activated=self._light_squares)
        self.board = having(MapBoard(), chosen=self._declare)
        self.setLayout(column(row(self.actor, self.doing), scrolling(self.board), spacing=2, margins=(0, 4, 0, 0)))

    def draw(self, fight: FightView) -> None:
        assert fight.map
        self._fight, weapons = fight, list(fight.map.choices)
        turn = next((f"{each.name}'s turn" for each in fight.fighters if each.seat == fight.map.actor), "")
        if turn != self.actor.text() or weapons != [self.doing.itemData(n) for n in range(self.doing.count())]:
            self.doing.clear()
            for weapon in weapons:
                self.doing.addItem(f"Fire {weapon}" if weapon else "Move", weapon)
        self.actor.setText(turn)
        self.doing.setEnabled(bool(weapons))
        self._light_squares()

    def _light_squares(self) -> None:
        if self._fight and self._fight.map:
            self.board.draw(self._fight, self._fight.map.choices.get(self.doing.currentData()))

    def _declare(self, declaration: Declaration) -> None:
        if self._fight and self.board.map.actor is not None:
            self._do(Declare(fight=self._fight.id, seat=self.board.map.actor, declaration=declaration))
