import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.desktop.paste_queue import STALE_AFTER, Draft, PasteQueue
from companion.referee.output.notices import Paste


class Desk:
    """This is a clipboard and a clock. The real ones are tested on an X desktop."""

    def __init__(self):
        self.now, self.holds = 100.0, "old draft"
        self.queue = PasteQueue(self, lambda: self.now)

    def text(self):
        return self.holds

    def put(self, text):
        self.holds = text

    def save(self):
        return Draft(self.holds, {})

    def restore(self, draft):
        self.holds = draft.text

    def copy(self, text):
        self.holds = text
        self.queue.user_copied()

    def wait(self, seconds):
        self.now += seconds
        self.queue.load_when_due()

    def rule(self, *parts, last=False, fight="duel"):
        self.queue.offer(Paste(fight, parts, is_ruling=True, last=last))

    def reply(self, text):
        self.queue.offer(Paste("duel", (text,)))

    def step(self, times):
        return [self.queue.copy_next() or self.holds for _ in range(times)]


@pytest.fixture
def desk():
    return Desk()


def test_a_ruling_waits_30_seconds_after_the_user_copies(desk):
    desk.copy("emote")
    desk.rule("first")
    desk.wait(29)
    assert (desk.holds, desk.queue.held_for) == ("emote", 1)
    desk.wait(1)
    assert (desk.holds, [draft.text for draft in desk.queue.drafts]) == ("first", ["emote"])


def test_posting_a_part_loads_the_next_and_the_last_brings_the_draft_back(desk):
    desk.rule("one")
    desk.queue.posted("one")
    assert desk.holds == "one"
    desk.rule("part one", "part two", last=True)
    desk.queue.posted("part  one")
    assert desk.holds == "part two"
    desk.queue.posted("part two")
    assert (desk.holds, desk.queue.waiting_fights) == ("old draft", [])


def test_the_draft_does_not_come_back_over_something_newer(desk):
    desk.rule("end", last=True)
    desk.copy("new draft")
    desk.queue.posted("end")
    desk.wait(60)
    assert desk.holds == "new draft"


def test_a_copy_that_was_not_noticed_is_still_kept(desk):
    desk.rule("one")
    desk.holds = "unnoticed"
    desk.rule("two")
    assert [draft.text for draft in desk.queue.drafts] == ["old draft", "unnoticed"]


def test_a_ruling_makes_its_fights_earlier_lines_stale(desk):
    desk.rule("one")
    desk.reply("wrong die")
    desk.rule("two")
    assert desk.step(3) == ["two"] * 3


def test_a_fights_newest_line_is_its_only_one(desk):
    desk.rule("one")
    desk.reply("one, and a reply")
    assert [desk.holds, *desk.step(1)] == ["one, and a reply"] * 2


def test_the_hotkey_steps_through_the_fights_that_have_unposted_lines(desk):
    for fight in "abc":
        desk.rule(f"{fight} ruling", fight=fight)
    desk.queue.posted("b ruling")
    assert desk.step(3) == ["a ruling", "c ruling", "a ruling"]
    desk.wait(STALE_AFTER)
    desk.copy("emote")
    assert (desk.queue.waiting_fights, desk.step(1)) == ([], ["emote"])


def test_a_pause_leaves_the_clipboard_alone_and_nothing_stale_behind(desk):
    desk.rule("one", "more")
    desk.queue.paused = True
    desk.rule("two")
    desk.queue.paused = False
    desk.wait(1)
    assert [desk.holds, *desk.step(2)] == ["one", "two", "two"]


@given(
    st.lists(st.tuples(st.sampled_from(["rule", "withdraw", "post", "step", "copy", "wait"]), st.sampled_from("abcd")))
)
def test_only_a_fights_newest_ruling_is_ever_loaded(steps):
    desk, newest = Desk(), {}
    for number, (step, fight) in enumerate(steps):
        before = desk.holds
        match step:
            case "rule":
                newest[fight] = f"(({fight} {number}))"
                desk.rule(newest[fight], fight=fight)
            case "withdraw":
                newest.pop(fight, None)
                desk.rule(fight=fight)
            case "post":
                desk.queue.posted(desk.holds)
            case "step":
                desk.step(1)
            case "copy":
                desk.copy(f"draft {number}")
            case "wait":
                desk.wait(31)
        assert desk.holds in newest.values() or "draft" in desk.holds
        assert "draft" not in before or before in [desk.holds, *(d.text for d in desk.queue.drafts)] or step == "copy"


def test_a_duel_that_was_a_group_roll_gives_the_clipboard_back(desk):
    desk.rule("one")
    desk.rule()
    assert desk.holds == "old draft"


def test_asking_for_the_last_ruling_ends_the_wait(desk):
    desk.copy("emote")
    desk.rule("one")
    desk.queue.copy_latest()
    assert desk.holds == "one"
    desk.queue.copy_draft(desk.queue.drafts[-1])
    assert desk.holds == "emote"
