import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QPushButton

from companion.desktop.console.rules.fields import section_kinds
from companion.desktop.console.rules.page import RulesPage
from companion.desktop.console.rules.pairs import PairRow
from companion.engine import study
from companion.rulesets.rules_file.system import Ending
from companion.store import own_rules, rulesets
from tests.chat import Chat
from tests.rulesets.rules_file.playing import system

RULES = """# Agreed in March.
[sheet]
hp = 3  # short fights

[turns]
order = "d20"

[action.attack]
roll = "d20"
against = "d20"
on.win = "deal 1"
"""
ATTACK = ("action", "attack")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def daemon(start):
    own_rules.save("ours", RULES)
    return start("Ann says: Hello.", rules="ours")


@pytest.fixture
def page(daemon):
    daemon.console.show()
    daemon.console.show_page("Rules")
    return daemon.console.page(RulesPage)


@pytest.fixture
def type_in(qtbot):
    def type_in(field, text, enter=False):
        field.selectAll()
        qtbot.keyClick(field, Qt.Key.Key_Delete)
        qtbot.keyClicks(field, text)
        if enter:
            qtbot.keyClick(field, Qt.Key.Key_Return)

    return type_in


def saved(name="ours"):
    return own_rules.path_of(name).read_text("utf-8")


def answer_name(qapp, name):
    dialog = next(each for each in qapp.topLevelWidgets() if isinstance(each, QInputDialog) and each.isVisible())
    dialog.setTextValue(name)
    dialog.accept()


def test_a_change_in_the_form_keeps_the_comments_and_counts_from_the_next_fight(daemon, page, type_in, until, play):
    play(daemon, "Ann says: !fight Ann vs Bob")
    type_in(page.form.inputs["sheet", "hp"], "12")
    until(page.save_button.isEnabled)
    page.save_button.click()
    assert saved() == RULES.replace("hp = 3", "hp = 12")
    until(lambda: "hp = 12" in daemon.link.snapshot.terms.selected.sources[0].text)
    play(daemon, "Cid says: !fight Cid vs Dee")
    assert [fight.fighters[0].hp for fight in daemon.link.snapshot.table.fights] == [3, 12]


def test_a_new_row_is_added_and_moved_up_and_the_chances_follow(page, type_in, until):
    name = page.form.inputs[*ATTACK, "on", ""]
    type_in(name, "roll = 20", enter=True)
    type_in(name.parent().value, "deal 2")
    name.parent().up.click()
    assert page.text == RULES.replace("on.win", 'on."roll = 20" = "deal 2"\non.win')
    until(lambda: page.chances.study and len(page.chances.study.chances[0].rows) == 3)
    assert page.chances.study.chances[0].rows[0] == (pytest.approx(0.05), "you roll a natural 20: deal 2")
    assert "A fight lasts" in page.chances.study.length[0]


def test_retyping_a_field_leaves_it_on_its_line(page, type_in):
    type_in(page.form.inputs[*ATTACK, "roll"], "d100")
    assert page.text == RULES.replace('roll = "d20"', 'roll = "d100"')


def test_a_mistake_shows_as_it_is_typed_and_cannot_be_saved(page, type_in, until):
    type_in(page.form.inputs[*ATTACK, "on", "win"], "dael 1")
    until(lambda: "Did you mean deal?" in page.message.text())
    page.save()
    page.show_line.click()
    assert page.editor.isVisible() and page.editor.textCursor().block().text() == 'on.win = "dael 1"'
    assert saved() == RULES and not page.save_button.isEnabled() and not page.trial.isEnabled()


def test_a_removed_line_comes_back_with_undo(page):
    next(pair for pair in page.form.findChildren(PairRow) if pair.name.text() == "win").remove.click()
    assert "on.win" not in page.text
    page.undo_button.click()
    assert page.text == RULES and page.form.inputs[*ATTACK, "on", "win"].text() == "deal 1"


def test_each_section_that_the_form_adds_has_no_mistake(page):
    for key in section_kinds().keys() - {"sheet", "turns", "phase", "event", "bands", "options"}:
        page.form.add_section(section_kinds()[key], key, f"My {key}")
        page.check()
        assert f"[{key}" in page.text and page.terms, page.message.text()


def test_unsaved_changes_outlast_the_page(daemon, page):
    page.editor.replace_text(RULES + "half a line")
    page.open("conquest")
    again = RulesPage(daemon.link)
    again.show()
    assert again.text.endswith("half a line\n") and "not saved" in again.picker.currentText() and saved() == RULES
    again.discard()
    assert again.text == RULES and own_rules.drafts() == {}


