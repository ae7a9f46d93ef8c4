"""The controls `best-1` and `fast-1`, and any scorer of format 1: ridge regressions on frozen encoders.

A saved scorer's weights line up with these features, so a change to them needs a new scorer format.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.special import ndtr
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ctxinfo_lib.data.rated import RatedSet
from ctxinfo_lib.encoders.bert import load_bert
from ctxinfo_lib.encoders.block import LastBlock
from ctxinfo_lib.encoders.checkpoints import encoder_identity
from ctxinfo_lib.encoders.devices import device_of
from ctxinfo_lib.encoders.pieces import PUNCTUATION, TARGET, Batch, word_weights
from ctxinfo_lib.scorers.heads import Head, fit_head, into_unit_range
from ctxinfo_lib.scorers.interface import Outputs, Scorer
from ctxinfo_lib.scorers.meanings import Guesser, Guesses, Meanings, Vectors, unit
from ctxinfo_lib.scorers.reading import (
    MAX_PIECES,
    Readings,
    joined,
    known_word,
    quarters,
    tidy,
    without_words,
)
from ctxinfo_lib.scorers.saved import Saved, prefixed, under
from ctxinfo_lib.text.lexical import density, describe
from ctxinfo_lib.text.words import caseless, words
from ctxinfo_lib.workflow.cache import cached_folder, cached_shards

_FORMAT = 1
_CLUES = 3
_HEADS = {"best": ("support", "length", "guess", "agree", "blend"), "fast": ("support",)}
_COLUMNS = {"best": ("support", "guessability", "guesses", "clues"), "fast": ("support",)}
# Guessability, support beyond length, and log density. Set by judgement, and fitted to no rated set.
_BLEND = np.array([1 / 2, 1 / 4, 1])
# A row of `single` counts for less: our own word vectors, not an outside measure, make its guess label.
_OWN_LABEL_IMPORTANCE = 0.1


def _lexical(texts: Sequence[str]) -> Readings:
    return {
        "lexical": np.array([list(describe(text).values()) for text in texts], float),
        "characters": np.array([[len(text)] for text in texts], float),
    }


class FastControlReader:
    """A small encoder's mean input vector, and its first block's vector at the blank alone."""

    def __init__(self, encoder: str, device: str = "cpu") -> None:
        self._bert = load_bert(encoder, device_of(device))
        self._block = LastBlock(self._bert.layers[0], self._bert.base.config.num_attention_heads)

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], targets: Sequence[str]) -> Readings:
        texts = [tidy(text) for text in texts]
        vectors = np.empty((len(texts), 2 * self._bert.width), np.float32)
        for roles, ids in self._bert.batches(texts, MAX_PIECES, by_word=False):
            stacked = torch.from_numpy(np.stack(list(roles.values())))
            batch = Batch(self._bert.base.embeddings(ids), stacked.to(ids.device))
            at_target = batch.roles == TARGET
            parts = [self._block(batch, at_target)[at_target], batch.vectors.mean(1)]
            vectors[list(roles)] = torch.cat(parts, -1).cpu().numpy()
        return _lexical(texts) | {"vectors": vectors}


@dataclass(frozen=True)
class _Encoded:
    vectors: np.ndarray  # at the blanks and over the context, at four depths
    at_blank: np.ndarray
    guesses: Guesses
    attention: dict[str, float]  # from the blanks to each content word


class BestControlReader:
    """A masked language model's vectors and guesses, and how near those guesses are in meaning."""

    def __init__(self, encoder: str, word_encoder: str, device: str = "cpu") -> None:
        self._bert = load_bert(encoder, device_of(device))
        self._guesser = Guesser(self._bert)
        self.meanings = Meanings(load_bert(word_encoder, device_of(device)))

    @torch.no_grad()
    def _encode(self, texts: Sequence[str]) -> Iterator[tuple[int, _Encoded]]:
        depth = len(self._bert.layers)
        for roles, ids in self._bert.batches(texts, MAX_PIECES):
            output = self._bert.base(input_ids=ids, output_hidden_states=True, output_attentions=True)
            layers = [output.hidden_states[number] for number in quarters(depth)]
            hidden = torch.stack(layers, 1)  # (texts, 4, pieces, width)
            attention = torch.stack([layer.mean(1) for layer in output.attentions[depth // 3 :]]).sum(0)
            blanks = ids == self._bert.tokenizer.mask_token_id
            by_text = self._guesser.log_chances(hidden[:, -1][blanks]).split(blanks.sum(1).tolist())
            hidden, attention, blanks = hidden.cpu(), attention.cpu(), blanks.cpu()
            for row, (index, role) in enumerate(roles.items()):
                at_blank = hidden[row][:, blanks[row]].mean(1)
                context = hidden[row][:, torch.from_numpy(role >= PUNCTUATION)]
                context_words = words(texts[index])
                weights = word_weights(attention[row, blanks[row]].mean(0).numpy(), role, len(context_words))
                content: dict[str, float] = {}
                for word, weight in zip(map(caseless, context_words), weights, strict=True):
                    if weight and word not in ENGLISH_STOP_WORDS:
                        content[word] = content.get(word, 0) + weight
                centre = context.sum(1) / max(context.shape[1], 1)
                vectors = torch.cat([at_blank, centre]).flatten().numpy()
                guesses = self._guesser.guesses(by_text[row])
                yield index, _Encoded(vectors, at_blank[2:].mean(0).numpy(), guesses, content)

    def __call__(self, texts: Sequence[str], targets: Sequence[str]) -> Readings:
        texts = [tidy(text) for text in texts]
        encoded = [item for _, item in sorted(self._encode(texts), key=lambda pair: pair[0])]
        targets = list(map(known_word, targets))
        needed = [word for item in encoded for word in (*item.guesses.words, *item.attention)]
        meanings = self.meanings.of([*needed, *filter(None, targets)])
        rows = [_compare(item, target, meanings) for item, target in zip(encoded, targets, strict=True)]
        return _lexical(texts) | {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _compare(item: _Encoded, target: str, meanings: Vectors) -> dict[str, object]:
    meaning = meanings[target] if target else unit(item.guesses.consensus(meanings))
    weights = {
        word: weight * (max(float(meanings[word] @ meaning), 0) + 0.1)
        for word, weight in item.attention.items()
    }
    ranked = sorted(weights, key=lambda word: -weights[word])[:_CLUES]
    return {
        "vectors": item.vectors,
        "at_blank": item.at_blank,
        "known": bool(target),
        "agreement": item.guesses.agreement(meanings),
        "nearness": item.guesses.nearness(target, item.attention, meanings),
        "guesses": item.guesses.shown,
        "clues": " ".join(word for word in ranked if weights[word] >= weights[ranked[0]] / 3),
    }


def _support_inputs(readings: Readings) -> tuple[np.ndarray, np.ndarray]:
    scalars = [readings[name] for name in ("lexical", "characters", "agreement") if name in readings]
    return np.hstack(scalars), readings["vectors"]


def _guess_inputs(readings: Readings) -> tuple[np.ndarray, np.ndarray]:
    return np.hstack([readings["agreement"], readings["nearness"]]), readings["at_blank"]


def _blend_parts(heads: Mapping[str, Head], readings: Readings) -> tuple[np.ndarray, np.ndarray]:
    """Support, and the two learned parts of the blend: guessability, and support beyond length."""
    support = heads["support"](*_support_inputs(readings))
    with_word, without = heads["guess"](*_guess_inputs(readings)), heads["agree"](readings["agreement"])
    beyond = support - heads["length"](readings["characters"])
    return support, np.column_stack([np.where(readings["known"], with_word, without), beyond])


class ControlScorer(Scorer):
    chunk = 2048
    support_inputs = staticmethod(_support_inputs)

    def __init__(
        self, kind: str, encoders: Sequence[str], heads: Mapping[str, Head], device: str = "cpu"
    ) -> None:
        self.kind, self.encoders, self.heads, self._device = kind, tuple(encoders), heads, device
        self.columns = _COLUMNS[kind]

    @classmethod
    def opened(cls, file: Saved, device: str) -> "ControlScorer":
        heads = {name: Head(**under(name, file.arrays)) for name in _HEADS[file.kind]}
        return cls(file.kind, file.encoders, heads, device)

    def save(self, path: str | Path) -> None:
        arrays: dict[str, np.ndarray] = {}
        for name, head in self.heads.items():
            arrays |= prefixed(name, {field: values.astype(float) for field, values in asdict(head).items()})
        Saved(_FORMAT, self.kind, self.encoders, arrays).write(path)

    @cached_property
    def read(self) -> BestControlReader | FastControlReader:
        if self.kind == "best":
            return BestControlReader(self.encoders[0], self.encoders[1], self._device)
        return FastControlReader(self.encoders[0], self._device)

    def outputs(self, readings: Readings, texts: Iterable[str]) -> dict[str, np.ndarray]:
        if self.kind == "fast":
            support = into_unit_range(self.heads["support"](*_support_inputs(readings)))
            return {"score": support, "support": support}
        support, parts = _blend_parts(self.heads, readings)
        blend = self.heads["blend"]
        terms = [(parts - blend.centre) / blend.spread, np.log([density(text) for text in texts])]
        return {
            "score": ndtr(np.column_stack(terms) @ blend.weights + blend.bias),
            "support": into_unit_range(support),
            "guessability": into_unit_range(parts[:, 0]),
        }

    def predict(self, texts: Sequence[str], words: Sequence[str]) -> Outputs:
        readings = self.read(texts, words)
        found: dict[str, Any] = self.outputs(readings, texts)
        if self.kind == "best":
            found["guesses"] = [shown.split() for shown in readings["guesses"]]
            found["clues"] = [shown.split() for shown in readings["clues"]]
        return found


def _nearness_of_people(meanings: Meanings, targets: Sequence[str], people: Sequence[Mapping]) -> np.ndarray:
    """For each context, the mean cosine between its word and people's guesses, which come with counts."""
    targets = [caseless(word) for word in targets]
    people = [{caseless(guess): count for guess, count in given.items()} for given in people]
    vectors = meanings.of([*targets, *(guess for given in people for guess in given)])
    found = []
    for target, given in zip(targets, people, strict=True):
        cosines = [vectors[guess] @ vectors[target] for guess in given]
        found.append(np.average(cosines, weights=list(given.values())))
    return np.array(found)


@dataclass(frozen=True)
class ControlRecipe:
    """All that determines a control. It loads no encoder until it is used."""

    kind: str
    encoders: tuple[str, ...]
    support_set: RatedSet
    guess_set: RatedSet | None = None  # `best` needs one
    device: str = "cpu"

    @property
    def _reader(self) -> list[Any]:
        return [self.kind, _FORMAT, *map(encoder_identity, self.encoders)]

    @property
    def settings(self) -> dict[str, Any]:
        sets = [rated.checksum for rated in (self.support_set, self.guess_set) if rated]
        return {"reader": self._reader, "trained_on": sets, "training_version": 1}

    def readings(self, table: pd.DataFrame) -> Readings:
        """Of a table's `text` and `word`. For `best`, a table with people's `guesses` adds `people`."""
        untrained = ControlScorer(self.kind, self.encoders, {}, self.device)

        def read(texts: Sequence[str], targets: Sequence[str], people: Sequence[Mapping] = ()) -> Readings:
            found = untrained.read(texts, targets)
            if people and isinstance(untrained.read, BestControlReader):
                found["people"] = _nearness_of_people(untrained.read.meanings, targets, people)
            return found

        columns = [list(table[name]) for name in ("text", "word", "guesses") if name in table]
        files = cached_shards("readings", self._reader, read, *columns)
        return joined([dict(np.load(file)) for file in files])

    def train(self, without: Collection[str] = ()) -> ControlScorer:
        """A scorer that has seen no row, of either set, whose lemma is in `without`."""

        def usable(rated: RatedSet) -> tuple[Readings, np.ndarray]:
            table = rated.load()
            kept = ~table["lemma"].isin(without).to_numpy()
            readings = {name: values[kept] for name, values in self.readings(table).items()}
            return readings, table["label"].to_numpy()[kept]

        rated, ratings = usable(self.support_set)
        heads = {"support": fit_head(ratings, *_support_inputs(rated))}
        if self.guess_set:
            guessed, labels = usable(self.guess_set)
            both = joined([guessed, rated])
            taught, importance = guessed, np.ones(len(labels))
            if "people" in rated:
                own = (rated["people"] - rated["people"].mean()) / rated["people"].std()
                labels = np.concatenate([labels, labels.mean() + labels.std() * own])
                importance = np.concatenate([importance, np.full(len(own), _OWN_LABEL_IMPORTANCE)])
                taught = both
            heads["length"] = fit_head(ratings, rated["characters"])
            heads["guess"] = fit_head(labels, *_guess_inputs(taught), importance)
            heads["agree"] = fit_head(labels, taught["agreement"], None, importance)
            # The blend needs only each part's centre and spread. No label is involved.
            _, parts = _blend_parts(heads, both)
            heads["blend"] = Head(parts.mean(0), parts.std(0) + 1e-9, _BLEND, np.zeros(1))
        return ControlScorer(self.kind, self.encoders, heads, self.device)

    def trained_file(self) -> Path:
        """The scorer fitted to all rows, saved in the cache."""

        def write(folder: Path) -> None:
            self.train().save(folder / "scorer.safetensors")

        return cached_folder("scorers", [self.settings, self.encoders], write) / "scorer.safetensors"

    def outputs(self, table: pd.DataFrame, without: Collection[str] = ()) -> pd.DataFrame:
        """What `train(without)` gives for a table's contexts, under the names that `Recipe.outputs` has."""
        scorer, readings = self.train(without), self.readings(table)
        found = pd.DataFrame(scorer.outputs(readings, table["text"]), table.index)
        if self.kind == "best":
            found["no_word"] = scorer.outputs(without_words(readings), table["text"])["guessability"]
            found["cosine"] = readings["nearness"][:, 0]
            found["first_clue"] = [clues.partition(" ")[0] for clues in readings["clues"]]
        return found
