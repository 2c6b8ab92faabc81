import pytest
from PySide6.QtWidgets import QLabel, QPushButton

from companion.desktop import texts
from companion.desktop.sharing.recap import recap
from companion.referee.output.summary import StoredFight, summary_of
from companion.store import languages, settings
from tests.chat import Chat
from tests.program import append


@pytest.fixture(autouse=True)
def in_english_afterwards():
    yield
    texts.show_in(languages.load(languages.ENGLISH))


def test_the_first_run_offers_the_games_language_and_changes_nothing_unasked(start, until, log):
    daemon = start("Jörg sagt: Hallo", "Jörg würfelt. Ergebnis: 57 (1-100)", "Ann sagt: he says: he rolls badly")
    daemon.welcome()
    window = daemon.first_run
    until(lambda: window.language.offer.isVisible())
    assert window.language.offer.text() == "Deutsch, wie mein Spiel"
    assert settings.load().language == "en"
    window.me.setCurrentText("Jörg")
    window.language.offer.click()
    until(lambda: window.windowTitle() == "Willkommen bei rollref")
    assert (settings.load().language, window.me.currentText()) == ("de", "Jörg")
    assert window.games.currentText().startswith("World of Warcraft") and not window.language.offer.isVisible()
    until(lambda: "Beenden" in [offer.label for offer in daemon.menu.offers()])
    append(log, "Jörg würfelt. Ergebnis: 12 (1-100)")
    until(lambda: "Es klappt: Jörg hat 12 gewürfelt" in window.verdict.text())


@pytest.mark.parametrize("code", languages.codes())
def test_the_first_run_window_cuts_off_no_word(start, until, qapp, code):
    daemon = start("Ann says: hi", language=code)
    daemon.welcome()
    window = daemon.first_run
    until(lambda: window.games.currentText())
    qapp.processEvents()
    assert window.minimumSizeHint().width() <= 800
    for each in (*window.findChildren(QLabel), *window.findChildren(QPushButton)):
        if each.isVisible() and isinstance(each, QLabel) and each.wordWrap():
            assert each.heightForWidth(each.width()) <= each.height(), each.text()
        elif each.isVisible():
            assert each.sizeHint().width() <= each.width(), each.text()


def test_the_recap_is_in_the_tables_language(qapp):
    chat = Chat("Аня: !бой Аня против Боб | " + " | ".join(["Аня 60 | Боб 41"] * 3), language="ru")
    texts.show_in(languages.load("ru"))
    stored = [StoredFight(chat.fight.record, summary_of(chat.fight))]
    assert (
        recap("2026-11-14", stored, [], {}) == "## 14 ноября 2026, суббота\n\nПобеда за 3 раунда: Аня. Поражение: Боб."
    )
