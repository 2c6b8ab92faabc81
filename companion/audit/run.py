"""This runs an audit, from logs or stored fights to a report."""

import sqlite3
from collections import ChainMap, Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from msgspec.structs import replace

from companion.audit import borne_out, doubts, exported, owners, sources
from companion.audit.account import Account
from companion.audit.anonymous import anonymize
from companion.audit.audited import audited_fight
from companion.audit.compare.series import series_of
from companion.audit.compare.witnesses import Comparison, Witness
from companion.audit.dice import Tally
from companion.audit.exported import FittedExport
from companion.audit.fight_chat import add_chat
from companion.audit.gather import add_fights, gather
from companion.audit.options import AuditOptions
from companion.audit.quoting import Quoter
from companion.audit.report import Report
from companion.engine import exporting, replaying
from companion.engine.engine import Engine
from companion.engine.old_journal import OldEngine, OldJournal
from companion.engine.terms import reading_of, rulesets_of, terms_of
from companion.follow.progress import Meter, Progress
from companion.referee.output.summary import StoredFight, summary_of
from companion.referee.state.terms import Terms
from companion.store import exports
from companion.store.database import Damaged
from companion.store.journal import Journal, events_of
from companion.store.settings import Settings
from parsers.errors import BadInput
from parsers.events import Roll
from parsers.fingerprint import is_dated


def audit(logs: Sequence[Path], settings: Settings, progress: Progress, options: AuditOptions | None = None) -> Report:
    """`settings.me` owns `settings.log` if that is one of the logs, and otherwise the first.

    This raises `BadInput`, and whatever `progress` raises, which is the way to stop it.
    """
    options = options or AuditOptions()
    try:
        return _as_the_logs_have_it(logs, settings, progress, options)
    except (Damaged, sqlite3.Error) as error:
        if options.afresh or options.journal:
            raise
        if any(map(_is_pipe, logs)):
            raise BadInput(f"This computer's journal cannot be read: {error}. Add --afresh.") from None
    report = _as_the_logs_have_it(logs, settings, progress, replace(options, afresh=True))
    report.warnings.append(doubts.DAMAGED_JOURNAL)
    return report


def _as_the_logs_have_it(logs: Sequence[Path], settings: Settings, progress: Progress, options: AuditOptions) -> Report:
    """The logs are heard again if they spell an owner's name otherwise, or most posts are in another language."""
    first = _Audit(logs, settings, progress, options)
    report = first.report()
    spelt = {typed: each.name for typed, each in first.spellings.items()}
    codes = [code for code, _ in first.languages.most_common(1) if code != settings.language.lower()]
    language = codes[0] if codes and not options.keeps_language else settings.language
    if (language == settings.language and not spelt) or any(map(_is_pipe, logs)):
        return report
    settings = replace(settings, language=language, me=spelt.get(settings.me, settings.me))
    options = replace(options, owners=tuple(spelt.get(owner, owner) for owner in options.owners))
    report = _Audit(logs, settings, progress, options).report()
    report.warnings += [] if options.anonymize else [each.doubt for each in first.spellings.values() if each.doubt]
    return report


def audit_stored(stored: Sequence[StoredFight], terms: Terms, options: AuditOptions | None = None) -> Report:
    """Reports on fights from the journal as they were ruled. It needs no log."""
    options = options or AuditOptions()
    files = list(dict.fromkeys(Path(each.record.opening.file) for each in stored))
    quoter, report, tally = Quoter(files, options), Report(), Tally()
    fights, rules = [], {}
    for each in stored:
        fight = None
        with suppress(BadInput):  # Its summary stands, even where its rules are gone.
            fight = replaying.fight_of(each.record, rulesets_of(terms))
            rules[fight.rules.NAME] = fight.rules
        told = StoredFight(each.record, summary_of(fight)) if fight and fight.running else each
        fights.append(audited_fight(told, fight, quoter))
        fights[-1].as_ruled = True
    rolls = {event.fingerprint: event for each in stored for event in events_of(each.record) if isinstance(event, Roll)}
    for roll in rolls.values():
        tally.add(roll)
    add_fights(report, fights)
    report.dice, report.cards = tally.records(), sources.cards(report, rules)
    report.year_is_guessed = any(map(_has_guessed_year, rolls.values()))
    report.sources = list(sources.of_stored_fights(report, [quoter.name(file) for file in files]))
    if options.anonymize:
        anonymize(report, [], terms)
    return report


