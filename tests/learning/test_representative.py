from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxinfo_lib.learning.representative import context_weights, herd, representative


def background(outputs, survival=None):
    words = list(outputs)
    survival = np.array(survival or [1.0] * len(words))
    table = SimpleNamespace(
        key_to_index={word: i for i, word in enumerate(words)},
        expandos={"count": np.ones(len(words)), "sample_int": survival * 2**32},
    )
    return SimpleNamespace(wv=table, window=5, syn1neg=np.array(list(outputs.values()), float))


def test_weights_by_hand():
    model = background(dict.fromkeys(["the", "a", "b", "w"], (0,)), survival=[0.5, 1, 1, 1])
    sentences = ["a the unknown w b b", "w a a a a a b"]
    found = context_weights("w", [sentence.split() for sentence in sentences], model).toarray()
    # Half the time `the` is dropped, and `a` then stands next to the word. The sixth word is out of reach.
    assert found == pytest.approx(np.array([[0.5, 0.9, 1.8, 0], [0, 3, 0, 0]]))


def test_herding_completes_what_it_has():
    vectors = np.array([[1, 0.3], [1, 0.2], [0, 1]])
    assert herd(vectors, np.array([1, 1]), 3) == [0, 2, 1]


@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 3), min_size=2, max_size=12), st.data())
def test_herding_takes_each_row_once_and_a_larger_k_keeps_the_order(rows, data):
    vectors, k = np.array(rows, float), data.draw(st.integers(1, len(rows)))
    taken = herd(vectors, vectors.sum(0), k)
    assert len(set(taken)) == k and taken[:-1] == herd(vectors, vectors.sum(0), k - 1)


def test_both_senses_are_taken_whatever_other_words_are_asked_for():
    model = background(dict(zip(["river", "money", "violin", "cheese"], np.eye(4), strict=True)))
    pool = ["river bank"] * 4 + ["money bank"] * 3 + ["cheese bank"]
    alone = representative({"bank": pool}, model, 2)
    assert alone == {"bank": ["river bank", "money bank"]}
    assert representative({"bank": pool, "bow": ["violin bow"] * 2}, model, 2)["bank"] == alone["bank"]
