"""Score the sentences of a split, a shard at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np

from ctxinfo_lib.data.rated import RatedSet
from ctxinfo_lib.evaluation.metrics import spearman
from ctxinfo_lib.learning.curricula import select, word_random
from ctxinfo_lib.learning.pools import LONGEST, Pooled, Split, plain_words
from ctxinfo_lib.models.setup import Setup
from ctxinfo_lib.scorers.naming import ScorerName
from ctxinfo_lib.text.masking import mask
from ctxinfo_lib.workflow.cache import cached_folder

PROFILE_VERSION = 2
_SHARD = 2048  # sentences, or one word's if that is more


@dataclass(frozen=True)
class PoolScorer:
    """A way to score sentences for their words. It loads nothing until it scores."""

    settings: dict[str, Any]
    score: Callable[[list[str], list[str]], Any]

    @classmethod
    def length(cls) -> "PoolScorer":
        def characters(sentences: list[str], words: list[str]) -> list[int]:
            return [len(text) for text in map(mask, sentences, words)]

        return cls({"scoring": {"model": "length_chars"}}, characters)

    @classmethod
    def fitted(cls, model: str, train: RatedSet, setup: Setup) -> "PoolScorer":
        """One of the paper's models, fitted to a whole rated set."""

        def predicted(sentences: list[str], words: list[str]) -> np.ndarray:
            from ctxinfo_lib.models.network import trained_network

            return trained_network(model, train, setup).score(list(map(mask, sentences, words)))

        return cls({"scoring": {"model": model, **setup.settings(model, train)}}, predicted)

    @classmethod
    def named(cls, name: ScorerName, device: str = "cpu") -> "PoolScorer":
        def scored(sentences: list[str], words: list[str]) -> np.ndarray:
            return name.load(device).score(sentences, words)["score"].to_numpy()

        return cls({"scoring": name.settings}, scored)

    def shard(self, split: Pooled, words: list[str]) -> np.ndarray:
        """A row of scores for each of these words."""

        def write(folder: Path) -> None:
            sentences = [sentence for word in words for sentence in split.pools[word]]
            scores = self.score(sentences, np.repeat(words, split.sentences_per_word).tolist())
            np.save(folder / "scores.npy", np.asarray_chkfinite(scores).reshape(len(words), -1))

        return np.load(cached_folder("scores", [self.settings, split.settings, words], write) / "scores.npy")

    def scores(self, split: Pooled) -> dict[str, np.ndarray]:
        """A score for each sentence of each pool."""
        rows = np.vstack([self.shard(split, words) for words in shards(split)])
        return dict(zip(split.pools, rows, strict=True))


def shards(split: Pooled) -> list[list[str]]:
    words, step = list(split.pools), max(_SHARD // split.sentences_per_word, 1)
    return [words[start : start + step] for start in range(0, len(words), step)]


def score_profile(split: Split, scores: dict[str, np.ndarray], bins: int = 20) -> dict[str, Any]:
    """How the scores are spread, and how they go with length.

    `by_length` has entries of k, 0 to 2 for low, random and high, words in a sentence, count and mean score.
    """
    values = np.array([scores[word] for word in split.pools])
    lengths = np.array([[len(plain_words(text)) for text in pool] for pool in split.pools.values()])
    half = max(split.sentences_per_word // 2, 1)
    by_length = []
    for k in sorted({min(4, half), isqrt(min(4, half) * half), half}):
        for number, curriculum in enumerate(("low", "random", "high")):
            chosen = np.array(
                [
                    select(scores[w], curriculum, k, word_random(w, split.seed, curriculum))
                    for w in split.pools
                ]
            )
            own, words = (np.take_along_axis(array, chosen, 1).ravel() for array in (values, lengths))
            counts, sums = (np.bincount(words, weights, LONGEST + 1) for weights in (None, own))
            by_length += [
                [k, number, n, int(count), round(sums[n] / count, 3)]
                for n, count in enumerate(counts)
                if count
            ]
    counts, edges = np.histogram(values, bins)
    characters = [len(sentence) for pool in split.pools.values() for sentence in pool]
    return {
        "histogram": [counts.tolist(), edges.round(4).tolist()],
        "by_length": by_length,
        "spearman_words": spearman(values.ravel(), lengths.ravel()),
        "spearman_chars": spearman(values.ravel(), characters),
    }
