import gzip
import json
from pathlib import Path

import pytest

from tests.program import append, run

NEW_GAME = """Chat log of Skyforge Tales
[03/01/2027 20:01:02] [Local] Ann Lee: my secret plan
[03/01/2027 20:01:03] * Ann Lee casts the bones: 17 (d20)
[03/01/2027 20:01:04] [Local] Bob: * Bob casts the bones: 20 (d20)
[03/01/2027 20:01:05] [Local] Bob: !fight hits Ann vs Bob
[03/01/2027 20:01:06] [Whisper] Bob: !leave
[03/01/2027 20:01:15] * Bob casts the bones: 95 (d100)
[03/01/2027 20:01:16] * Ann Lee casts the bones: 40 (d100)
"""


def rolls(*arguments, **options):
    lines = run("rolls", *arguments, "--format", "jsonl", **options).stdout.splitlines()
    return [(roll["who"], roll["total"], roll["high"]) for roll in map(json.loads, lines)]


def own(home, name, text):
    (home / "profiles").mkdir(exist_ok=True)
    (home / "profiles" / f"{name}.toml").write_text(text)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "chat.log"


def test_a_new_game_is_learnt_from_one_line_and_then_refereed(log, home):
    log.write_text(NEW_GAME)
    assert "profiles learn" in run("rolls", log).stderr
    learnt = run("profiles", "learn", log, "--line", 3, "--who", "Ann Lee", "--rolled", 17, "--name", "tales")
    assert "It finds 3 rolls" in learnt.stdout
    assert "secret" not in (home / "profiles/tales.toml").read_text()
    assert run("profiles", "check", "tales").returncode == 0
    report = json.loads(run("audit", log, "--format", "json").stdout)
    assert report["fights"][0]["fighters"]["Ann Lee"]["hp"] == 1
    assert [finding["kind"] for finding in report["findings"]] == ["forged-roll"]


def test_a_server_s_own_dice_line_extends_a_shipped_game(log):
    append(log, "Ann|cFFC435332|r + 4 = 6", "Bob|cFF00AA1119|r + 0 = 19", "Cid rolls 5 (1-100)")
    teach = ["profiles", "learn", log, "--line", "Ann|c", "--who", "Ann", "--rolled", 2]
    assert "--sides" in run(*teach).stderr
    assert run(*teach, "--sides", 20).returncode == 0
    assert rolls(log) == [("Ann", 2, 20), ("Bob", 19, 20), ("Cid", 5, 100)]


def test_a_gadget_s_line_with_several_dice_and_two_wordings(log):
    line = "[2009/11/20 3:00]  Lucky Cup: {} {} 2d6 and gets {}\n"
    log.write_text(
        line.format("Ann Lee", "throws", "3, 5")
        + line.format("Bob Roe", "shakes", "1, 4")
        + line.format("Cid", "tips", "6, 6")
    )
    first, second = (
        ["--line", 1, "--who", "Ann Lee", "--rolled", "3 5"],
        ["--line", 2, "--who", "Bob Roe", "--rolled", "1 4"],
    )
    assert run("profiles", "learn", log, *first, *second).returncode == 0
    assert rolls(log) == [("Ann Lee", 8, 6), ("Bob Roe", 5, 6), ("Cid", 12, 6)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([99, "Ann", 17], "no line"),
        ([3, "Zed", 17], "Zed"),
        ([3, "Ann Lee", 18], "18 is not in"),
        ([3, "Ann Lee", "x"], "number"),
    ],
)
def test_a_bad_example_is_explained_and_saves_nothing(log, home, arguments, message):
    log.write_text(NEW_GAME)
    result = run(
        "profiles",
        "learn",
        log,
        *(x for pair in zip(["--line", "--who", "--rolled"], arguments, strict=True) for x in pair),
    )
    assert (result.returncode, message in result.stderr, list(home.iterdir())) == (2, True, [])


def test_the_user_names_the_bot(log, home):
    log.write_text("[22:10] <Dicey> Ann rolled 1d20: 3  <Total: 3>\n")
    assert (rolls(log), rolls(log, "--bot", "Dicey")) == ([], [("Ann", 3, 20)])
    own(home, "irc", 'bots = ["Dicey"]')
    assert rolls(log) == [("Ann", 3, 20)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[roll]]\nliteral = 'x'\npattern = 'x(?P<value>1)'", "no example shows roll 1"),
        ("examples = [{ line = 'nonsense' }]", "no pattern matches the example 'nonsense'"),
        ("examples = [{ line = '1/1 00:00:00.000  Ann rolls 1 (1-2)', total = 2 }]", "gives total = 1, not 2"),
        ("[[roll]]\nliteral = 'x'\npattern = '(?P<value>1'", "pattern of roll 1 is broken"),
        ("[[roll]]\nliteral = 'x'\npattern = 'x'", "no (?P<value>"),
        ("extends = 'wov'", "extends 'wov'"),
        ("rol = 3", "rol"),
        ("roll = 3", "wow.toml"),
        ("encoding = 'klingon'", "klingon"),
    ],
)
def test_check_points_at_what_fails(home, text, message):
    own(home, "wow", text)
    result = run("profiles", "check", "wow")
    assert (result.returncode, message in result.stderr, "wow.toml" in result.stderr) == (2, True, True)


def test_a_runaway_pattern_is_stopped(log, home):
    own(home, "wow", "[[roll]]\nliteral = 'aaa'\npattern = '(?P<value>(a|aa|aaa)+)(\\1|b)+c'")
    append(log, "a" * 90)
    assert "too slow on line 1" in run("rolls", log).stderr


def test_gzipped_and_piped_logs_give_the_same_rolls(log):
    append(log, "Zoë rolls 5 (1-20)")
    zipped = log.with_suffix(".gz")
    zipped.write_bytes(gzip.compress(log.read_bytes()))
    assert rolls(log) == rolls(zipped) == rolls("-", input=log.read_text("utf-8")) == [("Zoë", 5, 20)]
    zipped.write_bytes(zipped.read_bytes()[:-12])
    assert "cut short" in run("audit", zipped).stderr


def test_eve_s_utf_16_and_a_game_with_no_rolls_is_an_empty_result(log):
    log.write_bytes("\ufeff[ 2025.12.16 08:38:43 ] Ann Lee > !fight hits me vs Bob\r\n".encode("utf-16-le") * 2)
    assert (run("rolls", log).returncode, rolls(log)) == (0, [])
    assert "Ann Lee vs Bob" in run("audit", log).stdout


@pytest.mark.parametrize("command", ["rolls", "audit"])
def test_an_unknown_game_that_only_looks_like_a_known_one_is_pointed_to_teaching(command):
    done = run(command, Path(__file__).parent.parent / "parsers/clients/minetest-server/debug.txt")
    assert "only a guess. If the log has rolls, teach one" in done.stderr
