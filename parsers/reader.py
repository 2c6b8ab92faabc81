"""One log's bytes in, its events out. The same code serves a live line and a huge file."""

import codecs
import re
from collections.abc import Iterator
from datetime import date
from io import IncrementalNewlineDecoder
from pathlib import Path

from parsers import profile as profiles
from parsers.clock import Clock
from parsers.detect import HEAD, detect
from parsers.errors import BadInput
from parsers.events import MARK, Event
from parsers.parser import Parser
from parsers.profile import Profile
from parsers.scan import Scanner


class UnknownGame(BadInput):
    def __init__(self, log: Path) -> None:
        super().__init__(
            f"{log}: this does not look like the chat log of a game that rollref knows. "
            f"If it is one, name it with --profile ({', '.join(profiles.names())})."
        )


class Reader:
    """Gives every roll and forgery. With a `prefix` it also gives commands and rulings, and all chat on demand."""

    def __init__(self, log: Path, head: bytes, given: Profile | None, owner: str | None, prefix: str | None) -> None:
        found = detect(head[:HEAD], given)
        if found is None:
            raise UnknownGame(log)
        self.profile, encoding = found
        if given and given is not self.profile:
            raise BadInput(f"{log}: this is a log of {self.profile.name}, not {given.name}. Leave out --profile.")
        self.all_chat = False
        named = self.profile.owner.file and self.profile.compile(self.profile.owner.file).fullmatch(log.name)
        self._clock = Clock(date.today())
        self._parser = Parser(self.profile, self._clock, named["who"] if named else owner)
        self._decoder = None
        if encoding != "utf-8" or (b"\r" in head[:-1] and b"\n" not in head):
            self._decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
        literals = [form.literal for form in self.profile.roll] + [self.profile.owner.literal, MARK if prefix else ""]
        cue = re.compile(re.escape(prefix.encode()) + b"[A-Za-z]") if prefix else None
        self._scanner = Scanner((literal.encode() for literal in literals if literal), cue)
        self._scanner.every_line = self._parser.needs_lines > 0

    @property
    def owner(self) -> str | None:
        return self._parser.owner

    def read(self, data: bytes, written: date) -> Iterator[Event]:
        """Set `all_chat` between events: it holds from the next line, however the log was cut into pieces."""
        self._clock.written = written
        if self._decoder:
            data = self._decoder.decode(data).encode()
        scanner, parser = self._scanner, self._parser
        scanner.every_line |= self.all_chat
        for number, line in scanner.feed(data):
            if event := parser.parse(number, _text(line)):
                yield event
            scanner.every_line = self.all_chat or number < parser.needs_lines

    def finish(self, written: date) -> Iterator[Event]:
        """The last line of a finished file counts without its line end."""
        self._decoder = None
        return self.read(b"\n", written)

    def speakers(self) -> Iterator[str]:
        """Who spoke just before the latest event, in lines that the scan passed over."""
        return filter(None, (self._parser.speaker(_text(line)) for line in self._scanner.look_back()))


def is_blank(data: bytes) -> bool:
    return not data.strip(b" \t\r\n\0" + codecs.BOM_UTF8 + codecs.BOM_UTF16)


def _text(line: bytes) -> str:
    return line.decode("utf-8", "replace").lstrip("\ufeff\0")
