"""These tests use the campaign page as a host would, over a real journal."""

import csv
import json
from datetime import timedelta

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLabel, QPushButton

from companion.desktop import choosers
from companion.desktop.auditing import StoredFightsDialog
from companion.desktop.console.campaign.page import CampaignPage
from companion.referee.state.actions import BeginAdventure
from companion.store import encounters
from tests.chat import START, Script
from tests.program import run

DUEL = "Max: !fight hits {0} vs {1} | {0} 94 | {1} 41 | {0} 60 | {1} 20"
SHEET = "strength=20 reaction=10 stamina=20 aura=10"
EARNING = f"Zelda: !sheet {SHEET} | Yorick: !sheet {SHEET} | Max: !fight statdice Zelda vs Yorick"
BLOWS = " | ".join(["Zelda 20/20 | Yorick 2/10 | Yorick 1/20 | Zelda 5/10"] * 2) + " | Max: !end"


@pytest.fixture
def host(start, play, log):
    """Gives a daemon, and a function that plays a script so many days after the first evening."""
    daemon = start(me="Max")

    def evening(script, days=0):
        with log.open("ab") as file:
            file.write(Script(START + timedelta(days=days))(script).encode())
        play(daemon)

    return daemon, evening


def opened(daemon):
    daemon.console.show()
    daemon.console.show_page("Campaign")
    return daemon.console.page(CampaignPage)


def cells(rows):
    items = map(rows.topLevelItem, range(rows.topLevelItemCount()))
    return [[item.text(column) for column in range(rows.columnCount())] for item in items]


@pytest.fixture
def answer(until):
    def answer(page, words):
        """Presses a button of the open dialog, and returns what the dialog said."""
        until(lambda: any(dialog.isVisible() for dialog in page.findChildren(QDialog)))
        dialog = next(dialog for dialog in page.findChildren(QDialog) if dialog.isVisible())
        said = " ".join(label.text() for label in dialog.findChildren(QLabel))
        next(each for each in dialog.findChildren(QPushButton) if each.text() == words).click()
        page.link.session.submit(bool).result(timeout=20)
        return said

    return answer


def stored_bytes(home):
    return b"".join(file.read_bytes() for file in home.glob("journal.sqlite*")).lower()


def test_evenings_their_fights_and_the_standings_outlive_the_log(host, start, until, log):
    daemon, evening = host
    evening(f"{DUEL.format('Ann', 'Bob')} | +18000 | {DUEL.format('Ann', 'Cid')}")  # That is past midnight.
    evening(f"{DUEL.format('Bob', 'Ann')} | Max 7 | Dee 50", days=7)
    daemon.close()
    log.unlink()
    page = opened(start(log=str(log.with_name("another.txt"))))
    until(lambda: cells(page.evenings.fights))
    assert [(date[4:10], count) for date, count in cells(page.evenings.dates)] == [("21 Nov", "1"), ("14 Nov", "2")]
    assert [row[3] for row in cells(page.evenings.fights)] == ["Bob wins!"]
    page.evenings.dates.setCurrentItem(page.evenings.dates.topLevelItem(1))
    until(lambda: "Ann 94 vs Cid 41" in page.evenings.story.toPlainText())
    page.switches.button(2).click()
    until(lambda: cells(page.standings.rows))
    assert [row[1:6] for row in cells(page.standings.rows)] == [
        ["Ann", "3", "2", "1", "6"],
        ["Bob", "2", "1", "1", "3"],
        ["Cid", "1", "0", "1", "0"],
    ]


def test_an_undo_changes_the_standings_while_they_are_shown(host, until):
    daemon, evening = host
    evening(DUEL.format("Ann", "Bob"))
    page = opened(daemon)
    page.switches.button(2).click()
    until(lambda: cells(page.standings.rows))
    evening("+60 | Max: !undo | Ann 20 | Bob 95 | Ann 20 | Bob 95")
    until(lambda: cells(page.standings.rows)[:1] and cells(page.standings.rows)[0][1:4] == ["Bob", "1", "1"])


def test_a_deleted_evening_leaves_the_file_the_table_and_the_clipboard(host, until, answer, home, start):
    daemon, evening = host
    evening(DUEL.format("Ann", "Bob"))
    evening(DUEL.format("Zelda", "Yorick"), days=7)
    page = opened(daemon)
    until(lambda: cells(page.evenings.fights))
    assert b"zelda rolls 94" in stored_bytes(home) and "Zelda" in QGuiApplication.clipboard().text()
    list(page.evenings.deletions())[-1].run()
    assert "Nobody earned EXP" in answer(page, "Delete")
    until(lambda: len(cells(page.evenings.dates)) == len(daemon.link.snapshot.table.fights) == 1)
    assert b"zelda rolls" not in stored_bytes(home) and b"zelda wins" not in stored_bytes(home)
    assert "Zelda" not in QGuiApplication.clipboard().text()
    assert {roll.who for roll in daemon.link.snapshot.table.rolls} == {"Ann", "Bob"}
    daemon.close()
    assert [fight.winners for fight in start().link.snapshot.table.fights] == [("Ann",)]


