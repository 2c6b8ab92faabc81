"""The named groups that a profile's patterns can fill."""

from operator import itemgetter

import regex
from msgspec import Struct, to_builtins
from msgspec.structs import replace

from parsers.events import Channel

_ABSENT = (None,)  # what a group that the pattern lacks reads as


class Fields(Struct, gc=False, omit_defaults=True):
    """The groups of the usual roll lines come first, since reading a line stops at the last that its pattern has."""

    month: str | None = None  # a number, or three English letters
    day: str | None = None
    clock: str | None = None
    who: str | None = None  # None: the log's owner
    value: str | None = None  # one die, or the sum of `count` dice
    low: str | None = None
    high: str | None = None
    year: str | None = None
    forgeable: str | None = None  # if this group takes part, the roll could have been typed
    half: str | None = None  # AM or PM
    zone: str | None = None
    realm: str | None = None
    dice: str | None = None  # several, with anything between
    working: str | None = None  # the dice among other arithmetic, as in "[3, 5] + 2 = 10"
    count: str | None = None
    bonus: str | None = None  # that the value includes
    command: str | None = None  # the first word of a request to a bot
    to: str | None = None  # a new nick
    text: str | None = None
    html: str | None = None  # in place of the text
    label: str | None = None  # of the channel, which may show the speaker's rank
    # The whole line, under the channel whose pattern it matched:
    emote: str | None = None
    group: str | None = None
    officer: str | None = None
    public: str | None = None
    whisper: str | None = None

    @property
    def channel(self) -> Channel:
        if self.group:
            return "group"
        if self.emote:
            return "emote"
        if self.public:
            return "public"
        if self.whisper:
            return "whisper"
        return "officer" if self.officer else "say"

    def __or__(self, other: "Fields") -> "Fields":
        """Returns these fields, with the other's wherever these have none."""
        return replace(other, **to_builtins(self))


class LinePattern:
    """Reads a whole line into fields. It is quicker than `groupdict`, which every line of a fight would pay for."""

    def __init__(self, source: str, timeout: float | None = None) -> None:
        self._source, self._timeout = source, timeout
        self._pattern: regex.Pattern[str] | None = None  # It is compiled when first needed, and most never are.

    def read(self, line: str) -> Fields | None:
        pattern = self._pattern or self._compile()
        match = pattern.fullmatch(line, None, None, False, False, self._timeout)  # keeping the GIL is quicker
        return Fields(*self._in_order(match.groups() + _ABSENT)) if match else None

    def _compile(self) -> regex.Pattern[str]:
        pattern = regex.compile(self._source)
        places = [pattern.groupindex.get(name, 0) - 1 for name in Fields.__struct_fields__]
        while len(places) > 2 and places[-1] < 0:  # With fewer than two, `itemgetter` would give no tuple.
            places.pop()
        self._in_order, self._pattern = itemgetter(*places), pattern
        return pattern
