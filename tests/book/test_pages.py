"""The built book in headless Chromium, served on loopback with every other address blocked."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
import yaml
from conftest import ROOT
from PIL import Image, ImageStat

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
    tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    # A plot has 160 pixels to the inch, and type of 11 points.
    assert failing(tab, "figure.plot img", "e.width / e.naturalWidth * 160 / 72 * 11 < 10") == []
    assert failing(tab, "div.math", "e.scrollWidth > e.clientWidth + 1") == []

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
    captions = tab.locator("figcaption .caption-text").all_text_contents()
    assert len(set(captions)) == len(captions) > 4


def test_the_game_gives_a_sentence_at_a_time_with_the_scorers_own_figures(tab, site):
    rows = pd.read_csv(ROOT / "book/results/game.csv")
    assert rows["score"].is_monotonic_increasing
    word, game = rows["word"][0], tab.locator("#game")

    def guess(text):
        game.get_by_label("Your guess").fill(text)
        tab.keyboard.press("Enter")

    tab.goto(f"{site}book/index.html")
    for row in rows.itertuples():
        shown = game.inner_text()
        assert row.context in shown and shown.count("___") == row.Index + 1
        assert shown.count("Score") == row.Index and word not in shown
        guess("<b>no</b>")
        assert f"{row.score:.2f}. Clues: {row.clues.replace(' ', ', ')}" in game.inner_text()
    assert "Not “<b>no</b>”" in game.inner_text() and f"The word is {word}" in game.inner_text()

    tab.reload()
    guess("")
    guess(f" {word.upper()} ")
    assert "Right, at sentence 2" in game.inner_text() and game.inner_text().count("Score") == 3
    assert game.get_by_role("button").is_hidden()


def test_a_chapter_opens_with_its_answer_and_a_link_opens_a_folded_table(tab, site):
    tab.set_viewport_size({"width": 375, "height": 800})
    tab.goto(f"{site}notebooks/09_speed.html")
    assert tab.locator("article :is(figure, table, h2)").first.evaluate("e => e.tagName") == "FIGURE"
    table = tab.locator("#growth-with-the-input table")
    assert table.is_hidden()
    tab.goto(f"{site}notebooks/09_speed.html#growth-with-the-input")
    table.wait_for(timeout=5000)
    assert tab.locator("#memory table").is_hidden()

    name, last = table.locator("td").first, table.locator("td").last
    before = name.bounding_box()["x"], last.bounding_box()["x"]
    last.scroll_into_view_if_needed()
    assert (
        name.bounding_box()["x"] == pytest.approx(before[0], abs=2) and last.bounding_box()["x"] < before[1]
    )


def test_on_a_dark_system_figures_are_dark_and_the_sample_sheet_is_on_white(tab, site):
    tab.emulate_media(color_scheme="dark")
    tab.goto(f"{site}notebooks/08_your_own_words.html")
    figure = Image.open(BytesIO(tab.locator("figure img").first.screenshot()))
    assert ImageStat.Stat(figure.convert("L")).median[0] < 50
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
