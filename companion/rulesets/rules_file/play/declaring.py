"""This carries out what players say: an action, a target or a signed result, before the roll or after it."""

from collections.abc import Sequence
from typing import NoReturn

from msgspec.structs import replace

from companion.referee.declarations import Declaration
from companion.referee.moves import Backdate, Dice, Rolled
from companion.referee.phrases import listed
from companion.referee.refusal import Misaimed, Refusal, illegal
from companion.rulesets.rules_file.interpreter import ahead, choices, exchange, picks
from companion.rulesets.rules_file.play import acting, reactions
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.state.fight import BARE, Intent
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Run, Scene
from companion.rulesets.rules_file.steps.kinds import Deal, Heal, Share
from companion.rulesets.rules_file.system import Action, Phase


def declare(bout: Course, fighter: Combatant, declaration: Declaration) -> None:
    if fighter.left:
        raise Refusal("has_left")
    if bout.never_rolls(fighter):
        if declaration.verb:
            raise Refusal("players_only")
        return
    if declaration.verb == "pass":
        _pass(bout, fighter)
        return
    action = bout.SYSTEM.actions.get(declaration.verb)
    phase = bout.SYSTEM.declared_ahead
    if phase and action and action.name in phase.actions and not action.choose:
        declaration = replace(declaration, number=None)  # A player may repeat the host's DC.
    intent = _intent(bout, fighter, action, declaration)
    if action and action.when:
        reactions.declare(bout, fighter, action, intent, declaration)
        return
    if phase and (action is None or action.name in phase.actions):
        _choose_ahead(bout, phase, fighter, intent, declaration)
        return
    if action and not phase and _is_help_for_a_later_phase(bout, action, intent):
        _must_be_on_right_side(action, fighter, intent.targets)
        bout.must_stand(fighter)
        bout.chosen_ahead[fighter] = intent
        return
    if (unplaced := bout.unplaced.get(fighter)) and _places(bout, intent, unplaced):
        _declare_before(unplaced, intent, declaration)
    run = bout.latest.get(fighter)
    if bout.move.backdated or run is None:
        _before_the_roll(bout, fighter, intent)
    elif not (run.is_over or run.first_of(fighter) or run.effects or run.unruled or run.need == "target"):
        _before_the_roll(bout, fighter, intent, instead_of=run)
    elif run.is_over and not intent.amounts and bout.acts.get(fighter, 0) > 0 and not bout.over:
        _before_the_roll(bout, fighter, intent)
    else:
        _after_the_roll(bout, intent, run, declaration)


def _pass(bout: Course, fighter: Combatant) -> None:
    bout.must_be_to_act(fighter)
    if (run := bout.latest.get(fighter)) and not run.is_over:
        if run.first_of(fighter) and run.need != "target":
            raise Refusal("roll_first")
        acting.drop(bout, run)
    bout.intents.pop(fighter, None)
    bout.latest.pop(fighter, None)
    bout.acts[fighter], fighter.acted_in = 0, bout.round
    bout.say("passes", name=fighter.name)


def _is_help_for_a_later_phase(bout: Course, action: Action, intent: Intent) -> bool:
    """A healer emotes while the host is still narrating. If that were refused, their next roll would be an attack."""
    is_for_a_phase = any(action in phase.to_start for phase in bout.SYSTEM.phases.values())
    return action.target == "ally" and is_for_a_phase and action not in bout.open_actions and not intent.amounts


def _must_be_on_right_side(action: Action, fighter: Combatant, targets: Sequence[Combatant]) -> None:
    for target in targets if action.target != "self" else ():
        if not choices.is_on_right_side(action, fighter, target):
            raise Misaimed("no_target", name=target.name)


