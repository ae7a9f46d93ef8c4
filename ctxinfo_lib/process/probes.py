"""Choose probe words from semantic fields, and divide a corpus into their sentences and a background."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain, islice
from math import log
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

import numpy as np
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.preprocessing import normalize

from ctxinfo_lib.data.corpus import Corpus
from ctxinfo_lib.data.fields import Field, fields_checksum, semantic_fields
from ctxinfo_lib.errors import UserError
from ctxinfo_lib.learning.curricula import word_random
from ctxinfo_lib.learning.pools import LONGEST, SHORTEST, Sampler, lines_of, plain_words
from ctxinfo_lib.text.words import forms
from ctxinfo_lib.workflow.cache import cached_folder

MIN_MATES = 3  # members of a probe's field that the background must know
PASSAGE = 20  # sentences
_TOPICS = 50
_MARGIN = 1.5  # for sentences that turn out to be repeats, or to hold a second probe


@dataclass(frozen=True)
class Probe:
    word: str
    field: str
    source: str
    per_million: float
    mates: list[str]  # the members of its field that the background knows
    partner: str  # a probe of another field, of the same word class and the nearest frequency
    held_out: list[str]  # sentences that are never studied
    domains: list[list[int]]  # two groups of positions in its pool


def choose_probes(
    fields: Sequence[Field], common: Collection[str], eligible: Collection[str], limit: int, seed: int
) -> dict[str, Field]:
    """Up to `limit` eligible words of each field at random, and no more than a third of its common words."""
    chosen: dict[str, Field] = {}
    for field in fields:
        order = word_random(field.name, seed, "probes").permutation(sorted(field.members)).tolist()
        room = min(limit, sum(word in common for word in order) // 3)
        chosen |= dict.fromkeys([word for word in order if word in eligible][:room], field)
    return dict(sorted(chosen.items()))


def partners(fields: Mapping[str, Field], counts: Mapping[str, int]) -> dict[str, str]:
    """For each word that has one, the nearest in frequency of another field and the same word class."""
    found = {}
    for word, field in fields.items():
        others = [w for w, own in fields.items() if own != field and own.word_class == field.word_class]
        distances = {other: abs(log(counts[other] / counts[word])) for other in sorted(others)}
        if distances:
            found[word] = min(distances, key=distances.__getitem__)
    return found


def _domains(
    passages: Mapping[str, Sequence[str]], ignored: Collection[str], seed: int
) -> dict[str, list[list[int]]]:
    """For each word, two lists of positions: the two sides of its passages' main axis of topic."""
    stop_words = sorted(ENGLISH_STOP_WORDS | set(ignored))
    counter = TfidfVectorizer(stop_words=stop_words, token_pattern=r"\S+", sublinear_tf=True)
    weights = counter.fit_transform(chain(*passages.values()))
    reduced = TruncatedSVD(min(_TOPICS, min(weights.shape) - 1), random_state=seed).fit_transform(weights)
    ends = np.cumsum([len(own) for own in passages.values()])
    found = {}
    for word, topics in zip(passages, np.split(normalize(reduced), ends[:-1]), strict=True):
        along_axis = PCA(1, svd_solver="full").fit_transform(topics)[:, 0]
        order, half = np.argsort(along_axis, kind="stable").tolist(), len(topics) // 2
        found[word] = [sorted(order[:half]), sorted(order[-half:])]
    return found


def shared_vocabulary(first: Sequence[Sequence[str]], second: Sequence[Sequence[str]]) -> float:
    """Of the content words in either group of sentences, the share that is in both."""
    one, other = (set(chain(*group)) - ENGLISH_STOP_WORDS for group in (first, second))
    return len(one & other) / len(one | other)


