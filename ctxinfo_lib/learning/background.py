"""Word2Vec and FastText: a background model, trained once and mapped copy-on-write, that learns new words."""

import weakref
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import numpy as np
from scipy import sparse

from ctxinfo_lib.errors import UserError
from ctxinfo_lib.learning.pools import plain_words
from ctxinfo_lib.workflow.cache import cached_folder
from ctxinfo_lib.workflow.files import file_sha256

if TYPE_CHECKING:
    from gensim.models import Word2Vec

_PAPER = {"sg": 1, "window": 5, "negative": 5, "alpha": 0.025, "sample": 0.001}
_MIN_VOCABULARY = 10
_NEVER_THINNED = np.uint32(2**32 - 1)


def word_vectors(model: "Word2Vec", words: Sequence[str]) -> np.ndarray:
    """A copy of these words' vectors. FastText's are the mean of the word's own row and its n-grams'."""
    table = model.wv
    rows = [table.key_to_index[word] for word in words]
    if not getattr(table, "bucket", 0):
        return np.array(table.vectors[rows])
    buckets = [table.buckets_word[row] for row in rows]
    ends = np.cumsum([0, *map(len, buckets)])
    parts = sparse.csr_array(
        (np.ones(ends[-1], np.float32), np.concatenate(buckets), ends), (len(rows), table.bucket)
    )
    sizes = np.diff(ends).astype(np.float32)[:, None] + 1
    return np.array((table.vectors_vocab[rows] + parts @ table.vectors_ngrams) / sizes)


def _load_fasttext(path: str) -> "Word2Vec":
    """gensim rebuilds every word's vector in a Python loop on loading and after each step. This does not."""
    from gensim.models.fasttext import FastText, FastTextKeyedVectors

    def skip(table: FastTextKeyedVectors) -> None:
        table.vectors = table.vectors_vocab  # training reads only its shape

    with patch.object(FastTextKeyedVectors, "adjust_vectors", skip):
        model = FastText.load(path, mmap="c")
    # A table that held itself would keep its gigabytes until Python next searched for garbage.
    model.wv.adjust_vectors = partial(skip, weakref.proxy(model.wv))
    return model


@dataclass(frozen=True)
class Background:
    learner: str
    dimensions: int
    min_count: int
    epochs: int
    seed: int
    buckets: int = 0

    @property
    def settings(self) -> dict[str, Any]:
        buckets = self.buckets if self.learner == "fasttext" else 0
        return {"background": asdict(self) | {"buckets": buckets, "version": 1}}

    def _train(self, sentences: Iterable[list[str]], keep: Collection[str], folder: Path) -> None:
        from gensim.models import FastText, Word2Vec
        from gensim.models.word2vec import LineSentence
        from gensim.utils import RULE_DEFAULT, RULE_KEEP

        text = folder / "text.txt"
        with text.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(sentence) + "\n" for sentence in sentences)
        # One thread: gensim repeats exactly only then.
        options = _PAPER | {"vector_size": self.dimensions, "min_count": self.min_count, "workers": 1}
        options |= {"epochs": self.epochs, "seed": self.seed}
        model = (
            FastText(bucket=self.buckets, **options) if self.learner == "fasttext" else Word2Vec(**options)
        )
        with text.open("rb") as file:
            lines = LineSentence(file)
            model.build_vocab(lines, trim_rule=lambda word, *_: RULE_KEEP if word in keep else RULE_DEFAULT)
            if len(model.wv) - len(keep) < _MIN_VOCABULARY:
                raise UserError(
                    f"The background has only {len(model.wv) - len(keep)} words that occur {self.min_count} "
                    "times. Use more text, a higher background_words or a lower min_count."
                )
            model.train(lines, total_words=model.corpus_total_words, epochs=self.epochs)
        text.unlink()
        model.save(str(folder / "model"), sep_limit=0)
        (folder / "model.sha256").write_text(file_sha256(folder / "model"))

    def load(
        self, identity: Any, sentences: Callable[[], Iterable[list[str]]], keep: Collection[str] = ()
    ) -> "Word2Vec":
        """A private copy of the model of these sentences. `identity` must determine them and `keep`.

        Words in `keep` get a vector however rare they are. Read FastText's with `word_vectors` only.
        """
        from gensim.models import Word2Vec

        config = [self.settings, identity]
        folder = cached_folder("backgrounds", config, lambda new: self._train(sentences(), keep, new))
        if file_sha256(folder / "model") != (folder / "model.sha256").read_text():  # gensim unpickles it
            raise UserError(f"The cached model in {folder} is damaged. Delete that folder and run again.")
        path = str(folder / "model")
        return _load_fasttext(path) if self.learner == "fasttext" else Word2Vec.load(path, mmap="c")


def study_order(curriculum: Mapping[str, list[str]], seed: int, in_order: bool) -> list[str]:
    """All the sentences, shuffled. `in_order` puts every word's first before any word's second, and so on."""
    placed = [pair for word in sorted(curriculum) for pair in enumerate(curriculum[word])]
    # The learning rate falls during an update, so going word by word would favour the early words.
    placed = [placed[i] for i in np.random.default_rng(seed).permutation(len(placed))]
    if in_order:
        placed.sort(key=lambda pair: pair[0])
    return [sentence for _, sentence in placed]


def admit(model: "Word2Vec", new: Sequence[Sequence[str]], never_thinned: Sequence[str], seed: int) -> None:
    """Add the words of `new` to the vocabulary."""
    # A saved model carries its generator's state, which would make every repeat the same.
    model.seed, model.random = seed, np.random.RandomState(seed)
    # gensim ignores min_count=0 here; 1 means the same.
    model.build_vocab(new, update=True, min_count=1)
    for word in never_thinned:
        model.wv.set_vecattr(word, "sample_int", _NEVER_THINNED)


def update(
    model: "Word2Vec",
    curriculum: Mapping[str, list[str]],
    epochs: int,
    seed: int,
    plain: bool = False,
    in_order: bool = False,
) -> dict[str, np.ndarray]:
    """Train `model` in place on each word's sentences, and return the words' vectors.

    Only the targets join the vocabulary, in a fixed order, and they are never subsampled: curricula then
    differ in their sentences alone. `plain` admits every new word and leaves subsampling to gensim.
    """
    targets = sorted(curriculum)
    sentences = list(map(plain_words, study_order(curriculum, seed, in_order)))
    if plain:
        admit(model, sentences or [targets], [], seed)
    else:
        admit(model, [targets], targets, seed)
    if sentences:
        model.train(sentences, total_examples=len(sentences), epochs=epochs)
    return dict(zip(targets, word_vectors(model, targets), strict=True))
