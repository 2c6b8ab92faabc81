"""Releases 0.1.0 and 0.2.0 had `check` in Python. Each wrote one of the samples here, of the same three fights."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.engine import exporting
from companion.engine.terms import terms_of
from companion.store import database, exports
from tests.chat import Chat
from tests.engine.evenings import Evening

each_sample = pytest.mark.parametrize(
    "sample", [Path(__file__).parents[1] / f"store/version_{version}/check" for version in (2, 3)], ids=["0.1", "0.2"]
)
WON = {"Troll": "0/3", "Ann": "5/5", "Bob": "5/5"}
HOUSE_RULED = {"Cid": "5/7", "Dan": "3/7", "Ogre": "4/6"}
OPEN = {"Ann": "4/5", "Bob": "4/5", "Whelp": "0/2", "Orc": "has taken 1", "Zed": "5/5"}


def healths(journal):
    return [{fighter.name: fighter.health for fighter in fight.summary.fighters} for fight in journal.fights()]


@each_sample
def test_its_running_fights_go_on_with_the_same_hp_and_the_choice_that_was_made(sample, tmp_path):
    with closing(sqlite3.connect(database.path())) as connection:
        connection.executescript((sample / "journal.sql").read_text("utf-8"))
    evening = Evening(tmp_path / "next.log", "+100 | Yan: hello", "check", roster="")
    assert (evening.journal.trouble, healths(evening.journal)) == ("", [WON, HOUSE_RULED, OPEN])
    evening("Bob 1/20 | Max: !attack Orc | Ann 20/20 | Bob 11/20 | Dan 6/12")
    assert healths(evening.journal) == [WON, HOUSE_RULED | {"Ogre": "3/6"}, OPEN | {"Orc": "has taken 2"}]
    evening.kill()


@each_sample
def test_its_export_replays_to_the_same_results(sample):
    export = exports.read(sample / "actions.json")
    journal, problems = exporting.journal_of(export, terms_of(Chat().settings, export.terms))
    assert (problems, healths(journal)) == ([], [WON, HOUSE_RULED, OPEN])
    assert [fight.summary.winners for fight in journal.fights()] == [["Ann", "Bob"], [], []]
