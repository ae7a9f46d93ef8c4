from xml.etree import ElementTree

from markdown_it import MarkdownIt

from ctxinfo_lib.report import prose


def test_numbers():
    assert prose.interval(0.12345, -1e-17, 1234.5) == "0.123 (0.000,\N{NO-BREAK SPACE}1,234.500)"
    assert prose.interval(-0.5, float("nan"), float("nan"), 1) == "−0.5"
    assert [prose.direction(*ends, "+", "-", "?") for ends in ((1, 2), (-2, -1), (-1, 1))] == ["+", "-", "?"]


def test_a_bound_shows_which_side_of_its_line_it_is_on():
    assert prose.interval(0.005, -0.00004, 0.01).split() == ["0.00500", "(−0.00004,", "0.01000)"]
    assert prose.interval(0.53, 0.51, 0.5504, lines=(0.45, 0.55)).split() == ["0.5300", "(0.5100,", "0.5504)"]


def test_table_cells_stay_text(monkeypatch):
    shown = []
    monkeypatch.setattr(prose, "display", lambda text, metadata: shown.append(text))
    prose.show_table([{"a": "<b>x</b> |\n*y*", "n": 1200, "gap": prose.interval(1, 0, 2, 0)}])
    html = MarkdownIt().enable("table").render(shown[0].data)
    assert "<td>&lt;b&gt;x&lt;/b&gt; | *y*</td>" in html and "<td>1,200</td>" in html
    assert "<td>1 (0,\N{NO-BREAK SPACE}2)</td>" in html


def test_a_shaded_sentence_keeps_its_text_and_puts_each_weight_over_its_word():
    page = ElementTree.fromstring(prose.shaded("Tom & ___ <ran>.", [-0.1, 0.4]))
    assert "".join(page.itertext()) == "Tom−10 & ___ <ran40>."
    assert [span.get("style")[-5:-1] for span in page.iter("span")] == ["0.00", "0.60"]
