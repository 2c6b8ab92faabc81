"""This bar shows the scene that is being played, with its notes, and has the one button that goes on."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from companion.desktop.console.encounters import steps
from companion.desktop.console.encounters.prepared import Prepared
from companion.desktop.link import Link
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.widgets import Text, button, menu_button, plain_label, plain_tip, restyle, row
from companion.store.encounters import Progress

LONGEST_LABEL = 60
LONGEST_NOTES = 300  # The rest is in the tool tip.


class SceneBar(QWidget):
    def __init__(self, link: Link, answered: Callable[[str], object]) -> None:
        """`answered` is given "" once a step has been taken, or the reason why it was not."""
        super().__init__()
        self._link, self._prepared, self._answered = link, Prepared.of(link), answered
        self._announced: tuple[str, str] | None = None
        self.title, self.notes = Text(bold=True, wrap=False), Text(muted=True)
        self.notes.setMaximumHeight(3 * self.fontMetrics().lineSpacing())
        self.next = button("", self.go_on)
        others = menu_button("Scene", self._offers)
        self.setLayout(row(self.title, self.notes, self.next, others, stretch=(0, 1), margins=(8, 4, 8, 0)))
        self.hide()
        self._prepared.changed.connect(self._draw)
        link.changed.connect(self._draw)
        link.changed.connect(lambda: self._prepared.take_if_called_for(self, answered))

    def go_on(self) -> None:
        if step := self._prepared.next_step():
            self._prepared.take(self, step, self._answered)

    def go_on_if_due(self) -> None:
        """A hotkey may be pressed once too often, so it never cuts a fight short."""
        step = self._prepared.next_step()
        if step and steps.is_due(step, self._prepared.fight_of(self._prepared.playing)):
            self.go_on()
        else:
            self._link.note("No round is open, and no step of a scene is due.")

    def _draw(self) -> None:
        scene, step = self._prepared.playing, self._prepared.next_step()
        self.setVisible(scene is not None and (step is not None or bool(scene.notes or self._prepared.narrated)))
        if scene is None:
            return
        listed, fight = self._prepared.scenes_of(scene.evening), self._prepared.fight_of(scene)
        self.title.setText(f"{listed.index(scene) + 1}/{len(listed)}  {scene.name}")
        self.notes.setText(" ".join(scene.notes.split())[:LONGEST_NOTES])
        self.notes.setToolTip(plain_tip(scene.notes))
        self.next.setVisible(step is not None)
        if step is None:
            return
        label, is_due = step.label if step.scene is scene else step.scene.name, steps.is_due(step, fight)
        if step.twist and step.twist.boss and not is_due:
            label += f" at {step.twist.at_hp} HP"
        self.next.setText(f"Ne&xt: {plain_label(label[:LONGEST_LABEL])}")
        restyle(self.next, "look", "primary" if is_due else "")
        if step.twist and is_due and fight and self._announced != (fight.id, step.key):
            self._announced = fight.id, step.key
            key = self._link.snapshot.settings.go_on_key or "Next"
            self._link.note(f"It is time: {label}. Press {key}.")  # The host may be looking at the game.

    def _offers(self) -> Iterator[Offer]:
        prepared, lines = self._prepared, self._prepared.narrated
        for number, line in enumerate(lines[:20]):
            yield Offer(f"Copy line {number + 1}: {line[:40]}…", partial(self._link.copy_wanted.emit, lines[number:]))
        yield SEPARATOR
        if step := prepared.next_step():
            yield Offer(f"Skip this: {step.label}", partial(prepared.skip, step))
        for scene in prepared.scenes_of(prepared.playing.evening) if prepared.playing else ():
            yield Offer(f"Play {scene.name}", partial(prepared.start, self, scene, self._answered))
        yield SEPARATOR
        yield Offer("Put the evening away", partial(prepared.save, Progress()))
