"""A journal is backed up with no set-up, mended when it is damaged, and moved to another computer in one file."""

import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from datetime import datetime, timedelta
from random import Random

import pytest
from msgspec.structs import replace

from companion.referee.state.actions import Typed
from companion.store import archive, backups, database, recovery, settings, tables
from companion.store.journal import Earned, Journal
from parsers.errors import BadInput
from tests.engine.evenings import A_WIN, Evening
from tests.engine.test_session import following
from tests.program import PATIENCE, append, run, until, watching

WEEKS = 5 * 52


def rows(file=None):
    with closing(sqlite3.connect(file or database.path())) as connection:
        return {table: set(connection.execute(f"SELECT * FROM {table}")) for table in tables.TABLES}


def add_weeks(journal, fight, weeks):
    with journal.changing():
        for week in weeks:
            opening = replace(fight.record.opening, time=(datetime(2021, 1, 1, 20) + timedelta(weeks=week)).isoformat())
            journal.save_fight(replace(fight.record, id=f"week {week}", opening=opening), fight.summary, "", False)
            journal.save_earnings(f"week {week}", [Earned("ann", "statdice", ["ann"], {"week": week})])
            journal.put("encounter", f"week {week}", b"{}")


def damage(file, chance):
    data = bytearray(file.read_bytes())
    for _ in range(chance.choice([1, 1, 3, 20])):
        start = chance.randrange(len(data)) if chance.random() < 0.9 else chance.randrange(min(len(data), 200))
        match chance.choice(["bit", "bit", "noise", "page", "page", "end"]):
            case "bit":
                data[start] ^= 1 << chance.randrange(8)
            case "noise":
                data[start : start + 300] = chance.randbytes(len(data[start : start + 300]))
            case "page":
                start -= start % 4096
                data[start : start + 4096] = bytes(len(data[start : start + 4096]))
            case "end":
                del data[max(start, 1) :]
    file.write_bytes(data)


def test_no_damage_to_five_years_loses_more_than_what_came_after_the_last_backup(tmp_path, home, seeds=range(25)):
    evening = Evening(tmp_path / "chat.log")(A_WIN)
    (fight,) = evening.journal.fights()
    add_weeks(evening.journal, fight, range(WEEKS))
    assert backups.make()
    add_weeks(evening.journal, fight, range(WEEKS, WEEKS + 8))
    evening.kill()
    backed_up, latest, whole = rows(database.backups()[0]), rows(), database.path().read_bytes()
    saved_later_rows = 0
    for seed in seeds:
        database.path().write_bytes(whole)
        damage(database.path(), Random(seed))
        journal = recovery.kept()
        if not backups.is_good(database.path()):  # A session checks this soon after it starts.
            journal.close()
            journal = recovery.kept(is_damaged=True)
        with closing(journal):
            assert len(list(journal.fights())) > WEEKS, (seed, journal.trouble)
        left = rows()
        for table in ("records", "fights", "moves", "results", "earnings"):
            assert backed_up[table] <= left[table] <= latest[table], (seed, table)
            assert left[table] == latest[table] or " lost" in journal.trouble.replace("Nothing is lost", ""), seed
        saved_later_rows += bool(journal.trouble and left["fights"] > backed_up["fights"])
        for file in home.glob("journal-damaged-*"):
            file.unlink()
    assert saved_later_rows > len(seeds) / 4


