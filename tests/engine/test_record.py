"""A fight is its record: nothing rewrites it, nothing loses it, and no line is taken twice."""

import shutil
from datetime import timedelta
from random import Random

import pytest

from companion.referee.state.actions import NotAFight
from companion.store import copied, database, rulesets
from tests import autoplay
from tests.chat import START, Chat, Script
from tests.engine.evenings import A_WIN, ROSTER, Evening


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path / "chat.log")
    yield evening
    evening.kill()


@pytest.mark.parametrize("how", ["change", "restart"])
def test_other_rules_count_from_the_next_fight(evening, how):
    getattr(evening("Ann: !fight Ann vs Bob | Ann 95 | Bob 50"), how)(rules="deathroll")
    assert "Ann wins!" in evening("Ann 60 | Bob 50").rulings[-1]
    assert "Bob 1 of 4" in evening("+200 | Ann 4/9 | Bob 1/4").rulings[-1]


def test_another_roster_rewrites_neither_a_result_nor_exp(evening, home):
    before = evening(A_WIN).results, evening.earned()
    (home / "winter.toml").write_text(ROSTER.replace("stamina = 15, aura = 10", "stamina = 20, aura = 5"))
    evening.restart(roster=str(home / "winter.toml"))
    assert (evening.results, evening.earned()) == before
    assert evening("Ann: !fight statdice Ann vs Bob").hp["Bob"] == 40


def test_a_running_fight_keeps_its_hosts_and_its_prefix(evening, home):
    evening("Ann: !fight Ann vs Bob | Ann 50 | Bob 20")
    (home / "roster.toml").write_text('hosts = ["Zed"]')
    assert evening.change(prefix="?")("Zed: ?undo").hp["Bob"] == 2
    assert evening("Bob: !undo | Ann: !allow").hp["Bob"] == 3


@pytest.mark.parametrize("text", [None, 'extends = "duel"', "not toml"])
def test_a_running_fight_keeps_its_house_rules_whatever_becomes_of_the_file(evening, text):
    rulesets.folder().mkdir()
    (file := rulesets.folder() / "guild.toml").write_text('extends = "hits"\nsheet.hits = 2\nrules.critical = 60')
    evening.change()("Ann: !fight guild Ann vs Bob | Ann 50")
    file.write_text(text) if text else file.unlink()
    assert evening.restart()("Bob 61").hp == {"Ann": 0, "Bob": 2}


def test_a_fight_its_sheets_and_its_bracket_go_on_after_the_log_is_deleted(evening):
    evening("Ann: !sheet class=mage | Max: !adventure | Max: !bracket Ann, Bob | Max: !bracket next | Ann 50 | Bob 20")
    evening.kill().log.unlink()
    evening.start()("Ann 20 | Bob 50 | Ann 50 | Bob 20 | Ann: !use nuke")
    assert evening.pastes[-1].endswith("Ann wins the bracket!))")
    assert evening("+200 | Max: !fight Ann vs Cid").hp["Ann"] == 2


@pytest.mark.parametrize("rules", list(rulesets.shelf()))
def test_a_fight_under_any_rules_file_comes_back_as_it_was(evening, rules):
    chance, chat = Random(1), Chat(f"Max: !fight {rules} Ann, Cid vs Bob | Max: !fight {rules} Ann vs Bob")
    evening(f"Max: !fight {rules} Ann, Cid vs Bob | Max: !fight {rules} Ann vs Bob")
    for count in range(24):
        line = autoplay.as_asked(chat, chance) if count % 8 != 5 else "Max: !set Ann hp=-1"
        assert evening.restart()(line).rulings == [ruling.text for ruling in chat(line).announced]
    assert chat.fight.play.rulings


def test_what_was_rolled_while_rollref_was_closed_counts_and_is_not_pasted(evening):
    evening("Ann: !fight Ann vs Bob").kill().write("Ann 50 | Bob 20")
    evening.news.clear()
    assert (evening.start().hp["Bob"], evening.pastes) == (2, [])


def test_a_console_action_outlasts_a_kill(evening):
    evening("Ann: !fight Ann vs Bob | Ann 50 | Bob 20").do("set Ann hp=1")
    assert evening.restart().hp == {"Ann": 1, "Bob": 2}
    assert evening.do("undo") == ""
    assert evening.restart().hp == {"Ann": 3, "Bob": 2}


def test_rolls_that_were_no_fight_stay_none_in_a_copy_of_the_log(evening, tmp_path):
    evening("Ann 50 | Bob 20").do(NotAFight(fight=evening.live.engine.view().fights[-1].id))
    assert not evening.restart(log=str(shutil.copy(evening.log, tmp_path / "copy.log"))).live.engine.view().fights