@dataclass(frozen=True)
class ProbeSet:
    """It reads the corpus twice, to choose probes and then to sample, but not until it is asked for them."""

    corpus: Corpus
    with_bless: bool
    per_field: int
    sentences_per_word: int
    test_contexts: int
    background_words: int
    min_count: int
    seed: int

    def __getstate__(self) -> dict[str, Any]:
        """A worker is sent no sentences, and reads them from the cache."""
        return {name: value for name, value in vars(self).items() if name != "_facts"}

    @cached_property
    def settings(self) -> dict[str, Any]:
        return {
            "corpus": self.corpus.checksum,
            "fields": fields_checksum(self.with_bless),
            "per_field": self.per_field,
            "sentences_per_probe": self.sentences_per_word,
            "test_contexts": self.test_contexts,
            "background_words": self.background_words,
            "min_count": self.min_count,
            "split_seed": self.seed,
        }

    def _count(self, members: Collection[str]) -> tuple[Counter[str], Counter[str], int]:
        """Each word's uses, its sentences of a usable length, and the corpus's size."""
        uses, usable, total = Counter[str](), Counter[str](), 0
        for sentence, _ in self.corpus.sentences():
            tokens = plain_words(sentence)
            total += len(tokens)
            found = [token for token in tokens if token in members]
            uses.update(found)
            if SHORTEST <= len(tokens) <= LONGEST:
                usable.update(set(found))
        return uses, usable, total

    def _sample(self, probes: Collection[str], text: TextIO) -> tuple[dict[str, list[str]], dict[str, str]]:
        """Write the background's text. Return each probe's sentences, and the passage around each."""
        sampler = Sampler(probes, self.sentences_per_word + self.test_contexts, self.seed, text, 0)
        unseen = frozenset[str]().union(*map(forms, probes))
        room, stream = self.background_words, (sentence for sentence, _ in self.corpus.sentences())
        # Most sentences that enter a pool leave it again, so their passages wait on disk.
        with TemporaryFile("w+", encoding="utf-8") as waiting:
            while passage := [(sentence, plain_words(sentence)) for sentence in islice(stream, PASSAGE)]:
                for sentence, tokens in passage:
                    if sampler.add(sentence, tokens):
                        around = " ".join(token for _, own in passage for token in own)
                        waiting.write(json.dumps([sentence, around]) + "\n")
                    elif room > 0 and tokens and unseen.isdisjoint(tokens):
                        text.write(" ".join(tokens) + "\n")
                        room -= len(tokens)
            kept = {sentence for pool in sampler.pools.values() for sentence in pool}
            waiting.seek(0)
            return sampler.pools, {one: around for one, around in map(json.loads, waiting) if one in kept}

    def _build(self, folder: Path) -> None:
        fields = semantic_fields(self.with_bless)
        members = {word for field in fields for word in field.members}
        size = self.sentences_per_word + self.test_contexts
        uses, usable, total = self._count(members)
        common = {word for word, count in uses.items() if count >= self.min_count}
        eligible = {word for word, count in usable.items() if count >= _MARGIN * size}
        field_of = choose_probes(fields, common, eligible, self.per_field, self.seed)
        with (folder / "text.txt").open("w", encoding="utf-8") as text:
            sampled, passages = self._sample(field_of, text)

        counts = Counter(token for line in _read(folder) for token in line)
        # "cats" would be neither in the field of "dog" nor unrelated to it.
        inflected = frozenset[str]().union(*map(forms, members)) - members
        known = {word: n for word, n in counts.items() if n >= self.min_count and word not in inflected}
        mates = {field: sorted(field.members & known.keys()) for field in fields}
        filled = [word for word in field_of if len(sampled[word]) == size]
        testable = {word: field_of[word] for word in filled if len(mates[field_of[word]]) >= MIN_MATES}
        partner_of = partners(testable, uses)
        if not partner_of:
            raise UserError(
                f"The corpus is too small for the probes: {len(eligible)} words of the fields have enough "
                f"sentences for a pool of {size}. Two fields of one word class each need such a word, and "
                f"{MIN_MATES} others that occur {self.min_count} times in the background. Use more text, a "
                "higher background_words, or a lower sentences_per_probe or min_count."
            )
        pools = {word: sampled[word][self.test_contexts :] for word in partner_of}
        around = {word: [passages[sentence] for sentence in pool] for word, pool in pools.items()}
        domains = _domains(around, members, self.seed)
        probes = [
            Probe(
                word,
                field=field_of[word].name,
                source=field_of[word].source,
                per_million=1e6 * uses[word] / total,
                mates=mates[field_of[word]],
                partner=partner,
                held_out=sampled[word][: self.test_contexts],
                domains=domains[word],
            )
            for word, partner in partner_of.items()
        ]
        facts = {"probes": list(map(asdict, probes)), "pools": pools, "known": known}
        (folder / "probes.json").write_text(json.dumps(facts), encoding="utf-8")

    def prepare(self) -> Path:
        return cached_folder("probes", self.settings, self._build)

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return json.loads((self.prepare() / "probes.json").read_text(encoding="utf-8"))

    @property
    def probes(self) -> list[Probe]:
        """In alphabetical order."""
        return [Probe(**facts) for facts in self._facts["probes"]]

    @property
    def pools(self) -> dict[str, list[str]]:
        """The sentences that each probe may be studied in, as written, in a random order."""
        return self._facts["pools"]

    def pools_in(self, domain: int) -> dict[str, list[str]]:
        """The half of each pool that lies in the probe's first or second domain."""
        return {one.word: [self.pools[one.word][i] for i in one.domains[domain]] for one in self.probes}

    @property
    def known(self) -> dict[str, int]:
        """The background's words that can be a probe's neighbours, with their counts there."""
        return self._facts["known"]

    def background(self) -> Iterator[list[str]]:
        """Sentences that have no probe, in any inflection."""
        return _read(self.prepare())


def _read(folder: Path) -> Iterator[list[str]]:
    with (folder / "text.txt").open(encoding="utf-8") as text:
        for line in text:
            yield from lines_of(line.split())
