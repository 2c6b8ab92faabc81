"""Finds commands in chat."""

import re
from functools import lru_cache

from msgspec import Struct

from parsers.events import Event

LONGEST = 1000  # characters; no game lets one type half as many
_EMOTE_MARKS = ("::", "*", "-", "~")  # how people emote in plain chat
_WITH = re.compile(r"(?:^|\s)with\s", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069]")


class Command(Struct, frozen=True):
    verb: str
    args: str = ""

    @property
    def only_asks(self) -> bool:
        return self.verb == "status" or (self.verb == "bracket" and not self.args)


class Order(Event):
    """A command from the desktop. Its user can always act as a host."""

    command: Command
    scope: str = ""  # the tag of the fight that is meant
    rules: str = ""  # that were selected when it was given


def split_with(args: str) -> tuple[str, str]:
    """The two halves of `NAME with WEAPON`. Either may be empty."""
    target, *weapon = _WITH.split(args, maxsplit=1)
    return target, "".join(weapon)


class Syntax:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.commands = lru_cache(maxsize=512)(self._commands)  # players say the same few, round after round
        self._command = re.compile(rf"(?<![^\s:*~.-]){re.escape(prefix)}([A-Za-z]+)(?![\w'])")

    def _commands(self, text: str, emote: bool) -> list[Command]:
        """Those at the start of a message or the end of an emote, then those in brackets."""
        if self._prefix not in text or len(text) > LONGEST:
            return []
        text = text if text.isprintable() else _UNPRINTABLE.sub(" ", text)
        form = text.lstrip()[len(self._prefix) :][:6].lower() == "sheet "  # its brackets are part of it
        pieces = [text] if form else _BRACKETS.split(text)
        outside = " ".join(pieces[::2]).strip(" " if form else "() ")
        found = [self._command.match(outside)]
        if not found[0] and (emote or outside.startswith(_EMOTE_MARKS)):
            found += [*self._command.finditer(outside)][-1:]
        found += map(self._command.search, pieces[1::2])
        return [Command(at[1].lower(), " ".join(at.string[at.end() :].split()).strip(" .!:*~-")) for at in found if at]
