"""This works out the chance of each row of a rules file, for two fighters with the usual sheet."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

from companion.engine.autoplayer import faces_of
from companion.referee.moves import Dice, Entrant, Setup
from companion.referee.refusal import Refusal
from companion.rulesets.rules_file import sheets
from companion.rulesets.rules_file.interpreter import ahead, choices, picks
from companion.rulesets.rules_file.plain_words import PlainWords
from companion.rulesets.rules_file.play.bout import FileBout
from companion.rulesets.rules_file.state.fight import BARE
from companion.rulesets.rules_file.state.scene import Due, Need, Reached, Scene
from companion.rulesets.rules_file.steps.kinds import HpStep
from companion.rulesets.rules_file.system import Action

CASES = 10_000  # Up to this many ways for the dice to fall are counted one by one. Past that, this many are drawn.
PATIENCE = 3.0  # This many seconds are shared among a file's actions.
_MOST_AMOUNTS = 8  # An action with no rows lists each amount that it can come to, if there are no more than this.
_NO_ROW = -1
Roller = Callable[[Dice], Sequence[int]]


class Chance(NamedTuple):
    share: float
    text: str  # This says when the row applies, and what it does.


class ActionChances(NamedTuple):
    action: str
    rows: list[Chance]
    drawn: int  # The chances come from this many random rolls. It is 0 where they are exact.
    note: str = ""


def chances(rules: type[FileBout]) -> list[ActionChances]:
    """Leaves out reactions, whose rolls depend on what they answer, and actions that chance has no part in."""
    actions = [action for action in rules.SYSTEM.actions.values() if not action.when and _is_left_to_chance(action)]
    return [_of_action(rules, action, PATIENCE / len(actions)) for action in actions]


def percent(share: float) -> str:
    """Something that can happen is never shown as 0%, nor something that can fail as 100%."""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 - 1e-9 else f"{share:.1%}"


def _is_left_to_chance(action: Action) -> bool:
    if action.rows:
        return action.has_dice
    step = _first_amount(action)
    return step is not None and step.amount is not None and bool(action.roll or action.against or step.amount.has_dice)


def _first_amount(action: Action) -> HpStep | None:
    return next((step for step in action.do if isinstance(step, HpStep) and not step.condition), None)


def _of_action(rules: type[FileBout], action: Action, patience: float) -> ActionChances:
    entrants = [Entrant("", side, rules.usual_sheet()) for side in (0, 1)]
    bout = rules(Setup(entrants=entrants, options=None, game=sheets.NO_GAME, at=0, timed=False))
    bout.given = next((phase.gives for phase in rules.SYSTEM.phases.values() if action.name in phase.actions), {})
    usual = choices.scene_for(action, bout.course, bout.fighters[0], BARE)
    usual.target = bout.fighters[1]
    picks.settle(action.host, {}, usual)
    play, deadline = partial(_outcome, usual, action), time.monotonic() + patience
    shares, drawn = _counted(play, deadline), 0
    if not shares:
        shares, drawn = _drawn(play, max(deadline, time.monotonic() + patience / 2))
    words = PlainWords(rules.SYSTEM)
    if not action.rows:
        return _amounts(action, shares, drawn, words)
    rows = [
        Chance(shares.get(place, 0), f"{words.row(row, action)}: {words.steps(row.steps, action)}")
        for place, row in enumerate(action.rows)
    ]
    if _NO_ROW in shares:
        rows.append(Chance(shares[_NO_ROW], f"otherwise: {words.steps(action.do)}"))
    return ActionChances(action.label, rows, drawn)


def _amounts(action: Action, shares: dict[int, float], drawn: int, words: PlainWords) -> ActionChances:
    step = _first_amount(action)
    assert step
    verb, mean = step.verb, sum(amount * share for amount, share in shares.items())
    if len(shares) > _MOST_AMOUNTS:
        note = f"You {verb} {min(shares)} to {max(shares)}, or {mean:.1f} on average."
        return ActionChances(action.label, [], drawn, note)
    rows = [Chance(shares[amount], f"{verb} {amount}") for amount in sorted(shares)]
    return ActionChances(action.label, rows, drawn, f"That is {mean:.1f} on average.")


def _outcome(usual: Scene, action: Action, roller: Roller) -> int:
    """Returns the place of the row that fits or, for an action with no rows, its first amount."""
    step = None if action.rows else _first_amount(action)

    def goes_on(need: Need) -> bool:
        if isinstance(need, Due):
            need.tray.rolled.append((need.dice, roller(need.dice), ()))
            return True
        return isinstance(need, Reached) and step is not None and need.part is not step

    try:
        usual.bout.work = 0
        reached = ahead.try_out(action, usual, goes_on)
    except Refusal:  # The rules go on too long.
        reached = None
    if step or not isinstance(reached, Reached):
        return reached.amount if isinstance(reached, Reached) else 0
    return next((place for place, row in enumerate(action.rows) if row is reached.part), _NO_ROW)


class _MoreDice(Exception):
    """The rolls so far do not settle the outcome."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice


def _counted(play: Callable[[Roller], int], deadline: float) -> dict[int, float]:
    """Plays every way in which the dice can fall, or gives nothing if there are too many."""
    shares: dict[int, float] = {}
    # A case is some rolls, and one in so many begin with them.
    cases: list[tuple[tuple[Sequence[int], ...], int]] = [((), 1)]
    while cases:
        rolls, one_in = cases.pop()
        try:
            outcome = play(partial(_next_roll, list(rolls)))
            shares[outcome] = shares.get(outcome, 0) + 1 / one_in
        except _MoreDice as more:
            faces = range(more.dice.lowest, more.dice.sides + 1)
            one_in *= len(faces) ** more.dice.number
            if one_in > CASES or time.monotonic() > deadline:
                return {}
            cases += [((*rolls, roll), one_in) for roll in product(faces, repeat=more.dice.number)]
    return shares


def _next_roll(rolls: list[Sequence[int]], dice: Dice) -> Sequence[int]:
    if not rolls:
        raise _MoreDice(dice)
    return rolls.pop(0)


def _drawn(play: Callable[[Roller], int], deadline: float) -> tuple[dict[int, float], int]:
    roller, counts, drawn = partial(faces_of, Random(1)), Counter[int](), 0
    while drawn < CASES and (not drawn or time.monotonic() < deadline):
        counts[play(roller)] += 1
        drawn += 1
    return {outcome: count / drawn for outcome, count in counts.items()}, drawn
