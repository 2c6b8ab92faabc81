"""This finds out what an action would do, by playing it and then restoring a copy of the state."""

from collections.abc import Callable

from msgspec import Struct

from companion.referee.moves import Dice
from companion.referee.outcome import Outcome
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.formulas.tray import Lacking, Tray
from companion.rulesets.rules_file.interpreter import exchange
from companion.rulesets.rules_file.interpreter.rolling import OTHER_ROLL, due_from, worked_out
from companion.rulesets.rules_file.state.scene import Defence, Due, Need, Reached, Run, Scene
from companion.rulesets.rules_file.state.vocabulary import OF_THE_ROLL
from companion.rulesets.rules_file.system import ARMOUR, DEFENCE, Action, Step

_OF_THE_ACTORS_ROLL = frozenset((*OF_THE_ROLL, "dice"))
_LONGEST = 300  # A trial is given up after this many rolls, rows and steps.


class Opening(Struct):
    """These are the first dice of an action, which are the actor's."""

    lacking: Lacking
    at_once: bool  # Nothing happens before they are rolled.


def try_out(action: Action, scene: Scene, goes_on: Callable[[Need], bool]) -> Need | None:
    """Plays an action, with no triggers, for as long as `goes_on` sees to what it needs. Returns where it stopped."""
    bout, trial, change = scene.bout, _trial_of(scene), None
    run, draft, hp_changes = trial.run, bout.draft, len(bout.hp_changes)
    run.begin(exchange.play(action, trial, [scene.target] if scene.named_target else []))
    bout.draft = Outcome()
    try:
        run.resume()
        for _ in range(_LONGEST):
            if not (run.need and goes_on(run.need)):
                return run.need
            if change is None and isinstance(run.need, Reached) and isinstance(run.need.part, Step):
                change = bout.begin_change()
            run.resume()
        return None
    finally:
        if change:
            change.end()
            change.take_back()
        bout.draft = draft
        del bout.hp_changes[hp_changes:]


def _trial_of(scene: Scene) -> Scene:
    trial = scene.of(scene.actor, scene.target)
    trial.run, trial.triggered, trial.amount = Run(scene.bout), True, scene.amount
    trial.run.is_trial = True
    return trial


def opening(action: Action, scene: Scene) -> Opening | None:
    """Returns the action's first dice, unless it has none or they are someone else's."""
    if action.roll and (first := action.roll.first_dice):
        return None if first.theirs else Opening(first, at_once=True)
    steps = []

    def has_no_dice_yet(need: Need) -> bool:
        if isinstance(need, Reached) and isinstance(need.part, Step) and not need.part.follows:
            steps.append(need.part)
        return isinstance(need, Reached)

    due = try_out(action, scene, has_no_dice_yet) if action.has_dice else None
    if isinstance(due, Due) and due.fighter is scene.actor and due.why not in (ARMOUR, DEFENCE):
        return Opening(Lacking(due.dice, False, due.each_die), at_once=not steps)
    return None


def _next_due(formula: Formula, scene: Scene, tray: Tray) -> Due | None:
    need = next(worked_out(formula, _trial_of(scene), OTHER_ROLL, tray), None)
    return need if isinstance(need, Due) else None


def first_dice(formula: Formula | None, scene: Callable[[], Scene]) -> Dice | None:
    """Returns a formula's first dice. The scene is made only where they are not the same for everyone."""
    due = (formula.first_dice or _next_due(formula, scene(), Tray())) if formula and formula.has_dice else None
    return due.dice if due else None


def defence_due(defence: Defence) -> Due | None:
    """Returns the dice that a target can roll before the actor's are in."""
    action, scene, target, tray = defence.action, defence.scene, defence.target, defence.tray
    formula = action.roll if action.contest else action.against
    if not formula or not formula.has_dice or action.unopposed or action.reaches or target.left or target.benched:
        return None
    if not formula.names.isdisjoint(_OF_THE_ACTORS_ROLL):
        return None
    lacking = None if tray.rolled else formula.first_dice
    if lacking is None:
        seen = scene.of(target, scene.actor) if action.contest else scene.of(scene.actor, target)
        seen.amount, seen.defender = scene.amount, None if action.contest else target
        due = _next_due(formula, seen, tray)
        lacking = Lacking(due.dice, False, due.each_die) if due else None
    return lacking and due_from(target, scene.actor, lacking, tray, action.why_answered, True)
