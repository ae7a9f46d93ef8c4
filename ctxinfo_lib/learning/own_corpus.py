"""Experiment 3's two steps, for a user's own words and corpus."""

import io
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.errors import UserError, unknown_name
from ctxinfo_lib.learning.background import Background, update, word_vectors
from ctxinfo_lib.learning.curricula import UNSCORED, choose, curriculum_name, largest_k
from ctxinfo_lib.learning.pools import LONGEST, SHORTEST, Sampler, lines_of, plain_words
from ctxinfo_lib.learning.representative import representative
from ctxinfo_lib.scorers.interface import Scorer
from ctxinfo_lib.scorers.naming import load_scorer

if TYPE_CHECKING:
    from gensim.models import KeyedVectors, Word2Vec

_LEARNERS = ("word2vec", "fasttext")
_BUCKETS = 200_000
# The background that `representative` reads, and that `learn_vectors` starts from by default
_DIMENSIONS, _MIN_COUNT, _BACKGROUND_WORDS, _EPOCHS = 100, 5, 10_000_000, 5


def _targets(words: Iterable[str]) -> list[str]:
    if isinstance(words, str) or not (listed := list(words)):
        raise UserError("`words` should be a list of one or more words.")
    if phrases := [word for word in listed if len(plain_words(word)) != 1]:
        raise UserError(f"A learner takes single words, and {phrases[0]!r} is not one.")
    return [plain_words(word)[0] for word in listed]


def _trained(background: Background, corpus: Corpus, targets: Collection[str], size: int) -> "Word2Vec":
    """The model of up to `size` words of the corpus, in sentences with none of the targets."""
    held_out = set(targets)

    def sentences() -> Iterator[list[str]]:
        room = size
        for sentence, _ in corpus.sentences():
            if held_out.isdisjoint(tokens := plain_words(sentence)):
                yield from lines_of(tokens)
                room -= len(tokens)
            if room <= 0:
                return

    return background.load([corpus.checksum, sorted(held_out), size], sentences)


def build_curriculum(
    words: Iterable[str],
    corpus: str | Path,
    *,
    k: int = 4,
    curriculum: str | Callable[..., Sequence[str]] = "high",
    scorer: str | Path | Scorer = "fast",
    pool_size: int = 128,
    seed: int = 0,
) -> dict[str, list[str]]:
    """`k` sentences for each word, under its lower-cased form.

    `corpus` is a file, a folder, `wikipedia` or `demo`. A word's pool is an even sample of up to `pool_size`
    sentences of 10 to 30 words that hold it once, uninflected, and hold no other of `words`. `curriculum` is
    `low`, `non_high`, `random`, `non_low`, `high`, `representative`, or a function of (word, sentences,
    scores, k, random) that returns k of the sentences. `representative` needs no scorer: it trains the
    background that `learn_vectors` uses at its defaults.
    """
    curriculum = curriculum_name(curriculum)
    if not 1 <= k <= largest_k(curriculum, pool_size):
        raise UserError(
            f"k: {curriculum} takes from 1 to {largest_k(curriculum, pool_size)} sentences, not {k}."
        )
    loaded = None
    if curriculum not in UNSCORED:
        loaded = scorer if isinstance(scorer, Scorer) else load_scorer(scorer)
    targets, text = _targets(words), Corpus.named(corpus)
    sampler = Sampler(targets, pool_size, seed, io.StringIO(), text_words=0)
    for sentence, _ in text.sentences():
        sampler.add(sentence, plain_words(sentence))
    pools = {word: sampler.pools[word] for word in targets}
    if few := [
        f"{word} ({len(pool)})" for word, pool in pools.items() if largest_k(curriculum, len(pool)) < k
    ]:
        raise UserError(
            f"The corpus has too few sentences of {SHORTEST} to {LONGEST} words for {curriculum} to take "
            f"{k}: {', '.join(few)}."
        )
    if curriculum == "representative":
        background = Background("word2vec", _DIMENSIONS, _MIN_COUNT, _EPOCHS, seed)
        return representative(pools, _trained(background, text, targets, _BACKGROUND_WORDS), k)
    scores = {
        word: loaded.score(pool, word)["score"].to_numpy() if loaded else np.zeros(len(pool))
        for word, pool in pools.items()
    }
    return choose(pools, scores, curriculum, k, seed)


def learn_vectors(
    curriculum: Mapping[str, Sequence[str]],
    corpus: str | Path,
    *,
    learner: str = "word2vec",
    dimensions: int = _DIMENSIONS,
    min_count: int = _MIN_COUNT,
    background_words: int = _BACKGROUND_WORDS,
    epochs: int = _EPOCHS,
    seed: int = 0,
) -> "KeyedVectors":
    """Vectors for the curriculum's words and for the background's, as gensim's `KeyedVectors`.

    A `word2vec` or `fasttext` model first reads up to `background_words` words of the corpus, in sentences
    with none of the curriculum's words. That model is cached. It then studies the curriculum.
    """
    from gensim.models import KeyedVectors

    if learner not in _LEARNERS:
        raise unknown_name("learner", learner, _LEARNERS)
    studied = dict(zip(_targets(curriculum), map(list, curriculum.values()), strict=True))
    for word, sentences in studied.items():
        if not any(word in plain_words(sentence) for sentence in sentences):
            raise UserError(f"No sentence of the curriculum for {word!r} holds that word.")
    background = Background(learner, dimensions, min_count, epochs, seed, _BUCKETS)
    model = _trained(background, Corpus.named(corpus), studied, background_words)
    update(model, studied, epochs, seed)
    vectors = KeyedVectors(dimensions)
    vectors.add_vectors(model.wv.index_to_key, word_vectors(model, model.wv.index_to_key))
    return vectors
