import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxinfo_lib import UserError
from ctxinfo_lib.learning.curricula import ADDED, CURRICULA, choose, largest_k, select, stand_in
from ctxinfo_lib.learning.pools import Sampler, best_connected, plain_words

NINE = " ".join(["on"] * 9)


def scan(sentences, candidates, size):
    sampler = Sampler(candidates, size, 0, io.StringIO(), 0)
    for sentence in sentences:
        sampler.add(sentence, plain_words(sentence))
    return sampler.pools


@given(st.lists(st.integers(0, 9), min_size=2, max_size=30), st.sampled_from(CURRICULA), st.data())
def test_selection(scores, curriculum, data):
    k = data.draw(st.integers(1, largest_k(curriculum, len(scores))))
    chosen = select(scores, curriculum, k, np.random.default_rng(0))
    assert len(set(chosen)) == k
    assert chosen[:-1] == select(scores, curriculum, k - 1, np.random.default_rng(0))
    values, ordered = sorted(scores[i] for i in chosen), sorted(scores)
    assert {
        "low": values == ordered[:k],
        "high": values == ordered[-k:],
        "non_low": values[0] >= np.median(scores),
        "non_high": values[-1] <= np.median(scores),
        "random": chosen == select([0] * len(scores), "random", k, np.random.default_rng(0)),
    }[curriculum]


def test_too_large_a_k_is_refused():
    with pytest.raises(UserError, match="non_low.*3 sentences from a pool of 4"):
        select([1, 2, 3, 4], "non_low", 3, np.random.default_rng(0))


def test_the_papers_rules_for_target_sentences():
    good = [f"Cat {NINE}.", f"Cat cats {NINE} {NINE} {NINE} on."]
    bad = [
        f"cat {NINE[3:]}",
        f"cat {NINE} {NINE} {NINE} on on on",
        f"cat cat {NINE}",
        f"cat dog {NINE}",
        f"cats {NINE}",
        f"cat ___ {NINE}",
    ]
    pools = scan([*good, *bad, *good], {"cat", "dog"}, 9)
    assert (sorted(pools["cat"]), pools["dog"]) == (sorted(good), [])


@given(st.permutations([f"cat {NINE} w{i}" for i in range(12)]))
def test_a_pool_does_not_depend_on_the_order_of_the_corpus(sentences):
    pools = [scan(order, {"cat"}, 4) for order in (sentences, sorted(sentences))]
    assert pools[0] == pools[1] and len(pools[0]["cat"]) == 4


def test_best_connected_keeps_the_triangle():
    pairs = pd.DataFrame({"first": list("xyza"), "second": list("yzxb")})
    assert best_connected("abxyz", pairs, 3) == list("xyz")


@given(st.lists(st.integers(0, 9), min_size=2, max_size=9), st.sampled_from(CURRICULA))
def test_a_stand_in_takes_the_same_sentences(scores, curriculum):
    for k in range(1, largest_k(curriculum, len(scores)) + 1):
        names = (curriculum, stand_in(curriculum, k, len(scores)))
        first, second = (set(select(scores, name, k, np.random.default_rng(0))) for name in names)
        assert first == second
    assert [stand_in(name, 4, 8) for name in CURRICULA] == ["low", "low", "random", "high", "high"]


def chosen(pool, scores, curriculum, k):
    own = choose({"w": pool}, {"w": np.array(scores)}, curriculum, k, 0)["w"]
    return [pool.index(sentence) for sentence in own]


@given(st.lists(st.integers(0, 9), min_size=2, max_size=40), st.data())
def test_added_curricula(scores, data):
    k = data.draw(st.integers(1, len(scores) // 2))
    pool = [f"w {'x' * (i + 1)}" for i in range(len(scores))]  # position is length
    taken = {name: chosen(pool, scores, name, k) for name in ADDED if name != "representative"}
    assert {len(set(own)) for own in taken.values()} == {k}
    assert min(taken["longest"]) == len(pool) - k
    for low, high in zip(taken["matched_low"], taken["matched_high"], strict=True):
        assert abs(low - high) < 8 and scores[low] <= scores[high]
    at_random = [pool.index(s) for s in choose({"w": pool}, {"w": np.array(scores)}, "random", k, 0)["w"]]
    assert set(taken["scaffolded"]) == set(taken["reversed"]) == set(at_random)
    rising = sorted(scores[i] for i in at_random)
    assert [scores[i] for i in taken["reversed"]] == [scores[i] for i in taken["scaffolded"]][::-1] == rising


def test_matching_takes_the_extremes_of_a_group():
    pool, scores = ["w a", "w aaaaaaaa", "w aa", "w aaaaaaa"], [1, 2, 3, 4]
    assert set(chosen(pool, scores, "matched_high", 2)) == {2, 3}
    assert set(chosen(pool, scores, "matched_low", 2)) == {0, 1}
    with pytest.raises(UserError, match="3 sentences from a pool of 4"):
        chosen(pool, scores, "matched_low", 3)


def test_variety_passes_over_a_repeat_and_ignores_far_and_empty_words():
    pool = ["w milk purr", "purr milk w", "w fur paw", "w the of the of the tail whisker claw ear"]
    # Gains start at 2 ln 3, 2 ln 3, 2 ln 2 and 0. Once one twin is taken, the other's is ln 3.
    assert chosen(pool, [3, 4, 3, 1], "diverse", 3) == [1, 2, 0]
    assert chosen(pool, [3, 4, 1, 2], "diverse", 3) == [1, 0, 2]
