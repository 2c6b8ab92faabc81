"""These warnings say why a report may be incomplete, or may differ from what was ruled at the time."""

import re
from collections.abc import Iterator, Sequence

from companion.audit import words
from companion.audit.account import Account
from companion.audit.compare.witnesses import Comparison
from companion.audit.posted import Mismatch
from companion.audit.quoting import Quoter
from companion.audit.report import RULING_DIFFERS, FindingRecord
from companion.referee.features import HostCalled
from companion.referee.names import key, nearest
from companion.referee.proposals.proposing import USUAL_BOARD
from parsers.events import Event

DAMAGED_JOURNAL = (
    "This computer's journal is damaged, so every fight was refereed afresh. What was done at the console is missing."
)
_ASK = "Ask for the host's export, and add it with --journal."
# Each of these is said of some posted rulings.
_OTHER_RULES = "are under other rules than this audit's. They read like those of {0}, so try --rules {0}."
_OTHER_FIGURES = (
    "are under other rules or sheets than this audit's. Give it the group's house rules and roster, or the host's "
    "export."
)
_UNKNOWN_EVENT = f"are from an event whose calls are not in this log, so its report may be wrong. {_ASK}"
_UNKNOWN_CORRECTIONS = f"show that a host made corrections at the console. This audit lacks them. {_ASK}"
MOST_LINES_NAMED = 5
_QUOTED_LINE = re.compile(r""": ['"].*['"]""")


def weigh_posted_rulings(accounts: Sequence[Account], quoter: Quoter) -> list[str]:
    """Gives each fight a finding for a wrong post, unless the posts show that the audit itself lacks something."""
    warnings: dict[str, str] = {}  # Each thing is said once, however many logs show it.

    def warn(topic: str, post: Event, text: str) -> None:
        warnings[topic] = f"The rulings that were posted in chat, as at {_place(post, quoter)}, {text}"

    for account in accounts:
        posted, terms = account.posted, account.engine.terms
        # A board can be posted under any rules.
        names = [*account.rules, terms.rules or "", terms.duel_rules or "", USUAL_BOARD]
        played = [terms.rulesets[name].words for name in names if name in terms.rulesets]
        name, foreign = posted.under_other_rules([terms.words, *played])
        if foreign:
            warn("rules", foreign[0], _OTHER_RULES.format(name))
        elif posted.on_other_figures or posted.mostly_differ:
            posts = [*posted.on_other_figures.values(), *(each[0].post for each in posted.mismatches.values())]
            warn("rules", posts[0], _OTHER_FIGURES)
        if post := posted.of_an_unknown_event(terms):
            warn("export", post, _UNKNOWN_EVENT)
            _excuse_answers_to_calls(account)
        elif corrections := list(posted.corrected.values()):
            warn("export", corrections[0], _UNKNOWN_CORRECTIONS)
        for fight in account.fights:
            if not (fight.unconfirmed or posted.mostly_differ):
                mismatches = [each for each in posted.mismatches.get(fight.id, ()) if each.post not in foreign]
                fight.findings += [_finding(each, quoter) for each in mismatches]
    return list(warnings.values())


def _excuse_answers_to_calls(account: Account) -> None:
    """A roll that looks like a second one may be the answer to a call that the log does not show."""
    for fight in account.fights:
        rules = account.rules.get(fight.rules)
        if rules and issubclass(rules, HostCalled) and not fight.as_ruled:
            fight.findings = [each for each in fight.findings if each.kind not in ("extra-roll", "out-of-turn")]


def _finding(mismatch: Mismatch, quoter: Quoter) -> FindingRecord:
    ruled = f'The audit rules "{mismatch.ruled}"' if mismatch.ruled else "The audit has no such ruling."
    text = f'{mismatch.post.who} posted "{mismatch.posted}" {ruled}'
    finding = quoter.finding_on(mismatch.post, RULING_DIFFERS, text)
    finding.decisive = mismatch.names_a_winner
    return finding


def _place(event: Event, quoter: Quoter) -> str:
    return f"line {event.line} of {quoter.name(event.file)}"


