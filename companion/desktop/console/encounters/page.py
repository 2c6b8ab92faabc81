"""This lays out the page: an evening's scenes, the chosen one, and its party."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from companion.desktop import choosers
from companion.desktop.background import in_background
from companion.desktop.console.asking import if_sure
from companion.desktop.console.encounters import steps
from companion.desktop.console.encounters.editor import SceneEditor
from companion.desktop.console.encounters.line_up import ruleset_of
from companion.desktop.console.encounters.party import PartyPanel, ask_name
from companion.desktop.console.encounters.prepared import Prepared, new_id
from companion.desktop.console.odds import OddsDialog
from companion.desktop.console.page import Page
from companion.desktop.link import Link
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.widgets import (
    Line,
    MessageLine,
    Rows,
    button,
    column,
    having,
    holding,
    menu_button,
    row,
    scrolling,
)
from companion.engine.news import Snapshot
from companion.referee.state.actions import StartFight
from companion.store import evening_file
from companion.store.encounters import FIRST_EVENING, Foes, Party, Scene
from parsers.errors import BadInput

_NO_SCENE = Scene(name="", rules="")
_FILES = "A prepared evening (*.toml)"


class ScenesPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._prepared = Prepared.of(link)
        self._shown = _NO_SCENE  # A new one is saved once something in it has been changed.
        self._fight: StartFight | None = None  # This would start its fight.
        self.evening, self.saved = Line(bold=True), Rows("Scenes")
        self.editor, self.verdict, self.party = SceneEditor(link), MessageLine(), PartyPanel(self, self._prepared)
        self._start = button("&Start", self._start_it, "Play the evening from this scene", "primary")
        self._odds = button("&Odds…", self._show_odds, "Play its first fight ten thousand times")
        self._delete = button("Delete…", self._delete_it, look="danger")
        moves = [
            having(button(arrow, partial(self._move, by), tip), accessibleName=tip, fixedWidth=34)
            for arrow, by, tip in (("↑", -1, "Play it earlier"), ("↓", 1, "Play it later"))
        ]
        listing = column(
            row(self.evening, menu_button("&Evening", self._evenings, look="quiet")),
            self.saved,
            row(button("&New", lambda: self._begin(self._blank(self._shown.evening))), button("&Copy", self._copy)),
            row(*moves, self._delete),
        )
        editing = column(scrolling(self.editor), row(self.verdict, self._odds, self._start))
        self.setLayout(row(holding(listing), editing, self.party, stretch=(4, 11, 5), spacing=10))
        self.saved.itemSelectionChanged.connect(self._show_chosen)
        self.editor.edited.connect(self._save)
        self.party.swapped.connect(self._swap_party)
        self._prepared.changed.connect(self.redraw)

    def draw(self, snapshot: Snapshot) -> None:
        saved = self._prepared.scenes
        if self._shown is _NO_SCENE or (saved and self._shown.id not in saved):
            likeliest = filter(None, [*self._scenes, self._prepared.playing, *saved.values()])
            self._display(next(likeliest, None) or self._blank(FIRST_EVENING))
        self._shown = saved.get(self._shown.id, self._shown)
        self.evening.setText(self._shown.evening)
        self.saved.fill((each.id, [each.name]) for each in self._scenes)
        if self._shown.id in saved and self.saved.chosen() != [self._shown.id]:
            self.saved.choose(self._shown.id)
        self.party.draw(self._prepared.party_of(self._shown), self._shown.rules)
        self._start.setEnabled(self._check(self._shown))
        self._odds.setEnabled(self._fight is not None)
        self._delete.setEnabled(self._shown.id in saved)

    def export_to(self, file: Path) -> None:
        said = f"Saved {file.name}. It holds your notes, so send it only to another host."
        writing = partial(evening_file.write, file, self._scenes)
        in_background(self, writing, lambda _: self.told.emit(said, "good"), self.refused)

    def import_from(self, file: Path) -> None:
        in_background(self, partial(evening_file.read, file), self._take_imported, self.refused)

    @property
    def _scenes(self) -> list[Scene]:
        return [] if self._shown is _NO_SCENE else self._prepared.scenes_of(self._shown.evening)

    # These change the list of scenes.

    def _blank(self, evening: str) -> Scene:
        """A new scene has the rules and the party of the one in view."""
        like = self._shown
        return Scene(
            id=new_id(),
            name=f"Scene {len(self._prepared.scenes_of(evening)) + 1}",
            evening=evening,
            foes=(Foes(marker="skull"),),
            rules=like.rules or self.link.snapshot.terms.rules or steps.RULES_FOR_CHECKS,
            party=like.party,
            roller=like.roller,
            carries_over=like.carries_over,
        )

    def _display(self, scene: Scene) -> None:
        self._shown = scene
        self.editor.display(scene)

    def _show(self, scene: Scene) -> None:
        self._display(scene)
        self.redraw()

    def _show_chosen(self) -> None:
        if (chosen := self.saved.chosen_key) not in ("", self._shown.id):
            self._show(self._prepared.scenes[chosen])

    def _copy(self) -> None:
        self._begin(replace(self._shown, id=new_id(), name=f"{self._shown.name} again"))

    def _begin(self, scene: Scene) -> None:
        last = max((each.place for each in self._prepared.scenes_of(scene.evening)), default=-1)
        self._display(replace(scene, place=last + 1))
        self._save()
        self.editor.name.setFocus()
        self.editor.name.selectAll()

    def _save(self) -> None:
        self._shown = self.editor.applied_to(self._shown)
        self._prepared.save(self._shown)

    def _move(self, by: int) -> None:
        if self._shown in (scenes := self._scenes):
            place = scenes.index(self._shown)
            scenes.insert(max(0, place + by), scenes.pop(place))
            self._prepared.save(*(replace(scene, place=place) for place, scene in enumerate(scenes)))

    def _swap_party(self, party: Party) -> None:
        """One party plays the whole evening."""
        self._save()
        self._prepared.save(*(replace(scene, party=party.id) for scene in self._scenes))

    def _delete_it(self) -> None:
        if_sure(self, f"Delete {self._shown.name}?", partial(self._remove, self._shown))

    def _remove(self, *scenes: Scene) -> None:
        if len(scenes) == len(self._prepared.scenes):
            self._shown = _NO_SCENE
        self._prepared.remove(*scenes)

    # These are about the whole evening.

    def _evenings(self) -> Iterator[Offer]:
        scenes = self._scenes
        for evening in self._prepared.evenings():
            first = self._prepared.scenes_of(evening)[0]
            yield Offer(evening, partial(self._show, first), ticked=first in scenes)
        yield SEPARATOR
        yield Offer("A new evening…", self._add_evening)
        yield Offer("Import an evening…", self._ask_what_to_import)
        if scenes:
            yield Offer("Export it for another host…", self._ask_where_to_export)
            yield Offer("Rename it…", self._rename)
            question = f"Delete {scenes[0].evening}, with all its scenes?"
            yield Offer("Delete it…", partial(if_sure, self, question, partial(self._remove, *scenes)))

    def _unused(self, name: str) -> str:
        """Numbers a name that another evening has, so that two evenings are never mixed."""
        taken = self._prepared.evenings()
        names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
        return next(each for each in names if each not in taken)

    def _add_evening(self) -> None:
        if name := ask_name(self, "The evening's name", ""):
            self._begin(self._blank(self._unused(name)))

    def _rename(self) -> None:
        scenes = self._scenes
        if (name := ask_name(self, "The evening's name", scenes[0].evening)) and name != scenes[0].evening:
            name = self._unused(name)
            self._prepared.save(*(replace(scene, evening=name) for scene in scenes))

    def _ask_where_to_export(self) -> None:
        if file := choosers.to_save("Export this evening", "evening.toml", _FILES):
            self.export_to(file)

    def _ask_what_to_import(self) -> None:
        if file := choosers.to_open("Import an evening", kinds=f"{_FILES};;Any file (*)"):
            self.import_from(file)

    def _take_imported(self, scenes: list[Scene]) -> None:
        evening, party = self._unused(scenes[0].evening), self._prepared.party_of(self._shown).id
        scenes = [replace(scene, id=new_id(), evening=evening, party=party) for scene in scenes]
        self._prepared.save(*scenes)
        self._show(scenes[0])
        if missing := sorted({scene.rules for scene in scenes if scene.rules not in self.link.snapshot.terms.rulesets}):
            self.told.emit(f"Imported {evening}. Ask its host for these rules: {', '.join(missing)}.", "wait")
        else:
            self.told.emit(f"Imported {evening}.", "good")

    # These try the scene.

    def _check(self, scene: Scene) -> bool:
        """Says whether the scene can be played, and tells the host why not."""
        party, terms, self._fight = self._prepared.party_of(scene), self.link.snapshot.terms, None
        keys = [step.key for step in steps.steps_of(scene)]
        if not keys:
            self.verdict.tell("Write some narration, ask for a check, or name a foe.", "wait")
            return False
        if keys != [steps.NARRATION] and not party.members:
            self.verdict.tell("Tick the players on the right.", "wait")
            return False
        try:
            ruleset_of(scene, terms)
            if steps.FIGHT in keys or scene.twists:
                self._fight = steps.start_of(scene, party, terms)
        except BadInput as error:
            self.verdict.tell(str(error))
            return False
        sides = " against ".join(str(len(side)) for side in self._fight.sides) if self._fight else ""
        self.verdict.tell(f"Saved: {sides}." if sides else "Saved.", "good")
        return True

    def _start_it(self) -> None:
        def started(refusal: str) -> None:
            self.refused(refusal)
            if not refusal:
                self.page_wanted.emit("Fight")

        self._prepared.start(self, self._shown, started)

    def _show_odds(self) -> None:
        if self._fight:
            OddsDialog(self, self.link, self._fight)
