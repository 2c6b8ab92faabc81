"""Each kind of step is one class, which says how it is written, what it does and how it reads on a rules card.

A new step needs a class here and a row in the manual, and nothing else. Whatever it changes of a fighter, or of the
fight's `pending`, is taken back by `cancel` with no help from the step.
"""

import operator
from collections.abc import Callable, Sequence
from typing import ClassVar

from msgspec.structs import replace

from companion.referee.moves import Dice, Modifier
from companion.referee.outcome import Sum
from companion.referee.phrases import Phrase, phrase, term
from companion.rulesets.rules_file.formulas.tray import Tray
from companion.rulesets.rules_file.interpreter import effects, exchange, health
from companion.rulesets.rules_file.interpreter.rolling import Amount, do_step
from companion.rulesets.rules_file.state.copies import StateChange
from companion.rulesets.rules_file.state.fight import Occasion
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Due, Scene, Task
from companion.rulesets.rules_file.steps.reader import StepReader
from companion.rulesets.rules_file.system import ACTS, DAMAGE, ROLLS, Status, Step, StepForm, label

_WHOM = r"(?P<whom>(?:other )?[^\W\d][\w.]*)"
_TO = rf"(?: to {_WHOM})?"
_NAME = r"(?P<name>\w+)"
_AS = rf"(?: as {_NAME})?"
_AMOUNT = r"(?P<amount>.+?)"
_STATUS = rf"{_NAME}(?: (?!to |for ){_AMOUNT})?"
_FOR = r"(?: for (?P<lasts>.+))?"
_FIGURE = r"(?:(?P<whom>[\w.]+?)\.)??(?P<name>(?:max\.)?\w+)"


class HpStep(Step):
    """This step's amount is damage or healing."""

    @property
    def verb(self) -> str:
        return self.words.partition(" {")[0]


class Deal(HpStep):
    FORMS = (
        StepForm(rf"deal {_AMOUNT}{_AS}{_TO}", "deal 2, or deal d6 as fire to enemies", "enemy"),
        StepForm(rf"take {_AMOUNT}{_AS}", "take 2"),
    )
    WHY, WORDS, OWN_WORDS = Phrase("why_damage"), "deal {amount} {as_kind} {to_whom}", "take {amount} {as_kind}"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        return health.damage(scene, fighter, amount, self.name)


class Heal(HpStep):
    FORMS = StepForm(rf"heal {_AMOUNT}{_TO}", "heal 2", "ally"), StepForm(rf"recover {_AMOUNT}", "recover 2")
    WORDS, OWN_WORDS = "heal {amount} {to_whom}", "recover {amount}"
    WHY, ENDS_FIGHTS = Phrase("why_healing"), True

    def read(self, reader: StepReader) -> None:
        self.is_for_each_target = self.whom.text in ("target", "self")

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        return health.heal(scene, fighter, amount)


class Share(HpStep):
    FORMS = (StepForm(rf"share {_AMOUNT}{_AS}", "share 3", "any"),)
    WHY, WORDS = Phrase("why_damage"), "share out {amount} {as_kind}"

    def read(self, reader: StepReader) -> None:
        self.is_for_each_target = False

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        run, whole = scene.run, amount.number
        if whole and fighter is scene.bout.nobody:
            scene.tell("to_share", phrase("brief_shares", amount=whole), name=scene.actor.name, amount=amount.shown)
        elif whole:
            targets = run.targets if fighter in run.targets else [fighter]
            each, over = divmod(whole, len(targets))
            parts = {target: each + 1 if place < over else each for place, target in enumerate(targets)}
            claimed = dict(zip(run.intent.targets, map(abs, run.intent.amounts), strict=False))
            if claimed.keys() <= parts.keys() and sum(claimed.values()) == whole:
                parts = claimed
            if len(targets) > 1 and amount.summed.faces:
                scene.bout.say("to_share", name=scene.actor.name, amount=amount.shown)
            for target, part in parts.items():
                terms = (*amount.summed.modifiers, Modifier(part - whole, "shared out"))
                own = (
                    amount if part == whole else Amount(part, part, replace(amount.summed, total=part, modifiers=terms))
                )
                is_ally = target.side == scene.actor.side
                yield from health.heal(scene, target, own) if is_ally else health.damage(scene, target, own, self.name)


class StatusStep(Step):
    NAMED = "status"

    def status(self, scene: Scene) -> Status:
        """The step can name a status that the player has stated with the action."""
        statuses = scene.bout.SYSTEM.statuses
        return statuses.get(self.name) or list(statuses.values())[scene.stated[self.name] - 1]


class Give(StatusStep):
    FORMS = (
        StepForm(rf"give {_STATUS}{_TO}{_FOR}", "give stunned, or give poisoned 2 for 3 rounds", "ally"),
        StepForm(rf"gain {_STATUS}{_FOR}", "gain braced"),
    )
    WORDS, OWN_WORDS = "give {whom} {name} {amount} {lasts}", "gain {name} {amount} {lasts}"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        status = self.status(scene)
        return effects.give(scene, fighter, status, amount.number, self.lasts or status.lasts)


