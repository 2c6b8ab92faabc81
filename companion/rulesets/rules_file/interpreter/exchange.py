"""This plays one action: its roll, and then for each target the defence, the row that fits and the steps.

A trigger, or a reaction to a roll, is played in the middle of the action that it answers.
"""

from collections.abc import Iterable, Mapping

from companion.referee.outcome import Sum
from companion.referee.phrases import SECRET, Phrase, Text, phrase
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.formulas.tray import Tray
from companion.rulesets.rules_file.interpreter import choices, effects
from companion.rulesets.rules_file.interpreter.rolling import aimed, do_steps, rolled_aside, worked_out
from companion.rulesets.rules_file.interpreter.sums import arithmetic, figure_terms, sum_of, term_by_term
from companion.rulesets.rules_file.state.fight import BARE, FightState, Intent, Occasion
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import UNNAMED, Defence, Reached, Run, Scene, Task
from companion.rulesets.rules_file.system import NO_BAND, ROLLS, Action, Row, band_in_words, label


def play(action: Action, scene: Scene, targets: list[Combatant], leads: bool = True) -> Task[None]:
    """The targets may still be unnamed: the list fills when the player names them."""
    bout, actor, run = scene.bout, scene.actor, scene.run
    open_defences(action, scene, targets)
    shown: Text = ""
    sums: list[Sum] = []
    if action.roll:
        own, shown = yield from _roll(action, action.roll, scene, Tray(), action.why)
        scene.previous_totals, sums, run.shown = {actor: actor.last_total}, [own], run.shown or scene.total
        run.summed = run.summed or own
        if not run.is_trial:
            actor.last_total = scene.total
    if action.reaches:
        reach = yield from rolled_aside(action.reaches, scene, Phrase("why_reach"))
        yield from aimed(scene)
        del targets[max(1, reach) :]
    place, effects_before = 0, run.effects
    while place == 0 or place < len(targets):
        if targets:
            scene.target, scene.targets = targets[place], len(targets)
        their_shown, their_sums = (yield from _defend(action, scene)) if action.against or action.contest else ("", [])
        if (place == 0 or action.against) and not action.has_bands:
            _head(action, scene, shown, their_shown, leads and place == 0)
        bout.act(actor, action.name, scene.named_target, *sums, *their_sums)
        if scene.target is UNNAMED:
            run.unaimed = bout.draft.acts[-1]
        has_followed = yield from _settle(action, scene, shown, first=place == 0)
        place += 1
        if action.against or place >= len(targets):
            if run.unannounced and not run.unannounced[0].is_trigger:
                run.announce()
            needs_no_effect = has_followed or action.when or scene.triggered or action.has_bands
            if effects_before == run.effects and not needs_no_effect and (run.rolls or action.steps):
                bout.say("no_effect")
            effects_before = run.effects
        if "attacked" in bout.SYSTEM.answered and scene.named_target and scene.target.side != actor.side:
            occasion = scene.occasion(scene.target, actor)
            if run.action and not run.action.when and not scene.triggered:
                open_to_reactions(bout, occasion, "attacked")
            yield from trigger("attacked", [scene.target], occasion, scene)
    if run.defences:
        run.defences = [defence for defence in run.defences if defence.scene is not scene]


def open_defences(action: Action, scene: Scene, targets: list[Combatant]) -> None:
    """Lets the targets roll ahead of their turn in the action."""
    if action.contest or (action.against and action.against.has_dice):
        defences = scene.run.defences
        opened = [scene.actor, *[defence.target for defence in defences if defence.scene is scene]]
        defences += [Defence(action, scene, target, Tray()) for target in targets if target not in opened]


