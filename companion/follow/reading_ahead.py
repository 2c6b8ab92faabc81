"""This parses a finished log some lines ahead of the referee.

To parse many lines and then referee them all is a tenth quicker than to take turns, since each job's code stays in the
processor's cache.
"""

from collections.abc import Iterable, Iterator

from parsers.events import Event
from parsers.reader import Reader, Unread

MOST_AHEAD = 1000  # lines
LONGEST_AHEAD = 3600  # seconds. Where a log has no dates, a glance at an earlier line takes its day from the latest.


class ReadingAhead:
    """Its `profile` and `owner` are the reader's as of the item that it gave last."""

    def __init__(self, reader: Reader) -> None:
        self.profile, self.owner = reader.profile, reader.owner
        self._reader = reader

    def of(self, items: Iterable[Event | Unread]) -> Iterator[Event | Unread]:
        """Gives the reader's items in their order, with the lines of a short stretch in its place."""
        reader, ahead = self._reader, list[Event]()
        for item in _with_short_stretches_parsed(items):
            if reader.profile is not self.profile or reader.owner != self.owner:
                yield from ahead
                self.profile, self.owner, ahead = reader.profile, reader.owner, []
            if isinstance(item, Unread):  # It can be parsed only until the next item is read.
                yield from ahead
                yield item
                ahead = []
                continue
            ahead.append(item)
            if len(ahead) >= MOST_AHEAD or item.at - ahead[0].at > LONGEST_AHEAD:
                yield from ahead
                ahead = []
        yield from ahead
        self.profile, self.owner = reader.profile, reader.owner


def _with_short_stretches_parsed(items: Iterable[Event | Unread]) -> Iterator[Event | Unread]:
    for item in items:
        if isinstance(item, Unread) and item.is_short:
            yield from item.events()
        else:
            yield item