class _Audit:
    def __init__(self, logs: Sequence[Path], settings: Settings, progress: Progress, options: AuditOptions) -> None:
        self._owners = {log.resolve(): owner for log, owner in zip(logs, options.owners, strict=False) if owner}
        logs = list({log.resolve(): log for log in logs}.values())
        own = next((log for log in logs if log.resolve() == Path(settings.log).resolve()), logs[0])
        self._owners.setdefault(own.resolve(), settings.me)
        self._export = exports.read(options.journal) if options.journal else None
        self._hosts = self._export.terms if self._export else None
        if hosts := self._hosts:
            settings = replace(settings, rules=settings.rules or hosts.rules, prefix=hosts.prefix)
            settings = replace(settings, also_heard=hosts.also_heard)
        self._settings, self._terms = settings, terms_of(settings, self._hosts)
        self._is_compared, self._with_chat = len(logs) > 1, options.chat or options.whispers
        self._reads_ahead = self._is_compared or bool(self._export and self._export.fights)
        if self._is_compared or self._with_chat or options.scope.narrows or options.anonymize:
            options = replace(options, full=True)
        passes = 1 + sum([self._reads_ahead, self._with_chat, bool(self._export and self._export.fights)])
        if passes > 1 and (pipe := next(filter(_is_pipe, logs), None)):
            raise BadInput(f"{pipe}: this audit reads each log twice, which a pipe does not allow. Save it as a file.")
        self._options, self._progress, self._meter = options, progress, Meter(logs, progress, passes)
        self._witnesses, self._tally = list(map(self._witness, logs)), Tally()
        self._quoter = Quoter(logs, options, settings.prefix, [witness.owner for witness in self._witnesses])
        for witness in self._witnesses:
            witness.name = self._quoter.name(witness.path)
        self._warnings: list[str] = []
        self.languages = Counter[str]()  # This counts the posted rulings in each language.
        self.spellings: dict[str, owners.Spelling] = {}  # This has each owner's name that the logs spell otherwise.

    def report(self) -> Report:
        options, scope, witnesses = self._options, self._options.scope, self._witnesses
        comparison = Comparison(witnesses if self._is_compared else [])
        accounts = []
        with ExitStack() as journals:
            for series in series_of(witnesses):
                comparison.join(series)
                accounts.append(self._account(series, journals))
        for witness in comparison.witnesses.values():
            for roll in witness.own_rolls():
                self._count(roll)
        self.languages = sum((account.posted.languages for account in accounts), self.languages)
        self.spellings = owners.spellings(accounts)
        self._warnings += doubts.weigh_posted_rulings(accounts, self._quoter)
        report = gather(accounts, comparison, self._quoter)
        scope.check_people()
        logs = [log for account in accounts for log in account.logs]
        report.dice = self._tally.records()
        if scope.who:  # An opponent's odd dice bear on a fight.
            met = {name for fight in report.fights for name in fight.people}
            report.dice = [each for each in report.dice if scope.has(each.who) or (each.flagged and each.who in met)]
        report.is_full = options.full
        report.skipped_lines = sum(log.reader.skipped_lines for log in logs)
        report.year_is_guessed = any(log.reader.parser and log.reader.parser.year_is_guessed for log in logs)
        report.cards = sources.cards(report, ChainMap(*(account.rules for account in accounts)))
        report.sources = list(sources.of_logs(report, accounts, self._settings, options, self._hosts))
        report.warnings = [*dict.fromkeys(self._warnings), *doubts.about(accounts, comparison, self._quoter)]
        if self._with_chat:
            for account in accounts:
                add_chat(account, self._meter, self._quoter)
        if options.anonymize:
            people = [name for account in accounts for name in (*account.people, account.owner)]
            anonymize(report, [*people, self._settings.bot, *scope.who], self._terms)
        self._progress(1)
        return report

    def _witness(self, log: Path) -> Witness:
        owner = self._owners.get(log.resolve(), "")
        if not self._reads_ahead:
            return Witness(log, owner)
        sought = exported.chat_in(self._export) if self._export else ()
        return Witness.of(log, reading_of(replace(self._settings, me=owner)), self._meter, sought)

    def _account(self, series: list[Witness], journals: ExitStack) -> Account:
        owner = next((log.owner for log in series if log.owner), "")
        fitted = FittedExport(self._export, series) if self._export else None
        old = None
        if fitted:
            journal, problems = exporting.journal_of(fitted.export, self._terms)
            if self._options.anonymize:  # The cause may quote the host's files.
                problems = [problem.partition(". ")[0] + "." for problem in problems]
            self._warnings += problems
            # Where there are several logs, nothing says which of them is the host's.
            owner = owner or fitted.owner or (self._hosts.me if self._hosts and not self._is_compared else "")
            if fitted.export.orders or fitted.export.entries:
                old = OldJournal(fitted.export.orders, fitted.export.entries, self._settings.prefix)
        else:
            journal = Journal() if self._options.afresh else Journal.to_read()
            old = OldJournal.within(journal, self._settings.prefix)
        journals.enter_context(closing(journal))
        engine = OldEngine(self._terms, old, journal) if old else Engine(self._terms, journal)
        account = Account(
            engine, reading_of(replace(self._settings, me=owner)), self._quoter, fitted, self._is_compared
        )
        counts_dice = self._options.full and not self._is_compared
        for log in series:
            account.read(log.path, self._meter, self._count if counts_dice else None)
            if account.logs[-1].rolls:
                self._options.scope.check_dates(log.path, account.logs[-1].time)
        account.finish()
        if fitted and fitted.export.fights:
            borne_out.check(account, self._meter, bool(self._settings.roster), self._quoter)
        account.unplaced_actions = old.unplaced if old and fitted else 0
        account.refused_actions = engine.refused if isinstance(engine, OldEngine) else 0
        return account

    def _count(self, roll: Roll) -> None:
        scope = self._options.scope
        scope.has(roll.who)  # It learns from this whether each name that was asked for is anybody's.
        if scope.spans(roll.time):
            self._tally.add(roll)


def _has_guessed_year(roll: Roll) -> bool:
    """A fingerprint begins with the line's time, less any year that was guessed."""
    return is_dated(roll.time) and not roll.fingerprint.startswith((roll.time or "")[: len("2027-")])


def _is_pipe(log: Path) -> bool:
    return str(log) == "-" or log.is_fifo()
