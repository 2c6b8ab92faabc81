"""These tests cover what only Windows does to files, arguments and the clipboard."""

import os
import subprocess
import sys
from threading import Timer

import pytest

from companion.follow.opening import open_log
from companion.store import files
from parsers.errors import BadInput
from tests.program import PATIENCE, append, run, watching

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

DUEL = ("Zoë rolls 50 (1-100)", "Борис rolls 20 (1-100)")


def test_the_game_can_write_rename_and_delete_a_log_that_is_being_read(tmp_path):
    log = tmp_path / "Zoë Борис.log"
    with log.open("wb") as game:
        reader = open_log(log)
        game.write(b"\r\n\x1a\r\n")
    with reader:
        log.rename(tmp_path / "old.log").unlink()
        assert reader.read() == b"\r\n\x1a\r\n"


def test_a_file_is_saved_though_something_reads_it_for_a_moment(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "IN_USE_WAIT", PATIENCE)
    files.replace(path := tmp_path / "settings.toml", b"old")
    Timer(0.3, path.open("rb").close).start()
    files.replace(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_kept_and_the_user_is_told_to_close_it(home):
    files.replace(path := home / "standings.csv", b"old")
    with path.open("rb"), pytest.raises(BadInput, match="Close it"):
        files.replace(path, b"new")
    assert {file: file.read_bytes() for file in home.iterdir()} == {path: b"old"}


def test_a_star_stands_for_many_logs_though_the_shell_does_not_expand_it(tmp_path):
    for name in ("one.log", "two.log"):
        append(tmp_path / name, *DUEL)
    assert run("rolls", tmp_path / "*.log").stdout.count("Борис") == 2
    with watching(tmp_path / "*.log", "--headless") as expect:
        duel = "Éowyn says: !fight Éowyn vs Глеб", "Éowyn rolls 60 (1-100)", "Глеб rolls 30 (1-100)"
        append(tmp_path / "three.log", *duel, time="21:00:00")
        assert "Éowyn 60 vs Глеб 30" in expect("ruling")["text"]


@pytest.mark.parametrize(
    "check",
    [
        "a_free_clipboard_gives_up_its_draft_and_takes_a_ruling",
        "a_ruling_that_a_busy_clipboard_refuses_is_reported",
        "a_draft_that_could_not_be_read_is_not_overwritten",
        "a_marked_password_is_not_kept",
    ],
)
def test_on_the_real_clipboard(check):
    command = [sys.executable, "-m", "tests.packaging.windows_clipboard", check]
    subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "windows"}, check=True, timeout=3 * PATIENCE)
