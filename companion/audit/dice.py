"""This works out whether anyone's dice look loaded.

Each person gets two tests: are their dice high or low on the whole, and does one number keep coming up? The level is
shared out between the tests and the people (Bonferroni), so it holds for the evening and not only for each person.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import erfc, exp, lgamma, log, log1p, sqrt

from companion.audit.report import DiceRecord, Repeat
from companion.audit.words import NOTABLE
from companion.referee.moves import Dice
from companion.referee.routing.matcher import is_possible
from parsers.events import Roll

LEVEL = 0.005  # This share of fair evenings may be flagged. It is half of what is promised, as one test is rough.
FOR_AVERAGE = 0.8  # This is the first test's share of the level.

# This counts how often each total came. A key is one die, or several where the log gives only their sum.
Results = dict[Dice, Counter[int]]


class Tally:
    def __init__(self) -> None:
        self._rolls: Counter[str] = Counter()
        self._results: dict[str, Results] = defaultdict(lambda: defaultdict(Counter))

    def add(self, roll: Roll) -> None:
        if roll.low < roll.high and is_possible(roll):
            self._rolls[roll.who] += 1
            totals = self._results[roll.who][Dice(1 if roll.dice else roll.count, roll.high, roll.low)]
            for total in roll.dice or (roll.total,):
                totals[total] += 1

    def records(self) -> list[DiceRecord]:
        """Lists each person's dice. Those who rolled most come first."""
        return [_record(who, rolls, self._results[who], len(self._rolls)) for who, rolls in self._rolls.most_common()]


def _faces(dice: Dice) -> int:
    return dice.sides - dice.lowest + 1


def _record(who: str, rolls: int, results: Results, people: int) -> DiceRecord:
    dice = sum(throw.number * totals.total() for throw, totals in results.items())
    height = sum((total - t.number * t.lowest) / (t.sides - t.lowest) * times for t, total, times in _each(results))
    score = _score(results, dice)
    repeat_chance, repeat = _repeats(results)
    by_average, by_repeats = erfc(abs(score) / sqrt(2)) / FOR_AVERAGE, repeat_chance / (1 - FOR_AVERAGE)
    oddity = "repeats" if by_repeats < by_average else "high" if score > 0 else "low"
    chance = min(1.0, by_average, by_repeats)
    used = [str(throw) for throw in sorted(results, key=lambda throw: -results[throw].total())]
    return DiceRecord(
        who=who,
        rolls=rolls,
        dice=used,
        average=height / dice,
        fifths=_fifths(results),
        oddity=oddity,
        chance=chance,
        flagged=chance * people < LEVEL,
        repeat=repeat if repeat_chance < NOTABLE else None,
    )


def _each(results: Results) -> Iterator[tuple[Dice, int, int]]:
    return ((throw, total, times) for throw, totals in results.items() for total, times in totals.items())


def _score(results: Results, dice: int) -> float:
    """Counts the standard deviations above fair. Each die is measured by its own spread, so that any mix adds up."""
    spread = {throw: sqrt((_faces(throw) ** 2 - 1) / 12) for throw in results}
    fair = {throw: throw.number * (throw.lowest + throw.sides) / 2 for throw in results}
    excess = sum((total - fair[throw]) / spread[throw] * times for throw, total, times in _each(results))
    half_step = 0.5 / min(spread.values())  # This continuity correction is for coins and other coarse dice.
    return (max(0, excess - half_step) + min(0, excess + half_step)) / sqrt(dice)


def _repeats(results: Results) -> tuple[float, Repeat | None]:
    """Returns the oddest repeat, and at most the chance that some number on some die comes up that often."""
    found = []
    for throw, totals in results.items():
        if throw.number == 1:
            (number, times), rolls = totals.most_common(1)[0], totals.total()
            chance = _faces(throw) * _at_least(times, rolls, 1 / _faces(throw))
            found.append((chance, Repeat(number=number, times=times, die=str(throw), rolls=rolls)))
    chance, repeat = min(found, key=lambda each: each[0], default=(1.0, None))
    return chance * max(1, len(found)), repeat


def _at_least(hits: int, tries: int, chance: float) -> float:
    """Returns the upper tail of the binomial distribution."""
    return sum(
        exp(lgamma(tries + 1) - lgamma(k + 1) - lgamma(tries - k + 1) + k * log(chance) + (tries - k) * log1p(-chance))
        for k in range(hits, tries + 1)
    )


def _fifths(results: Results) -> list[float]:
    """A face that lies across two fifths is shared between them, so that a fair d6 comes out level too."""
    shares = [0.0] * 5
    for throw, total, times in _each(results):
        start, end = 5 * (total - throw.lowest) / _faces(throw), 5 * (total - throw.lowest + 1) / _faces(throw)
        if throw.number > 1:
            continue
        for fifth in range(5):
            shares[fifth] += times * max(0, min(end, fifth + 1) - max(start, fifth)) / (end - start)
    return [round(share / sum(shares), 3) for share in shares] if any(shares) else []
