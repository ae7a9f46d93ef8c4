"""Gold vectors for Experiment 4: what a model makes of a word from the sentences that no learner is given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ctxinfo_lib.data.download import checksum_of
from ctxinfo_lib.errors import UserError
from ctxinfo_lib.evaluation.replicates import REPLICATES
from ctxinfo_lib.learning import additive
from ctxinfo_lib.learning.background import Background
from ctxinfo_lib.learning.curricula import CURRICULA, word_random
from ctxinfo_lib.learning.pools import Pooled, Split, plain_words, prepare
from ctxinfo_lib.learning.study import Study
from ctxinfo_lib.workflow.cache import cached_folder

if TYPE_CHECKING:
    from gensim.models import Word2Vec

    from ctxinfo_lib.parameters import Parameters
    from ctxinfo_lib.workflow.run import Run

Pools = dict[str, list[str]]  # each word's sentences


class Gold:
    """A model that has read the background, and each sentence of a split's pools that is not held out."""

    def __init__(self, split: Split, background: Background, held_out: Sequence[Pools]) -> None:
        self._split, self._background = split, background
        self.sentences: Pools = {}
        positions = {}
        for word, pool in split.pools.items():
            taken = {sentence for pools in held_out for sentence in pools[word]}
            positions[word] = [i for i, sentence in enumerate(pool) if sentence not in taken]
            self.sentences[word] = [pool[i] for i in positions[word]]
            if not self.sentences[word]:
                raise UserError(f"Every sentence of {word!r} is held out, so it can have no gold vector.")
        # A notebook decides what is held out, so the cache must go by the sentences themselves.
        self._identity = [split.settings, background.settings, positions]

    def _text(self) -> Iterator[list[str]]:
        mixed_in = [plain_words(sentence) for own in self.sentences.values() for sentence in own]
        return self._split.background(self._split.pools, mixed_in)

    @cached_property
    def model(self) -> "Word2Vec":
        return self._background.load(self._identity, self._text, keep=self.sentences)

    def induction_matrix(self) -> np.ndarray:
        """The linear map of `a_la_carte`, fitted to all words but the targets."""

        def fit(folder: Path) -> None:
            index, vectors = self.model.wv.key_to_index, np.asarray(self.model.wv.vectors)
            matrix = additive.induction_matrix(self._text(), index, vectors, held_out=self.sentences)
            np.save(folder / "map.npy", matrix)

        return np.load(cached_folder("induction", self._identity, fit) / "map.npy")


@dataclass(frozen=True)
class Candidates:
    """The first sentences of each pool, for all scorers to choose from.

    A pool's order is that of its sampling, so these are also the pools of a smaller split.
    """

    split: Split
    sentences_per_word: int
    words: int = 0  # a random sample of so many; 0 takes all

    @property
    def settings(self) -> dict[str, Any]:
        settings = self.split.settings | {"candidates_version": 1, "candidate_words": self.words}
        if self.sentences_per_word != self.split.sentences_per_word // 4:  # stored keys imply a quarter
            settings["candidate_sentences"] = self.sentences_per_word
        return settings

    @cached_property
    def pools(self) -> Pools:
        whole, seed = self.split.pools, self.split.seed
        kept = sorted(whole, key=lambda word: word_random(word, seed, "sample").random())
        if self.words:
            kept = kept[: self.words]
        return {word: whole[word][: self.sentences_per_word] for word in sorted(kept)}


def around(tokens: list[str], word: str, reach: int) -> list[str]:
    """The word, with up to `reach` others on each side."""
    at = tokens.index(word)
    return tokens[max(at - reach, 0) : at + reach + 1]


class GoldStudy(Study):
    """The pools of Experiment 4's two designs, and the settings of their rows.

    In the paper's design each of `curricula` holds out a pool. The shared design holds out the first
    `candidates` sentences of each word.
    """

    def __init__(self, p: "Parameters", run: "Run", curricula: Iterable[str], candidates: int) -> None:
        super().__init__(p, run)
        self._added = [name for name in curricula if name not in CURRICULA]
        self._candidates = candidates
        self._samples = {one["scorer"]: one["words"] for one in p.grid("sampled_words")}
        self._common = self.learner("word2vec").settings | {"replicates": REPLICATES}

    def _scored(self, task: str, scorer: str) -> Pooled:
        candidates = self.candidates(task, scorer)
        if scorer in ("bert_att", "bert_scaled") and not self._p.max_words and not candidates.words:
            # Experiment 3's pools, which hold the candidates and are scored already.
            return self.split(task, candidates.sentences_per_word)
        return candidates

    def candidates(self, task: str, scorer: str = "") -> Candidates:
        """A scorer in the block `sampled_words` has only so many of the words."""
        return Candidates(self.split(task), self._candidates, self._samples.get(scorer, 0))

    def choose_candidates(self, task: str, scorer: str, curriculum: str, k: int, seed: int) -> Pools:
        chosen = self.choose(self._scored(task, scorer), scorer, curriculum, k, seed)
        return {word: chosen[word] for word in self.candidates(task, scorer).pools}

    def paper_settings(self, task: str, scorer: str, **_: Any) -> dict[str, Any]:
        """A curriculum beyond the paper's five changes the gold vectors, and so every row."""
        split, size, seed = self.split(task), self._p.pool_size, self._p.seed
        settings = self.settings(split, scorer) | self._common | {"pool_size": size}
        if self._added:
            settings["also_held_out"] = {
                name: self.choice_settings(split, scorer, name, size, seed).get("chosen")
                for name in self._added
            }
        return settings

    def shared_settings(
        self, size: int, task: str, scorer: str, curriculum: str, seed: int, **_: Any
    ) -> dict[str, Any]:
        scored = self.choice_settings(self._scored(task, scorer), scorer, curriculum, size, seed)
        return self.unscored_settings(task) | {"scored": scored, "pool_size": size}

    def unscored_settings(self, task: str, **_: Any) -> dict[str, Any]:
        """For rows on shared gold that no scorer has a part in."""
        return self.candidates(task).settings | self._common

    def benchmark_settings(self, task: str, benchmark: str, **_: Any) -> dict[str, Any]:
        return self.unscored_settings(task) | {"test_data": checksum_of(benchmark)}

    def prepare_paper(self, conditions: Sequence[dict[str, Any]]) -> None:
        self.prepare(conditions, backgrounds=False)

    def prepare_shared(self, conditions: Sequence[Mapping[str, Any]]) -> None:
        pairs = dict.fromkeys((one["task"], one["scorer"]) for one in conditions)
        splits = tuple(dict.fromkeys(self.split(task) for task, _ in pairs))
        self._run.build("corpus", {splits: partial(prepare, splits)})
        self.score_ahead((self._scored(task, scorer), scorer) for task, scorer in pairs)
