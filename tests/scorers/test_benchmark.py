"""`evaluate`, on the two tests that need no download. With the data, also against the book's table."""

import re
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from scipy.stats import spearmanr

from ctxinfo_lib import UserError, evaluate, load_scorer
from ctxinfo_lib.cli import main
from ctxinfo_lib.data import benchmark, natural
from ctxinfo_lib.data.rated import rated_set
from ctxinfo_lib.report.benchmark import as_text
from ctxinfo_lib.scorers import predictions
from ctxinfo_lib.scorers.benchmark import TESTS, result
from ctxinfo_lib.scorers.predictions import STORED, TABLE, Entry, predictions_of
from ctxinfo_lib.text.words import lemma
from ctxinfo_lib.workflow import keys
from ctxinfo_lib.workflow.tables import stamp


@pytest.fixture
def offline(monkeypatch):
    """The built-in tests, on which none of ours may run."""
    built_in = {name: TESTS[name] for name in ("contrasts", "falsehoods")}
    monkeypatch.setattr("ctxinfo_lib.scorers.benchmark.TESTS", built_in)
    run = predictions.predict

    def only_the_users(entry, *more):
        assert entry.label not in STORED
        return run(entry, *more)

    monkeypatch.setattr(predictions, "predict", only_the_users)


def with_set(monkeypatch, **columns):
    monkeypatch.setattr(benchmark, "load", lambda name: pd.DataFrame(columns))


def test_pairs_by_hand_where_a_tie_counts_a_half(monkeypatch):
    with_set(monkeypatch, word=list("aabbccdd"), role=["defining", "not_defining"] * 4)
    own, best = np.array([2, 1, 5, 0, 3, 3, 0, 9]), np.array([1, 0] * 4)
    found = result("definitions", {"score": own}, {"score": best})
    assert (found["value"], found["difference"], found["n"]) == (0.625, -0.375, 4)
    assert found["difference_low"] == pytest.approx(found["value_low"] - 1)


