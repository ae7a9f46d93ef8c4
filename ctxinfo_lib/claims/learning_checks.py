"""The comparisons behind the claims on learning words: Experiments 3 and 4, and the learning process."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from ctxinfo_lib.claims.checks import ABSENT, MARGIN, PASSAGES, Checks, if_it_learned
from ctxinfo_lib.claims.results import COUNTERPART, Results, batch_rows, batch_scorers, select
from ctxinfo_lib.claims.rules import Check, above_zero, close_to, set_aside, within
from ctxinfo_lib.evaluation.learning_curves import areas, with_replicates
from ctxinfo_lib.evaluation.replicates import gap, normal_interval

_BATCH, _NONCE = "04_batch_curricula", "05_nonce2vec"
_FEW = 8  # sentences


def _substitute(results: Results, notebook: str) -> bool:
    record = results.record(notebook)
    return record is None or record.profile != "paper"


def _beneath(checks: Iterable[Check]) -> Checks:
    return (replace(check, is_cell=True) for check in checks)


def _resting_on(results: Results, notebook: str, scorer: str, checks: Iterable[Check]) -> Checks:
    """The paper's model must have learned its set. A failure with a scorer unlike it decides nothing."""
    train = results.parameter(notebook, "train") if scorer == COUNTERPART else None
    if train in PASSAGES:
        yield from if_it_learned(results, str(train), scorer, checks)
        return
    for check in checks:
        is_our_failure = check.substitute and check.mark == "✗"
        yield set_aside(check, "our scorer is not the paper's") if is_our_failure else check


def widening(results: Results) -> float:
    """For Experiment 3's intervals, since its pairs share words."""
    rows = select(results, _BATCH, "shared_words")
    return 1.0 if rows is None else float(rows["widening"].iloc[0])


def _pooled(label: str, cells: Mapping[str, np.ndarray], substitute: bool, wider: float = 1) -> list[Check]:
    """One check on the mean of some gains, and beneath it the cells."""
    if not cells:
        return []
    pooled = above_zero(label, normal_interval(np.mean(list(cells.values()), axis=0), wider), substitute)
    each = [above_zero(name, normal_interval(values, wider), substitute) for name, values in cells.items()]
    return [pooled, *_beneath(each)] if len(cells) > 1 else [pooled]


def batch_gain(results: Results, better: str, worse: str, subset: str = "all") -> Checks:
    """Pooled over the tasks and learners of the first scorer that has the rows. The others stand beneath."""
    if (rows := batch_rows(results, subset)) is None:
        return
    is_decided = False
    for scorer in batch_scorers(results):
        cells = {
            f"{learner}, {task}": values
            for (learner, task), cell in rows[rows["scorer"] == scorer].groupby(
                ["learner", "task"], sort=False
            )
            if (values := gap(cell, "spearman", "curriculum", better, worse)) is not None
        }
        scope = next(iter(cells)) if len(cells) == 1 else f"pooled over {len(cells)}"
        checks = _pooled(f"by `{scorer}`, {scope}", cells, _substitute(results, _BATCH), widening(results))
        if is_decided:
            yield from _beneath(checks[:1])
        elif checks:
            is_decided = True
            yield from _resting_on(results, _BATCH, scorer, checks)


def _fasttext_leads(results: Results, subset: str, ks: Iterable[int]) -> dict[str, np.ndarray]:
    """By task, for the first scorer, which alone is sure to run both learners."""
    scorers, curricula = (results.parameter(_BATCH, name) or [] for name in ("scorers", "curricula"))
    chosen = {"scorer": tuple(scorers[:1]), "curriculum": (*curricula, "none"), "task": ("simlex", "simverb")}
    if (rows := select(results, _BATCH, "curricula", subset=subset, k=tuple(ks), **chosen)) is None:
        return {}
    return {
        str(task): values
        for task, cell in rows.groupby("task", sort=False)
        if (values := gap(cell, "spearman", "learner", "fasttext", "word2vec")) is not None
    }