class Clear(StatusStep):
    FORMS = (
        StepForm(rf"clear {_NAME}(?: from {_WHOM})?", "clear poisoned", "ally"),
        StepForm(rf"lose {_NAME}", "lose braced"),
    )
    WORDS, OWN_WORDS, ENDS_FIGHTS = "clear {name} from {whom}", "lose {name}", True

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        effects.clear(scene, fighter, self.status(scene))


class FigureStep(Step):
    NAMED, ENDS_FIGHTS = "figure", True
    WORK: ClassVar[Callable[[int, int], int]]  # It is given the figure and the amount, and returns the new figure.

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        value = type(self).WORK(fighter.figure_now(self.name), amount.number)
        return effects.set_figure(scene, fighter, self.name, value)


class Set(FigureStep):
    FORMS = (StepForm(rf"set {_FIGURE} to {_AMOUNT}", "set might to 3"),)
    WORDS, WORK = "{whose} {name} becomes {amount}", lambda _, amount: amount


class Add(FigureStep):
    FORMS = (StepForm(rf"add {_AMOUNT} to {_FIGURE}", "add 1 to target.might"),)
    WORDS, WORK = "add {amount} to {whose} {name}", operator.add


class Subtract(FigureStep):
    FORMS = (StepForm(rf"subtract {_AMOUNT} from {_FIGURE}", "subtract 1 from target.might"),)
    WORDS, WORK = "{whose} {name} drops by {amount}", operator.sub


class Restore(Step):
    FORMS = StepForm(rf"restore {_NAME}{_TO}", "restore parry", "ally"), StepForm(rf"regain {_NAME}", "regain parry")
    WORDS, OWN_WORDS = "give {whom} back a use of {name}", "get back a use of {name}"
    NAMED, ENDS_FIGHTS = "action with uses", True

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        used = fighter.used.get(self.name, 0)
        is_unpaid = fighter is scene.actor and self.name == scene.cause  # An action's use is counted after its steps.
        if used > (-1 if is_unpaid else 0):
            fighter.used[self.name] = used - 1
            brief = effects.brief_on(scene, fighter, phrase("brief_regains", action=label(self.name)))
            scene.tell("regains", brief, name=fighter.name, action=label(self.name))


class Then(Step):
    FORMS = (StepForm(rf"then {_NAME}(?: on {_WHOM})?", "then attack", "self"),)
    NAMED, WORDS = "action", "use {name} {on_whom}"

    def read(self, reader: StepReader) -> None:
        self.follows = self.name

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        if not fighter.down or fighter is scene.fallen:
            action, following = scene.bout.SYSTEM.actions[self.name], scene.of(scene.actor, fighter)
            following.amount, following.giver, following.answers = scene.amount, scene.giver, scene.answers
            following.kinds, following.cause = scene.kinds | action.kinds, action.name
            following.fallen, following.defender = scene.fallen, None
            yield exchange.play(action, following, [fighter], leads=False)
            scene.dealt, scene.damage = following.dealt, following.damage


class AskLeave(Step):
    """The fight goes on as if the answer were no. A yes is backdated to the move that asked, and is then found here."""

    FORMS, WORDS = (StepForm(r"ask (?!ask ).+", "ask deal 2"),), "{asked} (if it is allowed)"
    asked: Step

    def read(self, reader: StepReader) -> None:
        self.asked = reader.step(self.text.partition(" ")[2])
        self.needs_target = self.is_for_each_target = True

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        bout, text, asked = scene.bout, self.asked.text, self.asked.amount
        if scene.target.down or scene.run.is_trial:
            return
        if asked and not asked.has_dice:  # The table is told the figure, and not its formula.
            text = text.replace(asked.text, str(scene.value(asked)), 1)
        wish = phrase("wish", name=scene.actor.name, step=text.replace("_", " "), target=scene.target.name)
        if not bout.early_answers:
            bout.pending.questions += ((scene.target, bout.move),)
            scene.tell("asks", wish=wish)
        elif bout.early_answers.pop(0):
            yield from do_step(self.asked, scene)
        else:
            scene.tell("wish_denied", wish=wish)


class Say(Step):
    FORMS = (StepForm(r"say .+", "say A fine blow!"),)
    WORDS, ENDS_FIGHTS = '"{said}"', True

    def read(self, reader: StepReader) -> None:
        self.name, self.is_for_each_target = self.text.partition(" ")[2], True

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        scene.tell("said" if self.name[-1] in ".!?…" else "words", term(self.name.rstrip(".")), words=self.name)


class Nothing(Step):
    FORMS, WORDS = (StepForm("nothing", "nothing"),), "nothing happens"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        pass


class ActAgain(Step):
    FORMS = StepForm("act again", "act again"), StepForm("target acts again", "target acts again", "ally")
    WORDS, OWN_WORDS = "the target acts again", "act again"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        if fighter.standing:
            extra_acts = scene.bout.pending.extra_acts
            extra_acts[fighter] = extra_acts.get(fighter, 0) + 1
            scene.tell("acts_again", effects.brief_on(scene, fighter, phrase("brief_acts_again")), name=fighter.name)


