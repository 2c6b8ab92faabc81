import pytest

from companion.audit import forms
from tests.audit.browser import CHROMIUM, chromium
from tests.audit.evenings import DUEL, audit, write_log

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

MARKUP = "</samp><img src=x.png><script>document.title='run'</script>" + "w" * 300


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def report(tmp_path):
    second = ["Cid: !fight Cid vs Dee", "Cid 94", "Cid 95", "Dee 3/6", "Dee 41"]
    log = write_log(tmp_path / "chat.log", [*DUEL[:2], f"Ann: {MARKUP}", *DUEL[2:], *second, "Zed: Zed rolls 9 (1-9)"])
    forms.write(audit(log, chat=True), tmp_path / "report.html")
    return (tmp_path / "report.html").as_uri()


def visible(page, selector):
    return [text.strip() for text in page.locator(f"{selector}:visible").all_text_contents()]


def test_the_filters_work_and_the_page_asks_for_nothing(browser, report):
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))  # as when its own policy blocks a request
    page.on("pageerror", complaints.append)
    page.goto(report)
    assert visible(page, "h3") == ["1 Ann vs Bob", "2 Cid vs Dee"]
    page.get_by_label("Person").select_option(label="Bob")
    assert (visible(page, "h3"), visible(page, "tbody th")) == (["1 Ann vs Bob"], ["Bob"])
    assert (visible(page, "output"), visible(page, "#others .kind")) == (["Showing 1 of 2 fights"], [])
    page.get_by_label("Person").select_option(label="Everyone")
    page.get_by_label("Kind of finding").select_option(label="Second roll")
    page.locator("#fight-2").scroll_into_view_if_needed()
    assert (visible(page, "h3"), visible(page, ".finding .kind")) == (["2 Cid vs Dee"], ["Second roll"])
    assert (page.title(), page.locator("img").count()) == ("Fight audit", 0)
    assert (requests, complaints) == ([report], [])


def test_it_fits_a_phone_and_reads_without_scripts(browser, report):
    page = browser.new_page(viewport={"width": 320, "height": 4000}, java_script_enabled=False)
    page.goto(report)
    page.get_by_text("Chat during the fight").first.click()
    assert page.get_by_text(MARKUP).is_visible()
    assert page.evaluate("[...document.querySelectorAll('html, article')].every(e => e.scrollWidth <= e.clientWidth)")
    assert not page.locator("#filters").is_visible()
