"""This turns a fight's record and summary into the report's data. It needs no log and no rules."""

import re
from collections.abc import Iterable, Iterator

from companion.audit import explaining
from companion.audit.quoting import Quoter
from companion.audit.report import (
    BoardRecord,
    BoardRoll,
    FighterRecord,
    FightRecord,
    FindingRecord,
    Quote,
    RulingRecord,
)
from companion.referee.moves import Declared, Rolled, Said
from companion.referee.names import key
from companion.referee.output.summary import FighterSummary, RulingSummary, StoredFight, Summary
from companion.referee.state.record import AnyMove, Finding, Noted, Record, in_force
from parsers.events import Event, Roll

LOOKS_BACK = 200  # A ruling's roll is sought among this many moves before it.


def fight_record(stored: StoredFight, quoter: Quoter) -> FightRecord:
    record, summary = stored.record, stored.summary
    file = quoter.name(record.opening.file)
    fight = FightRecord(
        rules=record.terms.rules,
        file=file,
        line=record.opening.line,
        fighters={fighter.name: _fighter_record(fighter) for fighter in summary.fighters},
        winners=summary.winners,
        rulings=[_ruling_record(ruling, record, quoter) for ruling in summary.rulings],
        over=summary.over,
        unconfirmed=not record.standing.confirmed,
        board=board_record(stored, quoter) if summary.board else None,
    )
    if quoter.options.full:
        fight.time, fight.options = record.opening.time, explaining.stated(summary.options)
        fight.players = tuple(dict.fromkeys(move.event.who for move in record.moves if move.event.who))
        for fighter, course in zip(summary.fighters, _courses(summary), strict=True):
            fight.fighters[fighter.name].sheet = explaining.sheet(fighter.sheet)
            fight.fighters[fighter.name].course = tuple(course)
        for written, ruling, events in zip(fight.rulings, summary.rulings, _lines_of_rulings(stored), strict=True):
            written.round, written.working = ruling.round, explaining.working(ruling.acts)
            written.quotes = _quotes(events, quoter, record.terms.prefix)
    return fight


def finding_record(finding: Finding, quoter: Quoter, prefix: str = "", decisive: bool = False) -> FindingRecord:
    record = finding_on(finding.event, finding.kind, finding.text, quoter, prefix)
    record.who, record.routine, record.decisive = finding.who, finding.routine, decisive
    return record


def finding_on(event: Event, kind: str, text: str, quoter: Quoter, prefix: str = "") -> FindingRecord:
    """Makes a finding on one line, which is not yet given to a fight."""
    file = quoter.name(event.file)
    record = FindingRecord(kind=kind, file=file, line=event.line, who=event.who, text=text, fight=None, decisive=False)
    if quoter.options.full:
        record.time, record.quotes = event.time, _quotes([event], quoter, prefix)
    return record


def board_record(stored: StoredFight, quoter: Quoter) -> BoardRecord:
    record, summary = stored.record, stored.summary
    moves = [move for move in record.moves if isinstance(move, Rolled)]
    dice = moves[0].dice
    # A roller's "health" lists their rolls that count: the first, and then those that broke a tie.
    counting = {key(each.name): len(re.findall(r"\d+", each.health)) for each in summary.fighters}
    made = dict.fromkeys(counting, 0)
    rolls = []
    for move in moves:
        person, kind = key(move.event.who), "other-range"
        if move.dice == dice:
            made[person] += 1
            kind = "first" if made[person] == 1 else "tie-break" if made[person] <= counting[person] else "second"
        rolls.append(BoardRoll(who=move.event.who, total=move.natural, line=move.event.line, kind=kind))
    wins, target = summary.options.get("wins", "highest"), summary.options.get("to", 0)

    def shortfall(total: int) -> int:
        return abs(total - target) if wins == "nearest" else total if wins == "lowest" else -total

    firsts = [roll for roll in rolls if roll.kind == "first"]
    best = min(shortfall(roll.total) for roll in firsts)
    leaders = [roll for roll in firsts if shortfall(roll.total) == best]
    return BoardRecord(
        file=quoter.name(record.opening.file),
        line=record.opening.line,
        time=record.opening.time,
        range=f"{dice.lowest}-{dice.sides}" if dice.number == 1 else str(dice),
        wins=f"nearest to {target}" if wins == "nearest" else wins,
        winner=summary.winners[0] if summary.winners else "",
        number=next((roll for roll in leaders if roll.who in summary.winners), leaders[0]).total,
        tied=[roll.who for roll in leaders] if len(leaders) > 1 else [],
        rolls=rolls,
    )


