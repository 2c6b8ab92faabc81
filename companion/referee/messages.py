"""A long emote arrives in pieces. This joins them into one message, before any bracket is read."""

import re
from collections.abc import Mapping

from msgspec import Struct

from parsers.events import Chat, Event

PIECES_WITHIN = 180  # seconds
LONGEST_KEPT = 4000  # letters of one message
_GOES_ON = re.compile(r"\s*(?:»|>>|\.\.\.|…|[(\[]c(?:ont\.?)?[)\]]|(?<![0-9])\+)\s*$")
_SURELY_GOES_ON = re.compile(r"(?:»|>>|[(\[]c(?:ont\.?)?[)\]])\s*$")
_WENT_ON = re.compile(r"^\s*(?:»|>>|\.\.\.|…|\+\s)\s*")
_NUMBERED = re.compile(r"[(\[] ?([1-9]) ?/ ?([2-9]) ?[)\]]")
_UNCLOSED = re.compile(r"[(\[]+[^()\[\]]{0,120}$")


class Message(Struct, gc=False):
    """This is as much of someone's message as has arrived."""

    last: Chat
    whole: str
    new: str  # This part has not been read before. It holds no half of a bracket.
    unclosed: str = ""  # The latest piece ends with this half of a bracket.
    number: tuple[int, int] | None = None  # The latest piece was numbered so, as with (1/3).
    is_acted_on: bool = False  # What has been acted on is no hint for the next roll.

    @property
    def is_unfinished(self) -> bool:
        """Says whether another piece is sure to come. Three dots may only be a pause, and » may end a quotation."""
        text = self.last.text
        is_marked = _SURELY_GOES_ON.search(text) is not None and text.count("«") < max(text.count("»"), 1)
        return is_marked or (self.number is not None and self.number[0] < self.number[1])


def after_a_roll(message: Message) -> Message | None:
    """Gives what the pieces after a roll still need of the message before it, if any are sure to come."""
    return Message(message.last, "", "", message.unclosed, message.number) if message.is_unfinished else None


def still_arriving(latest: Mapping[str, Message], now: Event) -> dict[str, Message]:
    """Picks the messages whose next piece may yet come, which a restart must not forget."""
    recent = {person: each for person, each in latest.items() if abs(now.at - each.last.at) <= PIECES_WITHIN}
    return {person: each for person, each in recent.items() if each.unclosed or each.is_unfinished}


def joined(earlier: Message | None, chat: Chat) -> Message:
    """Returns the speaker's message, now that this line has come after their earlier one."""
    text = chat.text
    if earlier and abs(chat.at - earlier.last.at) > PIECES_WITHIN:
        earlier = None
    if earlier is None and "(" not in text and "[" not in text:
        return Message(chat, _GOES_ON.sub("", text), text)
    text, number = _without_number(text, earlier.number if earlier else None)
    whole = new = _GOES_ON.sub("", text)
    if earlier and _is_continued(earlier, text, number):
        piece = _WENT_ON.sub("", new)
        whole, new = f"{earlier.whole} {piece}"[-LONGEST_KEPT:], f"{earlier.unclosed} {piece}".lstrip()
    unclosed = _UNCLOSED.search(new)
    return Message(chat, whole, new, unclosed[0] if unclosed else "", number)


def _is_continued(earlier: Message, text: str, number: tuple[int, int] | None) -> bool:
    closes_a_bracket = bool(earlier.unclosed) and re.match(r"[^(\[]*[)\]]", text) is not None
    is_marked = _GOES_ON.search(earlier.last.text) or _WENT_ON.match(text)
    return bool(closes_a_bracket or is_marked or (number and number[0] > 1))


def _without_number(text: str, earlier: tuple[int, int] | None) -> tuple[str, tuple[int, int] | None]:
    """Takes out a (2/3) that could number the piece, so that it is never read as a figure.

    A first piece can always be numbered so, and any other only if the one before it was.
    """
    for found in _NUMBERED.finditer(text):
        piece, pieces = int(found[1]), int(found[2])
        if piece == 1 or earlier == (piece - 1, pieces):
            return f"{text[: found.start()]} {text[found.end() :]}".strip(), (piece, pieces)
    return text, None
