import numpy as np
import pandas as pd
import pytest

from ctxinfo_lib.evaluation import picking
from ctxinfo_lib.evaluation.metrics import auc, spearman


def table(**by_word):
    rows = [(word, label, score) for word, pairs in by_word.items() for label, score in pairs]
    return pd.DataFrame(rows, columns=["word", "label", "score"])


def test_knowing_only_each_words_mean_earns_nothing_within_a_word():
    backwards = table(a=[(0.1, 0.2), (0.2, 0.1)], b=[(0.7, 0.9), (0.9, 0.7)])
    assert spearman(backwards["label"], backwards["score"]) == pytest.approx(0.6)
    assert picking.within_word(backwards) == pytest.approx((-1, -1, -1))


def test_all_resamples_at_once_give_what_drawing_each_one_does():
    random = np.random.default_rng(1)
    items = pd.DataFrame(random.integers(4, size=(30, 2)), random.choice(list("abcdefg"), 30))  # with ties
    words, random = sorted(set(items.index)), np.random.default_rng(0)
    drawn = [items.loc[[words[index] for index in random.integers(7, size=7)]] for _ in range(20)]
    assert picking.spearmans(items)[:21] == pytest.approx(
        [spearman(*one.to_numpy().T) for one in [items, *drawn]]
    )
    assert not picking.spearmans(items.assign(level=1)[[0, "level"]]).any()


def test_first_picks_share_a_tie():
    assert picking.good_first_picks(table(a=[(1, 5), (0, 4)], b=[(1, 2), (0, 2), (1, 1)])) == 0.75


def test_retention_by_hand():
    good, bad = [(1, 3), (1, 7)], [(0, 1), (0, 4), (0, 5), (0, 6)]
    curve = picking.retention_curve(table(a=[*good, *bad, (0.5, 9)]))
    assert curve == [[0, 0.5]]  # the next threshold is 7, which leaves no bad one
    curve = picking.retention_curve(table(a=[*good, *bad, (0, 8), (0, 8), (0, 9)]))
    assert {tuple(point) for point in curve} == {(0, 0.286), (0.5, 0.333)}


def test_levels_by_hand():
    rows = pd.DataFrame({"level": ["high", "high", "low"], "label": [1, 0.5, 0.2]})
    assert picking.by_level(rows) == {"high": [2, 0.75, 0.5], "low": [1, 0.2, 0]}


def test_shortlist_by_hand():
    rows = table(a=[(0.9, 3), (0.1, 2), (0.2, 1)], b=[(0.4, 3), (0.5, 2), (0.8, 1)])
    assert picking.shortlist_recall(rows, 2) == pytest.approx({"recall": 0.5, "score_lost": 0.15})


def test_a_tie_passes_no_contrast_but_position():
    roles = {"true": 0.6, "misleading": 0.6, "padded": 0.5, "shuffled": 0.7, "before": 0.5, "after": 0.5}
    roles |= {"explained": 0.9, "phrase": 0.1, "continued": 0.5, "bare": 0.1, "idle": 0.6}
    rows = pd.DataFrame({"word": "a", "role": list(roles), "score": list(roles.values())})
    passed = {check for check, found in picking.contrast_checks(rows).items() if found.all()}
    assert passed == {"padded", "position", "explanation"}


def test_auc_by_hand():
    assert auc([1, 2, 3, 4], [0.1, 0.6, 0.5, 0.9]) == 0.75
