"""Judge learned word vectors."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ctxinfo_lib.evaluation.metrics import spearman

Vectors = Mapping[str, np.ndarray]


def _unit(vectors: object) -> np.ndarray:
    array = np.asarray(vectors, float)
    return array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)


def pair_spearman(pairs: pd.DataFrame, learned: Vectors, gold: Vectors | None = None) -> float:
    """Spearman's correlation between the pairs' cosines and people's ratings.

    With `gold`, each word's learned vector meets the other's gold vector, and the two cosines are averaged.
    """
    other = learned if gold is None else gold
    cosines = [
        (_unit(learned[a]) @ _unit(other[b]) + _unit(learned[b]) @ _unit(other[a])) / 2
        for a, b in zip(pairs["first"], pairs["second"], strict=True)
    ]
    return spearman(cosines, pairs["similarity"])


def gold_ranks(learned: Vectors, index: Mapping[str, int], vocabulary: np.ndarray) -> np.ndarray:
    """For each learned vector, its word's place among the vocabulary by cosine: 1 is best, ties average."""
    units = _unit(vocabulary)
    ranks = []
    for word, vector in learned.items():
        cosines = units @ vector
        own = cosines[index[word]]
        ranks.append((cosines > own).sum() + ((cosines == own).sum() + 1) / 2)
    return np.array(ranks)