@pytest.mark.parametrize("harm", ["missing", "empty", "damaged"])
def test_quitting_makes_a_backup_from_which_the_next_start_mends_the_journal_and_says_so(tmp_path, home, harm):
    with following(tmp_path / "chat.log") as (session, _):
        session.do(Typed(text="fight Ann vs Bob")).result(PATIENCE)
        session.do(Typed(text="set Bob hp=1")).result(PATIENCE)
    spoilt = {"missing": None, "empty": b"", "damaged": b"not a database" * 100}[harm]
    database.path().unlink() if spoilt is None else database.path().write_bytes(spoilt)
    with watching(tmp_path / "chat.log", "--headless", stderr=subprocess.PIPE) as expect:
        append(tmp_path / "chat.log", "Ann rolls 50 (1-100)", "Bob rolls 41 (1-100)")
        assert "Ann wins!" in expect("ruling")["text"]
        expect.process.kill()
        assert f"was {harm}, so rollref went back to the backup of".encode() in expect.process.stderr.read()
    assert [file.read_bytes() for file in home.glob("journal-damaged-*.sqlite")] == ([spoilt] if spoilt else [])


def test_with_no_backup_and_no_fight_left_the_log_is_read_again(tmp_path):
    evening = Evening(tmp_path / "chat.log")("Ann: !fight Ann vs Bob | Ann 95 | Bob 50").kill()
    whole = database.path().read_bytes()
    database.path().write_bytes(whole[:8192] + b"?" * (len(whole) - 8192))
    with watching(evening.log, "--headless") as expect:
        evening.write("Ann 60 | Bob 50")
        assert "Ann wins!" in expect("ruling")["text"]


@pytest.mark.parametrize(("table", "moves"), [("moves", 2), ("lines", 4), ("sightings", 4), ("results", 4)])
def test_a_fight_that_has_lost_a_part_is_made_whole_or_set_back_to_the_backup(tmp_path, table, moves):
    evening = Evening(tmp_path / "chat.log")("Ann: !fight Ann vs Bob | Ann 95 | Bob 50")
    backups.make()
    evening("Ann 60 | Bob 40").kill()
    with closing(sqlite3.connect(database.path())) as connection, connection:
        connection.execute(f"UPDATE {table} SET checksum = 0 WHERE rowid = (SELECT max(rowid) FROM {table})")
    with closing(recovery.kept(is_damaged=True)) as journal:
        (fight,) = journal.fights()
        assert (len(fight.record.moves), len(journal.totals())) == (moves, 2)
        assert ("lost or set back: 1" in journal.trouble) == (table == "moves")
    if table != "moves":  # Its lines are still known in a copy of the log.
        assert len(evening.start(log=str(shutil.copy(evening.log, tmp_path / "copy.log"))).results) == 1
        assert (len(list(evening.journal.fights())), evening.table.loose.rolls) == (1, [])
        evening.kill()


def test_a_changed_figure_that_nothing_has_read_is_found_and_mended_while_rollref_runs(tmp_path):
    Evening(tmp_path / "other.log")(A_WIN).kill()
    backups.make()
    with closing(sqlite3.connect(database.path())) as connection, connection:
        connection.execute("UPDATE results SET won = 7")
    with following(tmp_path / "chat.log") as (session, _):
        until(lambda: session.submit(lambda _: session.journal.totals()[0].won == 1).result(PATIENCE))


def test_a_few_recent_backups_stay_and_a_few_old_ones(home):
    Journal.to_keep().close()
    (home / "backups").mkdir()
    for day in range(400):
        now = datetime(2025, 1, 1) + timedelta(days=day)
        (home / f"backups/journal-{now:%Y%m%d-%H%M%S}.sqlite").touch()
        backups._thin_out(now)
    ages = [(now - backups.made(each)).days for each in database.backups()]
    assert (ages[:3], len(ages) <= 6, ages[-1] > 30) == ([0, 1, 2], True, True)


def test_a_start_with_nothing_new_makes_a_backup_only_once_a_day(tmp_path, home):
    for _ in range(2):
        with following(tmp_path / "chat.log"):
            until(database.backups)
    newest, *others = database.backups()
    for each in others:
        each.unlink()
    newest.rename(newest.with_name("journal-20200101-000000.sqlite"))
    with watching(tmp_path / "chat.log", "--headless"):
        until(lambda: len(database.backups()) == 2)
    made = database.backups()
    with following(tmp_path / "chat.log"):
        pass
    assert database.backups() == made


