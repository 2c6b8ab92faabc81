"""The sources say what an audit rests on, so that anyone can repeat it."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from companion.audit import words
from companion.audit.account import Account, LogRead
from companion.audit.options import AuditOptions
from companion.audit.report import CONSOLE_ACTION, Basis, Report
from companion.audit.safe import printable
from companion.engine.terms import is_file, rulesets_of
from companion.referee.ruleset import Rules
from companion.rulesets import RULESETS
from companion.store import rulesets, wording
from companion.store.exports import HostsTerms
from companion.store.settings import Settings
from parsers.errors import unreadable


def of_logs(
    report: Report, accounts: Sequence[Account], settings: Settings, options: AuditOptions, hosts: HostsTerms | None
) -> Iterator[Basis]:
    for account in accounts:
        for place, log in enumerate(account.logs):
            yield from _log(log, account.logs[place - 1] if place else None, options)
    played = list(dict.fromkeys(fight.rules for fight in report.fights))
    yield Basis("Rulesets", ", ".join(played) or "none used")
    known = rulesets_of(accounts[0].engine.terms)
    for name in (name for name in played if name in known.own):
        ruleset = known[name]
        origin = _file(Path(ruleset.file), options) if ruleset.file else "from the host's export"
        if ruleset.extends:
            yield Basis("House rules", f"{name} changes {ruleset.extends}: {origin}")
        else:
            yield Basis("Rules file", f"{name}: {origin}")
    yield Basis("Options", "; ".join(_options(settings, options)))
    if settings.roster:
        yield Basis("Roster", _file(Path(settings.roster), options))
    else:
        yield Basis("Roster", "the journal's" if hosts and hosts.roster else "none")
    if wording.path().is_file():
        yield Basis("Wording", _file(wording.path(), options))
    if options.journal:
        yield Basis("Journal", _file(options.journal, options))
    elif as_ruled := sum(fight.as_ruled for fight in report.fights):
        yield Basis("Journal", f"that of the auditor's computer, for {words.count(as_ruled, 'fight')}")
    yield from _console_actions(report, accounts)
    if options.full:
        yield _program()


def of_stored_fights(report: Report, files: Sequence[str]) -> Iterator[Basis]:
    yield Basis("Journal", "These are the fights as they were ruled on the auditor's computer. No log was read.")
    yield from (Basis("Log at the time", file) for file in files)
    yield Basis("Rulesets", ", ".join(dict.fromkeys(fight.rules for fight in report.fights)) or "none used")
    yield _program()


def cards(report: Report, known: Mapping[str, Rules]) -> dict[str, list[str]]:
    """Sums up each rules file that was played."""
    played = dict.fromkeys(fight.rules for fight in report.fights)
    others = {name: known[name] for name in played if name in known and name not in RULESETS}
    if not others:
        return {}
    from companion.rulesets.rules_file.card import card_of  # Most audits need no rules file, and start sooner without.

    return {name: card for name, rules in others.items() if (card := card_of(rules))}


def _program() -> Basis:
    from importlib.metadata import version  # It is slow to load.

    return Basis("Program", f"rollref {version('rollref')}")


def _console_actions(report: Report, accounts: Sequence[Account]) -> Iterator[Basis]:
    if any(fight.console_actions for account in accounts for fight in account.fights):
        for finding in report.findings:
            if finding.is_hosting and any(quote.text == words.AT_THE_CONSOLE for quote in finding.quotes):
                yield Basis(CONSOLE_ACTION, finding.text)


def _log(log: LogRead, before: LogRead | None, options: AuditOptions) -> Iterator[Basis]:
    notes = [f"{log.size:,} bytes"]
    if log.reader.owner:
        notes.append(f"{log.reader.owner}'s")
    if before:
        notes.append(f"goes on from {before.name}")
    yield Basis("Log", f"{log.name} ({', '.join(notes)})")
    if log.sha256:
        yield Basis("SHA-256", log.sha256)
    if (profile := log.reader.profile) and not profile.file:
        yield Basis("Profile", f"{profile.name}: {profile.title}")
    elif profile:
        name = "a game" if options.anonymize else f"{profile.name}: {profile.title}"
        yield Basis("Profile", f"{name} (the auditor's own file)")
    if log.unverifiable:
        doubt = f"{log.unverifiable:,} of this log's {words.count(log.rolls, 'roll')}"
        yield Basis("Typed rolls", f"Cannot be told from real ones, for {doubt}. Another log may settle it.")
    elif log.rolls:
        yield Basis("Typed rolls", "Can be told from real ones in this log.")


def _options(settings: Settings, options: AuditOptions) -> list[str]:
    scope = options.scope
    rules = rulesets.name_of(Path(settings.rules)) if is_file(settings.rules) else settings.rules
    chosen = {
        f"plain duels are played as {rules}": rules,
        "only declared fights count": not rules,
        f"commands start with {settings.prefix}": True,
        f"commands count in {' and '.join(settings.also_heard)} chat too": settings.also_heard,
        f"the dice bot is {settings.bot}": settings.bot,
        f"since {words.when(scope.since)}": scope.since,
        f"until {words.when(scope.until)}": scope.until,
        "only some people" if options.anonymize else f"only {', '.join(scope.who)}": scope.who,
        "refereed afresh": options.afresh,
        "with chat": options.chat,
        "with whispers and officer chat": options.whispers,
        "with the host's secrets": options.secrets,
        "names are replaced": options.anonymize,
    }
    return [option for option, is_chosen in chosen.items() if is_chosen]


def _file(path: Path, options: AuditOptions) -> str:
    try:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise unreadable(path, error) from None
    return f"{'a file' if options.anonymize else printable(path.name)}, SHA-256 {digest}"
