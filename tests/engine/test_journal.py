"""What a restart gets back."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

from companion.engine.engine import Engine
from companion.follow.pieces import Piece
from companion.referee.commands import Command
from companion.rulesets.statdice.bout import Statdice
from companion.store import journal
from companion.store.journal import Filed, Journal
from parsers.errors import BadInput
from tests import autoplay
from tests.chat import TODAY, Chat, report_of
from tests.program import append, running, watching

SHEET = "{ strength = 20, reaction = 15, stamina = 15, aura = 10 }"
ROSTER = f"characters.Ann.statdice = {SHEET}\ncharacters.Bob.statdice = {SHEET}"
A_WIN = "Ann 20/20 | Bob 1/15"  # 30 damage


def restarted(chat, log=None):
    chat.engine.journal.save()
    engine = Engine(chat.settings, Journal.kept())
    engine.feed(Piece(log or chat.log, TODAY, Path(chat.settings.log)))
    engine.settle()
    engine.journal.save()
    return engine


def earned(engine):
    return engine.ledger.earned("ann", Statdice)["progress"][1]


@pytest.mark.parametrize("rules", list(autoplay.SHEETS))
def test_any_evening_with_console_orders_is_the_same_after_a_restart(rules):
    for chance in map(Random, range(8)):
        journal.path().unlink(missing_ok=True)
        for chat in autoplay.evening(rules, chance, 120, journal=Journal.kept()):
            if chance.random() < 0.15:
                verb, _, args = chance.choice(autoplay.HOSTS.split("|")).strip().partition(" ")
                scope = autoplay.latest_fight(chat).tag * (chance.random() < 0.5)
                chat.engine.order(Command(verb, args.format(chance.choice(autoplay.NAMES))), scope)
        assert chat.engine.docket.placed
        assert report_of(restarted(chat)) == chat.report
        chat.engine.journal.close()


def test_an_order_keeps_its_place_in_a_log_that_has_lost_its_top():
    chat = Chat("Cid: hello | Cid: again | Max: !fight Ann vs Bob | Ann 95 | Bob 20", journal=Journal.kept())
    chat.engine.order(Command("undo"))
    chat("Ann 30 | Bob 60")
    fighters = report_of(restarted(chat, chat.log.split(b"\n", 2)[2])).fights[0].fighters
    assert (fighters["Ann"].hp, fighters["Bob"].hp) == (2, 3)


@pytest.mark.parametrize("top", ['OnlineHost:\t*** You are in "Arena". ***\n', "11/14 20:00:00.000  Ann says: hi\n"])
def test_an_order_before_any_roll_belongs_to_its_own_log_only(top):
    chat = Chat(journal=Journal.kept()).raw(top)
    chat.engine.order(Command("fight", "Ann vs Bob"))
    assert len(report_of(restarted(chat)).fights) == 1
    assert Chat(log="other.log", journal=Journal.kept()).raw(top.replace("20:", "21:")).engine.settle() == []


def test_a_fight_begun_long_after_the_last_line_is_not_idle():
    chat = Chat("Cid 5/6")
    chat.engine.order(Command("fight", "Ann, Cid vs Bob"), idle=7200)
    assert chat("+7210 | Ann 50 | Bob 20").hp["Bob"] == 2


def test_an_order_does_not_close_a_fight_whose_rolls_are_only_late():
    chat = Chat("Max: !fight Ann vs Bob")
    chat.engine.order(Command("status"), idle=2400)
    assert chat("Ann 50 | Bob 20").fights[0].fighters["Bob"].hp == 2


def test_exp_lasts_from_log_to_log_and_each_fight_is_awarded_once():
    first = Chat(A_WIN, "statdice", ROSTER, journal=Journal.kept())
    assert earned(restarted(first)) == earned(restarted(first)) == [1, 1, 10]
    second = Chat(f"+90000 | {A_WIN}", "statdice", ROSTER, log="next.log", journal=Journal.kept())
    assert "Ann +2 EXP, 3/50." in second.rulings[-1]
    assert earned(restarted(second)) == earned(restarted(first)) == [1, 3, 0]


def test_the_end_of_a_duel_is_not_awarded_again_when_the_log_has_lost_its_start():
    chat = Chat(f"Ann 5/20 | Bob 4/15 | Bob 5/20 | Ann 4/15 | {A_WIN}", "statdice", ROSTER, journal=Journal.kept())
    assert earned(restarted(chat, chat.log.split(b"\n", 4)[4])) == [1, 1, 10]


def test_an_undone_win_takes_its_exp_with_it():
    chat = Chat(f"Max: !fight Ann vs Bob | {A_WIN} | Max: !undo", "statdice", ROSTER, journal=Journal.kept())
    assert restarted(chat).ledger.earned("ann", Statdice) == {}


def test_a_restart_reads_the_file_that_a_fight_began_in(tmp_path):
    (folder := tmp_path / "logs").mkdir()
    append(folder / "monday.txt", "Ann says: hi")
    with watching(folder, "--headless") as expect:
        append(folder / "monday.txt", "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
        expect("ruling")
    append(folder / "tuesday.txt", "Ann rolls 50 (1-100)", time="20:00:30")
    with watching(folder, "--headless") as expect:
        append(folder / "tuesday.txt", "Bob rolls 20 (1-100)", time="20:00:31")
        assert "Ann wins!" in expect("ruling")["text"]


HOST = """
import sys, threading
from companion.engine.engine import Engine
from companion.engine.live import Live, Ready
from companion.referee.commands import Command
from companion.store.journal import Journal
from companion.store.settings import Settings
live, ready = Live(Engine(Settings(log=sys.argv[1]), Journal.kept()), poll=True), threading.Event()
threading.Thread(target=live.run, args=[lambda news: ready.set()], daemon=True).start()
ready.wait()
while True:
    hp = live.engine.referee.table.fights[1].bout.fighters[1].hp
    assert not live.order(Command("set", f"Bob hp={hp - 1}"))
    print(hp - 1, flush=True)
