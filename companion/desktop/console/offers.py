"""These show offers in a menu that pops up."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from companion.desktop.offers import SEPARATOR as SEPARATOR
from companion.desktop.offers import Offer as Offer
from companion.desktop.offers import fill_menu
from companion.desktop.widgets import Look, button


def pop_up(offers: Iterable[Offer], parent: QWidget, place: QPoint) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill_menu(menu, offers)
    menu.popup(place)


def menu_button(text: str, offers: Callable[[], Iterable[Offer]], tip: str = "", look: Look = "") -> QPushButton:
    """Makes a button whose menu is worked out each time that it opens."""

    def open_menu() -> None:
        pop_up(offers(), made, made.mapToGlobal(made.rect().bottomLeft()))

    made = button(f"{text} ▾", open_menu, tip, look)
    return made
