import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from safetensors.numpy import save_file

from ctxinfo_lib import UserError, load_scorer
from ctxinfo_lib.data.natural import FALSEHOOD_ROLES
from ctxinfo_lib.data.rated import DEMO_FILE, rated_set
from ctxinfo_lib.scorers.controls import FastControlReader
from ctxinfo_lib.scorers.heads import Head, fit_head, into_unit_range
from ctxinfo_lib.scorers.lessons import Lessons
from ctxinfo_lib.text.lexical import density

DEMO = pd.read_csv(DEMO_FILE).head(30)
FAST = ["score", "level", "support", "problem"]
BEST = ["score", "level", "support", "guessability", "guesses", "clues", "problem"]
COLUMNS = {"best": BEST, "fast": FAST, "best-1": BEST, "fast-1": FAST}


def test_head_by_hand():
    head = Head(np.array([2.0]), np.array([4.0]), np.array([2.0, 1, -1]), np.array([0.5]))
    # (8 - 2) / 4 = 1.5 deviations, and 1.5 tanh(1) = 1.14239
    assert head(np.array([[8.0]]), np.array([[3.0, 1]])) == pytest.approx([2 * 1.14239 + 2 + 0.5], abs=1e-4)
    assert into_unit_range(np.array([0, 0.3, 1])) == pytest.approx([0.02384, 0.3, 0.97616], abs=1e-5)


def test_head_recovers_a_known_rule_and_ignores_a_constant():
    vectors = np.random.default_rng(0).normal(size=(400, 3)) * [1, 10, 0.1]
    head = fit_head(vectors @ [2, 0.3, -5] + 1, np.ones((400, 1)), vectors)
    assert head(np.array([[99.0]]), np.array([[1, 10, 0.1]])) == pytest.approx([5.5], abs=0.02)


def test_density_by_hand():
    assert density("Well, the dry twig ______, you know.") == pytest.approx((2 / 0.45 + 2) / (6 + 2))


def test_fast_reads_what_the_whole_encoder_computes(encoder):
    tokenizer, whole = (
        auto.from_pretrained(encoder) for auto in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    with torch.no_grad():
        hidden = whole(**tokenizer("The [MASK] kitten.", return_tensors="pt"), output_hidden_states=True)
    expected = torch.cat([hidden.hidden_states[1][0, 2], hidden.hidden_states[0][0].mean(0)])
    assert FastControlReader(encoder)(["The ______ kitten ."], [""])["vectors"][0] == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("kind", COLUMNS)
def test_scores_do_not_depend_on_the_batch_and_survive_saving(recipes, kind):
    loaded = load_scorer(recipes[kind].trained_file())
    together = recipes[kind].train().score(DEMO["context"], DEMO["word"])
    alone = pd.concat([loaded.score([row.context], row.word) for row in DEMO.itertuples()], ignore_index=True)
    assert list(together) == COLUMNS[kind] and together["score"].nunique() == len(DEMO)
    assert together["score"].between(0, 1).all()
    # A processor rounds differently for each shape of batch, and the networks magnify that.
    pd.testing.assert_frame_equal(together, alone, atol=1e-3)


@pytest.mark.parametrize("kind", ["best", "best-1"])
def test_support_never_sees_the_word_and_an_invented_word_is_a_blank(miniature_scorers, kind):
    frame = "The {} kitten stayed under the sofa."
    targets = ["timid", "blorptastique", None]
    known, invented, blank = (
        load_scorer(kind).score([frame.format(w or "__") for w in targets], targets).itertuples()
    )
    assert [known.support, invented.support] == pytest.approx([blank.support] * 2, abs=1e-5)
    assert (invented.score, invented.guessability) == pytest.approx((blank.score, blank.guessability))
    assert known.guessability != pytest.approx(blank.guessability)
    assert known.score != pytest.approx(blank.score)
    assert known.guesses == blank.guesses
    assert known.clues and set(known.clues) <= {"kitten", "stayed", "sofa"}


@pytest.mark.parametrize("kind", COLUMNS)
def test_rows_that_cannot_be_scored_keep_their_place(miniature_scorers, kind):
    contexts = pd.Series(
        ["A party.", None, "We went.", "go", "go " * 40_000, "No, never."], index=list("abcdef")
    )
    scores = load_scorer(kind).score(contexts, ["art", "go", "go", "go", "go", np.nan])
    assert scores["score"].notna().to_dict() == dict.fromkeys("abdef", False) | {"c": True}
    for problem, cause in zip(
        scores["problem"], ["'art'", "empty", "", "no word but", "limit", "no blank"], strict=True
    ):
        assert cause in problem and bool(cause) == bool(problem)
    assert list(load_scorer(kind).score([])) == COLUMNS[kind]


@pytest.mark.parametrize("kind", COLUMNS)
def test_typography_does_not_move_a_score(miniature_scorers, kind):
    contexts = ['It\'s a "timid" café cat.', "It’s a “timid”\ncafe\u0301\u00a0cat ."]
    plain, typeset = load_scorer(kind).score(contexts, "timid")["score"]
    assert plain == pytest.approx(typeset)


def test_wrong_arguments(miniature_scorers):
    with pytest.raises(UserError, match="list of strings"):
        load_scorer().score("One sentence.", "one")
    with pytest.raises(UserError, match="1 contexts and 2 words"):
        load_scorer().score(["One sentence."], ["one", "two"])
    with pytest.raises(UserError, match="Unknown scorer 'bset'"):
        load_scorer("bset")


@pytest.fixture
def changed(tmp_path):
    """The demo set, with other ratings for one word."""
    table = pd.read_csv(DEMO_FILE)
    table.loc[table["word"] == "thirsty", "rating"] = [3, 2, 1]
    table.to_csv(tmp_path / "changed.csv")
    return rated_set("own", tmp_path / "changed.csv")


def test_labels_of_held_out_words_reach_no_network(recipes, changed):
    pair = recipes["fast"], replace(recipes["fast"], lessons=Lessons(changed, parts=False))
    for without, same in ((["thirsty"], True), ([], False)):
        first, second = (recipe.ensemble(False, without).networks[0]["rating"] for recipe in pair)
        assert np.array_equal(first, second) == same


def test_a_control_that_skips_the_falsehoods_is_the_scorer_that_never_had_them(recipes):
    plain = replace(recipes["fast"], lessons=Lessons(rated_set("demo"), parts=False, max_words=8))
    taught = replace(plain, lessons=replace(plain.lessons, with_falsehoods=True))
    control = replace(taught, skipped_roles=FALSEHOOD_ROLES)
    first, second, third = (one.ensemble(False).networks[0]["rating"] for one in (plain, control, taught))
    assert np.array_equal(first, second) and not np.array_equal(first, third)


@pytest.mark.parametrize("kind", ["best", "best-1"])
def test_labels_of_held_out_words_reach_no_head(recipes, changed, kind):
    pair = recipes[kind], replace(recipes[kind], support_set=changed, guess_set=changed)
    for without, same in (({"thirsty"}, True), ((), False)):
        first, second = (recipe.train(without).heads for recipe in pair)
        for name in ("support", "guess", "agree"):
            assert np.allclose(first[name].weights, second[name].weights) == same


def test_other_files_are_refused(recipes, tmp_path):
    path = tmp_path / "scorer"
    path.write_bytes(recipes["fast"].trained_file().read_bytes()[:-9])
    with pytest.raises(UserError, match="damaged"):
        load_scorer(path)
    save_file({"a": np.zeros(1)}, path, {"ctxinfo": json.dumps({"format": 3})})
    with pytest.raises(UserError, match="format 3. Upgrade"):
        load_scorer(path)
