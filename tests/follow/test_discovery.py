import os

import pytest

from companion.follow.discovery import discover, story_of
from parsers.games import Games
from tests.program import append, run

WOW = "Program Files (x86)/World of Warcraft/_retail_/Logs/WoWChatLog.txt"


def make(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def found():
    return [(log.profile.name, log.target.name) for log in discover(Games())]


def test_wine_lutris_proton_and_a_moved_documents_folder(user, tmp_path):
    make(user / ".config/lutris/games/eq.yml", f"game:\n  prefix: {tmp_path}/eq [old]\n")
    make(user / ".steam/steam/steamapps/libraryfolders.vdf", f'"1"\n{{\n\t"path"\t\t"{tmp_path}/library"\n}}')
    make(user / ".config/user-dirs.dirs", 'XDG_DOCUMENTS_DIR="$HOME/Cloud/Dokumente"\n')
    logs = [
        user / ".wine/drive_c" / WOW,
        tmp_path / "eq [old]/drive_c/users/Public/Daybreak Game Company/Installed Games/EverQuest/Logs/eqlog_A_b.txt",
        tmp_path / "library/steamapps/compatdata/1/pfx/drive_c/users/steamuser/Documents/EVE/logs/Chatlogs/Local_1.txt",
        user / "Cloud/Dokumente/Neverwinter Nights/logs/nwclientLog1.txt",
    ]
    for age, log in enumerate(logs):
        os.utime(make(log), (1000 - age, 1000 - age))
    names = ["WoWChatLog.txt", "eqlog_*.txt", "Local_1.txt", "nwclientLog*.txt"]
    assert found() == list(zip(["wow", "everquest", "eve", "nwn"], names, strict=True))


@pytest.mark.parametrize(
    ("picked", "followed"),
    [("eqlog_Ann_green.txt", "eqlog_*.txt"), ("WoWChatLog.txt", "WoWChatLog.txt"), ("room.txt", "room.txt")],
)
def test_picking_one_character_s_log_follows_the_others_too(tmp_path, picked, followed):
    assert story_of(make(tmp_path / picked), Games()).name == followed


def test_doctor_says_what_it_found_and_what_to_do(user, home):
    assert "No game's log was found" in run("doctor").stdout
    log = user / ".wine/drive_c" / WOW
    log.parent.parent.mkdir(parents=True)
    assert "has no log yet" in run("doctor").stdout
    append(make(log), "Ann says: hi")
    os.utime(log, (log.stat().st_mtime - 3 * 86400,) * 2)
    (home / "settings.toml").write_text('me = "Ann"')
    result = run("doctor")
    assert result.returncode == 0
    for said in ("last line 3 days ago, profile wow, owner Ann", "/chatlog", "no desktop"):
        assert said in result.stdout
