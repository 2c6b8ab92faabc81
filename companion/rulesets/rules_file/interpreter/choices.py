"""This says which actions a fighter may use, and on whom."""

from collections.abc import Sequence

from companion.referee.refusal import Misaimed, Refusal, illegal
from companion.rulesets.rules_file.interpreter import picks
from companion.rulesets.rules_file.state.fight import Intent
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import UNNAMED, NoTarget, Run, Scene
from companion.rulesets.rules_file.system import Action, label

_FOR_ENEMIES = ("enemy", "any", "other")


def scene_for(action: Action, run: Run, actor: Combatant, intent: Intent, target: Combatant = UNNAMED) -> Scene:
    """Returns the scene with which an action starts. What the player has not stated has its first value."""
    scene = Scene(run, actor, UNNAMED)
    scene.kinds, scene.cause = action.kinds, action.name
    if action.choose:
        picks.settle(action.choose, intent.stated, scene)
    scene.target = target
    return scene


def cost_of(action: Action, scene: Scene) -> dict[str, int]:
    return {figure: max(0, scene.value(formula)) for figure, formula in action.cost.items()}


def objection(action: Action, scene: Scene) -> Refusal | None:
    """Returns why the actor may not use the action on the scene's target, if there is a reason."""
    if action.is_unlimited and not scene.actor.statuses:
        return None
    actor, name = scene.actor, action.label
    for status, _ in actor.held():
        names = {action.name, *scene.kinds}
        is_left_out = status.allows and not names & status.allows and action.name in scene.bout.SYSTEM.actions
        if names & status.bars or is_left_out:
            return illegal("barred", action=name, status=label(status.name))
    if action.uses and actor.used.get(action.name, 0) >= scene.value(action.uses):
        return illegal("used_up", action=name)
    if action.cooldown and action.name in actor.used_in:
        ready_in = actor.used_in[action.name] + action.cooldown + 1
        if ready_in > (scene.answers.round if scene.answers else scene.bout.round):
            return illegal("cooling", action=name, round=ready_in)
    if refusal := picks.objection(action.choose, scene):
        return refusal
    for figure, amount in cost_of(action, scene).items():
        if amount and amount > (has := scene.figure(actor, figure)):
            return illegal("cannot_pay", action=name, cost=amount, figure=label(figure), left=has)
    if action.requires and not scene.value(action.requires):
        return illegal("requires", action=name, condition=action.requires.text)
    return None


def can_be_target(action: Action, actor: Combatant, other: Combatant) -> bool:
    can_be_raised = other.side == actor.side and other.down and not other.left and actor.system.down.revive
    return (other.standing or can_be_raised) and is_on_right_side(action, actor, other)


def is_on_right_side(action: Action, actor: Combatant, other: Combatant) -> bool:
    if other.side != actor.side:
        return action.target in _FOR_ENEMIES
    return action.target in (("ally", "any") if other is actor else ("ally", "any", "other", "other ally"))


def _taunter(scene: Scene) -> Combatant | None:
    for status, held in scene.actor.held():
        giver = scene.bout.giver_of(held)
        if status.must_target_giver and giver and giver.standing and giver.side != scene.actor.side:
            return giver
    return None


def aim(action: Action, scene: Scene, intent: Intent) -> list[Combatant] | Refusal:
    """Returns the targets of an action, which are none where the player has yet to say, or why it cannot be used."""
    actor = scene.actor
    if action.target == "self":
        scene.target = actor
        return objection(action, scene) or [actor]
    if scene.bout.needs_its_npc and (intent.targets or action.target in _FOR_ENEMIES):
        targets = _named_or_called(action, scene, intent.targets)
    else:
        targets = _named(action, scene, intent.targets) if intent.targets else _unnamed(action, scene)
    if intent.must_name and not isinstance(targets, Refusal):
        targets = []
    scene.target = targets[0] if isinstance(targets, list) and targets else UNNAMED
    return targets


def must_aim(action: Action, run: Run, actor: Combatant, intent: Intent) -> tuple[Scene, list[Combatant]]:
    scene = scene_for(action, run, actor, intent)
    if isinstance(targets := aim(action, scene, intent), Refusal):
        targets.holds_the_roll |= action.target == "ally" and not action.free  # A bare roll would be an attack.
        raise targets
    if scene.bout.needs_its_npc and action.target != "self":
        must_be_there(actor, intent.targets)
    return scene, targets


def must_be_there(actor: Combatant, targets: Sequence[Combatant]) -> None:
    for target in targets:
        if target.left or not (target.standing or target.side == actor.side):
            raise Misaimed("no_target", name=target.name)


def _named_or_called(action: Action, scene: Scene, named: Sequence[Combatant]) -> list[Combatant] | Refusal:
    """In place of an enemy who has fallen since they were named, the roll goes to the NPC of the host's call."""
    actor, called = scene.actor, scene.bout.usual_target
    assert called
    targets = [each for each in named[: action.targets] if each.standing or each.side == actor.side] or [called]
    for scene.target in targets:
        if not is_on_right_side(action, actor, scene.target):
            return Misaimed("no_target", name=scene.target.name)
        if refusal := objection(action, scene):
            return refusal
    return targets


def _named(action: Action, scene: Scene, named: Sequence[Combatant]) -> list[Combatant] | Refusal:
    actor = scene.actor
    if action.targets and len(named) > action.targets:
        return Misaimed("too_many_targets", action=action.label, most=action.targets)
    for scene.target in named:
        if not can_be_target(action, actor, scene.target):
            return Misaimed("no_target", name=scene.target.name)
        if refusal := objection(action, scene):
            return refusal
    taunter = _taunter(scene)
    if taunter and taunter not in named and any(target.side != actor.side for target in named):
        return Misaimed("taunted", name=taunter.name)
    return list(named)


def _unnamed(action: Action, scene: Scene) -> list[Combatant] | Refusal:
    actor, bout = scene.actor, scene.bout
    enemies = bout.enemies(actor)
    possible = (
        enemies if action.target == "enemy" else [each for each in bout.fighters if can_be_target(action, actor, each)]
    )
    if action.target in ("enemy", "any") and (bout.needs_no_enemy or bout.SYSTEM.phases) and not enemies:
        scene.target = bout.nobody
        return objection(action, scene) or [bout.nobody]
    try:
        if refusal := objection(action, scene):
            return refusal
    except NoTarget:
        refusals = {}
        for scene.target in possible:
            refusals[scene.target] = objection(action, scene)
        possible = [target for target in possible if not refusals[target]]
        if refusals and not possible:
            return next(refusal for refusal in refusals.values() if refusal)
    if not possible:
        return illegal("nobody_to_target", action=action.label)
    if action.targets is None or len(possible) == 1:
        return possible
    if action.target == "ally":
        return [actor] if actor in possible else []
    for usual in (_taunter(scene), bout.usual_target, enemies[0] if len(enemies) == 1 else None, actor.aimed_at):
        if usual in possible and usual in enemies:
            assert usual
            return [usual]
    return []
