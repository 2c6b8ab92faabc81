"""The shape of a roll's wording is its slots for the name and the numbers, and the words between them."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Literal, NamedTuple

import regex

NUMBER = "[0-9]{1,10}"
LINE_END = "\u2424"  # It stands between the two lines of one roll.
DATE_WORD = (
    r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?|(?:Jan|Febr?)(?:uary)?|Mar(?:ch)?|Apr(?:il)?|May"
    r"|June?|July?|Aug(?:ust)?|Oct(?:ober)?|(?:Sept?|Nov|Dec)(?:ember)?|[AP]M)\b"
)
_COLOUR = r"#[0-9A-Fa-f]{6}\b"
_TOKEN = regex.compile(rf"{_COLOUR}|[0-9]+|\p{{L}}+|\s+|.")
# These tokens change from roll to roll, whatever the rest of the wording is.
_VARYING = [NUMBER, f"(?:{_COLOUR})", "(?:die|dice)", "an?", DATE_WORD]
_FREE_TEXT = ".{0,300}?"
_WORDS_AFTER_A_NAME = r"(?:\s?\p{Ll}+(?: \p{Ll}+)?)?"  # Free text there would let in "Bob says: Ann rolls ...".
_TEXT_WITH_NO_MODIFIER = r"(?:(?![-+]\s?[0-9]).){0,300}?"
_TEXT_THAT_IS_NO_MORE_DICE = r"(?!\W*[0-9])" + _FREE_TEXT
_MOST_ALIGNMENTS = 200


class Token(NamedTuple):
    pattern: str
    fixed: str  # This is its text, or nothing if the text varies.


class Slot(NamedTuple):
    kind: Literal["name", "count", "die", "result", "modifier"]
    start: int  # in the example
    end: int
    pattern: str
    sign: str = ""  # It always holds this.


class FixedWords(NamedTuple):
    """These are the tokens between two slots. With a `tail`, free text may come between it and the `head`."""

    head: tuple[Token, ...]
    tail: tuple[Token, ...] | None = None

    def shared_with(self, text: str) -> "FixedWords":
        """Returns the words that this and the text both have at either end."""
        other = tokens_of(text)
        if self.tail is not None:
            tail = _shared_end(self.tail, other)
            return FixedWords(_shared_start(self.head, other[: len(other) - len(tail)]), tail)
        if other == self.head:
            return self
        tail = _shared_end(self.head, other)
        return FixedWords(_shared_start(self.head[: len(self.head) - len(tail)], other[: len(other) - len(tail)]), tail)

    def pattern(self, after: str) -> str:
        """Returns the pattern for these words, after the given kind of slot."""
        head = "".join(token.pattern for token in self.head)
        if self.tail is None:
            return head
        free = _FREE_TEXT
        if after == "name" and _is_blank(self.head):
            free = _WORDS_AFTER_A_NAME
        elif after == "die":
            free = _TEXT_WITH_NO_MODIFIER
        elif after == "result":
            free = _TEXT_THAT_IS_NO_MORE_DICE
        return head + free + "".join(token.pattern for token in self.tail)


class Shape(NamedTuple):
    slots: tuple[Slot, ...]
    words: tuple[FixedWords, ...]  # There are words before each slot, and after the last.
    unstated: tuple[int, int] | None = None  # This is the range, where the line does not show it.

    @property
    def pattern(self) -> str:
        pattern = self.words[0].pattern(after="")
        for slot, words in zip(self.slots, self.words[1:], strict=True):
            pattern += slot.pattern + words.pattern(after=slot.kind)
        return pattern

    def literal(self, line: str) -> str:
        """Returns the longest piece of fixed text that is also in the raw line, which may have codes in it."""
        pieces = [slot.sign for slot in self.slots]
        for run in (run for words in self.words for run in (words.head, words.tail or ())):
            for fixed in "".join(token.fixed or "\0" for token in run).split("\0"):
                pieces += [fixed, *fixed.split()]
        return max((piece for piece in pieces if piece in line), key=lambda piece: len(piece.strip()))

    def fixed_tokens(self) -> list[list[str]]:
        """Lists the words and signs that every such roll has, for each of its lines."""
        fixed = []
        for words, sign in zip(self.words, [*(slot.sign for slot in self.slots), ""], strict=True):
            fixed += [*(token.fixed for token in (*words.head, *(words.tail or ()))), sign]
        return [line.split() for line in " ".join(fixed).split(LINE_END)]

    def round_the_result(self) -> str:
        """Returns a pattern for a number among the words next to the result, unless they are too few to tell."""
        place = next(place for place, slot in enumerate(self.slots) if slot.kind == "result")
        before, after = self.words[place], self.words[place + 1].head[:1]
        tokens = (before.head if before.tail is None else before.tail)[-3:]
        if len("".join(token.fixed.strip() for token in (*tokens, *after))) < 2:
            return ""
        return "".join(token.pattern for token in (*tokens, Token(NUMBER, ""), *after))

    def loosened_for(self, text: str) -> "Shape | None":
        """Returns the shape with free text wherever this text's words differ, keeping as many words as it can."""
        shapes = []
        for between in islice(self._alignments(text, 0, 0), _MOST_ALIGNMENTS):
            words = tuple(mine.shared_with(theirs) for mine, theirs in zip(self.words, between, strict=True))
            shape = self._replace(words=words)
            if shape._keeps_its_slots_apart() and len(shape.fixed_tokens()) == len(self.fixed_tokens()):
                shapes.append(shape)
        return max(shapes, key=Shape._tokens_kept, default=None)

    def _alignments(self, text: str, slot: int, position: int) -> Iterator[list[str]]:
        """Yields the texts between the slots, for each way that the slots can be found in order."""
        if slot == len(self.slots):
            yield [text[position:]]
            return
        for found in regex.finditer(self.slots[slot].pattern, text, pos=position):
            for rest in self._alignments(text, slot + 1, found.end()):
                yield [text[position : found.start()], *rest]

    def _keeps_its_slots_apart(self) -> bool:
        """Free text must not be able to take a part of a name or of a result, nor put a quotation before a name."""
        for place, (slot, before) in enumerate(zip(self.slots, self.words, strict=False)):
            if before.tail is None:
                continue
            if slot.kind == "name" and place == 0:
                return False
            if slot.kind != "die" and _is_blank(before.tail):
                return False
        return True

    def _tokens_kept(self) -> int:
        return sum(len(words.head) + len(words.tail or ()) for words in self.words)


