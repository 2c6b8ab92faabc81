"""This is what turns and phases have in common: whose turn it is, the actions in hand, and what happens between."""

from abc import ABC
from collections.abc import Sequence
from typing import Final

from companion.referee.features import NPCS
from companion.referee.moves import Move, Setup
from companion.referee.refusal import Refusal, illegal
from companion.referee.wait import Ask, Owed
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.interpreter import effects, exchange
from companion.rulesets.rules_file.interpreter.rolling import do_steps
from companion.rulesets.rules_file.state.fight import FightState, Intent
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Run, Scene, Task
from companion.rulesets.rules_file.system import Action, label

_GIVERS_TURN: Final = "until giver's next turn"


class Course(FightState, ABC):
    takes_late_declarations = False
    takes_last_rolls = False  # The last foe has fallen in mid-phase, and those who were called can still help a friend.

    def __init__(self, setup: Setup) -> None:
        self.course = Run(self)  # All that is no action happens in this run.
        self.runs: list[Run] = []  # These actions have begun, and wait for something.
        self.has_ruled = False  # An action has ended since the ending was last looked at.
        self.anchor: Move | None = None  # In turns, the fight went on from the latest ruling in this move.
        self.last_roll = 0  # This is a serial.
        self.open_actions: Sequence[Action] = ()  # A fighter can start these in their turn.
        self.acts: dict[Combatant, int] = {}  # It is these fighters' turn, and each has so many actions left.
        self.offers: list[Owed | Ask] = []  # These would start their actions.
        self.intents: dict[Combatant, Intent] = {}
        self.chosen_ahead: dict[Combatant, Intent] = {}  # These are the `intents` of a phase that is yet to be called.
        self.latest: dict[Combatant, Run] = {}  # A late declaration would be about this action.
        self.unplaced: dict[Combatant, Run] = {}  # This action still lacked a target at the host's latest call.
        self.rolls_against: dict[Combatant, Combatant] = {}  # An NPC has said whose action their next roll opposes.
        self._in_turn: dict[Combatant, effects.Statuses] = {}  # They had these statuses as their turn began.
        super().__init__(setup)

    def scene_of(self, fighter: Combatant) -> Scene:
        return Scene(self.course, fighter)

    def open_to(self, fighter: Combatant) -> Sequence[Action]:
        """Lists the actions that a fighter can start next."""
        return self.open_actions

    def is_awaited(self, fighter: Combatant) -> bool:
        """Says whether a fighter who may act is prompted to."""
        return True

    def never_rolls(self, fighter: Combatant) -> bool:
        return self.SYSTEM.event.players_vs_npcs and fighter.side == NPCS

    def is_interrupted(self) -> bool:
        return any(run.action and run.action.when for run in self.runs)

    def is_between_rulings(self) -> bool:
        """Says whether it is time to see if the fight is over: after a whole ruling, and any reaction to it."""
        has_ruled, self.has_ruled = self.has_ruled, False
        return not self.runs or (has_ruled and not self.is_interrupted())

    def latest_run(self) -> Run | None:
        return max(
            (run for run in self.latest.values() if run.rolls), key=lambda run: run.rolls[-1].serial, default=None
        )

    def waiting_for_others(self) -> list[Combatant]:
        return [self.fighters[roll.seat] for run in self.runs for roll in run.rolls[run.unruled :]]

    def must_be_to_act(self, fighter: Combatant) -> None:
        if fighter in self.acts and not self.over:
            if self.course.need != "players":
                raise Refusal("roll_first")
            return
        self.must_stand(fighter)
        if self.SYSTEM.turns:
            raise Refusal("not_your_turn", "out-of-turn")
        raise illegal("has_acted") if fighter in self.latest else Refusal("no_call_for_you", "out-of-turn")

    def moment(self, name: str, fighters: list[Combatant]) -> Task[None]:
        for fighter in fighters.copy() if name in self.SYSTEM.triggered else ():
            scene = self.scene_of(fighter)
            yield from exchange.trigger(name, [fighter], scene.occasion(fighter, None), scene)
            yield from effects.count_rolls(scene)

    def begin_turn(self, fighter: Combatant, acts: Formula | int | None) -> Task[None]:
        """Starts a fighter's turn, or their part in a phase. They are then among the `acts`."""
        if self.SYSTEM.statuses:
            for bearer in self.fighters.copy():
                if bearer.statuses:
                    given = [(status, held) for status, held in bearer.held() if held.giver == fighter.seat]
                    yield from effects.count_all(self.scene_of(bearer), _GIVERS_TURN, given)
            scene = self.scene_of(fighter)
            yield from effects.count_all(scene, "until next turn", fighter.held())
            for status, held in fighter.held():
                yield from do_steps(status.each_turn, scene.of_status(fighter, held))
            self._in_turn[fighter] = fighter.held()
        if self.SYSTEM.triggered:
            yield from self.moment("turn starts", [fighter])
        if fighter.statuses and (cause := fighter.skipping(self.round)):
            self.acts[fighter] = 0
            self.say("sits_out", name=fighter.name, status=label(cause))
        else:
            self.acts[fighter] = self.scene_of(fighter).value(acts) if isinstance(acts, Formula) else acts or 1

    def end_turn(self, fighter: Combatant) -> Task[None]:
        del self.acts[fighter]
        if self.SYSTEM.statuses:
            yield from effects.count_all(self.scene_of(fighter), "turn", self._in_turn.pop(fighter, []))
            for each in [fighter] if self.acts else self.fighters:
                if each.statuses:
                    yield from effects.count_all(self.scene_of(each), "this turn", each.held())
        if self.SYSTEM.triggered:
            yield from self.moment("turn ends", [fighter])

    def end_round(self) -> Task[None]:
        """A status that waits for its giver's turn ends with a round in which the giver has had none."""
        yield from self.moment("round ends", self.fighters)
        for fighter in self.fighters.copy() if self.SYSTEM.statuses else ():
            for status, held in fighter.held():
                is_new = held.counted_in != "this round" and fighter.given_in.get(status.name, 0) >= self.round
                if not (is_new or fighter.left) and fighter.statuses.get(status.name) is held:
                    scene = self.scene_of(fighter)
                    yield from do_steps(status.each_round, scene.of_status(fighter, held))
                    for unit in ("this round", "round", _GIVERS_TURN):
                        yield from effects.count_all(scene, unit, [(status, held)])

    def grant_extra_acts(self) -> None:
        """A number below 0 takes back acts that were granted, by an action that has been cancelled since."""
        extra_acts, self.pending.extra_acts = self.pending.extra_acts, {}
        for fighter, more in reversed(extra_acts.items()):
            if more > 0 or fighter in self.acts:
                self.acts[fighter] = max(0, self.acts.get(fighter, 0)) + more
