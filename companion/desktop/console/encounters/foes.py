"""These are the rows in which a host lists foes."""

from collections.abc import Iterable
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from companion.desktop.console.asking import number_box
from companion.desktop.console.encounters.line_up import counted
from companion.desktop.console.markers import MARKERS, marker_label
from companion.desktop.widgets import button, choice, column, having, row
from companion.store.encounters import MOST_OF_A_KIND, MOST_ROWS, Foes


class FoesRow(QWidget):
    def __init__(self, rows: "FoesRows", foes: Foes) -> None:
        super().__init__()
        self.count = having(
            number_box(1, foes.count, highest=MOST_OF_A_KIND),
            suffix=" \N{MULTIPLICATION SIGN}",
            accessibleName="How many",
        )
        self.name = having(QLineEdit(foes.name), placeholderText="Their name", maxLength=50, minimumWidth=90)
        self.hp = having(number_box(0, foes.hp, "usual HP"), suffix=" HP", accessibleName="HP")
        self.marker = having(choice([]), accessibleName="Raid marker")
        for marker in ("", *MARKERS):
            self.marker.addItem(marker_label(marker), marker)
        self.marker.setCurrentIndex(max(0, self.marker.findData(foes.marker)))
        self.figures = having(QLineEdit(foes.figures), placeholderText="figures")
        self.figures.setToolTip("Any other figures of their sheet, as in bonus=2")
        self.secret = having(QCheckBox("secret"), checked=foes.secret)
        self.secret.setToolTip("The players are told only whether they are hurt, bloodied or down.")
        remove = having(button("✕", lambda: rows.remove(self), "Remove them", "quiet"), fixedWidth=32)
        self.fields: list[QWidget] = [self.count, self.name, self.hp, self.secret, self.marker, self.figures, remove]
        self.setLayout(layout := row(*self.fields))
        having(layout, spacing=4).setContentsMargins(0, 0, 0, 0)
        layout.setStretch(1, 3)
        layout.setStretch(5, 2)
        for signal in (
            self.count.valueChanged,
            self.hp.valueChanged,
            self.secret.toggled,
            self.marker.currentIndexChanged,
        ):
            signal.connect(rows.changed)
        for line in (self.name, self.figures):
            line.textChanged.connect(rows.changed)
        self.name.editingFinished.connect(self._take_count_from_name)

    def _take_count_from_name(self) -> None:
        foes = counted(self.stated())
        if 1 <= foes.count <= MOST_OF_A_KIND:
            self.name.setText(foes.name)
            self.count.setValue(foes.count)

    def stated(self) -> Foes:
        return Foes(
            name=self.name.text().strip(),
            count=self.count.value(),
            hp=self.hp.value(),
            marker=self.marker.currentData(),
            figures=self.figures.text().strip(),
            secret=self.secret.isChecked(),
        )


class FoesRows(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[FoesRow] = []
        self._layout = having(column(), spacing=4)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._layout)

    def display(self, listed: Iterable[Foes]) -> None:
        while self.rows:
            self.remove(self.rows[-1])
        for foes in listed:
            self._add(foes)

    def stated(self) -> tuple[Foes, ...]:
        return tuple(each.stated() for each in self.rows)

    def add_empty(self) -> None:
        if len(self.rows) < MOST_ROWS:
            taken = sum(each.count.value() for each in self.rows if each.marker.currentData())
            self._add(Foes(marker=next(iter(list(MARKERS)[taken:]), "")))
            self.rows[-1].name.setFocus()

    def remove(self, removed: FoesRow) -> None:
        self.rows.remove(removed)
        removed.hide()
        removed.deleteLater()
        self.changed.emit()

    def _add(self, foes: Foes) -> None:
        self.rows.append(added := FoesRow(self, foes))
        self._layout.addWidget(added)
        for one, following in pairwise(field for each in self.rows for field in each.fields):
            QWidget.setTabOrder(one, following)
