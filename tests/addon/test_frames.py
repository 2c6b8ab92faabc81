"""What a player who has only the addon sees and can do."""

import re

import pytest
from msgspec.structs import replace

from companion.engine.addon import contents
from companion.referee.output.views import invitation
from companion.referee.state import actions
from companion.store import languages
from tests.addon.client import Client
from tests.addon.test_following_the_referee import check, paste, watcher
from tests.chat import Chat

CROWD = [f"{first}{last}" for first in ("Ann", "Bo", "Cy", "Dé") for last in ("a", "belle", "dric", "mond", "wynne")]
DUEL = "((Ref: Ann vs Bob. HP: Ann 3/3 vs Bob 2/3. Ann, Bob: /roll))"
ORC = "characters.Orc = { npc = true, check.hp = 9 }"
LANGUAGES = pytest.mark.parametrize("language", languages.codes())


def start(names, *foes):
    return f"Max: !fight {', '.join(names)} vs {', '.join(foes)}"


def play(chat, script, *clients):
    parts = paste(chat, *clients)
    for line in script.split(" | "):
        parts = paste(chat(line), *clients) or parts
    return parts


@LANGUAGES
def test_both_sides_are_shown_with_markers_statuses_the_fallen_and_who_must_roll(language):
    chat, client = Chat(rules="host-d20", language=language, me="Max"), watcher()
    play(chat, "Max: !fight Ann, Bob vs Mr. Bones, Ghoul 2 | Max: !set Ghoul 2 marker=skull", client)
    chat.do(actions.GiveStatus(fight=chat.fight.id, seats=(0,), name="cursed"))
    play(chat, "Max: !set Bob hp=0 | Max: !set Mr. Bones hp=5 | Max: !attack Ghoul 2", client)
    frames = client.frames
    assert {name: row.column for name, row in frames.items()} == {"Ann": 0, "Bob": 0, "Mr. Bones": 1, "Ghoul 2": 1}
    assert (frames["Ghoul 2"].marker, frames["Ann"].notes, frames["Mr. Bones"].filled) == ("8", "cursed", 0.5)
    assert [name for name, row in frames.items() if row.is_dim] == ["Bob"]
    assert [name for name, row in frames.items() if row.must_roll] == ["Ann"]
    client.roll("Ann", 5)
    assert client.frames["Ann"].must_roll
    client.system_message("Ann rolls 5 (1-20)")
    assert not client.frames["Ann"].must_roll


@LANGUAGES
def test_a_secret_hp_shows_as_its_word(language):
    chat, client, seen = Chat("Max: hello", "host-d20", language=language, me="Max"), watcher(), []
    lich = actions.Newcomer("Lich", npc=True, secret=True)
    chat.do(actions.StartFight(rules="host-d20", sides=((actions.Newcomer("Ann"),), (lich,))))
    for line in ["Max: well", "Max: !set Lich hp=9", "Max: !set Lich hp=3", "Max: !set Lich hp=0"]:
        play(chat, line, client)
        seen.append((client.frames["Lich"].health, client.frames["Lich"].is_dim))
    said = chat.fight.words.sentences
    assert seen == [(said[f"health_{word}"], word == "down") for word in ("unhurt", "hurt", "bloodied", "down")]


@LANGUAGES
@pytest.mark.parametrize("size", [3, 20])
def test_a_late_arrival_is_right_after_the_next_summary_however_many_lines_it_takes(language, size):
    chat, early, late, names = Chat(rules="conquest", language=language), watcher(), watcher(), CROWD[:size]
    play(chat, start(names, "Orc", "Old Troll"), early)
    for number, name in enumerate(names):
        play(chat, f"Max: !set {name} hp={10 - number % 6}", early)
    rolls = (f"{name} {number % 19 + 1}/20" for number, name in enumerate(names))
    play(chat, "Max: !hazard", early)
    assert late.frames == {}
    chat("=|Hchannel:RAID|h[Raid]|h Zed: sorry that I am late")
    parts = play(chat, " | ".join(rolls), early, late)
    check(late, chat.fight, parts)
    check(early, chat.fight, parts)
    assert len(chat.fight.bout.fighters) == size + 2


