"""This makes one report out of each person's account."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from companion.audit import words
from companion.audit.account import Account
from companion.audit.compare import missing
from companion.audit.compare.duplicates import Duplicates
from companion.audit.compare.witnesses import Comparison
from companion.audit.quoting import Quoter
from companion.audit.report import (
    LOGS_DIFFER,
    ONE_LOG_ONLY,
    Absence,
    AuditedFight,
    BracketRecord,
    FindingRecord,
    Place,
    Report,
    StandingRow,
)
from companion.referee.names import key
from companion.referee.output.summary import results_of
from parsers.events import Roll

ROLLS_LISTED = 12  # An absence lists this many of its rolls.


def gather(accounts: Sequence[Account], comparison: Comparison, quoter: Quoter) -> Report:
    return _Gatherer(accounts, comparison, quoter).report()


def add_fights(report: Report, fights: Sequence[AuditedFight]) -> None:
    """Adds the fights with their findings, and the standings that they come to. A disputed fight is in none."""
    standings: dict[str, StandingRow] = {}
    losses = Counter[str]()
    for fight in fights:
        if fight.board and fight.unconfirmed:
            report.boards.append(fight)
        else:
            report.fights.append(fight)
            fight.number = len(report.fights)
        for finding in fight.findings:
            finding.fight, finding.board = fight.number, None if fight.number else len(report.boards)
        report.findings += fight.findings
        for result in results_of(fight.summary) if fight.number and not fight.disputed else ():
            standing = standings.setdefault(key(result.name), StandingRow(result.name))
            standing.fights += 1
            standing.wins += result.won
            losses[standing.who] += result.lost
            standing.damage += result.dealt
            standing.crits += result.crits
            standing.exp += result.exp
    report.standings = sorted(  # The campaign ranks its characters in this way too.
        standings.values(), key=lambda each: (-each.wins, losses[each.who], -each.damage, words.in_order(each.who))
    )


class _Gatherer:
    def __init__(self, accounts: Sequence[Account], comparison: Comparison, quoter: Quoter) -> None:
        self._accounts, self._comparison, self._quoter = accounts, comparison, quoter
        self._scope = quoter.options.scope
        self._account_of = {log.name: account for account in accounts for log in account.logs}
        self._fights: list[AuditedFight] = []
        self._fight_at: dict[Place, AuditedFight] = {}  # This gives the reported fight for a roll in any log.
        self._told_by: dict[AuditedFight, set[Account]] = {}
        self._disputed: set[str] = set()  # These are the ids of each version of the disputed fights.
        self._loose: list[FindingRecord] = []  # These belong to no fight.
        duplicates = Duplicates(accounts, comparison)
        for fullest, others in duplicates.each_once().items():
            chosen = duplicates.weigh(fullest, others) if others else fullest
            self._fights.append(chosen.fight)
            self._told_by[chosen.fight] = {version.account for version in (fullest, *others)}
            for version in (fullest, *others):
                self._fight_at |= dict.fromkeys(version.fight.rolls, chosen.fight)
                if chosen.fight.disputed:
                    self._disputed.add(version.fight.id)

    def report(self) -> Report:
        report, scope = Report(), self._scope
        report.absences = list(self._compare_rolls())
        add_fights(report, [fight for fight in self._fights if self._is_wanted(fight)])
        report.findings += [f for f in (*self._loose, *self._findings()) if scope.has(f.who) and scope.spans(f.time)]
        order = {name: place for place, name in enumerate(self._account_of)}
        for findings in (report.findings, *(fight.findings for fight in self._fights)):
            findings.sort(key=lambda finding: (order.get(finding.file, -1), finding.line))
        report.brackets = self._brackets()
        report.standings = [standing for standing in report.standings if scope.has(standing.who)]
        return report

    def _is_wanted(self, fight: AuditedFight) -> bool:
        scope = self._scope
        return not scope.narrows or (scope.has(*fight.people) and scope.spans(fight.time, fight.last_time))

    def _compare_rolls(self) -> Iterator[Absence]:
        """Makes one finding of each roll that the logs differ on, however many they are, and gives the other gaps."""
        comparison, scope = self._comparison, self._scope
        lacking: dict[int, dict[str, str]] = {}  # This says why each log that lacks a roll should have it.
        for gap in (gap for gap in comparison.gaps if gap.rolls):
            account = self._account_of[gap.other.name]
            reasons = missing.reasons(gap, account.owner, partial(self._was_fighting, account))
            for roll, reason in zip(gap.rolls, reasons, strict=True):
                lacking.setdefault(gap.id_of(roll), {})[gap.other.name] = reason or self._wins_a_board(account, roll)
        doubted = {known: logs for known, logs in lacking.items() if any(logs.values())}
        for known, readings in comparison.readings(comparison.differing | doubted).items():
            lines = [[(self._quoter.name(roll.file), roll) for roll in alike] for alike in readings]
            text = words.in_the_logs(lines, doubted.get(known, {}))
            kind = LOGS_DIFFER if known in comparison.differing else ONE_LOG_ONLY
            self._add_finding(kind, text, [roll for alike in readings for roll in alike])
        for gap in comparison.gaps:
            wanted = (roll for roll in gap.rolls if scope.has(roll.who) and scope.spans(roll.time))
            if unheard := [roll for roll in wanted if gap.id_of(roll) not in doubted]:
                yield Absence(
                    file=gap.witness.name,
                    line=unheard[0].line,
                    last_line=unheard[-1].line,
                    missing_from=gap.other.name,
                    count=len(unheard),
                    rolls=[(roll.who, roll.total) for roll in unheard[:ROLLS_LISTED]],
                )

    def _fight_of(self, roll: Roll) -> AuditedFight | None:
        return self._fight_at.get((self._quoter.name(roll.file), roll.line))

    def _was_fighting(self, account: Account, roll: Roll) -> bool:
        """Says whether an account's owner is in the fight of this roll, and their logs have a part of it."""
        fight = self._fight_of(roll)
        if fight is None or fight.board or account not in self._told_by[fight]:
            return False
        return any(missing.is_same_person(account.owner, name) for side in fight.sides for name in side)

    def _wins_a_board(self, account: Account, roll: Roll) -> str:
        """Gives a reason to doubt a roll that an account lacks, if it wins a board that the account has too."""
        fight = self._fight_of(roll)
        if not (fight and fight.board and fight.disputed and account in self._told_by[fight]):
            return ""
        is_winner = any(roll.who in each.winners for each in fight.retellings)
        return "it has the other rolls of that board" if is_winner else ""

    def _add_finding(self, kind: str, text: str, rolls: list[Roll]) -> None:
        """The other log's version of the fight is the replay that shows whether the roll mattered."""
        finding = self._quoter.finding_on(rolls[0], kind, text)
        finding.quotes = tuple(map(self._quoter.quote, rolls))
        if fight := next(filter(None, map(self._fight_of, rolls)), None):
            is_in_one_log = len(self._told_by[fight]) == 1
            finding.decisive = fight.disputed or (is_in_one_log and bool(fight.winners))
            fight.findings.append(finding)
        else:
            self._loose.append(finding)

    def _moment(self, file: str, line: int) -> Hashable:
        """Names a place in the evening in a way that is the same in each log."""
        log = self._comparison.witnesses.get(file)
        shared = log.latest_shared_id(line) if log else None
        return shared if shared is not None or (log and log.overlaps) else (file, line)

    def _findings(self) -> Iterator[FindingRecord]:
        """Gives the findings that belong to no fight, each from the first account that has it."""
        first_seen: dict[Hashable, Account] = {}
        for account in self._accounts:
            for finding in (*account.findings, *(f for bracket in account.brackets.values() for f in bracket.findings)):
                record = self._quoter.finding(finding)
                if first_seen.setdefault((self._moment(record.file, record.line), record.text), account) is account:
                    yield record

    def _brackets(self) -> list[BracketRecord]:
        """Lists each bracket once, from the account that saw most of it. One that was closed unplayed is left out."""
        drawn: dict[Hashable, BracketRecord] = {}
        for account in self._accounts:
            times = Counter[tuple[str, ...]]()
            for bracket in account.brackets.values():
                opening, names = bracket.opening, tuple(bracket.names)
                is_unplayed = bracket.closed and not (bracket.fights or bracket.winners)
                if is_unplayed or not (self._scope.has(*names) and self._scope.spans(opening.time)):
                    continue
                bracket.winners |= {pair: "" for pair, fight in bracket.fights.items() if fight in self._disputed}
                record = BracketRecord(bracket.rules, opening.line, bracket.rounds(), self._quoter.name(opening.file))
                times[names] += 1
                drawn[names, times[names]] = max(drawn.get((names, times[names]), record), record, key=_decided)
        return list(drawn.values())


def _decided(bracket: BracketRecord) -> int:
    return sum(bool(match.winner) for matches in bracket.rounds for match in matches)