def _choose_ahead(bout: Course, phase: Phase, fighter: Combatant, said: Intent, declaration: Declaration) -> None:
    """Each choice replaces the last, and holds until the fighter has rolled in that phase."""
    is_open, run = bout.intents is bout.chosen_ahead, None if bout.move.backdated else bout.latest.get(fighter)
    action = said.action or _action_for_name(phase, fighter, said)
    if action is None:
        if run and said.amounts:
            _claim(bout, run, said)
        return
    usual = fighter if action.target in ("ally", "self") else bout.usual_target if is_open else None
    targets = said.targets[: action.targets] or ((usual,) if usual else ())
    _must_be_on_right_side(action, fighter, targets)
    intent = replace(said, action=action, targets=targets, amounts=said.amounts[: len(targets)])
    if is_open and run and (intent.amounts or not (run.is_over and bout.acts.get(fighter, 0) > 0)):
        _after_the_roll(bout, intent, run, declaration)
        return
    bout.must_stand(fighter)
    choices.must_be_there(fighter, targets)
    if not (bout.move.backdated or Share in action.effects):  # Before the roll, a signed result claims nothing.
        intent = replace(intent, amounts=())
    bout.chosen_ahead[fighter], fighter.target = intent, next(iter(targets), None)


def _action_for_name(phase: Phase, fighter: Combatant, said: Intent) -> Action | None:
    """A name alone picks an enemy. It takes a signed result, such as `(+1 Bob)`, to pick a friend."""
    is_help = bool(said.amounts) and said.amounts[0] > 0
    if not said.targets or is_help != (said.targets[0].side == fighter.side):
        return None
    return next((each for each in phase.to_start if choices.is_on_right_side(each, fighter, said.targets[0])), None)


def _places(bout: Course, intent: Intent, run: Run) -> bool:
    """Says whether a name is meant for the roll from before the call, since no newer action could use it."""
    assert run.action
    fighter = run.actor
    if not intent.targets or fighter in intent.targets or bout.move.backdated:
        return False
    if intent.action and (intent.action is not run.action or intent.action in bout.open_actions):
        return False
    newer = bout.latest.get(fighter) or bout.intents.get(fighter)
    if newer and newer.action and newer.action.target != "self":
        return False
    return all(choices.can_be_target(run.action, fighter, target) for target in intent.targets)


def _intent(bout: Course, fighter: Combatant, action: Action | None, declaration: Declaration) -> Intent:
    if action and action.hidden:
        raise illegal("only_follows", action=action.label)
    stated, rest = picks.read(action.choose if action else {}, declaration.number, declaration.text)
    if any(name.lstrip("+-").isdecimal() for name in rest):
        raise Refusal("takes_no_number", action=action.label if action else declaration.verb)
    targets = [bout.fighters[seat] for seat in declaration.targets] + [bout.named(name) for name in rest]
    friend = next((each for each in targets if each.side == fighter.side and each is not fighter), None)
    is_not_for_friends = action.target == "self" and not action.when if action else declaration.verb == "attack"
    if friend and is_not_for_friends and not declaration.amounts and bout.fresh:  # A stored fight may hold one.
        raise Misaimed("no_target", name=friend.name)
    claims: dict[Combatant, int] = {}
    for target, amount in zip(targets, declaration.amounts, strict=False):
        claims[target] = claims.get(target, 0) + amount
    for name, pick in action.choose.items() if action else ():
        if pick.of_status and name not in stated:
            stated[name] = _only_status(bout, targets[0] if targets else fighter, action.label if action else "")
    return Intent(
        action=action,
        targets=tuple(dict.fromkeys(targets)),
        amounts=tuple(claims.values()),
        stated=stated,
        serial=bout.move.serial,
    )


def _only_status(bout: Course, bearer: Combatant, action: str) -> int:
    held = bearer.held()
    if len(held) != 1:
        raise Refusal("name_status", action=action)
    return list(bout.SYSTEM.statuses).index(held[0][0].name) + 1


def _before_the_roll(bout: Course, fighter: Combatant, intent: Intent, instead_of: Run | None = None) -> None:
    """`instead_of` is an action of theirs for which only the target has rolled so far."""
    intent = _added_to(fighter, instead_of.intent if instead_of else bout.intents.get(fighter, BARE), intent)
    action = intent.action
    if action is None and fighter not in bout.acts:
        if not intent.amounts and not bout.over:
            _aim_ahead(bout, fighter, intent)
        return
    if bout.takes_last_rolls and fighter in bout.acts and action and action.target not in ("enemy", "self"):
        _must_aim(bout, action, fighter, intent)
        bout.winners = None
    bout.must_be_to_act(fighter)
    if action is None:
        _must_fit_some_action(bout, fighter, intent)
        if not instead_of:
            bout.intents[fighter] = intent
            return
        action = instead_of.action
    assert action
    scene, targets = _must_aim(bout, action, fighter, intent)
    opening = None if action.host else ahead.opening(action, scene)
    if instead_of and action.free:
        acting.start(bout, action, scene, targets, intent)
        bout.latest[fighter] = instead_of
    elif instead_of:
        bout.runs.remove(instead_of)
        run = acting.start(bout, action, scene, targets, intent)
        run.rolls = instead_of.rolls
        run.defences = [replace(each, action=action, scene=scene) for each in instead_of.defences if each.tray.rolled]
    elif opening and opening.at_once:
        bout.intents[fighter] = intent
    else:
        waiting = bout.intents.get(fighter)
        acting.start(bout, action, scene, targets, intent)
        if action.free and waiting and waiting.action is not action:
            bout.intents[fighter] = waiting


