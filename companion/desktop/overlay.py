"""The overlay is the window over the game. This decides where it is, and when it shows."""

import sys
import time
from pathlib import Path
from typing import cast

from PySide6.QtCore import QPoint, QPropertyAnimation, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QMouseEvent, QPainter, QPaintEvent, QPen, QScreen
from PySide6.QtWidgets import QApplication, QWidget

from companion.desktop.background import timer
from companion.desktop.fights_in_view import LINGER, fights_to_show
from companion.desktop.hosting import doubts_in, question_in
from companion.desktop.overlay_panel import GOLD, Panel
from companion.desktop.texts import tr
from companion.engine.news import Snapshot
from companion.referee.output.views import FighterView, FightView
from companion.referee.state.table import PAUSES_AFTER
from companion.store.settings import Settings

LULL = 180  # A running fight is dimmed after this many seconds.
DIMMED = 0.35
FADE = 600  # ms
NARROWEST, EDGE, GRIP = 220, 24, 20  # pixels
_SAMPLE_FIGHTERS = (
    FighterView(seat=0, name="Ann", side=0, hp=3, max_hp=3, health="3/3"),
    FighterView(seat=1, name="Bob", side=1, hp=1, max_hp=3, health="1/3", awaited=True),
)
_SAMPLE = FightView(id="", rules="hits", title="", round=2, state="running", fighters=_SAMPLE_FIGHTERS)


class Overlay(QWidget):
    placed = Signal(str, object)  # This gives a screen's name, and the left, top and width on it.
    lock_toggled = Signal()

    def __init__(self) -> None:
        flags = (
            Qt.WindowType.Tool
            | Qt.WindowType.FramelessWindowHint
            | Qt.WindowType.WindowStaysOnTopHint
            | Qt.WindowType.WindowTransparentForInput
            | Qt.WindowType.WindowDoesNotAcceptFocus
        )
        if sys.platform == "linux":  # Without this, no click gets through, and a full-screen game covers it.
            flags |= Qt.WindowType.X11BypassWindowManagerHint
        super().__init__(None, flags)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setWindowTitle("rollref overlay")
        self.setMouseTracking(True)
        self.unlocked = False
        self._settings = Settings()
        self._fights: list[FightView] = []
        self._notes: list[str] = []
        self._hints: list[str] = []
        self.questions: list[str] = []
        self._hidden = False
        self._log: Path | None = None
        self._shown: tuple[list[FightView], list[str], list[str]] = [], [], []
        self._drag: tuple[QPoint, QRect] | None = None  # This is where a drag began.
        self._lull, self._stale = timer(self, self._refresh), timer(self, self._refresh)
        self._fade = QPropertyAnimation(self, b"windowOpacity", self)
        self._fade.setDuration(FADE)
        self._fade.finished.connect(lambda: self.setVisible(self.windowOpacity() > 0))
        app = cast(QGuiApplication, QGuiApplication.instance())
        for signal in (app.screenAdded, app.screenRemoved):
            signal.connect(self._refresh, Qt.ConnectionType.QueuedConnection)

    def display(self, snapshot: Snapshot, notes: list[str], hints: list[str], hidden: bool) -> None:
        """Shows the fights that concern the owner. Notes are always shown, and hints only beside a fight."""
        fights = fights_to_show(snapshot.table)
        if fights != self._fights:
            is_running = any(fight.state == "running" and not fight.board for fight in fights)
            age = _age_of(fights, snapshot) if snapshot.log != self._log else 0  # A log's past may be days old.
            _run_for(self._stale, (PAUSES_AFTER if is_running else LINGER) - age)
            _run_for(self._lull, LULL - age)
        self.questions = [ask(snapshot.table, fight) for fight in fights[:1] for ask in (question_in, doubts_in)]
        self._log = snapshot.log
        self._settings = snapshot.settings
        self._fights, self._notes, self._hints, self._hidden = fights, notes, hints, hidden
        self._refresh()

    def toggle_lock(self) -> None:
        self.unlocked = not self.unlocked
        self.setWindowFlag(Qt.WindowType.WindowTransparentForInput, not self.unlocked)
        self._refresh()
        self.lock_toggled.emit()

    def is_in_the_way(self) -> bool:
        """On a small screen it would cover the window of ours that is in use, or the one behind a dialog."""
        active = QApplication.activeWindow()
        if active is None or active is self or self.unlocked:
            return False
        windows = [active, (active.parentWidget() or active).window()]
        return any(window.frameGeometry().intersects(self.frameGeometry()) for window in windows)

    def _refresh(self) -> None:
        fights = self._fights if self._stale.isActive() else []
        notes = self._notes + self._hints if fights else self._notes
        if self.unlocked:
            fights = fights or [_SAMPLE]
            notes = [tr("Drag to move. Drag the right edge to size. Double-click to lock.")]
        elif self._hidden:
            self.hide()
            return
        if not (fights or notes):
            self._fade_to(0)
            return
        self._shown = fights, notes, self.questions
        if not self._drag:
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
        """Puts the overlay on its own screen, if that is there, and wholly in sight."""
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
        self._drag = event.globalPosition().toPoint(), self.geometry()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        now = event.globalPosition().toPoint()
        start, box = self._drag or (now, self.geometry())
        sizing = start.x() > box.right() - GRIP
        self.setCursor(Qt.CursorShape.SizeHorCursor if sizing else Qt.CursorShape.SizeAllCursor)
        if sizing:
            width = max(NARROWEST, box.width() + now.x() - start.x())
            self.resize(width, self._height(width))
        else:
            self.move(box.topLeft() + now - start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and drag[1] != self.geometry():
            screen: QScreen = QGuiApplication.screenAt(self.geometry().center()) or self.screen()
            corner = self.pos() - screen.geometry().topLeft()
            self.placed.emit(screen.name(), (corner.x(), corner.y(), self.width()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_lock()


def _age_of(fights: list[FightView], snapshot: Snapshot) -> float:
    """Gives the seconds since any of these fights moved."""
    now = snapshot.at + max(0, time.time() - snapshot.written)
    return max(0, min((now - fight.at for fight in fights), default=0))


def _run_for(timer: QTimer, seconds: float) -> None:
    if seconds > 0:
        timer.start(round(1000 * seconds))
    else:
        timer.stop()
