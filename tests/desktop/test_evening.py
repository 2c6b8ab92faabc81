"""Max hosts an evening for ten players who type no commands, and then the next week's, after the log is deleted."""

from contextlib import contextmanager
from datetime import timedelta

from tests.chat import START, Script
from tests.desktop.host import Host, clipboard

PARTY = ["Ann", "Bob", "Cid", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon"]
ROSTER = "characters.Eve.hits.class = 'healer'\ncharacters.Fay.hits.class = 'healer'"


@contextmanager
def costing(host, clicks, pastes=None):
    """What is done inside takes exactly this many clicks, and gives the host this many things to paste."""
    host.clicks, host.pastes[:] = 0, []
    yield
    assert host.clicks == clicks
    assert not host.message.startswith("✗")
    if pastes is not None:
        assert len([parts for parts in host.pastes if parts]) == pastes, host.pastes


def rolls(names, total):
    return " | ".join(f"{name} {total}" for name in names)


def wounds(host):
    return {each.name: each.max_hp - each.hp for each in host.fight.fighters if each.hp < each.max_hp and not each.npc}


def prepare(host):
    host.chat(" | ".join(f"{name}: Good evening!" for name in PARTY))
    host.prepare("The bridge", "host-d20", (1, "Troll", 22))
    host.prepare("The crypt", "host-d20", (4, "Ghoul", 2))
    host.prepare("The warden", "hits", (1, "Warden", 12))
    host.click("Tick everyone about")
    host.turn_to("Fight")


def the_bridge(host):
    with costing(host, clicks=2, pastes=1):
        host.click("Start", "The bridge")
    host.chat("Max: The troll swings its club. Roll to defend! DC 10")
    with costing(host, clicks=0, pastes=1):
        host.chat(f"{rolls(PARTY[:2], '4/20')} | {rolls(PARTY[2:], '15/20')}")
    assert "Ann 8/10, Bob 8/10" in clipboard()

    with costing(host, clicks=3, pastes=1):  # Two fighters are given a buff.
        host.select("Cid", "Dan")
        host.click("Status")
        host.answer("Blessed", 2)
    host.chat("Max: Roll to attack!")
    with costing(host, clicks=0, pastes=1):
        host.chat(f"/me Eve binds the wound (heal Bob) | Eve 15/20 | {rolls(['Cid', 'Dan'], '9/20')}")
        host.chat(rolls(["Ann", "Bob", "Fay", "Gus", "Hal", "Ivy", "Jon"], "12/20"))
    assert (host.hp["Troll"], wounds(host)) == (4, {"Ann": 2})

    with costing(host, clicks=2, pastes=1):
        host.click("End", "They flee")
    assert "Troll flees" in clipboard()


def the_crypt(host):
    with costing(host, clicks=2, pastes=1):
        host.click("Start", "The crypt")
    assert (wounds(host), host.fighter("Cid").statuses[0].name) == ({"Ann": 2}, "Blessed")
    host.chat("Max: Roll to attack!")
    host.chat("/me Ann charges {skull} | Ann 15/20 | /me Bob follows her at {skull} | Bob 15/20")
    assert host.hp["Ghoul 1"] == 0  # Ann's kill has left Bob with no target.
    with costing(host, clicks=2, pastes=1):
        host.on_roll("Bob", "Aim", "Ghoul 2")
    host.chat("/me Fay kneels and heals Ann. | Fay 14/20")
    with costing(host, clicks=1, pastes=1):
        host.on_roll("Fay", "Heal Ann?")
    assert (host.hp["Ghoul 2"], wounds(host)) == (0, {})

    with costing(host, clicks=2, pastes=1):  # Jon has dropped out.
        host.menu_of("Jon", "Bench them")
    host.chat("/me Kit bursts in. | Kit 3/20")
    with costing(host, clicks=2):
        host.on_roll("Kit", "Bring in", "With Ann")
    assert host.row("Kit").state == "counted"
    host.chat("/me Gus stabs (Ghoul 3) | Gus 10/20")
    with costing(host, clicks=2, pastes=1):
        host.on_roll("Gus", "Add", "+1")
    assert host.hp["Ghoul 3"] == 0
    host.chat(rolls(["Cid", "Dan", "Eve", "Hal", "Ivy"], "2/20"))

    host.chat("Max: Roll to defend! DC 10, damage 1 | Hal 2/20")
    with costing(host, clicks=1, pastes=1):
        host.on_roll("Hal", "Void")
    host.chat(f"Ivy 4/20 | {rolls([*PARTY[:8], 'Kit'], '15/20')}")
    host.chat("Max: Roll to attack! | Ann 3/20 | Bob 15/20")
    with costing(host, clicks=2, pastes=1):
        host.on_roll("Bob", "Action", "Heal", "Ann")
    assert not host.fight.over
    host.chat("Cid 20/20")
    assert not host.fight.over  # Ivy is hurt, and those who have yet to roll could heal her.
    host.chat(rolls([*PARTY[3:-1], "Kit"], "2/20"))
    assert (host.fight.over, wounds(host)) == (True, {"Ivy": 1})


def the_warden(host):
    here = [*PARTY[:-1], "Kit"]
    with costing(host, clicks=2, pastes=1):
        host.click("Start", "The warden")
    assert (list(host.hp), host.hp["Ivy"]) == ([*here, "Warden"], 2)
    with costing(host, clicks=2):
        host.menu_of("Warden", "One roll against everyone")
    with costing(host, clicks=0, pastes=1):
        host.chat(f"{rolls(['Ann', 'Bob'], 30)} | {rolls(['Cid', 'Dan'], 49)} | {rolls(here[4:], 60)} | Max 50")
    assert (host.hp["Warden"], wounds(host)) == (4, {"Ann": 1, "Bob": 1, "Ivy": 1})

    host.chat("/me Lea runs down the stairs. | Lea 70")
    with costing(host, clicks=2):
        host.on_roll("Lea", "Bring in", "With Ann")
    with costing(host, clicks=2, pastes=1):
        host.menu_of("Hal", "Bench them")
    host.chat("/me Eve calls on the light (heal Bob) | Ann 20 | Ann 80")
    with costing(host, clicks=1, pastes=1):
        host.on_roll("Ann", "Use instead")
    host.chat("Gus 45")
    with costing(host, clicks=2, pastes=1):
        host.on_roll("Gus", "Add", "+10")
    host.chat(f"Max 50 | {rolls(['Bob', 'Cid', 'Dan', 'Eve', 'Fay', 'Ivy', 'Kit'], 60)}")
    assert host.fight.over and "Lea" in host.fight.winners
    assert wounds(host) == {"Ann": 1, "Ivy": 1}


def test_an_evening_and_the_next_week(host, start, log, until):
    host = host(ROSTER)
    prepare(host)
    the_bridge(host)
    the_crypt(host)
    the_warden(host)
    host.console.close()
    host.daemon.close()

    log.unlink()
    log.touch()
    host = Host(start(), log, until, Script(START + timedelta(days=7)))
    host.chat("Max: Welcome back. | Jon: Sorry about last week!")
    people = host.turn_to("Scenes").party.people
    rows = {item.text(0): item for item in map(people.topLevelItem, range(people.topLevelItemCount()))}
    assert (rows["Ann"].text(1), rows["Cid"].text(1)) == ("2/3 HP", "3/3 HP, Blessed")
    host.tick(people, rows["Jon"])
    host.turn_to("Fight")
    with costing(host, clicks=2, pastes=1):
        host.click("Start", "The crypt")
    assert wounds(host) == {"Ann": 1, "Ivy": 1}
    assert {"Jon", "Kit", "Lea"} <= set(host.hp) and "Hal" not in host.hp and host.hp["Ghoul 1"] == 2
    host.click("End", "They yield")
    with costing(host, clicks=2, pastes=1):
        host.click("More", "Rest everyone")
    host.click("Start", "The warden")
    assert (wounds(host), host.fighter("Cid").statuses) == ({}, ())
