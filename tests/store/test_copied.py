import json

import pytest

from companion.store import copied
from tests.program import run


@pytest.mark.parametrize(
    ("second", "new"),
    [("c d e f", "e f"), ("a b c d", ""), ("z a b c d e", "e"), ("a b c", ""), ("e f", "e f"), ("b", "b")],
)
def test_lines_that_overlap_the_last_copy_are_left_out(second, new):
    copied.add("a\r\nb\r\n\r\nc\r\nd")
    copied.add(second.replace(" ", "\n"))
    assert [line.split()[-1] for line in copied.path().read_text().splitlines()[4:]] == new.split()


def test_copied_chat_is_a_log_like_any_other():
    copied.add("[20:01] Ann Lee rolls 95 out of 1 - 100.\n[20:01] Bob rolls 20 out of 1 - 100.")
    (fight,) = json.loads(run("audit", copied.path(), "--rules", "hits", "--format", "json").stdout)["fights"]
    assert (fight["fighters"]["Bob"]["hp"], fight["rulings"][0]["verifiable"]) == (1, False)
