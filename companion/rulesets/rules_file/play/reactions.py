"""A player declares a reaction, which answers something that has happened and amends the ruling on it.

Where the fight has gone on since, the declaration is backdated to just before that ruling. In the replay it is "armed"
until the ruling is made, and is then played before anything else.
"""

from collections.abc import Iterator

from companion.referee.declarations import Declaration
from companion.referee.moves import Backdate
from companion.referee.refusal import Refusal, illegal
from companion.rulesets.rules_file.interpreter import choices
from companion.rulesets.rules_file.interpreter.exchange import answer_to
from companion.rulesets.rules_file.play import acting
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.state.fight import BARE, Intent, Occasion
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import UNNAMED
from companion.rulesets.rules_file.system import INTERRUPTS, ROLLS, Action, label


def declare(bout: Course, fighter: Combatant, action: Action, intent: Intent, declaration: Declaration) -> None:
    if bout.move.backdated:
        bout.armed.append((fighter, intent))
        return
    unfinished = [run.action for run in bout.runs if run.action and run.action.when and run.actor is fighter]
    if action in unfinished or (unfinished and action.when not in INTERRUPTS):
        raise Refusal("roll_first")
    if action.when in INTERRUPTS:
        _interrupt(bout, fighter, action, intent)
        return
    occasion = _answered(bout, fighter, action, intent)
    if occasion.what == "rolled":
        before = occasion.move
    else:  # Dice that were rolled since would no longer fit, if the reaction had to wait for its own first.
        is_clear = bout.anchor and (not action.has_dice or bout.last_roll <= bout.anchor.serial)
        before = bout.anchor if is_clear and occasion.run not in bout.runs else None
    if before:
        aimed = Declaration(action.name, "", (occasion.subject.seat,), (), declaration.number, declaration.text)
        raise Backdate(before, declaration=aimed)
    bout.winners = None
    _start(bout, fighter, action, occasion, intent)


def play_armed(bout: Course) -> bool:
    """Starts the next armed reaction whose ruling has been made, and says whether there was one."""
    for armed in bout.armed:
        fighter, intent = armed
        if intent.action and intent.action.when not in ROLLS:
            bout.armed.remove(armed)
            try:
                _start(bout, fighter, intent.action, _answered(bout, fighter, intent.action, intent), intent)
            except Refusal:
                bout.note("reaction_lapsed", name=fighter.name, action=intent.action.label)
            return True
    return False


def _start(bout: Course, fighter: Combatant, action: Action, occasion: Occasion, intent: Intent) -> None:
    del bout.occasions[occasion.what, occasion.subject]
    scene = answer_to(occasion, action, bout.course, fighter, intent)
    acting.start(bout, action, scene, [scene.target], Intent(action=action, stated=intent.stated))


def _interrupt(bout: Course, fighter: Combatant, action: Action, intent: Intent) -> None:
    bout.must_stand(fighter)
    if status := fighter.skipping(bout.round):
        raise illegal("barred", action=action.label, status=label(status))
    if action.when == "about to roll" and not any(owed.fighter is fighter for owed in bout.wait().rolls):
        raise illegal("not_about_to_roll", action=action.label)
    acting.start(bout, action, *choices.must_aim(action, bout.course, fighter, intent), intent)


def _answered(bout: Course, fighter: Combatant, action: Action, intent: Intent) -> Occasion:
    """Returns the latest occasion that the reaction can answer, or raises why there is none."""
    refusal = None
    for occasion in _occasions(bout, fighter, action):
        if not intent.targets or action.when == occasion.what or occasion.subject in intent.targets:
            known, key = occasion.objections, (fighter, action)
            objection = known[key] if key in known else _objection(bout, fighter, action, occasion, intent)
            if objection is None:
                return occasion
            refusal = refusal or objection
    is_own = (action.when.removeprefix("ally "), fighter) in bout.occasions and action.when.startswith("ally ")
    raise refusal or illegal("only_for_others" if is_own else "nothing_to_answer", action=action.label)


def _occasions(bout: Course, fighter: Combatant, action: Action) -> Iterator[Occasion]:
    whose, _, what = action.when.rpartition(" ")
    for occasion in reversed(bout.occasions.values()):
        subject = occasion.subject
        relation = "" if subject is fighter else "ally" if subject.side == fighter.side else "enemy"
        if occasion.what == what and whose in (relation, "anyone"):
            yield occasion


def _objection(bout: Course, fighter: Combatant, action: Action, occasion: Occasion, intent: Intent) -> Refusal | None:
    was_felled = fighter.down and fighter.fell_in == occasion.round and action.when in ("hurt", "rolled")
    if not fighter.standing and not was_felled:
        return illegal("you_are_down")
    if status := fighter.skipping(bout.round):
        return illegal("barred", action=action.label, status=label(status))
    scene = answer_to(occasion, action, bout.course, fighter, intent)
    if scene.target is UNNAMED:
        return illegal("nobody_to_target", action=action.label)
    return choices.objection(action, scene)


def remember_objections(bout: Course) -> None:
    """Notes who may answer the latest ruling, before the end of the round changes that."""
    for action in bout.SYSTEM.reactions:
        for fighter in bout.fighters:
            for occasion in _occasions(bout, fighter, action):
                if not action.choose and occasion.round == bout.round:
                    occasion.objections[fighter, action] = _objection(bout, fighter, action, occasion, BARE)


def is_open(bout: Course, fighter: Combatant, action: Action) -> bool:
    return any(not _objection(bout, fighter, action, each, BARE) for each in _occasions(bout, fighter, action))
