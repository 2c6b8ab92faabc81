"""Brings any log to what the scanner expects: ASCII as itself, and a line feed after each message."""

import codecs
import re

from parsers.profile import Profile

_SCANNED_AS_IS = ("utf-8", "cp1251", "cp1252", "cp932")  # decoding a whole log takes longer than all the rest


class Recoder:
    def __init__(self, profile: Profile, encoding: str, head: bytes) -> None:
        self.encoding = encoding if encoding in _SCANNED_AS_IS else "utf-8"  # of what comes out
        self._decoder = None if encoding == self.encoding else codecs.getincrementaldecoder(encoding)("replace")
        only_returns = b"\r" in head[:-2] and b"\n" not in head
        self._break = profile.line_break.encode() or b"\r" * only_returns
        self._breaks = re.compile(re.escape(self._break), re.IGNORECASE)
        self._held = b""

    def recode(self, data: bytes) -> bytes:
        if self._decoder:
            data = self._decoder.decode(data).encode()
        if self._break:
            data = self._breaks.sub(b"\n", self._held + data.replace(b"\n", b""))
            whole = max(data.rfind(b"\n") + 1, len(data) - len(self._break) + 1)  # a break can come in two pieces
            data, self._held = data[:whole], data[whole:]
        return data.replace(b"\0", b"") if b"\0" in data else data

    def rest(self) -> bytes:
        held, self._held = self._held, b""
        return held
