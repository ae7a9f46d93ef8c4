"""Where a method ranks the pair word and the cue word among a sentence's words."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ctxinfo_lib.evaluation.intervals import t_interval

VERSION = 1
RANKINGS = ("context", "paper")
OVERALL = "all"


def rank_score(weights: Sequence[float] | np.ndarray, positions: Sequence[int], ranking: str) -> float:
    """1 for first place and 0 for last. `paper` also ranks the target, which always comes last."""
    places = rankdata(-np.asarray(weights)) - 1
    return float(1 - places[list(positions)].mean() / (len(weights) - (ranking == "context")))


def chance(n_context_words: int, ranking: str) -> float:
    """The mean `rank_score` under random weights."""
    return 0.5 if ranking == "context" else (n_context_words + 1) / (2 * n_context_words)


def rank_rows(sentences: pd.DataFrame, weights: Mapping[str, np.ndarray]) -> Iterator[dict[str, Any]]:
    """The mean score and its t interval over sentences, by ranking, word and relation, and overall."""
    score = cache(rank_score)  # many sentences repeat
    own = [tuple(weights[text]) for text in sentences["text"]]
    relations = sentences["relation"].to_numpy()
    for ranking in RANKINGS:
        chances = np.array([chance(len(values), ranking) for values in own])
        for word in ("pair", "cue"):
            scores = np.array([score(w, at, ranking) for w, at in zip(own, sentences[word], strict=True)])
            for relation in [*sentences["relation"].unique(), OVERALL]:
                rows = (relations == relation) | (relation == OVERALL)
                mean, low, high = t_interval(scores[rows])
                yield {
                    "ranking": ranking,
                    "relation": relation,
                    "word": word,
                    "rank": mean,
                    "ci_low": low,
                    "ci_high": high,
                    "chance": chances[rows].mean(),
                    "n": rows.sum(),
                }


def relations_found(rows: pd.DataFrame, line: float | None = None) -> list[str]:
    """The relations whose pair and cue intervals both lie above chance, or above another line."""
    rows = rows[rows["relation"] != OVERALL]
    # The margin keeps rounding from lifting an interval of no width above an equal chance.
    above = rows["ci_low"] > (rows["chance"] if line is None else line) + 1e-6
    found = above.groupby(rows["relation"]).all()
    return list(found.index[found])
