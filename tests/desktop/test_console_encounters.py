"""A host prepares encounters, and keeps a party."""

import pytest

from companion.store import encounters
from companion.store.journal import Journal


def test_foes_are_numbered_and_each_has_a_marker_of_its_own(host):
    host = host("characters.Ghoul.host-d20 = { hp = 3, defence = 1 }")
    host.prepare("The crypt", "host-d20", (2, "Ghoul"), (1, "Warden", 9), (1, "ghoul", 5))
    host.click("Tick everyone about")
    host.click("Start")
    assert [(each.name, each.hp, each.marker) for each in host.fight.fighters if each.npc] == [
        ("Ghoul 1", 3, "skull"),
        ("Ghoul 2", 3, "cross"),
        ("Warden", 9, "square"),
        ("ghoul 3", 5, "moon"),
    ]


@pytest.mark.parametrize(
    ("rules", "foe", "figures", "said"),
    [
        ("hits", "Orc", "wings=2", "Orc: "),
        ("hits", "Orc", "hits=", "Orc: write its figures as in"),
        ("hits", "<Orc>", "", "<Orc>: "),
        ("statdice", "Orc", "", "HP is not a figure"),
    ],
)
def test_a_mistake_is_named_as_it_is_typed(host, rules, foe, figures, said):
    host = host()
    page = host.prepare("The pass", rules, (1, foe, 2))
    host.click("Tick everyone about")
    host.type(page.editor.foes.rows[0].figures, figures)
    assert page.verdict.text().startswith("✗") and said in page.verdict.text()
    host.turn_to("Fight")
    host.click("Start", "The pass")
    assert said in host.message and host.fight is None


def test_the_odds_of_an_encounter_are_worked_out(host, qtbot):
    host = host()
    page = host.prepare("The pass", "duel", (1, "Orc"))
    host.enter(page.party.typed, "ann")
    host.click("Odds")
    qtbot.waitUntil(lambda: "Give or take" in host.dialog.text.text(), timeout=60_000)
    assert "%  Ann\n" in host.dialog.text.text()


def test_a_change_between_fights_is_for_the_next_one(host):
    host = host()
    page = host.prepare("The pass", "hits", (1, "Orc", 1))
    host.enter(page.party.typed, "Ann")
    host.click("Start")
    host.chat("Ann 20 | Max 50 | Ann 60 | Max 50")
    host.command("set Ann hp=1")
    assert host.hp == {"Ann": 2, "Orc": 0}
    host.click("Start", "The pass")
    assert host.hp == {"Ann": 1, "Orc": 1}


def test_every_change_is_saved_and_a_deleted_encounter_is_gone(host):
    host = host()
    host.prepare("The pass", "hits", (1, "Orc", 2))
    host.prepare("The crypt", "check", (4, "Ghoul", 2))
    host.click("Copy")
    host.encounters.saved.choose(next(iter(encounters.load(journal := Journal.to_read())[0])))
    journal.close()
    host.click("Delete")
    host.click("Yes")
    saved = encounters.load(journal := Journal.to_read()).scenes
    journal.close()
    assert [(each.name, each.rules, each.foes[0].count) for each in saved.values()] == [
        ("The crypt", "check", 4),
        ("The crypt again", "check", 4),
    ]
