"""A named scorer's scores, computed once for an experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ctxinfo_lib.scorers.interface import Outputs
from ctxinfo_lib.scorers.naming import ScorerName
from ctxinfo_lib.workflow.cache import cached_shards


def stored_scores(name: ScorerName, table: pd.DataFrame, device: str = "cpu") -> np.ndarray:
    """A saved scorer's, for a table's `text` and `word`. They are kept in the cache."""

    def score(texts: Sequence[str], words: Sequence[str]) -> Outputs:
        return {"score": name.load(device).predict(texts, words)["score"]}

    files = cached_shards("outputs", name.settings, score, table["text"], table["word"])
    return np.concatenate([np.load(file)["score"] for file in files], dtype=float)