def test_exp_lasts_from_log_to_log(evening, tmp_path):
    assert evening(A_WIN).restart().earned() == [1, 1, 10]
    evening.restart(log=str(tmp_path / "next.log"))
    assert "Ann +2 EXP, 3/50." in evening(f"+90000 | {A_WIN}").rulings[-1]
    assert evening.restart(log=str(tmp_path / "chat.log")).earned() == [1, 3, 0]


@pytest.mark.parametrize("seconds", [0, 1, -7, 3600, -5 * 3600 + 2])
def test_a_fight_earns_once_in_a_friend_s_log_whatever_their_clock_says(evening, tmp_path, seconds):
    evening(A_WIN).kill()
    (friends := tmp_path / "friend.log").write_text(Script(START + timedelta(seconds=seconds))(f"Cid: hello | {A_WIN}"))
    assert evening.start(log=str(friends)).earned() == [1, 1, 10]


def test_a_fight_that_was_refereed_from_copied_chat_is_not_refereed_again_when_the_log_arrives(evening):
    game, lines = evening.log, evening.script(A_WIN)
    copied.path().write_text("".join(f"2026-11-14T20:04:00 copied: {line[20:]}\n" for line in lines.splitlines()))
    assert evening.restart(log=str(copied.path())).earned() == [1, 1, 10]
    evening.restart(log=str(game))
    with game.open("a") as log:
        log.write(lines)
    assert (evening("").earned(), len(evening.results), evening.rulings) == ([1, 1, 10], 1, [])


def test_the_same_rolls_in_a_rematch_earn_again(evening):
    assert evening(f"{A_WIN} | {A_WIN}").restart()(A_WIN).earned() == [1, 4, 10]


def test_a_kill_while_a_long_stretch_is_read_has_no_fight_count_twice(evening):
    def cut_short(items):
        yield from items
        raise KeyboardInterrupt

    evening.write(f"{A_WIN} | +200 | {A_WIN}")
    with pytest.raises(KeyboardInterrupt):
        evening.live.engine.take(cut_short(evening.live.log.read()), evening.live.log)
    assert (len(evening.restart().results), evening.earned()) == (2, [1, 3, 0])


def test_a_kill_just_after_a_ruling_loses_neither_it_nor_its_exp_though_the_log_is_gone(evening):
    assert evening("Ann: !fight statdice Ann vs Bob | Ann 12/20")("Bob 7/15").rulings
    evening.kill().log.unlink()
    (fight,) = evening.start().journal.fights()
    assert ([each.hp for each in fight.summary.fighters], evening.earned()) == ([30, 25], [1, 0, 5])


def test_a_kill_just_after_a_command_in_a_fight_loses_nothing_else_that_it_did(evening):
    evening("Ann: !fight Ann vs Bob")("Bob: !sheet hits=2").restart()
    assert evening("Ann 95 | Bob 5 | +200 | Cid: !fight Cid vs Bob").hp == {"Cid": 3, "Bob": 2}


def test_a_roll_that_nobody_is_told_of_is_saved_a_moment_later(evening, monkeypatch):
    monkeypatch.setattr("companion.engine.live.SAVED_WITHIN", -1)
    evening("Ann 50").kill().log.unlink()
    assert "Ann 50 vs Bob 20" in evening.start()("Bob 20").rulings[-1]


def test_a_duel_that_nobody_confirmed_earns_nothing(evening):
    assert evening.change(rules="statdice")("Ann 20/20 | Bob 1/15").earned() is None
    assert evening(f"Ann: {evening.pastes[-1]}").earned() == [1, 1, 10]


def test_an_undone_win_takes_its_exp_with_it(evening):
    evening(A_WIN).restart().do("undo")
    assert evening.earned() is None


@pytest.mark.parametrize(
    "script",
    [
        "Zed: !iam Ann | Zed: !sheet level=1 exp=20",
        "Zed: !fight statdice Ann vs Bob | Zed: !set Ann exp=9 | Zed: !rolled Ann 20 | Zed: !rolled Bob 1",
        "Zed: !fight statdice Ann vs Bob | Zed: !as Ann, Bob | Zed 20/20 | Zed 1/15",
        "Zed: !undo | Zed: !rest | Zed: !adventure end",
    ],
)
def test_a_stranger_cannot_touch_saved_exp(evening, tmp_path, script):
    evening(A_WIN).restart(log=str(tmp_path / "next.log"))(f"+90000 | {script} | Zed: !end")
    assert (evening.earned(), "3/50" in evening(A_WIN).rulings[-1]) == ([1, 1, 10], True)