def test_changed_rules_from_the_shelf_are_saved_under_a_new_name(page, qapp, type_in):
    page.open("conquest")
    type_in(page.form.inputs["sheet", "hp"], "15")
    page.save()
    answer_name(qapp, "Ours")
    assert "is taken" in page.message.text() and saved() == RULES
    page.save()
    answer_name(qapp, "Iron Wolves")
    assert saved("iron-wolves") == rulesets.shelf()["conquest"].read_text("utf-8").replace("hp = 10", "hp = 15")
    assert page.name == "iron-wolves" and own_rules.drafts() == {}


def test_rules_from_the_questions_are_saved_tried_and_used(daemon, page, type_in, until):
    dialog = page.ask_questions()
    type_in(dialog.name, "Iron Wolves")
    dialog.hit.setValue(2)
    assert "If you roll higher, deal 2." in dialog.card.toPlainText()
    dialog.make.click()
    for roll in ("15", "3", "21"):
        type_in(page.trial.entry, roll, enter=True)
    assert "shows 1 to 20" in page.trial.hint.text()
    for roll in ("19", "4"):
        type_in(page.trial.entry, roll, enter=True)
    assert "Ann 19 vs Bob 4. Bob takes 2, 1/3 left." in page.trial.chat.toPlainText()
    page.use_button.click()
    until(lambda: page.use_button.text() == "In use")
    assert daemon.link.snapshot.terms.rules == "iron-wolves" and daemon.link.snapshot.table.fights == ()


def test_an_import_never_replaces_rules_of_the_same_name(page, tmp_path):
    page.editor.replace_text(RULES.replace("3", "7"))
    page.export_file(tmp_path / "ours.toml")
    page.import_file(tmp_path / "ours.toml")
    assert (saved(), saved("ours-2")) == (RULES, RULES.replace("3", "7"))


def test_an_import_with_a_mistake_is_opened_and_not_saved(page, tmp_path):
    (tmp_path / "theirs.toml").write_text("<b>not rules</b>")
    page.import_file(tmp_path / "theirs.toml")
    assert page.name == "theirs" and "Line 1" in page.message.text() and own_rules.names() == ["ours"]


def test_a_saved_change_that_the_roster_does_not_fit_is_not_said_to_count(daemon, page, until, home):
    (home / "roster.toml").write_text("[characters.Ann.ours]\nhp = 9")
    daemon.link.change(roster=str(home / "roster.toml"))
    until(lambda: daemon.link.snapshot.terms.roster.characters)
    page.editor.replace_text(RULES.replace("hp = 3", "wounds = 3"))
    page.save()
    until(lambda: "roster.toml" in page.message.text())
    assert "next fight" not in page.message.text()


def test_copy_the_rules(page, qapp):
    page.copy_button.click()
    assert qapp.clipboard().text().startswith("Rules: ours\nYou start with 3 HP.\n")


def test_a_change_by_another_program_is_shown(page, until):
    own_rules.save("ours", RULES.replace("hp = 3", "hp = 44"))
    until(lambda: page.form.inputs["sheet", "hp"].text() == "44")


def test_deleted_rules_can_be_brought_back_and_those_in_use_stay(daemon, page, until):
    page.delete()
    assert "in use" in page.message.text()
    daemon.link.change(rules="hits")
    until(lambda: daemon.link.snapshot.terms.rules == "hits")
    page.delete()
    assert own_rules.names() == [] and (rulesets.folder() / "deleted/ours.toml").read_text("utf-8") == RULES
    until(lambda: page.picker.findData("ours") < 0)


def test_every_ruleset_opens_with_no_mistake_and_fits_a_small_screen(page):
    for name in rulesets.Rulesets():
        page.open(name)
        page.trial.play.click()
        assert page.terms and not page.save_button.isEnabled(), f"{name}: {page.message.text()}"
        assert page.minimumSizeHint().width() <= 900 and page.minimumSizeHint().height() <= 385


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)


