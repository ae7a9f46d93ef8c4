"""A user's curriculum. This one restates `high`, so wherever the two meet, their numbers must be the same."""

import json

import pandas as pd
import pins
import pytest
from samples import toy_sentences, write_fields_corpus, write_vertical

from ctxinfo_lib import UserError, build_curriculum

MINE = """
def top(word, sentences, scores, k, random):
    ranked = sorted(range(len(sentences)), key=lambda i: (scores[i], i), reverse=True)
    return [sentences[i] for i in ranked[:k]]

def length(contexts, words):
    return [len(context) for context in contexts]
"""
TOP = "mine.py:top"


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    return str(tmp_path / "mine.py")


@pytest.fixture
def corpus(tmp_path):
    return write_vertical(tmp_path / "uk.gz")


def run(folder, notebook, mine, grid=None, **given):
    given |= {"curricula": f"low,random,high,{mine}:top", "dimensions": 8, "repeats": 1}
    folder = pins.run(folder, notebook, grid, **given)
    cells = json.loads((folder / f"notebooks/{notebook}.ipynb").read_text(encoding="utf-8"))["cells"]
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    return pins.tables(folder), ["".join(output.get("text/markdown", "")) for output in outputs]


def assert_as_high(rows, column):
    own, high, low = (rows.loc[rows["curriculum"] == name, column].tolist() for name in (TOP, "high", "low"))
    assert own == high != low


def shown_with(texts, *parts):
    return any(all(part in text.replace("\\", "") for part in parts) for text in texts)


def test_in_build_curriculum(mine, corpus):
    def built(curriculum):
        return build_curriculum(["old"], corpus, k=3, curriculum=curriculum, scorer=f"{mine}:length")["old"]

    def shortest(word, sentences, scores, k, random):
        return sorted(sentences, key=len)[:k]

    assert built(f"{mine}:top") == built("high") != built("low")
    assert built(shortest) == built("low")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda word, sentences, scores, k, random: sentences[:1], "returned 1 sentences, not 2, for 'old'"),
        (lambda word, sentences, scores, k, random: [0, 1], "should return sentences that it was given"),
        (lambda word, sentences, scores, k, random: sentences[:1] * 2, "each at most once"),
        (lambda word, sentences, scores, k, random: None, "raised TypeError"),
        (lambda sentences: sentences, "raised TypeError"),
    ],
)
def test_a_faulty_function_is_named(mine, corpus, function, message):
    with pytest.raises(UserError, match=message):
        build_curriculum(["old"], corpus, k=2, curriculum=function, scorer=f"{mine}:length")


def test_in_experiment_3_with_an_own_task_and_the_papers_model(tmp_path, mine, corpus, encoder):
    words = toy_sentences()[0]
    pairs = pd.DataFrame({"a": words[:-1], "b": words[1:], "rating": range(len(words) - 1)})
    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    found, texts = run(
        tmp_path, "04_batch_curricula", mine, {"curricula_plain": [{}]}, tasks=tmp_path / "pairs.csv",
        corpus=corpus, learners="word2vec", ks=2, scorers="bert_att", encoder=encoder, train_epochs=1,
    )  # fmt: skip
    for table in ("curricula", "curricula_plain"):
        assert_as_high(found[table], "spearman")
        assert set(found[table]["task"]) == {"pairs.csv"}
        assert set(found[table]["pairs"]) == {len(pairs)}
    for table in ("our update", "in words read", "for each learner and task"):
        assert shown_with(texts, table, TOP, "pairs.csv")


def test_in_experiment_4_with_an_own_scorer_and_the_papers_model(tmp_path, mine, corpus, encoder):
    found, texts = run(
        tmp_path, "05_nonce2vec", mine, corpus=corpus, sentences_per_word=24, max_words=0, pool_size=2, ks=2,
        scorers=f"{mine}:length", crossed_scorers=f"bert_scaled,{mine}:length", baselines="additive",
        encoder=encoder, train_epochs=1,
    )  # fmt: skip
    for table in ("nonce", "nonce_crossed", "nonce_variants"):
        assert_as_high(found[table], "mrr")
    for table in ("| Learner |", "| Context |", "| Variant |"):
        assert shown_with(texts, table, f"{TOP} over random", "mine.py:length")
    # On shared gold, scorers differ only in what they choose.
    by_scorer = found["nonce_crossed"].pivot(index=["curriculum", "span"], columns="scorer", values="mrr")
    same = by_scorer.nunique(axis=1) == 1
    assert same["random"].all() and not same["high"].any()


def test_in_the_tests_of_the_learning_process(tmp_path, mine):
    found, texts = run(
        tmp_path, "06_learning_process", mine, corpus=write_fields_corpus(tmp_path / "fields.txt"),
        scorers=f"{mine}:length", learners="additive", exposures="1,2",
    )  # fmt: skip
    assert_as_high(found["process"], "by_probe")
    for table in ("| paradigmatic |", "| agility |", "| reseeded |", "a studied sentence averages"):
        assert shown_with(texts, table, TOP)
