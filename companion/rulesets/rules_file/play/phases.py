"""This is the course of a fight whose host calls each phase."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import Self

from companion.referee.declarations import Call
from companion.referee.features import NPCS, PLAYERS, HostCalled, Result
from companion.referee.kit.attendance import Attendance
from companion.referee.moves import Dice, Entrant, Rolled, Setup
from companion.referee.outcome import Outcome
from companion.referee.phrases import Text, listed, phrase, term
from companion.referee.refusal import Refusal
from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.interpreter import ahead, choices
from companion.rulesets.rules_file.play import acting, results
from companion.rulesets.rules_file.play.bout import FileBout
from companion.rulesets.rules_file.play.call import OpenCall
from companion.rulesets.rules_file.play.summary import RoundSummary, SummaryByKind
from companion.rulesets.rules_file.state.fight import BARE, Intent
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Due, Run, Task
from companion.rulesets.rules_file.steps.kinds import Heal, Share, Win, Withdraw
from companion.rulesets.rules_file.system import Action, Ending


class PhasesBout(FileBout, HostCalled[Combatant]):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.called: OpenCall | None = None
        self._calls: list[OpenCall] = []  # These have been made, and their phases are not open yet.
        self._given_up: list[Text] = []  # The next call's ruling tells of these actions, which it has cut short.
        self._has_called_first = False  # The file's first phase has been called, so its next call ends a round.
        self._attendance = Attendance()  # It is told of each call once the next is made.
        self._results: dict[int, Callable[[], Result]] = {}  # By a roll's serial, this works out what it came to.

    def copy(self) -> Self | None:
        """Until a call is answered, no action is in hand, and the course can simply be begun again."""
        in_hand = self.runs or self.latest or self.unplaced or self.occasions or self.armed or self._calls
        if in_hand or not self.called or self.called.answered or self.course.need != "players" or self.ended_at:
            return None
        shared: list[object] = [self.setup, self.move]
        for fighter in self.fighters:
            shared += [fighter.entrant, fighter.sheet, fighter.worked, fighter.full, fighter.words]
        made_anew: dict[int, object] = {id(self.course): None, id(self._wait): None, id(self.offers): []}
        made_anew |= {id(self.draft): Outcome(), id(self._results): self._results.copy()}
        other = deepcopy(self, {id(part): part for part in shared} | made_anew)
        other.course = Run(other).begin(other.play_course())
        other.settle()
        return other

    # These say who is in.

    def enlist(self, entrant: Entrant, seat: int) -> Combatant:
        if self.SYSTEM.event.players_vs_npcs and entrant.side > NPCS:
            raise Refusal("players_and_npcs")
        return super().enlist(entrant, seat)

    def missing(self, fighter: Combatant) -> list[str]:
        """A fight between named sides could never end if an NPC's HP stayed unknown."""
        is_unknown = not fighter.max_hp and "hp" in self.SYSTEM.figures
        return ["hp"] if is_unknown and fighter.seat < len(self.setup.entrants) else []

    def welcomes(self, dice: Dice) -> bool:
        """Where the dice depend on the sheet, only the newcomer's own sheet could tell."""
        return bool(self._is_open_to_all() and self.looking(lambda: self._could_open(dice)))

    def stand_in(self) -> Combatant | None:
        """To say what one will do in a later phase is no answer to this one."""
        is_early = self.SYSTEM.declared_ahead and self.intents is not self.chosen_ahead
        return self.nobody if self._is_open_to_all() and not is_early else None

    def _is_open_to_all(self) -> bool:
        """After a `!fight`, only those who were named are in."""
        return self.called is not None and self.called.phase.who != "npcs" and not self.setup.entrants

    def _could_open(self, dice: Dice) -> bool:
        for action in self.open_actions:
            opening = ahead.opening(action, choices.scene_for(action, self.course, self.nobody, BARE, self.nobody))
            due = opening.lacking.dice if opening else None
            if (due and dice in (due, (1, due.sides, due.lowest))) or (action.roll and action.roll.dice_vary):
                return True
        return False

    def is_awaited(self, fighter: Combatant) -> bool:
        """Someone who may be an NPC can answer the players' calls, and is awaited once they have."""
        if fighter in self._attendance.passers_by or (self.called and fighter in self.called.fallen):
            return False
        if fighter.acted_in or fighter in self.intents or not self.called:
            return True
        return not (self.called.phase.who == "players" and self.called.may_be_npc(fighter))

    # The host calls.

    def on_call(self, call: Call) -> None:
        """Whatever is still owed from before the call is given up. A roll can still be given its target."""
        called, self.unplaced = OpenCall(self, call), {}
        for run in self.runs.copy():
            name = run.actor.name
            if run.need == "target" and run.first_of(run.actor):
                self.unplaced[run.actor] = run
                self._given_up.append(phrase("unplaced", name=name, roll=run.shown or run.rolls[0].total))
            else:
                self._given_up.append(phrase("unfinished", name=name))
            acting.drop(self, run)
        while isinstance(due := self.course.need, Due):
            due.tray.add(due.dice, None)
            self.course.resume()
        self._calls.append(called)

    def plain_calls(self) -> Iterator[Call]:
        names = list(self.SYSTEM.phases)
        following = names[(names.index(self.called.phase.name) + 1) % len(names)] if self.called else names[0]
        yield Call(following, npc=next((each.seat for each in self.fighters if each.npc and each.standing), None))

    def play_course(self) -> Task[None]:
        while True:
            if self.is_between_rulings() and self.judge.look():
                yield "players"
            elif self._calls:
                yield from self._open(self._calls[0])
                del self._calls[0]
            elif not (self.called and (yield from self._begin_or_end_a_turn(self.called))):
                yield "players"

    def _begin_or_end_a_turn(self, called: OpenCall) -> Task[bool]:
        """Returns False if no turn is due to begin or to end. The offers have then been made."""
        if self.pending.extra_acts:
            self.grant_extra_acts()
        if to_begin := called.to_begin():
            acts = limits.NUMBER if called.phase.acts == "any" else called.phase.acts
            times = max(called.call.times, len(called.phases))
            for each in to_begin if self.SYSTEM.has_plain_turns else to_begin[:1]:
                called.begun.add(each)
                yield from self.begin_turn(each, times if times > 1 else acts)
        elif fighter := acting.make_offers(self, lambda fighter: fighter.standing):
            if self.SYSTEM.event.whole_rounds and fighter.down and self.acts[fighter]:  # A host may yet raise them.
                called.begun.discard(fighter)
            yield from self.end_turn(fighter)
        else:
            return False
        return True

    def _open(self, called: OpenCall) -> Task[None]:
        self.draft.sentences += self._given_up
        self._given_up = []
        self._note_who_answered()
        for fighter in list(self.acts):
            yield from self.end_turn(fighter)
        self.summary, self.offers, self.pending.questions = None, [], ()
        self.occasions, self.intents, self.latest, self.rolls_against = {}, {}, {}, {}
        is_first = called.phase is next(iter(self.SYSTEM.phases.values()))
        starts_round = not self.called or self.SYSTEM.event.whole_rounds or (is_first and self._has_called_first)
        self._has_called_first |= is_first
        if self.called:
            self.turn += 1
        else:
            yield from self.moment("fight starts", self.fighters)
        if starts_round and self.called:
            yield from self.end_round()
            while self.judge.look(round_is_over=True):
                yield "players"
            self.round += 1
        self._enter(called)
        if starts_round:
            yield from self.moment("round starts", self.fighters)

    def _note_who_answered(self) -> None:
        for fighter in self.fighters:
            missed_a_round = self.SYSTEM.event.whole_rounds and fighter.standing and fighter.acted_in < self.round
            if fighter in self.latest:
                is_late = self.turn > 1 and not (self.setup.entrants or fighter.npc)
                self._attendance.note_answer(fighter, is_late)
            elif fighter in self.acts or missed_a_round:
                self._attendance.note_absence(fighter)

    def _enter(self, called: OpenCall) -> None:
        self.called, self.given, self.skill, self.is_secret = (
            called,
            called.given,
            called.call.skill,
            called.call.secret,
        )
        self.usual_target, self.needs_its_npc = called.npc, called.needs_npc
        self.open_actions = [action for phase in called.phases for action in phase.to_start]
        self.usual_action = self.open_actions[0] if self.open_actions else None
        self.intents = self.chosen_ahead if self.SYSTEM.declared_ahead in called.phases else self._take_due_choices()
        self.takes_late_declarations, self.takes_last_rolls = called.phase.declare != "before", False
        heading = called.heading()
        self.summary = None if called.phase.acts == "any" else self.new_summary(heading)
        self.draft.sentences.append(heading)
        if self.usual_action:
            self.invite(called, self.usual_action)

    def _take_due_choices(self) -> dict[Combatant, Intent]:
        """Takes out what fighters chose ahead for the call that has now come."""
        chosen = {} if self.SYSTEM.declared_ahead else self.chosen_ahead
        return {each: chosen.pop(each) for each, intent in list(chosen.items()) if intent.action in self.open_actions}

    def new_summary(self, heading: Text) -> RoundSummary:
        return SummaryByKind(self, *self.called.phases) if self.called and self.called.call.then else RoundSummary(self)

    def invite(self, called: OpenCall, action: Action) -> None:
        """Says how to answer a call, where there is nobody yet to prompt."""
        if self._is_open_to_all() and not any(fighter.standing and not fighter.npc for fighter in self.fighters):
            if action.roll and action.roll.first_dice and not action.host:
                self.say("everyone_rolls", dice=str(action.roll.first_dice.dice))
            else:
                self.say("everyone_declares", actions=listed(term(each.label) for each in self.open_actions[:6]))

    # The players answer.

    def open_to(self, fighter: Combatant) -> Sequence[Action]:
        """Where two kinds of roll are called for, a fighter's second is of the kind that their first was not."""
        if not (self.called and self.called.call.then and self.acts.get(fighter) == 1):
            return self.open_actions
        first, second = (phase.to_start for phase in self.called.phases)
        done = next((run.action for run in self.summary.runs if run.actor is fighter), None) if self.summary else None
        return second if done is None or done in first else first

    def _resume(self, run: Run) -> bool:
        is_over, called = super()._resume(run), self.called
        if not (run.action and called):
            return is_over
        if not run.action.when:
            called.answered.add(run.actor)
        if own := run.first_of(run.actor):
            ties_fail = self.CALLS[called.phase.name].ties_fail
            self._results[own.serial] = partial(results.result_of, run, run.need == "target", ties_fail)
        for fighter, _, healed in run.amounts if self.SYSTEM.event.whole_rounds else ():
            if 0 < healed == fighter.hp:  # They were down, and are back from the next call.
                called.begun.add(fighter)
        return is_over

    def result_of(self, roll: Rolled) -> Result | None:
        return self._results[roll.serial]() if roll.serial in self._results else None

    def take_otherwise(self, fighter: Combatant, roll: Rolled, effects: list[Text]) -> None:
        if (begun := self.latest.get(fighter)) and not begun.is_over:
            acting.drop(self, begun)
        run = Run(self)
        run.actor, run.rolls, run.shown, run.briefs = fighter, [roll], roll.total, effects
        run.amounts = [(self.fighters[each.seat], each.after - each.before, 0) for each in self.hp_changes]
        self.intents.pop(fighter, None)
        self.chosen_ahead.pop(fighter, None)
        self._attendance.note_answer(fighter, False)
        fighter.acted_in, self.has_ruled = self.round, True
        if self.called:
            self.called.answered.add(fighter)
        if fighter in self.acts:
            self.acts[fighter] -= 1
        if self.summary:
            self.summary.add(run)
        self._results[roll.serial] = partial(Result, "", effects=tuple(effects))

    def waiting_for_others(self) -> list[Combatant]:
        answered = self.called.answered if self.called else ()
        return super().waiting_for_others() + [
            each for each in self.fighters if each in answered and each not in self.acts
        ]

    # The fight ends.

    def decide(self) -> bool:
        """Once the last foe is down, the fight still waits for anyone who was called and could help a friend."""
        if self.SYSTEM.event.whole_rounds:
            is_owed = self._calls or any(map(self._owes, self.acts)) or (self.called and self.called.to_begin())
            return not is_owed and super().decide()
        if len(self._sides_left()) == 1 and not self._calls and any(map(self._could_help, self.acts)):
            if not self.takes_last_rolls:
                self.say("last_rolls")
            self.takes_last_rolls = True
            return False
        self.takes_last_rolls = super().decide()
        return self.takes_last_rolls

    def late_answer(self, fighter: Combatant, total: int) -> Text | None:
        if not (self.takes_last_rolls and self.acts.get(fighter, 0) > 0):
            return None
        rolled = phrase("name_and_roll", name=fighter.name, roll=total)
        return phrase("summed", names=rolled, effects=phrase("brief_no_foe_left"))

    def rolls_can_win(self) -> bool:
        """An open event needs a foe who can fall or win, unless the file has other ways to end."""
        foes = [fighter for fighter in self.fighters if fighter.side != PLAYERS]
        has_foe = any(foe.max_hp for foe in foes) if self.SYSTEM.event.players_vs_npcs else bool(foes)
        has_other_ways = self.SYSTEM.ending != Ending() or not self.SYSTEM.steps.isdisjoint({Win, Withdraw})
        return has_foe or has_other_ways or bool(self.setup.entrants)

    def _sides_left(self) -> set[int]:
        return {fighter.side for fighter in self.fighters if not fighter.out}

    def _owes(self, fighter: Combatant) -> bool:
        return fighter.standing and self.acts[fighter] > 0 and self.is_awaited(fighter)

    def _could_help(self, fighter: Combatant) -> bool:
        """Someone who has said nothing may be about to roll first, and then say that it was a heal."""
        if not self._owes(fighter):
            return False
        run, intent = self.latest.get(fighter), self.intents.get(fighter, BARE)
        if action := run.action if run and not run.is_over else intent.action:
            return action.target not in ("enemy", "self") or Heal in action.effects
        dice = [action.roll and action.roll.first_dice for action in self.open_actions]
        heals = [each for each, action in zip(dice, self.open_actions, strict=True) if action.effects & {Heal, Share}]
        is_needed = any(each.lost and each.side == fighter.side and not each.left for each in self.fighters)
        has_named_a_friend = any(each.side == fighter.side for each in intent.targets)
        return has_named_a_friend or (is_needed and bool(heals) and dice[0] in heals)

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        """A host who ends the fight when all of one side have fallen leaves the other side its win."""
        self.takes_last_rolls = False
        sides, left = {fighter.side for fighter in self.fighters}, self._sides_left()
        if self.SYSTEM.event.players_vs_npcs:
            side = PLAYERS if side is None and NPCS in sides - left else side
        elif otherwise == "ended" and len(sides) > 1:
            side = left.pop() if len(left) == 1 else None
        super().finish(side, otherwise)
