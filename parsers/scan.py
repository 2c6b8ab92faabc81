"""This cuts a log that arrives in pieces of any size into blocks of whole lines."""

import codecs
import re

from stringzilla import Str

from parsers.profile import AddonForm

LONGEST_LINE = 64 * 1024


class Padding:
    """Lines that an addon writes only to fill the game's buffer."""

    def __init__(self, addon: AddonForm, encoding: str) -> None:
        self._literal = addon.literal.encode(encoding, "replace")
        self._runs = re.compile(rb"\n((?:(?:%b)\r?\n)++)" % addon.padding.encode())

    def blanked(self, lines: bytes) -> bytes:
        if self._literal[:1] not in lines or self._literal not in Str(lines):  # One byte is quicker to seek.
            return lines
        return self._runs.sub(lambda run: b"\n" * (1 + Str(run[1]).count(b"\n")), lines)


class LineCutter:
    """Holds back a line until its end arrives. Lines that are too long come out blank, so all keep their numbers."""

    def __init__(self, unfinished: bytes = b"", skipped: int = 0) -> None:
        self.unfinished = unfinished
        self.skipped = skipped

    def cut(self, data: bytes) -> bytes:
        """Returns a line feed, and then the lines that `data` completes."""
        end = data.rfind(b"\n") + 1
        if not end:
            self.unfinished = (self.unfinished + data)[: LONGEST_LINE + 1]
            return b"\n"
        lines = b"".join((b"\n", self.unfinished, memoryview(data)[:end]))
        self.unfinished = data[end : end + LONGEST_LINE + 1]
        if lines.startswith(codecs.BOM_UTF8, 1):
            lines = lines.replace(codecs.BOM_UTF8, b"", 1)
        return self._without_long_lines(lines) if len(lines) > LONGEST_LINE else lines

    def _without_long_lines(self, lines: bytes) -> bytes:
        line_end = 0
        while line_end < len(lines) - 1:
            furthest = lines.rfind(b"\n", line_end + 1, line_end + LONGEST_LINE + 1)
            if furthest < 0:
                lines = lines[: line_end + 1] + lines[lines.index(b"\n", line_end + 1) :]
                self.skipped += 1
            else:
                line_end = furthest
        return lines
