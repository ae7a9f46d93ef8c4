"""A teacher edits the sheet in headless Chromium, with no server and no network."""

import random
from html import escape
from io import BytesIO

import pytest
from pdfminer.high_level import extract_text
from pdfminer.layout import LAParams

from ctxinfo_lib.own_words.contexts import Context
from ctxinfo_lib.own_words.grammar.finding import Finder
from ctxinfo_lib.own_words.lesson import plan, runs
from ctxinfo_lib.own_words.picking import Pick
from ctxinfo_lib.own_words.sheet import sheet
from ctxinfo_lib.own_words.word_list import Entry

pytestmark = pytest.mark.browser

BLANK = "_" * 12
SHARED = "The frugal farmer survived the drought."
WORDS = {
    Entry("drought", "noun", "a long dry time"): [
        "No rain fell in the drought.",
        "Droughts bring thirst and dust.",
        SHARED,
        "We spoke of that drought again.",
    ],
    Entry("frugal"): ["My frugal aunt saves every coin.", SHARED, "A frugal meal is cheap."],
    Entry("give up"): ["Tired out, she gave up."],
}
MARKUP = "</template></script><img src=x onerror=alert(1)> &amp;"


@pytest.fixture
def file(tmp_path):
    """Each word's first context is studied, and its second is its item."""
    ranked = {}
    for entry, texts in WORDS.items():
        finder = Finder(entry)
        sources = ["diary.txt" if "spoke" in text else "farm.txt" for text in texts]
        ranked[finder] = [
            Pick(Context(text, finder.spans(text), source, f"line {line}"), {"clues": ["rain"]})
            for line, (text, source) in enumerate(zip(texts, sources, strict=True), start=1)
        ]
    (tmp_path / "sheet.html").write_text(sheet(plan(ranked, 1), ["A note."]), encoding="utf-8")
    return tmp_path / "sheet.html"


