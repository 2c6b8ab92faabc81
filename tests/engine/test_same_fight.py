"""One campaign goes on whichever log is followed, and a fight counts once however it comes again."""

import shutil
from datetime import timedelta
from random import Random

import pytest

from companion.store import copied
from tests.chat import START, Script
from tests.engine.evenings import A_WIN, Evening

DUEL = "Ann: !fight Ann vs Bob | Ann 20 | Bob 41 | Ann 21 | Bob 44 | Ann 70 | Bob 42 | Ann 95 | Bob 43"
HOSTED = 'hosts = ["Max"]'


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path / "chat.log")
    yield evening
    evening.kill()


def wins(evening):
    return {each.name: each.won for each in evening.journal.totals() if each.won}


def follow(evening, name, script, seconds):
    (log := evening.log.with_name(name)).write_text(Script(START + timedelta(seconds=seconds))(script))
    return evening.restart(log=str(log))


def paste(evening, lines):
    """Turns to copied chat, and adds these lines of a script to it, a minute after the game's latest."""
    stamp = (evening.script.time + timedelta(minutes=1)).isoformat()
    copied.path().touch()
    evening.restart(log=str(copied.path()))
    with copied.path().open("a") as log:
        log.writelines(f"{stamp} copied: {line[20:]}\n" for line in Script()(" | ".join(lines)).splitlines())
    return evening("")


@pytest.mark.parametrize("seconds", [45, 120, 3600, -9 * 3600])
def test_a_friends_clock_may_say_anything(evening, seconds):
    follow(evening(A_WIN), "friend.log", f"Zed 5 | {A_WIN} | Dee 7", seconds)
    assert (wins(evening), evening.earned()) == ({"Ann": 1}, [1, 1, 10])


def test_a_long_fight_is_known_though_the_clock_is_a_year_out(evening):
    assert wins(follow(evening(DUEL), "friend.log", DUEL, -365 * 86400)) == {"Ann": 1}


@pytest.mark.parametrize("seed", range(8))
def test_a_friend_may_miss_rolls_and_hear_strangers(evening, seed):
    chance, lines = Random(seed), DUEL.split(" | ")
    del lines[chance.randrange(1, len(lines))]
    for stranger in ("Zed 5", "Dee 7/20"):
        lines.insert(chance.randrange(len(lines)), stranger)
    follow(evening(DUEL), "friend.log", " | ".join(lines), chance.randint(-5000, 5000))
    assert (wins(evening), len(list(evening.journal.fights()))) == ({"Ann": 1}, 1)


def test_a_rematch_that_only_begins_alike_is_another_fight(evening):
    rematch = "Ann: !fight Ann vs Bob | Ann 20 | Bob 41 | Ann 3 | Bob 95"
    assert wins(follow(evening(DUEL), "next.log", rematch, 3000)) == {"Ann": 1, "Bob": 1}


@pytest.mark.parametrize(
    ("logged", "first", "last"), [(5, 0, 9), (2, 0, 9), (1, 0, 9), (5, 4, 9), (5, 5, 9), (3, 1, 6)]
)
@pytest.mark.parametrize("is_live", [False, True])
def test_a_fight_goes_through_copied_chat_and_back_to_a_late_log(evening, logged, first, last, is_live):
    game, lines = evening.log, DUEL.split(" | ")
    paste(evening(" | ".join(lines[:logged])), lines[first:last])
    if is_live:
        evening.restart(log=str(game))
        for line in lines[logged:]:
            evening(line)
    else:
        evening.log = game
        evening.write(" | ".join(lines[logged:]))
        evening.restart(log=str(game))
    (fight,) = evening.journal.fights()
    assert (wins(evening), len(fight.summary.rulings), fight.summary.findings) == ({"Ann": 1}, 4, [])


def test_a_moved_log_changes_no_wound_and_no_sheet(tmp_path):
    evening = Evening(tmp_path / "chat.log", roster=HOSTED)
    evening("Max: !adventure | Cid: !sheet hits=2 | Max: !rest | Max: !fight Ann vs Bob | Ann 50 | Bob 20 | Max: !end")
    evening("+4000 | Ann: hello | Max: !fight Dee vs Eve | Dee 60").do("sheet Cid hits=5")
    evening.restart(log=str(shutil.copy(evening.log, tmp_path / "moved.log")))
    assert evening("Eve 10").hp == {"Dee": 3, "Eve": 2}
    assert evening("Max: !fight Bob vs Cid").hp == {"Bob": 2, "Cid": 5}
    evening.kill()


def test_wounds_sheets_brackets_and_a_running_fight_follow_the_host_from_log_to_log(tmp_path):
    evening = Evening(tmp_path / "a.log", roster=HOSTED)
    evening("Max: !adventure | Max: !sheet Cid hits=5 | Max: !bracket Dee, Eve | Max: !fight Ann vs Bob | Ann 60")
    evening.restart(log=str(tmp_path / "b.log"))("Bob 40 | Ann 20 | Bob 95 | Max: !end Bob yields")
    evening.restart(log=str(tmp_path / "a.log"))
    assert evening("Max: !fight Ann, Cid vs Bob").hp == {"Ann": 1, "Cid": 5, "Bob": 2}
    assert evening.live.engine.view().bracket
    evening.kill()


def test_an_undeclared_duel_that_is_finished_in_copied_chat_is_one_duel(tmp_path):
    lines = DUEL.split(" | ")[1:]
    evening = Evening(game := tmp_path / "chat.log", me="Ann")(" | ".join(lines[:4]))
    last = paste(evening, lines).pastes[-1]
    paste(evening, [f"Ann: {last}"]).log = game
    evening.write(" | ".join([*lines[4:], f"Ann: {last}"]))
    (fight,) = evening.restart(log=str(game)).journal.fights()
    assert (wins(evening), len(fight.summary.rulings), evening.table.loose.rolls) == ({"Ann": 1}, 4, [])
    evening.kill()