def test_a_console_action_waits_for_the_disk_and_a_roll_does_not(tmp_path):
    def waits():
        return evening.journal.database.read("PRAGMA synchronous").fetchone() == (2,)

    evening = Evening(tmp_path / "chat.log")("Ann: !fight Ann vs Bob | Ann 50")
    assert (waits(), evening.do("set Bob hp=1"), waits()) == (False, "", True)
    evening.kill()


def test_one_file_takes_everything_to_another_computer_and_destroys_nothing_there(tmp_path, home, monkeypatch):
    own = {"rules/guild.toml": 'extends = "hits"', "profiles/Zoë's game.toml": 'extends = "wow"', "wording.toml": "#"}
    for name, text in own.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text, "utf-8")
    (roster := tmp_path / "Wardens.toml").write_text('hosts = ["Max"]')
    settings.save(roster=str(roster), rules="guild", me="Ann", log="Z:\\gone\\chat.log")
    (home / "profiles").rename(tmp_path / "profiles")
    evening = Evening(tmp_path / "chat.log")(A_WIN)
    (tmp_path / "profiles").rename(home / "profiles")
    assert run("backup", file := tmp_path / "all.zip").returncode == 0
    assert "rollref is running" in run("restore", file).stderr
    evening.kill()
    roster.unlink()

    monkeypatch.setenv("ROLLREF_HOME", str(new := tmp_path / "new"))
    new.mkdir()
    Evening(tmp_path / "there.log")("Cid: !fight Cid vs Dee | Cid 95 | Dee 1 | Cid 95 | Dee 1").kill()
    (new / "wording.toml").write_text("# mine")
    assert run("restore", file).returncode == 0
    chosen = settings.load()
    assert {name: (new / name).read_text("utf-8") for name in own} == own
    assert (chosen.roster, chosen.rules, chosen.me, chosen.log) == (str(new / "Wardens.toml"), "guild", "Ann", "")
    database.path().unlink()
    with closing(recovery.kept()) as journal:
        assert [each.name for each in journal.totals()] == ["Ann", "Bob"]
        archive.restore(archive.set_aside()[0], journal)
        assert ([each.name for each in journal.totals()], (new / "wording.toml").read_text()) == (
            ["Cid", "Dee"],
            "# mine",
        )


@pytest.mark.parametrize(
    "name",
    ["../x.toml", "/x.toml", "rules/../../x.toml", "..\\x.toml", "C:x.toml", "rules/NUL.toml", ".. /x.toml", "x.py"],
)
def test_no_name_in_a_backup_can_write_outside_the_folder(tmp_path, home, name):
    with closing(Journal.to_keep()) as journal:
        archive.write(file := tmp_path / "all.zip", journal)
        with zipfile.ZipFile(file, "a") as packed:
            packed.writestr("wording.toml", "")
            packed.writestr(name, "")
        with pytest.raises(BadInput, match="which no backup does"):
            archive.restore(file, journal)
    assert not list(tmp_path.rglob("*.toml"))


def test_a_spoilt_backup_changes_nothing_and_a_backup_never_replaces_a_log(tmp_path):
    evening = Evening(tmp_path / "chat.log")(A_WIN)
    with pytest.raises(BadInput, match="is no backup"):
        archive.write(evening.log, evening.journal)
    archive.write(file := tmp_path / "all.zip", evening.journal)
    whole = file.read_bytes()
    for spoilt in (b"", whole[:-30], whole[:500] + bytes(50) + whole[550:], b"SQLite format 3\0" + bytes(5000)):
        file.write_bytes(spoilt)
        with pytest.raises(BadInput, match=r"all\.zip: .* Nothing was changed"):
            archive.restore(file, evening.journal)
    assert (evening.earned(), archive.set_aside()) == ([1, 1, 10], [])
    evening.kill()
