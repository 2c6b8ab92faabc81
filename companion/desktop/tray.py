"""This shows a menu in the tray: through pystray where it can, and through Qt where pystray has no menus."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from threading import Thread
from typing import NamedTuple

import pystray
from PIL.Image import Image
from PySide6.QtGui import QCursor, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from companion.desktop.offers import SEPARATOR, Job, Offer, fill_menu


class TrayMenu(NamedTuple):
    offers: Callable[[], Iterable[Offer]]
    chosen: Callable[[Job], object]  # pystray calls this on a thread of its own.

    def for_qt(self) -> QMenu:
        """Makes a menu that is worked out each time that it opens."""
        menu = QMenu()
        menu.aboutToShow.connect(lambda: fill_menu(menu, self.offers(), self.chosen))
        fill_menu(menu, self.offers(), self.chosen)
        return menu

    def for_pystray(self) -> pystray.Menu:
        """Makes a still copy of the menu, which another thread may read."""
        return pystray.Menu(*map(self._item, self.offers()))

    def _item(self, offer: Offer) -> pystray.MenuItem:
        text = offer.label if sys.platform == "darwin" else offer.label.replace("&", "&&")  # One marks a shortcut.
        if offer is SEPARATOR:
            return pystray.Menu.SEPARATOR
        if offer.more:
            return pystray.MenuItem(text, pystray.Menu(*map(self._item, offer.more())))
        run, checked = offer.run, None if offer.ticked is None else lambda _: bool(offer.ticked)
        action = (lambda: self.chosen(run)) if run else None
        return pystray.MenuItem(text, action, checked, radio=offer.radio, default=offer.urgent, enabled=bool(run))


class NativeTray:
    def __init__(self, menu: TrayMenu, image: Image) -> None:
        self._menu, self._outline = menu, outline(menu.offers())
        self._icon = pystray.Icon("rollref", image, "rollref", menu.for_pystray())
        if sys.platform == "darwin":  # It shares Qt's loop, and AppKit must be called on the main thread.
            self._icon.run_detached(setup=lambda _: None)
            self._appear(self._icon)
        else:
            Thread(target=self._icon.run, args=[self._appear], daemon=True).start()

    def _appear(self, icon: pystray.Icon) -> None:
        icon.visible = True
        icon.icon = icon.icon  # pystray ignores an image that is set before then.

    def refresh(self, image: Image) -> None:
        if image is not self._icon.icon:
            self._icon.icon = image
        if (now := outline(self._menu.offers())) != self._outline:  # On Windows, a new menu closes the open one.
            self._outline, self._icon.menu = now, self._menu.for_pystray()

    def tell(self, text: str) -> None:
        if self._icon.HAS_NOTIFICATION:
            self._icon.notify(text[:250], "rollref")  # Windows has room for no more.

    def close(self) -> None:
        self._icon.stop()


class QtTray:
    def __init__(self, menu: TrayMenu, image: Image) -> None:
        self._menu, self._image = menu.for_qt(), image
        self._icon = QSystemTrayIcon(qt_icon(image))
        self._icon.setToolTip("rollref")
        self._icon.setContextMenu(self._menu)
        self._icon.activated.connect(self._clicked)
        self._icon.show()

    def refresh(self, image: Image) -> None:
        if image is not self._image:
            self._image = image
            self._icon.setIcon(qt_icon(image))

    def tell(self, text: str) -> None:
        self._icon.showMessage("rollref", text)

    def close(self) -> None:
        self._icon.hide()

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._menu.popup(QCursor.pos())


def show(menu: TrayMenu, image: Image) -> NativeTray | QtTray:
    return (NativeTray if pystray.Icon.HAS_MENU else QtTray)(menu, image)


def qt_icon(image: Image) -> QIcon:
    pixels = image.tobytes()
    return QIcon(QPixmap.fromImage(QImage(pixels, *image.size, QImage.Format.Format_RGBA8888).copy()))


def outline(offers: Iterable[Offer]) -> list[object]:
    """Gives something that stays equal for as long as a menu shows the same and does the same."""
    lines: list[object] = []
    for offer in offers:
        job = (offer.run.args, offer.run.keywords) if isinstance(offer.run, partial) else bool(offer.run)
        lines.append((offer.label, offer.ticked, job, outline(offer.more()) if offer.more else None))
    return lines