class GoNext(Step):
    FORMS, WORDS = (StepForm("go next", "go next"),), "you go next"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        scene.bout.pending.goes_next = fighter


class Win(Step):
    FORMS, WORDS = (StepForm("win", "win"),), "you win the fight"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        scene.run.announce()
        scene.bout.pending.victors[fighter] = True
        scene.run.effects += 1


class Withdraw(Step):
    FORMS, WORDS = (StepForm("withdraw", "withdraw"),), "you leave the fight"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        if not fighter.left:
            fighter.left = True
            scene.tell("leaves", phrase("brief_leaves"), name=fighter.name)


# The steps below amend what a reaction answers.


def _answered(scene: Scene, what: str) -> Occasion | None:
    """A hidden action can have any of these steps, and can follow any reaction."""
    return scene.answers if scene.answers and scene.answers.what == what else None


def _take_back(scene: Scene, occasion: Occasion) -> list[Combatant]:
    """Restores the state from before the occasion, and returns the fighters whose HP that has changed."""
    bout, changes, occasion.changes = scene.bout, occasion.changes, ()
    lost = {fighter: fighter.lost for fighter in bout.fighters}

    def restore(changes: Sequence[StateChange]) -> None:
        for change in reversed(changes):
            change.take_back()
            if occasion.run is not scene.run:  # Within its own run, taking it back is one more change of that run.
                change.forget()

    restore(changes)
    for stands, later in occasion.followers:
        if not stands():
            restore(later)
    bout.draft.damage = max(0, bout.draft.damage - sum(max(0, lost[each] - each.lost) for each in lost))
    return [fighter for fighter in lost if fighter.lost != lost[fighter]]


class Cover(Step):
    FORMS = (StepForm("cover(?P<name> free)?", "cover, or cover free"),)
    ANSWERS, TAKES_BACK = DAMAGE, True

    @property
    def words(self) -> str:
        return "cancel the damage" if self.name else "take the damage in their place"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        if (occasion := _answered(scene, "hurt")) and occasion.changes:
            subject, number, changed = occasion.subject, occasion.amount, _take_back(scene, occasion)
            scene.tell("spared", phrase("brief_spares", name=subject.name), name=subject.name, health=subject.health)
            for other in changed:
                if other is not subject:
                    scene.tell("back_to", name=other.name, health=other.health)
            if not self.name:
                summed = Sum(fighter.name, "", number, modifiers=(Modifier(number, "amount"),))
                yield from health.damage(scene, fighter, Amount(number, number, summed))


class Cancel(Step):
    FORMS, WORDS = (StepForm("cancel", "cancel"),), "the action is cancelled"
    ANSWERS, TAKES_BACK = ACTS, True

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        if (occasion := _answered(scene, "acted")) and occasion.changes:
            bout, name = scene.bout, occasion.subject.name
            bout.occasions = {key: each for key, each in bout.occasions.items() if each.run is not occasion.run}
            scene.tell("cancelled", phrase("brief_cancels", name=name), name=name)
            for other in _take_back(scene, occasion):
                scene.tell("back_to", name=other.name, health=other.health)


class Reroll(Step):
    FORMS = (
        StepForm(rf"reroll(?: (?P<name>best|worst)(?: die)?| die {_AMOUNT})?", "reroll, reroll worst or reroll die 2"),
    )
    ANSWERS = ROLLS

    def read(self, reader: StepReader) -> None:
        self.looks_at_dice = bool(self.name or self.amount)

    @property
    def words(self) -> str:
        if self.amount:
            return "die number {amount} is rolled again"
        return "the {name} die is rolled again" if self.name else "the roll is made again"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> Task[None]:
        if not (occasion := _answered(scene, "rolled")):
            return
        roller, tray, dice = occasion.subject, occasion.tray, occasion.tray.single_dice()
        if not self.looks_at_dice:
            was = occasion.rolls.their_total if occasion.mirrored else occasion.rolls.total
            scene.tell("rolls_again", name=roller.name, was=was)
            tray.rolled, occasion.rerolled = [], True
        elif dice and (self.name or 1 <= amount.number <= len(dice)):
            face, at, place = {"best": max(dice), "worst": min(dice)}.get(self.name) or dice[amount.number - 1]
            scene.tell("rolls_again", name=roller.name, was=face)
            due = Due(roller, Dice(1, *tray.rolled[at][0][1:]), Tray(), Phrase("why_reroll"))
            while not due.tray.rolled:
                yield due
            for roll in due.tray.moves:
                tray.replace_die(at, place, roll)
                occasion.rerolled = True


class ChangeRoll(Step):
    FORMS, ANSWERS = (StepForm(rf"change roll by {_AMOUNT}", "change roll by 2"),), ROLLS
    WORDS = "change the roll by {amount}"

    def run(self, scene: Scene, fighter: Combatant, amount: Amount) -> None:
        if occasion := _answered(scene, "rolled"):
            if occasion.mirrored:
                occasion.rolls.their_total += amount.number
            else:
                occasion.rolls.total += amount.number
            occasion.added.append(Modifier(amount.number, label(scene.cause)))
            scene.tell("roll_changed", name=occasion.subject.name, change=f"{amount.number:+}")
