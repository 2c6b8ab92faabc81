"""Private chat is never stored, and what is deleted leaves every file of rollref's, and never comes back."""

import shutil
import zipfile

import pytest

from companion.engine import deleting, exporting
from companion.store import archive, backups, database, exports
from companion.store.journal import evening_of
from tests.engine.evenings import Evening
from tests.engine.test_session import following
from tests.program import PATIENCE, append

OFFICER = "=|Hchannel:o|h[Officer]|h {0}: {1}"
WHISPER = "={0} whispers: {1}"


def holders(home, words):
    def text(file):
        if file.suffix != ".zip":
            return file.read_bytes()
        with zipfile.ZipFile(file) as packed:
            return b"".join(map(packed.read, packed.namelist()))

    return {file.name for file in home.rglob("*") if file.is_file() and words in text(file)}


@pytest.mark.parametrize("rules", ["accuracy", "hits", "host-d20"])
@pytest.mark.parametrize(("form", "heard"), [(OFFICER, ()), (WHISPER, ()), (WHISPER, ("whisper",))])
def test_private_chat_reaches_no_file_and_no_list_of_rolls(tmp_path, home, rules, form, heard):
    evening = Evening(tmp_path / "chat.log", rules=rules, me="Max", also_heard=heard)("Max: !fight Ann vs Bob")
    for text in ("SECRET plan", "SECRET, we have (3/4) healers", "SECRET (!attack Bob)", "!nonsense SECRET"):
        evening(f"{form.format('Ann', text)} | Ann 64 | {form.format('Cid', text)} | Cid 5 | Bob 9")
    exports.write(home / "export.json", exporting.export_of(evening.live, evening.settings))
    assert ("SECRET" in repr(evening.live.engine.view().rolls), holders(home, b"SECRET")) == (False, set())
    evening.kill()


@pytest.mark.parametrize(("form", "heard", "hp"), [(OFFICER, (), 1), (WHISPER, (), 3), (WHISPER, ("whisper",), 1)])
def test_a_command_in_private_chat_counts_where_it_is_let_in(tmp_path, form, heard, hp):
    evening = Evening(tmp_path / "chat.log", roster='hosts = ["Max"]', also_heard=heard)
    assert (
        evening(f"Max: !fight Ann vs Bob | {form.format('Max', 'he cheats (!set Bob hp=1)')}").restart().hp["Bob"] == hp
    )
    evening.kill()


def duel(one, other):
    return [f"{one} says: !fight {one} vs {other}", *[f"{one} rolls 95 (1-100)", f"{other} rolls 4 (1-100)"] * 2]


@pytest.mark.parametrize("what", ["fight", "evening", "everything"])
def test_deleting_reaches_copied_chat_set_aside_journals_and_backups(tmp_path, home, what):
    with following(log := tmp_path / "chat.log") as (session, _):

        def do(job):
            return session.submit(job).result(PATIENCE)

        def fights():
            return do(lambda _: {fight.summary.winners[0]: fight for fight in session.journal.fights()})

        append(log, *duel("Ann", "Bob"))
        session.referee_copied(text := "\n".join(duel("Zelda", "Yorick"))).result(PATIENCE)
        do(lambda _: archive.write(tmp_path / "all.zip", session.journal))
        do(lambda _: session.restore(tmp_path / "all.zip"))
        whole = database.backups()[0].read_bytes()
        (home / "journal-damaged-20260101-000000.sqlite").write_bytes(whole[:-4096] + bytes(4096))
        assert len(holders(home, b"Zelda rolls")) >= 5
        record = fights()["Zelda"].record
        evening = evening_of(record.opening) if what == "evening" else ""
        do(
            deleting.delete_everything
            if what == "everything"
            else lambda _: deleting.delete_fights(session, [record.id], False, evening)
        )
        assert holders(home, b"Zelda rolls") == set()
        assert all(map(backups.is_good, database.backups()))
        assert what == "everything" or len(holders(home, b"Ann rolls")) >= 4
        session.referee_copied(text).result(PATIENCE)
        session.change(log=str(shutil.copy(log, tmp_path / "moved.log"))).result(PATIENCE)
        assert list(fights()) == ([] if what == "everything" else ["Ann"])
