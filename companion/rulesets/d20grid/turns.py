"""Initiative and turns under `d20grid`, and how a fight ends."""

from abc import ABC
from collections import Counter
from operator import attrgetter

from msgspec.structs import replace

from companion.referee import names
from companion.referee.moves import Entrant, Move, Setup
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout
from companion.rulesets.d20grid.grid import Ground
from companion.rulesets.d20grid.maps import MAPS
from companion.rulesets.d20grid.sheet import Edge, Options
from companion.rulesets.d20grid.unit import Turn, Unit


class Turns(Bout[Unit], ABC):
    def __init__(self, setup: Setup) -> None:
        options: Options = setup.options
        maps = {**MAPS, **setup.agreed.get("maps", {})}
        drawn = maps[names.pick(options.map, maps)] if options.map else None
        if options.operation and not (options.turns or options.posts):
            raise Refusal("needs_limit")
        self.options = replace(options, arena=options.arena or (drawn and drawn.arena))
        self.ground = Ground(drawn.rows if drawn else ())
        self.order: list[Unit] = []
        self.turn: Turn | None = None  # None while initiative is rolled
        self.turns = self.posts = 0  # that are over
        super().__init__(setup)

    def enlist(self, entrant: Entrant, seat: int) -> Unit:
        return Unit(
            entrant, seat, self.options, self.setup.agreed.get("arenas", {}).get(self.options.arena or "", Edge())
        )

    def without_initiative(self) -> list[Unit]:
        return [unit for unit in self.fighters if unit.standing and not unit.initiative]

    def settle(self) -> None:
        turn = self.turn
        if turn:
            for shot in filter(attrgetter("waiting"), turn.shots):
                shot.waiting = [unit for unit in shot.waiting if unit.standing and turn.unit.standing]
        if self.decide():
            return
        if turn and not turn.owes_rolls and not (turn.left and turn.unit.standing):
            self.end_turn()
        elif not turn and not self.without_initiative():
            self._begin_round()

    def after(self, unit: Unit) -> Unit | None:
        """Who is next in this round."""
        return next((other for other in self.order[self.order.index(unit) + 1 :] if other.standing), None)

    def end_turn(self) -> None:
        assert self.turn
        ended, self.turn = self.turn, None
        self.turns += 1
        self.posts += 1 + len(ended.defenders)
        if following := self.after(ended.unit):
            self.turn = Turn(following, following.at)
        else:
            self.round += 1
            if not self.without_initiative():
                self._begin_round()
        if (
            self.turns == self.options.turns
            or self.posts - len(ended.defenders) <= (self.options.posts or -1) <= self.posts
        ):
            self._reach_limit()

    def _begin_round(self) -> None:
        rolled = {unit: unit.initiative for unit in self.fighters if unit.initiative}
        if len(rolled) > len(self.order):
            self.order = sorted(rolled, key=lambda unit: -rolled[unit].total)
            if self.round == 1:
                self.draft.rolls = list(rolled.values())
            self.say("order", names=", ".join(f"{unit.name} {rolled[unit].total}" for unit in self.order))
        first = next(unit for unit in self.order if unit.standing)
        self.turn = Turn(first, first.at)

    def _reach_limit(self) -> None:
        hp: Counter[int] = Counter()
        for unit in self.fighters:
            if not unit.left and not (self.options.operation and unit.side == 0):
                hp[unit.side] += unit.hp
        (side, most), *others = hp.most_common(2)
        self.say("operation_fails" if self.options.operation else "limit", hp=" vs ".join(map(str, hp.values())))
        self.finish(None if others and others[0][1] == most else side)

    def finish(self, side: int | None, otherwise: str = "draw") -> None:
        super().finish(side, otherwise)
        posts = self.posts + (1 + len(self.turn.defenders) if self.turn and self.turn.acted else 0)
        if self.winners and posts < self.options.min_posts:
            self.say("too_quick", posts=posts, least=self.options.min_posts)

    def initiative_rolled(self, unit: Unit, roll: Move) -> None:
        unit.initiative = roll
