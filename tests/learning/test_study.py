from types import SimpleNamespace

import numpy as np
import pytest
from samples import write_fields_corpus, write_vertical

from ctxinfo_lib.learning.gold import GoldStudy
from ctxinfo_lib.learning.study import Study, score_profile
from ctxinfo_lib.notebook import NotebookRun
from ctxinfo_lib.parameters import resolve
from ctxinfo_lib.process.study import ProcessStudy
from ctxinfo_lib.workflow import keys
from ctxinfo_lib.workflow.parallel import Workers

# What these return depends on a file beside them, so their own text says nothing of it.
MINE = """
from pathlib import Path

def sign():
    return int(Path(__file__).with_name("sign.txt").read_text())

def length(contexts, words):
    return [sign() * len(context) for context in contexts]

def by_spelling(word, sentences, scores, k, random):
    return sorted(sentences, reverse=sign() < 0)[:k]
"""


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """A notebook's parameters and run, with no worker processes."""
    monkeypatch.setattr(Workers, "map", lambda _, job, items: ((item, job(item)) for item in items))
    monkeypatch.setenv("_CTXINFO_REBUILD", "")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)
    toy, fields = write_vertical(tmp_path / "uk.gz"), write_fields_corpus(tmp_path / "fields.txt")
    small = {
        "04_batch_curricula": {"corpus": toy},
        "05_nonce2vec": {"corpus": toy, "sentences_per_word": 24, "pool_size": 2, "ks": 2},
        "06_learning_process": {"corpus": fields},
    }

    def open_notebook(notebook, **given):
        p = resolve(notebook, {"profile": "demo", "out": "run"} | small[notebook] | given)
        return p, NotebookRun(p)

    return open_notebook


def key_in_04(p, run):
    study = Study(p, run)
    return study.choice_settings(study.split("simlex"), p.scorers[0], p.curricula[0], 2, 0)


def key_in_05(p, run):
    return GoldStudy(p, run, p.curricula, 6).paper_settings("simlex", p.scorers[0])


def key_on_shared_gold(p, run):
    return GoldStudy(p, run, [], 6).shared_settings(2, "simlex", p.scorers[0], p.curricula[0], 0)


def key_in_06(p, run):
    return ProcessStudy(p, run).course_settings(p.scorers[0], "additive", p.curricula[0], 0)


@pytest.mark.parametrize(
    "own",
    [{"scorers": "mine.py:length"}, {"scorers": "length_chars", "curricula": "mine.py:by_spelling"}],
    ids=["scorer", "curriculum"],
)
@pytest.mark.parametrize(
    ("notebook", "key"),
    [
        ("04_batch_curricula", key_in_04),
        ("05_nonce2vec", key_in_05),
        ("05_nonce2vec", key_on_shared_gold),
        ("06_learning_process", key_in_06),
    ],
)
def test_a_users_function_is_keyed_by_what_it_returns(opened, tmp_path, notebook, key, own):
    def key_with(sign):
        (tmp_path / "sign.txt").write_text(str(sign))
        return key(*opened(notebook, **own))

    first = key_with(1)
    assert key_with(-1) != first
    (tmp_path / "mine.py").write_text(MINE + "unused = 1")
    assert key_with(1) == first


def test_representative_has_one_key_for_all_scorers_and_follows_the_background(opened):
    def key(scorer, **given):
        labels = {"scorer": scorer, "learner": "own", "curriculum": "representative", "seed": 0}
        study = ProcessStudy(*opened("06_learning_process", **given))
        return keys.condition("process", labels, study.course_settings(**labels)).key

    assert key("fast") == key("length_chars") != key("fast", dimensions=7)


def test_two_functions_that_agree_each_keep_their_rows():
    settings = {"scoring": {"model": "function", "returned": "the same"}}
    labels = [{"scorer": f"mine.py:{name}", "learner": "additive"} for name in "ab"]
    assert len({keys.condition("process", one, settings).key for one in labels}) == 2


def test_a_slow_scorers_rows_come_back_exactly_with_no_scorer_and_no_cache(opened, tmp_path, monkeypatch):
    def thirds(study, pooled, scorer, words):
        return np.float32([[len(sentence) / 3 for sentence in pooled.pools[word]] for word in words])

    def scores_by(score, cache):
        monkeypatch.setenv("CTXINFO_CACHE", str(tmp_path / cache))
        monkeypatch.setattr(Study, "_score", score)
        study = Study(*opened("04_batch_curricula"))
        split = study.split("simlex")
        study.settings(split, "best")
        return split, study.scores(split, "best")

    scores_by(thirds, "first")
    split, found = scores_by(None, "empty")
    assert found.keys() == split.pools.keys()
    np.testing.assert_array_equal(np.float32(list(found.values())), thirds(None, split, "best", found))


@pytest.mark.parametrize("order", [("cat", "dog"), ("dog", "cat")])
def test_low_and_high_are_each_words_own_in_whatever_order_its_scores_come(order):
    pools = {"cat": ["a cat", "a big cat"], "dog": ["a dog", "a big dog"]}
    scores = {"cat": np.array([0.1, 0.9]), "dog": np.array([0.8, 0.2])}
    split = SimpleNamespace(pools=pools, sentences_per_word=2, seed=0)
    found = score_profile(split, {word: scores[word] for word in order})["by_length"]
    low, high = ([entry[2:] for entry in found if entry[1] == which] for which in (0, 2))
    assert low == [[2, 1, 0.1], [3, 1, 0.2]]
    assert high == [[2, 1, 0.8], [3, 1, 0.9]]