def _must_aim(bout: Course, action: Action, fighter: Combatant, intent: Intent) -> tuple[Scene, list[Combatant]]:
    if action not in bout.open_to(fighter):
        raise illegal("not_in_phase", action=action.label)
    return choices.must_aim(action, bout.course, fighter, intent)


def _aim_ahead(bout: Course, fighter: Combatant, intent: Intent) -> None:
    """An enemy who is named out of turn becomes the usual target, which leaves the fighter free to heal instead."""
    if len(intent.targets) == 1 and intent.targets[0].side != fighter.side:
        fighter.target = fighter.aimed_at = intent.targets[0]
        bout.chosen_ahead.pop(fighter, None)
        if bout.SYSTEM.phases:
            bout.rolls_against[fighter] = intent.targets[0]
    else:
        bout.intents[fighter] = intent


def _added_to(fighter: Combatant, earlier: Intent, later: Intent) -> Intent:
    """A name alone goes with the action that was declared, and an action alone with the name that was given."""
    if later.action is None:
        is_another = _changes_sides(fighter, earlier, later)
        return later if is_another else replace(later, action=earlier.action, stated=earlier.stated)
    if later.targets or earlier.action or not earlier.targets:
        return later
    actor_fits = later.action.target in ("any", "other", "enemy") and not later.action.free
    return replace(later, targets=earlier.targets) if actor_fits else later


def _changes_sides(fighter: Combatant, earlier: Intent, later: Intent) -> bool:
    """Says whether someone who was going to help a friend has thought again, and named an enemy."""
    was_for_a_friend = earlier.action is not None and earlier.action.target == "ally"
    return was_for_a_friend and any(target.side != fighter.side for target in later.targets)


def _must_fit_some_action(bout: Course, fighter: Combatant, intent: Intent) -> None:
    refusals = []
    for action in acting.candidates(bout.open_to(fighter), intent):
        targets = choices.aim(action, choices.scene_for(action, bout.course, fighter, intent), intent)
        if not isinstance(targets, Refusal):
            return
        refusals.append(targets)
    if refusals:
        raise refusals[0]


def _after_the_roll(bout: Course, later: Intent, run: Run, declaration: Declaration) -> None:
    fighter, ruled = run.actor, run.action
    assert ruled
    is_asked = run.need == "target"
    first = run.first_of(fighter)
    is_own_loss = later.targets == (fighter,) and bool(later.amounts) and later.amounts[0] < 0
    if first and not (is_own_loss or bout.takes_late_declarations) and _splits_anew(bout, later, run):
        unnamed = [target for target in run.targets if target not in later.targets]
        split = Intent(targets=(*later.targets, *unnamed), amounts=(*later.amounts, *(0 for _ in unnamed)))
        _declare_before(run, split, declaration)
    if is_own_loss or not (is_asked or (first and bout.takes_late_declarations)):
        _only_a_claim(bout, fighter, later, run)
        return
    action = later.action or run.intent.action or _action_meant(bout, later, run, first)
    targets = later.targets or run.intent.targets
    intent = replace(later, action=action, targets=targets, stated=later.stated or run.intent.stated)
    if action is ruled and intent.stated == run.intent.stated:
        if is_asked and targets:
            _name_targets(bout, run, intent)
            if first and bout.SYSTEM.phases:  # Other rulings may have come since the roll's own.
                bout.say("aims", name=fighter.name, targets=listed(target.name for target in targets))
            return
        is_same = action.target == "self" or not targets or list(targets) == run.targets
        if is_same and not (later.amounts and Share in action.effects and len(targets) > 1):
            _claim(bout, run, intent)
            return
    if first is None:
        raise Refusal("roll_first")
    if action not in bout.open_actions:
        raise illegal("not_in_phase", action=action.label)
    if not _fits(action, intent, run, first.dice):
        raise illegal("other_dice", action=action.label)
    _declare_before(run, intent, declaration)


