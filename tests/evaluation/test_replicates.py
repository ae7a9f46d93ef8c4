import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from ctxinfo_lib.evaluation.learning_curves import efficiency, matching_k
from ctxinfo_lib.evaluation.replicates import (
    REPLICATES,
    as_draws,
    curves,
    draws,
    gap,
    kept_words,
    mean_over_words,
    normal_interval,
    resamples,
    stored,
)
from ctxinfo_lib.evaluation.similarity import kept_pairs, pair_cosines, pair_spearman, spearman_over_words


def table(*rows):
    """Each row is its labels, and its metric's draws or one value for all of them."""
    cells = [labels | stored("spearman", np.broadcast_to(values, REPLICATES + 1)) for labels, values in rows]
    found = pd.DataFrame(cells)
    return found.assign(spearman_replicates=found["spearman_replicates"].map(json.dumps))


def test_each_draw_is_scipys_correlation_on_its_resample():
    random = np.random.default_rng(0)
    angles, ratings = random.uniform(0, 3, 30), random.integers(5, size=30)
    vectors = {i: [np.cos(angle), np.sin(angle)] for i, angle in enumerate(angles)} | {"east": [2, 0]}
    pairs = pd.DataFrame({"first": range(30), "second": "east", "similarity": ratings})
    expected = [spearmanr(-angles[rows], ratings[rows])[0] for rows in resamples(30)]
    np.testing.assert_allclose(pair_spearman(pairs, vectors), expected, atol=1e-12)
    assert expected[0] == spearmanr(-angles, ratings)[0]


def test_an_interval_adds_the_variance_of_items_and_of_seeds():
    random = np.random.default_rng(0)
    items, seeds = random.normal(0, 3, 100), np.array([-0.5, 0, 0.5])
    rows = table(*(({"seed": i}, items[resamples(100)].mean(1) + shift) for i, shift in enumerate(seeds)))
    mean, low, high = normal_interval(draws(rows, "spearman"))
    assert mean == pytest.approx(items.mean())
    expected = np.sqrt(items.var() / 100 + seeds.var(ddof=1) / 3)
    assert (high - low) / 2 / 1.96 == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize(
    ("pair", "word", "seed", "seed_by_word"),
    [(1, 0, 0, 0.5), (0.2, 0, 0, 1), (1, 0.4, 0.05, 0.7), (0.3, 1, 0, 0.5)],
    ids=["mostly the pairs", "mostly the seeds' luck", "partly shared words", "mostly shared words"],
)
def test_intervals_cover_95_in_100_or_a_little_more(pair, word, seed, seed_by_word):
    """The true gain is zero. Five seeds, and 120 pairs among 120 words, with noise of these sizes."""
    random, covered = np.random.default_rng(0), []
    first, second = random.integers(120, size=(2, 120))
    kept = kept_pairs(pd.DataFrame({"first": first, "second": second}).astype(str))
    for _ in range(200):
        of_words = random.normal(0, word, 120) + random.normal(0, seed_by_word / 2, (5, 120))
        gains = of_words[:, first] + of_words[:, second] + random.normal(0, pair, 120)
        gains += random.normal(0, seed_by_word, (5, 120)) + random.normal(0, seed, (5, 1))
        rows = table(*(({"seed": i}, as_draws(kept @ one / kept.sum(1))) for i, one in enumerate(gains)))
        _, low, high = normal_interval(draws(rows, "spearman"))
        covered.append(low <= 0 <= high)
    assert 0.93 <= np.mean(covered) < 1


def test_a_gap_is_paired_and_uses_only_shared_values_of_k():
    noise = np.random.default_rng(0).normal(size=(3, REPLICATES + 1)).round(2)
    rows = table(
        *(
            ({"seed": seed, "curriculum": name, "k": k}, noise[seed] + value)
            for seed in range(3)
            for name, k, value in [("a", 1, 0.3), ("a", 2, 9), ("b", 1, 0.1)]
        )
    )
    assert normal_interval(gap(rows, "spearman", "curriculum", "a", "b")) == pytest.approx((0.2, 0.2, 0.2))
    assert gap(rows, "spearman", "curriculum", "a", "absent") is None


@pytest.mark.parametrize(("level", "k"), [(0, 1), (0.2, 2), (0.3, 4), (0.4, 32), (0.9, 64)])
def test_matching_k(level, k):
    assert matching_k([1, 4, 16, 64], np.array([0.1, 0.3, 0.25, 0.55]), level) == pytest.approx(k)


def test_efficiency_in_sentences_and_in_words():
    random = table(*(({"seed": 0, "k": k, "tokens": 20 * k}, value) for k, value in [(4, 0.1), (64, 0.3)]))
    chosen = table(({"seed": 0, "k": 4, "tokens": 100}, 0.2))
    expected = {"ratio": 4, "low": 4, "high": 4, "token_ratio": 3.2}
    assert efficiency([(chosen, random)]) == pytest.approx(expected)
    no_better = table(({"seed": 0, "k": 64, "tokens": 1280}, 0.3))
    assert efficiency([(chosen, random), (no_better, random)])["ratio"] == pytest.approx(2)


def test_a_word_takes_its_pairs_with_it_and_one_with_a_single_pair_follows_its_partner():
    pairs = pd.DataFrame({"first": list("abcx"), "second": list("bcdy")})
    b, c, y = kept_words("bcy").T
    assert ([b, b & c, c, y] == kept_pairs(pairs).T).all()
    assert kept_words("abc")[0].all() and kept_words(map(str, range(99)))[1:].mean() == pytest.approx(
        0.9, abs=0.01
    )


def test_each_draw_over_words_is_scipys_correlation_on_the_pairs_that_are_left():
    random = np.random.default_rng(0)
    vectors = {str(i): random.normal(size=3) for i in range(30)}
    first = random.integers(15, size=40)
    pairs = pd.DataFrame({"first": first, "second": random.integers(15, 30, 40)}).astype(str)
    pairs["similarity"] = random.integers(5, size=40)
    cosines = pair_cosines(pairs, vectors)
    plain = np.array([spearmanr(cosines[kept], pairs["similarity"][kept])[0] for kept in kept_pairs(pairs)])
    np.testing.assert_allclose(
        spearman_over_words(pairs, vectors), plain[0] + 3 * (plain - plain[0]), atol=1e-9
    )


def test_a_mean_over_words_has_the_usual_standard_error():
    values = pd.Series(np.random.default_rng(0).normal(size=500), map(str, range(500)))
    mean, low, _ = normal_interval(mean_over_words(values))
    assert mean == pytest.approx(values.mean()) and mean - low == pytest.approx(1.96 * values.sem(), rel=0.12)


def test_a_gain_is_drawn_only_where_both_curricula_have_that_k():
    rows = table(
        ({"curriculum": "random", "k": 2, "seed": 0}, 0.25),
        ({"curriculum": "mine", "k": 2, "seed": 0}, 0.75),
        ({"curriculum": "mine", "k": 3, "seed": 0}, 0.5),
    )
    assert curves(rows, "spearman")["mean"].tolist() == [0.25, 0.75, 0.5]
    assert curves(rows, "spearman", against="random")["mean"].tolist() == [0, 0.5]
