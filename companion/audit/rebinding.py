"""A fight from a journal has the files and line numbers of the log that was followed. This gives it another log's."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from companion.audit import words
from companion.referee.state.record import Finding, Record
from companion.store.journal import events_of
from parsers.events import Chat, Event, Roll


class RecordDifference(NamedTuple):
    """A stored record and the log disagree on this roll."""

    event: Event
    claimed: int | None  # The record has this total for the roll. It is None where one side lacks the roll.
    text: str


def not_in_log(roll: Roll, after: Event, source: str) -> RecordDifference:
    """The roll has no line to quote, so it is given the place of the line before it."""
    place = Event(after.line, after.time, after.at, roll.who, file=after.file, fingerprint=roll.fingerprint)
    return RecordDifference(place, None, f"The {source} has {words.roll(roll)} after this line, which the log lacks.")


def lacking_rolls(events: Iterable[Event], seen: Mapping[str, Event]) -> Iterator[RecordDifference]:
    """Gives the rolls of a journal's record that the log lacks, though it has lines from before and after them."""
    latest, lacking = None, dict[str, RecordDifference]()
    for event in events:
        if event.fingerprint in seen:
            yield from lacking.values()
            latest, lacking = event, {}
        elif latest and isinstance(event, Roll):
            lacking[event.fingerprint] = not_in_log(event, latest, "journal")


def rebind(record: Record, findings: Iterable[Finding], seen: Mapping[str, Event]) -> None:
    """`seen` gives this log's line for each fingerprint. An action at the console goes with the line before it."""
    events = events_of(record)
    pairs = [(event.line, seen[event.fingerprint]) for event in events if event.fingerprint in seen]
    if not pairs:
        return
    is_same_log = all(line == here.line for line, here in pairs)
    places: dict[str, Event] = {}
    latest = pairs[0][1]
    for event in (*events, *(finding.event for finding in findings)):
        if isinstance(event, Roll | Chat):
            if here := seen.get(event.fingerprint):
                _move_to(event, latest := here)
                event.quote = here.quote
        elif is_same_log:
            event.file = places.setdefault(event.fingerprint, latest).file
        else:
            _move_to(event, places.setdefault(event.fingerprint, latest) if event.fingerprint else latest)


def _move_to(event: Event, place: Event) -> None:
    event.file, event.line, event.time, event.at = place.file, place.line, place.time, place.at
