"""`representative`: the few sentences whose contexts, taken together, are most like the whole pool's."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from ctxinfo_lib.evaluation.similarity import unit
from ctxinfo_lib.learning.pools import plain_words

if TYPE_CHECKING:
    from gensim.models import Word2Vec


def _survival(model: "Word2Vec") -> np.ndarray:
    """Each known word's chance of surviving subsampling."""
    return model.wv.expandos["sample_int"] / 2**32


def context_weights(word: str, sentences: Sequence[list[str]], model: "Word2Vec") -> sparse.csr_array:
    """(sentences, vocabulary): how often skip-gram can expect to pair each known word with this one."""
    index, survives = model.wv.key_to_index, _survival(model).tolist()
    rows, columns, weights = [], [], []
    for row, tokens in enumerate(sentences):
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


def _typical_company(
    word: str, sentences: Sequence[list[str]], near: sparse.csr_array, model: "Word2Vec"
) -> np.ndarray:
    """A weight for each known word: half from the pool's windows, and half from its whole sentences."""
    index = model.wv.key_to_index
    met = [index[token] for tokens in sentences for token in tokens if token in index and token != word]
    anywhere = np.bincount(met, minlength=len(index)) * _survival(model)
    in_window = near.sum(0)
    return in_window / max(in_window.sum(), 1e-12) + anywhere / max(anywhere.sum(), 1e-12)


def _centred_and_spread(vectors: np.ndarray, use: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centred vectors along their principal axes, and the spread along each. A row counts as its use."""
    share = use / use.sum()
    centred = vectors - share @ vectors
    variances, axes = np.linalg.eigh(centred.T * share @ centred)
    return centred @ axes, np.sqrt(variances.clip(0) + 1e-3 * variances.mean() + 1e-12)


def herd(vectors: np.ndarray, goal: np.ndarray, k: int) -> list[int]:
    """Take, k times, the row that brings the sum of those taken nearest in direction to the goal."""
    taken: list[int] = []
    for _ in range(k):
        cosines = unit(vectors[taken].sum(0) + vectors) @ unit(goal)
        cosines[taken] = -np.inf
        taken.append(int(cosines.round(9).argmax()))  # rounded, so that a tie goes to the first
    return taken


def representative(pools: Mapping[str, list[str]], model: "Word2Vec", k: int) -> dict[str, list[str]]:
    """Each word's k sentences, best first. `model` is the background, whose output vectors are read."""
    use = model.wv.expandos["count"] * _survival(model)
    outputs, spread = _centred_and_spread(np.asarray(model.syn1neg, float), use)
    chosen = {}
    for word, pool in pools.items():
        sentences = list(map(plain_words, pool))
        near = context_weights(word, sentences, model)
        company = sparse.csr_array(_typical_company(word, sentences, near, model)[None])
        # A few steps move a vector mostly along the broad axes, so the goal leans to the narrow ones.
        goal = (company @ outputs)[0] / spread
        chosen[word] = [pool[i] for i in herd(near @ outputs, goal, k)]
    return chosen