@LANGUAGES
@pytest.mark.parametrize(("rules", "call"), [("check", "!defend 13"), ("host-d20", "!attack Orc 13")])
@pytest.mark.parametrize("players", [[], ["Ann", "Bob"], [f"{name}ton" for name in CROWD] + ["Ann"]])
def test_the_banner_has_the_call_and_its_button_rolls_the_dice_once(language, rules, call, players):
    chat, client = Chat(rules=rules, roster=ORC, language=language), watcher("Ann")
    play(chat, start(players, "Orc") if players else "Max: hello", client)
    assert client.banner is None
    parts = play(chat, f"Max: {call}", client)
    title, button = client.banner
    assert (title + "." in parts[0], "13" in title, button) == (True, True, "/roll 20")
    client.press_roll()
    assert (client.rolled, client.banner) == ([(1, 20)], None)


@pytest.mark.parametrize(
    ("prompt", "banner", "rolls"),
    [
        ("Bob: /roll 6 (attack); Ann: /roll 6 (defence)", ("defence", "/roll 6"), [(1, 6)]),
        ("Ann (vs Bob): /roll 0-999 (attack)", ("attack", "/roll 0-999"), [(0, 999)]),
        ("Ann: /roll 10 x2 (damage)", ("damage", "/roll 10 (2)"), [(1, 10)] * 2),
        ("Bob, Ann x2 (vs Bob, Cid): /roll", ("Ann", "/roll 100 (2)"), [(1, 100)] * 2),
        ("Anna, Bob (vs Ann): /roll", None, []),
    ],
)
def test_the_banner_stays_until_each_die_is_rolled(prompt, banner, rolls):
    client = watcher("Ann")
    client.post(f"((Ref: Bob takes 1, 2/3 left. {prompt}))")
    assert client.banner == banner
    while client.banner:
        client.press_roll()
    assert client.rolled == rolls


@pytest.mark.parametrize("modern", [True, False])
def test_a_click_adds_a_bracket_to_what_is_typed_and_the_referee_reads_it(modern):
    chat, client = Chat(rules="host-d20"), Client(None, for_host=False, owner="Max", modern=modern)
    play(chat, "Max: !fight Ann vs Orc, Old Troll | Max: !attack Orc", client)
    client.click("Old Troll")
    assert client.typing == "(Old Troll)"
    client.typing = "lunges "
    client.click("Old Troll")
    play(chat, f"/me Ann {client.typing} | Ann 15/20", client)
    assert (client.frames["Orc"].filled, client.frames["Old Troll"].filled < 1) == (1, True)


@pytest.mark.parametrize(
    ("sender", "is_followed"),
    [
        ("Ann-MoonGuard", True),
        ("Max-MoonGuard", True),
        ("Max", True),
        ("Aid-ArgentDawn", True),
        ("Bob-MoonGuard", False),
        ("Max-ArgentDawn", False),
        ("Aid-MoonGuard", False),
        ("Ann-ArgentDawn", False),
    ],
)
def test_frames_follow_only_oneself_the_leader_and_assistants(sender, is_followed):
    client = watcher("Ann")
    client.group, client.assistants, client.in_raid = ["Max", "Bob", "Aid-ArgentDawn"], ["Aid-ArgentDawn"], True
    client.post(DUEL, sender)
    assert (bool(client.frames), bool(client.banner)) == (is_followed, is_followed)


def test_a_stranger_is_mentioned_once_and_followed_from_being_accepted_until_forgotten():
    client = watcher("Ann")
    for _ in range(3):
        client.post(DUEL, "Bob-MoonGuard")
    assert (sum("/rollref accept Bob" in line for line in client.shown), client.frames) == (1, {})
    client.slash("accept bob")
    client = Client(None, for_host=False, saved=client.saved)
    client.post(DUEL, "Bob-MoonGuard")
    client.slash("forget Bob")
    client.post("((Ref: Bob takes 1, 1/3 left.))", "Bob-MoonGuard")
    assert client.frames["Bob"].health == "2/3"


def test_text_from_chat_stays_text():
    client = watcher("Ann")
    client.post("((Ref: HP: |TIcon:99|t%s%1 3/3 (|cffff0000x) vs [Bob 3/3. Ann: /roll 99999999999999999999 (|Hx|h)))")
    assert [(name, row.notes) for name, row in client.frames.items()] == [
        ("||TIcon:99||t%s%1", "||cffff0000x"),
        ("[Bob", ""),
    ]
    assert client.banner is None
    client.click("||TIcon:99||t%s%1")
    assert client.typing == "(TIcon:99t%s%1)"
    client.post("((Ref: Ann: /roll (|Hx|h)))")
    assert client.banner[0] == "||Hx||h"


