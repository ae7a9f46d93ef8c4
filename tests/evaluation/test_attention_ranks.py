from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from ctxinfo_lib.data.relations import relation_sentence, relation_sentences
from ctxinfo_lib.evaluation.attention_ranks import RANKINGS, chance, rank_rows, rank_score, relations_found
from ctxinfo_lib.text.words import words


def test_rank_score_by_hand():
    weights = [0.1, 0.4, 0.4, -0.2, 0.0]
    assert rank_score(weights, [1], "context") == 1 - 0.5 / 4
    assert rank_score(weights, [0, 4], "context") == 1 - 2.5 / 4
    assert rank_score(weights, [3], "context") == 0
    assert rank_score(weights, [3], "paper") == pytest.approx(1 - 4 / 5)


@pytest.mark.parametrize("ranking", RANKINGS)
def test_chance_is_the_mean_over_all_orders(ranking):
    assert np.mean([rank_score(order, [2], ranking) for order in permutations(range(5))]) == pytest.approx(
        chance(5, ranking)
    )


def test_pair_word_is_not_confused_with_the_frame():
    assert relation_sentence("IsA", "kind_heart") == {
        "relation": "IsA",
        "text": "______ is a kind of kind heart",
        "pair": (4, 5),
        "cue": (2,),
    }
    assert relation_sentence("Entails", "sleep")["cue"] == (1, 6)


def test_an_oracle_finds_all_nine_and_equal_weights_find_none():
    sentences = relation_sentences("demo", 0, 0)
    oracle = {
        row.text: np.isin(range(len(words(row.text))), row.pair + row.cue) * 1
        for row in sentences.itertuples()
    }
    for weights, expected in ((oracle, 9), ({text: own * 0 for text, own in oracle.items()}, 0)):
        rows = pd.DataFrame(rank_rows(sentences, weights))
        assert [len(relations_found(own)) for _, own in rows.groupby("ranking")] == [expected] * 2
    # Equal weights clear the paper's line of 0.5 everywhere, though they know nothing.
    assert len(relations_found(rows[rows["ranking"] == "paper"], 0.5)) == 9
