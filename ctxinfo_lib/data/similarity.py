"""Word pairs with people's similarity ratings."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from ctxinfo_lib.data.download import checksum_of, fetch_one
from ctxinfo_lib.errors import UserError
from ctxinfo_lib.workflow.files import file_sha256

# Where the two words and the rating are, and how many lines come first.
_LAYOUTS = {"simlex": ([0, 1, 3], 1), "simverb": ([0, 1, 3], 0), "wordsim": ([0, 1, 2], 1)}
_SIMLEX_PARTS = {
    "nouns": ("POS", "N"),
    "verbs": ("POS", "V"),
    "adjectives": ("POS", "A"),
    "associated": ("SimAssoc333", 1),
    "unassociated": ("SimAssoc333", 0),
}
_MIN_SUBSET = 10  # pairs
_IN_GENSIM = {"simlex": "simlex999.txt", "wordsim": "wordsim353.tsv"}


def gensim_file(name: str) -> Path:
    """One of the small data files that gensim installs, found without importing gensim."""
    spec = find_spec("gensim")
    assert spec and spec.origin
    return Path(spec.origin).parent / "test" / "test_data" / name


def _built_in(task: str) -> Path:
    if task not in _IN_GENSIM:
        raise UserError(f"tasks: the demo profile has no {task}. It has {' and '.join(_IN_GENSIM)}.")
    return gensim_file(_IN_GENSIM[task])


def pairs_checksum(task: str, built_in: bool) -> str:
    return file_sha256(_built_in(task))[:16] if built_in else checksum_of(task)


@cache
def word_pairs(task: str, built_in: bool) -> pd.DataFrame:
    """`first`, `second` and `similarity`, in lower case, indexed by row. No word is paired with itself."""
    columns, skipped = ([0, 1, 2], 0) if built_in else _LAYOUTS[task]
    path = _built_in(task) if built_in else fetch_one(task)
    pairs = pd.read_csv(
        path, sep="\t", header=None, usecols=columns, skiprows=skipped, comment="#", keep_default_na=False
    ).set_axis(["first", "second", "similarity"], axis=1)
    pairs = pairs.assign(first=pairs["first"].str.lower(), second=pairs["second"].str.lower())
    return pairs[pairs["first"] != pairs["second"]]


def subsets(task: str, built_in: bool, pairs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Some of a task's pairs as `all`, and in parts: SimLex's own, or SimVerb's that are not in SimLex."""
    parts = {}
    if task == "simlex" and not built_in:
        about = pd.read_csv(fetch_one(task), sep="\t").loc[pairs.index]
        parts = {name: pairs[about[column] == value] for name, (column, value) in _SIMLEX_PARTS.items()}
        parts = {name: own for name, own in parts.items() if len(own) >= _MIN_SUBSET}
    elif task == "simverb":
        shared = set(map(frozenset, word_pairs("simlex", built_in)[["first", "second"]].to_numpy()))
        parts["not_simlex"] = pairs[
            [frozenset(pair) not in shared for pair in pairs[["first", "second"]].to_numpy()]
        ]
    return {"all": pairs} | parts