def test_frames_keep_their_place_their_scale_and_being_hidden():
    client = watcher()
    client.post(DUEL)
    client.drag(300, 600)
    client.slash("scale 150")
    client.slash("hide")
    assert client.frames == {}
    client = Client(None, for_host=False, owner="Max", saved=client.saved)
    client.post(DUEL)
    assert client.frames == {}
    client.slash("show")
    assert (client.board.scale, client.board.x, client.board.y) == (1.5, 200, 400)


@pytest.mark.parametrize(("ending", "seconds"), [("((Ref: Ann wins!))", 25), ("((Ref: Max: no.))", 1900)])
def test_frames_go_when_the_fight_is_over_or_has_gone_quiet(ending, seconds):
    client = watcher()
    client.post(DUEL)
    client.post(ending)
    client.wait(10, frame=1)
    assert client.frames
    client.wait(seconds, frame=5)
    assert client.frames == {}


def test_one_s_own_match_stays_in_view_while_the_host_posts_another():
    client = watcher("Ann")
    client.post(DUEL)
    client.post("((Ref: HP: Cid 3/3 vs Dee 3/3. Cid, Dee: /roll))")
    client.post("((Ref: Cid takes 3, 0/3 left. Dee wins!))")
    client.wait(30, frame=1)
    assert (list(client.frames), client.banner) == (["Ann", "Bob"], ("Ann", "/roll 100"))


def test_in_lockdown_it_says_that_it_has_paused():
    client = watcher("Ann")
    client.post(DUEL)
    client.locked = True
    client.post("((Ref: Bob takes 1, 1/3 left.))")
    client.wait(2)
    assert (client.heading, client.banner, "paused" in client.shown[-1]) == ("rollref: paused", None, True)
    client.locked = False
    client.wait(2)
    assert client.heading == "rollref"


def test_a_player_s_addon_cannot_write_to_the_log_or_turn_it_on():
    client = watcher("Ann")
    for command in ("", "on", "prefix ?"):
        client.slash(command)
    client.post(DUEL)
    client.roll("Ann", 5)
    client.wait(15)
    assert (client.logging_calls, [line for line in client.shown if "#rollref" in line]) == ([], [])
    assert re.findall(rb"Send\w+|LoggingChat", b"".join(contents.files(for_host=False).values())) == []


def test_the_one_minute_check_goes_as_the_manual_says():
    client = Client(None, for_host=False)
    client.slash("test")
    assert {name: row[:5] for name, row in client.frames.items()} == {
        "Ann": ("7/10", 0.7, 0, "", ""),
        "Training dummy": ("4/12", 1 / 3, 1, "", "8"),
    }
    assert client.banner == ("Attack, Training dummy, dc 12", "/roll 20")
    client.press_roll()
    client.post("((Ref: Training dummy 0/12. Ann wins!))", "Ann-MoonGuard")
    assert client.frames["Training dummy"].is_dim
    client.wait(22, frame=1)
    assert (client.frames, client.banner) == ({}, None)


def test_those_who_are_given_together_get_frames_of_their_own_once_they_have_been_called():
    chat, client, names = Chat(rules="conquest"), watcher(), CROWD[:10]
    play(chat, f"{start(names, 'Orc')} | Max: !hazard", client)
    assert [name for name, row in client.frames.items() if row.must_roll] == names
    parts = play(chat, " | ".join(f"{name} {3 if name == 'Boa' else 15}/20" for name in names), client)
    assert ("Boa 8/10, others 10/10" in parts[-1], client.frames.keys() >= set(names)) == (True, True)
    check(client, chat.fight, parts)


@LANGUAGES
def test_the_invitation_mentions_the_addon_and_leaves_a_call_standing(language):
    chat, client = Chat("Max: hello", "deathroll", language=language), watcher("Ann")
    client.post(DUEL)
    for game in (chat.table.game, replace(chat.table.game, frames=False)):
        parts = invitation(chat.table.terms.selected, replace(game, limit=500))
        assert (chat.table.terms.words.sentences["addon_offer"] in parts[0]) == game.frames
        client.post(parts[0])
    assert client.banner == ("Ann", "/roll 100")


def test_someone_who_fights_under_another_name_is_called_by_that():
    chat, client = Chat("Ann: !iam Dr. Irvine"), watcher("Ann")
    client.slash("iam Dr. Irvine")
    play(chat, "Max: !fight Irvine vs Bob", client)
    assert (client.banner, client.frames["Dr. Irvine"].must_roll) == (("Dr. Irvine", "/roll 100"), True)
    client.press_roll()
    assert (client.banner, client.frames["Dr. Irvine"].must_roll) == (None, False)
