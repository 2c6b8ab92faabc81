"""The sentences that all forms of the report share. They say what the log shows, and accuse nobody."""

from collections.abc import Sequence

from companion.audit.report import (
    LOGS_DIFFER,
    ONE_LOG_ONLY,
    Absence,
    DiceRecord,
    FightRecord,
    MatchRecord,
    Report,
    Retelling,
)
from parsers.events import Roll

TITLE = "Fight audit"
NO_FIGHTS = "Only fights that were declared with their rules count. To find plain duels, add --rules hits."
DECISIVE = "Could have changed a result"
ON_FINDINGS = "A finding is something that the log shows. Most are slips."
ON_ABSENCES = "This is usual: a player who is out of range, or logged out, hears no rolls."
ON_DICE = (
    "Fair dice average 50%. Among many people someone is always lucky, and the test allows for that: with fair dice, "
    "it flags someone in fewer than 1 evening in 100."
)
KINDS = {
    "forged-roll": "Typed roll",
    "wrong-die": "Other die",
    "extra-roll": "Second roll",
    "out-of-turn": "Out of turn",
    "illegal-action": "Not allowed",
    "wrong-claim": "Figure differs",
    "bad-sheet": "Sheet over limits",
    "impossible-roll": "Out of range",
    "override": "Changed by hand",
    "unwitnessed": "No host present",
    LOGS_DIFFER: "Logs differ",
    ONE_LOG_ONLY: "In one log only",
}
_ODDITIES = {"high": "High rolls", "low": "Low rolls", "repeats": "One number keeps coming up"}
_NOTABLE, _BEYOND_COUNTING = 20, 1_000_000  # as one time in so many


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def listed(names: Sequence[str], most: int = 6) -> str:
    return (
        ", ".join(names) if len(names) <= most else f"{', '.join(names[: most - 1])} and {len(names) - most + 1} more"
    )


def kind(name: str) -> str:
    return KINDS.get(name, name)


def when(time: str | None) -> str:
    return (time or "")[:19].replace("T", " ")


def roll(made: Roll) -> str:
    dice = f" = {' + '.join(map(str, made.dice))}" * (len(made.dice) > 1)
    return f"{made.who} rolling {made.total}{dice} ({made.low}-{made.high})"


def summary(report: Report) -> str:
    decisive = sum(finding.decisive for finding in report.findings)
    weight = f" {count(decisive, 'finding')} could have changed a result." if decisive else ""
    return f"{count(len(report.fights), 'fight')}, {count(len(report.findings), 'finding')}.{weight}"


def title(fight: FightRecord) -> str:
    sides = [listed(side) for side in fight.sides]
    return (" vs ".join(sides) if len(sides) <= 6 else listed(sides)) or "No fighters"


def result(fight: FightRecord) -> str:
    winners = {fight.fighters[name].character or name: None for name in fight.winners}
    return f"Won by {listed(list(winners))}" if winners else "No winner" if fight.over else "Unfinished"


def setting(fight: FightRecord) -> str:
    rules = f"{fight.rules} ({fight.options})" if fight.options else fight.rules
    return " · ".join(filter(None, [rules, when(fight.time), f"{fight.file}, line {fight.line}"]))


def is_disputed(other: Retelling) -> bool:
    return not (other.agrees or other.partial)


def retold(other: Retelling) -> str:
    place = f"{other.file} (line {other.line})"
    if is_disputed(other):
        ending = f"won by {listed(other.winners)}" if other.winners else "no winner"
        return f"{place} ends on other figures: {ending}."
    return f"{place} gives the same result." if other.agrees else f"{place} has part of this fight."


def caveats(fight: FightRecord) -> list[str]:
    doubtful = sum(not ruling.verifiable for ruling in fight.rulings)
    unverifiable = f"Unverifiable: this log cannot tell the rolls of {count(doubtful, 'ruling')} from typed ones."
    return [*map(retold, fight.retellings), *[unverifiable] * bool(doubtful)]


def absence(gap: Absence) -> str:
    lines = f"lines {gap.line} to {gap.last_line}" if gap.count > 1 else f"line {gap.line}"
    rolls = ", ".join(f"{who} {total}" for who, total in gap.rolls) + ", …" * (gap.count > len(gap.rolls))
    return f"{gap.missing_from} does not have {count(gap.count, 'roll')} of {gap.file}, {lines}: {rolls}."


def luck(record: DiceRecord) -> str:
    times = 1 / max(record.chance, 1 / _BEYOND_COUNTING)
    if times < _NOTABLE:
        return "Nothing unusual."
    how_often = (
        f"about 1 time in {float(f'{times:.1g}'):,.0f}" if times < _BEYOND_COUNTING else "under 1 time in a million"
    )
    verdict = "Worth a second look, though it is not proof." if record.flagged else "That is within ordinary luck."
    return f"{_ODDITIES[record.oddity]}: fair dice do this {how_often}. {verdict}"


def stage(number: int, rounds: int) -> str:
    return {0: "Final", 1: "Semi-finals"}.get(rounds - number, f"Round {number}")


def match(played: MatchRecord) -> str:
    if played.bye:
        return f"{played.one or played.other or 'To be decided'} has a bye"
    sides = " vs ".join(name or "to be decided" for name in (played.one, played.other))
    return f"{sides}: won by {played.winner}" if played.winner else sides
