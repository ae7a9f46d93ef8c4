"""How well scores choose among a word's contexts. A table has `word`, `label` and `score`."""

import numpy as np
import pandas as pd

GOOD, BAD = 6.5 / 9, 2.5 / 9  # ratings of 7 or more, and of 2 or less
ALIKE = 1 / 9  # one step of the rating scale
_RESAMPLES = 500
# In each check, the first role should score above the others.
_CHECKS = {
    "explanation": ("explained", "phrase"),
    "next_sentence": ("continued", "bare", "idle"),
    "misleading": ("true", "misleading"),
    "shuffled": ("true", "shuffled"),
    "padded": ("true", "padded"),
    "false_definition": ("definition", "false_definition"),
    "reversed_cause": ("cause", "reversed_cause"),
    "defining": ("defining", "not_defining"),
}


def centred(table: pd.DataFrame, *groups: str) -> pd.DataFrame:
    """`label` and `score`, each less its group's mean, and indexed by word."""
    both = table[["label", "score"]].astype(float)
    means = both.groupby([table[name] for name in groups]).transform("mean")
    return (both - means).round(9).set_index(table["word"])


def _counts(items: pd.DataFrame, seed: int) -> np.ndarray:
    """(1 + resamples, items): how often each item is drawn, when words are. The first row has each once."""
    word, names = pd.factorize(items.index, sort=True)
    random, size = np.random.default_rng(seed), len(names)
    draws = [np.bincount(random.integers(size, size=size), minlength=size) for _ in range(_RESAMPLES)]
    return np.vstack([np.ones(size), *draws])[:, word]


def _centred_ranks(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each item's rank in each resample, less the mean rank. Ties share theirs."""
    order = np.argsort(values)
    distinct, starts = np.unique(values[order], return_index=True)
    tied = np.add.reduceat(counts[:, order], starts, axis=1)
    ranks = tied.cumsum(1) - tied / 2 - counts.sum(1, keepdims=True) / 2
    return ranks[:, np.searchsorted(distinct, values)]


def spearmans(items: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """Between two columns: over all items, and then in each resample of the words that index them.

    Items with the same words get the same resamples, so their difference is paired. Taking all resamples at
    once is what lets `evaluate` answer in seconds. A constant column gives 0.
    """
    counts = _counts(items, seed)
    a, b = (_centred_ranks(column, counts) for column in items.to_numpy(float).T)
    spread = np.sqrt((counts * a * a).sum(1) * (counts * b * b).sum(1))
    return (counts * a * b).sum(1) / np.where(spread > 0, spread, np.inf)


def shares_won(items: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """Likewise, the share of one column of leads that is above zero. A tie counts a half."""
    counts = _counts(items, seed)
    return counts @ np.heaviside(items.to_numpy(float)[:, 0], 0.5) / counts.sum(1)


def estimate(values: np.ndarray, name: str) -> dict[str, float]:
    """From `spearmans` or `shares_won`: the figure, and the ends of its 95% interval."""
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return {name: float(values[0]), f"{name}_low": float(low), f"{name}_high": float(high)}


def within_word(table: pd.DataFrame, seed: int = 0) -> tuple[float, ...]:
    """Spearman and its interval, once each word's mean is taken from its labels and its scores."""
    return tuple(estimate(spearmans(centred(table, "word"), seed), "spearman").values())


def good_first_picks(table: pd.DataFrame) -> float:
    """The share of words whose top-scoring context is good. Ties share the pick."""
    tops = table[table["score"] == table.groupby("word")["score"].transform("max")]
    return float((tops["label"] > GOOD).groupby(tops["word"]).mean().mean())


def by_level(table: pd.DataFrame) -> dict[str, list[float]]:
    """For each `level`: its contexts, their mean label, and the share of them that are good."""
    labels = table["label"].groupby(table["level"])
    return {
        str(level): [len(rows), round(rows.mean(), 3), round((rows > GOOD).mean(), 3)]
        for level, rows in labels
    }


def retention_curve(table: pd.DataFrame) -> list[list[float]]:
    """Wu and Kapelner's: as the threshold rises, the share of good contexts lost, and good over bad kept.

    It ends where fewer than three bad ones are left, since the ratio then says little.
    """
    good = table.loc[table["label"] > GOOD, "score"]
    bad = table.loc[table["label"] < BAD, "score"]
    curve = []
    for threshold in [table["score"].min(), *good.quantile(np.arange(1, 20) / 20, "higher").dropna()]:
        good_kept, bad_kept = (good >= threshold).sum(), (bad >= threshold).sum()
        if good_kept and bad_kept >= 3:
            curve.append([round(1 - good_kept / len(good), 3), round(good_kept / bad_kept, 3)])
    return curve


def shortlist_recall(table: pd.DataFrame, size: int) -> dict[str, float]:
    """Each word keeps its `size` top scores. `label` is the score of a better, slower scorer."""
    kept = table.sort_values("score", ascending=False, kind="stable").groupby("word").head(size)
    lost = table.groupby("word")["label"].max() - kept.groupby("word")["label"].max()
    return {"recall": float((lost == 0).mean()), "score_lost": float(lost.mean())}


def leads(table: pd.DataFrame) -> dict[str, pd.Series]:
    """For each check whose `role`s the table has: by word, how far the context that should win is ahead."""
    score = table.pivot(index="word", columns="role", values="score")
    return {
        check: (score[better] - score[worse].max(axis=1)).dropna()
        for check, (better, *worse) in _CHECKS.items()
        if better in score
    }


def contrast_checks(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Whether each word passes each check. `position` asks for a scale of 0 to 1."""
    found = leads(table)
    score = table.pivot(index="word", columns="role", values="score")
    if "before" in score:
        found["position"] = ALIKE - (score["before"] - score["after"]).abs().dropna()
    return {check: lead > 0 for check, lead in found.items()}
