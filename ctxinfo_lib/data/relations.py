"""Sentences that state a relation between a hidden word and a pair word."""

import csv
from functools import cache
from pathlib import Path

import pandas as pd

from ctxinfo_lib.data.download import checksum_of, fetch_one
from ctxinfo_lib.text.masking import mask
from ctxinfo_lib.text.words import BLANK, words
from ctxinfo_lib.workflow.files import file_sha256

_DEMO_FILE = Path(__file__).with_name("demo") / "relations.csv"

# EVALution's frame for each relation, after the hidden word: before the pair word, after it, and the cues.
FRAMES = {
    "Antonym": ("can be used as the opposite of", "", {"opposite"}),
    "Entails": ("is true then also", "is true", {"true"}),
    "HasA": ("can have or can contain", "", {"have", "contain"}),
    "HasProperty": ("can be characterized by", "", {"characterized"}),
    "IsA": ("is a kind of", "", {"kind"}),
    "MadeOf": ("is made of", "", {"made"}),
    "MemberOf": ("is a member of", "", {"member"}),
    "PartOf": ("is part of", "", {"part"}),
    "Synonym": ("can be used with the same meaning of", "", {"same"}),
}


def relations_checksum(name: str) -> str:
    return file_sha256(_DEMO_FILE)[:16] if name == "demo" else checksum_of(name)


def relation_sentence(relation: str, pair_word: str) -> dict[str, object]:
    """The masked text, and the positions of the pair and cue words in `words(text)`.

    Only the first slot is blanked, since the hidden word can also be a word of the frame or the pair word.
    """
    before, after, cues = FRAMES[relation]
    lead, pair, tail = before.split(), words(pair_word), after.split()
    frame = [*lead, *[""] * len(pair), *tail]
    return {
        "relation": relation,
        "text": mask(" ".join([BLANK, *lead, *pair, *tail])),
        "pair": tuple(range(len(lead), len(lead) + len(pair))),
        "cue": tuple(position for position, word in enumerate(frame) if word in cues),
    }


@cache
def relation_sentences(name: str, per_relation: int, seed: int) -> pd.DataFrame:
    """A row for each triple of `evalution` or `demo`, or a sample of each relation. Do not modify it."""
    if name == "demo":
        triples = pd.read_csv(_DEMO_FILE, keep_default_na=False)[["relation", "pair"]]
    else:
        triples = pd.read_csv(
            fetch_one(name),
            sep="\t",
            header=None,
            usecols=[1, 2],
            keep_default_na=False,
            quoting=csv.QUOTE_NONE,
        )
    table = pd.DataFrame([relation_sentence(*triple) for triple in triples.itertuples(index=False)])
    if per_relation:
        table = table.sample(frac=1, random_state=seed).groupby("relation").head(per_relation)
    return table.sort_values("relation", kind="stable", ignore_index=True)
