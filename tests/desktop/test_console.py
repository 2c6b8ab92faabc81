"""The console's own widgets, clicked as a host would."""

import json
import tomllib

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QLabel, QPushButton, QTableWidgetItem

from companion.rulesets import RULESETS
from tests import autoplay
from tests.chat import body
from tests.program import append, run

FORM = "Name: Kit\nStrength: 20\nReaction: 15\nStamina: 15\nAura: 10\nSpecials: 1. Flame: aura, fire, 4 MP"


class Host:
    def __init__(self, qtbot, daemon, log):
        self.qtbot, self.session, self.console, self.log = qtbot, daemon.session, daemon.console, log
        self.page, self.panel = self.console.fights, self.console.fights.panel
        self.console.show()

    def chat(self, script):
        append(self.log, *map(body, script.split(" | ")))
        self.until(lambda: self.session.ask(lambda e: e.reader.line) == self.log.read_bytes().count(b"\n"))

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()))
        self.qtbot.wait(30)

    def click(self, text, within=None):
        buttons = (within or self.console).findChildren(QPushButton)
        (found,) = [b for b in buttons if b.text().replace("&", "").rstrip("…") == text and b.isVisible()]
        assert found.isEnabled()
        self.qtbot.mouseClick(found, Qt.MouseButton.LeftButton)
        self.until(lambda: self.session.ask(bool))

    def on(self, fighter, text, answer=None):
        self.panel.fighters.choose(fighter)
        self.click(text)
        if answer:
            self.panel.answer.setCurrentText(answer)
            self.click("OK")

    def turn_to(self, page):
        self.console.pages.setCurrentWidget(page)
        return page

    @property
    def fight(self):
        return self.session.fights[-1]

    @property
    def hp(self):
        return {fighter.name: fighter.hp for fighter in self.fight.fighters}


@pytest.fixture
def host(qtbot, start, log):
    def host(roster="", **settings):
        if roster:
            (log.parent / "roster.toml").write_text(roster, "utf-8")
            settings["roster"] = str(log.parent / "roster.toml")
        lines = ["Ann says: hi", "Bob says: hi", "Cid says: hi", "Spy whispers: hi"]
        return Host(qtbot, start(*lines, **{"me": "Max"} | settings), log)

    return host


def pasted():
    return QGuiApplication.clipboard().text()


def test_a_fight_is_started_from_recent_speakers_with_an_npc(host):
    host = host()
    host.click("New fight")
    dialog = host.page.starting
    assert [dialog.people.topLevelItem(n).text(0) for n in range(dialog.people.topLevelItemCount())] == [
        "Cid",
        "Bob",
        "Ann",
    ]
    host.click("Start")
    assert "two sides" in dialog.problem.text()
    dialog.people.choose("Ann", "Bob")
    host.click("Side 1")
    dialog.npc.setText("Troll")
    host.click("Work out the odds")
    host.qtbot.waitUntil(lambda: "Give or take" in dialog.odds.text(), timeout=30_000)
    host.click("Start")
    assert pasted().startswith("((Ref: Bob, Ann vs Troll.")
    assert host.page.next_roll.text() == "► Your next roll is for Troll against Bob: /roll"
    host.chat("Bob 80 | Max 20")
    assert host.hp["Troll"] == 2


def test_each_correction_has_a_button_and_reaches_an_audit_here_and_elsewhere(host, log, tmp_path, monkeypatch):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Ann 95 | Bob 20")
    host.click("Undo")
    assert host.hp == {"Ann": 3, "Bob": 3}
    host.chat("Ann 50")
    host.on("Ann", "Void roll")
    host.on("Ann", "Enter roll", "60")
    host.chat("Bob 30")
    host.on("Ann", "Set HP", "1")
    host.on("Ann", "Join", "Cid")
    host.on("Cid", "Skip")
    host.click("End")
    host.click("Resume")
    assert (host.hp, host.fight.over) == ({"Ann": 1, "Bob": 2, "Cid": 3}, False)
    host.on("Ann", "Set HP", "9")
    assert host.page.problem.text() == "✗ Hp must be from 0 to 3."
    here = json.loads(run("audit", log, "--rules", "hits", "--format", "json").stdout)
    assert [finding["kind"] for finding in here["findings"]] == ["override"] * 8
    assert {name: fighter["hp"] for name, fighter in here["fights"][0]["fighters"].items()} == host.hp
    host.console.export(tmp_path / "actions.json")
    monkeypatch.setenv("ROLLREF_HOME", str(tmp_path / "elsewhere"))
    elsewhere = run("audit", log, "--rules", "hits", "--format", "json", "--journal", tmp_path / "actions.json")
    assert json.loads(elsewhere.stdout)["findings"] == here["findings"]


