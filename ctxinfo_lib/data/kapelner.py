"""The three upstream files of Kapelner et al. (2018): one of passages, two of ratings and features."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ctxinfo_lib.data.download import fetch, sources_of
from ctxinfo_lib.errors import UserError

FEATURE_PREFIX = "lex:"
_NOT_FEATURES = ["context_id", "target_word", "band", "mean_rating", "inappropriate_count"]


def files(folder: Path | None) -> list[Path]:
    """The text file, then the two feature files: from `folder`, where they may be unpacked, or the host."""
    if folder is None:
        return [fetch(source) for source in sources_of("kapelner")]
    paths = []
    for source in sources_of("kapelner"):
        packed = folder / source.name
        if not packed.exists() and not packed.with_suffix("").exists():
            raise UserError(f"kapelner_folder: {folder} has no {source.name}.")
        paths.append(packed if packed.exists() else packed.with_suffix(""))
    return paths


def _csv(path: Path, **options: Any) -> pd.DataFrame:
    try:
        return pd.read_csv(path, keep_default_na=False, encoding_errors="replace", **options)
    except (OSError, EOFError, ValueError) as error:
        raise UserError(f"Cannot read {path} as CSV: {error}") from None


def _texts(path: Path) -> pd.DataFrame:
    texts = _csv(path, header=None, dtype=str)
    if texts.shape[1] != 2:
        raise UserError(f"{path} should have 2 columns (context_id and passage), and has {texts.shape[1]}.")
    ids = pd.to_numeric(texts[0], errors="coerce")
    if ids.iloc[1:].isna().any() or ids.dropna().duplicated().any():  # the first row may be a header
        raise UserError(f"The first column of {path} should hold distinct numbers (context_id).")
    return pd.DataFrame({"context_id": ids, "context": texts[1]}).dropna()


def _features(path: Path) -> pd.DataFrame:
    part = _csv(path, na_values=["", "NA", "NaN"], low_memory=False)
    if missing := [name for name in _NOT_FEATURES if name not in part]:
        raise UserError(f"{path} has no column {missing[0]!r}.")
    if text := [name for name in part.select_dtypes(exclude=["number", "bool"]) if name != "target_word"]:
        raise UserError(f"The column {text[0]!r} of {path} should hold numbers.")
    return part


def read(folder: Path | None) -> pd.DataFrame:
    """`word`, `context`, `rating` and the features, filtered as Nam et al. do."""
    text_file, *feature_files = files(folder)
    first, second = (_features(path) for path in feature_files)
    if list(first) != list(second):
        raise UserError(f"{feature_files[0]} and {feature_files[1]} have different columns.")
    rated = pd.concat([first, second]).replace([np.inf, -np.inf], np.nan)
    rated = rated[rated["mean_rating"] != 0].dropna()  # 0 marks a passage as inappropriate
    joined = rated.merge(_texts(text_file), on="context_id")
    if joined.empty or len(joined) < len(rated):
        raise UserError(f"{text_file} has a passage for only {len(joined)} of {len(rated)} rated contexts.")
    features = joined.drop(columns=[*_NOT_FEATURES, "context"]).astype(float).add_prefix(FEATURE_PREFIX)
    named = joined[["target_word", "context", "mean_rating"]].set_axis(["word", "context", "rating"], axis=1)
    return pd.concat([named, features.copy()], axis=1)
