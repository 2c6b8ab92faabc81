"""Shows a pystray menu in the tray: through pystray where it can, and through Qt where it has no menus."""

import sys
from collections.abc import Iterable
from functools import partial
from threading import Thread
from typing import Any

import pystray
from PIL.Image import Image
from PIL.ImageQt import ImageQt
from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QCursor, QIcon, QPixmap
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QSystemTrayIcon, QVBoxLayout, QWidget


class NativeTray:
    def __init__(self, menu: pystray.Menu, image: Image) -> None:
        self._icon = pystray.Icon("rollref", image, "rollref", menu)
        if sys.platform == "darwin":  # shares Qt's loop, on the main thread
            self._icon.run_detached()
        else:
            Thread(target=self._icon.run, daemon=True).start()

    def refresh(self, image: Image) -> None:
        if image is not self._icon.icon:
            self._icon.icon = image
        self._icon.update_menu()

    def show_itself(self) -> None:
        self._icon.visible = True

    def close(self) -> None:
        self._icon.stop()


class QtTray:
    def __init__(self, menu: pystray.Menu, image: Image) -> None:
        self._menu = QMenu()
        self._menu.aboutToShow.connect(lambda: _fill(self._menu, menu))
        _fill(self._menu, menu)
        self._icon = QSystemTrayIcon()
        self._icon.setToolTip("rollref")
        self._icon.setContextMenu(self._menu)
        self._icon.activated.connect(self._clicked)
        self._image: Image | None = None
        self.refresh(image)
        self._icon.show()
        self._window = None if QSystemTrayIcon.isSystemTrayAvailable() else _stand_in(self._menu)

    def refresh(self, image: Image) -> None:
        if image is not self._image:
            self._image = image
            self._icon.setIcon(QIcon(QPixmap.fromImage(ImageQt(image).copy())))

    def show_itself(self) -> None:
        if self._window:
            self._window.showNormal()
            self._window.raise_()

    def close(self) -> None:
        self._icon.hide()

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._menu.popup(QCursor.pos())


def show(menu: pystray.Menu, image: Image) -> NativeTray | QtTray:
    return (NativeTray if pystray.Icon.HAS_MENU else QtTray)(menu, image)


def _fill(target: QMenu, items: Iterable[Any]) -> None:
    for old in target.children():
        if isinstance(old, QMenu | QActionGroup):
            old.deleteLater()
    target.clear()
    radios = QActionGroup(target)
    for item in items:
        if item is pystray.Menu.SEPARATOR:
            target.addSeparator()
        elif item.submenu:
            _fill(target.addMenu(item.text), item.submenu)
        else:
            action = target.addAction(item.text, partial(item, None))
            action.setEnabled(item.enabled)
            action.setCheckable(item.checked is not None)
            action.setChecked(bool(item.checked))
            if item.radio:
                radios.addAction(action)


def _stand_in(menu: QMenu) -> QWidget:
    """With no tray, the menu needs some other home."""
    window = QWidget()
    window.setWindowTitle("rollref")
    button = QPushButton("Menu")
    button.setMenu(menu)
    layout = QVBoxLayout(window)
    layout.addWidget(QLabel("This desktop has no tray, so rollref's menu is here."))
    layout.addWidget(button)
    window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    window.show()
    return window