def _roll(
    action: Action, formula: Formula, scene: Scene, tray: Tray, why: Phrase | None, theirs: bool = False
) -> Task[tuple[Sum, Text]]:
    """Works out a `roll` or an `against`, with any reaction that changes it, and puts the result in the scene."""
    while True:
        total = yield from worked_out(formula, scene, why, tray, theirs)
        if theirs and not tray.counted:
            summed, roller = sum_of(formula, scene, "", "needed", total), None
        else:
            roller = (yield from aimed(scene)) if theirs else scene.actor
            bonus = figure_terms(scene, roller, "bonus") if roller.statuses or roller.figure_now("bonus") else ()
            total += sum([term.amount for term in bonus]) if bonus else 0
            summed = sum_of(formula, scene, roller.name, "defence" if theirs else action.label, total, bonus)
            for status, held in roller.held():
                if held.counted_in == "roll" and effects.counts(scene.of(roller), status, held):
                    scene.run.rolled_with[roller, status.name] = held
        if theirs:
            scene.their_roll, scene.their_total, scene.their_dice = summed.natural, total, summed.faces
        else:
            scene.roll, scene.total, scene.dice = summed.natural, total, summed.faces
        if roller and scene.bout.SYSTEM.reactions and tray.moves:
            occasion = yield from _after_roll(scene, roller, tray, theirs)
            if occasion.rerolled:
                continue
            summed.total = scene.their_total if theirs else scene.total
            summed.modifiers += tuple(occasion.added)
        if action.has_bands:
            return summed, term_by_term(formula, summed)
        return summed, arithmetic(formula, summed.faces, summed.total)


def _defend(action: Action, scene: Scene) -> Task[tuple[Text, list[Sum]]]:
    """Works out `against`, or the other half of a contest. It returns how that is shown, and its sum."""
    scene.their_roll, scene.their_total, scene.their_dice, tray = 0, 0, (), Tray()
    for defence in scene.run.defences:
        if defence.scene is scene and defence.target is scene.target:
            scene.run.defences.remove(defence)
            tray = defence.tray
            break
    if action.unopposed and (yield from rolled_aside(action.unopposed, scene)):
        return "", []
    if action.against:
        scene.defender = scene.target
        summed, shown = yield from _roll(action, action.against, scene, tray, action.why_answered, theirs=True)
    else:
        assert action.roll
        mirror = scene.of((yield from aimed(scene)), scene.actor)
        summed, shown = yield from _roll(action, action.roll, mirror, tray, action.why_answered)
        scene.their_roll, scene.their_total, scene.their_dice = mirror.roll, mirror.total, mirror.dice
    return phrase("name_and_roll", name=summed.who, roll=shown) if summed.who else shown, [summed]


def _head(action: Action, scene: Scene, shown: Text, their_shown: Text, leads: bool) -> None:
    """Says who rolled what. An action with no roll is named along with whatever it does first."""
    bout, run = scene.bout, scene.run
    if shown == their_shown == "":
        if leads:
            run.announce()
            run.unannounced = action, scene.actor
        return
    who, run.unannounced = run.name_with(run.unannounced[0] if run.unannounced else action, scene.actor), None
    if bout.is_secret and action.against and not action.against.has_dice:
        their_shown = SECRET
    if shown == "":
        bout.say("versus_only", name=who, against=their_shown)
    elif their_shown == "":
        bout.say("rolls", name=who, roll=shown)
    else:
        bout.say("versus_roll", name=who, roll=shown, against=their_shown)


def _settle(action: Action, scene: Scene, shown: Text, first: bool) -> Task[bool]:
    """Does the row that fits and then `do`, and returns whether they go on to another action."""
    if action.contest and scene.their_total > scene.total:
        loser, scene = scene, scene.of(scene.target, scene.actor)
        scene.take_rolls(loser, mirrored=True)
    if action.by_hand:
        scene.tell("by_hand", action.label, text=action.by_hand.rstrip("."))
    fitting = None
    for row in action.rows:
        is_plain = not row.condition.has_dice and scene.target is not UNNAMED  # Nothing can be waited for.
        if scene.value(row.condition) if is_plain else (yield from rolled_aside(row.condition, scene)):
            fitting = row
            break
    if scene.run.is_trial:
        yield Reached(fitting)
    elif fitting and first and _is_critical(action, scene, fitting):
        scene.actor.crits += 1
        scene.run.critical_by = scene.actor
    if action.has_bands:
        band, scene.run.unannounced = fitting.key if fitting else NO_BAND, None
        scene.run.band = scene.run.band or (band, shown)
        scene.bout.say("answer", name=scene.actor.name, roll=shown, outcome=band_in_words(band))
    if done := fitting.steps + action.do if fitting else action.do:
        yield from do_steps(done, scene, first)
    return any(step.follows for step in done)


def _is_critical(action: Action, scene: Scene, row: Row) -> bool:
    """With no bands, the dice of the action's own `roll` must show one of the highest tenth of what they can."""
    if action.has_bands:
        return row.key == "critical"
    first = action.roll.first_dice if action.roll and row.is_for_the_die else None
    return first is not None and bool(scene.dice) and 10 * scene.roll > 9 * first.dice.sides * len(scene.dice)


