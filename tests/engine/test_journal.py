"""The journal's file opens in any state, and what earlier releases stored opens whole."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from msgspec.json import encode

from companion.engine import exporting
from companion.engine.old_journal import OldEngine, OldJournal
from companion.engine.terms import terms_of
from companion.store import backups, database, encounters, exports, recovery
from companion.store.journal import Journal
from parsers.errors import BadInput
from tests.chat import Chat
from tests.engine.evenings import A_WIN, Evening
from tests.program import PATIENCE, ROLLREF, append, lines_of, running, watching

STORED = Path(__file__).parent.parent / "store"
HOST = """
import sys
from companion.engine.session import Session
from companion.referee.state.actions import Typed
from companion.store.settings import Settings
session = Session(Settings(log=sys.argv[1]), lambda news: None, poll=True)
session.start()
while True:
    assert not session.do(Typed(text="set Bob hp=-1")).result(20)
    print(session.submit(lambda s: s.snapshot().table.fights[0].fighters[1].hp).result(20), flush=True)
"""


def restore(version, log="chat.log"):
    script = (STORED / f"version_{version}/journal.sql").read_text("utf-8")
    script = script.replace("'chat.log'", f"'{log}'") if version < 3 else script  # Its rows have checksums.
    with closing(sqlite3.connect(database.path())) as connection:
        connection.executescript(script)


def test_a_kill_at_any_moment_loses_no_action_and_repeats_none(tmp_path, kills=5):
    log, chance, last = tmp_path / "chat.log", Random(1), 99_999
    append(log, "Max says: !fight Ann vs Bob", "Max says: !set Bob hits=99999")
    for _ in range(kills):
        with running([sys.executable, "-c", HOST, log], stdout=subprocess.PIPE, text=True) as host:
            next_line = lines_of(host)
            printed = [int(next_line()) for _ in range(chance.randint(1, 30))]
            host.kill()
            host.wait(PATIENCE)
            with pytest.raises(AssertionError, match="ended"):
                while True:
                    printed.append(int(next_line()))
        assert last - printed[0] in (1, 2)  # One may have been saved, and not yet printed.
        last = printed[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="It needs ulimit.")
def test_a_full_disk_stops_nothing(tmp_path):
    evening = Evening(tmp_path / "chat.log")
    evening("Ann: !fight Ann vs Bob | Ann 95 | Bob 50").kill()
    full = ["sh", "-c", 'ulimit -f 1; exec "$@"', "-", *ROLLREF]
    with watching(evening.log, "--headless", program=full, stderr=subprocess.PIPE) as expect:
        evening.write("Ann 60 | Bob 50")
        assert "Ann wins!" in expect("ruling")["text"]
        expect.process.kill()
        assert b"cannot be saved" in expect.process.stderr.read()
    assert evening.start().results[0][0] == ["Ann"]
    evening.kill()


def test_what_could_not_be_saved_is_saved_once_the_disk_allows(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT", 0)
    monkeypatch.setattr(database, "RETRY_EVERY", 0)
    evening = Evening(tmp_path / "chat.log")
    with closing(sqlite3.connect(database.path())) as other:
        other.execute("BEGIN IMMEDIATE")
        evening(f"{A_WIN} | Ann: !fight hits Ann vs Bob").do("set Bob hp=1")
        assert ("cannot be saved" in evening.journal.trouble, evening.earned()) == (True, [1, 1, 10])
    assert evening("Ann 50").journal.trouble == ""
    evening.kill().log.unlink()
    assert (evening.start().hp["Bob"], evening.earned()) == (1, [1, 1, 10])
    evening.kill()


def test_a_later_version_is_left_alone():
    with closing(sqlite3.connect(database.path())) as connection:
        connection.execute("PRAGMA user_version = 40")
    with pytest.raises(BadInput, match="version 40"):
        Journal.to_keep()


def test_version_1_gives_back_its_console_actions_and_awards_nothing_twice(tmp_path):
    restore(1)
    evening = Evening(tmp_path / "chat.log", "Ann 20/20 | Bob 1/15 | Cid: bye", "statdice", roster="")
    assert (evening.hp, evening.earned()) == ({"Ann": 7, "Bob": 0}, [1, 1, 10])
    assert evening.restart().hp == {"Ann": 7, "Bob": 0}
    evening.kill().log.unlink()
    assert evening.start()("Ann: !sheet str=20 rea=15 sta=15 aura=10 | Bob: !sheet str=20 rea=15 sta=15 aura=10")
    assert evening(A_WIN).earned() == [1, 3, 0]
    evening.kill()


def test_version_1_keeps_exp_whose_log_is_gone(tmp_path):
    restore(1)
    evening = Evening(tmp_path / "other.log", "+90000 | Cid: hello")
    assert evening(A_WIN).earned() == [1, 3, 0]
    evening.kill()


def test_a_version_1_export_opens():
    export, chat = exports.read(STORED / "version_1/actions.json"), Chat(rules="statdice")
    chat.engine = OldEngine(chat.engine.terms, OldJournal(export.orders, export.entries, "!"))
    assert chat("Ann 20/20 | Bob 1/15 | Cid: bye").hp == {"Ann": 7, "Bob": 0}


def of_release_0_1_0(folder, past):
    """That release stored only this for an evening that was run in chat."""
    place = json.dumps({"key": str(folder / "chat.log"), "since": 0})
    with closing(sqlite3.connect(database.path())) as connection, connection:
        connection.execute("CREATE TABLE records (kind TEXT, key TEXT, body TEXT NOT NULL, UNIQUE (kind, key))")
        connection.execute("INSERT INTO records VALUES ('Place', ?, ?)", [str(folder / "chat.log"), place])
        connection.execute("PRAGMA user_version = 1")
    return Evening(folder / "chat.log", past, roster='hosts = ["Max"]')


def test_version_1_keeps_what_lay_far_back_in_its_log_and_is_imported_once(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.follow.tail.FIRST_START_READS", 200)
    wound = "Max: !adventure | Max: !fight Cid vs Dag | Cid 30 | Dag 40 | Cid 95 | Dag 4 | Cid 95 | Dag 5"
    evening = of_release_0_1_0(tmp_path, f"{wound} | Max: !bracket Eve, Fay" + " | Zed: bags for sale" * 50)
    assert (evening.journal.keys("Place"), evening.live.engine.view().bracket is not None) == ([], True)
    assert (evening.restart()("Max: !fight Cid vs Gil").hp, len(evening.results)) == ({"Cid": 2, "Gil": 3}, 1)
    evening.kill()


@pytest.mark.parametrize("opening", ["Ann: hi", "Ann: !fight Ann vs Bob"])
def test_version_1_never_gets_another_result_for_an_old_evening(tmp_path, opening):
    rematch = "Ann 20 | Bob 60 | Ann 21 | Bob 61 | Ann 60 | Bob 20 | Ann 22 | Bob 62"
    evening = of_release_0_1_0(tmp_path, f"{opening} | Ann 60 | Bob 40 | Ann 61 | Bob 41 | +4000 | {rematch}")
    assert ["Ann"] not in [winners for winners, _ in evening.results]
    evening.kill()


def test_version_2_has_its_logs_tables_made_into_one_with_the_newest_of_each_character(tmp_path):
    restore(2, "b.log")
    stale = {"cid": 1, "eve": 2}
    carried = {n: {"name": n, "rules": "hits", "max_hp": 3, "condition": {"lost": hp}} for n, hp in stale.items()}
    with closing(sqlite3.connect(database.path())) as connection, connection:
        carryover = json.dumps({"adventures": {"": {"characters": carried}}})
        connection.execute("INSERT INTO records VALUES ('carryover', 'a.log', ?)", [carryover])
    evening = Evening(tmp_path / "c.log", "+100 | Cid: hello")
    lost = {each.name.lower(): each.condition.lost for each in evening.live.engine.view().carried}
    assert (lost.get("cid", 0), lost["dee"], lost["eve"], evening("Dee 20").hp) == (0, 2, 2, {"Cid": 3, "Dee": 0})
    evening.kill()


def test_version_2_loses_its_officer_chat(tmp_path):
    restore(2)
    with closing(sqlite3.connect(database.path())) as connection, connection:
        said = '"channel":"say","text":"', '"channel":"officer","text":"PRIVATE '
        assert connection.execute("UPDATE fights SET head = replace(head, ?, ?) WHERE instr(head, ?1)", said).rowcount
    evening = Evening(tmp_path / "chat.log")
    assert (len(evening.results), evening.kill() and b"PRIVATE" in database.path().read_bytes()) == (1, False)


def test_version_2_with_a_bad_page_is_mended_though_it_has_no_backup(tmp_path):
    restore(2)
    with closing(sqlite3.connect(database.path())) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'lines_by_log'").fetchone()
    with database.path().open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(bytes(4096))
    evening = Evening(tmp_path / "chat.log", "+100 | Cid: hello")
    assert ("Nothing is lost" in evening.journal.trouble, evening.earned()) == (True, [1, 1, 10])
    assert evening("Dee 20").hp == {"Cid": 3, "Dee": 0}
    evening.kill()


@pytest.mark.parametrize("version", [2, 3, 4])
def test_each_version_keeps_its_encounters_and_parties(version):
    restore(version)
    with closing(Journal.to_keep()) as journal:
        prepared, parties, *_ = encounters.load(journal)
    assert (prepared["2"].party, parties["1"].members) == ("1", ("Ann", "Bob"))


def test_version_3_opens(tmp_path):
    restore(3)
    evening = Evening(tmp_path / "chat.log", "+300 | Cid: hello", me="Ida")
    assert (len(list(evening.journal.fights())), evening.earned()) == (5, [1, 1, 10])
    assert "Ann takes 1, 1/3" in evening("Gil 70 | Ann 10").rulings[-1]
    assert "Ida 40 vs Jon 50" in evening("Jon 50").rulings[-1]
    evening.kill()


def test_version_4_opens_with_a_fight_that_was_rearranged(tmp_path):
    restore(4)
    evening = Evening(tmp_path / "chat.log", "+400 | Cid: hello", me="Ida")
    assert (len(list(evening.journal.fights())), evening.earned()) == (6, [1, 1, 10])
    assert evening("Vic 70 | Wes 50").hp == {"Una": 3, "Vic": 3, "Wes": 1}  # One roll of Wes's stands against both.
    evening.kill()


def test_a_version_4_export_opens():
    export = exports.read(STORED / "version_4/actions.json")
    _, problems = exporting.journal_of(export, terms_of(Chat().settings))
    first, last = export.fights[-1].terms.arrangement, export.fights[-1].arrangement()
    assert (problems, first.host, first.rolls_once, last.host, last.rolls_once) == ([], "max", (), "max", (2,))


@pytest.mark.parametrize("harm", ["a row", "the file"])
def test_version_3_is_mended_from_its_own_backup(harm):
    def kept():
        with closing(recovery.kept(is_damaged=True)) as journal:
            return list(map(encode, journal.fights()))

    restore(3)
    assert backups.make()
    with closing(Journal.to_read()) as journal:
        whole = list(map(encode, journal.fights()))
    if harm == "a row":
        with closing(sqlite3.connect(database.path())) as connection, connection:
            connection.execute("UPDATE fights SET head = replace(head, 'Ann', 'Eve') WHERE rowid = 1")
        Journal.to_keep().close()  # The migration must not pass the row off as sound.
    else:
        database.path().write_bytes(b"")
    assert (len(whole), kept()) == (5, whole)


def test_a_version_3_export_opens():
    export = exports.read(STORED / "version_3/actions.json")
    journal, problems = exporting.journal_of(export, terms_of(Chat().settings, export.terms))
    moves = {type(move).__name__ for fight in journal.fights() for move in fight.record.moves}
    assert (problems, len(list(journal.fights())), {"Seated", "Joined", "Ended"} - moves) == ([], 5, set())


def test_version_2_opens_with_its_running_fight(tmp_path):
    restore(2, tmp_path / "chat.log")
    evening = Evening(tmp_path / "chat.log", "+100 | Cid: hello")
    assert ([winners for winners, _ in evening.results], evening.earned()) == ([["Ann"]], [1, 1, 10])
    assert evening("Dee 20").hp == {"Cid": 3, "Dee": 0}
    assert evening.live.engine.view().bracket.champion == "Cid"
    evening.kill()


def test_a_version_2_export_opens():
    export = exports.read(STORED / "version_2/actions.json")
    journal, problems = exporting.journal_of(export, terms_of(Chat().settings, export.terms))
    assert (problems, [[each.hp for each in fight.summary.fighters] for fight in journal.fights()]) == (
        [],
        [[30, 0], [3, 1]],
    )


def test_an_export_holds_no_folder_and_no_small_talk(tmp_path):
    evening = Evening(tmp_path / "chat.log")
    evening("Ann: !fight Ann vs Bob | Ann: my secret | Ann 50 | Bob 20").do("undo")
    exports.write(tmp_path / "actions.json", exporting.export_of(evening.live, evening.settings))
    text = (tmp_path / "actions.json").read_text("utf-8")
    assert ("Ann rolls 50" in text, "secret" in text, tmp_path.name in text) == (True, False, False)
    evening.kill()


@pytest.mark.parametrize("text", ["", "[1]", json.dumps({"version": 1, "orders": [{"key": "a"}]}), '{"version": 40}'])
def test_a_broken_export_is_named(tmp_path, text):
    (tmp_path / "actions.json").write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=r"actions\.json: "):
        exports.read(tmp_path / "actions.json")
