"""These tests read what real clients, bots and servers wrote. `clients/README.md` says what was played."""

import re
from datetime import date
from pathlib import Path

import pytest

from companion.follow.finished_log import read_finished
from companion.follow.followed_log import FollowedLog
from companion.follow.repeats import Repeats
from parsers.check import events
from parsers.events import Renamed, Roll
from parsers.games import Games
from parsers.reader import Reader, Reading

CLIENTS = Path(__file__).parent / "clients"
GAMES = Games()
PLAYED = {
    "#pit": "Ann 4 Bob 9 Ann 18 Bob 38 Ann 53 Bob 89 Ann 52 Bob 99",
    "#prompt": "Ann 50 Bob 56 Bob 32 Ann 63 Bob 96 Ann 64",
    "#mix": "Ann 61 Ann 6 Bob 2 Ann 40 Bob 14 Cid 16 Bob 4 Cid 34 Ann 2 Bob 4 Cid 1 Ann 9",
    "#two": "Ann 68 Bob 15 Ann 14 Bob 2",
    "#bnc": "Ann 24 Dee 53 Ann 29 Dee 44 Ann 22 Dee 32",
    "#playback": "Ann 38 Dee 99 Ann 3 Dee 13",
    "#znc": "Ann 40 Bob 48 Ann 17 Bob 38",
    "#again": "Bob 75 Cid 51 Bob 71 Cid_ 8",
}
LOGS = [log for log in sorted(CLIENTS.rglob("*.*")) if log.is_file() and "#" in str(log.relative_to(CLIENTS))]
each_log = pytest.mark.parametrize("log", LOGS, ids=[log.relative_to(CLIENTS).as_posix() for log in LOGS])


def said(found):
    return " ".join(f"{event.who} {event.total}" for event in found if isinstance(event, Roll))


def irc(*lines):
    """A line may begin with the second at which it came."""
    timed = [line if line[0].isdigit() else f"00 {line}" for line in lines]
    return "".join(f"[13:58:{line[:2]}]{line[2:]}\n" for line in timed)


@each_log
def test_every_client_s_log_gives_the_rolls_that_were_made_whole_or_a_line_at_a_time(log):
    reader = Reader(log, Reading(GAMES, prefix="!"))
    whole = said(read_finished(log, reader))
    assert reader.profile.name == ("pidgin-irc" if "pidgin" in str(log) else "irc")
    channel = "#" + str(log.relative_to(CLIENTS)).partition("#")[2].replace("\\", "/").replace("/", ".").split(".")[0]
    saw_the_duel = re.search(rb" rolled |\[dice\]", log.read_bytes())  # Some clients joined after it.
    assert whole.startswith(PLAYED.get(channel, "")) if saw_the_duel else not whole
    live = Reader(log, Reading(GAMES, prefix="!", finished=False))
    lines = log.read_bytes().splitlines(keepends=True)
    assert said(Repeats().without(item for line in lines for item in live.read(line, date.today()))) == whole


@pytest.mark.parametrize("log", [log for log in LOGS if b" known as " in log.read_bytes()])
def test_every_client_tells_of_a_change_of_nick(log):
    found = read_finished(log, Reader(log, Reading(GAMES, owner="Dee")))
    assert next((event.who, event.to) for event in found if isinstance(event, Renamed)) == ("Dee", "Dee|hurt")


def sopel(total):
    return f"<Sopel> [dice] 1d100: ({total}) = {total}"


