"""A scorer's output for each context of the benchmark. Ours and the baselines' are stored with the book."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ctxinfo_lib.data import benchmark
from ctxinfo_lib.encoders.checkpoints import encoder_identity
from ctxinfo_lib.evaluation.metrics import split
from ctxinfo_lib.own_code import named
from ctxinfo_lib.scorers.heads import fit_head
from ctxinfo_lib.scorers.interface import Scorer
from ctxinfo_lib.scorers.learned import BestScorer
from ctxinfo_lib.scorers.naming import FunctionScorer, ScorerName, load_scorer
from ctxinfo_lib.scorers.reading import Readings, joined, without_words
from ctxinfo_lib.scorers.recipe import MASKED_ENCODER
from ctxinfo_lib.workflow import keys, layout
from ctxinfo_lib.workflow.cache import cached_shards
from ctxinfo_lib.workflow.files import digest
from ctxinfo_lib.workflow.tables import Groups, Labels, read_table, unedited

TABLE = "scorer_predictions"
_MPNET = "sentence-transformers/all-mpnet-base-v2"
_GUESSED = ("passages", "white")  # the sets whose words people guessed
_FOLDS = 10

AnyScorer = str | Path | Scorer | Callable[[list[str], list[str]], Any]
Predictions = dict[str, np.ndarray]  # by output


def _read(scorer: Any, texts: Sequence[str], words: Sequence[str]) -> Readings:
    """RoBERTa's pass is nearly all the cost, so `best`, `best_no_word` and `mlm_entropy` share one."""
    if not isinstance(scorer, BestScorer):
        return scorer.read(texts, words)
    reader = ["benchmark", *map(encoder_identity, scorer.encoders)]
    files = cached_shards("readings", reader, scorer.read, texts, words)
    return joined([dict(np.load(file)) for file in files])


def _length(device: str, texts: Sequence[str], words: Sequence[str]) -> list[int]:
    return list(map(len, texts))


def _certainty(device: str, texts: Sequence[str], words: Sequence[str]) -> np.ndarray:
    return -_read(load_scorer("best", device), texts, words)["agreement"][:, 0]


def _likeness(device: str, texts: Sequence[str], words: Sequence[str]) -> np.ndarray:
    from ctxinfo_lib.models.similarity import word_to_context  # it loads torch

    return word_to_context(texts, words, _MPNET)


# Each one's function, and the encoder that determines it.
_BASELINES = {
    "mlm_entropy": (_certainty, MASKED_ENCODER),
    "mpnet": (_likeness, _MPNET),
    "length_chars": (_length, None),
}
STORED = ("best-large", "best", "best_no_word", "fast", "best-1", "fast-1", *_BASELINES)


@dataclass(frozen=True)
class Entry:
    """A scorer in the benchmark. It loads nothing unless it has to predict."""

    label: str
    load: Callable[[str], Scorer]  # onto a device
    settings: Labels | None = None  # all that determines its predictions, if that is known
    sees_word: bool = True

    @classmethod
    def of(cls, scorer: AnyScorer) -> "Entry":
        if isinstance(scorer, Scorer):
            return cls(f"your {scorer.kind}", lambda device: scorer)
        if callable(scorer):
            label = getattr(scorer, "__name__", type(scorer).__name__)
            return cls(label, lambda device: FunctionScorer(named(label, scorer)))
        label = str(scorer)
        if scorer == "best_no_word":
            return replace(cls.of("best"), label=label, sees_word=False)
        if scorer in _BASELINES:
            function, encoder = _BASELINES[label]
            settings = encoder_identity(encoder) if encoder else {}
            return cls(
                label, lambda device: FunctionScorer(named(label, partial(function, device))), settings
            )
        name = ScorerName.of(scorer)
        return cls(label, name.load, name.settings if scorer in STORED else None)

    def settings_on(self, contexts: str) -> Labels:
        assert self.settings is not None
        return {**self.settings, "test_data": benchmark.checksum(contexts)}


def _held_out_support(scorer: Any, table: pd.DataFrame, readings: Readings) -> np.ndarray:
    """`support` learned from this very set, so its regression is fitted again without each fold's words."""
    scalars, vectors = scorer.support_inputs(readings)
    labels, support = table["label"].to_numpy(), np.empty(len(table))
    for fold in range(_FOLDS):
        train, test = split(table, _FOLDS, fold)
        support[test] = fit_head(labels[train], scalars[train], vectors[train])(scalars[test], vectors[test])
    return support


def predict(entry: Entry, contexts: str, device: str = "cpu") -> Predictions:
    """Run the scorer, for the outputs that the set's tests judge."""
    table, scorer = benchmark.load(contexts), entry.load(device)
    texts, words = list(table["text"]), list(table["word"])
    if contexts == "single" and "support" in scorer.columns:
        return {"support": _held_out_support(scorer, table, _read(scorer, texts, words))}
    outputs = ["score"]
    if contexts in _GUESSED and "guessability" in scorer.columns:
        outputs.append("guessability")
    if isinstance(scorer, BestScorer):
        readings = _read(scorer, texts, words)
        chunks = [scorer.outputs(readings if entry.sees_word else without_words(readings))]
    else:
        size = scorer.chunk
        starts = tqdm(range(0, len(texts), size), f"{entry.label} on {contexts}", leave=False, delay=2)
        chunks = [scorer.predict(texts[at : at + size], words[at : at + size]) for at in starts]
    return {output: np.concatenate([chunk[output] for chunk in chunks], dtype=float) for output in outputs}


def _texts_checksum(contexts: str) -> str:
    return digest(benchmark.load(contexts)[["word", "text"]].to_numpy().tolist())


def as_rows(predictions: Predictions, contexts: str) -> Iterator[Labels]:
    """The rows that store them. These hold numbers alone."""
    for output, values in predictions.items():
        yield {"output": output, "values": values.round(6).tolist(), "texts": _texts_checksum(contexts)}


@cache
def published() -> Groups:
    return unedited(read_table(layout.table_path(layout.sources(), TABLE)), TABLE)


def was_run(model: str, contexts: str, stored: Groups) -> bool:
    """A slow control or baseline may have been run on only some of the sets."""
    return any((rows[0]["model"], rows[0]["contexts"]) == (model, contexts) for rows in stored.values())


def predictions_of(entry: Entry, contexts: str, stored: Groups, device: str = "cpu") -> Predictions:
    """The stored ones, if they are of these very weights and texts. Otherwise the scorer runs."""
    if entry.settings is not None:
        labels = {"model": entry.label, "contexts": contexts}
        rows = stored.get(keys.condition(TABLE, labels, entry.settings_on(contexts)).key)
        if rows and rows[0]["texts"] == _texts_checksum(contexts):
            return {row["output"]: np.array(json.loads(row["values"])) for row in rows}
        print(f"No stored predictions fit {entry.label} on {contexts}, so it runs.", file=sys.stderr)
    return predict(entry, contexts, device)
