from types import SimpleNamespace

import numpy as np
import pytest

from ctxinfo_lib.learning.pool_scores import score_profile


@pytest.mark.parametrize("order", [("cat", "dog"), ("dog", "cat")])
def test_low_and_high_are_each_words_own_in_whatever_order_its_scores_come(order):
    pools = {"cat": ["a cat", "a big cat"], "dog": ["a dog", "a big dog"]}
    scores = {"cat": np.array([0.1, 0.9]), "dog": np.array([0.8, 0.2])}
    split = SimpleNamespace(pools=pools, sentences_per_word=2, seed=0)
    found = score_profile(split, {word: scores[word] for word in order})["by_length"]
    low, high = ([entry[2:] for entry in found if entry[1] == which] for which in (0, 2))
    assert low == [[2, 1, 0.1], [3, 1, 0.2]]
    assert high == [[2, 1, 0.8], [3, 1, 0.9]]