def fasttext_first(results: Results) -> Checks:
    substitute, wider = _substitute(results, _BATCH), widening(results)
    yield from _pooled("pooled", _fasttext_leads(results, "all", range(1, _FEW + 1)), substitute, wider)
    at_start = _pooled("with no sentence at all", _fasttext_leads(results, "all", [0]), substitute, wider)
    yield from _beneath(at_start[:1])


def no_fasttext_lead(results: Results) -> Checks:
    for task, values in _fasttext_leads(results, "associated", range(1, _FEW + 1)).items():
        mean, low, high = normal_interval(values, widening(results))
        check = above_zero(task, (mean, low, high), _substitute(results, _BATCH))
        yield replace(check, passes=high < MARGIN, unclear=low <= MARGIN <= high)


def unrelated_to_length(results: Results) -> Checks:
    for place, scorer in enumerate(batch_scorers(results)):
        if (rows := select(results, _BATCH, "pools", task="simlex", scorer=scorer)) is not None:
            check = within(
                f"`{scorer}`", rows["spearman_words"].iloc[0], ABSENT, _substitute(results, _BATCH)
            )
            yield from _beneath([check]) if place else _resting_on(results, _BATCH, scorer, [check])


def _nonce_rows(results: Results) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """A scorer, its design and its rows, at the setting fixed beforehand. The counterpart is first."""
    if not results.record(_NONCE):
        return
    if (rows := select(results, _NONCE, "nonce_crossed", scorer=COUNTERPART, span="whole")) is not None:
        yield COUNTERPART, " on shared gold", rows
    alphas, epochs, scorers, tasks = (
        results.parameter(_NONCE, name) for name in ("alphas", "epochs", "scorers", "tasks")
    )
    setting = {"alpha": 1 if 1 in alphas else alphas[0], "epochs": min(epochs), "task": tasks[0]}
    for scorer in scorers:
        if (rows := select(results, _NONCE, "nonce", scorer=scorer, **setting)) is not None:
            yield scorer, "", rows


def rank_gain(results: Results, pairs: Sequence[tuple[str, str]]) -> Checks:
    """The first scorer decides. The others are shown beneath it."""
    for place, (scorer, design, rows) in enumerate(_nonce_rows(results)):
        for better, worse in pairs:
            if (values := gap(rows, "median_rank", "curriculum", worse, better)) is not None:
                label = f"`{better}` over `{worse}`, by `{scorer}`{design}"
                check = above_zero(label, normal_interval(values), _substitute(results, _NONCE), 0)
                yield from _beneath([check]) if place else _resting_on(results, _NONCE, scorer, [check])


def nonce_alike(results: Results) -> Checks:
    for scorer, _, rows in islice(_nonce_rows(results), 1):
        for name in ("low", "non_high", "non_low", "high"):
            if (values := gap(rows, "spearman", "curriculum", name, "random")) is not None:
                label, substitute = f"`{name}`, by `{scorer}`", _substitute(results, _NONCE)
                check = close_to(label, normal_interval(values), 0, MARGIN, substitute)
                yield from _resting_on(results, _NONCE, scorer, [check])


def _over_learners(rows: pd.DataFrame, column: str, first: str, second: str) -> list[Check]:
    cells = {
        str(learner): values
        for learner, cell in rows.groupby("learner", sort=False)
        if (values := gap(cell, "score", column, first, second)) is not None
    }
    return _pooled("pooled over learners", cells, substitute=False)


def process_gain(results: Results, test: str) -> Checks:
    if (rows := select(results, "06_learning_process", "process", test=test)) is None:
        return
    if "scorer" in rows:
        rows = rows[rows["scorer"] == rows["scorer"].iloc[0]]
    yield from _over_learners(areas(rows, ["learner", "curriculum", "seed"]), "curriculum", "high", "random")


def fiction_drift(results: Results) -> Checks:
    if (rows := select(results, "06_learning_process", "genres", tested="once")) is not None:
        yield from _over_learners(with_replicates(rows), "change", "none", "fiction")
