import pytest

from tests.chat import Chat


def drawn(names, rules="deathroll"):
    return Chat(f"Max: !bracket {names}", rules)


def test_top_seeds_get_the_byes_and_winners_advance():
    chat = drawn("Ann, Bob, Cid, Dan, Eve")
    assert chat.prompt.endswith("To come: Dan vs Eve; Bob vs Cid.")
    chat("Max: !bracket all | Dan 1/9")
    assert chat.pastes[-1].endswith("Eve wins! To come: Ann vs Eve; Bob vs Cid.))")
    chat("Cid 1/9 | Max: !bracket next | Ann 1/9 | Eve 5/9 | Bob 1/5")  # the final starts by itself
    assert chat.pastes[-1].endswith("Eve wins the bracket!))")


def test_an_undo_or_a_draw_leaves_the_match_to_be_fought():
    chat = drawn("Ann, Bob")("Max: !bracket next | Ann 1/9 | Max: !undo | Max: !end | Max: !bracket")
    assert chat.prompt == "To come: Ann vs Bob."


def test_a_strangers_bracket_stays_off_the_owners_clipboard():
    chat = Chat("Zed: !bracket Ann, Bob | Ann 5/9 | Bob 1/5", "deathroll", me="Ann")
    assert chat.pastes[-1] == "((Ref: Ann 5 of 9. Bob 1 of 5. Ann wins!))"


def test_a_view_draws_it():
    bracket = drawn("Ann, Bob, Cid")("Max: !bracket next | Bob 1/9").view.bracket
    assert [[(m.one, m.other, m.winner) for m in matches] for matches in bracket.rounds] == [
        [("Ann", "", "Ann"), ("Bob", "Cid", "Cid")],
        [("Ann", "Cid", "")],
    ]


def test_only_its_host_runs_it():
    chat = drawn("Ann, Bob")("Ann: !bracket advance Ann")
    assert "only a host" in chat.prompt
    assert chat("Max: !bracket advance Bob").prompt == "Bob wins the bracket!"
    assert chat.findings == [("override", "Max")]


@pytest.mark.parametrize("rules", ["check", "highest"])
def test_it_needs_rules_for_two(rules):
    assert not drawn("Ann, Bob", rules).table.brackets


@pytest.mark.parametrize("count", range(2, 18))
def test_any_number_comes_down_to_one(count):
    chat, fights = drawn(", ".join(f"P{chr(97 + n)}" for n in range(count))), 0
    bracket = chat.table.brackets[0]
    while matches := bracket.undecided():
        chat(f"Max: !bracket next | {matches[0].other} 1/9")
        fights += 1
    assert (fights, bracket.champion) == (count - 1, "Pa")


def test_an_announced_match_starts_when_its_two_fighters_roll():
    chat = Chat("Max: !bracket Ann, Bob, Cid, Dee | Ann 50 | Bob 30 | Dee 20 | Cid 95", me="Max")
    assert [(list(fight.fighters), fight.confirmed) for fight in chat.fights] == [
        (["Ann", "Dee"], True),
        (["Bob", "Cid"], True),
    ]


def test_strangers_cannot_push_a_bracket_out():
    chat = Chat("Max: !bracket Ann, Bob, Cid", "deathroll", me="Max")
    chat(" | ".join(f"Zed{'x' * n}: !bracket Yan, Xia" for n in range(40)))
    assert chat("Max: !bracket").prompt == "To come: Bob vs Cid."
