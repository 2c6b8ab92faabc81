"""All forms of the report share these sentences. They say what the log shows, and accuse nobody."""

import re
from collections.abc import Iterator, Mapping, Sequence

from companion.audit import explaining
from companion.audit.report import (
    HOSTING,
    LOGS_DIFFER,
    ONE_LOG_ONLY,
    RECORD_DIFFERS,
    RULING_DIFFERS,
    Absence,
    AuditedFight,
    BoardRecord,
    DiceRecord,
    Quote,
    Report,
    Retelling,
)
from companion.referee.names import key, plain
from companion.referee.state.brackets import Match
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
MAY_BELONG = (
    "These rolls may belong to the fight that began at line {}, but nothing confirms that. They count for nothing in "
    "its result, or in the standings."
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
    "unclear-roll": "Action unclear",
    HOSTING: "Hosting",
    "unwitnessed": "No host present",
    LOGS_DIFFER: "Logs differ",
    ONE_LOG_ONLY: "Missing from a log",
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


def _all(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def in_order(name: str) -> list[str | int]:
    """Sorts names as people do, so that Player 2 comes before Player 10, and Émile before Zoë."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"([0-9]{1,9})", plain(name)))]


def kind(name: str) -> str:
    return KINDS.get(name, name)


def when(time: str | None) -> str:
    return (time or "")[:19].replace("T", " ")


def roll(made: Roll) -> str:
    dice = f" = {' + '.join(map(str, made.dice))}" if len(made.dice) > 1 else ""
    return f"{made.who} rolling {made.total}{dice} ({made.low}-{made.high})"


def quoted(quote: Quote, among: Sequence[Quote]) -> str:
    """Says which log a line is from, if it is shown beside another log's."""
    return f"{quote.text} ({quote.file})" if any(each.file != quote.file for each in among) else quote.text


def in_the_logs(readings: Sequence[Sequence[tuple[str, Roll]]], lacking: Mapping[str, str]) -> str:
    """Says which logs have which reading of a roll, and which lack it, with the reason why they should not."""
    clauses = []
    for alike in readings:
        lines = list(dict.fromkeys(str(made.line) for _, made in alike))
        logs, at = _all([name for name, _ in alike]), f"{'lines' if len(lines) > 1 else 'line'} {_all(lines)}"
        clauses.append(f"{logs} {'have' if len(alike) > 1 else 'has'} {roll(alike[0][1])} at {at}")
    lacks = [f"{log} lacks it, though {reason}." for log, reason in lacking.items() if reason]
    lacks += [f"{log} lacks it too." for log, reason in lacking.items() if not reason]
    return " ".join([f"{(', where ' if len(clauses) == 2 else '. ').join(clauses)}.", *lacks])


def summary(report: Report) -> str:
    fights, boards = report.fought, report.all_boards
    hosting, unconfirmed = sum(each.is_hosting for each in report.findings), sum(each.unconfirmed for each in fights)
    counts = [count(len(fights) - unconfirmed, "fight")] if fights or not boards else []
    if unconfirmed:
        counts.append(count(unconfirmed, "unconfirmed fight"))
    if boards:
        counts.append(count(len(boards), "roll board"))
    counts.append(count(len(report.findings) - hosting, "finding"))
    if hosting:
        counts.append(count(hosting, "host's action"))
    sentences = [f"{', '.join(counts)}."]
    if decisive := sum(finding.decisive for finding in report.findings):
        sentences.append(f"{decisive:,} of these could have changed a result.")
    if disputed := sum(each.disputed for each in (*report.fights, *report.boards)):
        sentences.append(f"The logs disagree on {count(disputed, 'result')}.")
    return " ".join(sentences)


def title(fight: AuditedFight) -> str:
    sides = [listed(side) for side in fight.sides]
    return (" vs ".join(sides) if len(sides) <= MOST_SIDES else listed(sides)) or "No fighters"


def result(fight: AuditedFight) -> str:
    if fight.disputed:
        return "Disputed"
    winners = list(dict.fromkeys(each.character for each in fight.summary.fighters if each.name in fight.winners))
    if fight.unconfirmed:
        return f"Unconfirmed: {listed(winners)} would win" if winners else "Unconfirmed"
    if winners:
        return f"Won by {listed(winners)}"
    return "No winner" if fight.summary.over else "Unfinished"


def assessment(fight: AuditedFight) -> str:
    """Says how far a fight's result can be trusted."""
    if fight.unconfirmed:
        return MAY_BELONG.format(fight.may_belong_to) if fight.may_belong_to else UNCONFIRMED
    findings = fight.findings
    slips, unweighed = sum(not each.is_hosting for each in findings), sum(each.unweighed for each in findings)
    is_decided_fairly = not (fight.disputed or unweighed or any(finding.decisive for finding in findings))
    sentences = []
    if is_decided_fairly and slips:
        sentences.append(f"{count(slips, 'finding')}, which did not change the result.")
    if unweighed:
        sentences.append(
            f"The fight is too long to play again for {unweighed:,} of its findings and host's actions, so the audit "
            "cannot say whether those mattered."
        )
    if not fight.verifiable:
        sentences.append("Unverifiable: the log cannot show that every roll was a real one.")
    if fight.on_hosts_word:
        sentences.append(f"On the host's word alone: {'; '.join(fight.on_hosts_word)}.")
    if is_decided_fairly and not (slips or any(other.disputes for other in fight.retellings)):
        sentences.append("Otherwise clean." if sentences else "Clean.")
    return " ".join(sentences)


def verdict(fight: AuditedFight) -> str:
    return f"{title(fight)}. {result(fight)}. {assessment(fight)}".rstrip()


def setting(fight: AuditedFight) -> str:
    options = explaining.stated(fight.summary.options)
    rules = f"{fight.rules} ({options})" if options else fight.rules
    parts = [rules, when(fight.time), f"{fight.file}, line {fight.line}", "as ruled then" if fight.as_ruled else ""]
    return " · ".join(filter(None, [*parts, "the host's secrets are left out" if fight.secrets_left_out else ""]))


def dispute(told: AuditedFight) -> Iterator[str]:
    """Says which logs give which winner, where they differ on that. The result that most of them give comes first."""
    camps: dict[frozenset[str], list[Retelling]] = {}
    for other in told.retellings if told.disputed else ():
        if other.disputes:
            camps.setdefault(frozenset(map(key, other.winners)), []).append(other)
    heard = sum(map(len, camps.values()))
    for camp in sorted(camps.values(), key=len, reverse=True):
        share = f"{len(camp)} of the {heard} logs, " if heard > 2 else ""
        ending = f"won by {listed(camp[0].winners)}" if camp[0].winners else "no winner"
        partial = [other.file for other in camp if other.partial]
        lacks = f" Another log has rolls that are not in {_all(partial)}." if partial else ""
        yield f"By {share}{_all([f'{other.file} (line {other.line})' for other in camp])}: {ending}.{lacks}"


def retold(told: AuditedFight) -> Iterator[str]:
    """Says what each log has that takes no side on the winner."""
    for other in told.retellings:
        place = f"{other.file} (line {other.line})"
        if not other.disputes:
            yield f"{place} gives the same result." if other.agrees else f"{place} has only a part of this."
        elif not told.disputed:
            yield f"{place} gives the same result, on other figures."


def moment(fight: AuditedFight) -> str:
    return when(fight.time) or f"Line {fight.line}"


def board_result(fight: AuditedFight, board: BoardRecord) -> str:
    if fight.disputed:
        return "Disputed"
    how = "" if board.wins == "highest" else f" ({board.wins})"
    if len(board.order) == 1:
        return f"Only {board.order[0]} rolled"
    return f"{fight.winners[0]} wins with {board.number}{how}" if fight.winners else f"No winner{how}"


def board_heading(board: BoardRecord) -> str:
    return f"{board.item}, {board.range}" if board.item else board.range


def board_notes(board: BoardRecord) -> list[str]:
    """Tells of a board's ties, of the rolls that do not count, and of who got the item."""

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
    if board.given_to:
        notes.append(f"{board.given_to} received the item.")
    return notes


def first_rolls(fight: AuditedFight, board: BoardRecord) -> str:
    """Lists each person's first roll, with the best in front."""
    totals = {key(each.who): each.total for each in board.rolls if each.kind == "first"}
    rolls = ", ".join(f"{who} {totals[key(who)]}" for who in board.order)
    return f"In {fight.file}: {rolls}" if fight.disputed else rolls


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


def rolled(record: DiceRecord) -> str:
    return f"{count(record.rolls, 'roll')} ({listed(record.dice, 4)}), average {record.average:.0%}"


def stage(number: int, rounds: int) -> str:
    return {0: "Final", 1: "Semi-finals"}.get(rounds - number, f"Round {number}")


def match(played: Match) -> str:
    if played.bye:
        return f"{played.one or played.other or 'To be decided'} has a bye"
    sides = " vs ".join(name or "to be decided" for name in (played.one, played.other))
    return f"{sides}: won by {played.winner}" if played.winner else sides


def standing_columns(report: Report) -> dict[str, str]:
    """Gives the heading for each field of the standings that has something to show."""
    columns = {"wins": "Wins", "fights": "Fights" if report.fought else "Boards"}
    totals = {"damage": "Damage", "crits": "Crits", "exp": "EXP"}
    return columns | {name: text for name, text in totals.items() if any(getattr(s, name) for s in report.standings)}
