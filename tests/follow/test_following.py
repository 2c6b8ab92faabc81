import time

import pytest

from companion.engine.docket import Docket
from companion.follow.tail import BACKLOG, Tail
from companion.store.journal import Journal
from parsers.events import Roll
from tests.program import append, watching

DUEL = ("Ann rolls 50 (1-100)", "Bob rolls 20 (1-100)")


@pytest.fixture
def log(tmp_path):
    (tmp_path / "chat.log").touch()
    return tmp_path / "chat.log"


@pytest.mark.parametrize("options", [[], ["--poll"]])
def test_a_line_and_a_character_written_in_pieces(log, options):
    with watching(log, "--headless", *options) as expect, log.open("ab", buffering=0) as game:
        data = "11/14 20:00:00.000  Ann rolls 50 (1-100)\r\n11/14 20:00:01.000  Zoë rolls 20 (1-100)\r\n".encode()
        cut = data.index("ë".encode()) + 1
        for piece in (data[:8], data[8:cut], data[cut:-1], data[-1:]):
            game.write(piece)
            time.sleep(0.15)
        ruling = expect("ruling")
    assert (ruling["line"], ruling["text"]) == (2, "((Ref: Ann 50 vs Zoë 20. Zoë takes 1, 2/3 left. Ann, Zoë: /roll))")


def test_old_lines_rebuild_the_fight_without_being_printed(log):
    append(log, *DUEL)
    with watching(log, "--headless") as expect:
        append(log, *DUEL)
        assert "1/3 left" in expect("ruling")["text"]


def test_from_start_prints_them(log):
    append(log, *DUEL)
    with watching(log, "--headless", "--from-start") as expect:
        assert expect("ruling")["line"] == 2


def test_a_fight_goes_on_in_a_log_that_was_deleted_and_begun_again(log):
    append(log, *DUEL)
    with watching(log, "--headless") as expect:
        log.unlink()
        time.sleep(0.2)
        append(log, "Ann rolls 60 (1-100)", "Bob rolls 30 (1-100)")
        ruling = expect("ruling")
    assert (ruling["line"], "1/3 left" in ruling["text"]) == (2, True)


def test_bad_lines_do_not_stop_it(log):
    append(log, DUEL[0])
    with watching(log, "--headless") as expect, log.open("ab", buffering=0) as game:
        game.write(
            b"\xff\xfe\0\0\n" + b"9" * 200_000 + b" rolls \n11/14 20:00:00.000  Bob rolls " + b"9" * 5000 + b" (1-1)\n"
        )
        append(log, DUEL[1])
        assert expect("ruling")["damage"] == 1


def eq(log, *rolls):
    with log.open("a") as file:
        file.writelines(f"[Tue Sep 07 17:32:{value} 2021] [1-100]: {value} rolled by {who}.\n" for who, value in rolls)


@pytest.mark.parametrize("options", [[], ["--poll"]])
def test_a_folder_is_followed_into_new_files_and_old_ones_that_grow(tmp_path, options):
    old, first, second = (tmp_path / f"eqlog_Ann_{server}.txt" for server in ("red", "green", "blue"))
    eq(old, ("Ann", 11), ("Bob", 12))
    time.sleep(0.02)
    eq(first, ("Ann", 50), ("Bob", 20))
    with watching(tmp_path, "--headless", *options) as expect:
        eq(second, ("Ann", 51), ("Bob", 21))
        ruling = expect("ruling")
        assert (ruling["line"], "Bob takes 1, 1/3" in ruling["text"]) == (2, True)
        eq(old, ("Ann", 52), ("Bob", 22))
        ruling = expect("ruling")
        assert (ruling["line"], "Ann wins!" in ruling["text"]) == (4, True)
        eq(second, ("Ann", 23), ("Bob", 53))
        assert "Ann takes 1, 2/3" in expect("ruling")["text"]


def test_two_characters_at_once_hear_each_roll_once(tmp_path):
    with watching(tmp_path, "--headless") as expect:
        for rolls in ([("Ann", 50), ("Bob", 20)], [("Ann", 21), ("Bob", 51)]):
            for owner in ("Ann", "Bob"):
                eq(tmp_path / f"eqlog_{owner}_green.txt", *rolls)
            ruling = expect("ruling")
            time.sleep(0.7)
        assert "Ann takes 1, 2/3" in ruling["text"]


def test_a_fight_goes_on_past_midnight_in_a_new_day_s_file(tmp_path):
    roll = "[{}] <GameServ> {} rolled 1d100: {}  <Total: {}>\n"
    (tmp_path / "2027-01-02.log").write_text(
        roll.format("23:59:58", "Ann", 50, 50) + roll.format("23:59:59", "Bob", 20, 20)
    )
    with watching(tmp_path, "--headless") as expect:
        (tmp_path / "2027-01-03.log").write_text(
            roll.format("00:00:01", "Ann", 50, 50) + roll.format("00:00:02", "Bob", 20, 20)
        )
        assert "1/3 left" in expect("ruling")["text"]


def test_a_log_and_a_folder_that_do_not_exist_yet_are_waited_for(tmp_path):
    log = tmp_path / "Logs" / "WoWChatLog.txt"
    with watching(log, "--headless") as expect:
        log.parent.mkdir()
        append(log, *DUEL)
        assert expect("ruling")["damage"] == 1


def test_room_set_aside_in_nuls_is_read_once_it_is_written(log):
    append(log, DUEL[0])
    with watching(log, "--headless") as expect, log.open("r+b", buffering=0) as game:
        end = game.seek(0, 2)
        game.write(b"\0" * 4096)
        time.sleep(0.2)
        game.seek(end)
        game.write(b"11/14 20:00:00.000  Bob rolls 20 (1-100)\r\n")
        assert expect("ruling")["line"] == 2


def test_a_start_referees_only_the_backlog_and_counts_every_line(log):
    chat = b"11/14 20:00:00.000  Cy says: " + b"la " * 300 + b"\r\n"
    lines = BACKLOG // len(chat) + 1
    append(log, *DUEL)
    with log.open("ab") as game:
        game.write(chat * lines)
    append(log, *DUEL)
    with watching(log, "--headless", "--from-start") as expect:
        assert [expect("ruling")["line"] for _ in range(2)] == [2, lines + 4]
    with watching(log, "--headless") as expect:
        append(log, *DUEL)
        ruling = expect("ruling")
    assert (ruling["line"], "1/3 left" in ruling["text"]) == (lines + 6, True)


def test_the_backlog_begins_at_a_line_s_start_and_only_at_a_start(log):
    log.write_bytes(b"one\ntwo\nthree\nfour\n")
    tail = Tail(log, backlog=8)
    assert [(piece.data, piece.old) for piece in tail.read()] == [(b"one\ntwo\n", True), (b"three\nfour\n", False)]
    log.write_bytes(b"a new log\nof two lines\n")
    assert [(piece.data, piece.old) for piece in tail.read() if piece.data] == [(log.read_bytes(), False)]


def test_a_log_with_no_times_gives_the_same_cues_wherever_the_backlog_begins():
    def last_cue(first):
        docket = Docket(Journal(), "!")
        for line in range(first, 20):
            docket.passed(Roll(line, None, 0.0, "Ann", (line,), 1, 20, line, True), line)
        return docket.latest

    assert last_cue(1) == last_cue(10)
