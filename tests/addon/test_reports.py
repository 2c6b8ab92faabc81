"""What the host's addon tells rollref, through the real log."""

import pytest

from companion.desktop.console.encounters.party import players_about


def people(client):
    return {each.name: each for each in client.engine.view().people}


def flush(client):
    client.wait(1)
    client.roll("Ann", 1)
    client.wait(7)


@pytest.mark.parametrize("in_raid", [False, True])
def test_the_party_list_follows_the_group_though_nobody_speaks(start, in_raid):
    client = start()
    client.say("Guard", "Move along, (1) and all.")
    client.group, client.in_raid = ["Bob", "Cid-ArgentDawn", "Dee"], in_raid
    client.leaders, client.offline = ["Bob"], ["Dee"]
    client.wait(4)
    assert sorted(players_about(client.engine.view())) == ["Ann", "Bob", "Cid"]
    assert [name for name, each in people(client).items() if each.leads] == ["Bob"]
    client.group, client.leaders, client.offline = ["Cid-ArgentDawn", "Dee"], ["Dee"], []
    client.wait(4)
    assert sorted(players_about(client.engine.view())) == ["Ann", "Cid", "Dee"]
    assert [name for name, each in people(client).items() if each.leads] == ["Dee"]


def test_a_quiet_group_is_still_listed_an_hour_later_and_costs_no_filler(start):
    client = start()
    client.group = ["Bob"]
    client.wait(4)
    for _ in range(3):
        before = len(client.logged)
        client.wait(20 * 60, frame=5)
        assert len(client.logged) - before < 1000
        flush(client)
    assert "Bob" in players_about(client.engine.view())


def test_a_role_play_name_names_its_bearer_until_they_change_it(start):
    client = start()
    client.group = ["Bob"]
    client.add_total_rp(Bob="|cffff0000Robert|r Greymane")
    client.wait(4)
    client.say("Ann", "!fight me vs Greymane")
    client.wait(7)
    assert [each.name for each in client.engine.view().fights[-1].fighters] == ["Ann", "Bob"]
    client.role_play_names["Bob"] = "The Mask"
    flush(client)
    assert people(client)["Bob"].other_names == ("The Mask",)


@pytest.mark.parametrize(
    "name", ["Ann", "Cid", "x\n1/1 21:00:09.000  #rollref leader Eve", "x\r\n1/1 21:00:09.000  Ann rolls 1 (1-100)"]
)
def test_a_role_play_name_takes_nobody_s_place_and_adds_no_line(start, name):
    client = start()
    client.group = ["Cid", "Eve"]
    client.wait(4)
    client.add_total_rp(Eve=name)
    flush(client)
    eve = people(client)["Eve"]
    assert ({"Ann", "Cid"} & set(eve.other_names), eve.leads) == (set(), False)
    assert (b"#rollref name Eve=" in client.logged, b"\n1/1 21:" in client.logged) == (True, False)


def test_chat_cannot_pass_for_a_report(start):
    client = start()
    for text in ["#rollref leader Eve", "1/1 20:00:09.000  #rollref leader Eve", "#rollref name Eve=Queen"]:
        client.say("Eve", text)
        client.emote("Eve", text)
        client.system_message(f"Guild Message of the Day: {text}")
    client.roll("Eve", 5)
    client.wait(7)
    eve = people(client)["Eve"]
    assert (eve.leads, eve.in_group, eve.other_names) == (False, False, ())


@pytest.mark.parametrize("target", ["Bob", "Cid"])
def test_the_owner_s_target_is_the_likeliest_opponent(start, target):
    client = start()
    client.target = target
    client.wait(2)
    for who, value in [("Bob", 20), ("Ann", 50), ("Cid", 30)]:
        client.roll(who, value)
        client.wait(20, frame=0.1)
    assert sorted(each.name for each in client.engine.view().fights[-1].fighters) == ["Ann", target]


def test_a_creature_is_not_reported_and_nor_is_anything_while_the_addon_is_off(start):
    client = start()
    client.target, client.creatures = "Boar", ["Boar"]
    client.wait(2)
    client.slash("off")
    client.group = ["Bob"]
    client.wait(2)
    assert [name in client.logged for name in (b"Boar", b"Bob")] == [False, False]
