import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxinfo_lib import UserError
from ctxinfo_lib.learning.added_curricula import ADDED, choose_added
from ctxinfo_lib.learning.curricula import choose


def chosen(pool, scores, curriculum, k, diversity=0.5):
    own = choose_added({"w": pool}, {"w": np.array(scores)}, curriculum, k, 0, diversity)["w"]
    return [pool.index(sentence) for sentence in own]


@given(st.lists(st.integers(0, 9), min_size=2, max_size=40), st.data())
def test_added_curricula(scores, data):
    k = data.draw(st.integers(1, len(scores) // 2))
    pool = [f"w {'x' * (i + 1)}" for i in range(len(scores))]  # position is length
    taken = {name: chosen(pool, scores, name, k) for name in ADDED}
    assert {len(set(own)) for own in taken.values()} == {k}
    assert min(taken["longest"]) == len(pool) - k
    for low, high in zip(taken["matched_low"], taken["matched_high"], strict=True):
        assert abs(low - high) < 8 and scores[low] <= scores[high]
    at_random = [pool.index(s) for s in choose({"w": pool}, {"w": np.array(scores)}, "random", k, 0)["w"]]
    assert set(taken["scaffolded"]) == set(taken["reversed"]) == set(at_random)
    rising = sorted(scores[i] for i in at_random)
    assert [scores[i] for i in taken["reversed"]] == [scores[i] for i in taken["scaffolded"]][::-1] == rising
    assert sorted(scores[i] for i in chosen(pool, scores, "diverse", k, 0)) == sorted(scores)[-k:]


def test_matching_takes_the_extremes_of_a_group():
    pool, scores = ["w a", "w aaaaaaaa", "w aa", "w aaaaaaa"], [1, 2, 3, 4]
    assert set(chosen(pool, scores, "matched_high", 2)) == {2, 3}
    assert set(chosen(pool, scores, "matched_low", 2)) == {0, 1}
    with pytest.raises(UserError, match="3 sentences from a pool of 4"):
        chosen(pool, scores, "matched_low", 3)


def test_variety_passes_over_a_repeat_and_ignores_far_and_empty_words():
    pool = ["w milk purr", "purr milk w", "w fur paw", "w the of the of the tail whisker claw ear"]
    # Gains start at 2 ln 3, 2 ln 3, 2 ln 2 and 0. Once one twin is taken, the other's is ln 3.
    assert chosen(pool, [3, 4, 2, 1], "diverse", 3, 0.9) == [1, 2, 0]
    assert chosen(pool, [3, 4, 2, 1], "diverse", 3, 0.1) == [1, 0, 2]
