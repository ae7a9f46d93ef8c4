"""`representative`: the few sentences whose contexts, taken together, are most like the whole pool's."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from ctxinfo_lib.learning.pools import plain_words

if TYPE_CHECKING:
    from gensim.models import Word2Vec

_ALWAYS_KEPT = 2**32  # gensim's scale for a word's chance to survive subsampling


def context_weights(word: str, sentences: Sequence[str], model: "Word2Vec") -> sparse.csr_array:
    """(sentences, vocabulary): how often skip-gram can expect to pair each known word with this one."""
    index, survives = model.wv.key_to_index, model.wv.expandos["sample_int"] / _ALWAYS_KEPT
    rows, columns, weights = [], [], []
    for row, tokens in enumerate(map(plain_words, sentences)):
        at = tokens.index(word)
        for side in (reversed(tokens[:at]), tokens[at + 1 :]):
            between = 0.0  # unknown and subsampled words are dropped before the window is laid
            for column in (index[token] for token in side if token in index and token != word):
                if between >= model.window:
                    break
                rows.append(row)
                columns.append(column)
                weights.append(survives[column] * (1 - between / model.window))
                between += survives[column]
    return sparse.csr_array((weights, (rows, columns)), shape=(len(sentences), len(index)), dtype=float)


def whitened(vectors: np.ndarray, use: np.ndarray) -> np.ndarray:
    """Centred, and with the same spread in every direction, when each row counts as much as its `use`."""
    share = use / max(use.sum(), 1e-12)
    centred = vectors - share @ vectors
    variances, directions = np.linalg.eigh(centred.T * share @ centred)
    return centred @ directions / np.sqrt(variances.clip(0) + 1e-3 * variances.mean() + 1e-12)


def herd(vectors: np.ndarray, k: int) -> list[int]:
    """Take, k times, the row that brings the sum of those taken nearest in direction to the sum of all."""
    goal, taken = vectors.sum(0), []
    for _ in range(k):
        sums = vectors[taken].sum(0) + vectors
        nearness = sums @ goal / np.maximum(np.linalg.norm(sums, axis=1), 1e-12)
        nearness[taken] = -np.inf
        taken.append(int(nearness.round(6).argmax()))  # rounded, so that a tie goes to the first
    return taken


def representative(pools: Mapping[str, list[str]], model: "Word2Vec", k: int) -> dict[str, list[str]]:
    """Each word's k sentences, best first. `model` is the background, whose output vectors are read."""
    weights = {word: context_weights(word, pool, model) for word, pool in pools.items()}
    use = np.sum([own.sum(0) for own in weights.values()], axis=0)
    outputs = whitened(np.asarray(model.syn1neg, float), use)
    return {word: [pool[i] for i in herd(weights[word] @ outputs, k)] for word, pool in pools.items()}