@pytest.fixture
def tab(browser, file):
    page, problems = browser.new_page(), []
    page.route(lambda url: url.startswith("http"), lambda route: route.abort())
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.on("console", lambda message: message.type != "error" or problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(file.as_uri())
    yield page
    page.close()
    assert problems == []


def press(tab, name):
    tab.get_by_role("button", name=name).click()


def reword(tab, button, text):
    press(tab, button)
    tab.locator("#wording").fill(text)
    press(tab, "Keep")


def shown(tab, selector):
    return tab.locator(selector).filter(visible=True).all_text_contents()


def exercise(tab):
    """Each item with its answer in the key."""
    return dict(zip(shown(tab, ".exercise li > span:first-child"), shown(tab, ".answers b"), strict=True))


def printed(tab):
    """The text of each page."""
    *pages, _ = extract_text(BytesIO(tab.pdf()), laparams=LAParams(boxes_flow=None)).split("\f")
    return [" ".join(page.split()) for page in pages]


def saved(tab, frame, folder):
    with tab.expect_download() as started:
        press(frame, "Save the sheet")
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


def test_it_prints_the_same_pages_with_the_script_or_without_and_no_control(browser, tab, file):
    study, meanings, blanks, key = printed(tab)
    assert (
        "I think it means" in study and "a long dry time" in meanings and BLANK in blanks and "A note" in key
    )
    assert not any(
        word in study + meanings + blanks + key for word in ("Swap", "Add", "Edit", "Save", "spoke")
    )
    plain = browser.new_page(java_script_enabled=False)
    plain.goto(file.as_uri())
    assert printed(plain) == [study, meanings, blanks, key]
    plain.close()


def test_the_pupils_pages_print_apart_from_the_key(tab):
    pages = printed(tab)
    tab.evaluate("window.calls = 0; window.print = () => window.calls++; null")
    for button, wanted in (("Print the pupils’ pages", pages[:3]), ("Print the key", pages[3:])):
        press(tab, button)
        assert printed(tab) == wanted
    assert tab.evaluate("calls") == 2 and printed(tab) == pages


def test_the_key_and_the_sources_follow_a_swap(tab):
    assert shown(tab, ".sources li") == ["farm.txt"]
    press(tab, "Swap the item for drought")
    assert tab.get_by_role("button", name=SHARED).is_disabled()  # it is the item for "frugal"
    press(tab, "We spoke")
    assert exercise(tab) == {
        f"We spoke of that {BLANK} again.": "drought",
        f"The {BLANK} farmer survived the drought.": "frugal",
    }
    assert "drought (source 2, line 4)" in shown(tab, ".answers li")
    assert shown(tab, ".sources li") == ["farm.txt", "diary.txt"]


def test_a_word_leaves_with_its_last_context_and_can_come_back(tab):
    press(tab, "Remove context 1 for drought")
    assert list(exercise(tab).values()) == ["frugal"] and shown(tab, ".bank li") == ["frugal", "give up"]
    press(tab, "Remove the item for frugal")
    pages = printed(tab)
    assert len(pages) == 3 and not any(word in "".join(pages) for word in ("drought", "dry time", "Answers"))
    press(tab, "Add a context for drought")
    press(tab, "No rain fell")
    press(tab, "Add “drought” to the exercise")
    press(tab, "bring thirst")
    assert exercise(tab) == {f"{BLANK} bring thirst and dust.": "Droughts"} and len(printed(tab)) == 4


def test_a_reworded_context_is_marked_and_blanked_again(tab):
    reword(tab, "Reword context 1 for drought", "Two droughts, and no rain!")
    assert shown(tab, "#w0 li b") == ["droughts"] and shown(tab, "#w0 li mark") == ["rain"]
    assert shown(tab, "#w0 li small") == ["(source 1, line 1, reworded)"]
    reword(tab, "Reword the item for drought", "Drought follows drought.")
    press(tab, "Add “give up”")
    reword(tab, "Write your own", "He gives the race up, but I never give up.")
    assert exercise(tab).items() >= {
        (f"{BLANK} follows {BLANK}.", "Drought … drought"),
        (f"He {BLANK} the race {BLANK}, but I never {BLANK}.", "gives … up … give up"),
    }


@pytest.mark.parametrize(
    ("button", "text", "cause"),
    [
        ("Reword context 1 for drought", "It was dry.", "must have “drought”"),
        ("Reword context 1 for drought", "A drought is a ___.", "Write the word itself"),
        ("Reword context 1 for drought", f"It was hot. {SHARED}", "the exercise item for “frugal”"),
        ("Reword the item for drought", "Sadly, no rain fell in the drought!", "on the study page"),
    ],
)
def test_an_edit_that_would_spoil_the_lesson_is_refused(tab, button, text, cause):
    before = shown(tab, "section")
    reword(tab, button, text)
    assert cause in tab.get_by_role("alert").text_content()
    press(tab, "Cancel")
    assert shown(tab, "section") == before


def test_no_item_is_printed_elsewhere_after_any_edit(tab):
    draw = random.Random(0)
    for _ in range(40):
        buttons = tab.locator(
            "section button", has_text=draw.choice(["Swap", "Swap", "Add", "Add", "Remove"])
        )
        if buttons.count():
            draw.choice(buttons.all()).dispatch_event("click")
        if tab.is_visible("#chooser"):
            choices = tab.locator("#choices button:enabled").all() or [tab.locator("#chooser .cancel")]
            draw.choice(choices).dispatch_event("click")
        items = [question.replace(BLANK, answer) for question, answer in exercise(tab).items()]
        everything = [*shown(tab, ".word li > span:first-child"), *items]
        assert all(everything.count(item) == 1 and item in str(list(WORDS.values())) for item in items)


def test_the_script_and_the_library_agree_on_what_repeats(tab):
    for text in ["Mr. Fox ran off, and he didn’t come back!", "Naïve café: 3 cups? No.", "Go on.", SHARED]:
        assert set(tab.evaluate("text => [...runs(text)]", text)) == runs(text)


def test_a_saved_sheet_keeps_its_edits_as_text_and_can_be_edited_again(tab, tmp_path):
    tab.get_by_label("Title").fill(f"Week 3 {MARKUP}")
    reword(tab, "Reword the item for drought", f"{MARKUP} A drought came.")
    reword(tab, "Edit the meaning of frugal", MARKUP)
    pages, copy = printed(tab), saved(tab, tab, tmp_path)
    assert '<meta name="generator" content="ctxinfo">' in copy.read_text(encoding="utf-8")[:200]
    tab.goto(copy.as_uri())
    assert printed(tab) == pages and tab.title() == f"Week 3 {MARKUP}" and not tab.locator("img").count()
    assert exercise(tab)[f"{MARKUP} A {BLANK} came."] == "drought" and MARKUP in shown(tab, ".definition")
    press(tab, "Swap the item for drought")
    press(tab, "bring thirst")
    assert "Droughts" in exercise(tab).values() and tab.locator("header").count() == 1


def test_the_keyboard_alone_will_do(tab):
    def focus():
        return tab.evaluate("document.activeElement.ariaLabel")

    for _ in range(6):  # the title, the bar's three buttons, and "Add a context" come first
        tab.keyboard.press("Tab")
    assert focus() == "Swap context 1 for drought"
    for key in ["Enter", "Escape", "Enter", "Enter"]:
        tab.keyboard.press(key)
    assert "We spoke" in shown(tab, "#w0 li")[0] and focus() == "Swap context 1 for drought"
    for key in ["Tab", "Enter", "Control+A", *"Drought.", "Enter"]:
        tab.keyboard.press(key)
    assert shown(tab, "#w0 li > span:first-child") == ["Drought."] and not shown(tab, "dialog")
    for key in ["Tab", "Tab", "Enter"]:
        tab.keyboard.press(key)
    assert not shown(tab, "#w0 li") and focus() == "Add a context for drought"


def test_it_fits_a_narrow_screen(tab):
    tab.set_viewport_size({"width": 320, "height": 600})
    press(tab, "Swap context 1 for drought")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    assert tab.evaluate("all('body *').filter(one => one.getBoundingClientRect().right > 320).length") == 0


def test_it_works_in_the_books_frame(tab, file, tmp_path):
    sandbox = "allow-scripts allow-downloads allow-modals"
    html = escape(file.read_text(encoding="utf-8"))
    book = tmp_path / "book.html"
    book.write_text(
        f'<iframe width="800" height="600" sandbox="{sandbox}" srcdoc="{html}">', encoding="utf-8-sig"
    )
    tab.goto(book.as_uri())
    frame = tab.frame_locator("iframe")
    reword(frame, "Reword the item for drought", "The drought is over.")
    tab.goto(saved(tab, frame, tmp_path).as_uri())
    assert f"The {BLANK} is over." in exercise(tab)
