"""This is the course of a fight under `[turns]`."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from companion.referee.kit.turns import TurnOrder
from companion.referee.moves import Dice, Setup
from companion.referee.outcome import Sum
from companion.referee.phrases import Phrase, listed, phrase
from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.interpreter import ahead
from companion.rulesets.rules_file.interpreter.rolling import worked_out
from companion.rulesets.rules_file.interpreter.sums import arithmetic, sum_of
from companion.rulesets.rules_file.play import acting, reactions
from companion.rulesets.rules_file.play.bout import FileBout
from companion.rulesets.rules_file.play.summary import RoundSummary
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.state.scene import Run, Scene, Task

_ORDER = Phrase("why_order")
_MANY = 3  # The rulings of this many who act at once are summed up.


class TurnsBout(FileBout):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        assert self.SYSTEM.turns
        self.rules = self.SYSTEM.turns
        self.open_actions = self.SYSTEM.turn_actions
        self.usual_action = self.open_actions[0]
        self.order = TurnOrder(self)
        self._ranked: dict[Combatant, Sum] = {}  # These are the rolls for the order, until all are in.
        self._in_order = 0  # This many fighters have their place in the order.
        self._idle_rounds = 0

    @classmethod
    def opening(cls, sheet: Any) -> Dice | None:
        assert cls.SYSTEM.turns
        order = cls.SYSTEM.turns.order
        if cls.SYSTEM.turns.starts_with_attack:
            return cls._first_dice(cls.SYSTEM.turn_actions[0].roll, sheet)
        return cls._first_dice(order, sheet) if isinstance(order, Formula) else None

    @classmethod
    def answers(cls, sheet: Any, dice: Dice, opening: Dice, opening_total: int) -> bool:
        assert cls.SYSTEM.turns
        if cls.SYSTEM.turns.starts_with_attack and (due := cls._first_dice(cls.SYSTEM.turn_actions[0].against, sheet)):
            return dice in (due, due._replace(number=1))
        return cls.opens(sheet, dice)

    @classmethod
    def _first_dice(cls, formula: Formula | None, sheet: Any) -> Dice | None:
        return ahead.first_dice(formula, lambda: cls.trial(sheet))

    def in_order(self) -> list[Combatant]:
        return self.order.in_order()

    def waiting_for_others(self) -> list[Combatant]:
        waiting = [*self._ranked] if self._ranked else super().waiting_for_others()
        if self.summary:
            waiting += [each for each in self.fighters if each.acted_in == self.round and each not in self.acts]
        return waiting

    def play_course(self) -> Task[None]:
        yield from self.moment("fight starts", self.fighters)
        while True:
            if self.rules.each_round and isinstance(self.rules.order, Formula):
                self.order, self._in_order = TurnOrder(self), 0
            if isinstance(self.rules.order, Formula) and self._in_order < len(self.fighters) and self.order.unranked():
                yield from self._roll_for_order(self.rules.order)
            yield from self.moment("round starts", self.fighters)
            self._idle_rounds += 1
            for group in self._groups():
                yield from self._take_turns(group)
                if self.pending.goes_next:
                    self._put_first(self.pending.goes_next)
                    break
            reactions.remember_objections(self)
            yield from self.end_round()
            if self._idle_rounds > limits.IDLE_ROUNDS:
                self.say("nobody_can_act")
                self.finish(None)
                self._idle_rounds = 0
                yield "players"
            while self.judge.look(round_is_over=True):
                yield "players"
            self.round += 1

    def _roll_for_order(self, formula: Formula) -> Task[None]:
        def roll(fighter: Combatant, run: Run) -> Task[None]:
            scene = Scene(run, fighter)
            scene.cause = "order"
            total = yield from worked_out(formula, scene, _ORDER)
            self._ranked[fighter] = sum_of(formula, scene, fighter.name, "initiative", total)

        fighters, runs = self.order.unranked(), []
        while fighters:
            for fighter in fighters:
                runs.append(run := Run(self))
                run.begin(roll(fighter, run)).resume()
            self.runs += [run for run in runs if not run.is_over]
            while self.runs:
                if not self.needs_no_enemy:
                    self.decide()
                yield "players"
            ranked, self._ranked = self._ranked, {}
            in_order = sorted(fighters, key=lambda fighter: -ranked[fighter].total)
            shown = {each: arithmetic(formula, ranked[each].faces, ranked[each].total) for each in in_order}
            rolls = listed(phrase("name_and_roll", name=each.name, roll=shown[each]) for each in in_order)
            for each in in_order:
                self.act(each, "initiative", None, ranked[each])
            self.draft.rolls += [roll for run in runs for roll in run.rolls[run.unruled :]]
            is_tie = len(self.fighters) == len(fighters) == 2 and len({each.total for each in ranked.values()}) == 1
            if is_tie and all(run.rolls for run in runs):
                self.say("order_tied", rolls=rolls)
            else:
                self.say("order", rolls=rolls)
                self.order.rank({fighter: summed.total for fighter, summed in ranked.items()})
                self._in_order += len(fighters)
                fighters = []
            runs = []

    def _groups(self) -> Iterator[list[Combatant]]:
        """Gives those whose turn comes at the same time."""
        fighters = self.order.in_order()
        if self.rules.order == "any":
            return iter([fighters])
        if self.rules.order == "sides":
            sides = list(dict.fromkeys(fighter.side for fighter in fighters))
            fighters.sort(key=lambda fighter: sides.index(fighter.side))
            return (list(side) for _, side in groupby(fighters, key=lambda fighter: fighter.side))
        return ([fighter] for fighter in fighters)

    def _put_first(self, first: Combatant) -> None:
        fighters, self.pending.goes_next = self.order.in_order(), None
        place = fighters.index(first)
        self.order.rank({fighter: -new for new, fighter in enumerate(fighters[place:] + fighters[:place])})

    def _has_turn(self, fighter: Combatant) -> bool:
        if fighter.standing:
            return True
        return self.rules.finish_round and fighter.down and fighter.fell_in == self.round and not fighter.left

    def _take_turns(self, group: list[Combatant]) -> Task[None]:
        to_come = group.copy()
        self.summary = RoundSummary(self) if len(group) >= _MANY else None
        while True:
            if self.is_between_rulings() and not self.rules.finish_round and self.judge.look():
                yield "players"
                continue
            if self.pending.extra_acts and not (self.runs and len(self.acts) == 1):
                self.grant_extra_acts()
            if to_come and (fighter := next(filter(self._has_turn, to_come), None)):
                to_come.remove(fighter)
                yield from self.begin_turn(fighter, self.rules.acts)
            elif self.acts and (fighter := acting.make_offers(self, self._has_turn)):
                if fighter.acted_in == self.round:
                    self.turn += 1
                yield from self.end_turn(fighter)
            elif self.acts or self.runs:
                self._idle_rounds = 0
                yield "players"
            else:
                self.offers = []
                return