def pay(action: Action, scene: Scene, cost: Mapping[str, int]) -> Task[None]:
    """An action is paid for after its steps, hit or miss. Only a trigger's cost can be taken back."""
    actor, run, is_copied = scene.actor, scene.run, scene.run.is_copied
    run.cut(is_copied and action.is_trigger)
    actor.used[action.name] = actor.used.get(action.name, 0) + 1
    actor.used_in[action.name] = scene.answers.round if scene.answers else scene.bout.round
    for figure, amount in cost.items():
        if figure == "hp":
            yield from effects.set_figure(scene, actor, figure, actor.hp - amount)
        elif amount:
            actor.set_figure(figure, actor.figure_now(figure) - amount)
            if figure not in scene.bout.SYSTEM.quiet:
                run.announce()
                scene.bout.say("spends", name=actor.name, figure=label(figure), left=actor.figure_now(figure))
    run.cut(is_copied)


def open_to_reactions(bout: FightState, occasion: Occasion, what: str) -> None:
    occasion.what = what
    bout.occasions.pop((what, occasion.subject), None)
    bout.occasions[what, occasion.subject] = occasion


def _after_roll(scene: Scene, roller: Combatant, tray: Tray, theirs: bool) -> Task[Occasion]:
    bout, occasion = scene.bout, scene.occasion(roller, scene.actor if theirs else scene.named_target)
    occasion.rolls, occasion.tray, occasion.mirrored = scene, tray, theirs
    occasion.move = max(tray.moves, key=lambda roll: roll.serial)
    if not scene.run.action or (scene.answers and scene.answers.what == "rolled"):
        return occasion
    open_to_reactions(bout, occasion, "rolled")
    for armed in [each for each in bout.armed if each[1].action and each[1].action.when in ROLLS]:
        fighter, intent = armed
        if intent.targets == (roller,) and intent.action and armed in bout.armed:
            bout.armed.remove(armed)
            yield _within(intent.action, answer_to(occasion, intent.action, scene.run, fighter, intent))
    return occasion


def trigger(moment: str, fighters: Iterable[Combatant], occasion: Occasion, cause: Scene) -> Task[None]:
    """Plays the triggers of a moment for each of the fighters. A trigger sets off no other."""
    actions = () if cause.triggered else cause.bout.SYSTEM.triggered.get(moment, ())
    for fighter in list(fighters) if actions else ():
        for action in actions:
            if fighter.standing or (fighter.down and moment == "hurt"):
                scene = answer_to(occasion, action, cause.run, fighter, BARE)
                if scene.target is UNNAMED and occasion.other is None:
                    choices.aim(action, scene, BARE)
                if scene.target is not UNNAMED and not choices.objection(action, scene):
                    yield _within(action, scene)


def _within(action: Action, scene: Scene) -> Task[None]:
    """A trigger that has told of nothing leaves no trace in the ruling, and is no effect of the action around it."""
    run, acts, cost = scene.run, scene.bout.draft.acts, choices.cost_of(action, scene)
    scene.triggered, acts_before, effects_before = True, len(acts), run.effects
    yield from play(action, scene, [scene.target])
    yield from pay(action, scene, cost)
    if run.unannounced:
        run.unannounced, run.effects = None, effects_before
        del acts[acts_before:]


def answer_to(occasion: Occasion, action: Action, run: Run, fighter: Combatant, intent: Intent) -> Scene:
    """Returns the scene of a reaction or a trigger. It sees the rolls of what it answers until it makes its own."""
    scene = choices.scene_for(action, run, fighter, intent)
    scene.answers, scene.amount = occasion, occasion.amount
    scene.kinds |= occasion.kinds
    scene.take_rolls(occasion.rolls, occasion.mirrored)
    if action.target == "enemy":
        enemies = [party for party in (occasion.subject, occasion.other) if party and party.side != fighter.side]
        scene.target = enemies[0] if enemies else UNNAMED
    elif occasion.subject is fighter and occasion.what == "acted" and action.target in ("any", "other"):
        scene.target = occasion.other or fighter
    else:
        scene.target = occasion.subject if occasion.what or occasion.other else fighter
    return scene