def shape_of(text: str, slots: Sequence[Slot], unstated: tuple[int, int] | None = None) -> Shape:
    """Returns the shape that has these slots, and all other words of the text as they are."""
    ordered = tuple(sorted(slots, key=lambda slot: slot.start))
    starts, ends = [0, *(slot.end for slot in ordered)], [*(slot.start for slot in ordered), len(text)]
    words = tuple(FixedWords(tokens_of(text[start:end])) for start, end in zip(starts, ends, strict=True))
    return Shape(ordered, words, unstated)


def tokens_of(text: str) -> tuple[Token, ...]:
    tokens = []
    for token in _TOKEN.findall(text):
        varying = next((pattern for pattern in _VARYING if regex.fullmatch(pattern, token)), None)
        tokens.append(Token(varying, "") if varying else Token(regex.escape(token, literal_spaces=True), token))
    return tuple(tokens)


def _shared_start(mine: tuple[Token, ...], theirs: tuple[Token, ...]) -> tuple[Token, ...]:
    return tuple(token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(mine, theirs, strict=False)))


def _shared_end(mine: tuple[Token, ...], theirs: tuple[Token, ...]) -> tuple[Token, ...]:
    return _shared_start(mine[::-1], theirs[::-1])[::-1]


def _is_blank(tokens: tuple[Token, ...]) -> bool:
    return all(token.fixed.isspace() for token in tokens)
