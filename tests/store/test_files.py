from pathlib import Path

import pytest

from companion.engine.terms import terms_of
from companion.store import own_rules, settings
from parsers.errors import BadInput
from tests.chat import Chat

FIGHT = "Ann: !fight Ann vs Zoë"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_as_people_save_and_type_it(tmp_path, encoding):
    roster = tmp_path / "guild.toml"
    roster.write_bytes(
        'Hosts = "Max"\r\n\r\n[Characters."Zoë".Hits]\r\nHITS = "6"\r\nClass = "Mage"\r\n'.encode(encoding)
    )
    settings.save(roster=str(roster))
    chat = Chat()
    chat.engine.agree(terms_of(settings.load()))
    assert chat(f"{FIGHT} | Max: !set Ann hp=1").hp == {"Ann": 1, "Zoë": 6}


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("hosts = [Max]", r"roster\.toml: .*line 1.*quotes"),
        ('host = ["Max"]', "Did you mean hosts"),
        ("characters.Ann.hitz.hits = 3", r"characters\.Ann\.hitz: .*Did you mean hits"),
        ('characters.Ann.hits.class = "mgae"', r"characters\.Ann\.hits: .*Did you mean mage"),
        ("characters.Ann.hits.hits = 0", "hits must be from 1 to"),
        ('characters.Ann.hits.hits = "lots"', "whole number"),
        ("characters.Ann.hits = 3", r"\[characters\.Ann\.hits\]"),
        ("characters.Ann = {}\ncharacters.ann = {}", "twice"),
        ("version = 2", "Update rollref"),
    ],
)
def test_a_broken_roster_names_the_place_and_the_cure(roster, message):
    with pytest.raises(BadInput, match=message):
        Chat(roster=roster)


def test_a_file_that_was_copied_from_a_code_block_reads_as_it_did_there():
    assert Chat(FIGHT, roster="```toml\ncharacters.Ann.hits.hits = 2\n```").hp["Ann"] == 2


def test_saving_one_choice_keeps_the_others():
    settings.save(log="C:\\Jörg\\log.txt")
    settings.save(me="Ann")
    assert settings.load() == settings.Settings(log="C:\\Jörg\\log.txt", me="Ann")


def test_a_number_in_the_settings_may_be_in_quotes():
    settings.path().write_text('text_size = "16"')
    assert settings.load().text_size == 16


@pytest.mark.parametrize("text", ["log = C:\\log.txt", "lgo = 'x'", "me = 3", "prefix = 'abc'"])
def test_broken_settings_are_never_overwritten(text):
    settings.path().write_text(text)
    with pytest.raises(BadInput, match=r"settings\.toml"):
        settings.save(me="Ann")
    assert settings.path().read_text() == text


def test_version_1_files_open_whole():
    kept = Path(__file__).parent / "version_1"
    settings.path().write_bytes((kept / "settings.toml").read_bytes())
    assert settings.load() == settings.Settings(
        "chat.log", "wow", "hits", roster="roster.toml", me="Ann", prefix="?", also_heard=("whisper",)
    )
    chat = Chat("Val: !fight me vs Troll | Maera: !set Irvine hp=2", roster=(kept / "roster.toml").read_text())
    assert chat("Val 50 | Maera 20 | Val: !use nuke").hp == {"Irvine": 2, "Troll": 7}


def test_wording_can_be_changed(home):
    (home / "wording.toml").write_text('[hits]\ntakes = "{name} perd {hits}."', encoding="utf-8")
    assert Chat("Ann 50 | Bob 20").rulings == ["Ann 50 vs Bob 20. Bob perd 1."]


@pytest.mark.parametrize("line", ['takes = "{nom}"', 'takes = "{name.x}"', 'takes = "{"', "takes = 3", 'take = "x"'])
def test_broken_wording_is_refused_at_the_start(home, line):
    (home / "wording.toml").write_text(f"[hits]\n{line}")
    with pytest.raises(BadInput, match="takes"):
        Chat()


def test_deleting_rules_leaves_a_roster_and_wording_that_name_them_working(home):
    own_rules.save("guild", 'extends = "hits"')
    (home / "wording.toml").write_text('[guild]\ncritical = "Ouch!"')
    own_rules.delete("guild")
    assert Chat(FIGHT, roster="[characters.Ann]\nguild.hits = 9\nhits.hits = 2").hp["Ann"] == 2
