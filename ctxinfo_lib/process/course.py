"""Put a learner through the exam: on the sentences that a curriculum chooses, or across two genres."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.data.corpus_file import read_file
from ctxinfo_lib.data.download import checksum_of, fetch, sources_of
from ctxinfo_lib.errors import UserError
from ctxinfo_lib.learning.background import Background
from ctxinfo_lib.learning.curricula import UNSCORED, choose, curriculum_name, word_random
from ctxinfo_lib.learning.learners import Learner
from ctxinfo_lib.learning.pools import Sampler, plain_words
from ctxinfo_lib.learning.representative import representative
from ctxinfo_lib.process.exam import Exam, Material, Result
from ctxinfo_lib.process.probes import ProbeSet
from ctxinfo_lib.scorers.naming import load_scorer
from ctxinfo_lib.workflow.cache import cached_folder

if TYPE_CHECKING:
    from gensim.models import Word2Vec

FICTION = "chilit"  # the children's books, by their name among the sources


def _as_read(chosen: Mapping[str, Sequence[str]]) -> Material:
    return {word: list(map(plain_words, sentences)) for word, sentences in chosen.items()}


@dataclass(frozen=True)
class Course:
    """Each probe's sentences, in the order of study. `high` starts with its highest score."""

    studied: dict[str, list[str]]  # from its whole pool
    first: dict[str, list[str]]  # half as many from its first domain, before a change of domain or sense
    moved: dict[str, list[str]]  # from its second domain

    @classmethod
    def by_scores(
        cls, probe_set: ProbeSet, scores: Mapping[str, np.ndarray], curriculum: str, k: int, seed: int
    ) -> "Course":
        def in_domain(domain: int, count: int) -> dict[str, list[str]]:
            their_scores = {one.word: scores[one.word][one.domains[domain]] for one in probe_set.probes}
            return choose(probe_set.pools_in(domain), their_scores, curriculum, count, seed)

        return cls(
            choose(probe_set.pools, scores, curriculum, k, seed), in_domain(0, k // 2), in_domain(1, k)
        )

    @classmethod
    def by_resemblance(cls, probe_set: ProbeSet, model: "Word2Vec", k: int) -> "Course":
        """The curriculum `representative`. Within a domain, the sentences resemble that domain's."""
        return cls(
            representative(probe_set.pools, model, k),
            representative(probe_set.pools_in(0), model, k // 2),
            representative(probe_set.pools_in(1), model, k),
        )

    def results(
        self, exam: Exam, new_learner: Callable[[int], Learner], ks: Sequence[int], seed: int
    ) -> Iterator[Result]:
        """Every test, each on a new learner. `ks` are the testing intervals, rising."""
        studied, first, moved = _as_read(self.studied), _as_read(self.first), _as_read(self.moved)
        yield from exam.acquisition(new_learner(seed), studied, ks)
        yield from exam.stability(new_learner(seed), first, moved, ks)
        yield from exam.agility(new_learner(seed), first, moved, ks)
        yield from exam.order(new_learner, studied, ks, seed)


def fiction_pools(probes: Iterable[str], size: int, seed: int) -> dict[str, list[str]]:
    """Sentences from children's books, for the probes that have so many there."""
    probes = sorted(probes)

    def sample(folder: Path) -> None:
        sampler = Sampler(probes, size, seed, StringIO(), 0)
        for source in sources_of(FICTION):
            for sentence, _ in read_file(fetch(source)):
                sampler.add(sentence, plain_words(sentence))
        full = {word: pool for word, pool in sampler.pools.items() if len(pool) == size}
        (folder / "pools.json").write_text(json.dumps(full), encoding="utf-8")

    folder = cached_folder("fiction", [checksum_of(FICTION), probes, size, seed], sample)
    return json.loads((folder / "pools.json").read_text(encoding="utf-8"))


def stability_across(
    probe_set: ProbeSet,
    fiction: Mapping[str, list[str]],
    new_learner: Callable[[], Learner],
    ks: Sequence[int],
    seed: int,
) -> Iterator[tuple[str, Result]]:
    """After the last k of random sentences from the corpus, as many more: from it, and from `fiction`."""
    if not fiction:
        raise UserError(
            f"genres: no probe has {ks[-1]} sentences in the children's books. Use fewer exposures, or leave "
            "that table out with `only`."
        )

    def shuffled(word: str, pool: list[str]) -> list[list[str]]:
        return [plain_words(pool[i]) for i in word_random(word, seed, "genres").permutation(len(pool))]

    usual = {word: shuffled(word, probe_set.pools[word]) for word in fiction}
    first = {word: pool[: ks[-1]] for word, pool in usual.items()}
    changes = {
        "none": {word: pool[ks[-1] :] for word, pool in usual.items()},
        "fiction": {word: shuffled(word, pool) for word, pool in fiction.items()},
    }
    # This test needs no partner, and a probe's may have too few sentences to take part.
    probes = [replace(probe, partner=probe.word) for probe in probe_set.probes if probe.word in fiction]
    exam = Exam(probes, probe_set.known, probe_set.seed)
    for change, moved in changes.items():
        for result in exam.stability(new_learner(), first, moved, ks):
            yield change, result


def examine(
    new_learner: Callable[[Mapping[str, int], int], Learner],
    corpus: str | Path,
    *,
    curriculum: str | Callable[..., Sequence[str]] = "random",
    scorer: str | Path = "fast",
    exposures: Sequence[int] = (1, 2, 4),
    probes_per_field: int = 4,
    test_contexts: int = 4,
    min_count: int = 5,
    background_words: int = 1_000_000,
    seed: int = 0,
) -> pd.DataFrame:
    """A row of `test`, `k`, `score` and `chance` for each test and each number of exposures.

    `new_learner(known, seed)` gives a learner that has met no probe; `known` has the count of each word that
    may be a neighbour. `corpus` is a file, a folder, `wikipedia` or `demo`. The probes come from the
    project's own semantic fields, and each has a pool of four times the most exposures. `curriculum` is as in
    `build_curriculum`.
    """
    curriculum = curriculum_name(curriculum)
    if max(exposures, default=0) < 2 or min(exposures) < 1:
        raise UserError("exposures: each must be at least 1, and the test of order needs one of at least 2.")
    loaded = None if curriculum in UNSCORED else load_scorer(scorer)
    probe_set = ProbeSet(
        Corpus.named(corpus),
        with_bless=False,
        per_field=probes_per_field,
        sentences_per_word=4 * max(exposures),
        test_contexts=test_contexts,
        background_words=background_words,
        min_count=min_count,
        seed=seed,
    )
    if curriculum == "representative":
        background = Background("word2vec", dimensions=100, min_count=min_count, epochs=5, seed=seed)
        model = background.load(probe_set.settings, probe_set.background)
        course = Course.by_resemblance(probe_set, model, max(exposures))
    else:
        scores = {
            word: loaded.score(pool, word)["score"].to_numpy() if loaded else np.zeros(len(pool))
            for word, pool in probe_set.pools.items()
        }
        course = Course.by_scores(probe_set, scores, curriculum, max(exposures), seed)
    exam = Exam(probe_set.probes, probe_set.known, seed)
    results = course.results(exam, partial(new_learner, probe_set.known), sorted(set(exposures)), seed)
    rows = [(found.test, found.k, np.mean(found.scores), found.chance) for found in results]
    return pd.DataFrame(rows, columns=["test", "k", "score", "chance"])