def test_a_second_rollref_referees_and_says_that_it_saves_nothing(evening, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT", 0)
    other = Evening(evening(f"{A_WIN} | +200").log, past="", script=evening.script)
    assert evening(A_WIN).rulings == other("").rulings != []
    assert other.live.status.text == database.NOT_THE_WRITER
    assert other.do("undo") == ""
    other.kill()
    assert (len(evening.restart().results), evening.earned(), evening.live.status.text) == (2, [1, 3, 0], "")


def test_a_fight_begun_at_the_console_long_after_the_last_line_is_not_paused(evening, monkeypatch):
    monkeypatch.setattr(type(evening.live), "idle", 7200)
    evening.do("fight Ann, Cid vs Bob")
    assert evening("+7210 | Ann 50 | Bob 20").hp["Bob"] == 2


def test_many_rounds_that_land_at_once_make_one_line_to_paste(evening):
    evening("Ann: !fight Ann vs Bob")("Ann 50 | Bob 20 | Ann 20 | Bob 50 | Ann 50 | Bob 20")
    assert len(evening.rulings) == 3
    assert [
        (paste.partition("HP:")[0].count(" vs "), "Bob takes 1, 1/3 left" in paste) for paste in evening.pastes
    ] == [(3, True)]


def test_old_fights_leave_memory_and_stay_in_the_journal(evening, monkeypatch):
    monkeypatch.setattr("companion.referee.state.table.REACHABLE", 2)
    evening("Max: !adventure | Max: !fight Ann vs Bob | Ann 95 | Bob 20 | Max: !end")
    for _ in range(10):
        evening("Max: !fight Cid vs Dan | Max: !end")
    assert (len(evening.table.fights) <= 4, len(evening.results)) == (True, 11)
    assert evening("Max: !fight Ann vs Bob").hp["Bob"] == 1


def lines_of_an_evening(chance):
    """Makes several fights, each of which names its rules, with corrections, slips and small talk."""
    roster = autoplay.roster("statdice") + autoplay.roster("hits")
    chat, lines = Chat(roster=roster), []
    for _ in range(5):
        rules = chance.choice(["hits", "statdice", "statdice", "deathroll"])
        lines.append(f"Max: !fight {rules} {chance.choice(['Ann vs Bob', 'Bob vs Zoë', 'Cid vs Ann'])}")
        chat(lines[-1])
        for _ in range(40):
            if chat.fight.bout.over:
                break
            extra = chance.choice(["Max: !undo", "Ann 3/7", "Dee: well fought", "+100", "Max: !set Ann hp=-1"])
            lines.append(extra if chance.random() < 0.15 else autoplay.as_asked(chat, chance))
            chat(lines[-1])
        lines += ["+200"] if chat.fight.bout.over else ["Max: !end", "+200"]
        chat(" | ".join(lines[-1:] if chat.fight.bout.over else lines[-2:]))
    return roster, lines


def resave(log):
    text = log.read_bytes().decode()
    log.write_bytes(text.replace("\r\n", "\n").encode() if "\r" in text else text.replace("\n", "\r\n").encode())


@pytest.mark.parametrize("seed", [*range(11), 38])
def test_a_disturbed_evening_comes_out_as_an_undisturbed_one(seed, tmp_path, home, monkeypatch):
    chance = Random(seed)
    roster, lines = lines_of_an_evening(chance)
    calm = Evening(tmp_path / "calm.log", roster=roster)
    for line in lines:
        calm(line)
    expected = calm.results, [calm.earned(name) for name in ("ann", "bob", "cid", "zoë")]
    calm.kill()
    assert len(expected[0]) >= 3

    monkeypatch.setenv("ROLLREF_HOME", str(home / "disturbed"))
    (home / "disturbed").mkdir()
    logs = {
        tmp_path / "mine.log": Script(),
        tmp_path / "friend.log": Script(START + timedelta(seconds=chance.randint(-9, 9))),
    }
    for log, script in logs.items():
        log.write_bytes(script("Cid: hello").encode())
    evening, is_running = Evening(tmp_path / "mine.log", past="", roster=roster), True
    for line in lines:
        for log, script in logs.items():
            with log.open("ab") as file:
                file.write(script(line).encode())
        if is_running and chance.random() < 0.8:
            evening("")
        luck = chance.random()
        if not is_running:
            is_running = luck < 0.5 and bool(evening.start(log=str(chance.choice(list(logs)))))
        elif luck < 0.1:
            is_running = not evening.kill()
        elif luck < 0.15:
            evening.change(rules=chance.choice(["hits", "duel", "highest", ""]), me=chance.choice(["", "Dee"]))
        elif luck < 0.2:
            resave(chance.choice(list(logs)))
    for log in logs:
        evening.restart(log=str(log))
    assert (evening.results, [evening.earned(name) for name in ("ann", "bob", "cid", "zoë")]) == expected
    evening.kill()
