"""Judge learned word vectors."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from ctxinfo_lib.evaluation.replicates import as_draws, kept_words, resamples

Vectors = Mapping[str, np.ndarray]


def unit(vectors: ArrayLike) -> np.ndarray:
    """Scaled to length 1 along the last axis, in double precision. A zero vector stays zero."""
    array = np.asarray(vectors, float)
    return array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)


def pair_cosines(pairs: pd.DataFrame, learned: Vectors, gold: Vectors | None = None) -> np.ndarray:
    """With `gold`, each word's learned vector meets the other's gold vector, and the two are averaged."""
    other = learned if gold is None else gold
    return np.array(
        [
            (unit(learned[a]) @ unit(other[b]) + unit(learned[b]) @ unit(other[a])) / 2
            for a, b in zip(pairs["first"], pairs["second"], strict=True)
        ]
    )


def pair_spearman(pairs: pd.DataFrame, learned: Vectors, gold: Vectors | None = None) -> np.ndarray:
    """Draws of Spearman's correlation between `pair_cosines` and people's ratings."""
    chosen = resamples(len(pairs))

    def standard_ranks(values: ArrayLike) -> np.ndarray:
        ranks = rankdata(np.asarray(values)[chosen], axis=1)  # (draws, pairs)
        return unit(ranks - (len(pairs) + 1) / 2)

    cosines = pair_cosines(pairs, learned, gold)
    return (standard_ranks(cosines) * standard_ranks(pairs["similarity"])).sum(1)


def kept_pairs(pairs: pd.DataFrame) -> np.ndarray:
    """(draws, pairs): a word that `kept_words` leaves out takes all its pairs with it.

    A pair that can go with either word adds its own noise twice, so intervals err on the wide side, by 1.45
    times at most. To spare them that, a word with no other pair goes only with its partner.
    """
    uses = Counter([*pairs["first"], *pairs["second"]])
    first, second = (pairs[side].to_numpy() for side in ("first", "second"))
    first = np.where([uses[word] == 1 for word in first], second, first)
    second = np.where([uses[word] == 1 for word in second], first, second)
    return kept_words(first) & kept_words(second)


def spearman_over_words(pairs: pd.DataFrame, learned: Vectors) -> np.ndarray:
    """As `pair_spearman`, but the draws vary the words, since a word's vector serves all its pairs."""
    kept = kept_pairs(pairs)

    def standard_ranks(values: ArrayLike) -> np.ndarray:
        ranks = rankdata(np.where(kept, values, np.inf), axis=1)  # the others come last, and count as 0
        return unit(kept * (ranks - (kept.sum(1, keepdims=True) + 1) / 2))

    cosines = pair_cosines(pairs, learned)
    return as_draws((standard_ranks(cosines) * standard_ranks(pairs["similarity"])).sum(1))


def gold_ranks(learned: Vectors, index: Mapping[str, int], vocabulary: np.ndarray) -> np.ndarray:
    """For each learned vector, its word's place among the vocabulary by cosine: 1 is best, ties average."""
    cosines = np.array(list(learned.values())) @ unit(vocabulary).T  # (learned, vocabulary)
    own = cosines[np.arange(len(learned)), [index[word] for word in learned]][:, None]
    return (cosines > own).sum(1) + ((cosines == own).sum(1) + 1) / 2
