"""What Experiments 3 and 4 and the tests of the learning process share: scored pools, and their keys."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import isqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.evaluation.replicates import mean_over_words, stored
from ctxinfo_lib.evaluation.similarity import unit
from ctxinfo_lib.learning.background import Background
from ctxinfo_lib.learning.curricula import UNSCORED, choose, select, word_random
from ctxinfo_lib.learning.pools import LONGEST, Pooled, Split, plain_words, prepare
from ctxinfo_lib.learning.representative import representative
from ctxinfo_lib.own_code import Named
from ctxinfo_lib.scorers.naming import ScorerName, function_settings
from ctxinfo_lib.text.masking import mask
from ctxinfo_lib.workflow.cache import cached_folder
from ctxinfo_lib.workflow.files import digest
from ctxinfo_lib.workflow.run import Run

if TYPE_CHECKING:
    from gensim.models import Word2Vec

    from ctxinfo_lib.parameters import Parameters

Scores = dict[str, np.ndarray]  # for each word, a score for each sentence of its pool

_FITTED = ("bert_att", "bert_scaled")  # the paper's models, fitted to a whole rated set
_SLOW = ("best", *_FITTED)  # their scores are result rows, so that new curricula need not wait hours for them
_SHARD = 2048  # sentences, or one word's if that is more
_PARTS = 8  # a fixed number, so that those rows can be asked for without reading the corpus


def _shards(pooled: Pooled) -> list[list[str]]:
    words, step = list(pooled.pools), max(_SHARD // pooled.sentences_per_word, 1)
    return [words[start : start + step] for start in range(0, len(words), step)]


class Study:
    """A notebook's corpus, its pools and their scores. Nothing is read until a condition must be computed.

    The exception is a user's function, which runs every time, since its rows are keyed by what it returns.
    """

    def __init__(self, p: "Parameters", run: Run) -> None:
        self._p, self._run = p, run
        self.corpus = Corpus.named(p.corpus, p.wikipedia_files)
        self._splits: dict[tuple[str, int], Split] = {}
        self._scoring: dict[str, dict[str, Any]] = {}
        # These go to the workers with the study.
        self._held_scores: dict[tuple[str, str], Scores] = {}
        self._held_choices: dict[tuple[Any, ...], dict[str, list[str]]] = {}

    def split(self, task: str, pool: int | None = None) -> Split:
        """The corpus divided for a task, with `pool` sentences for each word in place of the usual number."""
        p, size = self._p, pool or self._p.sentences_per_word
        split = Split(self.corpus, task, p.size == "demo", size, p.max_words, p.background_words, p.seed)
        return self._splits.setdefault((task, size), split)

    def learner(self, kind: str) -> Background:
        p = self._p
        return Background(kind, p.dimensions, p.min_count, p.background_epochs, p.seed, p.buckets)

    def background(self, task: str, learner: str) -> "Word2Vec":
        """A private copy of the model that has read the task's non-target sentences."""
        split = self.split(task)
        return self.learner(learner).load(split.settings, lambda: split.background(split.task_words))

    def settings(self, pooled: Pooled, scorer: str) -> dict[str, Any]:
        """All that determines these pools' scores."""
        place = (digest(pooled.settings), scorer)
        if ":" in scorer and ScorerName.of(scorer).function:
            if place not in self._held_scores:
                rows = [self._score(pooled, scorer, words) for words in _shards(pooled)]
                self._held_scores[place] = dict(zip(pooled.pools, np.vstack(rows), strict=True))
            return pooled.settings | {"scoring": function_settings(list(self._held_scores[place].values()))}
        settings = pooled.settings | {"scoring": self._scoring_of(scorer)}
        if settings["scoring"]["model"] in _SLOW and place not in self._held_scores:
            self._held_scores[place] = self._scores_from_rows(pooled, scorer, settings)
        return settings

    def scores(self, pooled: Pooled, scorer: str) -> Scores:
        place = (digest(pooled.settings), scorer)
        if place not in self._held_scores:
            rows = np.vstack([self._shard(pooled, scorer, words) for words in _shards(pooled)])
            self._held_scores[place] = dict(zip(pooled.pools, rows, strict=True))
        return self._held_scores[place]

    def choose(
        self,
        pooled: Pooled,
        scorer: str,
        curriculum: str,
        k: int,
        seed: int,
        model: "Word2Vec | None" = None,
    ) -> dict[str, list[str]]:
        """Each word's k sentences. `representative` reads the learner's background, `model`, and no score."""
        if curriculum == "representative":
            assert model, "this curriculum needs a background model"
            return representative(pooled.pools, model, k)
        if curriculum in UNSCORED:
            alike = {word: np.zeros(len(pool)) for word, pool in pooled.pools.items()}
            return choose(pooled.pools, alike, curriculum, k, seed)
        if held := self._held_choices.get((digest(pooled.settings), scorer, curriculum, k, seed)):
            return held
        return choose(pooled.pools, self.scores(pooled, scorer), curriculum, k, seed)

    def choice_settings(
        self, pooled: Pooled, scorer: str, curriculum: str, k: int, seed: int
    ) -> dict[str, Any]:
        """All that determines `choose`, besides its arguments."""
        settings = self.settings(pooled, scorer) if scorer else pooled.settings
        if not isinstance(curriculum, Named):
            return settings
        self.score_ahead([(pooled, scorer)])
        chosen = self.choose(pooled, scorer, curriculum, k, seed)
        self._held_choices[digest(pooled.settings), scorer, curriculum, k, seed] = chosen
        return settings | {"chosen": digest(chosen)}

    def prepare(self, conditions: Iterable[dict[str, Any]], backgrounds: bool = True) -> None:
        """For `run.rows`: read the corpus once for all tasks, and then score and train in parallel."""
        conditions = list(conditions)
        scored = [(self.split(one["task"], one.get("pool")), one["scorer"]) for one in conditions]
        splits = tuple(dict.fromkeys(split for split, _ in scored))
        self._run.build("corpus", {splits: partial(prepare, splits)})
        self.score_ahead((split, scorer) for split, scorer in dict.fromkeys(scored) if scorer)
        learners = {(one["task"], one["learner"]) for one in conditions if backgrounds and "learner" in one}
        self._run.build("backgrounds", {pair: partial(self.background, *pair) for pair in sorted(learners)})

    def score_ahead(self, wanted: Iterable[tuple[Pooled, str]]) -> None:
        """Score these pools in the workers."""
        jobs: dict[Any, Callable[[], object]] = {}
        for pooled, scorer in wanted:
            place = (digest(pooled.settings), scorer)
            for words in [] if place in self._held_scores else _shards(pooled):
                jobs[place, words[0]] = partial(self._shard, pooled, scorer, words)
        self._run.build("scores", jobs)

    def _scoring_of(self, scorer: str) -> dict[str, Any]:
        if scorer not in self._scoring:
            if scorer in _FITTED:
                settings = self._p.setup().settings(scorer, self._p.rated_set(self._p.train))
                self._scoring[scorer] = {"model": scorer, **settings}
            elif scorer == "length_chars":
                self._scoring[scorer] = {"model": scorer}
            else:
                self._scoring[scorer] = ScorerName.of(scorer).settings
        return self._scoring[scorer]

    def _score(self, pooled: Pooled, scorer: str, words: list[str]) -> np.ndarray:
        """A row of scores for each of these words."""
        sentences = [sentence for word in words for sentence in pooled.pools[word]]
        targets = np.repeat(words, pooled.sentences_per_word).tolist()
        scores: Any
        if scorer in _FITTED:
            from ctxinfo_lib.models.network import trained_network

            network = trained_network(scorer, self._p.rated_set(self._p.train), self._p.setup())
            scores = network.score(list(map(mask, sentences, targets)))
        elif scorer == "length_chars":
            scores = [len(text) for text in map(mask, sentences, targets)]
        else:
            scores = ScorerName.of(scorer).load(self._p.device).score(sentences, targets)["score"]
        return np.asarray_chkfinite(scores).reshape(len(words), -1)

    def _shard(self, pooled: Pooled, scorer: str, words: list[str]) -> np.ndarray:
        def write(folder: Path) -> None:
            np.save(folder / "scores.npy", self._score(pooled, scorer, words))

        folder = cached_folder("scores", [self._scoring_of(scorer), pooled.settings, words], write)
        return np.load(folder / "scores.npy")

    def _scores_from_rows(self, pooled: Pooled, scorer: str, settings: dict[str, Any]) -> Scores:
        def one_part(model: str, part: int) -> Iterator[dict[str, Any]]:
            mine = _shards(pooled)[part::_PARTS]
            if not mine:
                yield {"words": [], "scores": []}
            for words in mine:
                # `str` gives the fewest digits that tell single-precision numbers apart.
                scores = [[float(str(score)) for score in row] for row in self._shard(pooled, scorer, words)]
                yield {"words": words, "scores": scores}

        conditions = [{"model": settings["scoring"]["model"], "part": part} for part in range(_PARTS)]
        found: Scores = {}
        # Run's own method, since the parameter `only` must not leave these out.
        for row in Run.rows(self._run, "pool_scores", conditions, one_part, settings).itertuples():
            found.update(zip(json.loads(row.words), np.array(json.loads(row.scores)), strict=True))
        return found


def score_profile(split: Split, scores: Scores, bins: int = 20) -> dict[str, Any]:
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
    ranks = [unit(rankdata(array) - (array.size + 1) / 2).reshape(array.shape) for array in (values, lengths)]
    by_word = len(values) * (ranks[0] * ranks[1]).sum(1)  # their mean is Spearman's correlation
    return {
        "histogram": [counts.tolist(), edges.round(4).tolist()],
        "by_length": by_length,
        **stored("spearman_words", mean_over_words(pd.Series(by_word, list(split.pools)))),
    }
