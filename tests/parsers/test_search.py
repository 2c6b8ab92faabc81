from hypothesis import given
from hypothesis import strategies as st

from parsers.recent import Block
from parsers.search import FEW_MISSES, Literal, Search

USUAL = [b".r", b"!r", b".d", b"!d", b".D", b"!D", b"1d", b"2d", b"d20", b"GameServ", b"DiceServ"]
AWKWARD = [b"d2", b"rr", b"eServ"]  # These share bytes with the usual ones, in other places.
NEAR_MISSES = [b"1r", b"2D", b"!", b"r", b"d", b" ", b"\xff", b"Game", b"MemeServ", b"MemeServ" * 2 * FEW_MISSES]


@given(
    added=st.sets(st.sampled_from(AWKWARD)),
    lines=st.lists(st.lists(st.sampled_from(USUAL + AWKWARD + NEAR_MISSES), max_size=3).map(b"".join)),
)
def test_literals_that_are_sought_together_find_just_the_lines_that_hold_one(added, lines):
    texts = [*USUAL, *added]
    block = Block(b"\n".join([b"", *lines, b""]), 1, "utf-8")
    *found, _ = Search(map(Literal, texts)).lines(block)
    expected = [(number, line) for number, line in enumerate(lines, 1) if any(text in line for text in texts)]
    assert [(number, block.data[start:end]) for number, start, end in found] == expected
