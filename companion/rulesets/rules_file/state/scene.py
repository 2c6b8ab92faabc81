"""A scene is all that a formula can see: who acts on whom, and what has been rolled. It is a part of a run.

A run is one action, or the fight's own course, which stops wherever it needs something from the table. The rules are
written as generators, called tasks. A task yields what it needs, and looks again when it is resumed. It can also yield
another task, to have that done first without deepening Python's stack.
"""

from collections.abc import Callable, Generator, Mapping
from types import GeneratorType
from typing import Any, Literal, NoReturn, TypeAlias, TypeVar, cast

from msgspec import Struct

from companion.referee.kit.statuses import Status as Held
from companion.referee.moves import Dice, Modifier, Rolled
from companion.referee.outcome import Act, Sum
from companion.referee.phrases import Phrase, Text, phrase
from companion.referee.wait import Owed, Question
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.formulas.tray import Tray
from companion.rulesets.rules_file.state.copies import StateChange
from companion.rulesets.rules_file.state.fight import BARE, FightState, Occasion, Rolls
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.system import SKILL, Action, Row, Step, label

T = TypeVar("T")


class NoTarget(Exception):
    """A formula or a step has come to the target, and nobody has been named."""


class _Unnamed:
    def __getattr__(self, name: str) -> NoReturn:
        raise NoTarget


UNNAMED = cast(Combatant, _Unnamed())  # This stands for the target until the player names one.


class Scene(Rolls):
    # Most scenes set few of these, so the usual values are the class's.
    tray = Tray()  # A formula with dice is given its own.
    amount = dealt = 0
    targets = 1
    cause = ""  # This names the action or the status that is being played.
    giver: Combatant | None = None
    defender: Combatant | None = None  # They have an `against` to make, or have made it.
    kinds: frozenset[str] = frozenset()
    stated: Mapping[str, int] = {}
    answers: Occasion | None = None  # This is what a reaction or a trigger answers.
    damage: Occasion | None = None  # This is the latest damage that was dealt here, if a reaction could cover it.
    fallen: Combatant | None = None  # These are the steps of `[down]` for this fighter.
    previous_totals: Mapping[Combatant, int] = {}  # This was the actor's `last_total` before the roll of this scene.
    triggered = False  # A trigger led to this, so it sets off no other.
    is_adding = False  # What a status adds is being worked out, so figures are read without what statuses add.

    def __init__(self, run: "Run", actor: Combatant, target: Combatant | None = None) -> None:
        self.run, self.bout = run, run.bout
        self.actor = actor
        self.target = actor if target is None else target

    @property
    def named_target(self) -> Combatant | None:
        return None if self.target is UNNAMED or self.target.seat < 0 else self.target

    def value(self, formula: Formula) -> int:
        self.bout.spend_work(formula.size)
        return formula.value(self)

    def holds(self, condition: Formula | None) -> bool:
        return condition is None or self.value(condition) != 0

    def figure(self, fighter: Combatant, name: str) -> int:
        """Returns a figure as it is now, with what statuses add to it."""
        figure = fighter.figure_now(name)
        if self.bout.SYSTEM.adding[name] or name == SKILL:
            figure += sum([added.amount for added in self.added(fighter, name)])
        return figure

    def added(self, fighter: Combatant, name: str) -> list[Modifier]:
        """Lists what each of a fighter's statuses adds to a figure, and what the skill that was called does."""
        found = fighter.worked.skill_called(self.bout.skill) if name == SKILL else []
        for status in () if self.is_adding else self.bout.SYSTEM.adding[name]:
            if held := fighter.statuses.get(status.name):
                own = self.of_status(fighter, held)
                own.is_adding = True
                found.append(Modifier(own.value(status.adds[name]), label(status.name)))
        return found

    def of(self, actor: Combatant, target: Combatant | None = None) -> "Scene":
        """Returns a scene with no rolls yet, within the same action as this one."""
        scene = Scene(self.run, actor, target)
        scene.kinds, scene.stated, scene.triggered = self.kinds, self.stated, self.triggered
        scene.cause, scene.defender = self.cause, self.defender
        return scene

    def of_status(self, bearer: Combatant, held: Held) -> "Scene":
        scene = self.of(bearer)
        scene.amount, scene.giver, scene.cause = held.amount, self.bout.giver_of(held), held.name
        return scene

    def occasion(self, subject: Combatant, other: Combatant | None, amount: int = 0) -> Occasion:
        """The rolls are copied, since the next target's defence will replace them."""
        rolls, now = Rolls().take_rolls(self), self.bout.round
        return Occasion(
            subject=subject, other=other, rolls=rolls, kinds=self.kinds, round=now, run=self.run, amount=amount
        )

    def tell(self, key: str, brief: Text = "", /, **blanks: Text) -> None:
        """Puts an effect in the ruling and, in a few words, in the summary of the round."""
        run = self.run
        if run.unannounced:
            run.announce()
        self.bout.say(key, **blanks)
        run.effects += 1
        if brief:
            run.briefs.append(brief)

    def record(self, who: Combatant, whom: Combatant | None, summed: Sum) -> None:
        """Adds a sum to what the ruling has on record of this action."""
        acts, names = self.bout.draft.acts, (who.name, self.cause, whom.name if whom else "")
        if acts and (acts[-1].who, acts[-1].action, acts[-1].whom) == names:
            acts[-1].sums += (summed,)
        else:
            self.bout.act(who, self.cause, whom, summed)


