"""The named groups that a profile's patterns can fill."""

from operator import itemgetter

from msgspec import Struct
from msgspec.structs import astuple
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
    to: str | None  # a new nick
    realm: str | None
    text: str | None
    label: str | None  # of the channel, which may show the speaker's rank
    value: str | None  # one die, or the sum of `count` dice
    dice: str | None  # several, with anything between
    working: str | None  # the dice among other arithmetic, as in "[3, 5] + 2 = 10"
    count: str | None
    low: str | None
    high: str | None
    command: str | None  # the first word of a request to a bot
    bonus: str | None  # that the value includes
    forgeable: str | None  # if this group takes part, the roll could have been typed
    html: str | None  # in place of the text
    # The whole line, under the channel whose pattern it matched:
    emote: str | None
    group: str | None
    officer: str | None
    public: str | None
    whisper: str | None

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
        return Fields(*[b if a is None else a for a, b in zip(astuple(self), astuple(other), strict=True)])


class LinePattern:
    """Reads a whole line into fields. It is quicker than `groupdict`, which every line of a fight would pay for."""

    def __init__(self, pattern: Pattern[str], timeout: float | None) -> None:
        self._timeout = timeout
        self._match = pattern.fullmatch
        self._in_order = itemgetter(*[pattern.groupindex.get(name, 0) - 1 for name in Fields.__struct_fields__])

    def read(self, line: str) -> Fields | None:
        match = self._match(line, None, None, False, False, self._timeout)  # keeping the GIL is quicker
        return Fields(*self._in_order(match.groups() + _ABSENT)) if match else None
