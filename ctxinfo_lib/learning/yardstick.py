"""Experiment 3's measure word by word: gold vectors, learned from sentences that are in no pool."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.linalg import svd

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.evaluation.replicates import REPLICATES
from ctxinfo_lib.evaluation.similarity import unit
from ctxinfo_lib.learning.background import Background, word_vectors
from ctxinfo_lib.learning.pools import Split, lines_of, plain_words
from ctxinfo_lib.learning.representative import context_weights
from ctxinfo_lib.learning.study import Scores, Study

if TYPE_CHECKING:
    from gensim.models import Word2Vec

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

    def oracle(self) -> Scores:
        """Scores that cheat: how near the words around a target come to its gold vector."""
        scores = {word: np.zeros(len(pool)) for word, pool in self._split.pools.items()}
        for word in self.words:
            sentences = list(map(plain_words, self._split.pools[word]))
            contexts = context_weights(word, sentences, self.model) @ self._directions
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


class YardstickStudy(Study):
    """Experiment 3's pools with their gold vectors, and the settings of its rows."""

    def yardstick(self, task: str, pool: int | None = None) -> Yardstick:
        return Yardstick(self.split(task, pool), self._p.dimensions, self._p.min_count)

    def update_settings(
        self,
        task: str,
        learner: str,
        scorer: str,
        curriculum: str = "",
        k: int = 0,
        seed: int = 0,
        pool: int | None = None,
        **_: Any,
    ) -> dict[str, Any]:
        """All that determines an update and its measures, besides its condition and the code."""
        return {
            **self.choice_settings(self.split(task, pool), scorer, curriculum, k, seed),
            **self.learner(learner).settings,
            **self.yardstick(task, pool).settings,
            "update_epochs": self._p.update_epochs,
            "plain_update": self._p.plain_update,
            "replicates": REPLICATES,
        }

    def pool_settings(self, task: str, scorer: str, **_: Any) -> dict[str, Any]:
        return self.settings(self.split(task), scorer) | self.yardstick(task).settings

    def prepare(self, conditions: Iterable[dict[str, Any]], backgrounds: bool = True) -> None:
        conditions = list(conditions)
        super().prepare(conditions, backgrounds)
        splits = {(one["task"], one.get("pool")): None for one in conditions}
        self._run.build(
            "gold", {split: partial(getattr, self.yardstick(*split), "words") for split in splits}
        )