def test_a_request_is_allowed_or_denied(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Cid: !join Ann")
    assert "Cid asks for !join Ann" in host.panel.request.text()
    host.click("Deny")
    host.chat("Dan: !join Bob")
    host.click("Allow")
    assert list(host.hp) == ["Ann", "Bob", "Dan"]


def test_an_opponent_is_swapped(host):
    host = host(me="Ann")
    host.chat("Bob 20 | Ann 80")
    append(host.log, "Cid rolls 95 (1-100)", time="20:00:30")
    host.until(lambda: host.session.look(lambda referee: referee.rivals()))
    host.click("Swap opponent")
    host.click("OK")
    assert {f.name: f.hp for fight in host.session.fights if not fight.board for f in fight.fighters} == {
        "Ann": 1,
        "Cid": 3,
    }


def test_the_stream_shows_each_log_line_and_copies_a_ruling(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | Ann 5/20 | Ann 95 | Bob 20 | Ann 30 | Bob 60")
    stream = host.page.stream
    assert [(told.line, told.kind, told.quote[20:]) for told in stream.told.rows[:2]] == [
        (6, "wrong-die", "Ann rolls 5 (1-20)"),
        (8, "ruling", "Bob rolls 20 (1-100)"),
    ]
    host.qtbot.mouseClick(
        stream.viewport(), Qt.MouseButton.LeftButton, pos=stream.visualRect(stream.told.index(1, 0)).center()
    )
    assert pasted().startswith("((Ref: Ann 95 vs Bob 20.")


def test_an_invitation_names_the_roll_command(host):
    host(rules="deathroll").click("Copy an invitation")
    assert "Whoever rolls 1 loses. To begin, type /roll 1000" in pasted()


def test_a_click_on_the_map_moves_and_aims(host):
    host = host(autoplay.roster("d20grid"))
    host.chat("Max: !fight d20grid Ann vs Bob map=canyon | Ann 15/20 | Bob 3/20")
    view = host.panel.map

    def click(spot):
        host.qtbot.mouseClick(view.squares, Qt.MouseButton.LeftButton, pos=view.squares.area(spot).center().toPoint())
        host.qtbot.wait(30)

    click((1, 1))  # a rock
    assert host.fight.fighters[0].effects[0] == "A1"
    click((0, 1))
    assert host.fight.ruling.startswith("Ann moves")
    view.doing.setCurrentText("Fire Y")
    assert len(view.squares.chart.choices["Fire Y"][0, 2].touches) == 5
    click((0, 2))
    host.chat("Ann 15/20 | Bob 2/20")
    assert host.hp["Bob"] == 41


def test_an_event_and_a_roll_board_are_run_from_the_console(host):
    host = host()
    host.page.more.menu().actions()[0].trigger()
    host.chat("Ann 15/20")
    host.panel.verb.setCurrentText("defend")
    host.click("Call it out")
    host.chat("Ann 1/20 | Bob 30/50 | Cid 10/50")
    assert host.session.fights[0].fighters[0].hp == 3
    host.page.list.choose(host.fight.number)
    host.panel.args.setText("lowest")
    host.click("Call it out")
    assert pasted() == "((Ref: Lowest of 2 on 1-50: Cid wins with 10! Then Bob 30.))"


def test_a_bracket_is_drawn_and_played(host):
    host = host(rules="deathroll")
    page = host.turn_to(host.console.bracket)
    page.names.setText("Ann, Bob, Cid")
    host.click("Draw the bracket")
    host.click("Start the next match")
    host.chat("Bob 1/10")
    assert [page.table.item(row, 1).text() for row in (1, 2)] == ["Ann", "Cid"]
    page.table.setCurrentCell(1, 1)
    host.click("Advance the chosen name")
    assert pasted() == "((Ref: Ann wins the bracket!))"


def test_a_sheet_is_checked_as_it_is_typed_and_saved_without_losing_a_comment(host, log):
    host = host("# Agreed on Friday\n[characters.Ann.hits]\nclass = 'mage'  # since May\n", rules="statdice")
    page = host.turn_to(host.console.sheets)
    QGuiApplication.clipboard().setText(FORM)
    host.click("Paste a sign-up form")
    assert (page.name.text(), page.verdict.tone) == ("Kit", "good")
    aura = page.form.fields["aura"].widget
    host.qtbot.keyClicks(aura, "x")
    assert "whole number" in page.verdict.text()
    aura.setText("12")
    assert "total 62" in page.verdict.text()
    aura.setText("10")
    host.click("Save")
    saved = (log.parent / "roster.toml").read_text()
    assert "# Agreed on Friday" in saved and "# since May" in saved
    assert tomllib.loads(saved)["characters"]["Kit"]["statdice"]["specials"]["Flame"]["mp"] == 4


@pytest.mark.parametrize("rules", list(autoplay.SHEETS))
def test_a_sheet_that_is_opened_and_saved_stays_the_same(host, rules):
    host = host(autoplay.roster(rules))
    page, before = host.turn_to(host.console.sheets), host.session.terms.roster
    for name in autoplay.NAMES:
        page.characters.choose(name)
        host.click("Save")
        assert page.verdict.tone == "good"
    assert host.session.terms.roster == before


def test_every_ruleset_has_forms(host):
    host = host()
    host.click("New fight")
    for name, rules in RULESETS.items():
        host.page.starting.rules.setCurrentText(name)
        host.console.sheets.rules.setCurrentText(name)
        assert set(host.page.starting.options.fields) == set(rules.OPTIONS.__struct_encode_fields__)
        assert set(host.console.sheets.form.fields) == set(rules.SHEET.__struct_encode_fields__)


def test_a_new_sheet_counts_from_the_next_fight(host):
    host = host("characters.Bob.hits.hits = 6")
    host.chat("Max: !fight Ann vs Bob | Ann 50 | Bob 20")
    page = host.turn_to(host.console.sheets)
    page.characters.choose("Bob")
    page.form.fields["hits"].widget.setText("9")
    host.click("Save")
    assert host.hp["Bob"] == 5
    host.chat("Max: !end | Max: !fight Ann vs Bob")
    assert host.hp["Bob"] == 9


def test_levelling_up_writes_in_what_was_earned(host):
    sheet = "{ strength = 20, reaction = 15, stamina = 15, aura = 10, exp = 49 }"
    host = host(f"characters.Ann.statdice = {sheet}\ncharacters.Bob.statdice = {sheet}", rules="statdice", me="")
    host.chat("Ann 20/20 | Bob 1/15")
    page = host.turn_to(host.console.sheets)
    page.characters.choose("Ann")
    host.click("Level up")
    assert page.verdict.text() == "► Stat points still to spend: 4."
    page.form.fields["strength"].widget.setText("24")
    host.click("Save")
    assert host.session.terms.roster.characters["Ann"].sheets["statdice"].level == 2
    assert host.fight.winners == ["Ann"]  # on the die that she had then


def test_another_roster_is_taken_in(host, tmp_path):
    host = host("characters.Ann.hits.class = 'mage'")
    (tmp_path / "theirs.toml").write_text("hosts = ['Eve']\ncharacters.Bob.hits.class = 'rogue'")
    host.turn_to(host.console.sheets).take_in(tmp_path / "theirs.toml")
    assert (list(host.session.terms.roster.characters), host.session.terms.roster.hosts) == (["Ann", "Bob"], [])


def test_settings_and_wording_count_at_once(host, home):
    host = host()
    settings = host.turn_to(host.console.settings)
    settings.numbers["text_size"].setValue(20)
    settings.keys["next_key"].setKeySequence(QKeySequence("Alt+F2"))
    settings.lines["prefix"].setText("ref")
    settings.lines["prefix"].editingFinished.emit()
    assert "one or two of" in settings.problem.text()
    saved = tomllib.loads((home / "settings.toml").read_text())
    assert (saved["text_size"], saved["next_key"], "prefix" in saved) == (20, "Alt+F2", False)
    wording = host.turn_to(host.console.wording)
    wording.search.setText("takes {hits}")
    wording.table.setItem(0, 1, QTableWidgetItem("{nam} reels."))
    assert "may use {health}, {hits}, {name}" in wording.problem.text()
    wording.table.setItem(0, 1, QTableWidgetItem("{name} reels."))
    host.until(lambda: host.session.ask(bool))
    host.chat("Max 50 | Bob 20")
    assert "Bob reels." in pasted()


def test_no_label_reads_markup_from_the_log(host):
    host = host()
    host.chat("Max: !fight A &amp; B vs Bob | Bob: !attack <b>x</b>")
    host.on("Bob", "Set HP")
    named = [label for label in host.console.findChildren(QLabel) if "Bob" in label.text()]
    assert named and {label.textFormat() for label in named} == {Qt.TextFormat.PlainText}


def test_an_export_brings_an_auditor_all_that_the_host_had(host, log, home, tmp_path, monkeypatch):
    (home / "rules").mkdir()
    (home / "rules/guild.toml").write_text("extends = 'hits'\nrules.critical = 50")
    host = host("[characters.Troll]\nplayer = 'Max'\nnpc = true\nhits.hits = 2", rules="guild")
    host.page.order("fight", "Ann vs Troll")
    host.chat("Ann 60 | Max 20 | Max: !check 12 | Cid 15/20")
    page = host.turn_to(host.console.sheets)
    page.characters.choose("Troll")
    page.form.fields["hits"].widget.setText("9")
    host.click("Save")
    host.console.export(tmp_path / "actions.json")
    monkeypatch.setenv("ROLLREF_HOME", str(tmp_path / "elsewhere"))
    report = json.loads(run("audit", log, "--format", "json", "--journal", tmp_path / "actions.json").stdout)
    assert [(fight["rules"], fight["winners"]) for fight in report["fights"]] == [("guild", ["Ann"]), ("check", [])]
    assert (report["warnings"], [finding["decisive"] for finding in report["findings"]]) == ([], [False])


def test_an_audit_says_when_the_consoles_actions_do_not_fit(host, log):
    host = host()
    host.chat("Max 60 | Bob 20")
    host.click("Undo")
    assert "1 console action did not fit" in run("audit", log).stderr


def test_an_npc_that_the_owner_plays_takes_over_none_of_their_duels(host):
    host = host()
    host.chat("Max 60 | Bob 20")
    page = host.turn_to(host.console.sheets)
    page.name.setText("Troll")
    page.player.setText("Max")
    host.click("Save")
    assert list(host.hp) == ["Max", "Bob"]


def test_a_sheet_that_was_not_saved_is_there_again(host):
    page = (host := host("characters.Ann.hits.hits = 6")).turn_to(host.console.sheets)
    page.name.setText("Troll")
    page.form.fields["hits"].widget.setText("9")
    page.characters.choose("Ann")
    assert (page.name.text(), page.form.stated()) == ("Ann", {"hits": "6"})
    host.click("New")
    assert (page.name.text(), page.form.stated()) == ("Troll", {"hits": "9"})


def test_the_console_keeps_up_with_new_fights_and_rulings(host):
    host = host()
    host.chat("Max: !fight Ann vs Bob | " + "Ann 50 | Bob 50 | " * 30 + "Max: !end")
    host.chat("Max: !as Orc | Max: !fight Cid vs Orc | Cid 50 | Max 50 | Cid 50")
    bar = host.page.stream.verticalScrollBar()
    assert host.panel.title.text().startswith("Cid vs Orc") and bar.value() == bar.maximum() > 0
