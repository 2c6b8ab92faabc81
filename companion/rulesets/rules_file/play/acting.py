"""This offers a fighter the rolls that would start an action, and sees an action through from start to end."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from companion.referee.moves import Dice, Rolled
from companion.referee.phrases import listed, phrase, term
from companion.referee.refusal import Refusal
from companion.referee.wait import Ask, Owed, Question
from companion.rulesets.rules_file.formulas.tray import Tray
from companion.rulesets.rules_file.interpreter import ahead, choices, effects, exchange, picks
from companion.rulesets.rules_file.interpreter.rolling import aimed, due_from
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.state.fight import BARE, Intent
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Defence, NoTarget, Run, Scene, Task
from companion.rulesets.rules_file.system import Action

Offers = list[Owed | Ask]


def make_offers(bout: Course, has_turn: Callable[[Combatant], bool]) -> Combatant | None:
    """Works out what those whose turn it is can roll. It stops at a fighter whose turn is over, and returns them."""
    bout.offers = []
    if bout.SYSTEM.has_plain_turns and not bout.runs:  # The order in which turns end then makes no difference.
        for fighter, acts in bout.acts.items():
            if acts < 1:
                return fighter
    for fighter, acts in bout.acts.items():
        if fighter not in bout.latest or bout.latest[fighter].is_over:
            offers = _offers(bout, fighter) if acts > 0 and has_turn(fighter) else []
            if not offers and not bout.is_interrupted():
                return fighter
            if not bout.is_awaited(fighter):
                offers = [replace(offer, optional=True) for offer in offers if isinstance(offer, Owed)]
            bout.offers += offers
    return None


def _offers(bout: Course, fighter: Combatant) -> Offers:
    """Lists what would start the fighter's action. It is empty if they have no action that they may use."""
    intent = bout.intents.get(fighter, BARE)
    has_lost_its_foe = intent.targets and all(each.out and each.side != fighter.side for each in intent.targets)
    found = [] if has_lost_its_foe and not intent.action else _offers_for(bout, fighter, intent)
    if found or intent is BARE:
        return found
    bout.note("intent_lapsed", name=fighter.name)
    del bout.intents[fighter]
    if intent.action and intent.targets:  # The target has fallen since. The roll is still for that action.
        must_name = intent.targets[0].side == fighter.side
        bout.intents[fighter] = Intent(action=intent.action, stated=intent.stated, must_name=must_name)
    return _offers(bout, fighter)


def _offers_for(bout: Course, fighter: Combatant, intent: Intent) -> Offers:
    found: Offers = []
    offered: list[Dice] = []
    unrolled: list[str] = []
    for action in [intent.action] if intent.action else candidates(bout.open_to(fighter), intent):
        if offered and action.roll and action.roll.first_dice and action.roll.first_dice.dice in offered:
            continue
        scene = choices.scene_for(action, bout.course, fighter, intent)
        targets = choices.aim(action, scene, intent)
        if isinstance(targets, Refusal):
            continue
        opening = None if action.host else ahead.opening(action, scene)
        if opening is None:
            unrolled.append(action.label)
        elif opening.lacking.dice not in offered:
            pay = partial(_start_by_roll, bout, action, scene, targets, intent)
            why = phrase("why_action", action=bout.skill) if bout.skill and action.why else action.why
            due = due_from(fighter, scene.target, opening.lacking, Tray(), why, bool(action.roll))
            found.append(due.owed(pay, optional=bool(offered)))
            is_known = intent.action or (
                not offered and action is bout.usual_action and _is_faced(bout, fighter, targets)
            )
            offered += [due.dice, Dice(1, due.dice.sides, due.dice.lowest)]  # Dice can come one to a line.
            is_opposed = is_known and targets and targets[0] is not fighter
            if is_opposed and (early := ahead.defence_due(Defence(action, scene, targets[0], Tray()))):
                found.append(early.owed(pay, optional=not (intent.action or action.contest)))
    if unrolled and not found:
        found.append(Ask(fighter, phrase("choose_action", actions=listed(map(term, unrolled[:6]))), to_act=True))
    return found


def _is_faced(bout: Course, fighter: Combatant, targets: list[Combatant]) -> bool:
    """Says whether a roll by the target could only be against this fighter."""
    if len(bout.fighters) == 2:
        return True
    is_last = bool(bout.SYSTEM.phases) and len(bout.acts) == 1
    return bool(targets) and (bout.rolls_against.get(targets[0]) is fighter or (is_last and targets[0].npc))


def candidates(actions: Sequence[Action], intent: Intent) -> Sequence[Action]:
    """Lists the actions that a bare roll could be. With a target named, those that take none come last."""
    return sorted(actions, key=lambda action: action.target == "self") if intent.targets else actions


def _start_by_roll(
    bout: Course, action: Action, scene: Scene, targets: list[Combatant], intent: Intent, roll: Rolled
) -> None:
    run = start(bout, action, scene, targets, intent)
    run.rolls.append(roll)
    if roll.seat == scene.actor.seat:
        run.first_roll = roll
    else:
        exchange.open_defences(action, scene, targets)
        run.defences[0].tray.add(roll.dice, roll)


