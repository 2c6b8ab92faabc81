"""This deals damage and heals, and sets off whatever answers that."""

from msgspec.structs import replace

from companion.referee.moves import Modifier
from companion.referee.phrases import Text, listed, phrase
from companion.rulesets.rules_file.interpreter import effects
from companion.rulesets.rules_file.interpreter.exchange import open_to_reactions, trigger
from companion.rulesets.rules_file.interpreter.rolling import Amount, rolled_aside
from companion.rulesets.rules_file.interpreter.sums import sum_of
from companion.rulesets.rules_file.state.fight import Occasion
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Scene, Task
from companion.rulesets.rules_file.system import ARMOUR, DamageRules, label

_PLAIN = DamageRules()


def damage(scene: Scene, victim: Combatant, amount: Amount, kind: str = "") -> Task[None]:
    bout, run, dealer = scene.bout, scene.run, scene.giver or scene.actor
    number, shown, summed = amount.number, amount.shown, replace(amount.summed, purpose="damage")
    run.amounts.append((victim, -number, -number))
    scene.dealt, scene.damage = 0, None
    if number and victim.seat < 0 and any(each.side != dealer.side for each in bout.fighters):
        scene.tell("no_foe_left", phrase("brief_no_foe_left"))
    elif number and victim.seat < 0:  # An event may have no enemy.
        scene.tell("deals", phrase("brief_deals_nobody", damage=number), name=dealer.name, damage=shown)
        scene.record(dealer, None, summed)
    if not number or victim.down or victim.left or victim.benched:
        return
    aimed_at, victim = victim, _guard_of(scene, victim) if victim.statuses else victim
    if victim is not aimed_at:
        scene.tell("guards", phrase("brief_guards"), name=victim.name, friend=aimed_at.name)
    own, is_copied = scene.of(victim), run.is_copied
    start = run.cut(is_copied=True) if bout.SYSTEM.takes_back else 0
    own.amount, own.kinds = number, scene.kinds | {kind} if kind else scene.kinds
    felt = number
    if bout.SYSTEM.damage != _PLAIN:
        terms = yield from _reductions(own, dealer)
        if (felt := number + sum(term.amount for term in terms)) != number:
            gap = "" if shown == number else ", "  # Without it, 3+5=8 less 1 would read as 3+5=8-1.
            shown = phrase("reduced", damage=felt, amount=shown, change=f"{gap}{felt - number:+}")
        absorbed, told = _absorb(own, felt)
        shown = phrase("absorbed", damage=shown, figures=listed(told)) if told else shown
        summed.modifiers += (*terms, *absorbed)
        summed.total = felt + sum(term.amount for term in absorbed)
    scene.dealt = victim.hurt(summed.total, dealer)
    bout.draft.damage += summed.total
    scene.record(dealer, victim, summed)
    if victim is scene.actor:  # This has no name in it, so that a summary groups those who take the same.
        brief = phrase("brief_takes", damage=felt)
    else:
        brief = phrase("brief_deals", damage=felt, name=victim.name)
    key = "takes" if victim.max_hp or bout.SYSTEM.bands else "takes_uncounted"
    scene.tell(key, brief, name=victim.name, damage=shown, health=victim.health)
    if dealer.side != victim.side:
        victim.attacker = dealer
    if victim.down:
        yield effects.fall(scene, victim)
    for fighter in (victim,) if victim is aimed_at else (victim, aimed_at):
        if fighter.statuses:
            yield from effects.count_all(own.of(fighter), "hit", fighter.held())
    if bout.SYSTEM.answered:
        occasion = scene.occasion(victim, dealer, number)
        occasion.what, occasion.kinds = "hurt", own.kinds
        occasion.changes = run.changes[start : run.cut(run.is_copied)]
        if run.action:
            open_to_reactions(bout, occasion, "hurt")
        yield from _after_damage(scene, occasion, dealer)
        if occasion.changes:  # No trigger has covered the damage, so a reaction can take it back with all it set off.
            occasion.changes, scene.damage = run.changes[start : run.cut(run.is_copied)], occasion
    if run.is_copied and not is_copied:
        run.cut(is_copied=False)


