"""Score the sentences of a split with a model from Experiment 1."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ctxinfo_lib.data.rated import RatedSet
from ctxinfo_lib.evaluation.metrics import spearman
from ctxinfo_lib.learning.pools import Split, plain_words
from ctxinfo_lib.scoring.setup import Setup
from ctxinfo_lib.text.masking import mask
from ctxinfo_lib.workflow.cache import cached_folders

_SHARD = 1024  # sentences


@dataclass(frozen=True)
class PoolScorer:
    """`bert_att` fitted to a whole rated set, or `length_chars`, which needs no fitting."""

    name: str
    train: RatedSet
    setup: Setup

    @property
    def settings(self) -> dict[str, Any]:
        fitted = {} if self.name == "length_chars" else self.setup.settings(self.name, self.train)
        return {"scoring": {"model": self.name, **fitted}}

    def scores(self, split: Split) -> dict[str, np.ndarray]:
        """A score for each sentence of each pool."""

        @cache
        def network() -> Any:
            from ctxinfo_lib.scoring.network import trained_network

            return trained_network(self.name, self.train, self.setup)

        def write(shard: list[tuple[str, str]], folder: Path) -> None:
            texts = [mask(sentence, word) for word, sentence in shard]
            scores = list(map(len, texts)) if self.name == "length_chars" else network().score(texts)
            np.save(folder / "scores.npy", scores)

        items = [(word, sentence) for word, pool in split.pools.items() for sentence in pool]
        jobs = [
            ([self.settings, split.settings, _SHARD, start], partial(write, items[start : start + _SHARD]))
            for start in range(0, len(items), _SHARD)
        ]
        scores = np.concatenate([np.load(folder / "scores.npy") for folder in cached_folders("scores", jobs)])
        return dict(zip(split.pools, scores.reshape(len(split.pools), -1), strict=True))


def score_profile(split: Split, scores: dict[str, np.ndarray], bins: int = 20) -> dict[str, Any]:
    """How the scores are spread, and how they go with length."""
    values = np.concatenate([scores[word] for word in split.pools])
    sentences = [sentence for pool in split.pools.values() for sentence in pool]
    counts, edges = np.histogram(values, bins)
    return {
        "histogram": [counts.tolist(), edges.round(4).tolist()],
        "spearman_words": spearman(values, [len(plain_words(sentence)) for sentence in sentences]),
        "spearman_chars": spearman(values, [len(sentence) for sentence in sentences]),
    }
