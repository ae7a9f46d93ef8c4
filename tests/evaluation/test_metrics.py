import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ctxinfo_lib import UserError
from ctxinfo_lib.evaluation import metrics
from ctxinfo_lib.evaluation.intervals import auc_interval, bootstrap_interval, paired_difference, t_interval
from ctxinfo_lib.evaluation.metrics import noise_floor, split, split_half
from ctxinfo_lib.evaluation.similarity import gold_ranks, pair_spearman


def test_aucs_use_strict_thresholds():
    # The 20%, 50% and 80% points of 0..10 are 2, 5 and 8, and none of them is a positive.
    found = metrics.ranking_metrics(range(11), [0, 2, 1, 3, 4, 6, 5, 7, 9, 8, 10], range(11))
    assert [found[f"auc_{part}"] for part in ("low20", "median", "high20")] == pytest.approx(
        [17 / 18, 29 / 30, 17 / 18]
    )


def test_aucs_survive_three_levels():
    labels = [0, 0, 0.5, 0.5, 1, 1]
    found = metrics.ranking_metrics(labels, labels, range(6))
    assert found["auc_low20"] == found["auc_high20"] == 1


def test_partial_spearman_equals_the_textbook_formula():
    z, noise_a, noise_b = np.random.default_rng(0).normal(size=(3, 50))
    a, b = z + noise_a, z + noise_a + noise_b
    (_, ab, az), (_, _, bz), _ = stats.spearmanr(np.column_stack([a, b, z])).statistic
    assert metrics.partial_spearman(a, b, z) == pytest.approx(
        (ab - az * bz) / np.sqrt((1 - az**2) * (1 - bz**2))
    )
    assert metrics.partial_spearman(a, -3 * z, z) == metrics.spearman(a, np.ones(50)) == 0


def test_errors_by_hand():
    assert metrics.rmse([0, 0], [1, 7]) == 5
    count, total, squares = metrics.residual_bins([0, 0.05, 1], [0.5, 0.15, 0.75])
    assert (count[0], total[0], squares[0], count[9], total[9]) == pytest.approx((2, 0.6, 0.26, 1, -0.25))


def test_intervals():
    assert t_interval([1, 2, 3]) == pytest.approx((2, 2 - 2.4841, 2 + 2.4841), abs=1e-4)  # 4.3027 / sqrt(3)
    first, second = pd.DataFrame({"fold": [0, 1], "x": [5, 9]}), pd.DataFrame({"fold": [1, 0], "x": [8, 4]})
    assert paired_difference(first, second, "fold", "x") == (1, 1, 1)
    assert bootstrap_interval(np.mean, [0, 1] * 200, seed=0) == pytest.approx((0.451, 0.549), abs=0.01)


def test_folds_keep_words_apart_and_test_each_row_once():
    table = pd.DataFrame({"lemma": list("aabbbcdde"), "label": 0})
    folds = [split(table, 3, fold) for fold in range(3)]
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(9))
    assert all(not set(table["lemma"][train]) & set(table["lemma"][test]) for train, test in folds)
    with pytest.raises(UserError, match="6 folds need 6 different words"):
        split(table, 6, 0)


def test_reliability():
    random = np.random.default_rng(0)
    assert split_half([[1] * 4, [0] * 4, [-1] * 4], random) == pytest.approx(1)
    assert abs(split_half(random.integers(-1, 2, (900, 24)), random)) < 0.1
    assert noise_floor([[1, 1], [1, -1], [-1, -1]]) == pytest.approx(np.sqrt(4 / 3) / 4)


def test_similarity():
    vectors = {"a": [1, 0], "b": [9, 1], "c": [1, 1], "d": [0, 5]}
    pairs = pd.DataFrame({"first": list("aaa"), "second": list("bcd"), "similarity": [9, 5, 1]})
    assert pair_spearman(pairs, vectors)[0] == pytest.approx(1)
    assert pair_spearman(pairs, vectors, gold={w: -np.array(v) for w, v in vectors.items()})[
        0
    ] == pytest.approx(-1)
    learned = {"a": np.array([2, 0]), "c": np.array([0, 1]), "d": np.zeros(2)}
    assert gold_ranks(learned, {"a": 0, "c": 2, "d": 3}, np.array(list(vectors.values()))).tolist() == [
        1,
        2,
        2.5,
    ]


@pytest.mark.parametrize("shift", [0, 1])
def test_an_aucs_interval_is_as_wide_as_its_spread_over_samples(shift):
    random = np.random.default_rng(0)
    upper, lower = random.normal(shift, size=(2000, 50, 1)), random.normal(size=(2000, 1, 50))
    aucs = (upper > lower).mean(axis=(1, 2))
    auc, _, high = auc_interval(aucs.mean(), 100)
    assert high - auc == pytest.approx(1.96 * aucs.std(), rel=0.06)