class Due(Struct, eq=False):
    """A fighter owes dice to a formula."""

    fighter: Combatant
    dice: Dice
    tray: Tray
    why: Phrase | None
    against: Combatant | None = None
    each_die: bool = False
    takes_bonus: bool = False

    def owed(self, pay: Callable[[Rolled], None], optional: bool = False) -> Owed:
        why, against = (self.why, self.against) if self.why else ("", None)
        return Owed(self.fighter, self.dice, pay, why, against, optional, self.takes_bonus, self.each_die)

    def pay(self, run: "Run", roll: Rolled) -> None:
        self.tray.add(self.dice, roll)
        run.rolls.append(roll)


class Defence(Struct, eq=False):
    """A target may roll this ahead of their turn in an action, or has done so."""

    action: Action
    scene: Scene
    target: Combatant
    tray: Tray


class Reached(Struct):
    """A trial has come to the row that fits, which is None if none does, or to a step that it is about to do."""

    part: Row | Step | None
    amount: int = 0


Need: TypeAlias = Due | Question | Reached | Literal["target", "players"]
Task: TypeAlias = Generator["Need | Task[Any]", None, T]


class Run:
    action: Action | None = None  # The fight's own course has none, and nor has a roll for the order.
    actor: Combatant
    scene: Scene
    intent = BARE
    need: Need | None = None
    first_roll: Rolled | None = None  # The action began with this roll, which no formula has taken yet.
    cost: Mapping[str, int] = {}
    shown: Text = ""  # This is the action's roll, for the summary of a round.
    band: tuple[str, Text] | None = None  # That roll is in this band, and is shown so, with its arithmetic.
    summed: Sum | None = None  # This is how that roll came about.
    unannounced: tuple[Action, Combatant] | None = None  # This action has no roll, and the ruling has yet to name it.
    unruled = 0  # The rolls from this place on are in no ruling yet.
    effects = 0  # It has done this many things.
    unaimed: Act | None = None  # This went on the record before its target was named.
    critical_by: Combatant | None = None
    is_over = False
    is_trial = False  # It only finds out what would happen, and is then taken back.
    is_copied = False  # A reaction may take back what it is doing, so that is kept in `changes`.

    def __init__(self, bout: FightState) -> None:
        self.bout = bout
        self.targets: list[Combatant] = []
        self.rolls: list[Rolled] = []
        self.defences: list[Defence] = []
        self.changes: list[StateChange] = []
        self.rolled_with: dict[tuple[Combatant, str], Held] = {}  # These statuses have been through a roll.
        self.amounts: list[tuple[Combatant, int, int]] = []  # Each is as dealt, and as felt. Damage is below 0.
        self.briefs: list[Text] = []  # These are the effects in a few words, for the summary of a round.
        self._tasks: list[Task[Any]] = []

    def begin(self, task: Task[Any]) -> "Run":
        self._tasks.append(task)
        return self

    def resume(self) -> None:
        """Goes on until the run needs something, or is over."""
        tasks = self._tasks
        if self.is_copied:
            self.changes.append(self.bout.begin_change())
        while tasks:
            need = next(tasks[-1], None)
            if need is None:
                tasks.pop()
            elif type(need) is GeneratorType:
                tasks.append(need)
            else:
                self.need = need  # type: ignore[assignment]
                break
        else:
            self.need, self.is_over = None, True
        if self.is_copied:
            self.changes[-1].end()
        draft = self.bout.draft
        if draft.sentences and self.unruled < len(self.rolls):
            draft.rolls += self.rolls[self.unruled :]
            self.unruled = len(self.rolls)

    def cut(self, is_copied: bool) -> int:
        """Ends one of the run's `changes`, and begins the next if it is to be copied. Returns how many have ended."""
        if self.is_copied:
            self.changes[-1].end()
        self.is_copied, ended = is_copied, len(self.changes)
        if is_copied:
            self.changes.append(self.bout.begin_change())
        return ended

    def first_of(self, fighter: Combatant) -> Rolled | None:
        """Returns the fighter's first roll in this run, if they have made any."""
        for roll in self.rolls:
            if roll.seat == fighter.seat:
                return roll
        return None

    def announce(self, dice: str = "") -> None:
        """Names an action that has no roll of its own, with the dice of its first step if that has any."""
        if self.unannounced:
            (action, actor), self.unannounced = self.unannounced, None
            if dice:
                self.bout.say("rolls", name=self.name_with(action, actor), roll=dice)
            else:
                self.bout.say("uses", name=actor.name, action=action.label)

    def name_with(self, action: Action, actor: Combatant) -> Text:
        """The action is named unless it is the usual one."""
        is_usual = action is self.bout.usual_action
        return actor.name if is_usual else phrase("name_and_action", name=actor.name, action=action.label)