def _after_damage(scene: Scene, occasion: Occasion, dealer: Combatant) -> Task[None]:
    victim = occasion.subject
    friends = [ally for ally in scene.bout.allies(victim) if ally is not victim]
    dealers = [] if dealer is victim else [dealer]
    yield from trigger("hurt", [victim], occasion, scene)
    yield from trigger("ally hurt", friends, occasion, scene)
    yield from trigger("deals damage", dealers, occasion, scene)
    if victim.down:
        yield from trigger("fells", dealers, occasion, scene)
        yield from trigger("ally falls", friends, occasion, scene)


def _guard_of(scene: Scene, victim: Combatant) -> Combatant:
    for status, held in victim.held():
        if status.giver_takes_damage and (guard := scene.bout.giver_of(held)) and guard.standing:
            return guard
    return victim


def _reductions(own: Scene, dealer: Combatant) -> Task[list[Modifier]]:
    """Lists what the keys of `[damage]` take off the damage, or add to it."""
    rules, left, terms = own.bout.SYSTEM.damage, own.amount, list[Modifier]()
    if rules.reduce_by and (reduction := (yield from rolled_aside(rules.reduce_by, own, ARMOUR))):
        named = own.of(own.actor)
        named.amount, named.tray, named.cause = own.amount, own.tray, "reduce_by"
        own.record(dealer, own.actor, sum_of(rules.reduce_by, named, own.actor.name, "reduction", reduction))
        terms.append(Modifier(-reduction, "reduction"))
        left -= reduction
    within = max(left, own.value(rules.at_least)) if rules.at_least else left
    within = max(0, min(within, own.value(rules.at_most)) if rules.at_most else within)
    return [*terms, Modifier(within - left, "at least" if within > left else "at most")] if within != left else terms


def _absorb(own: Scene, amount: int) -> tuple[list[Modifier], list[Text]]:
    """Uses figures up in place of HP. It returns what each took off the damage, and the words for that."""
    victim, terms, told = own.actor, list[Modifier](), list[Text]()
    for figure, condition in own.bout.SYSTEM.damage.absorbed_by:
        soaked = min(amount, own.figure(victim, figure))
        if soaked > 0 and own.holds(condition):
            victim.set_figure(figure, victim.figure_now(figure) - soaked)
            amount -= soaked
            terms.append(Modifier(-soaked, label(figure)))
            if figure not in own.bout.SYSTEM.quiet:
                told.append(phrase("off_figure", amount=soaked, figure=label(figure)))
    return terms, told


def heal(scene: Scene, patient: Combatant, amount: Amount) -> Task[None]:
    bout, number = scene.bout, amount.number
    stays_down = patient.down and not (bout.SYSTEM.down.revive or patient is scene.fallen)
    is_healed = number and not (patient.left or stays_down)
    restored = patient.heal(number, scene.actor) if is_healed else 0
    scene.run.amounts.append((patient, number, restored))
    if not is_healed:
        return
    shown, summed = amount.shown, replace(amount.summed, purpose="healing")
    if patient.max_hp and restored < number:
        summed.total, summed.modifiers = restored, (*summed.modifiers, Modifier(restored - number, "max hp"))
        shown = phrase("capped", amount=restored, rolled=shown) if summed.faces else restored
    if summed.total or summed.faces or not scene.triggered:
        scene.record(scene.giver or scene.actor, patient, summed)
        brief = phrase("brief_heals", amount=summed.total, name=patient.name) if summed.total else ""
        key, shown = ("recovers", shown) if summed.total else ("needs_no_healing", amount.shown)
        if bout.SYSTEM.bands:
            key, shown = "healed", amount.shown
        scene.tell(key, brief, name=patient.name, amount=shown, health=patient.health)
    if "healed" in bout.SYSTEM.answered:
        yield from trigger("healed", [patient], scene.occasion(patient, scene.actor, number), scene)
