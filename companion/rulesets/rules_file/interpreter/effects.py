"""This changes a fighter's figures and statuses, and tells of it in the ruling."""

from msgspec.structs import replace

from companion.referee.kit.statuses import Status as Held
from companion.referee.phrases import Phrase, Text, phrase, term
from companion.rulesets.rules_file.formulas.formula import whole
from companion.rulesets.rules_file.interpreter.rolling import do_steps, rolled_aside
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Scene, Task
from companion.rulesets.rules_file.system import MAX_HP, Duration, Status, Unit, label

Statuses = list[tuple[Status, Held]]
_DURATION = Phrase("why_duration")


def brief_on(scene: Scene, fighter: Combatant, said: Text) -> Text:
    return said if fighter is scene.actor else phrase("brief_on", effect=said, name=fighter.name)


def fall(scene: Scene, fallen: Combatant) -> Task[None]:
    fallen.fell_in = scene.bout.round
    if not scene.bout.SYSTEM.bands:  # Their short rulings leave this to the HP.
        scene.tell("down", name=fallen.name)
    own = scene.of(fallen)
    own.fallen, own.cause = fallen, "down"
    yield from do_steps(scene.bout.SYSTEM.down.do, own)


def set_figure(scene: Scene, fighter: Combatant, figure: str, value: int) -> Task[None]:
    was, value = fighter.figure_now(figure), whole(value)
    if figure in ("hp", MAX_HP):
        value = max(0, min(value, fighter.max_hp)) if figure == "hp" else max(1, value)
    if value == was or fighter.left or (figure == MAX_HP and not fighter.max_hp):
        return
    if figure in scene.bout.SYSTEM.quiet:
        scene.run.effects += 1
    else:
        brief = brief_on(scene, fighter, phrase("figure", figure=label(figure), value=value))
        scene.tell("changes", brief, name=fighter.name, figure=label(figure), was=was, now=value)
    if figure != "hp":
        fighter.set_figure(figure, value)
        return
    fighter.set_lost(fighter.max_hp - value, scene.actor)
    if not value:
        yield fall(scene, fighter)


def fit_max_hp(scene: Scene, fighter: Combatant) -> None:
    """Brings a fighter's maximum HP into line with their statuses."""
    was, fighter.lent = fighter.max_hp, sum(added.amount for added in scene.added(fighter, MAX_HP))
    if fighter.full_hp() not in (0, was):
        fighter.fit_max_hp()
        scene.tell("changes", name=fighter.name, figure=label(MAX_HP), was=was, now=fighter.max_hp)


def give(scene: Scene, bearer: Combatant, status: Status, amount: int, lasts: Duration) -> Task[None]:
    name, earlier = status.name, bearer.statuses.get(status.name)
    count = (yield from rolled_aside(lasts.count, scene, _DURATION)) if lasts.count else 1
    held = Held(
        name=name,
        left=None if lasts.unit in ("fight", "rest") else count,
        counted_in=lasts.unit,
        amount=whole(amount + earlier.amount) if earlier and status.stacks else amount,
        giver=(scene.giver or scene.actor).seat,
    )
    if bearer.left or count < 1 or (scene.triggered and held == earlier and lasts.unit != "round"):
        return
    said: Text = phrase("figure", figure=label(name), value=held.amount) if held.amount else term(label(name))
    brief = brief_on(scene, bearer, said)
    if status.starts_next_fight:
        bearer.to_come[name] = held
        scene.tell("gains_next_fight", brief, name=bearer.name, status=said)
        return
    bearer.statuses.give(held)
    bearer.given_in[name] = scene.bout.round
    if count > 1:
        said = phrase(f"for_{lasts.unit}s", status=said, count=count)
    scene.tell("gains", brief, name=bearer.name, status=said)
    if MAX_HP in status.adds:
        fit_max_hp(scene, bearer)


def clear(scene: Scene, bearer: Combatant, status: Status, told: bool = True) -> None:
    if not bearer.statuses.clear(status.name):
        return
    for figure, _ in scene.bout.SYSTEM.damage.absorbed_by:
        # What was used up of a shield that the status gave goes with the status.
        if figure in status.adds and bearer.figure_now(figure) < 0:
            bearer.set_figure(figure, 0)
    if told:
        scene.tell("loses", name=bearer.name, status=label(status.name))
    if MAX_HP in status.adds:
        fit_max_hp(scene, bearer)


def count_all(scene: Scene, unit: Unit, statuses: Statuses) -> Task[None]:
    """Counts one turn, roll, action or hit off those of the actor's statuses that go by it and are still as listed."""
    for status, held in statuses:
        if held.counted_in == unit and scene.actor.statuses.get(status.name) is held and counts(scene, status, held):
            yield from count_down(scene, status, held)


def counts(scene: Scene, status: Status, held: Held) -> bool:
    return status.counts is None or scene.of_status(scene.actor, held).holds(status.counts)


def count_down(scene: Scene, status: Status, held: Held) -> Task[None]:
    bearer = scene.actor
    if held.left and held.left > 1:
        bearer.statuses.give(replace(held, left=held.left - 1))
        return
    is_plain_to_see = held.counted_in in ("roll", "action") or (status.skips and held.counted_in == "turn")
    clear(scene, bearer, status, told=not (is_plain_to_see or bearer.down))
    yield do_steps(status.at_end, scene.of_status(bearer, held))


def count_rolls(scene: Scene) -> Task[None]:
    """A status that lasts for rolls is counted once the whole ruling is over."""
    rolled_with, scene.run.rolled_with = scene.run.rolled_with, {}
    for (bearer, name), held in rolled_with.items():
        if bearer.statuses.get(name) is held:
            yield from count_down(scene.of(bearer), scene.bout.SYSTEM.statuses[name], held)