def test_a_column_judges_its_own_output_and_differences_are_paired(monkeypatch):
    label, score, guess = np.random.default_rng(0).normal(size=(3, 60))
    with_set(monkeypatch, word=np.arange(60) // 2, label=label)
    found = result("verb_guesses", {"score": score, "guessability": guess}, {"score": 5 * guess})
    assert (found["output"], found["value"]) == ("guessability", pytest.approx(spearmanr(label, guess)[0]))
    assert found["value_high"] - found["value_low"] > 0.3
    assert (found["difference_low"], found["difference_high"]) == (0, 0)


def test_the_scale_of_a_score_does_not_matter(monkeypatch):
    label, score = np.random.default_rng(0).normal(size=(2, 60))
    with_set(monkeypatch, word=np.arange(60) // 4, label=label)
    assert result("school", {"score": score * 1e-12}, {"score": score})["difference"] == pytest.approx(0)


def test_stored_predictions_serve_only_their_own_weights_and_texts(monkeypatch):
    with_set(monkeypatch, word=["cat"], text=["A ______."])
    entry, labels = Entry.of("length_chars"), {"model": "length_chars", "contexts": "wcl"}
    condition = keys.condition(TABLE, labels, entry.settings_on("wcl"))
    stored = {condition.key: stamp(condition, predictions.as_rows({"score": np.array([0.5])}, "wcl"))}
    assert predictions_of(entry, "wcl", stored)["score"] == [0.5]
    retrained = Entry(entry.label, entry.load, {"weights": "other"})
    assert predictions_of(retrained, "wcl", stored)["score"] == [9]
    with_set(monkeypatch, word=["cat"], text=["The ______."])
    assert predictions_of(entry, "wcl", stored)["score"] == [11]


@pytest.mark.parametrize("kind", ["fast", "fast-1"])
def test_a_words_own_ratings_never_reach_its_support(recipes, monkeypatch, kind):
    table, found = rated_set("demo").load(), []
    is_changed = (table["lemma"] == table["lemma"][0]).to_numpy()
    for labels in (table["label"], table["label"].mask(is_changed, 5)):
        with_set(monkeypatch, **table.assign(label=labels))
        found.append(predictions.predict(Entry.of(recipes[kind].trained_file()), "single")["support"])
    assert np.array_equal(found[0][is_changed], found[1][is_changed])
    assert not np.allclose(*found)


def test_held_out_falsehoods_are_for_words_in_no_lesson():
    names = ["natural", "natural_more", "contrasts", "falsehoods"]
    taught = set(pd.concat(map(natural.ratings, names)).query("part == 'train'")["word"].map(lemma))
    table = natural.contrasts("falsehoods")
    held_out = set(table.query("part != 'train'")["lemma"])
    assert len(held_out) >= 100 and not held_out & taught
    assert not {"evaporate", "mammal"} & set(table["lemma"])
    assert set(table.groupby("word")["role"].agg(tuple)) == {natural.FALSEHOOD_ROLES}


def test_every_shipped_scorer_and_baseline_has_its_predictions_stored():
    for model in STORED:
        for contexts in ["passages", "school"] if model in ("best-1", "mpnet") else benchmark.SETS:
            labels, settings = {"model": model, "contexts": contexts}, Entry.of(model).settings_on(contexts)
            assert keys.condition(TABLE, labels, settings).key in predictions.published(), labels


def test_a_function_a_scorer_and_a_name_each_get_a_line(offline):
    def best(contexts, words):
        return map(len, contexts)

    found = evaluate(best, load_scorer("fast"), "fast").set_index(["model", "test"])
    assert list(found.index.unique("model"))[:3] == ["best (2)", "your fast", STORED[0]]
    pd.testing.assert_frame_equal(found.loc["best (2)"], found.loc["length_chars"])
    pd.testing.assert_frame_equal(found.loc["your fast"], found.loc["fast"])


def test_what_we_did_not_run_is_a_dash_until_it_is_named(monkeypatch):
    built_in = {name: TESTS[name] for name in ("contrasts", "falsehoods")}
    monkeypatch.setattr("ctxinfo_lib.scorers.benchmark.TESTS", built_in)
    stored = dict(predictions.published())
    labels = {"model": "length_chars", "contexts": "contrasts"}
    del stored[keys.condition(TABLE, labels, Entry.of("length_chars").settings_on("contrasts")).key]
    monkeypatch.setattr("ctxinfo_lib.scorers.benchmark.published", lambda: stored)
    assert re.search(r"^length_chars +- +0\.\d\d .+A dash was not run", as_text(evaluate()), re.M | re.S)
    assert len(evaluate("length_chars").query("model == 'length_chars'")) == 2


def test_one_reading_serves_with_the_word_and_without(recipes, monkeypatch):
    table = rated_set("demo").load()[:12]
    with_set(monkeypatch, **table)
    file = recipes["best"].trained_file()
    scorer, entry = load_scorer(file), Entry.of(file)
    for sees_word, words in ((True, list(table["word"])), (False, [""] * len(table))):
        found = predictions.predict(replace(entry, sees_word=sees_word), "white")
        alone = scorer.predict(list(table["text"]), words)
        for output in ("score", "guessability"):
            assert found[output] == pytest.approx(alone[output], abs=1e-4)


def test_the_manuals_command_prints_and_writes_the_table(offline, tmp_path, monkeypatch, capsys):
    page = (ROOT / "book/extending.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.+?)```", page, re.DOTALL)[1])
    command = shlex.split(re.search(r"^ctxinfo (evaluate .+)$", page, re.MULTILINE)[1])
    assert main([*command, "-o", "table.csv"]) == 0
    mine = pd.read_csv("table.csv").iloc[0]
    assert mine["model"] == "mine.py:rare_words"
    assert re.search(rf"mine.py:rare_words +{mine['value']:.2f} \(", capsys.readouterr().out)

    (tmp_path / "mine.py").rename("a&b.py")
    assert main(["evaluate", "a&b.py:rare_words", "-o", "table.html"]) == 0
    assert "a&amp;b.py:rare_words" in (tmp_path / "table.html").read_text(encoding="utf-8")


def test_bad_input_is_refused_before_any_download(capsys):
    assert main(["evaluate", "-o", "table.txt"]) == 1
    assert ".csv or .html" in capsys.readouterr().err
    with pytest.raises(UserError, match="Unknown scorer 'bets'"):
        evaluate("bets")


@pytest.mark.slow
def test_the_books_table_is_what_evaluate_gives(mirror):
    found = evaluate()
    printed = pd.read_csv(ROOT / "book/results/scorer_benchmark.csv")[list(found)]
    pd.testing.assert_frame_equal(found, printed, atol=1e-6)
