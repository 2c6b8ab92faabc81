"""This finds the few lines of a block that are worth parsing, and their numbers."""

import re
from collections.abc import Iterable

from stringzilla import Str

from parsers.events import MARK
from parsers.profile import Profile
from parsers.recent import Block

# Talk about rolls seldom has any of these soon after the literal: a die, two numbers, or a lone number.
_NUMBERS = rb"""(?x: [ -/:-\xff]{0,30}+ [0-9]        # It is the first digit. This class is quicker than [^0-9\n].
    (?! [0-9]*+ (?:-|\ or\ |\ to\ ) [0-9]++ \ [a-z] [^0-9\n]*+ \n )  # "1-2 times", with no result after it, is talk.
    (?: (?<=[dD].) | (?<=of\ .) | [0-9]*+ -sided           # The number is a die.
      | [0-9]*+ (?: [^0-9\n,.]{1,12}+ | ,\  ) [0-9]        # Another follows it.
    ) | [ :(]*+ (?:an?\ )? [0-9]++ [^0-9A-Za-z\n<|]*+ [\n<|]  # Or else a number is all that follows.
    )"""
_A_LETTER = rb"[A-Za-z]"
_SIGN = re.compile(rb"[^\w\s\x80-\xbf]")  # It is punctuation, or begins a letter outside ASCII.
MISSES_APART = 800  # bytes. Where misses are closer, one pass of a pattern is quicker than a look at each.
FEW_MISSES = 8  # So many may be close by chance.
MANY_SHORT = 5  # literals of two bytes. From there on, one search for them all is quicker than one for each.
SHARED_ENDING = 5  # bytes. Literals that end alike, as "GameServ" and "DiceServ" do, are sought by that.

FoundLine = tuple[int, int, int]  # A line has a number, a start, and the place of its line feed.


class Literal:
    """Text to look for, and a pattern for what must come after it, if anything must."""

    def __init__(self, text: bytes, then: bytes = b"") -> None:
        self.text = text
        # One byte is found over twice as quickly as several, and many logs have none of the text's last sign.
        self.sign = b"".join(_SIGN.findall(text)[-1:])
        self.then = re.compile(then) if then else None

    def ends(self, data: bytes, quick: Str) -> list[int]:
        """Returns where each occurrence ends. `quick` is the same data."""
        text, size, then, find = self.text, len(self.text), self.then, quick.find
        ends, misses, position = [], 0, -1
        while (position := find(text, position + 1)) >= 0:
            if not then or then.match(data, position + size):
                ends.append(position + size)
            elif (misses := misses + 1) > FEW_MISSES + position // MISSES_APART:
                # `re` stops at each byte that could start a match, so the pattern must not start with a space.
                whole = b"%b(?=%b)(?<=%b)" % (re.escape(text.lstrip()), then.pattern, re.escape(text))
                return ends + [match.end() for match in re.compile(whole).finditer(data, position)]
        return ends


class ShortLiterals(Literal):
    """Literals of two bytes, such as "!r" and ".d", which are sought in a copy of the data where they are all alike."""

    def __init__(self, texts: set[bytes]) -> None:
        super().__init__(min(texts))
        self.sign, self._texts = b"", texts
        self._table = bytes.maketrans(b"".join(texts), self.text * len(texts))

    def ends(self, data: bytes, quick: Str) -> list[int]:
        copy = quick.translate(self._table)
        return [end for end in super().ends(copy, Str(copy)) if data[end - 2 : end] in self._texts]


class Search:
    """Looks for the lines that hold any of some literals."""

    def __init__(self, literals: Iterable[Literal]) -> None:
        self._literals = _combined([literal for literal in literals if literal.text])
        self._signs = {literal.sign for literal in self._literals}

    @classmethod
    def for_play(cls, profile: Profile, prefix: str | None, encoding: str) -> "Search":
        """It finds rolls and all that bears on them. With a prefix, it finds commands and rulings too."""
        texts = [*profile.literals, *([profile.addon.literal] if profile.addon else []), *([MARK] if prefix else [])]
        without_numbers = {form.literal for form in profile.roll if not form.numbers_follow}
        with_numbers = {form.literal for form in profile.roll} - without_numbers
        literals = [Literal(_written(text, encoding), _NUMBERS if text in with_numbers else b"") for text in texts]
        return cls([*literals, Literal(_written(prefix or "", encoding), _A_LETTER)])

    @classmethod
    def for_setting(cls, profile: Profile, encoding: str) -> "Search":
        """It finds only what later lines need: the owner, the date, and whether the addon runs."""
        texts = [profile.owner.literal, *profile.date_literals]
        if profile.addon:
            texts += profile.addon.state_literals or [profile.addon.literal]
        return cls(Literal(_written(text, encoding)) for text in texts)

    def lines(self, block: Block) -> list[FoundLine]:
        """Returns the lines in order, and last of all the place just after the block, as a line of no length."""
        data, quick = block.data, Str(block.data)
        signs = {sign for sign in self._signs if sign in data}
        literals = [literal for literal in self._literals if literal.sign in signs]
        found, number, start, end = [], block.first_line, 1, 0
        count, rfind, index = quick.count, data.rfind, data.index
        for place in sorted([place for literal in literals for place in literal.ends(data, quick)]):
            if place > end + 1:
                earlier, start, end = start, rfind(b"\n", 0, place - 1) + 1, index(b"\n", place - 1)
                if start > earlier:
                    number += count(b"\n", earlier, start)
                found.append((number, start, end))
        found.append((number + count(b"\n", start), len(data), len(data)))
        return found


def _combined(literals: list[Literal]) -> list[Literal]:
    """Returns fewer literals that find the same places, since each takes a pass over the whole log."""
    combined = [literal for literal in literals if literal.then]
    texts = {literal.text for literal in literals if not literal.then}
    # No byte can be translated both as a first and as a second.
    firsts = {text[0] for text in texts if len(text) == 2}
    if len(short := {text for text in texts if len(text) == 2 and text[1] not in firsts}) >= MANY_SHORT:
        combined.append(ShortLiterals(short))
        texts -= short
    for ending in {text[-SHARED_ENDING:] for text in texts}:
        alike = [text for text in texts if text[-SHARED_ENDING:] == ending]
        any_of_them = b"|".join(b"(?<=%b)" % re.escape(text) for text in alike)
        combined.append(Literal(ending, any_of_them) if len(alike) > 1 else Literal(alike[0]))
    return combined


def _written(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:  # No log in this encoding can hold it.
        return b""
