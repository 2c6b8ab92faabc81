"""This list paints its own rows, with buttons on each. Only the rows in view cost anything to draw."""

import time
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
)
from PySide6.QtWidgets import QApplication, QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from companion.desktop import theme
from companion.desktop.background import timer
from companion.desktop.console.painting import MIDDLE, box, fitted, pale, strip, styled, write
from companion.desktop.offers import Offer, pop_up
from companion.desktop.widgets import having, plain_tip

T = TypeVar("T")
PICTURES_KEPT = 60  # This is more rows than a screen shows.
HOLDS_STILL = 2  # A list does not scroll by itself for this many seconds after the pointer has moved over it.


class PaintedList(QListWidget, Generic[T]):
    EMPTY = ""  # This is shown while there are no rows.

    def __init__(self, name: str, follows_the_end: bool = False) -> None:
        super().__init__()
        having(self, accessibleName=name, uniformItemSizes=True, mouseTracking=True, itemDelegate=_Delegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows: list[T] = []
        self.row_height = 2 * self.fontMetrics().height() + 14
        self._pointer: QPoint | None = None
        self._moved_at = 0.0
        self._pictures: dict[Hashable, tuple[object, QPixmap]] = {}  # This is each row as it was last painted.
        self._is_on_button = False
        self.follows_the_end, self._at_the_end = follows_the_end, True
        self._later = timer(self, self._keep_up)
        if follows_the_end:
            having(self.verticalScrollBar(), rangeChanged=self._keep_up, actionTriggered=self._note_scrolling)
            self.currentRowChanged.connect(self._note_choosing)

    # Each kind of list supplies these.

    def key_of(self, row: T) -> Hashable:
        raise NotImplementedError

    def text_of(self, row: T) -> str:
        """Says all that a row shows, for its tool tip and for a screen reader."""
        raise NotImplementedError

    def look_of(self, row: T) -> object:
        """Gives all that `paint_row` depends on. While that stays equal, the row is not painted anew."""
        return row, self.text_of(row)

    def buttons_of(self, row: T) -> Sequence[Offer]:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, area: QRectF, row: T, buttons_at: float) -> None:
        raise NotImplementedError

    def height_of(self, row: T) -> int:
        return self.row_height

    def menu_of(self, row: T) -> Sequence[Offer]:
        return self.buttons_of(row)

    def button_line(self, area: QRectF) -> QRectF:
        """Gives the part of a row with which its buttons are level."""
        return QRectF(area.left(), area.top() + 3, area.width(), area.height() / 2)

    # The rest is the same for all.

    def fill(self, rows: Sequence[T]) -> None:
        """Shows these rows. A row that was selected stays so, and what is in view stays in view."""
        chosen, keys = set(map(self.key_of, self.chosen())), list(map(self.key_of, rows))
        scrolled, wanted, blocked = self.verticalScrollBar().value(), set(keys), self.blockSignals(True)
        old, dropped = self.rows, 0
        while dropped < len(old) and self.key_of(old[dropped]) not in wanted:
            self.takeItem(0)
            dropped += 1
        old, self.rows = old[dropped:], list(rows)
        while self.count() > len(rows):
            self.takeItem(len(rows))
        for place, row in enumerate(rows):
            if place >= len(old):
                self.addItem(self.text_of(row))
            elif row != old[place]:
                self.item(place).setText(self.text_of(row))
        if chosen != set(map(self.key_of, self.chosen())):
            for place, key in enumerate(keys):
                self.item(place).setSelected(key in chosen)
        self.blockSignals(blocked)
        if dropped:
            self.verticalScrollBar().setValue(scrolled - dropped)
            self._later.start(0)
        self.viewport().update()

    def chosen(self) -> list[T]:
        return [self.rows[place] for place in sorted(map(self.row, self.selectedItems()))]

    def buttons_on(self, place: int) -> list[tuple[QRectF, Offer]]:
        """Lays a row's buttons out, from the right."""
        line = self.button_line(QRectF(self.visualItemRect(self.item(place))))
        font, right, laid_out = styled(self.font(), 0.92), line.right() - 4, []
        height = self.fontMetrics().height() + 5
        for offer in reversed(self.buttons_of(self.rows[place])):
            width = max(22, fitted(_face(offer), font, line.width() / 3)[1] + 11)
            laid_out.append((strip(line, right - width, width, height), offer))
            right -= width + 2
        return laid_out

    def paint_item(self, painter: QPainter, place: int) -> None:
        """Shows a row's picture, which is painted anew only if its look has changed."""
        item, row, scale = self.item(place), self.rows[place], self.devicePixelRatioF()
        area, has_focus = self.visualItemRect(item), self.hasFocus() and place == self.currentRow()
        is_pointed_at = self._pointer is not None and area.contains(self._pointer)
        faces = [(_face(offer), offer.urgent) for offer in self.buttons_of(row)]
        pointer = self._pointer - area.topLeft() if self._pointer is not None and is_pointed_at else None
        look = self.look_of(row), faces, area.size(), scale, theme.colours(), item.isSelected(), has_focus, pointer
        kept = self._pictures.pop(self.key_of(row), None)
        if kept is None or kept[0] != look:
            kept = look, having(QPixmap(area.size() * scale), devicePixelRatio=scale)
            kept[1].fill(theme.colours().card)
            with QPainter(kept[1]) as on_picture:
                on_picture.translate(-area.topLeft())
                self._paint_anew(on_picture, place, is_pointed_at, has_focus)
        self._pictures[self.key_of(row)] = kept
        if len(self._pictures) > PICTURES_KEPT:
            del self._pictures[next(iter(self._pictures))]
        painter.drawPixmap(area.topLeft(), kept[1])

    def _paint_anew(self, painter: QPainter, place: int, is_pointed_at: bool, has_focus: bool) -> None:
        colours, item = theme.colours(), self.item(place)
        area, buttons = QRectF(self.visualItemRect(item)), self.buttons_on(place)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1), pale(colours.line, 0.45))
        if item.isSelected() or is_pointed_at or has_focus:
            fill = colours.selected if item.isSelected() else pale(colours.raised, 0.5)
            box(painter, area.adjusted(1.5, 0.5, -1.5, -1.5), fill, colours.accent if has_focus else "")
        font = styled(self.font(), 0.92)
        for spot, offer in buttons:
            is_lit = self._pointer is not None and spot.contains(self._pointer)
            if offer.urgent:
                box(painter, spot, pale(colours.accent, 0.35 if is_lit else 0.12), colours.accent)
            elif is_pointed_at:
                box(painter, spot, colours.line if is_lit else colours.raised, colours.line)
            ink = colours.text if is_pointed_at or offer.urgent else colours.muted
            write(painter, spot.adjusted(2, 0, -2, 0), _face(offer), ink, font, MIDDLE)
        self.paint_row(painter, area, self.rows[place], buttons[-1][0].left() - 4 if buttons else area.right() - 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colours().muted)
                room = self.viewport().rect().adjusted(30, 0, -30, 0)
                painter.drawText(room, MIDDLE | int(Qt.TextFlag.TextWordWrap), self.EMPTY)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._button_at(event.position().toPoint()) if event.button() == Qt.MouseButton.LeftButton else None
        self._is_on_button = found is not None
        if found is None:
            super().mousePressEvent(event)
        elif found[1].more:
            pop_up(found[1].more(), self, self.viewport().mapToGlobal(found[0].bottomLeft().toPoint()))
        elif found[1].run:
            found[1].run()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._is_on_button:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Most buttons take no second click, since the first may have put another one under the pointer."""
        found = self._button_at(event.position().toPoint())
        if found and found[1].repeats:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer, self._moved_at = event.position().toPoint(), time.monotonic()
        self.viewport().update()
        if not self._is_on_button:
            super().mouseMoveEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The keyboard starts on the newest row, where Qt would take the oldest. The list does not move."""
        if self.follows_the_end and self.currentRow() < 0:
            with QSignalBlocker(self):
                self.setAutoScroll(False)
                self.setCurrentRow(self.count() - 1, QItemSelectionModel.SelectionFlag.NoUpdate)
                self.setAutoScroll(True)
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self._open_menu(self.currentRow(), self.visualItemRect(self.currentItem()).center())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        place = self.indexAt(event.pos()).row() if is_by_mouse else self.currentRow()
        if place >= 0:
            self._open_menu(place, event.pos())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer, self._moved_at = None, 0
            self.viewport().update()
        elif isinstance(event, QHelpEvent) and (item := self.itemAt(event.pos())):
            found = self._button_at(event.pos())
            QToolTip.showText(event.globalPos(), plain_tip(found[1].tip if found else item.text()), self)
            return True
        return super().viewportEvent(event)

    def _button_at(self, point: QPoint) -> tuple[QRectF, Offer] | None:
        place = self.indexAt(point).row()
        buttons = self.buttons_on(place) if place >= 0 else []
        return next((button for button in buttons if button[0].contains(point)), None)

    def _open_menu(self, place: int, point: QPoint) -> None:
        if offers := self.menu_of(self.rows[place]):
            pop_up(offers, self, self.viewport().mapToGlobal(point))

    def _note_scrolling(self) -> None:
        self._at_the_end = self.verticalScrollBar().sliderPosition() >= self.verticalScrollBar().maximum()

    def _note_choosing(self, place: int) -> None:
        """Going up the list by keyboard stops it from following its end, as scrolling up does."""
        if self._pointer is None and place >= 0:
            self._at_the_end = place == self.count() - 1

    def _keep_up(self) -> None:
        """A row must not move from under the pointer just as the host clicks on it."""
        if time.monotonic() - self._moved_at < HOLDS_STILL or QApplication.activePopupWidget():
            self._later.start(500)
        elif self._at_the_end and self.follows_the_end:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


class _Delegate(QStyledItemDelegate, Generic[T]):
    def __init__(self, view: PaintedList[T]) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        view, place = self._view, index.row()
        return QSize(view.row_height, view.height_of(view.rows[place]) if place < len(view.rows) else view.row_height)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        self._view.paint_item(painter, index.row())


def _face(offer: Offer) -> str:
    return f"{offer.label} ▾" if offer.more and offer.label[0].isalpha() else offer.label
