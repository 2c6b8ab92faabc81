import time

import pytest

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
