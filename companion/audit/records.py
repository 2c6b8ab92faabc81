"""This turns a fight's record and summary into the report's data. It needs no log."""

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
from companion.referee.output.summary import FighterSummary, RulingSummary, StoredFight, Summary
from companion.referee.state.record import AnyMove, Finding, Noted, Record, in_force
from companion.rulesets.highest.bout import Highest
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


def finding_record(finding: Finding, quoter: Quoter, prefix: str = "") -> FindingRecord:
    record = finding_on(finding.event, finding.kind, finding.text, quoter, prefix)
    record.who, record.routine = finding.who, finding.routine
    return record


def finding_on(event: Event, kind: str, text: str, quoter: Quoter, prefix: str = "") -> FindingRecord:
    """Makes a finding on one line, which is not yet given to a fight."""
    file = quoter.name(event.file)
    record = FindingRecord(kind=kind, file=file, line=event.line, who=event.who, text=text, fight=None, decisive=False)
    if quoter.options.full:
        record.time, record.quotes = event.time, _quotes([event], quoter, prefix)
    return record


def board_record(record: Record, board: Highest, quoter: Quoter) -> BoardRecord:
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
        file=quoter.name(record.opening.file),
        line=record.opening.line,
        time=record.opening.time,
        range=f"{dice.lowest}-{dice.sides}" if dice.number == 1 else str(dice),
        wins=f"nearest to {options.to}" if options.wins == "nearest" else options.wins,
        winner=board.winners[0].name if board.winners else "",
        number=best,
        tied=[each.name for each in board.fighters if each.name in tied] if len(tied) > 1 else [],
        rolls=[
            BoardRoll(who=each.event.who, total=each.natural, line=each.event.line, kind=kind(each)) for each in rolls
        ],
        order=[each.name for each in rollers],
    )


def _fighter_record(fighter: FighterSummary) -> FighterRecord:
    figures = {
        name: getattr(fighter, name) for name in ("hp", "max_hp", "out", "side", "dealt", "crits", "exp", "counts")
    }
    return FighterRecord(**figures, character=fighter.character if fighter.character != fighter.name else "")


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
    counting = [move for move in in_force(moves) if not isinstance(move, Noted)]
    results = _stated_results(counting, summary)
    claimed |= {move.serial for stated in results.values() for move in stated}
    played = iter(counting)
    waiting: dict[int, list[AnyMove]] = {}  # These moves have led to no ruling yet. The key is the seat.
    for ruling in summary.rulings:
        for move in played:
            if move.serial == ruling.serial:
                break
            if move.serial not in claimed and isinstance(move, Rolled | Declared | Said):
                waiting.setdefault(move.seat, []).append(move)
        own = [moves[serial - 1] for serial in (ruling.serial, ruling.completed_by, *ruling.rolls)]
        own += results.get(ruling.serial, ())
        own += _shared_rolls(ruling, own, moves, seats)
        involved = {seats[name] for act in ruling.acts for name in (act.who, act.whom) if name in seats}
        for seat in involved & waiting.keys():
            later = _for_next_action(waiting[seat], [move for move in own if isinstance(move, Rolled)])
            own += [move for move in waiting[seat] if move not in later]
            waiting[seat] = later
        changed = [rolls[move.fingerprint] for move in own if move.fingerprint in rolls]  # A host changed these.
        yield [*(move.event for move in own), *changed]


def _stated_results(moves: Iterable[AnyMove], summary: Summary) -> dict[int, list[AnyMove]]:
    """Gives each ruling the results, such as `(-3 Troll)`, that were stated after its roll. The key is its serial."""
    ruling_of = {roll: ruling.serial for ruling in summary.rulings for roll in (*ruling.rolls, ruling.serial)}
    latest: dict[int, int] = {}  # This gives the ruling on each seat's latest roll.
    stated: dict[int, list[AnyMove]] = {}
    for move in moves:
        if isinstance(move, Rolled):
            latest[move.seat] = ruling_of.get(move.serial, 0)
        elif isinstance(move, Declared) and not move.before and move.serial not in ruling_of:
            is_a_result = move.declaration.amounts and not move.declaration.verb
            if is_a_result and latest.get(move.seat):
                stated.setdefault(latest[move.seat], []).append(move)
    return stated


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
