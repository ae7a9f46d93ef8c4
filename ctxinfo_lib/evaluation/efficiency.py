"""Sample efficiency: how many random sentences teach as much as k chosen ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ctxinfo_lib.evaluation.replicates import draws


def matching_k(ks: Sequence[int], curve: Sequence[float] | np.ndarray, level: float) -> float:
    """Where a curve over rising `ks` first reaches `level`, interpolated in log k and kept within `ks`."""
    reached = np.flatnonzero(np.asarray(curve) >= level)
    if not len(reached) or reached[0] == 0:
        return ks[0] if len(reached) else ks[-1]
    step = slice(reached[0] - 1, reached[0] + 1)
    return float(np.exp(np.interp(level, curve[step], np.log(ks[step]))))


def efficiency(chosen: pd.DataFrame, random: pd.DataFrame) -> dict[str, float]:
    """For the rows of one curriculum at one k, against the rows of `random` at every k."""
    ks, each = zip(*random.groupby("k"), strict=True)
    curve = np.array([draws(own, "spearman") for own in each])
    matches = [matching_k(ks, curve[:, i], level) for i, level in enumerate(draws(chosen, "spearman"))]
    k = chosen["k"].iloc[0]
    low, high = np.quantile(matches[1:], [0.025, 0.975]) / k
    tokens = matches[0] * random["tokens"].sum() / random["k"].sum()
    return {
        "match": matches[0],
        "ratio": matches[0] / k,
        "low": low,
        "high": high,
        "token_ratio": tokens / chosen["tokens"].mean(),
    }