"""


def test_a_kill_at_any_moment_loses_no_order_and_repeats_none(tmp_path, kills=6):
    log, chance, last = tmp_path / "chat.log", Random(1), 99_999
    append(log, "Max says: !fight Ann vs Bob", "Max says: !set Bob hits=99999")
    for _ in range(kills):
        with running([sys.executable, "-c", HOST, log], stdout=subprocess.PIPE, text=True) as host:
            first = int(host.stdout.readline())
            time.sleep(chance.uniform(0, 0.02))
            host.kill()
            assert last - first in (1, 2)  # one may have been saved, and not yet printed
            last = int([first, *host.stdout.read().split()][-1])
    assert len(Journal.read().all(Filed)) in (99_999 - last, 100_000 - last)


def test_a_damaged_journal_is_set_aside_and_the_evening_goes_on(tmp_path, home):
    journal.path().write_bytes(b"not a database" * 100)
    (log := tmp_path / "chat.log").touch()
    with watching(log, "--headless", stderr=subprocess.PIPE) as expect:
        append(log, "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
        expect("ruling")
        assert b"damaged" in expect.process.stderr.readline()
    assert [file.read_bytes()[:14] for file in home.glob("journal-damaged-*")] == [b"not a database"]


def test_a_journal_that_cannot_be_saved_says_so_and_catches_up(home, monkeypatch):
    monkeypatch.setenv("ROLLREF_HOME", str(home / "blocked" / "rollref"))
    (home / "blocked").touch()
    chat = Chat("Max: !fight Ann vs Bob", journal=Journal.kept())
    chat.engine.order(Command("set", "Bob hp=1"))
    chat.engine.journal.save()
    assert chat.hp["Bob"] == 1 and "cannot be saved" in chat.engine.journal.trouble
    (home / "blocked").unlink()
    assert report_of(restarted(chat)) == chat.report and not chat.engine.journal.trouble


def test_a_later_version_is_left_alone():
    with sqlite3.connect(journal.path()) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(BadInput, match="version 2"):
        Journal.kept()


def test_version_1_opens(home):
    stored = Path(__file__).parent.parent / "store/version_1"
    with sqlite3.connect(journal.path()) as database:
        database.executescript((stored / "journal.sql").read_text())
    shutil.copy(stored / "actions.json", home)
    for kept in (Journal.kept(), journal.imported(home / "actions.json")):
        chat = Chat(f"{A_WIN} | Cid: bye", "statdice", journal=kept)
        assert (chat.hp, earned(chat.engine)) == ({"Ann": 7, "Bob": 0}, [1, 1, 10])


@pytest.mark.parametrize("text", ["", "[1]", json.dumps({"version": 1, "orders": [{"key": "a"}]})])
def test_a_broken_export_is_named(tmp_path, text):
    (tmp_path / "actions.json").write_text(text)
    with pytest.raises(BadInput, match=r"actions\.json: "):
        journal.imported(tmp_path / "actions.json")


def test_a_live_referee_forgets_old_fights_and_not_what_they_earned(monkeypatch):
    monkeypatch.setattr("companion.referee.table.REACHABLE", 2)
    chat = Chat("Max: !adventure | Max: !fight Ann vs Bob | Ann 95 | Bob 20 | Max: !end")
    for _ in range(10):
        chat("Max: !fight Cid vs Dan | Max: !end")
    assert len(chat.fights) <= 4
    assert chat("Max: !fight Ann vs Bob").hp["Bob"] == 1
