"""One streaming pass over a corpus: a pool of sentences for each word, and text for the background."""

import hashlib
import json
from bisect import insort
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TextIO

import numpy as np
import pandas as pd

from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.data.similarity import pairs_checksum, word_pairs
from ctxinfo_lib.errors import UserError
from ctxinfo_lib.text.masking import target_spans
from ctxinfo_lib.text.words import caseless, words
from ctxinfo_lib.workflow.cache import cached_together

SHORTEST, LONGEST = 10, 30  # words in a target sentence
MIN_PAIRS = 3
_LINE_WORDS = 5000  # gensim ignores the end of a very long sentence


class Pooled(Protocol):
    """Words, each with a pool of sentences."""

    @property
    def sentences_per_word(self) -> int: ...

    @property
    def settings(self) -> dict[str, Any]:
        """All that determines the pools."""

    @property
    def pools(self) -> dict[str, list[str]]: ...


def plain_words(sentence: str) -> list[str]:
    """A sentence as the learners read it."""
    return words(caseless(sentence))


def lines_of(tokens: list[str]) -> Iterator[list[str]]:
    return (tokens[i : i + _LINE_WORDS] for i in range(0, len(tokens), _LINE_WORDS))


class Sampler:
    """Keeps up to `size` distinct sentences for each candidate, evenly from those that hold it alone.

    It also writes sentences to `text`, until that has `text_words` words in sentences with no candidate.
    """

    def __init__(
        self, candidates: Collection[str], size: int, seed: int, text: TextIO, text_words: int
    ) -> None:
        self._held: dict[str, list[tuple[bytes, str]]] = {word: [] for word in sorted(candidates)}
        self._size, self._seed, self._text, self._room = size, seed, text, text_words

    def add(self, sentence: str, tokens: list[str]) -> bool:
        """Whether the sentence entered a pool."""
        found = [token for token in tokens if token in self._held]
        if self._room > 0 and tokens:
            self._text.write(" ".join(tokens) + "\n")
            self._room -= 0 if found else len(tokens)
        if len(found) == 1 and SHORTEST <= len(tokens) <= LONGEST:
            # Keeping the lowest hashes is an even sample that ignores repeats and the corpus's order.
            ticket = hashlib.blake2b(f"{self._seed} {' '.join(tokens)}".encode(), digest_size=8).digest()
            pool = self._held[found[0]]
            wanted = len(pool) < self._size or ticket < pool[-1][0]
            if wanted and all(ticket != held for held, _ in pool) and not target_spans(sentence):
                insort(pool, (ticket, sentence))
                del pool[self._size :]
                return True
        return False

    @property
    def pools(self) -> dict[str, list[str]]:
        return {word: [sentence for _, sentence in pool] for word, pool in self._held.items()}


def best_connected(eligible: Iterable[str], pairs: pd.DataFrame, limit: int) -> list[str]:
    """Drop the word in fewest pairs until `limit` remain. No rating is used."""
    kept = set(eligible)
    links = list(zip(pairs["first"], pairs["second"], strict=True))
    while limit and len(kept) > limit:
        degree = Counter(word for link in links if kept.issuperset(link) for word in link)
        kept.remove(min(kept, key=lambda word: (degree[word], word)))
    return sorted(kept)


