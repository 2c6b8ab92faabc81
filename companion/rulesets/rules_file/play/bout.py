"""This is a fight under a rules file, as the referee sees it. `turns.py` and `phases.py` give it its course."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from companion.referee.declarations import Declaration, Option
from companion.referee.moves import Declared, Dice, Entrant, Rolled, Setup
from companion.referee.outcome import Outcome
from companion.referee.phrases import Text, listed, phrase
from companion.referee.refusal import Refusal
from companion.referee.wait import Wait
from companion.rulesets.rules_file import sheets
from companion.rulesets.rules_file.interpreter import ahead, choices, effects
from companion.rulesets.rules_file.interpreter.rolling import do_steps
from companion.rulesets.rules_file.play import acting, declaring, reactions, waits
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.play.ending import Judge
from companion.rulesets.rules_file.play.summary import RoundSummary
from companion.rulesets.rules_file.state.copies import StateChange
from companion.rulesets.rules_file.state.fight import BARE
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.keeping import Kept
from companion.rulesets.rules_file.state.scene import Due, Run, Scene, Task
from companion.rulesets.rules_file.system import INTERRUPTS, MAX_HP, label

_REOPENS_FOR = 120  # seconds after the last ruling, in which a reaction can amend it
T = TypeVar("T")


class FileBout(Course):
    DECLARABLE: ClassVar[Sequence[Option]]
    REFUSES_FIRST = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.summary: RoundSummary | None = None
        self.judge = Judge(self)
        self._closing: StateChange | None = None  # The steps of `[ending]` made this.
        self._has_finished = self._can_be_answered = False
        self._wait = Wait()
        self.course.begin(self.play_course())
        if self.SYSTEM.ending.minutes and setup.timed:
            self.deadline = setup.at + 60 * self.judge.limit(self.SYSTEM.ending.minutes)

    @abstractmethod
    def play_course(self) -> Task[None]:
        """Plays the fight's turns or phases. It yields "players" while it waits for them, and never returns."""

    def enlist(self, entrant: Entrant, seat: int) -> Combatant:
        fighter = self.FIGHTER(entrant, seat, self.SYSTEM)
        if entrant.kept and (carried := fighter.bring_in()):
            self.note("carried", name=fighter.name, figures=listed(carried))
        return fighter

    @classmethod
    def trial(cls, sheet: Any) -> Scene:
        """Returns a scene in which to work out formulas for a sheet, outside any fight."""
        bout = cls(Setup(entrants=[Entrant("", 0, sheet)], options=None, game=sheets.NO_GAME, at=0, timed=False))
        return bout.scene_of(bout.fighters[0])

    @classmethod
    def faults(cls, entrant: Entrant) -> list[Refusal]:
        if entrant.npc or not (cls.SYSTEM.perks or cls.SYSTEM.limits):
            return []
        return sheets.WorkedSheet(cls.SYSTEM, entrant.sheet, npc=False).faults()

    def may_state_late(self, fighter: Combatant, key: str, unstated: bool) -> bool:
        """A call can bring an NPC in after the first roll."""
        return unstated and (fighter.npc or self.never_rolls(fighter) or key == "marker")

    # The fight goes on.

    def settle(self) -> None:
        summary, draft = self.summary, self.draft
        if type(self.move) is Rolled:
            self.last_roll = self.move.serial
        elif self.SYSTEM.adding[MAX_HP]:  # A host or a rest may have taken a status away.
            for fighter in self.fighters:
                effects.fit_max_hp(self.scene_of(fighter), fighter)
        if self._has_finished:
            self._reopen()
        if self.runs:
            self._resume_actions()
        said, has_acted = len(draft.sentences), bool(draft.acts)
        self.course.resume()
        if summary and not summary.is_pasted and draft.sentences:
            self._sum_up(summary, draft.sentences[said:], has_acted)
        if self.winners is None:
            self._wait = waits.listed_for(self)
        self.work = 0

    def _reopen(self) -> None:
        """A reaction may leave the result as it was. A host who resumes the fight sets it aside."""
        if self._closing:
            self._closing.take_back()
        self._has_finished, self._closing = False, None
        if type(self.move) is not Declared:
            self.pending.victors, self.judge.is_time_up = {}, False

    def _resume_actions(self) -> None:
        """The newest goes first, since it may have interrupted the others."""
        has_ended = False
        for run in self.runs[::-1]:
            has_ended |= self._resume(run)
        while has_ended and self.armed and reactions.play_armed(self):
            has_ended = not self.runs or self.runs[-1].need is not None or self._resume(self.runs[-1])
        if has_ended and self.SYSTEM.turns:
            self.anchor = self.move

    def _resume(self, run: Run) -> bool:
        run.resume()
        if run.is_over:
            self.runs.remove(run)
            self.has_ruled = True
            if self.summary and run.action:
                self.summary.add(run)
        return run.is_over

    def _sum_up(self, summary: RoundSummary, ending: list[Text], has_acted: bool) -> None:
        """Holds rulings back from the clipboard until all who are to act have done so."""
        if self.over or self.summary is not summary or not any(map(self.is_awaited, self.acts)):
            said = summary.sentences()
            if len(summary.runs) >= summary.FEWEST or not has_acted:
                self.draft.paste = [*said, *ending]
        elif has_acted and not any(run.rolls and run.rolls[-1].serial == self.move.serial for run in self.runs):
            self.draft.paste = []

    def wait(self) -> Wait:
        return self._wait

    def time_up(self) -> None:
        self.judge.is_time_up = True
        self.judge.look()

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        summary, said, self._has_finished = self.summary, len(self.draft.sentences), True
        for run in self.runs:
            if summary and run.need == "target" and run.first_of(run.actor) and run not in summary.runs:
                run.briefs.append(phrase("brief_no_foe_left"))
                summary.add(run)
        if self.SYSTEM.ending.do:
            self._closing = self.begin_change()
            for fighter in self.fighters:
                scene = Scene(Run(self), fighter)
                scene.triggered, scene.cause = True, "ending"
                scene.run.begin(do_steps(self.SYSTEM.ending.do, scene)).resume()
            self._closing.end()
        super().finish(side, otherwise)
        self._can_be_answered = False
        for fighter in self.fighters if otherwise != "ended" else ():
            for action in () if fighter in (self.winners or ()) else self.SYSTEM.reactions:
                if reactions.is_open(self, fighter, action):
                    self._can_be_answered = True
                    self.say("can_answer", name=fighter.name, action=action.label)
        if summary and not summary.is_pasted and not self.has_ruled and not self.draft.acts:
            self.draft.paste = [*summary.sentences(), *self.draft.sentences[said:]]

    def may_reopen(self, at: float) -> bool:
        return self._can_be_answered and at - self.ended_at <= _REOPENS_FOR

    def skip(self, fighters: list[Combatant]) -> None:
        """A skipped fighter loses their action. Any other dice that they owe count as nothing."""
        for run in (*self.runs, self.course):
            if run.action and run.actor in fighters:
                if self.summary and run.need == "target" and run.first_of(run.actor):
                    run.briefs.append(phrase("brief_unplaced"))
                    self.summary.add(run)
                acting.drop(self, run)
            elif isinstance(run.need, Due) and run.need.fighter in fighters:
                run.need.tray.add(run.need.dice, None)
            for defence in run.defences:
                if defence.target in fighters and (due := ahead.defence_due(defence)):
                    due.tray.add(due.dice, None)
        for fighter in fighters:
            if fighter in self.acts and any(offer.fighter is fighter for offer in self.offers):
                self.acts[fighter] = 0

    def on_rest(self, name: str) -> None:
        for fighter in self.fighters:
            if not fighter.npc:
                fighter.rest(name)
        self.say("rested", rest=label(name))

    @classmethod
    def after_rest(cls, kept: Mapping[str, Any], name: str) -> Mapping[str, Any]:
        return Kept.read(kept).after_rest(cls.SYSTEM, name).plain()

    # Players say what they do.

    def options_of(self, fighter: Combatant) -> Sequence[Option]:
        return () if self.never_rolls(fighter) else self.DECLARABLE

    def declare(self, fighter: Combatant, declaration: Declaration) -> None:
        self.work = 0
        declaring.declare(self, fighter, declaration)

    def could(self, fighter: Combatant, declaration: Declaration) -> bool:
        action = self.SYSTEM.actions.get(declaration.verb)
        if action and action.when in INTERRUPTS:
            return fighter in self._wait.awaited() or (fighter.standing and action.when == "any time")
        if action and action.when:
            return bool(self.looking(lambda: reactions.is_open(self, fighter, action)))
        if self.SYSTEM.declared_ahead:
            return not self.never_rolls(fighter)
        if declaration.amounts:
            return fighter in self.latest and self.latest[fighter] is self.latest_run()
        asked = [run.actor for run in self.runs if run.need == "target"]
        return fighter in asked if asked and not action else self.acts.get(fighter, 0) > 0

    def looking(self, look: Callable[[], T]) -> T | None:
        """Works something out between moves. It returns None if the rules take too long over it."""
        draft, self.draft, self.work = self.draft, Outcome(), 0
        try:
            return look()
        except Refusal:
            return None
        finally:
            self.draft = draft

    def counts(self, fighter: Combatant) -> Mapping[str, Sequence[int]]:
        return {"hp": [fighter.hp], "taken": fighter.last_blow} if fighter.max_hp else {}

    def action_die(self, fighter: Combatant) -> Dice | None:
        action = self.usual_action
        opening = action and self.looking(
            lambda: ahead.opening(action, choices.scene_for(action, self.course, fighter, BARE))
        )
        return opening.lacking.dice if opening else None

    def plain_actions(self, fighter: Combatant) -> Iterator[Declaration]:
        aims = [(enemy.seat,) for enemy in self.enemies(fighter)[:1]] + [()]
        if fighter in self.latest and self.latest[fighter].need == "target":
            yield from (Declaration(targets=(other.seat,)) for other in [*self.enemies(fighter), *self.fighters])
        yield from (
            Declaration(action.name, targets=aim) for action in self.open_actions if not action.free for aim in aims
        )
        yield Declaration("pass")
