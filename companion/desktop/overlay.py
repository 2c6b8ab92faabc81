"""The window over the game: where it is, and when it shows."""

import sys
from typing import cast

from PySide6.QtCore import QPoint, QPropertyAnimation, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QMouseEvent, QPainter, QPaintEvent, QPen, QScreen
from PySide6.QtWidgets import QWidget

from companion.desktop.panel import GOLD, Panel
from companion.desktop.widgets import having
from companion.referee.table import IDLE
from companion.referee.views import FighterView, FightView
from companion.store.settings import Settings

LINGER = 60  # seconds that a finished fight stays
LULL = 180  # seconds before a running one is dimmed
DIMMED = 0.35
FADE = 600  # ms
NARROWEST, EDGE, GRIP = 220, 24, 20  # pixels
_SAMPLE_FIGHTERS = [
    FighterView("Ann", 0, 3, 3, "3/3", False, [], False),
    FighterView("Bob", 1, 1, 3, "1/3", False, [], True),
]
_SAMPLE = FightView(0, "", "hits", "", 2, _SAMPLE_FIGHTERS, "", "Bob: /roll", False, [], True, [], 0, 0)
_UNLOCKED = "Drag to move. Drag the right edge to size. Double-click to lock."


class Overlay(QWidget):
    placed = Signal(str, object)  # a screen's name, and left, top and width on it
    done = Signal()

    def __init__(self, settings: Settings) -> None:
        flags = (
            Qt.WindowType.Tool
            | Qt.WindowType.FramelessWindowHint
            | Qt.WindowType.WindowStaysOnTopHint
            | Qt.WindowType.WindowTransparentForInput
            | Qt.WindowType.WindowDoesNotAcceptFocus
        )
        if sys.platform == "linux":  # or no click gets through, and a full-screen game covers it
            flags |= Qt.WindowType.X11BypassWindowManagerHint
        super().__init__(None, flags)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setWindowTitle("rollref overlay")
        self.setMouseTracking(True)
        self.unlocked = False
        self._settings = settings
        self._fights: list[FightView] = []
        self._notes: list[str] = []
        self._beside: list[str] = []
        self._hidden = False
        self._shown: tuple[list[FightView], list[str]] = [], []
        self._held: tuple[QPoint, QRect] | None = None  # where a drag began
        self._lull, self._stale = having(QTimer(self), singleShot=True), having(QTimer(self), singleShot=True)
        self._fade = having(QPropertyAnimation(self, b"windowOpacity", self), duration=FADE)
        self._fade.finished.connect(lambda: self.setVisible(self.windowOpacity() > 0))
        app = cast(QGuiApplication, QGuiApplication.instance())
        for signal in (self._lull.timeout, self._stale.timeout, app.screenAdded, app.screenRemoved):
            signal.connect(self._refresh, Qt.ConnectionType.QueuedConnection)

    def restyle(self, settings: Settings) -> None:
        self._settings = settings

    def display(self, fights: list[FightView], notes: list[str], beside: list[str], hidden: bool) -> None:
        """The owner's running fights, and one that has just ended, or else the roll boards. `beside` goes with them."""
        own = sorted((fight for fight in fights if fight.owners), key=lambda fight: -fight.line)
        if any(not fight.over for fight in own):
            own = [fight for fight in own if not fight.board]
        own = [f for f in own if f is own[0] or not f.over or (f.board and own[0].board and own[0].at - f.at < LINGER)]
        if own != self._fights:
            self._stale.start(1000 * (LINGER if all(fight.over for fight in own) else IDLE))
            self._lull.start(1000 * LULL)
        self._fights, self._notes, self._beside, self._hidden = own, notes, beside, hidden
        self._refresh()

    def unlock(self, unlocked: bool) -> None:
        self.unlocked = unlocked
        self.setWindowFlag(Qt.WindowType.WindowTransparentForInput, not unlocked)
        self._refresh()

    def _refresh(self) -> None:
        fights = self._fights if self._stale.isActive() else []
        notes = self._notes + self._beside * bool(fights)
        if self.unlocked:
            fights, notes = fights or [_SAMPLE], [_UNLOCKED]
        elif self._hidden:
            self.hide()
            return
        if not (fights or notes):
            self._fade_to(0)
            return
        self._shown = fights, notes
        if not self._held:
            self._place()
        self.update()
        self._fade_to(1 if self.unlocked or self._notes or self._lull.isActive() else DIMMED)
        self.show()

    def _fade_to(self, opacity: float) -> None:
        if opacity == 1:
            self._fade.stop()
            self.setWindowOpacity(1)
        elif self.isVisible() and self._fade.state() != QPropertyAnimation.State.Running:
            self._fade.setEndValue(float(opacity))
            self._fade.start()

    def _place(self) -> None:
        """On its own screen if that is there, and wholly in sight."""
        settings = self._settings
        screen = next((s for s in QGuiApplication.screens() if s.name() == settings.screen), None)
        screen = screen or QGuiApplication.primaryScreen()
        area, usual = screen.geometry(), settings.text_size * 26
        left, top, width = settings.places.get(screen.name(), (area.width() - usual - EDGE, EDGE, usual))
        width = min(max(width, NARROWEST), area.width())
        height = min(self._height(width), area.height())
        left, top = max(0, min(left, area.width() - width)), max(0, min(top, area.height() - height))
        self.setGeometry(area.left() + left, area.top() + top, width, height)

    def _height(self, width: int) -> int:
        return Panel(None, self.font(), self._settings.text_size, width).draw(*self._shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(QColor(18, 20, 26, 255 * self._settings.opacity // 100))
            painter.setPen(QPen(GOLD, 2, Qt.PenStyle.DashLine) if self.unlocked else QColor(255, 255, 255, 70))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            Panel(painter, self.font(), self._settings.text_size, self.width()).draw(*self._shown)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.globalPosition().toPoint(), self.geometry()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        now = event.globalPosition().toPoint()
        start, box = self._held or (now, self.geometry())
        sizing = start.x() > box.right() - GRIP
        self.setCursor(Qt.CursorShape.SizeHorCursor if sizing else Qt.CursorShape.SizeAllCursor)
        if sizing:
            width = max(NARROWEST, box.width() + now.x() - start.x())
            self.resize(width, self._height(width))
        else:
            self.move(box.topLeft() + now - start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held and held[1] != self.geometry():
            screen: QScreen = QGuiApplication.screenAt(self.geometry().center()) or self.screen()
            corner = self.pos() - screen.geometry().topLeft()
            self.placed.emit(screen.name(), (corner.x(), corner.y(), self.width()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.done.emit()
