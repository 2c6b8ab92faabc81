"""This tells the rulings on the lines that a log holds already. It changes nothing in the journal."""

from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path

from companion.engine.engine import Engine
from companion.follow.followed_log import FollowedLog
from companion.referee.output.notices import Found, Notice, Paste, Posted, Ruling
from companion.referee.output.summary import StoredFight, summary_of
from companion.referee.state.terms import Terms
from companion.store.journal import Journal, KnownLine
from parsers.events import Event
from parsers.reader import Reading, Unread

_ITEMS_AT_ONCE = 500


def notices_of(target: Path, reading: Reading, terms: Terms, journal: Journal, end: Event) -> Iterator[list[Notice]]:
    """Gives the notices up to the line `end`. A fight that was refereed at the time is told as it was ruled."""
    log, engine = FollowedLog(target, reading, from_start=True), Engine(terms, journal)
    stored: dict[str, dict[str, list[Notice]]] = {}

    def retell(event: Event, line: KnownLine) -> None:
        if line.fight not in stored and line.fight in engine.ruled_before.stored:
            stored[line.fight] = _by_line(engine.ruled_before.stored[line.fight], engine)
        engine.referee.announcer.notices += stored.get(line.fight, {}).pop(line.stands_for, [])

    def is_past(item: Event | Unread) -> bool:
        return isinstance(item, Unread) or item.file != end.file or item.line <= end.line

    engine.ruled_before.on_line = retell
    engine.announce(has_clipboard=False)
    items = takewhile(is_past, log.read())
    for first in items:
        engine.take([first], log)
        engine.take(islice(items, _ITEMS_AT_ONCE), log)
        yield _for_reading(engine.notices())
    engine.reach_the_end()
    yield _for_reading(engine.notices())


def _for_reading(notices: list[Notice]) -> list[Notice]:
    return [notice for notice in notices if not isinstance(notice, Paste | Posted)]


def _by_line(stored: StoredFight, engine: Engine) -> dict[str, list[Notice]]:
    """Files a fight's rulings and findings under the fingerprint of the latest line of the log before each."""
    record, fight = stored.record, engine.ruled_before.fight(stored.record.id)
    summary = summary_of(fight) if fight and fight.running else stored.summary
    lines = [record.opening.fingerprint]
    for move in record.moves:
        lines.append(move.event.fingerprint if move.event.quote else lines[-1])
    notices: dict[str, list[Notice]] = {}
    for finding in summary.findings:
        notices.setdefault(lines[finding.serial], []).append(Found(finding, record.id))
    for each in summary.rulings:
        event = record.moves[each.completed_by - 1].event
        ruling = Ruling(event, record.id, tuple(each.sentences), each.parts, each.damage, each.verifiable)
        notices.setdefault(lines[each.completed_by], []).append(ruling)
    return notices
