"""This holds the host's scenes and parties for the pages that show them, and saves each change at once."""

from collections.abc import Callable, Mapping
from functools import partial
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from companion.desktop.console.asking import if_sure
from companion.desktop.console.encounters import steps
from companion.desktop.console.encounters.steps import SceneStep
from companion.desktop.console.fight.fights import title_of
from companion.desktop.link import Link
from companion.engine.news import News
from companion.engine.session import Session
from companion.referee.names import key
from companion.referee.output.notices import Paste
from companion.referee.output.views import FightView
from companion.referee.state.actions import Action, End, InFight, MakeCall, SetMoreToCome
from companion.store import encounters
from companion.store.encounters import Document, Party, Progress, Scene, Stored
from parsers.errors import BadInput

FIRST_PARTY = Party(id="first", name="The party")
Answer = Callable[[str], object]  # It is given "", or the reason why a step could not be taken.


class Prepared(QObject):
    changed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._link = link
        self.scenes: dict[str, Scene] = {}
        self.parties = {FIRST_PARTY.id: FIRST_PARTY}
        self.progress = Progress()
        self.narrated: tuple[str, ...] = ()  # These are the lines of the latest narration.
        self._said: tuple[str, ...] = ()  # The referee has said this of the step, and it follows the narration.
        self._is_busy = False  # A step is on its way, so a second click must not take it again.
        self._present: dict[str, dict[str, bool]] = {}  # This says who took part in each fight, when last seen.
        self._with_more_to_come = ""  # The referee has been told that this fight goes on after its last foe.
        self._called_ahead: MakeCall | None = None  # This call was the last to take a step.
        self.read()
        self.changed.connect(self._tell_of_more_to_come)
        link.changed.connect(self._tell_of_more_to_come)
        link.heard.connect(self._hear)
        link.changed.connect(self._follow_the_fights)

    @classmethod
    def of(cls, link: Link) -> "Prepared":
        found = link.findChild(cls)
        return found if isinstance(found, cls) else cls(link)

    # These keep what is prepared.

    def read(self) -> None:
        """Takes what the journal has, in place of all that was known."""
        self.scenes, self.parties, self.progress = {}, {FIRST_PARTY.id: FIRST_PARTY}, Progress()
        self._link.ask(lambda session: encounters.load(session.journal), self._take)

    def evenings(self) -> list[str]:
        return list(dict.fromkeys(scene.evening for scene in self.scenes.values()))

    def scenes_of(self, evening: str) -> list[Scene]:
        return sorted((each for each in self.scenes.values() if each.evening == evening), key=lambda each: each.place)

    def in_order(self) -> list[Scene]:
        return [scene for evening in self.evenings() for scene in self.scenes_of(evening)]

    def party_of(self, scene: Scene | None) -> Party:
        return self.parties.get(scene.party if scene else "") or next(iter(self.parties.values()))

    def save(self, *documents: Document) -> None:
        for document in documents:
            if isinstance(document, Party):
                self.parties[document.id] = document
            elif isinstance(document, Scene):
                self.scenes[document.id] = document
            else:
                self.progress = document
        self._link.ask(lambda session: encounters.save(session.journal, *documents), lambda _: None)
        self.changed.emit()

    def remove(self, *documents: Scene | Party) -> None:
        for document in documents:
            self.scenes.pop(document.id, None)
            self.parties.pop(document.id, None)
        self.parties = self.parties or {FIRST_PARTY.id: FIRST_PARTY}
        self._link.ask(lambda session: encounters.remove(session.journal, *documents), lambda _: None)
        self.changed.emit()

    def mark(self, party: Party, present: Mapping[str, bool]) -> None:
        """Ticks some people in a party, or marks them as away."""
        named = set(map(key, present))
        members = [name for name in party.members if key(name) not in named]
        away = [name for name in party.away if key(name) not in named]
        for name, is_present in present.items():
            (members if is_present else away).append(name)
        self.save(replace(party, members=tuple(sorted(members, key=key)), away=tuple(away)))

    # These play it.

    @property
    def playing(self) -> Scene | None:
        return self.scenes.get(self.progress.scene)

    def fight_of(self, scene: Scene | None) -> FightView | None:
        """Returns the latest fight or check of a scene."""
        fights = reversed(self._link.snapshot.table.fights)
        return next((fight for fight in fights if scene and fight.name == scene.name), None)

    def next_step(self) -> SceneStep | None:
        if (scene := self.playing) is None:
            return None
        listed = self.scenes_of(scene.evening)
        later = (step for each in listed[listed.index(scene) + 1 :] for step in steps.steps_of(each))
        return next(iter(steps.steps_left(scene, self.progress.done, self.fight_of(scene))), None) or next(later, None)

    def start(self, page: QWidget, scene: Scene, then: Answer) -> None:
        """Plays a scene from its beginning."""
        if listed := steps.steps_of(scene):
            self.take(page, listed[0], then, afresh=True)
        else:
            then(f"{scene.name} has no narration, check or foes yet. Add some on the Scenes page.")

    def skip(self, step: SceneStep, afresh: bool = False) -> None:
        done = self.progress.done if self.progress.scene == step.scene.id and not afresh else ()
        self.save(Progress(scene=step.scene.id, done=(*done, step.key)))

    def take_if_called_for(self, page: QWidget, then: Answer) -> None:
        """A host who calls for rolls against the foes who are next has no need to press Next first."""
        step, fights, game = self.next_step(), self._link.snapshot.table.fights, self._link.snapshot.game
        call = steps.call_ahead_of(step, latest := fights[-1]) if step and fights else None
        if not (step and call and game) or call == self._called_ahead:
            return
        self._called_ahead = call
        self.narrated = steps.lines_of(step.narration, game) or self.narrated  # The Scene menu can still copy it.

        def make_call(refusal: str) -> None:
            if refusal:
                then(refusal)
            else:
                self._link.ask(partial(_call_in_latest_fight, call), then)

        if not latest.fighters:  # The call began an event of its own.
            self._link.do(End(fight=latest.id, how="called off"))
        self.take(page, step._replace(narration=""), make_call)

    def take(self, page: QWidget, step: SceneStep, then: Answer, afresh: bool = False) -> None:
        """If the party is still fighting, the host is asked whether to close that fight first."""
        party, snapshot = self.party_of(step.scene), self._link.snapshot
        if snapshot.game is None:
            then("Say something in the game first, so that rollref knows which game it is.")
            return
        try:
            actions = steps.actions_of(step, party, snapshot.terms, self.fight_of(step.scene))
        except BadInput as error:
            then(str(error))
            return
        lines, self._said = steps.lines_of(step.narration, snapshot.game), ()

        def finish(refusal: str) -> None:
            self._is_busy = False
            if not refusal:
                if lines:
                    self.narrated = lines
                    self._link.copy_wanted.emit(lines + self._said)
                self.skip(step, afresh)
            then(refusal)

        begins_another = any(not isinstance(action, InFight) for action in actions)
        in_the_way = self._fights_of(party) if begins_another else []
        go = partial(self._do, [*(End(fight=fight.id) for fight in in_the_way), *actions], finish)
        if titles := [title_of(fight) for fight in in_the_way if any(each.side for each in fight.fighters)]:
            if_sure(page, f"Close {' and '.join(titles)} with no winner, and start {step.scene.name}?", go)
        elif not self._is_busy:
            go()

    def _fights_of(self, party: Party) -> list[FightView]:
        members, fights = set(map(key, party.members)), self._link.snapshot.table.fights
        running = [fight for fight in fights if fight.state == "running" and not fight.unconfirmed]
        return [fight for fight in running if any(key(each.name) in members for each in fight.fighters)]

    def _do(self, actions: list[Action], then: Answer, refusal: str = "") -> None:
        """Takes actions in turn, until one is refused."""
        self._is_busy = True
        if refusal or not actions:
            then(refusal)
        else:
            self._link.do(actions[0], partial(self._do, actions[1:], then))

    def _hear(self, news: list[News]) -> None:
        self._said = next((item.parts for item in reversed(news) if isinstance(item, Paste)), self._said)

    def _take(self, stored: Stored) -> None:
        self.scenes = stored.scenes | self.scenes
        changed_already = {} if self.parties == {FIRST_PARTY.id: FIRST_PARTY} else self.parties
        self.parties = (stored.parties | changed_already) or self.parties
        self.progress = self.progress if self.progress.scene else stored.progress
        self.changed.emit()
        self._follow_the_fights()

    def _tell_of_more_to_come(self) -> None:
        """The referee would otherwise tell the players that they have won, between two waves."""
        if (scene := self.playing) and (fight := self.fight_of(scene)) and not fight.over:
            is_more = steps.FIGHT in self.progress.done and steps.has_more_to_come(scene, self.progress.done)
            if is_more != (self._with_more_to_come == fight.id):
                self._with_more_to_come = fight.id if is_more else ""
                self._link.do(SetMoreToCome(fight=fight.id, on=is_more))

    def _follow_the_fights(self) -> None:
        """Whoever joins a scene is in its party for the next one, and whoever is benched is not."""
        named, before = {scene.name: scene for scene in self.scenes.values()}, self._present
        fights = [fight for fight in self._link.snapshot.table.fights if fight.name in named]
        self._present = {
            fight.id: {each.name: not each.benched for each in fight.fighters if each.side == 0 and not each.npc}
            for fight in fights
        }
        for fight in fights:
            now = self._present[fight.id]
            was = before.get(fight.id, now)
            if changes := {name: now.get(name, False) for name in was | now if now.get(name) != was.get(name)}:
                self.mark(self.party_of(named[fight.name]), changes)


def _call_in_latest_fight(call: MakeCall, session: Session) -> str:
    latest = session.snapshot().table.fights[-1]
    return session.live.act(replace(call, fight=latest.id, since=None)) if session.live else ""


def new_id() -> str:
    return uuid4().hex
