"""The named groups that a profile's patterns can fill."""

from operator import itemgetter

from msgspec import Struct
from regex import Pattern

from parsers.events import Channel

_ABSENT = (None,)  # what a group that the pattern lacks reads as


class Fields(Struct, gc=False):
    year: str | None
    month: str | None  # a number, or three English letters
    day: str | None
    clock: str | None
    half: str | None  # AM or PM
    zone: str | None
    who: str | None  # None: the log's owner
    realm: str | None
    text: str | None
    value: str | None  # one die
    dice: str | None  # several, with spaces between
    count: str | None
    low: str | None
    high: str | None
    # The whole line, under the channel whose pattern it matched:
    emote: str | None
    group: str | None
    public: str | None
    whisper: str | None

    @property
    def channel(self) -> Channel:
        return (
            "group"
            if self.group
            else "emote"
            if self.emote
            else "public"
            if self.public
            else "whisper"
            if self.whisper
            else "say"
        )

    def __or__(self, other: "Fields") -> "Fields":
        return Fields(*[getattr(self, name) or getattr(other, name) for name in self.__struct_fields__])


class LinePattern:
    """Quicker than `groupdict`, which every line of a fight would pay for."""

    def __init__(self, pattern: Pattern[str]) -> None:
        self._match = pattern.fullmatch
        self._in_order = itemgetter(*[pattern.groupindex.get(name, 0) - 1 for name in Fields.__struct_fields__])

    def read(self, line: str) -> Fields | None:
        match = self._match(line, None, None, False)  # handing over the GIL costs more than the match
        return Fields(*self._in_order(match.groups() + _ABSENT)) if match else None
