import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu

from companion.desktop.sharing.button import share_button
from companion.desktop.sharing.recap import LONGEST, recap
from companion.desktop.sharing.scoreboard import ScoreboardWindow
from companion.referee.output.summary import StoredFight, summary_of
from companion.referee.state.actions import Newcomer, StartFight
from tests.chat import Chat

DUEL = ("Max says: !fight Ann vs Bob", "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")


def told(chat):
    stored = [StoredFight(fight.record, summary_of(fight)) for fight in chat.table.fights.values()]
    return recap("2026-11-14", stored, chat.table.brackets, {})


@pytest.fixture
def share():
    def share(daemon, words):
        (pressed := share_button(daemon.link)).click()
        (menu := pressed.findChild(QMenu)).hide()
        action = next(action for action in menu.actions() if words in action.text().replace("&", ""))
        action.trigger()
        return action.isEnabled()

    return share


def test_the_recap_tells_the_evening_as_a_story():
    chat = Chat("Ann: hi | Bob: hi | Cid: hi", me="Max")
    party, ghouls = map(Newcomer, ["Ann", "Bob", "Cid"]), [Newcomer(f"Ghoul {n}", True, {"hp": 1}) for n in (1, 2, 3)]
    chat.do(StartFight(rules="hits", sides=(tuple(party), tuple(ghouls)), title="The crypt"))
    chat("Ann 50 | Bob 50 | Cid 20 | Max 20 | Max 20 | Max 95")
    chat("Ann 50 | Bob 20 | Cid 20 | Max 20 | Max 20 | Max 50")
    chat("Max: !fight Ann vs Bob | Ann 94 | Bob 41 | Ann 60 | Bob 20 | +600 | Max 5 | Dee 50")
    assert told(chat).split("\n\n") == [
        "## Saturday 14 November 2026",
        "Ann, Bob and Cid saw two fights.",
        "**The crypt.** The party beat 3 × Ghoul in two rounds. "
        "The hardest blow was Ghoul 3's, for 2 on Cid in round 1. Cid fell along the way.",
        "Ann beat Bob in two rounds. The hardest blow was Ann's, for 2 on Bob in round 1.",
        "Ann won the most fights (2). Ann dealt the most damage (5).",
    ]


@settings(max_examples=12)
@given(st.integers(1, 80), st.sampled_from(["@everyone", "**Boss**", "<@123> x.com", "😀" * 30, "_" * 40]))
def test_any_recap_fits_one_message_and_pings_nobody(fights, name):
    chat = Chat("Ann: hi", me="Max")
    for _ in range(fights):
        chat.do(StartFight(rules="hits", sides=((Newcomer("Ann"),), (Newcomer("Orc", True, {"hp": 1}),)), title=name))
        chat("Ann 94 | Max 41")
    text = told(chat)
    assert "Ann beat Orc" in text and len(text.encode("utf-16-le")) <= 2 * LONGEST
    assert not any(live in text for live in ("@everyone", "<@1", "x.com", "****"))


def test_pictures_are_offered_only_when_there_is_something_to_show(start, play, share):
    daemon, clipboard = start("Max says: hello", me="Max"), QGuiApplication.clipboard()
    assert not any(share(daemon, words) for words in ("scoreboard as", "map", "bracket"))
    clipboard.setText("my emote")
    play(daemon, *DUEL, "Max says: !bracket Cid, Dee, Eve", "Max says: !fight d20grid Fay vs Gus")
    sizes = set()
    for words in ("scoreboard as", "bracket"):
        assert share(daemon, words)
        picture = clipboard.image()
        assert len({picture.pixel(x, picture.height() // 3) for x in range(picture.width())}) > 1
        sizes.add(picture.width())
    assert len(sizes) == 2
    play(daemon, "Max says: !status")
    assert "my emote" in [draft.text for draft in daemon.pastes.drafts]


def test_the_scoreboard_window_follows_the_fight_and_keeps_its_size(start, play, share, until):
    daemon = start(me="Max")
    share(daemon, "window")
    window = next(
        each for each in QApplication.topLevelWidgets() if type(each) is ScoreboardWindow and each.isVisible()
    )
    size, blank = window.size(), window.grab().toImage()
    play(daemon, *DUEL)
    assert [fighter.health for fighter in window.fight.fighters] == ["3/3", "1/3"]
    assert window.size() == size and window.grab().toImage() != blank
    share(daemon, "recap")
    until(lambda: "Ann met Bob" in QGuiApplication.clipboard().text())


def test_the_recap_names_the_champion_and_counts_only_the_rounds_that_were_fought(host, share, until):
    host = host()
    host.chat("Max: !bracket duel Ann, Bob | Max: !bracket next | Ann 90 | Bob 10")
    host.chat(" | ".join(["Ann 90 | Bob 10"] * 5))
    share(host.daemon, "recap")
    until(lambda: "##" in QGuiApplication.clipboard().text())
    text = QGuiApplication.clipboard().text()
    assert "Ann beat Bob in five rounds." in text and "**Ann is the champion** of a bracket of 2." in text


def test_the_recap_names_healers_and_quotes_the_best_moment(host, share, until):
    host = host()
    host.chat("Max: !fight host-d20 Ann, Bob vs Troll | Max: Roll to defend | Ann 2/20 | Bob 15/20 | Max: Attack, DC 9")
    host.chat("/me Ann swings for @everyone to see. (( brb )) | Ann 20/20 | /me Bob prays. (heal Ann) | Bob 15/20")
    host.chat("Max: !end Troll")
    share(host.daemon, "recap")
    until(lambda: "##" in QGuiApplication.clipboard().text())
    assert QGuiApplication.clipboard().text().split("\n\n")[-2:] == [
        "The best moment came when Ann hit Troll for 4:\n> swings for @\u200beveryone to see.",
        "Ann dealt the most damage (4). HP healed: Bob 2.",
    ]
