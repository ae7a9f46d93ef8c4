"""Set scorers side by side, on every test that we have."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import pandas as pd

from ctxinfo_lib.data import benchmark
from ctxinfo_lib.evaluation import picking
from ctxinfo_lib.scorers.predictions import (
    STORED,
    AnyScorer,
    Entry,
    Predictions,
    predictions_of,
    published,
    was_run,
)

PEOPLE, MODEL = "people", "a model"
SPEARMAN, WON = "Spearman", "share of pairs won"
_MEASURES = {SPEARMAN: picking.spearmans, WON: picking.shares_won}


def _against(label: str) -> Callable[[pd.DataFrame], pd.DataFrame]:
    return lambda table: table.set_index("word")[[label, "score"]]


def _within(table: pd.DataFrame, *groups: str) -> pd.DataFrame:
    # `centred` rounds, and a user's scores may be on any scale.
    return picking.centred(table.assign(score=table["score"] / (table["score"].abs().max() or 1)), *groups)


def learning(table: pd.DataFrame, *further: str) -> pd.DataFrame:
    """White's sets, compared only with others of the same verb and size, and of any `further` column."""
    return _within(benchmark.learned_sets(table), "word", "size", *further)


def _pairs(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(picking.leads(table).values()).to_frame()


@dataclass(frozen=True)
class Test:
    """A column of the table."""

    contexts: str
    labelled_by: str
    about: str
    items: Callable[[pd.DataFrame], pd.DataFrame]  # from scored contexts to what is measured, indexed by word
    measure: str = SPEARMAN
    output: str = "score"  # a scorer that lacks it is judged by its `score`

    def judged(self, predictions: Predictions) -> tuple[str, pd.DataFrame]:
        output = self.output if self.output in predictions else "score"
        return output, self.items(benchmark.load(self.contexts).assign(score=predictions[output]))


TESTS = {
    "passages": Test(
        "passages",
        PEOPLE,
        "Kapelner et al.'s ratings of 200 web passages.",
        _against("mean_rating"),
    ),
    "single": Test(
        "single",
        PEOPLE,
        "The paper's ratings of 1,783 written sentences. Every shipped scorer's support learned from them, "
        "so it is fitted again without each tenth of the words, and judged on that tenth. A scorer of your "
        "own that learned from them is flattered.",
        _against("label"),
        output="support",
    ),
    "passage_guesses": Test(
        "passages",
        PEOPLE,
        "How near people's guesses came to the hidden word of those passages, from Valentini et al.",
        _against("label"),
        output="guessability",
    ),
    "verb_guesses": Test(
        "white",
        PEOPLE,
        "The share of people who guessed the verb in White's 400 sentences. There are only ten verbs.",
        _against("label"),
        output="guessability",
    ),
    "definitions": Test(
        "wcl",
        PEOPLE,
        "Whether a sentence that WCL marks as defining a term beats one that it does not, for 276 terms.",
        _pairs,
        WON,
    ),
    "learning": Test(
        "white",
        PEOPLE,
        "How well people learned a verb from each of White's 80 sets of sentences, against the set's mean "
        "score. Sets are compared within a verb and a size.",
        learning,
    ),
    "school": Test(
        "school",
        MODEL,
        "Ratings of 808 contexts from school texts, compared within a word. The same model rated the "
        "lessons of best-large, best and fast.",
        lambda table: _within(table, "word"),
    ),
    "contrasts": Test(
        "contrasts",
        MODEL,
        "Whether a sound context beats a misleading, padded, shuffled or emptier one, for 70 words. "
        "best-large, best and fast learned from such pairs for other words.",
        _pairs,
        WON,
    ),
    "falsehoods": Test(
        "falsehoods",
        MODEL,
        "Whether a true definition or cause beats a false one, for 120 words. Only best-large learned from "
        "such pairs, for other words.",
        _pairs,
        WON,
    ),
}


def result(name: str, predictions: Predictions, of_best: Predictions) -> dict[str, Any]:
    """A scorer's figure on one test, and its difference from `best` on the same resamples of the words."""
    test = TESTS[name]
    (output, items), (_, best_items) = test.judged(predictions), test.judged(of_best)
    own, best = map(_MEASURES[test.measure], (items, best_items))
    return {
        "labelled_by": test.labelled_by,
        "output": output,
        "measure": test.measure,
        "n": len(items),
        **picking.estimate(own, "value"),
        **picking.estimate(own - best, "difference"),
    }


def _entries(scorers: tuple[AnyScorer, ...]) -> list[Entry]:
    """The user's first, so that a fault in one shows at once. Each gets a label of its own."""
    entries, taken = [], set(STORED)
    for scorer in scorers:
        if scorer in STORED:
            continue
        entry = Entry.of(scorer)
        label, number = entry.label, 1
        while label in taken:
            number += 1
            label = f"{entry.label} ({number})"
        taken.add(label)
        entries.append(replace(entry, label=label))
    return [*entries, *map(Entry.of, STORED)]


def evaluate(*scorers: AnyScorer, device: str = "cpu") -> pd.DataFrame:
    """Your scorers beside the shipped ones and the baselines: a row for each `model` and `test`.

    A scorer is a name that `load_scorer` takes, a `Scorer`, or a function of (masked contexts, words). Only
    yours are run. `value` is the figure, and `difference` is that less the figure of `best`. Each has a 95%
    interval, from resampling the words. A test on which we did not run one of ours has no row, unless you
    name that scorer.
    """
    entries = {entry.label: entry for entry in _entries(scorers)}

    @cache
    def predictions(model: str, contexts: str) -> Predictions:
        return predictions_of(entries[model], contexts, published(), device)

    rows = []
    for model in entries:
        is_asked_for = model in scorers or model not in STORED
        for name, test in TESTS.items():
            if not (is_asked_for or was_run(model, test.contexts, published())):
                continue
            found = result(name, predictions(model, test.contexts), predictions("best", test.contexts))
            rows.append({"model": model, "test": name} | found)
    return pd.DataFrame(rows)