@pytest.mark.parametrize(("choice", "is_kept"), [("Delete, and keep the EXP", True), ("Delete the EXP too", False)])
def test_deleting_an_evening_asks_what_becomes_of_its_exp(host, until, answer, choice, is_kept):
    daemon, evening = host
    evening(f"{EARNING} | {BLOWS}")
    evening(DUEL.format("Zelda", "Ann"), days=7)
    page = opened(daemon)
    page.switches.button(1).click()
    until(lambda: cells(page.characters.rows))
    earned = cells(page.characters.rows)[-1][2]
    assert earned.startswith("level 1, EXP ") and "EXP 0" not in earned
    page.switches.button(0).click()
    until(lambda: len(cells(page.evenings.dates)) == 2)
    page.evenings.dates.setCurrentItem(page.evenings.dates.topLevelItem(1))
    list(page.evenings.deletions())[-1].run()
    assert "Zelda earned" in answer(page, choice)
    page.switches.button(1).click()
    until(lambda: cells(page.characters.rows)[-1][3] == "fought 1, won 1, lost 0")
    assert cells(page.characters.rows)[-1][2] == (earned if is_kept else "")


def test_a_deleted_character_starts_the_next_fight_unhurt(host, until, answer):
    daemon, evening = host
    evening("Max: !adventure | Max: !fight Ann vs Bob | Ann 20 | Bob 60 | Ann 95 | Bob 30 | Ann 60 | Bob 30")
    page = opened(daemon)
    page.switches.button(1).click()
    until(lambda: cells(page.characters.rows))
    assert [row[:2] for row in cells(page.characters.rows)] == [["Ann", "2/3 HP"], ["Bob", "0/3 HP"]]
    page.characters.rows.choose("ann")
    page.characters.delete.click()
    answer(page, "Delete")
    until(lambda: len(cells(page.characters.rows)) == 1)
    evening("+600 | Max: !fight Ann vs Cid")
    assert [fighter.hp for fighter in daemon.link.snapshot.table.fights[-1].fighters] == [3, 3]


def test_wounds_go_with_the_host_to_next_weeks_log(host, start, play, log):
    daemon, evening = host
    evening("Max: Good evening.")
    daemon.link.session.do(BeginAdventure()).result(timeout=20)
    evening("+60 | Max: !fight Ann vs Bob | Ann 20 | Bob 60 | Ann 95 | Bob 30 | Ann 60 | Bob 30")
    daemon.close()
    log.with_name("next.txt").write_text(Script(START + timedelta(days=7))("Max: hello"), "utf-8")
    carried = start(log=str(log.with_name("next.txt"))).link.snapshot.table.carried
    assert [(each.name, each.condition.lost) for each in carried] == [("Ann", 1), ("Bob", 3)]


def test_cancelling_deletes_nothing_and_deleting_all_leaves_no_name(host, until, answer, home):
    daemon, evening = host
    evening(
        f"Max: !adventure | {EARNING} | {BLOWS} | Max: !bracket Zelda, Yorick, Ann | {DUEL.format('Yorick', 'Ann')}"
    )
    session = daemon.link.session
    session.submit(lambda _: encounters.save(session.journal, encounters.Party(id="1", name="The Wardens")))
    page = opened(daemon)
    page.delete_all.click()
    answer(page, "Cancel")
    assert b"zelda" in stored_bytes(home)
    page.delete_all.click()
    answer(page, "Delete everything")
    until(lambda: not cells(page.evenings.dates) and not daemon.link.snapshot.table.fights)
    assert b"zelda" not in stored_bytes(home) and b"the wardens" in stored_bytes(home)
    evening(DUEL.format("Cid", "Dee"), days=1)
    until(lambda: [row[3] for row in cells(page.evenings.fights)] == ["Cid wins!"])


def test_an_evening_is_audited_with_its_log_gone(host, until, log, tmp_path, monkeypatch):
    daemon, evening = host
    evening(DUEL.format("Ann", "Bob"))
    log.unlink()
    page = opened(daemon)
    until(lambda: cells(page.evenings.fights))
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", bool)
    page.evenings.audit.click()
    until(lambda: page.findChild(StoredFightsDialog))
    page.findChild(StoredFightsDialog).write(report := tmp_path / "report.md")
    until(lambda: report.exists() and "Ann 94 vs Bob 41" in report.read_text("utf-8"))


def test_an_evening_is_exported_for_a_spreadsheet_and_for_an_auditor(host, until, tmp_path, monkeypatch, log):
    daemon, evening = host
    evening(f"{DUEL.format('Ann', 'Bob')} | Max: !undo | Ann 20 | Bob 95 | Ann 20 | Bob 95")
    page = opened(daemon)
    until(lambda: cells(page.evenings.fights))
    monkeypatch.setattr(choosers, "to_save", lambda _, name, __: tmp_path / name)
    for offer in page.evenings.exports():
        offer.run()
    sheet, fights = (tmp_path / f"{page.evenings.evening}.{ending}" for ending in ("csv", "json"))
    until(lambda: sheet.exists() and fights.exists())
    rows = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert [(row["Character"], row["Won"]) for row in rows] == [("Ann", "0"), ("Bob", "1")]
    report = json.loads(run("audit", log, "--journal", fights, "--format", "json").stdout)
    assert report["fights"][0]["winners"] == ["Bob"]


def test_a_backup_from_the_page_brings_a_deleted_campaign_back(host, until, answer, tmp_path, monkeypatch):
    daemon, evening = host
    evening(DUEL.format("Ann", "Bob"))
    page, file = opened(daemon), tmp_path / "all.zip"
    monkeypatch.setattr(choosers, "to_save", lambda *_: file)
    monkeypatch.setattr(choosers, "to_open", lambda *_, **__: file)
    page.back_up.click()
    until(file.exists)
    page.delete_all.click()
    answer(page, "Delete everything")
    until(lambda: not cells(page.evenings.dates))
    page.restore.click()
    assert "undo" in answer(page, "Restore")
    until(lambda: [row[3] for row in cells(page.evenings.fights)] == ["Ann wins!"])
    evening(DUEL.format("Cid", "Dee"), days=1)
    until(lambda: len(cells(page.evenings.dates)) == 2)