def _splits_anew(bout: Course, later: Intent, run: Run) -> bool:
    """Says whether a signed result shares out the latest ruling's amount, among the same targets, in other parts."""
    if not (run.action and Share in run.action.effects and later.amounts and run.is_over and len(run.targets) > 1):
        return False
    ruled = {fighter: amount for fighter, amount, _ in run.amounts if amount and fighter in run.targets}
    claimed = dict(zip(later.targets, later.amounts, strict=False))
    is_whole = sum(map(abs, claimed.values())) == sum(map(abs, ruled.values()))
    return run is bout.latest_run() and is_whole and claimed != ruled and claimed.keys() <= set(run.targets)


def _declare_before(run: Run, intent: Intent, declaration: Declaration) -> NoReturn:
    """Has the fight replayed as if the declaration had come before the actor's first roll."""
    verb = intent.action.name if intent.action else ""
    first = run.first_of(run.actor)
    assert first
    seats = tuple(target.seat for target in intent.targets)
    earliest = replace(first, serial=first.earlier[0]) if first.earlier else first
    raise Backdate(earliest, declaration=replace(declaration, verb=verb, targets=seats, amounts=intent.amounts))


def _only_a_claim(bout: Course, fighter: Combatant, later: Intent, run: Run) -> None:
    if later.amounts:
        _claim(bout, run, later)
    elif not run.is_over:
        if later.action not in (None, run.action) or (
            later.targets and run.targets and list(later.targets) != run.targets
        ):
            raise illegal("declare_first")
        if later.targets and not run.targets:
            _name_targets(bout, run, replace(later, action=run.action, stated=run.intent.stated))
    elif later.action:
        is_repeated = later.action is run.action and list(later.targets) in ([], run.targets) and not run.intent.action
        if bout.SYSTEM.turns or not is_repeated:
            bout.must_be_to_act(fighter)
    elif bout.SYSTEM.turns and list(later.targets) != run.targets:
        _before_the_roll(bout, fighter, later)


def _claim(bout: Course, run: Run, intent: Intent) -> None:
    if run.is_over:
        acting.check_claims(run, intent)
    elif intent.amounts:
        run.intent = replace(run.intent, targets=intent.targets, amounts=intent.amounts, serial=intent.serial)
        if not run.targets:
            _name_targets(bout, run, run.intent)


def _name_targets(bout: Course, run: Run, intent: Intent) -> None:
    assert run.action
    _, targets = choices.must_aim(run.action, bout.course, run.actor, intent)
    run.intent = replace(intent, action=run.intent.action)
    run.targets += targets
    exchange.open_defences(run.action, run.scene, targets)


def _action_meant(bout: Course, later: Intent, run: Run, first: Rolled | None) -> Action:
    """Returns the first action that the dice fit and that can be aimed, or can damage and heal, as the player says."""
    assert run.action
    fighter = run.actor
    if first is None:
        return run.action
    wanted = {Deal if amount < 0 else Heal for amount in later.amounts if amount}
    for action in acting.candidates(bout.open_actions, later):
        can = wanted <= action.effects or Share in action.effects
        if can and all(choices.is_on_right_side(action, fighter, target) for target in later.targets):
            is_usable = action is run.action or not choices.objection(action, _scene_after(run, action, later))
            if is_usable and _fits(action, later, run, first.dice):
                return action
    return run.action


def _scene_after(run: Run, action: Action, intent: Intent) -> Scene:
    """Returns the scene that a run would have begun with, had this been declared."""
    return choices.scene_for(action, run, run.actor, intent, intent.targets[0] if intent.targets else run.actor)


def _fits(action: Action, intent: Intent, run: Run, dice: Dice) -> bool:
    if action is run.action and intent.stated == run.intent.stated:
        return True
    opening = ahead.opening(action, _scene_after(run, action, intent))
    return opening is not None and opening.at_once and opening.lacking.dice == dice
