"""A form is made from the fields of any sheet or options. It gives text, which the referee reads and checks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import inspect
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QScrollArea, QTableWidget, QTableWidgetItem, QWidget

from companion.desktop.console.markers import MARKERS
from companion.desktop.widgets import Text, choice, column, having, holding, row
from companion.referee.features import HasMap
from companion.referee.figures import Figures, shape_of
from companion.referee.ruleset import Rules
from companion.referee.state.terms import Roster


class _Field(NamedTuple):
    widget: QWidget
    get: Callable[[], Any]
    put: Callable[[Any], object]


class FiguresForm(QScrollArea):
    changed = Signal()
    ACROSS = 3  # This many plain figures share a row.

    def __init__(self) -> None:
        super().__init__()
        having(self, widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.fields: dict[str, _Field] = {}

    def build(self, kind: type[Figures], offered: Mapping[str, Sequence[str]] | None = None) -> None:
        """Plain figures stand side by side. Lists and tables come after them, and have a whole row each."""
        grid, self.fields = QGridLayout(), {}
        offered, cell = {"marker": list(MARKERS), **(offered or {})}, 0
        for part in sorted(shape_of(kind).fields, key=lambda part: (_is_wide(part), part.name == "marker")):
            name, span = part.encode_name, self.ACROSS if _is_wide(part) else 1
            if _is_wide(part):
                cell += -cell % self.ACROSS
            line, place = divmod(cell, self.ACROSS)
            self.fields[name] = self._field(_bare(part.type), part.default, offered.get(name, ()))
            grid.addWidget(Text(_label(name), wrap=False), line, 2 * place)
            grid.addWidget(self.fields[name].widget, line, 2 * place + 1, 1, 2 * span - 1)
            cell += span
        for place in range(self.ACROSS):
            grid.setColumnStretch(2 * place + 1, 1)
        self.setWidget(holding(column(grid, None), margin=2))

    def stated(self) -> dict[str, Any]:
        return {name: value for name, field in self.fields.items() if (value := field.get())}

    def display(self, table: Mapping[str, Any]) -> None:
        with QSignalBlocker(self):
            for name, field in self.fields.items():
                field.put(table.get(name))
        self.changed.emit()

    def show_usual(self, figures: Mapping[str, int]) -> None:
        """Shows, in each empty box, the figure that then counts."""
        for name, figure in figures.items():
            if name in self.fields and isinstance(line := self.fields[name].widget, QLineEdit):
                line.setPlaceholderText(str(figure))

    def _field(self, shape: inspect.Type, default: object, offered: Sequence[str]) -> _Field:
        if isinstance(shape, inspect.DictType):
            table = having(_NamedTable(_bare(shape.value_type)), itemChanged=self.changed)
            return _Field(table, table.stated, table.display)
        if isinstance(shape, inspect.StructType):
            return self._several({part.encode_name: self._line(part.encode_name) for part in shape.fields})
        if isinstance(shape, inspect.BoolType):
            tick = having(QCheckBox(), toggled=self.changed)
            return _Field(tick, lambda: "on" if tick.isChecked() else "", lambda value: tick.setChecked(bool(value)))
        if offered or isinstance(shape, inspect.LiteralType):
            box = choice(["", *(offered or _options(shape))], editable=bool(offered))
            box.currentTextChanged.connect(self.changed)
            return _Field(box, box.currentText, lambda value: box.setCurrentText(_text(value)))
        if isinstance(shape, inspect.VarTupleType):
            return self._line(", ".join(_options(shape)) or "with commas between")
        return self._line(_text(default))

    def _line(self, hint: str) -> _Field:
        line = having(QLineEdit(), placeholderText=hint, textChanged=self.changed)
        return _Field(line, lambda: line.text().strip(), lambda value: line.setText(_text(value)))

    def _several(self, parts: dict[str, _Field]) -> _Field:
        return _Field(
            holding(row(*(part.widget for part in parts.values()))),
            lambda: {name: value for name, part in parts.items() if (value := part.get())},
            lambda table: [part.put((table or {}).get(name)) for name, part in parts.items()],
        )


class OptionsForm(FiguresForm):
    """This is the form for a fight's options. It takes no room under rules that have none."""

    ACROSS = 1

    def build_for(self, rules: Rules, roster: Roster) -> None:
        self.build(rules.OPTIONS, {"map": rules.map_names(roster.agreed)} if issubclass(rules, HasMap) else {})
        self.setVisible(bool(self.fields))


class _NamedTable(QTableWidget):
    """This holds spells, specials or weapons. There is always an empty row to type in."""

    def __init__(self, shape: inspect.Type) -> None:
        parts = shape.fields if isinstance(shape, inspect.StructType) else ()
        self._parts = [part.encode_name for part in parts]
        headings = ["name", *(self._parts or ["amount"])]
        super().__init__(1, len(headings))
        having(self, horizontalHeaderLabels=headings, tabKeyNavigation=False, minimumHeight=130)
        self.verticalHeader().hide()
        left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        having(self.horizontalHeader(), defaultSectionSize=74, stretchLastSection=True, defaultAlignment=left)
        self.setColumnWidth(0, 130)
        for place, part in enumerate(parts, 1):
            if heading := self.horizontalHeaderItem(place):
                heading.setToolTip(", ".join(_options(_bare(part.type))))
        self.itemChanged.connect(lambda item: self.setRowCount(max(self.rowCount(), item.row() + 2)))

    def stated(self) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for place in range(self.rowCount()):
            name, *cells = [c.text().strip() if (c := self.item(place, n)) else "" for n in range(self.columnCount())]
            if name or any(cells):
                figures = {part: cell for part, cell in zip(self._parts, cells, strict=False) if cell}
                table[name] = figures if self._parts else cells[0]
        return table

    def display(self, table: Mapping[str, Any] | None) -> None:
        self.setRowCount(0)
        self.setRowCount(len(table or ()) + 1)
        for place, (name, value) in enumerate((table or {}).items()):
            for number, cell in enumerate([name, *([value.get(part) for part in self._parts] or [value])]):
                self.setItem(place, number, QTableWidgetItem(_text(cell)))


def _is_wide(part: inspect.Field) -> bool:
    return isinstance(_bare(part.type), inspect.DictType | inspect.StructType | inspect.VarTupleType)


def _label(name: str) -> str:
    return name.upper() if name in ("hp", "mp", "exp") else name.replace("_", " ").capitalize()


def _bare(shape: inspect.Type) -> inspect.Type:
    return shape.types[0] if isinstance(shape, inspect.UnionType) else shape


def _options(shape: inspect.Type) -> list[str]:
    shape = shape.item_type if isinstance(shape, inspect.VarTupleType) else shape
    return sorted(map(str, shape.values)) if isinstance(shape, inspect.LiteralType) else []


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value) if isinstance(value, str | int | float) else ""
