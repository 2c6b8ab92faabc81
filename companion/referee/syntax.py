"""This finds the commands in a message."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

LONGEST = 1000  # A longer message is plain chat. No game lets anyone type half as many characters.
EMOTE_MARKS = ("::", "*", "-", "~")  # People emote in plain chat by starting with one of these.
_BRACKETS = re.compile(r"(?:\(|(?<!\w)\[)([^()\[\]]*)[)\]]")  # The [rp] of Bob[rp] is a part of his nick.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069]")


class Command(NamedTuple):
    """This is a command as it was typed. `registry.py` turns it into an action."""

    verb: str
    text: str = ""
    is_whole_message: bool = False
    said_before: str = ""  # This came before it in its bracket or its message. An emote is left out.
    is_in_brackets: bool = False

    def typed(self, prefix: str) -> str:
        return f"{prefix}{self.verb} {self.text}".strip()


def commands_in(message: str, prefix: str, is_emote: bool) -> tuple[Command, ...]:
    """Finds a message's first command or an emote's last, and then those in brackets. They may only be spoken of."""
    return _commands_in(message, prefix, is_emote) if prefix in message and len(message) <= LONGEST else ()


@lru_cache(maxsize=512)  # Players say the same few things, round after round.
def _commands_in(message: str, prefix: str, is_emote: bool) -> tuple[Command, ...]:
    pattern = _pattern(prefix)
    message = message if message.isprintable() else _UNPRINTABLE.sub(" ", message)
    is_form = message.lstrip()[len(prefix) :][:6].lower() == "sheet "  # A form's brackets are a part of it.
    pieces = [message] if is_form else _BRACKETS.split(message)
    outside = " ".join(pieces[::2]).strip(" " if is_form else "() ")
    found = list(pattern.finditer(outside))
    commands = [_command(found[0], is_in_brackets=False)] if found else []
    if found and found[0].start() == 0:
        commands = [commands[0]._replace(is_whole_message=message.startswith(prefix) and message[-1] not in ")]")]
    elif found and (is_emote or outside.startswith(EMOTE_MARKS)):
        commands = [_command(found[-1], is_in_brackets=False)._replace(said_before="")]
    return (*commands, *(_command(each, is_in_brackets=True) for each in map(pattern.search, pieces[1::2]) if each))


def _command(found: re.Match[str], is_in_brackets: bool) -> Command:
    before, after = found.string[: found.start()], found.string[found.end() :]
    return Command(found[1].lower(), _trimmed(after), said_before=before, is_in_brackets=is_in_brackets)


def _trimmed(text: str) -> str:
    """Takes the marks off the end of a command, but not the full stop of an initial, as in "B. R."."""
    text = " ".join(text.split())
    return text.lstrip(" .!:*~-") if re.search(r"\b[A-Z]\. [A-Z]\.$|\w\w [A-Z]\.$", text) else text.strip(" .!:*~-")


@cache
def _pattern(prefix: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\s:*~.-]){re.escape(prefix)}([^\W\d_]+(?:_[^\W\d_]+)*)(?![\w'])")
