"""This works formulas out, waits for their dice, and does the steps of a row."""

from copy import copy

from msgspec import Struct
from msgspec.structs import replace

from companion.referee.outcome import Sum
from companion.referee.phrases import Phrase, Text
from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.formulas.tray import Lacking, Tray, Unrolled
from companion.rulesets.rules_file.interpreter.sums import arithmetic, sum_of
from companion.rulesets.rules_file.state.fight import Occasion
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import UNNAMED, Due, NoTarget, Reached, Scene, Task
from companion.rulesets.rules_file.system import Step, Steps

OTHER_ROLL = Phrase("why_effect")
_OF_THE_DAMAGE = {"dealt", "target.hp", "enemies"}


class Amount(Struct, frozen=True):
    """This is a step's number, with how a ruling shows it and how it came about."""

    number: int
    shown: Text
    summed: Sum


NO_AMOUNT = Amount(0, 0, Sum("", "", 0))


def aimed(scene: Scene) -> Task[Combatant]:
    """Returns the scene's target, once the player has named one."""
    while scene.target is UNNAMED:
        if scene.run.targets:
            scene.target = scene.run.targets[0]
            scene.defender = scene.target if scene.defender is UNNAMED else scene.defender
            if scene.run.unaimed:
                scene.run.unaimed.whom = scene.target.name
        else:
            yield "target"
    return scene.target


def worked_out(
    formula: Formula, scene: Scene, why: Phrase | None, tray: Tray | None = None, theirs: bool = False
) -> Task[int]:
    """Returns a formula's value once its dice are in, which are then in `scene.tray`.

    The dice are the actor's, or with `theirs` the target's. A tray is given for a `roll` or an `against`.
    """
    counts_as_roll, tray = tray is not None, tray or Tray()
    while True:
        scene.tray, lacking = tray, None if tray.rolled else formula.first_dice
        if lacking is None:
            tray.rewind()
            try:
                value = scene.value(formula)
                for _, _, rolls in tray.rolled:  # A host may have added to a roll.
                    for roll in rolls:
                        value += roll.total - roll.natural
                return value
            except NoTarget:
                pass
            except Unrolled as unrolled:
                lacking = unrolled.lacking
        if lacking is None or (scene.target is UNNAMED and (theirs or lacking.theirs)):
            yield from aimed(scene)
            continue
        roller, other = (scene.target, scene.actor) if theirs or lacking.theirs else (scene.actor, scene.target)
        if (first := scene.run.first_roll) and first.seat == roller.seat and first.dice == lacking.dice:
            scene.run.first_roll = None
            tray.add(lacking.dice, first)
        elif (roller.left or roller.benched) and not scene.run.is_trial:
            tray.add(lacking.dice, None)
        else:
            yield due_from(roller, other, lacking, tray, why, counts_as_roll)


def rolled_aside(formula: Formula, scene: Scene, why: Phrase = OTHER_ROLL) -> Task[int]:
    """Works out a formula that no sentence shows, such as a condition, and puts any dice of it in the ruling."""
    value = yield from worked_out(formula, scene, why)
    for roll in scene.tray.moves:
        dice = " ".join(map(str, roll.faces or [roll.natural]))
        scene.run.announce()
        scene.bout.say("rolls_for", name=scene.bout.fighters[roll.seat].name, roll=dice, why=why)
    return value


def due_from(
    roller: Combatant, other: Combatant, lacking: Lacking, tray: Tray, why: Phrase | None, is_roll: bool
) -> Due:
    against = None if other is UNNAMED or other is roller or other.left else other
    each_die = lacking.singly or (is_roll and roller.system.looks_at_dice)
    return Due(roller, lacking.dice, tray, why, against, each_die, is_roll and not tray.rolled)


def do_steps(steps: Steps, scene: Scene, first: bool = True) -> Task[None]:
    """`first` is false for the second and later targets of an action."""
    for step in steps:
        scene.bout.spend_work(1 if scene.run.is_trial else limits.WORK_OF_A_STEP)
        if (first or step.is_for_each_target) and (
            not step.condition or (yield from rolled_aside(step.condition, scene))
        ):
            yield from _do_after(scene.damage, step, scene) if scene.damage else do_step(step, scene)


def _do_after(damage: Occasion, step: Step, scene: Scene) -> Task[None]:
    """A step such as `win if target.hp = 0` or `recover dealt` is taken back with the damage that it goes by."""
    run, is_copied, condition = scene.run, scene.run.is_copied, step.condition
    is_by_amount = step.amount is not None and "dealt" in step.amount.names
    if not (is_by_amount or (condition and not condition.has_dice and condition.names & _OF_THE_DAMAGE)):
        yield from do_step(step, scene)
        return
    unhurt, start = copy(scene), run.cut(is_copied=True)
    unhurt.dealt = 0
    yield from do_step(step, scene)
    changes = run.changes[start : run.cut(is_copied)]
    damage.followers.append((lambda: not is_by_amount and unhurt.holds(condition), changes))


def do_step(step: Step, scene: Scene) -> Task[None]:
    run, amount = scene.run, NO_AMOUNT
    if step.amount:
        number = yield from worked_out(step.amount, scene, step.WHY or OTHER_ROLL)
        summed = sum_of(step.amount, scene, (scene.giver or scene.actor).name, step.name, number)
        if step.WHY and number < 0:
            amount = Amount(0, 0, summed)
        else:
            amount = Amount(number, arithmetic(step.amount, summed.faces, number), summed)
    if run.is_trial:
        yield Reached(step, amount.number)
    is_miss = step.WHY and not amount.number
    if scene.target is UNNAMED and step.needs_target and not (is_miss or run.is_trial):
        yield from aimed(scene)
    if amount.summed.faces:
        amount = _tell_dice(step, scene, amount)
    elif run.unannounced and not (step.follows or run.unannounced[0].is_trigger):
        run.announce()
    if is_miss and amount.summed.faces:  # A report shows how these dice came to nothing.
        whom = None if scene.target is UNNAMED or scene.target.seat < 0 else scene.target
        scene.record(scene.actor, whom, replace(amount.summed, purpose="amount"))
    if scene.target is UNNAMED and step.needs_target:
        scene.dealt = 0
        return
    for fighter in step.whom.find(scene):
        scene.bout.spend_work(limits.WORK_ON_A_FIGHTER)
        yield from step.run(scene, fighter, amount) or ()


def _tell_dice(step: Step, scene: Scene, amount: Amount) -> Amount:
    """Makes sure that a step's dice show in the ruling, unless the step shows them itself."""
    run, dice = scene.run, " ".join(map(str, amount.summed.faces))
    run.shown = run.shown or dice
    if run.unannounced:
        run.announce(dice)
    elif step.WHY and amount.number:
        return amount
    else:
        scene.bout.say("rolls", name=scene.actor.name, roll=dice)
    return amount if step.amount and step.amount.adds_up else Amount(amount.number, amount.number, amount.summed)