@pytest.mark.parametrize(
    ("lines", "rolls"),
    [
        # Two people wait for the same die at once.
        (["<Ann> .roll 1d100", "<Bob> .roll 1d100", sopel(1), sopel(2)], [("Ann", False, "Bob"), ("Bob", False, "")]),
        # The bot has ignored Ann, or is slow.
        (["<Ann> .roll 1d100", "20 <Bob> .roll 1d100", f"20 {sopel(1)}"], [("Bob", False, "Ann")]),
        # Nothing has yet shown that it ignores "!".
        (["<Ann> !roll 1d100", "<Bob> .roll 1d100", sopel(1)], [("Bob", False, "Ann")]),
        (["<Ann> .roll 1d100 x", "<Sopel> Ann: What?", "<Bob> .roll 1d100", sopel(1)], [("Bob", True, "")]),
        (["<Ann> .roll 2d100", "<Bob> .roll d100", sopel(1)], [("Bob", True, "")]),
        (["<Ann> .roll 1d100"] * 3 + [sopel(1), sopel(2), sopel(3)], [("Ann", True, "")] * 3),
    ],
)
def test_a_bot_s_answer_goes_to_its_request_or_is_marked(lines, rolls):
    found = [event for event in events(GAMES["irc"], irc(*lines)) if isinstance(event, Roll)]
    assert [(roll.who, roll.verifiable, roll.or_whose) for roll in found] == rolls


@pytest.mark.parametrize(
    ("lines", "command"),
    [
        (["<Ann> hi"], "!roll 1d20"),
        (["*** Joins: Sopel (~sopel@table)"], ".roll 1d20"),
        (["<Ann> .dice 1d100", sopel(1)], ".dice 1d20"),
        (["<Ann> !roll 1d100", sopel(1), "<Bob> .roll 1d100"], "!roll 1d20"),
        (["<Ann> .roll 1d100", sopel(1), "<Ann> !roll 1d6", "<GameServ> Ann rolled 1d6: 3  <Total: 3>"], "!roll 1d20"),
    ],
)
def test_the_roll_command_is_the_one_that_this_table_s_bot_answers_after_a_restart_too(lines, command):
    reading = Reading(GAMES, prefix="!")
    reader = Reader(Path("#arena.log"), reading)
    list(reader.read(irc(*lines).encode(), date.today()))
    for each in (reader, Reader.restored(reader.state(), reading)):
        assert each.profile.game.command(1, 1, 20) == command


@pytest.mark.parametrize(
    ("after", "rolls"),
    [([2, 3, 4], [4]), ([1, 2, 3, 1], [1]), ([2, 5], [2, 5]), ([4, 3], [4, 3]), ([1], [1]), (["synced", 3], [3])],
)
def test_only_a_repeat_of_all_the_last_rolls_just_after_a_reconnection_is_a_playback(after, rolls):
    def line(total):
        synced = "-!- Irssi: Join to #a was synced in 1 secs"
        return synced if total == "synced" else f"< GameServ> Ann rolled 1d6: {total}  <Total: {total}>"

    lines = [*map(line, [1, 2, 3]), "-!- Irssi: #a: Total of 3 nicks", *map(line, after)]
    found = events(GAMES["irc"], "\n".join(f"11:30 {line}" for line in lines))
    assert [event.total for event in found if isinstance(event, Roll)] == [1, 2, 3, *rolls]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_game_that_was_guessed_from_too_little_is_guessed_again(tmp_path, restarts):
    log, reading = tmp_path / "chat.log", Reading(GAMES, prefix="!", finished=False)
    log.write_text("Topic: duels\nRules: be kind\n")
    followed = FollowedLog(log, reading)
    assert (said(followed.read()), followed.profile.name) == ("", "aol")
    with log.open("a") as file:
        file.write(irc("<Ann> .roll 1d100", sopel(40)))
    if restarts:
        followed = FollowedLog(log, reading, followed.place())
    assert (said(followed.read()), followed.profile.name) == ("Ann 40", "irc")


def test_a_folder_that_is_not_there_yet_is_followed_once_it_is(tmp_path):
    followed = FollowedLog(tmp_path / "#pit.chat", Reading(GAMES, prefix="!", finished=False))
    with pytest.raises(FileNotFoundError):
        list(followed.read())
    followed.target.mkdir()
    (log,) = (CLIENTS / "pidgin-eve/#pit.chat").iterdir()
    (followed.target / log.name).write_bytes(log.read_bytes())
    assert said(followed.read()) == PLAYED["#pit"]
