"""These duels were played through real clients. Each is refereed again from a client's log."""

from pathlib import Path

import pytest

from companion.referee.output.notices import Prompt
from tests.chat import Chat

CLIENTS = Path(__file__).parents[1] / "parsers/clients"


def refereed(log, me):
    """Returns the table after the log, and all that was said at it."""
    chat, said = Chat(me=me), []
    for line in (CLIENTS / log).read_text("utf-8").splitlines(keepends=True):
        chat.raw(line)
        said += [*chat.pastes, *(notice.text for notice in chat.notices if isinstance(notice, Prompt))]
    return chat, " ".join(said)


@pytest.mark.parametrize(
    ("log", "me"),
    [
        ("weechat-ann/irc.table.#rename.weechatlog", "Ann"),
        ("irssi-dee-via-znc/#rename.log", "Dee"),
        ("znc-dee/#rename/2027-01-04.log", "Dee"),
    ],
)
def test_a_duel_goes_on_through_a_change_of_nick(log, me):
    chat, said = refereed(log, me)
    assert ("Ann 51 vs Dee 42. Dee takes 1, 0/3 left. Ann wins!" in said, chat.findings) == (True, [])


@pytest.mark.parametrize(
    ("log", "me", "nick"),
    [
        ("irssi-bob/#again.log", "Bob", "Cid_"),
        ("irssi-dee-via-znc/#rename.log", "", "Dee|hurt"),
    ],
)
def test_a_new_nick_that_the_log_does_not_explain_is_asked_about(log, me, nick):
    assert f"Is {nick} " in refereed(log, me)[1]


def test_the_bot_s_command_is_not_taken_for_a_mistyped_one():
    chat, said = refereed("weechat-ann/irc.table.#pit.weechatlog", "Ann")
    assert ("Bob wins!" in said, "!rolled" in said, chat.findings) == (True, False, [])


@pytest.mark.parametrize("opening", ["!fight hits Ann vs Bob", "hi"])
def test_a_roll_that_could_be_either_s_is_asked_about_and_the_prompt_follows_the_bot(opening):
    chat = Chat(me="Ann")
    asked = [f"<Ann> {opening}", "<Ann> .roll 1d100", "<Bob> .roll 1d100"]
    for line in [*asked, "<Sopel> [dice] 1d100: (60) = 60", "<Sopel> [dice] 1d100: (40) = 40"]:
        chat.raw(f"[20:00:00] {line}\n")
    assert "Was 60 Ann's, or Bob's?" in chat.pastes[-1]
    assert chat.pastes[-1].endswith("Ann 60 vs Bob 40. Bob takes 1, 2/3 left. Ann, Bob: .roll 1d100))")
