"""These are the rows in which a host lists foes."""

from itertools import pairwise

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from companion.desktop.console.asking import number_box
from companion.desktop.console.encounters.fields import BoundWidgets, Part, Parts
from companion.desktop.console.encounters.line_up import counted
from companion.desktop.console.markers import MARKERS, marker_label
from companion.desktop.widgets import choice, having, row
from companion.store.encounters import MOST_OF_A_KIND, Foes


class FoesRow(Part):
    def __init__(self, foes: Foes) -> None:
        super().__init__("Remove them")
        self.count = having(number_box(1, highest=MOST_OF_A_KIND), suffix=" ×", accessibleName="How many")
        self.name = having(QLineEdit(), placeholderText="Their name", maxLength=50, minimumWidth=90)
        self.name.editingFinished.connect(self._take_count_from_name)
        self.hp = having(number_box(0, 0, "usual HP"), suffix=" HP", accessibleName="HP")
        self.marker = having(choice([]), accessibleName="Raid marker", currentIndexChanged=self.changed)
        for marker in ("", *MARKERS):
            self.marker.addItem(marker_label(marker), marker)
        self.marker.setCurrentIndex(max(0, self.marker.findData(foes.marker)))
        self.figures = having(QLineEdit(), placeholderText="figures")
        self.figures.setToolTip("Any other figures of their sheet, as in bonus=2")
        secret = having(
            QCheckBox("secret"), toolTip="The players are told only whether they are hurt, bloodied or down."
        )
        self._fields = BoundWidgets(
            self.changed, count=self.count, name=self.name, hp=self.hp, secret=secret, figures=self.figures
        )
        self._fields.display(foes)
        self.in_order = self.count, self.name, self.hp, secret, self.marker, self.figures, self.remove
        self.setLayout(row(*self.in_order, stretch=(0, 3, 0, 0, 0, 2), spacing=4, margins=0))

    def stated(self) -> Foes:
        return self._fields.applied_to(Foes(marker=self.marker.currentData()))

    def _take_count_from_name(self) -> None:
        if 1 <= (foes := counted(self.stated())).count <= MOST_OF_A_KIND:
            self._fields.display(foes)


class FoesRows(Parts[Foes, FoesRow]):
    def __init__(self) -> None:
        super().__init__(FoesRow)

    def stated(self) -> tuple[Foes, ...]:
        return tuple(each.stated() for each in self.rows)

    def add(self, shown: Foes) -> FoesRow:
        added = super().add(shown)
        for one, following in pairwise(field for each in self.rows for field in each.in_order):
            QWidget.setTabOrder(one, following)
        return added

    def add_empty(self) -> None:
        taken = sum(each.count for each in self.stated() if each.marker)
        self.add(Foes(marker=next(iter(list(MARKERS)[taken:]), ""))).name.setFocus()
