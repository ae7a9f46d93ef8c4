"""The built book in headless Chromium, served on loopback with every other address blocked."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from conftest import ROOT

pytestmark = pytest.mark.browser

SITE = ROOT / "_build/html"
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PAGES = [TOC["root"], *(chapter["file"] for part in TOC["parts"] for chapter in part["chapters"])]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def tab(browser, site):
    page, problems = browser.new_page(), []
    page.route(lambda url: not url.startswith(site), lambda route: route.abort())
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.on("response", lambda response: response.status < 400 or problems.append(response.url))
    page.on("console", lambda message: message.type != "error" or problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    page.close()
    assert problems == []


def failing(tab, selector, condition):
    return tab.eval_on_selector_all(selector, f"all => all.filter(e => {condition}).map(e => e.outerHTML)")


@pytest.mark.parametrize("name", PAGES)
def test_page_is_whole_at_desktop_and_phone_widths(tab, site, name):
    tab.goto(f"{site}{name}.html")
    tab.wait_for_function(
        "[...document.querySelectorAll('.math')].every(e => e.querySelector('mjx-container'))"
    )
    assert failing(tab, "mjx-merror", "true") == []
    assert failing(tab, "article p, article td", r"/\$.*\\|\{\{|:::/.test(e.innerText)") == []
    assert failing(tab, "img", "!e.naturalWidth") == []
    assert failing(tab, "article img", "!e.closest('figure') || e.alt.split(' ').length < 5") == []
    for width in (1300, 375):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.wait_for_function("document.documentElement.scrollWidth <= window.innerWidth", timeout=5000)

    for link in set(tab.eval_on_selector_all("a[href]", "all => all.map(e => e.href)")):
        if link.startswith(site):
            parts = urlsplit(link)
            target = (SITE / unquote(parts.path[1:])).read_bytes()
            assert not parts.fragment or f'id="{unquote(parts.fragment)}"'.encode() in target, link


def test_on_a_phone_our_results_are_on_the_screen(tab, site):
    tab.set_viewport_size({"width": 375, "height": 800})
    tab.goto(f"{site}book/reproduces.html")
    assert tab.locator(".all-verdicts a").count() == tab.locator(".claim .verdict").count() > 20
    assert failing(tab, ".all-verdicts a, .claim p", "e.getBoundingClientRect().right > innerWidth") == []
    tab.locator(".all-verdicts a").last.click()
    assert tab.locator(".claim:target").count() == 1


def test_a_figure_opens_at_full_size_and_its_caption_is_its_own(tab, site):
    tab.goto(f"{site}notebooks/04_batch_curricula.html")
    assert failing(tab, "article img", "e.closest('a')?.href != e.src") == []
    captions = tab.locator("figcaption .caption-text").all_inner_texts()
    assert len(set(captions)) == len(captions) > 4


def test_in_dark_mode_the_sample_sheet_is_still_on_white_and_can_be_downloaded(tab, site):
    tab.goto(f"{site}notebooks/08_your_own_words.html")
    tab.evaluate("document.documentElement.dataset.theme = 'dark'")
    grounds = tab.eval_on_selector_all("iframe", "all => all.map(e => getComputedStyle(e).backgroundColor)")
    assert set(grounds) == {"rgb(255, 255, 255)"}
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download the whole sheet").click()
    assert "Fill in the blanks" in download.value.path().read_text(encoding="utf-8")


def test_the_sample_sheet_can_be_edited_and_saved(tab, site):
    tab.goto(f"{site}notebooks/08_your_own_words.html")
    sheet = tab.frame_locator("iframe[title='The sheet']")
    sheet.get_by_label("Title").fill("Week 3")
    before = sheet.locator(".study li[data-context]").count()
    sheet.locator(".study li[data-context]").first.get_by_text("Remove").click()
    assert sheet.locator(".study li[data-context]").count() == before - 1
    with tab.expect_download() as download:
        sheet.get_by_role("button", name="Save the sheet").click()
    assert "<h1>Week 3</h1>" in download.value.path().read_text(encoding="utf-8")


def test_every_result_table_can_be_downloaded_and_no_page_has_placeholders():
    offered = {path.name for path in SITE.glob("_downloads/*/*.csv")}
    assert offered == {path.name for path in (ROOT / "book/results").glob("*.csv")}
    sources = [path.read_text(encoding="utf-8") for path in SITE.glob("_sources/book/*.md")]
    assert len(sources) > 5 and not any("{{ " in text for text in sources)


def test_search_finds_nonce2vec(tab, site):
    tab.goto(f"{site}search.html?q=Nonce2Vec")
    assert tab.wait_for_selector("#search-results a[href*='05_nonce2vec']").inner_text()
    tab.wait_for_load_state("networkidle")
