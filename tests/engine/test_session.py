"""A session takes work from any thread, and no mistake in a file or a ruleset stops it."""

from contextlib import contextmanager

import pytest

from companion.engine import session as sessions
from companion.engine.news import Remark, Snapshot
from companion.engine.session import Session
from companion.referee.output.notices import Ruling
from companion.referee.state.actions import Typed
from companion.rulesets.hits.bout import Hits
from companion.store import rulesets, settings
from companion.store.settings import Settings
from tests.chat import Chat
from tests.engine.evenings import Evening
from tests.program import PATIENCE, append, run, until, watching


@contextmanager
def following(log, **choices):
    append(log, "Cid says: hello")
    news = []
    session = Session(Settings(log=str(log), **choices), news.extend, for_desktop=True)
    session.start()
    try:
        until(lambda: any(isinstance(each, Snapshot) and each.ready for each in news))
        yield session, news
    finally:
        session.stop(PATIENCE)


def hp(news):
    fights = next(each for each in reversed(news) if isinstance(each, Snapshot)).table.fights
    return [fighter.hp for fighter in fights[-1].fighters] if fights else []


def test_an_action_is_done_or_refused_and_a_snapshot_follows(tmp_path):
    with following(tmp_path / "chat.log") as (session, news):
        assert session.do(Typed(text="undo")).result(PATIENCE)
        assert session.do(Typed(text="fight Ann vs Bob")).result(PATIENCE) == ""
        append(tmp_path / "chat.log", "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
        until(lambda: hp(news) == [3, 1])


def test_a_host_can_begin_while_the_log_of_a_known_game_is_still_empty(tmp_path):
    session = Session(Settings(log=str(tmp_path / "chat.log"), profile="wow"), lambda news: None)
    session.start()
    assert session.do(Typed(text="fight Ann vs Bob")).result(PATIENCE) == ""
    append(tmp_path / "chat.log", "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
    until(lambda: hp([session.submit(Session.snapshot).result(PATIENCE)]) == [3, 1])
    session.stop(PATIENCE)


def test_a_bad_choice_is_refused_and_a_good_one_is_saved(tmp_path):
    with following(tmp_path / "chat.log") as (session, _):
        assert "Did you mean hits" in session.change(rules="hitz").result(PATIENCE)
        assert session.change(rules="duel").result(PATIENCE) == ""
    assert settings.load() == Settings(rules="duel")


def test_a_roster_that_is_edited_counts_from_the_next_fight_and_a_broken_one_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(sessions, "CHECK_FILES_EVERY", 0.01)
    (roster := tmp_path / "roster.toml").write_text("characters.Bob.hits.hits = 2", encoding="utf-8")
    with following(tmp_path / "chat.log", roster=str(roster)) as (session, news):
        roster.write_text("characters.Bob.hits.hits = ?", encoding="utf-8")
        until(lambda: any(isinstance(each, Remark) and "roster.toml" in each.text for each in news))
        session.do(Typed(text="fight Ann vs Bob"))
        until(lambda: hp(news) == [3, 2])
        roster.write_text("characters.Dee.hits.hits = 12", encoding="utf-8")
        until(lambda: "Dee" in session.terms.roster.characters)
        session.do(Typed(text="fight Cid vs Dee"))
        until(lambda: hp(news) == [3, 12])


def test_copied_chat_is_refereed_once(tmp_path):
    with following(tmp_path / "chat.log") as (session, news):
        text = "Ann rolls 94 (1-100)\nBob rolls 41 (1-100)"
        assert session.referee_copied(text).result(PATIENCE) == "Read 2 new lines of copied chat."
        assert session.referee_copied(text).result(PATIENCE) == "Read 0 new lines of copied chat."
        assert sum(isinstance(each, Ruling) for each in news) == 1


def test_a_restart_goes_on_into_the_next_file_of_a_folder(tmp_path):
    (folder := tmp_path / "logs").mkdir()
    append(folder / "monday.txt", "Ann says: hi")
    with watching(folder, "--headless") as expect:
        append(folder / "monday.txt", "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)")
        expect("ruling")
    append(folder / "tuesday.txt", "Ann rolls 50 (1-100)", time="20:00:30")
    with watching(folder, "--headless") as expect:
        append(folder / "tuesday.txt", "Bob rolls 20 (1-100)", time="20:00:31")
        assert "Ann wins!" in expect("ruling")["text"]


def test_from_the_start_a_fight_is_told_as_it_was_ruled(tmp_path):
    evening = Evening(tmp_path / "chat.log")
    evening("Ann: !fight Ann vs Bob | Ann 50 | Bob 20").do("set Bob hp=1")
    evening("Ann 60 | Bob 20").kill().write("+200 | Ann 4/9 | Bob 1/4")
    with watching(evening.log, "--headless", "--from-start", "--rules", "deathroll") as expect:
        told = [expect("ruling") for _ in range(4)]
    assert [ruling["line"] for ruling in told] == [4, 4, 6, 8]
    assert "Ann wins!" in told[2]["text"]


@pytest.mark.parametrize("name", ["old.toml", "hits.toml", "!!.toml"])
def test_a_broken_or_badly_named_rules_file_stops_only_itself(tmp_path, name):
    rulesets.folder().mkdir()
    (rulesets.folder() / name).write_text('extends = "hits"\n[rules]\ncritcal = 85', encoding="utf-8")
    chat = Chat("Ann 50 | Bob 20", roster="characters.Bob.old.hits = 6" if name == "old.toml" else "")
    assert (chat.hp["Bob"], [name in problem for problem in chat.engine.terms.problems]) == (2, [True])


def test_asking_for_the_broken_rules_themselves_says_what_is_wrong(tmp_path):
    rulesets.folder().mkdir()
    (rulesets.folder() / "old.toml").write_text('extends = "hits"\n[rules]\ncritcal = 85', encoding="utf-8")
    done = run("watch", tmp_path / "chat.log", "--headless", "--rules", "old")
    assert (done.returncode, "Did you mean critical" in done.stderr) == (2, True)


def test_a_copy_that_windows_has_named_is_a_ruleset_like_any_other():
    rulesets.folder().mkdir()
    (rulesets.folder() / "Guild (1).TOML").write_text('extends = "hits"\nsheet.hits = 2', encoding="utf-8")
    assert Chat("Ann: !fight guild-1 Ann vs Bob").hp == {"Ann": 2, "Bob": 2}


def test_a_fault_in_a_ruleset_leaves_its_fight_as_it_was_and_is_reported(tmp_path, monkeypatch, caplog):
    def spoil(bout):
        if bout.fresh:
            bout.fighters[0].lost += 1
            raise ZeroDivisionError

    evening = Evening(tmp_path / "chat.log")("Ann: !fight Ann vs Bob | Ann 50")
    with monkeypatch.context() as patch:
        settle = Hits.settle
        patch.setattr(Hits, "settle", lambda bout: (settle(bout), spoil(bout)))
        evening.write("Bob 20")
        evening.live.read()
    assert (evening.hp, "the rules called hits" in caplog.text) == ({"Ann": 3, "Bob": 3}, True)
    caplog.clear()
    assert "The fight stands as it was" in evening.news[-1].text
    assert evening.restart()("Bob 30").hp == {"Ann": 3, "Bob": 2}
    evening.kill()
