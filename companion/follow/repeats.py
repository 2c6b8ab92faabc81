"""This keeps a line from being given twice."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from parsers.events import Event
from parsers.fingerprint import content
from parsers.reader import Unread

REMEMBERED = 8000  # lines
SAVED = 200  # lines that are still remembered after a restart
CLOCKS_DIFFER_BY = 2  # seconds, between the logs of two characters


class SharedLine(Struct, array_like=True, gc=False):
    """One line, and the logs in which it has shown up so far."""

    at: float
    files: list[str]


class RepeatsState(Struct):
    fingerprints: list[str] = []
    sightings: dict[str, list[SharedLine]] = {}


class Repeats:
    def __init__(self, state: RepeatsState | None = None, many_logs: bool = False) -> None:
        state = state or RepeatsState()
        self._fingerprints = OrderedDict.fromkeys(state.fingerprints)
        self._sightings = OrderedDict(state.sightings)
        self._many_logs = many_logs

    def state(self) -> RepeatsState:
        fingerprints = list(islice(reversed(self._fingerprints), SAVED))
        sightings = list(islice(reversed(self._sightings.items()), SAVED // 4))
        return RepeatsState(fingerprints[::-1], dict(sightings[::-1]))

    def without(self, items: Iterable[Event | Unread]) -> Iterator[Event | Unread]:
        is_new = self._is_new
        for item in items:
            if isinstance(item, Unread):
                item.is_new = is_new
                yield item
            elif not item.fingerprint or is_new(item):
                yield item

    def _is_new(self, event: Event) -> bool:
        is_echo = self._many_logs and event.time and self._is_echo(event)
        if event.fingerprint in self._fingerprints:
            return False
        self._fingerprints[event.fingerprint] = None
        if len(self._fingerprints) > REMEMBERED:
            self._fingerprints.popitem(last=False)
        return not is_echo

    def _is_echo(self, event: Event) -> bool:
        """Someone who plays two characters at once has each line in both their logs."""
        said = content(event)
        sightings = self._sightings.get(said) or []
        for sighting in sightings:
            if event.file not in sighting.files and abs(event.at - sighting.at) <= CLOCKS_DIFFER_BY:
                sighting.files.append(event.file)
                return True
        self._sightings[said] = [*sightings[-9:], SharedLine(event.at, [event.file])]
        self._sightings.move_to_end(said)
        if len(self._sightings) > REMEMBERED:
            self._sightings.popitem(last=False)
        return False