def about(accounts: Sequence[Account], comparison: Comparison, quoter: Quoter) -> Iterator[str]:
    """Gives every warning that is not about posted rulings."""
    for account in accounts:
        for log in account.logs:
            for warning in log.reader.warnings:
                text = warning.removeprefix(str(log.reader.log))
                yield log.name + (_QUOTED_LINE.sub("", text) if quoter.options.anonymize else text)
        yield from _faults(account, quoter)
        yield from _unheard_owner(account)
        yield from _lost_calls(account, quoter)
        yield from _unknown_host(account)
        for name in account.taken_for_hosts:
            yield f"No host is known, so {name} was taken for one, since they gave the raid warnings."
        if refused := account.refused_actions:
            yield (
                f"{account.logs[0].name}: {words.count(refused, 'console action')} did not fit the fights as they are "
                "refereed here, so results may differ from the host's. Check the rules and the roster."
            )
    if unplaced := min(account.unplaced_actions for account in accounts):
        yield (
            f"No place was found in these logs for {words.count(unplaced, 'console action')} of the journal, so "
            "results may differ from the host's. The host's own log is needed: audit it together with these."
        )
    if left_out := min(account.export.left_out if account.export else 0 for account in accounts):
        yield f"The export has {words.count(left_out, 'fight')} that these logs lack altogether. None is reported."
    yield from _uncompared(accounts, comparison)


def _faults(account: Account, quoter: Quoter) -> Iterator[str]:
    by_fight: dict[str, list[Event]] = {}
    for fault in account.engine.faults:
        culprit = (
            f"The rules of the fight at {_place(fault.fight.record.opening, quoter)}" if fault.fight else "rollref"
        )
        by_fight.setdefault(culprit, []).append(fault.event)
    for culprit, events in by_fight.items():
        lines = words.listed([_place(event, quoter) for event in events], MOST_LINES_NAMED)
        yield f"{culprit} could not rule on {lines}. The fight goes on as if that had not been said or rolled."
    for opening in account.lost_fights:
        yield f"The fight at {_place(opening, quoter)} is left out, because its rules or its record have a fault."


def _unheard_owner(account: Account) -> Iterator[str]:
    """A mistyped --me hides every duel, which would look like a clean evening."""
    owner, rollers = account.unheard_owner, account.rollers()
    if owner and rollers and account.engine.terms.rules and not account.fights:
        near = nearest(owner, rollers, 0.6)
        cure = f"Did you mean {near}?" if near else "Only their duels start by themselves."
        yield f"{account.logs[0].name}: {owner} neither rolls nor speaks in this log. {cure}"


def _lost_calls(account: Account, quoter: Quoter) -> Iterator[str]:
    """At the time, a host was asked or told about these. Without that, the evening would look whole."""
    table = account.engine.table
    if waiting := [_place(roll, quoter) for roll in table.unsure_calls.values()]:
        yield (
            f"rollref was not sure what the host had called for, so the rolls from {words.listed(waiting)} count for "
            f"nothing until the next call. {_ASK}"
        )
    for person, (line, reason) in table.refused.items():
        if person in account.hosts or (table.is_owner(person) and _has_calls(account)):
            why = "." if quoter.options.anonymize else f": {reason}"
            cure = "" if table.is_owner(person) or table.people.hosts else " If they were the host, add --me."
            yield f"What {line.who} said at {_place(line, quoter)} was refused{why}{cure}"


def _has_calls(account: Account) -> bool:
    selected = account.engine.terms.selected
    return selected is not None and issubclass(selected.rules, HostCalled)


def _unknown_host(account: Account) -> Iterator[str]:
    """Only a host's plain words are a call, so without one an event would look like a few roll boards."""
    table = account.engine.table
    if not (_has_calls(account) and any(log.rolls for log in account.logs)) or key(table.owner or "") in table.refused:
        return
    has_event = any(fight.rules == table.terms.rules for fight in account.fights)
    if not (has_event or account.posted.of_an_unknown_event(table.terms)):
        yield "No host was heard to call for rolls. If one did, give their name with --me, or list them in a roster."


def _uncompared(accounts: Sequence[Account], comparison: Comparison) -> Iterator[str]:
    """Two people's logs that cannot be lined up would otherwise look as if they agreed."""
    if len(accounts) < 2:
        return
    for account in accounts:
        logs = [comparison.witnesses[log.name] for log in account.logs]
        if any(log.rolls for log in logs) and not any(log.overlaps for log in logs):
            yield f"{logs[0].name} has too few rolls in common with the other logs, so it was not compared with them."
