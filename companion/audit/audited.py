"""This gives a fight's summary its place in the logs, and weighs its findings."""

from msgspec.structs import replace

from companion.audit.quoting import Quoter
from companion.audit.report import AuditedFight, BoardRecord, BoardRoll, QuotedRuling
from companion.audit.ruling_lines import lines_of_rulings
from companion.audit.secrets import without_secrets
from companion.audit.what_if import WhatIf, weighed
from companion.referee.moves import ConsoleEvent, Rolled
from companion.referee.output.summary import StoredFight
from companion.referee.state.fight import Fight
from companion.referee.state.record import Noted, Record
from companion.rulesets.highest.bout import Highest
from companion.store.journal import events_of
from parsers.events import Roll


def audited_fight(stored: StoredFight, fight: Fight | None, quoter: Quoter, with_rolls: bool = False) -> AuditedFight:
    """`fight` is the stored one replayed, where its rules can do that."""
    shown = stored if quoter.options.secrets else without_secrets(stored)
    record, summary, events = shown.record, shown.summary, events_of(shown.record)
    audited = AuditedFight(
        id=record.id,
        rules=record.terms.rules,
        summary=replace(summary, rulings=[], findings=[]),
        rulings=_rulings(shown, quoter),
        file=quoter.name(record.opening.file),
        line=record.opening.line,
        time=record.opening.time,
        at=record.opening.at,
        last_line=(quoter.name(events[-1].file), events[-1].line),
        last_time=events[-1].time,
        players=tuple(filter(None, dict.fromkeys([event.who for event in events[1:]]))),
        secrets_left_out=shown is not stored,
        verifiable=all(ruling.verifiable for ruling in summary.rulings),
        unconfirmed=not record.situation.confirmed,
        console_actions=list(map(type, events)).count(ConsoleEvent),
    )
    what_if = WhatIf(fight)
    for finding in summary.findings:
        audited.findings.append(weighed(quoter.finding(finding, record.terms.prefix), what_if.matters(finding)))
    if with_rolls:
        audited.rolls = list(dict.fromkeys((quoter.name(e.file), e.line) for e in events if isinstance(e, Roll)))
    if fight and isinstance(fight.bout, Highest) and fight.has_roll:
        audited.board = _board(record, fight.bout)
    return audited


def keep_what_is_new(audited: AuditedFight, proposed: Fight, fight: Fight, quoter: Quoter) -> None:
    """Rolls that seem to go on with a fight were tried in a copy of it. The fight is reported by itself."""
    known = {id(move) for move in fight.record.moves}
    new = {move.serial: move.event for move in proposed.record.moves if id(move) not in known}
    first = next(iter(new.values()))
    audited.rulings = [ruling for ruling in audited.rulings if ruling.summary.completed_by in new]
    audited.may_belong_to, audited.file, audited.line = audited.line, quoter.name(first.file), first.line
    audited.time, audited.at, audited.id = first.time, first.at, f"{audited.id} {first.line}"
    places = {(quoter.name(event.file), event.line) for event in new.values()}
    audited.rolls = [place for place in audited.rolls if place in places]


def _rulings(stored: StoredFight, quoter: Quoter) -> list[QuotedRuling]:
    record, rulings = stored.record, []
    for ruling in stored.summary.rulings:
        event = record.moves[ruling.completed_by - 1].event
        file = quoter.name(event.file) if event.file != record.opening.file else ""
        rulings.append(QuotedRuling(ruling, file, event.line))
    if quoter.options.full and quoter.options.with_working:
        for quoted, events in zip(rulings, lines_of_rulings(stored), strict=True):
            quoted.quotes = quoter.quotes(events, record.terms.prefix)
    else:  # The sums would take most of a long audit's memory.
        for quoted in rulings:
            quoted.summary = replace(quoted.summary, acts=[], hp_changes=[])
    return rulings


def _board(record: Record, board: Highest) -> BoardRecord:
    """The board's own rules say which rolls count, and rank them."""
    rollers, options, dice = [each for each in board.in_order() if each.rolls], board.options, board.dice
    assert dice
    counted = {roll.serial: "tie-break" if place else "first" for r in rollers for place, roll in enumerate(r.rolls)}

    def kind(roll: Rolled) -> str:
        return counted.get(roll.serial, "second" if roll.dice == dice else "other-range")

    rolls = (move for move in record.moves if isinstance(move, Rolled))
    best = rollers[0].rolls[0].total
    tied = [each.name for each in rollers if options.shortfall(each.rolls[0].total) == options.shortfall(best)]
    return BoardRecord(
        range=f"{dice.lowest}-{dice.sides}" if dice.number == 1 else str(dice),
        wins=f"nearest to {options.to}" if options.wins == "nearest" else options.wins,
        number=best,
        tied=[each.name for each in board.fighters if each.name in tied] if len(tied) > 1 else [],
        rolls=[
            BoardRoll(who=each.event.who, total=each.natural, line=each.event.line, kind=kind(each)) for each in rolls
        ],
        order=[each.name for each in rollers],
        item=record.terms.arrangement.title,
        given_to=next((move.event.who for move in record.moves[-1:] if type(move) is Noted), ""),
    )
