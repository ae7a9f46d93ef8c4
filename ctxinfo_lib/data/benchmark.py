"""The contexts on which `evaluate` tests a scorer. Never train, tune or choose on White's or on WCL."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import pandas as pd

from ctxinfo_lib.data import natural
from ctxinfo_lib.data.download import checksum_of, fetch, fetch_one, sources_of
from ctxinfo_lib.data.rated import rated_set
from ctxinfo_lib.text.masking import mask
from ctxinfo_lib.text.words import BLANK
from ctxinfo_lib.workflow.files import digest

# White hid each verb behind one of these, with the verb's ending.
_INVENTED = re.compile(
    r"\b(?:jilp|quarv|blarp|spard|grolp|dax|ralp|florp|blick|crix)(?:e?s|ed|ing)?\b", re.IGNORECASE
)


def _white() -> pd.DataFrame:
    """Sentences spoken to children. `label` is the share of people who guessed the hidden verb."""
    names = ["item", "word", "setting", "kind", "modelled", "sentence"]
    table = pd.read_csv(fetch_one("white"), sep="|", names=names, quoting=csv.QUOTE_NONE)
    # In the other half, the rest of the content words are invented too.
    table = table.query("kind == 'real'").merge(natural.ratings("verb_guesses"), on="item")
    blanked = table["sentence"].str.replace(_INVENTED, BLANK, regex=True)
    table["text"] = list(map(mask, blanked, table["word"]))
    return table.assign(label=table["right"] / table["guesses"])[["item", "word", "text", "label"]]


def learned_sets(sentences: pd.DataFrame) -> pd.DataFrame:
    """White's sets of 5 or 10, each with the mean `score` of its sentences.

    `label` is how near to the true verb people put its meaning, once they had read the set.
    """
    sets = natural.ratings("verb_learning").rename(columns={"verb": "word", "mean_rating": "label"})
    scores = sentences.set_index("item")["score"]
    items = [list(map(int, listed.split())) for listed in sets["items"]]
    return sets.assign(size=list(map(len, items)), score=[scores.loc[own].mean() for own in items])


def _wcl() -> pd.DataFrame:
    """For each term that has both: its first sentence that defines it, and its first that does not."""
    rows = []
    for source in sources_of("wcl"):
        lines = fetch(source).read_text(encoding="utf-8").rstrip("\n").split("\n")
        for sentence, tagged in zip(lines[::2], lines[1::2], strict=True):
            term, sentence = tagged.partition(":")[0], sentence.removeprefix("# ")
            if source.name == "wiki_good.txt":
                rows.append((term, "defining", sentence))
            elif term.startswith("!"):  # a few in the other file lack this mark, and some of those do define
                rows.append((term[1:], "not_defining", sentence))
    table = pd.DataFrame(rows, columns=["word", "role", "sentence"]).drop_duplicates(["word", "role"])
    table = table[table["word"].duplicated(keep=False)]
    blanked = table.pop("sentence").str.replace("TARGET", BLANK)
    return table.assign(text=list(map(mask, blanked, table["word"])))


def _school() -> pd.DataFrame:
    """The `test` part of `natural`, read by itself so that only CLEAR is downloaded."""
    table = natural.with_contexts(natural.ratings("natural").query("part == 'test'"))
    table["text"] = list(map(mask, table["context"], table["word"]))
    return table.assign(label=table["rating"] / natural.TOP_RATING)[["word", "text", "label"]]


def _held_out(name: str) -> pd.DataFrame:
    return natural.contrasts(name).query("part == 'test'")


@dataclass(frozen=True)
class _Set:
    read: Callable[[], pd.DataFrame]
    downloads: tuple[str, ...] = ()
    committed: tuple[str, ...] = ()


SETS = {
    "passages": _Set(lambda: rated_set("passages").load(), ("passages",), ("passages",)),
    "single": _Set(lambda: rated_set("single").load(), ("single",)),
    "white": _Set(_white, ("white",), ("verb_guesses", "verb_learning")),
    "wcl": _Set(_wcl, ("wcl",)),
    "school": _Set(_school, ("clear",), ("natural",)),
    "contrasts": _Set(partial(_held_out, "contrasts"), committed=("contrasts",)),
    "falsehoods": _Set(partial(_held_out, "falsehoods"), committed=("falsehoods",)),
}


@cache
def load(name: str) -> pd.DataFrame:
    """Columns `word` and `text` (masked), and the set's labels. Shared: do not modify it."""
    return SETS[name].read().reset_index(drop=True)


def checksum(name: str) -> str:
    """Identifies a set without fetching it."""
    own = SETS[name]
    return digest([*map(checksum_of, own.downloads), *map(natural.file_checksum, own.committed)])
