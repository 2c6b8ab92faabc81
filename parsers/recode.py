"""Brings any log to what the search expects: ASCII as itself, and a line feed after each message."""

import codecs
from collections.abc import Iterable, Iterator

from msgspec import Struct
from stringzilla import Str

from parsers.profile import AddonForm
from parsers.recent import Block
from parsers.scan import LineCutter, Padding

_SEARCHED_AS_IS = ("utf-8", "cp1251", "cp1252", "cp932")  # Decoding a whole log takes longer than all the rest.


def _replaced(data: bytes, old: bytes, new: bytes) -> bytes:
    """Does what `bytes.replace` does, several times as fast."""
    parts = Str(data).split(old)
    return new.join(parts) if len(parts) > 1 else data


class RecoderState(Struct):
    saved_as: str  # This is the file's encoding.
    line_break: bytes  # It is empty where lines end with a line feed already.
    held: bytes = b""  # These bytes may be the start of a line break.
    decoder: tuple[bytes, int] | None = None

    @classmethod
    def at_top(cls, encoding: str, line_break: str, head: bytes) -> "RecoderState":
        only_returns = b"\r" in head[:-2] and b"\n" not in head
        return cls(encoding, line_break.encode() or (b"\r" if only_returns else b""))


class Recoder:
    def __init__(self, state: RecoderState, cutter: LineCutter, addon: AddonForm | None) -> None:
        self.cutter = cutter
        self._saved_as, self._break, self._held = state.saved_as, state.line_break, state.held
        self._other_spellings = {self._break.lower(), self._break.upper(), self._break.title()} - {self._break}
        self.encoding = self._saved_as if self._saved_as in _SEARCHED_AS_IS else "utf-8"  # of what comes out
        self._no_break_space = "\xa0".encode(self.encoding, "ignore")
        self._padding = Padding(addon, self.encoding) if addon else None
        self._decoder = None
        if self._saved_as != self.encoding:
            self._decoder = codecs.getincrementaldecoder(self._saved_as)("replace")
            if state.decoder:
                self._decoder.setstate(state.decoder)

    def state(self) -> RecoderState:
        return RecoderState(
            self._saved_as, self._break, self._held, self._decoder.getstate() if self._decoder else None
        )

    def whole_lines(self, data: bytes) -> bytes:
        """Returns a line feed, and then the lines that `data` completes."""
        if self._decoder:
            data = self._decoder.decode(data).encode()
        if self._break:
            data = _replaced(self._held + data.replace(b"\n", b""), self._break, b"\n")
            # The other spellings are rare and end alike, so one quick search rules them all out.
            if any(ending in Str(data) for ending in {spelling[-2:] for spelling in self._other_spellings}):
                for spelling in self._other_spellings:
                    data = _replaced(data, spelling, b"\n")
            whole = max(data.rfind(b"\n") + 1, len(data) - len(self._break) + 1)  # A break can come in two pieces.
            data, self._held = data[:whole], data[whole:]
        return self._cut(data.replace(b"\0", b"") if b"\0" in data else data)

    def last_line(self) -> bytes:
        """Does the same for a line that has not ended, when no more is to come."""
        held, self._held = self._held, b""
        return self._cut(held + b"\n") if held or self.cutter.unfinished else b"\n"

    def _cut(self, data: bytes) -> bytes:
        lines = self.cutter.cut(data)
        # Chat from a web page has no-break spaces, which would hide a roll's literal. One byte is quicker to seek.
        if self._no_break_space and self._no_break_space[:1] in lines:
            lines = _replaced(lines, self._no_break_space, b" ")
        return self._padding.blanked(lines) if self._padding else lines


def lines_in(pieces: Iterable[bytes], state: RecoderState) -> Iterator[str]:
    """Gives the text of each line of a finished log, just as a reader would cut and number them."""
    recoder = Recoder(state, LineCutter(), addon=None)
    for piece in pieces:
        yield from Block(recoder.whole_lines(piece), 1, recoder.encoding).lines
    yield from Block(recoder.last_line(), 1, recoder.encoding).lines
