from itertools import product

import pytest

from companion.audit.formats import page as page_format
from companion.audit.formats import saving
from tests.audit.browser import CHROMIUM, FIREFOX, ChromiumTab, chromium, firefox_tab
from tests.audit.evenings import DUEL, audit, write_log

MARKUP = "</samp><img src=x.png><script>document.title='run'</script>" + "w" * 300


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module", params=["Chromium", "Firefox"])
def tab(request, tmp_path_factory):
    if request.param == "Chromium":
        yield ChromiumTab(request.getfixturevalue("browser"))
    elif not FIREFOX:
        pytest.skip("needs Firefox on the PATH")
    else:
        with firefox_tab(tmp_path_factory.mktemp("profile")) as tab:
            yield tab


def page_of(folder, script, **options):
    saving.write(audit(write_log(folder / "chat.log", script), **options), folder / "report.html")
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    second = ["Cid: !fight Cid vs Dee", "Cid 94", "Cid 95", "Dee 3/6", "Dee 41"]
    script = [*DUEL[:2], f"Ann: {MARKUP}", *DUEL[2:], *second, "Zed: Zed rolls 9 (1-9)"]
    return page_of(tmp_path_factory.mktemp("report"), script, chat=True)


def test_the_filters_work_and_chat_stays_text(tab, report):
    tab.open(report)
    assert tab.visible("h3") == ["1 Ann vs Bob", "2 Cid vs Dee"]
    tab.choose("who", "Bob")
    assert (tab.visible("h3"), tab.visible("tbody th")) == (["1 Ann vs Bob"], ["Bob"])
    assert (tab.visible("#summary"), tab.visible(".findings")) == (["1 fight, 0 findings."], [])
    tab.choose("kind", "Second roll")
    assert tab.visible("h3") == []
    assert "Bob, Second roll. Nothing matches." in tab.visible("#filtered")[0]
    tab.choose("who", "Everyone")
    assert (tab.visible("h3"), tab.visible(".finding .kind")) == (["2 Cid vs Dee"], ["Second roll"])
    assert tab.value("all('#result-2 .assessment')[0].dataset.note") == " The filter hides 1 of another kind."
    assert tab.value("[document.title, document.images.length]") == ["Fight audit", 0]


def test_whoever_picks_their_name_sees_what_their_opponent_did(tab, report):
    tab.open(report)
    tab.choose("who", "Dee")
    assert tab.visible(".finding .kind") == ["Second roll", "Other die"]
    assert tab.visible("#summary") == ["1 fight, 2 findings."]


def test_an_opponents_odd_dice_are_shown_and_names_are_in_order(tab, tmp_path):
    script = ["Ann: !fight Ann vs Bob", *["Ann 100", "Bob 41"] * 2, *["Ann 100"] * 9]
    script += [f"{first}{vowel}x 7/{9 + place}" for place, (first, vowel) in enumerate(product("CDF", "aeio"))]
    tab.open(page_of(tmp_path, script, anonymize=True))
    assert tab.value("[...who.options].map(each => each.text)")[1:] == [f"Player {n}" for n in range(1, 15)]
    tab.choose("who", "Player 2")
    assert tab.visible("#verdict > .warning")[0].startswith("Player 1's dice.")


def test_a_board_has_a_link_and_is_found_by_its_second_roll_under_any_rules(tab, tmp_path):
    tab.open(page_of(tmp_path, "Ann 61 | Bob 28 | Cid 40 | Bob 99 | Dee 1/50 | Eve 2/50 | Fay 3/50"))
    tab.choose("kind", "Second roll")
    assert (len(tab.visible(".board")), tab.visible("#summary")) == (1, ["1 roll board, 0 findings."])
    assert "Second rolls, not counted: Bob 99." in tab.visible(".board")[0]
    tab.choose("kind", "Any or none")
    tab.click("#board-2 a")
    assert "Fay wins with 3" in tab.visible(":target")[0]


def test_filters_survive_back_and_reload_and_never_hide_a_linked_fight(tab, report):
    tab.open(report)
    tab.choose("who", "Dee")
    tab.click("#result-2 a")
    tab.until("document.activeElement.id === 'fight-2'")
    tab.reload()
    assert tab.visible("h3") == ["2 Cid vs Dee"]
    tab.value("history.back()")
    tab.until("document.activeElement.matches('#result-2 a')")
    assert tab.visible("h3") == ["2 Cid vs Dee"]
    tab.value("location.hash = 'fight-1'")
    tab.until("document.activeElement.id === 'fight-1'")
    tab.click("#fight-1 .back")
    tab.until("document.activeElement.matches('#result-1 a')")
    assert tab.visible("#filtered")[0].startswith("Showing only: Dee.")


def test_printing_unfolds_everything_and_folds_it_again(tab, report):
    tab.open(report)
    tab.value("addEventListener('beforeprint', () => window.shut = all('details:not([open])').length)")
    assert tab.printed().startswith(b"%PDF")
    assert tab.value("[window.shut, all('details:not([open])').length]") == [0, 2]


def test_it_fits_a_phone_and_breaks_no_name(tab, report, tmp_path):
    fits = "all('html, article, .stages').every(each => each.scrollWidth <= each.clientWidth)"
    tab.open(report, width=320, height=4000)
    tab.value("all('details').forEach(each => each.open = true)")
    assert tab.value(fits)
    names = [f"{first}{second}ngleberthumperdinck" for first in "BCDF" for second in "aeiou"]
    duel = [line.replace("Ann", names[0]).replace("Bob", names[1]) for line in ["Ann: !fight Ann vs Bob", *DUEL]]
    tab.open(page_of(tmp_path, [*duel, f"Max: !bracket {', '.join(names)}"]), width=320)
    assert (len(tab.visible(".bracket h4")), tab.value(fits)) == (5, True)
    assert tab.value("all('tbody th, .bracket span').every(each => each.offsetHeight < 45)")


def test_a_long_report_unpacks_and_lands_on_the_fight_that_is_linked_or_filtered(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(page_format, "MOST_UNPACKED", 10)
    page = page_of(tmp_path, [*["Ann: !fight Ann vs Bob", *DUEL] * 210, "Cid: !fight Cid vs Dee"])
    for number in (51, 100):
        tab.open(f"{page}#fight-{number}")
        tab.until(f"document.activeElement.id === 'fight-{number}'")
        tab.settle()
        assert 0 <= tab.value("document.activeElement.getBoundingClientRect().top") < 100
    assert tab.value("all('article').length") < 211
    tab.choose("who", "Dee")
    tab.until("byId('fight-211')")
    assert tab.visible("h3") == ["211 Cid vs Dee"]


# Only Chromium can be asked for the rest.


def test_the_page_asks_for_nothing_and_names_its_filter_in_print(browser, report):
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))  # Its own policy would complain of a request.
    page.on("pageerror", complaints.append)
    page.goto(report)
    page.get_by_label("Person").select_option(label="Bob")
    page.emulate_media(media="print")
    assert (page.get_by_text("Showing only: Bob.").is_visible(), page.locator("#filters").is_visible()) == (True, False)
    assert (requests, complaints) == ([report], [])


def test_it_reads_without_scripts(browser, report):
    page = browser.new_page(java_script_enabled=False)
    page.goto(report)
    page.get_by_text("Chat during the fight").first.click()
    assert page.get_by_text(MARKUP).is_visible()
    assert not page.locator("#filters").is_visible()