def test_the_tutorials_steps_give_its_file_and_its_card(page, qapp, type_in, until):
    def add(place, name, value):
        field = page.form.inputs[*place, ""]
        type_in(field, name, enter=True)
        type_in(field.parent().value, value)
        return field.parent()

    dialog = page.ask_questions()
    type_in(dialog.name, "wolves")
    dialog.hp.setValue(5)
    dialog.critical.setValue(2)
    dialog.make.click()
    add(["sheet"], "might", "0")
    add(["sheet"], "guard", "0")
    type_in(page.form.inputs[*ATTACK, "roll"], "d20 + might")
    type_in(page.form.inputs[*ATTACK, "against"], "d20 + target.guard")
    next(each for each in page.form.findChildren(QPushButton) if each.text().startswith("Add a section")).click()
    menu = qapp.activePopupWidget()
    menu.hide()
    next(each for each in menu.actions() if each.text() == "Status…").trigger()
    answer_name(qapp, "shaken")
    until(lambda: ("status", "shaken", "lasts") in page.form.inputs)
    type_in(page.form.inputs["status", "shaken", "lasts"], "next roll")
    add(["status", "shaken", "adds"], "bonus", "-3")
    add([*ATTACK, "on"], "roll = 1", "gain shaken").up.click()
    healers, whole = blocks("own-rules.md", "toml")
    page.editor.appendPlainText(healers)
    page.save()
    page.copy_card()
    assert saved("wolves") == whole
    assert [qapp.clipboard().text() + "\n"] == blocks("own-rules.md", "text")


@pytest.mark.parametrize(("name", "rules"), [("own-rules.md", "wolves"), ("shelf.md", "conquest")])
def test_the_manuals_fights_give_the_rulings_shown(name, rules):
    own_rules.save("wolves", blocks("own-rules.md", "toml")[-1])
    (fight,), chat, played = blocks(name, f"chat {rules}"), Chat(rules=rules), []
    for line in fight.splitlines():
        if not line.startswith("((Ref:"):
            played += [line, *chat(f"={line}").pastes]
            chat.post()
    assert played == fight.splitlines()


def test_long_rules_are_copied_a_message_at_a_time(page, qapp):
    page.editor.setPlainText(system("iron-circle-cre"))
    parts = []
    while not parts or "again" in page.message.text():
        page.copy_card()
        parts.append(qapp.clipboard().text())
    assert len(parts) > 2 and max(map(len, parts)) <= 2000
    assert "\n".join(parts).splitlines()[1:] == study.card(page.terms)


def test_typing_a_name_and_enter_makes_new_rules(page):
    dialog = page.ask_questions()
    QTest.keyClicks(dialog.name, "wolves")
    QTest.keyClick(dialog.name, Qt.Key.Key_Return)
    assert "wolves" in own_rules.names()


def test_the_box_that_has_the_mistake_is_marked(page):
    boxes = {
        RULES.replace("deal 1", "dael 1"): (*ATTACK, "on", "win"),
        RULES + "Cost = { hp = 1, mana = 2 }": (*ATTACK, "Cost", "mana"),
        RULES + '[action.удар]\nroll = "d20 +"': ("action", "удар", "roll"),
        RULES + '[wording]\ndown = "{name} falls."\ntakes = "{nmae}"': ("wording", "takes"),
        'extends = "hits"\n[sheet]\nhits = "many"': ("sheet", "hits"),
    }
    for rules, box in boxes.items():
        page._begin("wrong", rules)
        page.show_box.click()
        assert [place for place, each in page.form.inputs.items() if each.property("tone")] == [box]
    page.open("ours")
    assert not page.show_box.isVisible() and not any(each.property("tone") for each in page.form.inputs.values())


def test_the_form_has_every_key_of_an_ending():
    assert set(section_kinds()["ending"].fields) == set(Ending.__struct_fields__)


def test_the_about_line_stays_true_until_the_user_writes_their_own(page, type_in):
    questions = page.ask_questions()
    questions.kind.setCurrentText("Only the attacker")
    questions.deals_roll.setChecked(True)
    questions.make.click()
    assert 'do = "deal total"' in page.text
    type_in(page.form.inputs[*ATTACK, "roll"], "d100")
    page.check()
    assert page.form.inputs["about",].text() == "Take turns. To attack, roll d100." == study.card(page.terms)[0]
    type_in(page.form.inputs["about",], "Ours.")
    type_in(page.form.inputs[*ATTACK, "roll"], "d6")
    page.check()
    assert study.card(page.terms)[0] == "Ours."


def test_changed_rules_from_the_shelf_do_not_keep_its_about_line(page):
    page.open("crits-and-counters")
    assert "on a d20" in page.text
    page.editor.replace_text(page.text.replace('roll = "d20"', 'roll = "d12"'))
    page.check()
    assert study.card(page.terms)[0] == "Take turns. To attack, roll d12, and the target rolls d20."
    page.undo_button.click()
    assert page.text == own_rules.text_of(page.link.snapshot.terms.rulesets["crits-and-counters"])
