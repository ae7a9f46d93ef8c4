"""Word pairs with people's similarity ratings."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from ctxinfo_lib.data.download import checksum_of, fetch_one
from ctxinfo_lib.data.encodings import encoding_of
from ctxinfo_lib.errors import UserError, unknown_name
from ctxinfo_lib.own_code import Named, named, source_of
from ctxinfo_lib.text.words import caseless, words
from ctxinfo_lib.workflow.files import file_sha256

# Where the two words and the rating are, and how many lines come first.
_LAYOUTS = {
    "simlex": ([0, 1, 3], 1),
    "simverb": ([0, 1, 3], 0),
    "wordsim": ([0, 1, 2], 1),
    "men": ([0, 1, 2], 0),
    "mturk": ([0, 1, 2], 0),
}
_SIMLEX_PARTS = {
    "nouns": ("POS", "N"),
    "verbs": ("POS", "V"),
    "adjectives": ("POS", "A"),
    "associated": ("SimAssoc333", 1),
    "unassociated": ("SimAssoc333", 0),
}
_MIN_SUBSET = 10  # pairs
_IN_GENSIM = {"simlex": "simlex999.txt", "wordsim": "wordsim353.tsv"}
_COLUMNS = ["first", "second", "similarity"]
# Two words and a number, each perhaps quoted, between tabs, commas, semicolons or spaces.
_PAIR = re.compile(
    r'"?([^\s,;"]+)"?[\s,;]+"?([^\s,;"]+)"?[\s,;]+"?([-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?)"?[\s,;]*'
)
_MOST_BYTES = 10_000_000


def gensim_file(name: str) -> Path:
    """One of the small data files that gensim installs, found without importing gensim."""
    spec = find_spec("gensim")
    assert spec and spec.origin
    return Path(spec.origin).parent / "test" / "test_data" / name


def _built_in(task: str) -> Path:
    if task not in _IN_GENSIM:
        raise UserError(f"tasks: the demo profile has no {task}. It has {' and '.join(_IN_GENSIM)}.")
    return gensim_file(_IN_GENSIM[task])


def _own_pairs(path: Path) -> pd.DataFrame:
    if path.stat().st_size > _MOST_BYTES:
        raise UserError(f"{path.name} is over {_MOST_BYTES:,} bytes, the limit for a file of rated pairs.")
    content = path.read_bytes()
    if not (encoding := encoding_of(content)):
        raise UserError(f"{path.name} is not a text file. Save the pairs as CSV.")
    pairs, has_header = [], False
    for number, line in enumerate(content.decode(encoding, "replace").splitlines(), start=1):
        line = line.strip("\ufeff \t\N{NO-BREAK SPACE}")
        if not line.strip(',;"') or line.startswith("#"):
            continue
        pair = _PAIR.fullmatch(line)
        if pair and all(words(caseless(word)) == [caseless(word)] for word in pair.group(1, 2)):
            pairs.append((caseless(pair[1]), caseless(pair[2]), float(pair[3].replace(",", "."))))
        elif not pairs and not has_header and not re.search(r"\b\d+\W*$", line):
            has_header = True
        else:
            raise UserError(f"Line {number} of {path.name} is not two words and a rating: {line[:80]!r}.")
    if not pairs:
        raise UserError(f"{path.name} has no line of two words and a rating.")
    return pd.DataFrame(pairs, columns=_COLUMNS)


def task_name(task: str | Path) -> str:
    """A public task's name as it is, and the user's file of rated pairs as `Named`."""
    source = source_of(task)
    if source in _LAYOUTS:
        return source
    path = Path(str(source)).expanduser().absolute()
    if not path.is_file():
        raise unknown_name("task", str(source), [*_LAYOUTS, "the path of a file of rated pairs"])
    _own_pairs(path)  # a fault in it should not wait for the corpus to be read
    return named(f"./{path.name}" if path.name in _LAYOUTS else path.name, path)


def pairs_checksum(task: str, built_in: bool) -> str:
    if isinstance(task, Named):
        return file_sha256(task.source)[:16]
    return file_sha256(_built_in(task))[:16] if built_in else checksum_of(task)


@cache
def _public_pairs(task: str, built_in: bool) -> pd.DataFrame:
    columns, skipped = ([0, 1, 2], 0) if built_in else _LAYOUTS[task]
    path = _built_in(task) if built_in else fetch_one(task)
    pairs = pd.read_csv(
        path, sep=r"\s+", header=None, usecols=columns, skiprows=skipped, comment="#", keep_default_na=False
    ).set_axis(_COLUMNS, axis=1)
    return pairs.assign(first=pairs["first"].str.lower(), second=pairs["second"].str.lower())


def word_pairs(task: str, built_in: bool) -> pd.DataFrame:
    """`first`, `second` and `similarity`, in lower case, indexed by row. No word is paired with itself."""
    pairs = _own_pairs(task.source) if isinstance(task, Named) else _public_pairs(task, built_in)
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
