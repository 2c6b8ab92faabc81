"""This finds the lines of a log that each ruling of a fight rests on."""

from collections.abc import Iterable, Iterator

from companion.referee.moves import Declared, Rolled, Said
from companion.referee.output.summary import RulingSummary, StoredFight, Summary
from companion.referee.state.record import AnyMove, Noted, in_force
from parsers.events import Event, Roll

LOOKS_BACK = 200  # A ruling's roll is sought among this many moves before it.


def lines_of_rulings(stored: StoredFight) -> Iterator[list[Event]]:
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
