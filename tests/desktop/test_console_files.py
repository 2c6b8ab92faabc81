"""A host keeps sheets, settings and wording from the console."""

import tomllib

import pytest
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QTableWidgetItem

from tests import autoplay
from tests.desktop.host import clipboard

FORM = "Name: Kit\nStrength: 20\nReaction: 15\nStamina: 15\nAura: 10\nSpecials: 1. Flame: aura, fire, 4 MP"


def sheet_of(host, name):
    page = host.turn_to("Sheets")
    page.characters.choose(name)
    host.settle()
    return page


def test_a_sheet_is_checked_as_it_is_typed_and_saved_without_losing_a_comment(host, log):
    host = host("# Agreed on Friday\n[characters.Ann.hits]\nclass = 'mage'  # since May\n", rules="statdice")
    page = host.turn_to("Sheets")
    QGuiApplication.clipboard().setText(FORM)
    host.click("Paste a sign-up form")
    assert (page.name.text(), page.verdict.tone) == ("Kit", "good")
    aura = page.form.fields["aura"].widget
    host.type(aura, "1x")
    assert "whole number" in page.verdict.text()
    host.type(aura, "12")
    assert "total 62" in page.verdict.text()
    host.type(aura, "10")
    host.click("Save")
    saved = (log.parent / "roster.toml").read_text("utf-8")
    assert "# Agreed on Friday" in saved and "# since May" in saved
    assert tomllib.loads(saved)["characters"]["Kit"]["statdice"]["specials"]["Flame"]["mp"] == 4
    assert page.characters.chosen() == ["Kit"]
    host.click("New")
    assert page.name.text() == ""


@pytest.mark.parametrize("rules", list(autoplay.SHEETS))
def test_a_sheet_that_is_opened_and_saved_stays_the_same(host, rules):
    host = host(autoplay.roster(rules))
    before = host.link.snapshot.terms.roster
    for name in autoplay.NAMES:
        page = sheet_of(host, name)
        host.click("Save")
        assert page.verdict.tone == "good"
    assert host.link.snapshot.terms.roster == before


def test_every_ruleset_has_a_form_for_its_sheet_and_its_options(host):
    host = host()
    for title in ("Sheets", "Scenes"):
        page = host.turn_to(title)
        for name, ruleset in host.link.snapshot.terms.rulesets.items():
            if title == "Sheets":
                host.pick(page.rules, name)
                assert set(page.form.fields) == set(ruleset.rules.SHEET.__struct_encode_fields__)
            else:
                host.pick(page.editor.rules, name)
                assert set(page.editor.options.fields) == set(ruleset.rules.OPTIONS.__struct_encode_fields__)


def test_a_new_sheet_counts_from_the_next_fight(host):
    host = host("characters.Bob.hits.hits = 6")
    host.chat("Max: !fight Ann vs Bob | Ann 50 | Bob 20")
    host.type(sheet_of(host, "Bob").form.fields["hits"].widget, 9)
    host.click("Save")
    host.turn_to("Fight")
    assert host.hp["Bob"] == 5
    host.chat("Max: !end | Max: !fight Ann vs Bob")
    assert host.hp["Bob"] == 9


def test_a_sheet_that_was_typed_for_an_npc_of_an_event_is_shown(host):
    host = host()
    for command in ("!check", "!attack Wyrm", "!sheet Wyrm hp=20"):
        host.command(command)
    page = sheet_of(host, "Wyrm")
    host.pick(page.rules, "check")
    assert (page.name.text(), page.form.stated()) == ("Wyrm", {"hp": "20"})


def test_levelling_up_writes_in_what_was_earned(host):
    sheet = "{ strength = 20, reaction = 15, stamina = 15, aura = 10, exp = 49 }"
    host = host(f"characters.Ann.statdice = {sheet}\ncharacters.Bob.statdice = {sheet}", rules="statdice")
    host.chat("Max: !fight Ann vs Bob | Ann 20/20 | Bob 1/15")
    page = sheet_of(host, "Ann")
    host.click("Level up")
    assert page.verdict.text() == "► Stat points still to spend: 4."
    host.type(page.form.fields["strength"].widget, 24)
    host.click("Save")
    assert host.link.snapshot.terms.roster.characters["Ann"].sheets["statdice"].level == 2


def test_another_roster_is_taken_in_and_a_character_is_removed(host, tmp_path):
    host = host("characters.Ann.hits.class = 'mage'")
    (tmp_path / "theirs.toml").write_text("hosts = ['Eve']\ncharacters.Bob.hits.class = 'rogue'")
    page = sheet_of(host, "Ann")
    page.take_in(tmp_path / "theirs.toml")
    host.until(lambda: "Imported" in page.verdict.text())
    host.click("Remove")
    host.click("No")
    assert list(host.link.snapshot.terms.roster.characters) == ["Ann", "Bob"]
    host.click("Remove")
    host.click("Yes")
    assert (list(host.link.snapshot.terms.roster.characters), host.link.snapshot.terms.roster.hosts) == (["Bob"], [])


def test_a_sheet_that_was_not_saved_is_there_again(host):
    host = host("characters.Ann.hits.hits = 6")
    page = host.turn_to("Sheets")
    host.type(page.name, "Troll")
    host.type(page.form.fields["hits"].widget, 9)
    sheet_of(host, "Ann")
    assert (page.name.text(), page.form.stated()) == ("Ann", {"hits": "6"})
    host.click("New")
    assert (page.name.text(), page.form.stated()) == ("Troll", {"hits": "9"})


def test_settings_and_wording_count_at_once(host, home):
    host = host()
    settings = host.turn_to("Settings")
    settings.numbers["text_size"].setValue(20)
    settings.keys["next_key"].setKeySequence(QKeySequence("Alt+F2"))
    host.enter(settings.lines["prefix"], "ref")
    assert "one or two of" in host.message
    saved = tomllib.loads((home / "settings.toml").read_text("utf-8"))
    assert (saved["text_size"], saved["next_key"], "prefix" in saved) == (20, "Alt+F2", False)
    wording = host.turn_to("Wording")
    host.type(wording.search, "takes {hits}")
    wording.table.setItem(0, 1, QTableWidgetItem("{nam} reels."))
    host.settle()
    assert "may use {health}, {hits}, {name}" in host.message
    wording.table.setItem(0, 1, QTableWidgetItem("{name} reels."))
    host.settle()
    host.chat("Max: !fight Ann vs Bob | Ann 50 | Bob 20")
    assert "Bob reels." in clipboard()
