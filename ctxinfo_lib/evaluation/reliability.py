"""How far a best-worst label can be trusted. A vote is +1 (best of four), -1 (worst) or 0."""

from collections.abc import Iterable, Sequence

import numpy as np

from ctxinfo_lib.evaluation.metrics import spearman


def split_half(votes: Iterable[Sequence[int]], random: np.random.Generator) -> float:
    """Split each context's votes at random, and correlate the two halves' means over contexts."""
    halves = [[half.mean() for half in np.array_split(random.permutation(own), 2)] for own in votes]
    return spearman(*np.transpose(halves))


def noise_floor(votes: Sequence[Sequence[int]]) -> float:
    """The RMSE that a perfect model would still have on the min-max scaled sum of independent votes."""
    variances = [len(own) * np.var(own, ddof=1) for own in votes]
    return float(np.sqrt(np.mean(variances)) / np.ptp([sum(own) for own in votes]))