@dataclass(frozen=True)
class Split:
    """A corpus divided for one similarity task. It reads nothing until it is asked for sentences."""

    corpus: Corpus
    task: str
    built_in_pairs: bool
    sentences_per_word: int
    max_words: int
    background_words: int
    seed: int

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent no pools, and reads them from the cache."""
        return Split, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def settings(self) -> dict[str, Any]:
        return {
            "split_version": 1,
            "corpus": self.corpus.checksum,
            "pairs_data": pairs_checksum(self.task, self.built_in_pairs),
            "sentences_per_word": self.sentences_per_word,
            "max_words": self.max_words,
            "background_words": self.background_words,
            "split_seed": self.seed,
        }

    @cached_property
    def all_pairs(self) -> pd.DataFrame:
        return word_pairs(self.task, self.built_in_pairs)

    @property
    def task_words(self) -> set[str]:
        return {*self.all_pairs["first"], *self.all_pairs["second"]}

    def _pairs_among(self, targets: Collection[str]) -> pd.DataFrame:
        return self.all_pairs[self.all_pairs[["first", "second"]].isin(set(targets)).all(axis=1)]

    def _save_pools(self, pools: dict[str, list[str]], formats: set[str], folder: Path) -> None:
        size = self.sentences_per_word
        eligible = [word for word, pool in pools.items() if len(pool) == size]
        targets = best_connected(eligible, self.all_pairs, self.max_words)
        if (n_pairs := len(self._pairs_among(targets))) < MIN_PAIRS:
            raise UserError(
                f"The corpus (read as {', '.join(sorted(formats)) or 'empty'}) is too small for {self.task}: "
                f"{len(eligible)} words have {size} sentences, and the {len(targets)} kept make "
                f"{n_pairs} pairs of the {MIN_PAIRS} needed. "
                "Use more text, a lower sentences_per_word or a higher max_words."
            )
        facts = {
            "formats": sorted(formats),
            "eligible": len(eligible),
            "pools": {w: pools[w] for w in targets},
        }
        (folder / "pools.json").write_text(json.dumps(facts), encoding="utf-8")

    @cached_property
    def _folder(self) -> Path:
        return prepare([self])[0]

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return json.loads((self._folder / "pools.json").read_text(encoding="utf-8"))

    @property
    def pools(self) -> dict[str, list[str]]:
        """Each target word's sentences, as written, in a random order."""
        return self._facts["pools"]

    @property
    def pairs(self) -> pd.DataFrame:
        """The task's pairs whose words are both targets."""
        return self._pairs_among(self.pools)

    def sentences(self) -> Iterator[list[str]]:
        """The corpus as the learners read it, up to where it has given enough for the background."""
        with (self._folder / "text.txt").open(encoding="utf-8") as text:
            yield from map(str.split, text)

    def _text_without(self, held_out: frozenset[str]) -> Iterator[list[str]]:
        room = self.background_words
        for tokens in self.sentences():
            if room <= 0:
                return
            if held_out.isdisjoint(tokens):
                room -= len(tokens)
                yield from lines_of(tokens)

    def background(
        self, held_out: Collection[str], mixed_in: Sequence[list[str]] = ()
    ) -> Iterator[list[str]]:
        """Up to about `background_words` words, in sentences that have no held-out word.

        `mixed_in` is scattered through them, since a learner's rate falls as it reads.
        """
        banned = frozenset(held_out)
        extra: dict[int, list[list[str]]] = {}
        if mixed_in:
            count = sum(1 for _ in self._text_without(banned))
            places = np.random.default_rng(self.seed).integers(max(count, 1), size=len(mixed_in))
            for place, sentence in zip(places.tolist(), mixed_in, strict=True):
                extra.setdefault(place, []).append(sentence)
        for place, sentence in enumerate(self._text_without(banned)):
            yield from [sentence, *extra.get(place, [])]

    def coverage(self) -> dict[str, Any]:
        return {
            "read_as": ", ".join(self._facts["formats"]),
            "task_words": len(self.task_words),
            "eligible_words": self._facts["eligible"],
            "target_words": len(self.pools),
            "task_pairs": len(self.all_pairs),
            "pairs": len(self.pairs),
        }


def prepare(splits: Sequence[Split]) -> list[Path]:
    """The cached folders of splits that share a corpus. It is read once for all that are missing."""

    def build(folders: dict[int, Path]) -> None:
        formats, samplers = set(), {}
        with ExitStack() as stack:
            for i, folder in folders.items():
                own, text = splits[i], stack.enter_context((folder / "text.txt").open("w", encoding="utf-8"))
                samplers[i] = Sampler(
                    own.task_words, own.sentences_per_word, own.seed, text, own.background_words
                )
            for sentence, found in splits[0].corpus.sentences():
                formats.add(found)
                tokens = plain_words(sentence)
                for sampler in samplers.values():
                    sampler.add(sentence, tokens)
        for i, folder in folders.items():
            splits[i]._save_pools(samplers[i].pools, formats, folder)

    return cached_together("splits", [split.settings for split in splits], build)
