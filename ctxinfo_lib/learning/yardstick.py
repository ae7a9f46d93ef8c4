"""Experiment 3's measure word by word: gold vectors, learned from sentences that are in no pool."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.linalg import svd

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.evaluation.similarity import unit
from ctxinfo_lib.learning.background import Background, word_vectors
from ctxinfo_lib.learning.pools import Split, lines_of, plain_words
from ctxinfo_lib.learning.representative import context_weights

if TYPE_CHECKING:
    from gensim.models import Word2Vec

Scores = dict[str, np.ndarray]  # for each word, a score for each sentence of its pool

DIMENSIONS, EPOCHS = 100, 3
SENTENCES = 400  # for each target, where the corpus has so many
SHARE = 0.2  # of all other sentences
ANCHORS = 6000  # the commonest words, which line two spaces up


def centred(vectors: np.ndarray) -> np.ndarray:
    """Directions, less the one that all the rows share."""
    directions = unit(vectors)
    return directions - directions.mean(0)


def aligned_cosines(
    learned: np.ndarray, gold: np.ndarray, anchors: np.ndarray, gold_anchors: np.ndarray
) -> np.ndarray:
    """For each row, after the rotation that best lays the anchors on their gold vectors (Procrustes)."""
    left, _, right = svd(centred(anchors).T @ centred(gold_anchors), full_matrices=False)
    return (unit(centred(learned @ left @ right)) * unit(centred(gold))).sum(1)


class Yardstick:
    """A Word2Vec model that has met a split's targets, but none of their pools' sentences."""

    def __init__(self, split: Split, dimensions: int, min_count: int) -> None:
        self._split = split
        self._learner = Background("word2vec", min(dimensions, DIMENSIONS), min_count, EPOCHS, split.seed)

    def __getstate__(self) -> dict[str, Any]:
        """A worker is sent no model, and maps it from the cache."""
        return {"_split": self._split, "_learner": self._learner}

    @property
    def settings(self) -> dict[str, Any]:
        return {"gold": self._learner.settings["background"] | {"sentences": SENTENCES, "share": SHARE}}

    def text(self) -> Iterator[list[str]]:
        """An even sample of the sentences outside the pools, in which those of rare targets count more."""
        pools = self._split.pools
        pooled = {tuple(plain_words(sentence)) for pool in pools.values() for sentence in pool}

        def others() -> Iterator[tuple[list[str], set[str]]]:
            for tokens in self._split.sentences():
                if tuple(tokens) not in pooled:
                    yield tokens, pools.keys() & tokens

        counts = Counter(word for _, targets in others() for word in targets)
        random = np.random.default_rng(self._split.seed)
        for tokens, targets in others():
            if random.random() < max([SHARE, *(SENTENCES / counts[word] for word in targets)]):
                yield from lines_of(tokens)

    @cached_property
    def model(self) -> "Word2Vec":
        return self._learner.load([self._split.settings, self.settings], self.text, keep=self._split.pools)

    @cached_property
    def words(self) -> list[str]:
        """The targets that have a gold vector: in a small corpus, a word may occur in its pool alone."""
        if not (found := [word for word in self._split.pools if word in self.model.wv]):
            raise UserError(
                "No target word occurs outside its pool, so none has a gold vector. Use more text, a higher "
                "background_words or a lower sentences_per_word."
            )
        return found

    def cosines(self, learner: "Word2Vec") -> pd.Series:
        """Each target's gold cosine: 1 if the learner's vector points as the gold one does, 0 by chance."""
        gold, targets = self.model, self._split.pools
        anchors = [word for word in learner.wv.index_to_key if word in gold.wv and word not in targets]
        sides = [
            word_vectors(model, words)
            for words in (self.words, anchors[:ANCHORS])
            for model in (learner, gold)
        ]
        return pd.Series(aligned_cosines(*sides), self.words)

    @cached_property
    def _directions(self) -> np.ndarray:
        return centred(self.model.wv.vectors)

    @cached_property
    def oracle(self) -> Scores:
        """Scores that cheat: how near the words around a target come to its gold vector."""
        scores = {word: np.zeros(len(pool)) for word, pool in self._split.pools.items()}
        for word in self.words:
            contexts = context_weights(word, self._split.pools[word], self.model) @ self._directions
            scores[word] = unit(contexts) @ unit(self._directions[self.model.wv.key_to_index[word]])
        return scores

    def _mean_vectors(self, word: str, sentences: Sequence[str]) -> np.ndarray:
        index, means = self.model.wv.key_to_index, []
        for tokens in map(plain_words, sentences):
            known = [index[token] for token in tokens if token in index and token != word]
            means.append(self._directions[known].sum(0) / max(len(known), 1))
        return np.array(means)

    def register(self, scores: Mapping[str, np.ndarray]) -> tuple[Scores, list[str]]:
        """The part of the scores, within each pool, that one direction of subject and style explains.

        It is their regression on a sentence's mean word vector. The list has the common words, in that
        direction's rising order.
        """
        pools = self._split.pools
        means = {word: self._mean_vectors(word, pool) for word, pool in pools.items()}
        means = {word: own - own.mean(0) for word, own in means.items()}
        wanted = np.concatenate([scores[word] - scores[word].mean() for word in pools])
        direction = np.linalg.lstsq(np.vstack(list(means.values())), wanted)[0]
        order = np.argsort(self._directions[:ANCHORS] @ direction, kind="stable")
        return {word: means[word] @ direction for word in pools}, [
            self.model.wv.index_to_key[i] for i in order
        ]
