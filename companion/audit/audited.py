"""This keeps what a report needs of a fight, so that a long audit can let go of the fight itself."""

from msgspec import Struct

from companion.audit import records
from companion.audit.quoting import Quoter
from companion.audit.rebinding import events_of
from companion.audit.report import FightRecord, FindingRecord
from companion.audit.what_if import WhatIf, weighed
from companion.referee.moves import ConsoleEvent
from companion.referee.output.summary import Result, StoredFight, results_of
from companion.referee.state.fight import Fight
from companion.rulesets.highest.bout import Highest
from parsers.events import Roll

Place = tuple[str, int]  # This is a log's name and a line's number.


class AuditedFight(Struct, kw_only=True, eq=False):
    """This is all that an audit keeps of a fight."""

    id: str
    record: FightRecord
    findings: list[FindingRecord]
    results: list[Result]
    at: float  # It began at this time on its log's clock.
    last_line: Place
    last_time: str | None
    rolls: list[Place]  # They are listed only where there are other logs to compare.
    console_actions: int


def audited_fight(stored: StoredFight, fight: Fight | None, quoter: Quoter, with_rolls: bool = False) -> AuditedFight:
    """`fight` is the stored one replayed, where its rules can do that."""
    record, what_if, events = stored.record, WhatIf(fight), events_of(stored.record)
    rolls = (event for event in events if isinstance(event, Roll)) if with_rolls else iter(())
    findings = [
        weighed(records.finding_record(finding, quoter, record.terms.prefix), what_if.matters(finding))
        for finding in stored.summary.findings
    ]
    written = records.fight_record(stored, quoter)
    if fight and isinstance(fight.bout, Highest) and fight.has_roll:
        written.board = records.board_record(record, fight.bout, quoter)
    return AuditedFight(
        id=record.id,
        record=written,
        results=results_of(stored.summary),
        findings=findings,
        at=record.opening.at,
        last_line=(quoter.name(events[-1].file), events[-1].line),
        last_time=events[-1].time,
        rolls=list(dict.fromkeys((quoter.name(roll.file), roll.line) for roll in rolls)),
        console_actions=sum(isinstance(event, ConsoleEvent) for event in events),
    )


def keep_what_is_new(audited: AuditedFight, proposed: StoredFight, fight: Fight, quoter: Quoter) -> None:
    """Rolls that seem to go on with a fight were tried in a copy of it. The fight is reported by itself."""
    known, record = {id(move) for move in fight.record.moves}, audited.record
    new = {move.serial: move.event for move in proposed.record.moves if id(move) not in known}
    first, pairs = next(iter(new.values())), zip(record.rulings, proposed.summary.rulings, strict=True)
    record.rulings = [written for written, ruling in pairs if ruling.completed_by in new]
    record.may_belong_to, record.file, record.line = record.line, quoter.name(first.file), first.line
    record.time, audited.at, audited.id = record.time and first.time, first.at, f"{audited.id} {first.line}"
    places = {(quoter.name(event.file), event.line) for event in new.values()}
    audited.rolls = [place for place in audited.rolls if place in places]
    for fighter in record.fighters.values():
        fighter.course = ()
