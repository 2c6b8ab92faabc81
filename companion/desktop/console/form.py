"""A form for any ruleset's sheet or options, made from its fields. It gives text: the referee reads and checks it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import inspect
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QScrollArea, QTableWidget, QTableWidgetItem, QWidget

from companion.desktop.widgets import choice, having, holding, row
from companion.referee.figures import Figures, shape_of


class _Field(NamedTuple):
    widget: QWidget
    get: Callable[[], Any]
    put: Callable[[Any], object]


class Form(QScrollArea):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        having(self, widgetResizable=True)
        self.fields: dict[str, _Field] = {}

    def build(self, kind: type[Figures], offered: Mapping[str, Sequence[str]] | None = None) -> None:
        layout, self.fields = QFormLayout(), {}
        for part in sorted(shape_of(kind).fields, key=lambda part: isinstance(part.type, inspect.DictType)):
            name = part.encode_name
            self.fields[name] = self._field(_bare(part.type), part.default, (offered or {}).get(name, ()))
            layout.addRow(name.replace("_", " "), self.fields[name].widget)
        self.setWidget(holding(layout, margin=8))

    def stated(self) -> dict[str, Any]:
        return {name: value for name, field in self.fields.items() if (value := field.get())}

    def display(self, table: Mapping[str, Any]) -> None:
        self.blockSignals(True)
        for name, field in self.fields.items():
            field.put(table.get(name))
        self.blockSignals(False)
        self.changed.emit()

    def _field(self, shape: inspect.Type, default: object, offered: Sequence[str]) -> _Field:
        if isinstance(shape, inspect.DictType):
            table = _NamedTable(_bare(shape.value_type))
            table.itemChanged.connect(self.changed)
            return _Field(table, table.stated, table.display)
        if isinstance(shape, inspect.StructType):
            return self._several({part.encode_name: self._line(part.encode_name) for part in shape.fields})
        if isinstance(shape, inspect.BoolType):
            tick = QCheckBox()
            tick.toggled.connect(self.changed)
            return _Field(tick, lambda: "on" * tick.isChecked(), lambda value: tick.setChecked(bool(value)))
        if options := offered or _options(shape) * isinstance(shape, inspect.LiteralType):
            box = choice(["", *options])
            box.currentTextChanged.connect(self.changed)
            return _Field(box, box.currentText, lambda value: box.setCurrentText(_text(value)))
        return self._line("with commas between" if isinstance(shape, inspect.VarTupleType) else _text(default))

    def _line(self, hint: str) -> _Field:
        line = having(QLineEdit(), placeholderText=hint)
        line.textChanged.connect(self.changed)
        return _Field(line, lambda: line.text().strip(), lambda value: line.setText(_text(value)))

    def _several(self, parts: dict[str, _Field]) -> _Field:
        return _Field(
            holding(row(*(part.widget for part in parts.values()))),
            lambda: {name: value for name, part in parts.items() if (value := part.get())},
            lambda table: [part.put((table or {}).get(name)) for name, part in parts.items()],
        )


class _NamedTable(QTableWidget):
    """Spells, specials or weapons. There is always an empty row to type in."""

    def __init__(self, shape: inspect.Type) -> None:
        parts = shape.fields if isinstance(shape, inspect.StructType) else ()
        self._parts = [part.encode_name for part in parts]
        headings = ["name", *(self._parts or ["amount"])]
        super().__init__(1, len(headings))
        self.setHorizontalHeaderLabels(headings)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultSectionSize(74)
        self.horizontalHeader().setStretchLastSection(True)
        self.setColumnWidth(0, 130)
        self.setMinimumHeight(130)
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


def _bare(shape: inspect.Type) -> inspect.Type:
    return shape.types[0] if isinstance(shape, inspect.UnionType) else shape


def _options(shape: inspect.Type) -> list[str]:
    shape = shape.item_type if isinstance(shape, inspect.VarTupleType) else shape
    return sorted(map(str, shape.values)) if isinstance(shape, inspect.LiteralType) else []


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(value)
    return str(value) if isinstance(value, str | int | float) else ""
