import re

from conftest import ROOT

from ctxinfo_lib.report import pages, verdicts
from ctxinfo_lib.workflow import book


def claim(name, verdict, **columns):
    """As the first release stored one, unless further columns are given."""
    about = {"notebook": "04_batch_curricula", "claim": name, "statement": "Low scores teach less."}
    about |= {"verdict": verdict, "rule": "Above zero", "papers": "Figure 9", "section": "s"}
    about |= {"substitute": "False", "mark": "?", "doubt": ""} | columns
    return [
        about | {"check": "pooled", "figure": "0.1", "decides": "True"},
        about | {"check": "a part", "figure": "0.2", "decides": "False"},
    ]


def test_a_card_shows_the_deciding_line_and_folds_the_rest():
    shown, folded = verdicts.card([claim("low", "inconclusive")]).split("<details>")
    assert "? pooled: 0.1" in shown and "a part" not in shown and "? a part: 0.2" in folded


def test_only_an_open_verdict_says_what_would_settle_it():
    cards = {name: verdicts.card([claim("low", name, settle="more words")]) for name in verdicts.VERDICTS}
    assert [name for name, card in cards.items() if "more words." in card] == [
        "holds in part",
        "inconclusive",
    ]


def test_a_second_measure_stands_beside_the_first_and_is_counted_apart():
    second = claim("low_by_word", "holds", second_measure="True", model_labelled="True")
    parts = pages.claim_parts({"low_by_word": second, "low": claim("low", "inconclusive")})
    assert parts["tally"].startswith("Of 1 claims of the paper, our verdict is *inconclusive* for 1. We also")
    assert parts["tally"].endswith("*holds* for 1.")

    assert parts["claims_3"].count("Low scores teach less.") == 1
    first, by_word = parts["claims_3"].split("Word by word")
    assert ">inconclusive<" in first and "model-labelled" not in first
    assert ">holds<" in by_word and "model-labelled" in by_word
    tiles = re.findall(r'href="#claim-(\w+)".*?>(.)<sup>(.*?)<', parts["all_verdicts"])
    assert tiles == [("low", "?", ""), ("low", "✓", "‡")] and 'id="claim-low"' in first


def test_every_published_claim_that_is_open_says_what_would_settle_it():
    published = [rows[0] for rows in pages.claims_of(book.chapters(ROOT)).values()]
    assert [
        row["claim"] for row in published if row["verdict"] == "inconclusive" and not row.get("settle")
    ] == []
