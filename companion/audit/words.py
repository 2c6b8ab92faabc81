"""All forms of the report share these sentences. They say what the log shows, and accuse nobody."""

from collections.abc import Sequence

from companion.audit.report import (
    HOSTING,
    LOGS_DIFFER,
    ONE_LOG_ONLY,
    RECORD_DIFFERS,
    RULING_DIFFERS,
    Absence,
    BoardRecord,
    DiceRecord,
    FightRecord,
    FindingRecord,
    MatchRecord,
    Report,
    Retelling,
)
from parsers.events import Roll

TITLE = "Fight audit"
NO_FIGHTS = "Only fights that were declared with their rules count. To find plain duels, add --rules hits."
DECISIVE = "Could have changed the result"
AT_THE_CONSOLE = "(at the console)"
GUESSED_YEAR = "The log gives no year, so the year in each date is a guess."
ON_FINDINGS = (
    "A finding is something that the log shows, and most are slips. One could have changed the result if the fight "
    "ends otherwise when it is played again with that roll counted, or that correction left out."
)
ON_ABSENCES = "This is usual: a player who is out of range, or logged out, hears no rolls."
ON_DICE = "Fair dice average 50%. Among many people, someone is always lucky."
UNCONFIRMED = "These rolls look like a duel, but nothing confirms that they were one. It is not in the standings."
KINDS = {
    "forged-roll": "Typed roll",
    "wrong-die": "Other die",
    "extra-roll": "Second roll",
    "out-of-turn": "Out of turn",
    "illegal-action": "Not allowed",
    "wrong-claim": "Figure differs",
    "bad-sheet": "Sheet over limits",
    "impossible-roll": "Out of range",
    "unclear-roll": "Action unclear",
    HOSTING: "Hosting",
    "unwitnessed": "No host present",
    LOGS_DIFFER: "Logs differ",
    ONE_LOG_ONLY: "In one log only",
    RULING_DIFFERS: "Posted ruling differs",
    RECORD_DIFFERS: "Host's record differs",
}
MOST_SIDES = 6  # A title names this many sides.
NOTABLE = 1 / 20  # Dice are remarked on if fair ones look like them less often than this.
FEW_ROLLS = 10


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


def listed(names: Sequence[str], most: int = 6) -> str:
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])} and {len(names) - most + 1} more"


def kind(name: str) -> str:
    return KINDS.get(name, name)


def when(time: str | None) -> str:
    return (time or "")[:19].replace("T", " ")


def roll(made: Roll) -> str:
    dice = f" = {' + '.join(map(str, made.dice))}" if len(made.dice) > 1 else ""
    return f"{made.who} rolling {made.total}{dice} ({made.low}-{made.high})"


def not_in_log(made: Roll, source: str) -> str:
    return f"The {source} has {roll(made)} after this line, which the log lacks."


def summary(report: Report) -> str:
    fights, boards = len(report.numbered_fights()), len(report.numbered_boards())
    hosting = sum(finding.is_hosting for finding in report.findings)
    counts = [count(fights, "fight")] if fights or not boards else []
    if boards:
        counts.append(count(boards, "roll board"))
    counts.append(count(len(report.findings) - hosting, "finding"))
    if hosting:
        counts.append(count(hosting, "host's action"))
    sentences = [f"{', '.join(counts)}."]
    if decisive := sum(finding.decisive for finding in report.findings):
        sentences.append(f"{decisive:,} of these could have changed a result.")
    if disputed := sum(fight.logs_differ for fight in report.fights):
        sentences.append(f"The logs disagree on {count(disputed, 'result')}.")
    return " ".join(sentences)


def title(fight: FightRecord) -> str:
    sides = [listed(side) for side in fight.sides]
    return (" vs ".join(sides) if len(sides) <= MOST_SIDES else listed(sides)) or "No fighters"


def result(fight: FightRecord) -> str:
    if fight.disputed:
        return "Disputed"
    winners = list(dict.fromkeys(fight.fighters[name].character or name for name in fight.winners))
    if winners:
        return f"Won by {listed(winners)}"
    return "No winner" if fight.over else "Unfinished"


