"""Searches a block of a log for several literals."""

from collections.abc import Iterable
from string import punctuation

from ahocorasick_rs import BytesAhoCorasick, MatchKind
from stringzilla import Str

FEW = 4


class Literals:
    def __init__(self, texts: Iterable[str], encoding: str) -> None:
        self._each = [data for text in dict.fromkeys(texts) if (data := _written(text, encoding))]
        # Only the leftmost kinds of match use the processor's vector instructions.
        self._all = BytesAhoCorasick(self._each, MatchKind.LeftmostFirst) if _one_pass(self._each) else None

    def ends(self, block: bytes, end: int) -> list[int]:
        """The place of the last byte of each that comes before `end`, in no order."""
        if self._all:
            return [after - 1 for _, _, after in self._all.find_matches_as_indexes(memoryview(block)[:end])]
        find, ends = Str(block).find, []
        for literal in self._each:
            position = -1
            while (position := find(literal, position + 1, end)) >= 0:
                ends.append(position + len(literal) - 1)
        return ends


def _one_pass(literals: list[bytes]) -> bool:
    """Whether one pass for all beats a pass for each. It leaps from one punctuation mark to the next, if it can."""
    firsts = {chr(literal[0]) for literal in literals}
    return len(literals) > FEW or (len(literals) > 1 and len(firsts) == 1 and firsts.pop() in punctuation)


def _written(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:  # no such log can hold it
        return b""
