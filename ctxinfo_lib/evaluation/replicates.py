"""Intervals that allow for the sample of items and for the seeds.

A row stores its metric on fixed resamples of the items. An array of *draws* holds an estimate and then its
replicates. Conditions share their resamples, so any arithmetic on draws is paired.
"""

import json
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

REPLICATES = 200
_LEFT_OUT = 0.1  # of the words


def resamples(size: int) -> np.ndarray:
    """Positions, a row for each draw: the items as they are, and then each resample."""
    return np.vstack([np.arange(size), np.random.default_rng(size).integers(size, size=(REPLICATES, size))])


def kept_words(words: Iterable[str]) -> np.ndarray:
    """(draws, words): all the words, and then samples that each lack a random tenth of them.

    A word is missing from the same samples in every task, so the draws of different tasks can be pooled.
    """
    chances = [np.random.default_rng(zlib.crc32(word.encode())).random(REPLICATES) for word in words]
    return np.vstack([np.ones(len(chances), bool), np.reshape(chances, (-1, REPLICATES)).T >= _LEFT_OUT])


def as_draws(values: np.ndarray) -> np.ndarray:
    """From a metric on the samples of `kept_words`, which vary less than new words would (a jackknife)."""
    return values[0] + (values - values[0]) * np.sqrt((1 - _LEFT_OUT) / _LEFT_OUT)


def mean_over_words(values: pd.Series) -> np.ndarray:
    """The draws of the mean of a value for each word."""
    kept, mean = kept_words(values.index), values.mean()
    return as_draws(mean + kept @ (values.to_numpy() - mean) / kept.sum(1).clip(1))


def stored(metric: str, values: np.ndarray) -> dict[str, object]:
    """One seed's draws as the cells of a row."""
    return {metric: values[0], f"{metric}_replicates": values[1:].round(3).tolist()}


def groups(rows: pd.DataFrame, *columns: str) -> list[tuple[Any, pd.DataFrame]]:
    """The rows under each tuple of these columns' values, in order. A table that was not run has none."""
    if rows.empty:
        return []
    return list(rows.groupby(list(columns), sort=False))


def _by_seed(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """(seeds, draws): the mean of each seed's rows."""
    values = np.column_stack([rows[metric], [json.loads(cell) for cell in rows[f"{metric}_replicates"]]])
    return pd.DataFrame(values).groupby(rows["seed"].to_numpy()).mean()


def _over_seeds(by_seed: pd.DataFrame) -> np.ndarray:
    """The mean's draws, with as much noise from resampling the seeds as the items' resamples lack."""
    values, count = by_seed.to_numpy(), len(by_seed)
    mean, estimates = values.mean(0), values[:, 0]
    if count == 1 or not (between_seeds := estimates.var(ddof=1)):
        return mean
    # Seeds differ partly by luck on single items. Resampling the items already counts that part.
    by_luck = (values[:, 1:] - estimates[:, None]).var(0, ddof=1).mean()
    rest = np.sqrt(max(1 - by_luck / between_seeds, 0))
    # Taking one seed fewer makes the variance unbiased, which matters with so few.
    chosen = np.random.default_rng(count).integers(count, size=(count - 1, REPLICATES))
    return mean + np.array([0, *rest * (estimates[chosen].mean(0) - mean[0])])


def draws(rows: pd.DataFrame, metric: str) -> np.ndarray:
    """The mean over these rows, allowing for the items and the seeds."""
    return _over_seeds(_by_seed(rows, metric))


def difference(first: pd.DataFrame, second: pd.DataFrame, metric: str) -> np.ndarray:
    """The draws of one mean minus another. Where both have the same seeds, it is taken seed by seed."""
    ours, theirs = _by_seed(first, metric), _by_seed(second, metric)
    if ours.index.equals(theirs.index):
        return _over_seeds(ours - theirs)
    return _over_seeds(ours) - _over_seeds(theirs)


def normal_interval(values: np.ndarray) -> tuple[float, float, float]:
    """The estimate, with 1.96 standard deviations of its replicates on each side."""
    half = 1.96 * float(np.std(values[1:], ddof=1))
    return float(values[0]), float(values[0]) - half, float(values[0]) + half


def estimate(rows: pd.DataFrame, metric: str) -> tuple[float, float, float]:
    """The mean over these rows, and the ends of its interval."""
    return normal_interval(draws(rows, metric))


def gap(rows: pd.DataFrame, metric: str, column: str, first: object, second: object) -> np.ndarray | None:
    """The draws of `first` minus `second`, over the values of k that both have. None if there are none."""
    sides = [rows[rows[column] == value] for value in (first, second)]
    shared = set(sides[0]["k"]) & set(sides[1]["k"])
    if not shared:
        return None
    ours, theirs = (side[side["k"].isin(shared)] for side in sides)
    return difference(ours, theirs, metric)


def gaps(
    rows: pd.DataFrame, metric: str, first: object, second: object, column: str = "curriculum"
) -> dict[str, np.ndarray]:
    """`gap` for each learner and task that has one."""
    cells = groups(rows, *(name for name in ("learner", "task") if name != column))
    found = {", ".join(cell): gap(own, metric, column, first, second) for cell, own in cells}
    return {cell: values for cell, values in found.items() if values is not None}


def pooled(each: Mapping[str, np.ndarray]) -> tuple[float, float, float]:
    """The mean of several estimates, and its interval. It is NaN if there are none."""
    if not each:
        return np.nan, np.nan, np.nan
    return normal_interval(np.mean(list(each.values()), axis=0))


def gains_by_k(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    """`mean`, `low` and `high` of each curriculum's gain over `random` at each k, over learners and tasks."""
    found = [
        (name, k, *pooled(gaps(at_k, metric, name, "random")))
        for name in rows["curriculum"].unique()
        for (k,), at_k in groups(rows, "k")
    ]
    return pd.DataFrame(found, columns=["curriculum", "k", "mean", "low", "high"]).dropna()


def curves(rows: pd.DataFrame, metric: str, against: str | None = None) -> pd.DataFrame:
    """`mean`, `low` and `high` for each curriculum and k, less those of `against` where it has that k."""
    each = dict(groups(rows, "curriculum", "k"))
    found = []
    for (curriculum, k), cell in each.items():
        if against is None:
            found.append((curriculum, k, *estimate(cell, metric)))
        elif (against, k) in each:
            found.append((curriculum, k, *normal_interval(difference(cell, each[against, k], metric))))
    return pd.DataFrame(found, columns=["curriculum", "k", "mean", "low", "high"])