def assessment(fight: FightRecord, findings: Sequence[FindingRecord]) -> str:
    """Says how far a fight's result can be trusted."""
    if fight.unconfirmed:
        return UNCONFIRMED
    slips = sum(not finding.is_hosting for finding in findings)
    is_decided_fairly = not (fight.logs_differ or any(finding.decisive for finding in findings))
    sentences = []
    if is_decided_fairly and slips:
        sentences.append(f"{count(slips, 'finding')}, which did not change the result.")
    if doubtful := any(not ruling.verifiable for ruling in fight.rulings):
        sentences.append("Unverifiable: the log cannot show that every roll was a real one.")
    if fight.on_hosts_word:
        sentences.append(f"On the host's word alone: {'; '.join(fight.on_hosts_word)}.")
    if is_decided_fairly and not slips:
        sentences.append("Otherwise clean." if doubtful or fight.on_hosts_word else "Clean.")
    return " ".join(sentences)


def setting(fight: FightRecord) -> str:
    rules = f"{fight.rules} ({fight.options})" if fight.options else fight.rules
    parts = [rules, when(fight.time), f"{fight.file}, line {fight.line}", "as ruled then" if fight.as_ruled else ""]
    return " · ".join(filter(None, parts))


def retold(other: Retelling, fight: FightRecord) -> str:
    place = f"{other.file} (line {other.line})"
    ending = f"won by {listed(other.winners)}" if other.winners else "no winner"
    if other.disputes and fight.disputed:
        lacks = " It lacks some of the other log's rolls." if other.partial else ""
        return f"By {place}: {ending}.{lacks}"
    if other.disputes:
        return f"{place} ends on other figures: {ending}."
    return f"{place} gives the same result." if other.agrees else f"{place} has part of this fight."


def board_result(board: BoardRecord) -> str:
    how = "" if board.wins == "highest" else f" ({board.wins})"
    if board.winner:
        return f"{board.winner} wins with {board.number}{how}"
    return f"No winner{how}"


def board_notes(board: BoardRecord) -> list[str]:
    """Tells of a board's ties, and of the rolls that do not count."""

    def rolls(kind: str) -> str:
        return ", ".join(f"{each.who} {each.total}" for each in board.rolls if each.kind == kind)

    notes = []
    if board.tied:
        ending = f"Rolled again: {rolls('tie-break')}." if rolls("tie-break") else "Nobody rolled again."
        notes.append(f"A tie on {board.number} between {listed(board.tied)}. {ending}")
    if rolls("second"):
        notes.append(f"Second rolls, not counted: {rolls('second')}.")
    if rolls("other-range"):
        notes.append(f"On another range, not counted: {rolls('other-range')}.")
    return notes


def first_rolls(board: BoardRecord) -> str:
    return ", ".join(f"{each.who} {each.total}" for each in board.rolls if each.kind == "first")


def absence(gap: Absence) -> str:
    lines = f"lines {gap.line} to {gap.last_line}" if gap.count > 1 else f"line {gap.line}"
    rolls = [f"{who} {total}" for who, total in gap.rolls]
    if gap.count > len(rolls):
        rolls.append("…")
    return f"{gap.missing_from} does not have {count(gap.count, 'roll')} of {gap.file}, {lines}: {', '.join(rolls)}."


def luck(record: DiceRecord) -> str:
    facts = []
    if repeat := record.repeat:
        facts.append(f"{repeat.number} came up {repeat.times} times in {count(repeat.rolls, 'roll')} of {repeat.die}.")
    if record.oddity != "repeats" and record.chance < NOTABLE and not (repeat and repeat.times == record.rolls):
        facts.append(f"The rolls are {record.oddity} on the whole.")
    if not facts:
        return "Nothing unusual."
    if record.flagged:
        return f"{' '.join(facts)} Fair dice hardly ever do that. It is worth a second look, though it is not proof."
    doubt = "so few rolls prove nothing" if record.rolls < FEW_ROLLS else "fair dice do it now and then"
    return f"{' '.join(facts)} That is rare, but {doubt}."


def stage(number: int, rounds: int) -> str:
    return {0: "Final", 1: "Semi-finals"}.get(rounds - number, f"Round {number}")


def match(played: MatchRecord) -> str:
    if played.bye:
        return f"{played.one or played.other or 'To be decided'} has a bye"
    sides = " vs ".join(name or "to be decided" for name in (played.one, played.other))
    return f"{sides}: won by {played.winner}" if played.winner else sides


def standing_columns(report: Report) -> dict[str, str]:
    """Gives the heading for each field of the standings that has something to show."""
    columns = {"wins": "Wins", "fights": "Fights" if report.numbered_fights() else "Boards"}
    totals = {"damage": "Damage", "crits": "Crits", "exp": "EXP"}
    return columns | {name: text for name, text in totals.items() if any(getattr(s, name) for s in report.standings)}
