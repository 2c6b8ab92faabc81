"""A chart is a fight's HP over time, as lines to draw."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import accumulate, groupby
from typing import NamedTuple

from companion.audit import words
from companion.audit.formats import outline
from companion.audit.report import AuditedFight, QuotedRuling
from companion.referee.output.summary import FighterSummary

MOST_LINES = 6  # With more fighters than this, each side has one line.

Course = list[tuple[int, int]]  # Each pair is a number of rulings, and a fighter's HP after so many.


class Series(NamedTuple):
    label: str
    hp: int
    max_hp: int
    path: str  # In this SVG path, one unit across is a ruling, and one unit down is an HP below the top.


class Chart(NamedTuple):
    width: int
    top: int
    series: list[Series]
    rounds: str  # This path has a line where each round begins.
    omitted: int  # This many sides are not drawn.


def courses(fight: AuditedFight, rulings: Collection[QuotedRuling]) -> list[Course]:
    """Lists each fighter's HP at the start and after each change. One ruling can bring several."""
    fighters = fight.summary.fighters
    found = [[(0, each.hp_at_start or 0)] if each.max_hp and not fight.may_belong_to else [] for each in fighters]
    for step, ruling in enumerate(rulings, 1):
        for change in ruling.summary.hp_changes:
            if course := found[change.seat]:
                counts_down = min(change.before, change.after) < 0  # The fighter's HP was not yet stated.
                full = fighters[change.seat].max_hp or 0
                course.append((step, max(0, full + change.after) if counts_down else change.after))
    for course, fighter in zip(found, fighters, strict=True):
        if course and course[-1][1] != fighter.hp:  # A host has changed the sheet.
            course.append((len(rulings), fighter.hp or 0))
    return found


def chart(fight: AuditedFight, rulings: Collection[QuotedRuling]) -> Chart | None:
    """`rulings` are the fight's, unpacked. This returns None where nobody has more than 1 HP."""
    pairs = zip(fight.summary.fighters, courses(fight, rulings), strict=True)
    known = [(fighter, course) for fighter, course in pairs if course]
    if not any((fighter.max_hp or 0) > 1 for fighter, _ in known):
        return None
    groups: dict[object, list[tuple[FighterSummary, Course]]] = {}
    for fighter, course in known:
        groups.setdefault(fighter.name if len(known) <= MOST_LINES else fighter.side, []).append((fighter, course))
    drawn = sorted(groups.values(), key=lambda group: not any(each.name in fight.winners for each, _ in group))
    drawn = [group for group in groups.values() if group in drawn[:MOST_LINES]]
    totals = [_summed(course for _, course in group) for group in drawn]
    width, top = len(rulings) + 1, max(1, *(hp for total in totals for _, hp in total))
    series = [
        Series(
            label=words.listed([fighter.name for fighter, _ in group], 3),
            hp=sum(fighter.hp or 0 for fighter, _ in group),
            max_hp=sum(fighter.max_hp or 0 for fighter, _ in group),
            path=f"M0 {top - total[0][1]}{''.join(f'H{x:g}V{top - hp}' for x, hp in total[1:])}H{width}",
        )
        for group, total in zip(drawn, totals, strict=True)
    ]
    lengths = [len(list(of_round)) for _, of_round in outline.rounds(rulings)]
    rounds = "".join(f"M{x}.5 0V{top}" for x in accumulate(lengths[:-1]))
    return Chart(width, top, series, rounds, len(groups) - len(drawn))


def _summed(several: Iterable[Course]) -> list[tuple[float, int]]:
    """Adds up some fighters' HP. A revive is drawn a little after its knockout, or neither would show."""
    changes = Counter[float]()
    for course in several:
        before = 0
        for step, points in groupby(course, lambda point: point[0]):
            has_fallen = False
            for _, hp in points:
                has_fallen = has_fallen or (step > 0 and before == 0 < hp)
                changes[step + 0.7 if has_fallen else step] += hp - before
                before = hp
    steps = sorted(changes)
    return list(zip(steps, accumulate(changes[step] for step in steps), strict=True))