def start(bout: Course, action: Action, scene: Scene, targets: list[Combatant], intent: Intent) -> Run:
    run = scene.run = Run(bout)
    run.action, run.actor, run.intent, run.targets, run.scene = action, scene.actor, intent, targets, scene
    if not action.when:
        bout.intents.pop(run.actor, None)
        bout.latest[run.actor], bout.pending.questions, run.is_copied = run, (), bout.SYSTEM.takes_back
    bout.runs.append(run.begin(_whole_action(bout, action, scene)))
    return run


def _whole_action(bout: Course, action: Action, scene: Scene) -> Task[None]:
    run, actor = scene.run, scene.actor
    if action.host and not (yield from _hosts_word(action, scene)):
        return
    while action.cost and not run.cost:
        try:
            run.cost = choices.cost_of(action, scene)
        except NoTarget:
            yield from aimed(scene)
    held = actor.held()
    yield from exchange.play(action, scene, run.targets)
    if not action.is_unlimited:
        yield from exchange.pay(action, scene, run.cost)
    is_copied = run.is_copied
    if is_copied:  # The turn stays spent, whatever becomes of the action.
        run.cut(is_copied=False)
    for target in reversed(run.targets):
        actor.target = target if target.seat >= 0 else None
        if target.side != actor.side:
            actor.aimed_at = target
    if not action.free:
        actor.acted_in = bout.round
        if actor in bout.acts:
            bout.acts[actor] -= 1
    if is_copied:
        run.cut(is_copied=True)
    if held and not action.free:
        yield from effects.count_all(scene, "action", held)
    if bout.SYSTEM.answered and not action.when:
        yield from _after_action(action, scene)
    if run.rolled_with:
        yield from effects.count_rolls(scene)
    if run.intent.amounts:
        check_claims(run, run.intent)


def _after_action(action: Action, scene: Scene) -> Task[None]:
    bout, actor, occasion = scene.bout, scene.actor, scene.occasion(scene.actor, scene.named_target)
    occasion.changes = scene.run.changes
    exchange.open_to_reactions(bout, occasion, "acted")
    if bout.SYSTEM.turns:
        bout.occasions = {key: each for key, each in bout.occasions.items() if each.run is scene.run}
    if not action.free:
        friends = [ally for ally in bout.allies(actor) if ally is not actor]
        yield from exchange.trigger("acted", [actor], occasion, scene)
        yield from exchange.trigger("ally acted", friends, occasion, scene)
        yield from exchange.trigger("enemy acted", bout.enemies(actor), occasion, scene)
        yield from exchange.trigger("anyone acted", bout.fighters, occasion, scene)


def drop(bout: Course, run: Run) -> None:
    """Ends an action where it stands. If it has had any effect it is paid for, but nobody falls by that."""
    assert run.action
    bout.runs.remove(run)
    run.need, run.is_over, run.is_copied = None, True, False
    bout.has_ruled, bout.anchor = True, None
    if run.effects or run.first_of(run.actor):
        Run(bout).begin(exchange.pay(run.action, run.scene, {**run.cost, "hp": 0})).resume()
    if not run.action.when and run.actor in bout.acts:
        bout.acts[run.actor] = 0


def _hosts_word(action: Action, scene: Scene) -> Task[bool]:
    """Waits for the host to allow the action, with whatever they state, and returns whether they did."""
    bout, answers = scene.bout, list[bool]()
    form, kinds = picks.form(action.host), scene.kinds

    def answer(allowed: bool, text: str) -> None:
        if allowed:
            stated, rest = picks.read(action.host, None, text)
            if rest or (not stated and any(pick.low for pick in action.host.values())):
                raise Refusal("allow_with", form=form)
            picks.settle(action.host, stated, scene)
            if refusal := picks.objection(action.host, scene):
                refusal.kind, scene.kinds = None, kinds
                raise refusal
        answers.append(allowed)

    bout.say("asks_host", name=scene.actor.name, action=action.label)
    others = [fighter for fighter in bout.fighters if fighter.side != scene.actor.side]
    while not answers:
        yield Question(others[0] if others else scene.actor, phrase("ask_host_word", form=form), answer)
    if not answers[0]:
        bout.say("denied", who=scene.actor.name)
    return answers[0]


def check_claims(run: Run, intent: Intent) -> None:
    """A signed result must be the amount of a step, or of all the steps on that fighter, as dealt or as felt."""
    for target, claimed in zip(intent.targets, intent.amounts, strict=False):
        dealt = [amount for fighter, amount, _ in run.amounts if fighter is target]
        felt = [amount for fighter, _, amount in run.amounts if fighter is target]
        if claimed not in (sum(dealt), sum(felt), *dealt, *felt):
            due = f"{sum(dealt):+}" if sum(dealt) else 0
            blanks = {"figure": target.name, "claimed": f"{claimed:+}", "due": due}
            run.bout.find("wrong-claim", run.actor, "wrong_claim", intent.serial, **blanks)
