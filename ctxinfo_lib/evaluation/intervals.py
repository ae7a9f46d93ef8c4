"""95% intervals."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats


def t_interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean, and the ends of its t interval. Missing values are skipped; one value gives no interval."""
    values = np.asarray(values, float)
    values = values[~np.isnan(values)]
    mean = float(values.mean()) if len(values) else np.nan
    if len(values) < 2:
        return mean, np.nan, np.nan
    half = float(stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values)))
    return mean, mean - half, mean + half


def paired_difference(first: pd.DataFrame, second: pd.DataFrame, on: str, metric: str) -> tuple[float, ...]:
    """First minus second, matched on a column such as `fold`: the mean and its t interval."""
    return t_interval(first.set_index(on)[metric] - second.set_index(on)[metric])


def bootstrap_interval(
    statistic: Callable[..., float], *columns: ArrayLike, seed: int, repeats: int = 500
) -> tuple[float, float]:
    """The percentile interval of a statistic when the rows of `columns` are resampled together."""
    arrays = [np.asarray(column) for column in columns]
    random, size = np.random.default_rng(seed), len(arrays[0])
    draws = (random.integers(size, size=size) for _ in range(repeats))
    low, high = np.quantile([statistic(*(array[rows] for array in arrays)) for rows in draws], [0.025, 0.975])
    return float(low), float(high)


def auc_interval(auc: float, n: int) -> tuple[float, float, float]:
    """Hanley and McNeil's interval, for an AUC between two equal halves of `n` items."""
    above, below = auc / (2 - auc) - auc**2, 2 * auc**2 / (1 + auc) - auc**2
    variance = (auc * (1 - auc) + (n / 2 - 1) * (above + below)) / (n / 2) ** 2
    half = 1.96 * float(np.sqrt(variance))
    return auc, auc - half, auc + half
