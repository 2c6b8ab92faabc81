"""What release 0.2.0 stored opens whole, and its fights go on.

That release wrote each file in `tests/store/release_0_2_0`. `fights.json` says what it had made of each fight.
"""

import json
import zipfile
from pathlib import Path

import pytest
from msgspec.json import encode

from companion.engine import exporting
from companion.engine.terms import terms_of
from companion.store import archive, encounters, evening_file, exports, recovery, settings
from tests.chat import Chat
from tests.engine.evenings import Evening

STORED = Path(__file__).parent.parent / "store/release_0_2_0"
FIGHTS = json.loads((STORED / "fights.json").read_text("utf-8"))


def told(journal):
    return {
        fight.record.id: {
            "title": fight.summary.title,
            "winners": list(fight.summary.winners),
            "hp": {fighter.name: fighter.hp for fighter in fight.summary.fighters},
            "moves": len(fight.record.moves),
            "findings": len(fight.record.findings),
            "rulings": [" ".join(ruling.sentences) for ruling in fight.summary.rulings],
        }
        for fight in journal.fights()
    }


@pytest.fixture
def evening(tmp_path, home):
    """This goes on, in a new log, a minute after that release stopped."""
    with zipfile.ZipFile(STORED / "backup.zip") as backup:
        backup.extractall(home)
    evening = Evening(tmp_path / "next.log", "+8000 | Zed: hello", roster=(home / "roster.toml").read_text(), me="Ida")
    yield evening
    evening.kill()


def test_its_journal_has_every_fight_with_exp_wounds_and_the_bracket(evening):
    view = evening.live.engine.view()
    assert (evening.journal.trouble, told(evening.journal), evening.earned()) == ("", FIGHTS, [1, 1, 15])
    assert evening.table.fights.keys() == FIGHTS.keys()  # Each of them could be replayed.
    moves = {type(move) for fight in evening.journal.fights() for move in fight.record.moves}
    assert len(moves) == 22  # That release had so many kinds.
    lost = {each.name: each.condition.lost for each in view.carried if not each.npc}
    assert lost == {"Cid": 1, "Gil": 2, "Hob": 2, "Ike": 0}
    assert evening("Col 30 | Dru 1/30").restart()("Max: !bracket next | Bea 20 | Col 1/20").rulings
    assert evening.live.engine.view().bracket.champion == "Bea"


@pytest.mark.parametrize(
    ("script", "ruling"),
    [
        ("Kit 50", "Ida 40 vs Kit 50. Ida takes 1, 2/3 left."),  # a loose roll
        ("Eve 14/20", "Eve 14: success. Troll -1, 5/6."),  # check
        ("Hob: (heal Lady Ash)", "Hob (heal) 15 vs ?. Gil recovers 2, now 10/10."),  # a held roll, and another name
        ("Gil 11/20", "Gil 11+2=13 vs ?. Ghoul 1 takes 2"),  # a status and a secret DC, under host-d20
        ("Max: !allow Ros", "Ros joins Oda."),  # a request
        ("Bo 11/20", "Abe 10+6=16 vs Bo 11+5=16. Tie: half. Bo -6, 24/30."),  # d20grid
        ("=Fen rolls 700 (0-999) | =Gus rolls 200 (0-999)", "Fen 700 vs Gus 200. Gus takes 1, 2/3 left."),
        ("Max: !resume Pam | Pam 71 | Quin 21", "Quin takes 1, 1/3 left."),  # a paused duel
        ("Mia: !set Ned hp=1", "Ned's hp: 3 to 1."),  # a made host
        ("Max: !fight Cid vs Irvine | Cid 30 | Val 60", "Cid 30 vs Irvine 60. Cid takes 1, 2/3 left."),  # a claim
    ],
)
def test_its_fights_go_on(evening, script, ruling):
    assert ruling in evening(script).rulings[-1]


def test_its_backup_is_restored_with_the_prepared_evening(home):
    journal = recovery.kept()
    archive.restore(STORED / "backup.zip", journal)
    prepared = encounters.load(journal)
    assert (told(journal), settings.load().me, settings.load().roster) == (FIGHTS, "Ida", str(home / "roster.toml"))
    assert (prepared.parties["p1"].away, prepared.progress.done) == (("Jo",), ("narration",))
    assert (prepared.scenes["s1"].twists[1].figures, (home / "rules/guild.toml").is_file()) == ("hp=8 dc=14", True)
    journal.close()


def test_its_fights_keep_their_hosts_and_all_else_that_it_knew_of_them(evening):
    stored = {each["id"]: each["standing"] for each in json.loads((STORED / "actions.json").read_bytes())["fights"]}
    for records in (exports.read(STORED / "actions.json").fights, [each.record for each in evening.journal.fights()]):
        for record in records:
            known = json.loads(encode(record.arrangement())) | json.loads(encode(record.situation))
            assert {name: known[name] for name in stored[record.id]} == stored[record.id]
    assert {"host", "title", "secret_dcs", "adventure", "paused"} <= {name for each in stored.values() for name in each}


def test_its_evening_file_opens():
    crypt, gate = evening_file.read(STORED / "evening.toml")
    assert (crypt.evening, crypt.notes, crypt.check.dc) == ("Hallow's End", "The key is under the urn.", 12)
    assert (crypt.foes[0].secret, crypt.twists[0].foes[0].name, gate.carries_over) == (True, "Rat", False)


def test_its_export_replays_to_the_same_results():
    export = exports.read(STORED / "actions.json")
    journal, problems = exporting.journal_of(export, terms_of(Chat().settings, export.terms))
    results = [{key: (each["winners"], each["hp"]) for key, each in some.items()} for some in (told(journal), FIGHTS)]
    assert (problems, results[0], len(export.brackets)) == ([], results[1], 1)
