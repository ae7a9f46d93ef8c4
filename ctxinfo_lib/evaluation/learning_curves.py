"""Summaries of learning curves: their areas, and how many sentences they need to reach a level."""

import json
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ctxinfo_lib.evaluation.replicates import draws, resamples, stored


def _by_probe(rows: pd.DataFrame) -> np.ndarray:
    return np.array([json.loads(cell) for cell in rows["by_probe"]], float)  # (rows, probes)


def with_replicates(rows: pd.DataFrame) -> pd.DataFrame:
    """Add `score_replicates`: the mean score on shared resamples of the probes."""
    if rows.empty:
        return rows
    scores = _by_probe(rows)
    chosen = resamples(scores.shape[1])
    cells = [json.dumps(stored("score", own[chosen].mean(1))["score_replicates"]) for own in scores]
    return rows.assign(score_replicates=cells)


def areas(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each curve, its area over log k from the first exposure on, scaled to be a mean height."""
    if rows.empty:
        return rows
    found = []
    exposed = rows[rows["k"] > 0].sort_values("k", kind="stable")
    for key, curve in exposed.groupby(by, sort=False):
        x, scores = np.log2(curve["k"].to_numpy(float)), _by_probe(curve)
        heights = np.trapezoid(scores, x, axis=0) / np.ptp(x) if len(x) > 1 else scores[0]
        found.append((*key, 0, curve["chance"].iloc[0], heights.mean(), json.dumps(heights.tolist())))
    return with_replicates(pd.DataFrame(found, columns=[*by, "k", "chance", "score", "by_probe"]))


def exposures_needed(rows: pd.DataFrame, level: float) -> np.ndarray:
    """For each probe, the first k from which its mean score stays at `level`; twice the last k if none."""
    curve = pd.DataFrame(_by_probe(rows)).groupby(rows["k"].to_numpy()).mean()  # (ks, probes)
    needed = np.full(curve.shape[1], 2 * curve.index.max())
    has_stayed = np.ones(curve.shape[1], bool)
    for k in reversed(curve.index):
        has_stayed &= curve.loc[k].to_numpy() >= level - 1e-9
        needed[has_stayed] = k
    return needed


def matching_k(ks: Sequence[int], curve: Sequence[float] | np.ndarray, level: float) -> float:
    """Where a curve over rising `ks` first reaches `level`, interpolated in log k and kept within `ks`."""
    reached = np.flatnonzero(np.asarray(curve) >= level)
    if not len(reached):
        return ks[-1]
    if reached[0] == 0:
        return ks[0]
    step = slice(reached[0] - 1, reached[0] + 1)
    return float(np.exp(np.interp(level, curve[step], np.log(ks[step]))))


def _log_ratios(chosen: pd.DataFrame, random: pd.DataFrame, metric: str) -> np.ndarray:
    """Draws, for the rows of one curriculum at one k, against the rows of `random` at every k."""
    ks, each = zip(*random.groupby("k"), strict=True)
    curve = np.array([draws(rows, metric) for rows in each])
    matches = [matching_k(ks, curve[:, i], level) for i, level in enumerate(draws(chosen, metric))]
    return np.log(np.array(matches) / chosen["k"].iloc[0])


def efficiency(
    cells: Iterable[tuple[pd.DataFrame, pd.DataFrame]], metric: str = "spearman"
) -> dict[str, float]:
    """How many random sentences teach as much as one chosen sentence, as a geometric mean over cells.

    A cell is the rows of a curriculum at one k, and those of `random` at every k.
    """
    in_sentences, lengths = [], []
    for chosen, random in cells:
        in_sentences.append(_log_ratios(chosen, random, metric))
        usual, taken = (rows["tokens"].sum() / rows["k"].sum() for rows in (random, chosen))
        lengths.append(np.log(usual / taken))
    ratio, *replicates = np.exp(np.mean(in_sentences, axis=0))
    low, high = np.quantile(replicates, [0.025, 0.975])
    return {"ratio": ratio, "low": low, "high": high, "token_ratio": ratio * np.exp(np.mean(lengths))}
