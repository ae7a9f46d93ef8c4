"""Checks on the public files, against figures that their makers published."""

import csv

import numpy as np
import pandas as pd
import pytest

from ctxinfo_lib.data import benchmark, natural, nonce_sets
from ctxinfo_lib.data.clues import marked_contexts, relation_sentence
from ctxinfo_lib.data.download import fetch_one
from ctxinfo_lib.data.rated import rated_set
from ctxinfo_lib.data.similarity import subsets, word_pairs
from ctxinfo_lib.evaluation.metrics import rmse, split, split_half
from ctxinfo_lib.models.predictors import fit
from ctxinfo_lib.text.words import BLANK

pytestmark = pytest.mark.usefixtures("mirror")


@pytest.mark.parametrize(
    ("name", "size"), [("single", 1783), ("stories", 765), ("passages", 200), ("peelle", 3085)]
)
def test_every_row_is_masked(name, size):
    assert rated_set(name).load()["text"].str.contains(BLANK).sum() == size


@pytest.mark.parametrize(
    ("task", "size", "top"),
    [("simlex", 999, 10), ("simverb", 3500, 10), ("wordsim", 352, 10), ("men", 3000, 50), ("mturk", 771, 5)],
)
def test_word_pairs(task, size, top):
    assert word_pairs(task, False)["similarity"].between(0, top).sum() == size


def test_split_half_is_the_papers():
    assert split_half(rated_set("single").load()["votes"], np.random.default_rng(0)) == pytest.approx(
        0.843, abs=0.02
    )


@pytest.mark.parametrize(("model", "papers"), [("length_words", 0.180), ("bow", 0.193)])
def test_baselines_are_the_papers(model, papers, setup):
    rated = rated_set("single")
    table = rated.load()
    folds = [split(table, 10, fold) for fold in range(10)]
    errors = [
        rmse(table["label"][test], fit(model, rated, setup, train)(table, test)) for train, test in folds
    ]
    assert np.mean(errors) == pytest.approx(papers, abs=0.01)


def test_our_frames_rebuild_every_evalution_sentence():
    rows = pd.read_csv(
        fetch_one("evalution"), sep="\t", header=None, keep_default_na=False, quoting=csv.QUOTE_NONE
    )
    ours = [relation_sentence(r, y)["text"].replace(BLANK, x) for x, r, y in rows[[0, 1, 2]].to_numpy()]
    same = [
        a.replace("_", " ").split() == b.lower().replace("_", " ").split()
        for a, b in zip(ours, rows[4], strict=True)
    ]
    assert sum(same) == 7492


def test_subsets_have_the_published_sizes():
    simlex, simverb = (subsets(task, False, word_pairs(task, False)) for task in ("simlex", "simverb"))
    assert list(map(len, simlex.values())) == [999, 666, 222, 111, 333, 666]
    assert len(simverb["all"]) - len(simverb["not_simlex"]) == 170


def test_no_lesson_holds_a_word_that_tests_a_scorer():
    labelled = pd.concat(map(natural.ratings, ["natural", "natural_more", "contrasts", "falsehoods"]))
    taught = set(labelled.query("part == 'train'")["word"])
    assert len(taught) > 2000
    assert not taught & set(labelled.query("part == 'test'")["word"])
    assert not taught & set(rated_set("passages").load()["word"])
    assert not taught & set(natural.ratings("natural").query("part == 'dev'")["word"])


def test_each_part_of_the_contrasts_has_its_own_words():
    assert natural.ratings("contrasts").groupby("word")["part"].nunique().max() == 1


def test_the_benchmarks_sets_are_whole_and_hide_their_words():
    sizes = {"white": 400, "wcl": 2 * 276, "school": 808}
    for name, size in sizes.items():
        assert benchmark.load(name)["text"].str.contains(BLANK).sum() == size
    white = benchmark.load("white")
    invented = r"(?i)jilp|quarv|blarp|spard|grolp|dax|ralp(?!hy)|florp|blick|crix"
    assert not white["text"].str.contains(invented).any()
    sets = benchmark.learned_sets(white.assign(score=white["item"]))
    assert sets.groupby(["word", "size"]).size().tolist() == [4] * 20
    assert sets["score"][1] == (8 + 7 + 4 + 17 + 2) / 5
    assert not benchmark.load("wcl")["text"].str.contains("TARGET").any()


def test_the_ratings_point_at_their_texts():
    rows = rated_set("natural").load()
    assert rows.groupby("part").size().to_dict() == {"train": 9608, "dev": 1192, "test": 808}
    assert set(rows.query("genre == 'school'")["part"]) == {"test"}


def test_nonce2vecs_benchmarks_have_their_published_sizes():
    assert sum(nonce_sets.NONCE in sentence for sentence in nonce_sets.definitions().values()) == 299
    for k in (2, 4, 6):
        assert [(len(one.sentences), len(one.ratings)) for one in nonce_sets.chimeras(k)] == [(k, 6)] * 110


def test_every_rationale_has_clues():
    assert len(marked_contexts("rationales")) == 107
