"""An offer is something that the user can choose. It is shown as a line of a menu, or as a button on a row."""

import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

Job = Callable[[], object]


class Offer(NamedTuple):
    """It either runs something, or opens more offers. With neither, it is greyed out, as a heading is."""

    label: str
    run: Job | None = None
    more: Callable[[], Iterable["Offer"]] | None = None
    ticked: bool | None = None
    tip: str = ""
    urgent: bool = False  # It stands out.
    repeats: bool = False  # Each of several quick clicks counts.
    radio: bool = False  # Of such offers in one menu, only one is ticked.


SEPARATOR = Offer("")


def fill_menu(menu: QMenu, offers: Iterable[Offer], chosen: Callable[[Job], object] = operator.call) -> None:
    """Replaces the lines of a menu. `chosen` is given the job of the line that the user chooses."""
    for old in menu.children():
        if isinstance(old, QMenu | QActionGroup):
            old.deleteLater()
    menu.clear()
    radios = QActionGroup(menu)
    for offer in offers:
        label = offer.label.replace("&", "&&").replace("\t", " ")  # Qt would take these for shortcuts.
        if offer is SEPARATOR:
            menu.addSeparator()
        elif offer.more:
            fill_menu(menu.addMenu(label), offer.more(), chosen)
        else:
            line = menu.addAction(label)
            line.setEnabled(offer.run is not None)
            line.setCheckable(offer.ticked is not None)
            line.setChecked(bool(offer.ticked))
            line.triggered.connect(lambda _=False, run=offer.run: chosen(run))
            if offer.radio:
                radios.addAction(line)


def pop_up(offers: Iterable[Offer], parent: QWidget, place: QPoint) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill_menu(menu, offers)
    menu.popup(place)