def _fighter_record(fighter: FighterSummary) -> FighterRecord:
    return FighterRecord(
        hp=fighter.hp,
        max_hp=fighter.max_hp,
        out=fighter.out,
        side=fighter.side,
        dealt=fighter.dealt,
        crits=fighter.crits,
        exp=fighter.exp,
        counts=fighter.counts,
        character=fighter.character if fighter.character != fighter.name else "",
    )


def _ruling_record(ruling: RulingSummary, record: Record, quoter: Quoter) -> RulingRecord:
    event = record.moves[ruling.completed_by - 1].event
    return RulingRecord(
        line=event.line,
        text=" ".join(ruling.parts),
        damage=ruling.damage,
        plain=" ".join(ruling.sentences),
        verifiable=ruling.verifiable,
        file=quoter.name(event.file) if event.file != record.opening.file else "",
    )


def _courses(summary: Summary) -> list[list[tuple[int, int]]]:
    """Lists each fighter's HP at the start and after each change. One ruling can bring several."""
    courses = [[(0, each.hp_at_start or 0)] if each.max_hp else [] for each in summary.fighters]
    for step, ruling in enumerate(summary.rulings, 1):
        for change in ruling.hp_changes:
            if course := courses[change.seat]:
                counts_down = min(change.before, change.after) < 0  # The fighter's HP was not yet stated.
                full = summary.fighters[change.seat].max_hp or 0
                course.append((step, max(0, full + change.after) if counts_down else change.after))
    for course, fighter in zip(courses, summary.fighters, strict=True):
        if course and course[-1][1] != fighter.hp:  # A host has changed the sheet.
            course.append((len(summary.rulings), fighter.hp or 0))
    return courses


def _lines_of_rulings(stored: StoredFight) -> Iterator[list[Event]]:
    """Gives each ruling's lines: its rolls, and what its own fighters have declared or rolled towards it."""
    moves, summary = stored.record.moves, stored.summary
    seats = {fighter.name: seat for seat, fighter in enumerate(summary.fighters)}
    claimed = {serial for ruling in summary.rulings for serial in (ruling.serial, *ruling.rolls)}
    rolls = {move.event.fingerprint: move.event for move in moves if isinstance(move.event, Roll)}
    played = (move for move in in_force(moves) if not isinstance(move, Noted))
    waiting: dict[int, list[AnyMove]] = {}  # These moves have led to no ruling yet. The key is the seat.
    for ruling in summary.rulings:
        for move in played:
            if move.serial == ruling.serial:
                break
            if move.serial not in claimed and isinstance(move, Rolled | Declared | Said):
                waiting.setdefault(move.seat, []).append(move)
        own = [moves[serial - 1] for serial in (ruling.serial, ruling.completed_by, *ruling.rolls)]
        own += _shared_rolls(ruling, own, moves, seats)
        involved = {seats[name] for act in ruling.acts for name in (act.who, act.whom) if name in seats}
        for seat in involved & waiting.keys():
            later = _for_next_action(waiting[seat], [move for move in own if isinstance(move, Rolled)])
            own += [move for move in waiting[seat] if move not in later]
            waiting[seat] = later
        changed = [rolls[move.fingerprint] for move in own if move.fingerprint in rolls]  # A host changed these.
        yield [*(move.event for move in own), *changed]


def _for_next_action(waiting: list[AnyMove], rolls: list[Rolled]) -> list[AnyMove]:
    """Picks what a fighter has declared afresh since their roll, as when a second attack comes before any defence."""
    declared = [move for move in waiting if isinstance(move, Declared)]
    rolled = max((roll.serial for roll in rolls if declared and roll.seat == declared[0].seat), default=0)
    verbs = {move.declaration.verb for move in declared if move.serial < rolled}
    return [move for move in declared if move.serial > rolled and move.declaration.verb in verbs]


def _shared_rolls(
    ruling: RulingSummary, own: list[AnyMove], moves: list[AnyMove], seats: dict[str, int]
) -> list[AnyMove]:
    """Finds the rolls that an earlier ruling has used too, as when one attack meets several defences."""
    found: list[AnyMove] = []
    covered = {move.seat for move in own if isinstance(move, Rolled)}
    for summed in (summed for act in ruling.acts for summed in act.sums if summed.dice):
        if (seat := seats.get(summed.who)) not in covered:
            earlier = reversed(moves[max(0, ruling.serial - LOOKS_BACK) : ruling.serial])
            found += [m for m in earlier if isinstance(m, Rolled) and (m.seat, m.natural) == (seat, summed.natural)][:1]
    return found


def _quotes(events: Iterable[Event], quoter: Quoter, prefix: str) -> tuple[Quote, ...]:
    """A bare event only marks a moment, such as when time ran out, so it has nothing to quote."""
    lines = {(event.at, event.line, event.fingerprint): event for event in events if type(event) is not Event}
    return tuple(quoter.quote(lines[place], prefix) for place in sorted(lines))
