"""Folds that never share a word."""

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from ctxinfo_lib.errors import UserError


def split(table: pd.DataFrame, folds: int, fold: int) -> tuple[np.ndarray, np.ndarray]:
    """The training and test rows of one fold. All forms of a word stay together, and no seed is involved."""
    n_words = table["lemma"].nunique()
    if n_words < folds:
        raise UserError(f"folds: {folds} folds need {folds} different words, and the set has {n_words}.")
    return list(GroupKFold(folds).split(table["label"], groups=table["lemma"].to_numpy(object)))[fold]
