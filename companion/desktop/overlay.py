"""The window over the game. It is painted by hand, so no name can be taken for markup."""

import sys

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.referee.views import FighterView, FightView

WIDTH, MARGIN, ROW, GAP = 360, 12, 22, 6
NAME_WIDTH = 132
MOST_ROWS = 20  # fighters, over all the fights shown

_PANEL, _TRACK = QColor(18, 20, 26, 228), QColor(255, 255, 255, 36)
_TEXT, _DIM, _AWAITED = QColor("#f2f4f8"), QColor("#a3abba"), QColor("#ffd35c")
_WELL, _HURT, _LOW = QColor("#237a48"), QColor("#96680f"), QColor("#b3332c")
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Overlay(QWidget):
    def __init__(self) -> None:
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
        self._fights: list[FightView] = []
        self._notes: list[str] = []

    def display(self, fights: list[FightView], notes: list[str]) -> None:
        self._fights, self._notes = fights, notes
        if fights or notes:
            screen = QGuiApplication.primaryScreen().availableGeometry()
            self.setGeometry(screen.right() - WIDTH - 24, screen.top() + 24, WIDTH, self._lay_out(None))
            self.update()
        self.setVisible(bool(fights or notes))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _box(painter, QRectF(self.rect()), _PANEL, 8)
            self._lay_out(painter)

    def _lay_out(self, painter: QPainter | None) -> int:
        """Paints if given a painter, and returns the height either way."""
        y, rows = MARGIN, MOST_ROWS
        for place, fight in enumerate(self._fights):
            if rows <= 0:
                y = self._text(painter, y, f"and {len(self._fights) - place} more fights", _DIM, 12)
                break
            y = self._fight(painter, y, fight, rows) + GAP
            rows -= len(fight.fighters) + 5
        for note in self._notes:
            y = self._text(painter, y, note, _DIM if self._fights else _TEXT, 12)
        return y + MARGIN - GAP

    def _fight(self, painter: QPainter | None, y: int, fight: FightView, rows: int) -> int:
        y = self._text(painter, y, f"{fight.rules} · {'over' if fight.over else f'round {fight.round}'}", _DIM, 12)
        shown = sorted(fight.fighters, key=lambda f: (not f.awaited, f.out))[: max(rows, 2)]
        side = None
        for fighter in sorted((f for f in fight.fighters if f in shown), key=lambda f: f.side):
            y += GAP * (side not in (None, fighter.side) and len(shown) > 2)
            side = fighter.side
            if painter:
                self._fighter(painter, y, fighter, fighter.name in fight.winners)
            y += ROW + 2
        y += GAP
        if hidden := len(fight.fighters) - len(shown):
            y = self._text(painter, y, f"and {hidden} more", _DIM, 12)
        y = self._text(painter, y, fight.ruling, _TEXT, 14)
        prompt = fight.prompt.replace("; ", "\n").replace("/", "/\u2060")  # a command is not broken after its slash
        return self._text(painter, y, prompt, _AWAITED, 14, bold=True)

    def _fighter(self, painter: QPainter, y: int, fighter: FighterView, won: bool) -> None:
        painter.setFont(self._font(14, bold=fighter.awaited or won))
        painter.setPen(_AWAITED if fighter.awaited else _DIM if fighter.out else _TEXT)
        painter.drawText(QRect(MARGIN, y, 16, ROW), _LEFT, "►" if fighter.awaited else "★" if won else "")
        name = painter.fontMetrics().elidedText(fighter.name, Qt.TextElideMode.ElideRight, NAME_WIDTH - 22)
        painter.drawText(QRect(MARGIN + 16, y, NAME_WIDTH - 16, ROW), _LEFT, name)
        bar = QRect(MARGIN + NAME_WIDTH, y + 1, WIDTH - 2 * MARGIN - NAME_WIDTH, ROW - 2)
        _box(painter, QRectF(bar), _TRACK, 4)
        if fighter.hp and fighter.max_hp:
            share = fighter.hp / fighter.max_hp
            colour = _WELL if share > 0.67 else _HURT if share > 0.34 else _LOW
            _box(painter, QRectF(bar.x(), bar.y(), bar.width() * share, bar.height()), colour, 4)
        health = f"{fighter.hp}/{fighter.max_hp}" if fighter.max_hp else "HP not stated"
        label = "  ".join([health, ", ".join(["out"] if fighter.out else fighter.effects)])
        painter.setFont(self._font(12, bold=True))
        painter.setPen(_DIM if fighter.out else _TEXT)
        label = painter.fontMetrics().elidedText(label, Qt.TextElideMode.ElideRight, bar.width() - 12)
        painter.drawText(bar.adjusted(8, 0, 0, 0), _LEFT, label)

    def _text(self, painter: QPainter | None, y: int, text: str, colour: QColor, size: int, bold: bool = False) -> int:
        if not text:
            return y
        font, wrap = self._font(size, bold), int(Qt.TextFlag.TextWordWrap)
        text = text if len(text) < 300 else f"{text[:300]}…"
        height = QFontMetrics(font).boundingRect(QRect(0, 0, WIDTH - 2 * MARGIN, 0), wrap, text).height()
        if painter:
            painter.setFont(font)
            painter.setPen(colour)
            painter.drawText(QRect(MARGIN, y, WIDTH - 2 * MARGIN, height), wrap, text)
        return y + height + GAP

    def _font(self, size: int, bold: bool) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(size)
        font.setBold(bold)
        return font


def _box(painter: QPainter, area: QRectF, colour: QColor, radius: int) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)
