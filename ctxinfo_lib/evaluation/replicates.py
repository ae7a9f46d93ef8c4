"""Intervals that allow for the sample of items and for the seeds.

A row stores its metric on fixed resamples of the items. An array of *draws* holds an estimate and then its
replicates. Conditions share their resamples, so any arithmetic on draws is paired.
"""

import json

import numpy as np
import pandas as pd

REPLICATES = 200


def resamples(size: int) -> np.ndarray:
    """Positions, a row for each draw: the items as they are, and then each resample."""
    return np.vstack([np.arange(size), np.random.default_rng(size).integers(size, size=(REPLICATES, size))])


def stored(metric: str, values: np.ndarray) -> dict[str, object]:
    """One seed's draws as the cells of a row."""
    return {metric: values[0], f"{metric}_replicates": values[1:].round(3).tolist()}


def draws(rows: pd.DataFrame, metric: str) -> np.ndarray:
    """The mean over these rows. Each replicate also resamples the seeds."""
    values = np.column_stack([rows[metric], [json.loads(cell) for cell in rows[f"{metric}_replicates"]]])
    by_seed = pd.DataFrame(values).groupby(rows["seed"].to_numpy()).mean().to_numpy()
    count = len(by_seed)
    # Taking one seed fewer makes the variance unbiased, which matters with so few.
    chosen = np.random.default_rng(count).integers(count, size=(max(count - 1, 1), REPLICATES))
    return np.array([by_seed[:, 0].mean(), *by_seed[chosen, np.arange(1, REPLICATES + 1)].mean(0)])


def normal_interval(values: np.ndarray) -> tuple[float, float, float]:
    """The estimate, with 1.96 standard deviations of its replicates on each side."""
    half = 1.96 * float(np.std(values[1:], ddof=1))
    return float(values[0]), float(values[0]) - half, float(values[0]) + half


def gap(rows: pd.DataFrame, metric: str, column: str, first: object, second: object) -> np.ndarray | None:
    """The draws of `first` minus `second`, over the values of k that both have. None if there are none."""
    sides = [rows[rows[column] == value] for value in (first, second)]
    shared = set(sides[0]["k"]) & set(sides[1]["k"])
    if not shared:
        return None
    return np.subtract(*(draws(side[side["k"].isin(shared)], metric) for side in sides))


def curves(rows: pd.DataFrame, metric: str, against: str | None = None) -> pd.DataFrame:
    """`mean`, `low` and `high` for each curriculum and k, less those of the curriculum `against`."""
    each = {key: draws(own, metric) for key, own in rows.groupby(["curriculum", "k"], sort=False)}
    found = [
        (curriculum, k, *normal_interval(values - each[against, k] if against else values))
        for (curriculum, k), values in each.items()
    ]
    return pd.DataFrame(found, columns=["curriculum", "k", "mean", "low", "high"])
