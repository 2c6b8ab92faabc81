"""What the overlay shows. It is painted by hand, so no name can be taken for markup."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from companion.referee.views import FighterView, FightView

MOST_ROWS = 20  # fighters, over all the fights shown
BOARD_ROWS = 6
GOLD, TEXT, DIM = QColor("#ffd35c"), QColor("#f2f4f8"), QColor("#b4bbc8")
_TRACK, _SHADOW = QColor(255, 255, 255, 36), QColor(0, 0, 0, 200)
_WELL, _HURT, _LOW = QColor("#237a48"), QColor("#96680f"), QColor("#b3332c")
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def health_colour(share: float) -> QColor:
    return _WELL if share > 0.67 else _HURT if share > 0.34 else _LOW


def box(painter: QPainter, area: QRectF, colour: QColor, radius: int) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)


def _write(painter: QPainter, area: QRect, flags: int, text: str) -> None:
    """With a shadow, for when a bright game shows through."""
    ink = painter.pen()
    painter.setPen(_SHADOW)
    painter.drawText(area.translated(1, 1), flags, text)
    painter.setPen(ink)
    painter.drawText(area, flags, text)


class Panel:
    """Goes down the overlay once. Without a painter, it only measures."""

    def __init__(self, painter: QPainter | None, font: QFont, size: int, width: int) -> None:
        self._painter, self._base, self._size = painter, font, size
        self._small, self._row, self._gap = size * 6 // 7, size * 11 // 7, size * 3 // 7
        self._left = self._y = self._small
        self._width = width - 2 * self._left

    def draw(self, fights: list[FightView], notes: list[str]) -> int:
        """Returns the height."""
        rows = MOST_ROWS
        for place, fight in enumerate(fights):
            if rows <= 0:
                self._text(f"and {len(fights) - place} more fights", DIM, self._small)
                break
            self._fight(fight, rows)
            rows -= (min(len(fight.fighters), BOARD_ROWS) if fight.board else len(fight.fighters)) + 5
        for note in notes:
            self._text(note, DIM if fights else TEXT, self._small)
        return self._y + self._left - self._gap

    def _fight(self, fight: FightView, rows: int) -> None:
        self._text(fight.stage, DIM, self._small)
        shown = sorted(fight.fighters, key=lambda f: (not f.awaited, f.out))[
            : BOARD_ROWS if fight.board else max(rows, 2)
        ]
        side = None
        for fighter in sorted((f for f in fight.fighters if f in shown), key=lambda f: f.side):
            self._y += self._gap * (side not in (None, fighter.side) and len(shown) > 2)
            side = fighter.side
            if self._painter:
                self._fighter(self._painter, fighter, fighter.name in fight.winners)
            self._y += self._row + 2
        self._y += self._gap
        if hidden := len(fight.fighters) - len(shown):
            self._text(f"and {hidden} more", DIM, self._small)
        self._text(fight.ruling, TEXT, self._size)
        prompt = fight.prompt.replace("; ", "\n").replace("/", "/\u2060")  # a command is not broken after its slash
        self._text(prompt, GOLD, self._size, bold=True)
        self._y += self._gap

    def _fighter(self, painter: QPainter, fighter: FighterView, won: bool) -> None:
        y, mark, names = self._y, self._size + 2, self._width * 2 // 5
        painter.setFont(self._font(self._size, bold=fighter.awaited or won))
        painter.setPen(GOLD if fighter.awaited else DIM if fighter.out else TEXT)
        painter.drawText(QRect(self._left, y, mark, self._row), _LEFT, "►" if fighter.awaited else "★" if won else "")
        self._elided(painter, QRect(self._left + mark, y, names - mark - self._gap, self._row), fighter.name)
        bar = QRect(self._left + names, y + 1, self._width - names, self._row - 2)
        box(painter, QRectF(bar), _TRACK, 4)
        if fighter.hp and fighter.max_hp:
            share = fighter.hp / fighter.max_hp
            box(painter, QRectF(bar.x(), bar.y(), bar.width() * share, bar.height()), health_colour(share), 4)
        painter.setFont(self._font(self._small, bold=True))
        painter.setPen(DIM if fighter.out else TEXT)
        label = " · ".join(filter(None, [fighter.health, ", ".join(["out"] if fighter.out else fighter.effects)]))
        self._elided(painter, bar.adjusted(self._gap + 2, 0, -4, 0), label)

    def _elided(self, painter: QPainter, area: QRect, text: str) -> None:
        _write(painter, area, _LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width()))

    def _text(self, text: str, colour: QColor, size: int, bold: bool = False) -> None:
        if not text:
            return
        font, wrap = self._font(size, bold), int(Qt.TextFlag.TextWordWrap)
        text = text if len(text) < 300 else f"{text[:300]}…"
        height = QFontMetrics(font).boundingRect(QRect(0, 0, self._width, 0), wrap, text).height()
        if self._painter:
            self._painter.setFont(font)
            self._painter.setPen(colour)
            _write(self._painter, QRect(self._left, self._y, self._width, height), wrap, text)
        self._y += height + self._gap

    def _font(self, size: int, bold: bool) -> QFont:
        font = QFont(self._base)
        font.setPixelSize(size)
        font.setBold(bold)
        return font
