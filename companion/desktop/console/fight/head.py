"""The head of a round's sheet is its call. A change to any part of it has the round ruled again."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from companion.desktop.console.fight import rounds, suggestions
from companion.desktop.console.fight.fighter_offers import as_label
from companion.desktop.console.fight.rolls import NARROW
from companion.desktop.console.page import Page
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.widgets import Text, button, having, holding, menu_button, plain_label, row
from companion.referee import figures
from companion.referee.declarations import Call, form_of
from companion.referee.features import PLAYERS
from companion.referee.output.views import FightView, RoundView, TableView
from companion.referee.state import actions

EVERY_ROLL = -1  # This stands for the plain list of the table's rolls, where a round's serial would.


class _Figure(QSpinBox):
    """What is typed after a click takes the old figure's place. It has no arrows, since each step would be an edit."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setRange(-figures.LARGEST, figures.LARGEST)
        having(
            self, specialValueText="–", buttonSymbols=self.ButtonSymbols.NoButtons, fixedWidth=44, accessibleName=name
        )

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Kind(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel that was meant for the list below must not change the call."""
        event.ignore()


class Head(QWidget):
    turned = Signal()  # The host has chosen another round.

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._fight: FightView | None = None
        self._round: RoundView | None = None
        self._latest: tuple[str, int] | None = None
        self._serial = 0
        self._place = (0, 0, 0, 0)  # The call is at this row and column, and spans so many of each.
        self._drawn: Call | None = None
        self._draft = Call("")  # This is what a blank head has been given so far.
        self._waiting_since: tuple[float, int] | None = None
        self.rounds = having(QComboBox(), accessibleName="Round", fixedWidth=116, maxVisibleItems=20)
        self.kind = having(_Kind(), accessibleName="Kind of roll", placeholderText="Call…", fixedWidth=84)
        self.skill = having(QLineEdit(), placeholderText="skill", accessibleName="Skill", maxLength=30, maximumWidth=96)
        self.figures: dict[str, QSpinBox] = {}
        self._labelled: dict[str, QWidget] = {}
        self._figures = row()
        self.who = menu_button("", self._whom_to_call, "Choose who is called")
        self.take_all = button("", self._take_all, "Press every lit button in this round", look="primary")
        self.each = menu_button("", self._rolls_each, "Choose how many rolls each of them makes")
        self._call = holding(row(self.kind, self.each, self.skill, self._figures, self.who, None))
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 2, 0, 0)
        self._grid.addWidget(self.rounds, 0, 0)
        self._grid.addWidget(self.take_all, 0, 2)
        self._grid.setColumnStretch(1, 1)
        self.rounds.activated.connect(self._turn)
        self.kind.activated.connect(lambda _: self._choose_kind(self.kind.currentData()))
        self.skill.editingFinished.connect(lambda: self._edit(skill=self.skill.text().strip().lower()))

    def draw(self, table: TableView, fight: FightView | None) -> rounds.RoundSheet | None:
        """Returns the sheet that the head is on. It stays on an earlier round only until the next one begins."""
        self._fight = fight = fight if fight and fight.calls else None
        self.setVisible(fight is not None)
        if fight is None:
            return None
        labels = {each.serial: _label(place, each) for place, each in enumerate(fight.rounds, 1)}
        labels |= {EVERY_ROLL: "Every roll"} if fight.over else {0: "Next call", EVERY_ROLL: "Every roll"}
        latest = fight.id, rounds.latest_serial(table, fight)
        if (latest != self._latest and self._serial != EVERY_ROLL) or self._serial not in labels:
            self._serial = latest[1] if latest[1] in labels else EVERY_ROLL
        self._draft = self._draft if latest[1] == 0 or latest == self._latest else Call("")
        if latest[1] == 0 and latest != self._latest and fight.offered_call:
            self._draft = Call("", fight.offered_call.call.figures)
        self._latest = latest
        _fill(self.rounds, labels, self._serial)
        was = self._round
        sheet = None if self._serial == EVERY_ROLL else rounds.sheet_of(table, fight, self._serial)
        self._round = sheet.round if sheet else None
        if (was and was.serial) != (self._round and self._round.serial):
            self._drawn = None
        waiting = sheet.rows if sheet and not sheet.round else []
        self._waiting_since = min(((each.at, each.line) for each in waiting if each.seat is not None), default=None)
        having(self._call, visible=sheet is not None, enabled=not fight.sealed)
        self._draw_call(fight, self.call)
        count = len(suggestions.to_take(table, fight, sheet)) if sheet else 0
        having(self.take_all, visible=count > 0, text=f"Ta&ke all ({count})")
        return sheet

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window, the call has a line of its own."""
        if (place := (1, 0, 1, 3) if self.width() < NARROW else (0, 1, 1, 1)) != self._place:
            self._place = place
            self._grid.removeWidget(self._call)
            self._grid.addWidget(self._call, *place)

    @property
    def call(self) -> Call:
        return self._round.call if self._round else self._draft

    def next_call(self, fight: FightView, name: str, npc: str) -> actions.MakeCall:
        """If the head is blank, the call has its figures, and counts the rolls that wait under it."""
        call = self._draft if self._serial == 0 else Call("")
        then = "" if call.then == name else call.then
        given = {
            figure: value
            for figure, value in call.figures.items()
            if figure in form_of(fight.calls, name, then).figures
        }
        who = tuple(each.name for each in fight.fighters if each.seat in call.who)
        return actions.MakeCall(
            name=name,
            fight=fight.id,
            figures=given,
            npc=npc,
            skill=call.skill,
            who=who,
            times=call.times,
            then=then,
            since=self._waiting_since,
        )

    def make_call(self, name: str, npc: str = "") -> None:
        if self._fight:
            self._page.do(self.next_call(self._fight, name, npc))

    def _draw_call(self, fight: FightView, call: Call) -> None:
        """What the host is typing is left alone until the call itself changes."""
        forms = [form_of(fight.calls, call.name, call.then)] if call.name in fight.calls else list(fight.calls.values())
        _fill(self.kind, {name: as_label(name) for name in fight.calls}, call.name)
        wanted = dict.fromkeys(figure for form in forms for figure in form.figures)
        usual = dict(zip(forms[0].figures, forms[0].usual, strict=False)) if self._round else {}
        for figure in wanted:
            if figure not in self.figures:
                self._add_figure(figure)
        for figure, labelled in self._labelled.items():
            labelled.setVisible(figure in wanted)
        self.skill.setVisible(bool(call.skill) or any(form.names_skill for form in forms))
        if (shown := replace(call, figures=usual | call.figures)) != self._drawn:
            self._drawn = shown
            self.skill.setText(call.skill)
            for figure, box in self.figures.items():
                box.setValue(shown.figures.get(figure, box.minimum()))
        self.each.setText(f"+ {plain_label(as_label(call.then))} ▾" if call.then else f"×{call.times} ▾")
        called = [each.name for each in fight.fighters if each.seat in call.who]
        who = "Everyone" if not called else called[0][:12] if len(called) == 1 else f"{len(called)} players"
        self.who.setText(f"{plain_label(who)} ▾")

    def _add_figure(self, figure: str) -> None:
        name = figure.upper() if len(figure) < 3 else as_label(figure)
        box = self.figures[figure] = _Figure(name)
        box.editingFinished.connect(partial(self._edit_figure, figure))
        self._labelled[figure] = holding(row(Text(name, muted=True, wrap=False), box))
        self._figures.addWidget(self._labelled[figure])
        self._drawn = None

    def _edit_figure(self, figure: str) -> None:
        box = self.figures[figure]
        if self._drawn and box.value() != self._drawn.figures.get(figure, box.minimum()):
            self._edit(figures=self.call.figures | {figure: box.value()})

    def _choose_kind(self, name: str) -> None:
        if self._round:
            self._edit(name=name, then="" if name == self.call.then else self.call.then)
        else:
            self.make_call(name)

    def _edit(self, **changes: object) -> None:
        def answered(refusal: str) -> None:
            self._page.refused(refusal)
            if refusal:
                self._drawn = None
                self.turned.emit()

        call = replace(self.call, **changes)
        if self._fight is None or call == self.call:
            return
        if self._round:
            self._round = replace(self._round, call=call)
            change = actions.ChangeCall(fight=self._fight.id, serial=self._round.serial, call=call)
            self._page.link.do(change, answered)
        else:
            self._draft = call
            self.turned.emit()

    def _rolls_each(self) -> Iterator[Offer]:
        call = self.call
        for times, label in enumerate(("One roll each", "Two rolls each", "Three rolls each"), 1):
            yield Offer(label, partial(self._edit, times=times, then=""), ticked=(call.times, call.then) == (times, ""))
        yield SEPARATOR
        for name in self._fight.calls if self._fight else ():
            if name != call.name:
                label = f"And then {as_label(name).lower()}"
                yield Offer(label, partial(self._edit, times=1, then=name), ticked=call.then == name)

    def _whom_to_call(self) -> Iterator[Offer]:
        """A name that is chosen while everyone is called is then the only one."""
        called = set(self.call.who)
        yield Offer("Everyone", partial(self._edit, who=()), ticked=not called)
        yield SEPARATOR
        for each in self._fight.fighters if self._fight else ():
            if each.side == PLAYERS or not each.npc:
                who = tuple(sorted(called ^ {each.seat}))
                yield Offer(each.name, partial(self._edit, who=who), ticked=each.seat in called)

    def _turn(self) -> None:
        self._serial = self.rounds.currentData()
        self.turned.emit()

    def _take_all(self) -> None:
        if self._fight and self._round:
            job = partial(suggestions.take_all, self._fight.id, self._round.serial)
            self._page.link.ask(job, self._page.refused)


def _label(number: int, shown: RoundView) -> str:
    return f"{number}. {as_label(shown.call.skill or shown.call.name)}"


def _fill(box: QComboBox, labels: dict[int, str] | dict[str, str], chosen: int | str) -> None:
    """A list that is open is not disturbed unless it has changed."""
    if [(box.itemData(place), box.itemText(place)) for place in range(box.count())] != list(labels.items()):
        box.clear()
        for value, label in labels.items():
            box.addItem(label, value)
    if box.currentIndex() != (place := box.findData(chosen)):
        box.setCurrentIndex(place)
