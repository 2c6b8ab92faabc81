"""This is the course of a fight whose host calls each phase."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from companion.referee.declarations import DC, Call
from companion.referee.features import NPCS, PLAYERS, HostCalled, Result
from companion.referee.kit.attendance import Attendance
from companion.referee.moves import Dice, Entrant, Rolled, Setup
from companion.referee.phrases import SECRET, Text, listed, phrase, term
from companion.referee.refusal import Misworded, Refusal
from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.interpreter import ahead, choices
from companion.rulesets.rules_file.play import acting, results
from companion.rulesets.rules_file.play.bout import FileBout
from companion.rulesets.rules_file.play.summary import Summary
from companion.rulesets.rules_file.state.fight import BARE
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Due, Run, Task
from companion.rulesets.rules_file.steps.kinds import Heal, Share
from companion.rulesets.rules_file.system import Action, Phase, label


class PhasesBout(FileBout, HostCalled[Combatant]):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.event = self.SYSTEM.event
        self.phase: Phase | None = None
        self._call = Call("")  # This opened the phase.
        self._calls: list[Call] = []  # These have been made, and their phases are not open yet.
        self._given_up: list[Text] = []  # The next call's ruling tells of these actions, which it has cut short.
        self._called: set[str] = set()
        self._begun: set[Combatant] = set()  # These have had their turn in the phase, or are having it.
        self._answered: set[Combatant] = set()  # These have acted in the phase.
        self._present = 0  # This many fighters were in the fight at the call.
        self._attendance = Attendance()  # It is told of each call once the next is made.
        self._results: dict[int, Callable[[], Result]] = {}  # By a roll's serial, this works out what it came to.

    def enlist(self, entrant: Entrant, seat: int) -> Combatant:
        if self.SYSTEM.event.players_vs_npcs and entrant.side > NPCS:
            raise Refusal("players_and_npcs")
        return super().enlist(entrant, seat)

    def missing(self, fighter: Combatant) -> list[str]:
        """A fight between named sides could never end if an NPC's HP stayed unknown."""
        is_unknown = "hp" in self.SYSTEM.figures and not fighter.max_hp
        return ["hp"] if is_unknown and fighter.seat < len(self.setup.entrants) else []

    def on_call(self, call: Call) -> None:
        """Whatever is still owed from before the call is given up. A roll can still be given its target."""
        call = replace(call, npc=self._npc_of(call))
        self.unplaced = {}
        for run in self.runs.copy():
            name = run.actor.name
            if run.need == "target" and run.has_rolled(run.actor):
                self.unplaced[run.actor] = run
                self._given_up.append(phrase("unplaced", name=name, roll=run.shown or run.rolls[0].total))
            else:
                self._given_up.append(phrase("unfinished", name=name))
            acting.drop(self, run)
        while isinstance(due := self.course.need, Due):
            due.tray.add(due.dice, None)
            self.course.resume()
        self._calls.append(call)

    def open_to(self, fighter: Combatant) -> list[Action]:
        """Where two kinds of roll are called for, a fighter's second is of the kind that their first was not."""
        if not (self._call.then and self.acts.get(fighter) == 1):
            return self.open_actions
        first, second = map(self._actions_in, (self._call.name, self._call.then))
        done = next((run.action for run in self.summary.runs if run.actor is fighter), None) if self.summary else None
        return second if done is None or done in first else first

    def _actions_in(self, phase: str) -> list[Action]:
        actions = (self.SYSTEM.actions[name] for name in self.SYSTEM.phases[phase].actions)
        return [action for action in actions if not action.when]

    def _phases_of(self, call: Call) -> list[Phase]:
        return [self.SYSTEM.phases[name] for name in (call.name, call.then) if name]

    def _npc_of(self, call: Call) -> int | None:
        """Where a phase needs an NPC and the host names none, it is the first one standing."""
        wanted = {phase.npc for phase in self._phases_of(call)}
        if "needed" not in wanted:
            return call.npc if "optional" in wanted else None
        standing = [fighter.seat for fighter in self.fighters if fighter.side != PLAYERS and fighter.standing]
        if call.npc is None and not standing:
            raise Misworded
        if call.npc is not None and call.npc not in standing:
            raise Refusal("no_target", name=self.fighters[call.npc].name)
        return standing[0] if call.npc is None else call.npc

    def result_of(self, roll: Rolled) -> Result | None:
        return self._results[roll.serial]() if roll.serial in self._results else None

    def _resume(self, run: Run) -> bool:
        is_over = super()._resume(run)
        if run.action and not run.action.when:
            self._answered.add(run.actor)
        if run.action and self.phase and (own := next((r for r in run.rolls if r.seat == run.actor.seat), None)):
            ties_fail = self.CALLS[self.phase.name].ties_fail
            self._results[own.serial] = partial(results.result_of, run, run.need == "target", ties_fail)
        for fighter, _, healed in run.amounts if self.event.whole_rounds else ():
            if 0 < healed == fighter.hp:  # They were down, and are back from the next call.
                self._begun.add(fighter)
        return is_over

    def take_otherwise(self, fighter: Combatant, roll: Rolled, effects: list[Text]) -> None:
        if (begun := self.latest.get(fighter)) and not begun.is_over:
            acting.drop(self, begun)
        run = Run(self)
        run.actor, run.rolls, run.shown, run.briefs = fighter, [roll], roll.total, effects
        run.amounts = [(self.fighters[each.seat], each.after - each.before, 0) for each in self.hp_changes]
        self.intents.pop(fighter, None)
        self.chosen_ahead.pop(fighter, None)
        self._attendance.note_answer(fighter, False)
        self._answered.add(fighter)
        fighter.acted_in, self.has_ruled = self.round, True
        if fighter in self.acts:
            self.acts[fighter] -= 1
        if self.summary:
            self.summary.add(run)
        self._results[roll.serial] = partial(Result, "", effects=tuple(effects))

    def welcomes(self, dice: Dice) -> bool:
        """Where the dice depend on the sheet, only the newcomer's own sheet could tell."""
        return bool(self._is_open_to_all() and self.looking(lambda: self._could_open(dice)))

    def stand_in(self) -> Combatant | None:
        return self.nobody if self._is_open_to_all() and not self.SYSTEM.declared_ahead else None

    def _is_open_to_all(self) -> bool:
        """After a `!fight`, only those who were named are in."""
        return self.phase is not None and self.phase.who != "npcs" and not self.setup.entrants

    def _could_open(self, dice: Dice) -> bool:
        for action in self.open_actions:
            scene = choices.scene_for(action, self.course, self.nobody, BARE)
            scene.target = self.nobody
            opening = ahead.opening(action, scene)
            due = opening.lacking.dice if opening else None
            if (due and dice in (due, due._replace(number=1))) or (action.roll and action.roll.dice_vary):
                return True
        return False

    def plain_calls(self) -> Iterator[Call]:
        names = list(self.SYSTEM.phases)
        following = names[(names.index(self.phase.name) + 1) % len(names)] if self.phase else names[0]
        yield Call(following, npc=next((each.seat for each in self.fighters if each.npc and each.standing), None))

    def waiting_for_others(self) -> list[Combatant]:
        done = [fighter for fighter in self.fighters if fighter in self._answered and fighter not in self.acts]
        return super().waiting_for_others() + done

    def play_course(self) -> Task[None]:
        while True:
            if self.is_between_rulings() and self.judge.look():
                yield "players"
                continue
            if self._calls:
                yield from self._open(self._calls[0])
                del self._calls[0]
                continue
            self.grant_extra_acts()
            to_come = [each for each in self.fighters if each not in self._begun] if self.phase else []
            if self.phase and (fighter := next(filter(self.is_to_begin, to_come), None)):
                self._begun.add(fighter)
                acts = limits.NUMBER if self.phase.acts == "any" else self.phase.acts
                times = 2 if self._call.then else self._call.times
                yield from self.begin_turn(fighter, times if times > 1 else acts)
            elif fighter := acting.make_offers(self, lambda fighter: fighter.standing):
                if self.event.whole_rounds and fighter.down and self.acts[fighter]:  # A host may yet raise them.
                    self._begun.remove(fighter)
                yield from self.end_turn(fighter)
            else:
                yield "players"

    def decide(self) -> bool:
        """Once the last foe is down, the fight still waits for anyone who was called and could help a friend."""
        if self.event.whole_rounds:
            return not (self._calls or any(map(self._is_yet_to_act, self.fighters))) and super().decide()
        if self._only_side() is not None and not self._calls and any(map(self._could_help, self.acts)):
            if not self.takes_last_rolls:
                self.say("last_rolls")
            self.takes_last_rolls = True
            return False
        self.takes_last_rolls = super().decide()
        return self.takes_last_rolls

    def _is_yet_to_act(self, fighter: Combatant) -> bool:
        if fighter in self._begun:
            return fighter.standing and self.acts.get(fighter, 0) > 0 and self.is_awaited(fighter)
        return self.phase is not None and self.is_to_begin(fighter)

    def _only_side(self) -> int | None:
        side = next((each.side for each in self.fighters if not each.out), None)
        return None if any(each.side != side and not each.out for each in reversed(self.fighters)) else side

    def _could_help(self, fighter: Combatant) -> bool:
        """Someone who has said nothing may be about to roll first, and then say that it was a heal."""
        if not (fighter.standing and self.acts[fighter] > 0 and self.is_awaited(fighter)):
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
        has_foes = len({each.side for each in self.fighters}) > 1
        if self.event.players_vs_npcs:
            npcs = [fighter for fighter in self.fighters if fighter.side == NPCS]
            side = PLAYERS if side is None and npcs and all(npc.out for npc in npcs) else side
        elif otherwise == "ended" and has_foes:
            side = self._only_side()
        super().finish(side, otherwise)

    def is_to_begin(self, fighter: Combatant) -> bool:
        is_newcomer = self.event.whole_rounds and fighter.seat >= self._present
        if not fighter.standing or not (is_newcomer or fighter.seat in (self._call.who or [fighter.seat])):
            return False
        if self.event.players_vs_npcs:
            return fighter.side == PLAYERS
        assert self.phase
        if self.phase.who == "npcs":
            return fighter.npc or self._may_be_npc(fighter)
        has_npcs_phase = any(phase.who == "npcs" for phase in self.SYSTEM.phases.values())
        return self.phase.who == "everyone" or not (fighter.npc or (has_npcs_phase and self._may_be_npc(fighter)))

    def _may_be_npc(self, fighter: Combatant) -> bool:
        """A host who says `!fight Ann vs Troll` may never say that the Troll is an NPC."""
        return fighter.side != PLAYERS and not any(entrant.npc for entrant in self.setup.entrants)

    def is_awaited(self, fighter: Combatant) -> bool:
        """Someone who may be an NPC can answer the players' calls, and is awaited once they have."""
        if fighter in self._attendance.passers_by:
            return False
        is_for_players = self.phase is not None and self.phase.who == "players"
        return not (
            is_for_players and not fighter.acted_in and fighter not in self.intents and self._may_be_npc(fighter)
        )

    def _open(self, call: Call) -> Task[None]:
        phase = self.SYSTEM.phases[call.name]
        self.draft.sentences += self._given_up
        self._given_up = []
        self._note_who_answered()
        for fighter in list(self.acts):
            yield from self.end_turn(fighter)
        self.summary, self.offers, self.pending.questions = None, [], ()
        self.occasions, self.intents, self.latest, self.rolls_against = {}, {}, {}, {}
        if self.phase is None:
            yield from self.moment("fight starts", self.fighters)
        else:
            self.turn += 1
        is_first_again = phase is next(iter(self.SYSTEM.phases.values())) and phase.name in self._called
        is_new_round = is_first_again or (self.event.whole_rounds and self.phase is not None)
        if is_new_round:
            yield from self.end_round()
            while self.judge.look(round_is_over=True):
                yield "players"
            self.round += 1
        starts_round = is_new_round or self.phase is None
        self._enter(phase, call)
        if starts_round:
            yield from self.moment("round starts", self.fighters)

    def _note_who_answered(self) -> None:
        for fighter in self.fighters:
            if fighter in self.latest:
                is_late = self.turn > 1 and not (self.setup.entrants or fighter.npc)
                self._attendance.note_answer(fighter, is_late)
            elif fighter in self.acts or (
                self.event.whole_rounds and fighter.standing and fighter.acted_in < self.round
            ):
                self._attendance.note_absence(fighter)

    def _enter(self, phase: Phase, call: Call) -> None:
        self._called.add(phase.name)
        self._answered = set()
        self.phase, self._call, self._begun, self._present = phase, call, set(), len(self.fighters)
        called = self._phases_of(call)
        usual = called[-1].gives | phase.gives
        self.given = {name: call.figures.get(name, figure) for name, figure in usual.items()}
        self.open_actions = [action for each in called for action in self._actions_in(each.name)]
        self.intents = self.chosen_ahead if self.SYSTEM.declared_ahead in called else {}
        self.skill, self.takes_last_rolls = call.skill, False
        self.usual_action = self.open_actions[0] if self.open_actions else None
        self.usual_target = None if call.npc is None else self.fighters[call.npc]
        self.needs_its_npc, self.is_secret = any(each.npc == "needed" for each in called), call.secret
        self.takes_late_declarations = phase.declare != "before"
        heading = self._heading(phase, call)
        self.summary = None if phase.acts == "any" else self.new_summary(heading)
        self.draft.sentences.append(heading)
        if self.usual_action:
            self.invite(self.usual_action)

    def new_summary(self, heading: Text) -> Summary:
        return Summary(self)

    def _heading(self, phase: Phase, call: Call) -> Text:
        name = self.usual_target.name if self.usual_target else ""
        if (key := f"called_{phase.name}") in self.SYSTEM.wording and not call.then:
            return phrase(key, needed=SECRET if call.secret else self.given.get(DC, 0), name=name)
        details: list[Text] = [replace(term(label(phase.name)), used_as="heading")]
        details += [term(label(call.then))] if call.then else []
        details += filter(None, [call.skill, *(self.fighters[seat].name for seat in call.who), name])
        told = {name: figure for name, figure in self.given.items() if not (call.secret and name == DC)}
        details += [phrase("figure", figure=label(name), value=figure) for name, figure in told.items()]
        return phrase("phase", details=listed(details))

    def invite(self, action: Action) -> None:
        """Says how to answer a call, where there is nobody yet to prompt."""
        if self._is_open_to_all() and not any(fighter.standing and not fighter.npc for fighter in self.fighters):
            if action.roll and action.roll.first_dice and not action.host:
                self.say("everyone_rolls", dice=str(action.roll.first_dice.dice))
            else:
                self.say("everyone_declares", actions=listed(term(each.label) for each in self.open_actions[:6]))
